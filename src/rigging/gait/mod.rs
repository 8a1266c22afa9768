//! Gait analysis, so that walking needs no setting up.
//!
//! `feet` finds a skeleton's legs, and `pace` how fast a clip walks. `trace` samples the legs through a part of the
//! film. In that, `jumps` finds where the actor jumps, and `contacts` when each foot is down. `walker` traces as much as
//! one block of the film depends on, and `planting` then bakes the feet's places, each with `foot_path`. Last,
//! `grip` keeps each foot's skin from slipping: `sole_skin` poses that skin, and `sole` fits it to the floor.
//!
//! A foot is in *contact* while it is down, and in *swing* between contacts. A *rolling* foot is one that the clips turn
//! from heel to toe. A *stiff* foot has no such track, and swings with its shin.
//!
//! A foot may stay down, or up, for minutes. Such a contact or swing is divided at *pins*, which are fixed times of the
//! film. At a pin the foot's place depends only on the seconds around it, so neither side needs the other.

mod contacts;
mod feet;
mod foot_path;
mod grip;
mod jumps;
mod pace;
mod pins;
mod planting;
mod slide;
mod sole;
mod sole_skin;
#[cfg(test)]
mod tests;
mod trace;
mod walker;

pub use feet::Feet;
pub use slide::{MIN_SLIDE, steady_slide};
pub use trace::{Moment, Trace};
pub use walker::Walker;

/// A flat foot cannot be further than this share of the leg's length ahead of its hip, or behind it, without a crouch.
const MAX_FOOT_REACH: f64 = 0.42;
