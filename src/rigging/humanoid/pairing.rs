//! Matches one humanoid's bones to another's, or to bare names, by their roles in the body.

use super::bone_names::{Keyword, ParsedName, Side};
use super::{Humanoid, Limb};
use crate::base::ids::BoneId;

/// A finger has this many bones. Any more are at its root, in the palm.
const FINGER_BONES: usize = 3;

impl Humanoid {
    /// Pairs of one of this humanoid's bones and the bone of `target` that has the same role. Each appears once.
    pub fn pair_with(&self, target: &Self) -> Vec<(BoneId, BoneId)> {
        let mut pairs = vec![(self.hips, target.hips)];
        pairs.extend(self.pair_spines(target));
        let mid_neck = self.neck.get(self.neck.len().saturating_sub(1) / 2).copied();
        pairs.extend(pair_present([mid_neck, self.head], [target.neck.first().copied(), target.head]));
        pairs.extend(pair_present(self.face(), target.face()));

        let main_bones = |limb: &Limb| [limb.clavicle, Some(limb.upper), limb.lower, limb.end];
        for (from, to) in self.limbs().zip(target.limbs()) {
            pairs.extend(pair_present(main_bones(from), main_bones(to)));
            for (from, to) in from.digits.iter().zip(&to.digits) {
                pairs.extend(past_palm(from).zip(past_palm(to)));
            }
        }
        pairs
    }

    /// The top bones go together. Each other bone of the target follows the bone that is at the height of its middle,
    /// unless the one below it does already.
    fn pair_spines(&self, target: &Self) -> Vec<(BoneId, BoneId)> {
        if self.spine.len() == target.spine.len() {
            return self.spine.iter().copied().zip(target.spine.iter().copied()).collect();
        }
        let mut starts = self.spine_heights();
        starts.pop();
        let mut pairs = Vec::new();
        for (ends, &bone) in target.spine_heights().windows(2).zip(&target.spine) {
            let middle = ends[0].midpoint(ends[1]);
            if let Some(index) = starts.iter().rposition(|&start| start <= middle) {
                pairs.push((self.spine[index], bone));
            }
        }
        pairs.dedup_by_key(|&mut (from, _)| from);
        if let (Some(&from), Some(&to)) = (self.spine.last(), target.spine.last()) {
            pairs.push((from, to));
        }
        pairs
    }

    /// Where each bone of the spine starts, from 0 between the hip joints to 1 between the shoulders.
    fn spine_heights(&self) -> Vec<f64> {
        let pelvis = self.pelvis();
        let trunk = self.mid_shoulders() - pelvis;
        self.spine
            .iter()
            .map(|&bone| (self.figure.heads[bone] - pelvis).dot(trunk) / trunk.length_squared())
            .collect()
    }

    /// The bone that each name stands for, judged from the names alone. Names of the spine must come from the bottom up.
    pub fn bones_for(&self, names: &[&str]) -> Vec<Option<BoneId>> {
        let guesses = self.guess_bones(names);
        names.iter().zip(guesses).map(|(name, guess)| self.mapped_bone(name).or(guess)).collect()
    }

    fn guess_bones(&self, names: &[&str]) -> Vec<Option<BoneId>> {
        let names: Vec<_> = names.iter().map(|name| ParsedName::new(name)).collect();
        let scheme = NamingScheme::of(&names);
        let below_chest = self.spine.len().saturating_sub(usize::from(scheme.names_chest));
        let mut spine = self.spine[..below_chest].iter().copied();
        let bone_for = |name: &ParsedName| {
            if !name.is_body() {
                return None;
            }
            match (name.keyword?, name.side) {
                (keyword, Some(side)) => self.limb_bone(keyword, side, &scheme),
                (Keyword::Hip, None) => Some(self.hips),
                (Keyword::Spine, None) => spine.next(),
                (Keyword::Chest, None) => self.spine.last().copied(),
                (Keyword::Neck, None) => self.neck.first().copied(),
                (Keyword::Head, None) => self.head,
                _ => None,
            }
        };
        names.iter().map(bone_for).collect()
    }

    fn limb_bone(&self, keyword: Keyword, side: Side, scheme: &NamingScheme) -> Option<BoneId> {
        let index = usize::from(side == Side::Right);
        let arm = &self.arms[index];
        let leg = &self.legs[index];
        match keyword {
            Keyword::Shoulder if scheme.shoulder_is_upper_arm => Some(arm.upper),
            Keyword::Clavicle | Keyword::Shoulder => arm.clavicle,
            Keyword::UpperArm | Keyword::Arm => Some(arm.upper),
            Keyword::Forearm => arm.lower,
            Keyword::Hand | Keyword::Wrist => arm.end,
            Keyword::Leg if scheme.leg_is_shin => leg.lower,
            Keyword::Thigh | Keyword::Leg => Some(leg.upper),
            Keyword::Hip if scheme.hip_is_thigh => Some(leg.upper),
            Keyword::Shin => leg.lower,
            Keyword::Foot => leg.end,
            Keyword::Toe => leg.digits.first()?.first().copied(),
            _ => None,
        }
    }
}

/// What the ambiguous keywords mean in one set of names, judged by which others it has.
struct NamingScheme {
    shoulder_is_upper_arm: bool,
    leg_is_shin: bool,
    hip_is_thigh: bool,
    /// The top of the spine is called the chest, so no "spine" means it.
    names_chest: bool,
}

impl NamingScheme {
    fn of(names: &[ParsedName]) -> Self {
        let has = |keyword| names.iter().any(|name| name.keyword == Some(keyword));
        let names_upper_arm = has(Keyword::Arm) || has(Keyword::UpperArm);
        Self {
            shoulder_is_upper_arm: !names_upper_arm && (has(Keyword::Clavicle) || has(Keyword::Forearm)),
            leg_is_shin: has(Keyword::Thigh) && !has(Keyword::Shin),
            hip_is_thigh: !has(Keyword::Thigh) && !has(Keyword::Leg),
            names_chest: has(Keyword::Chest),
        }
    }
}

/// Pairs two lists role by role, where both have a bone.
fn pair_present<const N: usize>(
    from: [Option<BoneId>; N],
    to: [Option<BoneId>; N],
) -> impl Iterator<Item = (BoneId, BoneId)> {
    from.into_iter().zip(to).filter_map(|(from, to)| from.zip(to))
}

fn past_palm(finger: &[BoneId]) -> impl Iterator<Item = BoneId> {
    finger[finger.len().saturating_sub(FINGER_BONES)..].iter().copied()
}
