//! Whether a point or a box is within the camera's view, and if not, on which side it lies.

use glam::{DVec2, DVec3};

use crate::base::ids::ObjectId;
use crate::base::math::Bounds;
use crate::eval::{CameraState, Frame};
use crate::scene::Scene;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum OffScreen {
    Above,
    Behind,
    Below,
    Left,
    Right,
}

impl OffScreen {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Above => "above the frame",
            Self::Behind => "behind the camera",
            Self::Below => "below the frame",
            Self::Left => "out of frame to the left",
            Self::Right => "out of frame to the right",
        }
    }
}

/// The sides of a camera's view. Its methods take camera space.
pub struct Frustum {
    /// Half the view's width and height: at a depth of one, or at any depth without perspective.
    half_size: DVec2,
    has_perspective: bool,
}

impl Frustum {
    pub fn new(scene: &Scene, camera: &CameraState) -> Self {
        let half_size = DVec2::new(scene.style.size.aspect(), 1.0) * camera.half_height();
        Self { half_size, has_perspective: camera.ortho.is_none() }
    }

    /// The side on which a box lies, if all of it is out of view.
    pub fn side_of_box(&self, bounds: Bounds) -> Option<OffScreen> {
        let projected = Bounds::around(bounds.corners().map(|corner| self.project(corner).extend(0.0)))?;
        let is_behind = bounds.min.z >= 0.0;
        let is_past_an_edge = projected.min.max_element() > 1.0 || projected.max.min_element() < -1.0;
        (is_behind || is_past_an_edge).then(|| self.nearest_side(bounds.centre()))
    }

    /// The side on which a point lies, if it is past an edge of the picture.
    pub fn side_of_point(&self, point: DVec3) -> Option<OffScreen> {
        (self.project(point).abs().max_element() > 1.0).then(|| self.nearest_side(point))
    }

    fn nearest_side(&self, point: DVec3) -> OffScreen {
        let DVec2 { x, y } = self.project(point);
        if point.z > 0.0 {
            OffScreen::Behind
        } else if x.abs() > y.abs() {
            if x < 0.0 { OffScreen::Left } else { OffScreen::Right }
        } else if y < 0.0 {
            OffScreen::Below
        } else {
            OffScreen::Above
        }
    }

    /// To normalised device coordinates, in which the picture's edges are at -1 and 1.
    fn project(&self, point: DVec3) -> DVec2 {
        let depth = if self.has_perspective { (-point.z).max(1e-9) } else { 1.0 };
        point.truncate() / (self.half_size * depth)
    }
}

/// Whether some of the object's box is in view, whatever is in front of it.
pub fn is_in_view(scene: &Scene, frame: &Frame, camera: &CameraState, object: ObjectId) -> bool {
    let Some(in_model) = frame.posed_bounds(object, &scene.assets) else { return false };
    let model_to_camera = camera.world_to_camera() * frame.model_to_world(object);
    let in_camera = Bounds::around(in_model.corners().map(|corner| model_to_camera.transform_point3(corner)));
    in_camera.is_some_and(|bounds| Frustum::new(scene, camera).side_of_box(bounds).is_none())
}
