//! Codes one frame, band by band.

use std::sync::Arc;

use fearless_simd::Level;

use super::analysis::{Analysis, Coders};
use super::band::{Band, CELL_PIXELS, Cell, Row, SIDE};
use super::bits::append_escaped;
use super::cabac::Cabac;
use super::chain::{Chain, Frame};
use super::headers::slice_header;
use super::macroblock::Macroblock;
use super::motion::{MAX_VERTICAL, Window};
use super::quantiser::Quantisers;
use super::syntax::Syntax;
use super::tables::{KEY_CONTEXTS, PREDICTED_CONTEXTS};
use crate::base::error::Result;
use crate::base::picture::Picture;
use crate::base::simd::dispatch;
use crate::output::video::yuv::ycbcr_of;
use crate::output::{FilmSpec, FrameEncoder};

/// A player can seek to a key frame, and there is one at least this often.
const KEY_INTERVAL_SECONDS: f64 = 5.0;

/// What all of a film's frame encoders share.
pub struct Stream {
    spec: FilmSpec,
    /// The number in the whole film of this stream's first frame.
    first_frame: u32,
    quantisers: Quantisers,
    coders: Coders,
    pub chain: Chain,
}

impl Stream {
    pub fn new(spec: FilmSpec, first_frame: u32, quantisers: Quantisers) -> Self {
        let macroblocks = |pixels: u32| ((pixels / CELL_PIXELS) as usize).div_ceil(SIDE);
        let chain = Chain::new(macroblocks(spec.size.width), macroblocks(spec.size.height));
        Self { spec, first_frame, quantisers, coders: Coders::new(quantisers), chain }
    }

    /// Fills the band at this row with what was drawn. Cells past the picture's edge repeat the last.
    #[inline(always)]
    fn convert(&self, picture: &Picture, row: usize, band: &mut Band) {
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

pub struct CellEncoder {
    stream: Arc<Stream>,
    level: Level,
    /// For one band.
    macroblocks: Vec<Macroblock>,
}

impl CellEncoder {
    pub fn new(stream: Arc<Stream>, level: Level) -> Self {
        Self { macroblocks: vec![Macroblock::default(); stream.chain.columns], stream, level }
    }

    /// Fills `frame`, and gives its slice.
    fn code(
        &mut self,
        index: u32,
        picture: &Picture,
        frame: &Frame,
        previous: Option<&Frame>,
    ) -> Result<Vec<u8>> {
        let Self { stream, level, macroblocks } = self;
        let Stream { spec, first_frame, quantisers, coders, chain } = &**stream;
        let frames_since_key = index % (KEY_INTERVAL_SECONDS * spec.fps).max(1.0) as u32;
        let is_key = frames_since_key == 0;
        let header = slice_header(frames_since_key, (first_frame + index) % 2);
        let mut cabac =
            Cabac::start(header, if is_key { KEY_CONTEXTS } else { PREDICTED_CONTEXTS }, quantisers.luma);
        let mut syntax = Syntax::new(chain.columns, is_key, *quantisers);
        let mut vectors = vec![None; chain.columns];
        let mut previous_rows = Vec::with_capacity(chain.rows * SIDE);
        let mut above = None;
        for row in 0..chain.rows {
            let window =
                previous.map(|previous| window(previous, row, chain.rows, &mut previous_rows)).transpose()?;
            let mut band = chain.spare_band();
            dispatch!(*level, _ => stream.convert(picture, row, &mut band));
            let analysis = Analysis { coders, above, previous: window.as_ref(), is_key };
            dispatch!(*level, simd => analysis.run(simd, &mut band, &mut vectors, macroblocks));
            above = Some(frame.publish(row, band)?);
            // This is scalar code, but it gains from the wider levels' shifts and counts.
            dispatch!(*level, _ => cabac.write(#[inline(always)] |writer| syntax.write_row(writer, macroblocks)));
        }
        Ok(cabac.finish())
    }
}

/// Waits for the part of `previous` that the band at `row` can reach. `rows` holds what has been waited for so far.
fn window<'a, 'b>(
    previous: &'a Frame,
    row: usize,
    row_count: usize,
    rows: &'b mut Vec<&'a Row>,
) -> Result<Window<'b>> {
    let top = row * SIDE;
    while rows.len() < (top + SIDE + MAX_VERTICAL).min(row_count * SIDE) {
        let band = previous.wait_for(rows.len() / SIDE)?;
        band.fetch_into_cache();
        rows.extend(&band.rows);
    }
    let first = top.saturating_sub(MAX_VERTICAL);
    Ok(Window { rows: &rows[first..], top: top - first, ages: &previous.wait_for(row)?.ages })
}

impl FrameEncoder for CellEncoder {
    /// Gives one NAL unit, after its length.
    fn encode(&mut self, index: u32, picture: &mut Picture, bytes: &mut Vec<u8>) -> Result<()> {
        let chain = &self.stream.chain;
        let frame = chain.frame(index)?;
        let previous = index.checked_sub(1).map(|before| chain.frame(before)).transpose()?;
        let slice = self.code(index, picture, &frame, previous.as_deref())?;
        if let Some(previous) = previous {
            drop(previous);
            self.stream.chain.release(index - 1);
        }
        bytes.clear();
        bytes.extend(0_u32.to_be_bytes());
        append_escaped(&slice, bytes);
        let (length, unit) = bytes.split_at_mut(size_of::<u32>());
        length.copy_from_slice(&(unit.len() as u32).to_be_bytes());
        Ok(())
    }
}
