//! Brings an actor to where its hand gets to a prop, or to another actor's hand.

use std::ops::Range;

use glam::DVec3;

use super::actor::Posture;
use super::director::{Director, Task};
use super::gaze::Priority;
use super::grip::{CLEARANCE, EFFORT_COST, Grip, SHORTFALL_COST, meeting_point};
use super::movement::{across, bearing, turn_between};
use super::names::Focus;
use super::walking::{Arrival, Destination, Facing, NEARNESS_COST};
use crate::anim::Side;
use crate::base::diagnostic::{Finding, decimal};
use crate::base::ids::ObjectId;
use crate::compile::edits::vector;
use crate::compile::route::{Goal, NoRoute};
use crate::eval::Frame;
use crate::scene::Target;

/// The seconds that a hand takes to reach out and come back, and to do so from near the floor.
pub const LEVEL_SECONDS: f64 = 1.72;
const LOW_SECONDS: f64 = 2.44;
/// An actor reaches from where it stands if that costs less than this many metres of walking.
const NOT_WORTH_MOVING: f64 = 2.0;
/// A seated actor reaches at most this many degrees round from its front.
const SEATED_ARC: f64 = 100.0;

impl<'a> Director<'a> {
    /// Brings the giver near enough to the taker, as that is at the time `ready`.
    pub(super) fn meet(
        &mut self,
        task: &Task,
        taker: ObjectId,
        prop: ObjectId,
        sides: [Side; 2],
        ready: f64,
    ) -> Result<Arrival, Finding> {
        let (giver, seconds) = (task.who, LEVEL_SECONDS);
        let (there, heading) = (self.pelvis(taker, ready), self.placing(taker, ready).heading);
        let (taker_turns, is_taker_seated) = (self.can_turn(taker, ready), self.is_seated(taker));
        let grips = [self.grip(giver, sides[0], prop), self.grip(taker, sides[1], prop)];
        let giving = &grips[0].human;
        let closest = 1.1 * (self.actors[giver].body.size.radius + self.actors[taker].body.size.radius);
        let cost_from = |pelvis: DVec3, own_heading: f64, is_seated: bool| {
            let at = meeting_point(&grips, [pelvis, there]);
            let toward = bearing(there, pelvis)?;
            let round = if taker_turns { 0.0 } else { turn_between(heading, toward).abs() };
            let bends = [
                grips[0].bend(pelvis, own_heading, is_seated, at)?,
                grips[1].bend(there, if taker_turns { toward } else { heading }, is_taker_seated, at)?,
            ];
            let ideal = closest.max(grips[0].easy_distance() + grips[1].easy_distance());
            let strain: f64 =
                bends.iter().map(|bend| EFFORT_COST * bend.effort + SHORTFALL_COST * bend.shortfall).sum();
            (round < SEATED_ARC)
                .then_some(strain + NEARNESS_COST * (ideal - across(pelvis, there)).max(0.0) + round / 40.0)
        };
        let (here, own_heading) = (self.pelvis(giver, ready), self.placing(giver, ready).heading);
        if self.stays_put(giver, there, ready)
            && cost_from(here, own_heading, self.is_seated(giver)).is_some()
        {
            return self.stay(task, seconds);
        }
        let height = DVec3::Y * giving.pelvis_height;
        let in_the_way = self.in_the_way(task);
        let cost = |spot: DVec3| {
            let shoulders =
                [spot + height, there].map(|pelvis| pelvis + DVec3::Y * giving.arms[0].shoulder.y);
            cost_from(spot + height, bearing(spot, there)?, false)
                .filter(|_| in_the_way(shoulders[0], shoulders[1]).is_none())
        };
        let goal =
            Goal::Best { centre: there, within: grips[0].furthest() + grips[1].furthest(), cost: &cost };
        self.approach(task, Destination { goal: Some(goal), facing: Facing::Toward(there) }, seconds)
    }

