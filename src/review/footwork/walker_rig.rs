//! What the checks of feet need to know of a body and its clips. Actors that move alike share it.

use std::sync::Arc;

use glam::DAffine3;

use super::off_ground::MIN_GAP;
use crate::anim::{Clip, Cue, Skeleton};
use crate::review::posture::Legs;
use crate::rigging::{Feet, Trace};
use crate::scene::Object;

/// A clip's soles are measured at this many moments.
const CLIP_SAMPLES: f64 = 100.0;
/// A shorter clip is measured as if its end were held.
const MIN_CLIP_SECONDS: f64 = 0.1;

pub struct WalkerRig {
    pub legs: Legs,
    /// For each clip that is played.
    sole_heights: Vec<(Arc<Clip>, SoleHeights)>,
}

/// How high a clip holds its lowest sole, in model space.
#[derive(Clone, Copy)]
pub struct SoleHeights {
    /// It is this low for a tenth of the clip. A run or a jump comes down to here. `None` once a clip that does not loop
    /// has left the ground for good, as one that sits down does.
    pub down: Option<f64>,
    pub median: f64,
    /// The last time in the clip at which it is down.
    landed: f64,
}

impl WalkerRig {
    /// `None` with fewer than two legs.
    pub fn of(object: &Object) -> Option<Self> {
        let legs = Legs::of(object)?;
        let clips = object.clips.played.iter().map(|named| &named.clip);
        let sole_heights = clips
            .map(|clip| (Arc::clone(clip), SoleHeights::of(&object.skeleton, &legs.feet, clip)))
            .collect();
        Some(Self { legs, sole_heights })
    }

    /// Those of the clip that an actor with this rig plays at `t`, under any layers.
    pub fn sole_heights_at(&self, object: &Object, t: f64) -> Option<SoleHeights> {
        let plain;
        let cue = if let Some(timeline) = &object.performance.timeline {
            timeline.cues[..timeline.cues.partition_point(|cue| cue.span.start <= t)].last()?
        } else {
            plain = Cue::plain(object.performance.clip.clone()?, 0.0);
            &plain
        };
        let mut heights = self.sole_heights.iter().find(|(clip, _)| Arc::ptr_eq(clip, &cue.clip))?.1;
        let landing = heights.landed..heights.landed;
        if !cue.looping && cue.first_plays(landing, cue.span.start..t).is_some() {
            heights.down = None;
        }
        Some(heights)
    }
}

impl SoleHeights {
    fn of(skeleton: &Skeleton, feet: &Feet, clip: &Clip) -> Self {
        let seconds = clip.duration.max(MIN_CLIP_SECONDS);
        let pose_at = |t: f64| (DAffine3::IDENTITY, skeleton.pose(clip, t.min(clip.duration)));
        let trace = Trace::new(skeleton, feet, seconds, CLIP_SAMPLES / seconds, pose_at);
        let lowest_at = |index: usize| {
            let soles = trace.samples.iter().flat_map(|samples| &samples[index].soles);
            soles.map(|sole| sole.y).fold(f64::INFINITY, f64::min)
        };
        let heights: Vec<_> = (0..trace.model_to_world.len()).map(lowest_at).collect();
        let mut sorted = heights.clone();
        sorted.sort_by(f64::total_cmp);
        let down = sorted[sorted.len() / 10];
        let last_down = heights.iter().rposition(|height| height - down <= MIN_GAP * feet.legs[0].length);
        let landed = trace.time(last_down.unwrap_or(0)).min(clip.duration);
        Self { down: Some(down), median: sorted[sorted.len() / 2], landed }
    }
}
