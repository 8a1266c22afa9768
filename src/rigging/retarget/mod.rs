//! Plays a clip that was made for one skeleton on another.
//!
//! Each paired bone turns, in the model's axes, as its source has turned from a standing pose. Before that it is
//! swung to point as the source does in that pose, which is what makes T, A and hanging arms agree, and makes the
//! bones' own axes irrelevant. The result is baked into an ordinary clip, so playing it costs nothing more.

mod clearance;
mod copier;
mod ground;
mod source;

use copier::Copier;
use glam::{DQuat, DVec3};
use source::{Source, sample_times};

use super::{BoneNames, Figure, Humanoid, NameMatch, drop_repeats};
use crate::anim::{Clip, Curve, Ease, ModelAxes, Rotation, Skeleton, SkinPoint, Track, parents_first};
use crate::base::math::{Bounds, rotation_of};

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
    let tracks = bake_tracks(to, &copier.moving(), &source.times, |t| copier.moves(&source.pose(t)));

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
            lag: None,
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
            track.scale = super::bake::bake_scale(clip.tracks.remove(own), clip.duration);
        }
        clip.tracks.push(track);
    }
}
