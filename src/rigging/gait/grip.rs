//! Refines a foot's path so that its skin does not slip while it touches the floor. All is in world space.
//!
//! `foot_path` holds one point of the sole at a time. The rest can still drift: the foot twists about that point, its toes
//! bend, its heel follows the shin, and it skims the floor as it lands and leaves. So here the whole sole is held through
//! a contact, and the foot comes straight down into it and goes straight up out of it. A foot that hardly drifts is left
//! exactly as it is.

use std::ops::Range;

use glam::DVec3;

use super::foot_path::FootPath;
use super::pins;
use super::sole::{HELD_HEIGHT, Hold, Nudge, Sole, TOUCHING, lowest, slip, update_holds};
use super::trace::Trace;
use crate::anim::{Ease, FootPose};

/// A contact is left to its clip if no vertex that touches the floor drifts by this many metres.
const ALLOWED_DRIFT: f64 = 0.003;
/// The same for a sole that bends at its toes, which no move of the whole foot can hold exactly.
const ALLOWED_DRIFT_WITH_TOES: f64 = 0.006;
/// The same for a foot that is landing or leaving.
const ALLOWED_SKIM: f64 = 0.0005;
/// The lowest vertex of a foot in contact is within this many metres of the floor.
const ALLOWED_GAP: f64 = 0.0005;
/// A foot that moves along the floor is at least this many metres above it.
const CLEARANCE: f64 = 0.0065;
/// A contact's nudge fades over this many samples of the swing, or over half of a shorter swing.
const FADE: usize = 24;
/// A foot that waited to clear the floor catches up with its swing in this many samples.
const CATCH_UP: usize = 5;

/// A contact of one foot, and which of its ends are pins. No swing lies beyond a pin.
struct Contact {
    samples: Range<usize>,
    is_pinned: [bool; 2],
}

impl Contact {
    fn all<'a>(trace: &'a Trace, leg_index: usize, pins: &'a [usize]) -> impl Iterator<Item = Self> + 'a {
        trace.contacts[leg_index].iter().map(|samples| Self {
            samples: samples.clone(),
            is_pinned: [samples.start, samples.end].map(|end| pins.contains(&end)),
        })
    }

    /// The samples in which the sole is held, and `margin` more of each swing. Near a pin, a foot depends on the pin alone.
    fn held(&self, margin: usize) -> Range<usize> {
        let Range { start, end } = self.samples;
        match self.is_pinned {
            [false, false] => start.saturating_sub(margin)..end + margin,
            [true, false] => start + pins::GUARD..end + margin,
            [false, true] => start.saturating_sub(margin)..end - pins::GUARD,
            [true, true] => start..start,
        }
    }

    fn bears_on(&self, block: &Range<usize>) -> bool {
        !overlap(&self.held(FADE), block).is_empty()
    }
}

/// The samples at which [`grip`] needs every foot's path and the crouch, to refine this block. It may end after the trace.
pub fn grip_span(trace: &Trace, pins: &[Vec<usize>], block: &Range<usize>) -> Range<usize> {
    let mut span = block.clone();
    for (leg_index, leg) in trace.feet.legs.iter().enumerate() {
        if leg.skin.is_empty() {
            continue;
        }
        for contact in
            Contact::all(trace, leg_index, &pins[leg_index]).filter(|contact| contact.bears_on(block))
        {
            // A fade's length depends on whether the swing is twice as long.
            let needed = contact.held(2 * FADE);
            span = span.start.min(needed.start)..span.end.max(needed.end);
        }
    }
    span
}

/// The refined poses of the block's samples. `crouch` is how far the body sinks at each sample of the trace.
pub fn grip(
    trace: &Trace,
    leg_index: usize,
    pins: &[usize],
    path: FootPath,
    crouch: &[f64],
    block: &Range<usize>,
) -> Vec<FootPose> {
    let leg = &trace.feet.legs[leg_index];
    let FootPath { poses, floors } = path;
    if leg.skin.is_empty() {
        return poses[block.clone()].to_vec();
    }
    let sole = Sole { trace, leg, samples: &trace.samples[leg_index], crouch };
    let mut foot = Foot { sole, poses, floors, is_done: vec![false; trace.sample_count()] };
    let contacts: Vec<_> = Contact::all(trace, leg_index, pins).collect();
    for (number, contact) in contacts.iter().enumerate() {
        let held = contact.held(0);
        for index in overlap(&contact.samples, block).filter(|index| !held.contains(index)) {
            foot.poses[index] = foot.stand(index, &[], Nudge::default()).0.apply(foot.poses[index], 1.0);
            foot.is_done[index] = true;
        }
        if contact.bears_on(block) {
            let previous = number.checked_sub(1).map(|previous| contacts[previous].samples.end);
            let next = contacts.get(number + 1).map(|next| next.samples.start);
            foot.hold(contact, previous, next);
        }
    }
    for index in block.clone() {
        foot.clear_floor(index);
    }
    foot.poses[block.clone()].to_vec()
}

struct Foot<'a> {
    sole: Sole<'a>,
    poses: Vec<FootPose>,
    floors: Vec<f64>,
    /// Whether each sample has its final height.
    is_done: Vec<bool>,
}

/// The foot at one sample of a contact.
#[derive(Clone, Default)]
struct Stance {
    nudge: Nudge,
    holds: Vec<Option<Hold>>,
}

