//! Plays a clip that was made for one skeleton on another.
//!
//! Each paired bone turns, in the model's axes, as its source has turned from a standing pose. Before that it is
//! swung to point as the source does in that pose, which is what makes T, A and hanging arms agree, and makes the
//! bones' own axes irrelevant. The result is baked into an ordinary clip, so playing it costs nothing more.

mod clearance;
mod ground;
mod source;

use clearance::Trunk;
use glam::{DAffine3, DQuat, DVec3};
use ground::Ground;
use source::{Source, sample_times};

use super::{
    BoneNames, Clip, Curve, Ease, Figure, Humanoid, ModelAxes, NameMatch, Rotation, Skeleton, Track,
    drop_repeats, parents_first,
};
use crate::math::{Bounds, rotation_of};

/// A vertex at rest, and the bone that has most of its weight.
pub type SkinPoint = (DVec3, usize);

/// How a bone has moved from rest, in the model: a turn about the origin, and then a shift.
#[derive(Clone, Copy, Default)]
struct Move {
    turn: DQuat,
    shift: DVec3,
}

impl Move {
    fn taking(head: DVec3, to: DVec3, turn: DQuat) -> Self {
        Self { turn, shift: to - turn * head }
    }

    fn apply(self, point: DVec3) -> DVec3 {
        self.turn * point + self.shift
    }

    fn then(self, next: Self) -> Self {
        Self { turn: next.turn * self.turn, shift: next.apply(self.shift) }
    }

    /// The bone's own part of the move, as the keys of a motion have it: a turn about its head, and an offset.
    fn beyond(self, parent: Self, head: DVec3) -> (DQuat, DVec3) {
        let back = parent.turn.inverse();
        ((back * self.turn).normalize(), back * (self.apply(head) - parent.apply(head)))
    }
}

pub struct Retargeted {
    pub clip: Clip,
    /// A bone of the source, and the bone of the target that follows it.
    pub pairs: Vec<(usize, usize)>,
    /// The source's bones whose tracks move nothing. One that only carries paired bones moves those.
    pub left_over: Vec<usize>,
    /// Whether the source is a humanoid, and whether the target is.
    pub humanoids: [bool; 2],
}

/// The target, recognised with its skin standing in for the tails that its outermost bones lack.
pub fn recognise(skeleton: &Skeleton, skin: &[SkinPoint]) -> Option<Humanoid> {
    let mut figure = Figure::new(skeleton, &skeleton.rest_pose());
    let mut boxes = vec![None; figure.heads.len()];
    for &(point, bone) in skin {
        boxes[bone] =
            Some(boxes[bone].map_or(Bounds::at(point), |bounds: Bounds| bounds.union(Bounds::at(point))));
    }
    for (bone, bounds) in boxes.into_iter().enumerate() {
        figure.tails[bone] =
            figure.tails[bone].or(bounds.map(|bounds| 2.0 * bounds.centre() - figure.heads[bone]));
    }
    Humanoid::find(figure)
}

/// `chosen` overrides the pairs that would be found: a source bone, and the target bone that follows it, if any.
pub fn retarget(
    from: &Skeleton,
    clip: &Clip,
    to: &Skeleton,
    skin: &[SkinPoint],
    chosen: &[(usize, Option<usize>)],
) -> Retargeted {
    let (source, humanoid) = (Source::new(from, clip), recognise(to, skin));
    let both = source.humanoid.as_ref().zip(humanoid.as_ref());
    let mut pairs = both.map_or(Vec::new(), |(from, to)| from.pair_with(to));
    add_namesakes(&mut pairs, from, to);
    pairs.retain(|&(from, to)| chosen.iter().all(|&(a, b)| a != from && b != Some(to)));
    pairs.extend(chosen.iter().filter_map(|&(from, to)| Some((from, to?))));

    let copier = Copier::new(&source, to, humanoid.as_ref(), &pairs, skin);
    let moving: Vec<_> = (0..to.bones().len())
        .filter(|&bone| copier.leaders[bone].is_some() || copier.parents[bone] != to.bones()[bone].parent)
        .collect();
    let tracks = bake_tracks(to, &moving, &source.times, |t| copier.moves(&source.pose(t)));

    let mut used = vec![false; from.bones().len()];
    pairs.iter().flat_map(|&(bone, _)| from.line(bone)).for_each(|bone| used[bone] = true);
    Retargeted {
        left_over: clip.tracks.iter().map(|track| track.bone).filter(|&bone| !used[bone]).collect(),
        clip: Clip { duration: clip.duration, looping: clip.looping, tracks, morphs: Vec::new() },
        humanoids: [source.humanoid.is_some(), humanoid.is_some()],
        pairs,
    }
}

