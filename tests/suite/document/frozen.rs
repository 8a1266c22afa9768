//! What users stored with an earlier release still opens whole. `tests/formats` is frozen: a new field gets a new scene there.

use std::collections::BTreeSet;

use rigreel::{Golden, Loader};
use serde_json::Value;

use crate::support::*;

const FROZEN: [&str; 2] = ["1/scene", "1/flat"];

#[test]
fn each_frozen_scene_loads_without_a_word_and_draws_its_stored_frames() {
    for name in FROZEN {
        let path = repository(&format!("tests/formats/{name}.json"));
        let scene = Loader::new().load([&path]).unwrap();
        assert_eq!(codes(scene.diagnostics()), [""; 0], "{name}");
        let stored = path.with_file_name("golden").join(path.file_stem().unwrap());
        for frame in Golden::new(&scene, stored).compare().unwrap() {
            assert!(frame.passed(), "{name} {frame}");
        }
    }
}

/// Takes each field that `value` has out of `unused`. `shape` is its part of the schema, in the definition `owner`.
fn tick_off(schema: &Value, owner: &str, shape: &Value, value: &Value, unused: &mut BTreeSet<String>) {
    if let Some(name) = shape["$ref"].as_str().and_then(|path| path.rsplit('/').next()) {
        tick_off(schema, name, &schema["definitions"][name], value, unused);
    }
    for choice in ["allOf", "anyOf", "oneOf"].into_iter().filter_map(|key| shape[key].as_array()).flatten() {
        tick_off(schema, owner, choice, value, unused);
    }
    for item in value.as_array().into_iter().flatten().filter(|_| shape["items"].is_object()) {
        tick_off(schema, owner, &shape["items"], item, unused);
    }
    for (key, member) in value.as_object().into_iter().flatten() {
        let field = shape["properties"].get(key).inspect(|_| _ = unused.remove(&format!("{owner}.{key}")));
        field
            .or(shape.get("additionalProperties"))
            .inspect(|shape| tick_off(schema, owner, shape, member, unused));
    }
}

#[test]
fn the_frozen_scenes_use_every_field() {
    let schema: Value = serde_json::from_str(&rigreel::schema()).unwrap();
    let definitions =
        schema["definitions"].as_object().unwrap().iter().map(|(name, shape)| (name.as_str(), shape));
    let mut unused = BTreeSet::new();
    for (owner, shape) in definitions.chain([("scene", &schema)]) {
        unused.extend(
            shape["properties"].as_object().into_iter().flatten().map(|(key, _)| format!("{owner}.{key}")),
        );
    }
    assert!(unused.len() > 200);
    for name in FROZEN {
        let text = std::fs::read_to_string(repository(&format!("tests/formats/{name}.json"))).unwrap();
        let scene = serde_json::from_str(&text[text.find('{').unwrap()..]).unwrap();
        tick_off(&schema, "scene", &schema, &scene, &mut unused);
    }
    assert_eq!(unused, BTreeSet::new());
}
