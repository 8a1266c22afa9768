//! Guesses a word's syllables from its letters, in any script. It needs only to give a plausible rhythm and mouth.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The five vowels that models have shapes for, as in "father", "bed", "see", "go" and "too".
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Vowel {
    A,
    E,
    I,
    O,
    U,
}

/// From the one that shows most on a face to the one that shows least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Consonant {
    /// The lips close, as in "m" and "p".
    Bilabial,
    /// The teeth touch the lip, as in "f".
    Labiodental,
    /// A hiss, as in "s" and "j".
    Sibilant,
    /// A click, as in "t" and "g".
    Plosive,
    /// A hum or a glide, as in "n", "l" and "w".
    Sonorant,
}

const VOWEL_LETTERS: [(Vowel, &str); 5] = [
    (Vowel::A, "aæαая"),
    (Vowel::E, "eəεеэє"),
    (Vowel::I, "iyıηιυиыі"),
    (Vowel::O, "oøœοωо"),
    (Vowel::U, "uую"),
];
const CONSONANT_LETTERS: [(Consonant, &str); 5] = [
    (Consonant::Bilabial, "bmpμπψбмп"),
    (Consonant::Labiodental, "fvβφвф"),
    (Consonant::Sibilant, "jsxzßζξσςжзсцчшщ"),
    (Consonant::Plosive, "cdgkqtđðþγδθκτгдкт"),
    (Consonant::Sonorant, "hlnrwłλνρχлнрхь"),
];
/// Hiragana, without the marks of voicing. Those that are in no row, such as the small ones, add no syllable.
const KANA: [(Vowel, &str); 5] = [
    (Vowel::A, "あかさたなはまやらわ"),
    (Vowel::E, "えけせてねへめれ"),
    (Vowel::I, "いきしちにひみり"),
    (Vowel::O, "おこそとのほもよろを"),
    (Vowel::U, "うくすつぬふむゆる"),
];
/// The vowels of Hangul in Unicode's order, each as the Latin letter that is nearest.
const HANGUL_VOWELS: &[u8; 21] = b"aeaeoeoeoaeeouoeiuuii";

enum Letter {
    Vowel(Vowel),
    Consonant(Consonant),
    Syllable(Vowel),
    /// Of a script that has no table here.
    Unknown,
    Silent,
}

/// A syllable as it is spelled.
#[derive(Debug, PartialEq)]
pub struct Spelled {
    /// Where its vowel is in the word.
    pub byte: usize,
    pub onset: Option<Consonant>,
    pub vowel: Vowel,
}

pub fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || is_combining_mark(c)
}

/// At least one. With `is_english`, an ending such as that of "late" or "locked" adds none.
pub fn syllables(word: &str, is_english: bool) -> Vec<Spelled> {
    let sounded = if is_english { without_silent_ending(word) } else { word };
    let mut found: Vec<Spelled> = Vec::new();
    let mut onset: Option<Consonant> = None;
    let mut previous_vowel = None;
    for (byte, written) in sounded.char_indices() {
        let c = written.to_lowercase().nfd().next().unwrap_or(written);
        let letter = match letter(written, c) {
            Letter::Silent => continue,
            Letter::Vowel(_) if c == 'y' && byte == 0 && word.len() > 1 => {
                Letter::Consonant(Consonant::Sonorant)
            }
            Letter::Unknown if onset.is_none() => Letter::Consonant(any_of(&CONSONANT_LETTERS, c)),
            Letter::Unknown => Letter::Syllable(any_of(&VOWEL_LETTERS, c)),
            letter => letter,
        };
        match (letter, previous_vowel.take(), found.last_mut()) {
            (Letter::Vowel(_), Some(first), Some(last)) => {
                last.vowel = digraph(first, c).unwrap_or(last.vowel);
                previous_vowel = Some(c);
            }
            (Letter::Vowel(vowel), ..) => {
                found.push(Spelled { byte, onset: onset.take(), vowel });
                previous_vowel = Some(c);
            }
            (Letter::Syllable(vowel), ..) => {
                let onset = onset.take().or(Some(any_of(&CONSONANT_LETTERS, c)));
                found.push(Spelled { byte, onset, vowel });
            }
            (Letter::Consonant(next), ..) => onset = Some(onset.map_or(next, |earlier| earlier.min(next))),
            (Letter::Unknown | Letter::Silent, ..) => {}
        }
    }
    if found.is_empty() {
        found.push(Spelled { byte: 0, onset, vowel: Vowel::E });
    }
    found
}

