//! What subtitles and titles share: their styled text, the time that it takes to read, and the check of its glyphs.

use super::world::colour_bytes;
use crate::base::diagnostic::{Code, Finding, Locate, Report, listed};
use crate::document::{CaptionPlace, Colour, WrittenEdge};
use crate::draw::{CaptionStyle, CaptionText, Edge, TextSpan};
use crate::text::Font;

const BASE_SECONDS: f64 = 1.5;
const SECONDS_PER_CHARACTER: f64 = 0.06;

pub fn caption_text(
    words: &str,
    colour: Option<Colour>,
    at: CaptionPlace,
    size: f32,
    edge: Option<WrittenEdge>,
) -> CaptionText {
    let spans = vec![TextSpan {
        text: words.to_owned(),
        colour: colour.map_or(CaptionText::DEFAULT_COLOUR, colour_bytes),
    }];
    let edge = edge.map_or(Edge::Automatic, |WrittenEdge(colour)| {
        colour.map_or(Edge::None, |colour| Edge::Colour(colour_bytes(colour)))
    });
    let (row, point) = match at {
        CaptionPlace::Row(row) => (row, None),
        CaptionPlace::Point(point) => (Default::default(), Some(point)),
    };
    CaptionText { spans, row, style: CaptionStyle { size, edge, point }, ..CaptionText::default() }
}

/// When someone who starts at `t` has read the text at leisure.
pub fn end_of_reading(t: f64, text: &CaptionText) -> f64 {
    t + BASE_SECONDS + SECONDS_PER_CHARACTER * text.plain().chars().count() as f64
}

pub fn check_glyphs(text: &CaptionText, origin: &dyn Locate, font: &Font, report: &mut Report) {
    let missing = font.missing_characters(text);
    if !missing.is_empty() {
        let missing: Vec<_> = missing.iter().map(|&c| format!("{c} (U+{:04X})", u32::from(c))).collect();
        let message = format!("the font has no {}", listed(missing.iter().map(String::as_str)));
        let help = "give the scene a `font` that has them";
        report.add(Finding::warning(Code::MissingGlyph, message).help(help), origin);
    }
}
