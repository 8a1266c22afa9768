//! Timelines, aiming and reaching, attachments and paths.

use glam::DVec3;
use serde_json::{Value, json};

use crate::support::*;

/// An arm along X from `root`, of two bones of length 1, with a `head` beside it.
fn arm_actor(fields: Value) -> Value {
    let bone =
        |name, parent: Option<&str>, head: [i32; 3]| json!({"name": name, "parent": parent, "head": head});
    let bones = [
        bone("root", None, [0, 0, 0]),
        bone("arm", Some("root"), [1, 0, 0]),
        bone("forearm", Some("arm"), [2, 0, 0]),
        bone("hand", Some("forearm"), [3, 0, 0]),
        bone("head", Some("root"), [0, 1, 0]),
        bone("nose", Some("head"), [0, 1, 1]),
    ];
    let turn = |bone: &str, degrees: i32| json!({"tracks": {bone: [{"rot": [0, 0, degrees]}]}});
    let rise =
        json!({"ease": "linear", "tracks": {"root": [{"pos": [0, 0, 0]}, {"t": 4, "pos": [0, 4, 0]}]}});
    let go = json!({"ease": "linear", "tracks": {"root": [{"pos": [0, 0, 0]}, {"t": 1, "pos": [0, 0, 2]}]}});
    let clips = json!({"still": turn("root", 0), "tip": turn("root", 90), "lift": turn("arm", 90), "rise": rise, "go": go});
    let actor = json!({"name": "a", "model": card(), "skeleton": {"bones": bones}, "clips": clips});
    with_fields(actor, fields)
}

fn arm_scene(fields: Value) -> Value {
    face_on(arm_actor(fields))
}

fn bone_at(fields: Value, t: f64, name: &str) -> [f64; 3] {
    bone(&load(&arm_scene(fields)), t, name)
}

#[test]
fn a_fade_blends_rotations_evenly_while_both_clips_run() {
    let play = json!({"play": [{"t": 0, "clip": "rise"}, {"t": 1, "clip": "tip", "fade": 1}]});
    assert_near(bone_at(play.clone(), 0.5, "arm"), [1.0, 0.5, 0.0]);
    assert_near(bone_at(play.clone(), 1.5, "arm"), [0.5_f64.sqrt(), 0.75 + 0.5_f64.sqrt(), 0.0]);
    assert_near(bone_at(play, 2.0, "arm"), [0.0, 1.0, 0.0]);
}

#[test]
fn a_clip_has_its_own_clock() {
    for (timing, height) in [
        (json!({"offset": 1}), 3.0),
        (json!({"speed": 0.5}), 1.0),
        (json!({"speed": 2.5}), 1.0),
        (json!({"speed": 3, "loop": false}), 4.0),
        (json!({"speed": -0.5}), 3.0),
    ] {
        let cue = edit(timing, &[("/t", json!(1)), ("/clip", json!("rise"))]);
        assert_near(bone_at(json!({"play": [cue]}), 3.0, "root"), [0.0, height, 0.0]);
    }
    assert_eq!(load(&arm_scene(json!({"play": [{"t": 1, "clip": "rise", "speed": 2}]}))).duration(), 3.0);
}

#[test]
fn a_layer_masks_or_adds_until_it_ends() {
    let layered = |layer: Value| json!({"animation": "rise", "play": [edit(layer, &[("/t", json!(1)), ("/until", json!(3)), ("/fade", json!(0.5))])]});
    assert_near(bone_at(layered(json!({"clip": "lift", "mask": ["arm"]})), 2.0, "forearm"), [1.0, 3.0, 0.0]);
    assert_near(bone_at(layered(json!({"clip": "tip", "mask": ["arm"]})), 2.0, "forearm"), [2.0, 2.0, 0.0]);
    assert_near(
        bone_at(layered(json!({"clip": "lift", "mask": "arm"})), 2.75, "forearm"),
        [1.0 + 0.5_f64.sqrt(), 2.75 + 0.5_f64.sqrt(), 0.0],
    );
    assert_near(bone_at(layered(json!({"clip": "lift", "mask": ["arm"]})), 3.0, "forearm"), [2.0, 3.0, 0.0]);
    assert_near(bone_at(layered(json!({"clip": "rise", "add": true})), 2.0, "root"), [0.0, 3.0, 0.0]);
}

#[test]
fn root_motion_carries_the_actor_across_loops_and_stays_done() {
    let play = json!([{"clip": "go"}, {"t": 2.5, "clip": "still"}]);
    let scene = load(&arm_scene(json!({"play": play, "rotation": [0, 90, 0]})));
    for (t, x) in [(0.25, 0.5), (1.75, 3.5), (9.0, 5.0)] {
        assert_near(bone(&scene, t, "root"), [x, 0.0, 0.0]);
        assert_near(first_actor(&scene, t).position(), [x, 0.0, 0.0]);
    }
    assert_near(bone_at(json!({"play": play, "path": [{"pos": [1, 0, 0]}]}), 1.75, "root"), [1.0, 0.0, 0.0]);
    assert_near(bone_at(json!({"play": [{"clip": "go", "rootMotion": false}]}), 1.75, "root"), [0.0; 3]);
    assert_near(bone_at(json!({"animation": "go"}), 1.75, "root"), [0.0, 0.0, 1.5]);
}

