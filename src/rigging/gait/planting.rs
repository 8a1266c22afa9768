//! Bakes where each foot has to be, so that any frame can be posed without those before it.
//!
//! While a foot is down, the point of it that touches the floor stays put. A stiff foot is laid flat and held whole.
//! Between contacts it follows the clip, eased out of one correction and into the next. The hips sink as far as a
//! leg needs.

use std::ops::Range;

use glam::{DAffine3, DQuat, DVec3};

use super::contacts::Sample;
use super::{LONGEST_STEP, Trace};
use crate::anim::{Ease, FootPose, PlantedLeg, Planting};
use crate::base::math::{inverse, rotation_of};

/// The seconds that a stiff foot takes to leave its place, or to settle on the next.
const LETTING_GO: f64 = 0.2;
const LONGEST_SWING: f64 = 1.5;
/// How high a rolling foot and a stiff one are carried at least, as a share of the leg's length.
const CLEARANCE: [f64; 2] = [0.035, 0.08];
const DEEPEST_CROUCH: f64 = 0.25;
/// The hips' sinking is spread over this many seconds each way.
const CROUCH_SPREAD: f64 = 0.1;

fn foot_pose(sample: &Sample, placement: DAffine3) -> FootPose {
    FootPose {
        ankle: placement.transform_point3(sample.ankle),
        rotation: rotation_of(placement.matrix3) * sample.turn,
    }
}

/// For uneven ground: how far the floor under a foot, at the first time, is above the actor's own at the second.
pub type Relief<'a> = &'a dyn Fn(DVec3, f64, f64) -> f64;

pub fn bake_planting(trace: &Trace, relief: Option<Relief>) -> Planting {
    let (mut legs, mut needed) = (Vec::new(), vec![0.0_f64; trace.placements.len()]);
    for (number, leg) in trace.feet.legs.iter().enumerate() {
        let Some(limb) = leg.limb else { continue };
        let footings = Walker { trace, number, relief }.footings();
        for (index, needed) in needed.iter_mut().enumerate() {
            let way = trace.samples[number][index].hip
                - inverse(trace.placements[index])
                    .unwrap_or_default()
                    .transform_point3(footings[index].ankle);
            let upright = (leg.length * leg.length - way.with_y(0.0).length_squared()).max(0.0).sqrt();
            *needed = needed.max((way.y - upright).min(DEEPEST_CROUCH * leg.length));
        }
        legs.push(PlantedLeg { limb, foot_poses: footings });
    }
    // The mean of the nearby maxima is smooth, and never less than is needed.
    let near = |all: &[f64], index: usize| {
        index.saturating_sub(trace.samples_in(CROUCH_SPREAD / 2.0))
            ..all.len().min(index + trace.samples_in(CROUCH_SPREAD / 2.0) + 1)
    };
    let most: Vec<_> = (0..needed.len())
        .map(|index| needed[near(&needed, index)].iter().copied().fold(0.0, f64::max))
        .collect();
    let crouch = (0..most.len())
        .map(|index| most[near(&most, index)].iter().sum::<f64>() / near(&most, index).len() as f64)
        .collect();
    Planting { step: trace.step, legs, crouch }
}

/// One leg of a trace.
struct Walker<'a> {
    trace: &'a Trace<'a>,
    number: usize,
    relief: Option<Relief<'a>>,
}

