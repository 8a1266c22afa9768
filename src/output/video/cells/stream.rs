//! What is fixed for a whole stream: where its key frames are, and how its drawn pixels become cells.

use super::analysis::Coders;
use super::band::{Band, CELL_PIXELS, Cell, Row, SIDE};
use super::cabac::Cabac;
use super::chain::Chain;
use super::headers::slice_header;
use super::quantiser::Quantisers;
use super::tables::{KEY_CONTEXTS, PREDICTED_CONTEXTS};
use crate::base::picture::Picture;
use crate::output::FilmSpec;
use crate::output::video::yuv::ycbcr_of;

/// A player can seek to a key frame, and there is one at least this often.
const KEY_INTERVAL_SECONDS: f64 = 5.0;

/// What all of a film's frame encoders share.
pub struct Stream {
    spec: FilmSpec,
    /// The number in the whole film of this stream's first frame.
    first_frame: u32,
    pub quantisers: Quantisers,
    pub coders: Coders,
    pub chain: Chain,
}

impl Stream {
    pub fn new(spec: FilmSpec, first_frame: u32, quantisers: Quantisers) -> Self {
        let macroblocks = |pixels: u32| ((pixels / CELL_PIXELS) as usize).div_ceil(SIDE);
        let chain = Chain::new(macroblocks(spec.size.width), macroblocks(spec.size.height));
        Self { spec, first_frame, quantisers, coders: Coders::new(quantisers), chain }
    }

    /// Starts the slice of the stream's `index`th frame, and says whether that is a key frame.
    pub fn start_slice(&self, index: u32) -> (Cabac, bool) {
        let frames_since_key = index % (KEY_INTERVAL_SECONDS * self.spec.fps).max(1.0) as u32;
        // By the whole film's numbers, so that it also changes from one shard's last frame to the next one's first.
        let key_id = (self.first_frame + index) % 2;
        let is_key = frames_since_key == 0;
        let contexts = if is_key { KEY_CONTEXTS } else { PREDICTED_CONTEXTS };
        (Cabac::start(slice_header(frames_since_key, key_id), contexts, self.quantisers.luma), is_key)
    }

    /// Fills the band at this row with what was drawn. Cells past the picture's edge repeat the last.
    #[inline(always)]
    pub fn convert(&self, picture: &Picture, row: usize, band: &mut Band) {
        let FilmSpec { resolution, size, .. } = self.spec;
        let across = (size.width / resolution.width / CELL_PIXELS) as usize;
        let down = (size.height / resolution.height / CELL_PIXELS) as usize;
        for (y, Row { source, .. }) in (row * SIDE..).zip(&mut band.rows) {
            let pixels = picture.row((y / down).min(resolution.height as usize - 1));
            for (cell, &pixel) in source.iter_mut().zip(pixels) {
                *cell = ycbcr_of(pixel);
            }
            widen(source, pixels.len(), across);
        }
    }
}

/// Repeats each of the first `count` cells this many `times`, and the last of them to the end.
fn widen(cells: &mut [Cell], count: usize, times: usize) {
    let last = cells[count - 1];
    cells[count * times..].fill(last);
    if times > 1 {
        for index in (0..count).rev() {
            let cell = cells[index];
            cells[index * times..][..times].fill(cell);
        }
    }
}
