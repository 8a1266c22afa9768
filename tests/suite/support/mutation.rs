//! What the tests that mutate an input share.

use std::hint::black_box;

use proptest::prelude::*;
use proptest::sample::Index;
use rigreel::{Error, Loader, Scene};
use serde_json::{Value, json};

/// Keeps the picture small, whatever size a mutated scene asks for.
pub fn small_loader() -> Loader {
    Loader::new().size(32, 24).resolution(32, 24)
}

/// Either the scene, from `small_loader`, can be drawn and posed, or the error says why not.
pub fn assert_usable_or_explained(loaded: Result<Scene, Error>) {
    match loaded {
        Ok(scene) => {
            assert_eq!(scene.draw(0.3).rgba().len(), 4 * 32 * 24);
            for actor in scene.pose(0.3).actors() {
                black_box(actor.bones());
                black_box(actor.vertices());
            }
        }
        Err(error) => assert!(error.to_string().contains("error["), "{error}"),
    }
}

/// The JSON Pointer of each value in a document. The last one is the document itself.
pub fn pointers(document: &Value) -> Vec<String> {
    fn collect(value: &Value, pointer: String, all: &mut Vec<String>) {
        match value {
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    collect(item, format!("{pointer}/{index}"), all);
                }
            }
            Value::Object(fields) => {
                for (key, item) in fields {
                    collect(item, format!("{pointer}/{key}"), all);
                }
            }
            _ => {}
        }
        all.push(pointer);
    }
    let mut all = Vec::new();
    collect(document, String::new(), &mut all);
    all
}

/// Puts `value` in place of any one of the document's values.
pub fn replace_value(document: &mut Value, which: Index, value: Value) {
    let all = pointers(document);
    *document.pointer_mut(&all[which.index(all.len())]).unwrap() = value;
}

pub const EDGE_CASE_NUMBERS: [f64; 10] = [0.0, -1.0, 0.5, 3.0, 179.9999999, 1e-9, 1e-300, 1e9, -1e9, 1e300];

/// Numbers at the edges of their ranges, and values of every other type.
pub fn edge_case_value() -> impl Strategy<Value = Value> + Clone {
    let numbers = EDGE_CASE_NUMBERS.map(Value::from);
    let others =
        json!([null, true, "", "tip", "hero", "a/b", "é", [], {}, [[]], [0, 0, 0], [1e9, -1e9, 1e9], [null]]);
    prop::sample::select([&numbers[..], others.as_array().unwrap()].concat())
}
