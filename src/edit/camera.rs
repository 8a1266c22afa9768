//! Sets a key of the camera.

use glam::DVec3;

use super::address::Address;
use super::keys::{self, KeyTimes, NewKey};
use super::transaction::Transaction;
use super::value::{NewValue, vector_of};
use crate::anim::Curve;
use crate::base::error::{Error, Result};
use crate::eval::CameraState;
use crate::json::patch::Node;
use crate::scene::{Scene, Target};

/// The fields that would place or aim the camera in some other way than by the key's `pos` and `look`.
const SHOT_FIELDS: [&str; 5] = ["shot", "frame", "over", "angle", "move"];

/// What a key is to say. A point that is `None` repeats that of the key before.
#[derive(Clone, Copy)]
pub struct View {
    /// In world space.
    pub position: Option<DVec3>,
    pub look: Option<DVec3>,
    pub fov: Option<f64>,
}

impl View {
    /// The scene's own. A point that follows something is left to go on following it.
    pub fn at(scene: &Scene, t: f64) -> Self {
        let now = CameraState::steady(scene, &scene.frame(t));
        let is_fixed =
            |curve: &Curve<Target>| matches!(curve.held_at(t), Target::Point(_) | Target::Automatic);
        Self {
            position: is_fixed(&scene.camera.position).then_some(now.position),
            look: is_fixed(&scene.camera.look).then_some(now.look),
            fov: Some(now.fov),
        }
    }
}

/// The camera's list of keys, which is added if need be, with the camera itself.
pub(super) fn key_list(transaction: &mut Transaction, scene: &Scene) -> Result<Address> {
    if scene.camera.is_imported {
        return Err(Error::failed("the camera comes from a glTF file, so it can have no keys of its own"));
    }
    let camera = match scene.camera.place.as_ref().and_then(|place| Address::of(place).ok()) {
        Some(camera) => camera,
        None => transaction.field_or(&Address::of_any(scene.provenance.place.as_ref())?, "camera", "{}")?,
    };
    transaction.field_or(&camera, "keys", "[]")
}

/// The other keys keep their views, even those that repeat the key before.
pub fn set_key(transaction: &mut Transaction, scene: &Scene, t: f64, view: View) -> Result<()> {
    let list = key_list(transaction, scene)?;
    let times = KeyTimes::in_scene(scene);
    let points = [("pos", view.position), ("look", view.look)];
    let fields: Vec<_> = points.into_iter().filter_map(|(field, point)| Some((field, point?))).collect();
    let existing = spell_out_next_key(transaction, scene, &list, t, &fields)?;

    let mut values: Vec<_> = fields.iter().map(|&(field, point)| (field, NewValue::Vector(point))).collect();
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

/// Writes into the key after `t` what it now repeats of those fields that change.
/// Gives the index of the key at `t`, if there is one.
fn spell_out_next_key(
    transaction: &mut Transaction,
    scene: &Scene,
    list: &Address,
    t: f64,
    fields: &[(&str, DVec3)],
) -> Result<Option<usize>> {
    let times = KeyTimes::in_scene(scene);
    transaction.patch(list, |patch, list| {
        let items = list.items();
        let mut timed: Vec<_> = items.iter().filter_map(|&key| Some((times.of(key.json)?, key))).collect();
        timed.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (earlier, later) =
            timed.split_at(timed.partition_point(|&(time, _)| time <= t + times.tolerance));
        let is_shot = |key: Node| SHOT_FIELDS.iter().any(|field| key.field(field).is_some());
        if let Some(&(next_time, next)) = later.first().filter(|&&(_, next)| !is_shot(next)) {
            for &(field, point) in fields.iter().filter(|(field, _)| next.field(field).is_none()) {
                let Some(&(_, giver)) = earlier.iter().rfind(|(_, key)| key.field(field).is_some()) else {
                    // No key gives it, so it is automatic.
                    let view = CameraState::steady(scene, &scene.frame(next_time));
                    NewValue::Vector(if field == "pos" { view.position } else { view.look })
                        .write(patch, next, field);
                    continue;
                };
                let given = giver.field(field).and_then(|value| vector_of(value.json));
                if given == Some(point) && (field != "pos" || giver.field("follow").is_none()) {
                    continue;
                }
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
