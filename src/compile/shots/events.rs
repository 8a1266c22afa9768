//! Decides when to cut: divides a stretch of a script into segments, each about the events that matter most in it.

use std::ops::Range;

use super::exits;
use super::stage::Stage;
use crate::base::ids::ObjectId;
use crate::scene::{Beat, Verb};

/// A handover is shown from this many seconds before it, and until this many after.
const HANDOVER: [f64; 2] = [1.1, 0.9];
/// A pause of this many seconds gets a shot of its own, once the shot before has held for `HOLD` seconds of it.
const LONG_PAUSE: f64 = 3.5;
const HOLD: f64 = 1.0;
/// A move of fewer seconds than this is part of the handover beside it.
const SHORT_MOVE: f64 = 1.8;
/// One person's lines and gestures share a shot until it is this many seconds long.
const MAX_JOINED: f64 = 6.0;
/// A segment of more seconds than this is cut into equal parts that are not.
const MAX_SEGMENT: f64 = 9.0;
/// It has at most this many parts. The last then takes all that is left.
const MAX_PARTS: usize = 8;
/// A walk does not take the camera from someone else's gesture of up to this many seconds.
const SHORT_GESTURE: f64 = 3.0;
/// The opening shot is this many seconds long, unless its segment would then be left with under `MIN_REST`.
const OPENING: f64 = 2.5;
const MIN_REST: f64 = 2.0;
/// After a line of `LONG_LINE` seconds, the cut to the next speaker comes this early, to show them listening.
const EARLY_CUT: f64 = 0.7;
const LONG_LINE: f64 = 4.0;
/// A segment that is too short may take this share of the next.
const MAX_BORROWED: f64 = 0.25;

/// From the least important to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Staying behind while someone leaves. The beat is that of the one who leaves.
    Staying,
    /// Turning, sitting, standing or reaching.
    Move,
    Gesture,
    Walk,
    Line,
    Handover,
}

#[derive(Clone)]
pub struct Event<'a> {
    pub kind: Kind,
    pub who: ObjectId,
    pub span: Range<f64>,
    pub beat: &'a Beat,
}

#[derive(Clone)]
pub struct Segment<'a> {
    pub span: Range<f64>,
    /// The events that matter most at some time in it. Empty in a pause.
    pub leads: Vec<&'a Event<'a>>,
    /// All that happen in it. Both lists may repeat an event.
    pub events: Vec<&'a Event<'a>>,
}

/// In order of their starts. What a hidden actor does is left out.
pub fn of<'a>(stage: &Stage, beats: &'a [Beat]) -> Vec<Event<'a>> {
    let mut events = Vec::new();
    let exits = exits::of(stage, beats);
    for (index, beat) in beats.iter().enumerate() {
        let Some(who) = beat.who else { continue };
        let kind = match beat.verb {
            Verb::Look | Verb::Wait | Verb::Shot => continue,
            Verb::Say => Kind::Line,
            Verb::Do | Verb::Point => Kind::Gesture,
            Verb::Go | Verb::Face | Verb::Sit | Verb::Stand | Verb::Take | Verb::Put | Verb::Give => {
                Kind::Move
            }
        };
        let mut add = |kind: Kind, span: Range<f64>| {
            if !span.is_empty() && stage.is_visible(who, span.start.midpoint(span.end)) {
                events.push(Event { kind, who, span, beat });
            }
        };
        let exit = exits.get(&index);
        let end = exit.map_or(beat.span.end, |exit| exit.t);
        add(kind, beat.span.start..end);
        add(Kind::Walk, beat.walk.start..beat.walk.end.min(end));
        if let Some(t) = beat.handover {
            add(Kind::Handover, (t - HANDOVER[0]).max(beat.span.start)..(t + HANDOVER[1]).min(beat.span.end));
        }
        if let Some(exit) = exit {
            events.push(Event { kind: Kind::Staying, who: exit.stayer, span: end..beat.span.end, beat });
        }
    }
    let by_start = |a: &Event, b: &Event| a.span.start.total_cmp(&b.span.start).then(a.kind.cmp(&b.kind));
    events.sort_by(by_start);
    let_gestures_finish(&mut events);
    events.sort_by(by_start);
    events
}

