//! The performance that is to be copied: when to sample it, and the pose that it is measured from.

use glam::{DAffine3, DQuat};

use crate::anim::{Blend, Clip, Skeleton};
use crate::base::math::rotation_of;
use crate::rigging::{Figure, Humanoid};

/// Keys further apart than this, in seconds, get samples between them.
const LONGEST_GAP: f64 = 1.0 / 23.0;
/// Keys closer than this share one sample.
const SHORTEST_GAP: f64 = 1.0 / 250.0;
const SAMPLE_RATE: f64 = 60.0;
const MOST_SAMPLES_IN_A_GAP: f64 = 240.0;
/// How long before a jump the old value is sampled.
const JUMP: f64 = 1e-4;

/// The moments at which a copy of the clip needs keys.
pub fn sample_times(clip: &Clip) -> Vec<f64> {
    let mut times = vec![0.0];
    for t in clip.key_times() {
        let last = times[times.len() - 1];
        if t - last >= SHORTEST_GAP || t == clip.duration {
            let steps = if t - last > LONGEST_GAP {
                ((t - last) * SAMPLE_RATE).ceil().min(MOST_SAMPLES_IN_A_GAP)
            } else {
                1.0
            };
            times.extend((1..steps as u32).map(|step| last.blend(t, f64::from(step) / steps)).chain([t]));
        }
    }
    for track in &clip.tracks {
        let jumps = track
            .times()
            .zip(track.times().skip(1))
            .filter(|&(a, b)| a == b && a > JUMP && a <= clip.duration);
        times.extend(jumps.flat_map(|(t, _)| [t - JUMP, t]));
    }
    times.sort_by(f64::total_cmp);
    times.dedup();
    times
}

pub struct Source<'a> {
    pub skeleton: &'a Skeleton,
    clip: &'a Clip,
    pub times: Vec<f64>,
    /// Earlier moments show this one, to hide a first frame that is only a T-pose.
    start: f64,
    /// A standing pose: each bone's matrix in the model.
    pub reference: Vec<DAffine3>,
    unturn: Vec<DQuat>,
    pub humanoid: Option<Humanoid>,
}

impl<'a> Source<'a> {
    pub fn new(skeleton: &'a Skeleton, clip: &'a Clip) -> Self {
        let times = sample_times(clip);
        // Some capture rigs rest with every bone along one axis, so a frame has to stand in.
        let frames =
            [0.0, 0.25, 0.5, 0.75].into_iter().map(|share| skeleton.pose(clip, share * clip.duration));
        let mut poses = [skeleton.rest_pose()].into_iter().chain(frames);
        let found = poses.find_map(|pose| Some((Some(Humanoid::find(Figure::new(skeleton, &pose))?), pose)));
        let (humanoid, reference) = found.unwrap_or_else(|| (None, skeleton.rest_pose()));
        let source =
            Self { skeleton, clip, times, start: 0.0, unturn: unturned(&reference), reference, humanoid };
        let Some(start) = source.after_lead_in() else { return source };
        // That frame is there to be measured from: it has the head level, say, where the offsets alone do not.
        let reference = skeleton.pose(clip, 0.0);
        match Humanoid::find(Figure::new(skeleton, &reference)) {
            None => Self { start, ..source },
            humanoid => Self { start, unturn: unturned(&reference), reference, humanoid, ..source },
        }
    }

    pub fn pose(&self, t: f64) -> Vec<DAffine3> {
        self.skeleton.pose(self.clip, t.max(self.start))
    }

    /// How far the bone has turned from the reference pose, in the model's axes.
    pub fn turn(&self, pose: &[DAffine3], bone: usize) -> DQuat {
        rotation_of(pose[bone].matrix3) * self.unturn[bone]
    }

    /// The time of the second key, if the first has straight limbs and the step from it is nothing like those after.
    fn after_lead_in(&self) -> Option<f64> {
        let (humanoid, keys) = (self.humanoid.as_ref()?, self.clip.key_times());
        let poses: Vec<_> = keys.iter().take(5).map(|&t| self.pose(t)).collect();
        let limbs = || humanoid.arms.iter().chain(&humanoid.legs);
        let step = |pair: &[Vec<DAffine3>]| -> f64 {
            limbs().map(|limb| self.turn(&pair[0], limb.last()).gap(self.turn(&pair[1], limb.last()))).sum()
        };
        let steps: Vec<_> = poses.windows(2).map(step).collect();
        let (&first, later) = steps.split_first().filter(|(_, later)| !later.is_empty())?;
        let is_straight =
            limbs().all(|limb| self.turn(&poses[0], limb.upper).gap(self.turn(&poses[0], limb.last())) < 0.3);
        (is_straight && keys[1] < 0.11 && first > 0.3 && later.iter().all(|&step| first > 3.0 * step))
            .then_some(keys[1])
    }
}

fn unturned(pose: &[DAffine3]) -> Vec<DQuat> {
    pose.iter().map(|matrix| rotation_of(matrix.matrix3).inverse()).collect()
}
