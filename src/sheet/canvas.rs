//! A picture that other pictures, text and lines are drawn on. Positions are in pixels from its top left.

use glam::{DVec2, IVec2};

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::picture::{Picture, Size};
use crate::text;

/// An sRGB colour with straight alpha.
pub type Rgba = [u8; 4];

/// The side of a square of the chequerboard, in pixels, and the squares' two greys.
const CHEQUER_SIDE: u32 = 8;
const CHEQUER_GREYS: [u32; 2] = [96, 120];

pub struct Canvas {
    picture: Picture,
}

impl From<Picture> for Canvas {
    fn from(picture: Picture) -> Self {
        Self { picture }
    }
}

impl Canvas {
    /// Fails if a side is over the limit. `advice` then tells the user how to make the sheet smaller.
    pub fn checked_size([width, height]: [u64; 2], advice: &str) -> Result<Size> {
        let saturated = |side: u64| u32::try_from(side).unwrap_or(u32::MAX);
        Size::new(saturated(width), saturated(height)).ok_or_else(|| {
            let limit = limits::PICTURE_SIDE;
            Error::usage(format!(
                "the sheet would be {width}x{height}, over the limit of {limit} a side; {advice}"
            ))
        })
    }

    /// It fails as [`Self::checked_size`] does.
    pub fn new(size: [u64; 2], background: Rgba, advice: &str) -> Result<Self> {
        let size = Self::checked_size(size, advice)?;
        let mut picture = Picture::EMPTY;
        picture.reset(size).fill(background);
        Ok(Self { picture })
    }

    pub fn into_picture(self) -> Picture {
        self.picture
    }

    /// Copies `picture`, alpha and all. It must lie wholly on the canvas.
    pub fn paste(&mut self, picture: &Picture, [left, top]: [u32; 2]) {
        let canvas_width = self.picture.width() as usize;
        let width = picture.width() as usize;
        let rows = self.pixels_mut().chunks_mut(canvas_width).skip(top as usize);
        for (row, source) in rows.zip(picture.pixels().chunks(width)) {
            row[left as usize..][..width].copy_from_slice(source);
        }
    }

    /// Copies the pixels of a picture of the same size that are not of the colour `background`.
    pub fn paste_except(&mut self, picture: &Picture, background: [u8; 3]) {
        for (pixel, source) in self.pixels_mut().iter_mut().zip(picture.pixels()) {
            if source[..3] != background {
                *pixel = *source;
            }
        }
    }

    /// Makes the canvas opaque, with a chequerboard showing where it was not.
    pub fn flatten_on_chequerboard(&mut self) {
        let width = self.picture.width();
        for (index, pixel) in (0..).zip(self.pixels_mut()) {
            let square = index % width / CHEQUER_SIDE + index / width / CHEQUER_SIDE;
            let grey = CHEQUER_GREYS[square as usize % 2];
            let alpha = u32::from(pixel[3]);
            *pixel = pixel.map(|channel| ((u32::from(channel) * alpha + grey * (255 - alpha)) / 255) as u8);
            pixel[3] = 255;
        }
    }

    /// Draws one line of text in the built-in font, cut off after `max_width` pixels.
    pub fn draw_text(&mut self, line: &str, top_left: IVec2, max_width: u32, colour: Rgba) {
        for (x, y) in text::covered_pixels(line) {
            if x < max_width as i32 {
                self.set_pixel(top_left + IVec2::new(x, y), colour);
            }
        }
    }

    /// Draws a line that is `2 * radius + 1` pixels thick. Its ends may be any distance off the canvas.
    pub fn draw_line(&mut self, [from, to]: [DVec2; 2], radius: i32, colour: Rgba) {
        let direction = to - from;
        let size = DVec2::new(self.picture.width().into(), self.picture.height().into());
        let Some([start, end]) = clip_line(from, direction, size) else { return };
        let steps = (direction.abs().max_element() * (end - start)).ceil().clamp(1.0, size.max_element());
        for step in 0..=steps as u32 {
            let fraction = start + (end - start) * f64::from(step) / steps;
            self.fill_square((from + direction * fraction).floor().as_ivec2(), radius, colour);
        }
    }

    /// Fills the pixels whose middles are between these corners.
    pub fn fill(&mut self, min: DVec2, max: DVec2, colour: Rgba) {
        self.fill_where(min, max, colour, |_| true);
    }

