//! What a renderer is given: plain data with every default resolved. It knows matrices, not bones or time.

mod mesh;
mod texture;

use std::ops::Range;

use glam::{Affine3, Vec2, Vec3};
pub use mesh::{MOST_LANES, Mesh, MeshParts, Morph, Positions, Surface};
pub use texture::{Texture, UV_NUDGE, Wrap};

use crate::picture::{Filter, Size};

/// What stays the same for a whole film. A [`Draw`] names these by index.
#[derive(Default)]
pub struct Assets {
    pub meshes: Vec<Mesh>,
    pub textures: Vec<Texture>,
}

/// One frame. Everything is in camera space: X right, Y up, looking along -Z.
#[derive(Clone)]
pub struct DrawList {
    pub view: View,
    pub lighting: Lighting,
    /// At equal depth, later ones win.
    pub draws: Vec<Draw>,
    /// From model space at rest to camera space, for all the draws.
    pub matrices: Vec<Affine3>,
    /// The positions of the meshes that morph targets have changed, for all the draws.
    pub morphed: Vec<f32>,
}

#[derive(Clone, Copy, Debug)]
pub struct View {
    pub resolution: Size,
    /// Pixels for one unit at a depth of one. The two differ if pixels are not square.
    pub focal: Vec2,
    /// Above zero.
    pub near: f32,
    pub vertex_snap: bool,
    pub texture_filter: Filter,
}

impl View {
    pub fn centre(&self) -> Vec2 {
        Vec2::new(self.resolution.width as f32, self.resolution.height as f32) / 2.0
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Lighting {
    pub background: [u8; 3],
    /// In 0..=1.
    pub ambient: f32,
    /// A unit vector toward the sun.
    pub sun: Vec3,
    pub fog: Option<Fog>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    pub colour: [u8; 3],
    /// The depth at which nothing else shows.
    pub end: f32,
    /// The share of fog in each unit of depth before that. Finite, and above zero.
    pub density: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Draw {
    /// The actor or prop that it is a part of.
    pub object: usize,
    pub mesh: usize,
    pub texture: Option<usize>,
    /// Of the list's `matrices`: one for each bone, or one in all for a rigid mesh.
    pub matrices: Range<usize>,
    /// Where its positions start in the list's `morphed`, if they are not the mesh's own.
    pub morphed: Option<usize>,
    /// The placement is a reflection, so front faces run clockwise.
    pub mirrored: bool,
}
