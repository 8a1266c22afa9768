//! PNG stills and numbered sequences.

use super::{AtomicFile, FilmSpec, FrameEncoder, Sink};
use crate::base::error::Result;
use crate::base::picture::{Picture, Scaler};

/// Writes each frame as one of an output's numbered files, counting from 0.
pub struct PngSink<'a, F> {
    spec: FilmSpec,
    output: &'a AtomicFile,
    next_index: u32,
    on_written: F,
}

impl<'a, F: FnMut(u32) -> Result<()>> PngSink<'a, F> {
    /// `on_written` is called with the index of each file, as soon as it is whole.
    pub fn new(spec: FilmSpec, output: &'a AtomicFile, on_written: F) -> Self {
        Self { spec, output, next_index: 0, on_written }
    }
}

impl<F: FnMut(u32) -> Result<()> + Send> Sink for PngSink<'_, F> {
    fn frame_encoder(&self) -> Box<dyn FrameEncoder> {
        Box::new(PngEncoder(self.spec.scaler()))
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let index = self.next_index;
        self.output.write(index, bytes)?;
        self.next_index += 1;
        (self.on_written)(index)
    }
}

struct PngEncoder(Scaler);

impl FrameEncoder for PngEncoder {
    fn encode(&mut self, _: u32, picture: &mut Picture, bytes: &mut Vec<u8>) -> Result<()> {
        *bytes = self.0.scale(picture).to_png();
        Ok(())
    }
}
