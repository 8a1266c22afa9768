//! Sound, as stereo floats at one rate. Like a frame, any stretch of it can be worked out alone.
//!
//! A sample is one moment of both channels.

mod decode;
#[cfg(any(feature = "sound", test))]
pub mod live;
mod mix;
mod pcm;
mod resample;

use std::sync::Arc;

pub use decode::decode;
pub use mix::{Soundtrack, Voice};
pub use pcm::{Pcm, SAMPLE_BYTES};

/// Samples a second.
pub const RATE: u32 = 48_000;

/// A decoded sound: left and right at `RATE`, with full scale at ±1. Never empty.
pub type Samples = Arc<[[f32; 2]]>;

/// The index of the film's sample that is nearest to `t` seconds.
pub fn sample_at(t: f64) -> i64 {
    (t * f64::from(RATE)).round() as i64
}
