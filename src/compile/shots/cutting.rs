//! Decides what each automatic shot shows, as the grammar of film has it. Each shot has other choices for a tight room.

use std::ops::Range;

use super::events::{Event, Kind, Segment};
use super::shot::{Angle, Composition, Shot, Source, Subject};
use super::stage::Stage;
use crate::base::ids::ObjectId;
use crate::document::CameraMove;
use crate::document::ShotSize::{self, Close, Full, Medium, MediumClose, Wide};
use crate::json::Place;
use crate::scene::Verb;

/// People share a wide shot within this many of the main one's heights, any other shot within `TOGETHER`, and a shot
/// over a shoulder within `FACE_TO_FACE`.
const IN_SIGHT: f64 = 7.0;
const TOGETHER: f64 = 2.8;
const FACE_TO_FACE: f64 = 1.7;
/// The most people that a shot is framed for.
const MAX_GROUP: usize = 10;
/// The camera does not look over a head that is this many times the size of the speaker's.
const MAX_HEAD_RATIO: f64 = 1.6;
/// Nor does it if the sine of the slope between the two heads is this much.
const MAX_SLOPE: f64 = 0.27;
/// Someone who moves this share of their height during a line is followed in a wider shot.
const MIN_TRAVEL: f64 = 0.3;
/// A close shot of this many seconds pushes in.
const MIN_PUSH: f64 = 2.5;

#[derive(Clone, Copy)]
enum LineShot {
    Both,
    Over,
    Single(ShotSize),
}

/// The shots of an exchange, which tighten as it goes on. A long one starts again.
const EXCHANGE: [LineShot; 9] = {
    use LineShot::*;
    [
        Both,
        Over,
        Over,
        Single(MediumClose),
        Single(MediumClose),
        Single(Close),
        Single(Close),
        Over,
        Single(MediumClose),
    ]
};

/// It remembers how far the current exchange has gone, across any written shots.
pub struct Editor<'a> {
    stage: &'a Stage<'a>,
    /// Where messages point for a shot that has no beat.
    place: Place,
    /// When the script is over.
    end: f64,
    line: Option<[ObjectId; 2]>,
    /// The index in `EXCHANGE` of the next line's shot.
    progress: usize,
    /// The actor of the latest shot.
    latest: Option<ObjectId>,
}

impl<'a> Editor<'a> {
    pub fn new(stage: &'a Stage<'a>, place: Place, end: f64) -> Self {
        Self { stage, place, end, line: None, progress: 0, latest: None }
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
        shot.line = self.line;

        let mut cast = vec![who];
        cast.extend(segment.leads.iter().map(|event| event.who));
        let mut cast = self.near(cast, IN_SIGHT, &segment.span);
        let is_closing = segment.span.start > 0.0 && segment.span.end == self.end;
        shot.compositions = match main {
            Some(event) if is_closing && event.kind < Kind::Line && self.line.is_some() => {
                shot.movement = Some(CameraMove::Pull);
                cast.extend(self.line.into_iter().flatten());
                vec![
                    self.group(&self.near(cast, TOGETHER, &segment.span), Full, 0.0),
                    acting(who, Medium, 2.0),
                ]
            }
            Some(event) if segment.span.start > 0.0 => self.for_event(event, segment, &cast, partner),
            _ => self.establishing(&cast, &segment.span),
        };
        shot.compositions.extend([
            single(who, Medium, 3.5),
            single(who, MediumClose, 4.5),
            single(who, Close, 5.5),
        ]);

        let first = &shot.compositions[0];
        if first.size == Close && shot.length() >= MIN_PUSH {
            shot.movement = Some(CameraMove::Push);
        }
        if self.progress == 0 && first.subjects.len() > 1 && self.line.is_some() {
            self.progress = 1;
        }
        self.latest = Some(who);
        shot
    }

    /// Whom a line is for, or who is given a prop. A line without `to` is for the one who acts before or after it.
    fn partner(&self, event: &Event, next: Option<ObjectId>, span: &Range<f64>) -> Option<ObjectId> {
        let in_line = self.line.filter(|pair| pair.contains(&event.who)).into_iter().flatten();
        let mut others = Vec::from_iter(event.beat.to);
        if event.kind == Kind::Line {
            others.extend(in_line.chain(self.latest).chain(next));
        }
        let other = others.into_iter().find(|&other| other != event.who)?;
        self.near(vec![event.who, other], IN_SIGHT, span).get(1).copied()
    }

