//! `go` and `face`, and the way to wherever another verb needs the actor to be.

use std::ops::Range;

use glam::DVec3;
use serde_json::json;

use super::actor::Posture;
use super::clip_names::WALK;
use super::director::{Director, Outcome, Task};
use super::gaze::Priority;
use super::movement::{Movement, across, bearing, turn_between};
use crate::base::diagnostic::Finding;
use crate::base::ids::ObjectId;
use crate::base::math::{Bounds, inverse};
use crate::compile::route::{Disc, Goal, NoRoute};
use crate::scene::Target;

/// The speed of a life-size figure whose clip has no stride, in metres a second.
const USUAL_SPEED: f64 = 1.2;
/// A walk that is slower than this share of that speed is played faster, by up to this factor.
const LEAST_WALKING_SHARE: f64 = 0.8;
const MOST_HURRY: f64 = 1.8;
/// The seconds in which a walk takes over from standing, and gives way to it.
const WALK_FADE: f64 = 0.35;
const STOP_FADE: f64 = 0.45;
/// The gap that a life-size figure leaves between itself and a prop that it goes to, and an actor, in metres.
const GAP_TO_PROP: f64 = 0.2;
const GAP_TO_ACTOR: f64 = 0.55;
/// How much further off it may stop, in metres, and how many metres it would walk to be a metre nearer.
const FURTHEST_STOP: f64 = 1.6;
pub const NEARNESS_COST: f64 = 8.0;
/// The metres that it would walk to be a metre nearer to the middle of a prop's side.
const CORNER_COST: f64 = 1.5;
/// How often a route is bent round someone who is moving, before the actor waits instead.
const DETOURS: usize = 5;

#[derive(Clone, Copy)]
pub enum Facing {
    Onward,
    Heading(f64),
    Toward(DVec3),
}

#[derive(Clone, Copy)]
pub struct Destination<'a> {
    /// `None` to stay on the spot.
    pub goal: Option<Goal<'a>>,
    pub facing: Facing,
}

pub struct Arrival {
    pub t: f64,
    pub walk: Range<f64>,
    /// See [`Task::slowing`].
    pub slowing: f64,
}

