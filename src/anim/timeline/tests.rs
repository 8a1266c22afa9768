//! The skeleton here is a root at the origin with a child one above it. It has two morph targets.

use std::f64::consts::FRAC_1_SQRT_2;
use std::sync::Arc;

use super::*;
use crate::anim::fixtures::{assert_near, clip, curve, moved, rotated};
use crate::anim::{Clip, Curve, Ease, FadeSpan, Rest, Track};
use crate::base::ids::{BoneId, ti_vec};

const ROOT: BoneId = BoneId(0);
const CHILD: BoneId = BoneId(1);

fn skeleton() -> Skeleton {
    let bones = [(None, DVec3::ZERO), (Some(ROOT), DVec3::Y)];
    Skeleton::new(bones.map(|(parent, head)| (String::new(), parent, Rest::Head(head), None)))
}

fn cue(clip: Clip, start: f64) -> Cue {
    Cue::plain(Arc::new(clip), start)
}

fn fading(cue: Cue, fade: f64, until: f64) -> Cue {
    Cue { span: FadeSpan { fade, until, ..cue.span }, ..cue }
}

/// Holds the root at this X.
fn hold(x: f64) -> Clip {
    clip([moved(ROOT, &[(0.0, [x, 0.0, 0.0])])])
}

/// Lasts two seconds, and the root's X is the clip time.
fn ruler() -> Clip {
    Clip { duration: 2.0, ..clip([moved(ROOT, &[(0.0, [0.0; 3]), (2.0, [2.0, 0.0, 0.0])])]) }
}

/// Holds one morph target at this weight.
fn morph(index: usize, weight: f64) -> Clip {
    Clip { morphs: vec![(index, Curve::new([(0.0, weight)], Ease::Linear).unwrap())], ..clip([]) }
}

/// Walks along X at 1 a second, for ever.
fn walking(start: f64) -> Cue {
    let root_motion = Some(curve(&[(0.0, [0.0; 3]), (2.0, [2.0, 0.0, 0.0])]));
    Cue { root_motion, moves_actor: true, looping: true, ..cue(ruler(), start) }
}

fn play(cues: impl IntoIterator<Item = Cue>) -> Timeline {
    Timeline::new(cues.into_iter().collect(), Vec::new())
}

fn layered(base: Clip, layers: impl IntoIterator<Item = Cue>) -> Timeline {
    Timeline::new(vec![cue(base, 0.0)], layers.into_iter().collect())
}

fn pose(timeline: &Timeline, t: f64) -> LocalPose {
    let skeleton = skeleton();
    let mut pose =
        LocalPose { bones: skeleton.bones().iter().map(|bone| bone.rest).collect(), morphs: vec![0.0; 2] };
    timeline.apply(&skeleton, t, &mut pose);
    pose
}

fn root_x<const N: usize>(timeline: &Timeline, times: [f64; N]) -> [f64; N] {
    times.map(|t| pose(timeline, t).bones[ROOT].translation.x)
}

#[test]
fn a_cue_without_a_fade_cuts_in_at_its_start() {
    let timeline = play([cue(hold(4.0), 1.0), cue(hold(8.0), 2.0)]);
    assert_eq!(root_x(&timeline, [0.5, 1.0, 1.999, 2.0, 50.0]), [0.0, 4.0, 4.0, 8.0, 8.0]);
}

#[test]
fn a_cross_fade_is_linear() {
    let timeline = play([cue(hold(4.0), 0.0), fading(cue(hold(8.0), 1.0), 2.0, f64::INFINITY)]);
    assert_eq!(root_x(&timeline, [1.0, 1.5, 2.0, 3.0]), [4.0, 5.0, 6.0, 8.0]);
}

#[test]
fn a_fade_that_interrupts_another_blends_over_both() {
    let later = |x, start| fading(cue(hold(x), start), 4.0, f64::INFINITY);
    let timeline = play([cue(hold(0.0), 0.0), later(8.0, 0.0), later(20.0, 1.0)]);
    // Halfway from 0 to 8, and then a quarter of the way to 20.
    assert_eq!(root_x(&timeline, [2.0]), [8.0]);
}

#[test]
fn a_bone_that_the_next_clip_does_not_key_fades_to_rest() {
    let timeline = play([cue(hold(4.0), 0.0), fading(cue(clip([]), 1.0), 1.0, f64::INFINITY)]);
    assert_eq!(root_x(&timeline, [1.75, 2.0]), [1.0, 0.0]);
}

