//! Asks for an auto skeleton where a model without bones is given with a humanoid's motion.
//!
//! Reads the actor that `assemble` put together. Sets its skeleton.

use super::cache::FileCache;
use crate::base::diagnostic::Report;
use crate::compile::build::skeleton::Rig;
use crate::document::{self, Asset, AutoSkeleton, InlineOrFile, Motion, Skeleton};
use crate::rigging::{BoneNames, fitted_bone_names};

/// `asset` is the file from another tool that holds the actor's model.
pub fn run(actor: &mut document::Object, asset: Option<&Asset>, cache: &mut FileCache, report: &mut Report) {
    let has_bones = !matches!(actor.acting.skeleton, InlineOrFile::Absent)
        || asset.is_some_and(|asset| asset.skeleton.is_some());
    let place = match &actor.model {
        InlineOrFile::Inline(model) => model.place.clone(),
        InlineOrFile::File(name) => Some(name.place.clone()),
        InlineOrFile::Absent | InlineOrFile::Broken => None,
    };
    if !has_bones
        && let Some(place) = place
        && let InlineOrFile::Inline(motion) = &actor.acting.animation
        && is_for_a_humanoid(motion, cache, report)
    {
        let auto = AutoSkeleton { is_implied: true, ..AutoSkeleton::new(place) };
        actor.acting.skeleton = InlineOrFile::Inline(Skeleton::from(auto).into());
    }
}

/// A motion without a skeleton is one if all its tracks are for the built-in figure's bones.
fn is_for_a_humanoid(motion: &Motion, cache: &mut FileCache, report: &mut Report) -> bool {
    if motion.tracks.is_empty() {
        return false;
    }
    match cache.motion_skeleton(&motion.skeleton, report).found() {
        // What is wrong with the skeleton is reported when the motion is bound.
        Some(skeleton) => Rig::new(skeleton, &mut Report::default()).humanoid().is_some(),
        None => {
            let names = BoneNames::new(fitted_bone_names());
            motion.tracks.iter().all(|track| names.find(&track.bone.value).only().is_some())
        }
    }
}
