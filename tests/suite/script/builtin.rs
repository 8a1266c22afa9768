//! The built-in figure's clips, face and colours, and the built-in props.

use glam::DVec3;
use rigreel::{Loader, Picture, Scene};
use serde_json::{Value, json};

use crate::support::*;

const GESTURES: [&str; 10] =
    ["nod", "shake", "shrug", "think", "laugh", "cry", "angry", "surprise", "clap", "cheer"];
const ACTIONS: [&str; 5] = ["bow", "crouch", "jump", "punch", "hit"];
const FIGURES: [&str; 2] = ["builtin:humanoid", "builtin:humanoid-face"];

fn playing(clip: &str) -> Scene {
    Loader::new().strict(true).clip(clip).load(["builtin:humanoid"]).unwrap()
}

fn joint(scene: &Scene, t: f64, name: &str) -> DVec3 {
    bone(scene, t, name).into()
}

/// Thirty times in each second of the clip.
fn moments(scene: &Scene) -> impl Iterator<Item = f64> {
    (0..scene.frame_count()).map(|frame| f64::from(frame) / scene.fps())
}

fn last_pose(scene: &Scene) -> Vec<[f64; 3]> {
    vertices(scene, scene.duration() - 1e-6)
}

/// How far the bone ever is from where it starts.
fn travel(scene: &Scene, name: &str) -> f64 {
    let start = joint(scene, 0.0, name);
    moments(scene).map(|t| joint(scene, t, name).distance(start)).fold(0.0, f64::max)
}

#[track_caller]
fn assert_same_pose(a: &[[f64; 3]], b: &[[f64; 3]], what: &str) {
    let gap = a.iter().zip(b).map(|(&a, &b)| DVec3::from(a).distance(b.into())).fold(0.0, f64::max);
    assert!(gap < 0.005, "{what}: the poses are {gap} m apart");
}

#[test]
fn both_figures_have_every_clip_and_the_first_four_keep_their_numbers() {
    let others = ["fall", "lie", "get_up", "sit_down", "sit", "stand_up", "sneak", "carry", "talk"];
    let wanted = [&["idle", "walk", "run", "wave"][..], &GESTURES, &ACTIONS, &others].concat();
    for figure in FIGURES {
        let scene = Loader::new().strict(true).load([figure]).unwrap();
        assert_eq!(first_actor(&scene, 0.0).clip_names(), wanted);
    }
}

#[test]
fn a_single_move_starts_and_ends_as_idle_starts_and_keeps_its_feet_in_place() {
    let idle = vertices(&playing("idle"), 0.0);
    for clip in GESTURES.into_iter().chain(ACTIONS) {
        let scene = playing(clip);
        assert_same_pose(&vertices(&scene, 0.0), &idle, clip);
        assert_same_pose(&last_pose(&scene), &idle, clip);
        assert_same_pose(&vertices(&scene, 1.4 * scene.duration()), &idle, clip);
        let slide = travel(&scene, "toe_l").max(travel(&scene, "toe_r"));
        assert_eq!(slide < 0.007, clip != "jump", "{clip}: a toe moves {slide} m");
    }
}

#[test]
fn sitting_and_lying_join_their_neighbours() {
    let idle = vertices(&playing("idle"), 0.0);
    for clips in [["sit_down", "sit", "stand_up"], ["fall", "lie", "get_up"]] {
        let mut pose = idle.clone();
        for clip in clips {
            let scene = playing(clip);
            assert_same_pose(&vertices(&scene, 0.0), &pose, clip);
            pose = last_pose(&scene);
            let lowest = moments(&scene).step_by(3).map(|t| extent(&vertices(&scene, t))[0][1]);
            assert!(
                lowest.map(f64::abs).fold(0.0, f64::max) < 0.012,
                "{clip} leaves the floor or sinks into it"
            );
        }
        assert_same_pose(&pose, &idle, clips[2]);
    }
}

#[test]
fn the_figure_sits_on_the_chair_without_moving_its_feet() {
    for clip in ["sit_down", "stand_up"] {
        assert!(travel(&playing(clip), "foot_l") < 0.007, "{clip}");
    }
    let seated = playing("sit");
    assert_eq!(travel(&seated, "shin_l"), 0.0);
    let over_seat: Vec<_> = vertices(&seated, 0.0).into_iter().filter(|vertex| vertex[2] < -0.14).collect();
    let [[_, lowest, furthest_back], _] = extent(&over_seat);
    assert!((lowest - 0.45).abs() < 0.015 && furthest_back > -0.55, "{lowest}, {furthest_back}");
}

#[test]
fn a_sneaking_foot_passes_the_floor_at_an_even_speed() {
    let scene = playing("sneak");
    let start = joint(&scene, 0.0, "toe_l");
    for t in moments(&scene).take_while(|&t| t < 0.9) {
        assert!(joint(&scene, t, "toe_l").distance(start - 0.64 * t * DVec3::Z) < 0.007, "at {t} s");
    }
}

