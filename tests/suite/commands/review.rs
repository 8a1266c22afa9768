//! Each fault in a film: a good scene broken in that one way, and a near miss.

use std::ops::Range;

use rigreel::{Diagnostic, Loader, Scene};
use serde_json::{Value, json};

use crate::support::*;

/// The built-in figure walks 4.6 m along +Z in four seconds, over a floor and past a crate.
fn faultless() -> Value {
    json!({
        "duration": 4, "fps": 10,
        "camera": {"size": [160, 120], "keys": [{"pos": [6, 1.5, 0], "look": [0, 1, 0]}]},
        "actors": [{
            "name": "hero", "model": "builtin:humanoid",
            "play": [{"clip": "walk", "speed": "auto"}],
            "path": [{"t": 0, "pos": [0, 0, -2.3]}, {"t": 4, "pos": [0, 0, 2.3]}],
        }],
        "props": [
            {"name": "floor", "model": {"parts": [{"plane": 30}]}},
            {"name": "crate", "model": cube(), "position": [-2, 1, 0]},
        ],
    })
}

/// A red cube of side 2.
fn cube() -> Value {
    let vertices =
        Value::from_iter((0..8).map(|n| json!([n & 1, n >> 1 & 1, n >> 2].map(|bit| 2 * bit - 1))));
    let faces = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    json!({"vertices": vertices, "faces": faces, "color": "red"})
}

fn reversed(mut model: Value, faces: Range<usize>) -> Value {
    for face in faces {
        model["faces"][face].as_array_mut().unwrap().reverse();
    }
    model
}

/// A second actor: a post with an arm that has these keys.
fn signpost(keys: Value) -> Value {
    json!({
        "name": "signal", "position": [1, 0, 1],
        "model": {"parts": [{"box": [0.2, 1, 0.2], "at": [0, 0.5, 0], "bone": "post"}, {"box": [0.1, 0.1, 1], "at": [0, 1, 0.5], "bone": "arm"}]},
        "skeleton": {"bones": [{"name": "post", "head": [0, 0, 0]}, {"name": "arm", "parent": "post", "head": [0, 1, 0]}]},
        "animation": {"tracks": {"arm": keys}},
    })
}

/// Keys of a time and an angle about X.
fn rotation_keys(keys: &[(f64, i32)]) -> Value {
    keys.iter().map(|(t, angle)| json!({"t": t, "rot": [angle, 0, 0]})).collect()
}

/// The edit that cuts to this view at two seconds.
fn cut_to(pos: Value, look: Value) -> (&'static str, Value) {
    let first = faultless()["camera"]["keys"][0].clone();
    ("/camera/keys", json!([first, {"t": 2, "pos": pos, "look": look, "cut": true}]))
}

fn faults_in(scene: &Scene) -> Vec<Diagnostic> {
    scene.review().diagnostics().iter().filter(|found| found.span().is_some()).cloned().collect()
}

fn faults(edits: &[(&str, Value)]) -> Vec<Diagnostic> {
    faults_in(&load(&edit(faultless(), edits)))
}

#[track_caller]
fn assert_clean(edits: &[(&str, Value)]) {
    assert_eq!(Vec::from_iter(faults(edits).iter().map(Diagnostic::message)), [""; 0]);
}

/// Asserts that there is just this fault, and returns it. `slack` is how many seconds each end of its span may be out.
#[track_caller]
fn assert_fault(
    edits: &[(&str, Value)],
    code: &str,
    span: Range<f64>,
    slack: f64,
    words: &str,
) -> Diagnostic {
    let found = faults(edits);
    let [fault] = &found[..] else { panic!("{:#?}", Vec::from_iter(found.iter().map(Diagnostic::message))) };
    let found_span = fault.span().unwrap();
    let span_matches =
        (found_span.start - span.start).abs() <= slack && (found_span.end - span.end).abs() <= slack;
    assert_eq!(fault.code(), code, "{}", fault.message());
    assert!(span_matches, "{}", fault.message());
    assert!(fault.message().contains(words), "{}", fault.message());
    assert!(fault.help().is_some(), "{fault:#?}");
    assert!(fault.line().is_some(), "{fault:#?}");
    fault.clone()
}

/// The number that follows `before`.
fn number_after(text: &str, before: &str) -> f64 {
    let rest = text.split_once(before).unwrap_or_else(|| panic!("{text}")).1;
    rest.split(|c: char| !c.is_ascii_digit() && c != '.').next().unwrap().parse().unwrap()
}

