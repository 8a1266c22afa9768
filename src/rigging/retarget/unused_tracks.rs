//! Tells the tracks that a target has no use for from those whose motion is lost.

use crate::base::ids::BoneId;
use crate::rigging::humanoid::{Figure, Humanoid, Limb};

/// Whether no bone of the target could follow this unpaired bone of the source: it is an end site or a control, or a
/// hand, a finger or a toe that the target does not have. `figure` is the source's.
pub fn cannot_matter(
    bone: BoneId,
    figure: &Figure,
    humanoids: Option<(&Humanoid, &Humanoid)>,
    pairs: &[(BoneId, BoneId)],
) -> bool {
    let name = figure.names[bone];
    if name.is_control || name.is_helper && figure.children(bone).next().is_none() {
        return true;
    }
    let Some((from, to)) = humanoids else { return false };
    if from.arms.iter().zip(&to.arms).any(|(arm, twin)| arm.end == Some(bone) && twin.end.is_none()) {
        return true;
    }
    let is_past_end = |limb: &Limb| limb.end.is_some_and(|end| from.figure.is_descendant(bone, end));
    let Some((limb, twin)) = from.limbs().zip(to.limbs()).find(|(limb, _)| is_past_end(limb)) else {
        return false;
    };
    // If both name their digits, every one that has a twin is paired already.
    let is_named = limb
        .digits
        .iter()
        .flatten()
        .any(|&digit| from.figure.is_under(digit, bone) || from.figure.is_under(bone, digit));
    let is_spare = |other: BoneId| {
        to.figure.names[other].is_body()
            && to.figure.is_descendant(other, twin.end.unwrap_or(twin.last_long_bone()))
            && pairs.iter().all(|&(_, follower)| follower != other)
    };
    is_named && twin.digits.iter().any(|digit| !digit.is_empty()) || !to.figure.bones().any(is_spare)
}
