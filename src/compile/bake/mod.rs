//! Passes 4 to 7: whatever needs the whole film, worked out once.

pub mod camera;
pub mod framing;
pub mod ground;
pub mod path;
pub mod soundtrack;
