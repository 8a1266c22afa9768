//! Lines, voices, mouths and flipbooks.

mod babble;
mod cues;
mod flipbooks;
mod lines;
mod mouths;

use rigreel::Scene;
use serde_json::{Value, json};

use crate::support::*;

/// A box with a jaw, which carries a chin 0.2 m in front of it.
fn head() -> Value {
    let bones = json!([
        {"name": "head", "head": [0, 0, 0]},
        {"name": "jaw", "parent": "head", "head": [0, 0, 0]},
        {"name": "chin", "parent": "jaw", "head": [0, 0, 0.2]},
    ]);
    json!({"model": {"parts": [{"box": 0.4, "at": [0, 0.2, 0], "bone": "head"}]}, "skeleton": {"bones": bones}})
}

/// How far the jaw of [`head`] is open, in degrees.
fn jaw_degrees(scene: &Scene, t: f64) -> f64 {
    let [jaw, chin] = ["jaw", "chin"].map(|name| bone(scene, t, name));
    libm::asin((jaw[1] - chin[1]) / 0.2).to_degrees()
}

/// The actor, called `a`, says one line from the film's start. It is seen as [`face_on`] shows it.
fn saying(actor: Value, beat: Value) -> Value {
    let script = json!([with_fields(json!({"who": "a", "t": 0}), beat)]);
    with_fields(face_on(with_fields(actor, json!({"name": "a"}))), json!({"script": script}))
}

/// The scene without its script, as `rigreel expand` writes it.
fn expanded(folder: &Folder, scene: &Value) -> Value {
    folder.write("scene.json", scene.to_string());
    folder.succeed("expand scene.json -o plain.json");
    serde_json::from_slice(&folder.read("plain.json")).unwrap()
}

/// The greatest value at 60 moments in each second from `start` to `end`.
fn greatest(start: f64, end: f64, value: impl Fn(f64) -> f64) -> f64 {
    (0..=((end - start) * 60.0) as u32)
        .map(|step| value(start + f64::from(step) / 60.0))
        .fold(f64::MIN, f64::max)
}
