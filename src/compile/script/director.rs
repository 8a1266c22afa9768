//! Takes the beats in order, and works out when each happens and where everyone is.
//!
//! The verbs are planned in `walking`, `sitting`, `handling`, `playing`, `gestures` and `gaze`. They need no pose but those of single
//! clips. What depends on the whole pose at some moment is left as a [`Sitting`] or a [`Grasp`], for `fit`.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use glam::DVec3;

use super::actor::Actor;
use super::handling::Grasp;
use super::movement::Placing;
use super::names::LinkedBeat;
use super::props::Prop;
use super::sitting::Sitting;
use super::times::BeatTimes;
use crate::base::diagnostic::{Code, Finding, decimal, quoted};
use crate::base::ids::{BoneId, ObjectId, TiVec};
use crate::base::limits;
use crate::base::math::yaw_of;
use crate::compile::edits::{Edits, rounded};
use crate::compile::object_table::ObjectTable;
use crate::compile::route::Navigator;
use crate::document;
use crate::draw::Assets;
use crate::eval::{Frame, Raycaster};
use crate::json::Place;
use crate::scene::{Beat, Target, Verb};

/// The least share of its natural length that `for` may leave to an action.
const FASTEST: f64 = 0.2;

pub type Failure = (Finding, Place);

/// One beat as it is planned.
pub struct Task<'a> {
    pub beat: &'a LinkedBeat<'a>,
    pub who: ObjectId,
    pub start: f64,
    /// It is only a first step of the beat, which `for` does not stretch.
    pub is_step: bool,
}

impl Task<'_> {
    pub fn place(&self) -> &Place {
        &self.beat.written.place
    }

    pub fn fixed_length(&self) -> Option<f64> {
        Some(self.beat.written.length.as_ref().filter(|_| !self.is_step)?.value)
    }

    /// How many times as long as is natural the rest of the beat takes from `start` on, to fill its `for`.
    pub fn slowing(&self, start: f64, natural: f64) -> Result<f64, Finding> {
        let Some(length) = self.fixed_length().filter(|_| natural > 0.0) else {
            return check_time(start + natural).map(|()| 1.0);
        };
        let left = self.start + length - start;
        if left < FASTEST * natural {
            let needed = decimal(start - self.start + natural, 1);
            let message = format!("this beat needs about {needed} s, so `for` cannot be {length}");
            return Err(Finding::error(Code::CannotAct, message).help("raise `for`, or leave it out"));
        }
        Ok(left / natural)
    }

    pub fn prop(&self) -> ObjectId {
        self.beat.prop.expect("the verb names a prop")
    }
}

fn check_time(t: f64) -> Result<(), Finding> {
    if t <= limits::SCRIPT_SECONDS {
        return Ok(());
    }
    let message = format!("this beat would end after the limit of {} s for a script", limits::SCRIPT_SECONDS);
    Err(Finding::error(Code::Limit, message).help("times are in seconds, and distances in metres"))
}

/// What came of a beat.
pub struct Outcome {
    pub end: f64,
    pub walk: Range<f64>,
    pub handover: Option<f64>,
}

impl Outcome {
    pub fn until(end: f64) -> Self {
        Self { end, walk: end..end, handover: None }
    }
}

pub struct Director<'a> {
    pub table: &'a ObjectTable<'a>,
    pub assets: &'a Arc<Assets>,
    pub navigator: Navigator<'a>,
    /// Of all that a hand cannot reach through.
    pub obstacles: &'a Raycaster<'a>,
    pub actors: TiVec<ObjectId, Actor>,
    /// The props that are taken, put or given.
    pub props: BTreeMap<ObjectId, Prop>,
    pub sittings: Vec<Sitting>,
    pub grasps: Vec<Grasp>,
    pub edits: &'a mut Edits,
    /// About beats that can be done, but were probably not meant.
    pub notes: Vec<(Finding, Place)>,
}

