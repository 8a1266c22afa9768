//! Molang in keys.

use rigreel::Severity;

use super::*;

fn lifted_by(molang: &str) -> Value {
    animated(2.0, &[lift(0.0, "linear", molang)])
}

#[test]
fn molang_of_the_time_is_baked() {
    for (molang, at_half_a_second) in [
        ("1 + 2 * 3 - 8 / 4 / 2 - -1", 7.0),
        ("Math.Sin(Query.Anim_Time * 60) * 8\n", 4.0),
        ("-math.cos(q.life_time * 120) * 4f + .5", -1.5),
        ("math.atan2(1, 1) + math.asin(0.5) - math.acos(0)", -15.0),
        ("math.mod(-7, 4) + math.round(-2.5) + math.trunc(1.9) + math.sign(0)", -4.0),
        ("math.clamp(math.pow(2, 5), 0, 9) + math.min(1, 2) + math.abs(-math.pi) / math.pi", 11.0),
        ("math.lerp(2, 10, time) + math.hermite_blend(0.5) + math.lerprotate(350, 20, 0.5) - 360", 11.5),
        ("math.ease_in_out_cubic(0, 16, 0.25) + math.ease_out_bounce(0, 4, 1.5 / 2.75)", 4.0),
        ("q.anim_time > 1 ? 1 : q.anim_time >= 0.25 && !false ? 2 : 3", 2.0),
        ("v.a = 3; t.b = v.a * 2; v.a == 3 ? {return t.b;}; return 9;", 6.0),
        ("v.unset ?? 5", 5.0),
        ("+4 - this +", 4.0),
        ("math.sqrt(-1)", 0.0),
    ] {
        let project = lifted_by(molang);
        assert_eq!(codes(open(&project).diagnostics()), [""; 0], "{molang}");
        assert_lifts(&project, &[(0.5, at_half_a_second)]);
    }
}

#[test]
fn both_keys_of_a_span_are_worked_out_at_the_present_time() {
    let keys = [lift(0.0, "linear", 0), lift(2.0, "linear", "q.anim_time * 8")];
    assert_lifts(&animated(2.0, &keys), &[(0.5, 1.0), (1.0, 4.0), (1.31, 4.0 * 1.31 * 1.31)]);
}

#[test]
fn placeholders_and_their_sliders_give_values() {
    let fields = json!({
        "variable_placeholders": "variable.size = q.speed * 2;\nquery.speed = slider('Speed', 0.1)\nq.property('a:b') = 'big'",
        "variable_placeholder_buttons": [{"type": "slider", "id": "Speed", "value": 1.5}],
    });
    assert_lifts(&with_fields(lifted_by("v.size + (q.property('a:b') == 'big')"), fields), &[(0.0, 4.0)]);
}

#[test]
fn a_random_number_is_the_middle_of_its_range() {
    let project = lifted_by("math.random(2, 6) + math.die_roll(2, 1, 2)");
    assert_noted(&open(&project), "middle of their range");
    assert_lifts(&project, &[(0.0, 7.0), (1.0, 7.0)]);
}

#[test]
fn other_molang_gets_a_warning_with_its_line() {
    let doubling: Vec<_> = (0..30).map(|n| format!("v.n{n} = v.n{0} + v.n{0}", n + 1)).collect();
    let placeholders =
        json!({"variable_placeholders": format!("v.cycle = v.cycle\n{}", doubling.join("\n"))});
    for (molang, words, units) in [
        ("2 + q.ground_speed".into(), "`query.ground_speed` has no value", 2.0),
        ("3 * math.sine(4)".into(), "`math.sine(4)` has no value", 0.0),
        ("math.sin(3".into(), "ends too soon", 0.0),
        ("1,5".into(), "from `,5` on", 0.0),
        ("loop(9, {1;})".into(), "loops are not run", 0.0),
        ("1 + v.cycle".into(), "uses itself", 0.0),
        ("1 + v.n0".into(), "over the limit", 0.0),
        ("(".repeat(5000), "nested over", 0.0),
        ("-".repeat(5000), "nested over", 0.0),
    ] {
        let project = with_fields(lifted_by(&molang), placeholders.clone());
        let found = diagnostics_of(try_open(&project));
        let warning = first_of(&found);
        assert_eq!(
            (warning.severity(), warning.line()),
            (Severity::Warning, line_of(&project, &molang)),
            "{found}"
        );
        assert!(warning.message().contains(words), "{found}");
        assert_lifts(&project, &[(0.0, units)]);
    }
}

#[test]
fn a_clip_without_a_length_lasts_until_its_molang_repeats() {
    let endless = |molang: &str| try_open(&animated(0.0, &[lift(0.0, "linear", molang)])).unwrap();
    for (molang, period) in [
        ("math.sin(q.anim_time * 70)", 360.0 / 70.0),
        ("math.sin(q.anim_time * 100) + math.cos(q.anim_time * 150)", 7.2),
        ("math.sin(q.anim_time * 20) * 0.02", 18.0),
        ("math.mod(q.anim_time, 7) < 0.2", 7.0),
    ] {
        let duration = endless(molang).duration();
        assert!((duration - period).abs() < 1e-6, "{molang}: {duration}");
    }
    assert_noted(&endless("q.anim_time"), "does not repeat");
}

#[test]
fn a_steady_anim_time_update_changes_the_speed() {
    let project = animated(2.0, &[lift(0.0, "linear", 0), lift(2.0, "linear", 16)]);
    let faster =
        edit(project, &[("/animations/0/anim_time_update", json!("q.anim_time + 2 * q.delta_time"))]);
    assert_lifts(&faster, &[(0.5, 8.0), (1.5, 16.0)]);
}
