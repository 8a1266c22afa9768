//! Where each actor looks. Many things draw its gaze, and the strongest at each moment becomes an `aim`.

use std::ops::Range;

use serde_json::{Value, json};

use super::director::{Director, Outcome, Task};
use super::names::Focus;
use crate::base::ids::{BoneId, ObjectId};
use crate::compile::edits::rounded;
use crate::document::EditedField;
use crate::json::Place;
use crate::scene::Target;

/// The seconds that a `look` beat lasts, and that the head and the chest take to turn.
const LOOK_SECONDS: f64 = 0.7;
const HEAD_FADE: f64 = 0.45;
const CHEST_FADE: f64 = 0.7;
/// The most degrees that the head turns on the chest, and the chest on the hips.
const HEAD_LIMIT: f64 = 58.0;
const CHEST_LIMIT: f64 = 26.0;
/// The chest follows a target that is this many degrees round, and nobody looks at one that is further round than that.
const CHEST_FROM: f64 = 48.0;
const BEHIND: f64 = 150.0;
/// The seconds between the moments at which those angles are measured, and the most moments of one gaze.
const STEP: f64 = 0.25;
const MAX_STEPS: f64 = 2000.0;
/// A shorter gaze, in seconds, would only be a twitch.
const SHORTEST: f64 = 0.35;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    Passing,
    Look,
    /// A gesture has the head, unless the actor is in a talk.
    Gesture,
    Dialogue,
    Action,
    /// A clip has the head.
    Clip,
}

pub struct Gaze {
    span: Range<f64>,
    priority: Priority,
    /// `None` leaves the head to the clips.
    focus: Option<Focus>,
    origin: Place,
}

impl Director<'_> {
    pub(super) fn look(&mut self, task: &Task) -> Outcome {
        let gazes = &mut self.actors[task.who].gazes;
        for gaze in
            gazes.iter_mut().filter(|gaze| matches!(gaze.priority, Priority::Look | Priority::Dialogue))
        {
            if gaze.span.start <= task.start + SHORTEST {
                gaze.span.end = gaze.span.end.min(task.start);
            }
        }
        if let Some(focus) = &task.beat.focus {
            let end = task
                .fixed_length()
                .filter(|_| task.beat.written.face.is_some())
                .map_or(f64::INFINITY, |length| task.start + length);
            self.gaze(task.who, focus, task.start..end, Priority::Look, task.place());
        }
        Outcome::until(task.start + LOOK_SECONDS)
    }

    pub(super) fn gaze(
        &mut self,
        who: ObjectId,
        focus: &Focus,
        span: Range<f64>,
        priority: Priority,
        origin: &Place,
    ) {
        self.actors[who].gazes.push(Gaze {
            span,
            priority,
            focus: Some(focus.clone()),
            origin: origin.clone(),
        });
    }

    pub(super) fn gaze_at_actor(
        &mut self,
        who: ObjectId,
        other: ObjectId,
        span: Range<f64>,
        priority: Priority,
        origin: &Place,
    ) {
        let focus =
            Focus { target: Target::Object(other), json: self.table.objects[other].name.as_str().into() };
        self.gaze(who, &focus, span, priority, origin);
    }

    pub(super) fn look_away(&mut self, who: ObjectId, span: Range<f64>, priority: Priority, origin: &Place) {
        self.actors[who].gazes.push(Gaze { span, priority, focus: None, origin: origin.clone() });
    }

    /// Ends any `look_away` that had no end.
    pub(super) fn look_again(&mut self, who: ObjectId, t: f64) {
        for gaze in self.actors[who]
            .gazes
            .iter_mut()
            .filter(|gaze| gaze.focus.is_none() && gaze.span.end.is_infinite())
        {
            gaze.span.end = t;
        }
    }

    /// What to write as an aim's `at`. A head is aimed from its joint, so eyes meet only if the two joints are offset alike.
    pub(super) fn gaze_target(&self, who: ObjectId, focus: &Focus) -> Value {
        let Target::Object(other) = focus.target else { return focus.json.clone() };
        let Some((head, rise)) = self.actors.get(other).and_then(|other| other.body.head) else {
            return focus.json.clone();
        };
        let own_rise = self.actors[who].body.head.map_or(0.0, |(_, rise)| rise);
        let name = &self.table.objects[other].name;
        format!("{name}/{} + [0, {}, 0]", self.bone_name(other, head), rounded(rise - own_rise)).into()
    }

    pub(super) fn write_gazes(&mut self, who: ObjectId, end: f64) {
        let gazes = std::mem::take(&mut self.actors[who].gazes);
        let body = &self.actors[who].body;
        let Some((head, _)) = body.head else { return };
        let chest = body.human.as_ref().and_then(|human| human.spine.last().copied());
        let (mut of_chest, mut of_head) = (Vec::new(), Vec::new());
        for (span, gaze) in strongest(&gazes, end) {
            let Some(focus) = &gaze.focus else { continue };
            let count = ((span.end - span.start) / STEP).ceil().min(MAX_STEPS);
            let time = |step: usize| span.start + (span.end - span.start) * step as f64 / count;
            let angle = |step| time(step).midpoint(time(step + 1));
            let rounds = (0..count as usize)
                .map(angle)
                .map(|t| self.degrees_round(who, self.locate(focus.target, t), t).abs());
            let rounds: Vec<_> = rounds.collect();
            let aim = |list: &mut Vec<_>, bone, least: f64, fade, limit| {
                for steps in runs(&rounds, |round| (least..BEHIND).contains(&round)) {
                    let span = time(steps.start)..time(steps.end);
                    if span.end - span.start >= SHORTEST.max(if least > 0.0 { fade } else { 0.0 }) {
                        list.push((self.aim(who, bone, focus, span, fade, limit), gaze.origin.clone()));
                    }
                }
            };
            // A reach is fitted to the chest as the clips have it.
            if let Some(chest) =
                chest.filter(|_| !self.actors[who].is_busy_during(&(span.start..span.end + CHEST_FADE)))
            {
                aim(&mut of_chest, chest, CHEST_FROM, CHEST_FADE, CHEST_LIMIT);
            }
            aim(&mut of_head, head, 0.0, HEAD_FADE, HEAD_LIMIT);
        }
        for (aim, origin) in of_chest.into_iter().chain(of_head) {
            self.edits.append(Some(who), EditedField::Aim, aim, &origin);
        }
    }

    /// It fades out after the span, while the next one fades in.
    fn aim(
        &self,
        who: ObjectId,
        bone: BoneId,
        focus: &Focus,
        span: Range<f64>,
        fade: f64,
        limit: f64,
    ) -> Value {
        // Whoever is looking when the film starts has been for a while.
        let start = if span.start == 0.0 { -fade } else { span.start };
        json!({"t": rounded(start), "until": rounded(span.end + fade), "fade": fade, "ease": "smooth",
            "bone": self.bone_name(who, bone), "at": self.gaze_target(who, focus), "limit": limit, "add": true})
    }
}

