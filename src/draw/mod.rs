//! What a renderer is given: plain data with every default resolved. It knows matrices, not bones or time.

mod mesh;
mod post;
mod texture;

use std::ops::Range;

use glam::{Affine3, Vec2, Vec3};
pub use mesh::{MOST_LANES, Mesh, MeshParts, Morph, Positions, Surface};
pub use post::{Caption, Colours, PostEffects, Row};
pub use texture::{Texture, UV_NUDGE, Wrap};

use crate::base::picture::{Filter, Size};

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
    /// At equal depth, later ones win. Those that are blended come last.
    pub draws: Vec<Draw>,
    /// From model space at rest to camera space, for all the draws.
    pub matrices: Vec<Affine3>,
    /// The positions of the meshes that morph targets have changed, for all the draws.
    pub morphed: Vec<f32>,
    pub lamps: Vec<Lamp>,
    pub shadows: Vec<Shadow>,
    pub grade: PostEffects,
}

impl DrawList {
    pub fn new(view: View, lighting: Lighting) -> Self {
        let (draws, matrices, morphed, lamps, shadows, grade) = Default::default();
        Self { view, lighting, draws, matrices, morphed, lamps, shadows, grade }
    }

    /// With [`PostEffects::reads_alpha`], that of the background is zero.
    pub fn background(&self) -> [u8; 4] {
        let [r, g, b] = self.lighting.background;
        [r, g, b, if self.grade.reads_alpha() { 0 } else { 255 }]
    }
}

/// A point or spot light.
#[derive(Clone, Copy, Debug)]
pub struct Lamp {
    pub position: Vec3,
    pub inverse_range: f32,
    /// A unit vector.
    pub direction: Vec3,
    /// The cosine at the edge of its cone; under -1 for a point light.
    pub edge: f32,
    /// With its intensity.
    pub colour: Vec3,
    /// How fast it brightens as that cosine rises.
    pub sharpness: f32,
}

/// A soft disc of shade on what lies under a point.
#[derive(Clone, Copy, Debug)]
pub struct Shadow {
    pub centre: Vec3,
    pub inverse_radius: f32,
}

/// How one draw takes light, and what it leaves in the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    pub lit: bool,
    /// The mesh then has normals.
    pub smooth: bool,
    pub shadowed: bool,
    pub fogged: bool,
    /// Under 1, it is blended over what is there, and hides nothing that is drawn later.
    pub opacity: f32,
    /// See [`PostEffects::reads_alpha`]. A blended draw leaves the greater of this and what was there.
    pub alpha: u8,
}

impl Default for Material {
    fn default() -> Self {
        Self { lit: true, smooth: false, shadowed: false, fogged: true, opacity: 1.0, alpha: 255 }
    }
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
    /// Textures ignore perspective.
    pub affine: bool,
    /// For a view without perspective: a depth beyond everything. `focal` then holds at any depth.
    pub far: Option<f32>,
}

impl View {
    /// The same view in another number of pixels.
    pub fn resized(self, resolution: Size) -> Self {
        let resized = Self { resolution, ..self };
        Self { focal: self.focal * resized.centre() / self.centre(), ..resized }
    }

    pub fn centre(&self) -> Vec2 {
        Vec2::new(self.resolution.width as f32, self.resolution.height as f32) / 2.0
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Lighting {
    pub background: [u8; 3],
    /// In 0..=1.
    pub ambient: f32,
    /// Toward the sun, and as long as it is strong: at most 1.
    pub sun: Vec3,
    /// The world's Y.
    pub up: Vec3,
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
    /// The actor or prop that it is a part of. `None` for the sky.
    pub object: Option<usize>,
    pub look: Material,
    pub mesh: usize,
    pub texture: Option<usize>,
    /// Of the list's `matrices`: one for each bone, or one in all for a rigid mesh.
    pub matrices: Range<usize>,
    /// Where its positions start in the list's `morphed`, if they are not the mesh's own.
    pub morphed: Option<usize>,
    /// The placement is a reflection, so front faces run clockwise.
    pub mirrored: bool,
}