impl Director<'_> {
    /// `line_seconds` has the length of each beat that has `say`.
    pub fn run(
        &mut self,
        script: &[document::Beat],
        beats: &[LinkedBeat],
        line_seconds: &[f64],
        times: &mut BeatTimes,
    ) -> Result<Vec<Beat>, Failure> {
        let mut planned = Vec::new();
        let mut end_of_all = 0.0;
        for group in beats.chunk_by(|_, next| next.written.is_with_previous && next.written.t.is_none()) {
            let first = planned.len();
            let start = times.fixed_start(script, first)?.unwrap_or(end_of_all);
            // What a gesture or a line does to the body depends on whether the body is doing anything else.
            let mut order = Vec::from_iter(0..group.len());
            order.sort_by_key(|&index| precedence(group[index].written.verb));
            let mut outcomes = Vec::new();
            for index in order {
                let beat = &group[index];
                let outcome = self.plan(beat, start, line_seconds[first + index]);
                outcomes.push((index, outcome.map_err(|finding| (finding, beat.written.place.clone()))?));
            }
            outcomes.sort_by_key(|&(index, _)| index);
            for (index, outcome) in outcomes {
                let beat = summary(&group[index], start, outcome);
                end_of_all = beat.span.end.max(end_of_all);
                times.spans[first + index] = Some(beat.span.clone());
                planned.push(beat);
            }
        }
        Ok(planned)
    }

    fn plan(&mut self, beat: &LinkedBeat, start: f64, line_seconds: f64) -> Result<Outcome, Finding> {
        // A shot's `for` is how long the camera holds it.
        let length = beat
            .written
            .length
            .as_ref()
            .filter(|_| beat.written.verb != Verb::Shot)
            .map(|length| length.value);
        let least_end = start + length.or(beat.written.wait).unwrap_or(line_seconds);
        check_time(least_end)?;
        let Some(who) = beat.who else { return Ok(Outcome::until(least_end)) };
        let task = &Task { beat, who, start, is_step: false };
        let outcome = match beat.written.verb {
            Verb::Go => self.go(task),
            Verb::Face => self.face(task),
            Verb::Look => Ok(self.look(task)),
            Verb::Point => self.point(task),
            Verb::Sit => self.sit(task),
            Verb::Stand => self.stand(task),
            Verb::Take => self.take(task),
            Verb::Put => self.put(task),
            Verb::Give => self.give(task),
            Verb::Say => Ok(self.say(task, line_seconds)),
            Verb::Do => self.play_clip(task),
            Verb::Wait | Verb::Shot => Ok(Outcome::until(least_end)),
        }?;
        check_time(outcome.end)?;
        Ok(Outcome { end: length.map_or(outcome.end, |length| start + length), ..outcome })
    }

    /// The time from which the actor's whole body is free for the task.
    pub fn claim_body(&self, who: ObjectId, task: &Task) -> Result<f64, Finding> {
        let actor = &self.actors[who];
        if actor.engaged_until > task.start + 1e-3 {
            let [start, until] = [task.start, actor.engaged_until].map(|t| decimal(t, 2));
            let cause =
                format!("this beat starts at {start} s, and {} is busy until {until} s", self.name(who));
            return Err(self.cannot(task, &cause).help(
                "remove `with` or `t`; an actor can only `say`, `look`, `point` and `do` while it does something else",
            ));
        }
        Ok(task.start.max(actor.free_at()))
    }

    pub fn cannot(&self, task: &Task, cause: &str) -> Finding {
        let verb = task.beat.written.verb.name();
        let clip =
            task.beat.written.clip.as_ref().map_or(String::new(), |clip| format!(" {}", quoted(&clip.value)));
        let prop = task.beat.prop.map_or(clip, |prop| {
            format!("{} {}", if task.beat.written.verb == Verb::Sit { " on" } else { "" }, self.name(prop))
        });
        Finding::error(Code::CannotAct, format!("{} cannot {verb}{prop}: {cause}", self.name(task.who)))
    }

    pub fn name(&self, object: ObjectId) -> String {
        quoted(&self.table.objects[object].name)
    }

    pub fn bone_name(&self, actor: ObjectId, bone: BoneId) -> &str {
        &self.table.objects[actor].bones()[bone].name
    }

    /// The objects as they are without the script.
    pub fn frame(&self, t: f64) -> Frame<'_> {
        Frame::unplanted(&self.table.objects, t)
    }

    pub fn placing(&self, actor: ObjectId, t: f64) -> Placing {
        if self.actors[actor].why_immobile.is_none() {
            return self.actors[actor].placing_at(t);
        }
        placing_in(&self.frame(t), actor, self.actors[actor].body.front)
    }

    /// The point of the floor that the actor's trunk is over.
    pub fn trunk(&self, actor: ObjectId, t: f64) -> DVec3 {
        self.placing(actor, t).position + self.actors[actor].stance_at(t).0
    }

    /// Where a target is, near enough to walk or turn to. An actor is at its eyes.
    pub fn locate(&self, target: Target, t: f64) -> DVec3 {
        let frame = self.frame(t);
        let unscripted = frame.locate(target).unwrap_or_default();
        let Some(object) = target.object() else { return unscripted };
        if let Some(prop) = self.props.get(&object) {
            return self.prop_centre(prop, t) + target.offset();
        }
        match (self.actors.get(object), target) {
            (Some(actor), Target::Object(_)) => self.trunk(object, t) + DVec3::Y * actor.stance_at(t).1,
            (Some(_), _) => unscripted - frame.object_to_world(object).translation + self.trunk(object, t),
            (None, _) => unscripted,
        }
    }
}

pub fn placing_in(frame: &Frame, actor: ObjectId, front: f64) -> Placing {
    let to_world = frame.object_to_world(actor);
    let ahead = frame.objects()[actor].local_transform(frame.time()).rotation * DVec3::Z;
    let ahead = frame.parent_to_world(actor).map_or(ahead, |to_world| to_world.transform_vector3(ahead));
    let heading = yaw_of(ahead) + front;
    Placing { t: frame.time(), position: to_world.translation, heading }
}

fn precedence(verb: Verb) -> u8 {
    match verb {
        Verb::Do => 1,
        Verb::Point => 2,
        Verb::Say => 3,
        Verb::Look => 4,
        _ => 0,
    }
}

fn summary(beat: &LinkedBeat, start: f64, outcome: Outcome) -> Beat {
    let written = beat.written;
    Beat {
        name: written.name.as_ref().map(|name| name.value.clone()),
        verb: written.verb,
        who: beat.who,
        to: beat.to,
        object: beat.prop.or_else(|| beat.focus.as_ref()?.target.object()),
        text: written.say.as_ref().or(written.clip.as_ref()).map(|text| text.value.clone()),
        span: start..rounded(outcome.end),
        walk: outcome.walk,
        handover: outcome.handover,
        place: written.place.clone(),
    }
}
