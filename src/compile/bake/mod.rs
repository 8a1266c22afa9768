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
pub mod schedule;
pub mod soundtrack;
mod spring_motion;
pub mod springs;
pub mod timeline;
pub mod top;
pub mod voices;

use super::object_table::ObjectTable;
use crate::base::diagnostic::Report;

/// A film of up to this many seconds is cheap to follow whole.
const SHORT_FILM: f64 = 60.0;

/// The bakes that place and pose objects, which a script's drafts need too.
pub fn paths_and_timelines(table: &mut ObjectTable, report: &mut Report) {
    path::run(table, report);
    timeline::run(table, report);
}
