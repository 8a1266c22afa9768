//! The built-in font: font8x8's Latin, Greek and hiragana, set close, with further accents put together here.

use font8x8::{BASIC_FONTS, GREEK_FONTS, HIRAGANA_FONTS, LATIN_FONTS, UnicodeFonts};
use unicode_normalization::UnicodeNormalization;

use super::{Line, is_invisible};

/// The rows of a line: three for accents, eight of the font's own, and one below.
pub const LINE: usize = 12;
const ABOVE: usize = 3;
const SPACE: usize = 4;

/// The lowest bit is the left column.
type Glyph = [u8; LINE];

const MISSING: Glyph = [0, 0, 0, 0x3f, 0x21, 0x21, 0x21, 0x21, 0x21, 0x3f, 0, 0];

/// What is written in place of the characters that the font lacks, but has likenesses of.
fn likeness(c: char) -> Option<&'static str> {
    Some(match c {
        '‘' | '’' | '‚' | '′' => "'",
        '“' | '”' | '„' | '″' => "\"",
        '‐'..='–' | '−' => "-",
        '—' => "--",
        '…' => "...",
        'œ' => "oe",
        'Œ' => "OE",
        'Đ' => "Ð",
        _ => return None,
    })
}

fn stock(c: char) -> Option<Glyph> {
    let (letter, stroke) = match c {
        'ł' => ('l', Some((6, 0x1e))),
        'Ł' => ('L', Some((6, 0x0f))),
        'đ' => ('d', Some((4, 0x78))),
        'ı' => ('i', None),
        _ => (c, None),
    };
    let rows = BASIC_FONTS
        .get(letter)
        .or_else(|| LATIN_FONTS.get(letter))
        .or_else(|| GREEK_FONTS.get(letter))
        .or_else(|| HIRAGANA_FONTS.get(letter))?;
    let mut glyph = [0; LINE];
    glyph[ABOVE..][..8].copy_from_slice(&rows);
    glyph[ABOVE] &= if c == 'ı' { 0 } else { 0xff };
    stroke.into_iter().for_each(|(row, bits)| glyph[row] |= bits);
    Some(glyph)
}

/// A Latin letter gets its accents here even if the font has it whole, since there a capital is squashed to fit.
fn glyph(c: char) -> Option<Glyph> {
    let mut parts = c.nfd();
    let composed = parts.next().filter(|&base| base != c && base.is_ascii()).and_then(|base| {
        let mut glyph = stock(if base == 'i' { 'ı' } else { base })?;
        for mark in parts {
            let top = glyph.iter().position(|&row| row != 0)?.saturating_sub(3);
            let (start, rows) = match mark {
                '\u{300}' => (top, [0x06, 0x0c]),
                '\u{301}' => (top, [0x18, 0x0c]),
                '\u{302}' => (top, [0x0c, 0x12]),
                '\u{303}' => (top, [0x26, 0x19]),
                '\u{304}' => (top, [0x00, 0x1e]),
                '\u{306}' => (top, [0x21, 0x1e]),
                '\u{307}' => (top, [0x00, 0x0c]),
                '\u{308}' => (top, [0x00, 0x33]),
                '\u{30a}' => (top, [0x0c, 0x0c]),
                '\u{30b}' => (top, [0x24, 0x12]),
                '\u{30c}' => (top, [0x12, 0x0c]),
                '\u{323}' => (LINE - 2, [0x00, 0x0c]),
                '\u{326}' | '\u{327}' => (LINE - 2, [0x08, 0x0c]),
                '\u{328}' => (LINE - 2, [0x10, 0x30]),
                _ => return None,
            };
            glyph[start..].iter_mut().zip(rows).for_each(|(row, bits)| *row |= bits);
        }
        Some(glyph)
    });
    composed.or_else(|| stock(c))
}

pub fn has(c: char) -> bool {
    likeness(c).is_some() || glyph(c).is_some()
}

pub fn line(text: &str, scale: usize) -> Line {
    let mut line = Line::default();
    let shown = text
        .chars()
        .filter(|&c| !is_invisible(c))
        .flat_map(|c| likeness(c).map_or(vec![c], |like| like.chars().collect()));
    for c in shown {
        let glyph = if c.is_whitespace() { [0; LINE] } else { glyph(c).unwrap_or(MISSING) };
        let columns = glyph.iter().fold(0, |all, row| all | row);
        let (first, end) = if columns == 0 {
            (0, SPACE - 1)
        } else {
            (columns.trailing_zeros() as usize, 8 - columns.leading_zeros() as usize)
        };
        for (x, y) in (0..(end - first) * scale).flat_map(|x| (0..LINE * scale).map(move |y| (x, y))) {
            line.ink.extend((glyph[y / scale] >> (first + x / scale) & 1 == 1).then_some((
                (line.width + x) as i32,
                y as i32,
                255,
            )));
        }
        line.width += (end - first + 1) * scale;
    }
    line
}
