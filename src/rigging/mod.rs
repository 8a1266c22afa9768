//! What runs when a scene loads: matching bone names, binding skin, retargeting clips, extracting root motion and
//! analysing gaits.
//!
//! Nothing here runs for each frame, or reads a file, and only planting waits until its part of the film is needed. What
//! it makes is plain data for `anim` to play, and the names of the spaces are those of `anim`.

mod added_bones;
mod bake;
mod bind;
mod fit;
#[cfg(test)]
mod fixtures;
mod gait;
mod humanoid;
mod names;
mod proportions;
mod retarget;
mod root_motion;
mod springs;
mod support_points;

pub use added_bones::{UNWEIGHTED_ENDING, VISIBILITY_ENDING, is_added_bone};
pub use bake::{bake, drop_repeats};
pub use bind::{BoneShape, NearestBones, bind_by_heat, bind_figure};
pub use fit::{FittedHumanoid, FittedJoint, NotFound, fit_humanoid, fitted_bone_names};
pub use gait::{Feet, MIN_SLIDE, Moment, Trace, Walker, steady_slide};
pub use humanoid::{
    Humanoid, Limb, NEEDED_PARTS, Side, body_part_like, body_part_named, carrier_bone, misplaced_part,
    recognise_humanoid,
};
pub use names::BoneNames;
pub use proportions::{PartKind, PlacedPose, PosedHead, Proportions, extreme_points};
pub use retarget::{
    BindPose, MeshSkin, Performer, Retargeted, Skin, carry_loose_bones, needs_neutral_pose, retarget,
};
pub use root_motion::{extract_root_motion, moving_root};
pub use springs::{
    SkinnedFigure, SpringBake, SpringMoment, SpringSettings, Wearer, fit_springs, warm_up_samples,
};
