//! Blockbench's projects. A point (x, y, z) of a project is (-x, y, -z) / 16 in model space.

mod clips;
mod damaged;
mod molang;
mod shapes;
mod textures;

use rigreel::{Error, Scene};
use serde_json::{Value, json};

use crate::support::*;

/// The group `arm` turns about a point 1 m up, and holds a cube and the locator `tip`, 1 m to its side.
fn project() -> Value {
    json!({
        "meta": {"format_version": "5.0", "model_format": "free", "box_uv": false},
        "resolution": {"width": 16, "height": 16},
        "elements": [
            {"name": "cube", "type": "cube", "uuid": "c", "from": [0, 16, 0], "to": [16, 24, 4]},
            {"name": "tip", "type": "locator", "uuid": "t", "position": [16, 16, 0]},
        ],
        "groups": [{"name": "arm", "uuid": "a", "origin": [0, 16, 0]}],
        "outliner": [{"uuid": "a", "children": ["c", "t"]}],
    })
}

fn try_open(project: &Value) -> Result<Scene, Error> {
    Folder::holding("a.bbmodel", format!("{project:#}")).open("a.bbmodel")
}

/// Loads a scene whose actor's model is `a.bbmodel`.
fn in_scene(project: &Value, scene: &Value) -> Scene {
    Folder::holding("a.bbmodel", format!("{project:#}")).load(scene).unwrap()
}

/// The project as an actor, which plays its first clip if it has one.
fn open(project: &Value) -> Scene {
    let clip = project.get("animations").map(|_| 0);
    in_scene(project, &json!({"duration": 9, "actors": [{"model": "a.bbmodel", "animation": clip}]}))
}

fn key(channel: &str, time: f64, interpolation: &str, [x, y, z]: [Value; 3]) -> Value {
    json!({"channel": channel, "time": time, "interpolation": interpolation, "data_points": [{"x": x, "y": y, "z": z}]})
}

/// A key that raises its bone by `units`.
fn lift(time: f64, interpolation: &str, units: impl Into<Value>) -> Value {
    key("position", time, interpolation, [0.into(), units.into(), 0.into()])
}

/// The project with a clip that gives `arm` these keys, and holds its end.
fn animated(length: f64, keys: &[Value]) -> Value {
    let animators = json!({"a": {"name": "arm", "type": "bone", "keyframes": keys}});
    let clip = json!({"name": "animation.a.move", "loop": "hold", "length": length, "animators": animators});
    with_fields(project(), json!({"animations": [clip]}))
}

/// Asserts how far `arm` is raised at each time, in the project's units.
#[track_caller]
fn assert_lifts(project: &Value, wanted: &[(f64, f64)]) {
    let scene = open(project);
    for &(t, wanted) in wanted {
        let units = 16.0 * (bone(&scene, t, "arm")[1] - 1.0);
        assert!((units - wanted).abs() < 0.005, "{units} at {t} s, wanted {wanted}");
    }
}

/// The number of the first line that has `words`, as `try_open` writes the project.
fn line_of(project: &Value, words: &str) -> Option<usize> {
    Some(1 + format!("{project:#}").lines().position(|line| line.contains(words)).unwrap())
}
