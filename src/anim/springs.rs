//! Spring bones: turns the bones of tails, hair and capes by the rotations that a bake gave them.
//!
//! How a bone swings depends on how it moved before. `rigging::SpringBake` simulates that for a stretch of time.

use glam::{DQuat, DVec3};

use super::Poser;
use crate::base::ids::BoneId;
use crate::base::math::Bounds;

/// The bones of one skeleton that springs move, and what those bones stay out of.
pub struct SpringRig {
    /// Each bone that a spring names, and all below it, with parents first.
    pub bones: Vec<SprungBone>,
    /// One for each of `bones` that swings, in the same order. There is at least one.
    pub joints: Vec<SpringJoint>,
    pub colliders: Vec<Collider>,
    /// The figure's largest side, in model space. Forces grow with it, so any size of figure swings alike.
    pub size: f64,
}

#[derive(Clone, Copy)]
pub struct SprungBone {
    pub bone: BoneId,
    /// Whether its parent, if any, is not sprung.
    pub is_top: bool,
    /// Its index among the joints. A bone with no length has none, and is only carried.
    pub joint: Option<usize>,
}

/// A bone that swings: a rod with a mass at its tail.
pub struct SpringJoint {
    pub bone: BoneId,
    /// The nearest joint above it.
    pub parent: Option<usize>,
    /// In bone space.
    pub tail: DVec3,
    /// Its length at rest, as a share of the figure's size.
    pub mass: f64,
    /// Its own mass and that of all the joints below it.
    pub load: f64,
    /// The acceleration toward its animated direction, in figure sizes a second squared.
    pub stiffness: f64,
    /// The acceleration downward, in the same units.
    pub gravity: f64,
    /// The air's deceleration for each unit of speed, in 1/s.
    pub drag: f64,
    /// How far its tail stays above the floor, as a share of the figure's size.
    pub clearance: f64,
    pub probes: Vec<Probe>,
}

/// A bone whose skin the joints stay out of.
#[derive(Clone, Copy)]
pub struct Collider {
    pub bone: BoneId,
    /// Whether it is a bone of the actor that this one is attached to.
    pub is_wearers: bool,
}

/// A point on a joint, and a box that the point stays out of.
pub struct Probe {
    /// How far the point is from the joint's head, as a share of the way to its tail.
    pub share: f64,
    pub collider: usize,
    /// In the collider's model space at rest, grown by the width of the joint's own skin.
    pub bounds: Bounds,
    /// The face that the point lies beyond at rest.
    pub home: BoxFace,
}

#[derive(Clone, Copy, PartialEq)]
pub struct BoxFace {
    pub axis: usize,
    /// 1 for the face at the box's maximum, and -1 for the one at its minimum.
    pub sign: f64,
}

impl BoxFace {
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..3).flat_map(|axis| [-1.0, 1.0].map(|sign| Self { axis, sign }))
    }

    /// How far the point is beyond this face of the box. It is negative on the inner side.
    pub fn distance(self, bounds: &Bounds, point: DVec3) -> f64 {
        let face = if self.sign > 0.0 { bounds.max } else { bounds.min };
        self.sign * (point[self.axis] - face[self.axis])
    }
}

impl SpringRig {
    /// Turns each joint by `swing` of its index, which is a rotation in the bone's local space.
    pub fn apply(&self, poser: &mut Poser, swing: impl Fn(usize) -> DQuat) {
        for &SprungBone { bone, joint, .. } in &self.bones {
            let local = &mut poser.locals[bone];
            if let Some(joint) = joint {
                local.rotation = swing(joint).normalize() * local.rotation;
            }
            let matrix = local.matrix();
            poser.pose[bone] =
                poser.skeleton.parent(bone).map_or(matrix, |parent| poser.pose[parent] * matrix);
        }
    }
}

/// How each joint is turned from its animated pose, through a stretch of time. Sample `n` is at the time `n / rate`.
pub struct Swings {
    /// Samples a second.
    pub rate: f64,
    /// The number of the first sample.
    pub first: i64,
    pub joint_count: usize,
    /// Each joint's rotation, for one sample after another. There is at least one sample.
    pub rotations: Vec<DQuat>,
    /// For each jump in order, the index of the sample before it, and the last time before it.
    pub jumps: Vec<(usize, f64)>,
}

impl Swings {
    /// Samples a second of a film.
    pub const RATE: f64 = 30.0;

    /// Each joint's rotation at `t`, a little short of unit length. The first and last samples hold outside the stretch.
    pub fn at(&self, t: f64) -> impl Fn(usize) -> DQuat {
        let last = self.rotations.len() / self.joint_count - 1;
        let position = (t * self.rate - self.first as f64).clamp(0.0, last as f64);
        let index = position as usize;
        let share = match self.jumps.binary_search_by_key(&index, |jump| jump.0) {
            Ok(found) => f64::from(t > self.jumps[found].1),
            Err(_) => position - index as f64,
        };
        let [from, to] =
            [index, last.min(index + 1)].map(|index| &self.rotations[index * self.joint_count..]);
        move |joint| from[joint] * (1.0 - share) + to[joint] * share.copysign(from[joint].dot(to[joint]))
    }
}
