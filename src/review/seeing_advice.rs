//! Says how to bring an object that cannot be seen into view.

use serde_json::Value;

use super::phrases::{format_length, format_number, format_point, quoted_name};
use super::remedies::{has_written_model, making_double_sided};
use super::why_unseen::{Cause, HiddenReason, target_at, width};
use crate::base::ids::ObjectId;
use crate::scene::{Billboard, Scene, Target};

/// An object that is narrower than this, in metres, was probably modelled in other units.
const TINY_WIDTH: f64 = 0.2;
/// Advice for an object that is too small makes it this many pixels across.
const WANTED_PIXELS: f64 = 32.0;

pub fn help(scene: &Scene, object: ObjectId, reason: &HiddenReason) -> String {
    let HiddenReason { camera, bounds, .. } = reason;
    match reason.cause {
        Cause::OutOfView(_) => format!(
            r#"give a camera key `"look": {}`, or move it toward {}"#,
            look_at(scene, object, reason),
            format_point(camera.look)
        ),
        Cause::OccludedBy(occluder) => {
            let name = quoted_name(scene, occluder);
            let frame = scene.frame(reason.t);
            let cover = frame.posed_bounds(occluder, &scene.assets);
            if cover.is_some_and(|cover| {
                cover.transformed(frame.model_to_world(occluder)).contains(reason.position())
            }) {
                format!("move it out of {name}, or to the camera's side of that")
            } else {
                let position = format_point(camera.position);
                format!("move it out from behind {name}, or bring the camera's `pos` round from {position}")
            }
        }
        Cause::Fog => {
            format!("end `fog` at {} or more, or bring it nearer", format_number(-2.0 * bounds.centre().z))
        }
        Cause::TooSmall if reason.width_in_pixels > 0.0 => enlarging(scene, object, reason),
        Cause::FacesAway => {
            let object = &scene.objects[object];
            let turning = if object.billboard == Billboard::Off { "turn it round, or " } else { "" };
            let winding = if has_written_model(object) { "reverse its faces' corners, or " } else { "" };
            format!("{turning}{winding}{}", making_double_sided(object))
        }
        Cause::TooNear => format!(
            r#"move the camera back by {}, or give it `"near": {}`"#,
            format_length(2.0 * camera.near),
            format_number(if bounds.max.z < 0.0 { -bounds.max.z / 2.0 } else { -bounds.min.z / 10.0 })
        ),
        Cause::TooSmall | Cause::Unknown => {
            "look for faces that are seen edge on, a texture that is all holes, or a `scale` of 0".into()
        }
    }
}

/// The `look` that finds the object, as JSON. A name alone does not follow a body that its clip has carried off.
fn look_at(scene: &Scene, id: ObjectId, reason: &HiddenReason) -> Value {
    let object = &scene.objects[id];
    let frame = scene.frame(reason.t);
    let position = reason.position();
    let has_strayed = frame
        .locate(Target::Object(id))
        .is_some_and(|centre| centre.distance(position) > reason.bounds.radius());
    let heads = frame.bone_heads(id).into_iter().zip(object.bones());
    match heads.min_by(|a, b| a.0.distance(position).total_cmp(&b.0.distance(position))) {
        Some((_, bone)) if has_strayed => format!("{}/{}", object.name, bone.name).into(),
        _ => object.name.as_str().into(),
    }
}

fn enlarging(scene: &Scene, id: ObjectId, reason: &HiddenReason) -> String {
    let HiddenReason { camera, bounds, .. } = reason;
    let zoom = WANTED_PIXELS / reason.width_in_pixels;
    if width(*bounds) < TINY_WIDTH {
        let object = &scene.objects[id];
        let factor = zoom.ceil();
        return if object.fit.is_some() {
            format!("multiply its `height` by {factor}")
        } else if object.provenance.has("scale") || object.transform.scale_curve.is_some() {
            format!("multiply its `scale` by {factor}")
        } else {
            format!(r#"give it `"scale": {factor}`"#)
        };
    }
    let half_height = camera.half_height() / zoom;
    let zooming = if camera.ortho.is_some() {
        format!("lower the camera's `ortho` to {}", format_number(2.0 * half_height))
    } else {
        format!(
            "bring the camera within {}, or narrow its `fov` to {}",
            format_length(-bounds.centre().z / zoom),
            format_number(2.0 * libm::atan(half_height).to_degrees())
        )
    };
    if target_at(scene, reason.t) == Some(id) {
        zooming
    } else {
        format!(r#"give a camera key `"look": {}`, and {zooming}"#, look_at(scene, id, reason))
    }
}
