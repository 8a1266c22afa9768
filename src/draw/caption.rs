//! A subtitle, as text and as pixels.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::{Arc, LazyLock};

/// How high in the picture a caption is.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum CaptionRow {
    Top,
    Middle,
    #[default]
    Bottom,
}

/// Where across the picture a caption is, and how its lines are aligned.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum CaptionColumn {
    Left,
    #[default]
    Centre,
    Right,
}

/// A stretch of text in one colour.
#[derive(Clone, PartialEq)]
pub struct TextSpan {
    pub text: String,
    pub colour: [u8; 3],
}

/// What a subtitle says, and where.
#[derive(Clone, Default, PartialEq)]
pub struct CaptionText {
    pub spans: Vec<TextSpan>,
    pub row: CaptionRow,
    pub column: CaptionColumn,
}

impl CaptionText {
    pub const DEFAULT_COLOUR: [u8; 3] = [255; 3];

    /// The text without its colours.
    pub fn plain(&self) -> String {
        self.spans.iter().map(|span| span.text.as_str()).collect()
    }
}

/// A film's subtitles.
pub trait CaptionTrack: Send + Sync + UnwindSafe + RefUnwindSafe {
    /// The captions that show at `t` seconds, in the order in which they were written.
    fn at(&self, t: f64) -> Vec<Arc<Caption>>;
}

/// A subtitle to draw. Its pixels are made when they are first read, so a draw list that is only inspected makes none.
pub struct Caption {
    pub row: CaptionRow,
    pub column: CaptionColumn,
    pub image: LazyLock<CaptionImage, Box<dyn FnOnce() -> CaptionImage + Send + UnwindSafe>>,
}

pub struct CaptionImage {
    /// In pixels, and above zero.
    pub width: usize,
    /// Row by row from the top, with straight alpha.
    pub pixels: Vec<[u8; 4]>,
}
