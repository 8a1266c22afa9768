//! iterami levels. A unit is 0.3 m, and a tick is a fortieth of a second.

use rigreel::{Picture, Scene};
use serde_json::{Value, json};

use crate::support::*;

fn quad() -> Value {
    json!([5, 5, 0, -5, 5, 0, -5, -5, 0, 5, -5, 0])
}

/// A character with one entity, which has its name and `-body`.
fn character(id: &str, fields: Value) -> Value {
    edit(
        fields,
        &[("/id", json!(id)), ("/entities", json!([{"id": format!("{id}-body"), "vertices": quad()}]))],
    )
}

/// A prop's position in world space, in the level's units.
fn position_in_units(scene: &Scene, ticks: f64, name: &str) -> [f64; 3] {
    prop(scene, ticks / 40.0, name).map(|metres| metres / 0.3)
}

/// The picture from the spawn point, which is 10 units in front of this entity and sees just as far each way.
fn view(entity: Value, level: &[(&str, Value)], folder: &Folder) -> Picture {
    let plain_level = json!({"spawn-translate-y": -4, "spawn-translate-z": 10, "directional-state": false, "characters": [{"id": "a", "entities": [entity]}]});
    folder.write("level.json", edit(plain_level, level).to_string());
    folder.load(&json!({"set": "level.json", "camera": {"size": [40, 40]}})).unwrap().draw(0.0)
}

fn red_entity(fields: Value) -> Value {
    with_fields(json!({"vertices": quad(), "vertex-colors": [1, 0, 0, 1]}), fields)
}

#[test]
fn every_draw_mode() {
    let folder = Folder::empty();
    let lit = |mode: &str, vertices: Value| {
        let picture = view(
            red_entity(json!({"draw-mode": mode, "vertices": vertices, "point-size": 1000})),
            &[],
            &folder,
        );
        picture.rgba().chunks(4).filter(|pixel| pixel[0] > 0).count()
    };
    assert_eq!(
        [lit("TRIANGLE_FAN", quad()), lit("TRIANGLE_STRIP", json!([5, 5, 0, -5, 5, 0, 5, -5, 0, -5, -5, 0]))],
        [400, 400]
    );
    assert!((190..=210).contains(&lit("TRIANGLES", quad())));
    assert_eq!(lit("TRIANGLES", json!([5, 5, 0, -5, -5, 0, -5, 5, 0])), 0);
    let inset = json!([5.1, 5.1, 0, -4.9, 5.1, 0, -4.9, -4.9, 0, 5.1, -4.9, 0]);
    for (mode, pixels) in [("LINES", 40), ("LINE_STRIP", 60), ("LINE_LOOP", 80), ("POINTS", 4 * 16)] {
        assert!(lit(mode, inset.clone()).abs_diff(pixels) <= 2, "{mode}");
    }
}

#[test]
fn colour_alpha_light_fog_and_range() {
    let folder = Folder::empty();
    let middle =
        |fields: Value, level: &[(&str, Value)]| pixel(&view(red_entity(fields), level, &folder), 20, 20);
    let dim = json!({"vertex-colors": [0.2, 0.4, 0, 1]});
    let sun = ("/directional-state", json!(true));
    let blue = ("/clearcolor-blue", json!(1));
    assert_eq!(
        [middle(dim.clone(), &[]), middle(dim, &[sun, ("/ambient-green", json!(0))])],
        [[51, 102, 0], [102, 102, 0]]
    );
    assert_eq!(
        middle(json!({"alpha": 0.5, "vertex-colors": [1, 0, 0, 0.4]}), std::slice::from_ref(&blue)),
        [51, 0, 204]
    );
    assert!(
        middle(json!({}), &[blue, ("/fog-state", json!(true)), ("/fog-density", json!(0.00693))])[0]
            .abs_diff(128)
            < 3
    );
    assert_eq!([9, 11].map(|range| middle(json!({}), &[("/draw-range", json!(range))])[0]), [0, 255]);
    assert_eq!(middle(json!({"draw-range": 11}), &[("/draw-range", json!(9))])[0], 255);
    assert_eq!(
        [false, true].map(|is_on| middle(json!({"rotate-y": 180, "billboard": is_on}), &[])[0]),
        [0, 255]
    );
    // A skybox stays around the eye, and behind what is further off.
    let sky = json!({"id": "sky", "groups": ["skybox"], "attach-z": -1, "vertices": quad(), "vertex-colors": [0, 1, 0, 1]});
    let picture = view(red_entity(json!({})), &[("/characters/0/entities/1", sky)], &folder);
    assert_eq!([pixel(&picture, 20, 20), pixel(&picture, 2, 2)], [[255, 0, 0], [0, 255, 0]]);
}

