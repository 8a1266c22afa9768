//! `never-seen`, `blank-frame` and `camera-inside`.

use super::*;

/// The edit that cuts to this view at two seconds.
fn cut_to(pos: Value, look: Value) -> (&'static str, Value) {
    let first = faultless()["camera"]["keys"][0].clone();
    ("/camera/keys", json!([first, {"t": 2, "pos": pos, "look": look, "cut": true}]))
}

/// A second actor.
fn ball(radius: f64, at: Value) -> (&'static str, Value) {
    ("/actors/1", json!({"name": "ball", "model": {"parts": [{"sphere": radius}]}, "position": at}))
}

#[test]
fn an_actor_in_no_frame_is_reported_with_the_cause() {
    let fog = ("/world", json!({"fog": ["#234", 8, 14]}));
    for (edits, why) in [
        (vec![ball(0.3, json!([0, 1, 9]))], "out of frame to the left"),
        (vec![ball(0.3, json!([0, 1, -9]))], "out of frame to the right"),
        (vec![ball(0.3, json!([0, 9, 0]))], "above the frame"),
        (vec![ball(0.3, json!([9, 1, 0]))], "behind the camera"),
        (vec![ball(0.3, json!([-4, 1, 0]))], "behind `crate`"),
        (vec![ball(1.0, json!([-12, 1, 6])), fog.clone()], "lost in the fog"),
        (vec![ball(0.01, json!([0, 2.5, 0]))], "too small"),
    ] {
        assert_eq!(assert_fault(&edits, "never-seen", 0.0..4.0, 0.0, why).actor(), Some("ball"));
    }
    assert_clean(&[ball(0.3, json!([0, 1, 3.8]))]);
    assert_clean(&[ball(0.3, json!([-4, 2.1, 0]))]);
    assert_clean(&[ball(1.0, json!([-6, 1, 4])), fog]);
    // In just one frame, which is not among those that are sampled.
    let dash = json!([{"t": 1, "pos": [2, 1, 9]}, {"t": 1.0667, "pos": [2, 1, -9]}]);
    assert_clean(&[ball(0.3, json!([0, 0, 0])), ("/actors/1/path", dash), ("/fps", json!(30))]);
}

#[test]
fn a_camera_that_loses_its_target() {
    let edits = [cut_to(json!([-5, 0.8, 0]), json!("hero"))];
    assert_fault(
        &edits,
        "never-seen",
        2.0..4.0,
        0.15,
        "looks at `hero` but cannot see it: at 2.9 s it is behind `crate`",
    );
    // It is hidden only for a moment.
    assert_clean(&[edits[0].clone(), ("/props/1/scale", json!([0.2, 1, 0.2]))]);
}

#[test]
fn a_blank_picture_but_not_a_fade() {
    let sky = cut_to(json!([6, 1.5, 0]), json!([6, 9, 1]));
    assert_fault(std::slice::from_ref(&sky), "blank-frame", 2.0..4.0, 0.0, "all #07080c: nothing is in view");
    let dark = |ambient: f64| {
        [
            ("/world", json!({"ambient": ambient, "sun": [0, -1, 0]})),
            ("/actors/0/model", cube()),
            ("/actors/0/play", json!([])),
        ]
    };
    assert_fault(&dark(0.05), "blank-frame", 0.0..4.0, 0.0, "too little light");
    assert_clean(&dark(0.15));
    assert_clean(&[sky.clone(), ("/camera/keys/1/fade", json!(1))]);
    let glance = [(1.9, 1), (2.0, 90), (2.2, 90), (2.3, 1)];
    assert_clean(&[(
        "/camera/keys",
        glance.map(|(t, y)| json!({"t": t, "pos": [6, 1.5, 0], "look": [0, y, 0]})).into(),
    )]);
    assert_clean(&[sky, ("/subtitles", json!([{"t": 2, "until": 4, "text": "The end"}]))]);
}

#[test]
fn a_camera_in_a_solid_but_not_beside_it_or_in_a_room() {
    let fault = assert_fault(
        &[cut_to(json!([-1.3, 1, 0]), json!("hero"))],
        "camera-inside",
        2.0..4.0,
        0.0,
        "30 cm deep",
    );
    assert_eq!((fault.actor(), fault.pointer()), (Some("crate"), Some("/camera/keys/1")));
    assert_clean(&[cut_to(json!([-0.95, 1, 0]), json!("hero"))]);
    for hollow_box in [reversed(cube(), 0..6), edit(cube(), &[("/doubleSided", json!(true))])] {
        assert_clean(&[("/props/1/model", hollow_box), ("/props/1/scale", json!(10))]);
    }
}

#[test]
fn an_actor_out_of_frame_is_looked_at_or_moved() {
    let case =
        Case::new("never-seen", &[ball(0.3, json!([5, 1, 3])), ("/actors/0/allow", json!("never-seen"))]);
    let help = case.help("move it toward");
    case.assert_cured(&[("/camera/keys/0/look", value_after(&help, "\"look\": "))]);
    case.assert_cured(&[("/actors/1/position", value_after(&help, "toward "))]);
}

