//! Adds a film's sounds together.

use std::io;
use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use super::blocks::Blocks;
use super::{RATE, Sample, SoundFile, sample_at, time_of};
use crate::anim::{Curve, FadeSpan};

/// The voices are listed for this many samples at a time.
const LISTED_SAMPLES: i64 = 2 * RATE as i64;

/// Every sound of a film.
pub struct Soundtrack {
    pub voices: Box<dyn Voices>,
}

/// Works out a film's voices as they are needed.
pub trait Voices: Send + Sync + UnwindSafe + RefUnwindSafe {
    /// Whether the film has no sounds.
    fn is_empty(&self) -> bool;

    /// The voices that sound within these seconds. Any two always come in the same order, since the sum depends on it.
    fn during(&self, seconds: Range<f64>) -> io::Result<Vec<Voice>>;
}

/// One playing of a sound.
#[derive(Clone)]
pub struct Voice {
    pub sound: Arc<SoundFile>,
    /// When it plays, in the film's seconds. It starts with the span, and repeats if the span is longer.
    pub span: FadeSpan,
    /// Multiplies the samples.
    pub gain: f64,
    /// Multiplies the gain by the distance to the listener, within the seconds for which the voice was listed. `None` if
    /// the sound has no position.
    pub distance_gain: Option<Curve<f64>>,
}

/// Mixes any stretches of one soundtrack, and is quickest when each follows the last.
#[derive(Default)]
pub(super) struct Mixer {
    /// The film's samples that `voices` are for.
    listed: Range<i64>,
    voices: Vec<Voice>,
    blocks: Blocks,
}

impl Mixer {
    /// Fills `mixed` from the film's sample `first` on. What is too loud is clipped.
    pub fn mix(&mut self, track: &Soundtrack, first: i64, mixed: &mut [Sample]) -> io::Result<()> {
        let end = first + mixed.len() as i64;
        if first < self.listed.start || end > self.listed.end {
            let listed = first..end.max(first + LISTED_SAMPLES);
            // A span is rounded to the nearest samples, so it may sound just outside its seconds.
            self.voices = track.voices.during(time_of(listed.start - 1)..time_of(listed.end + 1))?;
            self.listed = listed;
        }
        mixed.fill([0.0; 2]);
        for voice in &self.voices {
            voice.add_to(first, mixed, &mut self.blocks)?;
        }
        for sum in mixed.as_flattened_mut() {
            *sum = sum.clamp(-1.0, 1.0);
        }
        self.blocks.advance(mixed.len());
        Ok(())
    }
}

impl Voice {
    /// `mixed` starts at the film's sample `first`.
    fn add_to(&self, first: i64, mixed: &mut [Sample], blocks: &mut Blocks) -> io::Result<()> {
        let start = sample_at(self.span.start);
        let end = sample_at(self.span.until).min(first + mixed.len() as i64);
        let mut next = start.max(first);
        while next < end {
            let offset = next.abs_diff(start) as usize % self.sound.sample_count()?;
            let samples = blocks.samples_from(&self.sound, offset)?;
            for (index, [left, right]) in (next..end).zip(samples) {
                let gain = self.gain_at(time_of(index)) as f32;
                let sum = &mut mixed[(index - first) as usize];
                sum[0] += left * gain;
                sum[1] += right * gain;
            }
            next += samples.len() as i64;
        }
        Ok(())
    }

    fn gain_at(&self, t: f64) -> f64 {
        // The first sample may be just before the span starts, and must still sound if there is no fade.
        let mut weight = if self.span.fade > 0.0 { self.span.weight(t) } else { 1.0 };
        if let Some(distance_gain) = &self.distance_gain {
            weight *= distance_gain.sample(t);
        }
        self.gain * weight
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sound::testing::sound_of;

    #[test]
    fn voices_repeat_within_their_spans_add_up_and_clip() {
        let voice = |first, end, gain| Voice {
            sound: sound_of(&[[0.25, -0.25], [0.5, -0.5]]),
            span: FadeSpan { start: time_of(first), until: time_of(end), fade: 0.0 },
            gain,
            distance_gain: None,
        };
        let track = Soundtrack { voices: Box::new(vec![voice(1, 4, 1.0), voice(3, 5, 2.5)]) };
        let mut mixed = [[9.0; 2]; 6];
        Mixer::default().mix(&track, 0, &mut mixed).unwrap();
        assert_eq!(mixed, [0.0, 0.25, 0.5, 0.875, 1.0, 0.0].map(|left| [left, -left]));

        let mut later = [[9.0; 2]; 3];
        Mixer::default().mix(&track, 2, &mut later).unwrap();
        assert_eq!(later, mixed[2..5]);
    }
}