#[test]
fn textures_start_at_their_top_row_and_a_missing_one_is_white() {
    let image = png(1, &[[255, 0, 0, 255], [0, 0, 255, 255]]);
    let folder = Folder::holding("textures/two.png", &image);
    let entity = json!({"vertices": quad(), "vertex-colors": [1, 1, 1, 1], "texture": "two.png"});
    let rows = |entity: Value, level: &[(&str, Value)]| {
        [12, 17, 27].map(|y| pixel(&view(entity.clone(), level, &folder), 20, y))
    };
    let red = [255, 0, 0];
    let blue = [0, 0, 255];
    assert_eq!(rows(entity.clone(), &[]), [blue, blue, red]);
    assert_eq!(
        rows(edit(entity.clone(), &[("/texture-align", json!("10000111")), ("/texture-y", json!(2))]), &[]),
        [red, blue, blue]
    );
    let other = edit(entity, &[("/texture", json!("other.png"))]);
    assert_eq!(
        rows(other.clone(), &[("/textures", json!({"other.png": data_url(&image)}))]),
        [blue, blue, red]
    );
    assert_eq!(rows(other, &[]), [[255; 3]; 3]);
    assert_eq!(codes(&diagnostics_of(folder.open("level.json"))), ["missing-file"]);
}

#[test]
fn the_three_dialects_give_one_level() {
    let entity = |[attach, colours]: [&str; 2]| json!([{"id": "e", attach: 2, colours: [1, 0, 0, 1], "vertices": quad()}]);
    let levels = [
        json!({"spawn-translate-y": 1, "spawn-translate-z": 20, "directional-state": false, "characters": [{"id": "a", "translate-x": 3, "entities": entity(["attach-y", "vertex-colors"])}]}),
        json!({"spawn": {"position-y": 5, "position-z": 20}, "directional-state": false, "characters": {"a": {"position-x": 3, "entities": entity(["attach-y", "vertex-colors"])}}}),
        json!({"spawn": {"position_y": 5, "position_z": 20}, "characters": [{"id": "a", "spawn": false, "position_x": 3, "entities": entity(["attach_y", "vertex_colors"])}]}),
    ];
    for scene in levels.iter().map(load) {
        assert_near(position_in_units(&scene, 0.0, "e"), [3.0, 2.0, 0.0]);
        assert_near(scene.pose(0.0).camera_position(), [0.0, 1.5, 6.0]);
        assert!(scene.draw(0.0) == load(&levels[0]).draw(0.0));
        assert!(codes(scene.diagnostics()).is_empty());
    }
    let spawned = edit(
        levels[2].clone(),
        &[("/characters/0/spawn", json!({"position_x": 7})), ("/characters/0/scale_y", json!(3))],
    );
    assert_near(position_in_units(&load(&spawned), 0.0, "e"), [7.0, 11.0, 20.0]);
}

#[test]
fn paths_end_in_four_ways_and_speeds_do_not_multiply() {
    let points = json!([{"translate-x": 0}, {"translate-x": 10}, {"translate-z": 5, "speed": 0.5}]);
    let ends = ["exit", "loop", "reverse", "warp"];
    let characters = ends
        .map(|end| character(end, json!({"path-id": "p", "path-end": end, "speed": 9, "translate-y": 1})));
    let scene = load(&json!({"paths": {"p": {"points": points, "speed": 2}}, "characters": characters}));
    // One tick to the first point, six to the second, and eleven to the third.
    for (name, ticks, wanted) in [
        ("exit", 3.0, [4.0, 0.0]),
        ("exit", 9.0, [10.0, 1.0]),
        ("exit", 999.0, [10.0, 5.0]),
        ("loop", 24.0, [0.0, 0.0]),
        ("loop", 26.0 + 23.0 * 100.0, [4.0, 0.0]),
        ("reverse", 19.0, [10.0, 3.0]),
        ("warp", 20.0 + 17.0 * 100.0, [4.0, 0.0]),
    ] {
        assert_near(position_in_units(&scene, ticks, &format!("{name}-body")), [wanted[0], 1.0, wanted[1]]);
    }
}

