//! A title: text or an image, which may fade, be typed out or roll.

use std::ops::Range;
use std::sync::Arc;

use super::Font;
use crate::base::picture::{Picture, Size};
use crate::draw::{CaptionImage, CaptionText};

pub struct Title {
    /// In seconds.
    pub span: Range<f64>,
    /// An image's has no words, but gives its colour, size and place.
    pub text: Arc<CaptionText>,
    pub image: Option<Arc<Picture>>,
    /// Seconds, at each end.
    pub fade: f64,
    /// Characters a second.
    pub typed: Option<f64>,
    pub rolls: bool,
}

impl Title {
    pub(super) fn opacity(&self, t: f64) -> f32 {
        if self.fade == 0.0 {
            1.0
        } else {
            ((t - self.span.start).min(self.span.end - t) / self.fade).min(1.0) as f32
        }
    }

    /// How many characters show. `None` once they all do.
    pub(super) fn typed_by(&self, t: f64) -> Option<usize> {
        // The first comes at once.
        let count = ((t - self.span.start) * self.typed? + 1.0 + 1e-6) as usize;
        self.text.spans.iter().flat_map(|span| span.text.chars()).nth(count).map(|_| count)
    }

    pub(super) fn draw(&self, font: &Font, typed: Option<usize>) -> CaptionImage {
        let font = font.for_title(self);
        let Some(image) = &self.image else { return font.draw(&self.text, typed) };
        let size = self.shown_size(image, font.room());
        let tint = self.text.spans.first().map_or(CaptionText::DEFAULT_COLOUR, |span| span.colour);
        let pixel = |index: usize| {
            let covered = |at: usize, from: u32, to: u32| {
                let first = at * from as usize / to as usize;
                first..((at + 1) * from as usize / to as usize).max(first + 1)
            };
            let columns = covered(index % size.width as usize, image.width(), size.width);
            let rows = covered(index / size.width as usize, image.height(), size.height);
            let sources = rows.flat_map(|y| &image.pixels()[y * image.width() as usize..][columns.clone()]);
            let [r, g, b, alpha] = mean(sources);
            let [r, g, b] = [(r, tint[0]), (g, tint[1]), (b, tint[2])]
                .map(|(a, b)| (u16::from(a) * u16::from(b) / 255) as u8);
            [r, g, b, alpha]
        };
        CaptionImage { width: size.width as usize, pixels: (0..size.area()).map(pixel).collect() }
    }

    /// An image that is too large shrinks to fit the `room`, and a `size` under 1 then makes it smaller still.
    fn shown_size(&self, image: &Picture, room: Size) -> Size {
        let sides = [image.width(), image.height()].map(f64::from);
        let fitting = (f64::from(room.width) / sides[0]).min(f64::from(room.height) / sides[1]);
        let scale = (fitting.min(1.0) * f64::from(self.text.style.size)).min(fitting);
        let [width, height] = sides.map(|side| ((side * scale).round() as u32).max(1));
        Size { width, height }
    }
}

/// Each colour counts by its alpha. There is at least one pixel.
fn mean<'a>(pixels: impl Iterator<Item = &'a [u8; 4]>) -> [u8; 4] {
    let (mut sums, mut count) = ([0_u64; 4], 0);
    for pixel in pixels {
        let [r, g, b, alpha] = pixel.map(u64::from);
        sums = [sums[0] + r * alpha, sums[1] + g * alpha, sums[2] + b * alpha, sums[3] + alpha];
        count += 1;
    }
    let [r, g, b, alpha] = sums;
    [r / alpha.max(1), g / alpha.max(1), b / alpha.max(1), alpha / count].map(|value| value as u8)
}
