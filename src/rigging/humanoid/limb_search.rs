//! Finds the long bones of the arms and legs: by their names, or else by where the skeleton's branches go.

use glam::DVec3;

use super::bone_names::{Keyword, Side};
use super::figure::Figure;
use super::limb::{LimbKind, LongBones};
use crate::base::ids::{BoneId, ti_vec};
use crate::base::math::Bounds;

/// A figure's left is along Z, and not X, if it is this many times as wide that way.
const SIDEWAYS: f64 = 1.5;
/// A leaf bone is on one side if it is this share of the figure's height from the middle.
const OFF_CENTRE: f64 = 0.01;

/// Each pair is left, then right.
pub struct FoundLimbs {
    pub arms: [LongBones; 2],
    pub legs: [LongBones; 2],
}

pub fn by_name(figure: &Figure) -> Option<FoundLimbs> {
    let pair = |kind| Some([named_limb(figure, kind, Side::Left)?, named_limb(figure, kind, Side::Right)?]);
    Some(FoundLimbs { arms: pair(LimbKind::Arm)?, legs: pair(LimbKind::Leg)? })
}

/// Finds the lower bone first, and then the upper among its ancestors.
fn named_limb(figure: &Figure, kind: LimbKind, side: Side) -> Option<LongBones> {
    // Plain "arm" and "leg" may be either bone, and a bone may be named for the joint at its head.
    let [uppers, eithers, joints, lowers] = match kind {
        LimbKind::Arm => [Keyword::UpperArm, Keyword::Arm, Keyword::Shoulder, Keyword::Forearm],
        LimbKind::Leg => [Keyword::Thigh, Keyword::Leg, Keyword::Hip, Keyword::Shin],
    }
    .map(|keyword| figure.named(&[keyword], Some(side)));

    // A kneecap or an elbow pad has the keyword too, but nothing hangs from it.
    let named_lower = lowers.iter().find(|&&bone| figure.children(bone).next().is_some()).or(lowers.first());
    let is_second =
        |&&bone: &&BoneId| uppers.iter().chain(&eithers).any(|&other| figure.is_descendant(bone, other));
    let Some(&lower) = named_lower.or_else(|| eithers.iter().find(is_second)) else {
        return Some(LongBones { upper: *uppers.first().or(eithers.first())?, lower: None });
    };

    let is_above = |&&bone: &&BoneId| figure.is_descendant(lower, bone);
    let named_upper = uppers.iter().chain(&eithers).find(is_above).or_else(|| joints.iter().rfind(is_above));
    Some(LongBones { upper: named_upper.copied().or(figure.parents[lower])?, lower: Some(lower) })
}

/// On each side, the leg leads to the lowest leaf bone, and the arm to the outermost that is not in a leg.
///
/// The figure must stand along Y. Its left is taken to be +X, or +Z if it is plainly wider that way.
pub fn by_shape(figure: &Figure) -> Option<FoundLimbs> {
    let leaves = leaves(figure);
    let bounds = Bounds::around(leaves.iter().map(|leaf| leaf.end))?;
    let size = bounds.max - bounds.min;
    let left = if size.z > SIDEWAYS * size.x { DVec3::Z } else { DVec3::X };
    // `sign` is 1 for the left side, and -1 for the right.
    let outward = |leaf: &Leaf, sign: f64| sign * (leaf.end - bounds.centre()).dot(left);
    let on_side = |sign: f64| leaves.iter().filter(move |leaf| outward(leaf, sign) > OFF_CENTRE * size.y);

    let foot = |sign: f64| on_side(sign).max_by(|a, b| (-a.end.y).total_cmp(&-b.end.y));
    let legs = chains_from_fork(figure, foot(1.0)?.bone, foot(-1.0)?.bone)?;

    let is_in_leg = |leaf: &Leaf| legs.iter().any(|leg| figure.is_under(leaf.bone, leg[0]));
    let hand = |sign: f64| {
        on_side(sign)
            .filter(|leaf| !is_in_leg(leaf))
            .max_by(|a, b| outward(a, sign).total_cmp(&outward(b, sign)))
    };
    let arms = chains_from_fork(figure, hand(1.0)?.bone, hand(-1.0)?.bone)?;

    let long_bones = |chain: Vec<BoneId>| longest_pair(figure, &chain);
    Some(FoundLimbs { arms: arms.map(long_bones), legs: legs.map(long_bones) })
}

/// A bone that has no children but controls.
struct Leaf {
    bone: BoneId,
    /// Its tail, or else its head, in model space.
    end: DVec3,
}

fn leaves(figure: &Figure) -> Vec<Leaf> {
    let without_controls = || figure.bones().filter(|&bone| !figure.names[bone].is_control);
    let mut has_children = ti_vec![false; figure.heads.len()];
    for parent in without_controls().filter_map(|bone| figure.parents[bone]) {
        has_children[parent] = true;
    }
    without_controls()
        .filter(|&bone| !has_children[bone])
        .map(|bone| Leaf { bone, end: figure.tails[bone].unwrap_or(figure.heads[bone]) })
        .collect()
}

/// The bones from below the common ancestor down to each of the two. `None` unless both chains have some.
fn chains_from_fork(figure: &Figure, left: BoneId, right: BoneId) -> Option<[Vec<BoneId>; 2]> {
    let fork = figure.common_ancestor(left, right)?;
    let chains = [figure.chain(fork, left), figure.chain(fork, right)];
    chains.iter().all(|chain| !chain.is_empty()).then_some(chains)
}

/// The two bones in a row whose lengths have the greatest product. A clavicle may come before them, and fingers after.
fn longest_pair(figure: &Figure, chain: &[BoneId]) -> LongBones {
    let tail = figure.tails[chain[chain.len() - 1]];
    let joints: Vec<_> = chain.iter().map(|&bone| figure.heads[bone]).chain(tail).collect();
    let products = joints.windows(3).map(|run| run[0].distance(run[1]) * run[1].distance(run[2]));
    let first = products.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index);
    let lower = chain.get(first + 1).copied().filter(|&lower| !figure.names[lower].is_helper);
    LongBones { upper: chain[first], lower }
}