/// A walk that starts during someone else's short gesture, and outlasts it, counts from the gesture's end.
fn let_gestures_finish(events: &mut [Event]) {
    let mut gesture = None;
    for event in events {
        match (event.kind, gesture) {
            (Kind::Gesture, _) if event.span.end - event.span.start <= SHORT_GESTURE => {
                gesture = Some((event.who, event.span.end));
            }
            (Kind::Walk, Some((who, end))) if who != event.who && event.span.contains(&end) => {
                event.span.start = end;
            }
            _ => {}
        }
    }
}

/// They cover `span`, and each is at least `shortest` seconds long if `span` is.
pub fn segments<'a>(events: &'a [Event<'a>], span: Range<f64>, shortest: f64) -> Vec<Segment<'a>> {
    let is_opening = span.start == 0.0;
    let mut segments = lengthened(joined(by_lead(events, span)), shortest);
    if is_opening
        && let Some(first) = segments.first_mut()
        && first.length() >= OPENING.max(shortest) + MIN_REST.max(shortest)
    {
        let rest = first.split_off(OPENING.max(shortest));
        segments.insert(1, rest);
    }
    cut_early(&mut segments);
    segments.into_iter().flat_map(|segment| in_parts(segment, shortest)).collect()
}

impl Segment<'_> {
    pub fn length(&self) -> f64 {
        self.span.end - self.span.start
    }

    fn append(&mut self, next: Self) {
        self.span.end = next.span.end;
        self.leads.extend(next.leads);
        self.events.extend(next.events);
    }

    fn split_off(&mut self, t: f64) -> Self {
        let within = |span: Range<f64>| {
            let is_within = |event: &&&Event| event.span.start < span.end && span.start < event.span.end;
            let events = self.events.iter().filter(is_within).copied().collect();
            let leads = self.leads.iter().filter(is_within).copied().collect();
            Self { span, leads, events }
        };
        let [first, rest] = [self.span.start..t, t..self.span.end].map(within);
        *self = first;
        rest
    }

    /// The one actor that it is about, if there is just one.
    fn only_actor(&self) -> Option<ObjectId> {
        let who = self.leads.first()?.who;
        self.leads.iter().all(|event| event.who == who).then_some(who)
    }

    fn is_all(&self, kinds: &[Kind]) -> bool {
        self.leads.iter().all(|event| kinds.contains(&event.kind))
    }

    fn ends_with(&self, kind: Kind) -> bool {
        self.leads.last().is_some_and(|event| event.kind == kind)
    }

    /// Whether the next segment goes on with the same action.
    fn runs_into(&self, next: &Self) -> bool {
        const MOVES: [Kind; 2] = [Kind::Move, Kind::Walk];
        const TALK: [Kind; 2] = [Kind::Line, Kind::Gesture];
        let is_short_move = |segment: &Self| segment.is_all(&MOVES) && segment.length() < SHORT_MOVE;
        let is_same_beat =
            self.leads.last().zip(next.leads.first()).is_some_and(|(a, b)| std::ptr::eq(a.beat, b.beat));
        self.only_actor().is_some()
            && self.only_actor() == next.only_actor()
            && (self.is_all(&MOVES) && next.is_all(&MOVES)
                || self.is_all(&TALK)
                    && next.is_all(&TALK)
                    && (is_same_beat || next.span.end - self.span.start <= MAX_JOINED)
                || is_short_move(self) && next.ends_with(Kind::Handover)
                || is_same_beat && is_short_move(next))
    }
}

