//! Spring bones: `fit` and `probes` make a [`SpringRig`](crate::anim::SpringRig) from a skeleton and its skin, `solver`
//! and `collision` take one step of its simulation, and `bake` runs that through a stretch of time.

mod bake;
mod collision;
mod fit;
mod probes;
mod solver;

pub use bake::{SpringBake, SpringMoment, warm_up_samples};
pub use fit::{SpringSettings, fit_springs};
pub use probes::{SkinnedFigure, Wearer};
