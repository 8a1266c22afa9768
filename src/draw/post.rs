//! What is done to a picture after it is drawn, on the CPU whatever drew it.

use std::sync::Arc;

#[derive(Clone, Default)]
pub struct PostEffects {
    pub is_transparent: bool,
    pub outline: Option<[u8; 3]>,
    /// Toward black, from 0 to 1.
    pub fade: f32,
    pub colours: Option<Colours>,
    pub dither: bool,
    pub captions: Vec<Arc<Caption>>,
}

impl PostEffects {
    /// The least alpha of a solid draw.
    pub const SOLID: u8 = 128;

    /// If so, alpha is drawn as a code: under `SOLID`, half of the coverage; from there up, a solid object's rank. Of two
    /// that meet, the higher in rank is outlined.
    pub fn reads_alpha(&self) -> bool {
        self.is_transparent || self.outline.is_some()
    }
}

/// The colours that a picture may have.
#[derive(Clone)]
pub enum Colours {
    /// Of red, green and blue; each from 1 to 8.
    Bits([u32; 3]),
    /// At least one.
    Palette(Arc<[[u8; 3]]>),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Row {
    Top,
    Middle,
    #[default]
    Bottom,
}

/// A subtitle as pixels.
pub struct Caption {
    pub row: Row,
    /// Above zero.
    pub width: usize,
    /// Row by row from the top, with straight alpha.
    pub pixels: Vec<[u8; 4]>,
}
