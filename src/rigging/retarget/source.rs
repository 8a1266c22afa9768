//! The clip that is to be retargeted, and the reference pose that its rotations are measured from.

use glam::{DAffine3, DQuat, DVec3};

use super::Performer;
use super::delta::{Delta, Deltas};
use super::flesh::{Flesh, Soles};
use super::neutral_pose::ShortBone;
use super::skin::Skin;
use super::straightening::straightened;
use super::tracks::sample_times;
use crate::anim::{Blend, Clip, Skeleton};
use crate::base::ids::{BoneId, TiSlice, TiVec};
use crate::base::math::rotation_of;
use crate::rigging::humanoid::{Figure, Humanoid, Limb};

/// The shares of the clip at which a standing pose is looked for, if the rest pose is not one.
const FALLBACK_FRAMES: [f64; 4] = [0.0, 0.25, 0.5, 0.75];

/// The shares of the clip that show how its clavicles and feet usually lie.
const USUAL_FRAMES: [f64; 5] = [0.1, 0.3, 0.5, 0.7, 0.9];

/// A calibration frame is over within this many seconds.
const MAX_CALIBRATION_SECONDS: f64 = 0.11;
/// In a calibration frame, no elbow or knee is bent by this many radians.
const MAX_CALIBRATION_BEND: f64 = 0.3;
/// Leaving a calibration frame turns the four limbs by over this many radians in all.
const MIN_CALIBRATION_JUMP: f64 = 0.3;
/// That jump is over this many times each of the next few changes between keys.
const CALIBRATION_JUMP_RATIO: f64 = 3.0;
const KEYS_COMPARED: usize = 5;

/// The floor is estimated from at most this many poses.
const MAX_FLOOR_POSES: usize = 400;

pub struct Source<'a> {
    pub skeleton: &'a Skeleton,
    /// See [`Performer::is_modelled`].
    is_modelled: bool,
    skin: &'a Skin,
    /// Each bone's head in model space, as it was bound, or else at rest.
    pub heads: TiVec<BoneId, DVec3>,
    clip: &'a Clip,
    /// The clip times to sample.
    pub times: Vec<f64>,
    /// Earlier clip times show this one, which hides a calibration frame.
    start: f64,
    /// Each bone's matrix from bone space to model space, in the reference pose.
    pub reference: TiVec<BoneId, DAffine3>,
    /// The inverse of the rotation of each of those, once any posed clavicle or foot is made neutral.
    inverse_rotations: TiVec<BoneId, DQuat>,
    /// As recognised in the reference pose.
    pub humanoid: Option<Humanoid>,
}

impl<'a> Source<'a> {
    pub fn new(performer: Performer<'a>, clip: &'a Clip) -> Self {
        let Performer { skeleton, bind_pose, skin, is_modelled } = performer;
        let unposed = bind_pose.map_or_else(|| skeleton.rest_pose(), |pose| pose.matrices(skeleton));
        let heads = unposed.iter().map(|matrix| matrix.translation).collect();
        let (mut reference, mut humanoid) = standing_pose(skeleton, unposed, clip);
        if !is_modelled
            && let Some(pose) = humanoid.as_ref().and_then(|humanoid| straightened(humanoid, &reference))
            && let Some(straight) = Humanoid::find(Figure::new(skeleton, &pose))
        {
            (reference, humanoid) = (pose, Some(straight));
        }
        let mut source = Self {
            skeleton,
            is_modelled,
            skin,
            heads,
            clip,
            times: sample_times(clip),
            start: 0.0,
            inverse_rotations: inverse_rotations(&reference),
            reference,
            humanoid,
        };
        if let Some(start) = source.end_of_calibration_frame() {
            source.start = start;
            // That frame is there to be measured from: it has the head level, say, where the rest pose does not.
            let calibration = skeleton.pose(clip, 0.0);
            if let Some(humanoid) = Humanoid::find(Figure::new(skeleton, &calibration)) {
                source.inverse_rotations = inverse_rotations(&calibration);
                source.reference = calibration;
                source.humanoid = Some(humanoid);
            }
        }
        for (bone, swing) in source.swings_to_neutral() {
            source.inverse_rotations[bone] *= swing.inverse();
        }
        source
    }

