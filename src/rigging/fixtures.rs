//! Skeletons for tests, with round measurements.

use glam::{DVec3, dvec3};

use crate::anim::{Rest, Skeleton};

pub const HIPS: usize = 0;
pub const UPPER_ARM_L: usize = 5;
pub const FOREARM_L: usize = 6;
pub const HAND_L: usize = 7;
pub const THIGH_L: usize = 8;
pub const SHIN_L: usize = 9;
pub const FOOT_L: usize = 10;
pub const UPPER_ARM_R: usize = 12;
pub const HAND_R: usize = 14;
pub const THIGH_R: usize = 15;
pub const SHIN_R: usize = 16;
pub const FOOT_R: usize = 17;

/// A bone's name, its parent, and its head in model space.
pub type Joint = (String, Option<usize>, DVec3);

pub fn skeleton<Name: Into<String>>(
    joints: impl IntoIterator<Item = (Name, Option<usize>, DVec3)>,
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

    pub fn joints(self) -> Vec<Joint> {
        let hips = 0.1 + self.leg_length;
        let mut joints = Vec::new();
        for (name, height) in [("hips", 0.0), ("spine", 0.2), ("chest", 0.4), ("neck", 0.55), ("head", 0.65)]
        {
            joints.push((name.to_owned(), joints.len().checked_sub(1), DVec3::Y * (hips + height)));
        }
        let shoulder = dvec3(0.2, hips + 0.5, 0.0);
        for (side, sign) in [("l", 1.0), ("r", -1.0)] {
            // A bone without a parent here hangs from the one before it.
            for (name, parent, head) in [
                ("upperarm", Some(2), shoulder),
                ("forearm", None, shoulder + self.arm * 0.3),
                ("hand", None, shoulder + self.arm * 0.6),
                ("thigh", Some(HIPS), dvec3(0.1, hips, 0.0)),
                ("shin", None, dvec3(0.1, 0.1 + self.leg_length / 2.0, 0.0)),
                ("foot", None, dvec3(0.1, 0.1, 0.0)),
                ("toe", None, dvec3(0.1, 0.0, 0.15)),
            ] {
                let parent = parent.unwrap_or(joints.len() - 1);
                joints.push((format!("{name}_{side}"), Some(parent), head.with_x(sign * head.x)));
            }
        }
        joints
    }

    pub fn skeleton(self) -> Skeleton {
        skeleton(self.joints())
    }
}
