//! Foot planting, also called foot locking: bends the legs so that the feet are where a bake put them.
//!
//! Where a planted foot belongs depends on where it landed. `rigging::Walker` works that out for one block of the film
//! at a time, so any frame can be posed without those before it.

use glam::{DAffine3, DQuat, DVec3};

use super::{Blend, Poser, TwoBones};
use crate::base::limits;
use crate::base::math::{inverse, rotation_of};

/// Where a foot is, in world space.
#[derive(Clone, Copy, Default)]
pub struct FootPose {
    pub ankle: DVec3,
    /// Takes the foot from how it lies in the model at rest to how it lies in the world.
    pub rotation: DQuat,
}

impl FootPose {
    pub fn blend(self, to: Self, share: f64) -> Self {
        Self { ankle: self.ankle.blend(to.ankle, share), rotation: self.rotation.blend(to.rotation, share) }
    }
}

pub struct PlantedLeg {
    pub limb: TwoBones,
    /// One for each sample of the [`Planting`].
    pub foot_poses: Vec<FootPose>,
}

/// Where the actor is at a sample next to a jump.
pub struct JumpSide {
    pub model_to_world: DAffine3,
    /// The hip of the first planted leg, in model space.
    pub hip: DVec3,
    pub is_visible: bool,
}

/// The actor jumps between one sample and the next, so the two are never blended.
pub struct Jump {
    /// The earlier sample.
    pub index: usize,
    pub sides: [JumpSide; 2],
}

impl Jump {
    /// 0 if an actor with this placing and hip has yet to jump, and 1 if it has jumped. A hidden side is never seen.
    fn side(&self, model_to_world: DAffine3, hip: DVec3) -> usize {
        let [before, after] = &self.sides;
        if before.is_visible != after.is_visible {
            return usize::from(after.is_visible);
        }
        let distance = |side: &JumpSide| {
            let turned = side.model_to_world.matrix3 - model_to_world.matrix3;
            let moved = side.model_to_world.transform_point3(side.hip) - model_to_world.transform_point3(hip);
            moved.length() + turned.x_axis.length() + turned.z_axis.length()
        };
        usize::from(distance(after) < distance(before))
    }
}

/// One actor's feet and hips through one block of the film. A block's last sample is also the next block's first.
pub struct Planting {
    /// The number of the first sample, counted from the film's start.
    pub first: usize,
    pub legs: Vec<PlantedLeg>,
    /// For each sample, how far the body sinks so that the legs reach their feet, in model space.
    pub crouch: Vec<f64>,
    /// In order.
    pub jumps: Vec<Jump>,
}

impl Planting {
    /// Samples a second.
    pub const RATE: f64 = 120.0;
    /// Seconds between samples.
    pub const STEP: f64 = 1.0 / Self::RATE;
    /// The steps in one block, which is 6 seconds.
    pub const BLOCK_STEPS: usize = 720;

    /// The number of the block that has this moment. `None` before the film starts.
    pub fn block_at(t: f64) -> Option<usize> {
        (0.0..=limits::NUMBER).contains(&t).then(|| (t / Self::STEP) as usize / Self::BLOCK_STEPS)
    }

    /// Lowers the body, and solves each leg by two-bone IK. Does nothing outside the samples, or to a flattened model.
    pub fn apply(&self, t: f64, mut model_to_world: DAffine3, poser: &mut Poser) {
        let position = t / Self::STEP - self.first as f64;
        if self.legs.is_empty() || !(0.0..self.crouch.len() as f64).contains(&position) {
            return;
        }
        let mut index = position as usize;
        let mut share = position - index as f64;
        if let Ok(found) = self.jumps.binary_search_by_key(&index, |jump| jump.index) {
            let jump = &self.jumps[found];
            let side = jump.side(model_to_world, poser.pose[self.legs[0].limb.upper].translation);
            // The legs keep the shape that they have at that sample, wherever the actor has got to.
            model_to_world = jump.sides[side].model_to_world;
            index += side;
            share = 0.0;
        }
        let next = (index + 1).min(self.crouch.len() - 1);
        let Some(world_to_model) = inverse(model_to_world) else { return };

        let crouch = self.crouch[index].blend(self.crouch[next], share);
        for (local, bone) in poser.locals.iter_mut().zip(poser.skeleton.bones()) {
            if bone.parent.is_none() {
                local.translation.y -= crouch;
            }
        }
        poser.skeleton.forward_kinematics(poser.locals, poser.pose);

        for PlantedLeg { limb, foot_poses } in &self.legs {
            let foot_pose = foot_poses[index].blend(foot_poses[next], share);
            poser.reach(limb, world_to_model.transform_point3(foot_pose.ankle));
            if let Some(foot) = limb.end {
                let wanted = rotation_of(model_to_world.matrix3).inverse() * foot_pose.rotation;
                let current = poser.skeleton.rotation_from_rest(poser.pose, foot);
                poser.rotate(foot, wanted * current.inverse());
            }
        }
    }
}
