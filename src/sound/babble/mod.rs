//! A game-style voice that follows a text's syllables, vowels and punctuation.
//!
//! It is a WAV file whose bytes are made as they are read, so it costs nothing until it is heard.

mod letters;
mod synthesis;
mod utterance;

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::Arc;

pub use self::letters::{Consonant, Vowel};
use self::synthesis::SyllableSound;
pub use self::utterance::{Syllable, Utterance};
use super::{RATE, SoundFile, sample_at, time_of};
use crate::base::seek;

const HEADER_BYTES: usize = 44;
/// It has one channel of 16 bits.
const SAMPLE_BYTES: usize = 2;

impl SoundFile {
    /// `utterance` is within the limit of a sound's length. `pitch` multiplies the voice's frequency.
    pub fn babble(utterance: Utterance, pitch: f64) -> Self {
        let sample_count = (sample_at(utterance.seconds()) as usize).max(1);
        let file = BabbleFile { utterance: Arc::new(utterance), pitch, sample_count, position: 0 };
        Self::of_length("the babble".into(), file, sample_count)
    }
}

#[derive(Clone)]
struct BabbleFile {
    utterance: Arc<Utterance>,
    pitch: f64,
    sample_count: usize,
    /// In bytes. It may be past the end.
    position: u64,
}

impl BabbleFile {
    fn byte_count(&self) -> usize {
        HEADER_BYTES + SAMPLE_BYTES * self.sample_count
    }

    fn header(&self) -> Vec<u8> {
        let format = [16, 0x1_0001, RATE, SAMPLE_BYTES as u32 * RATE, 0x10_0002].map(u32::to_le_bytes);
        let [riff_size, data_size] =
            [8, HEADER_BYTES].map(|before| ((self.byte_count() - before) as u32).to_le_bytes());
        [b"RIFF", &riff_size[..], b"WAVEfmt ", format.as_flattened(), b"data", &data_size].concat()
    }

    fn samples(&self, wanted: Range<usize>) -> Vec<i16> {
        let mut samples = vec![0; wanted.len()];
        let index_at = |t: f64| sample_at(t) as usize;
        let syllables = &self.utterance.syllables;
        let first = syllables.partition_point(|syllable| index_at(syllable.end) <= wanted.start);
        for syllable in syllables[first..].iter().take_while(|syllable| index_at(syllable.start) < wanted.end)
        {
            let sound = SyllableSound::new(syllable, self.pitch);
            let start = index_at(syllable.start);
            for index in start.max(wanted.start)..index_at(syllable.end).min(wanted.end) {
                let level = sound.sample(time_of((index - start) as i64));
                samples[index - wanted.start] = (level * f64::from(i16::MAX)).round() as i16;
            }
        }
        samples
    }
}

impl Read for BabbleFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let position = self.position.min(self.byte_count() as u64) as usize;
        let (bytes, skipped) = match position.checked_sub(HEADER_BYTES) {
            None => (self.header(), position),
            Some(offset) => {
                let end = (offset + buffer.len()).div_ceil(SAMPLE_BYTES).min(self.sample_count);
                let samples = self.samples(offset / SAMPLE_BYTES..end);
                (samples.into_iter().flat_map(i16::to_le_bytes).collect(), offset % SAMPLE_BYTES)
            }
        };
        let mut unread = &bytes[skipped..];
        let count = unread.read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for BabbleFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = seek::position_after(to, self.position, self.byte_count() as u64)?;
        Ok(self.position)
    }
}

#[cfg(test)]
mod tests {
    use super::super::reader::SoundReader;
    use super::*;

    #[test]
    fn any_stretch_has_the_same_samples_as_the_whole_and_none_is_near_full_scale() {
        for pitch in [0.25, 1.0, 4.0] {
            let sound = Arc::new(SoundFile::babble(Utterance::new("Ah, so!"), pitch));
            let count = sound.sample_count().unwrap();
            let read = |wanted| SoundReader::new(Arc::clone(&sound)).unwrap().read(wanted).unwrap();
            let whole = read(0..count);
            assert_eq!(read(23_001..count), whole[23_001..]);
            let peak = whole.iter().fold(0.0, |peak: f32, [left, _]| peak.max(left.abs()));
            assert!((0.15..0.8).contains(&peak), "{peak} at a pitch of {pitch}");
        }
    }
}