#[test]
fn a_seated_talker_keeps_its_hands_over_a_table() {
    let play = json!([{"clip": "sit"}, {"clip": "talk", "mask": ["spine"], "fade": 0}]);
    let scene = load(&json!({"duration": 6.4, "actors": [{"model": "builtin:humanoid", "play": play}]}));
    for t in moments(&scene).skip(1) {
        assert!(["hand_l", "hand_r"].iter().all(|hand| joint(&scene, t, hand).y > 0.8), "at {t} s");
    }
}

/// The actor from the front, evenly lit, at 320x240 with a metre of height in view around `y`.
fn portrait(actor: Value, y: f64) -> Picture {
    let camera = json!({"size": [320, 240], "fov": 28, "keys": [{"pos": [0, y, 2], "look": [0, y, 0]}]});
    let scene = load(&json!({"duration": 1, "world": {"ambient": 1}, "camera": camera, "actors": [actor]}));
    assert_eq!(scene.diagnostics().to_string(), "");
    scene.draw(0.0)
}

/// The pixels of `after` that are not as they were `before`.
fn changed(before: &Picture, after: &Picture) -> Vec<[u8; 4]> {
    let [before, after] = [before, after].map(|picture| picture.rgba().as_chunks::<4>().0);
    before.iter().zip(after).filter(|(a, b)| a != b).map(|(_, &pixel)| pixel).collect()
}

#[test]
fn each_morph_of_the_face_shows_in_a_medium_shot() {
    let pictures = ["aa", "ih", "ou", "ee", "oh", "blink"].map(|morph| {
        let animation = json!({"tracks": {}, "duration": 1, "morphs": {morph: [{"weight": 1}]}});
        portrait(json!({"model": FIGURES[1], "animation": animation}), 1.4)
    });
    let mut earlier = vec![portrait(json!({"model": FIGURES[1], "animation": {"tracks": {}}}), 1.4)];
    for picture in pictures {
        assert!(earlier.iter().all(|other| changed(other, &picture).len() > 20));
        earlier.push(picture);
    }
}

#[test]
fn the_figure_with_a_face_moves_as_the_plain_one_and_can_be_imported() {
    let plain = vertices(&playing("shrug"), 0.6);
    let scene = load(&json!({"actors": [{"model": FIGURES[1], "animation": "builtin:humanoid#shrug"}]}));
    // The 60 vertices of the plain head are gone, and the rest keep their order.
    let with_face = vertices(&scene, 0.6);
    let body: Vec<_> = plain.iter().copied().filter(|vertex| with_face.contains(vertex)).collect();
    assert_eq!((plain.len() - body.len(), &with_face[..body.len()]), (60, &body[..]));

    let folder = Folder::empty();
    folder.succeed("import builtin:humanoid-face --clip nod -o mine.json");
    let copy = folder.open("mine.json").unwrap();
    let original = Loader::new().clip("nod").load([FIGURES[1]]).unwrap();
    assert_eq!(copy.diagnostics().to_string(), "");
    assert_same_pose(&vertices(&copy, 0.3), &vertices(&original, 0.3), "nod");
}

#[test]
fn each_colour_paints_its_own_part_of_either_figure() {
    for model in FIGURES {
        for (part, y) in [("skin", 1.4), ("hair", 1.4), ("top", 1.4), ("bottom", 0.4), ("shoes", 0.4)] {
            let before = portrait(json!({"model": model}), y);
            let painted = changed(&before, &portrait(json!({"model": model, "colors": {part: "#00f"}}), y));
            assert!(painted.len() > 100, "{model} {part}");
            assert!(
                painted.iter().all(|&[red, green, blue, _]| red == green && blue > red),
                "{model} {part}"
            );
            assert!(painted.iter().any(|&pixel| pixel != painted[0]), "{model} {part} has no shading");
        }
    }
}

#[test]
fn props_stand_on_the_floor_at_life_size_and_have_no_faults() {
    let heights = [
        ("chair", 0.91),
        ("table", 0.75),
        ("bed", 0.96),
        ("door", 2.04),
        ("crate", 0.6),
        ("lamp", 1.62),
        ("tree", 4.37),
        ("cup", 0.095),
    ];
    for (name, height) in heights {
        let props = json!([{"model": format!("builtin:{name}")}]);
        let scene = load(&json!({"duration": 0.1, "camera": {"size": [64, 48]}, "props": props}));
        let prop = scene.pose(0.0).props().next().unwrap();
        let [least, most] = extent(&prop.vertices());
        assert_eq!(prop.name(), name);
        assert!(least[1].abs() < 1e-6 && (most[1] - height).abs() < 0.01, "{name}: {least:?} to {most:?}");
        // The door's origin is its hinge.
        assert_eq!(least[0] < -0.01, name != "door");
        assert_eq!(scene.review().diagnostics().to_string(), "", "{name}");
    }
}

#[test]
fn a_misspelt_model_gets_the_nearest_name_and_the_whole_list() {
    let found = diagnostics_of(try_load(&json!({"props": [{"model": "builtin:chiar"}]})));
    assert_eq!(first_of(&found).suggestion(), Some("builtin:chair"));
    assert!(first_of(&found).message().ends_with("`builtin:tree`, `builtin:cup`"), "{found}");
}
