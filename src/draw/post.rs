//! The effects that are applied to a picture after it is drawn. They run on the CPU, whichever back end drew it.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::{DrawList, ShownCaption};

#[derive(Clone, Default)]
pub struct PostEffects {
    /// Whether the background is transparent.
    pub is_transparent: bool,
    /// The colour of a line of one pixel around each object.
    pub outline: Option<[u8; 3]>,
    pub dissolve: Option<Arc<Dissolve>>,
    pub grade: Option<Grade>,
    /// How far the picture has faded, in 0..=1.
    pub fade: f32,
    /// What it fades to, times `fade`.
    pub fade_colour: Vec3,
    /// `None` keeps eight bits in each channel.
    pub colour_limit: Option<ColourLimit>,
    /// Whether the reduction to `colour_limit` is dithered.
    pub dither: bool,
    /// The shares of the width and of the height that each black bar takes.
    pub bars: Vec2,
    pub captions: Vec<ShownCaption>,
}

/// The shot before a cut, while it is still blended with the one after.
pub struct Dissolve {
    /// It has the same resolution, and no dissolve of its own.
    pub old_shot: DrawList,
    /// How much of it shows, in 0..=1.
    pub share: f32,
}

#[derive(Clone, Copy)]
pub struct Grade {
    /// 0 is grey, and 1 changes nothing.
    pub saturation: f32,
    /// It multiplies each colour, after the saturation.
    pub tint: Vec3,
    /// How much of their light the corners lose, in 0..=1.
    pub vignette: f32,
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
