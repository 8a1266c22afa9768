//! A font from a file: ordered by the bidirectional algorithm, shaped by rustybuzz and drawn by fontdue.

use rustybuzz::{Direction, UnicodeBuffer};
use unicode_bidi::ParagraphBidiInfo;

use super::Line;

pub struct Face<'a> {
    shaper: rustybuzz::Face<'a>,
    painter: fontdue::Font,
    /// Pixels to the em.
    size: f32,
}

impl<'a> Face<'a> {
    pub fn new(bytes: &'a [u8], size: f32) -> Option<Self> {
        let settings = fontdue::FontSettings { scale: size, ..Default::default() };
        Some(Self {
            shaper: rustybuzz::Face::from_slice(bytes, 0)?,
            painter: fontdue::Font::from_bytes(bytes, settings).ok()?,
            size,
        })
    }

    pub fn has(&self, c: char) -> bool {
        self.shaper.glyph_index(c).is_some()
    }

    pub fn line_height(&self) -> usize {
        (1.35 * self.size).ceil() as usize
    }

    pub fn line(&self, text: &str) -> Line {
        let (mut line, mut pen, unit) = (Line::default(), 0.0, self.size / self.shaper.units_per_em() as f32);
        if text.is_empty() {
            return line;
        }
        let (levels, runs) = ParagraphBidiInfo::new(text, None).visual_runs(0..text.len());
        for run in runs {
            let mut buffer = UnicodeBuffer::new();
            buffer.set_direction(if levels[run.start].is_rtl() {
                Direction::RightToLeft
            } else {
                Direction::LeftToRight
            });
            buffer.push_str(&text[run]);
            let shaped = rustybuzz::shape(&self.shaper, &[], buffer);
            for (glyph, place) in shaped.glyph_infos().iter().zip(shaped.glyph_positions()) {
                let (x, y) = (pen + place.x_offset as f32 * unit, self.size - place.y_offset as f32 * unit);
                self.paint(glyph.glyph_id as u16, x.round() as i32, y.round() as i32, &mut line);
                pen += place.x_advance as f32 * unit;
            }
        }
        Line { width: pen.ceil() as usize, ..line }
    }

    /// `y` is the baseline's. A damaged font may name a glyph that it lacks, or a vast one.
    fn paint(&self, glyph: u16, x: i32, y: i32, line: &mut Line) {
        let is_sound =
            |metrics: fontdue::Metrics| metrics.width.max(metrics.height) as f32 <= 16.0 * self.size;
        if glyph >= self.painter.glyph_count() || !is_sound(self.painter.metrics_indexed(glyph, self.size)) {
            return;
        }
        let (metrics, coverage) = self.painter.rasterize_indexed(glyph, self.size);
        let (left, top) = (x.saturating_add(metrics.xmin), y - metrics.ymin - metrics.height as i32);
        let inked = coverage.into_iter().enumerate().filter(|&(_, ink)| ink > 0);
        line.ink.extend(inked.map(|(index, ink)| {
            (left.saturating_add((index % metrics.width) as i32), top + (index / metrics.width) as i32, ink)
        }));
    }
}
