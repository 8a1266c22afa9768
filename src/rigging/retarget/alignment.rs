//! Matches the target's rest pose to the source's reference pose, so that both start from the same shape.

use glam::{DQuat, DVec3};

use super::neutral_pose::ShortBone;
use crate::base::ids::{BoneId, TiSlice, TiVec, ti_vec};
use crate::rigging::humanoid::{Figure, Humanoid};

/// The source in its reference pose, or the target at rest.
#[derive(Clone, Copy)]
pub struct Standing<'a> {
    pub figure: &'a Figure,
    pub humanoid: Option<&'a Humanoid>,
}

impl Standing<'_> {
    fn limb_direction(self, bone: BoneId) -> Option<DVec3> {
        self.humanoid?.limb_direction(bone)
    }

    fn tip_direction(self, bone: BoneId) -> Option<DVec3> {
        self.figure.head_to_tip(bone)?.try_normalize()
    }
}

/// For each bone of the target, the rotation in model space that lays it as its leader lies.
///
/// The whole target is turned to face as the source does, and then the long bones of its limbs are swung. Other bones go
/// with their parents, since a difference in a spine or a neck is one of build and not of pose. `order` has parents first.
pub fn alignments(
    source: Standing,
    target: Standing,
    leaders: &TiSlice<BoneId, Option<BoneId>>,
    order: &[BoneId],
) -> TiVec<BoneId, DQuat> {
    let humanoids = source.humanoid.zip(target.humanoid);
    let facing =
        humanoids.map_or(DQuat::IDENTITY, |(from, to)| from.orientation() * to.orientation().inverse());
    let short_bones = humanoids.map_or(Vec::new(), |(_, to)| ShortBone::all(to));
    let mut alignments = ti_vec![facing; leaders.len()];
    for &bone in order {
        let inherited = target.figure.parents[bone].map_or(facing, |parent| alignments[parent]);
        alignments[bone] = if let Some(leader) = leaders[bone]
            && let Some((wanted, at_rest)) = directions(source, leader, target, bone)
        {
            DQuat::from_rotation_arc(inherited * at_rest, wanted) * inherited
        } else if let Some(clavicle) =
            short_bones.iter().find(|short| short.bone == bone && short.is_collapsed)
            && leaders[bone].is_some()
        {
            inherited * clavicle.swing_to_neutral()
        } else if let Some((from, to)) = humanoids
            && to.legs.iter().any(|leg| leg.end == Some(bone))
        {
            // Feet are flat whatever the knees do, but they tilt outward with legs that are splayed.
            twist(inherited * facing.inverse(), from.forward()) * facing
        } else {
            inherited
        };
    }
    alignments
}

/// The unit vectors along a leader and its follower, if either is a long bone of a limb and both have a length.
fn directions(
    source: Standing,
    leader: BoneId,
    target: Standing,
    follower: BoneId,
) -> Option<(DVec3, DVec3)> {
    let from = source.limb_direction(leader);
    let to = target.limb_direction(follower);
    if from.is_none() && to.is_none() {
        return None;
    }
    Some((from.or_else(|| source.tip_direction(leader))?, to.or_else(|| target.tip_direction(follower))?))
}

/// The twist of a swing-twist decomposition: as much of `rotation` as is about the unit vector `axis`.
fn twist(rotation: DQuat, axis: DVec3) -> DQuat {
    let projected = (axis * rotation.xyz().dot(axis)).extend(rotation.w);
    projected.try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4)
}
