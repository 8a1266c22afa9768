//! `sit` and `stand`, and getting up before anything that needs the actor on its feet.

use std::ops::Range;

use glam::DVec3;
use serde_json::json;

use super::actor::Posture;
use super::clip_names::{GET_UP, SIT, SIT_DOWN, STAND_UP};
use super::director::{Director, Outcome, Task};
use super::movement::{Placing, across, bearing};
use super::seat::{self, Seat};
use super::walking::{Destination, Facing};
use crate::base::diagnostic::{Code, Finding, decimal};
use crate::base::ids::ObjectId;
use crate::compile::edits::rounded;
use crate::compile::route::Goal;
use crate::json::Place;

/// The seconds in which one clip of sitting takes over from the one before.
const FADE: f64 = 0.25;
/// The hips are this share of the thigh's length behind the seat's edge, or half of `USUAL_DEPTH` if that is more.
const THIGH_ON_SEAT: f64 = 0.62;
const USUAL_DEPTH: f64 = 0.28;
/// The least and the most that a life-size figure stands in front of the edge, in metres.
const STANDING_GAP: [f64; 2] = [0.14, 0.24];
/// The lowest and the highest seat, as shares of the actor's height.
const SEAT_HEIGHTS: [f64; 2] = [0.04, 0.6];
/// Neighbours on a bench are this many times their radii together apart.
const ELBOW_ROOM: f64 = 1.02;

/// One stay on a seat.
pub struct Sitting {
    pub actor: ObjectId,
    pub seat: ObjectId,
    /// Where the point between the hip joints comes to rest.
    pub pelvis: DVec3,
    /// `None` if the actor starts the film seated, and if it ends it so.
    pub down: Option<Range<f64>>,
    pub up: Option<Range<f64>>,
    pub origin: Place,
}

/// A place on a seat, and the place in front of it on which the actor's feet stay.
struct Spot {
    pelvis: DVec3,
    feet: DVec3,
    heading: f64,
}

