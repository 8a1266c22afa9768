//! `anchor` among floors that lie over each other, and what is said when no floor leads to another.

use rigreel::Scene;
use serde_json::{Value, json};

use crate::support::*;

fn block(name: &str, size: [f64; 3], at: [f64; 3]) -> Value {
    json!({"name": name, "model": {"parts": [{"box": size, "at": at}]}})
}

/// A yard, with a balcony 4 m up at Z = 5, and a tower 3 m high at Z = -5.
fn yard(path: Value) -> Value {
    json!({
        "markers": [{"name": "balcony", "position": [0, 4, 5]}, {"name": "tower", "position": [0, 3, -5]}],
        "actors": [{"name": "hero", "model": card(), "anchor": "ground", "path": path}],
        "props": [
            {"name": "floor", "model": {"parts": [{"plane": 40}]}},
            block("balcony", [2.0, 0.2, 2.0], [0.0, 3.9, 5.0]),
            block("tower", [2.0, 3.0, 2.0], [0.0, 1.5, -5.0]),
        ],
    })
}

fn walk(from: Value, to: Value) -> Value {
    yard(json!([{"pos": from}, {"t": 3, "pos": to}]))
}

fn height(scene: &Scene, t: f64) -> f64 {
    first_actor(scene, t).position()[1]
}

/// The scene has one note, with these words, at `t`. Following its advice to jump leaves the actor at `height_after`.
#[track_caller]
fn assert_noted(scene: &Value, words: &str, t: f64, height_after: f64) {
    let loaded = load(scene);
    assert_eq!(codes(loaded.diagnostics()), ["no-floor"]);
    let note = first_of(loaded.diagnostics());
    assert_eq!(note.severity(), rigreel::Severity::Note);
    assert!(note.message().contains(words), "{}", note.message());
    assert!((note.span().unwrap().start - t).abs() < 0.04, "{:?}", note.span());

    assert!(note.help().unwrap().contains(r#""ease": "step""#));
    let cured = load(&edit(scene.clone(), &[("/actors/0/path/0/ease", json!("step"))]));
    assert_eq!(codes(cured.diagnostics()), [""; 0]);
    assert_eq!(height(&cured, 3.0), height_after);
}

#[test]
fn an_actor_stays_on_its_storey_under_a_marker_that_it_cannot_walk_to() {
    let scene = walk(json!([0, 0, 0]), json!("@balcony"));
    assert_eq!([2.9, 3.0].map(|t| height(&load(&scene), t)), [0.0, 0.0]);
    assert_noted(&scene, "at 3 s, `hero` stays 4 m under its marker", 3.0, 4.0);
}

#[test]
fn an_actor_that_cannot_stand_under_its_marker_jumps_up_to_it() {
    let scene = walk(json!([0, 0, 0]), json!("@tower"));
    assert_eq!([2.99, 3.0].map(|t| height(&load(&scene), t)), [0.0, 3.0]);
    assert_noted(&scene, "`hero` jumps 3 m up", 3.0, 3.0);
}

#[test]
fn a_drop_of_a_storey_is_noted() {
    assert_noted(&walk(json!("@balcony"), json!([0, 0, 2])), "`hero` drops 4 m", 1.0, 0.0);
}

#[test]
fn a_path_may_jump_straight_up_to_a_marker() {
    let path = json!([{"pos": [0, 0, 5]}, {"t": 1, "pos": [0, 0, 5]}, {"t": 1, "pos": "@balcony"}]);
    let scene = load(&yard(path));
    assert_eq!([0.99, 1.0].map(|t| height(&scene, t)), [0.0, 4.0]);
    assert_eq!(codes(scene.diagnostics()), [""; 0]);
}

#[test]
fn the_help_for_no_floor_fits_the_cause_and_cures_it() {
    let standing = yard(json!([{"pos": [9, 0, 0]}]));
    let solid = ("/props/2/solid", json!(true));
    for (fault, words, cure) in [
        (solid, r#"`tower` is solid, so only solid faces are floors"#, ("/props/0/solid", json!("floor"))),
        (("/actors/0/path/0/pos/0", json!(99)), "move it over a prop", ("/actors/0/path/0/pos/0", json!(19))),
    ] {
        let scene = edit(standing.clone(), &[fault]);
        let loaded = load(&scene);
        assert_eq!(codes(loaded.diagnostics()), ["no-floor"]);
        assert!(first_of(loaded.diagnostics()).help().unwrap().contains(words));
        assert_eq!(codes(load(&edit(scene, &[cure])).diagnostics()), [""; 0]);
    }
    let carried = load(&edit(standing, &[("/actors/0/attach", json!("tower"))]));
    assert!(first_of(carried.diagnostics()).help().unwrap().starts_with("remove `anchor`"));
}