#[test]
fn an_aim_turns_the_front_of_a_bone_toward_its_target() {
    let aim = json!({"aim": [{"t": 1, "until": 5, "fade": 1, "bone": "head", "at": [7, 1, 0]}]});
    for (t, nose) in
        [(0.5, [0.0, 1.0, 1.0]), (1.5, [0.5_f64.sqrt(), 1.0, 0.5_f64.sqrt()]), (3.0, [1.0, 1.0, 0.0])]
    {
        assert_near(bone_at(aim.clone(), t, "nose"), nose);
    }
}

#[test]
fn two_actors_can_look_at_each_other() {
    let actor = |name, x: i32, other: &str| {
        arm_actor(json!({"name": name, "position": [x, 0, 0], "aim": [{"bone": "head", "at": other}]}))
    };
    assert_near(
        bone(&load(&json!({"actors": [actor("a", 0, "b/head"), actor("b", -5, "a/head")]})), 0.0, "nose"),
        [-1.0, 1.0, 0.0],
    );
}

#[test]
fn a_pole_turns_the_elbow_and_leaves_the_hand() {
    let height = 0.75f64.sqrt();
    for (pole, elbow) in [
        (json!([0, 0, 5]), [1.5, 0.0, height]),
        (json!([9, -2, 0]), [1.5, -height, 0.0]),
        (json!("a/head"), [1.5, height, 0.0]),
    ] {
        let scene = load(&arm_scene(json!({"reach": [{"bone": "hand", "to": [2, 0, 0], "pole": pole}]})));
        assert_near(bone(&scene, 0.0, "forearm"), elbow);
        assert_near(bone(&scene, 0.0, "hand"), [2.0, 0.0, 0.0]);
    }
    // A pole on the limb's own line says nothing.
    let reach = json!({"bone": "hand", "to": [2, 0, 0]});
    let on_line = with_fields(reach.clone(), json!({"pole": [7, 0, 0]}));
    let [plain, on_line] = [reach, on_line].map(|reach| bone_at(json!({"reach": [reach]}), 0.0, "forearm"));
    assert_near(on_line, plain);
}

#[test]
fn a_reach_lands_or_stretches_without_a_jump() {
    let ball = json!({"name": "ball", "model": card(), "path": [{"pos": [1, 0.3, 0.2]}, {"t": 1, "pos": [1.5, 4, 1]}]});
    let scene = load(&edit(
        arm_scene(json!({"scale": 0.9, "reach": [{"bone": "hand", "to": "ball"}]})),
        &[("/props", json!([ball]))],
    ));
    let mut previous_elbow = None;
    for t in (0..=500).map(|step| f64::from(step) / 500.0) {
        let [root, elbow, hand] = ["arm", "forearm", "hand"].map(|name| DVec3::from(bone(&scene, t, name)));
        let ball = scene.pose(t).props().next().unwrap().position();
        assert_near(hand.into(), (root + (DVec3::from(ball) - root).clamp_length_max(1.8)).into());
        assert!((elbow.distance(root) - 0.9).abs() < 1e-9, "at {t}");
        if let Some(previous) = previous_elbow {
            assert!(elbow.distance(previous) < 0.1, "at {t}");
        }
        previous_elbow = Some(elbow);
    }
    assert_near(bone_at(json!({"reach": [{"bone": "hand", "to": [1, 0, 0]}]}), 0.0, "hand"), [1.0, 0.0, 0.0]);
}

#[test]
fn an_attached_prop_moves_and_vanishes_with_its_holder() {
    let props = json!([{"name": "flame", "model": card(), "attach": "torch", "position": [0, 1, 0]}, {"name": "torch", "model": card(), "attach": "a/hand", "position": [1, 0, 0]}]);
    let scene = load(&edit(
        arm_scene(json!({"animation": "lift", "path": [{"t": 2, "visible": false}]})),
        &[("/props", props)],
    ));
    let flame = |t| scene.pose(t).props().next().unwrap();
    assert_near(flame(0.0).position(), [0.0, 3.0, 0.0]);
    assert_eq!([flame(1.9).is_visible(), flame(2.0).is_visible()], [true, false]);
    assert!(scene.draw(2.0).rgba().chunks(4).all(|pixel| pixel == [0, 0, 0, 255]));
}

