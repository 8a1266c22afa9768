//! Skeletons and how they move: curves, clips, forward kinematics, skin weights and retargeting. No files, no time line.

mod bake;
mod bind;
mod clip;
mod curve;
pub mod heat;
mod humanoid;
mod names;
mod retarget;
mod skeleton;
mod skin;

pub use bake::{bake, drop_repeats};
pub use bind::{BoneShape, NearestBones};
pub use clip::{Clip, ModelAxes, Rotation, Track};
pub use curve::{Blend, Curve, Ease};
pub use humanoid::{Figure, Humanoid, Limb, Side};
pub use names::{BoneNames, NameMatch};
pub use retarget::{Retargeted, SkinPoint, carry_loose_bones, recognise, retarget};
pub use skeleton::{Bone, Rest, Skeleton, find_cycles, parents_first};
pub use skin::Influences;
