//! Poses only some of a skeleton's bones, for a bake that needs few of them.

use super::{Timeline, add_difference, blend_transforms};
use crate::anim::{Clip, Skeleton, parents_first};
use crate::base::ids::{BoneId, TiSlice, TiVec, ti_vec};
use crate::base::math::Transform;
use glam::DAffine3;

/// Some bones, and all that are above them. Each method leaves the other bones' entries as they are.
pub struct BoneSubset {
    /// Parents first.
    bones: Vec<BoneId>,
    is_member: TiVec<BoneId, bool>,
}

type Locals = TiSlice<BoneId, Transform>;

impl BoneSubset {
    pub fn new(skeleton: &Skeleton, wanted: impl Iterator<Item = BoneId>) -> Self {
        let mut is_member = ti_vec![false; skeleton.bones().len()];
        for bone in wanted {
            for ancestor in skeleton.ancestors(bone) {
                if std::mem::replace(&mut is_member[ancestor], true) {
                    break;
                }
            }
        }
        let parents: TiVec<BoneId, _> = skeleton.bones().iter().map(|bone| bone.parent).collect();
        let mut bones = parents_first(&parents);
        bones.retain(|&bone| is_member[bone]);
        Self { bones, is_member }
    }

    /// Sets the bones to their rest pose.
    pub fn reset(&self, skeleton: &Skeleton, locals: &mut Locals) {
        for &bone in &self.bones {
            locals[bone] = skeleton.bones()[bone].rest;
        }
    }

    /// As [`Clip::apply`].
    pub fn apply_clip(&self, clip: &Clip, clip_time: f64, locals: &mut Locals) {
        for track in clip.tracks.iter().filter(|track| self.is_member[track.bone]) {
            track.apply(clip_time, &mut locals[track.bone]);
        }
    }

    /// As [`Timeline::apply`]. `sampled` is scratch space, as long as `locals`.
    pub fn apply_timeline(
        &self,
        timeline: &Timeline,
        skeleton: &Skeleton,
        t: f64,
        locals: &mut Locals,
        sampled: &mut Locals,
    ) {
        for cue in timeline.showing(t).iter().chain(&timeline.layers) {
            let weight = cue.weight(t);
            if weight == 0.0 {
                continue;
            }
            let (clip_time, travel) = cue.clip_time_and_travel(t);
            self.reset(skeleton, sampled);
            self.apply_clip(&cue.clip, clip_time, sampled);
            for &bone in self.bones.iter().filter(|&&bone| cue.affects(bone)) {
                let mut full = sampled[bone];
                if skeleton.parent(bone).is_none() {
                    full.translation -= travel;
                }
                if cue.is_additive {
                    full = add_difference(locals[bone], full, skeleton.bones()[bone].rest);
                }
                locals[bone] = blend_transforms(locals[bone], full, weight);
            }
        }
    }

    /// As [`Skeleton::forward_kinematics`].
    pub fn forward_kinematics(
        &self,
        skeleton: &Skeleton,
        locals: &Locals,
        pose: &mut TiSlice<BoneId, DAffine3>,
    ) {
        for &bone in &self.bones {
            let local = locals[bone].matrix();
            pose[bone] = skeleton.parent(bone).map_or(local, |parent| pose[parent] * local);
        }
    }
}
