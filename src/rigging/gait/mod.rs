//! Gait analysis, so that walking needs no setting up.
//!
//! `feet` finds a skeleton's legs, and `pace` how fast a clip walks. `trace` samples the legs through a whole film, and
//! `contacts` finds in that when each foot is down. `planting` then bakes the feet's places, each with `foot_path`.
//!
//! A foot is in *contact* while it is down, and in *swing* between contacts. A *rolling* foot is one that the clips turn
//! from heel to toe. A *stiff* foot has no such track, and swings with its shin.

mod contacts;
mod feet;
mod foot_path;
mod pace;
mod planting;
#[cfg(test)]
mod tests;
mod trace;

pub use feet::Feet;
pub use planting::bake_planting;
pub use trace::Trace;

/// A flat foot cannot be further than this share of the leg's length ahead of its hip, or behind it, without a crouch.
const MAX_FOOT_REACH: f64 = 0.42;
