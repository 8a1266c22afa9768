//! What runs for each frame: curves, clips, blending, forward and inverse kinematics, and skin weights.
//!
//! Nothing here loops over the film. Work that needs history is baked by `rigging` when a scene loads.

mod clip;
mod curve;
mod ik;
mod planting;
mod skeleton;
mod skin;
mod timeline;

pub use clip::{Clip, Lag, ModelAxes, Rotation, Track};
pub use curve::{Blend, Curve, Ease};
pub use ik::{Poser, TwoBones};
pub use planting::{FootPose, PlantedLeg, Planting};
pub use skeleton::{Bone, Rest, Skeleton, find_cycles, parents_first};
pub use skin::{Influences, SkinPoint, extremes};
pub use timeline::{Clock, Cue, FadeSpan, LocalPose, Timeline, drift};
