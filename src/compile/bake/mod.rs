//! Passes 4 to 7: whatever needs the whole film, worked out once.

pub mod camera;
pub mod duration;
mod floor_following;
mod floors;
pub mod footwork;
mod framing;
pub mod ground;
mod heading;
pub mod holders;
mod joins;
mod on_the_spot;
pub mod passages;
pub mod path;
pub mod resting;
pub mod soundtrack;
mod spring_motion;
pub mod springs;
pub mod timeline;
pub mod top;
pub mod voices;

/// A film of up to this many seconds is cheap to follow whole.
const SHORT_FILM: f64 = 60.0;
