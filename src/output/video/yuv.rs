//! sRGB to limited-range BT.709 in 4:2:0, scaled to the output size on the way.
//!
//! With `nearest`, each drawn pixel is converted once and the results are copied, which at twice the size is a
//! quarter of the work and gives each drawn pixel a chroma sample of its own.

use crate::base::error::Result;
use crate::base::picture::{Filter, Picture, Scaler, nearest_source};
use crate::base::simd::{LEVEL, dispatch};
use crate::output::{FilmSpec, FrameEncoder};

// The rows of BT.709's matrix, times 219/255 for luma and 224/255 for chroma, in 16 fractional bits.
const LUMA_WEIGHTS: [i32; 3] = [11966, 40254, 4064];
/// For Cb, and then for Cr.
const CHROMA_WEIGHTS: [[i32; 3]; 2] = [[-6596, -22188, 28784], [28784, -26145, -2639]];

#[inline(always)]
fn weighted_sum(weights: [i32; 3], pixel: [u8; 4]) -> i32 {
    let pixel = i32::from_le_bytes(pixel);
    weights[0] * (pixel & 255) + weights[1] * (pixel >> 8 & 255) + weights[2] * (pixel >> 16 & 255)
}

/// From 16 to 235. The constant is 16 for black, and a half for rounding.
#[inline(always)]
fn luma_of(pixel: [u8; 4]) -> u8 {
    ((weighted_sum(LUMA_WEIGHTS, pixel) + (33 << 15)) >> 16) as u8
}

/// From 16 to 240, with six fractional bits, so that four samples can be summed in a u16.
#[inline(always)]
fn chroma_of(weights: [i32; 3], pixel: [u8; 4]) -> u16 {
    ((weighted_sum(weights, pixel) + (128 << 16) + 512) >> 10) as u16
}

/// One pixel's Y, Cb and Cr, and a zero.
#[inline(always)]
pub fn ycbcr_of(pixel: [u8; 4]) -> [u8; 4] {
    let chroma = |weights| (weighted_sum(weights, pixel) + (257 << 15)) >> 16;
    (i32::from(luma_of(pixel)) | chroma(CHROMA_WEIGHTS[0]) << 8 | chroma(CHROMA_WEIGHTS[1]) << 16)
        .to_le_bytes()
}

/// Gives the Y plane, then Cb, then Cr, then any alpha.
pub struct YuvEncoder {
    /// Runs first if the filter is bilinear.
    scaler: Option<Scaler>,
    source_columns: Columns,
    /// For each output row, the picture's row that it copies.
    source_rows: Vec<usize>,
    has_alpha: bool,
    /// The upper and the lower row of the pair that is being written.
    converted: [ConvertedRow; 2],
    /// One row at the picture's width, with a chroma sample for each pixel.
    scratch: RowPlanes,
}

struct Columns {
    /// For each output column, the picture's column that it copies.
    sources: Vec<usize>,
    /// How many times each column is copied, if that is the same for all.
    scale: Option<u32>,
}

#[derive(Default)]
struct RowPlanes {
    luma: Vec<u8>,
    /// Cb and Cr, with six fractional bits.
    chroma: [Vec<u16>; 2],
}

/// One row of the picture at the output's width. Each chroma sample is the sum of two neighbouring pixels.
#[derive(Default)]
struct ConvertedRow {
    /// Which row of the current picture this holds, if any.
    source_row: Option<usize>,
    planes: RowPlanes,
}

impl YuvEncoder {
    pub fn new(spec: &FilmSpec) -> Self {
        let (scaler, source_size) = match spec.filter {
            Filter::Bilinear => (Some(spec.scaler()), spec.size),
            Filter::Nearest => (None, spec.resolution),
        };
        Self {
            scaler,
            source_columns: Columns {
                sources: padded_sources(source_size.width, spec.size.width),
                scale: spec
                    .size
                    .width
                    .is_multiple_of(source_size.width)
                    .then_some(spec.size.width / source_size.width),
            },
            source_rows: padded_sources(source_size.height, spec.size.height),
            has_alpha: spec.is_transparent,
            converted: Default::default(),
            scratch: RowPlanes::default(),
        }
    }
}

/// Along one axis, the source of each output pixel. An odd side repeats its last pixel.
fn padded_sources(from: u32, to: u32) -> Vec<usize> {
    (0..to.next_multiple_of(2)).map(|output| nearest_source(output.min(to - 1), from, to)).collect()
}

impl FrameEncoder for YuvEncoder {
    fn encode(&mut self, _: u32, picture: &mut Picture, bytes: &mut Vec<u8>) -> Result<()> {
        let Self { scaler, source_columns, source_rows, has_alpha, converted, scratch } = self;
        let picture = match scaler {
            Some(scaler) => scaler.scale(picture),
            None => picture,
        };
        let width = source_columns.sources.len();
        let area = width * source_rows.len();
        bytes.resize(area * 3 / 2, 0);
        let (luma, chroma) = bytes.split_at_mut(area);
        for row in converted.iter_mut() {
            row.source_row = None;
        }

        for (pair, &[upper_y, lower_y]) in source_rows.as_chunks().0.iter().enumerate() {
            // An enlarged row often ends one pair and starts the next.
            if converted[1].source_row == Some(upper_y) {
                converted.swap(0, 1);
            }
            let [first, second] = converted;
            let upper = first.load(picture, upper_y, source_columns, scratch);
            let lower = if lower_y == upper_y {
                upper
            } else {
                second.load(picture, lower_y, source_columns, scratch)
            };
            luma[2 * pair * width..][..width].copy_from_slice(&upper.luma);
            luma[(2 * pair + 1) * width..][..width].copy_from_slice(&lower.luma);
            for (plane, samples) in chroma.chunks_exact_mut(area / 4).enumerate() {
                average_chroma(&upper.chroma[plane], &lower.chroma[plane], &mut samples[pair * width / 2..]);
            }
        }
        if *has_alpha {
            for &y in source_rows.iter() {
                let pixels = picture.row(y);
                bytes.extend(source_columns.sources.iter().map(|&x| pixels[x][3]));
            }
        }
        Ok(())
    }
}

