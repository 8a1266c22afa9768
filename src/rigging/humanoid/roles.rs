//! Matches one humanoid's bones to another's, or to bare names.

use super::words::{Meaning, Side, Word};
use super::{Humanoid, Limb, girdle};

impl Humanoid {
    /// Pairs of one of its bones and the bone of `target` that plays the same part. Each appears once.
    pub fn pair_with(&self, target: &Self) -> Vec<(usize, usize)> {
        let mut pairs = vec![(self.hips, target.hips)];
        pairs.extend(self.pair_trunk(target));
        pairs.extend(
            self.neck.get(self.neck.len().saturating_sub(1) / 2).copied().zip(target.neck.first().copied()),
        );
        pairs.extend(self.head.zip(target.head));
        for (from, to) in self.arms.iter().chain(&self.legs).zip(target.arms.iter().chain(&target.legs)) {
            let bones = |limb: &Limb| [limb.girdle, Some(limb.upper), limb.lower, limb.end];
            pairs.extend(bones(from).into_iter().zip(bones(to)).filter_map(|(from, to)| from.zip(to)));
            // Extra bones are at a finger's root, in the palm.
            for (from, to) in from.digits.iter().zip(&to.digits) {
                let knuckles = |finger: &[usize]| finger[finger.len().saturating_sub(3)..].to_vec();
                pairs.extend(knuckles(from).into_iter().zip(knuckles(to)));
            }
        }
        pairs
    }

    /// Where each bone of the spine starts, from 0 between the thighs to 1 between the shoulders.
    fn spine_heights(&self) -> Vec<f64> {
        let (pelvis, shoulders) = (girdle(&self.legs)[0], girdle(&self.arms)[0]);
        let share = |&bone: &usize| {
            (self.figure.heads[bone] - pelvis).dot(shoulders - pelvis) / shoulders.distance_squared(pelvis)
        };
        self.spine.iter().map(share).collect()
    }

    /// The tops go together. Each other bone follows the one at the height of its own middle, or else its parent.
    fn pair_trunk(&self, target: &Self) -> Vec<(usize, usize)> {
        if self.spine.len() == target.spine.len() {
            return self.spine.iter().copied().zip(target.spine.iter().copied()).collect();
        }
        let own = self.spine_heights();
        let lower = &own[..own.len().saturating_sub(1)];
        let follow = |(span, &bone): (&[f64], &usize)| {
            Some((self.spine[lower.iter().rposition(|&start| start <= span[0].midpoint(span[1]))?], bone))
        };
        let mut pairs: Vec<_> =
            target.spine_heights().windows(2).zip(&target.spine).filter_map(follow).collect();
        pairs.dedup_by_key(|&mut (from, _)| from);
        pairs.extend(self.spine.last().copied().zip(target.spine.last().copied()));
        pairs
    }

    /// The bone that each name stands for, judged from the names alone.
    pub fn bones_for(&self, names: &[&str]) -> Vec<Option<usize>> {
        let meanings: Vec<_> = names.iter().map(|name| Meaning::of(name)).collect();
        let has = |word| meanings.iter().any(|meaning| meaning.word == Some(word));
        let (has_thigh, has_shin, has_chest) = (has(Word::Thigh), has(Word::Shin), has(Word::Chest));
        let shoulder_is_arm =
            !has(Word::Arm) && !has(Word::UpperArm) && (has(Word::Clavicle) || has(Word::Forearm));
        let has_leg = has(Word::Leg);
        let mut spine = self.spine[..self.spine.len().saturating_sub(has_chest.into())].iter().copied();
        let bone = |meaning: &Meaning| {
            let word = meaning.word.filter(|_| meaning.is_body())?;
            let Some(side) = meaning.side else {
                return match word {
                    Word::Hip => Some(self.hips),
                    Word::Spine => spine.next(),
                    Word::Chest => self.spine.last().copied(),
                    Word::Neck => self.neck.first().copied(),
                    Word::Head => self.head,
                    _ => None,
                };
            };
            let index = usize::from(side == Side::Right);
            let (arm, leg) = (&self.arms[index], &self.legs[index]);
            match word {
                Word::Shoulder if shoulder_is_arm => Some(arm.upper),
                Word::Clavicle | Word::Shoulder => arm.girdle,
                Word::UpperArm | Word::Arm => Some(arm.upper),
                Word::Forearm => arm.lower,
                Word::Hand | Word::Wrist => arm.end,
                Word::Leg if has_thigh && !has_shin => leg.lower,
                Word::Thigh | Word::Leg => Some(leg.upper),
                Word::Hip if !has_thigh && !has_leg => Some(leg.upper),
                Word::Shin => leg.lower,
                Word::Foot => leg.end,
                Word::Toe => leg.digits.first()?.first().copied(),
                _ => None,
            }
        };
        meanings.iter().map(bone).collect()
    }
}
