//! Named points in the world.

use glam::DVec3;

#[derive(Clone)]
pub struct Marker {
    pub name: String,
    pub kind: String,
    pub position: DVec3,
    /// Degrees about Y, from +Z.
    pub facing: f64,
}

impl Marker {
    pub const SPAWN: &str = "spawn";
}
