//! Draws a sample of the film's frames, and counts each object's pixels in them.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use super::ShotSummary;
use super::blank_frame::Blank;
use crate::base::ids::ObjectId;
use crate::base::math::Bounds;
use crate::base::picture::Size;
use crate::draw::{Draw, DrawList};
use crate::eval::{CameraState, Evaluator, Frame};
use crate::render::{IdBuffer, IdKind};
use crate::scene::Scene;

/// Samples a second, unless that would be over the frame budget.
const SAMPLE_RATE: f64 = 10.0;
/// The frame budget is as many frames as have this many triangles in all, within the limits below.
const TRIANGLE_BUDGET: usize = 100_000_000;
const MIN_FRAME_BUDGET: usize = 12;
const MAX_FRAME_BUDGET: usize = 3000;
/// A check that draws nothing looks at up to this many moments, at the same rate.
const MAX_MOMENTS: usize = 36_000;
/// Each pass over a film bakes its planting again, so with more seconds of planted actors than this, passes leave it out.
const MAX_PLANTED_SECONDS: f64 = 120.0;
/// A larger picture is judged at a whole fraction of its size.
const MAX_PICTURE_AREA: usize = 640 * 480;
/// An object with fewer pixels cannot be made out.
pub const MIN_VISIBLE_PIXELS: u32 = 4;
/// Past this share of fog or of a fade, nothing can be made out.
const MAX_OBSCURITY: f64 = 0.97;
/// A fault that lasts for this share of a shot is noticed, however short the shot is.
const MOST_OF_A_SHOT: f64 = 0.8;

/// The pixels of each object that has any.
type PixelCounts = BTreeMap<ObjectId, u32>;

/// One frame that was drawn.
pub struct SampledFrame {
    /// From this frame to the next sample, or to the end of the shot, in seconds.
    pub span: Range<f64>,
    pub camera: CameraState,
    /// Empty while the picture is faded out.
    pub pixels: PixelCounts,
    pub blank: Option<Blank>,
}

impl SampledFrame {
    pub fn time(&self) -> f64 {
        self.span.start
    }

    pub fn shows(&self, object: ObjectId) -> bool {
        self.pixels.get(&object).is_some_and(|&pixels| pixels >= MIN_VISIBLE_PIXELS)
    }
}

/// What each check is given: the scene, and frames that are spaced evenly through each of its shots.
pub struct SampledFilm<'a> {
    pub scene: &'a Scene,
    /// In order of time. Some are missing if the review was stopped.
    pub samples: Vec<SampledFrame>,
    /// As the samples' spans, but not thinned to the frame budget, for checks that draw nothing.
    pub moments: Vec<Range<f64>>,
    /// The size at which frames are drawn.
    pub size: Size,
    /// How many frames one pass over the film may draw.
    pub frame_budget: usize,
    /// Whether the samples and `frame` follow `plant`.
    pub is_planted: bool,
    /// In seconds.
    shots: Vec<Range<f64>>,
    stop: &'a AtomicBool,
}

impl<'a> SampledFilm<'a> {
    pub fn new(scene: &'a Scene, stop: &'a AtomicBool) -> Self {
        let planted = scene.objects.iter().filter(|object| object.performance.planting.is_some());
        let mut film = Self {
            scene,
            samples: Vec::new(),
            moments: sample_spans(scene, MAX_MOMENTS),
            size: picture_size(scene.style.resolution),
            frame_budget: frame_budget(scene),
            is_planted: planted.count() as f64 * scene.duration() <= MAX_PLANTED_SECONDS,
            shots: scene.shots().into_iter().map(|frames| seconds_of(scene, frames)).collect(),
            stop,
        };
        let spans = sample_spans(scene, film.frame_budget);
        film.samples = spans.into_par_iter().filter_map(|span| film.sample(span)).collect();
        film
    }

    /// Whether the result is no longer wanted. A check asks this between its slow steps.
    pub fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    /// The time that a run of the samples covers. The run must not be empty.
    pub fn span(&self, run: &Range<usize>) -> Range<f64> {
        self.samples[run.start].span.start..self.samples[run.end - 1].span.end
    }

