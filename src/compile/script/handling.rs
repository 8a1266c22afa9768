//! `take`, `put` and `give`.

use std::ops::Range;
use std::rc::Rc;

use glam::{DQuat, DVec3};
use serde_json::json;

use super::actor::{LayerKind, Posture};
use super::bend::{Bend, Reacher};
use super::body::{Human, side_index, yaw};
use super::clip_names::CARRY;
use super::director::{Director, Outcome, Task};
use super::gaze::Priority;
use super::movement::{across, bearing, turn_between, turn_seconds};
use super::names::Focus;
use super::props::Whereabouts;
use super::walking::{Arrival, Destination, Facing, NEARNESS_COST};
use crate::anim::Side;
use crate::base::diagnostic::{Finding, decimal};
use crate::base::ids::ObjectId;
use crate::compile::bake::top::top;
use crate::compile::edits::vector;
use crate::compile::route::Goal;
use crate::json::Place;
use crate::scene::Target;

/// The seconds that a hand takes to reach out or to come back, what a unit of effort adds, and how long it stays.
const REACH_SECONDS: f64 = 0.65;
const EFFORT_SECONDS: f64 = 0.3;
pub const HOLD_SECONDS: f64 = 0.24;
/// A prop may be this far out of reach, as a share of the actor's height. It slides the rest of the way.
const SLACK: f64 = 0.05;
/// A person's arm and trunk together, as a share of the height. A figure with less is allowed the difference as slack too.
const USUAL_REACH: f64 = 0.58;
/// The largest prop that is picked up, as a share of the actor's height.
const LARGEST: f64 = 0.7;
/// A seated actor reaches at most this many degrees round from its front.
const SEATED_ARC: f64 = 100.0;
/// The metres of walking that a unit of effort is worth, and each metre of shortfall.
const EFFORT_COST: f64 = 2.5;
const SHORTFALL_COST: f64 = 60.0;
/// What is put down stays this far from the edge and from other props, in metres, if there is room.
const MARGIN: f64 = 0.06;

/// One hand that reaches out to take a prop or to let go of it.
pub struct Grasp {
    pub actor: ObjectId,
    pub side: Side,
    pub prop: ObjectId,
    /// Where the prop's centre is when it changes hands, which is in the middle of `span`.
    pub at: DVec3,
    pub span: Range<f64>,
    /// For an actor that is seated, the index of its entry in the plan's sittings.
    pub sitting: Option<usize>,
    pub result: GraspResult,
    pub origin: Place,
}

pub enum GraspResult {
    /// With the prop's rotation in world space as it is then carried.
    Takes(DQuat),
    /// With the prop's rotation as it comes to rest.
    SetsDown(DQuat),
    HandsOver,
}

/// What one hand can do with one prop.
struct Grip {
    human: Rc<Human>,
    side: Side,
    /// From the wrist to the prop's centre, forward.
    reach: f64,
    slack: f64,
}

impl Grip {
    /// The bend that gets the prop's centre to `at`. `None` if none does.
    fn bend(&self, pelvis: DVec3, heading: f64, is_seated: bool, at: DVec3) -> Option<Bend> {
        let wrist = at - (at - pelvis).with_y(0.0).normalize_or_zero() * self.reach;
        let bend = Reacher::new(&self.human, self.side, pelvis, heading, is_seated).bend_to(wrist);
        (bend.shortfall <= self.slack).then_some(bend)
    }

    /// For an actor that stands on `spot` and faces `at`.
    fn cost(&self, spot: DVec3, at: DVec3) -> Option<f64> {
        let bend = self.bend(spot + DVec3::Y * self.human.pelvis_height, bearing(spot, at)?, false, at)?;
        let cramped = (self.easy_distance() - across(spot, at)).max(0.0);
        Some(EFFORT_COST * bend.effort + SHORTFALL_COST * bend.shortfall + NEARNESS_COST * cramped)
    }

    fn easy_distance(&self) -> f64 {
        0.65 * self.human.arm(self.side).length + self.reach
    }

    fn furthest(&self) -> f64 {
        let arm = self.human.arm(self.side);
        arm.shoulder.length() + arm.length + self.reach + self.slack
    }
}

