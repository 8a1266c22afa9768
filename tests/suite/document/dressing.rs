//! `only`, `pivot`, `array`, `along` and copied tracks.

use serde_json::{Value, json};

use crate::support::*;

fn post(array: Value) -> Value {
    let model = json!({"parts": [{"box": [0.5, 1, 2]}]});
    json!({"props": [{"name": "post", "model": model, "position": [1, 0, 0], "rotation": [0, 90, 0], "array": array}]})
}

#[test]
fn an_array_steps_along_the_props_own_axes_and_by_its_size_unless_told() {
    let scene = load(&post(json!({"count": [2, 1, 2]})));
    assert_near(prop(&scene, 0.0, "post.2"), [1.0, 0.0, -0.5]);
    assert_near(prop(&scene, 0.0, "post.4"), [3.0, 0.0, -0.5]);
    assert_near(
        prop(&load(&post(json!({"count": [1, 3, 1], "step": [0, 4, 0]}))), 0.0, "post.3"),
        [1.0, 8.0, 0.0],
    );
}

#[test]
fn too_many_copies_are_refused_before_they_are_made() {
    let refused = diagnostics_of(try_load(&post(json!({"count": [50_000, 50_000, 50_000]}))));
    assert_eq!(codes_and_pointers(&refused), [("limit", Some("/props/0/array"))]);
}

#[test]
fn the_only_mesh_turns_about_its_pivot() {
    let parts = json!([{"name": "door", "box": [1, 2, 0.2], "at": [3, 1, 0]}, {"name": "wall", "box": 9}]);
    let door = json!({"model": {"parts": parts}, "only": "d*", "pivot": [2.5, 0, 0], "rotation": [0, 90, 0]});
    let [least, most] = extent(&vertices(&load(&json!({"actors": [door]})), 0.0));
    assert_near(least, [-0.1, 0.0, -1.0]);
    assert_near(most, [0.1, 2.0, 0.0]);
}

fn tail(tracks: Value) -> Value {
    let bones = json!([{"name": "a", "head": [0, 0, 0]}, {"name": "b", "parent": "a", "head": [2, 0, 0]},
        {"name": "c", "parent": "b", "head": [3, 0, 0]}]);
    let model = json!({"parts": [{"box": 0.2, "along": "a"}]});
    json!({"actors": [{"model": model, "skeleton": {"bones": bones}, "animation": {"ease": "linear", "tracks": tracks}}]})
}

#[test]
fn a_part_runs_along_its_bone_and_moves_with_it() {
    let [least, most] = extent(&vertices(&load(&tail(json!({"a": [{"rot": [0, 0, 90]}]}))), 0.0));
    assert_near(least, [-0.1, 0.0, -0.1]);
    assert_near(most, [0.1, 2.0, 0.1]);
}

#[test]
fn the_phases_of_copied_tracks_add_up_and_a_ring_of_them_is_an_error() {
    let keys = json!([{"pos": [0, 0, 0]}, {"t": 2, "pos": [0, 2, 0]}, {"t": 4, "pos": [0, 0, 0]}]);
    let scene = load(&tail(
        json!({"a": keys, "b": {"copy": "a", "phase": 0.125}, "c": {"copy": "b", "phase": 0.25}}),
    ));
    // They rise by 2, 1.5 and 0.5, each on top of its parent.
    assert_near(bone(&scene, 2.0, "b"), [2.0, 3.5, 0.0]);
    assert_near(bone(&scene, 2.0, "c"), [3.0, 4.0, 0.0]);
    assert!(try_load(&tail(json!({"a": {"copy": "b"}, "b": {"copy": "a"}}))).is_err());
}

#[test]
fn a_mistake_in_an_array_is_reported_once_and_its_keys_count_toward_a_limit() {
    let row = post(json!({"count": [5000, 1, 1]}));
    let lost = diagnostics_of(try_load(&edit(row.clone(), &[("/props/0/attach", json!("nobody"))])));
    assert_eq!(codes(&lost), ["unknown-look"]);
    let path = Value::from_iter((0..500).map(|t| json!({"t": t, "pos": [t, 0, 0]})));
    assert_eq!(codes(&diagnostics_of(try_load(&edit(row, &[("/props/0/path", path)])))), ["limit"]);
}