    pub fn fill_disc(&mut self, centre: DVec2, radius: f64, colour: Rgba) {
        self.fill_where(centre - radius, centre + radius, colour, |point| point.distance(centre) <= radius);
    }

    pub fn fill_triangle(&mut self, [a, b, c]: [DVec2; 3], colour: Rgba) {
        let is_inside = |point: DVec2| {
            let sides = [[a, b], [b, c], [c, a]].map(|[from, to]| (to - from).perp_dot(point - from) >= 0.0);
            sides == [true; 3] || sides == [false; 3]
        };
        self.fill_where(a.min(b).min(c), a.max(b).max(c), colour, is_inside);
    }

    fn fill_where(&mut self, min: DVec2, max: DVec2, colour: Rgba, is_inside: impl Fn(DVec2) -> bool) {
        let size = DVec2::new(self.picture.width().into(), self.picture.height().into());
        let [min, max] = [min, max].map(|corner| corner.round().max(DVec2::ZERO).min(size).as_ivec2());
        for y in min.y..max.y {
            for x in min.x..max.x {
                if is_inside(IVec2::new(x, y).as_dvec2() + 0.5) {
                    self.set_pixel(IVec2::new(x, y), colour);
                }
            }
        }
    }

    fn fill_square(&mut self, centre: IVec2, radius: i32, colour: Rgba) {
        for y in -radius..=radius {
            for x in -radius..=radius {
                self.set_pixel(centre.saturating_add(IVec2::new(x, y)), colour);
            }
        }
    }

    /// Blends the colour over the pixel. Does nothing for a position that is off the canvas.
    fn set_pixel(&mut self, position: IVec2, colour: Rgba) {
        let Size { width, height } = self.picture.size();
        if (0..width as i32).contains(&position.x) && (0..height as i32).contains(&position.y) {
            let pixel = &mut self.pixels_mut()[position.y as usize * width as usize + position.x as usize];
            let [red, green, blue, alpha] = colour.map(u32::from);
            for (channel, over) in pixel.iter_mut().zip([red, green, blue, 255]) {
                *channel = ((over * alpha + u32::from(*channel) * (255 - alpha)) / 255) as u8;
            }
        }
    }

    fn pixels_mut(&mut self) -> &mut [Rgba] {
        let size = self.picture.size();
        self.picture.reset(size)
    }
}

/// The pixels that [`Canvas::draw_text`] takes for one line.
pub fn text_width(line: &str) -> i32 {
    text::covered_pixels(line).map(|(x, _)| x + 1).max().unwrap_or(0)
}

/// The fractions of `direction` between which a line from `from` is inside a rectangle of this size at the origin.
/// `None` if it is nowhere inside.
fn clip_line(from: DVec2, direction: DVec2, size: DVec2) -> Option<[f64; 2]> {
    // A tiny step stands in for none, since zero times infinity is not a number.
    let inverse = direction.map(|step| 1.0 / if step == 0.0 { 1e-100 } else { step });
    let at_origin = -from * inverse;
    let at_far_corner = (size - from) * inverse;
    let start = at_origin.min(at_far_corner).max_element().max(0.0);
    let end = at_origin.max(at_far_corner).min_element().min(1.0);
    (start <= end).then_some([start, end])
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAR: Rgba = [0; 4];
    const WHITE: Rgba = [255; 4];

    /// The rows of a canvas of 4 by 3 with one thin line on it.
    fn rows_with_line(ends: [[f64; 2]; 2]) -> Vec<String> {
        let mut canvas = Canvas::new([4, 3], CLEAR, "").unwrap();
        canvas.draw_line(ends.map(DVec2::from), 0, WHITE);
        let symbol = |&pixel: &Rgba| if pixel == WHITE { '#' } else { '.' };
        canvas.into_picture().pixels().chunks(4).map(|row| row.iter().map(symbol).collect()).collect()
    }

    #[test]
    fn a_line_is_drawn_only_where_it_crosses_the_canvas() {
        assert_eq!(rows_with_line([[-512.0, 1.5], [512.0, 1.5]]), ["....", "####", "...."]);
        assert_eq!(rows_with_line([[-512.0, 3.5], [512.0, 3.5]]), ["....", "....", "...."]);
    }

    #[test]
    fn a_line_of_no_length_is_a_dot() {
        assert_eq!(rows_with_line([[2.5, 0.5]; 2]), ["..#.", "....", "...."]);
    }
}
