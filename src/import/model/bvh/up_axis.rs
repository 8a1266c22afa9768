//! Judges whether a BVH file has Y or Z up. Only a humanoid can show that.

use std::f64::consts::FRAC_PI_2;

use glam::{DQuat, DVec3};

use super::parse::Joint;
use crate::anim::{Rest, Skeleton};
use crate::base::ids::BoneId;
use crate::rigging::Humanoid;

/// The rotations from the file's axes to Y up. A file may have one way up at rest and the other in its motion.
#[derive(Clone, Copy)]
pub struct Upright {
    pub rest: DQuat,
    pub motion: DQuat,
}

impl Upright {
    /// `at_rest` and each of the `samples` of the motion hold a position for each joint.
    pub fn judge(joints: &[Joint], at_rest: &[DVec3], samples: &[Vec<DVec3>]) -> Self {
        let [rest, motion] = is_z_up(joints, at_rest, samples)
            .map(|is_z_up| DQuat::from_rotation_x(if is_z_up { -FRAC_PI_2 } else { 0.0 }));
        Self { rest, motion }
    }
}

/// At rest, and in the motion.
fn is_z_up(joints: &[Joint], at_rest: &[DVec3], samples: &[Vec<DVec3>]) -> [bool; 2] {
    let humanoid = find_humanoid(joints, at_rest).or_else(|| find_humanoid(joints, samples.first()?));
    let Some(humanoid) = humanoid else { return [false; 2] };
    let up = |heads: &[DVec3]| humanoid.upward(|bone| heads[usize::from(bone)]);
    let is_z_up_at_rest = up(at_rest).z > 0.7;
    let mean_up = samples.iter().map(|heads| up(heads)).sum::<DVec3>() / samples.len().max(1) as f64;
    // Someone who lies down in a Y-up file points along Z too, but stays on the plane where Y is 0.
    let stands_on_z = || distance_from_floor(samples, 2) < distance_from_floor(samples, 1);
    [is_z_up_at_rest, mean_up.y < 0.5 && (is_z_up_at_rest || mean_up.z > 0.5 && stands_on_z())]
}

/// Tries the pose with Y up, and then with Z up.
fn find_humanoid(joints: &[Joint], heads: &[DVec3]) -> Option<Humanoid> {
    [DQuat::IDENTITY, DQuat::from_rotation_x(-FRAC_PI_2)].into_iter().find_map(|rotation| {
        let bone = |(joint, &head): (&Joint, &DVec3)| {
            (joint.name.clone(), joint.parent.map(BoneId), Rest::Head(rotation * head), None)
        };
        Humanoid::at_rest(&Skeleton::new(joints.iter().zip(heads).map(bone)))
    })
}

/// How far from 0 the lowest joint is along `axis`, summed over the samples.
fn distance_from_floor(samples: &[Vec<DVec3>], axis: usize) -> f64 {
    let lowest = |heads: &[DVec3]| heads.iter().map(|head| head[axis]).fold(f64::INFINITY, f64::min);
    samples.iter().map(|heads| lowest(heads).abs()).sum()
}
