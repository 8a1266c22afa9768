//! What runs when a scene loads: matching bone names, binding skin, retargeting clips and analysing gaits.
//!
//! Nothing here runs for a frame, or reads a file. What it makes is plain data for `anim` to play, and the names of the
//! spaces are those of `anim`.

mod bake;
mod bind;
#[cfg(test)]
mod fixtures;
mod gait;
mod humanoid;
mod names;
mod retarget;
mod support_points;

pub use bake::{bake, drop_repeats};
pub use bind::{BoneShape, NearestBones, heat};
pub use gait::{Feet, Trace, bake_planting};
pub use humanoid::{Humanoid, Side, recognise};
pub use names::{BoneNames, NameMatch, other_side};
pub use retarget::{Retargeted, carry_loose_bones, retarget};
