//! What a body of some size can climb, and how much room it needs.

use super::BodySize;

/// A small actor scrambles up a step this high, in metres, so that it can use stairs that are built for people.
const STAIR_RISE: f64 = 0.33;
/// One that is under this height does not. It is half a metre, less some slack in how a body is measured.
const LEAST_STAIR_CLIMBER: f64 = 0.47;

/// In metres. The figures in brackets are for a body 1.8 m tall, with a radius of 0.25 m.
#[derive(Clone, Copy, PartialEq)]
pub struct Limits {
    pub radius: f64,
    pub height: f64,
    /// The side of a cell of the grid (0.1).
    pub cell: f64,
    /// The highest step (0.38).
    pub climb: f64,
    /// The highest step that needs no scramble (0.38). A step of this height or more has the highest cost.
    pub easy_climb: f64,
    /// The lowest ceiling (1.71).
    pub headroom: f64,
    /// The clearance from walls and ledges that is kept where there is room (0.36).
    pub wanted_clearance: f64,
    /// The least clearance (0.17).
    pub least_clearance: f64,
    /// The least clearance near an end of the route that is itself close to something (0.08).
    pub squeezed_clearance: f64,
}

impl Limits {
    pub fn new(size: BodySize) -> Self {
        let height = size.height.max(1e-3);
        let radius = size.radius.max(0.1 * height);
        // A broad figure turns its shoulders in a doorway.
        let least_clearance = (0.65 * radius).min((0.2 * height).max(0.5 * radius)).max(0.095 * height);
        let cell = (least_clearance / 1.71).min((height / 15.0).max(radius / 6.0));
        let easy_climb = 0.21 * height;
        Self {
            radius,
            height,
            cell,
            climb: if height < LEAST_STAIR_CLIMBER { easy_climb } else { easy_climb.max(STAIR_RISE) },
            easy_climb,
            headroom: 0.95 * height,
            wanted_clearance: radius + 0.06 * height,
            least_clearance,
            // Over half a cell's diagonal, so that no move between cells can cross a wall.
            squeezed_clearance: (radius / 3.0).max(0.75 * cell),
        }
    }
}
