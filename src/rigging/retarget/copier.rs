//! Works out how the target's bones move, from one pose of the source.

use glam::{DAffine3, DQuat, DVec3};

use super::Move;
use super::clearance::Trunk;
use super::ground::Ground;
use super::source::Source;
use crate::anim::{Skeleton, SkinPoint, parents_first};
use crate::base::math::Bounds;
use crate::rigging::{Figure, Humanoid};

pub struct Copier<'a> {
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
    /// All that hangs from the hips, and from each upper arm.
    body: Vec<usize>,
    arms: [Vec<usize>; 2],
    /// The target's size over the source's, where they are not both humanoids.
    ratio: f64,
}

impl<'a> Copier<'a> {
    pub fn new(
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
        let under = |top: Option<usize>| {
            Vec::from_iter(figure.bones().filter(|&bone| top.is_some_and(|top| figure.is_under(bone, top))))
        };
        Self {
            body: under(humanoid.map(|to| to.hips)),
            arms: [0, 1].map(|side| under(humanoid.map(|to| to.arms[side].upper))),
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

    /// The bones that need a track.
    pub fn moving(&self) -> Vec<usize> {
        let bones = self.target.bones();
        (0..bones.len())
            .filter(|&bone| self.leaders[bone].is_some() || self.parents[bone] != bones[bone].parent)
            .collect()
    }

    pub fn moves(&self, pose: &[DAffine3]) -> Vec<Move> {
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
            for (arm, bones) in
                to.arms.iter().zip(&self.arms).filter(|(arm, _)| self.leaders[arm.upper].is_some())
            {
                let extra = trunk.clear(arm, &moves);
                bones.iter().for_each(|&bone| moves[bone] = moves[bone].then(extra));
            }
        }
        if let Some((.., ground)) =
            self.humanoids.as_ref().filter(|(_, to, _)| self.leaders[to.hips].is_some())
        {
            let shift = ground.shift(pose, &moves);
            self.body.iter().for_each(|&bone| moves[bone].shift += shift);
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