impl ConvertedRow {
    /// Converts the picture's row `y`, unless this holds it already.
    fn load(
        &mut self,
        picture: &Picture,
        y: usize,
        source_columns: &Columns,
        scratch: &mut RowPlanes,
    ) -> &RowPlanes {
        if self.source_row != Some(y) {
            self.source_row = Some(y);
            self.planes.convert(picture.row(y), source_columns, scratch);
        }
        &self.planes
    }
}

impl RowPlanes {
    fn convert(&mut self, pixels: &[[u8; 4]], source_columns: &Columns, scratch: &mut Self) {
        match source_columns.scale {
            Some(2) => dispatch!(*LEVEL, _ => self.convert_repeating::<2, 1>(pixels)),
            Some(4) => dispatch!(*LEVEL, _ => self.convert_repeating::<4, 2>(pixels)),
            _ => self.convert_by_table(pixels, source_columns, scratch),
        }
    }

    /// Gives what the table would, several times as fast.
    #[inline(always)]
    fn convert_repeating<const LUMA: usize, const CHROMA: usize>(&mut self, pixels: &[[u8; 4]]) {
        self.luma.resize(LUMA * pixels.len(), 0);
        for (copies, &pixel) in self.luma.as_chunks_mut().0.iter_mut().zip(pixels) {
            *copies = [luma_of(pixel); LUMA];
        }
        for (plane, weights) in self.chroma.iter_mut().zip(CHROMA_WEIGHTS) {
            plane.resize(CHROMA * pixels.len(), 0);
            for (copies, &pixel) in plane.as_chunks_mut().0.iter_mut().zip(pixels) {
                *copies = [2 * chroma_of(weights, pixel); CHROMA];
            }
        }
    }

    fn convert_by_table(&mut self, pixels: &[[u8; 4]], source_columns: &Columns, scratch: &mut Self) {
        refill(&mut scratch.luma, pixels.iter().map(|&pixel| luma_of(pixel)));
        refill(&mut self.luma, source_columns.sources.iter().map(|&x| scratch.luma[x]));
        let column_pairs = source_columns.sources.as_chunks().0;
        for ((unscaled, scaled), weights) in
            scratch.chroma.iter_mut().zip(&mut self.chroma).zip(CHROMA_WEIGHTS)
        {
            refill(unscaled, pixels.iter().map(|&pixel| chroma_of(weights, pixel)));
            refill(scaled, column_pairs.iter().map(|&[left, right]| unscaled[left] + unscaled[right]));
        }
    }
}

fn refill<T>(list: &mut Vec<T>, values: impl Iterator<Item = T>) {
    list.clear();
    list.extend(values);
}

/// Rounds the mean of each four samples, of which `upper` and `lower` have summed two each.
fn average_chroma(upper: &[u16], lower: &[u16], samples: &mut [u8]) {
    for (sample, (a, b)) in samples.iter_mut().zip(upper.iter().zip(lower)) {
        *sample = ((a + b + 128) >> 8) as u8;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::picture::Size;

    fn encoded(pixels: &[[u8; 3]], width: u32, size: Size) -> Vec<u8> {
        let rgba = pixels.iter().flat_map(|&[r, g, b]| [r, g, b, 255]).collect();
        let mut picture = Picture::from_rgba(width, pixels.len() as u32 / width, rgba);
        let spec = FilmSpec {
            resolution: picture.size(),
            size,
            filter: Filter::Nearest,
            is_transparent: false,
            fps: 30.0,
            frame_count: 1,
        };
        let mut bytes = Vec::new();
        YuvEncoder::new(&spec).encode(0, &mut picture, &mut bytes).unwrap();
        bytes
    }

    #[test]
    fn the_colour_bars_have_their_bt709_codes() {
        for (colour, [y, cb, cr]) in [
            ([0, 0, 0], [16, 128, 128]),
            ([255, 255, 255], [235, 128, 128]),
            ([255, 0, 0], [63, 102, 240]),
            ([0, 255, 0], [173, 42, 26]),
            ([0, 0, 255], [32, 240, 118]),
        ] {
            assert_eq!(encoded(&[colour], 1, Size { width: 2, height: 2 }), [y, y, y, y, cb, cr]);
        }
    }

    #[test]
    fn each_pixel_fills_its_square_at_an_even_scale() {
        for scale in [2, 4, 6] {
            let bytes = encoded(&[[255, 0, 0], [0, 0, 255]], 2, Size { width: 2 * scale, height: scale });
            let plane = |[left, right]: [u8; 2], side: u32| {
                let side = side as usize;
                [vec![left; side], vec![right; side]].concat().repeat(side)
            };
            let planes = [plane([63, 32], scale), plane([102, 240], scale / 2), plane([240, 118], scale / 2)];
            assert_eq!(bytes, planes.concat());
        }
    }

    #[test]
    fn an_odd_side_repeats_its_last_pixel_and_chroma_is_the_mean_of_four() {
        let red = [255, 0, 0];
        let black = [0, 0, 0];
        let bytes = encoded(&[red, black, red, black, black, red], 3, Size { width: 3, height: 2 });
        assert_eq!(bytes, [63, 16, 63, 63, 16, 16, 63, 63, 122, 102, 156, 240]);
    }
}
