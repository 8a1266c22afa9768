//! Works out how the target's bones move, from one pose of the source.
//!
//! Between humanoids only rotations are copied, and the hips are then moved. Between other skeletons, each bone's
//! translation is copied too, scaled by their sizes. A `pose` here is the source's, in model space.

use glam::{DAffine3, DQuat, DVec3};

use super::alignment::{Standing, alignments};
use super::arm_clearance::TrunkCollider;
use super::delta::{Delta, Deltas, carry};
use super::hips::HipTravel;
use super::source::Source;
use crate::anim::{Skeleton, SkinPoint, ancestors, parents_first};
use crate::base::ids::{BoneId, TiSlice, TiVec, ti_vec};
use crate::base::math::Bounds;
use crate::rigging::humanoid::{Figure, Humanoid};

pub struct Transfer<'a> {
    source: &'a Source<'a>,
    target: &'a Skeleton,
    /// The target's anatomical hierarchy.
    parents: TiVec<BoneId, Option<BoneId>>,
    /// The target's bones, with those parents first.
    order: Vec<BoneId>,
    /// For each bone of the target, the source's bone that it follows.
    leaders: TiVec<BoneId, Option<BoneId>>,
    /// For each bone of the target, the rotation from rest to how its leader lies in the reference pose.
    alignments: TiVec<BoneId, DQuat>,
    /// `None` unless both skeletons are humanoids.
    humanoids: Option<Humanoids<'a>>,
    /// The target's size over the source's, for skeletons that are not both humanoids.
    size_ratio: f64,
}

struct Humanoids<'a> {
    from: &'a Humanoid,
    to: &'a Humanoid,
    hips: HipTravel<'a>,
    trunk: Option<TrunkCollider>,
    /// The target's hips and their descendants.
    hips_subtree: Vec<BoneId>,
    /// The same for each upper arm.
    arm_subtrees: [Vec<BoneId>; 2],
}

impl<'a> Transfer<'a> {
    pub fn new(
        source: &'a Source,
        target: &'a Skeleton,
        target_humanoid: Option<&'a Humanoid>,
        pairs: &[(BoneId, BoneId)],
        skin: &[SkinPoint],
    ) -> Self {
        let humanoids = source.humanoid.as_ref().zip(target_humanoid).map(|(from, to)| Humanoids {
            from,
            to,
            hips: HipTravel::new(source, from, to),
            trunk: TrunkCollider::fit(to, skin),
            hips_subtree: to.figure.subtree(to.hips),
            arm_subtrees: to.arms.each_ref().map(|arm| to.figure.subtree(arm.upper)),
        });
        let source_figure = Figure::new(source.skeleton, &source.reference);
        let target_figure = match &humanoids {
            Some(humanoids) => humanoids.to.figure.clone(),
            None => Figure::new(target, &target.rest_pose()),
        };
        let mut leaders = ti_vec![None; target.bones().len()];
        for &(leader, follower) in pairs {
            leaders[follower] = Some(leader);
        }
        let order = parents_first(&target_figure.parents);
        let alignments = alignments(
            Standing { figure: &source_figure, humanoid: source.humanoid.as_ref() },
            Standing { figure: &target_figure, humanoid: target_humanoid },
            &leaders,
            &order,
        );
        let size_ratio = size_ratio(&source_figure, &target_figure, pairs);
        Self {
            source,
            target,
            parents: target_figure.parents,
            order,
            leaders,
            alignments,
            humanoids,
            size_ratio,
        }
    }

    /// Whether the target's bone has a leader, or is loose from its anatomical parent.
    pub fn moves(&self, bone: BoneId) -> bool {
        self.leaders[bone].is_some() || self.parents[bone] != self.target.parent(bone)
    }

    pub fn is_led(&self, bone: BoneId) -> bool {
        self.leaders[bone].is_some()
    }

    /// For each bone of the target, the bone whose delta it has: itself, or its nearest ancestor that has a leader.
    pub fn carriers(&self) -> TiVec<BoneId, Option<BoneId>> {
        let carrier = |bone| ancestors(&self.parents, bone).find(|&above| self.is_led(above));
        self.parents.keys().map(carrier).collect()
    }

    pub fn trunk_collider(&self) -> Option<&TrunkCollider> {
        self.humanoids.as_ref()?.trunk.as_ref()
    }

