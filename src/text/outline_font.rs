//! A font from a file. Text is shaped by harfrust and rasterised by fontdue.

use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex, PoisonError};

use harfrust::{Buffer, Direction, GlyphId, ShapeOptions, ShapePlan, ShaperFont};
use unicode_normalization::UnicodeNormalization;

use super::GlyphPixel;
use super::paragraph::Line;

/// The distance between baselines, in ems.
const LINE_SPACING: f32 = 1.35;
/// A glyph that is more than this many ems wide or tall is taken for damage, and is not drawn.
const LARGEST_GLYPH: f32 = 16.0;

/// A face at one size.
pub struct OutlineFont {
    face: Arc<Face>,
    pixels_per_em: f32,
}

struct Face {
    /// Only its caches change, and a panic leaves those whole.
    shaper: AssertUnwindSafe<harfrust::Font>,
    /// One for each script and direction so far. Making a plan takes longer than shaping a line with it.
    plans: Mutex<Vec<Arc<ShapePlan>>>,
    rasteriser: fontdue::Font,
}

/// A glyph's origin, in pixels from the top left of its line.
struct PlacedGlyph {
    glyph: u16,
    x: i32,
    y: i32,
    /// Where its character starts in the line.
    byte: usize,
}

impl OutlineFont {
    /// Takes the first font of a collection. `None` if the bytes are not a font.
    pub fn new(bytes: Vec<u8>, pixels_per_em: f32) -> Option<Self> {
        let settings = fontdue::FontSettings { scale: pixels_per_em, ..Default::default() };
        let rasteriser = fontdue::Font::from_bytes(bytes.as_slice(), settings).ok()?;
        let shaper = AssertUnwindSafe(harfrust::Font::new(bytes, 0)?);
        Some(Self { face: Face { shaper, plans: Mutex::default(), rasteriser }.into(), pixels_per_em })
    }

    pub fn scaled(&self, factor: f32) -> Self {
        Self { face: Arc::clone(&self.face), pixels_per_em: self.pixels_per_em * factor }
    }

    /// Whether the shaper finds a glyph. It reads symbol and Mac Roman tables too, and builds a letter from its accents.
    pub fn has_glyph(&self, c: char) -> bool {
        let font = ShaperFont::new(&self.face.shaper);
        let is_mapped = |c: char| font.nominal_glyph(c.into()).is_some_and(|glyph| glyph != GlyphId::NOTDEF);
        is_mapped(c) || c.nfd().all(is_mapped)
    }

    /// In pixels.
    pub fn line_height(&self) -> usize {
        (LINE_SPACING * self.pixels_per_em).ceil() as usize
    }

    /// In pixels.
    pub fn width(&self, line: &Line) -> usize {
        self.place_glyphs(line, |_| {})
    }

    /// The line's baseline is one em below its top.
    pub fn draw(&self, line: &Line, mut plot: impl FnMut(GlyphPixel)) {
        self.place_glyphs(line, |placed| self.draw_glyph(&placed, &mut plot));
    }

    /// Returns the line's width in pixels.
    fn place_glyphs(&self, line: &Line, mut visit: impl FnMut(PlacedGlyph)) -> usize {
        let pixels_per_unit = self.pixels_per_em / self.face.rasteriser.units_per_em();
        let mut pen_x = 0.0;
        for run in line.runs() {
            let direction =
                if run.is_right_to_left { Direction::RightToLeft } else { Direction::LeftToRight };
            let glyphs = self.shape(&line.text()[run.bytes.clone()], direction);
            for (glyph, position) in glyphs.glyph_infos().iter().zip(glyphs.glyph_positions()) {
                visit(PlacedGlyph {
                    glyph: glyph.glyph_id as u16,
                    x: (pen_x + position.x_offset as f32 * pixels_per_unit).round() as i32,
                    y: (self.pixels_per_em - position.y_offset as f32 * pixels_per_unit).round() as i32,
                    byte: run.bytes.start + glyph.cluster as usize,
                });
                pen_x += position.x_advance as f32 * pixels_per_unit;
            }
        }
        pen_x.ceil() as usize
    }

    /// The glyphs of a run of one direction, from left to right, with their positions in font units.
    fn shape(&self, run: &str, direction: Direction) -> Buffer {
        let mut buffer = Buffer::new();
        buffer.set_direction(direction);
        buffer.push_str(run);
        buffer.guess_segment_properties();
        let plan = self.plan_for(&buffer);
        harfrust::shape(
            &ShaperFont::new(&self.face.shaper),
            &mut buffer,
            ShapeOptions::new().plan(Some(&plan)),
        )
        .expect("the buffer is new, and the plan has its script and direction");
        buffer
    }

    fn plan_for(&self, buffer: &Buffer) -> Arc<ShapePlan> {
        let (direction, script) = (buffer.direction(), buffer.script());
        let mut plans = self.face.plans.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(plan) = plans.iter().find(|plan| plan.direction() == direction && plan.script() == script)
        {
            return Arc::clone(plan);
        }
        let plan = Arc::new(ShapePlan::new(&self.face.shaper, direction, script, None, &[]));
        plans.push(Arc::clone(&plan));
        plan
    }

    fn draw_glyph(&self, placed: &PlacedGlyph, plot: &mut impl FnMut(GlyphPixel)) {
        if !self.is_drawable(placed.glyph) {
            return;
        }
        let (metrics, bitmap) = self.face.rasteriser.rasterize_indexed(placed.glyph, self.pixels_per_em);
        let left = placed.x.saturating_add(metrics.xmin);
        let top = placed.y - metrics.ymin - metrics.height as i32;
        for (index, coverage) in bitmap.into_iter().enumerate() {
            if coverage > 0 {
                let x = left.saturating_add((index % metrics.width) as i32);
                let y = top + (index / metrics.width) as i32;
                plot(GlyphPixel { x, y, coverage, byte: placed.byte });
            }
        }
    }

    /// A damaged font may name a glyph that it lacks, or a vast one.
    fn is_drawable(&self, glyph: u16) -> bool {
        if glyph >= self.face.rasteriser.glyph_count() {
            return false;
        }
        let metrics = self.face.rasteriser.metrics_indexed(glyph, self.pixels_per_em);
        metrics.width.max(metrics.height) as f32 <= LARGEST_GLYPH * self.pixels_per_em
    }
}
