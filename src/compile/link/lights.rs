//! Reads the document's `lights`. Gives the scene's, with their names resolved and a curve for each value.

use glam::{DQuat, DVec3};

use super::{attachments, targets};
use crate::anim::{Curve, Ease};
use crate::base::diagnostic::{Code, Finding, Report};
use crate::base::limits;
use crate::base::math::Transform;
use crate::compile::bake::holders::next_grips;
use crate::compile::object_table::ObjectTable;
use crate::document::{self, LightValues};
use crate::scene::{Light, SpotCone, Target};

const DEFAULT_RANGE: f64 = 10.0;
const DEFAULT_ANGLE: f64 = 45.0;

pub fn run(document: &document::Scene, table: &ObjectTable, report: &mut Report) -> Vec<Light> {
    if let Some(place) = document
        .lights
        .iter()
        .flatten()
        .filter_map(|light| light.shadows.as_ref())
        .nth(limits::SHADOWED_LIGHTS)
    {
        let message =
            format!("this takes the lights that cast shadows over the limit of {}", limits::SHADOWED_LIGHTS);
        report.add(Finding::error(Code::Limit, message).help("remove `shadows` from the dimmest"), place);
    }
    document.lights.iter().flatten().map(|written| light(written, table, report)).collect()
}

fn light(written: &document::Light, table: &ObjectTable, report: &mut Report) -> Light {
    let look =
        curve(written, Target::Automatic, |key| targets::resolve(key.look.as_ref()?, "look", table, report));
    let mut light = Light {
        holder: attachments::holders(written.attach.as_ref(), None, table, report),
        position: curve(written, DVec3::ZERO, |key| Some(table.markers.locate(key.pos.as_ref()?, report))),
        cone: written
            .is_spot()
            .then(|| SpotCone { look, angle: curve(written, DEFAULT_ANGLE, |key| key.angle) }),
        colour: curve(written, DVec3::ONE, |key| Some(key.colour?.as_dvec3())),
        intensity: curve(written, 1.0, |key| key.intensity),
        range: curve(written, DEFAULT_RANGE, |key| key.range),
        flicker: written.flicker,
        casts_shadows: written.shadows.is_some(),
        place: written.place.clone(),
    };
    let changes = light.holder.iter().flat_map(|holders| &holders.changes);
    let locals: Vec<_> = changes.map(|change| local_transform(&light, change.end())).collect();
    if let Some(holders) = &mut light.holder {
        for local in locals {
            let grips = next_grips(&table.objects, holders, local);
            holders.grips.push(grips);
        }
    }
    light
}

/// Where the light is in its parent space, with its +Z the way that it points.
fn local_transform(light: &Light, t: f64) -> Transform {
    let translation = light.position.sample(t);
    let direction = match light.cone.as_ref().map(|cone| *cone.look.held_at(t)) {
        Some(Target::Point(point)) => (point - translation).normalize_or(light.ahead()),
        _ => light.ahead(),
    };
    Transform { translation, rotation: DQuat::from_rotation_arc(DVec3::Z, direction), scale: DVec3::ONE }
}

/// A curve through the keys that have the value. The light's initial value is a key at time 0, if those are all later.
fn curve<V: Copy>(
    light: &document::Light,
    default: V,
    mut value: impl FnMut(&LightValues) -> Option<V>,
) -> Curve<V> {
    let mut keys: Vec<_> = light.keys.iter().filter_map(|key| Some((key.t, value(&key.values)?))).collect();
    match value(&light.initial) {
        Some(initial) if keys.iter().all(|key| key.0 > 0.0) => keys.push((0.0, initial)),
        None if keys.is_empty() => keys.push((0.0, default)),
        _ => {}
    }
    Curve::new(keys, Ease::Linear).expect("there is a key").eased(&light.eases())
}
