//! Lays out a subtitle or a title: wrapped to the picture's width, with its lines aligned one under another.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::canvas::{Canvas, Ink};
use super::outline_font::OutlineFont;
use super::paragraph::{Line, Paragraph};
use super::{GlyphPixel, Title, is_invisible, pixel_font};
use crate::base::picture::Size;
use crate::draw::{CaptionColumn, CaptionImage, CaptionText};

/// The share of the picture's width that a line may take.
const WIDEST_LINE: f64 = 0.9;
/// Credits may be this many pictures tall, and may have this many pixels.
const ROLL_PICTURES: usize = 200;
const ROLL_PIXELS: usize = 1 << 26;

enum Typeface {
    Pixel {
        /// Each pixel of the font is this many of the picture's, across and down.
        scale: usize,
    },
    Outline(OutlineFont),
}

/// A font at the size that suits one resolution.
pub struct Font {
    typeface: Typeface,
    resolution: Size,
    /// Times the size of a subtitle.
    size: f32,
    /// The most rows of pixels that a caption may have.
    max_height: usize,
}

impl Font {
    pub fn built_in(resolution: Size) -> Self {
        let scale = ((resolution.height as usize + 100) / 240).max(1);
        Self {
            typeface: Typeface::Pixel { scale },
            resolution,
            size: 1.0,
            max_height: resolution.height as usize,
        }
    }

    /// `None` if the bytes are not a TrueType or OpenType font.
    pub fn from_file(bytes: Vec<u8>, resolution: Size) -> Option<Self> {
        let pixels_per_em = (resolution.height as f32 / 16.0).max(10.0);
        let font = OutlineFont::new(bytes, pixels_per_em)?;
        Some(Self { typeface: Typeface::Outline(font), ..Self::built_in(resolution) })
    }

    /// The pixel font keeps whole pixels.
    pub fn sized(&self, size: f32) -> Self {
        let typeface = match &self.typeface {
            &Typeface::Pixel { scale } => {
                Typeface::Pixel { scale: ((scale as f32 * size).round() as usize).max(1) }
            }
            Typeface::Outline(font) => Typeface::Outline(font.scaled(size)),
        };
        Self { typeface, size, ..*self }
    }

    pub fn for_title(&self, title: &Title) -> Self {
        let mut font = self.sized(title.text.style.size);
        if title.rolls {
            font.max_height =
                (ROLL_PICTURES * self.max_height).min(ROLL_PIXELS / self.resolution.width as usize);
        }
        font
    }

    /// The largest that a caption may be.
    pub(super) fn room(&self) -> Size {
        Size { height: self.max_height as u32, ..self.resolution }
    }

    /// The characters that the font lacks, in order of code point, each once.
    pub fn missing_characters(&self, caption: &CaptionText) -> Vec<char> {
        let mut characters: Vec<_> = NormalText::new(caption).text.chars().collect();
        characters.sort_unstable();
        characters.dedup();
        characters.retain(|&c| !c.is_whitespace() && !is_invisible(c) && !self.has_glyph(c));
        characters
    }

    /// Whether the wrapped text is less tall than the picture. No glyph is drawn to find out.
    pub fn fits_picture(&self, caption: &CaptionText) -> bool {
        let normal = NormalText::new(caption);
        let paragraphs = self.paragraphs(&normal.text);
        let fits = |line_count: usize| self.height_of(line_count) < self.max_height;
        fits(paragraphs.iter().map(|(_, paragraph)| self.most_lines_of(paragraph)).sum())
            || fits(self.wrap(&paragraphs).len())
    }

    /// Lines that could not fit in the picture are left out. If a count is `typed`, only that many characters show.
    pub(super) fn draw(&self, caption: &CaptionText, typed: Option<usize>) -> CaptionImage {
        let normal = NormalText::new(caption);
        let shown_bytes = typed
            .and_then(|count| normal.text.char_indices().nth(count))
            .map_or(usize::MAX, |(byte, _)| byte);
        let paragraphs = self.paragraphs(&normal.text);
        let lines = self.wrap(&paragraphs);
        let widths: Vec<_> = lines.iter().map(|(_, line)| self.width_of(line)).collect();
        let widest = widths.iter().max().map_or(0, |&width| width.min(self.resolution.width as usize));
        let margin = 2 * self.edge_width();
        let width = widest + 2 * margin;
        let mut canvas = Canvas::new(width, self.height_of(lines.len()));
        for (index, ((start, line), line_width)) in lines.iter().zip(widths).enumerate() {
            let spare_width = width.saturating_sub(line_width);
            let left = match caption.column {
                CaptionColumn::Left => margin,
                CaptionColumn::Centre => spare_width / 2,
                CaptionColumn::Right => spare_width.saturating_sub(margin),
            };
            let top = self.edge_width() + index * self.line_height();
            self.draw_line(line, |pixel| {
                let x = left.wrapping_add_signed(pixel.x as isize);
                let y = top.wrapping_add_signed(pixel.y as isize);
                if start + pixel.byte < shown_bytes {
                    canvas.plot(x, y, pixel.coverage, normal.ink_at(start + pixel.byte));
                }
            });
        }
        canvas.into_image(caption.style.edge, self.edge_width())
    }

    /// In pixels, and above zero.
    fn line_height(&self) -> usize {
        match &self.typeface {
            Typeface::Pixel { scale } => pixel_font::LINE_HEIGHT * scale,
            Typeface::Outline(font) => font.line_height(),
        }
    }