/// Pairs bones of the same name. Beside a humanoid map, only those that hang from the same part, such as a jaw or a tail.
fn add_namesakes(pairs: &mut Vec<(usize, usize)>, from: &Skeleton, to: &Skeleton) {
    let (names, body) = (BoneNames::new(to.bones().iter().map(|bone| bone.name.as_str())), pairs.clone());
    let (mut spoken_for, mut taken) = (vec![false; from.bones().len()], vec![false; to.bones().len()]);
    for &(a, b) in &body {
        from.line(a).for_each(|bone| spoken_for[bone] = true);
        to.line(b).for_each(|bone| taken[bone] = true);
    }
    for a in (0..from.bones().len()).filter(|&a| !spoken_for[a]) {
        let (NameMatch::Exact(b) | NameMatch::Loose(b)) = names.find(&from.bones()[a].name) else { continue };
        let holder = |skeleton: &Skeleton, bone, side: fn(&(usize, usize)) -> usize| {
            skeleton.line(bone).find_map(|above| body.iter().position(|pair| side(pair) == above))
        };
        let hangs_alike =
            || holder(from, a, |pair| pair.0).is_some_and(|own| Some(own) == holder(to, b, |pair| pair.1));
        if (body.is_empty() || hangs_alike()) && !std::mem::replace(&mut taken[b], true) {
            pairs.push((a, b));
        }
    }
}

/// Works out the target's moves from a pose of the source.
struct Copier<'a> {
    source: &'a Source<'a>,
    target: &'a Skeleton,
    /// As in a body, and an order in which those come first.
    parents: Vec<Option<usize>>,
    order: Vec<usize>,
    /// For each bone, the source's bone that it follows.
    leaders: Vec<Option<usize>>,
    /// What turns each bone from rest to lie as its leader does in the reference pose.
    alignments: Vec<DQuat>,
    humanoids: Option<(&'a Humanoid, &'a Humanoid, Ground<'a>)>,
    trunk: Option<Trunk>,
    /// The target's size over the source's, where they are not both humanoids.
    ratio: f64,
}

