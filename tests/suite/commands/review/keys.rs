//! `loop-pop` and `long-way-round`.

use super::*;

#[test]
fn a_loop_that_ends_away_from_its_start() {
    let ending = |angle| ("/actors/1", signpost(rotation_keys(&[(0.0, 0), (1.0, -60), (1.5, angle)])));
    let fault =
        assert_fault(&[ending(-30)], "loop-pop", 1.5..1.5, 0.11, "`arm` in the motion of `signal` jumps 30°");
    assert!(fault.pointer().unwrap().starts_with("/actors/1/animation/tracks/arm"));
    assert_clean(&[ending(-3)]);
    assert_clean(&[ending(-30), ("/actors/1/animation/loop", json!(false))]);
    assert_clean(&[("/actors/1", signpost(rotation_keys(&[(0.0, 0), (1.0, 360)])))]);
}

#[test]
fn angles_that_turn_the_long_way() {
    let through =
        |angle| ("/actors/1", signpost(rotation_keys(&[(0.0, 340), (1.0, 350), (2.0, angle), (5.0, angle)])));
    let once = ("/actors/1/animation/loop", json!(false));
    let fault = assert_fault(&[through(10), once.clone()], "long-way-round", 1.0..2.0, 0.0, "turns 340°");
    assert!(fault.help().unwrap().starts_with("write 370 for 10"));
    assert_clean(&[through(370), once.clone()]);
    assert_clean(&[through(170), once]);
    let path = ("/props/1/path", json!([{"t": 1, "rotY": -170}, {"t": 3, "rotY": 170}]));
    assert_fault(&[path], "long-way-round", 1.0..3.0, 0.0, "the path of `crate`");
}

/// An arm that ends its loop 30° from where it starts.
fn popping() -> Case {
    Case::new("loop-pop", &[("/actors/1", signpost(rotation_keys(&[(0.0, 0), (1.0, -60), (1.5, -30)])))])
}

#[test]
fn a_track_is_ended_with_its_first_key() {
    let first_key_at = |help: &str| json!({"t": value_after(help, "\"t\": "), "rot": [0, 0, 0]});
    let case = popping();
    case.assert_cured(&[(
        "/actors/1/animation/tracks/arm/2",
        first_key_at(&case.help("make the track's key")),
    )]);
    let longer = case.with(&[("/actors/1/animation/duration", json!(1.75))]);
    longer.assert_cured(&[("/actors/1/animation/tracks/arm/3", first_key_at(&longer.help("add a copy")))]);
}

#[test]
fn a_loop_is_stopped_where_it_was_started() {
    let case = popping();
    case.assert_cured(&[(
        "/actors/1/animation/loop",
        value_after(&case.help("give the motion"), "\"loop\": "),
    )]);

    let motion = case.scene["actors"][1]["animation"].clone();
    let played =
        case.with(&[("/actors/1/animation", Value::Null), ("/actors/1/play", json!([{"clip": motion}]))]);
    let once = [("/actors/1/play/0/loop", value_after(&played.help("its entry in `play`"), "\"loop\": "))];
    played.assert_cured(&once);

    let forced =
        played.with(&[("/actors/1/play/0/clip/loop", json!(false)), ("/actors/1/play/0/loop", json!(true))]);
    forced.help("make its `loop` in `play` false");
    forced.assert_cured(&once);
}

#[test]
fn a_morph_that_pops_is_played_once() {
    let model = edit(cube(), &[("/morphs", json!({"dent": {"7": [0, -1, 0]}}))]);
    let motion = json!({"morphs": {"dent": [{"weight": 0}, {"t": 1, "weight": 1}]}});
    let case = Case::new("loop-pop", &[("/actors/1", json!({"model": model, "animation": motion}))]);
    let looping = value_after(&case.help("start it from `play`"), "\"loop\": ");
    case.assert_cured(&[("/actors/1/play", json!([{"clip": motion, "loop": looping}]))]);
    case.help("or fade to another clip");
    let next = json!({"t": 0.6, "fade": 0.3, "clip": {"morphs": {"dent": [{"weight": 0}]}}});
    case.assert_cured(&[("/actors/1/play", json!([{"clip": motion}, next]))]);
}

#[test]
fn an_angle_is_rewritten_with_the_later_keys_that_need_it() {
    for (keys, field) in [("/props/1/path", "rotY"), ("/camera/keys", "roll")] {
        let turning = |angles: [f64; 3]| {
            let key = |(t, angle): (u32, f64)| json!({"t": t, field: angle});
            [(keys, Value::from_iter((1..).zip(angles).map(key)))]
        };
        let stray = Case::new("long-way-round", &turning([170.0, -170.0, 170.0]));
        let help = stray.help("for -170, to turn 20°");
        stray.assert_cured(&turning([170.0, number_after(&help, "write "), 170.0]));

        let onward = Case::new("long-way-round", &turning([170.0, -170.0, -150.0]));
        let help = onward.help("each later key");
        onward.assert_cured(&turning([
            170.0,
            number_after(&help, "write "),
            number_after(&help, "add ") - 150.0,
        ]));
    }
}
