//! `pose-pop`: a pose that jumps where one clip takes over from another, or where a layer starts or ends.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::DVec3;
use rayon::prelude::*;

use super::finding::FaultFinding;
use super::frustum::Frustum;
use super::keys::entry_in_play;
use super::phrases::{format_length, quoted_name};
use super::posture::{model_size, skin_boxes};
use super::samples::SampledFilm;
use crate::anim::Cue;
use crate::base::diagnostic::{Fault, quoted};
use crate::base::ids::{BoneId, ObjectId};
use crate::eval::{CameraState, Frame};
use crate::scene::{ModelPose, Object, Scene};

/// A smaller jump, as a share of the model's size, does not show.
const MIN_JUMP: f64 = 0.08;
/// A jump stands out if it is this many times the bone's move in the frame before and in the frame after.
const STANDING_OUT: f64 = 2.5;
/// A fade that is no longer than this, in seconds, is seen as a jump.
const MAX_SUDDEN_FADE: f64 = 0.05;
/// An actor whose origin moves by this share of its size at once is put somewhere else on purpose.
const TELEPORT_DISTANCE: f64 = 0.5;
/// The `fade` that the advice gives, in seconds.
const EASY_FADE: f64 = 0.25;
/// A time this many seconds from a change is on one side of it.
const INSTANT: f64 = 1e-6;

/// A cue comes in, or a layer goes out, suddenly.
struct Change<'a> {
    cue: &'a Cue,
    span: Range<f64>,
    is_end: bool,
}

/// The middle of each bone's skin at rest, in model space.
type Probes = BTreeMap<BoneId, DVec3>;

pub fn check(film: &SampledFilm) -> Vec<FaultFinding> {
    let actors = Vec::from_iter(film.scene.actors());
    actors.into_par_iter().flat_map_iter(|actor| check_actor(film, actor)).collect()
}

fn check_actor(film: &SampledFilm, actor: ObjectId) -> Vec<FaultFinding> {
    let scene = film.scene;
    let object = &scene.objects[actor];
    let mut changes = sudden_changes(object);
    changes.retain(|change| is_within_a_shot(scene, &change.span) && film.shows_during(actor, &change.span));
    if changes.is_empty() {
        return Vec::new();
    }
    let probes = skin_boxes(object).into_iter().map(|(bone, bounds)| (bone, bounds.centre())).collect();
    let finding = |change: &Change| {
        let (bone, jump) = worst_jump(scene, actor, &probes, &change.span)?;
        Some(finding(scene, actor, change, bone, jump))
    };
    changes.iter().take_while(|_| !film.is_stopped()).filter_map(finding).collect()
}

/// In order of time, with one for each moment.
fn sudden_changes(object: &Object) -> Vec<Change<'_>> {
    let mut changes = Vec::new();
    let Some(timeline) = &object.performance.timeline else { return changes };
    for cue in timeline.cues.iter().chain(&timeline.layers).filter(|cue| cue.span.fade <= MAX_SUDDEN_FADE) {
        let span = cue.span;
        changes.push(Change { cue, span: span.start..span.start + span.fade, is_end: false });
        if span.until.is_finite() {
            changes.push(Change { cue, span: span.until - span.fade..span.until, is_end: true });
        }
    }
    changes.sort_by(|a, b| a.span.start.total_cmp(&b.span.start));
    changes.dedup_by(|later, earlier| later.span.start <= earlier.span.end);
    changes
}

/// Whether frames of one shot show both sides of the span. A cut hides a jump.
fn is_within_a_shot(scene: &Scene, span: &Range<f64>) -> bool {
    let frame_seconds = 1.0 / scene.fps();
    let cuts = &scene.camera.cuts;
    let next_cut = cuts.get(cuts.partition_point(|&cut| cut < span.start - frame_seconds));
    span.start > 0.0
        && span.end <= scene.time_of(scene.frame_count() - 1)
        && next_cut.is_none_or(|&cut| cut > span.end + frame_seconds)
}

/// The bone in the picture that jumps furthest across the span, and how many metres that is.
fn worst_jump(scene: &Scene, actor: ObjectId, probes: &Probes, span: &Range<f64>) -> Option<(BoneId, f64)> {
    let object = &scene.objects[actor];
    let step = 1.0 / object.performance.pose_rate.map_or(scene.fps(), |rate| rate.min(scene.fps()));
    let times = [span.start - step, span.start - INSTANT, span.end + INSTANT, span.end + step];
    let poses = times.map(|t| {
        let mut pose = ModelPose::default();
        object.play_clips(t, &mut pose);
        pose
    });
    let frames = [times[1], times[2]].map(|t| Frame::unplanted(&scene.objects, t));
    let [before, after] = frames.each_ref().map(|frame| frame.model_to_world(actor));
    let size = model_size(object, after);
    if frames.iter().any(|frame| !frame.is_visible(actor))
        || before.translation.distance(after.translation) > TELEPORT_DISTANCE * size
    {
        return None;
    }
    let camera = CameraState::in_frame(scene, &frames[1]);
    let (frustum, world_to_camera) = (Frustum::new(scene, &camera), camera.world_to_camera());
    let is_in_picture = |point| frustum.side_of_point(world_to_camera.transform_point3(point)).is_none();
    let shown = frames.each_ref().map(|frame| frame.pose(actor));

    let jump_of = |(&bone, &probe): (&BoneId, &DVec3)| {
        let posed = |pose: &ModelPose| object.skeleton.posed_point(&pose.bones, bone, probe);
        let points = poses.each_ref().map(posed);
        let moved = |index: usize| after.transform_vector3(points[index + 1] - points[index]).length();
        // The path or a constraint may make up for the clip's jump.
        let [from, to] =
            [before.transform_point3(posed(&shown[0])), after.transform_point3(posed(&shown[1]))];
        let jump = moved(1).min(from.distance(to));
        let shows = jump > MIN_JUMP * size && jump > STANDING_OUT * moved(0).max(moved(2));
        (shows && (is_in_picture(from) || is_in_picture(to))).then_some((bone, jump))
    };
    probes.iter().filter_map(jump_of).max_by(|a, b| a.1.total_cmp(&b.1))
}

fn finding(scene: &Scene, actor: ObjectId, change: &Change, bone: BoneId, jump: f64) -> FaultFinding {
    let object = &scene.objects[actor];
    let named = object.clips.played.iter().find(|named| std::ptr::eq(&*named.clip, &*change.cue.clip));
    let clip = named.and_then(|named| named.name.as_deref()).map_or("a clip".into(), quoted);
    let frame_seconds = 1.0 / scene.fps();
    FaultFinding {
        fault: Fault::PosePop,
        object: Some(actor),
        span: change.span.start - frame_seconds..change.span.end + frame_seconds,
        message: format!(
            "{} of {} jumps {} as {clip} {}",
            quoted(&object.bones()[bone].name),
            quoted_name(scene, actor),
            format_length(jump),
            if change.is_end { "ends" } else { "starts" }
        ),
        help: format!(r#"give its entry in `play` `"fade": {EASY_FADE}`"#),
        place: entry_in_play(object, change.cue).or_else(|| object.provenance.place.clone()),
    }
}
