//! An actor's legs, sampled evenly through a whole film.

use std::ops::Range;

use glam::{DAffine3, DQuat, DVec3};

use super::contacts::find_contacts;
use super::feet::{Feet, Leg};
use crate::anim::{Skeleton, SkinPoint};
use crate::base::ids::{BoneId, TiVec};

/// A longer film is sampled more sparsely.
const MAX_STEPS: f64 = 150_000.0;
/// A point within this share of the leg's length from the foot's lowest is on the sole, even if it is above the ankle.
const SOLE_THICKNESS: f64 = 0.1;

/// One leg at one moment, in model space.
pub struct LegSample {
    pub hip: DVec3,
    pub ankle: DVec3,
    /// The foot's rotation from rest.
    pub foot_rotation: DQuat,
    /// The points of the sole, in the same order in every sample.
    pub soles: Vec<DVec3>,
}

impl LegSample {
    /// The index of the sole's lowest point.
    pub fn lowest_sole(&self) -> usize {
        (0..self.soles.len()).min_by(|&a, &b| self.soles[a].y.total_cmp(&self.soles[b].y)).unwrap_or(0)
    }
}

/// There are at least two samples: the first at the film's start, and the last at its end.
pub struct Trace<'a> {
    pub feet: &'a Feet,
    /// Seconds between samples.
    pub step: f64,
    /// For each sample, the matrix from model space to world space.
    pub model_to_world: Vec<DAffine3>,
    /// For each leg, its samples.
    pub samples: Vec<Vec<LegSample>>,
    /// For each leg, the ranges of samples in which its foot is down, in order. None is empty.
    pub contacts: Vec<Vec<Range<usize>>>,
}

impl<'a> Trace<'a> {
    /// Enough samples a second to plant feet by.
    pub const PLANTING_RATE: f64 = 120.0;

    /// Takes about `rate` samples a second. `pose_at` gives the matrix from model space to world space, and each bone's
    /// from bone space to model space. It is called once for each sample, in order.
    pub fn new(
        skeleton: &Skeleton,
        feet: &'a Feet,
        duration: f64,
        rate: f64,
        mut pose_at: impl FnMut(f64) -> (DAffine3, TiVec<BoneId, DAffine3>),
    ) -> Self {
        let steps = (duration * rate).ceil().clamp(1.0, MAX_STEPS);
        let mut trace = Self {
            feet,
            step: duration / steps,
            model_to_world: Vec::new(),
            samples: Vec::new(),
            contacts: Vec::new(),
        };
        trace.samples.resize_with(feet.legs.len(), Vec::new);
        let soles: Vec<_> = feet.legs.iter().map(underside).collect();
        for index in 0..=steps as usize {
            let (model_to_world, pose) = pose_at(trace.time(index));
            trace.model_to_world.push(model_to_world);
            for ((leg, soles), samples) in feet.legs.iter().zip(&soles).zip(&mut trace.samples) {
                samples.push(LegSample {
                    hip: pose[leg.thigh].translation,
                    ankle: skeleton.posed_point(&pose, leg.foot, leg.ankle),
                    foot_rotation: skeleton.rotation_from_rest(&pose, leg.foot),
                    soles: soles
                        .iter()
                        .map(|&(point, bone)| skeleton.posed_point(&pose, bone, point))
                        .collect(),
                });
            }
        }
        trace.contacts = (0..feet.legs.len()).map(|leg| find_contacts(&trace, leg)).collect();
        trace
    }

    /// The times at which a foot comes down, in order. A foot that is down from the start has not come down.
    pub fn footfalls(&self) -> Vec<f64> {
        let mut starts: Vec<_> =
            self.contacts.iter().flatten().map(|contact| contact.start).filter(|&start| start > 0).collect();
        starts.sort_unstable();
        starts.into_iter().map(|start| self.time(start)).collect()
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
        index as f64 * self.step
    }
}

/// The foot's support points that can touch the floor, without repeats.
fn underside(leg: &Leg) -> Vec<SkinPoint> {
    let lowest = leg.soles.iter().map(|(point, _)| point.y).fold(f64::INFINITY, f64::min);
    let top = leg.ankle.y.max(lowest + SOLE_THICKNESS * leg.length);
    let mut soles = Vec::new();
    for &sole in &leg.soles {
        if sole.0.y <= top && !soles.contains(&sole) {
            soles.push(sole);
        }
    }
    soles
}