#[test]
fn good_scenes_have_no_faults_and_need_no_allow() {
    assert_clean(&[]);

    for path in examples().into_iter().chain([repository("src/builtin/starter.json")]) {
        assert!(!std::fs::read_to_string(&path).unwrap().contains("\"allow\""));
        // `.ci/run` reviews them at their own rate, with an optimised build.
        let found = faults_in(&Loader::new().fps(1.5).load([&path]).unwrap());
        assert!(found.is_empty(), "{}: {found:#?}", path.display());
    }
}

#[test]
fn an_actor_in_no_frame_is_reported_with_the_cause() {
    let ball = |radius: f64, at: Value| {
        ("/actors/1", json!({"name": "ball", "model": {"parts": [{"sphere": radius}]}, "position": at}))
    };
    let fog = ("/world", json!({"fog": ["#234", 8, 14]}));
    for (edits, why) in [
        (vec![ball(0.3, json!([0, 1, 9]))], "out of frame to the left"),
        (vec![ball(0.3, json!([0, 1, -9]))], "out of frame to the right"),
        (vec![ball(0.3, json!([0, 9, 0]))], "above the frame"),
        (vec![ball(0.3, json!([9, 1, 0]))], "behind the camera"),
        (vec![ball(0.3, json!([-4, 1, 0]))], "behind `crate`"),
        (vec![ball(1.0, json!([-12, 1, 6])), fog.clone()], "lost in the fog"),
        (vec![ball(0.01, json!([0, 2.5, 0]))], "too small"),
    ] {
        assert_eq!(assert_fault(&edits, "never-seen", 0.0..4.0, 0.0, why).actor(), Some("ball"));
    }
    assert_clean(&[ball(0.3, json!([0, 1, 3.8]))]);
    assert_clean(&[ball(0.3, json!([-4, 2.1, 0]))]);
    assert_clean(&[ball(1.0, json!([-6, 1, 4])), fog]);
    // In just one frame, which is not among those that are sampled.
    let dash = json!([{"t": 1, "pos": [2, 1, 9]}, {"t": 1.0667, "pos": [2, 1, -9]}]);
    assert_clean(&[ball(0.3, json!([0, 0, 0])), ("/actors/1/path", dash), ("/fps", json!(30))]);
}

#[test]
fn a_camera_that_loses_its_target() {
    let edits = [cut_to(json!([-5, 0.8, 0]), json!("hero"))];
    assert_fault(
        &edits,
        "never-seen",
        2.0..4.0,
        0.15,
        "looks at `hero` but cannot see it: at 2.9 s it is behind `crate`",
    );
    // It is hidden only for a moment.
    assert_clean(&[edits[0].clone(), ("/props/1/scale", json!([0.2, 1, 0.2]))]);
}

#[test]
fn a_blank_picture_but_not_a_fade() {
    let sky = cut_to(json!([6, 1.5, 0]), json!([6, 9, 1]));
    assert_fault(std::slice::from_ref(&sky), "blank-frame", 2.0..4.0, 0.0, "all #07080c: nothing is in view");
    let dark = |ambient: f64| {
        [
            ("/world", json!({"ambient": ambient, "sun": [0, -1, 0]})),
            ("/actors/0/model", cube()),
            ("/actors/0/play", json!([])),
        ]
    };
    assert_fault(&dark(0.05), "blank-frame", 0.0..4.0, 0.0, "too little light");
    assert_clean(&dark(0.15));
    assert_clean(&[sky.clone(), ("/camera/keys/1/fade", json!(1))]);
    let glance = [(1.9, 1), (2.0, 90), (2.2, 90), (2.3, 1)];
    assert_clean(&[(
        "/camera/keys",
        glance.map(|(t, y)| json!({"t": t, "pos": [6, 1.5, 0], "look": [0, y, 0]})).into(),
    )]);
    assert_clean(&[sky, ("/subtitles", json!([{"t": 2, "until": 4, "text": "The end"}]))]);
}

#[test]
fn a_camera_in_a_solid_but_not_beside_it_or_in_a_room() {
    let fault = assert_fault(
        &[cut_to(json!([-1.3, 1, 0]), json!("hero"))],
        "camera-inside",
        2.0..4.0,
        0.0,
        "30 cm deep",
    );
    assert_eq!((fault.actor(), fault.pointer()), (Some("crate"), Some("/camera/keys/1")));
    assert_clean(&[cut_to(json!([-0.95, 1, 0]), json!("hero"))]);
    for hollow_box in [reversed(cube(), 0..6), edit(cube(), &[("/doubleSided", json!(true))])] {
        assert_clean(&[("/props/1/model", hollow_box), ("/props/1/scale", json!(10))]);
    }
}

