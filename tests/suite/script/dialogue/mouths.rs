//! Each kind of mouth, and blinks.

use rigreel::Scene;
use serde_json::{Value, json};

use super::*;
use crate::support::sound::*;

/// A model in which each morph moves a vertex of its own along Z, by its weight.
fn face(morphs: &[&str]) -> Value {
    let vertices = Vec::from_iter((0..morphs.len() + 3).map(|index| json!([index % 2, index, 0])));
    let offsets = morphs
        .iter()
        .zip(3..)
        .map(|(&name, vertex): (_, usize)| (name, json!({vertex.to_string(): [0, 0, 1]})));
    json!({"model": {"vertices": vertices, "faces": [[0, 1, 2]], "morphs": Value::from_iter(offsets)}})
}

fn weight(scene: &Scene, t: f64, morph: usize) -> f64 {
    vertices(scene, t)[morph + 3][2]
}

#[test]
fn a_jaw_opens_with_the_loudness_at_any_gain_and_shuts_in_a_noisy_pause() {
    let actor = with_fields(head(), json!({"mouth": {"bone": "jaw", "rot": [30, 0, 0]}}));
    for gain in [1.0, 0.02] {
        let voice = wav(2.0, |t| gain * [1.0, 0.03, 0.4, 1.0][(2.0 * t) as usize] * tone(t));
        let scene = saying(actor.clone(), json!({"say": "Ah. Ah.", "voice": "voice.wav"}));
        let scene = Folder::holding("voice.wav", voice).load(&scene).unwrap();
        let [first, loud, quiet, last] = [0.0, 0.25, 1.25, 2.0].map(|t| jaw_degrees(&scene, t));
        assert!(loud > 27.0 && (10.0..20.0).contains(&quiet), "{loud} and {quiet}");
        assert!(first.abs() + last.abs() + greatest(0.56, 0.94, |t| jaw_degrees(&scene, t)) < 1e-9);
    }
}

#[test]
fn vowels_follow_the_text_under_each_convention() {
    let conventions = [
        ["aa", "oh", "ih"],
        ["face/viseme_aa", "face/viseme_O", "face/viseme_I"],
        ["shape3.vrc_v_aa", "shape4.vrc_v_oh", "shape5.vrc_v_ih"],
        ["Fcl_MTH_A", "Fcl_MTH_O", "Fcl_MTH_I"],
    ];
    for names in conventions {
        let scene = load(&saying(face(&names), json!({"say": "Ma. Mo. Mi."})));
        for (vowel, start) in [(0, 0.0), (1, 0.6), (2, 1.2)] {
            let most = [0, 1, 2].map(|morph| greatest(start, start + 0.4, |t| weight(&scene, t, morph)));
            assert!(most[vowel] > 0.8 && most.iter().sum::<f64>() == most[vowel], "{names:?}: {most:?}");
        }
    }
}

#[test]
fn one_morph_opens_for_every_vowel_whether_it_is_found_or_named() {
    let named = with_fields(face(&["talk"]), json!({"mouth": {"morph": "Talk"}}));
    for actor in [face(&["jawOpen"]), named] {
        let scene = load(&saying(actor, json!({"say": "Me. Ma."})));
        let [ee, pause, ah] = [(0.0, 0.3), (0.3, 0.6), (0.6, 0.9)]
            .map(|(from, to)| greatest(from, to, |t| weight(&scene, t, 0)));
        assert!(0.2 < ee && ee < ah && pause == 0.0, "{ee}, {pause} and {ah}");
    }
}

#[test]
fn a_bone_called_jaw_is_found_and_a_model_without_a_mouth_nods() {
    let line = json!({"say": "That was a bad plan."});
    let scene = load(&saying(head(), line.clone()));
    assert!((14.0..18.01).contains(&greatest(0.0, 1.2, |t| jaw_degrees(&scene, t))));

    let jawless: Value = serde_json::from_str(&head().to_string().replace("jaw", "nose")).unwrap();
    let scene = load(&saying(jawless, line));
    let bow = |t| libm::asin(-bone(&scene, t, "chin")[1] / 0.2).to_degrees();
    assert!((3.0..4.1).contains(&greatest(0.0, 1.2, bow)) && bow(scene.duration()).abs() < 1e-9);
}

