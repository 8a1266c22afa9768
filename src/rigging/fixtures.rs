//! Skeletons for tests, with round measurements.

use glam::{DVec3, dvec3};

use crate::anim::{Rest, Skeleton};
use crate::base::ids::{BoneId, TiVec};

pub const HIPS: BoneId = BoneId(0);
const CHEST: BoneId = BoneId(2);
pub const UPPER_ARM_L: BoneId = BoneId(5);
pub const FOREARM_L: BoneId = BoneId(6);
pub const HAND_L: BoneId = BoneId(7);
pub const THIGH_L: BoneId = BoneId(8);
pub const SHIN_L: BoneId = BoneId(9);
pub const FOOT_L: BoneId = BoneId(10);
pub const UPPER_ARM_R: BoneId = BoneId(12);
pub const HAND_R: BoneId = BoneId(14);
pub const THIGH_R: BoneId = BoneId(15);
pub const SHIN_R: BoneId = BoneId(16);
pub const FOOT_R: BoneId = BoneId(17);

/// A bone's name, its parent, and its head in model space.
pub type Joint = (String, Option<BoneId>, DVec3);

pub fn skeleton<Name: Into<String>>(
    joints: impl IntoIterator<Item = (Name, Option<BoneId>, DVec3)>,
) -> Skeleton {
    Skeleton::new(
        joints.into_iter().map(|(name, parent, head)| (name.into(), parent, Rest::Head(head), None)),
    )
}

/// A figure that faces +Z, with its toes on the floor.
///
/// Its ankles are 0.1 up, and 0.1 to each side. Its shoulders are 0.5 above its hips, and 0.2 to each side. Each bone of
/// its arms is 0.3 long.
#[derive(Clone, Copy)]
pub struct Person {
    /// From hip to ankle, with the knee halfway.
    pub leg_length: f64,
    /// The unit vector along the left arm.
    pub arm: DVec3,
}

impl Person {
    /// Its hips are 0.9 up, and its shoulders 1.4.
    pub const T_POSE: Self = Self { leg_length: 0.8, arm: DVec3::X };

    pub fn joints(self) -> TiVec<BoneId, Joint> {
        let hips = 0.1 + self.leg_length;
        let mut joints = TiVec::new();
        for (name, height) in [("hips", 0.0), ("spine", 0.2), ("chest", 0.4), ("neck", 0.55), ("head", 0.65)]
        {
            joints.push((name.to_owned(), joints.last_key(), DVec3::Y * (hips + height)));
        }
        let shoulder = dvec3(0.2, hips + 0.5, 0.0);
        for (side, sign) in [("l", 1.0), ("r", -1.0)] {
            // A bone without a parent here hangs from the one before it.
            for (name, parent, head) in [
                ("upperarm", Some(CHEST), shoulder),
                ("forearm", None, shoulder + self.arm * 0.3),
                ("hand", None, shoulder + self.arm * 0.6),
                ("thigh", Some(HIPS), dvec3(0.1, hips, 0.0)),
                ("shin", None, dvec3(0.1, 0.1 + self.leg_length / 2.0, 0.0)),
                ("foot", None, dvec3(0.1, 0.1, 0.0)),
                ("toe", None, dvec3(0.1, 0.0, 0.15)),
            ] {
                let parent = parent.or(joints.last_key());
                joints.push((format!("{name}_{side}"), parent, head.with_x(sign * head.x)));
            }
        }
        joints
    }

    pub fn skeleton(self) -> Skeleton {
        skeleton(self.joints())
    }
}
