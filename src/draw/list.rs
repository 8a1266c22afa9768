//! One frame as a list of draws, with the view that they are seen in.

use std::ops::Range;

use glam::{Affine3, Vec2};

use super::{Casting, Lamp, Lighting, Material, Mesh, Particle, PostEffects, Shadow, ShadowMap, Texture};
use crate::base::ids::{MeshId, ObjectId, TextureId, TiVec};
use crate::base::picture::{Filter, Size};

/// What stays the same for a whole film. A [`Draw`] names these by id.
#[derive(Default)]
pub struct Assets {
    pub meshes: TiVec<MeshId, Mesh>,
    pub textures: TiVec<TextureId, Texture>,
    /// Whether the lamps that cast no shadows are worked out at the corners of each triangle, and not at each pixel.
    pub lights_vertices: bool,
}

/// One frame. Everything is in camera space: X right, Y up, looking along -Z.
#[derive(Clone)]
pub struct DrawList {
    pub view: View,
    pub lighting: Lighting,
    /// In the order of drawing: at equal depth, the later draw wins. Blended draws come last, from back to front.
    pub draws: Vec<Draw>,
    /// The skinning matrices of all the draws, from model space at rest to camera space.
    pub matrices: Vec<Affine3>,
    /// The positions, in model space, of all the meshes that change shape before skinning. See [`Mesh::morph`].
    pub morphed_positions: Vec<f32>,
    pub lamps: Vec<Lamp>,
    pub shadows: Vec<Shadow>,
    /// The sun's come first.
    pub shadow_maps: Vec<ShadowMap>,
    /// From back to front. They are drawn among the blended draws.
    pub particles: Vec<Particle>,
    pub post: PostEffects,
}

impl DrawList {
    /// A frame with nothing in it.
    pub fn new(view: View, lighting: Lighting) -> Self {
        Self {
            view,
            lighting,
            draws: Vec::new(),
            matrices: Vec::new(),
            morphed_positions: Vec::new(),
            lamps: Vec::new(),
            shadows: Vec::new(),
            shadow_maps: Vec::new(),
            particles: Vec::new(),
            post: PostEffects::default(),
        }
    }

    pub fn has_sun_shadows(&self) -> bool {
        self.shadow_maps.first().is_some_and(|map| map.lamp.is_none())
    }

    /// Leaves the draws under the ambient light and the sun alone, with no shadows, particles or post effects.
    pub fn remove_effects(&mut self) {
        self.lamps.clear();
        self.shadow_maps.clear();
        self.particles.clear();
        self.post = PostEffects::default();
    }

    /// The pixel where nothing is drawn. Its alpha is zero if [`PostEffects::reads_alpha`].
    pub fn background(&self) -> [u8; 4] {
        let [r, g, b] = self.lighting.background;
        [r, g, b, if self.post.reads_alpha() { 0 } else { 255 }]
    }
}

/// One mesh in one pose, with one material.
#[derive(Clone, Debug, Default)]
pub struct Draw {
    /// The actor or prop that the mesh belongs to. `None` for the sky.
    pub object: Option<ObjectId>,
    pub material: Material,
    pub mesh: MeshId,
    pub texture: Option<TextureId>,
    /// A range of [`DrawList::matrices`]: one for each bone, or one in all for a rigid mesh.
    pub matrices: Range<usize>,
    /// Where the draw's positions start in [`DrawList::morphed_positions`]. `None` if the mesh has its rest shape.
    pub morphed_start: Option<usize>,
    /// Whether the matrices reflect the mesh, so that its front faces run clockwise.
    pub mirrored: bool,
    pub casting: Casting,
    /// For a blended draw, how many of the list's particles are drawn before it.
    pub particles_behind: usize,
}

/// How camera space maps to pixels, and how textures are sampled.
#[derive(Clone, Copy, Debug)]
pub struct View {
    pub resolution: Size,
    /// The pixels, across and down, that one unit takes at a depth of one. The two differ if pixels are not square.
    pub focal: Vec2,
    /// The depth of the near plane. Above zero.
    pub near: f32,
    /// Whether vertices move to whole pixels.
    pub vertex_snap: bool,
    pub texture_filter: Filter,
    /// Whether textures are mapped without regard to perspective.
    pub affine: bool,
    /// For an orthographic view, a depth beyond everything; `focal` then holds at any depth. `None` for a view with
    /// perspective, which has no far plane.
    pub far: Option<f32>,
}

impl View {
    /// The same view in another number of pixels.
    pub fn resized(self, resolution: Size) -> Self {
        let resized = Self { resolution, ..self };
        Self { focal: self.focal * resized.centre() / self.centre(), ..resized }
    }

    /// The middle of the picture, in pixels from its top left.
    pub fn centre(&self) -> Vec2 {
        Vec2::new(self.resolution.width as f32, self.resolution.height as f32) / 2.0
    }
}
