//! What the script has planned for one actor so far.

use std::ops::Range;

use glam::DVec3;
use serde_json::{Value, json};

use super::body::{Body, side_index};
use super::clip_names::IDLE;
use super::gaze::Gaze;
use super::movement::Placing;
use super::repertoire::Repertoire;
use crate::anim::{Blend, Side};
use crate::base::ids::ObjectId;
use crate::compile::edits::rounded;
use crate::json::Place;

/// The seconds into its idle at which each actor is ahead of the one before, so that they do not sway in step.
const IDLE_LEAD: f64 = 1.37;

#[derive(Clone, Copy, PartialEq)]
pub enum Posture {
    Standing,
    /// With the index of its entry in the plan's sittings.
    Seated(usize),
    Lying,
}

/// Layers apply in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum LayerKind {
    Talk,
    Gesture,
    Carry,
}

pub struct Actor {
    pub id: ObjectId,
    pub body: Body,
    pub clips: Repertoire,
    /// Why the script may not move it, as a clause such as "it has its own `path`".
    pub why_immobile: Option<&'static str>,
    /// Whether the script plays its clips. It does not if the actor has its own, other than layers.
    pub is_played: bool,
    /// Its keys, in order of time. The first is at 0.
    pub track: Vec<Placing>,
    pub posture: Posture,
    /// The clip that last left it lying, if `get_up` does not start from there. It gets up by playing that backward.
    pub undoes: Option<String>,
    /// From each time on, where its hips are from its origin, in world space and across the floor; and its eyes' height.
    pub stances: Vec<(f64, DVec3, f64)>,
    /// The times in which its whole body is doing something, in order.
    pub busy: Vec<Range<f64>>,
    /// The end of the last thing that a beat asked of its whole body. It may be busy for longer of its own accord.
    pub engaged_until: f64,
    /// For the left and the right hand, the prop and since when.
    pub hands: [Option<(ObjectId, f64)>; 2],
    /// When it last spoke.
    pub last_line: Range<f64>,
    pub cues: Vec<(Value, Place)>,
    pub layers: Vec<(LayerKind, Value, Place)>,
    pub gazes: Vec<Gaze>,
    /// The first beat that moved it.
    pub moved_by: Option<Place>,
}

impl Actor {
    /// Where it is once all that is planned is over.
    pub fn last(&self) -> Placing {
        self.track[self.track.len() - 1]
    }

    pub fn placing_at(&self, t: f64) -> Placing {
        let next = self.track.partition_point(|key| key.t <= t);
        let from = self.track[next.saturating_sub(1)];
        let Some(to) = self.track.get(next).filter(|_| next > 0) else { return Placing { t, ..from } };
        let share = (t - from.t) / (to.t - from.t);
        Placing {
            t,
            position: from.position.lerp(to.position, share),
            heading: from.heading.blend(to.heading, share),
        }
    }

    /// The offset of its hips from its origin, and the height of its eyes.
    pub fn stance_at(&self, t: f64) -> (DVec3, f64) {
        let begun = &self.stances[..self.stances.partition_point(|stance| stance.0 <= t)];
        begun.last().map_or((DVec3::ZERO, self.body.eye_height), |&(_, offset, eyes)| (offset, eyes))
    }

    pub fn free_at(&self) -> f64 {
        self.busy.last().map_or(0.0, |busy| busy.end)
    }

    pub fn is_busy_during(&self, span: &Range<f64>) -> bool {
        let next = self.busy.partition_point(|busy| busy.end <= span.start + 1e-3);
        self.busy.get(next).is_some_and(|busy| busy.start < span.end - 1e-3)
    }

    pub fn follow(&mut self, keys: Vec<Placing>, origin: &Place) {
        let (Some(first), Some(last)) = (keys.first(), keys.last()) else { return };
        self.busy.push(first.t..last.t);
        self.moved_by.get_or_insert_with(|| origin.clone());
        let end = self.last().t;
        self.track.extend(keys.into_iter().filter(|key| rounded(key.t) > rounded(end)));
    }

    pub fn hand_with(&self, prop: ObjectId) -> Option<Side> {
        [Side::Right, Side::Left].into_iter().find(|&side| self.holds(side) == Some(prop))
    }

    pub fn holds(&self, side: Side) -> Option<ObjectId> {
        Some(self.hands[side_index(side)]?.0)
    }

    /// Plays one of its clips from `t` on, if it has that clip. `fields` are added to the cue.
    pub fn play(&mut self, name: &str, t: f64, fade: f64, fields: Value, origin: &Place) {
        if let Some(cue) = self.cue(name, t, fade, fields).filter(|_| self.is_played) {
            self.cues.push((cue, origin.clone()));
        }
    }

    pub fn idle(&mut self, t: f64, fade: f64, origin: &Place) {
        let length = self.clips.get(IDLE).map_or(0.0, |idle| idle.clip.duration);
        let offset = if t == 0.0 && length > 0.0 { IDLE_LEAD * self.id.0 as f64 % length } else { 0.0 };
        self.play(IDLE, t, fade, json!({"loop": true, "offset": rounded(offset)}), origin);
    }

    /// Plays a clip over the others for a while. `fields` has its `mask`.
    pub fn layer(
        &mut self,
        kind: LayerKind,
        name: &str,
        span: &Range<f64>,
        fade: f64,
        mut fields: Value,
        origin: &Place,
    ) {
        fields["until"] = rounded(span.end).into();
        let fade = fade.min((span.end - span.start) / 2.0);
        if let Some(cue) =
            self.cue(name, span.start, fade, fields).filter(|_| rounded(span.end) > rounded(span.start))
        {
            self.layers.push((kind, cue, origin.clone()));
        }
    }

    fn cue(&self, name: &str, t: f64, fade: f64, fields: Value) -> Option<Value> {
        let clip = &self.clips.get(name)?.reference;
        let mut cue = json!({"t": rounded(t), "clip": clip, "fade": rounded(fade), "ease": "smooth", "rootMotion": "keep"});
        if let Value::Object(fields) = fields {
            cue.as_object_mut()?.extend(fields);
        }
        Some(cue)
    }
}
