//! Films the shots in order, so that each cuts well with the last. It adds shots where one camera cannot show enough.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::continuity::Neighbours;
use super::operation::shifted;
use super::samples::{self, Sample};
use super::search::{self, Take};
use super::shot::{Composition, Shot, Source};
use super::stage::{Bulk, Stage, View};
use crate::base::ids::ObjectId;
use crate::document::ShotSize;

/// An automatic shot of someone on the move is tried in halves if it costs this much.
const POOR: f64 = 3.0;
/// A written shot is only cut if it costs this much, which means that it loses its subject.
const UNUSABLE: f64 = 8.0;
/// The halves may be halved again, to this depth.
const MAX_SPLITS: usize = 2;
/// The halves are used if they cost this much less on average.
const CUT_COST: f64 = 1.0;
/// A film has at most this many shots that are only there to show someone who takes no part.
const MAX_CUTAWAYS: usize = 8;
/// Such a shot may take this share of a line from its speaker.
const MAX_LINE_LOST: f64 = 0.35;
/// An actor is seen if it is this share of the picture's height.
const MIN_SEEN_SHARE: f64 = 0.05;
/// A move to other subjects takes this many seconds, or half of the shot before it if that is less.
pub const MOVE_SECONDS: f64 = 1.5;

pub struct Crew<'a> {
    stage: &'a Stage<'a>,
    /// The least length of a shot, in seconds.
    shortest: f64,
    unseen: BTreeSet<ObjectId>,
    /// The start of the last shot that is framed for each object.
    last_framed: BTreeMap<ObjectId, f64>,
    cutaways: usize,
}