    /// Whether the span lasts this many seconds, or else for most of the shot that it starts in.
    pub fn lasts(&self, span: &Range<f64>, seconds: f64) -> bool {
        let shot = &self.shots[self.shots.partition_point(|shot| shot.start <= span.start).saturating_sub(1)];
        span.end - span.start >= seconds.min(MOST_OF_A_SHOT * (shot.end - shot.start)) - 1e-9
    }

    /// Whether any sample in the span shows the object.
    pub fn shows_during(&self, object: ObjectId, span: &Range<f64>) -> bool {
        let first = self.samples.partition_point(|sample| sample.span.end <= span.start);
        let mut within = self.samples[first..].iter().take_while(|sample| sample.time() <= span.end);
        within.any(|sample| sample.shows(object))
    }

    /// The moments at which the object may show, going by the samples on each side.
    pub fn moments_showing(&self, object: ObjectId) -> impl Iterator<Item = &Range<f64>> {
        self.moments.iter().filter(move |moment| {
            let next = self.samples.partition_point(|sample| sample.time() < moment.start);
            let is_sampled = self.samples.get(next).is_some_and(|sample| sample.time() == moment.start);
            let first = if is_sampled { next } else { next.saturating_sub(1) };
            self.samples.iter().take(next + 1).skip(first).any(|sample| sample.shows(object))
        })
    }

    pub fn ever_shows(&self, object: ObjectId) -> bool {
        self.samples.iter().any(|sample| sample.shows(object))
    }

    pub fn shot_summaries(&self) -> Vec<ShotSummary> {
        let mut samples = self.samples.iter().peekable();
        let mut summaries = Vec::new();
        for shot in &self.shots {
            let mut shares = vec![0.0; self.scene.actors().len()];
            while let Some(sample) = samples.next_if(|sample| sample.time() < shot.end) {
                let share_of_shot = (sample.span.end - sample.span.start) / (shot.end - shot.start);
                let pixel_weight = share_of_shot / self.size.area() as f64;
                for (&object, &pixels) in &sample.pixels {
                    if self.scene.objects[object].is_actor() {
                        shares[usize::from(object)] += pixel_weight * f64::from(pixels);
                    }
                }
            }
            summaries.push(ShotSummary { span: shot.clone(), shares });
        }
        summaries
    }