/// How far the centre of a prop of this radius is held beyond the middle of the hand.
pub fn beyond_palm(radius: f64) -> f64 {
    0.55 * radius + 0.02
}

fn reach_seconds(effort: f64) -> f64 {
    2.0 * (REACH_SECONDS + EFFORT_SECONDS * effort) + HOLD_SECONDS
}

impl<'a> Director<'a> {
    pub(super) fn take(&mut self, task: &Task) -> Result<Outcome, Finding> {
        let prop = self.movable(task)?;
        let at = match self.props[&prop].last().1 {
            Whereabouts::Resting(centre) => centre,
            Whereabouts::HeldBy(holder) if holder == task.who => {
                return Err(self.cannot(task, "it has it already"));
            }
            Whereabouts::HeldBy(holder) => {
                return Err(self
                    .cannot(task, &format!("{} is holding it", self.name(holder)))
                    .help("have that actor `give` it"));
            }
        };
        let side = self.free_hand(task, task.who, prop)?;
        let (arrival, span) = self.get_within_reach(task, prop, side, at)?;
        let heading = self.placing(task.who, span.start).heading;
        let rotation = self.props[&prop].rotation;
        self.grasp(task, task.who, side, at, &span, GraspResult::Takes(rotation));
        self.props.entry(prop).and_modify(|prop| prop.rotation = yaw(-heading) * rotation);
        Ok(self.change_hands(prop, Whereabouts::HeldBy(task.who), arrival, &span))
    }

    pub(super) fn put(&mut self, task: &Task) -> Result<Outcome, Finding> {
        let prop = self.movable(task)?;
        let side = self.hand_with(task, prop)?;
        let at = self.resting_place(task, prop)? + DVec3::Y * self.props[&prop].half_height;
        let (arrival, span) = self.get_within_reach(task, prop, side, at)?;
        let rotation = yaw(self.placing(task.who, span.start).heading) * self.props[&prop].rotation;
        self.grasp(task, task.who, side, at, &span, GraspResult::SetsDown(rotation));
        self.props.entry(prop).and_modify(|prop| prop.rotation = rotation);
        Ok(self.change_hands(prop, Whereabouts::Resting(at), arrival, &span))
    }

    pub(super) fn give(&mut self, task: &Task) -> Result<Outcome, Finding> {
        let prop = self.movable(task)?;
        let (giver, Some(taker)) = (task.who, task.beat.to) else { return Ok(Outcome::until(task.start)) };
        let sides = [self.hand_with(task, prop)?, self.free_hand(task, taker, prop)?];
        if self.actors[taker].posture == Posture::Lying {
            return Err(self
                .cannot(task, &format!("{} is lying down", self.name(taker)))
                .help("have that actor `stand` first"));
        }
        let ready = task.start.max(self.actors[taker].free_at());
        let arrival = self.meet(task, taker, prop, sides, ready)?;
        let mut start = arrival.t.max(ready);
        if let Some(heading) = bearing(self.trunk(taker, start), self.trunk(giver, start))
            .filter(|_| self.can_turn(taker, ready))
        {
            let seconds = turn_seconds(turn_between(self.actors[taker].last().heading, heading));
            start = start.max(self.turn(taker, heading, ready.max(arrival.t - seconds), task));
        }
        let grips = [self.grip(giver, sides[0], prop), self.grip(taker, sides[1], prop)];
        let at = meeting_point(&grips, [self.pelvis(giver, start), self.pelvis(taker, start)]);
        let span = start..start + reach_seconds(0.3) * arrival.slowing;
        self.grasp(task, giver, sides[0], at, &span, GraspResult::HandsOver);
        let heading = self.placing(taker, start).heading;
        self.grasp(
            task,
            taker,
            sides[1],
            at,
            &span,
            GraspResult::Takes(yaw(heading) * self.props[&prop].rotation),
        );
        for (who, other) in [(giver, taker), (taker, giver)] {
            self.gaze_at_actor(
                who,
                other,
                arrival.walk.start.max(start - 2.0)..span.end + 1.0,
                Priority::Passing,
                task.place(),
            );
        }
        Ok(self.change_hands(prop, Whereabouts::HeldBy(taker), arrival, &span))
    }

