//! Decides which bone of the target follows which bone of the source.

use crate::anim::Skeleton;
use crate::base::ids::{BoneId, TiVec, ti_vec};
use crate::rigging::{BoneNames, Humanoid};

/// Pairs of a source bone and a target bone: by role if both skeletons are `humanoids`, and then by name. `overrides`
/// come before either.
pub fn pair_bones(
    from: &Skeleton,
    to: &Skeleton,
    humanoids: Option<(&Humanoid, &Humanoid)>,
    overrides: &[(BoneId, Option<BoneId>)],
) -> Vec<(BoneId, BoneId)> {
    let mut pairs = humanoids.map_or(Vec::new(), |(from, to)| from.pair_with(to));
    pairs.extend(pair_by_name(from, to, &pairs));
    pairs.retain(|&(leader, follower)| {
        overrides.iter().all(|&(from, to)| from != leader && to != Some(follower))
    });
    pairs.extend(overrides.iter().filter_map(|&(from, to)| Some((from, to?))));
    pairs
}

/// Pairs bones of the same name. If some are paired `by_role`, the others must hang from a pair, as a jaw or a tail does.
fn pair_by_name(from: &Skeleton, to: &Skeleton, by_role: &[(BoneId, BoneId)]) -> Vec<(BoneId, BoneId)> {
    let target_names = BoneNames::new(to.bones().iter().map(|bone| bone.name.as_str()));
    let (leaders, followers): (Vec<_>, Vec<_>) = by_role.iter().copied().unzip();
    let is_source_taken = with_ancestors(from, leaders.iter().copied());
    let mut is_target_taken = with_ancestors(to, followers.iter().copied());
    let hang_from_one_pair = |leader: BoneId, follower: BoneId| {
        let pair = nearest_ancestor_in(&leaders, from, leader);
        pair.is_some() && pair == nearest_ancestor_in(&followers, to, follower)
    };

    let mut pairs = Vec::new();
    for (leader, bone) in from.bones().iter_enumerated() {
        if !is_source_taken[leader]
            && let Some(follower) = target_names.find(&bone.name).only()
            && !is_target_taken[follower]
            && (by_role.is_empty() || hang_from_one_pair(leader, follower))
        {
            is_target_taken[follower] = true;
            pairs.push((leader, follower));
        }
    }
    pairs
}

/// The position in `candidates` of the bone, or else of its nearest ancestor that is there.
fn nearest_ancestor_in(candidates: &[BoneId], skeleton: &Skeleton, bone: BoneId) -> Option<usize> {
    skeleton
        .ancestors(bone)
        .find_map(|ancestor| candidates.iter().position(|&candidate| candidate == ancestor))
}

/// For each bone of the skeleton, whether it is one of `bones` or an ancestor of one.
pub fn with_ancestors(skeleton: &Skeleton, bones: impl Iterator<Item = BoneId>) -> TiVec<BoneId, bool> {
    let mut is_included = ti_vec![false; skeleton.bones().len()];
    for ancestor in bones.flat_map(|bone| skeleton.ancestors(bone)) {
        is_included[ancestor] = true;
    }
    is_included
}
