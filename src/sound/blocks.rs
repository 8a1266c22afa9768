//! Keeps the decoded samples that the mixer is using, so that the voices of one sound share them.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use by_address::ByAddress;

use super::file::SoundFile;
use super::reader::SoundReader;
use super::{RATE, Sample};

const BLOCK_SAMPLES: usize = 1 << 14;
/// A block or a reader is dropped once this many samples have been mixed without it.
const KEPT_SAMPLES: usize = 4 * RATE as usize;

/// A sound, and the first sample of a block of it.
type BlockKey = (ByAddress<Arc<SoundFile>>, usize);

#[derive(Default)]
pub struct Blocks {
    /// How many samples have been mixed.
    clock: usize,
    blocks: HashMap<BlockKey, Kept<Vec<Sample>>>,
    /// A sound has one for each distant point at which it is playing.
    readers: Vec<Kept<SoundReader>>,
}

struct Kept<T> {
    value: T,
    /// The clock when it was last used.
    used_at: usize,
}

impl Blocks {
    /// Counts samples that have been mixed, and drops what has gone unused.
    pub fn advance(&mut self, sample_count: usize) {
        let oldest = self.clock.saturating_sub(KEPT_SAMPLES);
        self.blocks.retain(|_, block| block.used_at >= oldest);
        self.readers.retain(|reader| reader.used_at >= oldest);
        self.clock += sample_count;
    }

    /// At least one of the sound's samples, from `first` on.
    pub fn samples_from(&mut self, sound: &Arc<SoundFile>, first: usize) -> io::Result<&[Sample]> {
        let offset = first % BLOCK_SAMPLES;
        let key = (ByAddress(Arc::clone(sound)), first - offset);
        let value = match self.blocks.remove(&key) {
            Some(block) => block.value,
            None => self.read_block(sound, first - offset)?,
        };
        let block = self.blocks.entry(key).or_insert(Kept { value, used_at: self.clock });
        Ok(&block.value[offset..])
    }

    fn read_block(&mut self, sound: &Arc<SoundFile>, start: usize) -> io::Result<Vec<Sample>> {
        let sample_count = sound.sample_count()?;
        let nearest = (self.readers.iter().map(|reader| &reader.value).enumerate())
            .filter(|(_, reader)| Arc::ptr_eq(&reader.sound, sound) && reader.position <= start)
            .max_by_key(|(_, reader)| reader.position)
            .map(|(index, _)| index);
        let mut reader = match nearest {
            Some(index) => self.readers.swap_remove(index).value,
            None => SoundReader::new(Arc::clone(sound))?,
        };
        let block = reader.read(start..sample_count.min(start + BLOCK_SAMPLES))?;
        if reader.position < sample_count {
            self.readers.push(Kept { value: reader, used_at: self.clock });
        }
        Ok(block)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sound::testing::sound_of;

    #[test]
    fn a_long_sound_is_never_held_whole() {
        let sound = sound_of(&vec![[0.5; 2]; 40 * BLOCK_SAMPLES]);
        let mut blocks = Blocks::default();
        for first in (0..39).map(|index| index * BLOCK_SAMPLES) {
            assert_eq!(blocks.samples_from(&sound, first + 1).unwrap().len(), BLOCK_SAMPLES - 1);
            blocks.advance(BLOCK_SAMPLES);
        }
        assert_eq!((blocks.blocks.len(), blocks.readers.len()), (KEPT_SAMPLES / BLOCK_SAMPLES + 1, 1));
    }
}
