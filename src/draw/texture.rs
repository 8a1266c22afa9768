//! An image laid out for sampling.

use crate::picture::Picture;

/// Added to every UV. With snapped vertices, a whole line of pixel centres often falls exactly between two texels,
/// and this keeps rounding from making that line ragged. Any larger, and it would reach into an atlas's next region.
pub const UV_NUDGE: f32 = 1.0 / (1 << 19) as f32;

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
}
