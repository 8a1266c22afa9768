//! The joints that are fixed by hand, and how they move the ones that were found.

use glam::DVec3;

use super::neck::HEAD_ABOVE_NECK;

pub const TRUNK: [&str; 5] = ["hips", "spine", "chest", "neck", "head"];
/// The left side's bones, and then the right's.
pub const LIMBS: [[&str; 7]; 2] = [
    ["arm_l", "forearm_l", "hand_l", "thigh_l", "shin_l", "foot_l", "toe_l"],
    ["arm_r", "forearm_r", "hand_r", "thigh_r", "shin_r", "foot_r", "toe_r"],
];

pub fn fitted_bone_names() -> impl Iterator<Item = &'static str> {
    TRUNK.into_iter().chain(LIMBS.into_iter().flatten())
}

/// A joint that is nearer to the midline than this does not tell left from right.
const ON_MIDLINE: f64 = 0.02;
/// If a fixed joint is further than this from where it was found, the wrong thing was found, and its shape is not kept.
const ASTRAY: f64 = 0.06;

#[derive(Clone, Copy)]
pub struct FixedLimbs {
    /// The shoulder, the elbow and the wrist.
    pub arm: [Option<DVec3>; 3],
    /// The hip, the knee and the ankle.
    pub leg: [Option<DVec3>; 3],
    pub ball: Option<DVec3>,
}

pub struct FixedJoints {
    /// In the order of `TRUNK`, with x measured from the midline.
    pub trunk: [Option<DVec3>; 5],
    /// For each half, in its own space.
    pub limbs: [FixedLimbs; 2],
    /// 1 or -1 for the way along z that the figure faces, if a joint shows which side is its left.
    pub forward: Option<f64>,
    /// The mean x of the left joints and the mirrored right ones.
    leftwards: f64,
}

fn find(named: &[(&str, DVec3)], name: &str) -> Option<DVec3> {
    named.iter().find(|joint| joint.0 == name).map(|joint| joint.1)
}

/// The mean x of the joints that are fixed on both sides.
pub fn middle_of_twins(named: &[(&str, DVec3)]) -> Option<f64> {
    let middle = |(left, right)| Some(find(named, left)?.x.midpoint(find(named, right)?.x));
    let middles: Vec<_> = LIMBS[0].into_iter().zip(LIMBS[1]).filter_map(middle).collect();
    (!middles.is_empty()).then(|| middles.iter().sum::<f64>() / middles.len() as f64)
}

/// The joints, and the twin of each that is fixed on one side only. The plane of symmetry is `middle` along `across`.
pub fn with_twins(named: &[(&str, DVec3)], across: DVec3, middle: f64) -> Vec<(&'static str, DVec3)> {
    let [left, right] = LIMBS;
    let mirrored = |name: &str| {
        let (_, twin) =
            left.iter().zip(right).chain(right.iter().zip(left)).find(|(own, _)| **own == name)?;
        find(named, twin).map(|point| point - across * 2.0 * (point.dot(across) - middle))
    };
    fitted_bone_names()
        .filter_map(|name| Some((name, find(named, name).or_else(|| mirrored(name))?)))
        .collect()
}

impl FixedJoints {
    /// The joints are in view space, with their twins.
    pub fn new(named: &[(&str, DVec3)], midline: f64) -> Self {
        let at =
            |name: &str, side: f64| find(named, name).map(|point| point.with_x((point.x - midline) * side));
        let sided = LIMBS[0].map(|name| at(name, 1.0)).into_iter().chain(LIMBS[1].map(|name| at(name, -1.0)));
        let xs: Vec<_> = sided.flatten().map(|point| point.x).collect();
        let leftwards = xs.iter().sum::<f64>() / xs.len().max(1) as f64;
        let forward = (leftwards.abs() > ON_MIDLINE).then(|| leftwards.signum());
        let left_half = usize::from(forward == Some(-1.0));
        let limbs = [(left_half, 1.0), (1 - left_half, -1.0)].map(|(own, side)| {
            let joint = |index: usize| at(LIMBS[own][index], side);
            FixedLimbs { arm: [0, 1, 2].map(joint), leg: [3, 4, 5].map(joint), ball: joint(6) }
        });
        Self { trunk: TRUNK.map(|name| at(name, 1.0)), limbs, forward, leftwards }
    }

    /// A score for this being a view of the front or back, where the joints of the limbs lie to the sides.
    pub fn spread(&self) -> f64 {
        (3.0 * self.leftwards.abs()).min(1.0)
    }

    /// The height of the neck's narrowest place, if the head or the neck is fixed.
    pub fn neck(&self) -> Option<f64> {
        let [.., neck, head] = self.trunk;
        head.map(|head| head.y - HEAD_ABOVE_NECK).or(neck.map(|neck| neck.y + HEAD_ABOVE_NECK))
    }
}

/// Puts the joints of a chain where they are fixed. Its ends stay unless they are fixed, and the rest keep their places
/// between those that are.
pub fn pin<const N: usize>(found: [DVec3; N], fixed: [Option<DVec3>; N]) -> [DVec3; N] {
    let mut chain: [DVec3; N] = std::array::from_fn(|at| fixed[at].unwrap_or(found[at]));
    let anchors: Vec<_> = (0..N).filter(|&at| at == 0 || at == N - 1 || fixed[at].is_some()).collect();
    let length = |from: usize, to: usize| (from..to).map(|at| found[at].distance(found[at + 1])).sum::<f64>();
    for pair in anchors.windows(2) {
        let (first, last) = (pair[0], pair[1]);
        let (start, end) = (chain[first], chain[last]);
        let is_astray = start.distance(found[first]).max(end.distance(found[last])) > ASTRAY;
        for at in first + 1..last {
            let share = length(first, at) / length(first, last).max(f64::MIN_POSITIVE);
            let bend =
                if is_astray { DVec3::ZERO } else { found[at] - found[first].lerp(found[last], share) };
            chain[at] = start.lerp(end, share) + bend;
        }
    }
    chain
}

/// `pin` for an arm. The fingertips stay, unless the wrist moves far; the hand then goes straight on from the forearm.
pub fn pin_arm(found: [DVec3; 4], fixed: [Option<DVec3>; 3]) -> [DVec3; 4] {
    /// A hand's length, in forearms.
    const HAND: f64 = 0.7;
    let [shoulder, elbow, wrist] = pin([found[0], found[1], found[2]], fixed);
    let tip = if wrist.distance(found[2]) > ASTRAY { wrist + (wrist - elbow) * HAND } else { found[3] };
    [shoulder, elbow, wrist, tip]
}
