//! `loop-pop`: a looping clip that ends away from where it starts.

use glam::{DMat3, DVec3};

use super::playback::{Playback, entry_in_play};
use crate::anim::{Blend, Clip, Curve, Track};
use crate::base::diagnostic::{Fault, decimal};
use crate::base::ids::{BoneId, TiVec, ti_vec};
use crate::json::Place;
use crate::review::finding::FaultFinding;
use crate::review::phrases::format_length;
use crate::scene::Object;

/// The smallest jumps that show. A translation is a share of the model's size, and a scale is a share of that at rest.
const MIN_DEGREES: f64 = 6.0;
const MIN_TRANSLATION: f64 = 0.02;
const MIN_SCALE: f64 = 0.1;
const MIN_MORPH_WEIGHT: f64 = 0.1;
/// A jump is compared with how far the track moves in this many seconds on each side of it.
const NEIGHBOURING_SECONDS: f64 = 1.0 / 24.0;

/// A jump of one value, from the clip's end to its start.
struct Jump {
    /// How many times the smallest that shows it is.
    severity: f64,
    /// With its unit.
    amount: String,
}

/// The worst jump of one bone or morph target.
struct Pop<'a> {
    name: &'a str,
    jump: Jump,
    /// The bone's track and its place. `None` unless a person wrote it.
    written: Option<(&'a Track, Place)>,
}

/// The worst pop comes first.
pub fn check(playback: &Playback) -> Vec<FaultFinding> {
    let Some(wrap_time) = first_wrap_time(playback) else { return Vec::new() };
    let mut pops = bone_pops(playback, wrap_time);
    pops.extend(morph_pops(playback));
    pops.sort_by(|a, b| b.jump.severity.total_cmp(&a.jump.severity));
    // An imported clip is not mended track by track, so one finding is enough.
    if !playback.is_handwritten() {
        pops.truncate(1);
    }
    pops.into_iter().map(|pop| finding(playback, pop, wrap_time)).collect()
}

/// When the film first shows the clip going back to its start.
fn first_wrap_time(playback: &Playback) -> Option<f64> {
    if !playback.cue.looping {
        return None;
    }
    let end = just_before_end(&playback.cue.clip);
    let wrap_time = playback.first_plays(end..end)?.start;
    let has_a_frame_after = wrap_time < playback.span.end - 1.0 / playback.scene.fps();
    // Other tools do not say whether a clip loops, so an imported one must be seen to.
    let loops_with_the_film = playback.is_handwritten() && playback.span.end == playback.scene.duration();
    (has_a_frame_after || loops_with_the_film).then_some(wrap_time)
}

/// The last clip time that does not wrap round to the start.
fn just_before_end(clip: &Clip) -> f64 {
    clip.duration * (1.0 - 1e-9)
}

fn bone_pops<'a>(playback: &Playback<'a>, wrap_time: f64) -> Vec<Pop<'a>> {
    let moves_skin = bones_that_move_skin(playback.object());
    let model_to_world = playback.scene.frame(wrap_time).model_to_world(playback.actor).matrix3;
    let mut pops = Vec::new();
    for track in playback.tracks().filter(|track| moves_skin[track.bone]) {
        let place = playback.place_of(track);
        if playback.is_handwritten() && place.is_none() {
            continue;
        }
        if let Some(jump) = worst_jump(playback, track, model_to_world) {
            pops.push(Pop {
                name: playback.bone_name(track),
                jump,
                written: place.map(|place| (track, place)),
            });
        }
    }
    pops
}

/// For each bone, whether it or one below it has skin. All count in a skeleton without any.
fn bones_that_move_skin(object: &Object) -> TiVec<BoneId, bool> {
    let mut moves_skin = ti_vec![object.body.skin.is_empty(); object.bones().len()];
    for &(_, bone) in &object.body.skin {
        for ancestor in object.skeleton.ancestors(bone) {
            if moves_skin[ancestor] {
                break;
            }
            moves_skin[ancestor] = true;
        }
    }
    moves_skin
}

