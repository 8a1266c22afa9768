//! Shots by intent, automatic cutting, and the faults of cutting.

mod cutting;
mod faults;
mod framing;

use glam::{DVec2, DVec3};
use rigreel::Scene;
use serde_json::{Value, json};

use crate::support::with_fields;

const LANDSCAPE: [u32; 2] = [96, 54];
const PORTRAIT: [u32; 2] = [54, 96];
const CAMERA_FAULTS: [&str; 6] =
    ["face-hidden", "crosses-line", "jump-cut", "camera-inside", "blank-frame", "never-seen"];

fn figure(name: &str, x: f64, z: f64, turn: f64) -> Value {
    json!({"name": name, "model": "builtin:humanoid", "position": [x, 0, z], "rotation": [0, turn, 0]})
}

fn face_to_face() -> Value {
    json!([figure("a", -0.9, 0.0, 90.0), figure("b", 0.9, 0.0, -90.0)])
}

fn block(size: [f64; 3], x: f64, z: f64) -> Value {
    json!({"position": [x, size[1] / 2.0, z], "model": {"parts": [{"box": size}]}})
}

/// A floor, and four walls that are this far from the origin.
fn room(x: f64, z: f64) -> Vec<Value> {
    let mut props = vec![json!({"model": {"parts": [{"plane": 30}]}})];
    for side in [-1.0, 1.0] {
        props.push(block([0.2, 3.0, 2.0 * z], side * (x + 0.1), 0.0));
        props.push(block([2.0 * x, 3.0, 0.2], 0.0, side * (z + 0.1)));
    }
    props
}

/// Four seconds of one figure at the origin, with any fields replaced.
fn keyed(keys: Value, fields: Value) -> Value {
    let camera = json!({"size": LANDSCAPE, "keys": keys});
    with_fields(json!({"duration": 4, "actors": [figure("a", 0.0, 0.0, 0.0)], "camera": camera}), fields)
}

fn camera(scene: &Scene, t: f64) -> DVec3 {
    scene.pose(t).camera_position().into()
}

/// From -1 to 1 across the picture, rightward and upward.
fn on_screen(scene: &Scene, t: f64, point: impl Into<DVec3>) -> DVec2 {
    let pose = scene.pose(t);
    let forward = (DVec3::from(pose.camera_look()) - camera(scene, t)).normalize();
    let right = forward.cross(DVec3::Y).normalize();
    let ray = point.into() - camera(scene, t);
    let half = ray.dot(forward).max(1e-9) * libm::tan(pose.camera_fov().to_radians() / 2.0);
    let (width, height) = scene.size();
    DVec2::new(ray.dot(right) * f64::from(height) / f64::from(width), ray.dot(right.cross(forward))) / half
}

fn joint(scene: &Scene, t: f64, actor: usize, bone: &str) -> DVec2 {
    let bones = scene.pose(t).actors().nth(actor).unwrap().bones();
    on_screen(scene, t, bones.into_iter().find(|&(name, _)| name == bone).unwrap().1)
}

fn shows(scene: &Scene, t: f64, actor: usize, bone: &str) -> bool {
    joint(scene, t, actor, bone).abs().max_element() < 1.0
}

fn camera_faults(scene: &Scene) -> Vec<String> {
    let review = scene.review();
    let codes = review.diagnostics().iter().map(|found| found.code());
    codes.filter(|code| CAMERA_FAULTS.contains(code)).map(str::to_owned).collect()
}

fn cuts(scene: &Scene) -> Vec<f64> {
    scene.review().shots().iter().skip(1).map(|shot| shot.span().start).collect()
}
