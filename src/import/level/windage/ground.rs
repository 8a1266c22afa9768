//! The ground that a Windage level's things stand on. The file holds none: the engine makes it.

use glam::{DAffine3, DVec3, Vec3};

use crate::base::math::Bounds;
use crate::document::{Mesh, Model};
use crate::import::ImportResult;
use crate::import::level::dialect::Value;
use crate::import::level::faces::PropFaces;
use crate::import::level::mesh_builder::{MeshBuilder, floor_cuts, invisible_mesh};
use crate::scene::Solidity;

pub const GROUND_COLOURS: [Vec3; 2] = [Vec3::new(0.47, 0.46, 0.42), Vec3::new(0.45, 0.44, 0.4)];

/// What the height of a placement or a marker is measured from.
#[derive(Clone, Copy, PartialEq)]
pub enum Anchor {
    Absolute,
    /// The ground under its origin.
    Ground,
    /// The lowest ground under its footprint.
    Bedded,
}

impl Anchor {
    pub fn of(owner: Value) -> ImportResult<Self> {
        let Some(anchor) = owner.get("anchor") else { return Ok(Self::Ground) };
        match anchor.text()?.to_ascii_lowercase().as_str() {
            "absolute" => Ok(Self::Absolute),
            "ground" => Ok(Self::Ground),
            "beddedfootprint" => Ok(Self::Bedded),
            _ => anchor.refuse("`absolute`, `ground` or `beddedFootprint`"),
        }
    }
}

/// The meshes that are called terrain stand for the ground. Elsewhere it is at Y = 0.
pub struct Ground {
    terrain: PropFaces,
}

impl Ground {
    /// Each model comes with its transform to the level's space.
    pub fn new<'a>(terrain: impl Iterator<Item = (&'a Model, DAffine3)>) -> Self {
        Self { terrain: PropFaces::of_models(terrain) }
    }

    /// Above or below the point.
    pub fn height_at(&self, point: DVec3) -> f64 {
        const ABOVE_ANY_GROUND: f64 = 5e4;
        self.terrain.floor_below(point.with_y(ABOVE_ANY_GROUND)).unwrap_or(0.0)
    }
}

/// Level ground at Y = 0: small faces around the level's `extent`, and large ones out to the horizon.
pub fn plain_model(extent: Bounds) -> Model {
    const MARGIN: f64 = 16.0;
    const HORIZON: f64 = 400.0;
    let cuts = |from: f64, to: f64| [vec![from - HORIZON], floor_cuts(from, to), vec![to + HORIZON]].concat();
    let xs = cuts(extent.min.x - MARGIN, extent.max.x + MARGIN);
    let zs = cuts(extent.min.z - MARGIN, extent.max.z + MARGIN);
    let mut ground = MeshBuilder::new(Mesh::default());
    ground.add_floor(&xs, &zs, &GROUND_COLOURS);
    // It is drawn a little low, so as not to flicker through a mesh that lies on it.
    for vertex in &mut ground.model.vertices {
        vertex.y = -0.02;
    }
    ground.start_mesh(invisible_mesh(Solidity::Floor));
    ground.add_floor(&[xs[0], xs[xs.len() - 1]], &[zs[0], zs[zs.len() - 1]], &[]);
    ground.model
}