#[test]
fn spins_locks_and_seeded_randomness() {
    let spinner = edit(
        character("a", json!({"change-rotate-y": 5, "lock": {"translate-y": 1, "translate-z": 2}})),
        &[("/entities/0/attach-x", json!(10))],
    );
    let random =
        json!([{"character": true, "ids": ["b", "c"], "property": "translate-x", "min": 10, "max": 20}]);
    let level = json!({"lock": {"translate-y": 7}, "characters": [spinner, character("b", json!({})), character("c", json!({}))], "randomized": random});
    let scene = load(&level);
    assert_near(position_in_units(&scene, 18.0 + 7200.0, "a-body"), [0.0, 7.0, 12.0]);
    let random_position = position_in_units(&scene, 0.0, "b-body");
    assert!((10.0..20.0).contains(&random_position[0]));
    assert!(random_position == position_in_units(&scene, 0.0, "c-body"));
    assert!(random_position == position_in_units(&load(&level), 0.0, "b-body"));
}

fn with_prefab(kind: &str, properties: Value) -> Value {
    json!({"characters": [{"id": "base"}], "prefabs": [{"type": kind, "properties": edit(properties, &[("/character", json!("base"))])}]})
}

#[test]
fn each_prefab_has_its_size() {
    let cube = json!({"type": "webgl_primitive_cuboid", "properties": {}});
    for (kind, properties, triangles, height) in [
        (
            "webgl_primitive_cuboid",
            json!({"size-y": 4, "translate-y": 1, "left": {"exclude": true}, "bottom": false}),
            8,
            3.0,
        ),
        ("webgl_primitive_ellipsoid", json!({"slices-latitude": 4, "slices-longitude": 2}), 18, 5.0),
        ("webgl_primitive_frustum", json!({"length": 7}), 32, 7.0),
        ("webgl_primitive_frustum", json!({"size-top": 0, "points": 3}), 6, 2.0),
        (
            "webgl_primitive_terrain",
            json!({"tiles-x": 2, "tiles-z": 1, "heights": [0, 1, 2, 3, 4, 5]}),
            4,
            5.0,
        ),
        ("webgl_primitive_stars", json!({"stars": 300, "radius": 4, "range": 0}), 600, 4.5),
        (
            "webgl_primitive_particle",
            json!({"y-min": 3, "y-max": 3, "entities": [{"vertex-repeat": 4}]}),
            10,
            3.5,
        ),
        (
            "webgl_prefab_repeat",
            edit(
                cube.clone(),
                &[
                    ("/count", json!(3)),
                    ("/y-min", json!(2)),
                    ("/y-max", json!(2)),
                    ("/characters", json!({})),
                ],
            ),
            36,
            2.5,
        ),
        ("webgl_tiles", json!({"repeat": 3, "tiles": [{"attach-y": 2, "prefabs": [cube]}]}), 36, 4.5),
        (
            "prefabs_webgl_cuboid_tree",
            json!({"trunk-texture": "default.png", "leaf-texture": "default.png"}),
            20,
            20.0,
        ),
        ("prefabs_webgl_frustum_tree", json!({}), 22, 20.0),
        ("prefabs_webgl_tree_2d", json!({}), 2, 5.0),
        (
            "prefabs_webgl_lines_tree",
            json!({"trunk-count-min": 2, "trunk-count-max": 2, "trunk-branch-max": 0}),
            4,
            20.0,
        ),
        ("prefabs_webgl_lines_shrub", json!({"type": "walk", "y-min": 1}), 20, 10.0),
        ("prefabs_webgl_humanoid", json!({"scale": 2}), 12, 42.0),
    ] {
        let scene = load(&with_prefab(kind, properties));
        let points: Vec<_> = scene.pose(0.0).props().flat_map(|prop| prop.vertices()).collect();
        let count: usize = scene.pose(0.0).props().map(|prop| prop.triangle_count()).sum();
        let top = extent(&points)[1][1] / 0.3;
        assert_eq!(count, triangles, "{kind}: {count}, {top}, {}", scene.diagnostics());
        assert!((top - height).abs() < 0.06, "{kind}: {count}, {top}, {}", scene.diagnostics());
        assert!(codes(scene.diagnostics()).is_empty(), "{kind}: {count}, {top}, {}", scene.diagnostics());
    }
}

