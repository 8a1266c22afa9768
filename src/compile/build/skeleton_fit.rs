//! Notices a skeleton that was written in other units than its mesh, or in another place.

use glam::DVec3;

use super::skeleton::Rig;
use crate::base::diagnostic::{Code, Finding, decimal, quoted};
use crate::base::math::Bounds;
use crate::document::Model;
use crate::scene::Body;

/// Of a skeleton and its mesh, neither is this many times as long as the other.
const MAX_RATIO: f64 = 5.0;
/// The same if the skeleton has only two bones, which may well be a body and a hinge on it.
const MAX_RATIO_OF_TWO_BONES: f64 = 8.0;
/// Nor are the two further apart than this share of the longer.
const MAX_GAP: f64 = 0.5;

/// A finding if the skeleton cannot have been meant for the body.
///
/// An imported skeleton that the model's own weights or parts use was made with it, and may have controls far from it.
pub fn check(rig: &Rig, model: &Model, body: &Body, actor: &str) -> Option<Finding> {
    let weights_fit = rig.weights().is_some_and(|weights| weights.value.ends.len() == model.vertices.len());
    let has_rigid_parts = body.submeshes.iter().any(|submesh| submesh.rigid_joint.is_some());
    if rig.is_imported() && (weights_fit || has_rigid_parts) {
        return None;
    }
    let bones = rig.skeleton.bones();
    let mesh = body.rest_bounds?;
    let skeleton = Bounds::around(rig.skeleton.heads().chain(bones.iter().filter_map(|bone| bone.tail)))?;
    let [mesh_length, skeleton_length] =
        [mesh, skeleton].map(|bounds| (bounds.max - bounds.min).max_element());
    let ratio = mesh_length / skeleton_length;
    if bones.len() < 2 || !ratio.is_normal() {
        return None;
    }
    let max_ratio = if bones.len() == 2 { MAX_RATIO_OF_TWO_BONES } else { MAX_RATIO };
    let gap = (skeleton.min - mesh.max).max(mesh.min - skeleton.max).max(DVec3::ZERO).length();
    let (fault, factor) = if ratio.max(1.0 / ratio) > max_ratio {
        (format!("is {} times as long as its mesh", rounded(1.0 / ratio)), ratio)
    } else if gap > MAX_GAP * mesh_length.max(skeleton_length) {
        (format!("lies {} away from its mesh", rounded(gap)), 1.0)
    } else {
        return None;
    };
    let help = if rig.is_imported() {
        format!("export the model again, with its vertices {}", fitting(mesh, skeleton, 1.0 / factor))
    } else {
        format!("write each bone's `head` and `tail` {}", fitting(skeleton, mesh, factor))
    };
    let message = format!("the skeleton of {} {fault}, so the mesh bends in the wrong places", quoted(actor));
    Some(Finding::note(Code::SkeletonFit, message).help(help))
}

/// How to scale the points in `from` by about `factor`, and then centre them in `to`.
fn fitting(from: Bounds, to: Bounds, factor: f64) -> String {
    let written_factor = rounded(factor);
    let offset = to.centre() - from.centre() * written_factor.parse().unwrap_or(factor);
    let places = decimal_places((to.max - to.min).max_element());
    let moved = format!("moved by [{}]", offset.to_array().map(|part| decimal(part, places)).join(", "));
    if factor == 1.0 { moved } else { format!("multiplied by {written_factor} and then {moved}") }
}

fn rounded(number: f64) -> String {
    decimal(number, decimal_places(number))
}

/// Enough for three significant figures of a positive number.
fn decimal_places(number: f64) -> usize {
    (2.0 - libm::log10(number).floor()).clamp(0.0, 12.0) as usize
}
