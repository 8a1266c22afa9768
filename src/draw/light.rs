//! The light of one frame: the sun, fog, lamps and shadows. Points and directions are in camera space.

use glam::Vec3;

/// The light that is the same all over a frame.
#[derive(Clone, Copy, Debug)]
pub struct Lighting {
    pub background: [u8; 3],
    /// The light on a face that is turned from the sun, in 0..=1. The sun can add the rest, up to 1.
    pub ambient: f32,
    /// Points toward the sun. Its length is the sun's strength, in 0..=1.
    pub sun: Vec3,
    /// The world's Y axis, along which shadows fall.
    pub up: Vec3,
    pub fog: Option<Fog>,
}

/// Fog that thickens linearly with depth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    pub colour: [u8; 3],
    /// The depth from which only fog shows.
    pub end: f32,
    /// How much the fog's share of a pixel grows in each unit of depth before `end`. Finite, and above zero.
    pub density: f32,
}

/// A point light or a spot light.
#[derive(Clone, Copy, Debug)]
pub struct Lamp {
    pub position: Vec3,
    /// One over the distance at which the light ends. It falls off as (1 - distance / range)².
    pub inverse_range: f32,
    /// The axis of the cone, as a unit vector.
    pub direction: Vec3,
    /// The cosine of the angle between the cone's axis and its edge. Under -1 for a point light.
    pub cone_cosine: f32,
    /// The colour times the intensity, so a channel may be over 1.
    pub colour: Vec3,
    /// How fast the light rises, from 0 to 1, as the cosine of the angle to the axis rises above `cone_cosine`.
    pub cone_sharpness: f32,
    /// It may still have no shadow map, if nothing is in its way.
    pub casts_shadows: bool,
}

/// A soft, dark disc on whatever lies under a point.
#[derive(Clone, Copy, Debug)]
pub struct Shadow {
    pub centre: Vec3,
    pub inverse_radius: f32,
}
