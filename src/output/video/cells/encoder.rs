//! Codes one frame, band by band.

use std::sync::Arc;

use fearless_simd::Level;

use super::analysis::Analysis;
use super::band::{Row, SIDE};
use super::cabac::Slice;
use super::chain::Frame;
use super::macroblock::Macroblock;
use super::motion::{MAX_VERTICAL, Window};
use super::stream::Stream;
use super::syntax::Syntax;
use crate::base::error::Result;
use crate::base::picture::Picture;
use crate::base::simd::dispatch;
use crate::output::FrameEncoder;
use crate::output::video::mp4::LENGTH_BYTES;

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
    ) -> Result<Slice> {
        let Self { stream, level, macroblocks } = self;
        let Stream { quantisers, coders, chain, .. } = &**stream;
        let (mut cabac, is_key) = stream.start_slice(index);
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
        bytes.resize(LENGTH_BYTES, 0);
        slice.append_to(self.stream.chain.columns * self.stream.chain.rows, bytes);
        let (length, unit) = bytes.split_at_mut(LENGTH_BYTES);
        length.copy_from_slice(&(unit.len() as u32).to_be_bytes());
        Ok(())
    }
}
