//! The built-in font: font8x8's Latin, Greek and hiragana, and some symbols, spaced proportionally. Accented letters
//! are composed here from a letter and its marks.

use std::ops::Range;

use font8x8::legacy::LATIN_LEGACY;
use font8x8::{BASIC_FONTS, GREEK_FONTS, HIRAGANA_FONTS, LATIN_FONTS, UnicodeFonts};
use unicode_normalization::UnicodeNormalization;

use super::pixel_symbols::symbol_rows;
use super::{GlyphPixel, is_invisible};

/// The rows of a line: three for accents, eight of font8x8's, and one below.
pub const LINE_HEIGHT: usize = 12;
const ACCENT_ROWS: usize = 3;
/// In columns, with the gap that follows every glyph.
const SPACE_WIDTH: usize = 4;

/// A byte for each row, from the top. The lowest bit is the left column.
type Glyph = [u8; LINE_HEIGHT];

const BLANK: Glyph = [0; LINE_HEIGHT];
/// An empty box, for a character that the font lacks.
const MISSING: Glyph = [0, 0, 0, 0x3f, 0x21, 0x21, 0x21, 0x21, 0x21, 0x3f, 0, 0];

pub fn has_glyph(c: char) -> bool {
    substitute(c).is_some() || glyph(c).is_some()
}

/// How far one line of text advances, if each pixel of the font is `scale` pixels across and down.
pub fn width(text: &str, scale: usize) -> usize {
    glyphs(text).map(|(_, glyph)| (used_columns(&glyph).len() + 1) * scale).sum()
}

/// One line of text, in which each pixel of the font is `scale` pixels across and down.
pub fn draw(text: &str, scale: usize, mut plot: impl FnMut(GlyphPixel)) {
    let mut left = 0;
    for (byte, glyph) in glyphs(text) {
        let columns = used_columns(&glyph);
        for y in 0..LINE_HEIGHT * scale {
            for x in 0..columns.len() * scale {
                if glyph[y / scale] >> (columns.start + x / scale) & 1 == 1 {
                    plot(GlyphPixel { x: (left + x) as i32, y: y as i32, coverage: 255, byte });
                }
            }
        }
        left += (columns.len() + 1) * scale;
    }
}

/// Each glyph comes with the byte at which its character starts.
fn glyphs(text: &str) -> impl Iterator<Item = (usize, Glyph)> {
    let glyph_or_box = |c: char| if c.is_whitespace() { BLANK } else { glyph(c).unwrap_or(MISSING) };
    text.char_indices().filter(|&(_, c)| !is_invisible(c)).flat_map(move |(byte, c)| {
        let written = substitute(c).unwrap_or(&text[byte..byte + c.len_utf8()]);
        written.chars().map(move |c| (byte, glyph_or_box(c)))
    })
}

/// The glyph's columns, less the empty ones on either side. A blank glyph is as wide as a space.
fn used_columns(glyph: &Glyph) -> Range<usize> {
    let used = glyph.iter().fold(0, |used, row| used | row);
    if used == 0 {
        return 0..SPACE_WIDTH - 1;
    }
    used.trailing_zeros() as usize..8 - used.leading_zeros() as usize
}

/// What to write in place of a character that the font lacks, but has a look-alike of.
fn substitute(c: char) -> Option<&'static str> {
    Some(match c {
        '‘' | '’' | '‚' | '‛' | '′' | 'ʻ' | 'ʼ' => "'",
        '“' | '”' | '„' | '‟' | '″' => "\"",
        '‐'..='–' | '−' => "-",
        '—' | '―' => "--",
        '…' => "...",
        'œ' => "oe",
        'Œ' => "OE",
        'Đ' => "Ð",
        'ˆ' => "^",
        '˜' => "~",
        '№' => "Nº",
        '🎵' => "♫",
        '🎶' => "♪♫",
        '❤' => "♥",
        '⭐' => "★",
        '✔' => "✓",
        '►' => "▶",
        '◄' => "◀",
        _ => return None,
    })
}

