//! Packs a frame's shadow maps into one texture, in shelves.

use crate::base::picture::Size;
use crate::draw::ShadowMap;

pub struct ShadowAtlas {
    /// At least one texel. Each side is a power of two, so that most frames can use the texture of the last.
    pub size: Size,
    /// The top left of each map.
    pub corners: Vec<[u32; 2]>,
}

impl ShadowAtlas {
    pub fn new(maps: &[ShadowMap]) -> Self {
        let sizes = || maps.iter().map(|map| map.view.resolution);
        let square_side = sizes().map(Size::area).sum::<usize>().isqrt() as u32;
        let width = sizes().map(|size| size.width).fold(square_side, u32::max).next_power_of_two();
        let mut corners = Vec::new();
        let (mut left, mut top, mut bottom) = (0, 0, 0_u32);
        for size in sizes() {
            if left + size.width > width {
                (left, top) = (0, bottom);
            }
            corners.push([left, top]);
            left += size.width;
            bottom = bottom.max(top + size.height);
        }
        Self { size: Size { width, height: bottom.next_power_of_two() }, corners }
    }
}
