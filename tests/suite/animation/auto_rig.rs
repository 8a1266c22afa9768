//! `"skeleton": "auto"`, and `rigreel rig`. Finding the joints is tested apart.

use rigreel::{Scene, Severity};
use serde_json::{Value, json};

use crate::support::*;

/// The centre and the size of each box of a figure in a T-pose. Those off the middle are mirrored.
const BOXES: [([f64; 3], [f64; 3]); 5] = [
    ([0.0, 1.66, 0.0], [0.2, 0.28, 0.22]),
    ([0.0, 1.21, 0.0], [0.38, 0.62, 0.2]),
    ([0.53, 1.45, 0.0], [0.7, 0.1, 0.1]),
    ([0.11, 0.5, 0.0], [0.14, 0.86, 0.14]),
    ([0.11, 0.04, 0.07], [0.12, 0.08, 0.28]),
];

fn parts(place: impl Fn([f64; 3]) -> [f64; 3]) -> Vec<Value> {
    let mut parts = Vec::new();
    for ([x, y, z], size) in BOXES {
        for x in if x == 0.0 { vec![x] } else { vec![x, -x] } {
            parts.push(json!({"box": place(size).map(f64::abs), "at": place([x, y, z])}));
        }
    }
    parts
}

fn figure() -> Value {
    json!({"parts": parts(|point| point)})
}

fn scene_of(model: Value, fields: Value) -> Value {
    json!({"actors": [with_fields(json!({"model": model, "skeleton": "auto"}), fields)]})
}

/// The figure, with a wide board beside it that spoils its outline.
fn with_board() -> Value {
    let board = json!({"box": [3, 3, 3], "at": [3, 1.5, 0], "name": "board"});
    json!({"parts": ([vec![board], parts(|point| point)].concat())})
}

fn bones(scene: &Scene) -> Vec<(&str, [f64; 3])> {
    first_actor(scene, 0.0).bones()
}

pub fn distance(a: [f64; 3], b: [f64; 3]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f64>().sqrt()
}

#[test]
fn the_bones_are_the_built_in_figures_and_its_walk_lowers_the_arms() {
    let joints = json!({"arm_l": [0.2, 1.45, 0], "forearm_l": [0.48, 1.45, 0], "hand_l": [0.74, 1.45, 0]});
    let fields = json!({"skeleton": {"auto": true, "joints": joints}, "animation": "builtin:humanoid#walk"});
    let scene = load(&scene_of(figure(), fields));
    assert_eq!(scene.diagnostics().to_string(), "");
    let builtin = load(&json!({"actors": [{"model": "builtin:humanoid"}]}));
    assert!(bones(&scene).iter().map(|bone| bone.0).eq(bones(&builtin).iter().map(|bone| bone.0)));
    let [low, high] = extent(&vertices(&scene, 0.3));
    assert!(high[0] - low[0] < 0.9 && low[1].abs() < 0.06 && (high[1] - 1.8).abs() < 0.1, "{low:?} {high:?}");
}

#[test]
fn a_figure_that_faces_sideways_is_turned_with_a_note() {
    let front = load(&scene_of(figure(), json!({})));
    let turned = load(&scene_of(json!({"parts": parts(|[x, y, z]| [z, y, -x])}), json!({})));
    assert_noted(&turned, "faced +X");
    for (got, wanted) in extent(&vertices(&turned, 0.0)).into_iter().zip(extent(&vertices(&front, 0.0))) {
        assert_near(got, wanted);
    }
    assert!(bone(&turned, 0.0, "hand_l")[0] > 0.6);
}

