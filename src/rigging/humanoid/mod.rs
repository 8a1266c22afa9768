//! A human figure in a skeleton: which bones are its hips, spine, head and limbs. All points are in model space.
//!
//! `recognise` finds one, with `bone_names` and `limb_search`, unless the skeleton has a `body_map`.
//! `pairing` matches its bones to those of another.

mod body_map;
mod bone_names;
mod figure;
mod limb;
mod limb_search;
mod pairing;
mod recognise;

pub use body_map::{NEEDED_PARTS, body_part_like, body_part_named, carrier_bone, misplaced_part};
pub use bone_names::Side;
pub use figure::Figure;
use glam::{DMat3, DQuat, DVec3};
pub use limb::Limb;
pub use recognise::recognise_humanoid;

use crate::anim::{Clip, Skeleton};
use crate::base::ids::BoneId;

/// The up direction snaps to an axis if its cosine with that is at least this. A figure may stoop a long way.
const UP_SNAP: f64 = 0.8;
/// The same for the direction from right to left.
const LEFT_SNAP: f64 = 0.98;

pub struct Humanoid {
    /// The skeleton in the pose that it was recognised in.
    pub figure: Figure,
    /// The lowest bone that carries both the legs and the arms.
    pub hips: BoneId,
    /// From above the hips up to the bone that carries the arms. May be empty.
    pub spine: Vec<BoneId>,
    /// From above the spine to below the head. May be empty.
    pub neck: Vec<BoneId>,
    pub head: Option<BoneId>,
    /// Left, then right.
    pub arms: [Limb; 2],
    /// Left, then right.
    pub legs: [Limb; 2],
}

impl Humanoid {
    /// The arms, and then the legs.
    pub fn limbs(&self) -> impl Iterator<Item = &Limb> {
        self.arms.iter().chain(&self.legs)
    }

    /// The point between the two shoulder joints.
    fn mid_shoulders(&self) -> DVec3 {
        self.arms[0].root().midpoint(self.arms[1].root())
    }

    /// The point between the two hip joints.
    pub fn pelvis(&self) -> DVec3 {
        self.legs[0].root().midpoint(self.legs[1].root())
    }

    /// A unit vector from the knees to the shoulders, when each bone's head is where `head` says.
    pub fn upward(&self, head: impl Fn(BoneId) -> DVec3) -> DVec3 {
        let shoulders: DVec3 = self.arms.iter().map(|arm| head(arm.upper)).sum();
        let knees: DVec3 = self.legs.iter().map(|leg| head(leg.last_long_bone())).sum();
        (shoulders - knees).normalize_or(DVec3::Y)
    }

    /// The figure's up direction, which is exactly an axis if it is near one.
    pub fn up(&self) -> DVec3 {
        snap_to_axis(self.upward(|bone| self.figure.heads[bone]), UP_SNAP)
    }

    /// As [`Self::up`], but by the trunk alone if the knees are too far forward to give an axis.
    pub fn up_when_seated(&self) -> DVec3 {
        let is_axis = |unit: DVec3| DVec3::AXES.contains(&unit.abs());
        let trunk = snap_to_axis((self.mid_shoulders() - self.pelvis()).normalize_or(DVec3::Y), UP_SNAP);
        if is_axis(trunk) && !is_axis(self.up()) { trunk } else { self.up() }
    }

    /// The rotation to model space from one where the figure stands along Y and faces +Z.
    pub fn orientation(&self) -> DQuat {
        let up = self.up();
        let level = |left: DVec3| left.reject_from_normalized(up).normalize_or(up.any_orthonormal_vector());
        let left = level(right_to_left(&self.arms) + right_to_left(&self.legs));
        let left = level(snap_to_axis(left, LEFT_SNAP));
        DQuat::from_mat3(&DMat3::from_cols(left, up, left.cross(up))).normalize()
    }

    /// The unit vector that the figure faces along.
    pub fn forward(&self) -> DVec3 {
        self.orientation() * DVec3::Z
    }

    /// Which way the figure faces as the clip starts: degrees about Y from +Z, rounded to a quarter turn.
    pub fn facing_degrees(&self, skeleton: &Skeleton, clip: Option<&Clip>) -> f64 {
        let hips_rotation = clip.map_or(DQuat::IDENTITY, |clip| {
            skeleton.rotation_from_rest(&skeleton.pose(clip, 0.0), self.hips)
        });
        let forward = hips_rotation * self.orientation() * DVec3::Z;
        90.0 * (libm::atan2(forward.x, forward.z).to_degrees() / 90.0).round()
    }

    /// The mean of the two, from hip to ankle.
    pub fn leg_length(&self) -> f64 {
        (self.legs[0].length() + self.legs[1].length()) / 2.0
    }

    /// The unit vector along the bone, if it is one of the long bones of a limb and has a length.
    pub fn limb_direction(&self, bone: BoneId) -> Option<DVec3> {
        self.limbs().find_map(|limb| limb.direction(bone))
    }
}

/// From the right limb's root to the left's.
fn right_to_left([left, right]: &[Limb; 2]) -> DVec3 {
    left.root() - right.root()
}

/// The axis nearest to the unit vector if their cosine is at least `min_cosine`, or else the vector itself.
fn snap_to_axis(unit: DVec3, min_cosine: f64) -> DVec3 {
    let axis = unit.abs().max_position();
    if unit[axis].abs() >= min_cosine { DVec3::AXES[axis] * unit[axis].signum() } else { unit }
}
