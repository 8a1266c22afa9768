//! `do`, `point`, and what the bodies of a speaker and its listeners do during a line.

use std::ops::Range;

use glam::DVec3;
use serde_json::{Value, json};

use super::actor::{LayerKind, Posture};
use super::body::yaw;
use super::clip_names::{NOD, TALK};
use super::director::{Director, Outcome, Task};
use super::gaze::Priority;
use super::movement::{Placing, across, bearing, turn_between, turn_seconds};
use super::repertoire::Effect;
use crate::anim::Side;
use crate::base::diagnostic::Finding;
use crate::base::ids::{BoneId, ObjectId};
use crate::base::math::noise;
use crate::compile::edits::rounded;
use crate::document::EditedField;
use crate::rigging;

/// The seconds in which a clip of a `do` takes over, and gives way again.
const CLIP_FADE: f64 = 0.3;
/// The seconds that a clip of one pose is held for.
const POSE_SECONDS: f64 = 1.5;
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

impl Director<'_> {
    pub(super) fn play_clip(&mut self, task: &Task) -> Result<Outcome, Finding> {
        let (who, actor) = (task.who, &self.actors[task.who]);
        let name = task.beat.written.clip.as_ref().map_or("", |name| &name.value);
        let Some(clip) = actor.clips.get(name) else { return Ok(Outcome::until(task.start)) };
        let effect = clip.effect(&self.table.objects[who], &actor.body);
        let natural = if clip.clip.duration > 0.0 { clip.clip.duration } else { POSE_SECONDS };
        let is_free = actor.free_at() <= task.start + 1e-3 && actor.is_played;
        let is_whole = effect.moves_hips && (is_free || actor.body.human.is_none() && actor.is_played)
            || is_free && effect.moves_arms && actor.posture == Posture::Standing;
        let own_bones = clip.upper_body_bones(&self.table.objects[who], &actor.body);
        if is_whole && own_bones.is_none() {
            return self.play_with_whole_body(task, name, effect, natural);
        }
        let span = task.start..task.start + task.fixed_length().unwrap_or(natural);
        let object = &self.table.objects[who];
        let mask: Vec<_> = match &actor.body.human {
            Some(human) if effect.moves_arms || effect.moves_hips => {
                let arms = human.arms.iter().map(|arm| arm.root);
                human.spine.first().copied().into_iter().chain(arms).chain(human.neck).collect()
            }
            Some(human) => Vec::from_iter(human.neck),
            None => object.bones().keys().filter(|&bone| object.skeleton.parent(bone).is_none()).collect(),
        };
        let fields = json!({"mask": self.bone_names(who, own_bones.unwrap_or(mask)), "loop": span.end - span.start > natural});
        self.actors[who].layer(LayerKind::Gesture, name, &span, CLIP_FADE, fields, task.place());
        if effect.turns_head && effect.moves_arms {
            self.look_away(who, span.clone(), task.place());
        }
        Ok(Outcome::until(span.end))
    }

    fn play_with_whole_body(
        &mut self,
        task: &Task,
        name: &str,
        effect: Effect,
        natural: f64,
    ) -> Result<Outcome, Finding> {
        let (who, origin) = (task.who, task.place());
        let mut start = self.claim_body(who, task)?;
        let posture = self.actors[who].posture;
        if !(effect.starts_down && posture == Posture::Lying) {
            start = self.rise(who, start, 1.0, origin);
        }
        let end = task
            .fixed_length()
            .map_or(start + natural, |length| (task.start + length).max(start + 2.0 * CLIP_FADE));
        let is_repeated =
            effect.starts_down == effect.ends_down && (effect.ends_down || end - start > natural);
        // Lying down at once takes longer than starting a gesture.
        let fade = if effect.starts_down && posture != Posture::Lying { 3.0 * CLIP_FADE } else { CLIP_FADE }
            .min((end - start) / 2.0);
        let fade = if start == 0.0 && effect.starts_down { 0.0 } else { fade };
        let travel =
            self.travel_keys(who, name, start..end).filter(|_| !effect.starts_down && !effect.ends_down);
        let actor = &mut self.actors[who];
        let root_motion = if travel.is_some() { json!(false) } else { json!("keep") };
        actor.play(name, start, fade, json!({"loop": is_repeated, "rootMotion": root_motion}), origin);
        match travel {
            Some(keys) => actor.follow(keys, origin),
            None => actor.busy.push(start..end),
        }
        actor.engaged_until = end;
        if effect.ends_down {
            let hips = yaw(actor.last().heading) * effect.hips[1];
            actor.stances.push((start.midpoint(end), hips, 0.15 * actor.body.size.height));
            actor.posture = Posture::Lying;
            self.look_away(who, start..f64::INFINITY, origin);
            return Ok(Outcome::until(end));
        }
        actor.idle(end - fade, fade, origin);
        actor.stances.push((start.midpoint(end), DVec3::ZERO, actor.body.eye_height));
        actor.posture = Posture::Standing;
        self.look_again(who, end);
        if effect.turns_head || effect.moves_hips {
            self.look_away(who, start..end, origin);
        }
        Ok(Outcome::until(end))
    }

    /// The keys with which the actor's path follows a clip that ends somewhere else. `None` for one that does not.
    fn travel_keys(&self, who: ObjectId, name: &str, span: Range<f64>) -> Option<Vec<Placing>> {
        const KEYS_A_SECOND: f64 = 10.0;
        let actor = self.actors.get(who).filter(|actor| actor.is_bound.is_none())?;
        let clip = &actor.clips.get(name)?.clip;
        let travel = rigging::extract_root_motion(&self.table.objects[who].skeleton, clip)?;
        let (from, cycle) = (actor.last(), travel.sample(clip.duration));
        let count = ((span.end - span.start) * KEYS_A_SECOND).ceil().min(10_000.0);
        let key = |number: u32| {
            let since = (span.end - span.start) * f64::from(number) / count;
            let moved =
                cycle * since.div_euclid(clip.duration) + travel.sample(since.rem_euclid(clip.duration));
            let position = from.position + yaw(from.heading - actor.body.front) * moved * actor.body.scale;
            Placing { t: span.start + since, position, ..from }
        };
        (cycle.length() * actor.body.scale > actor.body.size.radius / 2.0)
            .then(|| (0..=count as u32).map(key).collect())
    }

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
        let empty = [Side::Left, Side::Right].into_iter().filter(|&side| actor.holds(side).is_none());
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
            self.actors[listener].layer(LayerKind::Talk, NOD, &span, CLIP_FADE, fields, task.place());
        }
    }

    fn bone_names(&self, who: ObjectId, bones: impl IntoIterator<Item = BoneId>) -> Value {
        bones.into_iter().map(|bone| self.bone_name(who, bone)).collect()
    }
}
