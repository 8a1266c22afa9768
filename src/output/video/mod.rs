//! mp4 and WebM, through an installed ffmpeg or through the codecs that are built in.

mod aac;
mod cells;
mod edit_list;
mod ffmpeg;
mod level;
mod mp4;
#[cfg(not(target_family = "wasm"))]
mod openh264;
mod yuv;

use std::num::NonZeroU32;

pub use cells::CellSink;
pub use ffmpeg::{Codec, FfmpegOptions, FfmpegSink, add_aac_sound, probe_ffmpeg};
pub use mp4::{Mp4Writer, SPS_LEVEL_BYTE};
#[cfg(not(target_family = "wasm"))]
pub use openh264::OpenH264Sink;

/// The width and height of H.264's macroblocks.
const MACROBLOCK_PIXELS: u32 = 16;
/// H.264's coarsest quantiser.
const MAX_QUANTISER: u8 = 51;

/// A length of time as containers count it: `count / per_second` seconds.
#[derive(Clone, Copy)]
struct Ticks {
    count: u32,
    per_second: NonZeroU32,
}

impl Ticks {
    /// The length of one frame. It is exact for the common frame rates.
    fn of_frame(fps: f64) -> Self {
        let rate_for = |count: u32| fps * f64::from(count);
        let is_exact = |&count: &u32| (rate_for(count) - rate_for(count).round()).abs() < 1e-6;
        let count = [1, 2, 3, 10, 100, 1000, 1001].into_iter().find(is_exact).unwrap_or(10_000);
        let per_second = NonZeroU32::new(rate_for(count).round() as u32).unwrap_or(NonZeroU32::MIN);
        Self { count, per_second }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_frame_rates_are_exact_fractions() {
        for (fps, wanted) in
            [(30.0, (30, 1)), (12.5, (25, 2)), (29.97, (2997, 100)), (30000.0 / 1001.0, (30000, 1001))]
        {
            let frame = Ticks::of_frame(fps);
            assert_eq!((frame.per_second.get(), frame.count), wanted);
        }
    }
}
