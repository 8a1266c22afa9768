//! Brings the trunk and head to the floor, and keeps them out of it: a nod of the head, a tilt of the trunk about the hip
//! joints, and a lift of the whole body.

use glam::{DQuat, DVec3};

use super::Body;
use super::limb::raising;
use super::samples::fade;
use super::touches::Touches;
use crate::rigging::retarget::delta::{Delta, Deltas, carry};
use crate::rigging::retarget::flesh::{Part, PerPart};

const MAX_NOD: f64 = 30.0_f64.to_radians();
const MAX_TILT: f64 = 35.0_f64.to_radians();
/// A lever stops turning as its level length falls below this share of its whole length.
pub const MIN_LEVER: f64 = 0.5;
/// A thigh can swing its knee out of the floor up to the first sine of its slope. From the second, that would push its foot
/// along the floor.
const LEVEL_THIGH: [f64; 2] = [0.3, 0.6];

impl Body<'_> {
    /// The rotation vector that rests the head on the floor while the back or the chest lies there.
    pub(super) fn nod(&self, deltas: &Deltas, touches: &Touches) -> DVec3 {
        let lying = touches.eased[Part::Chest];
        if lying == 0.0 {
            return DVec3::ZERO;
        }
        let (Some(&(neck, _)), Some(head)) = (self.neck.as_ref(), self.flesh.centre(Part::Head, deltas))
        else {
            return DVec3::ZERO;
        };
        let chest_error = self.flesh.height(Part::Chest, deltas) - touches.goals[Part::Chest];
        let rise = touches.rise(Part::Head, self.flesh.height(Part::Head, deltas) - chest_error);
        let lever = head - deltas[neck].apply(self.humanoid.figure.heads[neck]);
        raising(lever, rise, MIN_LEVER * lever.length()).clamp_length_max(MAX_NOD) * lying
    }

    pub(super) fn apply_nod(&self, deltas: &mut Deltas, nod: DVec3) {
        if let Some((neck, subtree)) = &self.neck {
            let joint = deltas[*neck].apply(self.humanoid.figure.heads[*neck]);
            carry(deltas, subtree, Delta::around(joint, DQuat::from_scaled_axis(nod)));
        }
    }

    /// The rotation vector that lets the upper body touch the floor, or clear it, while the lower body rests there.
    pub(super) fn tilt(&self, deltas: &Deltas, touches: &Touches) -> DVec3 {
        let heights = self.flesh.heights(deltas);
        let lift = self.lower_body_lift(deltas, &heights, touches, [0.0; 2]);
        let pelvis = self.pelvis(deltas);
        let [left, right] = self.humanoid.arms.each_ref().map(|arm| deltas[arm.upper].apply(arm.root()));
        let trunk = left.midpoint(right) - pelvis;
        let head = self.flesh.centre(Part::Head, deltas).map_or(trunk, |head| head - pelvis);
        let axis = trunk.cross(DVec3::Y).normalize_or_zero();
        let radians_per_rise = |part| {
            let lever = if part == Part::Head { head } else { trunk };
            raising(lever, 1.0, MIN_LEVER * lever.length()).dot(axis).max(0.0)
        };
        let angle = self.upper_body_rise(deltas, &heights, lift, touches, radians_per_rise);
        axis * angle.clamp(-MAX_TILT, MAX_TILT) * touches.eased.greatest(Part::LOWER_BODY) * touches.grounded
    }

    /// The legs keep their directions.
    pub(super) fn apply_tilt(&self, deltas: &mut Deltas, tilt: DVec3) {
        if tilt == DVec3::ZERO {
            return;
        }
        let rotation = DQuat::from_scaled_axis(tilt);
        let turn = Delta::around(self.pelvis(deltas), rotation);
        carry(deltas, &self.bones, turn);
        for leg in self.chains[2..].iter().flatten() {
            let turn_back = Delta::around(leg.joints(deltas)[0], rotation.inverse());
            carry(deltas, leg.bones(), turn_back);
        }
    }

    /// How far the whole body has to rise. Its feet are going to move across the floor by `offsets`.
    pub(super) fn lift(
        &self,
        deltas: &Deltas,
        heights: &PerPart<f64>,
        touches: &Touches,
        offsets: [DVec3; 2],
    ) -> f64 {
        // A leg that swings out to its offset holds the hips lower, to a first approximation by this much.
        let swing_drops = [0, 1].map(|side| {
            self.chains[2 + side].as_ref().map_or(0.0, |leg| {
                let [hip, _, ankle] = leg.joints(deltas);
                (ankle - hip + offsets[side] / 2.0).dot(offsets[side]) / leg.length
            })
        });
        let lift = self.lower_body_lift(deltas, heights, touches, swing_drops);
        let lift = lift + self.upper_body_rise(deltas, heights, lift, touches, |_| 1.0);
        let lift = self.above_seat_and_knees(lift, deltas, heights, touches) * touches.grounded;
        let clearance = (heights.least([Part::Seat, Part::Chest, Part::Head]) + lift).max(0.0);
        let [depth, gap] = self.kneeling_errors(lift, deltas, touches, offsets);
        lift + (depth - gap.min(clearance)) * touches.grounded
    }

    /// How far a knee that bears the body will be in the floor after a `lift`, once its foot has been put in place, and how
    /// far one will be too high. The hips have to make up for both, since a thigh that swung would drag its foot.
    fn kneeling_errors(
        &self,
        lift: f64,
        deltas: &Deltas,
        touches: &Touches,
        offsets: [DVec3; 2],
    ) -> [f64; 2] {
        if touches.eased.greatest(Part::KNEES) == 0.0 {
            return [0.0; 2];
        }
        let mut rested = deltas.clone();
        self.shift(&mut rested, DVec3::Y * lift);
        let (mut depth, mut gap) = (0.0_f64, 0.0_f64);
        for (side, knee) in Part::KNEES.into_iter().enumerate() {
            self.rest_end(2 + side, &mut rested, touches, offsets[side]);
            let (height, bearing) =
                (self.flesh.height(knee, &rested), self.knee_bearing(side, deltas, touches));
            depth = depth.max(bearing * touches.eased[knee] * -height);
            gap = gap.max(bearing * touches.now[knee] * (height - touches.goals[knee]));
        }
        [depth, gap]
    }

    /// Near the floor, the lower foot is as high as the source's. The body then comes down until all of the seat, knees and feet that
    /// should touch do, since a leg can always bend but cannot always stretch.
    fn lower_body_lift(
        &self,
        deltas: &Deltas,
        heights: &PerPart<f64>,
        touches: &Touches,
        swing_drops: [f64; 2],
    ) -> f64 {
        let mut heights = *heights;
        for (foot, drop) in Part::FEET.into_iter().zip(swing_drops) {
            heights[foot] += drop;
        }
        let for_feet = (touches.goals.least(Part::FEET) - heights.least(Part::FEET))
            * touches.eased.greatest(Part::FEET);
        let descents = PerPart::new(|part| {
            // A foot that is about to land must not pull the body down.
            let weight = if Part::FEET.contains(&part) { touches.now[part] } else { touches.eased[part] };
            weight * (touches.goals[part] - heights[part] - for_feet).min(0.0)
        });
        self.above_seat_and_knees(for_feet + descents.least(Part::LOWER_BODY), deltas, &heights, touches)
    }

    /// The lift, raised to keep the seat out of the floor, and the knees that bear the body.
    fn above_seat_and_knees(
        &self,
        lift: f64,
        deltas: &Deltas,
        heights: &PerPart<f64>,
        touches: &Touches,
    ) -> f64 {
        let lift = lift.max(-heights[Part::Seat]);
        let [left, right] = [0, 1].map(|side| {
            self.knee_bearing(side, deltas, touches) * (-heights[Part::KNEES[side]] - lift).max(0.0)
        });
        lift + left.max(right)
    }

    /// From 0 to 1, how far a knee in the floor lifts the body. It does unless the body lies and its thigh can swing.
    pub(super) fn knee_bearing(&self, side: usize, deltas: &Deltas, touches: &Touches) -> f64 {
        let leg = &self.humanoid.legs[side];
        let up_thigh = deltas[leg.upper].rotation * (leg.root() - leg.middle()).normalize_or_zero();
        1.0 - touches.eased[Part::Seat] * fade(up_thigh.y, LEVEL_THIGH)
    }

    /// How far the upper body has to rise after a `lift`, with each part's need multiplied by its `gain`.
    fn upper_body_rise(
        &self,
        deltas: &Deltas,
        heights: &PerPart<f64>,
        lift: f64,
        touches: &Touches,
        gain: impl Fn(Part) -> f64,
    ) -> f64 {
        let errors = PerPart::new(|part| touches.goals[part] - heights[part] - lift);
        let on_arms = 1.0 - touches.eased.greatest([Part::Chest, Part::Head]);
        let on_hands = on_arms * (1.0 - touches.eased.greatest(Part::LOWER_BODY));
        let (mut descent, mut ascent) = (0.0_f64, 0.0_f64);
        for part in Part::ALL.into_iter().filter(|part| !Part::LOWER_BODY.contains(part)) {
            // Elbows prop the body up. An arm bends and stretches, unless it alone bears the body.
            let (stretch, bearing) = match part {
                Part::End(arm) => (self.spare_reach(arm, deltas), on_hands),
                Part::Middle(_) => (0.0, on_arms),
                _ => (0.0, 0.0),
            };
            let weight = touches.eased[part] * gain(part);
            descent = descent.min(weight * (errors[part] + stretch).min(0.0));
            ascent = ascent.max(weight * bearing * errors[part].max(0.0));
        }
        let clearances = [Part::Chest, Part::Head].map(|part| -(heights[part] + lift) * gain(part));
        (descent + ascent).max(clearances[0]).max(clearances[1])
    }
}