#[test]
fn a_flipbook_mouth_changes_only_its_own_mesh() {
    let reds = [0, 60, 120, 180].map(|red| [red, 0, 255, 255]);
    let half =
        |name: &str, x: f64| json!({"plane": [1, 2], "rotation": [90, 0, 0], "at": [x, 0, 0], "name": name});
    let model = json!({"parts": [half("lips", -0.5), half("cheek", 0.5)], "flipbook": {"grid": [4, 1]}});
    for (frames, closed, open) in [(json!(3), 0, 120), (json!([3, 1]), 180, 60)] {
        let mouth = json!({"mesh": "lips", "frames": frames});
        let actor =
            json!({"model": model, "texture": data_url(&png(4, &reds)), "unlit": true, "mouth": mouth});
        let scene = saying(actor, json!({"say": "Ma. Ma."}));
        for scene in [load(&scene), load(&expanded(&Folder::empty(), &scene))] {
            let reds = [0.0, 0.13, 0.45, 0.75].map(|t| [16, 48].map(|x| pixel(&scene.draw(t), x, 8)[0]));
            assert_eq!(reds, [[closed, 0], [open, 0], [closed, 0], [open, 0]]);
        }
    }
}

#[test]
fn an_actor_blinks_every_few_seconds_however_long_the_film_is() {
    let scene = with_fields(
        saying(face(&["eyeBlinkLeft", "eyeBlinkRight"]), json!({"wait": 1})),
        json!({"duration": 1000}),
    );
    let scene = load(&scene);
    let shut =
        Vec::from_iter((27_000..27_900).filter(|&frame| weight(&scene, f64::from(frame) / 30.0, 0) > 0.9));
    let blinks = Vec::from_iter(shut.chunk_by(|a, b| b - a == 1));
    assert!((6..=11).contains(&blinks.len()) && blinks.iter().all(|frames| frames.len() <= 3), "{blinks:?}");
    assert!(weight(&scene, f64::from(shut[0]) / 30.0, 1) > 0.9);
}

#[test]
fn the_built_in_figure_gets_a_face_that_talks_and_blinks() {
    let plain =
        expanded(&Folder::empty(), &saying(json!({"model": "builtin:humanoid"}), json!({"say": "Ma."})));
    let actor = &plain["actors"][0];
    assert_eq!(actor["model"], "builtin:humanoid-face");
    let layers = actor["play"].as_array().unwrap();
    assert!(
        ["aa", "blink"]
            .iter()
            .all(|morph| layers.iter().any(|layer| layer["clip"]["morphs"][morph].is_array()))
    );
}

#[test]
fn a_mouth_that_the_model_lacks_is_an_error() {
    let model = json!({"parts": [{"box": 1, "name": "lips"}]});
    let mistakes = [
        (json!({"bone": "jaws"}), "unknown-bone", "/bone"),
        (json!({"morph": "open"}), "unknown-morph", "/morph"),
        (json!({"mesh": "lip", "frames": 2}), "unknown-mesh", "/mesh"),
        (json!({"mesh": "lips"}), "missing-field", ""),
        (json!({"mesh": "lips", "grid": [2, 1], "frames": 3}), "bad-value", "/frames"),
        (json!({"bone": "jaw", "morph": "open"}), "bad-value", ""),
    ];
    for (mouth, code, field) in mistakes {
        let actor = with_fields(head(), json!({"model": model, "mouth": mouth}));
        let found = diagnostics_of(try_load(&saying(actor, json!({"say": "Oh."}))));
        assert_eq!(codes_and_pointers(&found), [(code, Some(format!("/actors/0/mouth{field}").as_str()))]);
    }
}
