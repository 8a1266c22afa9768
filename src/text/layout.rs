//! Lays out a subtitle: wrapped to the picture's width, centred, and with a dark border that keeps it legible on
//! any background.

use unicode_normalization::UnicodeNormalization;

use super::outline_font::OutlineFont;
use super::{Line, is_invisible, pixel_font};
use crate::base::picture::Size;
use crate::draw::{Caption, CaptionRow};

/// The share of the picture's width that a line may take.
const WIDEST_LINE: f64 = 0.9;

enum Typeface<'a> {
    Pixel {
        /// Each pixel of the font is this many of the picture's, across and down.
        scale: usize,
    },
    Outline(Box<OutlineFont<'a>>),
}

/// A font at the size that suits one resolution.
pub struct Font<'a> {
    typeface: Typeface<'a>,
    resolution: Size,
}

impl<'a> Font<'a> {
    pub fn built_in(resolution: Size) -> Self {
        let scale = ((resolution.height as usize + 100) / 240).max(1);
        Self { typeface: Typeface::Pixel { scale }, resolution }
    }

    /// `None` if the bytes are not a TrueType or OpenType font.
    pub fn from_file(bytes: &'a [u8], resolution: Size) -> Option<Self> {
        let pixels_per_em = (resolution.height as f32 / 16.0).max(10.0);
        let font = OutlineFont::new(bytes, pixels_per_em)?;
        Some(Self { typeface: Typeface::Outline(Box::new(font)), resolution })
    }

    /// The text as pixels, and the characters of it that the font lacks. Lines that could not fit in the picture are
    /// left out.
    pub fn caption(&self, text: &str, colour: [u8; 3], row: CaptionRow) -> (Caption, Vec<char>) {
        let text = normalise(text);
        let lines = self.wrap(&text, self.resolution.height as usize / self.line_height() + 1);
        let coverage = self.centre_lines(&lines);
        let pixels = coverage.with_border(colour, self.border());
        (Caption { row, width: coverage.width, pixels }, self.missing_characters(&text))
    }

    /// In pixels, and above zero.
    fn line_height(&self) -> usize {
        match &self.typeface {
            Typeface::Pixel { scale } => pixel_font::LINE_HEIGHT * scale,
            Typeface::Outline(font) => font.line_height(),
        }
    }

    /// The width of the dark border around each glyph, in pixels.
    fn border(&self) -> usize {
        match self.typeface {
            Typeface::Pixel { scale } => scale,
            Typeface::Outline(_) => (self.resolution.height as usize / 240).max(1),
        }
    }

    fn has_glyph(&self, c: char) -> bool {
        match &self.typeface {
            Typeface::Pixel { .. } => pixel_font::has_glyph(c),
            Typeface::Outline(font) => font.has_glyph(c),
        }
    }

    /// In order of code point, each once.
    fn missing_characters(&self, text: &str) -> Vec<char> {
        let mut missing: Vec<_> =
            text.chars().filter(|&c| !c.is_whitespace() && !is_invisible(c) && !self.has_glyph(c)).collect();
        missing.sort_unstable();
        missing.dedup();
        missing
    }

    fn rasterise(&self, line: &str) -> Line {
        match &self.typeface {
            Typeface::Pixel { scale } => pixel_font::rasterise(line.trim_end(), *scale),
            Typeface::Outline(font) => font.rasterise(line.trim_end()),
        }
    }

    fn fits(&self, line: &str) -> bool {
        // The limit on bytes bounds the work for a long run of characters that have no width.
        line.len() < 4 * self.resolution.width as usize
            && self.rasterise(line).width as f64 <= WIDEST_LINE * f64::from(self.resolution.width)
    }

    fn wrap(&self, mut text: &str, max_lines: usize) -> Vec<Line> {
        let mut lines = Vec::new();
        while !text.is_empty() && lines.len() < max_lines {
            let paragraph = text.split_inclusive('\n').next().unwrap_or(text);
            let (line, rest) = text.split_at(self.first_line_end(paragraph));
            lines.push(self.rasterise(line));
            text = rest;
        }
        lines
    }

    /// The byte at which to break the paragraph: where Unicode allows it, or else within a word that is too long for
    /// a line. A line has at least one character.
    fn first_line_end(&self, paragraph: &str) -> usize {
        let fits_until = |end: &usize| self.fits(&paragraph[..*end]);
        let word_ends = unicode_linebreak::linebreaks(paragraph).map(|(end, _)| end);
        if let Some(end) = word_ends.take_while(fits_until).last() {
            return end;
        }
        let mut character_ends = paragraph.char_indices().map(|(start, c)| start + c.len_utf8());
        let first_end = character_ends.next().unwrap_or(paragraph.len());
        character_ends.take_while(fits_until).last().unwrap_or(first_end)
    }

    /// Puts the lines one under another, with a margin for the border.
    fn centre_lines(&self, lines: &[Line]) -> Coverage {
        let line_height = self.line_height();
        let border = self.border();
        let widest = lines.iter().map(|line| line.width).max().unwrap_or(0);
        let width = widest.min(self.resolution.width as usize) + 4 * border;
        let height = lines.len() * line_height + 2 * border;
        let mut values = vec![0_u8; width * height];
        for (index, line) in lines.iter().enumerate() {
            let left = width.saturating_sub(line.width) / 2;
            let top = border + index * line_height;
            for pixel in &line.pixels {
                let x = left.wrapping_add_signed(pixel.x as isize);
                let y = top.wrapping_add_signed(pixel.y as isize);
                if x < width && y < height {
                    values[y * width + x] = values[y * width + x].max(pixel.coverage);
                }
            }
        }
        Coverage { width, height, values }
    }
}

/// Composes accents, makes each tab a space, and drops the control characters other than line breaks.
fn normalise(text: &str) -> String {
    text.nfc().map(|c| if c == '\t' { ' ' } else { c }).filter(|&c| c == '\n' || !c.is_control()).collect()
}

/// How much of each pixel of a caption its glyphs cover.
struct Coverage {
    width: usize,
    height: usize,
    /// From 0 to 255, row by row from the top.
    values: Vec<u8>,
}

impl Coverage {
    /// The glyphs in `colour`, over a black copy that is `border` pixels fatter. Alpha is straight.
    fn with_border(&self, colour: [u8; 3], border: usize) -> Vec<[u8; 4]> {
        let pixel = |(index, &coverage): (usize, &u8)| {
            let [r, g, b] = colour.map(|channel| (u32::from(channel) * u32::from(coverage) / 255) as u8);
            [r, g, b, self.max_around(index % self.width, index / self.width, border)]
        };
        self.values.iter().enumerate().map(pixel).collect()
    }

    /// The greatest coverage within `radius` pixels, across and down.
    fn max_around(&self, x: usize, y: usize, radius: usize) -> u8 {
        let around = |at: usize, end: usize| at.saturating_sub(radius)..end.min(at + radius + 1);
        let rows = around(y, self.height).map(|row| &self.values[row * self.width..]);
        rows.flat_map(|row| &row[around(x, self.width)]).max().copied().unwrap_or(0)
    }
}
