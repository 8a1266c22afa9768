//! Follows the feet through a whole film, and finds when each is down.

use std::ops::Range;

use glam::{DAffine3, DQuat, DVec3};

use super::{Feet, Leg};
use crate::anim::Skeleton;
use crate::base::math::rotation_of;

const MOST_SAMPLES: f64 = 150_000.0;
/// A contact or a lift that is shorter than this, in seconds, is a flicker.
const FLICKER: f64 = 0.07;
/// The body's speed is averaged over this many seconds each way.
const STEADYING: f64 = 0.1;
/// Under this many leg lengths a second, the actor is standing.
const STANDING: f64 = 0.15;
/// A foot that would be left this many leg lengths from its place in the clip, or turned this many radians, takes a step.
const MOST_STRAY: f64 = 0.3;
const MOST_TWIST: f64 = 0.7;
/// How long that step takes.
const SHUFFLE: f64 = 0.25;

/// One leg at one moment, as the clips have it, in model space.
pub struct Sample {
    pub hip: DVec3,
    pub ankle: DVec3,
    /// From rest.
    pub turn: DQuat,
    pub soles: Vec<DVec3>,
}

impl Sample {
    pub fn lowest(&self) -> usize {
        (0..self.soles.len()).min_by(|&a, &b| self.soles[a].y.total_cmp(&self.soles[b].y)).unwrap_or(0)
    }
}

pub struct Trace<'a> {
    pub feet: &'a Feet,
    /// Seconds between samples.
    pub step: f64,
    pub placements: Vec<DAffine3>,
    /// For each leg.
    pub samples: Vec<Vec<Sample>>,
    pub contacts: Vec<Vec<Range<usize>>>,
}

impl<'a> Trace<'a> {
    /// Enough samples a second to plant feet by.
    pub const FINE: f64 = 120.0;

    /// `pose` gives the way from the model to the world, and each bone's matrix in the model.
    pub fn new(
        skeleton: &Skeleton,
        feet: &'a Feet,
        duration: f64,
        rate: f64,
        mut pose: impl FnMut(f64) -> (DAffine3, Vec<DAffine3>),
    ) -> Self {
        let count = (duration * rate).ceil().clamp(1.0, MOST_SAMPLES);
        let mut trace = Self {
            feet,
            step: duration / count,
            placements: Vec::new(),
            samples: Vec::new(),
            contacts: Vec::new(),
        };
        trace.samples.resize_with(feet.legs.len(), Vec::new);
        let soles: Vec<_> = feet.legs.iter().map(distinct_soles).collect();
        for index in 0..=count as usize {
            let (placement, bones) = pose(index as f64 * trace.step);
            trace.placements.push(placement);
            for ((leg, soles), samples) in feet.legs.iter().zip(&soles).zip(&mut trace.samples) {
                samples.push(Sample {
                    hip: bones[leg.hip].translation,
                    ankle: skeleton.carried(&bones, leg.foot, leg.ankle),
                    turn: skeleton.turned(&bones, leg.foot),
                    soles: soles.iter().map(|&(point, bone)| skeleton.carried(&bones, bone, point)).collect(),
                });
            }
        }
        trace.contacts = (0..feet.legs.len()).map(|leg| trace.find_contacts(leg)).collect();
        trace
    }

    /// When a foot comes down, in order.
    pub fn footfalls(&self) -> Vec<f64> {
        let mut starts: Vec<_> =
            self.contacts.iter().flatten().map(|contact| contact.start).filter(|&start| start > 0).collect();
        starts.sort_unstable();
        starts.into_iter().map(|start| start as f64 * self.step).collect()
    }

    /// The world's units in one of the model's.
    pub fn scale(&self, index: usize) -> f64 {
        self.placements[index].matrix3.y_axis.length()
    }

    pub fn samples_in(&self, seconds: f64) -> usize {
        (seconds / self.step).round() as usize
    }

    /// Across the floor, in the world.
    fn velocity(&self, index: usize, reach: usize, point: impl Fn(usize) -> DVec3) -> DVec3 {
        let (from, to) =
            (index.saturating_sub(reach.max(1)), (index + reach.max(1)).min(self.placements.len() - 1));
        let at = |index: usize| self.placements[index].transform_point3(point(index));
        (at(to) - at(from)).with_y(0.0) / ((to - from) as f64 * self.step)
    }

    fn find_contacts(&self, number: usize) -> Vec<Range<usize>> {
        let (leg, own) = (&self.feet.legs[number], &self.samples[number]);
        let height = |sample: &Sample| sample.soles[sample.lowest()].y - self.feet.floor;
        let pelvis = |index: usize| {
            self.samples.iter().map(|leg| leg[index].hip).sum::<DVec3>() / self.samples.len() as f64
        };
        let is_standing = |index| {
            self.velocity(index, self.samples_in(STEADYING), pelvis).length()
                < STANDING * leg.length * self.scale(index)
        };
        let is_down = |index: usize| {
            let (body, lowest) = (
                self.velocity(index, self.samples_in(STEADYING), pelvis),
                self.samples.iter().map(|leg| height(&leg[index])),
            );
            let lowest = lowest.fold(f64::INFINITY, f64::min);
            let over = height(&own[index]) - lowest.min(0.0);
            if is_standing(index) {
                return over < self.feet.slack(leg) && height(&own[index]) < lowest + 0.025 * leg.length;
            }
            over < self.feet.slack(leg)
                && (self.velocity(index, 1, |index| own[index].ankle) - self.velocity(index, 1, pelvis))
                    .dot(body)
                    <= 0.0
        };
        let (mut contacts, flicker) = (Vec::<Range<usize>>::new(), self.samples_in(FLICKER));
        for index in (0..own.len()).filter(|&index| is_down(index)) {
            match contacts.last_mut() {
                Some(last) if index <= last.end + flicker => last.end = index + 1,
                _ => contacts.push(index..index + 1),
            }
        }
        contacts.retain(|contact| contact.len() > flicker);

        // Turning on the spot, or gliding, would wind a planted leg up.
        let mut steps = Vec::new();
        for Range { start: first, end } in contacts {
            let (mut start, mut anchor) = (first, None);
            // The feet go one after the other.
            let patience = 1.0 - 0.4 * (number % 2) as f64;
            for index in first..end.saturating_sub(self.samples_in(SHUFFLE) + flicker) {
                let placement = self.placements[index];
                let here = (placement.transform_point3(own[index].ankle), rotation_of(placement.matrix3));
                if index < start {
                    continue;
                }
                let (place, heading) = *anchor.get_or_insert(here);
                let stray = place.distance(here.0) / (MOST_STRAY * leg.length * self.scale(index));
                let is_idle = index > start
                    && own[index].ankle.distance(own[index - 1].ankle) < STANDING * leg.length * self.step;
                if is_idle && stray.max(heading.angle_between(here.1) / MOST_TWIST) > patience {
                    steps.push(start..index);
                    (start, anchor) = (index + self.samples_in(SHUFFLE), None);
                }
            }
            steps.push(start..end);
        }
        steps
    }
}

/// Those below the ankle, or all if it is the lowest.
fn distinct_soles(leg: &Leg) -> Vec<(DVec3, usize)> {
    let (lowest, mut soles) =
        (leg.soles.iter().map(|sole| sole.0.y).fold(f64::INFINITY, f64::min), Vec::new());
    for &sole in leg.soles.iter().filter(|sole| sole.0.y <= leg.ankle.y.max(lowest + 0.1 * leg.length)) {
        soles.extend((!soles.contains(&sole)).then_some(sole));
    }
    soles
}