impl<'a> Crew<'a> {
    pub fn new<'s>(stage: &'a Stage<'a>, shots: impl Iterator<Item = &'s Shot>, shortest: f64) -> Self {
        let mut last_framed = BTreeMap::new();
        for shot in shots {
            last_framed.extend(shot.subjects().iter().map(|subject| (subject.object, shot.span.start)));
        }
        Self { stage, shortest, unseen: stage.actors.iter().copied().collect(), last_framed, cutaways: 0 }
    }

    /// One take or more, which cover the shot's span.
    pub fn film(&mut self, mut shot: Shot, neighbours: Neighbours) -> Vec<Take> {
        let Some(cutaway) = self.cutaway(&mut shot) else { return self.film_and_note(shot, neighbours) };
        let mut takes = self.film_and_note(shot, Neighbours { after: None, ..neighbours });
        let neighbours = after(&takes, neighbours);
        takes.extend(self.film_and_note(cutaway, neighbours));
        takes
    }

    /// The view at the start of a shot whose angle does not depend on its neighbours.
    pub fn first_view(&self, shot: &Shot) -> View {
        search::run(self.stage, shot.clone(), &samples::of(self.stage, shot), Neighbours::default()).first()
    }

    fn film_and_note(&mut self, shot: Shot, neighbours: Neighbours) -> Vec<Take> {
        let mut takes = Vec::new();
        for (take, samples) in self.whole_or_in_halves(shot, neighbours, MAX_SPLITS) {
            self.note_seen(&take, &samples);
            takes.push(take);
        }
        takes
    }

    /// No one camera can follow someone from room to room.
    fn whole_or_in_halves(
        &self,
        shot: Shot,
        neighbours: Neighbours,
        splits: usize,
    ) -> Vec<(Take, Vec<Sample>)> {
        let samples = samples::of(self.stage, &shot);
        let whole = search::run(self.stage, shot, &samples, neighbours);
        let shot = &whole.shot;
        let [start, end] = [0, samples.len() - 1].map(|index| samples[index].body(shot.subjects()[0]).bounds);
        let is_automatic = shot.source == Source::Automatic;
        let may_split =
            splits > 0 && (is_automatic || shot.movement.is_none()) && shot.length() >= 2.0 * self.shortest;
        let tolerated = if is_automatic { POOR } else { UNUSABLE };
        if may_split && whole.cost >= tolerated && !start.overlaps(end) {
            let mut first = shot.clone();
            let second = first.split_off(shot.span.start.midpoint(shot.span.end));
            let mut parts =
                self.whole_or_in_halves(first, Neighbours { after: None, ..neighbours }, splits - 1);
            let before = parts.last().map(|(take, _)| take.last());
            parts.extend(self.whole_or_in_halves(
                second,
                Neighbours { before, line: shot.line, ..neighbours },
                splits - 1,
            ));
            let mean =
                parts.iter().map(|(take, _)| take.cost * take.shot.length()).sum::<f64>() / shot.length();
            if mean + CUT_COST < whole.cost {
                return parts;
            }
        }
        vec![(whole, samples)]
    }

    /// Takes the end of a long automatic shot, to show an actor whom no shot has shown or is going to.
    fn cutaway(&mut self, shot: &mut Shot) -> Option<Shot> {
        let start = shot.span.end - self.shortest;
        let is_mostly_said =
            |(_, line): &(ObjectId, Range<f64>)| line.end - start <= MAX_LINE_LOST * (line.end - line.start);
        let has_time = start - shot.span.start >= self.shortest && shot.speakers.iter().all(is_mostly_said);
        if shot.source != Source::Automatic || self.cutaways == MAX_CUTAWAYS || !has_time {
            return None;
        }
        let is_left_out = |&actor: &ObjectId| {
            self.last_framed.get(&actor).is_none_or(|&last| last < shot.span.start)
                && self.stage.objects[actor].body.rest_bounds.is_some()
                && self.stage.is_visible(actor, start)
        };
        let actor = self.unseen.iter().copied().find(is_left_out)?;
        self.cutaways += 1;
        let choices = [(ShotSize::Full, 0.0), (ShotSize::Medium, 1.0), (ShotSize::Close, 3.0)];
        let compositions = choices.map(|(size, cost)| Composition::new([actor], size, cost)).into();
        Some(Shot { compositions, speakers: Vec::new(), movement: None, ..shot.split_off(start) })
    }

    fn note_seen(&mut self, take: &Take, samples: &[Sample]) {
        let stage = self.stage;
        for (&(_, view), sample) in take.views.iter().zip(samples) {
            let Some(surroundings) = &sample.surroundings else { continue };
            let projection = stage.projection(view);
            let is_seen = |bulk: &Bulk| {
                let point = bulk.head.map_or(bulk.bounds.centre(), |head| head.centre);
                let is_other = |object: ObjectId| object != bulk.actor;
                projection.shows(point)
                    && projection.share(2.0 * bulk.bounds.radius(), point) >= MIN_SEEN_SHARE
                    && !stage.is_blocked_by_set(view.position, point, &is_other)
                    && !stage.is_blocked_by_moving(surroundings, [view.position, point], &is_other)
            };
            for bulk in &surroundings.actors {
                if self.unseen.contains(&bulk.actor) && is_seen(bulk) {
                    self.unseen.remove(&bulk.actor);
                }
            }
        }
    }
}

/// The neighbours of a shot that follows these takes.
fn after(takes: &[Take], neighbours: Neighbours) -> Neighbours {
    Neighbours {
        before: takes.last().map(Take::last),
        line: takes.last().and_then(|take| take.shot.line),
        ..neighbours
    }
}

/// Ends `take` with a move to the start of `next`: through the whole of it for the same subjects, and otherwise at its
/// end. Where the set is in the way, `next` gets a cut instead.
pub fn move_between(stage: &Stage, take: &mut Take, next: &mut Take) {
    let Source::Key(ease) = take.shot.source else { return };
    let length = take.shot.length();
    let seconds =
        if take.shot.subjects() == next.shot.subjects() { length } else { MOVE_SECONDS.min(length / 2.0) };
    let ends = [take.last(), next.first()];
    let moved = |&(t, view): &(f64, View)| {
        let progress = 1.0 - (take.shot.span.end - t) / seconds;
        (t, if progress > 0.0 { shifted(view, ends, ease.apply(progress.min(1.0))) } else { view })
    };
    let views = Vec::from_iter(take.views.iter().map(moved));
    let is_blocked =
        |pair: &[(f64, View)]| stage.is_blocked_by_set(pair[0].1.position, pair[1].1.position, &|_| true);
    if views.windows(2).any(is_blocked) {
        next.shot.is_cut = true;
    } else {
        take.views = views;
    }
}
