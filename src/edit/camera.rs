//! Sets a key of the camera.

use glam::DVec3;

use super::address::Address;
use super::keys::{self, KeyTimes, NewKey};
use super::transaction::Transaction;
use super::value::NewValue;
use crate::base::error::Result;
use crate::json::patch::Node;
use crate::scene::Scene;

/// The fields that would place or aim the camera in some other way than by the key's `pos` and `look`.
const SHOT_FIELDS: [&str; 5] = ["shot", "frame", "over", "angle", "move"];

/// What a key is to say. What is `None` stays as it would be without the key.
#[derive(Clone, Copy, Default)]
pub struct View {
    /// In world space.
    pub position: Option<DVec3>,
    pub look: Option<DVec3>,
    pub fov: Option<f64>,
}

/// The other keys keep their views, even those that repeat the key before.
pub fn set_key(transaction: &mut Transaction, scene: &Scene, t: f64, view: View) -> Result<()> {
    let camera = match scene.camera.place.as_ref().and_then(|place| Address::of(place).ok()) {
        Some(camera) => camera,
        None => transaction.field_or(&Address::of_any(scene.provenance.place.as_ref())?, "camera", "{}")?,
    };
    let list = transaction.field_or(&camera, "keys", "[]")?;
    let times = KeyTimes::in_scene(scene);
    let points = [("pos", view.position), ("look", view.look)];
    let fields: Vec<_> =
        points.iter().filter(|(_, point)| point.is_some()).map(|&(field, _)| field).collect();
    let existing = spell_out_next_key(transaction, &list, t, &fields, times)?;

    let mut values: Vec<_> =
        points.into_iter().filter_map(|(field, point)| Some((field, NewValue::Vector(point?)))).collect();
    if let Some(fov) = view.fov {
        let is_usual = (fov - scene.camera.framing_fov).abs() < 0.005;
        values.push(("fov", if is_usual { NewValue::Absent } else { NewValue::Number(fov) }));
    }
    if let Some(index) = existing {
        let key = list.child(&index.to_string());
        if view.position.is_some() {
            values.push(("follow", NewValue::Absent));
        }
        if fields.len() == points.len() {
            values.extend(SHOT_FIELDS.map(|field| (field, NewValue::Absent)));
        }
        return values.iter().try_for_each(|(field, value)| transaction.set(&key, field, value));
    }
    let new_keys: Vec<_> = values.into_iter().map(|(field, value)| NewKey { t, field, value }).collect();
    transaction.patch(&list, |patch, list| {
        keys::write(patch, list, &new_keys, times);
        Ok(())
    })
}

/// Writes into the key after `t` what it now repeats of these fields. Gives the index of the key at `t`, if there is one.
fn spell_out_next_key(
    transaction: &mut Transaction,
    list: &Address,
    t: f64,
    fields: &[&str],
    times: KeyTimes,
) -> Result<Option<usize>> {
    transaction.patch(list, |patch, list| {
        let items = list.items();
        let mut timed: Vec<_> = items.iter().filter_map(|&key| Some((times.of(key.json)?, key))).collect();
        timed.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (earlier, later) =
            timed.split_at(timed.partition_point(|&(time, _)| time <= t + times.tolerance));
        let is_shot = |key: Node| SHOT_FIELDS.iter().any(|field| key.field(field).is_some());
        if let Some(&(_, next)) = later.first().filter(|&&(_, next)| !is_shot(next)) {
            for &field in fields.iter().filter(|field| next.field(field).is_none()) {
                let Some(&(_, giver)) = earlier.iter().rfind(|(_, key)| key.field(field).is_some()) else {
                    continue;
                };
                let is_followed_anew = next.field("follow").is_some();
                let names: &[_] =
                    if field == "pos" && !is_followed_anew { &["pos", "follow"] } else { &[field] };
                for name in names {
                    if let Some(value) = giver.field(name) {
                        patch.add_field(next, name, patch.source(value));
                    }
                }
            }
        }
        Ok(times.find(items.iter().map(|key| key.json), t))
    })
}
