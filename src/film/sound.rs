//! A scene's sound, for a player.

use std::io::Read;
use std::ops::Range;

use crate::base::error::{Error, Result};
use crate::scene::Scene;
use crate::sound::{SAMPLE_BYTES, sample_at};

impl Scene {
    /// Returns whether the film has any sound.
    pub fn has_sound(&self) -> bool {
        !self.soundtrack.voices.is_empty()
    }

    /// Mixes the sound between two times of the film, as 48,000 samples a second, each with its left and right level. The times
    /// are in seconds, and are cut to the film's length. It fails if a sound's file is damaged.
    pub fn sound(&self, seconds: Range<f64>) -> Result<Vec<[i16; 2]>> {
        let [start, end] = [seconds.start, seconds.end].map(|t| sample_at(t.clamp(0.0, self.duration())));
        let mut bytes = Vec::new();
        let read = self.soundtrack.pcm(start..end.max(start)).bytes.read_to_end(&mut bytes);
        read.map_err(|cause| Error::failed(cause.to_string()))?;
        let sample = |&[a, b, c, d]: &[u8; SAMPLE_BYTES]| [[a, b], [c, d]].map(i16::from_le_bytes);
        Ok(bytes.as_chunks().0.iter().map(sample).collect())
    }
}