    /// The swing of each bone that is not neutral in the reference pose. Toes go with their foot.
    fn swings_to_neutral(&self) -> Vec<(BoneId, DQuat)> {
        let Some(humanoid) = &self.humanoid else { return Vec::new() };
        let poses = USUAL_FRAMES.map(|share| self.pose(share * self.clip.duration));
        let mut swings = Vec::new();
        for short in ShortBone::all(humanoid) {
            let rotations = poses
                .iter()
                .map(|pose| self.rotation(pose, short.parent).inverse() * self.rotation(pose, short.bone));
            if short.is_collapsed || !self.is_modelled && short.is_relaxed_by(rotations) {
                let bones =
                    if short.is_foot { humanoid.figure.subtree(short.bone) } else { vec![short.bone] };
                swings.extend(bones.into_iter().map(|bone| (bone, short.swing_to_neutral())));
            }
        }
        swings
    }

    /// Each bone's matrix from bone space to model space.
    pub fn pose(&self, clip_time: f64) -> TiVec<BoneId, DAffine3> {
        self.skeleton.pose(self.clip, clip_time.max(self.start))
    }

    /// The bone's rotation from the reference pose to `pose`, in model space.
    pub fn rotation(&self, pose: &TiSlice<BoneId, DAffine3>, bone: BoneId) -> DQuat {
        rotation_of(pose[bone].matrix3) * self.inverse_rotations[bone]
    }

    /// How each bone has moved from the reference pose, just as that is, to `pose`.
    pub fn deltas(&self, pose: &TiSlice<BoneId, DAffine3>) -> Deltas {
        let delta = |(from, to): (&DAffine3, &DAffine3)| {
            let rotation = rotation_of(to.matrix3) * rotation_of(from.matrix3).inverse();
            Delta::about(from.translation, to.translation, rotation)
        };
        self.reference.iter().zip(pose).map(delta).collect()
    }

    /// The flesh of its `humanoid`, in the reference pose.
    pub fn flesh(&self, humanoid: &Humanoid) -> Flesh {
        let skin = self.skin.posed(|bone, point| self.skeleton.posed_point(&self.reference, bone, point));
        Flesh::new(humanoid, &skin, || {
            // A modelled character stands on its floor. A capture's floor has to be found from the clip.
            let count = if self.is_modelled { 0 } else { MAX_FLOOR_POSES };
            let times = self.times.iter().step_by(self.times.len().div_ceil(MAX_FLOOR_POSES)).take(count);
            Soles::new(humanoid, &times.map(|&t| self.deltas(&self.pose(t))).collect::<Vec<_>>())
        })
    }

    /// The time of the second key, if the first is a *calibration frame*: the T-pose that many captures begin with.
    ///
    /// Such a frame has straight limbs, and the change from it is nothing like those that follow.
    fn end_of_calibration_frame(&self) -> Option<f64> {
        let humanoid = self.humanoid.as_ref()?;
        let key_times = self.clip.key_times();
        let poses: Vec<_> = key_times.iter().take(KEYS_COMPARED).map(|&t| self.pose(t)).collect();
        if poses.len() < 3 {
            return None;
        }
        let change = |pair: &[TiVec<BoneId, DAffine3>]| -> f64 {
            let angle = |limb: &Limb| {
                self.rotation(&pair[0], limb.last_long_bone())
                    .distance_to(self.rotation(&pair[1], limb.last_long_bone()))
            };
            humanoid.limbs().map(angle).sum()
        };
        let jump = change(&poses[..2]);
        let is_jump = jump > MIN_CALIBRATION_JUMP
            && poses[1..].windows(2).all(|pair| jump > CALIBRATION_JUMP_RATIO * change(pair));
        let bend = |limb: &Limb| {
            self.rotation(&poses[0], limb.upper).distance_to(self.rotation(&poses[0], limb.last_long_bone()))
        };
        let is_straight = humanoid.limbs().all(|limb| bend(limb) < MAX_CALIBRATION_BEND);
        (is_straight && is_jump && key_times[1] < MAX_CALIBRATION_SECONDS).then_some(key_times[1])
    }
}

/// The first pose in which the skeleton is recognised as a humanoid, or else `unposed`, which is tried first.
///
/// Some capture rigs rest with every bone along one axis, so a frame of the clip has to stand in.
fn standing_pose(
    skeleton: &Skeleton,
    unposed: TiVec<BoneId, DAffine3>,
    clip: &Clip,
) -> (TiVec<BoneId, DAffine3>, Option<Humanoid>) {
    let frames = FALLBACK_FRAMES.into_iter().map(|share| skeleton.pose(clip, share * clip.duration));
    for pose in [unposed.clone()].into_iter().chain(frames) {
        if let Some(humanoid) = Humanoid::find(Figure::new(skeleton, &pose)) {
            return (pose, Some(humanoid));
        }
    }
    (unposed, None)
}

fn inverse_rotations(pose: &TiSlice<BoneId, DAffine3>) -> TiVec<BoneId, DQuat> {
    pose.iter().map(|matrix| rotation_of(matrix.matrix3).inverse()).collect()
}
