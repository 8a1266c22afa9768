//! Automatic skin weights, for a mesh that comes without them. Everything here is in model space, at rest.

mod bone_shape;
mod heat;
mod nearest;

pub use bone_shape::BoneShape;
pub use heat::{bind_by_heat, bind_figure};
pub use nearest::NearestBones;
