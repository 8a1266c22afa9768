//! Skeletons and how they move: curves, clips, forward kinematics and skin weights. No files, no time line.

mod bind;
mod clip;
mod curve;
mod names;
mod skeleton;
mod skin;

pub use bind::{BoneShape, NearestBones};
pub use clip::{Clip, Track};
pub use curve::{Curve, Ease};
pub use names::{BoneNames, NameMatch};
pub use skeleton::{Bone, Skeleton, find_cycles};
pub use skin::Influences;
