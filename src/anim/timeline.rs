//! Several clips over time: cross-fades, layers and root motion.

use std::ops::Range;
use std::sync::Arc;

use glam::DVec3;

use super::{Blend, Clip, Curve, Ease, Skeleton};
use crate::base::math::{Bounds, Transform};

/// A span of time with an even ramp at each end.
#[derive(Clone, Copy)]
pub struct FadeSpan {
    pub start: f64,
    /// May be infinite.
    pub until: f64,
    pub fade: f64,
}

impl FadeSpan {
    pub fn weight(&self, t: f64) -> f64 {
        if t < self.start || t >= self.until {
            0.0
        } else if self.fade > 0.0 {
            ((t - self.start).min(self.until - t) / self.fade).min(1.0)
        } else {
            1.0
        }
    }

    /// For how long it has counted by `t`, if it never ends: the integral of its weight.
    fn counted(&self, t: f64) -> f64 {
        let since = (t - self.start).max(0.0);
        if since < self.fade { since * since / self.fade / 2.0 } else { since - self.fade / 2.0 }
    }
}

pub enum Clock {
    /// Seconds of the clip in each second.
    Rate(f64),
    /// The distance walked by each moment, and the seconds of the clip in each unit of it.
    Distance(Arc<Curve<f64>>, f64),
}

/// One entry of `play`.
pub struct Cue {
    pub window: FadeSpan,
    pub clip: Arc<Clip>,
    pub clock: Clock,
    pub offset: f64,
    pub looping: bool,
    /// How far the clip has strayed across the floor by each of its moments. It is taken out of the pose.
    pub drift: Option<Curve<DVec3>>,
    /// Whether the drift moves the actor instead.
    pub moves_actor: bool,
    /// For each bone, whether it is affected. Empty for all.
    pub mask: Vec<bool>,
    pub adds: bool,
}

impl Cue {
    /// The clip as it is, from `start` on.
    pub fn plain(clip: Arc<Clip>, start: f64) -> Self {
        Self {
            window: FadeSpan { start, until: f64::INFINITY, fade: 0.0 },
            clock: Clock::Rate(1.0),
            offset: 0.0,
            looping: clip.looping,
            drift: None,
            moves_actor: false,
            mask: Vec::new(),
            adds: false,
            clip,
        }
    }

    /// When, `within` the film's time, it first plays through the middle of this stretch of its clip.
    pub fn first_plays(&self, own: Range<f64>, within: Range<f64>) -> Option<Range<f64>> {
        let (from, to, length) = (self.elapsed(within.start), self.elapsed(within.end), self.clip.duration);
        let (way, middle) = ((to - from).signum(), own.start.midpoint(own.end));
        let cycles = if self.looping { way * (way * (from - middle) / length).ceil() } else { 0.0 };
        let moment = |own: f64| {
            let halve = |(early, late): (f64, f64), _| match early.midpoint(late) {
                t if way * self.elapsed(t) < way * (own + cycles * length) => (t, late),
                t => (early, t),
            };
            (0..60).fold((within.start, within.end), halve).1
        };
        let is_played =
            middle <= length && (from.min(to)..=from.max(to)).contains(&(middle + cycles * length));
        (is_played && from != to && within.start < within.end).then(|| {
            let (a, b) = (moment(own.start), moment(own.end));
            a.min(b)..a.max(b)
        })
    }

    /// The clip's time, before it loops or stops.
    fn elapsed(&self, t: f64) -> f64 {
        match &self.clock {
            Clock::Rate(rate) => self.offset + (t - self.window.start) * rate,
            Clock::Distance(walked, rate) => {
                self.offset + (walked.sample(t) - walked.sample(self.window.start)) * rate
            }
        }
    }

    /// Whole cycles, and the time within the last.
    fn split(&self, elapsed: f64) -> (f64, f64) {
        let length = self.clip.duration;
        if self.looping && length > 0.0 {
            (elapsed.div_euclid(length), elapsed.rem_euclid(length))
        } else {
            (0.0, elapsed.min(length))
        }
    }

    pub fn apply(&self, skeleton: &Skeleton, t: f64, pose: &mut LocalPose) {
        let (_, t) = self.split(self.elapsed(t));
        pose.apply(&self.clip, t);
        if let Some(drift) = self.drift.as_ref().map(|drift| drift.sample(t)) {
            let roots = pose.bones.iter_mut().zip(skeleton.bones()).filter(|(_, bone)| bone.parent.is_none());
            roots.for_each(|(local, _)| local.translation -= drift);
        }
    }

    /// In model space, over this many seconds from its start.
    fn travel(&self, seconds: f64) -> DVec3 {
        let Some(drift) = self.drift.as_ref().filter(|_| self.moves_actor) else { return DVec3::ZERO };
        let total = |t| {
            let (cycles, t) = self.split(self.elapsed(t));
            drift.sample(self.clip.duration) * cycles + drift.sample(t)
        };
        total(self.window.start + seconds) - total(self.window.start)
    }
}

/// Each bone's transform relative to its parent, and each morph's weight.
#[derive(Clone, Default)]
pub struct LocalPose {
    pub bones: Vec<Transform>,
    pub morphs: Vec<f64>,
}

