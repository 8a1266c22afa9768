//! A small, flat picture that faces the camera, and is blended over what is behind it.

use glam::{IVec2, Vec2, Vec3};

use super::View;
use crate::base::ids::TextureId;

/// Along a side of fewer pixels than this, one texel would stand for the whole texture, and so would flicker.
const LEAST_TEXTURED_SIDE: f32 = 2.5;

/// In camera space.
#[derive(Clone, Copy, Debug)]
pub struct Particle {
    pub centre: Vec3,
    /// The way that the top of its texture points, as a unit vector in X and Y.
    pub up: Vec2,
    /// Its width, and its height along `up`.
    pub size: Vec2,
    /// With its light. The texture multiplies it.
    pub colour: Vec3,
    /// In 0..=1, with its fog.
    pub opacity: f32,
    pub is_additive: bool,
    pub texture: Option<TextureId>,
}

/// A particle on the screen, in pixels from the top left.
#[derive(Clone, Copy)]
pub struct ScreenParticle {
    pub centre: Vec2,
    /// A pixel's offset from `centre`, dotted with each, gives its place across and up. It is covered within -0.5..0.5.
    pub axes: [Vec2; 2],
    /// What those places are multiplied by, to give U and V from the middle of the texture: 1, or 0 along a tiny side.
    pub uv_scale: Vec2,
    /// The first pixel that it may cover, and one past the last. Both are in the picture.
    pub first: IVec2,
    pub end: IVec2,
    pub depth: f32,
    /// Less than the particle's, if it had to grow to cover a pixel.
    pub opacity: f32,
}

impl Particle {
    /// `None` if it is out of view.
    // In the SIMD loop that calls it, it takes several times as long.
    #[inline(never)]
    pub fn on_screen(&self, view: &View) -> Option<ScreenParticle> {
        let depth = -self.centre.z;
        if depth < view.near {
            return None;
        }
        let scale = if view.far.is_some() { view.focal } else { view.focal / depth } * Vec2::new(1.0, -1.0);
        let centre = view.centre() + self.centre.truncate() * scale;
        // From the left side to the right, and from the bottom to the top, for one unit.
        let [across, up] = [-self.up.perp() * scale, self.up * scale];
        let lengths = Vec2::new(across.length(), up.length());
        let true_size = self.size * lengths;
        let size = true_size.max(Vec2::ONE);
        let stretch = size / lengths;
        let [across, up] = [across * stretch.x, up * stretch.y];
        // The margins are for rounding.
        let reach = (across.abs() + up.abs()) * 0.5001 + 0.01;
        let first = (centre - reach + 0.5).as_ivec2().max(IVec2::ZERO);
        let end = (centre + reach + 0.5).min(2.0 * view.centre()).as_ivec2();
        let inverse_area = 1.0 / across.perp_dot(up);
        if !(first.cmplt(end).all() && inverse_area.is_normal()) {
            return None;
        }
        Some(ScreenParticle {
            centre,
            axes: [-up.perp() * inverse_area, across.perp() * inverse_area],
            uv_scale: Vec2::select(size.cmpge(Vec2::splat(LEAST_TEXTURED_SIDE)), Vec2::ONE, Vec2::ZERO),
            first,
            end,
            depth,
            // By area alone, a spark or a drop would be lost a few metres away.
            opacity: self.opacity * (true_size / size).element_product().sqrt(),
        })
    }
}