#[test]
fn a_fixed_joints_twin_is_mirrored_across_the_figure_unless_it_is_given() {
    let joints = json!({"Forearm.L": [0.45, 1.4, 0.01], "shin_l": [0.1, 0.5, 0], "shin_r": [-0.12, 0.4, 0]});
    let scene = load(&scene_of(figure(), json!({"skeleton": {"auto": true, "joints": joints}})));
    assert_near(bone(&scene, 0.0, "forearm_l"), [0.45, 1.4, 0.01]);
    assert_near(bone(&scene, 0.0, "forearm_r"), [-0.45, 1.4, 0.01]);
    assert_near(bone(&scene, 0.0, "shin_r"), [-0.12, 0.4, 0.0]);

    let mut aside = figure();
    for part in aside["parts"].as_array_mut().unwrap() {
        part["at"][0] = (part["at"][0].as_f64().unwrap() + 5.0).into();
    }
    let skeleton = json!({"auto": true, "joints": {"forearm_l": [5.45, 1.4, 0]}});
    let scene = load(&scene_of(aside, json!({"skeleton": skeleton})));
    assert!(distance(bone(&scene, 0.0, "forearm_r"), [4.55, 1.4, 0.0]) < 0.03);
}

#[test]
fn an_unknown_joint_gets_a_suggestion() {
    let skeleton = json!({"auto": true, "joints": {"forarm_l": [0.45, 1.4, 0]}});
    let found = diagnostics_of(try_load(&scene_of(figure(), json!({"skeleton": skeleton}))));
    assert_eq!(codes_and_pointers(&found), [("unknown-bone", Some("/actors/0/skeleton/joints/forarm_l"))]);
    assert_eq!(first_of(&found).suggestion(), Some("forearm_l"));
}

#[test]
fn what_cannot_be_rigged_is_one_error_at_the_field() {
    let lines = json!({"draw": "lines", "vertices": [[0, 0, 0], [0, 1, 0]]});
    for model in [json!({"parts": [{"box": 1}]}), lines, Value::Null] {
        let found = diagnostics_of(try_load(&scene_of(model, json!({"animation": "builtin:humanoid#walk"}))));
        assert_eq!(codes_and_pointers(&found), [("cannot-rig", Some("/actors/0/skeleton"))]);
    }
}

#[test]
fn hidden_meshes_do_not_count() {
    let hidden = load(&scene_of(with_board(), json!({"hide": "board"})));
    assert_eq!(bones(&hidden), bones(&load(&scene_of(figure(), json!({})))));
}

#[test]
fn a_model_with_bones_is_rigged_afresh_and_keeps_its_clips() {
    let folder = Folder::with(&scene_of(figure(), json!({})));
    folder.write("man.json", figure().to_string());
    folder.succeed("rig man.json --joint forearm_l=0.25,1.45,0 -o man.glb");
    let elbow = |skeleton: Value| {
        bone(
            &folder.load(&scene_of("man.glb".into(), json!({"skeleton": skeleton}))).unwrap(),
            0.0,
            "forearm_l",
        )[0]
    };
    assert!(elbow("auto".into()) > 0.35);
    assert!((elbow(json!({"auto": false})) - 0.25).abs() < 1e-5);

    let scene = load(&scene_of("builtin:humanoid".into(), json!({"animation": "wave"})));
    assert!(bone(&scene, 1.0, "hand_r")[1] > 1.3);
}

