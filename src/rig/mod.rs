//! Skeletons and how they move: curves, clips, blending, forward and inverse kinematics, walking, skin weights and retargeting. No files.

mod bake;
mod bind;
mod clip;
mod curve;
pub mod heat;
mod humanoid;
mod ik;
mod names;
mod retarget;
mod skeleton;
mod skin;
mod timeline;
mod walking;

pub use bake::{bake, drop_repeats};
pub use bind::{BoneShape, NearestBones};
pub use clip::{Clip, Lag, ModelAxes, Rotation, Track};
pub use curve::{Blend, Curve, Ease};
pub use humanoid::{Figure, Humanoid, Limb, Side};
pub use ik::{Poser, TwoBones};
pub use names::{BoneNames, NameMatch, other_side};
pub use retarget::{Retargeted, SkinPoint, carry_loose_bones, recognise, retarget};
pub use skeleton::{Bone, Rest, Skeleton, find_cycles, parents_first};
pub use skin::{Influences, extremes};
pub use timeline::{Clock, Cue, LocalPose, Timeline, Window, drift};
pub use walking::{Feet, Planting, Trace};
