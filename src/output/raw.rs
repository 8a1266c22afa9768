//! Bare RGBA frames, one after another.

use std::io::Write;

use super::{Packer, Sink, Spec};
use crate::base::error::{Error, Result};
use crate::base::picture::{Picture, Scaler};

pub struct RawSink<W> {
    pub spec: Spec,
    pub to: W,
}

pub(super) struct RawPacker(pub Scaler);

impl Packer for RawPacker {
    fn pack(&mut self, _: u32, picture: &mut Picture, bytes: &mut Vec<u8>) -> Result<()> {
        self.0.recycle(bytes);
        *bytes = self.0.scale(picture).take_pixels();
        Ok(())
    }
}

fn failure(cause: std::io::Error) -> Error {
    match cause.kind() {
        std::io::ErrorKind::BrokenPipe => {
            Error::failed("the reader of the frames closed the pipe before the end")
        }
        _ => Error::failed(format!("cannot write the frames: {cause}")),
    }
}

impl<W: Write + Send> Sink for RawSink<W> {
    fn packer(&self) -> Box<dyn Packer> {
        Box::new(RawPacker(self.spec.scaler()))
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.to.write_all(bytes).map_err(failure)
    }

    fn finish(&mut self) -> Result<()> {
        self.to.flush().map_err(failure)
    }
}
