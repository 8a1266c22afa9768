//! Sound, as stereo floats at one rate. Like a frame, any stretch of it can be worked out alone.

mod decode;
#[cfg(any(feature = "sound", test))]
pub mod live;

use std::io::{BufReader, Read};
use std::ops::Range;
use std::sync::Arc;

pub use decode::decode;

use crate::anim::{Curve, FadeSpan};

/// Samples a second.
pub const RATE: u32 = 48_000;

/// Left and right. Never empty.
pub type Samples = Arc<[[f32; 2]]>;

/// A sound that starts with its window, and repeats if that is longer.
#[derive(Clone)]
pub struct Voice {
    pub samples: Samples,
    pub window: FadeSpan,
    pub gain: f64,
    /// Multiplies the gain, for a sound that has a place.
    pub nearness: Option<Arc<Curve<f64>>>,
}

pub struct Soundtrack {
    pub voices: Vec<Voice>,
}

/// The sample that is nearest to a time.
pub fn sample_at(t: f64) -> i64 {
    (t * f64::from(RATE)).round() as i64
}

impl Soundtrack {
    /// Fills `out` from the film's `first` sample on. What is too loud is clipped.
    pub fn mix(&self, first: i64, out: &mut [[f32; 2]]) {
        out.fill([0.0; 2]);
        for Voice { samples, window, gain, nearness } in &self.voices {
            let start = sample_at(window.start);
            for at in start.max(first)..sample_at(window.until).min(first + out.len() as i64) {
                let t = at as f64 / f64::from(RATE);
                let weight = if window.fade > 0.0 { window.weight(t) } else { 1.0 };
                let weight = nearness.as_ref().map_or(weight, |nearness| weight * nearness.sample(t));
                let own = samples[(at - start) as usize % samples.len()];
                out[(at - first) as usize]
                    .iter_mut()
                    .zip(own)
                    .for_each(|(sum, own)| *sum += own * (gain * weight) as f32);
            }
        }
        out.as_flattened_mut().iter_mut().for_each(|sum| *sum = sum.clamp(-1.0, 1.0));
    }
}

/// The bytes of one moment of a [`Pcm`].
pub const SAMPLE_BYTES: usize = 4;

/// Sound on its way to an encoder: left and right in turn, as little-endian 16-bit integers.
pub struct Pcm<'a> {
    pub bytes: Box<dyn Read + Send + 'a>,
    /// In samples.
    pub length: usize,
}

/// The part of a soundtrack that goes with some frames. Reading it mixes it.
#[derive(Clone)]
pub struct Excerpt<'a> {
    pub track: &'a Soundtrack,
    pub samples: Range<i64>,
}

impl<'a> Excerpt<'a> {
    pub fn pcm(&self) -> Pcm<'a> {
        let length = (self.samples.end - self.samples.start) as usize;
        Pcm { bytes: Box::new(BufReader::with_capacity(1 << 16, self.clone())), length }
    }
}

impl Read for Excerpt<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> std::io::Result<usize> {
        let count = (bytes.len() / SAMPLE_BYTES).min((self.samples.end - self.samples.start) as usize);
        let mut mixed = vec![[0.0; 2]; count];
        self.track.mix(self.samples.start, &mut mixed);
        for (bytes, sample) in bytes.as_chunks_mut().0.iter_mut().zip(mixed.as_flattened()) {
            *bytes = ((sample * f32::from(i16::MAX)).round() as i16).to_le_bytes();
        }
        self.samples.start += count as i64;
        Ok(count * SAMPLE_BYTES)
    }
}
