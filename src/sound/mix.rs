//! Adds a film's sounds together.

use std::sync::Arc;

use super::{RATE, Samples, sample_at};
use crate::anim::{Curve, FadeSpan};

/// Every sound of a film.
pub struct Soundtrack {
    /// Empty in a silent film.
    pub voices: Vec<Voice>,
}

/// One playing of a sound.
#[derive(Clone)]
pub struct Voice {
    pub samples: Samples,
    /// When it plays, in the film's seconds. It starts with the span, and repeats if the span is longer.
    pub span: FadeSpan,
    /// Multiplies the samples.
    pub gain: f64,
    /// Multiplies the gain over time, by the distance to the listener. `None` if the sound has no position.
    pub distance_gain: Option<Arc<Curve<f64>>>,
}

impl Soundtrack {
    /// Fills `mixed` from the film's sample `first` on. What is too loud is clipped.
    pub fn mix(&self, first: i64, mixed: &mut [[f32; 2]]) {
        mixed.fill([0.0; 2]);
        for voice in &self.voices {
            voice.add_to(first, mixed);
        }
        for sum in mixed.as_flattened_mut() {
            *sum = sum.clamp(-1.0, 1.0);
        }
    }
}

impl Voice {
    /// `mixed` starts at the film's sample `first`.
    fn add_to(&self, first: i64, mixed: &mut [[f32; 2]]) {
        let start = sample_at(self.span.start);
        let end = sample_at(self.span.until).min(first + mixed.len() as i64);
        for index in start.max(first)..end {
            let gain = self.gain_at(index as f64 / f64::from(RATE)) as f32;
            let [left, right] = self.samples[(index - start) as usize % self.samples.len()];
            let sum = &mut mixed[(index - first) as usize];
            sum[0] += left * gain;
            sum[1] += right * gain;
        }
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

    #[test]
    fn voices_repeat_within_their_spans_add_up_and_clip() {
        let voice = |first: u32, end: u32, gain| Voice {
            samples: [[0.25, -0.25], [0.5, -0.5]].into(),
            span: FadeSpan {
                start: f64::from(first) / f64::from(RATE),
                until: f64::from(end) / f64::from(RATE),
                fade: 0.0,
            },
            gain,
            distance_gain: None,
        };
        let track = Soundtrack { voices: vec![voice(1, 4, 1.0), voice(3, 5, 2.5)] };
        let mut mixed = [[9.0; 2]; 6];
        track.mix(0, &mut mixed);
        assert_eq!(mixed, [0.0, 0.25, 0.5, 0.875, 1.0, 0.0].map(|left| [left, -left]));

        let mut later = [[9.0; 2]; 3];
        track.mix(2, &mut later);
        assert_eq!(later, mixed[2..5]);
    }
}
