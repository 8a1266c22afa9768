//! A point or spot light, with its names resolved.

use glam::DVec3;

use super::Target;
use crate::anim::Curve;
use crate::json::Place;

pub struct Light {
    /// Its points are in this one's space.
    pub holder: Option<Target>,
    pub position: Curve<DVec3>,
    /// What a spot light looks at, where `Automatic` is straight ahead of its holder, or else down; and its cone's full
    /// angle, in degrees.
    pub spot: Option<(Curve<Target>, Curve<f64>)>,
    pub colour: Curve<DVec3>,
    pub intensity: Curve<f64>,
    pub range: Curve<f64>,
    pub flicker: f64,
    #[cfg_attr(not(feature = "preview"), allow(dead_code, reason = "it is how the window picks one"))]
    pub place: Option<Place>,
}