#[test]
fn rotations_fade_along_the_shorter_arc() {
    let yawed = |degrees| cue(clip([rotated(ROOT, [0.0, degrees, 0.0])]), 0.0);
    let timeline = play([yawed(170.0), fading(yawed(-170.0), 2.0, f64::INFINITY)]);
    assert_near(pose(&timeline, 1.0).bones[ROOT].rotation * DVec3::Z, [0.0, 0.0, -1.0]);
}

#[test]
fn a_layer_fades_in_and_out() {
    let timeline = layered(hold(4.0), [fading(cue(hold(8.0), 1.0), 1.0, 5.0)]);
    assert_eq!(root_x(&timeline, [1.0, 1.25, 3.0, 4.5, 5.0]), [4.0, 5.0, 8.0, 6.0, 4.0]);
}

#[test]
fn layers_apply_in_the_order_written_whenever_they_start() {
    let timeline = layered(hold(1.0), [cue(hold(2.0), 5.0), cue(hold(3.0), 0.0)]);
    assert_eq!(root_x(&timeline, [6.0]), [3.0]);
}

#[test]
fn a_mask_keeps_a_layer_to_its_bones() {
    let both = clip([ROOT, CHILD].map(|bone| moved(bone, &[(0.0, [0.0, 0.0, 9.0])])));
    let pose = pose(&layered(hold(4.0), [Cue { mask: ti_vec![false, true], ..cue(both, 0.0) }]), 0.0);
    assert_near(pose.bones[ROOT].translation, [4.0, 0.0, 0.0]);
    assert_near(pose.bones[CHILD].translation, [0.0, 1.0, 9.0]);
}

#[test]
fn an_additive_layer_adds_its_difference_from_rest() {
    let changed = |x, angles, scale| {
        let scale = Some(curve(&[(0.0, [scale; 3])]));
        clip([Track { offset: Some(curve(&[(0.0, [x, 0.0, 0.0])])), scale, ..rotated(CHILD, angles) }])
    };
    let layer = Cue { is_additive: true, ..cue(changed(2.0, [90.0, 0.0, 0.0], 3.0), 0.0) };
    let timeline = layered(changed(4.0, [0.0, 90.0, 0.0], 2.0), [fading(layer, 2.0, f64::INFINITY)]);

    // The layer's rotation comes first, taking Y to Z. The base's then takes Z to X.
    let full = pose(&timeline, 2.0).bones[CHILD];
    assert_near(full.translation, [6.0, 1.0, 0.0]);
    assert_near(full.rotation * DVec3::Y, [1.0, 0.0, 0.0]);
    assert_near(full.scale, [6.0; 3]);

    let half = pose(&timeline, 1.0).bones[CHILD];
    assert_near(half.translation, [5.0, 1.0, 0.0]);
    assert_near(half.rotation * DVec3::Y, [FRAC_1_SQRT_2, FRAC_1_SQRT_2, 0.0]);
    assert_near(half.scale, [4.0; 3]);
}

#[test]
fn adding_to_an_axis_that_is_flat_at_rest_keeps_its_scale() {
    let scaled = |scale: [f64; 3]| Transform { scale: scale.into(), ..Transform::IDENTITY };
    assert_near(
        add_difference(scaled([3.0; 3]), scaled([4.0; 3]), scaled([0.0, 1.0, 2.0])).scale,
        [3.0, 12.0, 6.0],
    );
}

#[test]
fn a_cue_resets_the_morphs_that_it_does_not_key_and_a_layer_leaves_them() {
    assert_eq!(pose(&play([cue(morph(0, 0.5), 0.0), cue(morph(1, 1.0), 1.0)]), 1.0).morphs, [0.0, 1.0]);
    assert_eq!(pose(&layered(morph(0, 0.5), [cue(morph(1, 1.0), 1.0)]), 1.0).morphs, [0.5, 1.0]);
    let additive = Cue { is_additive: true, ..cue(morph(0, 0.25), 0.0) };
    assert_eq!(pose(&layered(morph(0, 0.5), [additive]), 1.0).morphs, [0.75, 0.0]);
}

#[test]
fn a_clip_loops_or_holds_its_end() {
    let times = [1.5, 3.0, 5.5];
    assert_eq!(root_x(&play([Cue { looping: true, ..cue(ruler(), 1.0) }]), times), [0.5, 0.0, 0.5]);
    assert_eq!(root_x(&play([cue(ruler(), 1.0)]), times), [0.5, 2.0, 2.0]);
}

