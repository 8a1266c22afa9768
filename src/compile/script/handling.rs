//! `take`, `put` and `give`.

use std::ops::Range;

use glam::{DQuat, DVec3};
use serde_json::json;

use super::actor::{LayerKind, Posture};
use super::body::{side_index, yaw};
use super::clip_names::CARRY;
use super::director::{Director, Outcome, Task};
use super::gaze::Priority;
use super::grip::meeting_point;
use super::movement::{bearing, turn_between, turn_seconds};
use super::props::Whereabouts;
use super::reaching::LEVEL_SECONDS;
use super::setup::why_fixed;
use super::walking::Arrival;
use crate::anim::Side;
use crate::base::diagnostic::{Finding, decimal};
use crate::base::ids::ObjectId;
use crate::json::Place;

/// The seconds in which an arm is raised to carry a prop.
const CARRY_FADE: f64 = 0.65;
/// A prop that is smaller than this every way, as a share of the actor's height, is held with the arm down.
const TINY: f64 = 0.04;
/// The largest prop that is picked up, as a share of the actor's height.
const LARGEST: f64 = 0.7;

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

impl Director<'_> {
    pub(super) fn take(&mut self, task: &Task) -> Result<Outcome, Finding> {
        let prop = self.movable(task)?;
        let at = match self.props[&prop].last().1 {
            Whereabouts::Resting(centre) => centre,
            Whereabouts::HeldBy(holder) if let Some(support) = self.props[&prop].support => {
                let cause =
                    format!("it is on {}, which {} is holding", self.name(support.prop), self.name(holder));
                return Err(self.cannot(task, &cause).help("`put` that down first"));
            }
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
        self.props.entry(prop).and_modify(|prop| prop.support = None);
        Ok(self.change_hands(prop, Whereabouts::HeldBy(task.who), yaw(-heading) * rotation, arrival, &span))
    }

    pub(super) fn put(&mut self, task: &Task) -> Result<Outcome, Finding> {
        let prop = self.movable(task)?;
        let side = self.hand_with(task, prop)?;
        let at = self.resting_place(task, prop)? + DVec3::Y * self.props[&prop].half_height;
        self.note_if_unsupported(task, at - DVec3::Y * self.props[&prop].half_height);
        let (arrival, span) = self.get_within_reach(task, prop, side, at)?;
        let rotation = yaw(self.placing(task.who, span.start).heading) * self.props[&prop].rotation;
        self.grasp(task, task.who, side, at, &span, GraspResult::SetsDown(rotation));
        Ok(self.change_hands(prop, Whereabouts::Resting(at), rotation, arrival, &span))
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
        let span = start..start + LEVEL_SECONDS * task.slowing(start, LEVEL_SECONDS)?;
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
        Ok(self.change_hands(prop, Whereabouts::HeldBy(taker), self.props[&prop].rotation, arrival, &span))
    }

    /// The beat's prop, if the script may move it now.
    fn movable(&self, task: &Task) -> Result<ObjectId, Finding> {
        let prop = task.prop();
        let Some(known) = self.props.get(&prop) else {
            let cause = why_fixed(self.table, &self.actors, prop).unwrap_or_default();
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
        let size = self.props[&prop].size();
        if size > LARGEST * actor.body.size.height {
            let cause = format!("it is {} m across, which is too large for {name}", decimal(size, 2));
            return Err(self.cannot(task, &cause).help("give the prop a smaller `height` or `scale`"));
        }
        let mut sides = task.beat.written.hand.map_or(vec![Side::Right, Side::Left], |side| vec![side]);
        sides.sort_by_key(|&side| actor.body.human.as_ref().is_some_and(|human| human.arm(side).is_armed));
        sides.into_iter().find(|&side| has_hand(side) && actor.holds(side).is_none()).ok_or_else(|| {
            self.cannot(task, &format!("{name} has no free hand for it"))
                .help("`put` something down first, or change `hand`")
        })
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
        let prop = task.prop();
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
        let Some((prop, since)) = self.actors[who].hands[side_index(side)].take() else { return };
        if self.props[&prop].size() < TINY * self.actors[who].body.size.height {
            return;
        }
        let Some(human) = &self.actors[who].body.human else { return };
        let fields = json!({"mask": self.bone_name(who, human.arm(side).root), "loop": true});
        self.actors[who].layer(LayerKind::Carry, CARRY, &(since..until), CARRY_FADE, fields, origin);
    }

    fn change_hands(
        &mut self,
        prop: ObjectId,
        to: Whereabouts,
        rotation: DQuat,
        arrival: Arrival,
        span: &Range<f64>,
    ) -> Outcome {
        let t = span.start.midpoint(span.end);
        self.move_prop(prop, t, to, rotation);
        Outcome { end: span.end, walk: arrival.walk, handover: Some(t) }
    }
}
