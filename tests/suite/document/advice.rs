//! The advice that loading gives is followed, and the diagnostic must then go.

use rigreel::{Diagnostics, Loader};
use serde_json::{Value, json};

use super::codes::{INPUTS, folder_for_inputs};
use crate::support::sound::{tone, wav};
use crate::support::*;

const LEG: &str = r#"{"bones": [{"name": "hips", "head": [0, 1, 0]},
    {"name": "thigh_l", "parent": "hips", "head": [0.1, 1, 0], "mirror": true},
    {"name": "shin_l", "parent": "thigh_l", "head": [0.1, 0.5, 0.05], "mirror": true},
    {"name": "foot_l", "parent": "shin_l", "head": [0.1, 0.05, 0], "tail": [0.1, 0, 0.2], "mirror": true}]}"#;
const LEG_MODEL: &str = r#"{"parts": [{"box": [0.1, 0.1, 0.2], "at": [0.1, 0.05, 0.05], "bone": "foot_l", "mirror": true},
    {"box": 0.2, "at": [0, 1, 0], "bone": "hips"}]}"#;

/// For the input of each code: words of its help, and the text that following it replaces, with the new text.
#[rustfmt::skip]
const CURES: &[(&str, &str, &str, &str)] = &[
    ("ambiguous-look", "`actor1/root`", r#""root""#, r#""actor1/root""#),
    ("attach-cycle", "remove one `attach`", r#", "attach": "a""#, ""),
    ("bad-font", "TrueType", r#""a"}], "font": "words.txt""#, r#""H"}], "font": "letters.ttf""#),
    ("bad-model", "cut short", "{", "{ OFFSET 0 0 0 CHANNELS 1 Xposition End Site { OFFSET 0 1 0 } }\nMOTION\nFrames: 1\nFrame Time: 1\n0\n"),
    ("bad-sound", "WAV", "words.txt", "tone.wav"),
    ("bad-texture", "PNG", "words.txt", "dot.png"),
    ("bone-cycle", r#"`"parent": null`"#, r#""parent": "a""#, r#""parent": null"#),
    ("cannot-act", "add a `take`", r#"{"put""#, r#"{"take": "box"}, {"put""#),
    ("cannot-rig", "a `skeleton` with `bones`", r#""auto""#, r#""bone.json""#),
    ("colour-range", "[1.000, 0.502, 0.000]", "[255, 128, 0]", "[1.000, 0.502, 0.000]"),
    ("face-index", "from 0 to 1", "[0, 1, 2]", "[0, 1, 1]"),
    ("left-out", "faces", "lines.obj", "faces.obj"),
    ("missing-field", r#"{"box": [1, 2, 1], "at": [0, 1, 0]}"#, r#"{"at": [0, 0, 0]}"#, r#"{"box": [1, 2, 1], "at": [0, 1, 0]}"#),
    ("missing-glyph", "`font`", r#""猫"}]"#, r#""H"}], "font": "letters.ttf""#),
    ("no-direction", "move `pos`", r#""pos": [0, 0, 3]"#, r#""pos": [0, 0, 9]"#),
    ("no-feet", "a thigh, a shin and a foot", r#""box.json", "skeleton": "bone.json""#, r#""feet.json", "skeleton": "legs.json""#),
    ("no-floor", "over a prop", "}]}", r#"}], "props": [{"model": "floor.json"}]}"#),
    ("no-route", r#"`"solid": false`"#, r#""scale": 5"#, r#""scale": 5, "solid": false"#),
    ("no-uvs", "`uvs`", r#""faces""#, r#""uvs": [[0, 0], [1, 0], [0, 1]], "faces""#),
    ("not-a-scene", "`props`", r#""dependencies": {}"#, r#""props": [{"model": "box.json"}]"#),
    ("on-the-spot", r#"`"rootMotion": true`"#, r#""loop""#, r#""rootMotion": true, "loop""#),
    ("outside-root", "inside that folder", "../box.json", "box.json"),
    ("repeated-bone", "its own name", r#""a", "head": [0, 1, 0]"#, r#""b", "head": [0, 1, 0]"#),
    ("repeated-key", "remove one", r#""box": 1, "#, ""),
    ("skeleton-fit", "multiplied by 0.02 and then moved by [0, -0.5, 0]", r#"[0, 0, 0]}, {"name": "b", "head": [0, 50, 0]"#, r#"[0, -0.5, 0]}, {"name": "b", "head": [0, 0.5, 0]"#),
    ("syntax", "closing bracket", "[", "[]}"),
    ("time-cycle", "move this one down", r#"{"wait": 1, "t": "b.end"}, {"wait": 2, "name": "b"}"#, r#"{"wait": 2, "name": "b"}, {"wait": 1, "t": "b.end"}"#),
    ("too-many-weights", "four largest", r#", "e": 1"#, ""),
    ("unknown-beat", "`first`", "last.end", "first.end"),
    ("unknown-clip", "`walk`", "swim", "walk"),
    ("unknown-entity", "`Chair:red:Down`", "Table", "Chair:red:Down"),
    ("unknown-field", "`unlit`", r#""weight": 2"#, r#""unlit": true"#),
    ("unknown-look", "`prop1`", "nobody", "prop1"),
    ("unknown-marker", "`markers`", r#""props""#, r#""markers": [{"name": "door", "position": [0, 0, 0]}], "props""#),
    ("unknown-mesh", "no named meshes", r#", "hide": "lid""#, ""),
    ("unknown-morph", "morphs", r#""box.json""#, r#"{"vertices": [[0, 0, 0], [1, 0, 0], [0, 1, 0]], "faces": [[0, 1, 2]], "morphs": {"smile": {"0": [0, 0, 1]}}}"#),
    ("unknown-parent", "`null`", r#""b""#, "null"),
    ("unmatched-bone", "`root`", "tail", "root"),
    ("unsupported", "glTF 2.0", r#""1.0"}, "nodes": []"#, r#""2.0"}, "nodes": []"#),
    ("url", "its file name", "https://example.com/", ""),
    ("wrong-count", "one for each face", r#", "blue""#, ""),
];

/// Their advice is about the command line or the program, and not about the file.
const CURED_OUTSIDE_THE_FILE: [&str; 2] = ["newer-format", "several-clips"];

fn folder_with_cures() -> Folder {
    let folder = folder_for_inputs();
    folder.write("letters.ttf", std::fs::read(repository("tests/formats/1/two-letters.ttf")).unwrap());
    folder.write("tone.wav", wav(0.1, tone));
    folder.write("faces.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    folder.write("legs.json", LEG);
    folder.write("feet.json", LEG_MODEL);
    folder
}

fn diagnostics_with(loader: Loader, folder: &Folder, text: &str) -> Diagnostics {
    folder.write("input", text);
    diagnostics_of(loader.root(folder.path("")).load([folder.path("input")]))
}

#[test]
fn following_each_codes_help_cures_its_input() {
    let folder = folder_with_cures();
    for &(code, text) in INPUTS.iter().filter(|(code, _)| !CURED_OUTSIDE_THE_FILE.contains(code)) {
        let before = diagnostics_with(Loader::new(), &folder, text);
        let help = before.iter().find(|diagnostic| diagnostic.code() == code).and_then(|found| found.help());
        let Some(&(_, words, old, new)) = CURES.iter().find(|cure| cure.0 == code) else {
            assert_eq!(help, None, "the help of {code} is not followed");
            continue;
        };
        assert!(before.to_string().contains(words) && text.contains(old), "{code}: {before}");
        let after = diagnostics_with(Loader::new(), &folder, &text.replacen(old, new, 1));
        assert!(!codes(&after).contains(&code), "{code}: {after}");
    }
}

#[test]
fn choosing_a_clip_ends_the_note_about_several() {
    let folder = folder_with_cures();
    let (_, text) = INPUTS.iter().find(|(code, _)| *code == "several-clips").unwrap();
    assert!(first_of(&diagnostics_with(Loader::new(), &folder, text)).help().unwrap().contains("--clip"));
    assert_eq!(diagnostics_with(Loader::new().clip("clip1"), &folder, text).to_string(), "");
}

fn figure(fields: Value) -> Value {
    json!({"actors": [with_fields(json!({"name": "ann", "model": "builtin:humanoid"}), fields)]})
}

fn in_scene(fields: Value) -> Value {
    with_fields(figure(json!({})), fields)
}

#[test]
fn writing_what_is_suggested_leaves_nothing_to_say() {
    let folder = folder_with_cures();
    let eased = |ease: &str| figure(json!({"path": [{"pos": [0, 0, 0], "ease": ease}]}));
    for (scene, wrong, meant) in [
        (eased("easeInOut"), "easeInOut", "smooth"),
        (eased("ease-in-out"), "ease-in-out", "smooth"),
        (eased("EASE_IN_OUT_QUAD"), "EASE_IN_OUT_QUAD", "smooth"),
        (eased("sine.inOut"), "sine.inOut", "smooth"),
        (eased("easeInCubic"), "easeInCubic", "in"),
        (eased("ease-out"), "ease-out", "out"),
        (eased("CONSTANT"), "CONSTANT", "step"),
        (eased("lineer"), "lineer", "linear"),
        (figure(json!({"aim": [{"bone": "head", "to": [0, 1, 2]}]})), "to", "at"),
        (figure(json!({"reach": [{"bone": "hand_l", "at": [0, 1, 0]}]})), "at", "to"),
        (figure(json!({"play": [{"clip": "walk", "repeat": true}]})), "repeat", "loop"),
        (figure(json!({"play": [{"animation": "walk"}]})), "animation", "clip"),
        (figure(json!({"clip": "walk"})), "clip", "animation"),
        (figure(json!({"path": [{"rotationY": 90}]})), "rotationY", "rotY"),
        (figure(json!({"skeleton": "atuo"})), "atuo", "auto"),
        (figure(json!({"animation": "wlak"})), "wlak", "walk"),
        (figure(json!({"aim": [{"bone": "haed", "at": [0, 1, 2]}]})), "haed", "head"),
        (in_scene(json!({"audio": [{"path": "tone.wav"}]})), "path", "file"),
        (in_scene(json!({"music": "tone.wav"})), "music", "audio"),
        (in_scene(json!({"audio": "tome.wav"})), "tome.wav", "tone.wav"),
        (in_scene(json!({"subtitles": [{"text": "a", "end": 1}]})), "end", "until"),
        (in_scene(json!({"world": {"color": "red"}})), "color", "background"),
        (in_scene(json!({"camera": {"keys": [{"pos": [0, 1, 4], "look": "anm"}]}})), "anm", "ann"),
        (json!({"parts": [{"box": 1, "position": [0, 1, 0]}]}), "position", "at"),
    ] {
        let before = diagnostics_of(folder.load(&scene));
        assert_eq!(before.iter().find_map(|diagnostic| diagnostic.suggestion()), Some(meant), "{before}");
        let text = scene.to_string().replace(&format!("\"{wrong}\""), &format!("\"{meant}\""));
        assert_eq!(diagnostics_with(Loader::new(), &folder, &text).to_string(), "", "{text}");
    }
}

#[test]
fn a_misplaced_field_is_sent_where_it_has_the_effect_that_was_meant() {
    for (wrong, help, right) in [
        (
            in_scene(json!({"camera": {"pos": [0, 1, 4]}})),
            "it belongs inside `keys`",
            in_scene(json!({"camera": {"keys": [{"pos": [0, 1, 4]}]}})),
        ),
        (
            in_scene(json!({"camera": {"target": "ann"}})),
            "it belongs inside `keys`, as `look`",
            in_scene(json!({"camera": {"keys": [{"look": "ann"}]}})),
        ),
        (
            in_scene(json!({"size": [64, 64]})),
            "it belongs inside `camera`",
            in_scene(json!({"camera": {"size": [64, 64]}})),
        ),
        (
            in_scene(json!({"subtitles": [{"t": 0.1, "duration": 0.2, "text": "a"}]})),
            "give the time at which it ends: `\"until\": 0.3`",
            in_scene(json!({"subtitles": [{"t": 0.1, "until": 0.3, "text": "a"}]})),
        ),
        (
            figure(json!({"play": [{"clip": "walk", "duration": 2}]})),
            "a clip plays until the next entry's `t`",
            figure(json!({"play": [{"clip": "walk"}, {"t": 2, "clip": "idle"}]})),
        ),
        (
            figure(json!({"path": [{"pos": [0, 0, 0], "duration": 2}]})),
            "a key lasts until the next key's `t`",
            figure(json!({"path": [{"pos": [0, 0, 0]}, {"t": 2, "pos": [0, 0, 1]}]})),
        ),
    ] {
        assert_eq!(first_of(load(&wrong).diagnostics()).help(), Some(help));
        assert_eq!(load(&right).diagnostics().to_string(), "");
    }
}
