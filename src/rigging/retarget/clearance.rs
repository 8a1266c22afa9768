//! Keeps arms out of a trunk that is stouter than the performer's.
//!
//! An arm that is inside swings outward, but only a little, since the constraint must stay the same. The shoulder slides
//! out for the rest.

use glam::{DQuat, DVec3};

use super::Move;
use crate::anim::SkinPoint;
use crate::rigging::{Humanoid, Limb};

const MOST_SWING: f64 = 9.0_f64.to_radians();
/// As a share of the arm's length.
const MOST_SLIDE: f64 = 0.22;
/// The trunk's outline takes in this share of its skin, which leaves out a cape or a belt's buckle.
const OUTLINE: f64 = 0.9;

/// An upright elliptical cylinder. Its space is the figure's at rest, turned to face +Z.
pub struct Trunk {
    frame: DQuat,
    /// At the height of the thighs' joints.
    centre: DVec3,
    /// Half its width, with room for an arm; the height of the shoulders; and half its depth, with that room too.
    size: DVec3,
    bone: usize,
}

/// The value below which this share of them lie.
fn quantile(values: impl Iterator<Item = f64>, share: f64) -> Option<f64> {
    let mut values: Vec<_> = values.collect();
    let index = (values.len() as f64 * share) as usize;
    (index < values.len()).then(|| *values.select_nth_unstable_by(index, f64::total_cmp).1)
}

impl Trunk {
    /// `None` without skin to measure.
    pub fn measure(humanoid: &Humanoid, skin: &[SkinPoint]) -> Option<Self> {
        let (frame, arm) = (humanoid.frame(), &humanoid.arms[0]);
        let pelvis = frame.inverse() * humanoid.legs[0].points[0].midpoint(humanoid.legs[1].points[0]);
        let height = (frame.inverse() * arm.points[0]).y - pelvis.y;
        let own = skin.iter().filter(|(_, bone)| *bone == humanoid.hips || humanoid.spine.contains(bone));
        let points: Vec<_> = own
            .map(|&(point, _)| frame.inverse() * point - pelvis)
            .filter(|point| point.y < 0.8 * height)
            .collect();
        let depths = || points.iter().map(|point| point.z);
        let (back, front) =
            (quantile(depths(), (1.0 - OUTLINE) / 2.0)?, quantile(depths(), (1.0 + OUTLINE) / 2.0)?);
        let width = quantile(points.iter().map(|point| point.x.abs()), OUTLINE)?;

        let along = (arm.points[2] - arm.points[1]).try_normalize()?;
        let forearm = skin.iter().filter(|(_, bone)| *bone == arm.last());
        let thickness = quantile(
            forearm.map(|&(point, _)| (point - arm.points[1]).reject_from_normalized(along).length()),
            0.5,
        );
        // Flesh gives, so an arm may sink in by half.
        let room = thickness.unwrap_or(0.0) / 2.0;
        let size = DVec3::new(width + room, height, (front - back) / 2.0 + room);
        let (centre, bone) = (
            pelvis + DVec3::Z * back.midpoint(front),
            humanoid.spine.first().copied().unwrap_or(humanoid.hips),
        );
        (size.min_element() > 0.0).then_some(Self { frame, centre, size, bone })
    }

    /// From a posed point to the trunk's surface, or zero if it is outside.
    fn way_out(&self, point: DVec3, trunk: Move) -> DVec3 {
        let inside = self.frame.inverse() * (trunk.turn.inverse() * (point - trunk.shift)) - self.centre;
        let (level, height) = (inside.with_y(0.0), inside.y / self.size.y);
        let depth = (level / self.size).length();
        // It fades at the ends, and at the axis where no way is nearest, so that the arm never jumps.
        let strength = (2.0 + 2.0 * height).min(4.0 - 4.0 * height).min(4.0 * depth).clamp(0.0, 1.0);
        trunk.turn * (self.frame * level * (strength * (1.0 / depth.max(1e-9) - 1.0).max(0.0)))
    }

    /// What to add to the moves of the arm and of all that hangs from it.
    pub fn clear(&self, arm: &Limb, moves: &[Move]) -> Move {
        let [shoulder, elbow] = [0, 1].map(|joint| moves[arm.upper].apply(arm.points[joint]));
        let wrist = moves[arm.last()].apply(arm.points[2]);
        let way_out = |point| self.way_out(point, moves[self.bone]);
        let lever = |point: DVec3| {
            (point - shoulder).cross(way_out(point)) / point.distance_squared(shoulder).max(1e-30)
        };
        let turn = DQuat::from_scaled_axis((lever(elbow) + lever(wrist)).clamp_length_max(MOST_SWING));
        let swung = Move::taking(shoulder, shoulder, turn);
        let [at_elbow, at_wrist] = [elbow, wrist].map(|point| way_out(swung.apply(point)));
        let slide = (at_elbow + at_wrist)
            .clamp_length_max(at_elbow.length().max(at_wrist.length()).min(MOST_SLIDE * arm.length()));
        Move::taking(shoulder, shoulder + slide, turn)
    }
}
