//! `rigreel pose`.

use clap::Args;
use rigreel::{Marker, PosedObject, Severity};
use serde_json::{Value, json};

use super::console::{self, tidy};
use super::{Failure, Inputs, values};

#[derive(Args)]
pub struct Pose {
    #[command(flatten)]
    inputs: Inputs,
    /// The moment, in seconds
    #[arg(long, value_name = "T", value_parser = values::seconds, allow_negative_numbers = true, default_value = "0")]
    at: f64,
    /// Also print each actor's skinned vertices, in the model's order
    #[arg(long)]
    vertices: bool,
}

impl Pose {
    pub fn run(&self) -> Result<(), Failure> {
        let scene = console::load(&self.inputs.loading.loader(), &self.inputs.paths, Severity::Note)?;
        let pose = scene.pose(self.at);
        let prop = |prop: PosedObject| {
            marked(json!({"name": prop.name(), "position": point(prop.position())}), prop)
        };
        let mut all = json!({
            "t": self.at,
            "camera": {
                "pos": point(pose.camera_position()),
                "look": point(pose.camera_look()),
                "fov": tidy(pose.camera_fov()),
            },
            "actors": Value::from_iter(pose.actors().map(|actor| marked(self.actor(actor), actor))),
            "props": Value::from_iter(pose.props().map(prop)),
        });
        if pose.markers().len() > 0 {
            let marker = |own: Marker| json!({"name": own.name(), "kind": own.kind(), "position": point(own.position()), "rotY": tidy(own.facing())});
            all["markers"] = pose.markers().map(marker).collect();
        }
        console::json(all.to_string())
    }

    fn actor(&self, actor: PosedObject) -> Value {
        let bones =
            actor.bones().into_iter().map(|(name, head)| json!({"name": name, "position": point(head)}));
        let vertices = if self.vertices { actor.vertices() } else { Vec::new() };
        json!({
            "name": actor.name(),
            "position": point(actor.position()),
            "bones": Value::from_iter(bones),
            "vertices": Value::from_iter(vertices.into_iter().map(point)),
        })
    }
}

fn marked(mut entry: Value, object: PosedObject) -> Value {
    if !object.is_visible() {
        entry["visible"] = false.into();
    }
    entry
}

fn point(point: [f64; 3]) -> Value {
    json!(point.map(tidy))
}
