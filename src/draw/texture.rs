//! An image laid out for sampling.

use glam::Vec2;

use crate::picture::Picture;

pub struct Texture {
    pub width: u32,
    pub height: u32,
    /// Red in the low byte. The bottom row comes first, as V counts.
    pub texels: Vec<u32>,
    /// Whether any texel's alpha is under a half.
    pub has_holes: bool,
}

impl Texture {
    pub fn new(picture: &Picture) -> Self {
        let rows = picture.pixels().chunks_exact(picture.width() as usize).rev();
        let mut texels = Vec::with_capacity(picture.pixels().len());
        rows.for_each(|row| texels.extend(row.iter().copied().map(u32::from_le_bytes)));
        let has_holes = picture.pixels().iter().any(|pixel| pixel[3] < 128);
        Self { width: picture.width(), height: picture.height(), texels, has_holes }
    }

    /// Added to every UV. With snapped vertices, a whole line of pixel centres often falls exactly between two
    /// texels, and this sliver of a texel keeps rounding from making that line ragged.
    pub fn nudge(&self) -> Vec2 {
        Vec2::new(self.width as f32, self.height as f32).recip() / 1024.0
    }
}
