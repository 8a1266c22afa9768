//! The synthesised voice, as a sound of a plain scene.

use std::f64::consts::TAU;

use rigreel::{Encoder, Film};
use serde_json::{Value, json};

use crate::support::sound::*;
use crate::support::*;

fn film_of(sound: Value) -> Value {
    let sound = with_fields(json!({"file": "builtin:babble"}), sound);
    with_fields(base(), json!({"duration": 2, "fps": 1, "audio": [sound]}))
}

/// The first second.
fn heard(sound: Value) -> Vec<f32> {
    let folder = Folder::empty();
    Film::new(&load(&film_of(sound)))
        .frames(0..1)
        .encoder(Encoder::Builtin)
        .write(folder.path("a.mp4"))
        .unwrap();
    unencoded_left_channel(&folder.read("a.mp4"))[..48_000].to_vec()
}

fn between(samples: &[f32], start: f64, end: f64) -> &[f32] {
    &samples[(start * 48e3) as usize..(end * 48e3) as usize]
}

/// The power between these frequencies, in hertz.
fn power(samples: &[f32], band: [u32; 2]) -> f64 {
    let at = |frequency: u32| {
        let phase = |index: usize| TAU * f64::from(frequency) * index as f64 / 48e3;
        let sum = |wave: fn(f64) -> f64| -> f64 {
            samples.iter().enumerate().map(|(index, &level)| f64::from(level) * wave(phase(index))).sum()
        };
        sum(libm::sin) * sum(libm::sin) + sum(libm::cos) * sum(libm::cos)
    };
    (band[0]..band[1]).step_by(25).map(at).sum()
}

#[test]
fn babble_pauses_at_punctuation_and_has_the_vowels_of_its_text() {
    let samples = heard(json!({"text": "Ah. Ee."}));
    let [ah, pause, ee] =
        [(0.08, 0.12), (0.28, 0.6), (0.7, 0.74)].map(|(start, end)| between(&samples, start, end));
    assert!(amplitude(pause) == 0.0 && [ah, ee].iter().all(|vowel| (0.1..0.3).contains(&amplitude(vowel))));
    let (low, high) = ([150, 450], [650, 1400]);
    assert!(power(ah, high) > power(ah, low) && power(ee, low) > 10.0 * power(ee, high));
}

#[test]
fn pitch_multiplies_the_frequency_and_for_sets_the_length() {
    let [low, high] = [1, 2].map(|pitch| heard(json!({"text": "Oo", "pitch": pitch, "for": 0.6})));
    let fundamental = |samples: &[f32]| power(between(samples, 0.2, 0.26), [125, 225]);
    assert!(fundamental(&low) > 30.0 * fundamental(&high));
    assert!(amplitude(between(&low, 0.5, 0.55)) > 0.1 && amplitude(between(&low, 0.6, 1.0)) == 0.0);
}

#[test]
fn babble_needs_a_text_and_is_within_the_limit_of_a_sound() {
    let mistakes = [
        (json!({}), "missing-field"),
        (json!({"text": "Oh", "for": 4000}), "limit"),
        (json!({"text": "Oh", "pitch": 220}), "bad-value"),
    ];
    for (sound, code) in mistakes {
        assert_eq!(codes(&diagnostics_of(try_load(&film_of(sound)))), [code]);
    }
}
