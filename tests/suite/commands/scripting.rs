//! What scripts use of the command line: standard input, poses over a range, and results as JSON.

use glam::{DQuat, DVec3};
use serde_json::{Value, json};

use crate::support::fixtures::Gltf;
use crate::support::*;

#[test]
fn a_scene_on_standard_input_is_the_same_as_in_a_file() {
    let scene = edited("/actors/0/model", json!("card.json"));
    let folder = Folder::with(&scene);
    folder.write("card.json", card().to_string());
    for command in ["pose @ --at 0.3", "render @ -o -"] {
        let piped = folder.pipe(&command.replace('@', "-"), scene.to_string()).expect(0, "");
        assert!(piped.stdout == folder.succeed(&command.replace('@', "scene.json")).stdout, "{command}");
    }
    for command in ["render -", "contact -", "sprites -", "export -", "expand -"] {
        folder.pipe(command, scene.to_string()).expect(0, "Wrote out/stdin.");
    }
    folder.pipe("pose -", "{\n\"actors\": [}").expect(1, "-:2:");
    folder.pipe("pose -", "").expect(1, "empty");
    folder.pipe("pose - --root out", scene.to_string()).expect(1, "outside");
}

#[test]
fn a_pose_has_rotations_places_in_the_picture_and_morph_weights() {
    let scene = edit(
        base(),
        &[
            ("/camera/fov", json!(90)),
            ("/actors/0/animation/loop", json!(false)),
            ("/props", json!([{"model": card(), "position": [0, 0, 9]}])),
        ],
    );
    let pose = Folder::with(&scene).succeed("pose scene.json --at 1").json();
    let tip = &pose["actors"][0]["bones"][1];
    let rotation = DQuat::from_array(serde_json::from_value(tip["rotation"].clone()).unwrap());
    assert_near((rotation.normalize() * DVec3::X).into(), [0.0, 1.0, 0.0]);
    assert_eq!([&tip["screen"], &tip["depth"]], [&json!([32.0, 18.0]), &json!(4.0)]);
    assert_eq!([&pose["props"][0]["screen"], &pose["props"][0]["depth"]], [&Value::Null, &json!(-5.0)]);

    let folder = Folder::holding("card.glb", Gltf::rigged().binary());
    let pose = folder.succeed("pose card.glb --clip smile --at 0.5").json();
    assert_eq!(pose["actors"][0]["morphs"], json!({"droop": 0.25}));
}

#[test]
fn a_range_of_poses_is_a_line_for_each_frame() {
    let folder = Folder::with(&base());
    let lines = |options: &str| -> Vec<Value> {
        let text = String::from_utf8(folder.succeed(&format!("pose scene.json {options}")).stdout).unwrap();
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    assert_eq!(lines("--from 0").len(), 15);
    assert_eq!(lines("--from 0.1 --to 0.3 --fps 10"), [lines("--at 0.1"), lines("--at 0.2")].concat());
    assert_eq!(lines("--frames 3.. --fps 10"), lines("--at 0.3,0.4"));
    assert_eq!(lines("--at -1,2").len(), 2);
    folder.run("pose scene.json --at 1 --from 0").expect(2, "cannot be used with");
}

#[test]
fn render_gives_json_whether_or_not_it_succeeds() {
    let folder = Folder::with(&base());
    let run = folder.succeed("render scene.json -o film.gif --json");
    let report = run.json();
    assert_eq!(
        json!([
            report["ok"],
            report["output"],
            report["frames"],
            report["size"],
            report["bytes"],
            run.stderr
        ]),
        json!([true, "film.gif", 15, [64, 48], folder.read("film.gif").len(), ""])
    );
    folder.write("bad.json", edited("/fps", json!("fast")).to_string());
    let report = folder.run("render bad.json --json").expect(1, "").json();
    assert_eq!(json!([report["ok"], report["diagnostics"][0]["pointer"]]), json!([false, "/fps"]));
    let report = folder.run("render scene.json -o film.gif/film.gif --json").expect(1, "").json();
    assert!(report["ok"] == false && report["error"].as_str().unwrap().contains("film.gif"));
    folder.run("render scene.json -o - --json").expect(2, "standard output");
}

#[test]
fn test_gives_each_frames_result_as_json() {
    let folder = Folder::with(&base());
    let stored = folder.succeed("test scene.json --update --at 0,0.4 --json").json();
    assert_eq!(stored["scenes"][0]["frames"][1], json!({"t": 0.4, "ok": true, "stored": true}));
    assert_eq!(folder.succeed("test scene.json --json").json()["ok"], true);

    folder.write("scene.json", edited("/actors/0/animation/tracks/root/1/t", json!(2)).to_string());
    let run = folder.run("test scene.json missing.json --json").expect(1, "");
    let report = run.json();
    let frames = &report["scenes"][0]["frames"];
    assert_eq!(
        json!([report["ok"], frames[0]["ok"], frames[1]["ok"], run.stderr]),
        json!([false, true, false, ""])
    );
    assert!(folder.path(frames[1]["difference"].as_str().unwrap()).exists());
    assert_eq!(
        json!([report["scenes"][1]["scene"], report["scenes"][1]["ok"]]),
        json!(["missing.json", false])
    );
}

#[test]
fn a_contact_sheet_shows_just_the_moments_that_are_asked_for() {
    let folder = Folder::with(&base());
    folder.succeed("contact scene.json --at 0,0.4 -o at.png");
    folder.succeed("contact scene.json --count 2 --to 0.42 -o spread.png");
    assert!(folder.read("at.png") == folder.read("spread.png"));
}
