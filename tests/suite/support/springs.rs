//! Actors with springs.

use glam::DVec3;
use rigreel::Scene;
use serde_json::{Value, json};

use super::{bone, load, with_fields};

/// A block with a rod of 1 m that hangs under it from `top` to `tip`. It is 1.6 m from end to end, so VRM's numbers hold
/// as they are: a stiffness or a gravity of 1 is 60 m/s², and a drag of 1 is 60/s.
pub fn pendulum(settings: Value, fields: Value) -> Value {
    let actor = json!({
        "name": "hero",
        "model": {"parts": [{"box": 0.2, "at": [0, 3.4, 0], "bone": "body"}]},
        "skeleton": {"bones": [
            {"name": "body", "head": [0, 3.4, 0]},
            {"name": "top", "parent": "body", "head": [0, 2.9, 0]},
            {"name": "tip", "parent": "top", "head": [0, 1.9, 0]},
        ]},
        "springs": [with_fields(json!({"bone": "top"}), settings)],
    });
    with_fields(actor, fields)
}

/// A post of 1.6 m that is 0.4 m thick, with a chain of bones `b0`, `b1` and so on. Those go from `start` by `step`.
pub fn post(start: DVec3, step: DVec3, links: u32, settings: Value, fields: Value) -> Value {
    let link = |index: u32| {
        let parent = index.checked_sub(1).map_or("body".to_owned(), |above| format!("b{above}"));
        json!({"name": format!("b{index}"), "parent": parent, "head": (start + step * f64::from(index)).to_array()})
    };
    let bones = [json!({"name": "body", "head": [0, 0, 0]})].into_iter().chain((0..=links).map(link));
    let actor = json!({
        "name": "hero",
        "model": {"parts": [{"box": [0.4, 1.6, 0.4], "at": [0, 0.8, 0], "bone": "body"}]},
        "skeleton": {"bones": Value::from_iter(bones)},
        "springs": [with_fields(json!({"bone": "b0"}), settings)],
    });
    with_fields(actor, fields)
}

pub fn film_of(actor: Value) -> Scene {
    load(&json!({"duration": 10, "actors": [actor]}))
}

/// From the head of one of the first actor's bones to that of another.
pub fn between(scene: &Scene, t: f64, from: &str, to: &str) -> DVec3 {
    DVec3::from(bone(scene, t, to)) - DVec3::from(bone(scene, t, from))
}

/// The rod of a [`pendulum`].
pub fn rod(scene: &Scene, t: f64) -> DVec3 {
    between(scene, t, "top", "tip")
}

/// A path along X that rests, moves by `distance` between the two times, and rests again.
pub fn dash(from: f64, to: f64, distance: f64) -> Value {
    json!({"path": [{"t": from, "pos": [0, 0, 0]}, {"t": to, "pos": [distance, 0, 0]}]})
}

#[track_caller]
pub fn assert_within(got: DVec3, wanted: DVec3, tolerance: f64) {
    assert!(got.distance(wanted) <= tolerance, "{got}, wanted {wanted}");
}
