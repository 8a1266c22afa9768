//! `on`.

use rigreel::Scene;
use serde_json::{Value, json};

use super::{block, figure};
use crate::support::*;

/// A cube of 0.1 with its origin at its centre.
fn die(fields: Value) -> Value {
    with_fields(json!({"name": "die", "model": {"parts": [{"box": 0.1}]}, "on": "base"}), fields)
}

fn table(fields: Value) -> Value {
    block("base", [1.0, 0.7, 0.6], fields)
}

fn extent_of_die(scene: &Scene) -> [[f64; 3]; 2] {
    extent(&scene.pose(0.0).props().find(|prop| prop.name() == "die").unwrap().vertices())
}

#[test]
fn the_top_is_the_largest_surface_that_is_level_and_open() {
    let part = |size: [f64; 3], at: [f64; 3]| json!({"box": size, "at": at});
    let slats = [-0.15, -0.05, 0.05, 0.15].map(|z| part([1.0, 0.02, 0.08], [0.0, 0.39, z]));
    for (parts, middle) in [
        // A chair, whose back takes up the last 0.125 of its seat.
        (
            json!([part([0.5, 0.4, 0.5], [0.0, 0.2, 0.0]), part([0.5, 0.5, 0.125], [0.0, 0.65, -0.1875])]),
            [0.0, 0.4, 0.0625],
        ),
        // A table, whose shelf is as large as its top.
        (
            json!([part([1.0, 0.02, 1.0], [0.0, 0.2, 0.0]), part([1.0, 0.02, 1.0], [0.0, 0.69, 0.0])]),
            [0.0, 0.7, 0.0],
        ),
        (json!(slats), [0.0, 0.4, 0.0]),
        (json!([{"plane": 20}]), [0.0; 3]),
        (json!([{"cylinder": [0.1, 1], "taper": 0}]), [0.0, 0.5, 0.0]),
    ] {
        let base =
            json!({"name": "base", "model": {"parts": parts}, "rotation": [0, 90, 0], "position": [3, 1, 2]});
        let scene = load(&json!({"props": [die(json!({})), base]}));
        assert_near(prop(&scene, 0.0, "die"), [3.0 + middle[2], 1.05 + middle[1], 2.0]);
    }
}

#[test]
fn the_lowest_point_rests_on_the_top_whatever_the_origin_and_the_size() {
    let far = json!({"parts": [{"box": 0.1, "at": [4, -7, 2]}]});
    for fields in [
        json!({"rotation": [30, 40, 50]}),
        json!({"scale": [2, -3, 1]}),
        json!({"height": 0.5}),
        json!({"model": far, "rotation": [0, 70, 20]}),
    ] {
        let die = die(with_fields(fields, json!({"position": [0.2, 0, -0.1]})));
        let [min, max] = extent_of_die(&load(&json!({"props": [table(json!({"height": 1.4})), die]})));
        assert_near([min[0].midpoint(max[0]), min[1], min[2].midpoint(max[2])], [0.2, 1.4, -0.1]);
    }
}

#[test]
fn a_pile_stands_in_any_order_and_an_actor_stands_on_it() {
    let boxed = block("crate", [0.4, 0.3, 0.4], json!({"on": "base", "position": [0.2, 0, 0]}));
    let props = json!([die(json!({"on": "crate"})), boxed, table(json!({}))]);
    let scene =
        load(&json!({"actors": [figure("a", json!({"on": "crate", "plant": false}))], "props": props}));
    assert_near(prop(&scene, 0.0, "die"), [0.2, 1.05, 0.0]);
    let [x, y, z] = first_actor(&scene, 0.0).position();
    assert!((x - 0.2).abs() + z.abs() < 1e-6 && (y - 1.0).abs() < 0.01, "{x} {y} {z}");
}

#[test]
fn it_moves_with_its_support_until_it_is_let_go() {
    let trolley = table(json!({"scale": 2, "path": [{"pos": [1, 0, 0]}, {"t": 4, "pos": [5, 0, 0]}]}));
    let scene = load(&json!({"props": [trolley, die(json!({"attach": [{"t": 2, "to": null}]}))]}));
    for (t, x) in [(0.0, 1.0), (1.0, 2.0), (4.0, 3.0)] {
        assert_near(prop(&scene, t, "die"), [x, 1.45, 0.0]);
    }
}

#[test]
fn it_follows_a_support_that_stands_on_the_ground() {
    let floor = block("floor", [9.0, 2.0, 9.0], json!({}));
    let scene = load(&json!({"props": [floor, table(json!({"anchor": "ground"})), die(json!({}))]}));
    assert_near(prop(&scene, 0.0, "die"), [0.0, 2.75, 0.0]);
}

#[test]
fn it_rests_in_a_set_that_is_moved_and_scaled() {
    let folder =
        Folder::holding("set.json", json!({"props": [table(json!({})), die(json!({}))]}).to_string());
    let set = json!({"file": "set.json", "position": [5, 1, 0], "scale": 2});
    let scene = folder.load(&json!({"set": set, "props": [table(json!({}))]})).unwrap();
    assert_near(prop(&scene, 0.0, "die"), [5.0, 2.5, 0.0]);
}

#[test]
fn mistakes_have_their_places() {
    for (fields, code) in [
        (json!({"on": "nothing"}), "unknown-look"),
        (json!({"on": "die"}), "attach-cycle"),
        (json!({"on": "a/head"}), "bad-value"),
        (json!({"attach": "a"}), "bad-value"),
    ] {
        let scene = json!({"actors": [figure("a", json!({}))], "props": [table(json!({})), die(fields)]});
        assert_eq!(codes_and_pointers(&diagnostics_of(try_load(&scene))), [(code, Some("/props/1/on"))]);
    }
    let ring = json!({"props": [table(json!({"attach": "die"})), die(json!({}))]});
    assert_eq!(codes(&diagnostics_of(try_load(&ring))), ["attach-cycle"]);
}
