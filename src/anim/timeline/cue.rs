//! One clip on a timeline: when it plays, how fast, and where its root motion goes.

use std::ops::Range;
use std::sync::Arc;

use glam::DVec3;

use crate::anim::{Clip, Curve, Ease, FadeSpan, LocalPose, Skeleton};
use crate::base::ids::{BoneId, TiVec};

/// Enough halvings of a span of time to exhaust an `f64`.
const BISECTIONS: u32 = 60;
/// How many times the distance walked is sampled, to weight it by a fade.
const FADE_SAMPLES: u32 = 32;

/// What advances a cue's clip.
#[derive(Clone)]
pub enum Clock {
    /// Seconds of the clip in each second of the film. Below zero, it plays backward.
    Rate(f64),
    /// Distance matching: the distance that the actor has walked by each time, and the seconds of the clip in each unit
    /// of that distance.
    Distance(Arc<Curve<f64>>, f64),
}

/// One entry of `play`.
#[derive(Clone)]
pub struct Cue {
    pub span: FadeSpan,
    /// The shape of its fades, which is linear or smooth.
    pub ease: Ease,
    pub clip: Arc<Clip>,
    pub clock: Clock,
    /// The clip time at the cue's start.
    pub offset: f64,
    pub looping: bool,
    /// The clip's root motion by clip time, in model space. It is taken out of the pose.
    pub root_motion: Option<Curve<DVec3>>,
    /// Whether the root motion moves the actor instead. If not, the clip plays in place.
    pub moves_actor: bool,
    /// Moves the pose across the floor, in model space, so that it starts where the cue before left off.
    pub shift: DVec3,
    /// For each bone, whether the cue affects it. Empty for all.
    pub mask: TiVec<BoneId, bool>,
    /// Additive blending: the clip's difference from rest is added to the pose beneath, and does not replace it.
    pub is_additive: bool,
}

impl Cue {
    /// The clip as it is, from `start` on.
    pub fn plain(clip: Arc<Clip>, start: f64) -> Self {
        Self {
            span: FadeSpan { start, until: f64::INFINITY, fade: 0.0 },
            ease: Ease::Linear,
            clock: Clock::Rate(1.0),
            offset: 0.0,
            looping: clip.looping,
            root_motion: None,
            moves_actor: false,
            shift: DVec3::ZERO,
            mask: TiVec::new(),
            is_additive: false,
            clip,
        }
    }

    pub fn weight(&self, t: f64) -> f64 {
        self.ease.apply(self.span.weight(t))
    }

    /// Samples the clip into `pose`, which must be at rest, without its root motion. The weight and mask play no part.
    pub fn apply(&self, skeleton: &Skeleton, t: f64, pose: &mut LocalPose) {
        let (clip_time, travel) = self.clip_time_and_travel(t);
        pose.apply(&self.clip, clip_time);
        for (local, bone) in pose.bones.iter_mut().zip(skeleton.bones()) {
            if bone.parent.is_none() {
                local.translation -= travel;
            }
        }
    }

    /// The clip time that plays at `t`, and what is then taken from the translation of each root.
    pub(super) fn clip_time_and_travel(&self, t: f64) -> (f64, DVec3) {
        let (_, clip_time) = self.cycles_and_clip_time(self.unwrapped_time(t));
        let travel = self.root_motion.as_ref().map_or(DVec3::ZERO, |travel| travel.sample(clip_time));
        (clip_time, travel - self.shift)
    }

    /// When the film first plays `clip_times`, cut to `film_times`. `None` unless it plays their middle in that time.
    pub fn first_plays(&self, clip_times: Range<f64>, film_times: Range<f64>) -> Option<Range<f64>> {
        let from = self.unwrapped_time(film_times.start);
        let to = self.unwrapped_time(film_times.end);
        let direction = (to - from).signum();
        let duration = self.clip.duration;
        let middle = clip_times.start.midpoint(clip_times.end);
        let cycles =
            if self.looping { direction * (direction * (from - middle) / duration).ceil() } else { 0.0 };
        let unwrapped = |clip_time: f64| clip_time + cycles * duration;

        let advances = from != to && film_times.start < film_times.end;
        let is_played = middle <= duration && (from.min(to)..=from.max(to)).contains(&unwrapped(middle));
        if !advances || !is_played {
            return None;
        }
        let [a, b] = [clip_times.start, clip_times.end]
            .map(|clip_time| self.film_time(unwrapped(clip_time), direction, film_times.clone()));
        Some(a.min(b)..a.max(b))
    }

