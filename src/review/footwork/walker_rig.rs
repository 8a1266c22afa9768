//! What the checks of feet need to know of a body and its clips. Actors that move alike share it.

use std::sync::Arc;

use glam::DAffine3;

use crate::anim::{Clip, Skeleton};
use crate::review::posture::Legs;
use crate::rigging::{Feet, Trace};
use crate::scene::Object;

/// A clip's soles are measured at this many moments.
const CLIP_SAMPLES: f64 = 100.0;
/// A shorter clip is measured as if its end were held.
const MIN_CLIP_SECONDS: f64 = 0.1;
/// The one mesh of the figure that stands in for a file without faces.
const STICK_FIGURE_MESH: &str = "sticks";

pub struct WalkerRig {
    pub legs: Legs,
    pub is_stick_figure: bool,
    /// For each clip that is played.
    sole_heights: Vec<(Arc<Clip>, SoleHeights)>,
}

/// How high a clip holds its lowest sole, in model space.
#[derive(Clone, Copy)]
pub struct SoleHeights {
    /// It is this low for a tenth of the clip. A run or a jump comes down to here.
    pub down: f64,
    pub median: f64,
}

impl WalkerRig {
    /// `None` with fewer than two legs.
    pub fn of(object: &Object) -> Option<Self> {
        let legs = Legs::of(object)?;
        let clips = object.clips.played.iter().map(|named| &named.clip);
        let sole_heights = clips
            .map(|clip| (Arc::clone(clip), SoleHeights::of(&object.skeleton, &legs.feet, clip)))
            .collect();
        Some(Self { legs, is_stick_figure: object.body.mesh_names == [STICK_FIGURE_MESH], sole_heights })
    }

    /// Those of the clip that an actor with this rig plays at `t`, under any layers.
    pub fn sole_heights_at(&self, object: &Object, t: f64) -> Option<SoleHeights> {
        let playing = match &object.performance.timeline {
            Some(timeline) => {
                &timeline.cues[..timeline.cues.partition_point(|cue| cue.span.start <= t)].last()?.clip
            }
            None => object.performance.clip.as_ref()?,
        };
        Some(self.sole_heights.iter().find(|(clip, _)| Arc::ptr_eq(clip, playing))?.1)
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
        let mut heights: Vec<_> = (0..trace.model_to_world.len()).map(lowest_at).collect();
        heights.sort_by(f64::total_cmp);
        Self { down: heights[heights.len() / 10], median: heights[heights.len() / 2] }
    }
}
