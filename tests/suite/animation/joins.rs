//! Clips that start where the one before ends, and clips that start at the origin again.

use rigreel::Scene;
use serde_json::{Value, json};

use crate::support::*;

/// A figure 2 tall, whose clips take a second each to move its `root` along Z.
fn playing(play: Value, fields: Value) -> Scene {
    let clip = |from: f64, to: f64| json!({"ease": "linear", "tracks": {"root": [{"pos": [0, 0, from]}, {"t": 1, "pos": [0, 0, to]}]}});
    let sit =
        json!({"ease": "linear", "tracks": {"root": [{"pos": [0, 0, 0]}, {"t": 1, "pos": [0, -0.5, -0.4]}]}});
    let clips = json!({
        "sit": sit,
        "stand": clip(0.0, 0.0), "down": clip(0.0, -0.4), "seated": clip(-0.4, -0.4), "up": clip(-0.4, 0.0),
        "perched": clip(-0.1, -0.1), "fall": clip(0.0, -1.5), "fallen": clip(-1.5, -1.5), "walk": clip(0.0, 3.0), "walk on": clip(3.0, 6.0),
    });
    let bones =
        json!([{"name": "root", "head": [0, 0, 0]}, {"name": "top", "parent": "root", "head": [0, 2, 0]}]);
    let actor = json!({"model": card(), "skeleton": {"bones": bones}, "clips": clips, "play": play});
    load(&face_on(with_fields(actor, fields)))
}

/// The clips in turn, a second apart, each with these fields.
fn in_turn(clips: &[&str], fields: Value) -> Value {
    Value::from_iter(
        clips.iter().zip(0..).map(|(clip, t)| with_fields(json!({"t": t, "clip": clip}), fields.clone())),
    )
}

fn on_path() -> Value {
    json!({"path": [{"pos": [0, 0, 0]}]})
}

#[track_caller]
fn assert_root_passes(scene: &Scene, points: &[(f64, f64)]) {
    for &(t, z) in points {
        assert_near(bone(scene, t, "root"), [0.0, 0.0, z]);
    }
}

const SITTING: [&str; 4] = ["down", "seated", "up", "stand"];

#[test]
fn sitting_down_and_standing_up_play_as_they_were_made() {
    for fields in [json!({}), on_path()] {
        for cue in [json!({}), json!({"loop": false})] {
            let scene = playing(in_turn(&SITTING, cue), fields.clone());
            assert_root_passes(&scene, &[(0.5, -0.2), (1.0, -0.4), (1.5, -0.4), (2.5, -0.2), (3.5, 0.0)]);
        }
    }
}

#[test]
fn a_transition_may_go_as_far_as_the_body_is_long() {
    for fields in [json!({}), on_path()] {
        let scene = playing(in_turn(&["fall", "fallen"], json!({})), fields);
        assert_root_passes(&scene, &[(0.5, -0.75), (1.5, -1.5)]);
    }
}

#[test]
fn a_fade_that_cuts_a_transition_short_still_ends_on_the_seat() {
    let play = json!([{"clip": "down"}, {"t": 0.5, "clip": "seated", "fade": 1}]);
    for fields in [json!({}), on_path()] {
        assert_root_passes(&playing(play.clone(), fields), &[(0.75, -0.325), (1.25, -0.4), (2.0, -0.4)]);
    }
}

#[test]
fn a_transition_can_play_backward() {
    let play = json!([{"clip": "seated"}, {"t": 1, "clip": "down", "speed": -1, "offset": 1, "loop": false}]);
    assert_root_passes(&playing(play, on_path()), &[(0.5, -0.4), (1.0, -0.4), (1.5, -0.2), (2.0, 0.0)]);
}

#[test]
fn clips_join_when_root_motion_is_asked_for_or_refused() {
    let moving = playing(in_turn(&SITTING, json!({"rootMotion": true})), json!({}));
    assert_root_passes(&moving, &[(0.5, -0.2), (1.5, -0.4), (2.5, -0.2), (3.5, 0.0)]);
    assert_near(first_actor(&moving, 1.5).position(), [0.0, 0.0, -0.4]);
    let on_the_spot = playing(in_turn(&SITTING, json!({"rootMotion": false})), json!({}));
    assert_root_passes(&on_the_spot, &[(0.5, 0.0), (1.5, 0.0), (2.5, 0.0), (3.5, 0.0)]);
}

