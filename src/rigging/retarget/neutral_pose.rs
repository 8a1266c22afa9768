//! Finds clavicles and feet that do not rest as a standing person's do, such as clavicles that point straight up.
//!
//! These bones are not aligned as long bones are, since a small difference in them is one of build. A large one is of
//! pose, and is undone by a swing to the *neutral* direction.

use glam::{DQuat, DVec3};

use crate::anim::Skeleton;
use crate::base::ids::BoneId;
use crate::rigging::Humanoid;

/// The way that a flat foot points from the ankle, on a figure that faces +Z.
const FLAT_FOOT: DVec3 = DVec3::new(0.0, -8.0 / 17.0, 15.0 / 17.0);
/// No build has a clavicle further than this from level, on shoulders that are as narrow as `NARROW` says.
const MAX_BUILD_ANGLE: f64 = 60.0_f64.to_radians();
/// The distance between the shoulders, over a clavicle's length.
const NARROW: f64 = 1.5;
/// A bone that is further than this from neutral is posed, if a clip mostly holds it nearer by `MIN_RELAXATION`.
const MIN_POSED_ANGLE: f64 = 40.0_f64.to_radians();
const MIN_RELAXATION: f64 = 30.0_f64.to_radians();

/// Whether two rigs with the same names need a swing to neutral to share a clip, because a clavicle or a foot is posed in
/// the offsets of only one. A pose in a bone's rest rotation does not count, since a clip replaces that.
pub fn needs_neutral_pose(source: (&Skeleton, &Humanoid), target: (&Skeleton, &Humanoid)) -> bool {
    let pairs = ShortBone::all(source.1).into_iter().zip(ShortBone::all(target.1));
    let mut namesakes =
        pairs.filter(|(from, to)| source.0.bones()[from.bone].name == target.0.bones()[to.bone].name);
    namesakes.any(|(from, to)| {
        let is_posed = from.direction.angle_between(from.neutral) > MIN_POSED_ANGLE || to.is_collapsed;
        is_posed && from.in_bone_space(source.0).angle_between(to.in_bone_space(target.0)) > MIN_RELAXATION
    })
}

/// A clavicle or a foot. The directions are unit vectors in model space.
pub struct ShortBone {
    pub bone: BoneId,
    /// The bone that it turns against.
    pub parent: BoneId,
    direction: DVec3,
    neutral: DVec3,
    /// It is a clavicle that is plainly posed, whatever a clip does with it.
    pub is_collapsed: bool,
    pub is_foot: bool,
}

impl ShortBone {
    pub fn all(humanoid: &Humanoid) -> Vec<Self> {
        let clavicles = (0..2).filter_map(|side| Self::clavicle(humanoid, side));
        clavicles.chain((0..2).filter_map(|side| Self::foot(humanoid, side))).collect()
    }

    fn clavicle(humanoid: &Humanoid, side: usize) -> Option<Self> {
        let arm = &humanoid.arms[side];
        let bone = arm.clavicle?;
        let span = arm.root() - humanoid.figure.heads[bone];
        let direction = span.try_normalize()?;
        let neutral = humanoid.orientation() * [DVec3::X, DVec3::NEG_X][side];
        let width = humanoid.arms[0].root().distance(humanoid.arms[1].root());
        let is_collapsed = direction.angle_between(neutral) > MAX_BUILD_ANGLE
            && width < NARROW * span.length()
            && span.length() < arm.root().distance(arm.middle());
        Some(Self {
            bone,
            parent: humanoid.figure.parents[bone]?,
            direction,
            neutral,
            is_collapsed,
            is_foot: false,
        })
    }

    fn foot(humanoid: &Humanoid, side: usize) -> Option<Self> {
        let leg = &humanoid.legs[side];
        let bone = leg.end?;
        Some(Self {
            bone,
            parent: leg.last_long_bone(),
            direction: humanoid.figure.head_to_tip(bone)?.try_normalize()?,
            neutral: humanoid.orientation() * FLAT_FOOT,
            is_collapsed: false,
            is_foot: true,
        })
    }

    /// Whether most of these rotations against its parent take it well toward neutral, from far off.
    pub fn is_relaxed_by(&self, rotations: impl ExactSizeIterator<Item = DQuat>) -> bool {
        let angle = |rotation: DQuat| (rotation * self.direction).angle_between(self.neutral);
        let unturned = angle(DQuat::IDENTITY);
        let count = rotations.len();
        unturned > MIN_POSED_ANGLE
            && 2 * rotations.filter(|&rotation| angle(rotation) < unturned - MIN_RELAXATION).count() > count
    }

    fn in_bone_space(&self, skeleton: &Skeleton) -> DVec3 {
        skeleton.inverse_rest_matrix(self.bone).transform_vector3(self.direction)
    }

    pub fn swing_to_neutral(&self) -> DQuat {
        DQuat::from_rotation_arc(self.direction, self.neutral)
    }
}