    /// A new partner starts a new exchange, and a walk ends one.
    fn follow_line(&mut self, main: Option<&Event>, partner: Option<ObjectId>, span: &Range<f64>) {
        let line = match main.zip(partner) {
            Some((event, partner)) if event.kind != Kind::Walk => {
                Some([event.who.min(partner), event.who.max(partner)])
            }
            _ => self.line.filter(|pair| !pair.iter().any(|&actor| self.travels(actor, span))),
        };
        if line != self.line {
            self.line = line;
            self.progress = 0;
        }
    }

    /// Shows where everyone is.
    fn establishing(&self, cast: &[ObjectId], span: &Range<f64>) -> Vec<Composition> {
        let everyone = self.near([cast, &self.stage.actors[..]].concat(), IN_SIGHT, span);
        let groups =
            [(&everyone[..], Wide, 0.0), (&everyone[..], Full, 1.0), (cast, Wide, 2.0), (cast, Full, 2.5)];
        groups.into_iter().map(|(actors, size, cost)| self.group(actors, size, cost)).collect()
    }

    fn for_event(
        &mut self,
        event: &Event,
        segment: &Segment,
        cast: &[ObjectId],
        partner: Option<ObjectId>,
    ) -> Vec<Composition> {
        let who = event.who;
        let span = &segment.span;
        let busy = Vec::from_iter(cast.iter().copied().chain(segment.events.iter().map(|event| event.who)));
        let busy = self.near(busy, TOGETHER, span);
        let is_moving = segment.events.iter().any(|event| {
            busy.contains(&event.who)
                && (matches!(event.beat.verb, Verb::Sit | Verb::Stand) || self.travels(event.who, span))
        });
        let size = if is_moving { Full } else { Medium };
        match event.kind {
            Kind::Handover => self.handover(event, cast, &busy),
            _ if cast.len() > 1 => vec![self.group(cast, size, 0.0), acting(who, size, 2.0)],
            Kind::Walk => self.walk(event, &busy),
            Kind::Line if self.travels(who, span) => vec![acting(who, Medium, 0.0), acting(who, Full, 0.4)],
            Kind::Line if busy.len() > 1 && is_moving => {
                vec![self.group(&busy, size, 0.0), single(who, Medium, 1.0)]
            }
            Kind::Line if busy.len() > 1 => vec![self.group(&busy, size, 0.0), single(who, MediumClose, 0.8)],
            Kind::Line => self.line_shot(event, segment, partner),
            Kind::Gesture | Kind::Move => {
                let mut choices = vec![acting(who, size, 0.3), acting(who, Full, 1.2)];
                if busy.len() > 1 {
                    choices.insert(0, self.group(&busy, size, 0.0));
                } else if let Some(pair) = self.line.filter(|pair| pair.contains(&who)) {
                    choices.push(self.group(
                        &self.near(vec![who, pair[0], pair[1]], FACE_TO_FACE, span),
                        size,
                        0.6,
                    ));
                }
                choices
            }
        }
    }

    /// `busy` are those nearby who do something at the same time.
    fn handover(&self, event: &Event, cast: &[ObjectId], busy: &[ObjectId]) -> Vec<Composition> {
        let with_prop = |actors: Vec<ObjectId>, size: ShotSize, cost: f64| {
            let mut composition = self.group(&actors, size, cost);
            composition.subjects.extend(event.beat.object.map(Subject::from));
            if let Angle::Chosen { off_front, .. } = &mut composition.angle {
                *off_front = 50.0;
            }
            composition
        };
        let mut actors = cast.to_vec();
        for other in event.beat.to.into_iter().chain(busy.iter().copied()) {
            if !actors.contains(&other) {
                actors.push(other);
            }
        }
        vec![
            with_prop(actors.clone(), Medium, 0.0),
            with_prop(actors, Full, 1.5),
            with_prop(vec![event.who], Medium, 2.5),
        ]
    }

