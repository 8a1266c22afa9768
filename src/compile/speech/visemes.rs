//! The shapes that a mouth goes through in a line, whatever kind of mouth will show them.

use crate::import::rhubarb::{MouthCue, MouthShape};
use crate::sound::{Consonant, Syllable, Vowel};

/// The seconds that a mouth takes to go from one held shape to the next.
const CHANGE_SECONDS: f64 = 0.06;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Viseme {
    Rest,
    Consonant(Consonant),
    Vowel(Vowel),
}

impl Viseme {
    /// How far the jaw is open, from 0 to 1.
    pub fn opening(self) -> f64 {
        match self {
            Self::Rest | Self::Consonant(Consonant::Bilabial) => 0.0,
            Self::Consonant(Consonant::Labiodental | Consonant::Sibilant) => 0.1,
            Self::Consonant(Consonant::Plosive | Consonant::Sonorant) => 0.18,
            Self::Vowel(Vowel::I | Vowel::U) => 0.55,
            Self::Vowel(Vowel::E) => 0.75,
            Self::Vowel(Vowel::O) => 0.85,
            Self::Vowel(Vowel::A) => 1.0,
        }
    }
}

#[derive(Clone, Copy)]
pub struct MouthKey {
    /// In seconds from the start of the line.
    pub t: f64,
    pub viseme: Viseme,
    /// How much of the shape shows, from 0 to 1.
    pub amount: f64,
}

impl MouthKey {
    pub fn rest(t: f64) -> Self {
        Self { t, viseme: Viseme::Rest, amount: 0.0 }
    }

    pub fn opening(&self) -> f64 {
        self.amount * self.viseme.opening()
    }
}

/// The mouth narrows for each syllable's consonant, opens for its vowel, and rests in the pauses.
pub fn of_syllables(syllables: &[Syllable]) -> Vec<MouthKey> {
    /// How much of a vowel shows between it and the one before, if no consonant parts them.
    const DIP: f64 = 0.35;
    let mut keys = Vec::new();
    for phrase in syllables.chunk_by(|earlier, later| later.start <= earlier.end) {
        keys.push(MouthKey::rest(phrase[0].start));
        for syllable in phrase {
            let at = |share: f64| syllable.start + share * (syllable.end - syllable.start);
            let vowel = Viseme::Vowel(syllable.vowel);
            let (viseme, amount) =
                syllable.onset.map_or((vowel, DIP), |onset| (Viseme::Consonant(onset), 1.0));
            keys.push(MouthKey { t: at(0.1), viseme, amount });
            keys.push(MouthKey { t: at(0.5), viseme: vowel, amount: syllable.force });
        }
        keys.push(MouthKey::rest(phrase[phrase.len() - 1].end));
    }
    keys
}

/// Each shape is reached just after its cue, and is held until just before the next.
pub fn of_cues(cues: &[MouthCue]) -> Vec<MouthKey> {
    let mut keys = Vec::from_iter(cues.first().map(|first| MouthKey::rest(first.start)));
    for (cue, next) in cues.iter().zip(cues.iter().skip(1)) {
        let (viseme, amount) = match cue.shape {
            MouthShape::Idle => (Viseme::Rest, 0.0),
            MouthShape::Closed => (Viseme::Consonant(Consonant::Bilabial), 1.0),
            MouthShape::TeethOnLip => (Viseme::Consonant(Consonant::Labiodental), 1.0),
            MouthShape::Clenched => (Viseme::Vowel(Vowel::I), 0.5),
            MouthShape::Open => (Viseme::Vowel(Vowel::E), 0.9),
            MouthShape::TongueUp => (Viseme::Vowel(Vowel::A), 0.7),
            MouthShape::Wide => (Viseme::Vowel(Vowel::A), 1.0),
            MouthShape::Rounded => (Viseme::Vowel(Vowel::O), 0.75),
            MouthShape::Puckered => (Viseme::Vowel(Vowel::U), 0.9),
        };
        let key = |t| MouthKey { t, viseme, amount };
        if next.start - cue.start > 1.5 * CHANGE_SECONDS {
            keys.extend([key(cue.start + CHANGE_SECONDS / 2.0), key(next.start - CHANGE_SECONDS / 2.0)]);
        } else {
            keys.push(key(cue.start.midpoint(next.start)));
        }
    }
    keys.extend(cues.last().map(|last| MouthKey::rest(last.start)));
    keys
}

/// The keys of a line that lasts these seconds. They start and end at rest, so the mouth never jumps.
pub fn within(keys: &[MouthKey], seconds: f64) -> Vec<MouthKey> {
    let last = seconds - CHANGE_SECONDS / 2.0;
    let (inside, later) = keys.split_at(keys.partition_point(|key| key.t < last));
    // Without this key, a shape that is held to the end would fade from its start.
    let held = later.first().map(|&key| MouthKey { t: last, ..key });
    let between = inside.iter().copied().chain(held).filter(|key| key.t > 0.0);
    [MouthKey::rest(0.0)].into_iter().chain(between).chain([MouthKey::rest(seconds)]).collect()
}
