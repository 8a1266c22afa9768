//! Between the world and the window.

use eframe::egui::{Pos2, Rect, Vec2, vec2};
use glam::{DAffine3, DVec2, DVec3};

use crate::eval::CameraState;

/// A ray that meets a plane this many times further off than the plane's own point is taken to miss it.
const FARTHEST_HIT: f64 = 100.0;

#[derive(Clone, Copy)]
pub struct Projection {
    pub camera: CameraState,
    /// Where the film's frame is in the window. The view may reach beyond it.
    pub rect: Rect,
    pub world_to_camera: DAffine3,
}

impl Projection {
    pub fn new(camera: CameraState, rect: Rect) -> Self {
        Self { camera, rect, world_to_camera: camera.world_to_camera() }
    }

    /// `None` behind the camera.
    pub fn to_window(self, point: DVec3) -> Option<Pos2> {
        let point = self.world_to_camera.transform_point3(point);
        let is_in_front = self.camera.ortho.is_some() || -point.z >= self.camera.near;
        (is_in_front && point.is_finite()).then(|| self.camera_to_window(point))
    }

    /// The point is in camera space, and must be in front of the camera.
    pub fn camera_to_window(&self, point: DVec3) -> Pos2 {
        let offset = point.truncate() / self.metres_per_point_at(-point.z);
        self.rect.center() + vec2(offset.x as f32, -offset.y as f32)
    }

    /// How long a thing at this place must be to take one point of the window.
    pub fn metres_per_point(&self, place: DVec3) -> f64 {
        self.metres_per_point_at(-self.world_to_camera.transform_point3(place).z)
    }

    /// The way that the camera's back faces, in world space.
    pub fn backward(&self) -> DVec3 {
        self.world_to_camera.matrix3.row(2)
    }

    /// A unit vector from a place toward the eye.
    pub fn toward_viewer(&self, place: DVec3) -> DVec3 {
        match self.camera.ortho {
            Some(_) => self.backward(),
            None => (self.camera.position - place).normalize_or(self.backward()),
        }
    }

    /// The unit vector along which a direction in the world runs across the window.
    pub fn direction_in_window(&self, direction: DVec3) -> Vec2 {
        let direction = self.world_to_camera.transform_vector3(direction);
        vec2(direction.x as f32, -direction.y as f32).normalized()
    }

    /// The point under the pointer, on the plane through `origin`. `None` if it is behind the camera, or far away.
    pub fn on_plane(&self, pointer: Pos2, origin: DVec3, normal: DVec3) -> Option<DVec3> {
        let (start, direction) = self.ray(pointer);
        let depth = (origin - start).dot(normal) / direction.dot(normal);
        let farthest = FARTHEST_HIT * origin.distance(self.camera.position);
        let nearest = if self.camera.ortho.is_some() { -farthest } else { 0.0 };
        (nearest..farthest).contains(&depth).then(|| start + direction * depth)
    }

    /// How far along a line the pointer is. `None` if the line points at the eye.
    pub fn along_line(&self, pointer: Pos2, origin: DVec3, direction: DVec3) -> Option<f64> {
        let normal = self.toward_viewer(origin).reject_from_normalized(direction);
        if normal.length() < 0.02 {
            return None;
        }
        Some((self.on_plane(pointer, origin, normal.normalize())? - origin).dot(direction))
    }

    /// Its start, and its travel in each unit of depth, in world space.
    fn ray(&self, pointer: Pos2) -> (DVec3, DVec3) {
        let offset = pointer - self.rect.center();
        let across = DVec2::new(offset.x.into(), (-offset.y).into()) * self.metres_per_point_at(1.0);
        let (start, direction) = match self.camera.ortho {
            Some(_) => (across.extend(0.0), DVec3::NEG_Z),
            None => (DVec3::ZERO, across.extend(-1.0)),
        };
        let camera_to_world = self.world_to_camera.inverse();
        (camera_to_world.transform_point3(start), camera_to_world.transform_vector3(direction))
    }

    fn metres_per_point_at(&self, depth: f64) -> f64 {
        let depth = if self.camera.ortho.is_some() { 1.0 } else { depth };
        2.0 * depth * self.camera.half_height() / f64::from(self.rect.height().max(1.0))
    }
}
