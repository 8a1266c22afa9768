//! Makes a clip's keys of those that ufbx bakes. ufbx gives a curve only so many keys, and none where it repeats, so
//! more are added until the lines between them stay near the curve. They are then cut to the take's range.

use std::collections::HashMap;

use crate::anim::{Blend, Curve, Ease};
use crate::document::Keys;
use crate::import::ImportResult;
use crate::import::model::Importer;
use crate::import::model::graph::snap_to_frame;
use crate::rigging::bake;

/// How often a curve that is not straight is sampled, at least.
pub const SAMPLES_A_SECOND: f64 = 60.0;
/// ufbx makes a step into a ramp that is shorter than this many seconds.
const STEP_SECONDS: f64 = 1.5e-3;
/// Keys that are at most this many seconds apart are an exporter's samples, one for each frame.
const FRAME_SECONDS: f64 = 1.0 / 19.5;
/// What an added key is charged to the limit. It takes more time than the numbers that it holds.
const NUMBERS_A_KEY: usize = 20;

/// The seconds of the file's time that a clip plays.
#[derive(Clone, Copy)]
pub struct TakeRange {
    /// What becomes the clip's 0.
    pub start: f64,
    pub end: f64,
}

/// What the curves of one element do between and beyond their keys.
#[derive(Clone, Copy, Default)]
struct CurveKinds {
    is_cubic: bool,
    extrapolates: bool,
}

/// How near the keys stay to a curve, as distances between values.
#[derive(Clone, Copy)]
pub struct Accuracy {
    pub tolerance: f64,
    /// A curve that strays further than this within one frame is not followed there.
    pub largest_detour: f64,
}

impl Accuracy {
    pub fn within(tolerance: f64) -> Self {
        Self { tolerance, largest_detour: f64::INFINITY }
    }
}

pub struct Resampler {
    range: TakeRange,
    frames_a_second: f64,
    /// By element id.
    kinds: HashMap<u32, CurveKinds>,
}

impl Resampler {
    pub fn new(scene: &ufbx::Scene, stack: &ufbx::AnimStack, range: TakeRange) -> Self {
        let mut kinds: HashMap<u32, CurveKinds> = HashMap::new();
        let runs_on = |beyond: &ufbx::Extrapolation| beyond.mode != ufbx::ExtrapolationMode::Constant;
        for prop in stack.layers.iter().flat_map(|layer| layer.anim_props.iter()) {
            let kinds = kinds.entry(prop.element.element_id).or_default();
            for curve in prop.anim_value.curves.iter().flatten() {
                kinds.is_cubic |=
                    curve.keyframes.iter().any(|key| key.interpolation == ufbx::Interpolation::Cubic);
                kinds.extrapolates |= curve.min_time > range.start && runs_on(&curve.pre_extrapolation)
                    || curve.max_time < range.end && runs_on(&curve.post_extrapolation);
            }
        }
        let rate = scene.settings.frames_per_second;
        Self {
            range,
            frames_a_second: if (1.0..=1000.0).contains(&rate) { rate } else { SAMPLES_A_SECOND },
            kinds,
        }
    }

    /// Keys in clip time, for a value of the element. `baked` and `value` are in the file's time.
    pub fn keys<V: Blend>(
        &self,
        element: &ufbx::Element,
        mut baked: Keys<V>,
        accuracy: Accuracy,
        value: impl Fn(f64) -> V,
        importer: &mut Importer,
    ) -> ImportResult<Keys<V>> {
        importer.spend(5 * baked.len())?;
        let kinds = self.kinds.get(&element.element_id).copied().unwrap_or_default();
        if kinds.extrapolates {
            baked.extend(self.regular_times(importer)?.into_iter().map(|t| (t, value(t))));
            baked.sort_by(|a, b| a.0.total_cmp(&b.0));
            baked.dedup_by(|next, kept| next.0 - kept.0 < 1e-7);
        }
        let Some(&first) = baked.first() else { return Ok(baked) };
        let spread = baked.iter().map(|key| key.1.distance_to(first.1)).fold(0.0, f64::max);
        let tolerance = accuracy.tolerance.max(1e-5 * spread).max(1e-7);

        let mut keys = vec![first];
        for (&(start, from), &(end, to)) in baked.iter().zip(&baked[1..]) {
            let is_played = start < self.range.end && end > self.range.start;
            let detour = || value((start + end) / 2.0).distance_to(from.blend(to, 0.5));
            let may_stray = end - start > FRAME_SECONDS
                || kinds.extrapolates
                || kinds.is_cubic && detour() <= accuracy.largest_detour;
            if is_played && end - start > STEP_SECONDS && may_stray {
                let refined = bake([start, end], tolerance, &value);
                let added = &refined[1..refined.len() - 1];
                importer.spend(NUMBERS_A_KEY * added.len())?;
                keys.extend(added);
            }
            keys.push((end, to));
        }
        Ok(self.in_clip_time(keys))
    }

    /// The range's ends, the file's frames, where a curve that repeats may jump, and samples between them.
    fn regular_times(&self, importer: &mut Importer) -> ImportResult<Vec<f64>> {
        let TakeRange { start, end } = self.range;
        let mut times = vec![start, end];
        for rate in [self.frames_a_second, SAMPLES_A_SECOND] {
            let count = ((end - start) * rate) as usize;
            importer.spend(count.saturating_mul(NUMBERS_A_KEY))?;
            times.extend((0..=count).map(|step| ((start * rate).ceil() + step as f64) / rate));
        }
        Ok(times)
    }

    fn in_clip_time<V: Blend>(&self, keys: Keys<V>) -> Keys<V> {
        let TakeRange { start, end } = self.range;
        let Some(curve) = Curve::new(keys, Ease::Linear) else { return Vec::new() };
        let mut played = Vec::new();
        for &(t, value) in curve.keys() {
            let within = t.clamp(start, end);
            let is_inside = within == t;
            if played.last().is_none_or(|&(last, _)| last < within) {
                played.push((within, if is_inside { value } else { curve.sample(within) }));
            }
        }
        played.into_iter().map(|(t, value)| (snap_to_frame(t - start), value)).collect()
    }
}
