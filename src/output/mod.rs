//! Writes every file that the library makes. A film's frames go through one [`Sink`] for each type of file.
//!
//! A sink has two halves. Its [`FrameEncoder`]s do the heavy work, on every drawing thread at once. Frames are claimed
//! in order, so an encoder may wait for an earlier one. The sink itself is then handed their bytes one frame at a time.

mod atomic_file;
mod destination;
pub mod file;
mod gif;
mod kind;
mod paths;
mod png;
mod raw;
mod shard;
mod video;

pub use atomic_file::AtomicFile;
pub use destination::{Destination, MemoryFile, WriteSeek};
pub use gif::{ColourHistogram, GifSink};
pub use kind::OutputKind;
pub use paths::{
    SequencePattern, check_extension, is_written, refuse_to_overwrite, refuse_to_overwrite_inputs,
};
pub use png::PngSink;
pub use raw::RawSink;
pub use shard::{Shard, ShardLabel, concatenate, concatenate_sound, concatenate_with_ffmpeg};
#[cfg(not(target_family = "wasm"))]
pub use video::OpenH264Sink;
pub use video::{CellSink, Codec, FfmpegOptions, FfmpegSink, probe_ffmpeg};

use crate::base::error::Result;
use crate::base::picture::{Filter, Picture, Scaler, Size};

/// What a sink must know of the film.
#[derive(Clone, Copy)]
pub struct FilmSpec {
    /// The size of the drawn pictures, which frame encoders are given.
    pub resolution: Size,
    /// The size of the frames in the output.
    pub size: Size,
    /// How pictures are scaled from `resolution` to `size`.
    pub filter: Filter,
    pub is_transparent: bool,
    pub fps: f64,
    /// At least 1.
    pub frame_count: u32,
}

impl FilmSpec {
    fn scaler(&self) -> Scaler {
        Scaler::new(self.resolution, self.size, self.filter)
    }

    /// Whether each drawn pixel becomes a flat rectangle whose sides are multiples of `factor`.
    pub fn is_enlarged_by_multiple_of(&self, factor: u32) -> bool {
        self.filter == Filter::Nearest
            && self.size.width.is_multiple_of(self.resolution.width * factor)
            && self.size.height.is_multiple_of(self.resolution.height * factor)
    }

    /// The size with each odd side rounded up, as 4:2:0 video needs.
    pub fn even_size(&self) -> Size {
        Size { width: self.size.width.next_multiple_of(2), height: self.size.height.next_multiple_of(2) }
    }
}

/// Turns pictures into the bytes that a sink takes. Each drawing thread has one.
pub trait FrameEncoder: Send {
    /// Replaces `bytes` with the `index`th frame of the output. The picture may be left empty.
    fn encode(&mut self, index: u32, picture: &mut Picture, bytes: &mut Vec<u8>) -> Result<()>;
}

/// Can be called from any thread, while the sink is in use.
pub type Interrupt = Box<dyn Fn() + Sync>;

/// Takes a film's encoded frames in order.
pub trait Sink: Send {
    /// Each group of this many frames goes to one encoder, in order, so that it can code a frame against the last.
    fn group_length(&self) -> u32 {
        1
    }

    /// Whether each frame is coded against the one before, whichever encoder had that.
    fn is_chained(&self) -> bool {
        false
    }

    fn frame_encoder(&self) -> Box<dyn FrameEncoder>;

    /// What to call when a frame will never be encoded, so that no encoder goes on waiting for it.
    fn interrupt(&self) -> Interrupt {
        Box::new(|| {})
    }

    /// Takes the next frame, as one of this sink's encoders gave it.
    fn write(&mut self, bytes: &[u8]) -> Result<()>;

    /// Called once, after the last frame, unless the film has failed.
    fn finish(&mut self) -> Result<()> {
        Ok(())
    }
}
