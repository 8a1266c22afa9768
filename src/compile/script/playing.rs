//! `do`: plays a clip with the whole body, or as a layer over what the body is doing.

use std::ops::Range;

use glam::DVec3;
use serde_json::json;

use super::actor::{LayerKind, Posture};
use super::body::yaw;
use super::clip_names::{GET_UP, SIT, SIT_DOWN};
use super::director::{Director, Outcome, Task};
use super::gaze::Priority;
use super::movement::{Placing, across};
use super::repertoire::Effect;
use super::walking::{Destination, Facing};
use crate::base::diagnostic::{Code, Finding};
use crate::base::ids::ObjectId;
use crate::compile::route::Goal;
use crate::eval::Frame;
use crate::rigging;

/// The seconds in which a clip of a `do` takes over, and gives way again.
const CLIP_FADE: f64 = 0.3;
/// The seconds that a clip of one pose is held for.
const POSE_SECONDS: f64 = 1.5;
/// Two clips join if their hips are within this share of the actor's height.
const JOINING: f64 = 0.12;
/// How far a life-size figure goes to find room for a fall, in metres.
const ROOM_SEARCH: f64 = 3.0;

impl Director<'_> {
    pub(super) fn play_clip(&mut self, task: &Task) -> Result<Outcome, Finding> {
        let (who, actor) = (task.who, &self.actors[task.who]);
        let name = task.beat.written.clip.as_ref().map_or("", |name| &name.value);
        let Some(clip) = actor.clips.get(name) else { return Ok(Outcome::until(task.start)) };
        if [SIT, SIT_DOWN].contains(&name) && !matches!(actor.posture, Posture::Seated(_)) {
            let message = format!("{} sits on nothing, because `do` only plays the clip", self.name(who));
            self.notes.push((
                Finding::note(Code::CannotAct, message).help(r#"write `"sit"` and the name of a prop"#),
                task.place().clone(),
            ));
        }
        if name == GET_UP && actor.posture != Posture::Standing {
            return self.stand(task);
        }
        let effect = clip.effect(&self.table.objects[who], &actor.body);
        let natural = if clip.clip.duration > 0.0 { clip.clip.duration } else { POSE_SECONDS };
        let span = task.start..task.start + task.fixed_length().unwrap_or(natural);
        let is_free = actor.is_played && !actor.is_busy_during(&span);
        let is_whole = effect.moves_hips && (is_free || actor.body.human.is_none() && actor.is_played)
            || is_free
                && actor.free_at() <= task.start + 1e-3
                && effect.moves_arms
                && actor.posture == Posture::Standing;
        let own_bones = clip.upper_body_bones(&self.table.objects[who], &actor.body);
        if is_whole && own_bones.is_none() {
            return self.play_with_whole_body(task, name, effect, natural);
        }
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
            self.look_away(who, span.clone(), Priority::Gesture, task.place());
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
            start = self.make_room(task, effect, start)?;
        }
        let shortest = natural.min(2.0 * CLIP_FADE);
        let end = if task.fixed_length().is_some() {
            start + shortest * task.slowing(start, shortest)?
        } else {
            start + natural
        };
        let is_repeated =
            effect.starts_down == effect.ends_down && (effect.ends_down || end - start > natural);
        // Lying down at once takes longer than starting a gesture.
        let fade = if effect.starts_down && posture != Posture::Lying { 3.0 * CLIP_FADE } else { CLIP_FADE }
            .min((end - start) / 2.0);
        let fade = if start == 0.0 && effect.starts_down { 0.0 } else { fade };
        let travel =
            self.travel_keys(who, name, start..end).filter(|_| !effect.starts_down && !effect.ends_down);
        let get_up = self.actors[who]
            .clips
            .get(GET_UP)
            .map(|clip| clip.effect(&self.table.objects[who], &self.actors[who].body));
        let actor = &mut self.actors[who];
        let joins = get_up
            .is_some_and(|get_up| get_up.hips[0].distance(effect.hips[1]) < JOINING * actor.body.size.height);
        actor.undoes = (effect.ends_down && !effect.starts_down && !joins).then(|| name.to_owned());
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
            self.look_away(who, start..f64::INFINITY, Priority::Clip, origin);
            return Ok(Outcome::until(end));
        }
        actor.idle(end - fade, fade, origin);
        actor.stances.push((start.midpoint(end), DVec3::ZERO, actor.body.eye_height));
        actor.posture = Posture::Standing;
        self.look_again(who, end);
        if effect.turns_head || effect.moves_hips {
            self.look_away(
                who,
                start..end,
                if effect.moves_hips { Priority::Clip } else { Priority::Gesture },
                origin,
            );
        }
        Ok(Outcome::until(end))
    }

    /// The keys with which the actor's path follows a clip that ends somewhere else. `None` for one that does not.
    fn travel_keys(&self, who: ObjectId, name: &str, span: Range<f64>) -> Option<Vec<Placing>> {
        const KEYS_A_SECOND: f64 = 10.0;
        let actor = self.actors.get(who).filter(|actor| actor.why_immobile.is_none())?;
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

    /// Moves the actor to where the clip has room, if it ends on the floor or somewhere else. Gives the time at which it is there.
    fn make_room(&mut self, task: &Task, effect: Effect, start: f64) -> Result<f64, Finding> {
        let actor = &self.actors[task.who];
        let (here, size) = (actor.last(), actor.body.size);
        let hips = yaw(here.heading) * effect.hips[1];
        if actor.why_immobile.is_some() || start == 0.0 && effect.starts_down || hips.length() < size.radius {
            return Ok(start);
        }
        let extent = hips + hips.normalize() * if effect.ends_down { size.height / 2.0 } else { size.radius };
        let aside = DVec3::Y.cross(hips.normalize()) * size.radius;
        let (obstacles, frame) = (self.obstacles, Frame::unplanted(&self.table.objects, start));
        let others = self.discs(task.who, start);
        let cost = |spot: DVec3| {
            let rays = [-1.0, 0.0, 1.0]
                .into_iter()
                .flat_map(|side| [0.12, 0.4].map(|up| spot + aside * side + DVec3::Y * up * size.height));
            let is_open = { rays }.all(|from| obstacles.hits(from, extent, &frame, |_| true).is_empty());
            let is_clear = |share: f64| {
                others
                    .iter()
                    .all(|disc| across(spot + extent * share, disc.centre) > disc.radius + size.radius / 2.0)
            };
            (is_open && [0.25, 0.5, 0.75, 1.0].into_iter().all(is_clear)).then_some(0.0)
        };
        if cost(here.position).is_some() {
            return Ok(start);
        }
        let goal = Goal::Best { centre: here.position, within: actor.body.scaled(ROOM_SEARCH), cost: &cost };
        let destination = Destination { goal: Some(goal), facing: Facing::Heading(here.heading) };
        let arrival = self.approach(&Task { start, is_step: true, ..*task }, destination, 0.0);
        let no_room =
            |_| self.cannot(task, "there is no room for that clip nearby").help("`go` somewhere open first");
        Ok(arrival.map_err(no_room)?.t)
    }
}
