//! Turns text into pixels, in the built-in pixel font or in a font from a file.

mod canvas;
mod captions;
mod layout;
mod outline_font;
mod paragraph;
mod pixel_font;
mod pixel_symbols;
mod title;

pub use captions::Captions;
pub use layout::Font;
pub use title::Title;
use unicode_normalization::UnicodeNormalization;

/// A pixel that a glyph touches, counted from the top left of its line.
struct GlyphPixel {
    x: i32,
    y: i32,
    /// From 1 to 255.
    coverage: u8,
    /// Where the glyph's character starts in the line.
    byte: usize,
}

/// The pixels that one line of the built-in font covers, counted from its top left.
pub fn covered_pixels(text: &str) -> impl Iterator<Item = (i32, i32)> {
    let mut pixels = Vec::new();
    pixel_font::draw(&text.nfc().collect::<String>(), 1, |pixel| pixels.push((pixel.x, pixel.y)));
    pixels.into_iter()
}

/// Whether the character is a soft hyphen, a joiner, a direction mark or a variation selector, none of which needs a
/// glyph.
fn is_invisible(c: char) -> bool {
    matches!(
        c,
        '\u{ad}'
            | '\u{34f}'
            | '\u{61c}'
            | '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}'
            | '\u{fe00}'..='\u{fe0f}'
            | '\u{feff}'
    )
}