impl LocalPose {
    /// At the clip's own time `t`.
    pub fn apply(&mut self, clip: &Clip, t: f64) {
        clip.apply(t, &mut self.bones);
        clip.morphs.iter().for_each(|(target, curve)| self.morphs[*target] = curve.sample(t));
    }
}

pub struct Timeline {
    /// In order of their starts. Each replaces the one before.
    pub cues: Vec<Cue>,
    /// Applied over those, in the order in which they were written.
    pub layers: Vec<Cue>,
}

impl Timeline {
    /// `pose` must be at rest.
    pub fn apply(&self, skeleton: &Skeleton, t: f64, pose: &mut LocalPose) {
        let rest = pose.clone();
        let begun = &self.cues[..self.cues.partition_point(|cue| cue.window.start <= t)];
        let showing = &begun[begun.iter().rposition(|cue| cue.window.weight(t) == 1.0).unwrap_or(0)..];
        for (cue, is_layer) in
            showing.iter().map(|cue| (cue, false)).chain(self.layers.iter().map(|cue| (cue, true)))
        {
            let weight = cue.window.weight(t);
            if weight == 0.0 {
                continue;
            }
            let mut own = rest.clone();
            cue.apply(skeleton, t, &mut own);
            for bone in (0..rest.bones.len()).filter(|&bone| cue.mask.get(bone) != Some(&false)) {
                let (below, own) = (pose.bones[bone], own.bones[bone]);
                pose.bones[bone] =
                    blended(below, if cue.adds { added(below, own, rest.bones[bone]) } else { own }, weight);
            }
            for (target, below) in pose.morphs.iter_mut().enumerate() {
                if !is_layer || cue.clip.morphs.iter().any(|(keyed, _)| *keyed == target) {
                    *below = below.blend(
                        own.morphs[target] + if cue.adds { *below - rest.morphs[target] } else { 0.0 },
                        weight,
                    );
                }
            }
        }
    }

    /// How far root motion has carried the actor, in model space.
    pub fn travel(&self, t: f64) -> DVec3 {
        let ended = |index: usize| self.cues.get(index + 1).map_or(0.0, |next| next.window.counted(t));
        self.cues
            .iter()
            .enumerate()
            .map(|(index, cue)| cue.travel((cue.window.counted(t) - ended(index)).max(0.0)))
            .sum()
    }
}

fn blended(from: Transform, to: Transform, share: f64) -> Transform {
    if share == 1.0 {
        return to;
    }
    Transform {
        translation: from.translation.blend(to.translation, share),
        rotation: from.rotation.blend(to.rotation, share),
        scale: from.scale.blend(to.scale, share),
    }
}

/// `below`, changed as `own` is from `rest`.
fn added(below: Transform, own: Transform, rest: Transform) -> Transform {
    Transform {
        translation: below.translation + own.translation - rest.translation,
        rotation: below.rotation * rest.rotation.inverse() * own.rotation,
        scale: below.scale * DVec3::select(rest.scale.cmpne(DVec3::ZERO), own.scale / rest.scale, DVec3::ONE),
    }
}

/// How far the clip has carried the body across the floor at each moment, without its sway. `None` if it stays put.
pub fn drift(skeleton: &Skeleton, clip: &Clip) -> Option<Curve<DVec3>> {
    /// About one stride, in seconds.
    const SMOOTHING: f64 = 1.0;
    let steps = (clip.duration * 30.0).clamp(2.0, 20_000.0) as i64;
    let time = |step: i64| clip.duration * step as f64 / steps as f64;
    let size = Bounds::around((0..skeleton.bones().len()).map(|bone| skeleton.head(bone)))?.radius();
    // The body's root is the moving bone that carries the most others.
    let carried = skeleton.loads();
    let slides =
        clip.tracks.iter().filter(|track| track.offset.as_ref().is_some_and(|curve| curve.keys().len() > 1));
    let mut roots: Vec<_> = slides.map(|track| (carried[track.bone], track.bone)).collect();
    roots.retain(|&(count, _)| 3 * count >= skeleton.bones().len());
    let (_, root) = roots.into_iter().min_by_key(|&(count, _)| {
        if 2 * count > skeleton.bones().len() { count } else { usize::MAX - count }
    })?;
    let places: Vec<_> =
        (0..=steps).map(|step| skeleton.pose(clip, time(step))[root].translation.with_y(0.0)).collect();
    let (first, last) = (places[0], places[steps as usize]);
    if first.distance(last) <= 0.1 * size && places.iter().all(|place| place.distance(first) <= size) {
        return None;
    }
    // Mirrored through its ends, a straight walk stays straight, and the ends stay where they are.
    let place = |step: i64| match step {
        ..0 => 2.0 * first - places[-step as usize],
        _ if step > steps => 2.0 * last - places[(2 * steps - step) as usize],
        _ => places[step as usize],
    };
    let reach = ((SMOOTHING / 2.0 / time(1)) as i64).clamp(1, steps);
    let smoothed =
        |step: i64| (step - reach..=step + reach).map(place).sum::<DVec3>() / (2 * reach + 1) as f64;
    Curve::new((0..=steps).map(|step| (time(step), smoothed(step) - first)), Ease::Linear)
}