/// `base` is `written` in lower case, without accents.
fn letter(written: char, base: char) -> Letter {
    const KATAKANA_FROM_HIRAGANA: u32 = 0x60;
    let kana = |code: u32| char::from_u32(code).and_then(|c| find(&KANA, c));
    match written {
        _ if is_combining_mark(written) || !is_in_word(written) => Letter::Silent,
        '\u{3041}'..='\u{309f}' => kana(base.into()).map_or(Letter::Silent, Letter::Syllable),
        '\u{30a0}'..='\u{30ff}' => {
            kana(u32::from(base) - KATAKANA_FROM_HIRAGANA).map_or(Letter::Silent, Letter::Syllable)
        }
        '\u{ac00}'..='\u{d7a3}' => {
            // Each vowel comes with 28 endings.
            let latin = HANGUL_VOWELS[(written as usize - 0xac00) / 28 % HANGUL_VOWELS.len()];
            find(&VOWEL_LETTERS, latin.into()).map_or(Letter::Silent, Letter::Syllable)
        }
        '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}' | '0'..='9' => {
            Letter::Syllable(any_of(&VOWEL_LETTERS, written))
        }
        _ => (find(&VOWEL_LETTERS, base).map(Letter::Vowel))
            .or_else(|| find(&CONSONANT_LETTERS, base).map(Letter::Consonant))
            .unwrap_or(Letter::Unknown),
    }
}

fn find<T: Copy>(table: &[(T, &str)], c: char) -> Option<T> {
    table.iter().find(|(_, letters)| letters.contains(c)).map(|&(sound, _)| sound)
}

/// Always the same one for the same character.
fn any_of<T: Copy>(table: &[(T, &str)], c: char) -> T {
    table[(u32::from(c).wrapping_mul(0x9e37_79b9) >> 16) as usize % table.len()].0
}

/// The sound of two vowels together, where it is not that of the first.
fn digraph(first: char, second: char) -> Option<Vowel> {
    match (first, second) {
        ('o', 'o' | 'u') => Some(Vowel::U),
        ('e', 'e' | 'a') => Some(Vowel::I),
        ('i', 'o') => Some(Vowel::O),
        _ => None,
    }
}

fn without_silent_ending(word: &str) -> &str {
    let has_vowel = |stem: &str| stem.contains(|c: char| "aeiouy".contains(c.to_ascii_lowercase()));
    // Each ending, with the letters after which it is sounded.
    let endings = [("e", "aeiou"), ("ed", "aeioudt"), ("es", "aeioucghsxz")];
    let stem = endings.into_iter().find_map(|(ending, sounded_after)| {
        word.strip_suffix(ending).filter(|stem| !stem.ends_with(|c| sounded_after.contains(c)))
    });
    // The "le" of "table" is a syllable, and that of "while" is not.
    let is_syllabic = |stem: &str| {
        stem.strip_suffix('l').is_some_and(|before| !before.ends_with(['a', 'e', 'i', 'o', 'u', 'y', 'l']))
    };
    stem.filter(|stem| has_vowel(stem) && !is_syllabic(stem)).unwrap_or(word)
}

#[cfg(test)]
mod tests {
    use super::Vowel::{A, E, I, O, U};
    use super::*;

    fn vowels(word: &str) -> Vec<Vowel> {
        syllables(word, word.is_ascii()).iter().map(|syllable| syllable.vowel).collect()
    }

    #[test]
    fn words_of_many_scripts_have_their_vowels() {
        let words: [(&str, &[Vowel]); 12] = [
            ("You", &[U]),
            ("late", &[A]),
            ("locked", &[O]),
            ("wanted", &[A, E]),
            ("table", &[A, E]),
            ("the", &[E]),
            ("hmm", &[E]),
            ("Café", &[A, E]),
            ("Привет", &[I, E]),
            ("ありがとう", &[A, I, A, O, U]),
            ("ゲーム", &[E, U]),
            ("안녕하세요", &[A, O, A, E, O]),
        ];
        for (word, wanted) in words {
            assert_eq!(vowels(word), wanted, "{word}");
        }
        assert_eq!([vowels("你好吗").len(), vowels("مرحبا").len(), vowels("42").len()], [3, 2, 2]);
    }

    #[test]
    fn of_several_consonants_the_most_visible_counts() {
        assert_eq!(syllables("splash", true)[0].onset, Some(Consonant::Bilabial));
        assert_eq!(syllables("ash", true)[0].onset, None);
    }
}
