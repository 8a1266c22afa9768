//! Measures how loud a sound is at each moment, for a mouth to follow.

use std::io;
use std::sync::Arc;

use super::SoundFile;
use super::decode::Decoder;
use super::packets::Format;

/// The seconds over which each level is measured. That is two cycles of a deep voice, and a tenth of a syllable.
pub const LOUDNESS_STEP: f64 = 0.02;

/// Sums over the samples of one step.
#[derive(Clone, Default)]
struct Sums {
    count: f64,
    levels: f64,
    squares: f64,
}

impl Sums {
    /// The root mean square, without any constant offset.
    fn deviation(&self) -> f64 {
        let count = self.count.max(1.0);
        let mean = self.levels / count;
        (self.squares / count - mean * mean).max(0.0).sqrt()
    }
}

impl SoundFile {
    /// The root mean square of the louder channel, for each [`LOUDNESS_STEP`]. It decodes the whole sound.
    pub fn loudness(&self) -> io::Result<Vec<f64>> {
        let mut steps = vec![<[Sums; 2]>::default(); (self.seconds()? / LOUDNESS_STEP).ceil() as usize];
        self.sum_into(&mut steps).map_err(|cause| self.failure(cause))?;
        Ok(steps.iter().map(|[left, right]| left.deviation().max(right.deviation())).collect())
    }

    /// At the file's own rate, since resampling would cost more than decoding.
    fn sum_into(&self, steps: &mut [[Sums; 2]]) -> io::Result<()> {
        let mut packets = self.packets()?;
        let mut current: Option<(Format, Decoder)> = None;
        let mut start = 0.0;
        while let Some(placed) = packets.next_packet()? {
            let (format, mut decoder) = match current {
                Some((format, decoder)) if Arc::ptr_eq(&format, &placed.format) => (format, decoder),
                _ => (Arc::clone(&placed.format), Decoder::new(&placed.format)?),
            };
            let steps_per_sample = 1.0 / (LOUDNESS_STEP * f64::from(placed.rate));
            for (index, sample) in decoder.decode(&placed.packet)?.take(placed.samples.len()).enumerate() {
                let Some(step) = steps.get_mut((start + index as f64 * steps_per_sample) as usize) else {
                    break;
                };
                for (sums, level) in step.iter_mut().zip(sample.map(f64::from)) {
                    sums.count += 1.0;
                    sums.levels += level;
                    sums.squares += level * level;
                }
            }
            start += placed.samples.len() as f64 * steps_per_sample;
            current = Some((format, decoder));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use crate::sound::testing::sound_of;

    #[test]
    fn a_constant_offset_is_silence_and_the_louder_channel_counts() {
        let square = (0..1920).map(|index| [0.0, if index % 2 == 0 { 0.5 } else { -0.5 }]);
        let samples: Vec<_> = [[0.25; 2]; 1920].into_iter().chain(square).collect();
        let levels = sound_of(&samples).loudness().unwrap();
        assert_eq!(Vec::from_iter(levels.iter().map(|level| (level * 10.0).round())), [0.0, 0.0, 5.0, 5.0]);
    }
}
