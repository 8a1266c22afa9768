//! Scales a drawn frame to the output size, in integers, so that the result is the same everywhere.

use super::{Picture, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    Nearest,
    Bilinear,
}

/// Along one axis, the source pixel that lies under an output pixel's centre.
pub fn source_of(output: u32, from: u32, to: u32) -> usize {
    ((2 * output + 1) * from / (2 * to)) as usize
}

/// Two neighbouring source pixels, and the second one's share out of 256.
#[derive(Clone, Copy, PartialEq)]
struct Tap(usize, usize, u32);

fn taps(from: u32, to: u32, filter: Filter) -> Vec<Tap> {
    let tap = |output| match filter {
        Filter::Nearest => Tap(source_of(output, from, to), 0, 0),
        Filter::Bilinear => {
            let centre =
                (u64::from(2 * output + 1) * u64::from(from) * 256 + u64::from(to)) / u64::from(2 * to);
            let at = centre.saturating_sub(128) as usize;
            Tap(at >> 8, ((at >> 8) + 1).min(from as usize - 1), at as u32 & 255)
        }
    };
    (0..to).map(tap).collect()
}

#[derive(Clone)]
pub struct Scaler {
    to: Size,
    filter: Filter,
    columns: Vec<Tap>,
    rows: Vec<Tap>,
    scaled: Picture,
}

impl Scaler {
    pub fn new(from: Size, to: Size, filter: Filter) -> Self {
        let (columns, rows) = (taps(from.width, to.width, filter), taps(from.height, to.height, filter));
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
        let (from_width, width) = (picture.width as usize, self.to.width as usize);
        let source_row = |y: usize| &picture.pixels()[y * from_width..][..from_width];
        let pixels = self.scaled.reset(self.to);
        for (y, &Tap(upper, lower, down)) in self.rows.iter().enumerate() {
            if y > 0 && self.rows[y - 1] == self.rows[y] {
                pixels.copy_within((y - 1) * width..y * width, y * width);
                continue;
            }
            let (upper, lower) = (source_row(upper), source_row(lower));
            let row = &mut pixels[y * width..][..width];
            if self.filter == Filter::Nearest && width == 2 * from_width {
                // The usual case, which the compiler turns into SIMD.
                row.as_chunks_mut().0.iter_mut().zip(upper).for_each(|(pair, &pixel)| *pair = [pixel; 2]);
                continue;
            }
            let row = row.iter_mut().zip(&self.columns);
            match self.filter {
                Filter::Nearest => row.for_each(|(pixel, tap)| *pixel = upper[tap.0]),
                Filter::Bilinear => row.for_each(|(pixel, &Tap(left, right, across))| {
                    let mix = |a: u32, b: u32, share: u32| a * (256 - share) + b * share;
                    *pixel = std::array::from_fn(|c| {
                        let along = |row: &[[u8; 4]]| mix(row[left][c].into(), row[right][c].into(), across);
                        ((mix(along(upper), along(lower), down) + (1 << 15)) >> 16) as u8
                    });
                }),
            }
        }
        &mut self.scaled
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