    /// Whether the mask lets the cue move this bone.
    pub fn affects(&self, bone: BoneId) -> bool {
        self.mask.get(bone) != Some(&false)
    }

    /// How far root motion has carried the actor by `t`, in model space. `next` is the cue that replaces it.
    ///
    /// Each step of the clock counts by the cue's weight, less that of the next, so that speed changes evenly in a fade.
    pub(super) fn travel(&self, t: f64, next: Option<&Self>) -> DVec3 {
        if !self.moves_actor {
            return DVec3::ZERO;
        }
        let Some(root_motion) = &self.root_motion else { return DVec3::ZERO };
        let played = match &self.clock {
            Clock::Rate(_) => {
                let weighted = |cue: &Self| cue.span.weighted_seconds(t, cue.ease);
                let seconds = weighted(self) - next.map_or(0.0, weighted);
                self.unwrapped_time(self.span.start + seconds.max(0.0))
            }
            Clock::Distance(walked, rate) => {
                let weighted = |cue: &Self| weighted_distance(walked, cue.span, cue.ease, t);
                self.offset + (weighted(self) - next.map_or(0.0, weighted)).max(0.0) * rate
            }
        };
        let position = |unwrapped_time| {
            let (cycles, clip_time) = self.cycles_and_clip_time(unwrapped_time);
            root_motion.sample(self.clip.duration) * cycles + root_motion.sample(clip_time)
        };
        position(played) - position(self.offset)
    }

    /// The clip time at `t`, as if the clip neither looped nor ended.
    pub fn unwrapped_time(&self, t: f64) -> f64 {
        match &self.clock {
            Clock::Rate(rate) => self.offset + (t - self.span.start) * rate,
            Clock::Distance(walked, rate) => {
                self.offset + (walked.sample(t) - walked.sample(self.span.start)) * rate
            }
        }
    }

    /// When the film reaches an unwrapped time. For one that it never reaches, it is when the clip stops.
    #[cfg(feature = "preview")]
    pub fn time_reaching(&self, unwrapped_time: f64) -> f64 {
        let start = self.span.start;
        match &self.clock {
            Clock::Rate(0.0) => start,
            Clock::Rate(rate) => start + (unwrapped_time - self.offset) / rate,
            Clock::Distance(walked, _) => {
                self.film_time(unwrapped_time, 1.0, start..walked.times().fold(start, f64::max))
            }
        }
    }

    /// Inverts [`Self::unwrapped_time`] by bisection. `direction` is 1 if that rises `within` these times, or else -1.
    fn film_time(&self, unwrapped_time: f64, direction: f64, mut within: Range<f64>) -> f64 {
        for _ in 0..BISECTIONS {
            let middle = within.start.midpoint(within.end);
            if direction * self.unwrapped_time(middle) < direction * unwrapped_time {
                within.start = middle;
            } else {
                within.end = middle;
            }
        }
        within.end
    }

    /// The whole loops in an unwrapped time, and the clip time within the next.
    fn cycles_and_clip_time(&self, unwrapped: f64) -> (f64, f64) {
        let duration = self.clip.duration;
        if self.looping && duration > 0.0 {
            (unwrapped.div_euclid(duration), unwrapped.rem_euclid(duration))
        } else {
            (0.0, unwrapped.min(duration))
        }
    }
}

/// The distance walked up to `t`, with each step counted by the span's weight then, as if the span never ended.
fn weighted_distance(walked: &Curve<f64>, span: FadeSpan, ease: Ease, t: f64) -> f64 {
    if t <= span.start {
        return 0.0;
    }
    if span.fade == 0.0 {
        return walked.sample(t) - walked.sample(span.start);
    }
    // A ramp is the mean of the cuts at each moment of it.
    let faded = (t - span.start).min(span.fade);
    let samples = f64::from(FADE_SAMPLES);
    let at_cut = |cut: u32| walked.sample(span.start + faded * (f64::from(cut) + 0.5) / samples);
    if ease == Ease::Smooth {
        // Each cut counts by how much the weight rises there.
        let weight = |cut: u32| ease.apply(faded / span.fade * f64::from(cut) / samples);
        let now = walked.sample(t);
        return (0..FADE_SAMPLES).map(|cut| (now - at_cut(cut)) * (weight(cut + 1) - weight(cut))).sum();
    }
    (walked.sample(t) - (0..FADE_SAMPLES).map(at_cut).sum::<f64>() / samples) * faded / span.fade
}