    /// Brings the giver near enough to the taker, as that is at the time `ready`.
    fn meet(
        &mut self,
        task: &Task,
        taker: ObjectId,
        prop: ObjectId,
        sides: [Side; 2],
        ready: f64,
    ) -> Result<Arrival, Finding> {
        let (giver, seconds) = (task.who, reach_seconds(0.3));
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
        let is_clear = self.line_of_reach(prop, task.start);
        let cost = |spot: DVec3| {
            let shoulders =
                [spot + height, there].map(|pelvis| pelvis + DVec3::Y * giving.arms[0].shoulder.y);
            cost_from(spot + height, bearing(spot, there)?, false)
                .filter(|_| is_clear(shoulders[0], shoulders[1]))
        };
        let goal =
            Goal::Best { centre: there, within: grips[0].furthest() + grips[1].furthest(), cost: &cost };
        self.approach(task, Destination { goal: Some(goal), facing: Facing::Toward(there) }, seconds)
    }

    /// Gets the actor to where it can hold the prop at `at`. Gives the time in which its hand reaches out and comes back.
    fn get_within_reach(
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
        let usual = reach_seconds(if at.y - floor < 0.5 * human.pelvis_height { 1.5 } else { 0.3 });
        let arrival = if self.stays_put(who, at, task.start) && bend_at(self, task.start).is_some() {
            self.stay(task, usual)?
        } else {
            let is_clear = self.line_of_reach(prop, task.start);
            let shoulder = DVec3::Y * (human.pelvis_height + human.arm(side).shoulder.y);
            // From over the edge of a table, a short actor still gets at what lies on it.
            let from = |spot: DVec3| (spot + shoulder).with_y((spot + shoulder).y.max(at.y + MARGIN));
            let cost = |spot: DVec3| grip.cost(spot, at).filter(|_| is_clear(from(spot), at));
            let goal = Goal::Best { centre: at, within: grip.furthest(), cost: &cost };
            let arrival =
                self.approach(task, Destination { goal: Some(goal), facing: Facing::Toward(at) }, usual);
            arrival.map_err(|finding| self.out_of_reach(task, &grip, at, is_clear).unwrap_or(finding))?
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

    /// The error for a point that the actor can get to within sight of, and still not reach.
    fn out_of_reach(
        &mut self,
        task: &Task,
        grip: &Grip,
        at: DVec3,
        is_clear: impl Fn(DVec3, DVec3) -> bool,
    ) -> Option<Finding> {
        let actor = &self.actors[task.who];
        let cost = |spot: DVec3| {
            is_clear(spot.with_y(at.y + MARGIN), at).then_some(SHORTFALL_COST * spot.distance(at))
        };
        let goal = Goal::Best { centre: at, within: 2.0 * grip.furthest(), cost: &cost };
        let nearest =
            *self.navigator.route(actor.body.size, actor.last().position, goal, &[]).ok()?.last()?;
        let [up, away] = [at.y - nearest.y, across(nearest, at)].map(|metres| decimal(metres, 2));
        let cause = format!(
            "that is {up} m up and {away} m from the nearest place to stand, which is out of its reach"
        );
        grip.cost(nearest, at)
            .is_none()
            .then(|| self.cannot(task, &cause).help("move the place lower, or nearer to an edge"))
    }

    /// Whether the actor would rather reach for the point from where it is: it is seated or cannot move, and faces it.
    fn stays_put(&self, who: ObjectId, at: DVec3, t: f64) -> bool {
        let round = bearing(self.trunk(who, t), at)
            .map_or(0.0, |toward| turn_between(self.placing(who, t).heading, toward));
        (self.is_seated(who) || self.actors[who].is_bound.is_some()) && round.abs() < SEATED_ARC
    }

    fn stay(&self, task: &Task, seconds: f64) -> Result<Arrival, Finding> {
        let t = self.claim_body(task.who, task)?;
        Ok(Arrival { t, walk: t..t, slowing: task.slowing(seconds)? })
    }

    /// Whether nothing but the prop is between two points.
    fn line_of_reach(&self, prop: ObjectId, t: f64) -> impl Fn(DVec3, DVec3) -> bool + use<'a> {
        let (obstacles, frame) = (self.obstacles, crate::eval::Frame::unplanted(&self.table.objects, t));
        move |from, to| obstacles.hits(from, to - from, &frame, |object| object != prop).is_empty()
    }

    fn is_seated(&self, who: ObjectId) -> bool {
        matches!(self.actors[who].posture, Posture::Seated(_))
    }

    fn pelvis(&self, who: ObjectId, t: f64) -> DVec3 {
        let actor = &self.actors[who];
        match actor.posture {
            Posture::Seated(index) => self.sittings[index].pelvis,
            _ => {
                self.placing(who, t).position
                    + DVec3::Y * actor.body.human.as_ref().map_or(0.0, |human| human.pelvis_height)
            }
        }
    }

    fn grip(&self, who: ObjectId, side: Side, prop: ObjectId) -> Grip {
        let body = &self.actors[who].body;
        let human = body.human.clone().expect("it has hands");
        let reach = human.arm(side).palm.length() + beyond_palm(self.props[&prop].radius);
        let own_reach = human.arm(side).length + human.arm(side).shoulder.y;
        let slack = SLACK * body.size.height + (USUAL_REACH * body.size.height - own_reach).max(0.0);
        Grip { human, side, reach, slack }
    }

    /// The beat's prop, if the script may move it now.
    fn movable(&self, task: &Task) -> Result<ObjectId, Finding> {
        let prop = task.beat.prop.expect("the verb names a prop");
        let Some(known) = self.props.get(&prop) else {
            let cause = super::setup::why_fixed(self.table, prop).unwrap_or_default();
            return Err(self
                .cannot(task, cause)
                .help("a script moves only the scene's own props that rest or are in a hand"));
        };
        if known.last().0 > task.start {
            let cause =
                format!("it changes hands at {} s, after this beat starts", decimal(known.last().0, 2));
            return Err(self.cannot(task, &cause).help("remove `with` or `t`"));
        }
        Ok(prop)
    }

    fn hand_with(&self, task: &Task, prop: ObjectId) -> Result<Side, Finding> {
        self.actors[task.who].hand_with(prop).ok_or_else(|| match self.props[&prop].holder() {
            Some(holder) => self.cannot(task, &format!("{} is holding it", self.name(holder))),
            None => self.cannot(task, "it is not holding it").help("add a `take` before this beat"),
        })
    }

    /// The hand in which `who` is to get the prop.
    fn free_hand(&self, task: &Task, who: ObjectId, prop: ObjectId) -> Result<Side, Finding> {
        let (actor, name) = (&self.actors[who], self.name(who));
        let has_hand =
            |side: Side| actor.body.human.as_ref().is_some_and(|human| human.arm(side).can_reach());
        if !has_hand(Side::Right) && !has_hand(Side::Left) {
            let help = r#"an arm needs an upper arm, a forearm and a hand; `"skeleton": "auto"` gives a humanoid those"#;
            return Err(self.cannot(task, &format!("{name} has no hands")).help(help));
        }
        let size = 2.0 * self.props[&prop].radius.max(self.props[&prop].half_height);
        if size > LARGEST * actor.body.size.height {
            let cause = format!("it is {} m across, which is too large for {name}", decimal(size, 2));
            return Err(self.cannot(task, &cause).help("give the prop a smaller `height` or `scale`"));
        }
        let sides = task.beat.written.hand.map_or(vec![Side::Right, Side::Left], |side| vec![side]);
        sides.into_iter().find(|&side| has_hand(side) && actor.holds(side).is_none()).ok_or_else(|| {
            self.cannot(task, &format!("{name} has no free hand for it"))
                .help("`put` something down first, or change `hand`")
        })
    }

    /// The point that the bottom of a prop is put on.
    fn resting_place(&self, task: &Task, prop: ObjectId) -> Result<DVec3, Finding> {
        let (actor, radius) = (&self.actors[task.who], self.props[&prop].radius);
        let here = self.placing(task.who, task.start.max(actor.free_at()));
        let support = match task.beat.focus.as_ref().map(|focus| focus.target) {
            None => {
                return Ok(
                    here.position + yaw(here.heading) * DVec3::Z * (actor.body.size.radius + 0.15 + radius)
                );
            }
            Some(Target::Object(support)) => support,
            Some(target) => return Ok(self.locate(target, task.start)),
        };
        let name = self.name(support);
        if self.props.contains_key(&support) || self.table.objects[support].is_actor() {
            return Err(self
                .cannot(task, &format!("{name} does not stay where it is"))
                .help("use `give` for an actor"));
        }
        let surface =
            top(&self.table.objects, self.assets, support, &self.frame(task.start)).ok_or_else(|| {
                self.cannot(task, &format!("{name} has no face that looks up")).help("give `on` a point")
            })?;
        let taken: Vec<_> = self.props.values().filter(|other| other.holder().is_none()).collect();
        let room = radius + MARGIN;
        let from = self.trunk(task.who, here.t);
        let cost = |point: &DVec3| {
            let overlap = |other: &&super::props::Prop| {
                let centre = self.prop_centre(other, f64::INFINITY);
                if (centre.y - other.half_height - point.y).abs() < room {
                    (other.radius + room - across(centre, *point)).max(0.0)
                } else {
                    0.0
                }
            };
            // Away from the edge: the surface must go on beyond the point, on the side away from its middle.
            let beyond = *point + (*point - surface.middle).normalize_or_zero() * room;
            let overhang =
                surface.points.iter().map(|other| across(*other, beyond)).fold(f64::INFINITY, f64::min);
            let ahead = from + yaw(here.heading) * DVec3::Z * (actor.body.size.radius + room);
            across(ahead, *point)
                + 20.0 * ((overhang - 0.03).max(0.0) + taken.iter().map(overlap).sum::<f64>())
        };
        let step = surface.points.len().div_ceil(200).max(1);
        let costed = surface
            .points
            .iter()
            .step_by(step | 1)
            .chain([&surface.middle])
            .map(|point| (cost(point), *point));
        Ok(costed.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(surface.middle, |(_, point)| point))
    }

    fn grasp(
        &mut self,
        task: &Task,
        who: ObjectId,
        side: Side,
        at: DVec3,
        span: &Range<f64>,
        result: GraspResult,
    ) {
        let prop = task.beat.prop.expect("the verb names a prop");
        if matches!(result, GraspResult::Takes(_)) {
            self.actors[who].hands[side_index(side)] = Some((prop, span.start));
        } else {
            self.end_carrying(who, side, span.end, task.place());
        }
        let actor = &mut self.actors[who];
        let sitting = if let Posture::Seated(index) = actor.posture { Some(index) } else { None };
        actor.busy.push(span.clone());
        actor.engaged_until = span.end;
        self.grasps.push(Grasp {
            actor: who,
            side,
            prop,
            at,
            span: span.clone(),
            sitting,
            result,
            origin: task.place().clone(),
        });
    }

    /// Empties the hand, and has its arm held out for as long as it was full.
    pub(super) fn end_carrying(&mut self, who: ObjectId, side: Side, until: f64, origin: &Place) {
        let Some((_, since)) = self.actors[who].hands[side_index(side)].take() else { return };
        let Some(human) = &self.actors[who].body.human else { return };
        let fields = json!({"mask": self.bone_name(who, human.arm(side).root), "loop": true});
        self.actors[who].layer(LayerKind::Carry, CARRY, &(since..until), REACH_SECONDS, fields, origin);
    }

    fn change_hands(
        &mut self,
        prop: ObjectId,
        to: Whereabouts,
        arrival: Arrival,
        span: &Range<f64>,
    ) -> Outcome {
        let t = span.start.midpoint(span.end);
        self.props.entry(prop).and_modify(|prop| prop.history.push((t, to)));
        Outcome { end: span.end, walk: arrival.walk, handover: Some(t) }
    }
}

/// Where a prop passes between two actors with these pelvises: nearer to the shorter arm, and at a height that suits both.
fn meeting_point(grips: &[Grip; 2], pelvises: [DVec3; 2]) -> DVec3 {
    let arms = grips.each_ref().map(|grip| grip.human.arm(grip.side));
    let shoulders = [0, 1].map(|index| pelvises[index] + DVec3::Y * arms[index].shoulder.y);
    let point = shoulders[0].lerp(shoulders[1], arms[0].length / (arms[0].length + arms[1].length));
    point - DVec3::Y * 0.2 * (arms[0].length + arms[1].length)
}
