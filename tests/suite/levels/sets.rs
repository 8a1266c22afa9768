//! What all levels share: placing, markers, the ground, walls, importing and damage.

use proptest::prelude::*;
use rigreel::{Error, Loader, Scene};
use serde_json::{Value, json};

use crate::support::*;

/// Along +Z: a step of 0.25 m from 2 to 4, one of 0.5 m to 6, and a wall from 8 to 8.5. A roof is over the steps.
fn yard() -> Value {
    let block = |name: &str, size: [f64; 3], at: [f64; 3]| json!({"name": name, "solid": true, "model": {"parts": [{"box": size, "at": at}]}});
    json!({
        "world": {"sky": ["red", "red", "red"], "fog": ["red", 20, 30]},
        "markers": [{"name": "door", "kind": "spawn", "position": [0, 0, 1], "rotY": 90}, {"name": "roof", "position": [0, 4.5, 5]}],
        "lights": [{"attach": "wall", "pos": [0, 2, 7]}],
        "props": [
            {"name": "floor", "solid": "floor", "model": {"parts": [{"plane": 40}]}},
            block("low", [4.0, 0.25, 2.0], [0.0, 0.125, 3.0]),
            block("high", [4.0, 1.0, 2.0], [0.0, 0.0, 5.0]),
            block("roof", [4.0, 1.0, 4.0], [0.0, 4.0, 4.0]),
            block("wall", [4.0, 3.0, 0.5], [0.0, 1.5, 8.25]),
        ],
    })
}

fn load_in_yard(edits: &[(&str, Value)]) -> Result<Scene, Error> {
    let actor = json!({"name": "hero", "model": {"parts": [{"box": [0.4, 1.8, 0.4], "at": [0, 0.9, 0]}]}});
    let scene = json!({"set": "yard.json", "fps": 5, "camera": {"size": [64, 48]}, "actors": [actor]});
    Folder::holding("yard.json", yard().to_string()).load(&edit(scene, edits))
}

fn hero_position(scene: &Scene, t: f64) -> [f64; 3] {
    first_actor(scene, t).position()
}

fn walk(from: Value, to: Value) -> (&'static str, Value) {
    ("/actors/0/path", json!([{"pos": from}, {"t": 10, "pos": to}]))
}

fn anchored() -> (&'static str, Value) {
    ("/actors/0/anchor", json!("ground"))
}

#[test]
fn a_marker_stands_for_any_point_and_moves_with_its_set() {
    let sets = json!([{"file": "yard.json", "position": [10, 1, 0], "rotation": [0, 90, 0], "scale": 2}, "yard.json"]);
    let keys = json!([{"pos": "@door-2 + [0, 1.5, -1e1]", "look": "@roof"}]);
    let scene =
        load_in_yard(&[("/set", sets), ("/actors/0/position", json!("@spawn")), ("/camera/keys", keys)])
            .unwrap();
    assert_near(hero_position(&scene, 0.0), [12.0, 1.0, 0.0]);
    assert_near(scene.pose(0.0).camera_position(), [0.0, 1.5, -9.0]);
    assert_near(scene.pose(0.0).camera_look(), [20.0, 10.0, 0.0]);
    assert_near(prop(&scene, 0.0, "wall"), [10.0, 1.0, 0.0]);
    assert_near(prop(&scene, 0.0, "wall-2"), [0.0; 3]);
    // It faces as the marker does, which is now -Z.
    assert_near(vertices(&scene, 0.0)[0], [12.2, 1.0, 0.2]);

    let found = diagnostics_of(load_in_yard(&[("/actors/0/position", json!("@dor"))]));
    assert_eq!((codes(&found), first_of(&found).suggestion()), (vec!["unknown-marker"], Some("@door")));
    assert_eq!(
        codes(&diagnostics_of(load_in_yard(&[
            ("/set", json!("lost.json")),
            ("/actors/0/position", json!("@door"))
        ]))),
        ["missing-file"]
    );
}

#[test]
fn the_scenes_own_sky_and_lamps_win() {
    let corner = |edits: &[(&str, Value)]| {
        let looking_up = ("/camera/keys", json!([{"pos": [0, 9, 0], "look": [0, 20, -1]}]));
        let scene = load_in_yard(&[&[looking_up], edits].concat()).unwrap();
        pixel(&scene.draw(0.0), 0, 0)
    };
    assert_eq!([corner(&[]), corner(&[("/world/background", json!("blue"))])], [[255, 0, 0], [0, 0, 255]]);
    assert_eq!(codes(load_in_yard(&[("/lights", json!([]))]).unwrap().diagnostics()), ["overridden"]);
}

