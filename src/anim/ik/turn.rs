//! Aims that have a limit, or that go under the bone's own motion. Their turns can be mixed before they are applied.

use std::f64::consts::PI;

use glam::{DQuat, DVec2, DVec3};

use super::{Poser, shortest_arc};
use crate::anim::Ease;
use crate::base::ids::BoneId;

/// Past this yaw, in radians, a limited head comes back to the front, so that it does not snap from side to side as its
/// target passes behind it.
const BEHIND: f64 = PI * 5.0 / 6.0;

#[derive(Clone, Copy)]
pub struct AimRule {
    /// The most that the bone turns, in radians. It may be infinite.
    pub limit: f64,
    pub style: AimStyle,
}

#[derive(Clone, Copy)]
pub enum AimStyle {
    /// The shortest swing from the way that the bone faces in its animated pose.
    FromPose,
    /// The shortest swing from the way that it would face at rest on its posed parent.
    FromRest,
    /// From that same way, by yaw and then pitch, with no roll.
    Upright,
}

/// In radians. A weighted mean of turns is no larger than the largest of them.
#[derive(Clone, Copy, Default)]
pub struct Turn {
    /// An axis in model space, whose length is the angle.
    swing: DVec3,
    /// About the parent's up, and then toward it.
    yaw_pitch: DVec2,
}

impl Turn {
    pub fn plus(self, other: Self, share: f64) -> Self {
        Self { swing: self.swing + other.swing * share, yaw_pitch: self.yaw_pitch + other.yaw_pitch * share }
    }
}

impl Poser<'_> {
    /// The turn that aims the bone at `target`, as far as the rule allows. `axis` is the way that it faces at rest.
    pub fn turn_toward(&self, bone: BoneId, axis: DVec3, target: DVec3, rule: AimRule) -> Turn {
        let toward = target - self.head(bone);
        let facing = match rule.style {
            AimStyle::FromPose => self.carried(bone, axis),
            AimStyle::FromRest => self.carried_by_parent(bone, axis),
            AimStyle::Upright => {
                let [front, left, up] = self.upright_axes(bone, axis).map(|axis| axis.dot(toward));
                return Turn { yaw_pitch: yaw_and_pitch(front, left, up, rule.limit), ..Turn::default() };
            }
        };
        Turn {
            swing: shortest_arc(facing, toward).to_scaled_axis().clamp_length_max(rule.limit),
            ..Turn::default()
        }
    }

    pub fn turn(&mut self, bone: BoneId, axis: DVec3, Turn { swing, yaw_pitch }: Turn) {
        let [_, left, up] = self.upright_axes(bone, axis);
        let upright =
            DQuat::from_scaled_axis(up * yaw_pitch.x) * DQuat::from_scaled_axis(left * -yaw_pitch.y);
        self.rotate(bone, DQuat::from_scaled_axis(swing) * upright);
    }

    /// The front, the left and the top of the bone, if it were at rest on its posed parent.
    fn upright_axes(&self, bone: BoneId, axis: DVec3) -> [DVec3; 3] {
        let front = self.carried_by_parent(bone, axis);
        let left = self.carried_by_parent(bone, DVec3::Y).cross(front).normalize_or_zero();
        [front, left, front.cross(left)]
    }

    fn carried_by_parent(&self, bone: BoneId, direction: DVec3) -> DVec3 {
        self.skeleton.parent(bone).map_or(direction, |parent| self.carried(parent, direction))
    }
}

/// Toward a point that is this far to the front, the left and the top.
fn yaw_and_pitch(front: f64, left: f64, up: f64, limit: f64) -> DVec2 {
    let yaw = libm::atan2(left, front);
    let pitch = libm::atan2(up, libm::hypot(front, left));
    let turn = DVec2::new(yaw, pitch).clamp_length_max(limit);
    let behind = BEHIND.max(limit);
    if yaw.abs() <= behind {
        return turn;
    }
    turn.with_x(turn.x * Ease::Smooth.apply((PI - yaw.abs()) / (PI - behind)))
}