#[test]
fn a_file_called_auto_is_still_read_and_a_file_may_hold_an_auto_skeleton() {
    let folder = Folder::holding("auto", r#"{"bones": [{"name": "only", "head": [0, 0, 0]}]}"#);
    assert_eq!(bones(&folder.load(&scene_of(figure(), json!({}))).unwrap()).len(), 1);
    folder.write("rig.json", r#"{"format": 1, "auto": true, "joints": {"head": [0, 1.55, 0]}}"#);
    folder.write("man.json", figure().to_string());
    for scene in
        [folder.load(&scene_of(figure(), json!({"skeleton": "rig.json"}))), folder.open("man.json rig.json")]
    {
        assert_near(bone(&scene.unwrap(), 0.0, "head"), [0.0, 1.55, 0.0]);
    }
}

#[test]
fn a_bare_model_that_is_given_with_a_humanoids_motion_is_rigged_with_a_note() {
    let folder = Folder::holding("man.json", figure().to_string());
    folder.write("box.json", r#"{"parts": [{"box": 1}]}"#);
    folder.write("nod.json", r#"{"tracks": {"head": [{"rot": [30, 0, 0]}]}}"#);
    folder.write("wag.json", r#"{"tracks": {"tail": [{"rot": [30, 0, 0]}]}}"#);
    for (inputs, bone_count, wanted) in [
        ("man.json builtin:humanoid#walk", 19, vec!["auto-rig"]),
        ("man.json nod.json", 19, vec!["auto-rig"]),
        ("man.json", 0, vec![]),
        ("man.json wag.json", 0, vec!["unmatched-bone"]),
        ("box.json nod.json", 0, vec!["cannot-rig", "unmatched-bone"]),
    ] {
        let report = folder.succeed(&format!("check --json --no-watch {inputs}")).json();
        let found =
            Vec::from_iter(report["diagnostics"].as_array().unwrap().iter().map(|found| &found["code"]));
        assert_eq!(found, wanted, "{inputs}");
        assert_eq!(report["summary"]["actors"][0]["bones"].as_array().unwrap().len(), bone_count, "{inputs}");
    }
    assert_eq!(folder.open("man.json nod.json").unwrap().diagnostics().count(Severity::Warning), 0);
}

#[test]
fn rig_writes_the_skin_that_auto_gives_as_a_glb_and_as_a_scene() {
    let folder = Folder::holding("man.json", with_board().to_string());
    folder.run("rig man.json --hide board --height 0.9").expect(0, "Wrote out/man.glb");
    folder.succeed("rig man.json --hide board --height 0.9 -o rigged.json");
    let glb = folder.read("out/man.glb");
    assert!(!glb.windows(7).any(|run| run == b"cameras"));

    let bend = json!({"tracks": {"arm_l": [{"rot": [0, 0, -70]}], "shin_r": [{"rot": [80, 0, 0]}], "spine": [{"rot": [20, 0, 0]}]}});
    let written: Value = serde_json::from_slice(&folder.read("rigged.json")).unwrap();
    let auto = scene_of(with_board(), json!({"hide": "board", "height": 0.9}));
    let [auto, copies @ ..] = [auto, written, json!({"actors": [{"model": "out/man.glb"}]})].map(|scene| {
        let scene = folder.load(&edit(scene, &[("/actors/0/animation", bend.clone())])).unwrap();
        assert_eq!(scene.diagnostics().to_string(), "");
        vertices(&scene, 0.0)
    });
    let covers = |a: &[[f64; 3]], b: &[[f64; 3]]| a.iter().all(|&a| b.iter().any(|&b| distance(a, b) < 1e-4));
    for copy in copies {
        assert!(covers(&auto, &copy) && covers(&copy, &auto));
    }
}

#[test]
fn rig_says_that_it_leaves_out_a_models_own_bones_and_clips() {
    let folder = Folder::holding("man.json", figure().to_string());
    folder.run("rig builtin:humanoid").expect(0, "own 19 bones and 28 clips");
    assert!(!folder.succeed("rig man.json").stderr.contains("left-out"));
}

#[test]
fn rig_refuses_bad_options_and_spares_other_files() {
    let folder = Folder::holding("man.json", figure().to_string());
    folder.write("box.json", r#"{"parts": [{"box": 1}]}"#);
    folder.write("out/man.glb", "a model of the user's");
    for (arguments, status, words) in [
        ("man.json", 1, "is there already"),
        ("man.json -o man.json", 1, "own files"),
        ("man.json -o man.fbx", 2, "`.glb` or `.json`"),
        ("man.json -o a.glb --height 0", 2, "the height"),
        ("man.json -o a.glb --joint head=1,2", 2, "a bone and a point"),
        ("man.json -o a.glb --joint head=1,2,nan", 2, "finite"),
        ("man.json -o a.glb --joint haed=0,1.5,0", 1, "did you mean `head`?"),
        ("man.json -o a.glb --hide hat --strict", 1, "no mesh `hat`"),
        ("box.json -o a.glb", 1, "cannot-rig"),
    ] {
        folder.run(&format!("rig {arguments}")).expect(status, words);
    }
    assert_eq!(folder.list(""), ["box.json", "man.json", "out"]);
}