#[test]
fn faces_that_point_inward_or_disagree() {
    let model = |faces| ("/props/1/model", reversed(cube(), faces));
    assert_fault(&[model(0..6)], "inside-out", 0.0..4.0, 0.0, "6 faces pointing into a closed shape");
    let fault = assert_fault(&[model(5..6)], "inside-out", 0.0..4.0, 0.0, "1 face wound against");
    assert_eq!(fault.pointer(), Some("/props/1/model/faces/5"));
    assert_clean(&[model(0..6), ("/props/1/model/doubleSided", json!(true))]);
    assert_clean(&[("/props/1/scale", json!([-1, 1, 1]))]);
}

#[test]
fn sliding_feet_and_both_suggested_fixes() {
    let pace = |speed: f64| ("/actors/0/play/0/speed", json!(speed));
    for wrong in [0.5, 1.8] {
        let fault = assert_fault(&[pace(wrong)], "foot-slide", 0.0..4.0, 0.5, "cm a step: it moves at 1.1");
        let help = fault.help().unwrap();
        let rate = number_after(help, "\"speed\": ");
        let speed = number_after(help, "path for ");
        assert_clean(&[pace(rate)]);
        assert_clean(&[pace(rate * 1.1)]);
        assert_clean(&[pace(wrong), ("/actors/0/path/1/pos/2", json!(4.0 * speed - 2.3))]);
    }
    let stops = [pace(1.0), ("/actors/0/path/1", json!({"t": 2, "pos": [0, 0, 0]}))];
    assert_fault(&stops, "foot-slide", 2.0..4.0, 0.5, "it stands still");
    let glides = [("/actors/0/play", json!([{"clip": "idle"}]))];
    assert_fault(&glides, "foot-slide", 0.0..4.0, 0.25, "its legs do not walk");
}

#[test]
fn feet_over_or_under_the_floor_but_not_a_leap() {
    let floor =
        |y: f64| ("/props/0/path", json!([{"pos": [0, 0, 0], "ease": "step"}, {"t": 2, "pos": [0, y, 0]}]));
    assert_fault(&[floor(-0.2)], "off-ground", 2.0..4.0, 0.05, "hover 20 cm over `floor`");
    assert_fault(&[floor(0.2)], "off-ground", 2.0..4.0, 0.05, "sink 20 cm through `floor`");
    assert_clean(&[floor(-0.03)]);
    assert_clean(&[floor(0.03)]);
    let leap = [(0.0, 0.0), (1.0, 0.0), (1.4, 0.8), (1.8, 0.0), (4.0, 0.0)];
    let path = leap.map(|(t, y)| json!({"t": t, "pos": [0, y, 1.15 * t - 2.3]}));
    assert_clean(&[("/actors/0/path", json!(path))]);
}

#[test]
fn walking_back_without_turning() {
    let back = (
        "/actors/0/path",
        json!([{"pos": [0, 0, -1]}, {"t": 2, "pos": [0, 0, 1.3]}, {"t": 4, "pos": [0, 0, -1]}]),
    );
    assert_fault(std::slice::from_ref(&back), "walks-backwards", 2.0..4.0, 0.2, "facing 180° away");
    assert_clean(&[back, ("/actors/0/path/0/rotY", json!("auto"))]);
    // Stepping backward on purpose.
    assert_clean(&[("/actors/0/rotation", json!([0, 180, 0])), ("/actors/0/play/0/speed", json!(-1))]);
}

#[test]
fn a_loop_that_ends_away_from_its_start() {
    let ending = |angle| ("/actors/1", signpost(rotation_keys(&[(0.0, 0), (1.0, -60), (1.5, angle)])));
    let fault =
        assert_fault(&[ending(-30)], "loop-pop", 1.5..1.5, 0.11, "`arm` in the motion of `signal` jumps 30°");
    assert!(fault.pointer().unwrap().starts_with("/actors/1/animation/tracks/arm"));
    assert_clean(&[ending(-3)]);
    assert_clean(&[ending(-30), ("/actors/1/animation/loop", json!(false))]);
    assert_clean(&[("/actors/1", signpost(rotation_keys(&[(0.0, 0), (1.0, 360)])))]);
}

