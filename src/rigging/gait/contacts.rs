//! Foot contact detection: finds the samples of a trace in which a foot is down.

use std::ops::Range;

use glam::DVec3;

use super::feet::Leg;
use super::pins;
use super::trace::{LegSample, Trace, divided};
use crate::base::math::rotation_of;

/// A contact or a lift that is shorter than this, in seconds, is noise.
const FLICKER: f64 = 0.07;
/// The body's velocity is averaged over this many seconds each way.
const SMOOTHING: f64 = 0.1;
/// Under this many leg lengths a second, a body is standing and a foot is idle.
const STILL_SPEED: f64 = 0.15;
/// While the body stands, a foot is down if it is within this share of the leg's length from the lowest foot.
const LEVEL_TOLERANCE: f64 = 0.025;
/// An idle foot takes a shuffling step rather than be left this many leg lengths from its place in the clip.
const MAX_STRAY: f64 = 0.3;
/// The same for being left turned by this many radians.
const MAX_TWIST: f64 = 0.7;
/// Every second leg has this share taken off both limits, so that the feet shuffle one after the other.
const STAGGER: f64 = 0.4;
/// How long a shuffling step takes, in seconds.
const SHUFFLE: f64 = 0.25;

/// The runs of samples in which the foot of this leg is down, in order. A jump ends a run.
pub fn steady_contacts(trace: &Trace, leg_index: usize) -> Vec<Range<usize>> {
    let detector = Detector::new(trace, leg_index);
    let parts = divided(0..trace.sample_count(), &trace.jumps);
    parts.iter().flat_map(|part| detector.steady_contacts(part)).collect()
}

/// The steady contacts, divided at the foot's pins and wherever it has to shuffle.
pub fn split_contacts(
    trace: &Trace,
    leg_index: usize,
    steady: &[Range<usize>],
    pins: &[usize],
) -> Vec<Range<usize>> {
    let detector = Detector::new(trace, leg_index);
    let mut contacts = Vec::new();
    for contact in steady.iter().flat_map(|contact| divided(contact.clone(), pins)) {
        detector.split_by_shuffles(contact, pins, &mut contacts);
    }
    contacts
}

struct Detector<'a> {
    trace: &'a Trace<'a>,
    leg_index: usize,
    leg: &'a Leg,
    samples: &'a [LegSample],
}

/// A `part` is the samples from one jump to the next.
impl<'a> Detector<'a> {
    fn new(trace: &'a Trace, leg_index: usize) -> Self {
        Self { trace, leg_index, leg: &trace.feet.legs[leg_index], samples: &trace.samples[leg_index] }
    }

    /// The runs of samples in which the foot is down, with short gaps closed and short runs dropped.
    fn steady_contacts(&self, part: &Range<usize>) -> Vec<Range<usize>> {
        let flicker = self.trace.samples_in(FLICKER);
        let mut contacts: Vec<Range<usize>> = Vec::new();
        for index in part.clone().filter(|&index| self.is_down(part, index)) {
            match contacts.last_mut() {
                Some(last) if index <= last.end + flicker => last.end = index + 1,
                _ => contacts.push(index..index + 1),
            }
        }
        contacts.retain(|contact| contact.len() > flicker);
        contacts
    }

    /// A foot is down if it is low. While the body stands it must also be level with the lowest foot, and while the body
    /// moves it must not be overtaking the body.
    fn is_down(&self, part: &Range<usize>, index: usize) -> bool {
        let Self { trace, leg, .. } = *self;
        let height_of = |sample: &LegSample| sample.soles[sample.lowest_sole()].y - trace.feet.floor;
        let height = height_of(&self.samples[index]);
        let lowest_foot =
            trace.samples.iter().map(|samples| height_of(&samples[index])).fold(f64::INFINITY, f64::min);
        // A clip that sinks through the floor takes the floor down with it.
        let is_low = height - lowest_foot.min(0.0) < trace.feet.contact_height(leg);
        if !is_low {
            return false;
        }

        let pelvis = |index| trace.pelvis(index);
        let body_velocity = self.velocity(part, index, trace.samples_in(SMOOTHING).max(1), pelvis);
        if body_velocity.length() < STILL_SPEED * leg.length * trace.scale(index) {
            return height < lowest_foot + LEVEL_TOLERANCE * leg.length;
        }
        let ankle = |index: usize| self.samples[index].ankle;
        let relative_velocity = self.velocity(part, index, 1, ankle) - self.velocity(part, index, 1, pelvis);
        relative_velocity.dot(body_velocity) <= 0.0
    }

    /// The horizontal velocity in world space of a point that is given in model space, by a central difference over
    /// `half_width` samples each way.
    fn velocity(
        &self,
        part: &Range<usize>,
        index: usize,
        half_width: usize,
        point: impl Fn(usize) -> DVec3,
    ) -> DVec3 {
        let from = index.saturating_sub(half_width).max(part.start);
        let to = (index + half_width).min(part.end - 1);
        let in_world = |index: usize| self.trace.model_to_world[index].transform_point3(point(index));
        (in_world(to) - in_world(from)).with_y(0.0) / ((to - from).max(1) as f64 * self.trace.step)
    }

    /// Adds `contact` to `contacts`, with a gap wherever the foot has to take a step that the clip does not.
    ///
    /// An actor that turns on the spot, or glides, would otherwise wind up a planted leg.
    fn split_by_shuffles(&self, contact: Range<usize>, pins: &[usize], contacts: &mut Vec<Range<usize>>) {
        let shuffle = self.trace.samples_in(SHUFFLE);
        // A shuffle has to leave time for a contact after it.
        let last_contact =
            if pins.contains(&contact.end) { pins::GUARD } else { self.trace.samples_in(FLICKER) };
        let latest = contact.end.saturating_sub(shuffle + last_contact);
        let earliest = contact.start + if pins.contains(&contact.start) { pins::GUARD } else { 0 };
        let mut start = contact.start;
        let mut planted = None;
        for index in contact.start..latest {
            if index < start {
                continue;
            }
            let planted_at = *planted.get_or_insert(index);
            if index > start.max(earliest) && self.is_idle(index) && self.is_left_behind(planted_at, index) {
                contacts.push(start..index);
                start = index + shuffle;
                planted = None;
            }
        }
        contacts.push(start..contact.end);
    }

    /// Whether the clips have hardly moved the foot since the sample before.
    fn is_idle(&self, index: usize) -> bool {
        let moved = self.samples[index].ankle.distance(self.samples[index - 1].ankle);
        moved < STILL_SPEED * self.leg.length * self.trace.step
    }

    /// Whether the actor has moved or turned too far from a foot that has stayed put since sample `planted_at`.
    fn is_left_behind(&self, planted_at: usize, index: usize) -> bool {
        let Self { trace, leg, samples, leg_index } = *self;
        let ankle = |index: usize| trace.model_to_world[index].transform_point3(samples[index].ankle);
        let stray = ankle(planted_at).distance(ankle(index)) / (MAX_STRAY * leg.length * trace.scale(index));
        let [from, to] = [planted_at, index].map(|index| trace.model_to_world[index].matrix3);
        let angle = if from == to { 0.0 } else { rotation_of(from).angle_between(rotation_of(to)) };
        stray.max(angle / MAX_TWIST) > 1.0 - STAGGER * (leg_index % 2) as f64
    }
}