    /// Gets the actor to where it can hold the prop at `at`. Gives the time in which its hand reaches out and comes back.
    pub(super) fn get_within_reach(
        &mut self,
        task: &Task,
        prop: ObjectId,
        side: Side,
        at: DVec3,
    ) -> Result<(Arrival, Range<f64>), Finding> {
        let who = task.who;
        let grip = self.grip(who, side, prop);
        let human = &grip.human;
        let bend_at = |director: &Self, t: f64| {
            grip.bend(director.pelvis(who, t), director.placing(who, t).heading, director.is_seated(who), at)
        };
        let floor = self.placing(who, task.start).position.y;
        let usual = if at.y - floor < 0.5 * human.pelvis_height { LOW_SECONDS } else { LEVEL_SECONDS };
        let arrival = if self.stays_put(who, at, task.start) && bend_at(self, task.start).is_some() {
            self.stay(task, usual)?
        } else {
            let in_the_way = self.in_the_way(task);
            let cost = |spot: DVec3| {
                grip.cost(spot, at).filter(|_| in_the_way(grip.shoulder_over(spot, at), at).is_none())
            };
            // A route would not end between a chair and its table, where the actor may well be.
            let is_near_enough =
                cost(self.actors[who].last().position).is_some_and(|cost| cost < NOT_WORTH_MOVING);
            let goal =
                (!is_near_enough).then_some(Goal::Best { centre: at, within: grip.furthest(), cost: &cost });
            let arrival = self.approach(task, Destination { goal, facing: Facing::Toward(at) }, usual);
            arrival.map_err(|finding| self.why_unreachable(task, &grip, at).unwrap_or(finding))?
        };
        let focus = Focus { target: Target::Point(at), json: vector(at) };
        let span = arrival.t..arrival.t + usual * arrival.slowing;
        self.gaze(
            who,
            &focus,
            (span.start - 0.9).max(task.start)..span.end - 0.5 * arrival.slowing,
            Priority::Action,
            task.place(),
        );
        Ok((arrival, span))
    }

    /// Why the actor found no place from which to reach a point, if the way there is not the cause.
    fn why_unreachable(&mut self, task: &Task, grip: &Grip, at: DVec3) -> Option<Finding> {
        let actor = &self.actors[task.who];
        let cost = |spot: DVec3| Some(SHORTFALL_COST * spot.distance(at));
        let goal = Goal::Best { centre: at, within: 2.0 * grip.furthest(), cost: &cost };
        let nearest =
            *self.navigator.route(actor.body.size, actor.last().position, goal, &[]).ok()?.last()?;
        if let Some(obstacle) = self.in_the_way(task)(grip.shoulder_over(nearest, at), at) {
            return Some(self.no_route(task, NoRoute::Blocked(vec![obstacle])));
        }
        let [up, away] = [at.y - nearest.y, across(nearest, at)].map(|metres| decimal(metres, 2));
        let cause = format!(
            "that is {up} m up and {away} m from the nearest place to stand, which is out of its reach"
        );
        grip.cost(nearest, at)
            .is_none()
            .then(|| self.cannot(task, &cause).help("move the place lower, or nearer to an edge"))
    }

    /// Gives what is between a shoulder and the prop, if its centre is at a point. What touches the prop does not count.
    fn in_the_way(&self, task: &Task) -> impl Fn(DVec3, DVec3) -> Option<ObjectId> + use<'a> {
        let (obstacles, frame) = (self.obstacles, Frame::unplanted(&self.table.objects, task.start));
        let clearance = self.props[&task.prop()].size() / 2.0 + CLEARANCE;
        move |from, to| {
            let ray = (to - from).clamp_length_max((from.distance(to) - clearance).max(0.0));
            Some(obstacles.hits(from, ray, &frame, |_| true).first()?.object)
        }
    }

    /// Whether the actor would rather reach for the point from where it is: it is seated or cannot move, and faces it.
    fn stays_put(&self, who: ObjectId, at: DVec3, t: f64) -> bool {
        let round = self.degrees_round(who, at, t);
        (self.is_seated(who) || self.actors[who].why_immobile.is_some()) && round.abs() < SEATED_ARC
    }

    fn stay(&self, task: &Task, seconds: f64) -> Result<Arrival, Finding> {
        let t = self.claim_body(task.who, task)?;
        Ok(Arrival { t, walk: t..t, slowing: task.slowing(t, seconds)? })
    }

    fn is_seated(&self, who: ObjectId) -> bool {
        matches!(self.actors[who].posture, Posture::Seated(_))
    }

    pub(super) fn pelvis(&self, who: ObjectId, t: f64) -> DVec3 {
        let actor = &self.actors[who];
        match actor.posture {
            Posture::Seated(index) => self.sittings[index].pelvis,
            _ => {
                self.placing(who, t).position
                    + DVec3::Y * actor.body.human.as_ref().map_or(0.0, |human| human.pelvis_height)
            }
        }
    }
}
