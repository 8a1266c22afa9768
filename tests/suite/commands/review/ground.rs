//! `off-ground`.

use super::*;

#[test]
fn feet_over_or_under_the_floor_but_not_a_leap() {
    let floor =
        |y: f64| ("/props/0/path", json!([{"pos": [0, 0, 0], "ease": "step"}, {"t": 2, "pos": [0, y, 0]}]));
    assert_fault(&[floor(-0.2)], "off-ground", 2.0..4.0, 0.05, "hover 20 cm over `floor`");
    assert_fault(&[floor(0.2)], "off-ground", 2.0..4.0, 0.05, "sink 20 cm through `floor`");
    assert_clean(&[floor(-0.03)]);
    assert_clean(&[floor(0.03)]);
    let leap = [(0.0, 0.0), (1.0, 0.0), (1.4, 0.8), (1.8, 0.0), (4.0, 0.0)];
    let path = leap.map(|(t, y)| json!({"t": t, "pos": [0, y, 1.15 * t - 2.3]}));
    assert_clean(&[("/actors/0/path", json!(path))]);
}

/// The built-in figure stays at the origin, and plays this clip.
fn playing(clip: Value) -> Case {
    let hero =
        json!({"name": "hero", "model": "builtin:humanoid", "position": [0, 0, 0], "play": [{"clip": clip}]});
    Case::new("off-ground", &[("/actors/0", hero)])
}

fn at_height(y: f64) -> (&'static str, Value) {
    ("/actors/0/position/1", json!(y))
}

#[test]
fn a_slow_run_and_a_slow_jump_are_in_the_air_on_purpose() {
    let hips = [(0.0, 0.0), (0.5, 0.0), (1.0, 0.6), (3.0, 0.6), (3.5, 0.0), (4.0, 0.0)];
    let jump = json!({"tracks": {"hips": hips.map(|(t, y)| json!({"t": t, "pos": [0, y, 0]}))}});
    let slow_run =
        playing(json!("run")).with(&[("/actors/0/play/0/speed", json!(0.03)), ("/duration", json!(12))]);
    for case in [playing(jump), slow_run.with(&[("/fps", json!(2))])] {
        case.assert_cured(&[]);
        let raised = case.with(&[at_height(0.3)]);
        let amount = number_after(&raised.help("lower the Y of its `position`"), " by ");
        assert!((amount - 0.3).abs() < 0.04, "{amount}");
        raised.assert_cured(&[at_height(0.3 - amount)]);
    }
}

#[test]
fn a_long_leap_of_the_path_lands_but_a_wait_in_the_air_hovers() {
    let up = |y: f64| [0.0, y, 0.0];
    let case = playing(json!("idle"));
    case.assert_cured(&[path(&[(0.5, up(0.0)), (2.0, up(1.5)), (3.5, up(0.0))])]);
    let waits = case.with(&[path(&[(0.5, up(0.0)), (1.0, up(1.0)), (3.0, up(1.0)), (3.5, up(0.0))])]);
    waits.help("a Y of 0 wherever it stands");
}

#[test]
fn a_leap_lands_wherever_it_falls_in_a_long_film() {
    let leap = path(&[(68.0, [0.0; 3]), (69.5, [0.0, 1.5, 0.0]), (71.0, [0.0; 3])]);
    playing(json!("idle")).assert_cured(&[leap, ("/duration", json!(130)), ("/fps", json!(0.2))]);
}

#[test]
fn a_clip_that_ends_in_the_air_hovers() {
    let hips = [(0.0, 0.0), (0.5, 0.0), (1.0, 0.3)].map(|(t, y)| json!({"t": t, "pos": [0, y, 0]}));
    let found = playing(json!({"loop": false, "tracks": {"hips": hips}})).faults();
    assert_eq!(found.len(), 1);
    assert!(found[0].message().contains("hover 30 cm"), "{}", found[0].message());
}

#[test]
fn a_clip_that_never_comes_down_hovers() {
    let case = playing(json!({"tracks": {"hips": [{"pos": [0, 0.2, 0]}]}}));
    case.assert_cured(&[at_height(-number_after(&case.help("lower the Y"), " by "))]);
}

#[test]
fn feet_may_hang_from_a_seat_or_under_it_but_not_sink_through_the_floor() {
    let seated = playing(sitting(0.0));
    let help = seated.help("put something under its hips");
    let top = number_after(&help, "at a Y of ");
    seated.assert_cured(&[block([0.5, 0.05, 0.5], [0.0, top - 0.025, 0.0])]);
    seated.assert_cured(&[at_height(-number_after(&help, " by "))]);
    // The feet are under the front of a deep seat, and nearer to that than to the floor.
    seated.assert_cured(&[
        block([0.5, 0.05, 1.4], [0.0, top - 0.025, 0.0]),
        ("/props/0/position", json!([0, -0.5, 0])),
    ]);

    let sunk = playing(sitting(0.7)).with(&[block([0.5, 0.1, 0.3], [0.0, 0.05, 0.0])]);
    sunk.assert_cured(&[at_height(number_after(&sunk.help("raise the Y"), " by "))]);
}

#[test]
fn an_actor_may_lie_on_the_floor_or_roll_over_it_but_not_lie_in_the_air() {
    let lying = playing(json!({"tracks": {"hips": [{"pos": [0, -0.85, 0], "rot": [-85, 0, 0]}]}}));
    lying.assert_cured(&[]);
    lying.with(&[at_height(0.6)]).help("to sit or lie on");
    let keys = [0, 1].map(|turns| json!({"t": 4 * turns, "pos": [0, -0.8, 0], "rot": [-90, 360 * turns, 0]}));
    playing(json!({"ease": "linear", "tracks": {"hips": keys}})).assert_cured(&[]);
}

