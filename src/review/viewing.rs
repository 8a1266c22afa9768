//! Draws a sample of the film's frames, and counts what is in each.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use super::ShotSummary;
use super::blank::Blank;
use crate::base::math::Bounds;
use crate::base::picture::Size;
use crate::draw::{Draw, DrawList};
use crate::eval::{CameraState, Evaluator};
use crate::render::IdBuffer;
use crate::render::cpu::Label;
use crate::scene::{ModelPose, Scene};

/// Samples a second, unless the film is long or has many triangles.
const RATE: f64 = 10.0;
const SAMPLES: std::ops::RangeInclusive<usize> = 12..=3000;
const TRIANGLES_IN_ALL: usize = 100_000_000;
/// A larger picture is judged at a whole fraction of its size.
const MOST_PIXELS: usize = 640 * 480;
/// Fewer than this cannot be made out.
pub const LEAST_PIXELS: u32 = 4;
/// Past this share of fog or of a fade, nothing can be made out.
const OBSCURE: f64 = 0.97;

/// One frame that was looked at.
pub struct Glimpse {
    /// Until the next one.
    pub span: Range<f64>,
    pub shot: CameraState,
    /// For each object that shows.
    pub pixels: BTreeMap<usize, u32>,
    pub blank: Option<Blank>,
}

impl Glimpse {
    pub fn t(&self) -> f64 {
        self.span.start
    }

    pub fn shows(&self, object: usize) -> bool {
        self.pixels.get(&object).is_some_and(|&pixels| pixels >= LEAST_PIXELS)
    }

    pub fn is_faded(&self) -> bool {
        self.shot.fade > OBSCURE
    }
}

pub struct Viewing<'a> {
    pub scene: &'a Scene,
    pub glimpses: Vec<Glimpse>,
    /// Of the pictures that are judged.
    pub size: Size,
    /// How many frames one pass may draw.
    pub budget: usize,
    shots: Vec<Range<f64>>,
    stop: &'a AtomicBool,
}