    /// Someone who walks up to another is shown with them, if they are not far apart.
    fn walk(&self, event: &Event, busy: &[ObjectId]) -> Vec<Composition> {
        let goal = event.beat.to.or(event.beat.object).filter(|&goal| self.stage.objects[goal].is_actor());
        let mut actors = busy.to_vec();
        actors.extend(goal);
        let actors = self.near(actors, TOGETHER, &event.span);
        let mut choices =
            vec![acting(event.who, Full, 0.5), acting(event.who, Wide, 1.6), acting(event.who, Medium, 1.8)];
        if actors.len() > 1 {
            choices.insert(0, self.group(&actors, Full, 0.0));
        }
        choices
    }

    fn line_shot(&mut self, event: &Event, segment: &Segment, partner: Option<ObjectId>) -> Vec<Composition> {
        let who = event.who;
        let kind = EXCHANGE[self.progress % EXCHANGE.len()];
        self.progress += 1;
        if segment.events.iter().any(|event| event.who == who && event.kind <= Kind::Gesture) {
            return vec![acting(who, Medium, 0.0), acting(who, Full, 1.2)];
        }
        let is_within =
            |reach: f64| partner.filter(|&other| self.near(vec![who, other], reach, &segment.span).len() > 1);
        match (kind, is_within(TOGETHER), is_within(FACE_TO_FACE)) {
            (LineShot::Both, Some(other), _) => {
                vec![self.group(&[who, other], Medium, 0.0), single(who, Medium, 1.0)]
            }
            (LineShot::Over, _, Some(other)) if self.can_look_over(other, who, segment.span.start) => {
                vec![
                    Composition { over: Some(other), ..single(who, MediumClose, 0.0) },
                    single(who, Medium, 1.0),
                ]
            }
            (LineShot::Single(size), ..) => {
                vec![
                    single(who, size, 0.0),
                    single(who, if size == Close { MediumClose } else { Close }, 0.6),
                ]
            }
            _ => vec![single(who, Medium, 0.0), single(who, MediumClose, 0.5)],
        }
    }

    fn can_look_over(&self, listener: ObjectId, speaker: ObjectId, t: f64) -> bool {
        let surroundings = self.stage.surroundings(&self.stage.frame(t), &[listener, speaker]);
        let heads = surroundings.head_of(listener).zip(surroundings.head_of(speaker));
        self.stage.ortho.is_none()
            && heads.is_some_and(|(listener, speaker)| {
                let slope = (listener.centre - speaker.centre).normalize_or_zero().y.abs();
                listener.size < MAX_HEAD_RATIO * speaker.size && slope < MAX_SLOPE
            })
    }

    /// It favours the first one's face. A tall picture shows two people one behind the other.
    fn group(&self, actors: &[ObjectId], size: ShotSize, cost: f64) -> Composition {
        let off_line = if self.stage.aspect < 1.0 { 38.0 } else { 62.0 };
        Composition {
            angle: Angle::Chosen { off_front: 30.0, off_line },
            shows_action: true,
            ..Composition::new(actors.iter().copied(), size, cost)
        }
    }

    /// The first actor, and each other once if it is visible and stays within this many of the first's heights of it.
    fn near(&self, actors: Vec<ObjectId>, reach: f64, span: &Range<f64>) -> Vec<ObjectId> {
        let stage = self.stage;
        let mut near = vec![actors[0]];
        let reach = reach * stage.stature(actors[0], span.start);
        for &other in &actors[1..] {
            let is_near = |t: f64| stage.origin(other, t).distance(stage.origin(actors[0], t)) <= reach;
            if near.len() < MAX_GROUP
                && !near.contains(&other)
                && stage.is_visible(other, span.start.midpoint(span.end))
                && is_near(span.start)
                && is_near(span.end)
            {
                near.push(other);
            }
        }
        near
    }

    fn travels(&self, actor: ObjectId, span: &Range<f64>) -> bool {
        let [from, to] = [span.start, span.end].map(|t| self.stage.origin(actor, t));
        from.distance(to) > MIN_TRAVEL * self.stage.stature(actor, span.start)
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

fn single(who: ObjectId, size: ShotSize, cost: f64) -> Composition {
    Composition::new([who], size, cost)
}

fn acting(who: ObjectId, size: ShotSize, cost: f64) -> Composition {
    Composition {
        shows_action: true,
        angle: Angle::Chosen { off_front: 35.0, off_line: 90.0 },
        ..single(who, size, cost)
    }
}
