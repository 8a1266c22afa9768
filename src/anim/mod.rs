//! What runs for each frame: sampling clips, blending them, and forward and inverse kinematics.
//!
//! Nothing here loops over the film. Work that needs history is baked by `rigging`.
//!
//! A pose is made in this order:
//!
//! 1. A [`Clip`] is sampled into a [`LocalPose`], and a [`Timeline`] blends several.
//! 2. [`Skeleton::forward_kinematics`] takes that from local space to model space.
//! 3. A [`Poser`] corrects it by inverse kinematics, for [`Planting`] and for constraints.
//! 4. A [`SpringRig`] turns the bones that swing.
//!
//! The spaces are:
//!
//! - **Bone space** moves with one bone. Its origin is the bone's *head*, which is the joint that it turns about.
//! - **Local space** is the bone space of a bone's parent, or model space for a root.
//! - **Model space** is the one that the skeleton and its mesh share. Y is up.
//! - **World space** is the scene's.
//!
//! `t` is the film's time in seconds, unless it is called *clip time*.

mod blend;
mod body_part;
mod clip;
mod curve;
mod ease;
mod fade_span;
#[cfg(test)]
pub mod fixtures;
mod hierarchy;
mod ik;
mod local_pose;
mod planting;
mod skeleton;
mod skin;
mod springs;
mod timeline;

pub use blend::Blend;
pub use body_part::{BodyMap, BodyPart, Side};
pub use clip::{Clip, Lag, ModelAxes, Rotation, Track};
pub use curve::Curve;
pub use ease::Ease;
pub use fade_span::FadeSpan;
pub use hierarchy::{ancestors, find_cycles, parents_first};
pub use ik::{AimRule, AimStyle, Poser, Turn, TwoBones};
pub use local_pose::LocalPose;
pub use planting::{FootPose, Jump, JumpSide, PlantedLeg, Planting};
pub use skeleton::{Bone, Rest, Skeleton};
pub use skin::{Influences, MAX_INFLUENCES, SkinPoint};
pub use springs::{BoxFace, Collider, Probe, SpringJoint, SpringRig, SprungBone, Swings};
pub use timeline::{BoneSubset, Clock, Cue, Timeline};
