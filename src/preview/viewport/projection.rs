//! Between the world and the picture.
//!
//! A point on the picture is measured from its middle, in halves of its height, with Y up.

use eframe::egui::{Rect, Vec2};
use glam::{DVec2, DVec3};

use crate::eval::CameraState;

/// A ray that meets a plane at a greater depth than this, in metres, is taken to miss it.
const FARTHEST_HIT: f64 = 1e3;

/// Where a point in camera space shows. The point must be in front of the camera.
pub fn camera_to_picture(camera: CameraState, point: DVec3) -> DVec2 {
    let depth = if camera.ortho.is_some() { 1.0 } else { -point.z };
    point.truncate() / depth / camera.half_height()
}

/// Where a point in world space shows. `None` behind the camera.
pub fn world_to_picture(camera: CameraState, point: DVec3) -> Option<DVec2> {
    let point = camera.world_to_camera().transform_point3(point);
    (point.z < 0.0).then(|| camera_to_picture(camera, point))
}

/// The point in world space that shows here and has a Y of `height`. `None` if it is behind the camera, or far away.
pub fn picture_to_horizontal_plane(camera: CameraState, point: DVec2, height: f64) -> Option<DVec3> {
    let camera_to_world = camera.world_to_camera().inverse();
    let across = point * camera.half_height();
    let start = if camera.ortho.is_some() { across.extend(0.0) } else { DVec3::ZERO };
    let direction = if camera.ortho.is_some() { DVec3::NEG_Z } else { across.extend(-1.0) };

    let start = camera_to_world.transform_point3(start);
    let direction = camera_to_world.transform_vector3(direction);
    let depth = (height - start.y) / direction.y;
    (0.0..FARTHEST_HIT).contains(&depth).then(|| start + direction * depth)
}

/// An offset in the window, in points with Y down, as an offset on the picture that fills `rect`.
pub fn window_to_picture(offset: Vec2, rect: Rect) -> DVec2 {
    DVec2::new(offset.x.into(), (-offset.y).into()) * 2.0 / f64::from(rect.height().max(1.0))
}