    /// The width of the edge around each glyph, in pixels.
    fn edge_width(&self) -> usize {
        // As thick as their strokes, it would swamp large letters.
        let thinning = (self.size / 2.0).ceil() / self.size.max(1.0);
        let in_proportion = match self.typeface {
            Typeface::Pixel { scale } => scale as f32,
            Typeface::Outline(_) => (self.resolution.height / 240).max(1) as f32 * self.size,
        };
        ((in_proportion * thinning).round() as usize).max(1)
    }

    /// The height of a caption, in pixels.
    fn height_of(&self, line_count: usize) -> usize {
        line_count * self.line_height() + 2 * self.edge_width()
    }

    fn has_glyph(&self, c: char) -> bool {
        match &self.typeface {
            Typeface::Pixel { .. } => pixel_font::has_glyph(c),
            Typeface::Outline(font) => font.has_glyph(c),
        }
    }

    /// How far the line advances, in pixels. A glyph may reach beyond that.
    fn width_of(&self, line: &Line) -> usize {
        match &self.typeface {
            Typeface::Pixel { scale } => pixel_font::width(line.text(), *scale),
            Typeface::Outline(font) => font.width(line),
        }
    }

    fn draw_line(&self, line: &Line, plot: impl FnMut(GlyphPixel)) {
        match &self.typeface {
            Typeface::Pixel { scale } => pixel_font::draw(line.text(), *scale, plot),
            Typeface::Outline(font) => font.draw(line, plot),
        }
    }

    /// In pixels.
    fn line_width_limit(&self) -> f64 {
        WIDEST_LINE * f64::from(self.resolution.width)
    }

    /// This bounds the work for a long run of characters that have no width.
    fn line_byte_limit(&self) -> usize {
        4 * self.resolution.width as usize
    }

    /// So many lines overflow the picture.
    fn line_count_limit(&self) -> usize {
        self.max_height / self.line_height() + 1
    }

    /// As much of the text as could show. Each paragraph comes with the byte at which it starts.
    fn paragraphs<'a>(&self, text: &'a str) -> Vec<(usize, Paragraph<'a>)> {
        let shown = &text[..text.ceil_char_boundary(self.line_count_limit() * self.line_byte_limit())];
        let mut paragraphs = Vec::new();
        let mut start = 0;
        for paragraph in shown.split_inclusive('\n').take(self.line_count_limit()) {
            paragraphs.push((start, Paragraph::new(paragraph)));
            start += paragraph.len();
        }
        paragraphs
    }

    /// A bound that costs less than wrapping. Any two lines in a row are together too wide for one.
    fn most_lines_of(&self, paragraph: &Paragraph) -> usize {
        let length = paragraph.text().len();
        if length >= self.line_byte_limit() {
            return length;
        }
        let width = self.width_of(&paragraph.line(0..length));
        (2.0 * width as f64 / self.line_width_limit()) as usize + 1
    }

    /// Each line comes with the byte of the whole text at which it starts.
    fn wrap<'a>(&self, paragraphs: &'a [(usize, Paragraph)]) -> Vec<(usize, Line<'a>)> {
        let mut lines = Vec::new();
        for (paragraph_start, paragraph) in paragraphs {
            let mut start = 0;
            while start < paragraph.text().len() && lines.len() < self.line_count_limit() {
                let end = start + self.line_length(paragraph, start);
                lines.push((paragraph_start + start, paragraph.line(start..end)));
                start = end;
            }
        }
        lines
    }

    /// The bytes of the line that begins at `start`. It ends where Unicode allows it, or else within a word that is too
    /// long for a line. A line has at least one character.
    fn line_length(&self, paragraph: &Paragraph, start: usize) -> usize {
        let rest = &paragraph.text()[start..];
        let fits = |length: &usize| self.fits_line(paragraph, start..start + length);
        let word_ends = unicode_linebreak::linebreaks(rest).map(|(end, _)| end);
        if let Some(end) = word_ends.take_while(fits).last() {
            return end;
        }
        let mut character_ends = rest.char_indices().map(|(at, c)| at + c.len_utf8());
        let first_end = character_ends.next().unwrap_or(rest.len());
        character_ends.take_while(fits).last().unwrap_or(first_end)
    }

    fn fits_line(&self, paragraph: &Paragraph, bytes: Range<usize>) -> bool {
        bytes.len() < self.line_byte_limit()
            && self.width_of(&paragraph.line(bytes)) as f64 <= self.line_width_limit()
    }
}

/// A caption's text with its accents composed, each tab a space, and no control characters other than line breaks.
struct NormalText {
    text: String,
    /// Each with the byte at which it starts. The first starts at 0.
    inks: Vec<(usize, Ink)>,
}

impl NormalText {
    fn new(caption: &CaptionText) -> Self {
        let plain = |c| match c {
            '\t' => ' ',
            '\u{2028}' | '\u{2029}' => '\n',
            _ => c,
        };
        let mut text = String::new();
        let mut inks = Vec::new();
        for span in &caption.spans {
            inks.push((text.len(), Ink::new(span.colour)));
            text.extend(span.text.nfc().map(plain).filter(|&c| c == '\n' || !c.is_control()));
        }
        Self { text, inks }
    }

    fn ink_at(&self, byte: usize) -> Ink {
        self.inks[self.inks.partition_point(|&(start, _)| start <= byte) - 1].1
    }
}
