//! A camera that the mouse moves around a point.

use std::f64::consts::FRAC_PI_2;

use glam::{DVec2, DVec3};

use crate::base::math::Bounds;
use crate::eval::CameraState;
use crate::scene::{ModelPose, Scene};

/// Radians for a drag as long as the picture is tall.
const ORBIT_RATE: f64 = 3.5;
/// Short of the poles, where the picture would flip.
const STEEPEST: f64 = FRAC_PI_2 - 0.01;

/// Drags are in picture heights, with Y running down.
pub fn orbit(shot: CameraState, drag: DVec2) -> CameraState {
    let (offset, distance) = (shot.position - shot.look, shot.position.distance(shot.look).max(1e-6));
    let yaw = libm::atan2(offset.x, offset.z) - drag.x * ORBIT_RATE;
    let pitch =
        (libm::asin((offset.y / distance).clamp(-1.0, 1.0)) + drag.y * ORBIT_RATE).clamp(-STEEPEST, STEEPEST);
    let ((across, along), (up, level)) = (libm::sincos(yaw), libm::sincos(pitch));
    CameraState { position: shot.look + DVec3::new(across * level, up, along * level) * distance, ..shot }
}

/// The point that is looked at follows the pointer.
pub fn pan(shot: CameraState, drag: DVec2) -> CameraState {
    let height = 2.0 * shot.position.distance(shot.look) * shot.half_height();
    let shift = shot.world_to_camera().matrix3.transpose() * DVec3::new(-drag.x, drag.y, 0.0) * height;
    CameraState { position: shot.position + shift, look: shot.look + shift, ..shot }
}

/// A factor above one moves closer.
pub fn zoom(shot: CameraState, factor: f64) -> CameraState {
    let offset = ((shot.position - shot.look) / factor).try_normalize().unwrap_or(DVec3::Z);
    let distance = (shot.position.distance(shot.look) / factor).clamp(1e-6, 1e9);
    CameraState { position: shot.look + offset * distance, near: shot.near.min(distance / 4.0), ..shot }
}

/// Takes in every actor and prop, from the direction of `shot`. Fog that would hide any of them is lifted.
pub fn frame_all(shot: CameraState, scene: &Scene, t: f64) -> CameraState {
    let mut room = ModelPose::default();
    let corners = (0..scene.objects.len())
        .filter(|&object| !scene.objects[object].scenery.is_backdrop)
        .flat_map(|object| {
            let (placement, bounds) = (
                scene.troupe().placement(object, t),
                scene.troupe().posed_bounds(object, &scene.assets, t, &mut room),
            );
            bounds.into_iter().flat_map(Bounds::corners).map(move |corner| placement.transform_point3(corner))
        });
    let Some(bounds) = Bounds::around(corners).filter(|bounds| bounds.radius().is_normal()) else {
        return shot;
    };
    let framed = CameraState::around(bounds.centre(), bounds.radius(), shot.fov, scene.style.size.aspect());
    let back = (shot.position - shot.look).normalize_or(DVec3::Z);
    let distance = framed.position.distance(framed.look);
    let fog = shot.fog && scene.world.fog.is_none_or(|fog| distance + bounds.radius() < f64::from(fog.end));
    CameraState { position: framed.look + back * distance, fog, ..framed }
}

/// The view as an entry for a camera's `keys`, to about a ten-thousandth of its distance.
pub fn as_key(shot: CameraState, t: f64) -> String {
    let scale = libm::exp10((4.0 - libm::log10(shot.position.distance(shot.look).max(1e-9)).ceil()).max(0.0));
    let tidy = |number: f64, scale: f64| (number * scale).round() / scale + 0.0;
    let point = |point: DVec3| point.to_array().map(|number| tidy(number, scale).to_string()).join(", ");
    let (t, pos, look, fov) = (tidy(t, 1e4), point(shot.position), point(shot.look), tidy(shot.fov, 100.0));
    format!(r#"{{"t": {t}, "pos": [{pos}], "look": [{look}], "fov": {fov}}}"#)
}
