//! One palette for a whole film, from a count of every pixel in it.
//!
//! Quantising crates take one image in memory; this takes frames as they come, in constant memory. Up to 256
//! colours are kept exactly, and more are quantised.

use glam::DVec3;

use super::quantise::{CellColour, quantise};
use crate::base::error::Result;
use crate::output::raw::RawEncoder;
use crate::output::{FilmSpec, FrameEncoder, Sink};

const PALETTE_LENGTH: usize = 256;
/// Colours are counted in cells of six bits a channel.
const CELL_COUNT: usize = 1 << 18;
/// A GIF has no partial transparency. A pixel with less alpha than this is left out.
const MIN_OPAQUE_ALPHA: u8 = 128;

fn cell_of([r, g, b, _]: [u8; 4]) -> usize {
    usize::from(r >> 2) << 12 | usize::from(g >> 2) << 6 | usize::from(b >> 2)
}

pub struct Palette {
    pub colours: Vec<[u8; 3]>,
    /// The index of the nearest colour to each cell that the film uses. Empty if `colours` is exact, and then sorted.
    nearest: Vec<u8>,
    /// The index of the last of `colours`, if that stands for a transparent pixel.
    pub transparent_index: Option<u8>,
}

impl Palette {
    /// The entry for a pixel of the film that was counted.
    pub fn index_of(&self, pixel: [u8; 4]) -> u8 {
        let [r, g, b, alpha] = pixel;
        if let Some(index) = self.transparent_index
            && alpha < MIN_OPAQUE_ALPHA
        {
            return index;
        }
        if let Some(&index) = self.nearest.get(cell_of(pixel)) {
            return index;
        }
        let opaque = &self.colours[..self.transparent_index.map_or(self.colours.len(), usize::from)];
        opaque.binary_search(&[r, g, b]).unwrap_or(0) as u8
    }
}

/// A sink that only counts colours.
pub struct ColourHistogram {
    spec: FilmSpec,
    /// For each cell, the sums of its pixels' red, green and blue, and the number of its pixels.
    cells: Vec<[u64; 4]>,
    /// Every colour seen, sorted, until there are too many to keep.
    exact_colours: Option<Vec<[u8; 3]>>,
}

impl ColourHistogram {
    pub fn new(spec: FilmSpec) -> Self {
        Self { spec, cells: vec![[0; 4]; CELL_COUNT], exact_colours: Some(Vec::new()) }
    }

    pub(super) fn into_palette(mut self) -> Palette {
        let (mut colours, nearest) = match self.exact_colours.take() {
            Some(colours) => (colours, Vec::new()),
            None => self.quantised(),
        };
        let mut transparent_index = None;
        if self.spec.is_transparent {
            transparent_index = Some(colours.len() as u8);
            colours.push([0; 3]);
        }
        Palette { colours, nearest, transparent_index }
    }

    /// Transparency takes one entry of the palette.
    fn max_colours(&self) -> usize {
        PALETTE_LENGTH - usize::from(self.spec.is_transparent)
    }

    /// The chosen colours, and the index of the nearest for each cell.
    fn quantised(&self) -> (Vec<[u8; 3]>, Vec<u8>) {
        let mut used_cells = Vec::new();
        for (cell, &[r, g, b, count]) in self.cells.iter().enumerate() {
            if count > 0 {
                let colour = DVec3::new(r as f64, g as f64, b as f64) / count as f64;
                // The root keeps a small face from losing all its colours to a large wall.
                used_cells.push(CellColour { cell, colour, weight: (count as f64).sqrt() });
            }
        }
        let mut nearest = vec![0; CELL_COUNT];
        let colours = quantise(&mut used_cells, self.max_colours(), &mut nearest);
        (colours, nearest)
    }

    fn keep_exact(&mut self, colour: [u8; 3]) {
        if let Some(colours) = &mut self.exact_colours
            && let Err(position) = colours.binary_search(&colour)
        {
            colours.insert(position, colour);
            if colours.len() > self.max_colours() {
                self.exact_colours = None;
            }
        }
    }
}

impl Sink for ColourHistogram {
    fn frame_encoder(&self) -> Box<dyn FrameEncoder> {
        Box::new(RawEncoder(self.spec.scaler()))
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        for run in bytes.as_chunks::<4>().0.chunk_by(|a, b| a == b) {
            let [r, g, b, alpha] = run[0];
            if alpha < MIN_OPAQUE_ALPHA {
                continue;
            }
            for (sum, value) in self.cells[cell_of(run[0])].iter_mut().zip([r, g, b, 1]) {
                *sum += u64::from(value) * run.len() as u64;
            }
            self.keep_exact([r, g, b]);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::picture::{Filter, Size};

    fn palette_of(pixels: &[[u8; 4]], is_transparent: bool) -> Palette {
        let size = Size { width: pixels.len() as u32, height: 1 };
        let spec = FilmSpec {
            resolution: size,
            size,
            filter: Filter::Nearest,
            is_transparent,
            fps: 30.0,
            frame_count: 1,
        };
        let mut histogram = ColourHistogram::new(spec);
        histogram.write(pixels.as_flattened()).unwrap();
        histogram.into_palette()
    }

    #[test]
    fn as_many_as_256_colours_are_kept_exactly() {
        let reds: Vec<_> = (0..=255).rev().map(|red| [red, 7, 9, 255]).collect();
        let palette = palette_of(&reds, false);
        for pixel in reds {
            assert_eq!(palette.colours[usize::from(palette.index_of(pixel))], pixel[..3]);
        }
    }

    #[test]
    fn more_colours_get_near_ones_and_transparency_takes_the_last_entry() {
        let pixels: Vec<_> = (0..1024).map(|i| [(i % 32 * 8) as u8, (i / 32 * 8) as u8, 0, 255]).collect();
        let palette = palette_of(&pixels, true);
        assert_eq!(palette.colours.len(), 256);
        assert_eq!(palette.index_of([8, 8, 0, 127]), 255);
        for pixel in pixels {
            let index = palette.index_of(pixel);
            let colour = palette.colours[usize::from(index)];
            assert!(
                index < 255 && (0..3).all(|c| colour[c].abs_diff(pixel[c]) <= 16),
                "{pixel:?}: {colour:?}"
            );
        }
    }
}
