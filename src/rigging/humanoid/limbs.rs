//! Finds arms and legs: by their names, or else by where the skeleton's branches go.

use glam::DVec3;

use super::figure::Figure;
use super::words::{Side, Word};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Arm,
    Leg,
}

/// The upper arm and the forearm, or the thigh and the shin. A blocky figure's limb is one bone.
pub type Bones = (usize, Option<usize>);

/// Arms and then legs, each left and then right.
pub type Found = [[Bones; 2]; 2];

pub fn by_name(figure: &Figure) -> Option<Found> {
    let pair = |kind| Some([named(figure, kind, Side::Left)?, named(figure, kind, Side::Right)?]);
    Some([pair(Kind::Arm)?, pair(Kind::Leg)?])
}

/// The bones of the body with one of these words and this side, from the top of the hierarchy down.
pub fn called(figure: &Figure, words: &[Word], side: Option<Side>) -> Vec<usize> {
    let fits = |&bone: &usize| {
        let meaning = figure.meanings[bone];
        meaning.is_body() && meaning.side == side && meaning.word.is_some_and(|word| words.contains(&word))
    };
    let mut bones: Vec<_> = figure.bones().filter(fits).collect();
    bones.sort_by_cached_key(|&bone| figure.line(bone).count());
    bones
}

fn named(figure: &Figure, kind: Kind, side: Side) -> Option<Bones> {
    let [upper, either, girdle, lower] = match kind {
        Kind::Arm => [Word::UpperArm, Word::Arm, Word::Shoulder, Word::Forearm],
        Kind::Leg => [Word::Thigh, Word::Leg, Word::Hip, Word::Shin],
    }
    .map(|word| called(figure, &[word], Some(side)));
    let above = |candidates: &[usize], bone: usize| -> Vec<usize> {
        candidates.iter().copied().filter(|&other| other != bone && figure.is_under(bone, other)).collect()
    };
    // A kneecap or an elbow pad has the word too, but nothing hangs from it.
    let plain_lower = lower.iter().find(|&&bone| figure.children(bone).next().is_some()).or(lower.first());
    let second =
        || either.iter().find(|&&bone| !above(&upper, bone).is_empty() || !above(&either, bone).is_empty());
    let Some(&lower) = plain_lower.or_else(second) else {
        return Some((*upper.first().or(either.first())?, None));
    };
    let [upper, either, girdle] = [upper, either, girdle].map(|candidates| above(&candidates, lower));
    Some((
        upper.first().or(either.first()).or(girdle.last()).copied().or(figure.parents[lower])?,
        Some(lower),
    ))
}

/// The figure must stand along Y. Its left is taken to be +X, or +Z if it is plainly wider that way.
pub fn by_shape(figure: &Figure) -> Option<Found> {
    let mut has_children = vec![false; figure.heads.len()];
    let body = || figure.bones().filter(|&bone| !figure.meanings[bone].is_control);
    body().filter_map(|bone| figure.parents[bone]).for_each(|parent| has_children[parent] = true);
    let ends: Vec<_> = body()
        .filter(|&bone| !has_children[bone])
        .map(|bone| (bone, figure.tails[bone].unwrap_or(figure.heads[bone])))
        .collect();
    let bounds = crate::base::math::Bounds::around(ends.iter().map(|end| end.1))?;
    let size = bounds.max - bounds.min;
    let left = if size.z > 1.5 * size.x { DVec3::Z } else { DVec3::X };
    let best = |score: &dyn Fn(usize, DVec3) -> Option<f64>| {
        let scored = ends.iter().filter_map(|&(bone, end)| Some((bone, score(bone, end)?)));
        scored.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(bone, _)| bone)
    };
    let chains = |[a, b]: [Option<usize>; 2]| {
        let fork = figure.fork(a?, b?)?;
        Some([figure.chain(fork, a?), figure.chain(fork, b?)])
            .filter(|chains| chains.iter().all(|chain| !chain.is_empty()))
    };
    let outward = |end: DVec3, sign: f64| {
        Some(sign * (end - bounds.centre()).dot(left)).filter(|&out| out > 0.01 * size.y)
    };
    let legs = chains([1.0, -1.0].map(|sign| best(&|_, end| outward(end, sign).map(|_| -end.y))))?;
    let in_a_leg = |bone: usize| legs.iter().any(|leg| figure.is_under(bone, leg[0]));
    let arms =
        chains([1.0, -1.0].map(|sign| best(&|bone, end| outward(end, sign).filter(|_| !in_a_leg(bone)))))?;
    Some([arms, legs].map(|pair| pair.map(|chain| longest_pair(figure, &chain))))
}

/// The two long bones in a row, with any clavicle before them and any fingers after.
fn longest_pair(figure: &Figure, chain: &[usize]) -> Bones {
    let points: Vec<_> =
        chain.iter().map(|&bone| figure.heads[bone]).chain(figure.tails[chain[chain.len() - 1]]).collect();
    let scores = points.windows(3).map(|run| run[0].distance(run[1]) * run[1].distance(run[2]));
    let first = scores.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index);
    (chain[first], chain.get(first + 1).copied().filter(|&lower| !figure.meanings[lower].is_marker))
}
