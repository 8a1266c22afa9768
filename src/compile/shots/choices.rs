//! The ways to frame each automatic shot, as the grammar of film has it. The later ones are for a tight room.

use std::ops::Range;

use super::events::{Event, Kind, Segment};
use super::groups::{FACE_TO_FACE, IN_SIGHT, TOGETHER};
use super::shot::{Angle, Composition, Subject};
use super::stage::Stage;
use crate::base::ids::ObjectId;
use crate::document::ShotSize::{self, Close, Full, Medium, MediumClose, Wide};
use crate::scene::Verb;

/// The camera does not look over a head that is this many times the size of the speaker's.
const MAX_HEAD_RATIO: f64 = 1.6;
/// Nor does it if the sine of the slope between the two heads is this much.
const MAX_SLOPE: f64 = 0.27;
/// What is pointed at is shown if it is at most this many times as large as the one who points.
const MAX_TARGET: f64 = 1.5;
/// The cost of leaving it out.
const TARGET_UNSEEN: f64 = 2.0;
/// The cost of taking in someone who has no part in the action.
const WITH_NEIGHBOUR: f64 = 0.7;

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
pub struct Choices<'a> {
    pub stage: &'a Stage<'a>,
    /// The two people of the exchange, in order of id.
    pub line: Option<[ObjectId; 2]>,
    /// The index in `EXCHANGE` of the next line's shot.
    pub progress: usize,
}

impl Choices<'_> {
    /// Shows where everyone is.
    pub fn establishing(&self, cast: &[ObjectId], span: &Range<f64>) -> Vec<Composition> {
        let everyone = self.stage.nearby([cast, &self.stage.actors[..]].concat(), IN_SIGHT, span);
        let groups =
            [(&everyone[..], Wide, 0.0), (&everyone[..], Full, 1.0), (cast, Wide, 2.0), (cast, Full, 2.5)];
        groups.into_iter().map(|(actors, size, cost)| self.group(actors, size, cost)).collect()
    }

    /// Both people of an exchange, in full.
    pub fn closing(&self, cast: &[ObjectId], span: &Range<f64>) -> Vec<Composition> {
        let actors = Vec::from_iter(cast.iter().copied().chain(self.line.into_iter().flatten()));
        vec![self.group(&self.stage.nearby(actors, TOGETHER, span), Full, 0.0), acting(cast[0], Medium, 2.0)]
    }

    pub fn for_event(
        &mut self,
        event: &Event,
        segment: &Segment,
        cast: &[ObjectId],
        partner: Option<ObjectId>,
    ) -> Vec<Composition> {
        let mut choices = self.for_action(event, segment, cast, partner);
        choices.extend(self.with_neighbour(&choices[0], &segment.span));
        if event.kind != Kind::Handover
            && let Some(pointing) = self.pointing(cast, segment)
        {
            for choice in &mut choices {
                choice.cost += TARGET_UNSEEN;
            }
            choices.insert(0, pointing);
        }
        choices
    }

    /// Takes in someone whom a shot of one person's action might cut in half.
    fn with_neighbour(&self, choice: &Composition, span: &Range<f64>) -> Option<Composition> {
        let who = choice.subjects[0].object;
        let other = self.stage.neighbour(who, span.end)?;
        let reach = if choice.size >= Full { TOGETHER } else { FACE_TO_FACE };
        let is_wanted = choice.shows_action
            && !choice.subjects.contains(&other.into())
            && self.stage.nearby(vec![who, other], reach, span).len() > 1;
        let mut wider = self.group(&[], choice.size, choice.cost + WITH_NEIGHBOUR);
        wider.subjects.extend(choice.subjects.iter().copied().chain([Subject::from(other)]));
        is_wanted.then_some(wider)
    }

    /// The cast with what one of them points at, if that is near and not too large.
    fn pointing(&self, cast: &[ObjectId], segment: &Segment) -> Option<Composition> {
        let span = &segment.span;
        let is_pointing = |event: &&&Event| event.beat.verb == Verb::Point && cast.contains(&event.who);
        let event = segment.events.iter().find(is_pointing)?;
        let target = event.beat.object.filter(|target| !cast.contains(target))?;
        let [size, height] = [target, event.who].map(|object| self.stage.stature(object, span.start));
        if size > MAX_TARGET * height || self.stage.nearby(vec![event.who, target], TOGETHER, span).len() < 2
        {
            return None;
        }
        let mut composition = self.group(&[cast, &[target][..]].concat(), Medium, 0.0);
        if let Angle::Chosen { off_front, .. } = &mut composition.angle {
            *off_front = 60.0;
        }
        Some(composition)
    }

    fn for_action(
        &mut self,
        event: &Event,
        segment: &Segment,
        cast: &[ObjectId],
        partner: Option<ObjectId>,
    ) -> Vec<Composition> {
        let who = event.who;
        let span = &segment.span;
        let busy = Vec::from_iter(cast.iter().copied().chain(segment.events.iter().map(|event| event.who)));
        let busy = self.stage.nearby(busy, TOGETHER, span);
        let is_moving = segment.events.iter().any(|event| {
            busy.contains(&event.who)
                && (matches!(event.beat.verb, Verb::Sit | Verb::Stand) || self.stage.travels(event.who, span))
        });
        let size = if is_moving { Full } else { Medium };
        match event.kind {
            Kind::Handover => self.handover(event, cast, &busy),
            _ if cast.len() > 1 => vec![self.group(cast, size, 0.0), acting(who, size, 2.0)],
            Kind::Staying => vec![acting(who, Medium, 0.0), acting(who, Full, 0.8)],
            Kind::Walk => self.walk(event, &busy),
            Kind::Line if self.stage.travels(who, span) => {
                vec![acting(who, Medium, 0.0), acting(who, Full, 0.4)]
            }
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
                        &self.stage.nearby(vec![who, pair[0], pair[1]], FACE_TO_FACE, span),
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
        let actors = self.stage.nearby(actors, TOGETHER, &event.span);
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
        let is_near =
            |&other: &ObjectId| self.stage.nearby(vec![who, other], FACE_TO_FACE, &segment.span).len() > 1;
        match (kind, partner.filter(is_near)) {
            (LineShot::Both, Some(other)) => {
                vec![self.group(&[who, other], Medium, 0.0), single(who, Medium, 1.0)]
            }
            (LineShot::Over, Some(other)) if self.can_look_over(other, who, segment.span.start) => {
                vec![
                    Composition { over: Some(other), ..single(who, MediumClose, 0.0) },
                    single(who, Medium, 1.0),
                ]
            }
            (LineShot::Single(size), _) => {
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
}

/// For when there is no room for any other choice.
pub fn last_resorts(who: ObjectId) -> [Composition; 3] {
    [single(who, Medium, 3.5), single(who, MediumClose, 4.5), single(who, Close, 5.5)]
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
