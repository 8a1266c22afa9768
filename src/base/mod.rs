//! What every other module may use: maths, limits, errors, diagnostics and pictures.

pub mod aabb_tree;
pub mod cancel;
pub mod diagnostic;
pub mod error;
#[allow(dead_code, unused_imports)]
pub mod ids;
pub mod limits;
pub mod math;
pub mod picture;
pub mod triangle_tree;
