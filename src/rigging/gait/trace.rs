//! An actor's legs, sampled evenly through a part of the film.

use std::ops::Range;

use glam::{DAffine3, DQuat, DVec3};

use super::contacts::{split_contacts, steady_contacts};
use super::feet::{Feet, Leg};
use super::jumps::find_jumps;
use crate::anim::{Planting, Skeleton, SkinPoint};
use crate::base::ids::{BoneId, TiVec};
use crate::base::math::rotation_of;

/// A longer span is sampled more sparsely.
const MAX_STEPS: f64 = 150_000.0;

/// An actor at one moment.
pub struct Moment {
    pub model_to_world: DAffine3,
    /// Each bone's matrix from bone space to model space.
    pub bones: TiVec<BoneId, DAffine3>,
    pub is_visible: bool,
}

/// One leg at one moment, in model space.
pub struct LegSample {
    pub hip: DVec3,
    pub ankle: DVec3,
    /// The foot's rotation from rest.
    pub foot_rotation: DQuat,
    /// Whether a clip mirrors the foot. `foot_rotation` then includes a half turn about the mirrored axis.
    pub(super) is_mirrored: bool,
    /// The points of the sole, in the same order in every sample.
    pub soles: Vec<DVec3>,
    lowest_sole: usize,
    /// The matrices of the bones that move the leg's `skin`.
    pub(super) bones: Vec<DAffine3>,
}

impl LegSample {
    /// `soles` are in the spaces of their bones.
    fn new(skeleton: &Skeleton, leg: &Leg, soles: &[SkinPoint], pose: &TiVec<BoneId, DAffine3>) -> Self {
        let soles: Vec<_> = soles.iter().map(|&(point, bone)| pose[bone].transform_point3(point)).collect();
        let foot_from_rest = pose[leg.foot].matrix3 * skeleton.inverse_rest_matrix(leg.foot).matrix3;
        Self {
            hip: pose[leg.thigh].translation,
            ankle: skeleton.posed_point(pose, leg.foot, leg.ankle),
            foot_rotation: rotation_of(foot_from_rest),
            is_mirrored: foot_from_rest.determinant() < 0.0,
            lowest_sole: (0..soles.len()).min_by(|&a, &b| soles[a].y.total_cmp(&soles[b].y)).unwrap_or(0),
            soles,
            bones: leg.skin.matrices(pose),
        }
    }

    /// The index of the sole's lowest point.
    pub fn lowest_sole(&self) -> usize {
        self.lowest_sole
    }
}

/// Indices count from the trace's own first sample.
pub struct Trace<'a> {
    pub feet: &'a Feet,
    /// Seconds between samples.
    pub step: f64,
    /// The number of the first sample, counted from time 0.
    pub(super) first: usize,
    /// For each sample, the matrix from model space to world space.
    pub model_to_world: Vec<DAffine3>,
    pub(super) is_visible: Vec<bool>,
    /// For each leg, its samples.
    pub samples: Vec<Vec<LegSample>>,
    /// The first sample after each jump, in order.
    pub(super) jumps: Vec<usize>,
    /// For each leg, the ranges of samples in which its foot is down, in order. None is empty, or lies across a jump.
    pub contacts: Vec<Vec<Range<usize>>>,
}

impl<'a> Trace<'a> {
    /// Enough samples a second to plant feet by.
    pub const PLANTING_RATE: f64 = Planting::RATE;

    /// Takes about `rate` samples a second from time 0, and at least two. `pose_at` gives the matrix from model space
    /// to world space, and each bone's from bone space to model space. It is called once for each sample, in order.
    pub fn new(
        skeleton: &Skeleton,
        feet: &'a Feet,
        duration: f64,
        rate: f64,
        mut pose_at: impl FnMut(f64) -> (DAffine3, TiVec<BoneId, DAffine3>),
    ) -> Self {
        // Rounding must not add a step.
        let steps = (duration * rate - 1e-9).ceil().clamp(1.0, MAX_STEPS);
        let step = duration.max(1.0 / rate) / steps;
        let mut trace = Self::sampled(skeleton, feet, 0..steps as usize + 1, step, |t| {
            let (model_to_world, bones) = pose_at(t);
            Moment { model_to_world, bones, is_visible: true }
        });
        trace.jumps = find_jumps(&trace);
        let contacts = |leg| split_contacts(&trace, leg, &steady_contacts(&trace, leg), &[]);
        trace.contacts = (0..feet.legs.len()).map(contacts).collect();
        trace
    }