#[test]
fn a_body_that_its_clip_carries_off_is_looked_at_by_a_bone() {
    let away = json!({"tracks": {"hips": [{"pos": [0, 0, 9]}]}});
    let hero = json!({"name": "hero", "model": "builtin:humanoid", "animation": away});
    let case = Case::new("never-seen", &[("/actors/0", hero), ("/camera/keys/0/look", json!("hero"))]);
    case.assert_cured(&[("/camera/keys/0/look", value_after(&case.help("\"hero/"), "\"look\": "))]);
}

#[test]
fn a_hidden_actor_is_moved_or_the_camera_goes_round() {
    let behind = Case::new("never-seen", &[ball(0.3, json!([-4, 1, 0]))]);
    behind.help("out from behind `crate`, or bring the camera's `pos` round from [6, 1.5, 0]");
    behind.assert_cured(&[("/actors/1/position/2", json!(2))]);
    behind.assert_cured(&[("/camera/keys/0/pos", json!([3, 1.5, 7]))]);

    let within = behind.with(&[("/actors/1/position/0", json!(-2))]);
    assert!(!within.help("move it out of `crate`").contains("`pos`"));
    within.assert_cured(&[("/actors/1/position/0", json!(1))]);
}

#[test]
fn fog_is_ended_beyond_an_actor_that_is_lost_in_it() {
    let case = Case::new(
        "never-seen",
        &[ball(1.0, json!([-12, 1, 6])), ("/world", json!({"fog": ["#234", 8, 14]}))],
    );
    let help = case.help("bring it nearer");
    case.assert_cured(&[("/world/fog/2", json!(number_after(&help, "`fog` at ")))]);
    case.assert_cured(&[("/actors/1/position", json!([-3, 1, 3]))]);
}

#[test]
fn a_tiny_actor_is_enlarged_by_the_field_that_it_has() {
    let plain = Case::new("never-seen", &[ball(0.01, json!([0, 2.5, 0]))]);
    plain.assert_cured(&[("/actors/1/scale", value_after(&plain.help("give it"), "\"scale\": "))]);
    for (field, value) in [("scale", 0.5), ("height", 0.01)] {
        let pointer = format!("/actors/1/{field}");
        let case = plain.with(&[(&pointer, json!(value))]);
        let factor = number_after(&case.help(&format!("multiply its `{field}`")), " by ");
        case.assert_cured(&[(&pointer, json!(value * factor))]);
    }
}

#[test]
fn the_camera_closes_in_on_a_distant_actor() {
    let far =
        Case::new("never-seen", &[ball(0.5, json!([-194, 20, 0])), ("/actors/0/allow", json!("never-seen"))]);
    let help = far.help("narrow its `fov`");
    let look = ("/camera/keys/0/look", value_after(&help, "\"look\": "));
    far.assert_cured(&[look.clone(), ("/camera/fov", json!(number_after(&help, "`fov` to ")))]);
    let nearer = json!([number_after(&help, "within ") - 194.0, 20, 0]);
    far.assert_cured(&[look.clone(), ("/camera/keys/0/pos", nearer)]);

    let flat = far.with(&[look, ("/camera/ortho", json!(300))]);
    let help = flat.help("lower the camera's `ortho`");
    assert!(!help.contains("look") && !help.contains("fov"), "{help}");
    flat.assert_cured(&[("/camera/ortho", json!(number_after(&help, "`ortho` to ")))]);
}

#[test]
fn faces_that_point_away_are_turned_reversed_or_doubled() {
    let sign = json!({"name": "sign", "model": card(), "position": [1, 1, 0], "rotation": [0, -90, 0]});
    let case = Case::new("never-seen", &[("/actors/0", sign)]);
    let help = case.help("turn it round, or reverse its faces' corners, or give the model");
    case.assert_cured(&[("/actors/0/rotation/1", json!(90))]);
    case.assert_cured(&[("/actors/0/model", reversed(card(), 0..1))]);
    case.assert_cured(&[("/actors/0/model/doubleSided", value_after(&help, "\"doubleSided\": "))]);
}

#[test]
fn an_actor_before_the_near_plane_is_cured_from_either_side() {
    let case = Case::new("never-seen", &[ball(0.3, json!([4, 1.3, 0])), ("/camera/near", json!(3))]);
    let help = case.help("move the camera back");
    case.assert_cured(&[("/camera/near", value_after(&help, "\"near\": "))]);
    case.assert_cured(&[("/camera/keys/0/pos/0", json!(6.0 + number_after(&help, "back by ")))]);
}

#[test]
fn an_actor_without_size_is_not_told_to_multiply_it() {
    let case = Case::new("never-seen", &[ball(0.3, json!([0, 2.5, 0])), ("/actors/1/scale", json!(0))]);
    let scene = load(&case.scene);
    assert!(faults_in(&scene)[0].help().unwrap().contains("a `scale` of 0"));
    case.assert_cured(&[("/actors/1/scale", json!(1))]);
}

