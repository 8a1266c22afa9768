//! What runs when a scene loads: matching bone names, binding skin, retargeting clips and analysing gaits. No files.

mod bake;
mod bind;
mod gait;
pub mod heat;
mod humanoid;
mod names;
mod retarget;

pub use bake::{bake, drop_repeats};
pub use bind::{BoneShape, NearestBones};
pub use gait::{Feet, Relief, Trace, bake_planting};
pub use humanoid::{Figure, Humanoid, Limb, Side};
pub use names::{BoneNames, NameMatch, other_side};
pub use retarget::{Retargeted, carry_loose_bones, recognise, retarget};

pub use crate::anim::Planting;

impl Planting {
    /// The same as [`bake_planting`].
    pub fn new(trace: &Trace, relief: Option<Relief>) -> Self {
        bake_planting(trace, relief)
    }
}