impl<'a> Copier<'a> {
    fn new(
        source: &'a Source,
        target: &'a Skeleton,
        humanoid: Option<&'a Humanoid>,
        pairs: &[(usize, usize)],
        skin: &[SkinPoint],
    ) -> Self {
        let both = source.humanoid.as_ref().zip(humanoid);
        let figure =
            both.map_or_else(|| Figure::new(target, &target.rest_pose()), |(_, to)| to.figure.clone());
        let mut leaders = vec![None; target.bones().len()];
        pairs.iter().for_each(|&(from, to)| leaders[to] = Some(from));
        let order = parents_first(&figure.parents);

        let facing = both.map_or(DQuat::IDENTITY, |(from, to)| from.frame() * to.frame().inverse());
        let (mut alignments, posed) =
            (vec![facing; leaders.len()], Figure::new(source.skeleton, &source.reference));
        for &bone in &order {
            let inherited = figure.parents[bone].map_or(facing, |parent| alignments[parent]);
            let ways = leaders[bone].and_then(|leader| {
                let from = source.humanoid.as_ref().and_then(|from| from.limb_direction(leader));
                let to = humanoid.and_then(|to| to.limb_direction(bone));
                let guess = |figure: &Figure, bone| (figure.tip(bone)? - figure.heads[bone]).try_normalize();
                from.or(to)?;
                from.or_else(|| guess(&posed, leader)).zip(to.or_else(|| guess(&figure, bone)))
            });
            alignments[bone] = match (ways, both) {
                (Some((from, to)), _) => DQuat::from_rotation_arc(inherited * to, from) * inherited,
                // Feet are flat whatever the knees do, but they tilt outward with legs that are splayed.
                (None, Some((from, to))) if to.legs.iter().any(|leg| leg.end == Some(bone)) => {
                    twist(inherited * facing.inverse(), from.frame() * DVec3::Z) * facing
                }
                _ => inherited,
            };
        }
        let size = |heads: &mut dyn Iterator<Item = DVec3>| {
            Bounds::around(heads).map_or(0.0, |bounds| bounds.radius())
        };
        let ratio = size(&mut pairs.iter().map(|pair| figure.heads[pair.1]))
            / size(&mut pairs.iter().map(|pair| posed.heads[pair.0]));
        Self {
            humanoids: both.map(|(from, to)| (from, to, Ground::new(source, from, to, skin))),
            trunk: both.and_then(|(_, to)| Trunk::measure(to, skin)),
            ratio: if ratio.is_normal() { ratio } else { 1.0 },
            parents: figure.parents,
            source,
            target,
            order,
            leaders,
            alignments,
        }
    }

    fn moves(&self, pose: &[DAffine3]) -> Vec<Move> {
        let mut moves = vec![Move::default(); self.leaders.len()];
        for &bone in &self.order {
            let (parent, head) =
                (self.parents[bone].map_or(Move::default(), |parent| moves[parent]), self.target.head(bone));
            moves[bone] = self.leaders[bone].map_or(parent, |leader| {
                let turn = self.source.turn(pose, leader) * self.alignments[bone];
                match &self.humanoids {
                    Some((from, to, _)) => Move::taking(
                        head,
                        parent.apply(head),
                        self.straightening(from, to, bone, pose) * turn,
                    ),
                    None => Move::taking(
                        head,
                        parent.apply(head) + self.slide(bone, leader, pose) * self.ratio,
                        turn,
                    ),
                }
            });
        }
        if let (Some((_, to, _)), Some(trunk)) = (&self.humanoids, &self.trunk) {
            for arm in to.arms.iter().filter(|arm| self.leaders[arm.upper].is_some()) {
                let extra = trunk.clear(arm, &moves);
                (0..moves.len())
                    .filter(|&bone| to.figure.is_under(bone, arm.upper))
                    .for_each(|bone| moves[bone] = moves[bone].then(extra));
            }
        }
        if let Some((_, to, ground)) =
            self.humanoids.as_ref().filter(|(_, to, _)| self.leaders[to.hips].is_some())
        {
            let shift = ground.shift(pose, &moves);
            (0..moves.len())
                .filter(|&bone| to.figure.is_under(bone, to.hips))
                .for_each(|bone| moves[bone].shift += shift);
        }
        moves
    }

    /// A limb of one bone points where the whole of the source's limb does.
    fn straightening(&self, from: &Humanoid, to: &Humanoid, bone: usize, pose: &[DAffine3]) -> DQuat {
        let mut limbs = from.arms.iter().chain(&from.legs).zip(to.arms.iter().chain(&to.legs));
        let pair = limbs.find(|(from, to)| {
            to.upper == bone && to.lower.is_none() && self.leaders[bone] == Some(from.upper)
        });
        let swing = pair.and_then(|(limb, _)| {
            let upper = self.source.turn(pose, limb.upper) * (limb.points[1] - limb.points[0]);
            let lower = self.source.turn(pose, limb.last()) * (limb.points[2] - limb.points[1]);
            Some(DQuat::from_rotation_arc(upper.try_normalize()?, (upper + lower).try_normalize()?))
        });
        swing.unwrap_or_default()
    }

