//! Foot contact detection: finds the samples of a trace in which a foot is down.

use std::ops::Range;

use glam::DVec3;

use super::feet::Leg;
use super::trace::{LegSample, Trace};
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

/// The ranges of samples in which the foot of this leg is down, in order.
pub fn find_contacts(trace: &Trace, leg_index: usize) -> Vec<Range<usize>> {
    let detector =
        Detector { trace, leg_index, leg: &trace.feet.legs[leg_index], samples: &trace.samples[leg_index] };
    let mut contacts = Vec::new();
    for contact in detector.steady_contacts() {
        detector.split_by_shuffles(contact, &mut contacts);
    }
    contacts
}

struct Detector<'a> {
    trace: &'a Trace<'a>,
    leg_index: usize,
    leg: &'a Leg,
    samples: &'a [LegSample],
}

impl Detector<'_> {
    /// The runs of samples in which the foot is down, with short gaps closed and short runs dropped.
    fn steady_contacts(&self) -> Vec<Range<usize>> {
        let flicker = self.trace.samples_in(FLICKER);
        let mut contacts: Vec<Range<usize>> = Vec::new();
        for index in (0..self.samples.len()).filter(|&index| self.is_down(index)) {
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
    fn is_down(&self, index: usize) -> bool {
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

        let pelvis = |index| self.pelvis(index);
        let body_velocity = self.velocity(index, trace.samples_in(SMOOTHING).max(1), pelvis);
        if body_velocity.length() < STILL_SPEED * leg.length * trace.scale(index) {
            return height < lowest_foot + LEVEL_TOLERANCE * leg.length;
        }
        let ankle = |index: usize| self.samples[index].ankle;
        let relative_velocity = self.velocity(index, 1, ankle) - self.velocity(index, 1, pelvis);
        relative_velocity.dot(body_velocity) <= 0.0
    }

    /// The mean of the hip joints, in model space.
    fn pelvis(&self, index: usize) -> DVec3 {
        let legs = &self.trace.samples;
        legs.iter().map(|samples| samples[index].hip).sum::<DVec3>() / legs.len() as f64
    }

    /// The horizontal velocity in world space of a point that is given in model space, by a central difference over
    /// `half_width` samples each way.
    fn velocity(&self, index: usize, half_width: usize, point: impl Fn(usize) -> DVec3) -> DVec3 {
        let from = index.saturating_sub(half_width);
        let to = (index + half_width).min(self.trace.sample_count() - 1);
        let in_world = |index: usize| self.trace.model_to_world[index].transform_point3(point(index));
        (in_world(to) - in_world(from)).with_y(0.0) / ((to - from) as f64 * self.trace.step)
    }

    /// Adds `contact` to `contacts`, with a gap wherever the foot has to take a step that the clip does not.
    ///
    /// An actor that turns on the spot, or glides, would otherwise wind up a planted leg.
    fn split_by_shuffles(&self, contact: Range<usize>, contacts: &mut Vec<Range<usize>>) {
        let shuffle = self.trace.samples_in(SHUFFLE);
        // A shuffle has to leave time for a contact after it.
        let latest = contact.end.saturating_sub(shuffle + self.trace.samples_in(FLICKER));
        let mut start = contact.start;
        let mut planted = None;
        for index in contact.start..latest {
            if index < start {
                continue;
            }
            let planted_at = *planted.get_or_insert(index);
            if index > start && self.is_idle(index) && self.is_left_behind(planted_at, index) {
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
        let heading = |index: usize| rotation_of(trace.model_to_world[index].matrix3);
        let stray = ankle(planted_at).distance(ankle(index)) / (MAX_STRAY * leg.length * trace.scale(index));
        let twist = heading(planted_at).angle_between(heading(index)) / MAX_TWIST;
        stray.max(twist) > 1.0 - STAGGER * (leg_index % 2) as f64
    }
}
