//! Keys, their signs and curves, loop modes and IK.

use std::f64::consts::FRAC_1_SQRT_2;

use super::*;

fn turn(time: f64, degrees: [i32; 3]) -> Value {
    key("rotation", time, "linear", degrees.map(Value::from))
}

#[track_caller]
fn assert_within_a_millimetre(got: [f64; 3], wanted: [f64; 3]) {
    assert!(got.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-3), "{got:?}, wanted {wanted:?}");
}

#[test]
fn format_4_has_the_other_signs_for_x_and_for_turns_about_y() {
    for (version, sign) in [("5.0", 1), ("4.10", -1), ("3.6", -1)] {
        let shift = key("position", 0.0, "linear", [16 * sign, 32, 48].map(Value::from));
        let project = animated(1.0, &[shift, turn(0.0, [90 * sign, 90 * sign, 90])]);
        let edits = [("/meta/format_version", json!(version)), ("/elements/1/position", json!([16, 48, 0]))];
        let scene = open(&edit(project, &edits));
        assert_near(bone(&scene, 0.5, "arm"), [-1.0, 3.0, -3.0]);
        // (1, 2, 0) goes to (1, 0, 2), then to (2, 0, -1), and then to (0, 2, -1).
        assert_near(bone(&scene, 0.5, "tip"), [-1.0, 5.0, -2.0]);
    }
}

#[test]
fn angles_are_added_to_those_at_rest_and_count_whole_turns() {
    // 90° about X and then 90° about Y. Turning the rested bone about X would leave the tip elsewhere.
    let edits = [("/groups/0/rotation", json!([0, 90, 0])), ("/elements/1/position", json!([0, 32, 0]))];
    assert_near(
        bone(&open(&edit(animated(1.0, &[turn(0.0, [90, 0, 0])]), &edits)), 0.0, "tip"),
        [-1.0, 1.0, 0.0],
    );

    let spin = animated(4.0, &[turn(0.0, [0; 3]), turn(4.0, [0, 0, 3600])]);
    assert_near(bone(&open(&spin), 0.1, "tip"), [0.0, 2.0, 0.0]);

    let long_way = animated(2.0, &[turn(0.0, [0; 3]), turn(2.0, [0, 0, 270])]);
    assert_near(bone(&open(&long_way), 1.0, "tip"), [FRAC_1_SQRT_2, 1.0 + FRAC_1_SQRT_2, 0.0]);
    let short_way = edit(long_way, &[("/animations/0/animators/a/quaternion_interpolation", json!(true))]);
    assert_near(bone(&open(&short_way), 1.0, "tip"), [-FRAC_1_SQRT_2, 1.0 - FRAC_1_SQRT_2, 0.0]);
}

#[test]
fn scale_and_blend_weight_multiply() {
    let project = animated(
        1.0,
        &[key("scale", 0.0, "linear", [json!(3), json!(""), Value::Null]), lift(0.0, "linear", 16)],
    );
    assert_near(bone(&open(&project), 0.0, "tip"), [-3.0, 2.0, 0.0]);
    let halved = edit(project, &[("/animations/0/blend_weight", json!("0.5"))]);
    assert_near(bone(&open(&halved), 0.0, "tip"), [-2.0, 1.5, 0.0]);
}

#[test]
fn a_step_holds_until_the_frame_of_the_next_key() {
    let keys = [lift(0.04167, "step", 8), lift(0.0, "step", 4), lift(1.0, "catmullrom", 2)];
    assert_lifts(&animated(1.0, &keys), &[(0.04, 4.0), (1.0 / 24.0, 8.0), (0.99, 8.0), (1.0, 2.0)]);
}

#[test]
fn a_key_with_two_data_points_jumps() {
    let jump = edit(lift(2.0, "linear", 8), &[("/data_points/1", json!({"y": "-4"}))]);
    let project = animated(4.0, &[lift(1.0, "linear", 2), jump, lift(3.0, "linear", 0)]);
    assert_lifts(&project, &[(0.5, 2.0), (1.5, 5.0), (1.9999, 8.0), (2.0001, -4.0), (2.5, -2.0), (3.5, 0.0)]);
}

#[test]
fn catmull_rom_is_uniform_and_looks_across_the_seam_of_a_loop() {
    let keys = [(0.0, 0), (1.0, 16), (4.0, 32), (5.0, 0)].map(|(t, units)| lift(t, "catmullrom", units));
    // Halfway, the value is (9 × (start + end) - before - after) / 16.
    assert_lifts(&animated(5.0, &keys), &[(0.5, 7.0), (2.5, 27.0), (4.5, 17.0)]);
    let looping = edit(animated(5.0, &keys), &[("/animations/0/loop", json!("loop"))]);
    assert_lifts(&looping, &[(0.5, 5.0), (2.5, 27.0), (4.5, 16.0), (5.5, 5.0)]);
}

