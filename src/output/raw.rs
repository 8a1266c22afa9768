//! Bare RGBA frames, one after another.

use std::io::{self, Write};

use super::{FilmSpec, FrameEncoder, Sink};
use crate::base::error::{Error, Result};
use crate::base::picture::{Picture, Scaler};

pub struct RawSink<W> {
    spec: FilmSpec,
    writer: W,
}

impl<W> RawSink<W> {
    pub fn new(spec: FilmSpec, writer: W) -> Self {
        Self { spec, writer }
    }
}

impl<W: Write + Send> Sink for RawSink<W> {
    fn frame_encoder(&self) -> Box<dyn FrameEncoder> {
        Box::new(RawEncoder(self.spec.scaler()))
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.writer.write_all(bytes).map_err(cannot_write)
    }

    fn finish(&mut self) -> Result<()> {
        self.writer.flush().map_err(cannot_write)
    }
}

fn cannot_write(cause: io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::BrokenPipe => Error::failed("the reader of the frames closed the pipe before the end"),
        _ => Error::failed(format!("cannot write the frames: {cause}")),
    }
}

/// Scales a picture and hands its memory on, without a copy.
pub(super) struct RawEncoder(pub Scaler);

impl FrameEncoder for RawEncoder {
    fn encode(&mut self, _: u32, picture: &mut Picture, bytes: &mut Vec<u8>) -> Result<()> {
        self.0.recycle(bytes);
        *bytes = self.0.scale(picture).take_pixels();
        Ok(())
    }
}