#[test]
fn a_lamp_in_a_set_still_looks_at_its_prop_when_that_is_renamed() {
    let small_box =
        |name: &str, x: i32| json!({"name": name, "model": {"parts": [{"box": 0.2}]}, "position": [x, 0, 0]});
    let floor = json!({"model": {"parts": [{"plane": 9}]}});
    let camera = json!({"ortho": 8, "size": [16, 16], "keys": [{"pos": [0, 9, 0], "look": [0, 0, 0]}]});
    for lamp in
        [json!({"pos": [0, 3, 0], "look": "statue"}), json!({"pos": [0, 3, 0], "keys": [{"look": "statue"}]})]
    {
        let set = json!({"props": [floor, small_box("statue", 2)], "lights": [lamp]});
        let folder = Folder::holding("set.json", set.to_string());
        // If the scene's prop is also called `statue`, the set's becomes `statue-2`.
        for name in ["bench", "statue"] {
            let scene = json!({"set": "set.json", "world": {"ambient": 0, "sunlight": 0}, "camera": camera, "props": [small_box(name, -2)]});
            let picture = folder.load(&scene).unwrap().draw(0.0);
            let is_lit = [3, 12].map(|x| pixel(&picture, x, 8) != [0; 3]);
            assert_eq!(is_lit, [false, true], "{lamp}, beside `{name}`");
        }
    }
}

#[test]
fn an_anchor_follows_steps_and_keeps_to_its_storey() {
    let scene = load_in_yard(&[anchored(), walk(json!([0, 0.1, 0]), json!([0, 0.1, 10]))]).unwrap();
    for (t, height) in [(1.0, 0.0), (3.0, 0.25), (5.0, 0.5), (7.0, 0.0), (8.25, 0.0)] {
        assert_near(hero_position(&scene, t), [0.0, height + 0.1, t]);
    }
    assert!(
        (0..300)
            .map(|frame| f64::from(frame) / 30.0)
            .all(|t| (hero_position(&scene, t + 1.0 / 30.0)[1] - hero_position(&scene, t)[1]).abs() < 0.06)
    );
    for (position, height) in
        [(json!([0, 0, 5]), 0.5), (json!([0, 0, 8.25]), 3.0), (json!("@roof + [0, 0.1, -2]"), 4.6)]
    {
        assert_eq!(
            hero_position(&load_in_yard(&[anchored(), ("/actors/0/position", position)]).unwrap(), 0.0)[1],
            height
        );
    }
    assert_eq!(
        codes(load_in_yard(&[anchored(), ("/actors/0/position", json!([99, 0, 0]))]).unwrap().diagnostics()),
        ["no-floor"]
    );
}

#[test]
fn a_tall_step_is_climbed_only_to_reach_a_key_and_a_lift_carries_its_rider() {
    let block =
        json!({"name": "block", "solid": true, "model": {"parts": [{"box": [2, 1, 2], "at": [0, 0.5, -5]}]}});
    let height = |to: f64, t: f64| {
        let edits = [anchored(), walk(json!([0, 0, 0]), json!([0, 0, to])), ("/props", json!([block]))];
        hero_position(&load_in_yard(&edits).unwrap(), t)[1]
    };
    assert_eq!([height(-5.0, 10.0), height(-10.0, 5.0)], [1.0, 0.0]);
    let lift = edit(block.clone(), &[("/path", json!([{"pos": [0, 0, 0]}, {"t": 2, "pos": [0, 1, 0]}]))]);
    let scene =
        load_in_yard(&[anchored(), ("/actors/0/position", json!([0, 0, -5])), ("/props", json!([lift]))])
            .unwrap();
    assert_near(hero_position(&scene, 1.0), [0.0, 1.5, -5.0]);
}

#[test]
fn a_planted_foot_stands_on_its_own_step() {
    let walker = json!({"model": "builtin:humanoid", "anchor": "ground", "plant": true, "play": [{"clip": "walk", "speed": "auto"}]});
    let scene = load_in_yard(&[
        ("/actors/0", walker),
        ("/actors/0/path", json!([{"pos": [0, 0, 0]}, {"t": 5, "pos": [0, 0, 5.5]}])),
    ])
    .unwrap();
    let mut levels = Vec::new();
    for t in (0..150).map(|frame| f64::from(frame) / 30.0) {
        let [now, next] = [t, t + 0.1].map(|t| bone(&scene, t, "toe_l"));
        let is_planted = (0..3).all(|axis| (now[axis] - next[axis]).abs() < 0.002);
        if is_planted {
            levels.push((now[1] * 20.0).floor() / 20.0);
        }
    }
    levels.dedup();
    assert_eq!(levels, [0.0, 0.25, 0.5]);
}

