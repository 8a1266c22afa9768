//! An image laid out for sampling.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::base::limits;
use crate::base::picture::Picture;

/// Added to every UV. With snapped vertices, a whole line of pixel centres often falls exactly between two texels,
/// and this keeps rounding from making that line ragged. Any larger, and it would reach into an atlas's next region.
pub const UV_NUDGE: f32 = 1.0 / (1 << 19) as f32;

/// What a texture coordinate outside 0..1 means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wrap {
    #[default]
    Clamp,
    Repeat,
    Mirror,
}

/// An image of at least one texel.
pub struct Texture {
    pub width: u32,
    pub height: u32,
    /// RGBA, with red in the low byte. The bottom row comes first, because V runs up.
    pub texels: Vec<u32>,
    /// Whether any texel's alpha is under a half. Such a texel is a hole, and is not drawn.
    pub has_holes: bool,
}

impl Texture {
    pub fn new(picture: &Picture) -> Self {
        let rows = picture.pixels().chunks_exact(picture.width() as usize).rev();
        let mut texels = Vec::with_capacity(picture.pixels().len());
        for row in rows {
            texels.extend(row.iter().copied().map(u32::from_le_bytes));
        }
        let has_holes = picture.pixels().iter().any(|pixel| pixel[3] < 128);
        Self { width: picture.width(), height: picture.height(), texels, has_holes }
    }

    /// A copy that has holes where alpha is under `cutoff`, which is in 0..=1, and is opaque elsewhere.
    pub fn with_alpha_cutoff(&self, cutoff: f32) -> Self {
        let is_hole = |texel: u32| ((texel >> 24) as f32) < cutoff * 255.0;
        let cut = |&texel: &u32| if is_hole(texel) { texel & 0x00ff_ffff } else { texel | 0xff00_0000 };
        let has_holes = self.texels.iter().copied().any(is_hole);
        Self { texels: self.texels.iter().map(cut).collect(), has_holes, ..*self }
    }

    /// The distinct colours outside the holes. The error is the rest of a sentence that starts with the image's name.
    pub fn palette(&self) -> Result<Arc<[[u8; 3]]>, String> {
        let texels = self.texels.iter().map(|texel| texel.to_le_bytes());
        let colours: BTreeSet<_> =
            texels.filter(|texel| texel[3] >= 128).map(|[r, g, b, _]| [r, g, b]).collect();
        if (1..=limits::PALETTE).contains(&colours.len()) {
            return Ok(colours.into_iter().collect());
        }
        Err(format!(
            "is an image of {} colours, but a palette has from 1 to {}",
            colours.len(),
            limits::PALETTE
        ))
    }

    /// The reverse of [`Self::new`].
    pub fn picture(&self) -> Picture {
        let texels = self.texels.chunks_exact(self.width as usize).rev().flatten();
        Picture::from_rgba(self.width, self.height, texels.flat_map(|texel| texel.to_le_bytes()).collect())
    }
}