    /// The delta of each bone of the target.
    pub fn deltas(&self, pose: &TiSlice<BoneId, DAffine3>) -> Deltas {
        let mut deltas = ti_vec![Delta::IDENTITY; self.leaders.len()];
        for &bone in &self.order {
            let parent = Delta::of_parent(self.parents[bone], &deltas);
            deltas[bone] =
                self.leaders[bone].map_or(parent, |leader| self.follow(bone, leader, parent, pose));
        }
        if let Some(humanoids) = &self.humanoids {
            self.clear_arms(humanoids, &mut deltas);
            self.place_hips(humanoids, pose, &mut deltas);
        }
        deltas
    }

    fn follow(&self, bone: BoneId, leader: BoneId, parent: Delta, pose: &TiSlice<BoneId, DAffine3>) -> Delta {
        let head = self.target.head(bone);
        let rotation = self.source.rotation(pose, leader) * self.alignments[bone];
        match &self.humanoids {
            Some(humanoids) => {
                let swing = self.one_bone_limb_swing(humanoids, bone, pose).unwrap_or(DQuat::IDENTITY);
                Delta::about(head, parent.apply(head), swing * rotation)
            }
            None => {
                let offset = self.leader_offset(bone, leader, pose) * self.size_ratio;
                Delta::about(head, parent.apply(head) + offset, rotation)
            }
        }
    }

    /// If `bone` is a whole limb, the swing from the source's upper bone to the line from that limb's root to its tip.
    fn one_bone_limb_swing(
        &self,
        humanoids: &Humanoids,
        bone: BoneId,
        pose: &TiSlice<BoneId, DAffine3>,
    ) -> Option<DQuat> {
        let (limb, _) = humanoids.from.limbs().zip(humanoids.to.limbs()).find(|(from, to)| {
            to.upper == bone && to.lower.is_none() && self.leaders[bone] == Some(from.upper)
        })?;
        let upper = self.source.rotation(pose, limb.upper) * (limb.middle() - limb.root());
        let lower = self.source.rotation(pose, limb.last_long_bone()) * (limb.tip() - limb.middle());
        Some(DQuat::from_rotation_arc(upper.try_normalize()?, (upper + lower).try_normalize()?))
    }

    /// How far the leader is from where the leader of the next bone up would have carried it, in the source's model space.
    fn leader_offset(&self, bone: BoneId, leader: BoneId, pose: &TiSlice<BoneId, DAffine3>) -> DVec3 {
        let reference = |bone: BoneId| self.source.reference[bone].translation;
        let carrier = ancestors(&self.parents, bone).skip(1).find_map(|ancestor| self.leaders[ancestor]);
        let carried = match carrier {
            Some(carrier) if self.source.skeleton.is_under(leader, carrier) => {
                let lever = reference(leader) - reference(carrier);
                pose[carrier].translation + self.source.rotation(pose, carrier) * lever
            }
            _ => reference(leader),
        };
        pose[leader].translation - carried
    }

    fn clear_arms(&self, humanoids: &Humanoids, deltas: &mut Deltas) {
        let Some(trunk) = &humanoids.trunk else { return };
        for (arm, subtree) in humanoids.to.arms.iter().zip(&humanoids.arm_subtrees) {
            if self.leaders[arm.upper].is_some() {
                let correction = trunk.arm_correction(arm, deltas);
                carry(deltas, subtree, correction);
            }
        }
    }

    fn place_hips(&self, humanoids: &Humanoids, pose: &TiSlice<BoneId, DAffine3>, deltas: &mut Deltas) {
        if self.leaders[humanoids.to.hips].is_some() {
            let translation = humanoids.hips.translation(pose, deltas);
            carry(deltas, &humanoids.hips_subtree, Delta::shift(translation));
        }
    }
}

/// The radius of the target's paired bones over that of the source's, or 1 if either has none.
fn size_ratio(source: &Figure, target: &Figure, pairs: &[(BoneId, BoneId)]) -> f64 {
    let radius = |bounds: Option<Bounds>| bounds.map_or(0.0, |bounds| bounds.radius());
    let source_radius = radius(Bounds::around(pairs.iter().map(|&(leader, _)| source.heads[leader])));
    let target_radius = radius(Bounds::around(pairs.iter().map(|&(_, follower)| target.heads[follower])));
    let ratio = target_radius / source_radius;
    if ratio.is_normal() { ratio } else { 1.0 }
}