#[test]
fn a_path_through_a_wall_but_not_up_a_step_or_beside_it() {
    let faults = |edits: &[(&str, Value)]| {
        let review = load_in_yard(edits).unwrap().review();
        let found = review.diagnostics().iter().filter(|found| found.code() == "through-wall");
        Vec::from_iter(found.map(|found| found.message().to_owned()))
    };
    let across = walk(json!([0, 0, 0]), json!([0, 0, 10]));
    assert_eq!(
        faults(&[anchored(), across.clone()]),
        ["from 8 to 8.5 s, `hero` goes through `wall` at [0, 0, 8], for 50 cm"]
    );
    assert!(faults(std::slice::from_ref(&across))[0].contains("from 4 to 6 s, `hero` goes through `high`"));
    assert!(faults(&[anchored(), walk(json!([0, 0, 0]), json!([0, 0, 7.9]))]).is_empty());
    assert!(faults(&[walk(json!([2.1, 0, 0]), json!([2.1, 0, 10]))]).is_empty());
    assert!(faults(&[across, ("/actors/0/path/0/ease", json!("step"))]).is_empty());
}

#[test]
fn a_prop_loops_and_spins_without_end() {
    let path = json!([{"pos": [9, 0, 0]}, {"t": 1, "pos": [0, 0, 0]}, {"t": 3, "pos": [0, 4, 0]}]);
    let scene = load(
        &json!({"props": [{"name": "a", "model": card(), "path": path, "loopFrom": 1, "spin": [0, 90, 0]}, {"name": "b", "model": card(), "attach": "a", "position": [1, 0, 0]}]}),
    );
    assert_near(prop(&scene, 102.0, "b"), [-1.0, 2.0, 0.0]);
}

#[test]
fn a_line_is_one_pixel_wide_at_any_distance() {
    for (snaps, depth) in [(true, 0.0), (false, 0.0), (true, -500.0), (false, -500.0)] {
        let ends =
            [[-1.1, -0.3], [1.1, 0.4]].map(|[x, y]| json!([x * (1.0 - depth), y * (1.0 - depth), depth]));
        let scene = face_on(json!({"model": {"draw": "lines", "vertices": ends, "color": "white"}}));
        let picture = load(&edit(scene, &[("/camera/style/vertexSnap", json!(snaps))])).draw(0.0);
        assert!(
            (0..64).all(|x| (0..64).filter(|&y| pixel(&picture, x, y)[0] > 0).count() == 1),
            "{snaps} {depth}"
        );
    }
}

const LEVELS: [&str; 6] = [
    "iterami/level.json",
    "windage/level.json",
    "gg2/koth_shed.png",
    "workadventure/office.wam",
    "workadventure/office.tmj",
    "workadventure/furniture.json",
];

#[test]
fn an_imported_level_draws_as_it_does_alone() {
    let folder = Folder::empty();
    for level in LEVELS.map(|name| repository(&format!("scenes/{name}"))) {
        let loader = Loader::new().size(96, 72).strict(true);
        let alone = loader.import(&level, folder.path("level.json")).unwrap();
        let imported = loader.load([folder.path("level.json")]).unwrap();
        assert_eq!(
            (imported.duration(), imported.files().len(), imported.pose(0.0).markers().len()),
            (8.0, 1, alone.pose(0.0).markers().len())
        );
        for t in [0.0, 5.0] {
            let wanted = alone.draw(t);
            let got = imported.draw(t);
            let changed = wanted.rgba().iter().zip(got.rgba()).filter(|(a, b)| a.abs_diff(**b) > 1).count();
            assert!(changed < 30, "{}: {changed}", level.display());
            assert!(
                wanted.rgba().chunks(4).any(|pixel| pixel != &wanted.rgba()[..4]),
                "{}: {changed}",
                level.display()
            );
        }
    }
}

#[test]
fn a_figure_beside_a_level_stands_at_its_spawn_point() {
    let level = repository("scenes/gg2/koth_shed.png");
    let scene = Loader::new().load([level, "builtin:humanoid".into()]).unwrap();
    assert_near(hero_position(&scene, 0.0), marker(&scene, "redspawn"));
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn a_damaged_level_loads_or_says_why(which in 0..LEVELS.len(), at: prop::sample::Index, patch in prop::sample::select(vec!["", "-", "9e8", "0", "null", "[]", "\"\"", "{}", "}"]), is_cut: bool) {
        let mut bytes = std::fs::read(repository(&format!("scenes/{}", LEVELS[which]))).unwrap();
        let start = at.index(bytes.len());
        let end = if is_cut && patch.is_empty() { bytes.len() } else { start + bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count() };
        bytes.splice(start..end, patch.bytes());
        let folder = Folder::holding("level", bytes);
        match Loader::new().size(16, 12).load([folder.path("level")]) {
            Ok(scene) => prop_assert_eq!(scene.draw(1.0).width(), 16),
            Err(error) => prop_assert!(error.diagnostics().iter().all(|found| found.file().is_some())),
        }
    }
}
