//! What users stored with an earlier release still opens whole.
//!
//! `tests/formats` is frozen: a new field gets a new scene there. Beside each scene with no default values, `golden/`
//! has its frames, and `recorded/` has its frame count, its diagnostics' codes, a hash of its sound and its poses.

use std::collections::BTreeSet;

use rigreel::{Golden, Picture, Scene};
use serde_json::{Value, json};

use crate::support::frozen::*;
use crate::support::*;

/// The times of the stored frames and poses of the scenes with no default values, in seconds.
const TIMES: [f64; 5] = [0.0, 0.375, 0.75, 1.0, 1.375];

/// The fields that say what a thing is, and have no effect on the film.
const LABELS: [&str; 13] = [
    "actor.format",
    "autoSkeleton.format",
    "camera.format",
    "camera.name",
    "emitter.name",
    "light.name",
    "model.format",
    "motion.format",
    "motion.name",
    "scene.format",
    "scene.name",
    "skeleton.format",
    "skeleton.name",
];

#[test]
fn each_frozen_scene_loads_without_a_diagnostic_and_draws_its_stored_frames() {
    for name in WITH_DEFAULTS.into_iter().chain(NO_DEFAULTS.iter().copied()) {
        let path = frozen_path(name);
        let scene = Scene::load(&path).unwrap();
        assert_eq!(codes(scene.diagnostics()), [""; 0], "{name}");
        let stored = path.with_file_name("golden").join(path.file_stem().unwrap());
        let frames = Golden::new(&scene, stored).compare().unwrap();
        for frame in &frames {
            assert!(frame.passed(), "{name} {frame}");
        }
        if NO_DEFAULTS.contains(&name) {
            assert_eq!(Vec::from_iter(frames.iter().map(|frame| frame.time())), TIMES, "{name}");
        }
    }
}

/// The mixed sound before any encoding, which a shard keeps after its marker and a line of JSON.
fn unencoded_sound(shard: &[u8]) -> &[u8] {
    let marker = b"rigreel part 1\n";
    let after_marker = &shard[position_of(marker, shard) + marker.len()..];
    &after_marker[position_of(b"\n", after_marker) + 1..]
}

/// What the binary now gives for a scene that loads, in the form of the files in `recorded/`.
fn record(folder: &Folder, file: &str) -> Value {
    let report = folder.succeed(&format!("check {file} --json")).json();
    let codes =
        Value::from_iter(report["diagnostics"].as_array().unwrap().iter().map(|found| found["code"].clone()));
    folder.succeed(&format!("render {file} --shard 1/1 --encoder builtin -o shard.mp4"));
    let shard = folder.read("shard.mp4");
    let sound = unencoded_sound(&shard);
    let poses = TIMES.map(|t| positions_of(folder.succeed(&format!("pose {file} --at {t}")).json()));
    let frame_count = &report["summary"]["frames"];
    json!({"frameCount": frame_count, "diagnostics": codes, "sound": {"bytes": sound.len(), "crc32": crc32fast::hash(sound)}, "poses": poses})
}

/// A new scene has no record yet. `actual` is then stored, and the test fails so that someone looks at it.
fn stored_record(name: &str, actual: &Value) -> Value {
    let (format, scene) = name.split_once('/').unwrap();
    let file = format!("tests/formats/{format}/recorded/{scene}.json");
    let path = repository(&file);
    if !path.exists() {
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, actual.to_string().replace(r#"{"t":"#, "\n{\"t\":") + "\n").unwrap();
        panic!("{file} was missing, and has been written; check it, and run the test again");
    }
    serde_json::from_str(&read_text(&file)).unwrap()
}

#[test]
fn each_scene_with_no_defaults_has_its_recorded_length_diagnostics_sound_and_poses() {
    let folder = copy_of_formats();
    for name in NO_DEFAULTS {
        let actual = record(&folder, &format!("{name}.json"));
        let stored = stored_record(name, &actual);
        for key in ["frameCount", "diagnostics", "sound", "poses"] {
            assert_eq!(actual[key], stored[key], "the {key} of {name}");
        }
    }
}

#[test]
fn the_scenes_with_no_defaults_use_every_field() {
    let schema = Schema::new();
    let mut unused = schema.fields();
    assert!(unused.len() > 250);
    for name in NO_DEFAULTS {
        for field_use in schema.uses_in(&frozen_json(name)) {
            unused.remove(&field_use.field);
        }
    }
    assert_eq!(unused, BTreeSet::new());
}

/// Deletes each use of each field in turn. A scene that no longer loads counts as changed.
fn assert_only_labels_can_be_deleted(name: &str) {
    let folder = copy_of_formats();
    let file = format!("{name}.json");
    let original = frozen_json(name);
    let frames: [Picture; 5] = {
        let scene = folder.open(&file).unwrap();
        TIMES.map(|t| scene.draw(t))
    };
    // Taken afresh, so that a change in the library cannot pass for the effect of a deletion.
    let original_record = record(&folder, &file);

    let uses = Schema::new().uses_in(&original);
    assert!(uses.len() >= original.as_object().unwrap().len());
    let mut failures = Vec::new();
    for FieldUse { field, object, key } in uses {
        let mut reduced = original.clone();
        reduced.pointer_mut(&object).unwrap().as_object_mut().unwrap().shift_remove(&key).unwrap();
        folder.write(&file, reduced.to_string());
        let has_same_frames = folder
            .open(&file)
            .is_ok_and(|scene| TIMES.iter().zip(&frames).all(|(&t, frame)| scene.draw(t) == *frame));
        let is_unchanged = has_same_frames && record(&folder, &file) == original_record;
        if is_unchanged != LABELS.contains(&field.as_str()) {
            let effect = if is_unchanged { "has no effect" } else { "is a label, but has an effect" };
            failures.push(format!("{object}/{key} {effect}"));
        }
    }
    assert!(failures.is_empty(), "in {name}:\n{}", failures.join("\n"));
}

#[test]
fn every_field_of_each_scene_with_no_defaults_has_an_effect() {
    std::thread::scope(|scope| {
        for &name in NO_DEFAULTS {
            scope.spawn(move || assert_only_labels_can_be_deleted(name));
        }
    });
}
