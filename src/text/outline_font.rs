//! A font from a file. Text is ordered by the bidirectional algorithm, shaped by harfrust and rasterised by fontdue.

use harfrust::{Buffer, Direction, ShapeOptions, ShaperFont};
use unicode_bidi::ParagraphBidiInfo;

use super::{GlyphPixel, Line};

/// The distance between baselines, in ems.
const LINE_SPACING: f32 = 1.35;
/// A glyph that is more than this many ems wide or tall is taken for damage, and is not drawn.
const LARGEST_GLYPH: f32 = 16.0;

pub struct OutlineFont<'a> {
    tables: ttf_parser::Face<'a>,
    shaper: harfrust::Font,
    rasteriser: fontdue::Font,
    pixels_per_em: f32,
}

impl<'a> OutlineFont<'a> {
    /// Takes the first font of a collection. `None` if the bytes are not a font.
    pub fn new(bytes: &'a [u8], pixels_per_em: f32) -> Option<Self> {
        let settings = fontdue::FontSettings { scale: pixels_per_em, ..Default::default() };
        Some(Self {
            tables: ttf_parser::Face::parse(bytes, 0).ok()?,
            shaper: harfrust::Font::new(bytes.to_vec(), 0)?,
            rasteriser: fontdue::Font::from_bytes(bytes, settings).ok()?,
            pixels_per_em,
        })
    }

    pub fn has_glyph(&self, c: char) -> bool {
        self.tables.glyph_index(c).is_some()
    }

    /// In pixels.
    pub fn line_height(&self) -> usize {
        (LINE_SPACING * self.pixels_per_em).ceil() as usize
    }

    /// One line of text, with its baseline one em below its top.
    pub fn rasterise(&self, text: &str) -> Line {
        let mut line = Line::default();
        if text.is_empty() {
            return line;
        }
        let pixels_per_unit = self.pixels_per_em / f32::from(self.tables.units_per_em());
        let mut pen_x = 0.0;
        let (levels, runs) = ParagraphBidiInfo::new(text, None).visual_runs(0..text.len());
        for run in runs {
            let direction =
                if levels[run.start].is_rtl() { Direction::RightToLeft } else { Direction::LeftToRight };
            let glyphs = self.shape(&text[run], direction);
            for (glyph, position) in glyphs.glyph_infos().iter().zip(glyphs.glyph_positions()) {
                let x = pen_x + position.x_offset as f32 * pixels_per_unit;
                let y = self.pixels_per_em - position.y_offset as f32 * pixels_per_unit;
                self.add_glyph(glyph.glyph_id as u16, x.round() as i32, y.round() as i32, &mut line);
                pen_x += position.x_advance as f32 * pixels_per_unit;
            }
        }
        line.width = pen_x.ceil() as usize;
        line
    }

    /// The glyphs of a run of one direction, from left to right, with their positions in font units.
    fn shape(&self, run: &str, direction: Direction) -> Buffer {
        let mut buffer = Buffer::new();
        buffer.set_direction(direction);
        buffer.push_str(run);
        buffer.guess_segment_properties();
        harfrust::shape(&ShaperFont::new(&self.shaper), &mut buffer, ShapeOptions::new())
            .expect("the buffer is new, and has a direction");
        buffer
    }

    fn add_glyph(&self, glyph: u16, x: i32, baseline_y: i32, line: &mut Line) {
        if !self.is_drawable(glyph) {
            return;
        }
        let (metrics, bitmap) = self.rasteriser.rasterize_indexed(glyph, self.pixels_per_em);
        let left = x.saturating_add(metrics.xmin);
        let top = baseline_y - metrics.ymin - metrics.height as i32;
        for (index, coverage) in bitmap.into_iter().enumerate() {
            if coverage > 0 {
                let x = left.saturating_add((index % metrics.width) as i32);
                let y = top + (index / metrics.width) as i32;
                line.pixels.push(GlyphPixel { x, y, coverage });
            }
        }
    }

    /// A damaged font may name a glyph that it lacks, or a vast one.
    fn is_drawable(&self, glyph: u16) -> bool {
        if glyph >= self.rasteriser.glyph_count() {
            return false;
        }
        let metrics = self.rasteriser.metrics_indexed(glyph, self.pixels_per_em);
        metrics.width.max(metrics.height) as f32 <= LARGEST_GLYPH * self.pixels_per_em
    }
}