#[test]
fn travelling_clips_carry_on_from_where_the_last_ended() {
    let play = in_turn(&["walk", "walk on", "walk on", "walk", "stand", "down", "seated", "walk"], json!({}));
    let points = [(0.5, 1.5), (1.5, 4.5), (2.5, 7.5), (3.5, 10.5), (4.5, 12.0), (6.5, 11.6), (7.5, 13.1)];
    assert_root_passes(&playing(play.clone(), json!({})), &points);
    let on_the_spot = points.map(|(t, _)| (t, if t == 6.5 { -0.4 } else { 0.0 }));
    assert_root_passes(&playing(play, on_path()), &on_the_spot);
}

#[test]
fn what_follows_a_seated_clip_does_not_move_the_seat() {
    for fields in [json!({}), on_path()] {
        for last in ["up", "stand", "walk"] {
            let scene = playing(in_turn(&["down", "seated", last], json!({})), fields.clone());
            assert_root_passes(&scene, &[(0.5, -0.2), (1.5, -0.4)]);
        }
    }
}

#[test]
fn standing_up_undoes_sitting_down_whatever_plays_between() {
    let scene = playing(in_turn(&["down", "perched", "up", "stand"].repeat(2), json!({})), json!({}));
    assert_root_passes(&scene, &[(0.5, -0.2), (2.5, -0.2), (3.5, 0.0), (6.5, -0.2), (7.5, 0.0)]);
    assert_near(first_actor(&scene, 7.5).position(), [0.0; 3]);
}

#[test]
fn still_poses_in_two_places_stay_apart() {
    let scene = playing(in_turn(&["walk", "stand", "seated"], json!({})), json!({}));
    assert_root_passes(&scene, &[(1.5, 3.0), (2.5, 2.6)]);
}

/// It moves until 1 s, and ends at z = 2.
fn arriving() -> Value {
    json!({"path": [{"pos": [0, 0, 0]}, {"t": 1, "pos": [0, 0, 2]}]})
}

#[test]
fn sitting_down_at_the_end_of_a_path_plays_as_it_was_made() {
    let walk = json!({"clip": "walk"});
    let sit = |fields: Value| with_fields(json!({"t": 1, "clip": "sit", "loop": false}), fields);
    for play in [
        json!([walk, sit(json!({}))]),
        json!([walk, sit(json!({"t": 0.8, "fade": 0.4}))]),
        json!([sit(json!({}))]),
    ] {
        let scene = playing(play, arriving());
        assert_near(bone(&scene, 3.0, "root"), [0.0, -0.5, 1.6]);
        assert_near(first_actor(&scene, 3.0).position(), [0.0, 0.0, 2.0]);
        assert_eq!(scene.diagnostics().to_string(), "");
    }
    let looping = playing(json!([walk, sit(json!({"loop": true}))]), arriving());
    assert_near(bone(&looping, 2.5, "root"), [0.0, -0.25, 1.8]);
}

#[test]
fn sitting_down_stays_on_the_spot_if_that_is_asked_for_or_the_path_moves_the_actor() {
    for cue in [json!({"t": 1, "rootMotion": false}), json!({"t": 0})] {
        let scene = playing(json!([with_fields(json!({"clip": "sit", "loop": false}), cue)]), arriving());
        assert_near(bone(&scene, 3.0, "root"), [0.0, -0.5, 2.0]);
        assert_eq!(scene.diagnostics().to_string(), "");
    }
}

#[test]
fn a_clip_that_travels_while_the_path_rests_gets_a_note() {
    let after =
        |cue: Value| playing(json!([{"clip": "walk"}, with_fields(json!({"t": 1}), cue)]), arriving());
    for (clip, words) in [("walk", "travels 3 m"), ("down", "travels 0.4 m")] {
        let scene = after(json!({"clip": clip, "loop": false}));
        assert_root_passes(&scene, &[(1.5, 2.0)]);
        assert_noted(&scene, words);
        assert_eq!(codes_and_pointers(scene.diagnostics()), [("on-the-spot", Some("/actors/0/play/1"))]);
    }
    for (cue, z) in [
        (json!({"clip": "walk", "rootMotion": true}), 3.5),
        (json!({"clip": "walk", "rootMotion": false}), 2.0),
        (json!({"clip": "walk", "speed": 0}), 2.0),
        (json!({"clip": "stand"}), 2.0),
    ] {
        let scene = after(cue);
        assert_root_passes(&scene, &[(1.5, z)]);
        assert_eq!(scene.diagnostics().to_string(), "");
    }
    let waiting =
        json!({"path": [{"pos": [0, 0, 0]}, {"t": 1, "pos": [0, 0, 0]}, {"t": 2, "pos": [0, 0, 3]}]});
    let scene = playing(in_turn(&["walk", "walk"], json!({})), waiting);
    assert_eq!(codes_and_pointers(scene.diagnostics()), [("on-the-spot", Some("/actors/0/play/0"))]);
}
