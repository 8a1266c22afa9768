//! Turns text into pixels, in the built-in pixel font or in a font from a file.

mod layout;
mod outline_font;
mod pixel_font;

pub use layout::Font;
use unicode_normalization::UnicodeNormalization;

/// One line of text, rasterised.
#[derive(Default)]
struct Line {
    /// How far the line advances, in pixels. A glyph may reach beyond it.
    width: usize,
    /// Where glyphs overlap, a pixel is listed once for each.
    pixels: Vec<GlyphPixel>,
}

/// A pixel that a glyph touches, counted from the top left of its line.
struct GlyphPixel {
    x: i32,
    y: i32,
    /// From 1 to 255.
    coverage: u8,
}

/// The pixels that one line of the built-in font covers, counted from its top left.
pub fn covered_pixels(text: &str) -> impl Iterator<Item = (i32, i32)> {
    let line = pixel_font::rasterise(&text.nfc().collect::<String>(), 1);
    line.pixels.into_iter().map(|pixel| (pixel.x, pixel.y))
}

/// Whether the character is a joiner, a direction mark or a variation selector, none of which needs a glyph.
fn is_invisible(c: char) -> bool {
    matches!(
        c,
        '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}'
            | '\u{fe00}'..='\u{fe0f}'
            | '\u{feff}'
    )
}
