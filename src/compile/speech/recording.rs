//! Follows a recorded voice: where it pauses, how far the mouth opens, and when each syllable of its text is spoken.

use std::io;

use super::visemes::{MouthKey, Viseme};
use crate::sound::{LOUDNESS_STEP, SoundFile, Syllable, Vowel};

/// A recording whose loud parts are under this share of full scale is silent.
const SILENCE: f64 = 1e-4;
/// The mouth is shut under twice the recording's noise, but that threshold is kept within these shares of its loud parts.
const GATE: [f64; 2] = [0.06, 0.3];
/// The opening is this power of the level, so that a quiet syllable still shows.
const OPENING_POWER: f64 = 0.7;
/// How far the opening may be from the line between two keys.
const TOLERANCE: f64 = 0.14;
/// There is a key at least every so many steps, which bounds the search for the others.
const MAX_STEPS_BETWEEN_KEYS: usize = 50;
/// A phrase's end moves to a pause that is within this many times the pause's length, and within these steps.
const PAUSE_REACH: usize = 3;
const MAX_PAUSE_DISTANCE: usize = 40;

pub struct Recording {
    pub seconds: f64,
    /// For each step of loudness, from 0 in a pause to 1.
    openings: Vec<f64>,
}

impl Recording {
    pub fn new(sound: &SoundFile) -> io::Result<Self> {
        Ok(Self { seconds: sound.seconds()?, openings: openings(&sound.loudness()?) })
    }

    /// Spreads the syllables over the time in which the voice is heard. A phrase ends at a pause, if one is near.
    pub fn align(&self, syllables: &mut [Syllable]) {
        let mut heard = Vec::from_iter((0..self.openings.len()).filter(|&step| self.openings[step] > 0.0));
        if heard.is_empty() {
            heard.extend(0..self.openings.len());
        }
        let mut steps = &heard[..];
        let mut unspoken = spoken_seconds(syllables);
        for phrase in syllables.chunk_by_mut(|earlier, later| later.start <= earlier.end) {
            let length = spoken_seconds(phrase);
            let even = ((length / unspoken * steps.len() as f64).round() as usize).min(steps.len());
            let (in_phrase, later) = steps.split_at(pause_near(even, steps).unwrap_or(even));
            let end = in_phrase.last().map(|last| last + 1).or(later.first().copied());
            spread(phrase, in_phrase, end.map_or(self.seconds, |step| step as f64 * LOUDNESS_STEP));
            steps = later;
            unspoken -= length;
        }
    }

    /// `syllables` have been aligned, and give the vowels.
    pub fn mouth_keys(&self, syllables: &[Syllable]) -> Vec<MouthKey> {
        let key = |step: usize| {
            let t = step as f64 * LOUDNESS_STEP;
            let spoken = syllables.partition_point(|syllable| syllable.start <= t).saturating_sub(1);
            let vowel = syllables.get(spoken).map_or(Vowel::A, |syllable| syllable.vowel);
            MouthKey { t, viseme: Viseme::Vowel(vowel), amount: self.openings[step] }
        };
        self.key_steps().into_iter().map(key).collect()
    }

    /// The first and last step of each pause, and enough between the pauses to follow the opening.
    fn key_steps(&self) -> Vec<usize> {
        let is_shut = |step: usize| self.openings.get(step).is_none_or(|&opening| opening == 0.0);
        let mut steps = vec![0];
        for step in 1..self.openings.len() {
            let previous = steps[steps.len() - 1];
            let is_key = if is_shut(step) {
                !is_shut(step - 1) || !is_shut(step + 1)
            } else {
                step - previous >= MAX_STEPS_BETWEEN_KEYS
            };
            if is_key {
                self.add_steps_between(previous, step, &mut steps);
                steps.push(step);
            }
        }
        steps
    }

    /// The Ramer-Douglas-Peucker algorithm.
    fn add_steps_between(&self, first: usize, last: usize, steps: &mut Vec<usize>) {
        let slope = (self.openings[last] - self.openings[first]) / (last - first) as f64;
        let error =
            |step: usize| (self.openings[step] - self.openings[first] - slope * (step - first) as f64).abs();
        let worst = (first + 1..last).max_by(|&a, &b| error(a).total_cmp(&error(b)));
        if let Some(worst) = worst.filter(|&worst| error(worst) > TOLERANCE) {
            self.add_steps_between(first, worst, steps);
            steps.push(worst);
            self.add_steps_between(worst, last, steps);
        }
    }
}

fn spoken_seconds(syllables: &[Syllable]) -> f64 {
    syllables.iter().map(|syllable| syllable.end - syllable.start).sum()
}

/// The index among the `heard` steps that follows the likeliest pause: a long one, and close to `index`.
fn pause_near(index: usize, heard: &[usize]) -> Option<usize> {
    if index == heard.len() {
        return None;
    }
    let score = |next: usize| {
        let pause = heard[next] - heard[next - 1] - 1;
        (PAUSE_REACH * pause).saturating_sub(next.abs_diff(index))
    };
    let near = index.saturating_sub(MAX_PAUSE_DISTANCE).max(1)..heard.len().min(index + MAX_PAUSE_DISTANCE);
    near.filter(|&next| score(next) > 0).max_by_key(|&next| score(next))
}

/// Gives each syllable its share of the `heard` steps, by its length. The last ends at `end`.
fn spread(phrase: &mut [Syllable], heard: &[usize], end: f64) {
    let total = spoken_seconds(phrase);
    let time_after = |spoken: f64| {
        let step = heard.get((spoken / total * heard.len() as f64).round() as usize);
        step.map_or(end, |&step| step as f64 * LOUDNESS_STEP)
    };
    let mut spoken = 0.0;
    for syllable in phrase {
        let before = spoken;
        spoken += syllable.end - syllable.start;
        (syllable.start, syllable.end) = (time_after(before), time_after(spoken));
    }
}

/// They do not depend on the recording's gain. The first and the last are 0.
fn openings(levels: &[f64]) -> Vec<f64> {
    let mut sorted = levels.to_vec();
    sorted.sort_by(f64::total_cmp);
    let percentile =
        |levels: &[f64], percent: usize| levels.get(levels.len() * percent / 100).map_or(0.0, |&level| level);
    // Long pauses must not count toward how loud the voice is.
    let peak = sorted.last().map_or(0.0, |&level| level);
    let loud =
        percentile(&sorted[sorted.partition_point(|&level| level < GATE[0] * peak)..], 90).max(SILENCE);
    let gate = (2.0 * percentile(&sorted, 5)).clamp(GATE[0] * loud, GATE[1] * loud).max(SILENCE / 2.0);
    let opening = |step: usize| match levels.get(step.saturating_sub(1)..step + 2) {
        Some(&[before, level, after]) => {
            let smoothed = (before + 2.0 * level + after) / 4.0;
            libm::pow(((smoothed - gate) / (loud - gate)).clamp(0.0, 1.0), OPENING_POWER)
        }
        _ => 0.0,
    };
    (0..levels.len()).map(opening).collect()
}
