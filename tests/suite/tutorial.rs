//! The tutorial's scenes, built step by step as a reader would. `tests/scripts/manual.py` runs its commands.

use rigreel::Loader;
use serde_json::Value;

use crate::support::{Folder, codes, diagnostics_of};

const TUTORIAL: &str = include_str!("../../docs/tutorial.md");

/// The scene that `rigreel new` writes, without its comments.
fn starter_scene() -> Value {
    let folder = Folder::empty();
    folder.succeed("new");
    let text = String::from_utf8(folder.read("scene.json")).unwrap();
    let json: String = text.lines().map(|line| line.split("//").next().unwrap()).collect();
    serde_json::from_str(&json).unwrap()
}

/// Adds or replaces the step's fields. Actors and props are matched by name.
fn merge(scene: &mut Value, step: Value) {
    let Value::Object(fields) = step else {
        *scene = step;
        return;
    };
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
    let mut scene = starter_scene();
    for block in TUTORIAL.split("```json").skip(1) {
        let step = block.split("```").next().unwrap();
        merge(&mut scene, serde_json::from_str(step).unwrap());
        let loaded = Loader::new().load_text(&scene.to_string(), "scene.json");
        assert_eq!(codes(&diagnostics_of(loaded)), [""; 0], "{step}");
    }
    assert_eq!(scene["actors"][2]["name"], "robot");
    assert_eq!(scene["camera"]["style"]["preset"], "ps1");
}