/// Posing each holder again for every question about it would double the work with each link.
#[test]
fn a_long_chain_of_attached_actors_that_aim_is_posed() {
    const LINKS: u32 = 60;
    // Each link stands on the head of the one before, and looks along +X.
    let link = |index: u32| {
        let holder = index.checked_sub(1).map(|previous| format!("link{previous}/head"));
        let aim = json!([{"bone": "head", "at": [9, index + 1, 0]}]);
        arm_actor(json!({"name": format!("link{index}"), "attach": holder, "aim": aim}))
    };
    let scene =
        load(&json!({"actors": Value::from_iter((0..LINKS).map(link)), "camera": {"size": [16, 16]}}));
    let last = scene.pose(0.0).actors().last().unwrap();
    assert_near(last.position(), [0.0, f64::from(LINKS - 1), 0.0]);
    let (_, nose) = last.bones().into_iter().find(|&(name, _)| name == "nose").unwrap();
    assert_near(nose, [1.0, f64::from(LINKS), 0.0]);
    assert_eq!(scene.draw(0.0).width(), 16);
}

#[test]
fn a_path_turns_scales_and_eases() {
    let path = json!([{"pos": [0, 0, 0], "rot": [0, 0, 0], "scale": 1, "ease": "in"}, {"t": 2, "pos": [0, 0, 8], "rot": [0, 0, 360], "scale": 5}]);
    assert_near(bone_at(json!({"path": path}), 1.0, "arm"), [0.0, 2.0, 2.0]);
}

#[test]
fn an_automatic_heading_follows_the_path_and_holds_while_waiting() {
    let keys = [(0, [0, 0, 0]), (1, [0, 0, 0]), (3, [0, 0, -4]), (5, [-4, 0, -4]), (7, [-4, 0, -4])];
    let path = Value::from_iter(keys.map(|(t, pos)| json!({"t": t, "pos": pos})));
    let scene =
        load(&arm_scene(json!({"path": edit(path, &[("/0/rotY", json!("auto")), ("/4/rotY", json!(0))])})));
    let facing = |t| DVec3::from(bone(&scene, t, "nose")) - DVec3::from(bone(&scene, t, "head"));
    for (t, direction) in
        [(0.0, DVec3::NEG_Z), (2.0, DVec3::NEG_Z), (4.0, DVec3::NEG_X), (6.0, DVec3::NEG_X), (7.0, DVec3::Z)]
    {
        assert_near(facing(t).into(), direction.into());
    }
    assert!(
        (0..700)
            .all(|step| facing(f64::from(step) / 100.0).distance(facing(f64::from(step + 1) / 100.0)) < 0.04)
    );
}

#[test]
fn poses_can_be_stepped() {
    let scene = load(&edit(arm_scene(json!({"animation": "rise"})), &[("/camera/style/animFps", json!(10))]));
    assert_eq!(
        [9, 10, 11, 12].map(|frame| bone(&scene, f64::from(frame) / 30.0, "root")[1]),
        [0.3, 0.3, 0.3, 0.4]
    );
}

#[test]
fn an_export_has_all_of_the_acting() {
    let acting = json!({"play": [{"clip": "go"}, {"t": 1.5, "clip": "lift", "fade": 0.4}], "reach": [{"t": 1, "fade": 1, "bone": "hand", "to": [1, 1, 3]}]});
    let scene = load(&arm_scene(acting));
    let folder = Folder::empty();
    scene.export(folder.path("a.glb")).unwrap();
    let copy = folder.open("a.glb").unwrap();
    assert!(
        [0.3, 1.21, 1.77]
            .iter()
            .all(|&t| DVec3::from(bone(&scene, t, "hand")).distance(bone(&copy, t, "hand").into()) < 2e-3)
    );
}

#[test]
fn mistakes_have_their_places() {
    for (fields, code, pointer) in [
        (json!({"play": [{"clip": "lfit"}]}), "unknown-clip", "play/0/clip"),
        (json!({"play": [{"clip": "lift", "mask": ["amr"]}]}), "unknown-bone", "play/0/mask/0"),
        (json!({"play": [{"t": 2, "until": 1, "clip": "lift", "add": true}]}), "bad-value", "play/0/until"),
        (json!({"play": [{"clip": "lift", "speed": "auto"}]}), "no-stride", "play/0"),
        (json!({"play": [{"clip": "lift", "speed": "fast"}]}), "wrong-type", "play/0/speed"),
        (json!({"aim": [{"bone": "head", "at": "nobody"}]}), "unknown-look", "aim/0/at"),
        (json!({"reach": [{"bone": "arm", "to": [0, 0, 0]}]}), "bad-value", "reach/0/bone"),
        (json!({"attach": "a/hand"}), "attach-cycle", "attach"),
        (json!({"plant": true}), "no-feet", "plant"),
    ] {
        let diagnostics = diagnostics_of(try_load(&arm_scene(fields)));
        let pointer = format!("/actors/0/{pointer}");
        assert_eq!(codes_and_pointers(&diagnostics), [(code, Some(pointer.as_str()))], "{diagnostics}");
    }
}
