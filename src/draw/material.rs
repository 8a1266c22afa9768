//! How a draw takes light, and how it combines with what is behind it.

use glam::Vec3;

use super::Wrap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    /// Whether the ambient light, the sun and the lamps apply. If not, the surface has its full colour.
    pub lit: bool,
    /// Whether normals are blended across each triangle. The mesh must then have normals.
    pub smooth: bool,
    /// Whether blob shadows fall on it. Cast shadows fall on all that is lit.
    pub shadowed: bool,
    pub fogged: bool,
    /// In 0..=1. Under 1, the draw is blended.
    pub opacity: f32,
    pub blend: BlendMode,
    /// The alpha to write, which may be a code: see [`super::PostEffects::reads_alpha`]. A blended draw leaves the
    /// greater of this and the picture's alpha, or on the CPU their joint coverage. One that uses its texture's alpha has a code for each pixel instead.
    pub alpha: u8,
    /// It multiplies the surface's colour.
    pub tint: Vec3,
    /// What is added to U and to V, if the texture scrolls along that axis.
    pub uv_offset: [Option<f32>; 2],
}

/// How a draw combines with what is behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum BlendMode {
    /// It covers that by its opacity, apart from the holes in its texture.
    #[default]
    Normal,
    /// It covers that by its opacity times its texture's alpha.
    Alpha,
    /// Its colour is added, times its opacity and its texture's alpha.
    Add,
    /// It changes no colour, but hides the blended draws that come after it and lie behind it.
    DepthOnly,
}

impl BlendMode {
    pub fn uses_texture_alpha(self) -> bool {
        matches!(self, Self::Alpha | Self::Add)
    }
}

impl Material {
    /// Whether it is drawn after the solid draws, over their colours.
    pub fn is_blended(&self) -> bool {
        self.opacity < 1.0 || self.blend != BlendMode::Normal
    }

    /// How it wraps the texture of a mesh that has this wrap. A texture that scrolls comes round again.
    pub fn wrap(&self, of_mesh: [Wrap; 2]) -> [Wrap; 2] {
        [0, 1].map(|axis| match (of_mesh[axis], self.uv_offset[axis]) {
            (Wrap::Clamp, Some(_)) => Wrap::Repeat,
            (wrap, _) => wrap,
        })
    }
}

impl Default for Material {
    fn default() -> Self {
        Self {
            lit: true,
            smooth: false,
            shadowed: false,
            fogged: true,
            opacity: 1.0,
            blend: BlendMode::Normal,
            alpha: 255,
            tint: Vec3::ONE,
            uv_offset: [None; 2],
        }
    }
}
