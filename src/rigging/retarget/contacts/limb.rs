//! Two-bone IK on deltas, which changes a limb as little as it can and never snaps a straight one.

use glam::{DQuat, DVec3};

use super::samples::fade;
use crate::base::ids::BoneId;
use crate::rigging::humanoid::{Humanoid, Limb};
use crate::rigging::retarget::delta::{Delta, Deltas, carry};

/// A straight limb's middle joint moves by the square root of a change in its span, which would make a knee pop. So it
/// mostly ignores a change under this share of its length, and misses by at most half of that.
const STIFFNESS: f64 = 0.015;
/// With its middle joint up to the first share of its length from its axis, a limb bends the natural way, even if it lies
/// a little overstretched. From the second share it bends further as it lies.
const STRAIGHT: [f64; 2] = [0.06, 0.15];
/// See [`Chain::kept_bent`]. It is a share of the middle joint's distance from the axis.
const MAX_UNBENDING: f64 = 0.5;

pub struct Chain {
    /// Each is the bone that carries a joint, and the joint at rest: the root, the middle joint and the tip.
    joints: [(BoneId, DVec3); 3],
    /// The upper bone, the lower bone and the hand or foot, each with its descendants. A limb of one bone has none for
    /// the second, and one whose end only follows it has none for the third.
    subtrees: [Vec<BoneId>; 3],
    /// Which way the middle joint goes, at rest, when the limb bends.
    bend_hint: DVec3,
    pub length: f64,
}

impl Chain {
    /// `None` if the limb has no length, or a long bone of it follows nothing and so is meant to stay as it is.
    pub fn new(
        humanoid: &Humanoid,
        limb: &Limb,
        bend_hint: DVec3,
        is_led: impl Fn(BoneId) -> bool,
    ) -> Option<Self> {
        let figure = &humanoid.figure;
        let lower = limb.last_long_bone();
        let tip = limb.end.map_or((lower, limb.tip()), |end| (end, figure.heads[end]));
        let bones = [Some(limb.upper), limb.lower, limb.end.filter(|&end| is_led(end))];
        let chain = Self {
            joints: [(limb.upper, limb.root()), (lower, limb.middle()), tip],
            subtrees: bones.map(|bone| bone.map_or(Vec::new(), |bone| figure.subtree(bone))),
            bend_hint,
            length: limb.length(),
        };
        (is_led(limb.upper) && is_led(lower) && chain.length > 0.0).then_some(chain)
    }

    /// The root, the middle joint and the tip.
    pub fn joints(&self, deltas: &Deltas) -> [DVec3; 3] {
        self.joints.map(|(bone, joint)| deltas[bone].apply(joint))
    }

    pub fn bones(&self) -> &[BoneId] {
        &self.subtrees[0]
    }

    /// How far the middle joint is from the line between the root and the tip.
    pub fn bend(&self, deltas: &Deltas) -> f64 {
        let [root, middle, tip] = self.joints(deltas);
        (middle - root).cross((tip - root).normalize_or_zero()).length()
    }

    /// Draws the tip in toward the root until [`Self::bend`] is greater by `extra`.
    pub fn bend_further(&self, deltas: &mut Deltas, extra: f64) {
        let [root, middle, tip] = self.joints(deltas);
        let span = |bend: f64| -> f64 {
            [root, tip].iter().map(|end| (end.distance_squared(middle) - bend * bend).max(0.0).sqrt()).sum()
        };
        let bend = self.bend(deltas);
        self.reach(deltas, tip.move_towards(root, span(bend) - span(bend + extra)));
    }

    /// Takes the tip as near to `goal` as it goes. The hand or foot keeps its rotation in model space.
    pub fn reach(&self, deltas: &mut Deltas, goal: DVec3) {
        let [root, middle, tip] = self.joints(deltas);
        let (Some(axis), Some(new_axis)) = ((tip - root).try_normalize(), (goal - root).try_normalize())
        else {
            return;
        };
        if goal.distance(tip) < f64::EPSILON.sqrt() * self.length {
            return;
        }
        if self.subtrees[1].is_empty() {
            return self.place(deltas, root + new_axis, goal);
        }
        let (upper, lower) = (root.distance(middle), middle.distance(tip));
        let slack = soft_slack(upper + lower, root.distance(tip), root.distance(goal));
        let span = (upper + lower - slack).max((upper - lower).abs()).max(STIFFNESS * self.length);
        let along = (span * span + upper * upper - lower * lower) / (2.0 * span);
        let across = (upper * upper - along * along).max(0.0).sqrt();

        let side = (middle - root).reject_from_normalized(axis);
        let hint = (deltas[self.joints[0].0].rotation * self.bend_hint).reject_from_normalized(axis);
        let new_side = shortest_arc(axis, new_axis) * self.bent_side(side, hint.normalize_or_zero(), across);
        self.place(deltas, root + new_axis * along + new_side, root + new_axis * span);
    }

