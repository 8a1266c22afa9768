//! sRGB to limited-range BT.709 in 4:2:0, scaled to the output size on the way.
//!
//! With `nearest`, each drawn pixel is converted once and the results are copied, which at twice the size is a
//! quarter of the work and gives each drawn pixel a chroma sample of its own.

use super::{Packer, Spec};
use crate::base::error::Result;
use crate::base::picture::{Filter, Picture, Scaler, Size, source_of};

/// The rows of BT.709's matrix, times 219/255 for luma and 224/255 for chroma, in 16 fractional bits.
const LUMA: [i32; 3] = [11966, 40254, 4064];
const BLUE: [i32; 3] = [-6596, -22188, 28784];
const RED: [i32; 3] = [28784, -26145, -2639];

#[inline(always)]
fn weigh(weights: [i32; 3], pixel: [u8; 4]) -> i32 {
    let pixel = i32::from_le_bytes(pixel);
    weights[0] * (pixel & 255) + weights[1] * (pixel >> 8 & 255) + weights[2] * (pixel >> 16 & 255)
}

/// One drawn row, converted. Chroma keeps six fractional bits, so that four samples can be summed in a u16.
#[derive(Default)]
struct Row {
    index: Option<usize>,
    /// At the output's width.
    luma: Vec<u8>,
    /// Blue and red, each the sum of two neighbouring output pixels.
    chroma: [Vec<u16>; 2],
}

pub struct YuvPacker {
    /// Runs first if the filter is bilinear.
    scaler: Option<Scaler>,
    /// For each output column and row, the pixel that it copies. An odd side repeats its last pixel.
    columns: Vec<usize>,
    rows: Vec<usize>,
    has_alpha: bool,
    drawn: Row,
    scaled: [Row; 2],
}

impl YuvPacker {
    pub fn new(spec: &Spec) -> Self {
        let scaler = (spec.filter == Filter::Bilinear).then(|| spec.scaler());
        let Size { width, height } = if scaler.is_some() { spec.size } else { spec.resolution };
        let sources =
            |from, to: u32| (0..to.next_multiple_of(2)).map(|i| source_of(i.min(to - 1), from, to)).collect();
        let (columns, rows) = (sources(width, spec.size.width), sources(height, spec.size.height));
        Self {
            scaler,
            columns,
            rows,
            has_alpha: spec.is_transparent,
            drawn: Row::default(),
            scaled: Default::default(),
        }
    }
}

fn refill<T>(list: &mut Vec<T>, values: impl Iterator<Item = T>) {
    list.clear();
    list.extend(values);
}

impl Row {
    fn convert(&mut self, pixels: &[[u8; 4]], columns: &[usize], drawn: &mut Row) {
        refill(&mut drawn.luma, pixels.iter().map(|&p| ((weigh(LUMA, p) + (33 << 15)) >> 16) as u8));
        refill(&mut self.luma, columns.iter().map(|&x| drawn.luma[x]));
        for ((drawn, scaled), weights) in drawn.chroma.iter_mut().zip(&mut self.chroma).zip([BLUE, RED]) {
            refill(drawn, pixels.iter().map(|&p| ((weigh(weights, p) + (128 << 16) + 512) >> 10) as u16));
            refill(scaled, columns.as_chunks().0.iter().map(|&[left, right]| drawn[left] + drawn[right]));
        }
    }
}

impl Packer for YuvPacker {
    /// The Y plane, then Cb, then Cr, then any alpha.
    fn pack(&mut self, _: u32, picture: &mut Picture, bytes: &mut Vec<u8>) -> Result<()> {
        let Self { scaler, columns, rows, has_alpha, drawn, scaled } = self;
        let picture = match scaler {
            Some(scaler) => scaler.scale(picture),
            None => picture,
        };
        let (width, area, from_width) = (columns.len(), columns.len() * rows.len(), picture.width() as usize);
        bytes.resize(area * 3 / 2, 0);
        let (luma, chroma) = bytes.split_at_mut(area);
        scaled.iter_mut().for_each(|row| row.index = None);

        for (pair, &[upper, lower]) in rows.as_chunks().0.iter().enumerate() {
            if scaled[1].index == Some(upper) {
                scaled.swap(0, 1);
            }
            let sources = if upper == lower { &[upper][..] } else { &[upper, lower] };
            for (row, &y) in scaled.iter_mut().zip(sources) {
                if row.index.replace(y) != Some(y) {
                    row.convert(&picture.pixels()[y * from_width..][..from_width], columns, drawn);
                }
            }
            let (upper, lower) = (&scaled[0], &scaled[sources.len() - 1]);
            luma[2 * pair * width..][..width].copy_from_slice(&upper.luma);
            luma[(2 * pair + 1) * width..][..width].copy_from_slice(&lower.luma);
            for (plane, samples) in chroma.chunks_exact_mut(area / 4).enumerate() {
                let sums = upper.chroma[plane].iter().zip(&lower.chroma[plane]);
                let samples = samples[pair * width / 2..].iter_mut();
                samples.zip(sums).for_each(|(sample, (a, b))| *sample = ((a + b + 128) >> 8) as u8);
            }
        }
        if *has_alpha {
            bytes.extend(
                rows.iter()
                    .flat_map(|y| columns.iter().map(move |x| y * from_width + x))
                    .map(|at| picture.pixels()[at][3]),
            );
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn packed(pixels: &[[u8; 3]], width: u32, size: Size) -> Vec<u8> {
        let rgba = pixels.iter().flat_map(|&[r, g, b]| [r, g, b, 255]).collect();
        let mut picture = Picture::from_rgba(width, pixels.len() as u32 / width, rgba);
        let spec = Spec {
            resolution: picture.size(),
            size,
            filter: Filter::Nearest,
            is_transparent: false,
            fps: 30.0,
            frames: 1,
        };
        let mut bytes = Vec::new();
        YuvPacker::new(&spec).pack(0, &mut picture, &mut bytes).unwrap();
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
            assert_eq!(packed(&[colour], 1, Size { width: 2, height: 2 }), [y, y, y, y, cb, cr]);
        }
    }

    #[test]
    fn an_odd_side_repeats_its_last_pixel_and_chroma_is_the_mean_of_four() {
        let (red, black) = ([255, 0, 0], [0, 0, 0]);
        let bytes = packed(&[red, black, red, black, black, red], 3, Size { width: 3, height: 2 });
        assert_eq!(bytes, [63, 16, 63, 63, 16, 16, 63, 63, 122, 102, 156, 240]);
    }
}
