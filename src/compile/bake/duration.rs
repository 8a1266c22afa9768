//! Reads `duration` and `fps`, or else every key and cue. Gives the film's length and rate.

use crate::anim::{Clock, Cue, FadeSpan};
use crate::base::diagnostic::{Code, Finding, Report};
use crate::base::limits;
use crate::compile::Overrides;
use crate::compile::object_table::ObjectTable;
use crate::document;
use crate::json::Place;
use crate::scene::{Emitter, Holders, Object, frame_count};
use crate::text::Captions;

pub const DEFAULT_FPS: f64 = 30.0;
/// The seconds that a scene lasts if nothing in it has a time.
const STILL_DURATION: f64 = 1.0;

/// The duration in seconds, and the frames a second.
pub fn run(
    document: &document::Scene,
    camera: &document::Camera,
    table: &ObjectTable,
    captions: &Captions,
    emitters: &[Emitter],
    overrides: &Overrides,
    report: &mut Report,
) -> (f64, f64) {
    let camera_keys = camera.keys.iter().map(|key| key.t + key.dissolve.unwrap_or(0.0));
    let light_keys = document.lights.iter().flatten().flat_map(|light| &light.keys).map(|key| key.t);
    let light_holders = document.lights.iter().flatten().filter_map(|light| light.attach.as_ref());
    let light_keys =
        light_keys.chain(light_holders.flat_map(|attach| &attach.keys).map(|key| key.t + key.fade));
    let object_ends = table.objects.iter().filter(|object| !object.is_in_set()).map(last_time);
    // Those of sets come after the scene's own.
    let written = document.place.as_ref().and_then(|place| place.field("particles"));
    let own_count = written.as_ref().and_then(Place::json).map_or(0, |list| list.items().count());
    let emitter_ends =
        emitters.iter().take(own_count).map(|emitter| emitter.span().end).filter(|end| end.is_finite());
    let last = object_ends
        .chain(emitter_ends)
        .chain(camera_keys)
        .chain(light_keys)
        .chain(captions.ends())
        .fold(0.0, f64::max);
    let duration = match &document.duration {
        Some(duration) => duration.value,
        None if last > 0.0 => last,
        None => STILL_DURATION,
    };
    let fps = overrides.fps.or(document.fps).unwrap_or(DEFAULT_FPS);
    check_frame_count(document, duration, fps, report);
    if table.objects.is_empty() && captions.is_empty() && emitters.is_empty() && !report.has_errors() {
        let message = "the scene has no actors or props, so only its background shows";
        report.add(Finding::note(Code::EmptyScene, message), &document.place);
    }
    (duration, fps)
}

/// The end of the object's path, of its last change of holder, constraint or layer, or of its last clip's first cycle.
pub(super) fn last_time(object: &Object) -> f64 {
    let performance = &object.performance;
    let cues = performance.timeline.iter().flat_map(|timeline| timeline.cues.iter().chain(&timeline.layers));
    let constraints =
        performance.constraints.iter().map(|constraint| span_end(&constraint.span, constraint.span.fade));
    let clip = performance.clip.as_ref().map(|clip| clip.duration);
    let keys =
        object.transform.key_times.iter().copied().chain(object.holder.iter().flat_map(Holders::times));
    keys.chain(clip).chain(cues.map(cue_end)).chain(constraints).fold(0.0, f64::max)
}

fn cue_end(cue: &Cue) -> f64 {
    let skipped = if cue.looping { 0.0 } else { cue.offset };
    let cycle = match cue.clock {
        Clock::Rate(rate) if rate > 0.0 => (cue.clip.duration - skipped) / rate,
        _ => 0.0,
    };
    span_end(&cue.span, cycle)
}

/// A span without an end counts as `length` seconds.
fn span_end(span: &FadeSpan, length: f64) -> f64 {
    if span.until.is_finite() { span.until } else { span.start + length }
}

fn check_frame_count(document: &document::Scene, duration: f64, fps: f64, report: &mut Report) {
    let frames = frame_count(duration, fps);
    if frames <= f64::from(limits::FRAMES) {
        return;
    }
    let message = format!(
        "a `duration` of {duration} s at {fps} fps makes {frames} frames, over the limit of 1,000,000 frames"
    );
    let finding = Finding::error(Code::Limit, message);
    match &document.duration {
        Some(written) => {
            report.add(finding.help("times are in seconds; shorten the film, or split it"), &written.place)
        }
        None => {
            let help = "it comes from the last key of the camera, a path or a motion; times are in seconds";
            report.add(finding.help(help), &document.place);
        }
    }
}