/// A segment for each stretch in which one event leads, or none goes on.
fn by_lead<'a>(events: &'a [Event<'a>], span: Range<f64>) -> Vec<Segment<'a>> {
    let begun = &events[..events.partition_point(|event| event.span.start < span.end)];
    let events = Vec::from_iter(begun.iter().filter(|event| event.span.end > span.start));
    let mut edges = vec![span.start, span.end];
    edges.extend(
        events.iter().flat_map(|event| [event.span.start, event.span.end]).filter(|t| span.contains(t)),
    );
    edges.sort_by(f64::total_cmp);
    edges.dedup();

    let mut waiting = events.into_iter().peekable();
    let mut active: Vec<&Event> = Vec::new();
    let mut segments: Vec<Segment> = Vec::new();
    for pair in edges.windows(2) {
        while let Some(event) = waiting.next_if(|event| event.span.start <= pair[0]) {
            active.push(event);
        }
        active.retain(|event| event.span.end > pair[0]);
        let lead = active.iter().copied().max_by_key(|event| event.kind);
        let segment = Segment { span: pair[0]..pair[1], leads: Vec::from_iter(lead), events: active.clone() };
        match (segments.last_mut(), lead) {
            (Some(last), Some(lead)) if last.leads.last().is_some_and(|&other| std::ptr::eq(other, lead)) => {
                last.append(segment)
            }
            _ => segments.push(segment),
        }
    }
    segments
}

/// Joins short pauses, and actions that run on, to the segments before them.
fn joined(segments: Vec<Segment>) -> Vec<Segment> {
    let mut joined: Vec<Segment> = Vec::new();
    for mut segment in segments {
        let is_pause = segment.leads.is_empty();
        match joined.last_mut() {
            Some(last) if is_pause && segment.length() < LONG_PAUSE || last.runs_into(&segment) => {
                last.append(segment)
            }
            Some(last) if is_pause => {
                last.span.end += HOLD;
                segment.span.start = last.span.end;
                joined.push(segment);
            }
            _ => joined.push(segment),
        }
    }
    joined
}

/// A segment that is too short borrows from the next, or else shares a shot with a neighbour.
fn lengthened(segments: Vec<Segment>, shortest: f64) -> Vec<Segment> {
    let mut long: Vec<Segment> = Vec::new();
    let mut rest = segments.into_iter().peekable();
    while let Some(mut segment) = rest.next() {
        let is_part_of_last = long
            .last()
            .is_some_and(|last| last.only_actor().is_some() && last.only_actor() == segment.only_actor());
        while segment.length() < shortest
            && !is_part_of_last
            && let Some(next) = rest.peek_mut()
        {
            let lack = shortest - segment.length();
            if lack < shortest / 2.0 && lack <= MAX_BORROWED * next.length() {
                // A hair more, so that rounding leaves it long enough.
                segment.span.end += lack + 1e-9;
                next.span.start = segment.span.end;
            } else if let Some(next) = rest.next() {
                segment.append(next);
            }
        }
        match long.last_mut() {
            Some(last) if segment.length() < shortest => last.append(segment),
            _ => long.push(segment),
        }
    }
    long
}

fn cut_early(segments: &mut [Segment]) {
    for index in 1..segments.len() {
        let (line, reply) = (&segments[index - 1], &segments[index]);
        let is_reply = reply.leads.first().is_some_and(|event| event.kind == Kind::Line)
            && reply.only_actor() != line.only_actor();
        let is_long = |event: &&Event| event.span.end - event.span.start.max(line.span.start) >= LONG_LINE;
        if is_reply && line.ends_with(Kind::Line) && line.leads.last().is_some_and(is_long) {
            segments[index - 1].span.end -= EARLY_CUT;
            segments[index].span.start = segments[index - 1].span.end;
        }
    }
}

fn in_parts(mut segment: Segment, shortest: f64) -> Vec<Segment> {
    let mut parts = Vec::new();
    let count = if segment.leads.is_empty() {
        1.0
    } else {
        (segment.length() / MAX_SEGMENT.max(2.0 * shortest)).ceil()
    };
    let length = segment.length() / count;
    for _ in 1..(count as usize).min(MAX_PARTS) {
        let rest = segment.split_off(segment.span.start + length);
        parts.push(std::mem::replace(&mut segment, rest));
    }
    parts.push(segment);
    parts
}