    /// The scene at `t`, posed as the samples are.
    pub fn frame(&self, t: f64) -> Frame<'a> {
        self.scene.frame(t).with_planting(self.is_planted).without_springs()
    }

    /// The frame at `t`, at the samples' size.
    pub fn draw_list(&self, t: f64) -> (CameraState, DrawList) {
        let camera = CameraState::in_frame(self.scene, &self.frame(t));
        let mut evaluator = Evaluator::new(self.scene).with_planting(self.is_planted).without_springs();
        let mut list = evaluator.draw_list_from(t, Some(camera)).clone();
        list.view = list.view.resized(self.size);
        (camera, list)
    }

    /// A box around one of the list's draws, in camera space. `None` for an empty mesh.
    pub fn draw_bounds(&self, list: &DrawList, draw: &Draw) -> Option<Bounds> {
        Bounds::around(self.scene.assets.meshes[draw.mesh].bone_bounds.iter().flat_map(|bone_bounds| {
            let matrix = list.matrices[draw.matrices.start + bone_bounds.bone];
            let corners = bone_bounds.bounds.corners();
            corners.map(move |corner| matrix.transform_point3(corner.as_vec3()).as_dvec3())
        }))
    }

    /// Draws one more frame, and lists the objects that can be made out in it. Empty once the review is stopped.
    pub fn objects_shown_at(&self, t: f64) -> Vec<ObjectId> {
        if self.is_stopped() {
            return Vec::new();
        }
        let (camera, list) = self.draw_list(t);
        let counts = self.visible_pixels(&camera, list).into_iter();
        counts.filter(|&(_, pixels)| pixels >= MIN_VISIBLE_PIXELS).map(|(object, _)| object).collect()
    }

    /// `None` once the review is stopped.
    fn sample(&self, span: Range<f64>) -> Option<SampledFrame> {
        if self.is_stopped() {
            return None;
        }
        let (camera, mut list) = self.draw_list(span.start);
        let blank = Blank::judge(self.scene, &mut list);
        Some(SampledFrame { span, camera, pixels: self.visible_pixels(&camera, list), blank })
    }

    /// What is translucent hides nothing, so an object has the greater of its counts with and without such draws.
    fn visible_pixels(&self, camera: &CameraState, mut list: DrawList) -> PixelCounts {
        if is_faded_out(camera) {
            return PixelCounts::new();
        }
        let mut translucent: Vec<_> =
            list.draws.iter().filter(|draw| draw.material.is_blended()).cloned().collect();
        list.draws.retain(is_opaque);
        let mut counts = self.count_pixels(&list);
        if translucent.is_empty() {
            return counts;
        }
        // Actors are drawn last, so that a translucent prop does not take their pixels.
        let objects = &self.scene.objects;
        translucent.sort_by_key(|draw| draw.object.is_some_and(|object| objects[object].is_actor()));
        list.draws.append(&mut translucent);
        for (object, pixels) in self.count_pixels(&list) {
            let count = counts.entry(object).or_default();
            *count = pixels.max(*count);
        }
        counts
    }

    /// A draw that is lost in the fog counts for nothing.
    fn count_pixels(&self, list: &DrawList) -> PixelCounts {
        let ids = IdBuffer::draw(&self.scene.assets, list, IdKind::Draw);
        let is_lost = |draw: &Draw| {
            draw.material.fogged
                && self.draw_bounds(list, draw).is_some_and(|bounds| is_lost_in_fog(list, bounds))
        };
        let mut counts = PixelCounts::new();
        for (draw, pixels) in list.draws.iter().zip(ids.pixels_per_draw()) {
            if pixels > 0
                && let Some(object) = draw.object
                && !is_lost(draw)
            {
                *counts.entry(object).or_default() += pixels;
            }
        }
        counts
    }
}

pub fn is_faded_out(camera: &CameraState) -> bool {
    camera.fade > MAX_OBSCURITY
}

pub fn is_opaque(draw: &Draw) -> bool {
    !draw.material.is_blended()
}

/// Whether fog hides even the nearest point of a box in camera space.
pub fn is_lost_in_fog(list: &DrawList, bounds: Bounds) -> bool {
    let Some(fog) = list.lighting.fog else { return false };
    (f64::from(fog.end) + bounds.max.z) * f64::from(fog.density) < 1.0 - MAX_OBSCURITY
}

fn picture_size(resolution: Size) -> Size {
    let divisor = (resolution.area() as f64 / MAX_PICTURE_AREA as f64).sqrt().ceil() as u32;
    Size { width: resolution.width.div_ceil(divisor), height: resolution.height.div_ceil(divisor) }
}

fn frame_budget(scene: &Scene) -> usize {
    let submeshes = scene.objects.iter().flat_map(|object| &object.body.submeshes);
    let triangles: usize = submeshes.map(|submesh| scene.assets.meshes[submesh.mesh].triangles.len()).sum();
    (TRIANGLE_BUDGET / triangles.max(1)).clamp(MIN_FRAME_BUDGET, MAX_FRAME_BUDGET)
}

/// The time that each sample stands for. Every shot starts with a sample, however short it is.
fn sample_spans(scene: &Scene, frame_budget: usize) -> Vec<Range<f64>> {
    let stride_for_rate = (scene.fps() / SAMPLE_RATE) as usize;
    let stride = stride_for_rate.max((scene.frame_count() as usize).div_ceil(frame_budget));
    let mut spans = Vec::new();
    for shot in scene.shots() {
        for frame in shot.clone().step_by(stride) {
            spans.push(seconds_of(scene, frame..shot.end.min(frame + stride as u32)));
        }
    }
    spans
}

fn seconds_of(scene: &Scene, frames: Range<u32>) -> Range<f64> {
    scene.time_of(frames.start)..scene.time_of(frames.end)
}
