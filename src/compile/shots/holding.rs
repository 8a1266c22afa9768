//! Decides when a `shot` beat without `for` gives way to automatic cutting.

use super::shot::Shot;
use super::stage::Stage;
use crate::base::ids::ObjectId;
use crate::document::ShotSize;
use crate::scene::{Beat, Verb};

/// A subject walks off if it goes this many of its heights, or `FAR_IN_WIDE` in a wide shot.
const FAR: f64 = 0.8;
const FAR_IN_WIDE: f64 = 3.0;
/// After this many seconds of the shot, a reply ends it.
const LONG_HOLD: f64 = 8.0;

/// The start of the first beat that the shot does not suit. `later` are the beats after it, and it holds through the
/// first of them that takes any time. `None` if it holds until the next shot.
pub fn end(stage: &Stage, shot: &Shot, later: &[Beat]) -> Option<f64> {
    let start = shot.span.start;
    let until_next_shot = later.iter().take_while(|beat| beat.verb != Verb::Shot);
    let mut lasting =
        until_next_shot.filter(|beat| beat.span.end > start && !beat.span.is_empty()).peekable();
    let first_end = lasting.peek()?.span.end;
    let mut followed = Vec::new();
    let mut speaker = None;
    for beat in lasting.filter(|beat| !matches!(beat.verb, Verb::Wait | Verb::Look)) {
        let Some(who) = beat.who else { continue };
        let is_subject = shot.subjects().iter().any(|subject| subject.object == who);
        let is_reply = beat.verb == Verb::Say && speaker.replace(who).is_some_and(|before| before != who);
        let leaves = !followed.contains(&who) && walks_off(stage, shot, who, beat);
        // A shot that opens on a walk is meant to follow the walker.
        let is_followed = leaves && beat.span.start < first_end;
        if is_followed {
            followed.push(who);
        }
        let is_late_reply = is_reply && beat.span.start >= start + LONG_HOLD;
        if beat.span.end > first_end && (!is_subject || leaves && !is_followed || is_late_reply) {
            return Some(beat.span.start.max(first_end));
        }
    }
    None
}

/// Whether the beat takes the actor far from where the shot found it.
fn walks_off(stage: &Stage, shot: &Shot, who: ObjectId, beat: &Beat) -> bool {
    let far = if shot.compositions[0].size == ShotSize::Wide { FAR_IN_WIDE } else { FAR };
    !beat.walk.is_empty() && stage.travel(who, &(shot.span.start..beat.span.end)) > far
}
