//! Makes the samples of one syllable: noise for its consonant, and harmonics shaped by formants for its vowel.
//!
//! There are no filters and no running phase, so a sample depends only on its time.

use std::f64::consts::TAU;

use super::letters::{Consonant, Vowel};
use super::utterance::Syllable;
use crate::base::math::noise;

/// The fundamental at a pitch of 1, in hertz.
const BASE_FREQUENCY: f64 = 185.0;
const HIGHEST_HARMONIC: f64 = 5000.0;
/// A higher voice comes from a smaller throat, so its formants rise by this power of its pitch.
const FORMANT_POWER: f64 = 0.3;
/// In hertz. They are wider than a person's, so that the level does not jump as a harmonic crosses a formant.
const BANDWIDTHS: [f64; 3] = [170.0, 220.0, 320.0];
/// The formants of a mouth that is nearly shut, from which a vowel opens after a consonant.
const SHUT_FORMANTS: [f64; 3] = [280.0, 1250.0, 2500.0];
/// The root mean square of a vowel at full force, before it decays. It leaves room for two voices and music.
const LEVEL: f64 = 0.18;
/// In seconds: how long a vowel takes to start, to open and to stop.
const ATTACK: f64 = 0.02;
const OPENING: f64 = 0.06;
const RELEASE: f64 = 0.06;
/// The share of its level that a vowel loses by its end. One that held its level would sound like an organ.
const DECAY: f64 = 0.35;

/// The first three, in hertz.
fn formants(vowel: Vowel) -> [f64; 3] {
    match vowel {
        Vowel::A => [780.0, 1250.0, 2700.0],
        Vowel::E => [540.0, 1900.0, 2650.0],
        Vowel::I => [320.0, 2300.0, 3000.0],
        Vowel::O => [500.0, 880.0, 2650.0],
        Vowel::U => [340.0, 850.0, 2450.0],
    }
}

/// A band of noise before the vowel.
struct Burst {
    seconds: f64,
    /// In hertz.
    centre: f64,
    width: f64,
    level: f64,
}

impl Burst {
    fn of(consonant: Consonant) -> Option<Self> {
        let (seconds, centre, width, level) = match consonant {
            Consonant::Bilabial => (0.025, 700.0, 700.0, 0.03),
            Consonant::Labiodental => (0.04, 3500.0, 3000.0, 0.025),
            Consonant::Sibilant => (0.055, 5500.0, 2200.0, 0.06),
            Consonant::Plosive => (0.025, 2600.0, 1800.0, 0.07),
            Consonant::Sonorant => return None,
        };
        Some(Self { seconds, centre, width, level })
    }

    fn sample(&self, t: f64) -> f64 {
        let half = self.seconds / 2.0;
        let envelope = ramp(t / half) * ramp((self.seconds - t) / half);
        self.level * envelope * noise(t * self.width, 0) * libm::sin(TAU * self.centre * t)
    }
}

pub struct SyllableSound {
    seconds: f64,
    burst: Option<Burst>,
    /// The fundamental at the start and at the end, in hertz.
    frequencies: [f64; 2],
    /// The amplitude of each harmonic as the vowel starts, and once it is open.
    harmonics: Vec<[f64; 2]>,
}

impl SyllableSound {
    pub fn new(syllable: &Syllable, pitch: f64) -> Self {
        let seconds = syllable.end - syllable.start;
        let frequencies = syllable.tones.map(|tone| BASE_FREQUENCY * pitch * libm::exp2(tone / 12.0));
        let open = formants(syllable.vowel);
        let first = if syllable.onset.is_some() { SHUT_FORMANTS } else { open };
        let [first, open] = [first, open].map(|formants| {
            let formants = formants.map(|formant| formant * libm::pow(pitch, FORMANT_POWER));
            spectrum(frequencies[0].midpoint(frequencies[1]), formants, LEVEL * syllable.force)
        });
        let harmonics = first.into_iter().zip(open).map(|(first, open)| [first, open]).collect();
        let shortened = |burst: Burst| Burst { seconds: burst.seconds.min(seconds / 3.0), ..burst };
        Self { seconds, burst: syllable.onset.and_then(Burst::of).map(shortened), frequencies, harmonics }
    }

    /// `t` is in seconds from the syllable's start.
    pub fn sample(&self, t: f64) -> f64 {
        let vowel_start = self.burst.as_ref().map_or(0.0, |burst| burst.seconds);
        match &self.burst {
            Some(burst) if t < vowel_start => burst.sample(t),
            _ => {
                let envelope = ramp((t - vowel_start) / ATTACK) * ramp((self.seconds - t) / RELEASE);
                envelope * (1.0 - DECAY * t / self.seconds) * self.vowel(t, ramp((t - vowel_start) / OPENING))
            }
        }
    }

    fn vowel(&self, t: f64, opening: f64) -> f64 {
        let [from, to] = self.frequencies;
        let phase = TAU * t * (from + (to - from) * t / (2.0 * self.seconds));
        // Each harmonic's sine follows from those of the two below it.
        let twice_cosine = 2.0 * libm::cos(phase);
        let (mut below, mut sine, mut sum) = (0.0, libm::sin(phase), 0.0);
        for [first, open] in &self.harmonics {
            sum += (first + (open - first) * opening) * sine;
            (below, sine) = (sine, twice_cosine * sine - below);
        }
        sum
    }
}

/// The amplitudes of the harmonics, whose sum has this root mean square.
fn spectrum(fundamental: f64, formants: [f64; 3], level: f64) -> Vec<f64> {
    let amplitude = |number: u32| {
        let frequency = fundamental * f64::from(number);
        let resonances = formants.into_iter().zip(BANDWIDTHS).map(|(formant, bandwidth)| {
            formant * formant / libm::hypot(formant * formant - frequency * frequency, bandwidth * frequency)
        });
        resonances.product::<f64>() / f64::from(number)
    };
    let amplitudes: Vec<_> = (1..=(HIGHEST_HARMONIC / fundamental) as u32).map(amplitude).collect();
    let power: f64 = amplitudes.iter().map(|amplitude| amplitude * amplitude / 2.0).sum();
    amplitudes.iter().map(|amplitude| amplitude * level / power.sqrt()).collect()
}

/// From 0 to 1 as `share` is, and level at both ends.
fn ramp(share: f64) -> f64 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
