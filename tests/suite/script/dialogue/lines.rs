//! How long a line lasts, and the subtitles and sounds that it comes to.

use serde_json::{Value, json};

use super::*;
use crate::support::sound::*;

fn times(entry: &Value) -> [f64; 2] {
    ["t", "until"].map(|key| entry[key].as_f64().unwrap())
}

#[test]
fn a_line_lasts_as_long_as_its_voice_or_its_text_or_its_for() {
    let folder = Folder::holding("voice.wav", wav(0.5, tone));
    let script = json!([
        {"who": "a", "say": "Oh.", "voice": "voice.wav", "t": 0},
        {"say": "No."},
        {"say": "You said that you would come at six."},
        {"say": "Ты сказал, что придёшь в шесть."},
        {"say": "你说你六点会来。"},
        {"say": "Later.", "for": 4},
    ]);
    let plain = expanded(&folder, &with_fields(saying(head(), json!({})), json!({"script": script})));
    let spans = plain["subtitles"].as_array().unwrap().iter().map(times);
    let lengths = Vec::from_iter(spans.map(|[t, until]| ((until - t) * 100.0).round() / 100.0));
    assert_eq!([lengths[0], lengths[1], lengths[5]], [0.5, 1.2, 4.0]);
    assert!(lengths[2..5].iter().all(|seconds| (1.6..3.0).contains(seconds)), "{lengths:?}");
    assert_eq!(plain["audio"].as_array().unwrap().len(), 1);
    assert_eq!(plain["audio"][0]["file"], "voice.wav");
}

#[test]
fn the_second_subtitle_of_a_line_waits_for_the_voice() {
    let folder =
        Folder::holding("voice.wav", wav(3.0, |t| if (1.5..2.0).contains(&t) { 0.0 } else { tone(t) }));
    let text = "I told you not to come here at all. I told you not to come here at all.";
    let plain = expanded(&folder, &saying(head(), json!({"say": text, "voice": "voice.wav"})));
    let [first, second] = [0, 1].map(|index| &plain["subtitles"][index]);
    assert_eq!([&first["text"], &second["text"]], [&text[..35], &text[36..]]);
    assert!((1.95..2.05).contains(&times(second)[0]), "{second}");
    assert_eq!([times(first), times(second)], [[0.0, times(second)[0]], [times(first)[1], 3.0]]);
}

#[test]
fn for_cuts_a_voice_off_with_a_note_and_hurries_babble() {
    let folder = Folder::holding("voice.wav", wav(1.0, tone));
    let scene = saying(head(), json!({"say": "But I", "voice": "voice.wav", "for": 0.5}));
    assert_noted(&folder.load(&scene).unwrap(), "`for` cuts off the line's voice, which lasts 1 s");
    assert_eq!(times(&expanded(&folder, &scene)["audio"][0]), [0.0, 0.5]);

    let scene =
        saying(head(), json!({"say": "This is far too long for one second.", "voice": "babble", "for": 1}));
    assert!((0.8..1.0).contains(&expanded(&folder, &scene)["audio"][0]["for"].as_f64().unwrap()));
}

#[test]
fn actors_babble_at_their_own_pitches() {
    let actor = |name: &str, x: u32| {
        with_fields(head(), json!({"name": name, "voice": "babble", "position": [x, 0, 0]}))
    };
    let actors = [actor("a", 0), actor("b", 1), with_fields(actor("c", 2), json!({"pitch": 3}))];
    let script = ["a", "b", "c"].map(|who| json!({"who": who, "say": "Hello."}));
    let scene = with_fields(face_on(head()), json!({"actors": actors, "script": script}));
    let audio = expanded(&Folder::empty(), &scene)["audio"].take();
    assert_eq!([&audio[0]["file"], &audio[0]["text"]], ["builtin:babble", "Hello."]);
    let [a, b, c] = [0, 1, 2].map(|index| audio[index]["pitch"].as_f64().unwrap());
    assert!(a / b > 1.3 && c == 3.0, "{audio}");
}

#[test]
fn a_voice_that_cannot_be_read_is_one_error_at_its_field() {
    let folder = Folder::holding("noise.wav", "not a sound");
    for (voice, code) in [("noise.wav", "bad-sound"), ("absent.wav", "missing-file")] {
        let found = diagnostics_of(folder.load(&saying(head(), json!({"say": "Oh.", "voice": voice}))));
        assert_eq!(codes_and_pointers(&found), [(code, Some("/script/0/voice"))]);
    }
}

#[test]
fn a_line_may_have_no_words_or_no_time() {
    for beat in [json!({"say": ""}), json!({"say": "..."}), json!({"say": "Oh no.", "for": 1e-6})] {
        let scene = load(&saying(with_fields(head(), json!({"voice": "babble"})), beat));
        assert!(greatest(0.01, 0.5, |t| jaw_degrees(&scene, t)) < 1e-9);
    }
}
