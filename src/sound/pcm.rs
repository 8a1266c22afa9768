//! Sound as the stream of bytes that encoders and shards take.

use std::io::{self, BufReader, Read};
use std::ops::Range;

use super::Soundtrack;
use super::mix::Mixer;

/// The length of one sample of a [`Pcm`], with both its channels.
pub const SAMPLE_BYTES: usize = 4;
const BUFFER_BYTES: usize = 1 << 16;

/// Sound on its way to an encoder.
pub struct Pcm<'a> {
    /// Left and right in turn, as little-endian 16-bit integers.
    pub bytes: Box<dyn Read + Send + 'a>,
    pub sample_count: usize,
}

impl Soundtrack {
    /// These samples of the film. They are mixed as they are read, and reading fails if a sound is damaged.
    pub fn pcm(&self, samples: Range<i64>) -> Pcm<'_> {
        let sample_count = (samples.end - samples.start) as usize;
        let reader = MixReader { track: self, mixer: Mixer::default(), remaining: samples };
        Pcm { bytes: Box::new(BufReader::with_capacity(BUFFER_BYTES, reader)), sample_count }
    }
}

/// Gives only whole samples, so it needs a buffer of at least one.
struct MixReader<'a> {
    track: &'a Soundtrack,
    mixer: Mixer,
    remaining: Range<i64>,
}

impl Read for MixReader<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let remaining = (self.remaining.end - self.remaining.start) as usize;
        let count = (bytes.len().min(BUFFER_BYTES) / SAMPLE_BYTES).min(remaining);
        if count == 0 {
            return Ok(0);
        }
        let mut mixed = vec![[0.0; 2]; count];
        self.mixer.mix(self.track, self.remaining.start, &mut mixed)?;
        for (integer, level) in bytes.as_chunks_mut().0.iter_mut().zip(mixed.as_flattened()) {
            *integer = ((level * f32::from(i16::MAX)).round() as i16).to_le_bytes();
        }
        self.remaining.start += count as i64;
        Ok(count * SAMPLE_BYTES)
    }
}