    /// The middle joint's offset from the axis, which was `side`, when it should be `across` long. The joint travels
    /// there, through the axis if it must, since to scale the offset would flip a knee that is nearly straight.
    fn bent_side(&self, side: DVec3, hint: DVec3, across: f64) -> DVec3 {
        let growth = across - side.length();
        if growth <= 0.0 {
            return side.clamp_length_max(across);
        }
        let way = side.normalize_or_zero().lerp(hint, fade(side.length() / self.length, STRAIGHT));
        let moved = side + way * growth;
        moved + way * (across - moved.length()) * growth / (growth + STRAIGHT[0] * self.length)
    }

    /// A `goal` for the middle joint, held back from the axis. A joint that passed through that would flip.
    pub fn kept_bent(&self, deltas: &Deltas, goal: DVec3) -> DVec3 {
        let [root, middle, tip] = self.joints(deltas);
        let side = (middle - root).reject_from_normalized((tip - root).normalize_or_zero());
        let outward = side.normalize_or_zero();
        goal + outward * ((middle - goal).dot(outward) - MAX_UNBENDING * side.length()).max(0.0)
    }

    /// Points the upper bone at `goal`, and the lower one at where the tip was.
    pub fn swing_middle(&self, deltas: &mut Deltas, goal: DVec3) {
        if !self.subtrees[1].is_empty() {
            let tip = self.joints(deltas)[2];
            self.place(deltas, goal, tip);
        }
    }

    /// Points the upper bone at `new_middle`, and then the lower one at `new_tip`.
    fn place(&self, deltas: &mut Deltas, new_middle: DVec3, new_tip: DVec3) {
        let end = self.joints[2].0;
        let end_rotation = deltas[end].rotation;
        for (index, goal) in [new_middle, new_tip].into_iter().enumerate() {
            let joints = self.joints(deltas);
            let swing = shortest_arc(joints[index + 1] - joints[index], goal - joints[index]);
            carry(deltas, &self.subtrees[index], Delta::around(joints[index], swing));
        }
        let back = (end_rotation * deltas[end].rotation.inverse()).normalize();
        let turn_back = Delta::around(self.joints(deltas)[2], back);
        carry(deltas, &self.subtrees[2], turn_back);
    }
}

/// How far short of its full `length` a limb is to be, when its `span` should become `wanted`.
fn soft_slack(length: f64, span: f64, wanted: f64) -> f64 {
    let slack = (length - span).max(0.0);
    let looseness = ((span - wanted).abs() + slack) / (STIFFNESS * length);
    let change = (span - wanted) * looseness * looseness / (1.0 + looseness * looseness);
    // Past half of its slack it straightens ever more slowly, and never locks.
    if change >= -slack / 2.0 { slack + change } else { slack * slack / (-4.0 * change) }
}

/// The least rotation from one direction to another, or none if either has no length. Unlike glam's, it keeps the
/// smallest angles.
fn shortest_arc(from: DVec3, to: DVec3) -> DQuat {
    let (from, to) = (from.normalize_or_zero(), to.normalize_or_zero());
    from.cross(to).extend(1.0 + from.dot(to)).try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4)
}

/// The rotation vector about a pivot that raises the end of `lever` by about `rise`. It fades out as the lever's level
/// length falls below `min_length`, since turning an upright lever changes no height.
pub fn raising(lever: DVec3, rise: f64, min_length: f64) -> DVec3 {
    let level = lever.with_y(0.0);
    level.cross(DVec3::Y)
        * (rise / level.length_squared().max(min_length * min_length).max(f64::MIN_POSITIVE))
}
