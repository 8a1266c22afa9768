//! The plain fields that scripts are turned into.

mod acting;
mod holders;
mod resting;

use serde_json::{Value, json};

use crate::support::*;

/// A box that stands on its origin.
fn block(name: &str, size: [f64; 3], fields: Value) -> Value {
    with_fields(
        json!({"name": name, "model": {"parts": [{"box": size, "at": [0, size[1] / 2.0, 0]}]}}),
        fields,
    )
}

fn figure(name: &str, fields: Value) -> Value {
    with_fields(
        json!({"name": name, "model": "builtin:humanoid", "animation": "idle", "plant": true}),
        fields,
    )
}

/// An arm along X of two bones of length 1, and a head at a height of 1 with a nose and a left ear 1 from it.
fn jointed(fields: Value) -> Value {
    let bones = [
        ("root", None, [0, 0, 0]),
        ("arm", Some("root"), [1, 0, 0]),
        ("forearm", Some("arm"), [2, 0, 0]),
        ("hand", Some("forearm"), [3, 0, 0]),
        ("head", Some("root"), [0, 1, 0]),
        ("nose", Some("head"), [0, 1, 1]),
        ("ear", Some("head"), [1, 1, 0]),
    ]
    .map(|(name, parent, head)| json!({"name": name, "parent": parent, "head": head}));
    let holding = |bone: &str, key: Value| json!({"tracks": {bone: [key]}});
    let clips = json!({
        "still": holding("root", json!({"rot": [0, 0, 0]})),
        "high": holding("root", json!({"pos": [0, 1, 0]})),
        "far": holding("root", json!({"pos": [0, 0, 2]})),
        "nod": holding("head", json!({"rot": [15, 0, 0]})),
        "glance": holding("head", json!({"rot": [0, 20, 0]})),
        "go": {"ease": "linear", "tracks": {"root": [{"pos": [0, 0, 0]}, {"t": 1, "pos": [0, 0, 2]}]}},
    });
    with_fields(json!({"name": "a", "model": card(), "skeleton": {"bones": bones}, "clips": clips}), fields)
}
