//! The tutorial, followed as a reader would.

use rigreel::Loader;
use serde_json::{Value, json};

use crate::support::*;

/// Fields are added or replaced, and actors and props are matched by name.
fn merge(scene: &mut Value, step: Value) {
    let Value::Object(fields) = step else { return *scene = step };
    for (name, value) in fields {
        match (scene[&name].as_array_mut(), value) {
            (Some(objects), Value::Array(entries)) if name == "actors" || name == "props" => {
                for entry in entries {
                    match objects.iter_mut().find(|object| object["name"] == entry["name"]) {
                        Some(object) => merge(object, entry),
                        None => objects.push(entry),
                    }
                }
            }
            (_, value) => merge(&mut scene[&name], value),
        }
    }
}

#[test]
fn each_step_of_the_tutorial_loads_without_a_diagnostic() {
    let (page, mut scene) = (include_str!("../../docs/tutorial.md"), json!({}));
    for block in page.split("```json").skip(1) {
        merge(&mut scene, serde_json::from_str(block.split("```").next().unwrap()).unwrap());
        let loaded = Loader::new().load_text(&scene.to_string(), repository("scenes/short/mine.json"));
        assert_eq!(codes(&diagnostics_of(loaded)), [""; 0], "{block}");
    }
    assert!(scene["audio"].is_array() && scene["actors"][1]["name"] == "visitor");
}