impl<'a> Viewing<'a> {
    pub fn new(scene: &'a Scene, stop: &'a AtomicBool) -> Self {
        let pieces = scene.objects.iter().flat_map(|object| &object.body.pieces);
        let triangles: usize = pieces.map(|piece| scene.assets.meshes[piece.mesh].triangles.len()).sum();
        let budget = (TRIANGLES_IN_ALL / triangles.max(1)).clamp(*SAMPLES.start(), *SAMPLES.end());
        let own = scene.style.resolution;
        let fraction = (own.area() as f64 / MOST_PIXELS as f64).sqrt().ceil() as u32;
        let size = Size { width: own.width.div_ceil(fraction), height: own.height.div_ceil(fraction) };
        let shots = scene.shots();
        let spans = shots.iter().map(|shot| scene.time_of(shot.start)..scene.time_of(shot.end)).collect();
        let mut viewing = Self { scene, glimpses: Vec::new(), size, budget, shots: spans, stop };

        let stride = ((scene.fps() / RATE) as usize).max((scene.frame_count() as usize).div_ceil(budget));
        let frames = shots.into_iter().flat_map(|shot| {
            shot.clone().step_by(stride).map(move |frame| frame..shot.end.min(frame + stride as u32))
        });
        let spans: Vec<_> =
            frames.map(|frames| scene.time_of(frames.start)..scene.time_of(frames.end)).collect();
        viewing.glimpses = spans.into_par_iter().filter_map(|span| viewing.glimpse(span, true)).collect();
        viewing
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    pub fn draw_list(&self, t: f64) -> (CameraState, DrawList) {
        let shot = CameraState::at(self.scene, t, &mut ModelPose::default());
        let mut list = Evaluator::new(self.scene).draw_list_from(t, Some(shot)).clone();
        list.view = list.view.resized(self.size);
        (shot, list)
    }

    /// Without `in_colour`, it is never blank. `None` once the review has been stopped.
    pub fn glimpse(&self, span: Range<f64>, in_colour: bool) -> Option<Glimpse> {
        let (shot, mut list) = (!self.is_stopped()).then(|| self.draw_list(span.start))?;
        let blank = in_colour.then(|| Blank::judge(self.scene, &mut list)).flatten();
        let mut glimpse = Glimpse { span, shot, pixels: BTreeMap::new(), blank };
        if glimpse.is_faded() {
            return Some(glimpse);
        }
        // What is translucent hides nothing, so the solid draws are counted without it.
        let all = list.draws.clone();
        list.draws.retain(|draw| draw.look.opacity == 1.0);
        glimpse.pixels = self.count(&list);
        if list.draws.len() < all.len() {
            let is_actor = |draw: &&Draw| draw.object.is_some_and(|object| object < self.scene.actor_count);
            let ghosts = all.iter().filter(|draw| draw.look.opacity < 1.0);
            // An actor goes over a prop's haze.
            list.draws.extend(
                ghosts.clone().filter(|draw| !is_actor(draw)).chain(ghosts.filter(is_actor)).cloned(),
            );
            for (object, pixels) in self.count(&list) {
                glimpse.pixels.entry(object).and_modify(|own| *own = pixels.max(*own)).or_insert(pixels);
            }
        }
        Some(glimpse)
    }

    fn count(&self, list: &DrawList) -> BTreeMap<usize, u32> {
        let (labels, mut pixels) = (IdBuffer::draw(&self.scene.assets, list, Label::Draw), BTreeMap::new());
        for (draw, count) in list.draws.iter().zip(labels.counts()).filter(|&(_, count)| count > 0) {
            if let Some(object) =
                draw.object.filter(|_| !draw.look.fogged || !is_lost_in_fog(list, self.bounds(list, draw)))
            {
                *pixels.entry(object).or_default() += count;
            }
        }
        pixels
    }

    /// In the camera's space.
    pub fn bounds(&self, list: &DrawList, draw: &Draw) -> Option<Bounds> {
        Bounds::around(self.scene.assets.meshes[draw.mesh].bone_bounds.iter().flat_map(|part| {
            let matrix = list.matrices[draw.matrices.start + part.bone];
            part.bounds.corners().map(move |corner| matrix.transform_point3(corner.as_vec3()).as_dvec3())
        }))
    }

    /// The time that this stretch of the glimpses covers.
    pub fn span(&self, glimpses: &Range<usize>) -> Range<f64> {
        self.glimpses[glimpses.start].span.start..self.glimpses[glimpses.end - 1].span.end
    }

    /// Whether it lasts this many seconds, or else for nearly all of a shot.
    pub fn lasts(&self, span: &Range<f64>, seconds: f64) -> bool {
        let shot = &self.shots[self.shots.partition_point(|shot| shot.start <= span.start).saturating_sub(1)];
        span.end - span.start >= seconds.min(0.8 * (shot.end - shot.start)) - 1e-9
    }

    /// Whether the object shows at some time in the span.
    pub fn shows(&self, object: usize, span: &Range<f64>) -> bool {
        let from = self.glimpses.partition_point(|glimpse| glimpse.span.end <= span.start);
        self.glimpses[from..]
            .iter()
            .take_while(|glimpse| glimpse.t() <= span.end)
            .any(|glimpse| glimpse.shows(object))
    }

    pub fn shots(&self) -> Vec<ShotSummary> {
        let mut rest = self.glimpses.iter().peekable();
        let summary = |span: &Range<f64>| {
            let mut shares = vec![0.0; self.scene.actor_count];
            while let Some(glimpse) = rest.next_if(|glimpse| glimpse.t() < span.end) {
                let weight =
                    (glimpse.span.end - glimpse.t()) / (span.end - span.start) / self.size.area() as f64;
                for (&actor, &pixels) in glimpse.pixels.range(..self.scene.actor_count) {
                    shares[actor] += weight * f64::from(pixels);
                }
            }
            ShotSummary { span: span.clone(), shares }
        };
        self.shots.iter().map(summary).collect()
    }
}

/// `bounds` are in the camera's space.
pub fn is_lost_in_fog(list: &DrawList, bounds: Option<Bounds>) -> bool {
    list.lighting.fog.zip(bounds).is_some_and(|(fog, bounds)| {
        (f64::from(fog.end) + bounds.max.z) * f64::from(fog.density) < 1.0 - OBSCURE
    })
}
