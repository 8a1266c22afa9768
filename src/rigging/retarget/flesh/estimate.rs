//! Flesh for a skeleton that has no skin, such as a capture's: balls around its joints, of an adult's proportions.

use glam::DVec3;

use super::{Ball, Part, PerPart, size, trunk};
use crate::anim::Influences;
use crate::base::ids::BoneId;
use crate::rigging::Humanoid;
use crate::rigging::retarget::arm_clearance::quantile;
use crate::rigging::retarget::delta::Deltas;

// Each radius is a share of the figure's size.
const TRUNK_RADIUS: f64 = 0.085;
const HEAD_RADIUS: f64 = 0.075;
const SHOULDER_RADIUS: f64 = 0.045;
const KNEE_RADIUS: f64 = 0.045;
const ELBOW_RADIUS: f64 = 0.035;
const HAND_RADIUS: f64 = 0.03;
/// From the wrist to the knuckles, as a share of the figure's size.
const PALM_LENGTH: f64 = 0.075;
/// The chest's centre is this share of the way from the hip joints to the shoulders.
const CHEST_HEIGHT: f64 = 0.75;

/// A foot within this share of the leg's length from its height in the reference pose may be on the floor. Capture is
/// seldom level, and a rest pose seldom has flat feet.
const FLOOR_TOLERANCE: f64 = 0.15;
/// This share of the samples is taken to be noise below the floor.
const OUTLIERS: f64 = 0.05;

fn ball(centre: DVec3, radius: f64, bone: BoneId) -> Ball {
    Ball { centre, radius, weights: Influences::only(bone) }
}

/// Every part but the feet.
pub(super) fn above_ankles(humanoid: &Humanoid) -> PerPart<Vec<Ball>> {
    let size = size(humanoid);
    let mut parts = PerPart::<Vec<Ball>>::default();
    let mut add = |part: Part, centre, radius: f64, bone| parts[part].push(ball(centre, radius * size, bone));
    let chest = humanoid.spine.last().copied().unwrap_or(humanoid.hips);
    add(Part::Chest, humanoid.pelvis() + trunk(humanoid) * CHEST_HEIGHT, TRUNK_RADIUS, chest);
    if let Some(head) = humanoid.head {
        add(Part::Head, humanoid.figure.heads[head] + humanoid.up() * HEAD_RADIUS * size, HEAD_RADIUS, head);
    }
    for (side, leg) in humanoid.legs.iter().enumerate() {
        add(Part::Seat, leg.root(), TRUNK_RADIUS, leg.upper);
        add(Part::KNEES[side], leg.middle(), KNEE_RADIUS, leg.upper);
    }
    for (side, arm) in humanoid.arms.iter().enumerate() {
        add(Part::Chest, arm.root(), SHOULDER_RADIUS, arm.upper);
        add(Part::ELBOWS[side], arm.middle(), ELBOW_RADIUS, arm.upper);
        let hand = arm.end.unwrap_or(arm.last_long_bone());
        let knuckles = arm.tip() + (arm.tip() - arm.middle()).normalize_or_zero() * PALM_LENGTH * size;
        for centre in [arm.tip(), knuckles] {
            add(Part::HANDS[side], centre, HAND_RADIUS, hand);
        }
    }
    parts
}

/// A ball at each ankle and at the tip of each foot, just large enough to touch the floor when the foot stands on it.
pub struct Soles {
    pub(super) feet: [Vec<Ball>; 2],
    pub(super) floor: f64,
}

impl Soles {
    /// The ankles, and likewise the toes, are on the floor when they are about as low as they get in `poses`, if that is
    /// plausible. Otherwise the humanoid stands on it.
    pub fn new(humanoid: &Humanoid, poses: &[Deltas]) -> Self {
        let figure = &humanoid.figure;
        let legs = humanoid.legs.each_ref();
        let ankles = legs.map(|leg| {
            Some(leg.end.map_or((leg.tip(), leg.last_long_bone()), |foot| (figure.heads[foot], foot)))
        });
        let toes = legs.map(|leg| Some((figure.tip(leg.end?)?, leg.end?)));
        let levels = [ankles, toes].map(|pair| {
            let points = || pair.iter().flatten();
            let standing = points().map(|(point, _)| point.dot(humanoid.up())).fold(f64::INFINITY, f64::min);
            let lower = |deltas: &Deltas| {
                points().map(|&(point, bone)| deltas[bone].height_of(point)).fold(f64::INFINITY, f64::min)
            };
            let lowest = quantile(poses.iter().map(lower), OUTLIERS).unwrap_or(standing);
            if (lowest - standing).abs() < FLOOR_TOLERANCE * humanoid.leg_length() {
                lowest
            } else {
                standing
            }
        });
        let floor = levels[0].min(levels[1]);
        let feet = [0, 1].map(|side| {
            let joints = [ankles[side], toes[side]].into_iter().zip(levels);
            joints.filter_map(|(joint, level)| Some(ball(joint?.0, level - floor, joint?.1))).collect()
        });
        Self { feet, floor }
    }
}
