//! The JSON of `rigreel pose`.

use serde_json::{Value, json};

use super::{escape_for_terminal, rounded};
use crate::eval::{Marker, PosedObject};
use crate::scene::Scene;

impl Scene {
    /// Returns the JSON that `rigreel pose` prints: where the camera, the actors, their bones, the props and the markers
    /// are at `t` seconds, in world space. [`Scene::pose`] gives the same positions as numbers.
    ///
    /// Each actor's list of skinned vertices is empty unless `with_vertices` is true.
    pub fn pose_json(&self, t: f64, with_vertices: bool) -> String {
        let pose = self.pose(t);
        let mut report = json!({
            "t": t,
            "camera": {
                "pos": point_json(pose.camera_position()),
                "look": point_json(pose.camera_look()),
                "fov": rounded(pose.camera_fov()),
            },
        });
        report["actors"] = pose.actors().map(|actor| actor_json(actor, with_vertices)).collect();
        report["props"] = pose.props().map(prop_json).collect();
        if pose.markers().len() > 0 {
            report["markers"] = pose.markers().map(marker_json).collect();
        }
        escape_for_terminal(&report.to_string())
    }
}

fn actor_json(actor: PosedObject, with_vertices: bool) -> Value {
    let vertices = if with_vertices { actor.vertices() } else { Vec::new() };
    let mut entry = named_point_json(actor.name(), actor.position());
    entry["bones"] = actor.bones().into_iter().map(|(name, head)| named_point_json(name, head)).collect();
    entry["vertices"] = vertices.into_iter().map(point_json).collect();
    mark_if_hidden(&mut entry, actor);
    entry
}

fn prop_json(prop: PosedObject) -> Value {
    let mut entry = named_point_json(prop.name(), prop.position());
    mark_if_hidden(&mut entry, prop);
    entry
}

fn mark_if_hidden(entry: &mut Value, object: PosedObject) {
    if !object.is_visible() {
        entry["visible"] = false.into();
    }
}

fn marker_json(marker: Marker) -> Value {
    json!({
        "name": marker.name(),
        "kind": marker.kind(),
        "position": point_json(marker.position()),
        "rotY": rounded(marker.facing()),
    })
}

fn named_point_json(name: &str, point: [f64; 3]) -> Value {
    json!({"name": name, "position": point_json(point)})
}

fn point_json(point: [f64; 3]) -> Value {
    json!(point.map(rounded))
}
