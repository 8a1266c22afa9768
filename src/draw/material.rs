//! How a draw takes light, and how it combines with what is behind it.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    /// Whether the ambient light, the sun and the lamps apply. If not, the surface has its full colour.
    pub lit: bool,
    /// Whether normals are blended across each triangle. The mesh must then have normals.
    pub smooth: bool,
    /// Whether shadows fall on it.
    pub shadowed: bool,
    pub fogged: bool,
    /// In 0..=1. Under 1, the draw is blended over the picture, and hides nothing that is drawn later.
    pub opacity: f32,
    /// The alpha to write, which may be a code: see [`super::PostEffects::reads_alpha`]. A blended draw leaves the
    /// greater of this and the picture's alpha.
    pub alpha: u8,
}

impl Default for Material {
    fn default() -> Self {
        Self { lit: true, smooth: false, shadowed: false, fogged: true, opacity: 1.0, alpha: 255 }
    }
}
