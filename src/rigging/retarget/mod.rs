//! Retargeting: plays a clip that was made for one skeleton, the *source*, on another, the *target*.
//!
//! Each paired bone of the target rotates, in model space, as its *leader* in the source has rotated from a standing
//! *reference pose*. Before that it is swung to point as its leader does in that pose. This is what makes T-poses, A-poses
//! and hanging arms agree, and makes the bones' local axes irrelevant. The result is baked into an ordinary clip, so
//! playing it costs nothing more.
//!
//! `bind_pose`, `straightening` and `neutral_pose` undo the pose that a skeleton was saved in. `source` finds the
//! reference pose, `bone_map` the pairs, and `alignment` the swings. `transfer` then poses the target at each sample,
//! with `arm_clearance` and `hips` to correct a humanoid. `contacts` makes its `flesh` touch what the source's does, and
//! `tracks` makes keys of the result.

mod alignment;
mod arm_clearance;
mod bind_pose;
mod bone_map;
mod contacts;
mod delta;
mod flesh;
mod hips;
mod loose_bones;
mod neutral_pose;
mod skin;
mod source;
mod straightening;
#[cfg(test)]
mod tests;
mod tracks;
mod transfer;
mod unused_tracks;

pub use bind_pose::{BindPose, MeshSkin};
use bone_map::pair_bones;
use contacts::Corrected;
pub use loose_bones::carry_loose_bones;
pub use neutral_pose::needs_neutral_pose;
pub use skin::Skin;
use source::Source;
use tracks::bake_tracks;
use transfer::Transfer;

use super::humanoid::Figure;
use super::recognise_humanoid;
use crate::anim::{Clip, Skeleton};
use crate::base::ids::BoneId;

/// The source or the target.
#[derive(Clone, Copy)]
pub struct Performer<'a> {
    pub skeleton: &'a Skeleton,
    /// `None` if that is the rest pose, or is not known.
    pub bind_pose: Option<&'a BindPose>,
    /// At rest.
    pub skin: &'a Skin,
    /// It came with a mesh, so it is a modelled character and not a capture, and stands as it should on its floor.
    pub is_modelled: bool,
}

impl<'a> From<&'a Skeleton> for Performer<'a> {
    fn from(skeleton: &'a Skeleton) -> Self {
        Self { skeleton, bind_pose: None, skin: Skin::NONE, is_modelled: false }
    }
}

pub struct Retargeted {
    /// For the target. It has no name and no morphs.
    pub clip: Clip,
    /// A bone of the source, and the bone of the target that follows it.
    pub pairs: Vec<(BoneId, BoneId)>,
    /// The source's bones whose tracks move nothing, since neither they nor their descendants are paired.
    pub unused_bones: Vec<BoneId>,
    /// Those of them that no bone of the target could follow, such as fingers when it has none.
    pub needless_bones: Vec<BoneId>,
    /// Whether the source is a humanoid, and whether the target is.
    pub are_humanoids: [bool; 2],
}

/// `clip` is for the skeleton `from`.
///
/// `overrides` replace the pairs that would be found: a source bone, and the target bone that follows it, if any.
pub fn retarget<'a>(
    from: impl Into<Performer<'a>>,
    clip: &'a Clip,
    to: impl Into<Performer<'a>>,
    overrides: &[(BoneId, Option<BoneId>)],
) -> Retargeted {
    let source = Source::new(from.into(), clip);
    let from = source.skeleton;
    let Performer { skeleton: to, bind_pose, skin, .. } = to.into();
    let as_bound = bind_pose.map(|pose| (pose.skeleton(to), pose.skin(skin)));
    let (target, skin) = as_bound.as_ref().map_or((to, skin), |(skeleton, skin)| (skeleton, skin));

    let points = skin.points();
    let target_humanoid = recognise_humanoid(target, &points);
    let humanoids = source.humanoid.as_ref().zip(target_humanoid.as_ref());
    let pairs = pair_bones(from, target, humanoids, overrides);
    let transfer = Transfer::new(&source, target, target_humanoid.as_ref(), &pairs, &points);
    let corrected = humanoids.and_then(|(_, to)| Corrected::new(&source, &transfer, to, skin));
    let needs_track =
        |&bone: &BoneId| transfer.moves(bone) || bind_pose.is_some_and(|pose| pose.moves(to, bone));
    let bones: Vec<_> = to.bones().keys().filter(needs_track).collect();
    let times = corrected.as_ref().map_or(&source.times, |corrected| &corrected.times);
    let tracks = bake_tracks(to, &bones, times, |sample| {
        let deltas = match &corrected {
            Some(corrected) => corrected.deltas(sample),
            None => transfer.deltas(&source.pose(times[sample])),
        };
        match bind_pose {
            Some(pose) => pose.followed_by(&deltas),
            None => deltas,
        }
    });

    let is_used = bone_map::with_ancestors(from, pairs.iter().map(|&(leader, _)| leader));
    let unused_bones: Vec<_> =
        clip.tracks.iter().map(|track| track.bone).filter(|&bone| !is_used[bone]).collect();
    let figure = Figure::new(from, &source.reference);
    let is_needless = |&bone: &BoneId| unused_tracks::cannot_matter(bone, &figure, humanoids, &pairs);
    Retargeted {
        clip: Clip { duration: clip.duration, looping: clip.looping, tracks, ..Clip::default() },
        needless_bones: unused_bones.iter().copied().filter(is_needless).collect(),
        unused_bones,
        are_humanoids: [source.humanoid.is_some(), target_humanoid.is_some()],
        pairs,
    }
}
