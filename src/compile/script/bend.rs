//! How far an actor must lean, twist and squat to get a hand to a point.

use glam::{DQuat, DVec3};

use super::body::{Human, yaw};
use super::movement::{bearing, turn_between};
use crate::anim::Side;

/// The share of an arm's length that is reached without bending, and the most that is reached at all.
const COMFORTABLE: f64 = 0.92;
pub const STRETCHED: f64 = 0.985;
/// The furthest that a standing and a seated actor lean, in degrees, and the steps in which that is tried.
const MOST_LEAN: [f64; 2] = [78.0, 48.0];
const LEAN_STEP: f64 = 6.0;
/// The deepest squat, as a share of the leg's length, and the steps in which that is tried.
const MOST_SQUAT: f64 = 0.6;
const SQUAT_STEPS: u32 = 6;
/// The degrees of lean that are as much effort as the deepest squat.
const SQUAT_EFFORT: f64 = 55.0;
/// The most degrees by which the reaching shoulder is brought toward the point.
const MOST_TWIST: f64 = 38.0;
/// The shoulder stays this share of the arm's length above the wrist, or else sinks by no more than this share.
const ABOVE_WRIST: f64 = 0.15;
const SHOULDER_DROP: f64 = 0.1;
/// A standing actor's hips go back by this share of the leg's length at a lean of 90 degrees, for balance.
const COUNTERWEIGHT: f64 = 0.16;

/// The trunk turns as a whole about the point between the hip joints, and that point moves.
#[derive(Clone, Copy)]
pub struct Bend {
    pub rotation: DQuat,
    pub shift: DVec3,
    /// From 0 for standing upright to about 2 for the floor.
    pub effort: f64,
    /// By how much the point is still out of reach, in metres.
    pub shortfall: f64,
}

/// An actor before it bends. Points are in world space.
#[derive(Clone, Copy)]
pub struct Reacher {
    pub pelvis: DVec3,
    /// From the pelvis.
    pub shoulder: DVec3,
    pub arm_length: f64,
    /// `None` if it is seated.
    pub leg_length: Option<f64>,
    /// See [`Human::lean_share`].
    pub lean_share: f64,
}

impl Reacher {
    /// As the actor is in its idle pose, with this heading.
    pub fn new(human: &Human, side: Side, pelvis: DVec3, heading: f64, is_seated: bool) -> Self {
        let arm = human.arm(side);
        Self {
            pelvis,
            shoulder: yaw(heading) * arm.shoulder,
            arm_length: arm.length,
            leg_length: (!is_seated).then_some(human.leg_length),
            lean_share: human.lean_share,
        }
    }

    /// The least bend that gets the wrist to the point, or else the one that gets it nearest.
    pub fn bend_to(&self, wrist: DVec3) -> Bend {
        let toward = (wrist - self.pelvis).with_y(0.0).normalize_or(DVec3::Z);
        let axis = DVec3::Y.cross(toward);
        let round = bearing(DVec3::ZERO, self.shoulder).zip(bearing(DVec3::ZERO, toward));
        let twist = round.map_or(0.0, |(from, to)| turn_between(from, to)).clamp(-MOST_TWIST, MOST_TWIST);
        let leg_length = self.leg_length.unwrap_or(0.0);
        let lean_share = if wrist.y > self.pelvis.y { self.lean_share } else { 1.0 };
        let lean_count = (lean_share * MOST_LEAN[usize::from(self.leg_length.is_none())] / LEAN_STEP) as u32;
        // What the hand goes to may lie on a table, which the trunk must stay above.
        let upright = self.pelvis.y + self.shoulder.y - SHOULDER_DROP * self.arm_length;
        let lowest_shoulder = upright.min(wrist.y + ABOVE_WRIST * self.arm_length);
        let mut best: Option<(f64, Bend)> = None;
        for lean in (0..=lean_count).map(|step| LEAN_STEP * f64::from(step)) {
            let (sin, cos) = libm::sincos(lean.to_radians() / 2.0);
            let twisted = yaw(twist * (0.3 + lean / 25.0).min(1.0));
            let rotation = DQuat::from_vec4((axis * sin).extend(cos)) * twisted;
            let shoulder = self.pelvis + rotation * self.shoulder;
            for squat in (0..=if leg_length > 0.0 { SQUAT_STEPS } else { 0 })
                .map(|step| f64::from(step) / f64::from(SQUAT_STEPS))
            {
                // A straight leg cannot follow hips that go back, unless they sink too.
                let back = COUNTERWEIGHT * (lean / 90.0 + 0.5 * squat);
                let shift = -(toward * back + DVec3::Y * (MOST_SQUAT * squat + back * back)) * leg_length;
                if (shoulder + shift).y < lowest_shoulder {
                    continue;
                }
                let distance = (shoulder + shift).distance(wrist);
                let effort = (lean + SQUAT_EFFORT * squat + (lean - 45.0).max(0.0)) / 70.0;
                let cost = effort + 40.0 * (distance / self.arm_length - COMFORTABLE).max(0.0);
                if best.is_none_or(|(least, _)| cost < least) {
                    let shortfall = (distance - STRETCHED * self.arm_length).max(0.0);
                    best = Some((cost, Bend { rotation, shift, effort, shortfall }));
                }
            }
        }
        best.expect("some bend was tried").1
    }
}
