//! The effects that are applied to a picture after it is drawn. They run on the CPU, whichever back end drew it.

use std::sync::Arc;

use super::Caption;

#[derive(Clone, Default)]
pub struct PostEffects {
    /// Whether the background is transparent.
    pub is_transparent: bool,
    /// The colour of a line of one pixel around each object.
    pub outline: Option<[u8; 3]>,
    /// How far the picture has faded to black, in 0..=1.
    pub fade: f32,
    /// `None` keeps eight bits in each channel.
    pub colour_limit: Option<ColourLimit>,
    /// Whether the reduction to `colour_limit` is dithered.
    pub dither: bool,
    pub captions: Vec<Arc<Caption>>,
}

impl PostEffects {
    /// The least alpha code of a draw that is not blended.
    pub const MIN_SOLID_ALPHA: u8 = 128;

    /// Whether the effects need alpha to be drawn as a code. A code under [`Self::MIN_SOLID_ALPHA`] is half of a
    /// blended pixel's coverage. Any other is the rank of a solid object: where two meet, the one of higher rank is
    /// outlined.
    pub fn reads_alpha(&self) -> bool {
        self.is_transparent || self.outline.is_some()
    }
}

/// The colours that a picture may have.
#[derive(Clone)]
pub enum ColourLimit {
    /// The bits of red, of green and of blue, each from 1 to 8.
    Bits([u32; 3]),
    /// At least one colour.
    Palette(Arc<[[u8; 3]]>),
}
