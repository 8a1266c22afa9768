//! A subtitle or a title, as text and as pixels.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::{Arc, LazyLock};

use glam::Vec2;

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
    pub style: CaptionStyle,
}

#[derive(Clone, Copy, PartialEq)]
pub struct CaptionStyle {
    /// Times the font's.
    pub size: f32,
    pub edge: Edge,
    /// Where its middle is, as shares of the picture from the top left. It takes the place of the row and the column.
    pub point: Option<Vec2>,
}

impl Default for CaptionStyle {
    fn default() -> Self {
        Self { size: 1.0, edge: Edge::Automatic, point: None }
    }
}

/// The line around each glyph.
#[derive(Clone, Copy, PartialEq)]
pub enum Edge {
    /// Black, or white around dark text.
    Automatic,
    Colour([u8; 3]),
    None,
}

impl CaptionText {
    pub const DEFAULT_COLOUR: [u8; 3] = [255; 3];

    /// The text without its colours.
    pub fn plain(&self) -> String {
        self.spans.iter().map(|span| span.text.as_str()).collect()
    }
}

/// A film's subtitles and titles.
pub trait CaptionTrack: Send + Sync + UnwindSafe + RefUnwindSafe {
    /// The captions that show at `t` seconds, with the titles first, and otherwise in the order in which they were written.
    fn at(&self, t: f64) -> Vec<ShownCaption>;
}

/// A caption in one frame.
#[derive(Clone)]
pub struct ShownCaption {
    pub caption: Arc<Caption>,
    /// In 0..=1.
    pub opacity: f32,
    /// For credits: 0 as their top comes in at the bottom of the picture, and 1 as their bottom leaves at the top.
    pub rolled: Option<f64>,
}

/// A subtitle to draw. Its pixels are made when they are first read, so a draw list that is only inspected makes none.
pub struct Caption {
    pub row: CaptionRow,
    pub column: CaptionColumn,
    /// As [`CaptionStyle::point`].
    pub point: Option<Vec2>,
    pub image: LazyLock<CaptionImage, Box<dyn FnOnce() -> CaptionImage + Send + UnwindSafe>>,
}

pub struct CaptionImage {
    /// In pixels, and above zero.
    pub width: usize,
    /// Row by row from the top, with straight alpha.
    pub pixels: Vec<[u8; 4]>,
}