#[test]
fn a_bezier_handle_has_a_time_and_a_value() {
    let handle = json!({"bezier_right_time": [0, 5, 0], "bezier_right_value": [0, 16, 0]});
    let keys = [with_fields(lift(0.0, "bezier", 0), handle), lift(1.0, "linear", 8)];
    // The times are 0, 1, 0.9 and 1, since a handle ends within its span. The values are 0, 16, 8 and 8.
    assert_lifts(&animated(1.0, &keys), &[(0.8375, 10.0), (36.1 / 64.0, 8.0)]);
}

#[test]
fn a_geckolib_easing_shapes_the_span_before_its_key() {
    let keys =
        [lift(0.0, "linear", 0), with_fields(lift(1.0, "linear", 16), json!({"easing": "easeOutQuad"}))];
    assert_lifts(&animated(1.0, &keys), &[(0.5, 12.0)]);
}

#[test]
fn only_a_looping_clip_repeats_and_its_length_cuts_its_keys() {
    for (mode, later) in [("loop", 2.0), ("hold", 8.0), ("once", 8.0)] {
        let project = animated(1.0, &[lift(0.0, "linear", 0), lift(2.0, "linear", 16)]);
        assert_lifts(&edit(project, &[("/animations/0/loop", json!(mode))]), &[(0.5, 4.0), (1.25, later)]);
    }
}

#[test]
fn hytale_faces_z_already_and_runs_on_to_its_first_key() {
    let project = animated(4.0, &[lift(1.0, "linear", 0), lift(2.0, "linear", 6)]);
    let project =
        edit(project, &[("/meta/model_format", json!("hytale_prop")), ("/animations/0/loop", json!("loop"))]);
    assert_lifts(&project, &[(0.0, 2.0), (1.5, 3.0), (3.0, 4.0)]);
    assert_near(bone(&open(&project), 1.0, "tip"), [1.0, 1.0, 0.0]);
}

#[test]
fn a_clip_is_found_by_its_last_word_and_finds_bones_by_name() {
    let animator = |name: &str| json!({"name": name, "keyframes": [lift(0.0, "linear", 16)]});
    let animators = json!({"old": animator("ARM"), "older": animator("wing")});
    let project = edit(animated(1.0, &[]), &[("/animations/0/animators", animators)]);
    let scene =
        in_scene(&project, &json!({"actors": [{"model": "a.bbmodel", "animation": "a.bbmodel#move"}]}));
    assert_near(bone(&scene, 0.0, "arm"), [0.0, 2.0, 0.0]);
    assert_noted(&scene, "which the model does not have: `wing`");
}

#[test]
fn what_a_clip_cannot_do_is_noted() {
    for (pointer, value, words) in [
        (
            "/animations/0/animators/effects",
            json!({"keyframes": [{"channel": "sound"}]}),
            "sounds, particles",
        ),
        ("/animations/0/animators/a/keyframes/0", json!({"channel": "commands"}), "come from a plugin"),
        ("/animations/0/start_delay", json!("2"), "delays"),
        ("/animations/0/anim_time_update", json!("q.life_time * 2"), "written speed"),
        ("/animation_controllers", json!([{"name": "moods"}]), "controllers"),
        ("/meta/model_format", json!("figura"), "read as a Generic Model"),
    ] {
        assert_noted(&open(&edit(animated(1.0, &[]), &[(pointer, value)])), words);
    }
}

/// `arm` holds `hand`, whose pivot is 1 m from its own. `tip` is 1 m below that.
fn two_bones(keys: &[Value]) -> Value {
    let hand = json!({"name": "hand", "uuid": "h", "origin": [16, 16, 0], "children": ["t"]});
    edit(
        animated(1.0, keys),
        &[("/outliner/0/children/1", hand), ("/elements/1/position", json!([16, 0, 0]))],
    )
}

#[test]
fn a_rotation_in_global_space_ignores_those_above_it() {
    let project = two_bones(&[turn(0.0, [0; 3]), turn(1.0, [0, 0, 180])]);
    let scene = open(&edit(project, &[("/animations/0/animators/h", json!({"rotation_global": true}))]));
    assert_near(bone(&scene, 0.5, "hand"), [0.0, 2.0, 0.0]);
    assert_near(bone(&scene, 0.5, "tip"), [0.0, 1.0, 0.0]);
}

#[test]
fn a_chain_reaches_for_its_null_object() {
    for source in ["", "a"] {
        let goal = json!({"name": "goal", "type": "null_object", "uuid": "g", "position": [16, 0, 0],
                          "ik_target": "t", "ik_source": source});
        let under_shoulder = key("position", 1.0, "linear", [-16, 0, 0].map(Value::from));
        let keys = json!({"type": "null_object", "keyframes": [lift(0.0, "linear", 0), under_shoulder]});
        let scene =
            open(&edit(two_bones(&[]), &[("/elements/2", goal), ("/animations/0/animators/g", keys)]));
        assert_within_a_millimetre(bone(&scene, 0.5, "tip"), [-0.5, 0.0, 0.0]);
        // The two bones and the way to the goal are all 1 m long.
        assert_within_a_millimetre(bone(&scene, 1.0, "hand"), [-(0.75_f64.sqrt()), 0.5, 0.0]);
    }
}
