//! Works out one block of an actor's planting or footfalls, from only as much of the film as that block depends on.
//!
//! A foot's pose depends on the contact that it is in, or on the contacts at both ends of its swing. Its grip depends on
//! the other feet too, all through those contacts. The trace grows until it holds all of that whole, which pins bound. So
//! two blocks agree exactly on the sample that they share.

use std::ops::Range;

use super::contacts::{split_contacts, steady_contacts};
use super::feet::Feet;
use super::grip::grip_span;
use super::jumps::find_jumps;
use super::pins::{self, find_pins};
use super::planting::{CROUCH_REACH, Relief, bake_planting};
use super::trace::{Moment, Trace};
use crate::anim::{Planting, Skeleton};

/// A trace starts with this many samples more at each end, which is enough for an ordinary walk.
const FIRST_MARGIN: usize = 270;
/// A margin that is too short grows this many times as long.
const GROWTH: usize = 3;

pub struct Walker<'a> {
    pub skeleton: &'a Skeleton,
    pub feet: &'a Feet,
    /// The actor as its clips and its path have it, at any time from 0 on.
    pub moment_at: &'a dyn Fn(f64) -> Moment,
}

/// A trace that holds all that a block depends on.
struct Surroundings<'a> {
    trace: Trace<'a>,
    /// For each leg, the samples at which it is pinned.
    pins: Vec<Vec<usize>>,
    /// The block's own samples.
    block: Range<usize>,
}

impl<'a> Walker<'a> {
    /// Plants every leg that has a knee. Without `relief`, the floor is level with the actor.
    pub fn planting(&self, block: usize, relief: Option<Relief>) -> Planting {
        let Surroundings { trace, pins, block } = self.surroundings(block);
        bake_planting(&trace, &pins, block, relief)
    }

    /// The times in the block at which a visible foot comes down, in order. A foot that is down from the film's start,
    /// or from a jump, has not come down.
    pub fn footfalls(&self, block: usize) -> Vec<f64> {
        let Surroundings { trace, pins, block } = self.surroundings(block);
        let unshared = block.start..block.start + Planting::BLOCK_STEPS;
        let mut landings = Vec::new();
        for (contacts, pins) in trace.contacts.iter().zip(&pins) {
            for &Range { start, .. } in contacts {
                let was_down = start == 0 || pins.contains(&start) || trace.jumps.contains(&start);
                if unshared.contains(&start) && !was_down && trace.is_visible[start] {
                    landings.push(start);
                }
            }
        }
        landings.sort_unstable();
        landings.into_iter().map(|index| trace.time(index)).collect()
    }

    fn sampled(&self, numbers: Range<usize>) -> Trace<'a> {
        Trace::sampled(self.skeleton, self.feet, numbers, Planting::STEP, self.moment_at)
    }

    fn surroundings(&self, block: usize) -> Surroundings<'a> {
        let first = block * Planting::BLOCK_STEPS;
        let block = first..first + Planting::BLOCK_STEPS + 1;
        let mut traced = first.saturating_sub(FIRST_MARGIN)..block.end + FIRST_MARGIN;
        let mut trace = self.sampled(traced.clone());
        loop {
            trace.jumps = find_jumps(&trace);
            let legs = 0..self.feet.legs.len();
            let steady: Vec<_> = legs.clone().map(|leg| steady_contacts(&trace, leg)).collect();
            let pins: Vec<_> = steady.iter().map(|steady| find_pins(&trace, steady)).collect();
            let in_trace = block.start - traced.start..block.end - traced.start;
            trace.contacts =
                legs.clone().map(|leg| split_contacts(&trace, leg, &steady[leg], &pins[leg])).collect();
            let span = grip_span(&trace, &pins, &in_trace);
            let has_start = traced.start == 0
                || legs.clone().all(|leg| holds_start(&trace, &steady[leg], &pins[leg], span.start));
            let has_end = legs.clone().all(|leg| holds_end(&trace, &steady[leg], &pins[leg], span.end));
            if has_start && has_end {
                return Surroundings { trace, pins, block: in_trace };
            }
            if !has_start {
                let start = earlier_start(block.start, traced.start);
                let mut longer = self.sampled(start..traced.start);
                longer.append(trace);
                trace = longer;
                traced.start = start;
            }
            if !has_end {
                let later = traced.end..later_end(block.end, traced.end);
                traced.end = later.end;
                trace.append(self.sampled(later));
            }
        }
    }
}

/// Whether nothing before the trace can change a foot's pose in a block that starts at this sample.
fn holds_start(trace: &Trace, steady: &[Range<usize>], pins: &[usize], start: usize) -> bool {
    let mut landings = steady.iter().map(|contact| contact.start).chain(trace.jumps.iter().copied());
    landings.any(|landing| landing >= pins::UNCERTAIN && landing + CROUCH_REACH <= start)
        || pins.iter().any(|&pin| pin + CROUCH_REACH <= start + pins::GUARD)
}

/// The same for what comes after the trace, and a block that ends before this sample.
fn holds_end(trace: &Trace, steady: &[Range<usize>], pins: &[usize], end: usize) -> bool {
    let mut lifts = steady.iter().map(|contact| contact.end).chain(trace.jumps.iter().copied());
    lifts.any(|lift| lift >= end + CROUCH_REACH && lift + pins::UNCERTAIN <= trace.sample_count())
        || pins.iter().any(|&pin| pin + pins::GUARD >= end + CROUCH_REACH)
}

/// How far a trace has to go on each side of a pin to find it.
const PIN_MARGIN: usize = pins::STEADY + pins::UNCERTAIN;

/// Where a trace that starts too late is to start. It stops as soon as it could find another pin.
fn earlier_start(block_start: usize, start: usize) -> usize {
    let pin = (start + PIN_MARGIN - 1) / pins::SPACING * pins::SPACING;
    block_start.saturating_sub(GROWTH * (block_start - start)).max(pin.saturating_sub(PIN_MARGIN))
}

/// The same for a trace that ends too soon.
fn later_end(block_end: usize, end: usize) -> usize {
    let pin = (end + 1 - PIN_MARGIN).next_multiple_of(pins::SPACING);
    (block_end + GROWTH * (end - block_end)).min(pin + PIN_MARGIN)
}
