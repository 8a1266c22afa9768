//! What loading says about a clip that is not there, and about tracks that an actor has no use for.

use rigreel::Diagnostics;
use serde_json::{Value, json};

use crate::support::*;

/// The built-in figure written in place, without its clips.
fn figure() -> Value {
    let figure: Value = serde_json::from_str(&read_text("src/builtin/humanoid.json")).unwrap();
    json!({"name": "ann", "model": figure["model"], "skeleton": figure["skeleton"]})
}

fn playing(folder: &Folder, actor: Value, clip: &str) -> Diagnostics {
    diagnostics_of(folder.load(&face_on(with_fields(actor, json!({"animation": clip})))))
}

#[test]
fn a_bare_name_is_an_unknown_clip_and_its_help_names_what_would_play() {
    let folder = Folder::holding("nod.json", r#"{"tracks": {"head": [{"rot": [20, 0, 0]}]}}"#);
    folder.write("scene.json", "{}");
    let stick =
        json!({"name": "ann", "model": card(), "skeleton": {"bones": [{"name": "a", "head": [0, 0, 0]}]}});
    let with_clip = |name: &str| with_fields(figure(), json!({"clips": {name: "nod.json"}}));
    let listing =
        |name: &str| format!("did you mean `{name}`? the clips of `ann`, numbered from 0, are `{name}`");
    for (actor, clip, help) in [
        (figure(), "walk", "did you mean `builtin:humanoid#walk`? `ann` has no clips".to_owned()),
        (figure(), "wlak", "did you mean `builtin:humanoid#walk`? `ann` has no clips".to_owned()),
        (figure(), "nod", "did you mean `nod.json`? `ann` has no clips".to_owned()),
        (figure(), "scene", "`ann` has no clips".to_owned()),
        (stick, "walk", "`ann` has no clips".to_owned()),
        (with_clip("walk"), "wlak", listing("walk")),
        (with_clip("catwalk"), "walk", listing("catwalk") + "; it can also play `builtin:humanoid#walk`"),
        (
            json!({"name": "ann", "model": card()}),
            "run",
            r#"`ann` has no clips; with `"skeleton": "auto"`, a humanoid can play `builtin:humanoid#run`"#
                .to_owned(),
        ),
    ] {
        let found = playing(&folder, actor.clone(), clip);
        assert_eq!((codes(&found), first_of(&found).help()), (vec!["unknown-clip"], Some(help.as_str())));
        if let Some(meant) = first_of(&found).suggestion() {
            assert_eq!(playing(&folder, actor, meant).to_string(), "");
        }
    }
}

#[test]
fn a_name_with_an_ending_or_a_folder_is_a_missing_file() {
    for clip in ["walk.bvh", "walk.anim", "clips/walk", "pack#walk"] {
        assert_eq!(codes(&playing(&Folder::empty(), figure(), clip)), ["missing-file"], "{clip}");
    }
}

#[test]
fn a_clip_that_names_itself_gets_a_note() {
    let actor = json!({"model": "builtin:humanoid", "clips": {"walk": "walk"}, "animation": "walk"});
    assert_noted(&load(&face_on(actor)), "names itself");
}

#[test]
fn needless_tracks_get_one_short_note_for_all_the_clips_of_a_crowd() {
    let fingers = ["index_l", "middle_l", "ring_l", "thumb_l"];
    let mut bones = figure()["skeleton"]["bones"].take();
    let list = bones.as_array_mut().unwrap();
    let wrist = list.iter().find(|bone| bone["name"] == "hand_l").unwrap()["head"].clone();
    for name in fingers {
        let head = json!([wrist[0], wrist[1].as_f64().unwrap() - 0.08, wrist[2]]);
        list.push(json!({"name": name, "parent": "hand_l", "head": head}));
    }
    let folder = Folder::empty();
    for (file, moved) in [("grip0.json", &fingers[..3]), ("grip1.json", &fingers[1..])] {
        let tracks = Value::from_iter(moved.iter().map(|&name| (name, json!([{"rot": [10, 0, 0]}]))));
        folder.write(file, json!({"skeleton": {"bones": bones}, "tracks": tracks}).to_string());
    }
    let play = json!([{"clip": "grip0.json"}, {"t": 1, "clip": "grip1.json"}]);
    let actors = ["ann", "bob"].map(|name| json!({"name": name, "model": "builtin:humanoid", "play": play}));
    let scene = folder.load(&json!({"actors": actors})).unwrap();
    assert_noted(&scene, "no bone of `ann` follows `index_l` or 3 other tracks");
    assert_eq!(codes(scene.diagnostics()), ["unmatched-bone"]);
    assert_eq!(scene.diagnostics().unmatched_bones().len(), 12);
}
