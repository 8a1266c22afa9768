//! Automatic skin weights, for a mesh that comes without them. Everything here is in model space, at rest.

mod bone_shape;
pub mod heat;
mod nearest;

pub use bone_shape::BoneShape;
pub use nearest::NearestBones;