#[test]
fn a_stick_figure_is_judged_by_its_files_own_floor() {
    let leg = |side: &str, x: f64| {
        let joint =
            |name: &str, x: f64, y: f64| format!("JOINT {side}{name} {{ OFFSET {x} {y} 0 CHANNELS 0\n");
        [joint("UpLeg", x, 0.0), joint("Leg", 0.0, -0.4), joint("Foot", 0.0, -0.4)].concat()
            + "End Site { OFFSET 0 0 0.2 } } } }\n"
    };
    let bvh = format!(
        "HIERARCHY\nROOT Hips {{ OFFSET 0 0 0 CHANNELS 3 Xposition Yposition Zposition\n{}{}\
         JOINT Spine {{ OFFSET 0 0.2 0 CHANNELS 0 End Site {{ OFFSET 0 0.6 0 }} }} }}\n\
         MOTION\nFrames: 2\nFrame Time: 1\n0 1 0\n0 1 0\n",
        leg("Left", 0.1),
        leg("Right", -0.1)
    );
    let case = playing(json!("stand.bvh")).with(&[("/actors/0/model", json!("stand.bvh"))]);
    case.folder.write("stand.bvh", bvh);
    case.assert_cured(&[]);
    case.with(&[at_height(0.4)]).help("lower the Y");
}

#[test]
fn a_mesh_is_no_stick_figure_for_its_name_alone() {
    let legs = json!({"name": "sticks", "box": [0.4, 1.8, 0.2], "at": [0, 0.9, 0]});
    let case = playing(json!({"tracks": {"hips": [{"pos": [0, 0.2, 0]}]}}));
    let figure: Value = serde_json::from_str(include_str!("../../../../src/builtin/humanoid.json")).unwrap();
    let skeleton = json!({"bones": figure["skeleton"]["bones"]});
    let edits = [("/actors/0/model", json!({"parts": [legs]})), ("/actors/0/skeleton", skeleton)];
    case.with(&edits).help("lower the Y");
}

#[test]
fn an_actor_at_one_wrong_height_is_moved_by_the_amount_given() {
    let at = |y: f64| path(&[(0.0, [0.0, y, -2.3]), (4.0, [0.0, y, 2.3])]);
    let sunk = Case::new("off-ground", &[at(-0.25)]);
    sunk.assert_cured(&[at(number_after(&sunk.help("raise the Y of each `pos`"), " by ") - 0.25)]);
    let lifted = Case::new("off-ground", &[at(0.25), anchored()]);
    lifted.assert_cured(&[at(0.25 - number_after(&lifted.help("lower the Y of each `pos`"), " by "))]);

    let close = ("/camera/keys/0", json!({"pos": [0.06, 0.02, 0], "look": "hero"}));
    let tiny = playing(json!("idle")).with(&[("/actors/0/scale", json!(0.01)), at_height(0.003), close]);
    tiny.assert_cured(&[at_height(0.003 - number_after(&tiny.help("by 0.003"), " by "))]);
}

#[test]
fn an_actor_on_uneven_ground_is_anchored_to_it() {
    let stage =
        Case::new("off-ground", &[block([2.0, 0.2, 3.0], [0.0, 0.1, 1.5]), ("/props/1/solid", Value::Null)]);
    assert_eq!(stage.help("anchor"), r#"give it `"anchor": "ground"`"#);
    stage.assert_cured(&[anchored()]);

    let solid_floor = ("/props/0/solid", json!(true));
    let passed_over = stage.with(&[solid_floor]);
    let solid = ("/props/1/solid", value_after(&passed_over.help("and give `block`"), "\"solid\": "));
    passed_over.assert_cured(&[anchored(), solid.clone()]);
    let already = passed_over.with(&[anchored()]);
    assert_eq!(already.help("solid"), r#"give `block` `"solid": "floor"`, so that `anchor` follows it"#);
    already.assert_cured(&[solid]);

    let at = |y: f64| path(&[(0.0, [0.0, y, -2.3]), (4.0, [0.0, y, 2.3])]);
    let high = stage.with(&[at(0.2)]);
    high.assert_cured(&[anchored(), at(number_after(&high.help("wherever it stands"), "a Y of "))]);
}

#[test]
fn a_height_that_is_wrong_for_a_while_is_changed_for_that_while() {
    let floating = json!({"t": 2, "clip": {"tracks": {"hips": [{"pos": [0, 0.3, 0]}]}}});
    let case = playing(json!("idle")).with(&[("/actors/0/play/1", floating), anchored()]);
    let help = case.help("with keys of its `path`, lower");
    let lowered = json!({"t": number_after(&help, "from "), "pos": [0, -number_after(&help, " by "), 0]});
    case.assert_cured(&[("/actors/0/path", json!([{"pos": [0, 0, 0], "ease": "step"}, lowered]))]);
}

#[test]
fn a_fault_that_lasts_through_a_long_film_is_reported_once() {
    let found = playing(json!("idle"))
        .with(&[at_height(0.2), ("/duration", json!(130)), ("/fps", json!(0.2))])
        .faults();
    assert_eq!(Vec::from_iter(found.iter().map(Diagnostic::span)), [Some(0.0..130.0)]);
}
