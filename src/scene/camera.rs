//! The camera, with its names resolved.

use glam::DVec3;

use crate::anim::Curve;
use crate::base::math::Bounds;
use crate::json::Place;

pub struct Camera {
    pub position: Curve<Target>,
    pub look: Curve<Target>,
    /// Vertical, in degrees.
    pub fov: Curve<f64>,
    /// Degrees.
    pub roll: Curve<f64>,
    pub shake: Curve<f64>,
    pub fade: Curve<f64>,
    /// The height of the view, if it has no perspective.
    pub ortho: Option<f64>,
    /// The time and place of each key that was written, in order.
    pub keys: Vec<(f64, Place)>,
    /// When the view jumps, in order.
    pub cuts: Vec<f64>,
    /// The field of view that the automatic camera frames for. Keys with another one zoom in or out from it.
    pub lens: f64,
    /// `None` for a wholly automatic camera, which brings it in to suit a tiny model.
    pub near: Option<f64>,
    /// What the automatic camera frames. Empty if no key needs it.
    pub subjects: Vec<Subject>,
}

impl Camera {
    pub const DEFAULT_FOV: f64 = 50.0;
    pub const DEFAULT_NEAR: f64 = 0.05;

    /// Of the key that governs this moment.
    pub fn key_at(&self, t: f64) -> Option<Place> {
        Some(self.keys.get(self.keys.partition_point(|key| key.0 <= t).saturating_sub(1))?.1.clone())
    }
}

/// A point that is worked out anew at each frame. Objects are indices into the scene's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Point(DVec3),
    Object(usize),
    Bone {
        object: usize,
        bone: usize,
    },
    /// From an object's origin, turned with it.
    Beside {
        object: usize,
        offset: DVec3,
    },
    /// Wherever the automatic camera is, or looks.
    Automatic,
}

impl Target {
    pub fn object(self) -> Option<usize> {
        match self {
            Self::Object(object) | Self::Bone { object, .. } | Self::Beside { object, .. } => Some(object),
            Self::Point(_) | Self::Automatic => None,
        }
    }
}

pub struct Subject {
    pub object: usize,
    /// In model space, around every pose of its motion, so that the camera does not sway with each step.
    pub bounds: Bounds,
    /// A bone that carries the model away. `bounds` is then measured from that bone's head.
    pub carrier: Option<usize>,
}