    /// How far the leader is from where the leader of the next bone up would have carried it.
    fn slide(&self, bone: usize, leader: usize, pose: &[DAffine3]) -> DVec3 {
        let reference = |bone: usize| self.source.reference[bone].translation;
        let above = std::iter::successors(self.parents[bone], |&bone| self.parents[bone])
            .find_map(|above| self.leaders[above]);
        let carried = |above: usize| {
            pose[above].translation + self.source.turn(pose, above) * (reference(leader) - reference(above))
        };
        pose[leader].translation
            - above
                .filter(|&above| self.source.skeleton.line(leader).any(|up| up == above))
                .map_or(reference(leader), carried)
    }
}

/// The part of a rotation that is about the unit vector `axis`.
fn twist(turn: DQuat, axis: DVec3) -> DQuat {
    (axis * turn.xyz().dot(axis)).extend(turn.w).try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4)
}

/// A track for each of `bones` that gives it the move that `moves` says at each of `times`.
fn bake_tracks(
    skeleton: &Skeleton,
    bones: &[usize],
    times: &[f64],
    moves: impl Fn(f64) -> Vec<Move>,
) -> Vec<Track> {
    let mut keys = vec![(Vec::<(f64, DQuat)>::new(), Vec::<(f64, DVec3)>::new()); bones.len()];
    for &t in times {
        let moves = moves(t);
        for (&bone, (turns, offsets)) in bones.iter().zip(&mut keys) {
            let (parent, head) = (
                skeleton.bones()[bone].parent.map_or(Move::default(), |parent| moves[parent]),
                skeleton.head(bone),
            );
            let (turn, offset) = moves[bone].beyond(parent, head);
            turns.push((t, turn));
            // Most bones only turn, and what is left is rounding.
            offsets
                .push((t, if offset.length() < 1e-9 * (1.0 + head.length()) { DVec3::ZERO } else { offset }));
        }
    }
    let track = |(&bone, (mut turns, mut offsets))| {
        drop_repeats(&mut turns);
        drop_repeats(&mut offsets);
        let rotation = Curve::new(turns, Ease::Linear).map(Rotation::Quaternions);
        Track {
            bone,
            rotation,
            offset: Curve::new(offsets, Ease::Linear),
            scale: None,
            axes: ModelAxes::of(skeleton, bone),
        }
    };
    bones.iter().zip(keys).map(track).collect()
}

/// Makes the bones that are not children of the bones that they belong to, such as feet on the root, follow those.
pub fn carry_loose_bones(skeleton: &Skeleton, humanoid: &Humanoid, clip: &mut Clip) {
    let (parents, bones) = (&humanoid.figure.parents, skeleton.bones());
    let loose: Vec<_> = (0..bones.len()).filter(|&bone| parents[bone] != bones[bone].parent).collect();
    if loose.is_empty() {
        return;
    }
    let order = parents_first(parents);
    let moves = |t: f64| {
        let pose = skeleton.pose(clip, t);
        let played = |bone: usize| {
            let turn =
                rotation_of(pose[bone].matrix3) * rotation_of(skeleton.at_rest(bone).matrix3).inverse();
            Move::taking(skeleton.head(bone), pose[bone].translation, turn)
        };
        let mut moves = vec![Move::default(); bones.len()];
        for &bone in &order {
            let head = skeleton.head(bone);
            let (turn, offset) =
                played(bone).beyond(bones[bone].parent.map_or(Move::default(), played), head);
            let parent = parents[bone].map_or(Move::default(), |parent| moves[parent]);
            moves[bone] = Move::taking(head, parent.apply(head + offset), parent.turn * turn);
        }
        moves
    };
    for mut track in bake_tracks(skeleton, &loose, &sample_times(clip), moves) {
        if let Some(own) = clip.tracks.iter().position(|own| own.bone == track.bone) {
            track.scale = clip.tracks.remove(own).scale;
        }
        clip.tracks.push(track);
    }
}