#[test]
fn shapes_face_outward_unless_their_sizes_are_negative() {
    for (kind, size, is_seen) in [
        ("cuboid", 4, false),
        ("cuboid", -4, true),
        ("ellipsoid", 4, false),
        ("ellipsoid", -4, true),
        ("frustum", 4, false),
    ] {
        let fields = ["size-x", "size-y", "size-z", "radius-x", "radius-y", "radius-z"]
            .map(|name| (name.to_owned(), json!(size)));
        let level = edit(
            with_prefab(&format!("webgl_primitive_{kind}"), Value::Object(fields.into_iter().collect())),
            &[("/spawn-translate-y", json!(-3.5))],
        );
        assert_eq!(pixel(&load(&level).draw(0.0), 300, 200) != [0; 3], is_seen, "{kind} {size}");
    }
}

#[test]
fn particles_drift_and_wrap() {
    let scene = load(&with_prefab(
        "webgl_primitive_particle",
        json!({"prefix": "p", "speed-y": -1, "entities": [{"id": "rain"}]}),
    ));
    let heights: Vec<_> =
        (0..500).map(|tick| position_in_units(&scene, tick.into(), "p-rain-0")[1]).collect();
    for pair in heights.windows(2) {
        assert!(pair[0].abs() <= 100.0, "{pair:?}");
        assert!([-1.0, 199.0].iter().any(|step| (pair[1] - pair[0] - step).abs() < 1e-6), "{pair:?}");
    }
}

#[test]
fn gameplay_is_summed_up_in_one_note_and_the_unknown_is_named() {
    let level = json!({"gravity-max": -2, "characters": [character("a", json!({"life": 3, "vehicle-stats": {"speed": 1}, "controls": "rpg"}))]});
    let found = diagnostics_of(try_load(&level));
    assert_eq!(codes(&found), ["left-out"], "{found}");
    assert!(found.to_string().contains("`controls`, `gravity-max`, `life`, `vehicle-stats`"), "{found}");
    assert!(
        diagnostics_of(try_load(&with_prefab("prefabs_webgl_trap", json!({}))))
            .to_string()
            .contains("`prefabs_webgl_trap` is not known")
    );
    let found =
        diagnostics_of(try_load(&edit(level, &[("/characters/0/entities/0/vertices", json!([1, 2]))])));
    assert_eq!(codes_and_pointers(&found), [("bad-level", Some("/characters/0/entities/0/vertices"))]);
}

#[test]
fn a_prefab_that_repeats_without_end_is_refused() {
    let repeat = |inner: Value| json!({"type": "webgl_prefab_repeat", "properties": edit(inner, &[("/count", json!(1e9))])});
    let nothing = json!({"type": "webgl_tiles", "properties": {}});
    let deep =
        (0..30).fold(nothing.clone(), |inner, _| json!({"type": "webgl_prefab_repeat", "properties": inner}));
    let vast = |kind: &str, field: &str| json!({"type": kind, "properties": {field: 1e9, "tiles": [{}]}});
    for prefab in [
        repeat(repeat(nothing)),
        repeat(json!({"type": "webgl_primitive_ellipsoid", "properties": {}})),
        deep,
        vast("webgl_tiles", "repeat"),
        vast("webgl_tiles", "tiles-max"),
        vast("webgl_primitive_stars", "stars"),
        vast("webgl_primitive_terrain", "tiles-x"),
        vast("webgl_primitive_frustum", "points"),
        vast("prefabs_webgl_frustum_tree", "leaf-count"),
        vast("prefabs_webgl_lines_tree", "trunk-count-max"),
        json!({"type": "webgl_primitive_particle", "properties": {"speed-y": 1, "entities": [{"vertex-repeat": 4000, "texture-align": "1".repeat(100_000)}]}}),
    ] {
        assert_eq!(codes(&diagnostics_of(try_load(&json!({"prefabs": [prefab]})))), ["limit"]);
    }
}
