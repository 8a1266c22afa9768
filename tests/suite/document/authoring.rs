//! Shorthand for authors: `parts`, mirroring, the built-in figure, `new`, `schema` and the guide.

use rigreel::Loader;
use serde_json::{Value, json};

use crate::support::*;

fn scene_of_parts(parts: Value) -> Value {
    face_on(json!({"model": {"parts": parts}}))
}

#[test]
fn each_part_has_its_size_and_place() {
    for (part, low, high) in [
        (json!({"box": [1, 2, 3], "at": [0, 1, 0]}), [-0.5, 0.0, -1.5], [0.5, 2.0, 1.5]),
        (json!({"box": [1, 2, 3], "rotation": [90, 0, 0]}), [-0.5, -1.5, -1.0], [0.5, 1.5, 1.0]),
        (json!({"box": 1, "taper": [3, 0]}), [-1.5, -0.5, -0.5], [1.5, 0.5, 0.5]),
        (json!({"cylinder": [1, 4]}), [-1.0, -2.0, -1.0], [1.0, 2.0, 1.0]),
        (json!({"sphere": 2}), [-2.0; 3], [2.0; 3]),
        (json!({"plane": [2, 4], "at": [3, 1, 0], "mirror": true}), [-4.0, 1.0, -2.0], [4.0, 1.0, 2.0]),
    ] {
        let [got_low, got_high] = extent(&vertices(&load(&scene_of_parts(json!([part]))), 0.0));
        assert_near(got_low, low);
        assert_near(got_high, high);
    }
}

#[test]
fn solids_and_their_mirror_images_face_outward() {
    for shape in [json!({"box": 0.4}), json!({"cylinder": [0.2, 0.4], "sides": 3}), json!({"sphere": 0.2})] {
        for taper in [json!(1), json!(0), json!([0, 2])] {
            let part = edit(
                shape.clone(),
                &[("/taper", taper), ("/at", json!([0.5, 0, 0])), ("/mirror", json!(true))],
            );
            let scene = scene_of_parts(json!([part]));
            let [single, double] = [false, true].map(|is_double| {
                let edits =
                    [("/actors/0/model/doubleSided", json!(is_double)), ("/world/ambient", json!(0.2))];
                load(&edit(scene.clone(), &edits))
            });
            assert!(single.draw(0.0).rgba() == double.draw(0.0).rgba(), "{scene}");
            assert_eq!(codes(single.review().diagnostics()), [""; 0], "{scene}");
        }
    }
}

#[test]
fn a_part_takes_its_colour_and_its_rectangle_of_the_texture() {
    let part = |x: f64, uv: Value| json!({"box": [1, 1, 0.01], "at": [x, 0, 0], "uv": uv, "color": "#0ff"});
    let scene = scene_of_parts(json!([part(-0.5, json!([0, 0, 0.5, 1])), part(0.5, json!([0.5, 0, 1, 1]))]));
    let texture = data_url(&png(2, &[[255, 255, 0, 255], [255, 0, 255, 255]]));
    let picture = load(&edit(scene, &[("/actors/0/texture", json!(texture))])).draw(0.0);
    assert_eq!(
        [2, 30, 34, 62].map(|x| pixel(&picture, x, 32)),
        [[0, 255, 0], [0, 255, 0], [0, 0, 255], [0, 0, 255]]
    );
}

#[test]
fn mistakes_in_shorthand_have_a_place() {
    let part = "/actors/0/model/parts/0";
    for (pointer, value, code, place) in [
        (part, json!({"at": [0, 0, 0]}), "missing-field", part),
        (part, json!({"box": 1, "sphere": 1}), "bad-value", part),
        (part, json!({"box": [1, 2]}), "wrong-length", "/box"),
        (part, json!({"sphere": -1}), "bad-value", "/sphere"),
        (part, json!({"sphere": 1, "sides": 2}), "bad-value", "/sides"),
        (part, json!({"box": 1, "bone": "amr_l"}), "unknown-bone", "/bone"),
        ("/actors/0/skeleton/bones/0/mirror", json!(true), "bad-value", "/mirror"),
        ("/actors/0/animation/tracks/arm_r/mirror", json!("amr_l"), "bad-value", "/mirror"),
        ("/actors/0", json!({"model": "builtin:human"}), "missing-file", "/model"),
    ] {
        let found = diagnostics_of(try_load(&edit(flapping(0.0), &[(pointer, value)])));
        assert_eq!(codes(&found), [code], "{found}");
        assert!(found.iter().all(|diagnostic| diagnostic.pointer().unwrap().ends_with(place)), "{found}");
    }
}

/// An actor whose left arm has uneven keys in every channel, and whose right arm mirrors them.
fn flapping(phase: f64) -> Value {
    let start = json!({"rot": [10, 20, 30], "pos": [0.1, 0, 0], "scale": 1});
    let keys = json!([start, {"t": 0.3, "rot": [-40, 70, 5], "pos": [0, 0.2, 0.3], "scale": 2, "ease": "in"}, edit(start.clone(), &[("/t", json!(2))])]);
    face_on(json!({
        "model": {"parts": [{"box": [1, 0.2, 0.3], "at": [1, 0, 0.1], "bone": "arm_l", "mirror": true}]},
        "skeleton": {"bones": [{"name": "body", "head": [0, 0, 0]}, {"name": "arm_l", "parent": "body", "head": [0.5, 0, 0], "mirror": true}]},
        "animation": {"tracks": {"arm_r": {"mirror": "arm_l", "phase": phase}, "arm_l": keys}},
    }))
}

