//! Where frames go: one [`Sink`] for each type of file.
//!
//! A sink has two halves. Its [`Packer`]s do the heavy work, on every drawing thread at once and in any order.
//! The sink itself is then handed their bytes one frame at a time, in order.

mod ffmpeg;
mod gif;
mod h264;
mod mp4;
mod names;
mod opus;
mod palette;
mod part;
mod png;
mod raw;
mod staging;
mod yuv;

use std::num::NonZeroU32;

pub use ffmpeg::{Codec, FfmpegSink, Quality, add_sound, probe};
pub use gif::GifSink;
pub use h264::BuiltinSink;
pub use mp4::Mp4Writer;
pub use names::{check_ending, spare, spare_inputs};
pub use palette::ColourHistogram;
pub use part::{Label, Shard};
pub use png::{PngSink, Sequence};
pub use raw::RawSink;
pub use staging::AtomicFile;

use crate::base::error::Result;
use crate::base::picture::{Filter, Picture, Scaler, Size};

/// What a sink must know of the film.
#[derive(Clone, Copy)]
pub struct Spec {
    /// Of the pictures that packers are given.
    pub resolution: Size,
    /// Of the output.
    pub size: Size,
    pub filter: Filter,
    pub is_transparent: bool,
    pub fps: f64,
    pub frames: u32,
}

impl Spec {
    fn scaler(&self) -> Scaler {
        Scaler::new(self.resolution, self.size, self.filter)
    }

    /// The size with each odd side rounded up, as 4:2:0 video needs.
    pub fn even_size(&self) -> Size {
        Size { width: self.size.width.next_multiple_of(2), height: self.size.height.next_multiple_of(2) }
    }
}

/// The frame rate as ticks a second and ticks a frame, for containers that count in integers.
fn time_base(fps: f64) -> (NonZeroU32, u32) {
    let is_whole = |ticks: &u32| (fps * f64::from(*ticks) - (fps * f64::from(*ticks)).round()).abs() < 1e-6;
    let per_frame = [1, 2, 3, 10, 100, 1000, 1001].into_iter().find(is_whole).unwrap_or(10_000);
    (NonZeroU32::new((fps * f64::from(per_frame)).round() as u32).unwrap_or(NonZeroU32::MIN), per_frame)
}

pub trait Packer: Send {
    /// Replaces `bytes` with the `index`th frame of the output. The picture may be used up.
    fn pack(&mut self, index: u32, picture: &mut Picture, bytes: &mut Vec<u8>) -> Result<()>;
}

pub trait Sink: Send {
    /// One packer is given each run of this many frames, in order, so it can code one against the last.
    fn run_length(&self) -> u32 {
        1
    }

    fn packer(&self) -> Box<dyn Packer>;

    fn write(&mut self, bytes: &[u8]) -> Result<()>;

    fn finish(&mut self) -> Result<()>;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_frame_rates_are_exact_fractions() {
        for (fps, wanted) in
            [(30.0, (30, 1)), (12.5, (25, 2)), (29.97, (2997, 100)), (30000.0 / 1001.0, (30000, 1001))]
        {
            let (second, frame) = time_base(fps);
            assert_eq!((second.get(), frame), wanted);
        }
    }
}
