//! A bone as line segments, which is what a vertex's distance is measured to.

use std::mem::replace;

use glam::DVec3;

use crate::anim::Skeleton;
use crate::base::ids::{BoneId, TiVec, ti_vec};
use crate::rigging::is_added_bone;

#[derive(Clone)]
pub struct BoneShape {
    pub bone: BoneId,
    pub head: DVec3,
    /// From the head to the end of each segment: to the bone's tail, or else to each child. There is at least one.
    pub segments: Vec<DVec3>,
    /// The bone has no tail and no child, so its one segment is a guess: it goes on as far as it came from its parent.
    pub is_leaf: bool,
}

/// From a bone's head to those of its children.
#[derive(Clone, Default)]
struct ChildSegments {
    /// To children that deform the mesh, or have a descendant that does.
    deforming: Vec<DVec3>,
    /// To the rest, such as a rig's controls. They count only if there are no others.
    other: Vec<DVec3>,
}

impl BoneShape {
    /// The shape of each bone that `deforms` accepts, in the skeleton's order.
    pub fn all(skeleton: &Skeleton, deforms: impl Fn(BoneId) -> bool) -> Vec<Self> {
        let mut shapes = Vec::new();
        for (bone, children) in child_segments(skeleton, &deforms).into_iter_enumerated() {
            if !deforms(bone) {
                continue;
            }
            let head = skeleton.head(bone);
            let mut segments = match skeleton.bones()[bone].tail {
                Some(tail) => vec![tail - head],
                None if children.deforming.is_empty() => children.other,
                None => children.deforming,
            };
            let is_leaf = segments.is_empty();
            if is_leaf {
                segments.push(match skeleton.parent(bone) {
                    Some(parent) if deforms(parent) => head - skeleton.head(parent),
                    _ => DVec3::ZERO,
                });
            }
            shapes.push(Self { bone, head, segments, is_leaf });
        }
        shapes
    }

    /// From `vertex` to the nearest point on any of the segments.
    pub fn offset_from(&self, vertex: DVec3) -> DVec3 {
        let from_head = vertex - self.head;
        let to_segment = |&segment: &DVec3| {
            let length_squared = segment.length_squared();
            let share = if length_squared > 0.0 {
                (from_head.dot(segment) / length_squared).clamp(0.0, 1.0)
            } else {
                0.0
            };
            segment * share - from_head
        };
        let shorter = |a: DVec3, b: DVec3| if b.length_squared() < a.length_squared() { b } else { a };
        self.segments.iter().map(to_segment).reduce(shorter).unwrap_or(-from_head)
    }
}

fn child_segments(skeleton: &Skeleton, deforms: impl Fn(BoneId) -> bool) -> TiVec<BoneId, ChildSegments> {
    let bone_count = skeleton.bones().len();
    let mut subtree_deforms = ti_vec![false; bone_count];
    for bone in skeleton.bones().keys().filter(|&bone| deforms(bone)) {
        for ancestor in skeleton.ancestors(bone) {
            if replace(&mut subtree_deforms[ancestor], true) {
                break;
            }
        }
    }

    let mut segments = ti_vec![ChildSegments::default(); bone_count];
    for (child, is_deforming) in subtree_deforms.into_iter_enumerated() {
        let Some(parent) = skeleton.parent(child) else { continue };
        if !is_deforming && is_added_bone(&skeleton.bones()[child].name) {
            continue;
        }
        let segment = skeleton.head(child) - skeleton.head(parent);
        if is_deforming {
            segments[parent].deforming.push(segment);
        } else {
            segments[parent].other.push(segment);
        }
    }
    segments
}
