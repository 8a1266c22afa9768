//! Finds the clips whose travel is dropped in favour of a path that does not move.

use glam::DVec3;

use super::joins::WrittenCue;
use crate::anim::{Clock, Cue, Curve};
use crate::base::diagnostic::{Code, Finding, Report, decimal, quoted};
use crate::scene::Object;

/// A clip often starts up to this many seconds before the path stops, so that it can fade in.
const OVERLAP_SECONDS: f64 = 0.5;
/// A path that moves less than this across the floor, in metres, is at rest.
const MIN_MOVE: f64 = 1e-3;

/// Whether the cue's clip runs while the path stays in one place, from soon after its start to the time `until`.
pub fn path_rests(path: &Curve<DVec3>, cue: &Cue, until: f64) -> bool {
    let Clock::Rate(rate) = cue.clock else { return false };
    let seconds = (cue.clip.duration / rate.abs()).min(until - cue.span.start);
    if rate == 0.0 || seconds <= 0.0 {
        return false;
    }
    let from = cue.span.start + OVERLAP_SECONDS.min(seconds / 2.0);
    let place = path.sample(from);
    let is_there = |point: DVec3| (point - place).with_y(0.0).length() < MIN_MOVE;
    let later = &path.keys()[path.keys().partition_point(|key| key.0 <= from)..];
    let (between, after) = later.split_at(later.partition_point(|key| key.0 < until));
    // The path may jump as the next cue starts.
    between.iter().all(|key| is_there(key.1))
        && (after.is_empty() || is_there(path.sample(until.next_down())))
}

/// `cues` are in the order of their starts, and have been joined.
pub fn report(cues: &[WrittenCue], actor: &Object, report: &mut Report) {
    let Some(path) = &actor.transform.position_curve else { return };
    for (index, (cue, written)) in cues.iter().enumerate() {
        let (Some(written), Some(travel)) = (written, &cue.root_motion) else { continue };
        let until = cues.get(index + 1).map_or(f64::INFINITY, |(next, _)| next.span.start);
        if written.root_motion.is_some() || !path_rests(path, cue, until) {
            continue;
        }
        let scale = actor.local_transform(cue.span.start).scale * actor.fit_scale();
        let metres = travel.keys().iter().map(|key| (key.1 * scale).length()).fold(0.0, f64::max);
        let message = format!(
            "this clip travels {} m, but plays on the spot, because the `path` of {} does not move then",
            decimal(metres, 2),
            quoted(&actor.name)
        );
        let help = r#"add `"rootMotion": true` to let it move the actor, or `false` to keep it on the spot"#;
        report.add(Finding::note(Code::OnTheSpot, message).help(help), &written.place);
    }
}
