//! `through-wall`.

use super::*;

/// The walk of `faultless`, drawn in few frames, since this check reads none of them.
fn walk(edits: &[(&str, Value)]) -> Case {
    Case::new(
        "through-wall",
        &[("/fps", json!(1)), ("/props/0/solid", json!(true)), ("/actors/0/play/0/speed", json!(1))],
    )
    .with(edits)
}

fn messages(edits: &[(&str, Value)]) -> Vec<String> {
    walk(edits).faults().iter().map(|fault| fault.message().to_owned()).collect()
}

fn table() -> (&'static str, Value) {
    block([1.6, 0.06, 0.92], [0.0, 0.74, 0.0])
}

fn pane() -> (&'static str, Value) {
    block([4.0, 3.0, 0.01], [0.0, 1.5, 0.5])
}

/// Six steps from the origin along +Z, each 20 cm high and 30 cm deep, and then a landing.
fn stairs(thickness: f64) -> (&'static str, Value) {
    let step = |number: u32| {
        let n = f64::from(number);
        let depth = if number == 6 { 2.0 } else { 0.3 };
        json!({"box": [2, thickness, depth], "at": [0, 0.2 * n - thickness / 2.0, 0.3 * (n - 1.0) + depth / 2.0]})
    };
    ("/props/1", json!({"solid": true, "model": {"parts": Vec::from_iter((1..=6).map(step))}}))
}

#[test]
fn a_table_top_is_in_the_way() {
    assert_eq!(
        messages(&[table()]),
        ["from 1.6 to 2.4 s, `hero` goes through `block` at [0, 0, -0.46], for 92 cm"]
    );
    let sheet = ("/props/1/model", json!({"parts": [{"plane": 1, "at": [0, 0.74, 0]}]}));
    assert_eq!(messages(&[table(), sheet]).len(), 1);
}

#[test]
fn a_rail_is_in_the_way_at_any_height_of_the_body_and_not_above_it() {
    for y in [0.15, 0.3, 0.55, 1.1, 1.65, 1.9] {
        let found = messages(&[block([3.0, 0.02, 0.02], [0.0, y, 0.0])]);
        assert_eq!(found.len(), usize::from(y < 1.8), "{y}");
    }
    assert_eq!(messages(&[block([3.0, 0.02, 0.02], [0.0, 0.4, 0.0]), anchored()]).len(), 1);
}

#[test]
fn a_post_is_in_the_way_of_any_part_of_the_trunk() {
    for x in [0.0, 0.05, -0.14, 0.3] {
        let found = messages(&[block([0.03, 1.0, 0.03], [x, 0.5, 0.0])]);
        assert_eq!(found.len(), usize::from(x < 0.2), "{x}");
    }
}

#[test]
fn a_pane_is_in_the_way_at_any_speed_but_not_of_a_jump() {
    let dash =
        |seconds: f64, z: f64| path(&[(1.0, [0.0, 0.0, 0.5 - z]), (1.0 + seconds, [0.0, 0.0, 0.5 + z])]);
    assert_eq!(messages(&[pane(), dash(3.0, 0.02)]).len(), 1);
    assert_eq!(messages(&[pane(), dash(0.1, 20.0)]).len(), 1);
    walk(&[pane(), dash(0.01, 20.0)]).assert_cured(&[]);
    walk(&[pane(), dash(1.0, 0.3)]).assert_cured(&[("/actors/0/path/0/ease", json!("step"))]);
    // There and back between two of the even samples.
    let poke = path(&[(1.005, [0.0, 0.0, 0.3]), (1.015, [0.0, 0.0, 0.7]), (1.025, [0.0, 0.0, 0.3])]);
    assert_eq!(messages(&[pane(), poke]).len(), 1);
}

#[test]
fn a_wall_that_moves_is_met_unless_it_goes_with_the_actor() {
    let moving =
        |from: f64, to: f64| ("/props/1/path", json!([{"pos": [0, 0, from]}, {"t": 4, "pos": [0, 0, to]}]));
    assert_eq!(messages(&[pane(), moving(40.0, -40.0)]).len(), 1);
    walk(&[pane()]).assert_cured(&[moving(-2.78, 1.82)]);
}

