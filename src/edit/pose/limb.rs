//! What posing needs to know of a skeleton: which joints end a limb, and which bones move the skin.

use glam::{DAffine3, DVec3};

use crate::anim::{Poser, TwoBones};
use crate::base::ids::{BoneId, TiSlice, TiVec, ti_vec};
use crate::base::math::rotation_of;
use crate::rigging::{Humanoid, Limb, recognise_humanoid};
use crate::scene::{Object, SkeletonSource};

/// A limb whose middle joint is off its axis by this share of its upper bone keeps to the side that it is bent to.
const BENT: f64 = 0.08;

pub struct Anatomy<'a> {
    actor: &'a Object,
    humanoid: Option<Humanoid>,
}

/// Two bones, and the joint that they carry.
pub struct IkLimb {
    upper: BoneId,
    lower: BoneId,
    pub end: BoneId,
    /// Which way the middle joint goes when the limb is straight, at rest in model space.
    bend_hint: DVec3,
    /// A foot stays level as its leg moves. A hand turns with its forearm.
    keeps_end_level: bool,
}

impl<'a> Anatomy<'a> {
    pub fn of(actor: &'a Object) -> Self {
        Self { actor, humanoid: recognise_humanoid(&actor.skeleton, &actor.body.skin) }
    }

    /// For each bone, whether it or a bone under it moves any vertex. An imported rig's controls do not.
    pub fn deforming_bones(actor: &Object) -> TiVec<BoneId, bool> {
        let is_written = matches!(actor.skeleton_source, SkeletonSource::Written(_));
        let mut deforms = ti_vec![is_written || actor.body.skin.is_empty(); actor.bones().len()];
        for (bone, _) in actor.body.skin_weights.iter().flat_map(|weights| weights.pairs()) {
            for ancestor in actor.skeleton.ancestors(bone) {
                if std::mem::replace(&mut deforms[ancestor], true) {
                    break;
                }
            }
        }
        deforms
    }

    /// A unit vector toward the figure's left, in model space.
    pub fn left(&self) -> DVec3 {
        self.humanoid.as_ref().map_or(DVec3::X, |humanoid| humanoid.orientation() * DVec3::X)
    }

    /// A humanoid's limbs end in its hands and feet. On any other rig, two unbranched bones make a limb.
    pub fn limb_ending_in(&self, bone: BoneId) -> Option<IkLimb> {
        let skeleton = &self.actor.skeleton;
        let Some(humanoid) = &self.humanoid else {
            let lower = skeleton.parent(bone)?;
            let upper = skeleton.parent(lower)?;
            let has_one_child =
                |parent| skeleton.bones().iter().filter(|bone| bone.parent == Some(parent)).count() == 1;
            let limb = IkLimb { upper, lower, end: bone, bend_hint: DVec3::Z, keeps_end_level: false };
            return (has_one_child(upper) && has_one_child(lower)).then_some(limb);
        };
        let ends_in_bone = |limb: &&Limb| {
            let is_past_lower =
                limb.lower.is_some_and(|lower| bone != lower && humanoid.figure.is_under(bone, lower));
            let is_in_digit =
                limb.digits.iter().flatten().any(|&digit| humanoid.figure.is_under(bone, digit));
            is_past_lower && !is_in_digit
        };
        match humanoid.legs.iter().find(ends_in_bone) {
            Some(leg) => IkLimb::new(leg, bone, humanoid.forward(), true),
            None => IkLimb::new(humanoid.arms.iter().find(ends_in_bone)?, bone, -humanoid.forward(), false),
        }
    }

    pub fn legs_under(&self, bone: BoneId) -> Vec<IkLimb> {
        let legs = self.humanoid.iter().flat_map(|humanoid| &humanoid.legs);
        let moved = legs.filter(|leg| self.actor.skeleton.is_under(leg.upper, bone));
        moved.filter_map(|leg| self.limb_ending_in(leg.end?)).collect()
    }

    /// The bone that turns when this joint is pulled. `None` for the end of a limb, and for a joint that carries the body.
    pub fn swung_by(&self, bone: BoneId) -> Option<BoneId> {
        let skeleton = &self.actor.skeleton;
        let carries_body =
            self.humanoid.as_ref().is_some_and(|humanoid| skeleton.is_under(humanoid.hips, bone));
        if carries_body || self.limb_ending_in(bone).is_some() { None } else { skeleton.parent(bone) }
    }

    /// Whether the joint is the far end of its parent, and not on a branch of it, as a thigh is of the hips.
    pub fn continues_parent(&self, bone: BoneId) -> bool {
        let skeleton = &self.actor.skeleton;
        let deforms = Self::deforming_bones(self.actor);
        let is_sibling = |other: BoneId| {
            other != bone && deforms[other] && skeleton.parent(other) == skeleton.parent(bone)
        };
        let is_on_axis = |humanoid: &Humanoid| {
            let is_in_limb = humanoid.limbs().any(|limb| limb.lower == Some(bone));
            is_in_limb
                || humanoid.spine.contains(&bone)
                || humanoid.neck.contains(&bone)
                || humanoid.head == Some(bone)
        };
        self.humanoid.as_ref().is_some_and(is_on_axis) || !skeleton.bones().keys().any(is_sibling)
    }

    /// Whether the bone hangs from a control and not from its limb. Loading then moves it with its limb, with no keys.
    pub fn is_carried(&self, bone: BoneId) -> bool {
        let is_loose =
            |humanoid: &Humanoid| humanoid.figure.parents[bone] != self.actor.skeleton.parent(bone);
        matches!(self.actor.skeleton_source, SkeletonSource::Model)
            && self.humanoid.as_ref().is_some_and(is_loose)
    }
}

impl IkLimb {
    fn new(limb: &Limb, end: BoneId, bend_hint: DVec3, keeps_end_level: bool) -> Option<Self> {
        Some(Self { upper: limb.upper, lower: limb.lower?, end, bend_hint, keeps_end_level })
    }

    /// `start` is the pose before the edit, and `target` is in model space.
    pub fn reach(&self, poser: &mut Poser, start: &TiSlice<BoneId, DAffine3>, target: DVec3) {
        let [root, middle, tip] = [self.upper, self.lower, self.end].map(|bone| start[bone].translation);
        let side = (middle - root).reject_from(tip - root);
        // A hint would swing a bent limb aside at the least touch.
        let is_bent = side.length() > BENT * root.distance(middle);
        let limb = TwoBones {
            upper: self.upper,
            lower: self.lower,
            tip: poser.skeleton.head(self.end),
            end: Some(self.end),
            bend_hint: if is_bent { DVec3::ZERO } else { self.bend_hint },
        };
        poser.reach(&limb, target);
        if self.keeps_end_level {
            let turn_back =
                rotation_of(start[self.end].matrix3) * rotation_of(poser.pose[self.end].matrix3).inverse();
            poser.rotate(self.end, turn_back);
        }
    }
}