#[test]
fn a_looping_clip_of_no_length_is_a_still_pose() {
    let still = Clip { duration: 0.0, looping: true, ..hold(4.0) };
    assert_eq!(root_x(&play([cue(still, 0.0)]), [0.0, 7.0]), [4.0, 4.0]);
}

#[test]
fn the_offset_is_in_clip_time_whatever_the_rate() {
    let at_rate =
        |rate| play([Cue { offset: 0.5, clock: Clock::Rate(rate), looping: true, ..cue(ruler(), 1.0) }]);
    assert_eq!(root_x(&at_rate(2.0), [1.0, 1.5, 2.0]), [0.5, 1.5, 0.5]);
    assert_eq!(root_x(&at_rate(-1.0), [1.0, 1.25, 2.0]), [0.5, 0.25, 1.5]);
}

#[test]
fn a_distance_clock_stops_when_the_actor_does() {
    let walked = Curve::new([(0.0, 0.0), (2.0, 4.0), (3.0, 4.0), (4.0, 8.0)], Ease::Linear).unwrap();
    let timeline = play([Cue { clock: Clock::Distance(Arc::new(walked), 0.25), ..cue(ruler(), 1.0) }]);
    // The 2 that were walked before the cue do not count.
    assert_eq!(root_x(&timeline, [1.0, 2.0, 3.0, 4.0]), [0.0, 0.5, 0.5, 1.5]);
}

#[test]
fn root_motion_leaves_the_pose_and_adds_up_over_loops() {
    let timeline = play([walking(1.0)]);
    assert_near(pose(&timeline, 6.5).bones[ROOT].translation, [0.0; 3]);
    assert_near(pose(&timeline, 6.5).bones[CHILD].translation, [0.0, 1.0, 0.0]);
    assert_near(timeline.travel(0.5), [0.0; 3]);
    assert_near(timeline.travel(6.5), [5.5, 0.0, 0.0]);
}

#[test]
fn a_cue_that_does_not_move_the_actor_plays_in_place() {
    let timeline = play([Cue { moves_actor: false, ..walking(0.0) }]);
    assert_near(pose(&timeline, 1.5).bones[ROOT].translation, [0.0; 3]);
    assert_near(timeline.travel(1.5), [0.0; 3]);
}

#[test]
fn an_actor_slows_evenly_through_a_fade() {
    let timeline = play([walking(0.0), fading(cue(clip([]), 2.0), 2.0, f64::INFINITY)]);
    // The areas under a speed that falls from 1 to 0 between 2 and 4 seconds.
    for (t, x) in [(2.0, 2.0), (3.0, 2.75), (4.0, 3.0), (9.0, 3.0)] {
        assert_near(timeline.travel(t), [x, 0.0, 0.0]);
    }
}

#[test]
fn root_motion_on_a_faded_distance_clock_keeps_up_with_the_distance() {
    let walked = Curve::new([(0.0, 0.0), (2.0, 2.0), (3.0, 6.0), (9.0, 6.0)], Ease::Linear).unwrap();
    let walk = Cue { clock: Clock::Distance(Arc::new(walked), 1.0), ..walking(0.0) };
    let timeline = play([fading(walk, 2.0, f64::INFINITY)]);
    // Half of the first 2 is lost to the fade, and all that follows counts at once.
    for (t, x) in [(1.0, 0.25), (2.0, 1.0), (2.5, 3.0), (3.0, 5.0), (4.0, 5.0)] {
        assert_near(timeline.travel(t), [x, 0.0, 0.0]);
    }
}

#[test]
fn a_stretch_of_a_clip_is_found_in_the_film() {
    let first_plays = |cue: &Cue, until| {
        cue.first_plays(0.5..1.0, 10.0..until)
            .map(|span| [span.start, span.end].map(|t| (t * 1e6).round() / 1e6))
    };
    // It starts past the stretch, so it plays it in the second loop: 1 and 1.5 seconds of the clip later.
    let forward = Cue { offset: 1.5, clock: Clock::Rate(2.0), looping: true, ..cue(ruler(), 10.0) };
    assert_eq!(first_plays(&forward, 20.0), Some([10.5, 10.75]));
    assert_eq!(first_plays(&forward, 10.25), None);
    let backward = Cue { clock: Clock::Rate(-1.0), ..forward };
    assert_eq!(first_plays(&backward, 20.0), Some([10.5, 11.0]));
    assert_eq!(first_plays(&Cue { offset: 1.5, ..cue(ruler(), 10.0) }, 20.0), None);
}
