//! What every other module may use: maths, limits, errors, diagnostics and pictures.

pub mod aabb_tree;
pub mod cancel;
pub mod content_hash;
pub mod diagnostic;
pub mod error;
pub mod ids;
pub mod limits;
pub mod math;
pub mod names;
pub mod panics;
pub mod picture;
pub mod seek;
pub mod shells;
pub mod sides;
pub mod simd;
pub mod triangle_tree;
