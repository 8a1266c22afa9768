//! Stands a capture up straight, if its skeleton rests seated, crouched or bent over.
//!
//! The trunk is not aligned as limbs are, and the floor is judged from the feet, so both need a reference that stands.

use glam::{DAffine3, DQuat, DVec3};

use super::delta::Delta;
use crate::anim::parents_first;
use crate::base::ids::{BoneId, TiSlice, TiVec, ti_vec};
use crate::rigging::humanoid::{Humanoid, Limb};

/// No build has its head further than this from straight over its pelvis.
const MAX_STOOP: f64 = 20.0_f64.to_radians();
/// Nor has it a long bone further than this from straight down in both legs.
const MAX_LEG_ANGLE: f64 = 40.0_f64.to_radians();

/// `pose`, which `humanoid` was recognised in, with a straight trunk over straight legs. `None` if it stands as it is.
///
/// The feet keep their rotations, and the lower ankle keeps its height.
pub fn straightened(
    humanoid: &Humanoid,
    pose: &TiSlice<BoneId, DAffine3>,
) -> Option<TiVec<BoneId, DAffine3>> {
    let (figure, up) = (&humanoid.figure, humanoid.up_when_seated());
    let directions = wanted_directions(humanoid, up);
    if directions.is_empty() {
        return None;
    }
    let mut deltas = ti_vec![Delta::IDENTITY; pose.len()];
    for bone in parents_first(&figure.parents) {
        let parent = Delta::of_parent(figure.parents[bone], &deltas);
        let rotation = if let Some(&(_, from, to)) = directions.iter().find(|swing| swing.0 == bone) {
            DQuat::from_rotation_arc(parent.rotation * from, to) * parent.rotation
        } else if humanoid.legs.iter().any(|leg| leg.end == Some(bone)) {
            DQuat::IDENTITY
        } else {
            parent.rotation
        };
        deltas[bone] = Delta::about(figure.heads[bone], parent.apply(figure.heads[bone]), rotation);
    }
    let [left, right] = humanoid.legs.each_ref();
    let height = |leg: &Limb| deltas[leg.last_long_bone()].apply(leg.tip()).dot(up);
    let rise = up * (left.tip().dot(up).min(right.tip().dot(up)) - height(left).min(height(right)));
    let moved = |(delta, matrix): (&Delta, &DAffine3)| {
        DAffine3::from_rotation_translation(delta.rotation, delta.translation + rise) * *matrix
    };
    Some(deltas.iter().zip(pose).map(moved).collect())
}

/// Each bone that is to be swung, with the unit vector along it and the one that it should have.
fn wanted_directions(humanoid: &Humanoid, up: DVec3) -> Vec<(BoneId, DVec3, DVec3)> {
    let heads = &humanoid.figure.heads;
    let long_bones = |leg: &Limb| {
        let bones = [Some(leg.upper), leg.lower].into_iter().flatten();
        Vec::from_iter(bones.filter_map(|bone| Some((bone, humanoid.limb_direction(bone)?, -up))))
    };
    let legs = humanoid.legs.each_ref().map(long_bones);
    let are_bent =
        legs.iter().all(|leg| leg.iter().any(|(_, from, to)| from.angle_between(*to) > MAX_LEG_ANGLE));
    let is_stooped =
        humanoid.head.is_some_and(|head| (heads[head] - humanoid.pelvis()).angle_between(up) > MAX_STOOP);
    if !are_bent && !is_stooped {
        return Vec::new();
    }
    let mut directions = legs.concat();
    if is_stooped {
        let (mut below, mut start) = (humanoid.hips, humanoid.pelvis());
        for &bone in humanoid.spine.iter().chain(&humanoid.neck).chain(&humanoid.head) {
            if let Some(direction) = (heads[bone] - start).try_normalize() {
                directions.push((below, direction, up));
            }
            (below, start) = (bone, heads[bone]);
        }
    }
    directions
}
