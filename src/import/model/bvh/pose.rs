//! From the numbers of a BVH frame to where the joints are, in the file's axes and units.

use glam::{DAffine3, DQuat, DVec3};

use super::parse::{Bvh, Channel, Joint};
use crate::base::math::Transform;

pub struct Poser<'a> {
    pub bvh: &'a Bvh,
    /// Whether a position channel stands in place of its joint's offset, or is added to it.
    positions_replace_offsets: bool,
}

impl<'a> Poser<'a> {
    pub fn new(bvh: &'a Bvh) -> Self {
        Self { bvh, positions_replace_offsets: positions_replace_offsets(bvh) }
    }

    /// Relative to the joint's parent. Rotations apply in the order of their channels, the first outermost.
    pub fn local_transform(&self, joint: &Joint, frame: &[f64]) -> Transform {
        let mut local = Transform::from_translation(joint.offset);
        for &(channel, column) in &joint.channels {
            let value = frame[column];
            match channel {
                Channel::Position(axis) if self.positions_replace_offsets => local.translation[axis] = value,
                Channel::Position(axis) => local.translation[axis] += value,
                Channel::Rotation(axis) => {
                    local.rotation *= DQuat::from_axis_angle(DVec3::AXES[axis], value.to_radians())
                }
                Channel::Scale(axis) => local.scale[axis] = value,
            }
        }
        local
    }

    /// Each joint's position, with no channel applied.
    pub fn heads_at_rest(&self) -> Vec<DVec3> {
        self.heads(|joint| Transform::from_translation(joint.offset))
    }

    /// Each joint's position in one frame.
    pub fn heads_in(&self, frame: &[f64]) -> Vec<DVec3> {
        self.heads(|joint| self.local_transform(joint, frame))
    }

    fn heads(&self, local_transform: impl Fn(&Joint) -> Transform) -> Vec<DVec3> {
        let mut matrices: Vec<DAffine3> = Vec::new();
        for joint in &self.bvh.joints {
            let local = local_transform(joint).matrix();
            matrices.push(joint.parent.map_or(local, |parent| matrices[parent] * local));
        }
        matrices.iter().map(|matrix| matrix.translation).collect()
    }
}

/// Bones keep their length, so positions that replace the offsets are near them, and those that add are near zero.
fn positions_replace_offsets(bvh: &Bvh) -> bool {
    let Some(frame) = bvh.frames.first() else { return false };
    let mut vote = 0.0;
    for joint in bvh.joints.iter().filter(|joint| joint.parent.is_some()) {
        for (axis, value) in positions(joint, frame) {
            vote += value.abs() - (value - joint.offset[axis]).abs();
        }
    }
    if vote != 0.0 {
        return vote > 0.0;
    }
    // A root may be anywhere on the floor, so only its height tells.
    let root = &bvh.joints[0];
    let up = root.offset.abs().max_position();
    let height = root.offset[up];
    positions(root, frame).any(|(axis, value)| axis == up && (value - height).abs() < 0.5 * height.abs())
}

/// Each axis that has a position channel, and its value.
fn positions(joint: &Joint, frame: &[f64]) -> impl Iterator<Item = (usize, f64)> {
    joint.channels.iter().filter_map(|&(channel, column)| match channel {
        Channel::Position(axis) => Some((axis, frame[column])),
        _ => None,
    })
}
