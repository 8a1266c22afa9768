//! Foot planting, also called foot locking: bends the legs so that the feet are where a bake put them.
//!
//! Where a planted foot belongs depends on where it landed. `rigging::bake_planting` works that out for the whole
//! film, so any frame can be posed without those before it.

use glam::{DAffine3, DQuat, DVec3};

use super::{Blend, Poser, TwoBones};
use crate::base::math::{inverse, rotation_of};

/// Where a foot is, in world space.
#[derive(Clone, Copy)]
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

/// One actor's feet and hips, sampled evenly from the film's start to its end. There are at least two samples.
pub struct Planting {
    /// Seconds between samples.
    pub step: f64,
    pub legs: Vec<PlantedLeg>,
    /// For each sample, how far the body sinks so that the legs reach their feet, in model space.
    pub crouch: Vec<f64>,
}

impl Planting {
    /// Lowers the body, and solves each leg by two-bone IK. Does nothing outside the film, or to a flattened model.
    pub fn apply(&self, t: f64, model_to_world: DAffine3, poser: &mut Poser) {
        let position = t / self.step;
        let last = self.crouch.len() - 1;
        if !(0.0..=last as f64).contains(&position) {
            return;
        }
        let Some(world_to_model) = inverse(model_to_world) else { return };
        let index = (position as usize).min(last - 1);
        let share = position - index as f64;

        let crouch = self.crouch[index].blend(self.crouch[index + 1], share);
        for (local, bone) in poser.locals.iter_mut().zip(poser.skeleton.bones()) {
            if bone.parent.is_none() {
                local.translation.y -= crouch;
            }
        }
        poser.skeleton.forward_kinematics(poser.locals, poser.pose);

        for PlantedLeg { limb, foot_poses } in &self.legs {
            let foot_pose = foot_poses[index].blend(foot_poses[index + 1], share);
            poser.reach(limb, world_to_model.transform_point3(foot_pose.ankle));
            if let Some(foot) = limb.end {
                let wanted = rotation_of(model_to_world.matrix3).inverse() * foot_pose.rotation;
                let current = poser.skeleton.rotation_from_rest(poser.pose, foot);
                poser.rotate(foot, wanted * current.inverse());
            }
        }
    }
}
