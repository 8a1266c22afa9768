//! What the tests of beats share.

use glam::DVec3;
use rigreel::{Scene, Severity};
use serde_json::{Value, json};

use crate::support::{load, with_fields};

pub fn figure(name: &str, x: f64, z: f64) -> Value {
    json!({"name": name, "model": "builtin:humanoid", "position": [x, 0, z]})
}

pub fn block(name: &str, size: [f64; 3], x: f64, z: f64) -> Value {
    json!({"name": name, "position": [x, 0, z], "model": {"parts": [{"box": size, "at": [0, size[1] / 2.0, 0]}]}})
}

pub fn chair(name: &str, height: f64, degrees: f64) -> Value {
    json!({"name": name, "rotation": [0, degrees, 0], "model": {"parts": [
        {"box": [0.5, height, 0.5], "at": [0, height / 2.0, 0]}, {"box": [0.5, 0.5, 0.05], "at": [0, height + 0.25, -0.25]}]}})
}

pub fn key(fields: Value) -> Value {
    with_fields(json!({"name": "key", "model": {"parts": [{"box": 0.08}]}}), fields)
}

/// On a floor, and with a camera that needs no solving.
pub fn staged(actors: Value, mut props: Vec<Value>, script: Value) -> Value {
    props.push(json!({"name": "floor", "model": {"parts": [{"plane": 20}]}}));
    json!({"actors": actors, "props": props, "script": script, "camera": {"keys": [{"pos": [3, 5, 9], "look": [0, 1, 0]}]}})
}

pub fn film(actors: Value, props: Vec<Value>, script: Value) -> Scene {
    load(&staged(actors, props, script))
}

/// The start and the end of each beat.
pub fn beats(scene: &Scene) -> Vec<[f64; 2]> {
    let report: Value = scene.check_json(None).parse().unwrap();
    let span = |beat: &Value| ["from", "to"].map(|edge| beat[edge].as_f64().unwrap());
    report["script"].as_array().unwrap().iter().map(span).collect()
}

pub fn joint(scene: &Scene, t: f64, actor: usize, name: &str) -> DVec3 {
    let bones = scene.pose(t).actors().nth(actor).unwrap().bones();
    bones.into_iter().find(|bone| bone.0 == name).unwrap().1.into()
}

pub fn pelvis(scene: &Scene, t: f64, actor: usize) -> DVec3 {
    joint(scene, t, actor, "thigh_l").midpoint(joint(scene, t, actor, "thigh_r"))
}

/// The way that the hips face.
pub fn front(scene: &Scene, t: f64, actor: usize) -> DVec3 {
    (joint(scene, t, actor, "thigh_l") - joint(scene, t, actor, "thigh_r")).cross(DVec3::Y).normalize()
}

/// The longest move of a point from one frame to the next.
pub fn longest_step(scene: &Scene, point: impl Fn(f64) -> DVec3) -> f64 {
    let points: Vec<_> =
        (0..scene.frame_count()).map(|frame| point(f64::from(frame) / scene.fps())).collect();
    points.windows(2).map(|pair| pair[0].distance(pair[1])).fold(0.0, f64::max)
}

pub fn faults(scene: &Scene) -> String {
    scene.review().diagnostics().to_text(Severity::Note, false)
}
