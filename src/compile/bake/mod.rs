//! Passes 4 to 7: whatever needs the whole film, worked out once.

pub mod camera;
pub mod duration;
mod floors;
pub mod footwork;
mod framing;
pub mod ground;
mod heading;
mod joins;
pub mod path;
pub mod soundtrack;
pub mod timeline;
pub mod voices;
