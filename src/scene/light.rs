//! A point or spot light, with its names resolved.

use glam::DVec3;

use super::{Holders, Target};
use crate::anim::Curve;
use crate::json::Place;

pub struct Light {
    /// What it is attached to. Its position, and a point that it looks at, are in its parent space.
    pub holder: Option<Holders>,
    pub position: Curve<DVec3>,
    /// `None` for a point light.
    pub cone: Option<SpotCone>,
    pub colour: Curve<DVec3>,
    pub intensity: Curve<f64>,
    /// Metres.
    pub range: Curve<f64>,
    /// The share of its intensity that it may lose, from 0 to 1.
    pub flicker: f64,
    pub casts_shadows: bool,
    #[cfg_attr(not(feature = "preview"), allow(dead_code, reason = "it is how the window picks one"))]
    pub place: Option<Place>,
}

impl Light {
    /// The way that it points in its parent space, if it has no `look`.
    pub fn ahead(&self) -> DVec3 {
        if self.holder.as_ref().is_some_and(|holders| holders.first.is_some()) {
            DVec3::Z
        } else {
            DVec3::NEG_Y
        }
    }
}

pub struct SpotCone {
    /// `Target::Automatic` is straight ahead of the light's holder, or else down.
    pub look: Curve<Target>,
    /// From edge to edge, in degrees.
    pub angle: Curve<f64>,
}