/// An accented ASCII letter is composed even if font8x8 has it whole, because there a capital is squashed to fit.
fn glyph(c: char) -> Option<Glyph> {
    if c.is_ascii() {
        base_glyph(c)
    } else if c.nfd().next()?.is_ascii() {
        accented_glyph(c).or_else(|| base_glyph(c))
    } else {
        base_glyph(c).or_else(|| accented_glyph(c))
    }
}

/// `None` unless the character decomposes into a letter of the font and marks that `accent` knows.
fn accented_glyph(c: char) -> Option<Glyph> {
    let mut decomposed = c.nfd();
    let letter = decomposed.next()?;
    if letter == c {
        return None;
    }
    let mut glyph = base_glyph(if letter == 'i' { 'ı' } else { letter })?;
    for mark in decomposed {
        let top_row = glyph.iter().position(|&row| row != 0)?;
        let (first_row, rows) = accent(mark, top_row)?;
        for (row, bits) in glyph[first_row..].iter_mut().zip(rows) {
            *row |= bits;
        }
    }
    Some(glyph)
}

/// The row at which a combining mark starts, and its two rows, for a glyph whose highest row is `top_row`.
fn accent(mark: char, top_row: usize) -> Option<(usize, [u8; 2])> {
    let above = top_row.saturating_sub(ACCENT_ROWS);
    let below = LINE_HEIGHT - 2;
    Some(match mark {
        '\u{300}' => (above, [0x06, 0x0c]),             // Grave
        '\u{301}' => (above, [0x18, 0x0c]),             // Acute
        '\u{302}' => (above, [0x0c, 0x12]),             // Circumflex
        '\u{303}' => (above, [0x26, 0x19]),             // Tilde
        '\u{304}' => (above, [0x00, 0x1e]),             // Macron
        '\u{306}' => (above, [0x21, 0x1e]),             // Breve
        '\u{307}' => (above, [0x00, 0x0c]),             // Dot above
        '\u{308}' => (above, [0x00, 0x33]),             // Diaeresis
        '\u{30a}' => (above, [0x0c, 0x0c]),             // Ring
        '\u{30b}' => (above, [0x24, 0x12]),             // Double acute
        '\u{30c}' => (above, [0x12, 0x0c]),             // Caron
        '\u{323}' => (below, [0x00, 0x0c]),             // Dot below
        '\u{326}' | '\u{327}' => (below, [0x08, 0x0c]), // Comma and cedilla
        '\u{328}' => (below, [0x10, 0x30]),             // Ogonek
        _ => return None,
    })
}

/// A glyph that is stored, or a letter that differs from one by a bar or a dot, which Unicode does not decompose.
fn base_glyph(c: char) -> Option<Glyph> {
    let barred = |letter: char, row: usize, bar: u8| {
        let mut glyph = stored_glyph(letter)?;
        glyph[row] |= bar;
        Some(glyph)
    };
    match c {
        'ł' => barred('l', 6, 0x1e),
        'Ł' => barred('L', 6, 0x0f),
        'đ' => barred('d', 4, 0x78),
        'ı' => {
            let mut glyph = stored_glyph('i')?;
            glyph[ACCENT_ROWS] = 0;
            Some(glyph)
        }
        _ => stored_glyph(c),
    }
}

fn stored_glyph(c: char) -> Option<Glyph> {
    let rows = match c {
        // font8x8 files all three under the first.
        '²' | '³' | '´' => LATIN_LEGACY[c as usize - 0xa0],
        _ => BASIC_FONTS
            .get(c)
            .or_else(|| LATIN_FONTS.get(c))
            .or_else(|| GREEK_FONTS.get(c))
            .or_else(|| HIRAGANA_FONTS.get(c))
            .or_else(|| symbol_rows(c))?,
    };
    let mut glyph = BLANK;
    glyph[ACCENT_ROWS..][..8].copy_from_slice(&rows);
    Some(glyph)
}