#[test]
fn a_mirrored_track_is_the_same_motion_across_x_and_later() {
    for phase in [0.0, 0.5, 0.2, -0.25] {
        let scene = load(&flapping(phase));
        for t in (0..20).map(|step| 2.0 + 0.13 * f64::from(step)) {
            let left = vertices(&scene, t);
            let right = vertices(&scene, t + 2.0 * phase);
            for (&[x, y, z], &mirrored) in left[..8].iter().zip(&right[8..]) {
                assert_near(mirrored, [-x, y, z]);
            }
        }
    }
}

#[test]
fn the_built_in_figure_has_its_bones_and_four_seamless_clips() {
    for clip in ["idle", "walk", "run", "wave"] {
        let scene = Loader::new().strict(true).clip(clip).load(["builtin:humanoid"]).unwrap();
        let start = vertices(&scene, 0.0);
        let end = vertices(&scene, scene.duration() - 1e-7);
        for (&start, end) in start.iter().zip(end) {
            assert_near(start, end);
        }
        let lowest = (0..40).map(|n| extent(&vertices(&scene, scene.duration() * f64::from(n) / 40.0))[0][1]);
        assert!(lowest.reduce(f64::min).unwrap().abs() < 0.01, "{clip}");
        assert!(
            ["hips", "spine", "chest", "head", "thigh_l"].iter().all(|name| bone(&scene, 0.0, name)[1] > 0.7)
        );
    }
}

#[test]
fn a_built_in_clip_plays_on_another_figure() {
    let [model, skeleton] =
        ["model", "skeleton"].map(|part| repository(&format!("scenes/parts/{part}.json")));
    let scene = load(
        &json!({"actors": [{"model": model, "skeleton": skeleton, "animation": "builtin:humanoid#wave"}]}),
    );
    assert!(bone(&scene, 0.3, "hand_r")[1] > 1.5);
    assert!(bone(&scene, 0.3, "hand_l")[1] < 1.0);
}

#[test]
fn new_writes_a_short_scene_that_needs_no_other_file() {
    let folder = Folder::empty();
    folder.run("new").expect(0, "rigreel render scene.json");
    let text = String::from_utf8(folder.read("scene.json")).unwrap();
    assert!(text.lines().count() <= 32);
    assert!(text.contains("//"));
    folder.succeed("check scene.json --strict --deny all");
    folder.succeed("render scene.json --to 0.2 --size 64x48");
    let scene = folder.open("scene.json").unwrap();
    assert!(bone(&scene, 4.0, "hips")[2] - bone(&scene, 0.0, "hips")[2] > 2.0);

    folder.write("mine.json", "kept");
    folder.run("new mine").expect(1, "exists already");
    assert_eq!(folder.read("mine.json"), b"kept");
    folder.succeed("new shots/v1.2");
    assert_eq!(folder.list("shots"), ["v1.2.json"]);
}

#[test]
fn completions_name_the_commands_and_their_options() {
    let folder = Folder::empty();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = String::from_utf8(folder.succeed(&format!("completions {shell}")).stdout).unwrap();
        assert!(script.contains("sprites"), "{shell}");
        assert!(script.contains("elevation"), "{shell}");
    }
    folder.run("completions dos").expect(2, "bash");
}

fn schema() -> Value {
    Folder::empty().succeed("schema").json()
}

const GUIDE: &str = include_str!("../../../docs/guide.md");

#[test]
fn every_field_is_described_in_the_schema_and_named_in_the_guide() {
    let schema = schema();
    let objects = schema["definitions"].as_object().unwrap().values().chain([&schema]);
    for (name, field) in objects.filter_map(|object| object["properties"].as_object()).flatten() {
        assert!(field["description"].as_str().unwrap().ends_with('.'), "{name}");
        assert!(GUIDE.contains(&format!("`{name}`")), "{name}");
    }
}

#[test]
fn the_guides_scenes_are_faultless_and_the_duck_is_short() {
    for block in GUIDE.split("```json").skip(1) {
        let scene = Loader::new().load_text(block.split("```").next().unwrap(), "guide.json").unwrap();
        assert_eq!(scene.review().diagnostics().to_string(), "");
    }
    assert!(include_str!("../../../scenes/duck.json").lines().count() < 60);
}

#[test]
fn the_built_in_figure_can_be_imported_to_edit() {
    let folder = Folder::empty();
    folder.succeed("import builtin:humanoid --clip run -o mine.json");
    let original = Loader::new().clip("run").load(["builtin:humanoid"]).unwrap();
    let copy = folder.open("mine.json").unwrap();
    assert!(original.draw(0.23) == copy.draw(0.23));
}
