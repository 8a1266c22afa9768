//! Finds the walks by which people leave for good, so that the camera stays with whoever is left.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;

use super::groups::TOGETHER;
use super::stage::Stage;
use crate::base::ids::ObjectId;
use crate::scene::{Beat, Verb};

/// A walk is tested at this many times.
const STEPS: u32 = 24;
/// The eyes are at this share of a figure's height.
const EYE_LEVEL: f64 = 0.9;
/// The cut comes this many seconds before the walker is hidden, so that the camera need not go through the door.
const EARLY: f64 = 0.8;
/// In the open, the walker is followed for at least this many seconds.
const FOLLOWED: f64 = 2.2;
/// The walker, and then the one who stays, are each shown for at least this many seconds.
const MIN_SHOWN: f64 = 1.3;

pub struct Exit {
    /// When the camera lets the walker go.
    pub t: f64,
    pub stayer: ObjectId,
}

/// By the index of the beat.
pub fn of(stage: &Stage, beats: &[Beat]) -> BTreeMap<usize, Exit> {
    let mut exits = BTreeMap::new();
    let mut needed_later = BTreeSet::new();
    for (index, beat) in beats.iter().enumerate().rev() {
        let Some(who) = beat.who else { continue };
        if matches!(beat.verb, Verb::Look | Verb::Wait | Verb::Shot) {
            continue;
        }
        let goal = beat.object.filter(|&goal| beat.verb == Verb::Go && stage.objects[goal].is_actor());
        if needed_later.insert(who) && beat.verb == Verb::Go && goal.is_none() {
            exits.extend(exit(stage, who, beat, &beats[..index]).map(|exit| (index, exit)));
        }
        needed_later.extend(goal.into_iter().chain(beat.to.filter(|_| beat.verb == Verb::Give)));
    }
    exits
}

/// The one who stays is the latest other actor to have taken part, and must be with the walker at first.
fn exit(stage: &Stage, who: ObjectId, beat: &Beat, earlier: &[Beat]) -> Option<Exit> {
    let mut cast = earlier.iter().rev().flat_map(|beat| [beat.who, beat.to]).flatten();
    let stayer = cast.find(|&other| other != who)?;
    let walk = &beat.walk;
    if walk.is_empty() || stage.travels(stayer, walk) || !stage.is_visible(stayer, walk.end) {
        return None;
    }
    let eyes = |t: f64| {
        [stayer, who].map(|actor| stage.origin(actor, t) + DVec3::Y * EYE_LEVEL * stage.stature(actor, t))
    };
    let is_hidden = |t: f64| {
        let [from, to] = eyes(t);
        stage.is_blocked_by_set(from, to, &|object| object != stayer && object != who)
    };
    let is_gone = |t: f64| {
        let [from, to] = eyes(t);
        from.distance(to) > TOGETHER * stage.stature(who, t) || is_hidden(t)
    };
    let time = |step: u32| walk.start + (walk.end - walk.start) * f64::from(step) / f64::from(STEPS);
    let last_seen = (0..=STEPS).rev().find(|&step| !is_gone(time(step)))?;
    let t = if is_hidden(time(last_seen + 1)) {
        (time(last_seen) - EARLY).max(beat.span.start + MIN_SHOWN)
    } else {
        time(last_seen).max(walk.start + FOLLOWED)
    };
    let t = t.min(beat.span.end - MIN_SHOWN);
    (last_seen < STEPS && !is_gone(walk.start) && t > walk.start).then_some(Exit { t, stayer })
}
