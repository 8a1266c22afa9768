//! `point`, and what the bodies of a speaker and its listeners do during a line.

use std::ops::Range;

use glam::DVec3;
use serde_json::{Value, json};

use super::actor::{LayerKind, Posture};
use super::clip_names::{NOD, TALK};
use super::director::{Director, Outcome, Task};
use super::gaze::Priority;
use super::movement::{across, bearing, turn_between, turn_seconds};
use crate::anim::Side;
use crate::base::diagnostic::{Code, Finding};
use crate::base::ids::{BoneId, ObjectId};
use crate::base::math::noise;
use crate::compile::edits::rounded;
use crate::document::EditedField;

const POINT_SECONDS: f64 = 1.7;
const POINT_FADE: f64 = 0.45;
/// The body turns if its target is more than this many degrees round: a speaker's or pointer's, and a listener's.
const SPEAKER_ARC: f64 = 40.0;
const LISTENER_ARC: f64 = 55.0;
/// A turn of one's own accord stops this many degrees short, and the head does the rest.
const OPEN_STANCE: f64 = 12.0;
/// The seconds that a listener takes to react, and that a gaze lasts after a line.
const REACTION: f64 = 0.25;
const LINGER: f64 = 1.4;
/// A line is heard this far from a life-size figure, in metres.
const EARSHOT: f64 = 7.0;
/// A shorter line, in seconds, has no gestures.
const SHORTEST_GESTURED: f64 = 1.3;
const TALK_FADE: f64 = 0.5;
const NOD_FADE: f64 = 0.3;

