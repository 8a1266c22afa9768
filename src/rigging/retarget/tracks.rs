//! Bakes deltas into tracks: when to sample a clip, and the keys that come of it.

use glam::{DQuat, DVec3};

use super::delta::Delta;
use crate::anim::{Blend, Clip, Curve, Ease, ModelAxes, Rotation, Skeleton, Track};
use crate::base::ids::{BoneId, TiVec};
use crate::rigging::drop_repeats;

/// Keys further apart than this, in seconds, get samples between them. A clip at 24 frames a second gets none.
const MAX_GAP: f64 = 1.0 / 23.0;
/// Keys closer than this, in seconds, share one sample.
const MIN_GAP: f64 = 1.0 / 250.0;
const SAMPLES_PER_SECOND: f64 = 60.0;
const MAX_SAMPLES_PER_GAP: f64 = 240.0;
/// How many seconds before a jump the old value is sampled.
const BEFORE_JUMP: f64 = 1e-4;
/// An offset under this share of a bone's distance from the origin is rounding error.
const ROUNDING: f64 = 1e-9;

/// The clip times at which a copy of the clip needs keys, in order from 0.
pub fn sample_times(clip: &Clip) -> Vec<f64> {
    let mut times = vec![0.0];
    for t in clip.key_times() {
        let previous = times[times.len() - 1];
        let gap = t - previous;
        if gap > MAX_GAP {
            let steps = (gap * SAMPLES_PER_SECOND).ceil().min(MAX_SAMPLES_PER_GAP);
            times.extend((1..steps as u32).map(|step| previous.blend(t, f64::from(step) / steps)));
        }
        if gap >= MIN_GAP || t == clip.duration {
            times.push(t);
        }
    }
    // Two keys at one time are a jump, which has to stay sharp.
    for track in &clip.tracks {
        for (t, next) in track.times().zip(track.times().skip(1)) {
            if t == next && t > BEFORE_JUMP && t <= clip.duration {
                times.extend([t - BEFORE_JUMP, t]);
            }
        }
    }
    times.sort_by(f64::total_cmp);
    times.dedup();
    times
}

/// A track for each of `bones`, with a key at each of `times`. `deltas_at` gives the delta of every bone of the skeleton,
/// from the number of a time.
pub fn bake_tracks(
    skeleton: &Skeleton,
    bones: &[BoneId],
    times: &[f64],
    deltas_at: impl Fn(usize) -> TiVec<BoneId, Delta>,
) -> Vec<Track> {
    let mut keys = vec![Keys::default(); bones.len()];
    for (sample, &t) in times.iter().enumerate() {
        let deltas = deltas_at(sample);
        for (&bone, keys) in bones.iter().zip(&mut keys) {
            let head = skeleton.head(bone);
            let parent = Delta::of_parent(skeleton.parent(bone), &deltas);
            let (rotation, offset) = deltas[bone].relative_to(parent, head);
            keys.rotations.push((t, rotation));
            // Most bones only rotate, and exact zeros let their keys be dropped.
            let is_rounding = offset.length() < ROUNDING * (1.0 + head.length());
            keys.offsets.push((t, if is_rounding { DVec3::ZERO } else { offset }));
        }
    }
    bones.iter().zip(keys).map(|(&bone, keys)| keys.into_track(skeleton, bone)).collect()
}

/// One bone's changes from rest, along the axes of model space.
#[derive(Clone, Default)]
struct Keys {
    rotations: Vec<(f64, DQuat)>,
    offsets: Vec<(f64, DVec3)>,
}

impl Keys {
    fn into_track(mut self, skeleton: &Skeleton, bone: BoneId) -> Track {
        drop_repeats(&mut self.rotations);
        drop_repeats(&mut self.offsets);
        Track {
            bone,
            rotation: Curve::new(self.rotations, Ease::Linear).map(Rotation::Quaternions),
            offset: Curve::new(self.offsets, Ease::Linear),
            scale: None,
            model_axes: ModelAxes::of(skeleton, bone),
            lag: None,
        }
    }
}
