//! An H.264 encoder for pictures that are enlarged by a multiple of 4.
//!
//! Such a video is made of flat squares of 4×4 pixels, here called cells. A cell is just the size of H.264's smallest
//! block, so if every prediction is flat in each cell too, luma never has to be enlarged: a macroblock's 256 pixels are
//! 16 numbers. Chroma has 2×2 samples in a cell, and is coded in the usual way.
//!
//! Each band of a frame goes through three steps, which [`encoder`] runs:
//!
//! 1. [`stream`] turns the drawn pixels into cells.
//! 2. [`analysis`] predicts each macroblock, by [`motion`] or [`intra`], and has [`luma`] and [`chroma`] quantise it.
//! 3. [`syntax`] turns the macroblocks into bins, for [`cabac`].
//!
//! All of it is integer arithmetic, so the bytes are the same on every processor.

mod analysis;
mod band;
mod bits;
mod cabac;
mod chain;
mod chroma;
mod encoder;
mod headers;
mod intra;
mod luma;
mod macroblock;
mod motion;
mod quantiser;
mod stream;
mod syntax;
mod tables;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use band::CELL_PIXELS;
use encoder::CellEncoder;
use headers::{KEY_SLICE, picture_parameters, sequence_parameters};
use quantiser::Quantisers;
use shiguredo_mp4::boxes::SampleEntry;
use stream::Stream;

use super::level;
use super::mp4::{LENGTH_BYTES, Mp4Writer, video_sample_entry};
use crate::base::error::Result;
use crate::base::simd::LEVEL;
use crate::output::{Destination, FilmSpec, FrameEncoder, Interrupt, Sink};
use crate::sound::Pcm;

pub struct CellSink<'a> {
    stream: Arc<Stream>,
    /// `None` once the first frame has been written.
    sample_entry: Option<SampleEntry>,
    output: Destination<'a>,
    writer: Mp4Writer<'a>,
}

impl<'a> CellSink<'a> {
    /// Whether the film is made of cells, and is no larger than H.264 allows.
    pub fn suits(spec: &FilmSpec) -> bool {
        spec.is_enlarged_by_multiple_of(CELL_PIXELS) && level::exists_for(spec.size)
    }

    /// The film must be one that this [suits](Self::suits). `first_frame` is where it starts, if it is a shard.
    pub fn start(
        spec: FilmSpec,
        first_frame: u32,
        crf: u8,
        sound: Option<Pcm<'a>>,
        output: Destination<'a>,
    ) -> Result<Self> {
        let quantisers = Quantisers::for_crf(crf);
        let sample_entry =
            video_sample_entry(&[sequence_parameters(spec.size)], &[picture_parameters(quantisers)]);
        let sample_entry = Some(sample_entry.map_err(|cause| output.failure(cause))?);
        let writer = Mp4Writer::start(output.create()?, spec.fps, spec.frame_count, sound);
        let writer = writer.map_err(|cause| output.failure(cause))?;
        Ok(Self {
            stream: Arc::new(Stream::new(spec, first_frame, quantisers)),
            sample_entry,
            output,
            writer,
        })
    }
}

impl Sink for CellSink<'_> {
    fn is_chained(&self) -> bool {
        true
    }

    fn frame_encoder(&self) -> Box<dyn FrameEncoder> {
        Box::new(CellEncoder::new(Arc::clone(&self.stream), *LEVEL))
    }

    fn interrupt(&self) -> Interrupt {
        let stream = Arc::clone(&self.stream);
        Box::new(move || stream.chain.abandon())
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let is_key = u32::from(bytes[LENGTH_BYTES]) == KEY_SLICE;
        self.writer
            .write_frame(bytes, is_key, self.sample_entry.take())
            .map_err(|cause| self.output.failure(cause))
    }

    fn finish(&mut self) -> Result<()> {
        self.writer.finish().map_err(|cause| self.output.failure(cause))
    }
}