/// The gaze that has the head in each stretch up to `end`. Of two that are as strong, the later wins.
fn strongest(gazes: &[Gaze], end: f64) -> Vec<(Range<f64>, &Gaze)> {
    let mut edges: Vec<_> =
        gazes.iter().flat_map(|gaze| [gaze.span.start, gaze.span.end]).map(|t| t.clamp(0.0, end)).collect();
    edges.sort_by(f64::total_cmp);
    edges.dedup();
    let mut waiting: Vec<_> = gazes.iter().collect();
    waiting.sort_by(|a, b| a.span.start.total_cmp(&b.span.start));
    let mut waiting = waiting.into_iter().peekable();
    let mut active = Vec::new();
    let mut stretches: Vec<(Range<f64>, &Gaze)> = Vec::new();
    let target = |gaze: &Gaze| gaze.focus.as_ref().map(|focus| focus.target);
    for pair in edges.windows(2) {
        active.extend(std::iter::from_fn(|| waiting.next_if(|gaze| gaze.span.start <= pair[0])));
        active.retain(|gaze| gaze.span.end > pair[0]);
        let Some(&gaze) = active.iter().max_by_key(|gaze| gaze.priority) else { continue };
        match stretches.last_mut() {
            Some((span, last)) if target(last) == target(gaze) && pair[0] - span.end < 2.0 * HEAD_FADE => {
                span.end = pair[1]
            }
            _ => stretches.push((pair[0]..pair[1], gaze)),
        }
    }
    stretches
}

/// Each stretch of indices whose values pass the test.
fn runs(values: &[f64], test: impl Fn(f64) -> bool) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for index in (0..values.len()).filter(|&index| test(values[index])) {
        match runs.last_mut() {
            Some(run) if run.end == index => run.end += 1,
            _ => runs.push(index..index + 1),
        }
    }
    runs
}
