//! Writes the film's camera: its node, its projection, and their motion.

use std::cell::RefCell;

use glam::DVec3;
use serde_json::{Value, json};

use super::animation::FilmAnimation;
use super::glb::GlbBuilder;
use crate::base::error::Result;
use crate::base::math::Transform;
use crate::eval::CameraState;
use crate::scene::Scene;

/// The extension that lets a channel animate the field of view.
const ANIMATION_POINTER: &str = "KHR_animation_pointer";
/// From the near plane to the far one, in metres. glTF demands a far plane of an orthographic camera.
const ORTHOGRAPHIC_DEPTH: f64 = 1e4;

pub fn add_camera(glb: &mut GlbBuilder, animation: &mut FilmAnimation, scene: &Scene) -> Result<()> {
    let frame = RefCell::new(scene.frame(0.0));
    let camera_at = |t: f64| {
        let mut frame = frame.borrow_mut();
        frame.set_time(t);
        CameraState::in_frame(scene, &frame)
    };
    let first = camera_at(0.0);
    let rest = camera_to_world(&first);
    let node = glb.add_node("camera", rest);
    let camera = glb.add("cameras", projection(&first, scene.style.size.aspect()));
    glb.link_node(node, "camera", camera);
    glb.push_root(node);

    let times = animation.sample_times(scene.camera.fov.times());
    animation.add_transform(glb, node, rest, &times, |t| camera_to_world(&camera_at(t)))?;
    if first.ortho.is_none() {
        let pointer = format!("/cameras/{camera}/perspective/yfov");
        let target = json!({"path": "pointer", "extensions": {ANIMATION_POINTER: {"pointer": pointer}}});
        let fov_at = |t| vec![scene.camera.fov_at(t).to_radians()];
        let zooms = animation.add_numbers(glb, target, &[first.fov.to_radians()], &times, fov_at)?;
        if zooms {
            glb.use_extension(ANIMATION_POINTER);
        }
    }
    Ok(())
}

fn camera_to_world(camera: &CameraState) -> Transform {
    Transform { scale: DVec3::ONE, ..Transform::from_matrix(camera.world_to_camera().inverse()) }
}

/// An entry of `cameras`. `aspect` is the view's width over its height.
fn projection(camera: &CameraState, aspect: f64) -> Value {
    match camera.ortho {
        None => json!({
            "type": "perspective",
            "perspective": {"yfov": camera.fov.to_radians(), "aspectRatio": aspect, "znear": camera.near},
        }),
        Some(height) => json!({
            "type": "orthographic",
            "orthographic": {
                "xmag": height * aspect / 2.0,
                "ymag": height / 2.0,
                "znear": camera.near,
                "zfar": camera.near + ORTHOGRAPHIC_DEPTH,
            },
        }),
    }
}
