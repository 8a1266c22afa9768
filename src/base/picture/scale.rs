//! Scales a drawn frame to the output size, in integers, so that the result is the same everywhere.

use std::array;

use super::{Picture, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    Nearest,
    Bilinear,
}

/// Along an axis that is scaled from `from` pixels to `to`, the source pixel that lies under an output pixel's centre.
pub fn nearest_source(output: u32, from: u32, to: u32) -> usize {
    ((2 * output + 1) * from / (2 * to)) as usize
}

/// Along one axis, the source pixels that make one output pixel. `Nearest` uses only the first.
#[derive(Clone, Copy, PartialEq)]
struct Taps {
    first: usize,
    second: usize,
    /// Out of 256.
    second_weight: u32,
}

impl Taps {
    fn of(output: u32, from: u32, to: u32, filter: Filter) -> Self {
        if filter == Filter::Nearest {
            return Self { first: nearest_source(output, from, to), second: 0, second_weight: 0 };
        }
        // Both are in 256ths of a source pixel: from the source's edge, and from the centre of its first pixel.
        let centre = (u64::from(2 * output + 1) * u64::from(from) * 256 + u64::from(to)) / u64::from(2 * to);
        let position = centre.saturating_sub(128) as usize;
        let first = position >> 8;
        Self { first, second: (first + 1).min(from as usize - 1), second_weight: position as u32 & 255 }
    }
}

/// Scales pictures of one size to another, and keeps the memory for the result.
#[derive(Clone)]
pub struct Scaler {
    to: Size,
    filter: Filter,
    /// For each output column.
    columns: Vec<Taps>,
    /// For each output row.
    rows: Vec<Taps>,
    scaled: Picture,
}

impl Scaler {
    pub fn new(from: Size, to: Size, filter: Filter) -> Self {
        let axis = |from, to| (0..to).map(|output| Taps::of(output, from, to, filter)).collect();
        let columns = axis(from.width, to.width);
        let rows = axis(from.height, to.height);
        Self { to, filter, columns, rows, scaled: Picture::EMPTY }
    }

    /// See [`Picture::recycle`].
    pub fn recycle(&mut self, spare: &mut Vec<u8>) {
        self.scaled.recycle(spare);
    }

    /// `picture` at the output size: itself if it is that size already.
    pub fn scale<'a>(&'a mut self, picture: &'a mut Picture) -> &'a mut Picture {
        if picture.size() == self.to {
            return picture;
        }
        let width = self.to.width as usize;
        let pixels = self.scaled.reset(self.to);
        for (y, &taps) in self.rows.iter().enumerate() {
            if y > 0 && self.rows[y - 1] == taps {
                pixels.copy_within((y - 1) * width..y * width, y * width);
                continue;
            }
            let row = &mut pixels[y * width..][..width];
            let upper = picture.row(taps.first);
            match self.filter {
                Filter::Nearest => nearest_row(upper, &self.columns, row),
                Filter::Bilinear => {
                    bilinear_row(upper, picture.row(taps.second), taps.second_weight, &self.columns, row);
                }
            }
        }
        &mut self.scaled
    }
}

fn nearest_row(source: &[[u8; 4]], columns: &[Taps], row: &mut [[u8; 4]]) {
    if row.len() == 2 * source.len() {
        // The usual case, which the compiler turns into SIMD.
        for (pair, &pixel) in row.as_chunks_mut().0.iter_mut().zip(source) {
            *pair = [pixel; 2];
        }
    } else {
        for (pixel, taps) in row.iter_mut().zip(columns) {
            *pixel = source[taps.first];
        }
    }
}

/// `lower_weight` is out of 256.
fn bilinear_row(
    upper: &[[u8; 4]],
    lower: &[[u8; 4]],
    lower_weight: u32,
    columns: &[Taps],
    row: &mut [[u8; 4]],
) {
    let blend = |a: u32, b: u32, b_weight: u32| a * (256 - b_weight) + b * b_weight;
    for (pixel, &Taps { first, second, second_weight }) in row.iter_mut().zip(columns) {
        *pixel = array::from_fn(|channel| {
            let across = |source: &[[u8; 4]]| {
                blend(source[first][channel].into(), source[second][channel].into(), second_weight)
            };
            ((blend(across(upper), across(lower), lower_weight) + (1 << 15)) >> 16) as u8
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scaled(greys: &[u8], width: u32, filter: Filter) -> Vec<u8> {
        let mut picture =
            Picture::from_rgba(greys.len() as u32, 1, greys.iter().flat_map(|&g| [g; 4]).collect());
        let mut scaler = Scaler::new(picture.size(), Size { width, height: 1 }, filter);
        scaler.scale(&mut picture).pixels().iter().map(|pixel| pixel[0]).collect()
    }

    #[test]
    fn nearest_takes_the_pixel_under_each_centre() {
        assert_eq!(scaled(&[1, 2, 3], 5, Filter::Nearest), [1, 1, 2, 3, 3]);
        assert_eq!(scaled(&[1, 2, 3, 4, 5, 6], 2, Filter::Nearest), [2, 5]);
        assert_eq!(scaled(&[1, 2, 3], 6, Filter::Nearest), [1, 1, 2, 2, 3, 3]);
    }

    #[test]
    fn bilinear_blends_between_centres_and_holds_the_edges() {
        assert_eq!(scaled(&[0, 200], 4, Filter::Bilinear), [0, 50, 150, 200]);
    }
}