impl Director<'_> {
    pub(super) fn point(&mut self, task: &Task) -> Result<Outcome, Finding> {
        let (who, Some(focus)) = (task.who, &task.beat.focus) else { return Ok(Outcome::until(task.start)) };
        let Some(human) = self.actors[who].body.human.clone() else {
            return Err(self.cannot(task, "it has no arms").help("use `look` or `face`"));
        };
        let at = self.locate(focus.target, task.start);
        let most = task.fixed_length().map_or(f64::INFINITY, |length| length / 2.0);
        let turned = self.turn_toward(who, at, SPEAKER_ARC, task.start..task.start + most, task);
        let start = task.start.max(turned - POINT_FADE);
        let end = task.fixed_length().map_or(start + POINT_SECONDS, |length| task.start + length);
        let round = self.degrees_round(who, at, start.midpoint(end));
        let nearer = if round > SPEAKER_ARC { [Side::Left, Side::Right] } else { [Side::Right, Side::Left] };
        let empty = nearer.into_iter().find(|&side| self.actors[who].holds(side).is_none());
        let arm = human.arm(task.beat.written.hand.or(empty).unwrap_or(nearer[0]));
        let target = self.gaze_target(who, focus);
        for bone in [Some(arm.upper), arm.lower, arm.hand]
            .into_iter()
            .flatten()
            .filter(|_| rounded(end) > rounded(start))
        {
            let aim = json!({"t": rounded(start), "until": rounded(end), "fade": rounded(POINT_FADE.min((end - start) / 2.0)),
                "ease": "smooth", "bone": self.bone_name(who, bone), "at": target});
            self.edits.append(Some(who), EditedField::Aim, aim, task.place());
        }
        self.gaze(who, focus, task.start..end - POINT_FADE, Priority::Action, task.place());
        for other in self.hearers(who, task.start) {
            if Some(other) != focus.target.object() {
                self.gaze(
                    other,
                    focus,
                    start + 3.0 * REACTION..end + REACTION,
                    Priority::Passing,
                    task.place(),
                );
            }
        }
        Ok(Outcome::until(end))
    }

    pub(super) fn say(&mut self, task: &Task, seconds: f64) -> Outcome {
        let (who, origin) = (task.who, task.place());
        let span = task.start..task.start + seconds;
        let last_line = std::mem::replace(&mut self.actors[who].last_line, span.clone());
        if last_line.start < span.end && span.start < last_line.end - 1e-3 {
            let finding =
                Finding::note(Code::CannotAct, format!("{} says two lines at once", self.name(who)));
            self.notes.push((
                finding.help("give this beat another `who`, or remove its `with` or `t`"),
                origin.clone(),
            ));
        }
        for other in self.hearers(who, span.start) {
            self.gaze_at_actor(
                other,
                who,
                span.start + REACTION..span.end + LINGER,
                Priority::Passing,
                origin,
            );
        }
        if let Some(listener) = task.beat.to {
            let heard = span.start + REACTION..span.end;
            for (actor, other, arc, span) in
                [(who, listener, SPEAKER_ARC, &span), (listener, who, LISTENER_ARC, &heard)]
            {
                self.gaze_at_actor(actor, other, span.clone(), Priority::Dialogue, origin);
                self.gaze_at_actor(actor, other, span.end..span.end + LINGER, Priority::Passing, origin);
                self.turn_toward(actor, self.trunk(other, span.end), arc, span.clone(), task);
            }
            self.nod(listener, &span, task);
        }
        self.gesture(who, &span, task);
        Outcome::until(span.end)
    }

    /// Turns an actor that stands idle toward a point that is over `arc` degrees round, if there is time. Gives the end.
    fn turn_toward(&mut self, who: ObjectId, at: DVec3, arc: f64, time: Range<f64>, task: &Task) -> f64 {
        let round = self.degrees_round(who, at, time.start);
        let turn = round - OPEN_STANCE.copysign(round);
        if round.abs() < arc || !self.can_turn(who, time.start) || time.start + turn_seconds(turn) > time.end
        {
            return time.start;
        }
        self.turn(who, self.actors[who].last().heading + turn, time.start, task)
    }

    /// How far a point is round from the actor's front, toward its left.
    pub(super) fn degrees_round(&self, who: ObjectId, at: DVec3, t: f64) -> f64 {
        bearing(self.trunk(who, t), at)
            .map_or(0.0, |toward| turn_between(self.placing(who, t).heading, toward))
    }

    /// The other actors that the script plays, and that are near enough to notice.
    fn hearers(&self, who: ObjectId, t: f64) -> Vec<ObjectId> {
        let (here, body) = (self.trunk(who, t), &self.actors[who].body);
        let is_near = |&other: &ObjectId| {
            let there = self.trunk(other, t);
            across(here, there) < body.scaled(EARSHOT) && (here.y - there.y).abs() < body.size.height
        };
        self.actors
            .keys()
            .filter(|&other| other != who && self.actors[other].is_played)
            .filter(is_near)
            .collect()
    }

    fn gesture(&mut self, who: ObjectId, span: &Range<f64>, task: &Task) {
        let actor = &self.actors[who];
        let (Some(human), Some(talk)) = (&actor.body.human, actor.clips.get(TALK)) else { return };
        let is_occupied = actor.engaged_until > span.start + 1e-3 && actor.is_busy_during(span);
        if span.end - span.start < SHORTEST_GESTURED
            || is_occupied
            || actor.posture == Posture::Lying
            || !actor.is_played
        {
            return;
        }
        let empty = [Side::Left, Side::Right]
            .into_iter()
            .filter(|&side| actor.holds(side).is_none() && !human.arm(side).is_armed);
        let arms: Vec<_> = empty.map(|side| human.arm(side).root).collect();
        if arms.is_empty() {
            return;
        }
        let offset = talk.clip.duration * noise(7.0 * span.start, who.0 as u64).abs();
        let fields = json!({"mask": self.bone_names(who, arms), "loop": true, "offset": rounded(offset)});
        self.actors[who].layer(LayerKind::Talk, TALK, span, TALK_FADE, fields, task.place());
    }

    /// A listener nods at the end of some of the longer lines that neither ask nor exclaim.
    fn nod(&mut self, listener: ObjectId, line: &Range<f64>, task: &Task) {
        let actor = &self.actors[listener];
        let neck = actor.body.human.as_ref().and_then(|human| human.neck);
        let (Some(neck), Some(nod)) = (neck, actor.clips.get(NOD)) else { return };
        let is_statement =
            task.beat.written.say.as_ref().is_some_and(|text| !text.value.contains(['?', '!', '？', '！']));
        let span = line.end - nod.clip.duration..line.end;
        if is_statement
            && span.start > line.start + 1.2
            && noise(3.0 * line.start, listener.0 as u64) > 0.1
            && !actor.is_busy_during(&span)
        {
            let fields = json!({"mask": self.bone_name(listener, neck), "loop": false});
            self.actors[listener].layer(LayerKind::Talk, NOD, &span, NOD_FADE, fields, task.place());
        }
    }

    pub(super) fn bone_names(&self, who: ObjectId, bones: impl IntoIterator<Item = BoneId>) -> Value {
        bones.into_iter().map(|bone| self.bone_name(who, bone)).collect()
    }
}