/// The worst of the jumps in the track's rotation, translation and scale.
fn worst_jump(playback: &Playback, track: &Track, model_to_world: DMat3) -> Option<Jump> {
    let object = playback.object();
    let bone = &object.bones()[track.bone];
    let local_at = |clip_time: f64| {
        let mut local = bone.rest;
        track.apply(clip_time, &mut local);
        local
    };
    let local_to_model =
        bone.parent.map_or(DMat3::IDENTITY, |parent| object.skeleton.rest_matrix(parent).matrix3);
    let local_to_world = model_to_world * local_to_model;
    // Root motion is taken out of the pose, so it does not jump back.
    let counted_axes = if playback.cue.root_motion.is_some() { DVec3::Y } else { DVec3::ONE };
    let position_at = |clip_time: f64| (local_to_world * local_at(clip_time).translation) * counted_axes;
    let model_size =
        object.body.rest_bounds.map_or(1.0, |bounds| (model_to_world * (bounds.max - bounds.min)).length());
    let rest_scale = bone.rest.scale.abs().max_element();

    let degrees = |a, b| local_at(a).rotation.angle_between(local_at(b).rotation).to_degrees();
    let metres = |a, b| position_at(a).distance(position_at(b));
    let scaling = |a, b| (local_at(a).scale - local_at(b).scale).abs().max_element() / rest_scale;
    let clip = &*playback.cue.clip;
    let jumps = [
        jump(clip, track.times(), degrees, MIN_DEGREES, |gap| format!("{}°", decimal(gap, 0))),
        jump(clip, track.times(), metres, MIN_TRANSLATION * model_size, format_length),
        jump(clip, track.times(), scaling, MIN_SCALE, |gap| format!("{} in scale", decimal(gap, 2))),
    ];
    jumps.into_iter().flatten().max_by(|a, b| a.severity.total_cmp(&b.severity))
}

fn morph_pops<'a>(playback: &Playback<'a>) -> Vec<Pop<'a>> {
    let clip = &*playback.cue.clip;
    let mut pops = Vec::new();
    for (target, curve) in &clip.morphs {
        if let Some(jump) = morph_jump(clip, curve) {
            pops.push(Pop { name: &playback.object().body.morphs[*target].0, jump, written: None });
        }
    }
    pops
}

fn morph_jump(clip: &Clip, curve: &Curve<f64>) -> Option<Jump> {
    let weight = |a, b| curve.sample(a).distance_to(curve.sample(b));
    jump(clip, curve.times(), weight, MIN_MORPH_WEIGHT, |gap| format!("{} in weight", decimal(gap, 2)))
}

/// Measures a value's jump by `gap_between` two clip times. `None` unless the jump is over `min_gap`, over twice what
/// the value moves next to it, and over twice any jump at another key.
fn jump(
    clip: &Clip,
    key_times: impl Iterator<Item = f64>,
    gap_between: impl Fn(f64, f64) -> f64,
    min_gap: f64,
    in_words: fn(f64) -> String,
) -> Option<Jump> {
    let end = just_before_end(clip);
    let gap = gap_between(end, 0.0);
    let beside = [gap_between(end - NEIGHBOURING_SECONDS, end), gap_between(0.0, NEIGHBOURING_SECONDS)];
    let at_keys = key_times.filter(|&t| t > 0.0 && t < end).map(|t| gap_between(t - 1e-7, t));
    let stands_out = gap > min_gap && beside.into_iter().chain(at_keys).all(|usual| gap > 2.0 * usual);
    stands_out.then(|| Jump { severity: gap / min_gap, amount: in_words(gap) })
}

fn finding(playback: &Playback, pop: Pop, wrap_time: f64) -> FaultFinding {
    let duration = playback.cue.clip.duration;
    let frame_seconds = 1.0 / playback.scene.fps();
    FaultFinding {
        fault: Fault::LoopPop,
        object: Some(playback.actor),
        span: wrap_time - frame_seconds..wrap_time + frame_seconds,
        message: format!(
            "{} jumps {}: it ends away from where it starts, and loops every {} s",
            playback.subject(pop.name),
            pop.jump.amount,
            decimal(duration, 2)
        ),
        help: help(playback, &pop),
        place: pop
            .written
            .map(|(_, place)| place)
            .or_else(|| playback.object().provenance.field(&["play", "animation"])),
    }
}

fn help(playback: &Playback, pop: &Pop) -> String {
    let entry = entry_in_play(playback.object(), playback.cue);
    let stopping = match &entry {
        Some(entry) if entry.field("loop").is_some() => "make its `loop` in `play` false",
        Some(_) => r#"give its entry in `play` `"loop": false`"#,
        None if playback.is_handwritten() => r#"give the motion `"loop": false`"#,
        None => r#"start it from `play`, with `"loop": false`"#,
    };
    let Some((track, _)) = pop.written else {
        return format!("{stopping}, or fade to another clip in `play` before it ends");
    };
    let duration = playback.cue.clip.duration;
    let t = decimal(duration, 4);
    if track.times().any(|time| time == duration) {
        format!(r#"make the track's key at `"t": {t}` a copy of its first, or {stopping}"#)
    } else {
        format!(r#"add a copy of the track's first key at `"t": {t}`, or {stopping}"#)
    }
}
