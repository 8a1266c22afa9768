//! Says what stretches an edge: a bone that slides, or the way that the skin is bound.

use super::edges::{StretchedEdge, slide};
use crate::base::diagnostic::quoted;
use crate::base::ids::{BoneId, ObjectId};
use crate::json::Place;
use crate::scene::Scene;

pub fn help(scene: &Scene, actor: ObjectId, edge: &StretchedEdge) -> String {
    let object = &scene.objects[actor];
    if let Some(bone) = sliding_bone(scene, actor, edge) {
        let name = quoted(&object.bones()[bone].name);
        return format!(
            "the motion pulls {name} away from its joint: turn that bone by `rot`, and do not move it by `pos`"
        );
    }
    let advice = match &object.body.weights_place {
        Some(Place::Value { .. }) => {
            "check the `weights` of these two: one entry too many or too few shifts all that follow; \
             or use `\"bind\": \"heat\"`"
        }
        Some(Place::File(_)) => {
            r#"mend the weights of these two in the model's file, or use `"bind": "heat"`"#
        }
        None if object.body.is_auto_rigged && object.body.is_bound_by_heat => {
            "look at the bones with `rigreel contact --views --bones`, and fix any that is out of place in the \
             skeleton's `joints`"
        }
        None if object.body.is_bound_by_heat => {
            "in place of `bind`, give the skeleton `weights` that put these two on the same bone"
        }
        None => r#"use `"bind": "heat"`, which does not leak between limbs"#,
    };
    advice.into()
}

/// A bone that carries just one end, and whose translation accounts for most of the growth. No weights would mend that.
fn sliding_bone(scene: &Scene, actor: ObjectId, edge: &StretchedEdge) -> Option<BoneId> {
    let object = &scene.objects[actor];
    let pose = scene.frame(edge.t).without_springs().pose(actor);
    object.bones().keys().find(|&bone| {
        let [carries_first, carries_second] = edge.bones.map(|end| object.skeleton.is_under(end, bone));
        carries_first != carries_second && slide(object, &pose, bone).length() > edge.growth() / 2.0
    })
}