impl Director<'_> {
    pub(super) fn go(&mut self, task: &Task) -> Result<Outcome, Finding> {
        let Some(focus) = &task.beat.focus else { return Ok(Outcome::until(task.start)) };
        // Someone who is on their way is met where they stop.
        let settled = focus
            .target
            .object()
            .and_then(|other| self.actors.get(other))
            .map_or(0.0, |other| other.free_at());
        let t = task.start.max(settled);
        let centre = self.locate(focus.target, t);
        let arrival = match focus.target {
            Target::Object(object) | Target::Bone { object, .. } => {
                let object = self.props.get(&object).and_then(|prop| prop.holder()).unwrap_or(object);
                let (within, cost) = self.cost_of_stopping_by(object, task.who, t);
                let goal = Goal::Best { centre, within, cost: &cost };
                self.approach(task, Destination { goal: Some(goal), facing: Facing::Toward(centre) }, 0.0)?
            }
            _ => self.approach(
                task,
                Destination { goal: Some(Goal::Point(centre)), facing: Facing::Onward },
                0.0,
            )?,
        };
        if let Target::Object(_) = focus.target {
            self.gaze(
                task.who,
                focus,
                (arrival.t - 1.2).max(task.start)..arrival.t + 1.0,
                Priority::Passing,
                task.place(),
            );
        }
        Ok(Outcome { end: arrival.t, walk: arrival.walk, handover: None })
    }

    /// How far from the object's centre the actor may stop, and what each place to stop at costs.
    fn cost_of_stopping_by(
        &self,
        object: ObjectId,
        who: ObjectId,
        t: f64,
    ) -> (f64, impl Fn(DVec3) -> Option<f64> + use<>) {
        let body = &self.actors[who].body;
        let (furthest, height) = (body.scaled(FURTHEST_STOP), body.size.height);
        let frame = self.frame(t);
        let mut to_world = frame.model_to_world(object);
        let mut bounds = frame.posed_bounds(object, self.assets).unwrap_or(Bounds::at(DVec3::ZERO));
        let mut ideal = body.ahead + body.scaled(GAP_TO_PROP);
        let mut front = None;
        let middle = if let Some(other) = self.actors.get(object) {
            ideal = body.ahead + other.body.ahead + body.scaled(GAP_TO_ACTOR);
            front = (other.posture != Posture::Standing).then(|| self.placing(object, t).heading);
            Some(self.trunk(object, t))
        } else {
            self.props.get(&object).map(|prop| self.prop_centre(prop, t))
        };
        if let Some(middle) = middle {
            (to_world, bounds) = (glam::DAffine3::IDENTITY, Bounds::at(middle));
        }
        let (to_model, world_bounds) = (inverse(to_world).unwrap_or_default(), bounds.transformed(to_world));
        let cost = move |spot: DVec3| {
            let nearest =
                to_world.transform_point3(to_model.transform_point3(spot).clamp(bounds.min, bounds.max));
            let gap = across(spot, nearest);
            let is_on_its_storey = (-1.2 * height..0.3 * height).contains(&(spot.y - world_bounds.min.y));
            let round = front
                .zip(bearing(nearest, spot))
                .map_or(0.0, |(front, to_spot)| turn_between(front, to_spot).abs());
            (is_on_its_storey && gap > 0.0 && gap < ideal + furthest).then_some(
                NEARNESS_COST * (gap - ideal).abs()
                    + CORNER_COST * across(nearest, world_bounds.centre())
                    + (round - 50.0).max(0.0) / 25.0,
            )
        };
        (across(world_bounds.min, world_bounds.max) / 2.0 + ideal + furthest, cost)
    }

    pub(super) fn face(&mut self, task: &Task) -> Result<Outcome, Finding> {
        let Some(focus) = &task.beat.focus else { return Ok(Outcome::until(task.start)) };
        if matches!(self.actors[task.who].posture, Posture::Seated(_)) {
            return Ok(self.look(task));
        }
        let facing = Facing::Toward(self.locate(focus.target, task.start));
        let arrival = self.approach(task, Destination { goal: None, facing }, 0.0)?;
        // The head leads the body.
        self.gaze(task.who, focus, task.start..arrival.t + 0.6, Priority::Passing, task.place());
        Ok(Outcome::until(arrival.t))
    }

    /// Gets the actor to its feet and to the destination. `after` is the seconds that the beat needs once it is there.
    pub(super) fn approach(
        &mut self,
        task: &Task,
        destination: Destination,
        after: f64,
    ) -> Result<Arrival, Finding> {
        let who = task.who;
        let start = self.claim_body(who, task)?;
        if let Some(cause) = self.actors[who].why_immobile {
            return Err(self.cannot(task, cause).help("remove that, and let the script move the actor"));
        }
        let rising = self.seconds_to_rise(who);
        let mut discs = self.discs(who, start);
        let standing_still = discs.len();
        let mut wait = 0.0;
        loop {
            let is_first_try = discs.len() == standing_still;
            let movement = match self.movement(task, destination, &discs) {
                Err(finding) if is_first_try => return Err(finding),
                movement => movement.ok(),
            };
            let mut obstacle = None;
            if let Some(movement) = movement {
                let slowing = task.slowing(start, wait + rising + movement.seconds + after)?;
                let keys = movement.keys(start + (wait + rising) * slowing, slowing);
                obstacle = self.collision(who, &keys);
                if obstacle.is_none() {
                    let risen = self.rise(who, start + wait * slowing, slowing, task.place());
                    return Ok(self.walk(task, &movement, risen, slowing));
                }
            }
            let all_still = self.actors.iter().map(|actor| actor.free_at()).fold(start, f64::max) - start;
            match obstacle {
                Some(disc) if discs.len() < standing_still + DETOURS => discs.push(disc),
                _ if wait < all_still => {
                    discs.truncate(standing_still);
                    wait = (wait + 1.0).max(2.0 * wait).min(all_still);
                }
                _ => {
                    let other =
                        discs.last().filter(|_| !is_first_try).or(obstacle.as_ref()).map(|disc| disc.object);
                    return Err(self.no_route(task, NoRoute::Blocked(Vec::from_iter(other))));
                }
            }
        }
    }

    fn movement(
        &mut self,
        task: &Task,
        destination: Destination,
        discs: &[Disc],
    ) -> Result<Movement, Finding> {
        let actor = &self.actors[task.who];
        let (from, size) = (actor.last(), actor.body.size);
        let points = match destination.goal {
            Some(goal) => self
                .navigator
                .route(size, from.position, goal, discs)
                .map_err(|cause| self.no_route(task, cause))?,
            None => vec![from.position],
        };
        let last_heading = match destination.facing {
            Facing::Onward => None,
            Facing::Heading(heading) => Some(heading),
            Facing::Toward(point) => bearing(points[points.len() - 1], point),
        };
        let pace = if points.len() > 1 { self.pace(task) } else { None };
        let usual = self.actors[task.who].body.scaled(USUAL_SPEED);
        let least = if gait(task) == WALK { LEAST_WALKING_SHARE * usual } else { 0.0 };
        let speed = pace.map_or(usual, |pace| least.clamp(pace, MOST_HURRY * pace));
        Ok(Movement::new(points, from.heading, last_heading, speed, size.radius))
    }

    fn pace(&self, task: &Task) -> Option<f64> {
        let actor = &self.actors[task.who];
        actor.clips.get(gait(task))?.pace(&self.table.objects[task.who], &actor.body)
    }

    fn walk(&mut self, task: &Task, movement: &Movement, start: f64, slowing: f64) -> Arrival {
        let walk = start + movement.walk_start * slowing..start + movement.walk_end * slowing;
        let speed = if movement.is_walked && self.pace(task).is_some() { json!("auto") } else { json!(1) };
        let actor = &mut self.actors[task.who];
        actor.follow(movement.keys(start, slowing), task.place());
        if movement.is_walked {
            let fields = json!({"speed": speed, "loop": true, "rootMotion": false});
            actor.play(gait(task), walk.start, WALK_FADE * slowing.min(1.0), fields, task.place());
            actor.idle(walk.end - STOP_FADE * slowing.min(1.0), STOP_FADE * slowing.min(1.0), task.place());
        }
        actor.engaged_until = start + movement.seconds * slowing;
        let t = actor.engaged_until;
        Arrival { t, walk: if movement.is_walked { walk } else { t..t }, slowing }
    }

    /// Turns an actor that stands idle to a heading, of its own accord. Gives the time at which it has turned.
    pub(super) fn turn(&mut self, who: ObjectId, heading: f64, start: f64, task: &Task) -> f64 {
        let actor = &mut self.actors[who];
        let from = actor.last();
        let movement =
            Movement::new(vec![from.position], from.heading, Some(heading), 1.0, actor.body.size.radius);
        actor.follow(movement.keys(start, 1.0), task.place());
        start + movement.seconds
    }

    pub(super) fn can_turn(&self, who: ObjectId, t: f64) -> bool {
        let actor = &self.actors[who];
        actor.why_immobile.is_none() && actor.posture == Posture::Standing && actor.free_at() <= t + 1e-3
    }
}

fn gait<'a>(task: &'a Task) -> &'a str {
    task.beat.written.gait.as_ref().map_or(WALK, |gait| &gait.value)
}