impl Foot<'_> {
    /// Refines a contact and the nearer part of each swing. `previous` is the end of the contact before, and
    /// `next` the start of the one after.
    fn hold(&mut self, contact: &Contact, previous: Option<usize>, next: Option<usize>) {
        let held = contact.held(0);
        if held.is_empty() {
            return;
        }
        let nudges = if self.is_still(&held) {
            vec![Nudge::default(); held.len()]
        } else {
            self.nudges_to_hold(contact)
        };
        for (index, nudge) in held.clone().zip(&nudges) {
            self.poses[index] = nudge.apply(self.poses[index], 1.0);
            self.is_done[index] = true;
        }
        let jumps = self.sole.trace.jumps.iter().copied();
        if !contact.is_pinned[0] {
            let start = jumps.clone().filter(|&jump| jump <= held.start).max().unwrap_or(0);
            let gap = previous.filter(|&end| end > start).map(|end| held.start - end);
            self.release(held.start, nudges[0], (start..held.start).rev(), gap);
        }
        if !contact.is_pinned[1] {
            let end = jumps.filter(|&jump| jump >= held.end).min().unwrap_or(self.poses.len());
            let gap = next.filter(|&start| start < end).map(|start| start - held.end);
            self.release(held.end - 1, nudges[held.len() - 1], held.end..end, gap);
        }
    }

    /// Puts the skin on the floor, with these holds. `neighbour` is the nudge of the sample beside this one.
    fn stand(&self, index: usize, holds: &[Option<Hold>], neighbour: Nudge) -> (Nudge, Vec<DVec3>) {
        let gap = self.sole.scaled(index, ALLOWED_GAP);
        let guess = Nudge { offset: neighbour.offset.with_y(0.0), ..neighbour };
        self.sole.settle(index, self.poses[index], self.floors[index], [-gap, gap], holds, guess)
    }

    /// Whether the skin stands on the floor all through these samples, and hardly drifts.
    fn is_still(&self, held: &Range<usize>) -> bool {
        let allowed = if self.sole.leg.skin.has_toes() { ALLOWED_DRIFT_WITH_TOES } else { ALLOWED_DRIFT };
        let mut holds = Vec::new();
        held.clone().all(|index| {
            let vertices = self.sole.vertices(index, self.poses[index], self.floors[index]);
            update_holds(&vertices, self.sole.scaled(index, TOUCHING), &mut holds);
            lowest(&vertices).abs() <= self.sole.scaled(index, ALLOWED_GAP)
                && slip(&vertices, &holds) <= self.sole.scaled(index, allowed)
        })
    }

    /// The nudges that hold each vertex where it touches. They grow outward from the contact's middle, or from its pin.
    fn nudges_to_hold(&self, contact: &Contact) -> Vec<Nudge> {
        let held = contact.held(0);
        let origin = match contact.is_pinned {
            [true, _] => held.start,
            [_, true] => held.end - 1,
            _ => held.start.midpoint(held.end - 1),
        };
        let advance = |stance: &mut Stance, index: usize| {
            let (nudge, vertices) = self.stand(index, &stance.holds, stance.nudge);
            update_holds(&vertices, self.sole.scaled(index, HELD_HEIGHT), &mut stance.holds);
            stance.nudge = nudge;
            Some(nudge)
        };
        let mut at_origin = Stance::default();
        advance(&mut at_origin, origin);
        let mut nudges: Vec<_> = (held.start..origin).rev().scan(at_origin.clone(), advance).collect();
        nudges.reverse();
        nudges.push(at_origin.nudge);
        nudges.extend((origin + 1..held.end).scan(at_origin, advance));
        nudges
    }

    /// Joins a contact to a swing, whose samples are listed away from the contact's `edge`, forward or back in time.
    /// `gap` is how many of them lie before another contact, if one comes before a jump does.
    fn release(&mut self, edge: usize, nudge: Nudge, swing: impl Iterator<Item = usize>, gap: Option<usize>) {
        let length = gap.map_or(FADE, |gap| FADE.min(gap / 2));
        let swing: Vec<_> = swing.take(length).collect();
        let floor = self.floors[edge];
        self.fade(nudge, &swing, 1..length + 1);
        let mut holds = Vec::new();
        update_holds(
            &self.sole.vertices(edge, self.poses[edge], floor),
            self.sole.scaled(edge, TOUCHING),
            &mut holds,
        );
        for (step, &index) in swing.iter().enumerate() {
            let vertices = self.sole.vertices(index, self.poses[index], floor);
            let clearance = self.sole.scaled(index, CLEARANCE);
            // A foot that is already well clear touched the floor for only a share of its move.
            let skim = slip(&vertices, &holds) * clearance / lowest(&vertices).max(clearance);
            self.is_done[index] = true;
            if skim > self.sole.scaled(index, ALLOWED_SKIM) {
                let heights = [clearance, f64::INFINITY];
                let (wait, _) =
                    self.sole.settle(index, self.poses[index], floor, heights, &holds, Nudge::default());
                self.fade(wait, &swing[step..], 0..CATCH_UP.min(length - step));
                return;
            }
            if lowest(&vertices) >= clearance {
                return;
            }
        }
    }

    /// Applies less and less of a nudge to the samples. It is whole at step 0, and gone at the end of `steps`.
    fn fade(&mut self, nudge: Nudge, samples: &[usize], steps: Range<usize>) {
        for (step, &index) in steps.clone().zip(samples) {
            let faded = Ease::Smooth.apply(step as f64 / steps.end as f64);
            self.poses[index] = nudge.apply(self.poses[index], 1.0 - faded);
        }
    }

    /// Raises a swinging foot whose skin hangs lower than its support points.
    fn clear_floor(&mut self, index: usize) {
        if !self.is_done[index] {
            let heights = [self.sole.scaled(index, CLEARANCE), f64::INFINITY];
            let (rise, _) = self.sole.settle(
                index,
                self.poses[index],
                self.floors[index],
                heights,
                &[],
                Nudge::default(),
            );
            self.poses[index] = rise.apply(self.poses[index], 1.0);
        }
    }
}

fn overlap(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    a.start.max(b.start)..a.end.min(b.end)
}
