//! A scene with too many triangles is refused before they are made. Each of these would take gigabytes otherwise.

use serde_json::{Value, json};

use crate::support::*;

/// It has 5,504 triangles, so 3,634 of them are too many.
fn sphere() -> Value {
    json!({"sphere": 1, "sides": 64})
}

#[track_caller]
fn assert_refused_at(loaded: Result<rigreel::Scene, rigreel::Error>, pointer: &str) {
    assert_eq!(codes_and_pointers(loaded.unwrap_err().diagnostics()), [("limit", Some(pointer))]);
}

#[test]
fn parts_are_counted_in_one_model_and_across_models_and_files() {
    assert_refused_at(try_load(&json!({"parts": vec![sphere(); 5200]})), "/parts/3633");

    let twins = with_fields(sphere(), json!({"mirror": true}));
    let props = vec![json!({"model": {"parts": [twins]}}); 5200];
    assert_refused_at(try_load(&json!({"props": props})), "/props/1816");

    let folder = Folder::empty();
    for name in ["a.json", "b.json"] {
        folder.write(name, json!({"parts": vec![sphere(); 3000]}).to_string());
    }
    assert_refused_at(folder.load(&json!({"props": [{"model": "a.json"}, {"model": "b.json"}]})), "/props/1");
}

#[test]
fn the_count_of_each_shape_is_what_it_makes() {
    for (part, triangles) in [
        (json!({"plane": 1}), 2),
        (json!({"box": 1}), 12),
        (json!({"cylinder": [1, 1], "sides": 64}), 252),
        (json!({"sphere": 1}), 80),
    ] {
        let prop = json!({"model": "part.json"});
        let folder = Folder::holding("part.json", json!({"parts": vec![part; 1000]}).to_string());
        let one = folder.load(&json!({"props": [prop]})).unwrap();
        assert_eq!(one.pose(0.0).props().next().unwrap().triangle_count(), 1000 * triangles);
        let most = 20_000 / triangles;
        assert_refused_at(folder.load(&json!({"props": vec![prop; most + 1]})), &format!("/props/{most}"));
    }
}

#[test]
fn faces_that_ps1_splits_are_counted_and_the_advice_cures_it() {
    let plane = json!({"plane": 64});
    let camera = json!({"style": {"preset": "ps1"}});
    let folder = Folder::holding("plane.json", json!({"parts": [plane]}).to_string());
    let prop = json!({"model": "plane.json"});
    let one = folder.load(&json!({"camera": camera, "props": [prop]})).unwrap();
    let most = 20_000_000 / one.pose(0.0).props().next().unwrap().triangle_count();

    let props = vec![prop; 3000];
    assert_refused_at(folder.load(&json!({"camera": camera, "props": props})), &format!("/props/{most}"));
    assert!(folder.load(&json!({"props": props})).is_ok());
    assert!(
        folder.load(&json!({"camera": camera, "props": [{"model": {"parts": vec![plane; 3000]}}]})).is_ok()
    );
}
