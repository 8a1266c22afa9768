//! Makes a shot of each automatic segment, and keeps track of who is dealing with whom.

use std::ops::Range;

use super::choices::{Choices, last_resorts};
use super::events::{Event, Kind, Segment};
use super::groups::IN_SIGHT;
use super::shot::{Shot, Source};
use super::stage::Stage;
use crate::base::ids::ObjectId;
use crate::document::{CameraMove, ShotSize};
use crate::json::Place;

/// A close shot of this many seconds pushes in.
const MIN_PUSH: f64 = 2.5;
/// Two people keep their line until one of them walks this many of their own heights.
const MAX_STEP_AWAY: f64 = 1.0;

pub struct Editor<'a> {
    stage: &'a Stage<'a>,
    /// Where messages point for a shot that has no beat.
    place: Place,
    /// When the script is over.
    end: f64,
    choices: Choices<'a>,
    /// The actor of the latest shot.
    latest: Option<ObjectId>,
}

impl<'a> Editor<'a> {
    pub fn new(stage: &'a Stage<'a>, place: Place, end: f64) -> Self {
        Self { stage, place, end, choices: Choices { stage, line: None, progress: 0 }, latest: None }
    }

    /// A shot for each segment. The stage must have an actor.
    pub fn shots(&mut self, segments: &[Segment]) -> Vec<Shot> {
        let mut shots: Vec<Shot> = Vec::new();
        for (index, segment) in segments.iter().enumerate() {
            let next = segments[index + 1..].iter().find_map(main_event).map(|event| event.who);
            let shot = self.shot(segment, next);
            // The shot that leads into an exchange settles the side that it is seen from.
            if let Some(before) = shots.last_mut()
                && before.line.is_none()
            {
                before.line = shot.line;
                before.is_before_exchange = true;
            }
            shots.push(shot);
        }
        shots
    }

    /// `next` is the actor of the next event.
    fn shot(&mut self, segment: &Segment, next: Option<ObjectId>) -> Shot {
        let main = main_event(segment);
        let who = main.map(|event| event.who).or(self.latest).or(next).unwrap_or(self.stage.actors[0]);
        let place = main.map_or(&self.place, |event| &event.beat.place).clone();
        let mut shot = Shot::new(segment.span.clone(), Vec::new(), Source::Automatic, place);
        shot.speakers = speakers(segment);
        let partner = main.and_then(|event| self.partner(event, next, &segment.span));
        self.follow_line(main, partner, &segment.span);
        shot.line = self.choices.line;

        let mut cast = vec![who];
        cast.extend(segment.leads.iter().map(|event| event.who));
        let cast = self.stage.nearby(cast, IN_SIGHT, &segment.span);
        let is_closing = segment.span.start > 0.0 && segment.span.end == self.end && shot.line.is_some();
        shot.compositions = match main {
            Some(event) if is_closing && (Kind::Move..Kind::Line).contains(&event.kind) => {
                shot.movement = Some(CameraMove::Pull);
                self.choices.closing(&cast, &segment.span)
            }
            Some(event) if segment.span.start > 0.0 => self.choices.for_event(event, segment, &cast, partner),
            _ => self.choices.establishing(&cast, &segment.span),
        };
        shot.compositions.extend(last_resorts(who));

        let first = &shot.compositions[0];
        if first.size == ShotSize::Close && shot.length() >= MIN_PUSH {
            shot.movement = Some(CameraMove::Push);
        }
        if self.choices.progress == 0 && first.subjects.len() > 1 && self.choices.line.is_some() {
            self.choices.progress = 1;
        }
        self.latest = Some(who);
        shot
    }

    /// Whom a line is for, or who is given a prop. A line without `to` is for the one who acts before or after it.
    fn partner(&self, event: &Event, next: Option<ObjectId>, span: &Range<f64>) -> Option<ObjectId> {
        let in_line = self.choices.line.filter(|pair| pair.contains(&event.who)).into_iter().flatten();
        let mut others = Vec::from_iter(event.beat.to);
        if event.kind == Kind::Line {
            others.extend(in_line.chain(self.latest).chain(next));
        }
        let other = others.into_iter().find(|&other| other != event.who)?;
        self.stage.nearby(vec![event.who, other], IN_SIGHT, span).get(1).copied()
    }

    /// A new partner starts a new exchange, and so does a walk. The line outlasts a few steps.
    fn follow_line(&mut self, main: Option<&Event>, partner: Option<ObjectId>, span: &Range<f64>) {
        let stage = self.stage;
        let walks = |pair: [ObjectId; 2]| pair.iter().any(|&actor| stage.travels(actor, span));
        let stays =
            |pair: &[ObjectId; 2]| pair.iter().all(|&actor| stage.travel(actor, span) <= MAX_STEP_AWAY);
        let line = match main.zip(partner) {
            Some((event, partner)) if event.kind != Kind::Walk => {
                Some([event.who.min(partner), event.who.max(partner)])
            }
            _ => self.choices.line.filter(stays),
        };
        if line != self.choices.line || partner.is_none() && line.is_some_and(walks) {
            self.choices.line = line;
            self.choices.progress = 0;
        }
    }
}

/// The most important of its leading events, and of those the longest in it.
fn main_event<'a>(segment: &Segment<'a>) -> Option<&'a Event<'a>> {
    let length =
        |event: &Event| event.span.end.min(segment.span.end) - event.span.start.max(segment.span.start);
    segment.leads.iter().copied().max_by(|a, b| a.kind.cmp(&b.kind).then(length(a).total_cmp(&length(b))))
}

fn speakers(segment: &Segment) -> Vec<(ObjectId, Range<f64>)> {
    let lines = segment.leads.iter().filter(|event| event.kind == Kind::Line);
    let mut speakers = Vec::from_iter(lines.map(|event| (event.who, event.span.clone())));
    speakers.dedup();
    speakers
}
