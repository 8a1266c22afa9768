//! Sound, as stereo floats at one rate. Like a frame, any stretch of it can be worked out alone.
//!
//! A sample is one moment of both channels. A sound is decoded only where it is heard: `packets` splits its file,
//! `decode` and `resample` make samples of those, `reader` does so from any point on, and `blocks` keeps what the mixer
//! is using.

mod babble;
mod blocks;
mod decode;
mod file;
#[cfg(any(feature = "sound", test))]
pub mod live;
mod loudness;
mod mix;
mod opus;
mod packets;
mod pcm;
mod reader;
mod resample;
#[cfg(test)]
mod testing;

pub use babble::{Consonant, Syllable, Utterance, Vowel};
pub use file::SoundFile;
pub use loudness::LOUDNESS_STEP;
pub use mix::{Soundtrack, Voice, Voices};
pub use pcm::{Pcm, SAMPLE_BYTES};

/// Samples a second.
pub const RATE: u32 = 48_000;

/// Left and right, with full scale at ±1.
type Sample = [f32; 2];

/// The index of the film's sample that is nearest to `t` seconds.
pub fn sample_at(t: f64) -> i64 {
    (t * f64::from(RATE)).round() as i64
}

fn time_of(sample: i64) -> f64 {
    sample as f64 / f64::from(RATE)
}
