//! Sounds and soundtracks for the unit tests.

use std::io::{self, Cursor};
use std::ops::Range;
use std::sync::Arc;

use super::{RATE, Sample, SoundFile, Voice, Voices};

/// A WAV file of floats, at the film's rate.
pub fn sound_of(samples: &[Sample]) -> Arc<SoundFile> {
    let format = [16, 0x2_0003, RATE, 8 * RATE, 0x20_0008].map(u32::to_le_bytes);
    let levels = Vec::from_iter(samples.as_flattened().iter().flat_map(|level| level.to_le_bytes()));
    let bytes = [b"RIFF\0\0\0\0WAVEfmt ", format.as_flattened(), b"data\0\0\0\0", &levels].concat();
    Arc::new(SoundFile::new("the sound".into(), Cursor::new(Arc::<[u8]>::from(bytes))))
}

impl Voices for Vec<Voice> {
    fn is_empty(&self) -> bool {
        self[..].is_empty()
    }

    fn during(&self, _: Range<f64>) -> io::Result<Vec<Voice>> {
        Ok(self.clone())
    }
}
