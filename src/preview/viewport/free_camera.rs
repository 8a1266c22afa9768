//! A camera that the mouse moves around a point. Drags are in heights of the picture, with Y down.

use std::f64::consts::FRAC_PI_2;

use eframe::egui::{PointerButton, Response, Ui};
use glam::{DVec2, DVec3};

use super::ShownFrame;
use crate::base::math::Bounds;
use crate::eval::{CameraState, Frame};
use crate::preview::app::App;
use crate::scene::Scene;

/// Radians for a drag as long as the picture is tall.
const ORBIT_RATE: f64 = 3.5;
/// Radians. It is short of the poles, where the picture would flip.
const STEEPEST_PITCH: f64 = FRAC_PI_2 - 0.01;
/// Scrolling by this many points zooms by a factor of e.
const SCROLL_PER_ZOOM: f64 = 300.0;

/// Any drag or scroll takes over from the scene's camera, starting from its view.
pub fn follow_pointer(ui: &Ui, app: &mut App, shown: &ShownFrame, response: &Response) {
    let drag = response.drag_delta() / shown.rect.height().max(1.0);
    let drag = DVec2::new(drag.x.into(), drag.y.into());
    if drag != DVec2::ZERO {
        let camera = app.camera_in(shown.scene, &shown.frame);
        let is_orbit =
            response.dragged_by(PointerButton::Primary) && !ui.input(|input| input.modifiers.shift);
        app.free_camera = Some(if is_orbit { orbit(camera, drag) } else { pan(camera, drag) });
    }
    let factor = ui.input(|input| {
        libm::exp(f64::from(input.smooth_scroll_delta.y) / SCROLL_PER_ZOOM) * f64::from(input.zoom_delta())
    });
    if response.hovered() && factor != 1.0 {
        app.free_camera = Some(zoom(app.camera_in(shown.scene, &shown.frame), factor));
    }
}

pub fn orbit(camera: CameraState, drag: DVec2) -> CameraState {
    let offset = camera.position - camera.look;
    let distance = camera.position.distance(camera.look).max(1e-6);
    let yaw = libm::atan2(offset.x, offset.z) - drag.x * ORBIT_RATE;
    let pitch = libm::asin((offset.y / distance).clamp(-1.0, 1.0)) + drag.y * ORBIT_RATE;
    let (sin_yaw, cos_yaw) = libm::sincos(yaw);
    let (sin_pitch, cos_pitch) = libm::sincos(pitch.clamp(-STEEPEST_PITCH, STEEPEST_PITCH));
    let direction = DVec3::new(sin_yaw * cos_pitch, sin_pitch, cos_yaw * cos_pitch);
    CameraState { position: camera.look + direction * distance, ..camera }
}

/// The point that is looked at follows the pointer.
fn pan(camera: CameraState, drag: DVec2) -> CameraState {
    let view_height = 2.0 * camera.position.distance(camera.look) * camera.half_height();
    let camera_to_world = camera.world_to_camera().matrix3.transpose();
    let shift = camera_to_world * DVec3::new(-drag.x, drag.y, 0.0) * view_height;
    CameraState { position: camera.position + shift, look: camera.look + shift, ..camera }
}

/// A factor above one moves closer.
fn zoom(camera: CameraState, factor: f64) -> CameraState {
    let direction = ((camera.position - camera.look) / factor).try_normalize().unwrap_or(DVec3::Z);
    let distance = (camera.position.distance(camera.look) / factor).clamp(1e-6, 1e9);
    CameraState {
        position: camera.look + direction * distance,
        near: camera.near.min(distance / 4.0),
        ..camera
    }
}

/// Takes in every actor and prop, from the direction of `camera`. Fog that would hide any of them is lifted.
pub fn frame_all(camera: CameraState, scene: &Scene, frame: &Frame) -> CameraState {
    let bounds = match world_bounds(scene, frame) {
        Some(bounds) if bounds.radius().is_normal() => bounds,
        _ => return camera,
    };
    let framed = CameraState::around(bounds.centre(), bounds.radius(), camera.fov, scene.style.size.aspect());
    let direction = (camera.position - camera.look).normalize_or(DVec3::Z);
    let distance = framed.position.distance(framed.look);
    let fog = camera.fog && scene.world.fog.is_none_or(|fog| distance + bounds.radius() < f64::from(fog.end));
    CameraState { position: framed.look + direction * distance, fog, ..framed }
}

/// A box around every object but the backdrops.
fn world_bounds(scene: &Scene, frame: &Frame) -> Option<Bounds> {
    let mut corners = Vec::new();
    for (id, object) in scene.objects.iter_enumerated() {
        if !object.scenery.is_backdrop
            && let Some(bounds) = frame.posed_bounds(id, &scene.assets)
        {
            let model_to_world = frame.model_to_world(id);
            corners.extend(bounds.corners().map(|corner| model_to_world.transform_point3(corner)));
        }
    }
    Bounds::around(corners)
}

/// The view as an entry for a camera's `keys`, to about a ten-thousandth of its distance.
pub fn key_json(camera: CameraState, t: f64) -> String {
    let distance = camera.position.distance(camera.look).max(1e-9);
    let steps_per_metre = libm::exp10((4.0 - libm::log10(distance).ceil()).max(0.0));
    let coordinates =
        |point: DVec3| point.to_array().map(|number| rounded(number, steps_per_metre).to_string()).join(", ");
    let t = rounded(t, 1e4);
    let position = coordinates(camera.position);
    let look = coordinates(camera.look);
    let fov = rounded(camera.fov, 100.0);
    format!(r#"{{"t": {t}, "pos": [{position}], "look": [{look}], "fov": {fov}}}"#)
}

fn rounded(number: f64, steps_per_unit: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (number * steps_per_unit).round() / steps_per_unit + 0.0
}