#[test]
fn angles_that_turn_the_long_way() {
    let through =
        |angle| ("/actors/1", signpost(rotation_keys(&[(0.0, 340), (1.0, 350), (2.0, angle), (5.0, angle)])));
    let once = ("/actors/1/animation/loop", json!(false));
    let fault = assert_fault(&[through(10), once.clone()], "long-way-round", 1.0..2.0, 0.0, "turns 340°");
    assert!(fault.help().unwrap().starts_with("write 370 for 10"));
    assert_clean(&[through(370), once.clone()]);
    assert_clean(&[through(170), once]);
    let path = ("/props/1/path", json!([{"t": 1, "rotY": -170}, {"t": 3, "rotY": 170}]));
    assert_fault(&[path], "long-way-round", 1.0..3.0, 0.0, "the path of `crate`");
}

#[test]
fn weights_that_are_off_by_one() {
    // A ladder of two rails, whose upper half bends over from two seconds on. Its top rung is listed first.
    let heights = [2.0, 0.0, 0.1, 0.9, 1.1, 1.9];
    let vertices = Value::from_iter(heights.iter().flat_map(|y| [json!([0, y, 0]), json!([0, y, 0.1])]));
    let faces =
        Value::from_iter((1..6).map(|n| json!([2 * n, (2 * n + 2) % 12, (2 * n + 3) % 12, 2 * n + 1])));
    let ladder = |shift: usize| {
        let bone = |vertex: usize| if heights[(vertex + shift) / 2 % 6] > 1.0 { "arm" } else { "post" };
        let edits = [
            ("/model", json!({"vertices": vertices, "faces": faces, "doubleSided": true})),
            ("/skeleton/weights", (0..12).map(|vertex| json!({bone(vertex): 1})).collect()),
            ("/animation/loop", json!(false)),
        ];
        ("/actors/1", edit(signpost(rotation_keys(&[(1.9, 0), (2.0, 90)])), &edits))
    };
    assert_fault(&[ladder(1)], "skin-stretch", 2.0..4.0, 0.1, "vertex 1 on `post`");
    assert_clean(&[ladder(0)]);
}

#[test]
fn faults_fail_only_when_denied_and_not_allowed() {
    let sliding = edit(faultless(), &[("/actors/0/play/0/speed", json!(0.5))]);
    let folder = Folder::with(&sliding);
    folder.run("check scene.json --strict").expect(0, "note[foot-slide]");
    folder.run("check scene.json --deny loop-pop").expect(0, "note[foot-slide]");
    folder.run("check scene.json --deny loop-pop,foot-slide").expect(1, "error[foot-slide]");
    folder.run("check scene.json --deny foot-slid").expect(2, "did you mean `foot-slide`?");
    assert!(folder.succeed("check scene.json --no-watch").stderr.is_empty());
    let report = folder.run("check scene.json --deny all --json").expect(1, "").json();
    let fault = &report["diagnostics"][0];
    assert_eq!(
        [&report["ok"], &fault["severity"], &fault["actor"]],
        [&json!(false), &json!("error"), &json!("hero")]
    );
    assert!(fault["from"].as_f64() < fault["to"].as_f64());
    for (place, status) in [("/allow", 0), ("/actors/0/allow", 0), ("/props/0/allow", 1)] {
        Folder::with(&edit(sliding.clone(), &[(place, json!(["foot-slide"]))]))
            .run("check scene.json --deny all")
            .expect(status, "");
    }
    assert_eq!(
        codes(&diagnostics_of(try_load(&edit(faultless(), &[("/allow", json!(["slide"]))])))),
        ["bad-value"]
    );
}

#[test]
fn each_actors_share_of_each_shot() {
    let keys = json!([{"pos": [0, 0, 2], "look": [0, 0, 0]}, {"t": 1, "pos": [0, 0, 4], "cut": true}]);
    let scene = edit(
        face_on(json!({"name": "card", "model": card()})),
        &[("/camera/keys", keys), ("/duration", json!(3))],
    );
    let shot = |from: f64, to: f64, share: f64| json!({"from": from, "to": to, "actors": [{"name": "card", "share": share}]});
    let report = Folder::with(&scene).succeed("check scene.json --json").json();
    assert_eq!(report["shots"], json!([shot(0.0, 1.0, 0.25), shot(1.0, 3.0, 0.0625)]));
}