#[test]
fn an_empty_picture_is_given_something_to_show() {
    let sky = Case::new("blank-frame", &[("/camera/keys/0/look", json!([6, 9, 1]))]);
    sky.assert_cured(&[("/camera/keys/0/look", value_after(&sky.help("to show `hero`"), "\"look\": "))]);

    let fog = sky.with(&[
        ("/camera/keys/0", json!({"pos": [40, 9, 0], "look": "hero"})),
        ("/world", json!({"background": "#234", "fog": ["#234", 1, 5]})),
    ]);
    let help = fog.help("end `fog`");
    assert!(!help.contains("look"), "{help}");
    fog.assert_cured(&[("/world/fog/2", json!(number_after(&help, "`fog` at ")))]);

    let gone = json!([{"t": 2, "visible": false}]);
    let empty = Case::new(
        "blank-frame",
        &[("/props", json!([])), ("/actors/0", json!({"model": cube(), "path": gone}))],
    );
    empty.help("keep one `visible`");
    empty.assert_cured(&[("/actors/0/path", Value::Null)]);

    let black = Case::new("blank-frame", &[("/camera/keys/0/fade", json!(1))]);
    black.help("a key that has no `fade`");
    black.assert_cured(&[("/camera/keys/1", json!({"t": 1}))]);
}

#[test]
fn a_dark_picture_gets_enough_light_or_another_background() {
    let unlit = json!({"ambient": 0.05, "sunlight": 0});
    let dark = Case::new(
        "blank-frame",
        &[("/world", unlit), ("/props", json!([])), ("/actors/0", json!({"model": cube()}))],
    );
    for (colour, ambient) in [("red", 0.3), ("#303030", 0.6)] {
        let case = dark.with(&[("/actors/0/model/color", json!(colour))]);
        assert_eq!(number_after(&case.help("`ambient` from 0.05"), " to "), ambient);
        case.assert_cured(&[("/world/ambient", json!(ambient))]);
    }
    let black = dark.with(&[("/actors/0/model/color", json!("black"))]);
    black.help("a `background` of another colour");
    black.assert_cured(&[("/world/background", json!("teal"))]);
    let night = black.with(&[("/world/sky", json!(["black", "black", "black"]))]);
    night.help("a `sky` of another colour");
    night.assert_cured(&[("/world/sky", json!(["teal", "teal", "teal"]))]);
}

#[test]
fn a_wall_that_fills_the_picture_is_backed_away_from_or_passed() {
    let case = Case::new("blank-frame", &[("/camera/keys/0/pos/0", json!(-3.3))]);
    case.help("move the camera's `pos` back, or move the camera past `crate`");
    case.assert_cured(&[("/camera/keys/0/pos/0", json!(-8))]);
    case.assert_cured(&[("/camera/keys/0/pos/0", json!(-0.9))]);
    let flat = case.with(&[("/camera/ortho", json!(0.5))]);
    flat.help("raise the camera's `ortho`");
    flat.assert_cured(&[("/camera/ortho", json!(5))]);
}

#[test]
fn a_camera_is_moved_to_a_point_that_is_clear_and_above_the_floor() {
    let low = Case::new("camera-inside", &[("/camera/keys/0/pos", json!([-1.5, 0.1, 0]))]);
    let help = low.help("as to [-0.8, 0.1, 0]");
    assert!(!help.contains("room"), "{help}");
    low.assert_cured(&[("/camera/keys/0/pos", value_after(&help, "as to "))]);

    let crowded = low.with(&[("/props/2", json!({"model": cube(), "position": [0.05, 1, 0]}))]);
    crowded.assert_cured(&[("/camera/keys/0/pos", value_after(&crowded.help("as to"), "as to "))]);

    let key = json!({"pos": [0.5, 0, 0], "follow": "crate", "look": "hero"});
    let following = low.with(&[("/camera/keys/0", key), ("/props/1/rotation", json!([0, 90, 0]))]);
    following
        .assert_cured(&[("/camera/keys/0/pos", value_after(&following.help("as to [1.2, 0, 0]"), "as to "))]);
}

#[test]
fn a_planted_actor_walks_through_the_camera() {
    let key = json!({"pos": [0, 1.2, 0], "look": [0, 1, 5]});
    let found =
        Case::new("camera-inside", &[("/camera/keys/0", key), ("/actors/0/plant", json!(true))]).faults();
    assert_eq!(Vec::from_iter(found.iter().map(|fault| fault.span().unwrap().contains(&2.0))), [true]);
}

#[test]
fn only_a_prop_around_what_is_looked_at_may_be_a_room() {
    let hall = Case::new("camera-inside", &[("/props/1/scale", json!(10))]);
    hall.assert_cured(&[(
        "/props/1/model/doubleSided",
        value_after(&hall.help("a room"), "\"doubleSided\": "),
    )]);
    let giant = Case::new("camera-inside", &[("/actors/1", json!({"model": cube(), "scale": 10}))]);
    assert!(!giant.help("as to").contains("room"));
}
