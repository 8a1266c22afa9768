//! Puts the legs, the arms and the neck of one view together, and decides which way the figure faces.

use glam::DVec3;

use super::arm::{self, Arm};
use super::arm_search;
use super::fixed::{FixedJoints, pin, pin_arm};
use super::half::{Half, midline_depth};
use super::legs::{Leg, Legs};
use super::neck::{HEAD_ABOVE_NECK, NeckScores};
use super::verdict::{Evidence, Sizes};

/// The heights of `hips`, `spine` and `chest`, as shares of the way from the hip joints to the shoulder joints.
const SPINE_SHARES: [f64; 3] = [0.1, 0.34, 0.7];
/// The most by which the neck is before or behind the shoulders. A chin or long hair would move it further.
const NECK_LEAN: f64 = 0.03;
/// The shortest head bone, for a head that is fixed above the mesh.
const SHORTEST_HEAD: f64 = 0.05;
/// The most that the chin, the hands and the knees each add to the feet's sign of which way is forward.
const WEAK_SIGN: f64 = 0.004;
/// A figure faces along the positive axis, as most do, unless the signs against that add up to more than this.
/// One weak sign is not enough: an apron or a belly can give it.
const CLEAR_SIGN: f64 = 0.005;

/// One side's joints, in its half's space.
pub struct Limbs {
    /// The shoulder, the elbow, the wrist and the fingertips.
    pub arm: [DVec3; 4],
    /// The hip, the knee, the ankle, the ball of the foot and the tip of the toes.
    pub leg: [DVec3; 5],
}

/// The joints that fit a view best, whether or not it shows a humanoid.
pub struct Figure {
    /// From the hips to the head.
    pub trunk: [DVec3; 5],
    pub crown: DVec3,
    pub limbs: [Limbs; 2],
    /// 1 or -1, for the way along z that it faces.
    pub forward: f64,
    pub evidence: Evidence,
}

impl Figure {
    pub fn fit(halves: &[Half; 2], legs: &Legs, fixed: &FixedJoints) -> Self {
        let necks = NeckScores::new(halves);
        let rough = arm_search::search(halves, legs, &necks, fixed);
        let (found_neck, neck_score) = necks.above(rough[0].shoulder.y);
        let neck = fixed.neck().unwrap_or(found_neck);
        let traced = [0, 1].map(|side| Arm::trace(&halves[side], &rough[side]));
        let arms = place_arms(halves, &traced, neck, fixed);
        let shoulder = arms[0][0].midpoint(arms[1][0]);

        let placed = legs.place(halves, shoulder);
        let forward = fixed.forward.unwrap_or_else(|| forward(halves, &placed, &arms, neck));
        let limbs = [0, 1].map(|side| {
            let [hip, knee, ankle] = pin(placed[side].joints, fixed.limbs[side].leg);
            let [ball, tip] = placed[side].toes(forward);
            let moved = fixed.limbs[side].ball.map_or(ankle - placed[side].joints[2], |fixed| fixed - ball);
            Limbs { arm: arms[side], leg: [hip, knee, ankle, ball + moved, tip + moved] }
        });
        let hip = limbs[0].leg[0].midpoint(limbs[1].leg[0]);
        let trunk = pin(trunk(halves, hip, shoulder, neck), fixed.trunk);
        let crown = trunk[4].with_y((trunk[4].y + SHORTEST_HEAD).max(1.0));
        let evidence = Evidence {
            arms: rough[0].score.midpoint(rough[1].score),
            free_arms: traced[0].free.midpoint(traced[1].free),
            neck: neck_score,
            parting: legs.parting,
            leg_depth: legs.depth(halves),
            sizes: Sizes::measure(halves, hip.y, shoulder.y),
        };
        Self { trunk, crown, limbs, forward, evidence }
    }
}

fn place_arms(halves: &[Half; 2], arms: &[Arm; 2], neck: f64, fixed: &FixedJoints) -> [[DVec3; 4]; 2] {
    let shoulder = arms[0].shoulder(&halves[0], neck).midpoint(arms[1].shoulder(&halves[1], neck));
    let chest_z = midline_depth(halves, shoulder.y, 8).unwrap_or(0.0);
    let found = arm::joints(&[0, 1].map(|side| arms[side].path(&halves[side], shoulder, chest_z)));
    [0, 1].map(|side| pin_arm(found[side], fixed.limbs[side].arm))
}

/// `hip` and `shoulder` are the means of those joints, and `neck` is the height of the neck's narrowest place.
fn trunk(halves: &[Half; 2], hip: DVec3, shoulder: DVec3, neck: f64) -> [DVec3; 5] {
    // The line between the limbs' joints is not moved by a belly, a backpack or a tail.
    let [hips, spine, chest] = SPINE_SHARES.map(|share| hip.lerp(shoulder, share).with_x(0.0));
    let lean = midline_depth(halves, neck, 2).map_or(0.0, |z| (z - shoulder.z).clamp(-NECK_LEAN, NECK_LEAN));
    let head = DVec3::new(0.0, neck.max(shoulder.y) + HEAD_ABOVE_NECK, shoulder.z + lean);
    [hips, spine, chest, head.midpoint(shoulder).with_x(0.0), head]
}

/// Feet reach forward from the ankles. So, less surely, do the chin, the hands and the knees from their own joints.
fn forward(halves: &[Half; 2], legs: &[Leg; 2], arms: &[[DVec3; 4]; 2], neck: f64) -> f64 {
    let both = |sign: &dyn Fn(usize) -> f64| sign(0).midpoint(sign(1));
    let feet = both(&|side| legs[side].foot[0].midpoint(legs[side].foot[1]) - legs[side].joints[2].z);
    let knees =
        both(&|side| legs[side].joints[1].z - legs[side].joints[0].z.midpoint(legs[side].joints[2].z));
    let hands = both(&|side| arms[side][3].z - arms[side][0].z);
    let chin = midline_depth(halves, neck + (1.0 - neck) / 4.0, 2).zip(midline_depth(halves, neck, 2));
    let weak = [knees, hands, chin.map_or(0.0, |(chin, neck)| chin - neck)];
    let limited = |sign: f64| sign.clamp(-WEAK_SIGN, WEAK_SIGN);
    if feet + weak.map(limited).iter().sum::<f64>() < -CLEAR_SIGN { -1.0 } else { 1.0 }
}
