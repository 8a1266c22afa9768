//! Tests a face against the space that an actor's column goes through from one moment to the next.

use std::ops::Range;

use glam::DVec3;

use super::stance::Stance;
use crate::base::math::Bounds;
use crate::eval::Face;

/// What stands no higher than this share of the actor's height is a kerb or a step.
const MAX_KERB: f64 = 0.15;
/// What has its underside above this share is a rail, however low it is.
const MIN_RAIL: f64 = 0.04;
/// A shoulder may brush a wall, so a wide face must come this near to the column's axis, as a share of the height.
const CORE_HALF_WIDTH: f64 = 0.05;
/// A face is turned toward a direction if the cosine between that and its normal is above this.
const FACING_COSINE: f64 = 0.5;

pub struct Sweep {
    from: Stance,
    to: Stance,
    /// The way of travel: a level unit vector.
    forward: DVec3,
    /// In metres, above zero.
    length: f64,
}

/// A face is in the sweep.
pub struct Touch {
    /// The shares of the move, from 0 to 1, at which the column first and last touches it.
    pub fractions: Range<f64>,
    /// The column meets the front of a one-sided face, which has the solid behind it.
    pub enters: bool,
    /// The column meets the back of one.
    pub leaves: bool,
}

impl Sweep {
    /// `None` if the column stays where it is, or moves straight up or down.
    pub fn new(from: Stance, to: Stance) -> Option<Self> {
        let offset = (to.base - from.base).with_y(0.0);
        Some(Self { from, to, forward: offset.try_normalize()?, length: offset.length() })
    }

    /// The sweep as it is to a wall that moves by `moved` meanwhile.
    pub fn relative_to(&self, moved: DVec3) -> Option<Self> {
        let Stance { base, bottom, top, .. } = self.to;
        Self::new(
            self.from,
            Stance { base: base - moved, bottom: bottom - moved.y, top: top - moved.y, ..self.to },
        )
    }

    pub fn bounds(&self) -> Bounds {
        let [from, to] = [self.from, self.to].map(|stance| Bounds {
            min: (stance.base - self.from.half_width).with_y(stance.bottom + MIN_RAIL * stance.height),
            max: (stance.base + self.from.half_width).with_y(stance.top),
        });
        from.union(to)
    }

    /// The actor is stepping up to or down from the height `tread`, so what is lower than that is not in its way.
    pub fn touch(&self, face: &Face, tread: f64) -> Option<Touch> {
        let Self { from, to, .. } = self;
        let [a, b, c] = face.corners;
        let normal = (b - a).cross(c - a).try_normalize()?;
        let approach = normal.dot(self.forward);
        // X is to the side, Y is up, and Z is the share of the move.
        let corners = face.corners.map(|corner| {
            let offset = corner - from.base;
            DVec3::new(
                offset.dot(DVec3::Y.cross(self.forward)),
                corner.y,
                offset.dot(self.forward) / self.length,
            )
        });
        let is_post =
            approach.abs() > FACING_COSINE && corners.iter().all(|corner| corner.x.abs() <= from.half_width);
        let half_width =
            if is_post { from.half_width } else { from.half_width.min(CORE_HALF_WIDTH * from.height) };
        let is_underside = !face.is_double_sided && -normal.y > FACING_COSINE;
        let lowest = tread + from.height * if is_underside { MIN_RAIL } else { MAX_KERB };

        let mut polygon = clipped(&corners, |point| point.y - lowest);
        polygon = clipped(&polygon, |point| from.top + (to.top - from.top) * point.z - point.y);
        polygon = clipped(&polygon, |point| half_width - point.x);
        polygon = clipped(&polygon, |point| half_width + point.x);
        polygon = clipped(&polygon, |point| point.z);
        polygon = clipped(&polygon, |point| 1.0 - point.z);
        let touched = Bounds::around(polygon)?;
        Some(Touch {
            fractions: touched.min.z..touched.max.z,
            enters: !face.is_double_sided && approach < -1e-6,
            leaves: !face.is_double_sided && approach > 1e-6,
        })
    }
}

/// The part of a convex polygon in which `depth`, which must be linear, is not negative.
fn clipped(polygon: &[DVec3], depth: impl Fn(DVec3) -> f64) -> Vec<DVec3> {
    let mut kept = Vec::new();
    for (&point, &next) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let [here, there] = [depth(point), depth(next)];
        if here >= 0.0 {
            kept.push(point);
        }
        if (here >= 0.0) != (there >= 0.0) {
            kept.push(point.lerp(next, here / (here - there)));
        }
    }
    kept
}