impl Director<'_> {
    pub(super) fn sit(&mut self, task: &Task) -> Result<Outcome, Finding> {
        let (who, Some(prop)) = (task.who, task.beat.prop) else { return Ok(Outcome::until(task.start)) };
        if matches!(self.actors[who].posture, Posture::Seated(index) if self.sittings[index].seat == prop) {
            return Ok(Outcome::until(task.start));
        }
        let spot = self.spot(who, prop, task.start)?;
        let seconds = self.seconds_of(who, SIT_DOWN);
        let destination =
            Destination { goal: Some(Goal::Point(spot.feet)), facing: Facing::Heading(spot.heading) };
        let arrival = self.approach(task, destination, seconds)?;
        let down = arrival.t..arrival.t + seconds * arrival.slowing;
        let actor = &mut self.actors[who];
        let fade = FADE * arrival.slowing.min(1.0);
        actor.play(SIT_DOWN, down.start, fade, once(arrival.slowing), task.place());
        actor.play(SIT, down.end - fade, fade, json!({"loop": true}), task.place());
        actor.busy.push(down.clone());
        actor.engaged_until = down.end;
        self.be_seated(who, prop, spot.pelvis, Some(down.clone()), task.place());
        Ok(Outcome { end: down.end, walk: arrival.walk, handover: None })
    }

    pub(super) fn start_seated(
        &mut self,
        who: ObjectId,
        prop: ObjectId,
        origin: &Place,
    ) -> Result<(), Finding> {
        if let Some(cause) = self.actors[who].why_immobile {
            return Err(self.cannot_sit(who, prop, cause).help("remove that, or `sit`"));
        }
        let spot = self.spot(who, prop, 0.0)?;
        let actor = &mut self.actors[who];
        actor.track = vec![Placing { t: 0.0, position: spot.feet, heading: spot.heading }];
        actor.moved_by = Some(origin.clone());
        actor.play(SIT, 0.0, 0.0, json!({"loop": true}), origin);
        self.be_seated(who, prop, spot.pelvis, None, origin);
        Ok(())
    }

    fn be_seated(
        &mut self,
        who: ObjectId,
        seat: ObjectId,
        pelvis: DVec3,
        down: Option<Range<f64>>,
        origin: &Place,
    ) {
        let actor = &mut self.actors[who];
        let offset = pelvis - actor.last().position;
        let above_pelvis =
            actor.body.eye_height - actor.body.human.as_ref().map_or(0.0, |human| human.pelvis_height);
        let since = down.as_ref().map_or(0.0, |down| down.start.midpoint(down.end));
        actor.stances.push((since, offset.with_y(0.0), offset.y + above_pelvis));
        actor.posture = Posture::Seated(self.sittings.len());
        self.sittings.push(Sitting { actor: who, seat, pelvis, down, up: None, origin: origin.clone() });
    }

    fn cannot_sit(&self, who: ObjectId, prop: ObjectId, cause: &str) -> Finding {
        Finding::error(
            Code::CannotAct,
            format!("{} cannot sit on {}: {cause}", self.name(who), self.name(prop)),
        )
    }

    fn spot(&self, who: ObjectId, prop: ObjectId, t: f64) -> Result<Spot, Finding> {
        let cannot = |cause: &str| self.cannot_sit(who, prop, cause);
        let actor = &self.actors[who];
        let Some(human) = actor.body.human.as_ref().filter(|_| actor.clips.get(SIT).is_some()) else {
            return Err(cannot("it is not a humanoid")
                .help(r#"give a bare mesh `"skeleton": "auto"`, or play a clip with `do`"#));
        };
        if self.can_move(prop) {
            return Err(cannot("a seat must be a prop that stays where it is"));
        }
        let frame = self.frame(t);
        let help = r#"give the prop a `seat`, such as {"at": [0, 0.45, 0]}"#;
        let seat = seat::find(prop, self.table.sources[prop].written.seat.as_ref(), &frame, self.assets)
            .ok_or_else(|| cannot("it has no face that looks up").help(help))?;
        let wanted = (THIGH_ON_SEAT * human.thigh_length).max(USUAL_DEPTH / 2.0);
        let setback = wanted.min((seat.depth - 1.5 * human.seat_flesh).max(seat.depth / 2.0));
        let middle = seat.at.unwrap_or(seat.edge - seat.front * setback);
        let surface = self.free_place(who, prop, &seat, middle, t).map_err(|other| {
            cannot(&format!("{} is sitting there", self.name(other)))
                .help("have that actor `stand` and `go` first")
        })?;

        let setback = (seat.edge - surface).dot(seat.front);
        let travel = actor
            .clips
            .get(SIT)
            .map_or(0.0, |sit| -sit.effect(&self.table.objects[who], &actor.body).hips[0].z);
        let [least, most] =
            STANDING_GAP.map(|gap| actor.body.scaled(gap).max(gap / 0.3 * actor.body.size.radius));
        let feet = surface + seat.front * (setback + (travel - setback).clamp(least, most));
        let base = frame
            .posed_bounds(prop, self.assets)
            .map_or(0.0, |bounds| bounds.transformed(frame.model_to_world(prop)).min.y);
        let floors = self.obstacles.column(feet, &frame, |object| object != prop);
        let floor =
            floors.iter().rfind(|(y, face)| face.is_front && *y < surface.y - 0.02).map_or(base, |&(y, _)| y);
        let [lowest, highest] = SEAT_HEIGHTS.map(|share| share * actor.body.size.height);
        if !(lowest..=highest).contains(&(surface.y - floor)) {
            let [height, lowest, highest] =
                [surface.y - floor, lowest, highest].map(|metres| decimal(metres, 2));
            let cause =
                format!("its seat is {height} m high, and this actor needs one from {lowest} to {highest} m");
            return Err(cannot(&cause).help(format!("change the prop's `height` or `scale`; or {help}")));
        }
        let [from, to] = [feet, surface].map(|point| point.with_y(surface.y + actor.body.size.height / 3.0));
        if let Some(hit) = self.obstacles.hits(from, to - from, &frame, |object| object != prop).first() {
            return Err(cannot(&format!("{} is in the way", self.name(hit.object)))
                .help(format!("turn or move the prop; or {help}")));
        }
        Ok(Spot {
            pelvis: surface + DVec3::Y * human.seat_flesh,
            feet: feet.with_y(floor),
            heading: bearing(DVec3::ZERO, seat.front).unwrap_or(0.0),
        })
    }

    /// The place along the seat that is nearest to the actor and has room. If none has, whoever is in the way.
    fn free_place(
        &self,
        who: ObjectId,
        prop: ObjectId,
        seat: &Seat,
        middle: DVec3,
        t: f64,
    ) -> Result<DVec3, ObjectId> {
        let radius = self.actors[who].body.size.radius;
        let is_there = |sitting: &&Sitting| {
            sitting.actor != who && sitting.seat == prop && sitting.up.as_ref().is_none_or(|up| up.end > t)
        };
        let sitters: Vec<_> = self.sittings.iter().filter(is_there).collect();
        let count =
            if seat.at.is_some() { 1.0 } else { (seat.width / (2.0 * radius)).floor().clamp(1.0, 64.0) };
        let along = |place: u32| {
            middle + DVec3::Y.cross(seat.front) * seat.width * ((f64::from(place) + 0.5) / count - 0.5)
        };
        let has_room = |place: &DVec3| {
            let room = |other: &Sitting| (radius + self.actors[other.actor].body.size.radius) / ELBOW_ROOM;
            sitters.iter().all(|other| across(other.pelvis, *place) > 0.9 * room(other))
        };
        let from = self.actors[who].last().position;
        let nearest = (0..count as u32)
            .map(along)
            .filter(has_room)
            .min_by(|a, b| across(*a, from).total_cmp(&across(*b, from)));
        nearest.ok_or_else(|| sitters[0].actor)
    }

    pub(super) fn stand(&mut self, task: &Task) -> Result<Outcome, Finding> {
        let seconds = self.seconds_to_rise(task.who);
        if seconds == 0.0 {
            return Ok(Outcome::until(task.start));
        }
        let start = self.claim_body(task.who, task)?;
        Ok(Outcome::until(self.rise(task.who, start, task.slowing(start, seconds)?, task.place())))
    }

    fn seconds_of(&self, who: ObjectId, clip: &str) -> f64 {
        self.actors[who].clips.get(clip).map_or(0.0, |clip| clip.clip.duration).max(2.0 * FADE)
    }

    pub(super) fn seconds_to_rise(&self, who: ObjectId) -> f64 {
        match self.actors[who].posture {
            Posture::Standing => 0.0,
            Posture::Seated(_) => self.seconds_of(who, STAND_UP),
            Posture::Lying => self.seconds_of(who, self.actors[who].undoes.as_deref().unwrap_or(GET_UP)),
        }
    }

    /// Gets a seated or lying actor to its feet. Gives the time at which it stands.
    pub(super) fn rise(&mut self, who: ObjectId, start: f64, slowing: f64, origin: &Place) -> f64 {
        let span = start..start + self.seconds_to_rise(who) * slowing;
        let clip = match self.actors[who].posture {
            Posture::Standing => return start,
            Posture::Seated(index) => {
                self.sittings[index].up = Some(span.clone());
                STAND_UP
            }
            Posture::Lying => {
                self.look_again(who, span.end);
                GET_UP
            }
        };
        let actor = &mut self.actors[who];
        let fade = FADE * slowing.min(1.0);
        match actor.undoes.take() {
            Some(fall) => {
                let length = actor.clips.get(&fall).map_or(0.0, |fall| fall.clip.duration);
                let backward = json!({"loop": false, "offset": rounded(length), "speed": rounded(-length / (span.end - start))});
                actor.play(&fall, start, fade, backward, origin);
            }
            None => actor.play(clip, start, fade, once(slowing), origin),
        }
        actor.idle(span.end - fade, fade, origin);
        actor.stances.push((start.midpoint(span.end), DVec3::ZERO, actor.body.eye_height));
        (actor.posture, actor.engaged_until) = (Posture::Standing, span.end);
        actor.busy.push(span.clone());
        span.end
    }
}

fn once(slowing: f64) -> serde_json::Value {
    json!({"loop": false, "speed": rounded(1.0 / slowing)})
}
