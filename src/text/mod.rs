//! Lays out a subtitle, wrapped to the picture's width, with a dark edge that keeps it legible on anything.

mod outline;
mod pixel;

use unicode_normalization::UnicodeNormalization;

use crate::base::picture::Size;
use crate::draw::{Caption, Row};

/// Of the picture's width.
const WIDEST_LINE: f64 = 0.9;

enum Face<'a> {
    /// Each of its pixels is this many of the picture's, across and down.
    Pixel(usize),
    Outline(Box<outline::Face<'a>>),
}

pub struct Font<'a> {
    face: Face<'a>,
    picture: Size,
}

/// One line of text: how wide it is, and each pixel's place and coverage.
#[derive(Default)]
struct Line {
    width: usize,
    ink: Vec<(i32, i32, u8)>,
}

impl<'a> Font<'a> {
    pub fn built_in(picture: Size) -> Self {
        Self { face: Face::Pixel(((picture.height as usize + 100) / 240).max(1)), picture }
    }

    /// `None` if the bytes are no font.
    pub fn from_file(bytes: &'a [u8], picture: Size) -> Option<Self> {
        Some(Self {
            face: Face::Outline(outline::Face::new(bytes, (picture.height as f32 / 16.0).max(10.0))?.into()),
            picture,
        })
    }

    fn line(&self, text: &str) -> Line {
        match &self.face {
            Face::Pixel(scale) => pixel::line(text.trim_end(), *scale),
            Face::Outline(face) => face.line(text.trim_end()),
        }
    }

    /// Where Unicode allows a break, or between any two characters of a word that is too long by itself.
    fn wrap(&self, text: &str, most: usize) -> Vec<Line> {
        let fits = |text: &str| {
            text.len() < 4 * self.picture.width as usize
                && self.line(text).width as f64 <= WIDEST_LINE * f64::from(self.picture.width)
        };
        let (mut lines, mut rest) = (Vec::new(), text);
        while !rest.is_empty() && lines.len() < most {
            let paragraph = rest.split_inclusive('\n').next().unwrap_or(rest);
            let at_word = unicode_linebreak::linebreaks(paragraph)
                .map(|(end, _)| end)
                .take_while(|&end| fits(&paragraph[..end]))
                .last();
            let ends = paragraph.char_indices().map(|(start, c)| start + c.len_utf8());
            let at_letter = || {
                ends.enumerate()
                    .take_while(|&(count, end)| count == 0 || fits(&paragraph[..end]))
                    .last()
                    .map(|(_, end)| end)
            };
            let line;
            (line, rest) = rest.split_at(at_word.or_else(at_letter).unwrap_or(rest.len()));
            lines.push(self.line(line));
        }
        lines
    }

    /// Also gives the characters that the font lacks. Lines that could not show are left out.
    pub fn caption(&self, text: &str, [r, g, b]: [u8; 3], row: Row) -> (Caption, Vec<char>) {
        let text: String = text
            .nfc()
            .map(|c| if c == '\t' { ' ' } else { c })
            .filter(|&c| c == '\n' || !c.is_control())
            .collect();
        let (line_height, edge) = match &self.face {
            Face::Pixel(scale) => (pixel::LINE * scale, *scale),
            Face::Outline(face) => (face.line_height(), (self.picture.height as usize / 240).max(1)),
        };
        let lines = self.wrap(&text, self.picture.height as usize / line_height + 1);
        let (width, height) = (
            lines.iter().map(|line| line.width).max().unwrap_or(0).min(self.picture.width as usize)
                + 4 * edge,
            lines.len() * line_height + 2 * edge,
        );
        let mut coverage = vec![0_u8; width * height];
        for (number, line) in lines.iter().enumerate() {
            let (left, top) = (width.saturating_sub(line.width) / 2, edge + number * line_height);
            for &(x, y, ink) in &line.ink {
                let (x, y) = (left.wrapping_add_signed(x as isize), top.wrapping_add_signed(y as isize));
                if x < width && y < height {
                    coverage[y * width + x] = coverage[y * width + x].max(ink);
                }
            }
        }
        let pixel = |index: usize| {
            let near = |at: usize, end: usize| at.saturating_sub(edge)..end.min(at + edge + 1);
            let around =
                near(index / width, height).flat_map(|y| &coverage[y * width..][near(index % width, width)]);
            let shade = |channel: u8| (u32::from(channel) * u32::from(coverage[index]) / 255) as u8;
            [shade(r), shade(g), shade(b), around.max().copied().unwrap_or(0)]
        };

        let has = |c: char| match &self.face {
            Face::Pixel(_) => pixel::has(c),
            Face::Outline(face) => face.has(c),
        };
        let mut missing: Vec<_> =
            text.chars().filter(|&c| !c.is_whitespace() && !is_invisible(c) && !has(c)).collect();
        missing.sort_unstable();
        missing.dedup();
        (Caption { row, width, pixels: (0..coverage.len()).map(pixel).collect() }, missing)
    }
}

/// The inked pixels of one line in the built-in font, from its top left.
pub fn ink(text: &str) -> impl Iterator<Item = (i32, i32)> {
    pixel::line(&text.nfc().collect::<String>(), 1).ink.into_iter().map(|(x, y, _)| (x, y))
}

/// Joiners, direction marks and variation selectors.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
}