impl Walker<'_> {
    fn sample(&self, index: usize) -> &Sample {
        &self.trace.samples[self.number][index]
    }

    fn played(&self, index: usize) -> FootPose {
        foot_pose(self.sample(index), self.trace.placements[index])
    }

    /// Where each sole point is when the foot is put so.
    fn soles(&self, index: usize, footing: FootPose) -> impl Fn(usize) -> DVec3 {
        let (sample, placement, unturn) =
            (self.sample(index), self.trace.placements[index], self.played(index).rotation.inverse());
        move |sole| {
            footing.ankle
                + footing.rotation * (unturn * placement.transform_vector3(sample.soles[sole] - sample.ankle))
        }
    }

    /// The height of its lowest point over the floor, which is where the actor is at sample `floor`.
    fn height(&self, index: usize, footing: FootPose, floor: usize) -> f64 {
        let lowest = (0..self.sample(index).soles.len())
            .map(self.soles(index, footing))
            .map(|sole| sole.y)
            .fold(f64::INFINITY, f64::min);
        lowest
            - self.trace.placements[floor]
                .transform_point3(self.sample(floor).ankle.with_y(self.trace.feet.floor))
                .y
    }

    fn is_stiff(&self) -> bool {
        !self.trace.feet.rolls
            && self.trace.feet.legs[self.number].limb.is_some_and(|limb| limb.end.is_some())
    }

    fn footings(&self) -> Vec<FootPose> {
        let mut footings: Vec<_> = (0..self.trace.placements.len()).map(|index| self.played(index)).collect();
        let contacts = &self.trace.contacts[self.number];
        for contact in contacts {
            self.hold(contact.clone(), &mut footings);
            let (middle, time) =
                (contact.start.midpoint(contact.end - 1), |index: usize| index as f64 * self.trace.step);
            let Some(relief) = self.relief else { continue };
            // A toe that reaches the next stair stands on that.
            let ankle = footings[middle].ankle;
            let soles = (0..self.sample(middle).soles.len()).map(self.soles(middle, footings[middle]));
            let toe = soles.max_by(|a, b| a.distance(ankle).total_cmp(&b.distance(ankle))).unwrap_or(ankle);
            for index in contact.clone() {
                let [under_ankle, under_toe] =
                    [ankle, toe].map(|point| relief(point, time(index), time(middle)));
                footings[index].ankle.y += under_ankle.max(under_toe);
            }
        }
        let starts = [0].into_iter().chain(contacts.iter().map(|contact| contact.end));
        for (start, end) in starts.zip(contacts.iter().map(|contact| contact.start).chain([footings.len()])) {
            self.swing(start..end, &mut footings);
        }
        footings
    }

    /// The foot is where the clip has it in the middle of the contact.
    fn hold(&self, contact: Range<usize>, footings: &mut [FootPose]) {
        let middle = contact.start.midpoint(contact.end - 1);
        let grounded = |index: usize, footing: FootPose| FootPose {
            ankle: footing.ankle - DVec3::Y * self.height(index, footing, middle),
            ..footing
        };
        let placement = self.trace.placements[middle];
        if self.is_stiff() {
            let mut flat = FootPose { rotation: rotation_of(placement.matrix3), ..self.played(middle) };
            flat.ankle += self.centring(&contact, flat.ankle);
            return footings[contact].fill(grounded(middle, flat));
        }
        footings[middle] = grounded(middle, self.played(middle));
        let steps = (middle + 1..contact.end)
            .map(|index| (index - 1, index))
            .chain((contact.start..middle).rev().map(|index| (index + 1, index)));
        for (known, index) in steps {
            let (pivot, free) = (self.sample(index).lowest(), foot_pose(self.sample(index), placement));
            let slip = self.soles(index, free)(pivot) - self.soles(known, footings[known])(pivot);
            footings[index] = grounded(index, FootPose { ankle: free.ankle - slip, ..free });
        }
    }

    /// The least move along the way that keeps a walking foot within a step of its hip, from landing to leaving.
    fn centring(&self, contact: &Range<usize>, ankle: DVec3) -> DVec3 {
        let [from, to] = [contact.start, contact.end - 1]
            .map(|index| self.trace.placements[index].transform_point3(self.sample(index).hip));
        if contact.len() as f64 * self.trace.step > LONGEST_SWING {
            return DVec3::ZERO;
        }
        let (way, travel) = (to - from).with_y(0.0).normalize_and_length();
        let leg = self.trace.feet.legs[self.number].length * self.trace.scale(contact.start);
        let (ahead, spare) =
            ((ankle - from.midpoint(to)).dot(way), (LONGEST_STEP * leg - travel / 2.0).max(0.0));
        way * (ahead.max(-spare).min(spare) - ahead)
    }

    fn swing(&self, swing: Range<usize>, footings: &mut [FootPose]) {
        let ends = [swing.start.checked_sub(1), Some(swing.end).filter(|&end| end < footings.len())];
        let correction = |index: usize| FootPose {
            ankle: footings[index].ankle - self.played(index).ankle,
            rotation: footings[index].rotation * self.played(index).rotation.inverse(),
        };
        let [leaving, arriving] = ends
            .map(|end| end.map_or(FootPose { ankle: DVec3::ZERO, rotation: DQuat::IDENTITY }, correction));
        let (length, stiff) = ((swing.len() + 1) as f64, self.is_stiff());
        let window = (LETTING_GO / self.trace.step).min(0.45 * length);
        for index in swing.clone() {
            let since = (index + 1 - swing.start) as f64;
            let (fix, played) =
                (leaving.blend(arriving, Ease::Smooth.apply(since / length)), self.played(index));
            let (mut footing, mut lift) = (
                FootPose { ankle: played.ankle + fix.ankle, rotation: fix.rotation * played.rotation },
                1.0_f64,
            );
            for (end, samples) in ends.into_iter().zip([since, length - since]) {
                let Some(end) = end else { continue };
                // It rises before it moves on, so it never scuffs.
                let free = (samples / window).min(1.0);
                if stiff {
                    footing = footings[end].blend(footing, Ease::Smooth.apply(free * free));
                }
                lift = lift.min(Ease::Out.apply((1.6 * free).min(1.0)));
            }
            // Catching up with the clip would be a lurch, so a stiff foot takes an ordinary step in one even move.
            if let ([Some(from), Some(to)], true) = (ends, stiff && length * self.trace.step < LONGEST_SWING)
            {
                let u = since / length;
                let share = u * u * u * (10.0 + u * (6.0 * u - 15.0));
                footing.ankle = footings[from].ankle.lerp(footings[to].ankle, share).with_y(footing.ankle.y);
            }
            let least = CLEARANCE[usize::from(stiff)]
                * self.trace.feet.legs[self.number].length
                * self.trace.scale(index)
                * lift;
            // On a stair, a foot starts and ends off the actor's own level.
            let share = if self.relief.is_some() { lift } else { 1.0 };
            footing.ankle.y += (least - self.height(index, footing, index)).max(0.0) * share;
            footings[index] = footing;
        }
    }
}