    /// The samples with these numbers. Their jumps and contacts are left to be found.
    pub(super) fn sampled(
        skeleton: &Skeleton,
        feet: &'a Feet,
        numbers: Range<usize>,
        step: f64,
        mut moment_at: impl FnMut(f64) -> Moment,
    ) -> Self {
        let mut trace = Self {
            feet,
            step,
            first: numbers.start,
            model_to_world: Vec::with_capacity(numbers.len()),
            is_visible: Vec::with_capacity(numbers.len()),
            samples: feet.legs.iter().map(|_| Vec::with_capacity(numbers.len())).collect(),
            jumps: Vec::new(),
            contacts: Vec::new(),
        };
        let soles: Vec<_> = feet.legs.iter().map(|leg| underside(skeleton, leg)).collect();
        for index in 0..numbers.len() {
            let Moment { model_to_world, bones, is_visible } = moment_at(trace.time(index));
            trace.model_to_world.push(model_to_world);
            trace.is_visible.push(is_visible);
            for ((leg, soles), samples) in feet.legs.iter().zip(&soles).zip(&mut trace.samples) {
                samples.push(LegSample::new(skeleton, leg, soles, &bones));
            }
        }
        trace
    }

    /// Adds the samples of a trace that goes on from this one's last.
    pub(super) fn append(&mut self, later: Self) {
        self.model_to_world.extend(later.model_to_world);
        self.is_visible.extend(later.is_visible);
        for (samples, later) in self.samples.iter_mut().zip(later.samples) {
            samples.extend(later);
        }
    }

    /// Follows the point of a sole that is lowest at sample `index`: gives it in world space at any sample. A foot
    /// slides by as much as that point moves on to the next sample.
    pub fn contact_point(&self, leg: usize, index: usize) -> impl Fn(usize) -> DVec3 {
        let samples = &self.samples[leg];
        let sole = samples[index].lowest_sole();
        move |at| self.model_to_world[at].transform_point3(samples[at].soles[sole])
    }

    /// The mean of the hip joints, in model space.
    pub(super) fn pelvis(&self, index: usize) -> DVec3 {
        self.samples.iter().map(|samples| samples[index].hip).sum::<DVec3>() / self.samples.len() as f64
    }

    /// The length in world space of one unit of model space, at this sample.
    pub fn scale(&self, index: usize) -> f64 {
        self.model_to_world[index].matrix3.y_axis.length()
    }

    pub fn samples_in(&self, seconds: f64) -> usize {
        (seconds / self.step).round() as usize
    }

    pub(super) fn sample_count(&self) -> usize {
        self.model_to_world.len()
    }

    pub fn time(&self, index: usize) -> f64 {
        (self.first + index) as f64 * self.step
    }
}

/// The parts of `range` between the `borders` that lie in it, which are in order. A border starts a part.
pub(super) fn divided(range: Range<usize>, borders: &[usize]) -> Vec<Range<usize>> {
    let mut parts = Vec::new();
    let mut start = range.start;
    for &border in borders.iter().chain([&range.end]) {
        if start < border && border <= range.end {
            parts.push(start..border);
            start = border;
        }
    }
    parts
}

/// The foot's support points that can touch the floor, without repeats, each in its bone's space.
fn underside(skeleton: &Skeleton, leg: &Leg) -> Vec<SkinPoint> {
    let top = leg.sole_top();
    let mut soles = Vec::new();
    for &sole in &leg.soles {
        if sole.0.y <= top && !soles.contains(&sole) {
            soles.push(sole);
        }
    }
    for (point, bone) in &mut soles {
        *point = skeleton.inverse_rest_matrix(*bone).transform_point3(*point);
    }
    soles
}
