//! `attach` as a list of keys.

use glam::DVec3;
use rigreel::Scene;
use serde_json::{Value, json};

use super::{block, figure, jointed};
use crate::support::*;

fn cube(name: &str, fields: Value) -> Value {
    with_fields(json!({"name": name, "model": {"parts": [{"box": 0.2}]}}), fields)
}

/// It goes along X at a metre a second, and is twice its model's size.
fn cart() -> Value {
    cube(
        "cart",
        json!({"scale": 2, "rotation": [0, 90, 0], "path": [{"pos": [0, 0, 0]}, {"t": 9, "pos": [9, 0, 0]}]}),
    )
}

fn corners(scene: &Scene, t: f64, name: &str) -> Vec<[f64; 3]> {
    scene.pose(t).props().find(|prop| prop.name() == name).unwrap().vertices()
}

#[track_caller]
fn assert_all_near(got: Vec<[f64; 3]>, wanted: Vec<[f64; 3]>) {
    assert_eq!(got.len(), wanted.len());
    for (got, wanted) in got.into_iter().zip(wanted) {
        assert_near(got, wanted);
    }
}

#[test]
fn it_is_carried_from_one_key_to_the_next_and_left_there() {
    let attach = json!([{"t": 5, "to": null}, {"t": 2, "to": "cart"}]);
    let at = |x: f64, attach: Value| {
        cube("key", json!({"position": [x, 1, 0], "rotation": [10, 20, 30], "attach": attach}))
    };
    let scene = load(&json!({"props": [cart(), at(0.0, attach)]}));
    for (t, x) in [(1.0, 0.0), (2.0, 0.0), (4.0, 2.0), (8.0, 3.0)] {
        assert_all_near(
            corners(&scene, t, "key"),
            corners(&load(&json!({"props": [at(x, json!(null))]})), 0.0, "key"),
        );
    }
}

#[test]
fn a_key_at_the_start_is_a_plain_attach() {
    let held = |attach| {
        load(&json!({"props": [cart(), cube("key", json!({"position": [0, 1, 1], "attach": attach}))]}))
    };
    assert_eq!(
        corners(&held(json!([{"to": "cart"}])), 3.0, "key"),
        corners(&held(json!("cart")), 3.0, "key")
    );
}

#[test]
fn it_settles_smoothly_in_the_space_of_its_holder_and_keeps_its_size() {
    let attach = json!([{"t": 2, "to": "cart", "pos": [0, 1, 1], "rot": [0, 0, 30], "fade": 1},
                        {"t": 5, "pos": [0, 7, 0], "fade": 5}]);
    let scene =
        load(&json!({"props": [cart(), cube("key", json!({"attach": attach, "rotation": [40, 0, 0]}))]}));
    let plain =
        cube("key", json!({"attach": "cart", "position": [0, 1, 1], "rotation": [0, 0, 30], "scale": 0.5}));
    assert_all_near(
        corners(&scene, 4.0, "key"),
        corners(&load(&json!({"props": [cart(), plain]})), 4.0, "key"),
    );
    assert_near(prop(&scene, 2.0, "key"), [0.0; 3]);
    assert_near(prop(&scene, 2.25, "key"), [0.25 + 4.0 * 0.15625, 2.0 * 0.15625, 0.0]);
    assert_near(prop(&scene, 10.0, "key"), [0.0, 7.0, 0.0]);
    assert_eq!(scene.duration(), 10.0);
}

/// The left foot is on a step, so planting moves it. The right hand reaches for the key.
fn taking(key: Value, style: Value) -> Scene {
    let reach = json!([{"t": 0.2, "until": 2, "bone": "hand_r", "to": "key + [0, 0.02, 0]", "fade": 0.5}]);
    let taker = figure("a", json!({"anchor": "feet", "reach": reach}));
    let aim = json!([{"bone": "head", "at": "key", "add": true}]);
    let watcher = figure("b", json!({"position": [0, 0, -1.5], "plant": false, "aim": aim}));
    let step = block("step", [1.0, 0.2, 1.0], json!({"position": [0.5, 0, 0]}));
    let key = cube("key", json!({"position": [-0.2, 1.2, 0.35], "attach": [key]}));
    load(&json!({"actors": [taker, watcher], "props": [step, key], "camera": {"style": style}}))
}

#[test]
fn nothing_jumps_as_a_planted_actor_takes_what_it_reaches_for() {
    let settling = json!({"t": 1, "to": "a/hand_r", "pos": [0, 0, 0], "rot": [0, 0, 0], "fade": 0.3});
    for key in [json!({"t": 1, "to": "a/hand_r"}), json!({"t": 1, "to": "a/foot_l"}), settling] {
        let scene = taking(key, json!({}));
        for t in [1.0, 1.3] {
            assert_all_near(corners(&scene, t, "key"), corners(&scene, t - 1e-9, "key"));
        }
    }
    let scene = taking(json!({"t": 1, "to": "a/hand_r"}), json!({}));
    assert_near(bone(&scene, 1.4, "hand_r"), [-0.2, 1.22, 0.35]);
    let watcher = |t| scene.pose(t).actors().nth(1).unwrap().vertices();
    assert_all_near(watcher(1.0), watcher(1.0 - 1e-9));
    let gap = DVec3::from(prop(&scene, 3.0, "key")).distance(bone(&scene, 3.0, "hand_r").into());
    assert!((gap - 0.02).abs() < 1e-6 && prop(&scene, 3.0, "key")[1] < 1.0, "{gap}");
}

