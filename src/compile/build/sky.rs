//! The sky is a ball of vertex colours around the camera, so the renderers need know nothing of it.

use glam::Vec3;

use crate::anim::Influences;
use crate::document::Colour;
use crate::draw::{Mesh, MeshSource, Surface};

const SIDES: u32 = 24;
/// Degrees above the horizon, and the share of the zenith's colour, or of the ground's.
const RINGS: [(f32, f32); 10] = [
    (-90.0, 1.0),
    (-45.0, 1.0),
    (-12.0, 1.0),
    (-4.0, 0.7),
    (0.0, 0.0),
    (6.0, 0.2),
    (15.0, 0.45),
    (30.0, 0.75),
    (55.0, 0.95),
    (90.0, 1.0),
];

/// A sphere of radius 1 that faces inward.
pub fn mesh([zenith, horizon, ground]: [Colour; 3]) -> Mesh {
    let mut source = MeshSource::default();
    for (elevation, share) in RINGS {
        let (up, level) = libm::sincosf(elevation.to_radians());
        for side in 0..SIDES {
            let (x, z) = libm::sincosf(side as f32 * std::f32::consts::TAU / SIDES as f32);
            let level = if elevation.abs() == 90.0 { 0.0 } else { level };
            source.vertices.push((Vec3::new(x * level, up, z * level), Influences::RIGID));
            source.colours.push(horizon.lerp(if elevation > 0.0 { zenith } else { ground }, share));
        }
    }
    for (ring, side) in (0..RINGS.len() as u32 - 1).flat_map(|ring| (0..SIDES).map(move |side| (ring, side)))
    {
        let [a, b] = [side, (side + 1) % SIDES].map(|side| ring * SIDES + side);
        source.triangles.extend([[a, b + SIDES, b], [a, a + SIDES, b + SIDES]]);
    }
    source.surfaces = vec![Surface { colour: Vec3::ONE, ..Surface::default() }; source.triangles.len()];
    Mesh::new(source)
}