#[test]
fn kerbs_stairs_slopes_and_doorways_are_not_in_the_way() {
    walk(&[]).assert_cured(&[block([4.0, 0.15, 1.0], [0.0, 0.075, 0.0])]);
    let climb = path(&[
        (0.0, [0.0, 0.0, -2.3]),
        (2.0, [0.0, 0.0, 0.0]),
        (3.5, [0.0, 1.2, 1.8]),
        (4.0, [0.0, 1.2, 2.3]),
    ]);
    for thickness in [0.04, 2.0] {
        walk(&[stairs(thickness)]).assert_cured(&[anchored()]);
        walk(&[stairs(thickness)]).assert_cured(&[
            anchored(),
            path(&[(0.0, [0.0, 0.0, -2.3]), (1.0, [0.0, 0.0, 2.3]), (2.0, [0.0, 0.0, -2.3])]),
        ]);
        walk(&[stairs(thickness)]).assert_cured(std::slice::from_ref(&climb));
        assert_eq!(messages(&[stairs(thickness)]).len(), 1);
    }
    let slope = json!({"parts": [{"plane": 4, "rotation": [-35, 0, 0], "at": [0, 1.15, 0.9]}]});
    walk(&[table(), ("/props/1/model", slope)]).assert_cured(&[anchored()]);
    let jambs = json!({"box": [1, 2, 0.2], "at": [0.8, 1, 0], "mirror": true});
    let doorway = json!({"parts": [jambs, {"box": [2.6, 0.5, 0.2], "at": [0, 2.1, 0]}]});
    walk(&[table()]).assert_cured(&[("/props/1/model", doorway)]);
}

#[test]
fn a_clip_may_duck_under_a_beam_or_jump_a_rail() {
    let beam = walk(&[block([3.0, 0.1, 0.1], [0.0, 1.6, 0.0])]);
    beam.help("round");
    beam.assert_cured(&[("/actors/0/play", json!([{"clip": sitting(0.4)}]))]);
    let jump = json!({"tracks": {"hips": [{"pos": [0, 0, 0]}, {"t": 2, "pos": [0, 0.8, 0]}, {"t": 4, "pos": [0, 0, 0]}]}});
    walk(&[block([3.0, 0.1, 0.1], [0.0, 0.5, 0.0])])
        .assert_cured(&[("/actors/0/play", json!([{"clip": jump}]))]);
}

#[test]
fn a_seat_is_in_the_way_unless_it_is_sat_on() {
    let backs_in =
        walk(&[block([0.5, 0.45, 0.5], [0.0, 0.225, 0.0]), path(&[(0.0, [0.0, 0.0, 1.0]), (2.0, [0.0; 3])])]);
    backs_in.help("round");
    backs_in.assert_cured(&[("/actors/0/play/1", json!({"t": 2, "fade": 0.6, "clip": sitting(0.4)}))]);
}

#[test]
fn a_path_goes_round_by_the_keys_given() {
    let case = walk(&[table()]);
    let help = case.help("take its path round `block`");
    assert!(!help.contains("anchor"), "{help}");
    let keys = &case.scene["actors"][0]["path"];
    let round = json!([keys[0], value_after(&help, "keys `"), value_after(&help, "` and `"), keys[1]]);
    case.assert_cured(&[("/actors/0/path", round)]);
}

#[test]
fn a_path_goes_round_a_wall_that_is_too_wide_for_keys_to_be_given() {
    let case = walk(&[block([10.0, 3.0, 0.1], [0.0, 1.5, 0.0])]);
    assert_eq!(case.help("round"), "take its path round `block`");
    case.assert_cured(&[path(&[(0.0, [0.0, 0.0, -2.3]), (2.0, [6.0, 0.0, 0.0]), (4.0, [0.0, 0.0, 2.3])])]);
}

#[test]
fn only_a_step_is_climbed_and_only_by_an_actor_that_is_not_anchored() {
    let step = walk(&[block([20.0, 0.5, 1.0], [0.0, 0.25, 0.0])]);
    assert!(step.help("to step up").ends_with(r#"`"anchor": "ground"`"#));
    step.assert_cured(&[anchored()]);

    let soft_floor = step.with(&[("/props/0/solid", Value::Null)]);
    let solid = value_after(&soft_floor.help("and give `floor`"), "\"solid\": ");
    soft_floor.assert_cured(&[anchored(), ("/props/0/solid", solid)]);

    assert!(!walk(&[pane(), anchored()]).help("round").contains("anchor"));
}

#[test]
fn an_actor_that_its_clip_carries_is_moved_or_turned() {
    let glide = json!({"loop": false, "ease": "linear", "tracks": {"hips": [{"pos": [0, 0, 0]}, {"t": 4, "pos": [0, 0, 4]}]}});
    for (field, value) in [("play", json!([{"clip": glide}])), ("animation", glide.clone())] {
        let hero = json!({"model": "builtin:humanoid", "position": [0, 0, -2], field: value});
        let case = walk(&[table(), ("/actors/0", hero)]);
        assert!(!case.help("change its `position` or its `rotation`").contains("path"));
        case.assert_cured(&[("/actors/0/position/0", json!(1.2))]);
        case.assert_cured(&[("/actors/0/rotation", json!([0, 45, 0]))]);
    }
}