#[test]
fn it_keeps_its_place_under_held_poses() {
    for t in [1.0, 1.05] {
        let scene = taking(json!({"t": t, "to": "a/hand_r"}), json!({"animFps": 10}));
        assert_near(prop(&scene, t, "key"), [-0.2, 1.2, 0.35]);
    }
}

#[test]
fn the_last_of_thousands_of_changes_can_be_asked_for_first() {
    let keys = (1..=3000).map(|t| json!({"t": t, "to": (t % 2 == 1).then_some("cart")}));
    let cart = cube("cart", json!({"path": [{"pos": [0, 0, 0]}, {"t": 3000, "pos": [3000, 0, 0]}]}));
    let scene = load(&json!({"props": [cart, cube("key", json!({"attach": Value::from_iter(keys)}))]}));
    assert_near(prop(&scene, 3000.0, "key"), [1500.0, 0.0, 0.0]);
}

#[test]
fn cycles_are_judged_at_each_time() {
    let swapping = |let_go: f64| {
        let a = cube("a", json!({"attach": [{"to": "b"}, {"t": let_go}], "spin": [0, 10, 0]}));
        let b = cube("b", json!({"attach": [{"t": 2, "to": "a"}], "position": [1, 0, 0]}));
        try_load(&json!({"actors": [jointed(json!({"name": "c", "attach": "a"}))], "props": [a, b]}))
    };
    let scene = swapping(2.0).unwrap();
    assert_near(prop(&scene, 5.0, "b"), [1.0, 0.0, 0.0]);
    // A review follows every holder that an object ever has, and those do form a ring.
    assert_eq!(scene.review().shots().len(), 1);
    let found = diagnostics_of(swapping(2.5));
    assert_eq!(codes_and_pointers(&found), [("attach-cycle", Some("/props/1/attach/0"))]);
    assert!(first_of(&found).message().starts_with("at 2 s"), "{found}");
}

#[test]
fn a_chain_that_grows_too_long_from_its_top_is_refused() {
    let link =
        |n: u32| cube(&format!("p{n}"), json!({"attach": [{"t": n + 1, "to": format!("p{}", n + 1)}]}));
    let chain = |length: u32| {
        let props = (0..length).map(link).chain([cube(&format!("p{length}"), json!({}))]);
        diagnostics_of(try_load(&json!({"props": Value::from_iter(props)})))
    };
    assert_eq!(codes(&chain(64)), [""; 0]);
    assert_eq!(codes_and_pointers(&chain(65)), [("limit", Some("/props/64/attach/0"))]);
}

#[test]
fn it_is_hidden_only_while_a_hidden_holder_has_it() {
    let bag = cube("bag", json!({"path": [{"visible": false}]}));
    let scene =
        load(&json!({"props": [cube("key", json!({"attach": [{"t": 1, "to": "bag"}, {"t": 2}]})), bag]}));
    assert_eq!(
        [0.5, 1.5, 2.5].map(|t| scene.pose(t).props().next().unwrap().is_visible()),
        [true, false, true]
    );
}

#[test]
fn a_light_keeps_its_place_and_its_direction() {
    let lit = |light: Value, t: f64| {
        let floor = json!({"model": {"parts": [{"plane": 20}]}});
        let camera = json!({"size": [48, 48], "keys": [{"pos": [0, 9, 6], "look": [0, 0, 0]}]});
        let world = json!({"ambient": 0, "sunlight": 0, "background": "#000"});
        let light = with_fields(json!({"angle": 60, "pos": [0, 3, 0]}), light);
        load(&json!({"props": [floor, cart()], "lights": [light], "camera": camera, "world": world})).draw(t)
    };
    let carried = json!({"attach": [{"t": 2, "to": "cart"}, {"t": 4, "to": null}]});
    let aimed = json!({"attach": [{"t": 2, "to": "cart", "pos": [0, 1.5, 0], "rot": [45, 0, 0]}]});
    for (light, t, plain) in [
        (&carried, 1.0, json!({})),
        (&carried, 3.0, json!({"pos": [1, 3, 0]})),
        (&carried, 7.0, json!({"pos": [2, 3, 0]})),
        (&aimed, 2.0, json!({"pos": [2, 3, 0], "look": [5, 0, 0]})),
    ] {
        let (got, wanted) = (lit(light.clone(), t), lit(plain, t));
        assert!(got.rgba().iter().zip(wanted.rgba()).all(|(a, b)| a.abs_diff(*b) <= 1), "{light} at {t}");
        assert!(got.rgba().chunks(4).any(|pixel| pixel[0] > 40), "{light} at {t}");
    }
}

#[test]
fn an_export_follows_the_changes() {
    let attach = json!([{"t": 1.01, "to": "cart"}, {"t": 2, "pos": [0, 3, 0], "fade": 0.5}]);
    let scene = load(&json!({"duration": 3, "props": [cart(), cube("key", json!({"attach": attach}))]}));
    let folder = Folder::empty();
    scene.export(folder.path("film.glb")).unwrap();
    let exported = folder.open("film.glb").unwrap();
    for t in [0.5, 1.02, 1.5, 2.2, 2.9] {
        let gap = DVec3::from(bone(&exported, t, "key")).distance(prop(&scene, t, "key").into());
        assert!(gap < 1e-3, "{gap} at {t}");
    }
}
