//! The camera, with its names resolved.

use std::ops::Range;

use glam::DVec3;

use super::Target;
use crate::anim::Curve;
use crate::base::ids::{BoneId, ObjectId};
use crate::base::math::Bounds;
use crate::json::Place;

pub struct Camera {
    pub position: Curve<Target>,
    pub look: Curve<Target>,
    /// The vertical field of view, in degrees.
    pub fov: Curve<f64>,
    /// Degrees.
    pub roll: Curve<f64>,
    pub shake: Curve<f64>,
    /// From 0 to 1.
    pub fade: Curve<f64>,
    /// What it fades to, times `fade`.
    pub fade_colour: Curve<DVec3>,
    /// The seconds of each dissolve, from its cut on. They are in order, and do not overlap.
    pub dissolves: Vec<Range<f64>>,
    /// The height of the view in metres, if it is orthographic.
    pub ortho: Option<f64>,
    /// The time and place of each key that was written, in order.
    pub keys: Vec<(f64, Place)>,
    /// The times at which the view jumps, in order.
    pub cuts: Vec<f64>,
    /// The field of view that the automatic camera frames for. Keys with another one zoom in or out from it.
    pub framing_fov: f64,
    /// The near plane. `None` for a wholly automatic camera, which brings it in to suit a tiny model.
    pub near: Option<f64>,
    /// What the automatic camera frames. Empty if no key needs it.
    pub subjects: Vec<Subject>,
    /// Where it is written. `None` if it is not.
    #[cfg_attr(not(feature = "preview"), allow(dead_code, reason = "the window adds keys there"))]
    pub place: Option<Place>,
    /// A glTF file gives its keys.
    #[cfg_attr(not(feature = "preview"), allow(dead_code, reason = "the window cannot add to those"))]
    pub is_imported: bool,
}

impl Camera {
    pub const DEFAULT_FOV: f64 = 50.0;
    pub const DEFAULT_NEAR: f64 = 0.05;

    /// The field of view, in degrees. An ease that overshoots is stopped short of 0 and 180.
    pub fn fov_at(&self, t: f64) -> f64 {
        let held = *self.fov.held_at(t);
        match self.fov.sample(t) {
            fov if fov > 0.0 && fov < 180.0 => fov,
            fov => fov.clamp(held.min(1.0), held.max(179.0)),
        }
    }

    pub fn dissolve_at(&self, t: f64) -> Option<&Range<f64>> {
        self.dissolves[..self.dissolves.partition_point(|span| span.start <= t)]
            .last()
            .filter(|span| t < span.end)
    }

    /// The place of the key that governs this moment.
    pub fn key_at(&self, t: f64) -> Option<Place> {
        Some(self.keys.get(self.keys.partition_point(|key| key.0 <= t).saturating_sub(1))?.1.clone())
    }
}

/// An object that the automatic camera keeps in view.
pub struct Subject {
    pub object: ObjectId,
    /// In model space, around every pose of its motion, so that the camera does not sway with each step.
    pub bounds: Bounds,
    /// A bone that takes the whole model along with it. `bounds` is then measured from that bone's head.
    pub travelling_bone: Option<BoneId>,
}
