//! Retargeting: plays a clip that was made for one skeleton, the *source*, on another, the *target*.
//!
//! Each paired bone of the target rotates, in model space, as its *leader* in the source has rotated from a standing
//! *reference pose*. Before that it is swung to point as its leader does in that pose. This is what makes T-poses, A-poses
//! and hanging arms agree, and makes the bones' local axes irrelevant. The result is baked into an ordinary clip, so
//! playing it costs nothing more.
//!
//! `source` finds the reference pose, `bone_map` the pairs, and `alignment` the swings. `transfer` then poses the target
//! at each sample, with `arm_clearance` and `hips` to correct a humanoid, and `tracks` makes keys of the result.

mod alignment;
mod arm_clearance;
mod bone_map;
mod delta;
mod hips;
mod loose_bones;
mod source;
#[cfg(test)]
mod tests;
mod tracks;
mod transfer;

use bone_map::pair_bones;
pub use loose_bones::carry_loose_bones;
use source::Source;
use tracks::bake_tracks;
use transfer::Transfer;

use super::recognise_humanoid;
use crate::anim::{Clip, Skeleton, SkinPoint};
use crate::base::ids::BoneId;

pub struct Retargeted {
    /// For the target. It has no name and no morphs.
    pub clip: Clip,
    /// A bone of the source, and the bone of the target that follows it.
    pub pairs: Vec<(BoneId, BoneId)>,
    /// The source's bones whose tracks move nothing, since neither they nor their descendants are paired.
    pub unused_bones: Vec<BoneId>,
    /// Whether the source is a humanoid, and whether the target is.
    pub are_humanoids: [bool; 2],
}

/// `clip` is for the skeleton `from`, and `skin` is that of `to`, which may have none.
///
/// `overrides` replace the pairs that would be found: a source bone, and the target bone that follows it, if any.
pub fn retarget(
    from: &Skeleton,
    clip: &Clip,
    to: &Skeleton,
    skin: &[SkinPoint],
    overrides: &[(BoneId, Option<BoneId>)],
) -> Retargeted {
    let source = Source::new(from, clip);
    let target_humanoid = recognise_humanoid(to, skin);
    let pairs = pair_bones(from, to, source.humanoid.as_ref().zip(target_humanoid.as_ref()), overrides);
    let transfer = Transfer::new(&source, to, target_humanoid.as_ref(), &pairs, skin);
    let tracks =
        bake_tracks(to, &transfer.moving_bones(), &source.times, |t| transfer.deltas(&source.pose(t)));

    let is_used = bone_map::with_ancestors(from, pairs.iter().map(|&(leader, _)| leader));
    Retargeted {
        clip: Clip { duration: clip.duration, looping: clip.looping, tracks, ..Clip::default() },
        unused_bones: clip.tracks.iter().map(|track| track.bone).filter(|&bone| !is_used[bone]).collect(),
        are_humanoids: [source.humanoid.is_some(), target_humanoid.is_some()],
        pairs,
    }
}
