//! Gives a text's syllables their times, stress and melody, from its words and punctuation.

use super::letters::{self, Consonant, Vowel, is_in_word};
use crate::base::math::noise;

/// The seconds of a syllable. With its stresses and pauses, speech then has about four and a half in a second.
const SYLLABLE_SECONDS: f64 = 0.175;
/// A stressed syllable is this many times as long, and so is a phrase's last.
const STRESSED_LENGTH: f64 = 1.2;
const FINAL_LENGTH: f64 = 1.5;
/// A word of fewer bytes has no stress.
const STRESSED_WORD_BYTES: usize = 4;
/// In semitones: how far a phrase sinks from its start to its end, how far a stress rises, and how far each syllable strays.
const DECLINATION: f64 = 3.0;
const STRESS_RISE: f64 = 1.5;
const STRAY: f64 = 1.2;

pub struct Syllable {
    /// Where its vowel is in the text.
    pub byte: usize,
    pub onset: Option<Consonant>,
    pub vowel: Vowel,
    /// In seconds from the start of the utterance.
    pub start: f64,
    pub end: f64,
    /// How loud it is, and how wide the mouth opens, up to 1.
    pub force: f64,
    /// The pitch at its start and at its end, in semitones above the voice's own.
    pub tones: [f64; 2],
}

/// A text as it is spoken.
pub struct Utterance {
    pub syllables: Vec<Syllable>,
}

/// The punctuation that ends a phrase.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Comma,
    FullStop,
    Ellipsis,
    Question,
    Exclamation,
}

impl Ending {
    /// `gap` is what lies between two words.
    fn of(gap: &str) -> Option<Self> {
        // One mark without a space is part of a word, as in "3.5" and "don't".
        if gap.len() == 1 && gap != "\n" {
            return None;
        }
        Self::of_last(gap)
    }

    fn of_last(gap: &str) -> Option<Self> {
        if gap.contains(['?', '？', '؟']) {
            Some(Self::Question)
        } else if gap.contains(['!', '！']) {
            Some(Self::Exclamation)
        } else if gap.contains('…') || gap.contains("..") {
            Some(Self::Ellipsis)
        } else if gap.contains(['.', '。', '।']) {
            Some(Self::FullStop)
        } else {
            gap.contains([',', ';', ':', '-', '–', '—', '、', '，', '；', '：', '،', '\n'])
                .then_some(Self::Comma)
        }
    }

    /// The seconds of silence after the phrase.
    fn pause(self) -> f64 {
        match self {
            Self::Comma => 0.2,
            Self::FullStop | Self::Question | Self::Exclamation => 0.36,
            Self::Ellipsis => 0.55,
        }
    }

    /// The semitones through which the last syllable glides.
    fn glide(self) -> f64 {
        match self {
            Self::Comma => 1.5,
            Self::FullStop => -3.0,
            Self::Ellipsis => -1.0,
            Self::Question => 7.0,
            Self::Exclamation => -4.0,
        }
    }
}

impl Utterance {
    pub fn new(text: &str) -> Self {
        let is_english = !text.chars().any(|c| c.is_alphabetic() && !c.is_ascii());
        let mut utterance = Self { syllables: Vec::new() };
        let (mut t, mut phrase_start) = (0.0, 0);
        let mut rest = text.trim_start_matches(|c| !is_in_word(c));
        while !rest.is_empty() {
            let word_start = text.len() - rest.len();
            let (word, after) = rest.split_at(word_length(rest));
            rest = after.trim_start_matches(|c| !is_in_word(c));
            let gap = &after[..after.len() - rest.len()];
            t = utterance.add_word(word, word_start, is_english, t);
            let ending = if rest.is_empty() {
                Ending::of_last(gap).or(Some(Ending::FullStop))
            } else {
                Ending::of(gap)
            };
            if let Some(ending) = ending {
                t = finish_phrase(&mut utterance.syllables[phrase_start..], ending) + ending.pause();
                phrase_start = utterance.syllables.len();
            }
        }
        utterance
    }

    /// To the end of the last syllable.
    pub fn seconds(&self) -> f64 {
        self.syllables.last().map_or(0.0, |last| last.end)
    }

    /// The same, spoken faster or slower.
    pub fn lasting(mut self, seconds: f64) -> Self {
        let scale = seconds / self.seconds();
        for syllable in &mut self.syllables {
            syllable.start *= scale;
            syllable.end *= scale;
        }
        self
    }

    /// Returns the time at which the word ends.
    fn add_word(&mut self, word: &str, word_start: usize, is_english: bool, mut start: f64) -> f64 {
        for (index, spelled) in letters::syllables(word, is_english).into_iter().enumerate() {
            let is_stressed = index % 3 == 0 && word.len() >= STRESSED_WORD_BYTES;
            let (length, force, rise) =
                if is_stressed { (STRESSED_LENGTH, 0.9, STRESS_RISE) } else { (1.0, 0.7, 0.0) };
            let byte = word_start + spelled.byte;
            let tone = rise + STRAY * noise(byte as f64, spelled.vowel as u64);
            let end = start + length * SYLLABLE_SECONDS;
            let (onset, vowel) = (spelled.onset, spelled.vowel);
            self.syllables.push(Syllable {
                byte,
                onset,
                vowel,
                start,
                end,
                force,
                tones: [tone, tone - 0.5],
            });
            start = end;
        }
        start
    }
}

/// The bytes of the word at the start of the text. An apostrophe's ending, as in "don't", adds no syllable.
fn word_length(text: &str) -> usize {
    let letters = |text: &str| text.find(|c| !is_in_word(c)).unwrap_or(text.len());
    let stem = letters(text);
    match text[stem..].strip_prefix(['\'', '’']) {
        Some(ending) if letters(ending) > 0 => text.len() - ending.len() + letters(ending),
        _ => stem,
    }
}

/// Gives a phrase of at least one syllable its melody. Returns the time at which it ends.
fn finish_phrase(phrase: &mut [Syllable], ending: Ending) -> f64 {
    let (lift, extra_force) = if ending == Ending::Exclamation { (2.5, 0.1) } else { (0.0, 0.0) };
    let count = phrase.len() as f64;
    for (index, syllable) in phrase.iter_mut().enumerate() {
        let shift = lift + DECLINATION * (0.5 - (index as f64 + 0.5) / count);
        syllable.tones = syllable.tones.map(|tone| tone + shift);
        syllable.force += extra_force;
    }
    let Some(last) = phrase.last_mut() else { return 0.0 };
    last.end = last.start + FINAL_LENGTH * (last.end - last.start);
    last.tones[1] = last.tones[0] + ending.glide();
    last.force = last.force.max(0.85);
    last.end
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pauses(text: &str) -> Vec<f64> {
        let syllables = Utterance::new(text).syllables;
        syllables.windows(2).map(|pair| ((pair[1].start - pair[0].end) * 100.0).round() / 100.0).collect()
    }

    #[test]
    fn punctuation_makes_pauses_unless_it_is_inside_a_word() {
        assert_eq!(pauses("No, don't. Wait... 3.5 so-so"), [0.2, 0.36, 0.55, 0.0, 0.0, 0.0]);
        assert_eq!(pauses("「好。好」"), [0.36]);
        assert_eq!(Utterance::new(" ...?! ").seconds(), 0.0);
    }

    #[test]
    fn a_question_rises_and_a_statement_falls() {
        let glide = |text| Utterance::new(text).syllables.last().map(|last| last.tones[1] - last.tones[0]);
        assert!(glide("Is it you?") > Some(5.0) && glide("It is you") < Some(-2.0));
    }
}
