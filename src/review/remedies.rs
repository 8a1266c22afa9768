//! Advice that several faults share. Each is offered only to an object that can take it and does not have it.

use super::phrases::{format_number, quoted_name};
use crate::base::ids::ObjectId;
use crate::json::Place;
use crate::scene::{Object, Scene, Solidity, Submesh};

/// The highest step that `anchor` climbs in passing, in metres.
pub const MAX_ANCHOR_STEP: f64 = 0.6;

/// Whether a person can edit the object's faces as JSON.
pub fn has_written_model(object: &Object) -> bool {
    object.body.submeshes.iter().all(|submesh| matches!(submesh.place, Some(Place::Value { .. })))
}

/// `doubleSided` is a field of a JSON model, which a file from another tool must first become.
pub fn making_double_sided(object: &Object) -> &'static str {
    if has_written_model(object) {
        r#"give the model `"doubleSided": true`"#
    } else {
        r#"convert the model with `rigreel import`, and give its meshes `"doubleSided": true`"#
    }
}

/// Whether `anchor` takes the object for a floor.
pub fn is_anchor_floor(scene: &Scene, floor: ObjectId) -> bool {
    let floor = &scene.objects[floor];
    !floor.is_actor() && (is_solid(floor) || !scene.objects.iter().any(is_solid))
}

fn is_solid(object: &Object) -> bool {
    let solidity = |submesh: &Submesh| object.material.or(submesh.material).solid;
    object.body.submeshes.iter().filter_map(solidity).any(|solidity| solidity != Solidity::None)
}

/// How to make a floor of something that `anchor` passes over. `None` for an actor or a set's prop, which cannot be one.
pub fn making_a_floor(scene: &Scene, floor: ObjectId) -> Option<String> {
    let object = &scene.objects[floor];
    if object.is_actor() || object.is_in_set() || object.copy_of.is_some() {
        return None;
    }
    Some(format!(r#"give {} `"solid": "floor"`"#, quoted_name(scene, floor)))
}

/// How to have an actor follow these floors. `None` if it has an `anchor`, or if one of them cannot be followed.
pub fn anchoring(
    scene: &Scene,
    actor: ObjectId,
    floors: impl IntoIterator<Item = ObjectId>,
) -> Option<String> {
    let object = &scene.objects[actor];
    if object.provenance.has("anchor") {
        return None;
    }
    let mut advice = String::from(r#"give it `"anchor": "ground"`"#);
    let frame = scene.frame(0.0);
    let base = frame.model_to_world(actor).transform_point3(object.body.rest_bounds?.min).y;
    let standing_y = frame.object_to_world(actor).translation.y - base;
    let is_standing_y = |t: f64| (object.transform.position_at(t).y - standing_y).abs() < 0.01;
    if !object.transform.key_times.iter().copied().chain([0.0]).all(is_standing_y) {
        let y = if standing_y.abs() < 0.005 { 0.0 } else { standing_y };
        advice += &format!(", with a Y of {} wherever it stands", format_number(y));
    }
    for floor in floors {
        if !is_anchor_floor(scene, floor) {
            advice += &format!(", and {}", making_a_floor(scene, floor)?);
        }
    }
    Some(advice)
}
