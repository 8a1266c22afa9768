//! How springs move: worked values, what they follow, and their messages.

use std::f64::consts::{FRAC_1_SQRT_2, PI};

use glam::DVec3;
use serde_json::{Value, json};

use crate::support::springs::*;
use crate::support::*;

const HALFWAY_BACK: DVec3 = DVec3::new(-FRAC_1_SQRT_2, -FRAC_1_SQRT_2, 0.0);

#[test]
fn a_rod_lags_swings_past_and_settles() {
    let scene = film_of(pendulum(json!({}), dash(0.5, 1.5, 3.0)));
    assert_within(rod(&scene, 0.4), DVec3::NEG_Y, 1e-9);
    assert!(rod(&scene, 0.7).x < -0.3);
    assert!(rod(&scene, 2.0).x > 0.05);
    assert_within(rod(&scene, 5.0), DVec3::NEG_Y, 1e-3);
}

#[test]
fn in_steady_wind_the_tangent_of_the_lean_is_drag_times_speed_over_pull() {
    for settings in [json!({"stiffness": 0.5, "gravity": 0}), json!({"stiffness": 0.1, "gravity": 0.4})] {
        let scene = film_of(pendulum(with_fields(settings, json!({"drag": 0.25})), dash(0.0, 10.0, 20.0)));
        assert_within(rod(&scene, 5.0), HALFWAY_BACK, 1e-3);
    }
}

#[test]
fn a_small_swing_has_a_pendulums_period_and_dies_at_half_the_drag() {
    // 9 m/s² on 1 m gives 3 radians a second, and a drag of 0.6/s takes 0.3/s of the amplitude.
    let scene =
        film_of(pendulum(json!({"stiffness": 0, "gravity": 0.15, "drag": 0.01}), dash(0.1, 0.3, 0.05)));
    let period = 2.0 * PI / (9.0_f64 - 0.09).sqrt();
    for t in [0.5, 1.0, 1.3] {
        let expected = rod(&scene, t).x * libm::exp(-0.3 * period);
        assert!(expected.abs() > 0.008 && (rod(&scene, t + period).x - expected).abs() < 6e-4, "at {t}");
    }
}

#[test]
fn gravity_bends_a_level_bone_from_the_first_frame_and_the_defaults_do_not() {
    let level = |settings| film_of(post(DVec3::new(-0.3, 1.5, 0.0), DVec3::NEG_X, 1, settings, json!({})));
    for t in [0.0, 3.0] {
        let bent = level(json!({"stiffness": 0.3, "gravity": 0.3}));
        assert_within(between(&bent, t, "b0", "b1"), HALFWAY_BACK, 1e-9);
        assert_within(between(&level(json!({})), t, "b0", "b1"), DVec3::NEG_X, 1e-9);
    }
}

#[test]
fn a_lower_entry_takes_over_from_its_own_bone() {
    let springs =
        json!({"springs": [{"bone": "b1", "stiffness": 0, "gravity": 1}, {"bone": "b0", "gravity": 0}]});
    let scene = film_of(post(DVec3::new(-0.3, 1.5, 0.0), DVec3::NEG_X * 0.5, 2, json!({}), springs));
    assert_near(bone(&scene, 2.0, "b2"), [-0.8, 1.0, 0.0]);
}

#[test]
fn units_height_scale_and_mirroring_do_not_change_the_swing() {
    let swing = |unit: f64, fields: Value, metres: f64| {
        let mut actor =
            post(DVec3::new(0.0, 1.5, -0.3) * unit, DVec3::NEG_Y * 0.3 * unit, 3, json!({}), fields);
        actor["model"]["parts"][0]["box"] = json!([0.4 * unit, 1.6 * unit, 0.4 * unit]);
        actor["model"]["parts"][0]["at"] = json!([0, 0.8 * unit, 0]);
        between(&film_of(with_fields(actor, dash(0.2, 1.0, 2.0 * metres))), 1.2, "b0", "b3") / metres
    };
    let plain = swing(1.0, json!({}), 1.0);
    assert!(plain.x.abs() > 0.05);
    assert_within(swing(100.0, json!({"height": 1.6}), 1.0), plain, 1e-6);
    assert_within(swing(100.0, json!({}), 100.0), plain, 1e-6);
    assert_within(swing(1.0, json!({"scale": 0.01}), 0.01), plain, 1e-6);
    assert_within(swing(1.0, json!({"scale": [-1, 1, 1]}), 1.0), plain, 1e-6);
}

#[test]
fn a_chain_swings_alike_however_many_bones_it_has() {
    let tip = |links: u32, t: f64| {
        let step = DVec3::NEG_Y / f64::from(links);
        let scene = film_of(post(DVec3::new(0.0, 1.5, -0.3), step, links, json!({}), dash(0.2, 1.0, 1.0)));
        between(&scene, t, "b0", &format!("b{links}"))
    };
    for t in [0.5, 0.9, 1.3, 2.0] {
        assert_within(tip(40, t), tip(8, t), 0.04);
    }
}

#[test]
fn a_lone_bone_swings_by_its_tail_or_its_skin_and_carries_what_is_attached() {
    let lamp = json!({"name": "lamp", "model": card(), "attach": "hero/top", "position": [0, -1, 0]});
    let lamp_at = |actor: &Value| prop(&load(&json!({"actors": [actor], "props": [lamp]})), 0.8, "lamp");
    let with_child = pendulum(json!({}), dash(0.5, 1.5, 3.0));
    let wanted = bone(&film_of(with_child.clone()), 0.8, "tip");
    assert_near(lamp_at(&with_child), wanted);

    let mut lone = with_child;
    lone["skeleton"]["bones"].as_array_mut().unwrap().pop();
    assert_near(lamp_at(&edit(lone.clone(), &[("/skeleton/bones/1/tail", json!([0, 1.9, 0]))])), wanted);
    let skin = json!({"box": [0.05, 1, 0.05], "at": [0, 2.4, 0], "bone": "top"});
    assert_near(lamp_at(&edit(lone, &[("/model/parts/1", skin)])), wanted);
}

#[test]
fn a_clip_a_cue_and_a_holder_swing_a_rod_as_a_path_does() {
    let wanted = rod(&film_of(pendulum(json!({}), dash(0.5, 1.0, 1.0))), 0.8);
    let track = json!([{"t": 0.5, "pos": [0, 0, 0]}, {"t": 1, "pos": [1, 0, 0]}]);
    let clip = json!({"ease": "linear", "loop": false, "tracks": {"body": track}});
    for fields in [json!({"animation": clip}), json!({"play": [{"clip": clip}]})] {
        assert_within(rod(&film_of(pendulum(json!({}), fields)), 0.8), wanted, 1e-6);
    }
    let cart = with_fields(json!({"name": "cart", "model": card()}), dash(0.5, 1.0, 1.0));
    let carried = load(&json!({"actors": [pendulum(json!({}), json!({"attach": "cart"}))], "props": [cart]}));
    assert_within(rod(&carried, 0.8), wanted, 1e-6);
}

#[test]
fn posing_only_the_needed_bones_gives_the_swing_of_the_whole_pose() {
    let play = json!([{"clip": "walk"}, {"t": 1, "clip": "run", "fade": 0.5}, {"clip": "idle", "add": true}, {"t": 0.5, "clip": "wave", "mask": "chest", "fade": 0.4}]);
    let actor = json!({"model": "builtin:humanoid", "play": play, "springs": [{"bone": "forearm_r"}]});
    // An aim needs the whole pose, though this one has yet to start.
    let whole =
        film_of(with_fields(actor.clone(), json!({"aim": [{"t": 9, "bone": "head", "at": [5, 0, 0]}]})));
    let partial = film_of(actor);
    for t in [0.3, 0.7, 1.2, 2.0] {
        assert_eq!(first_actor(&partial, t).bones(), first_actor(&whole, t).bones());
    }
}

#[test]
fn an_aim_swings_the_bones_under_it_and_two_actors_may_aim_at_each_others() {
    let actor = |name: &str, x: f64, other: &str| {
        let aim = json!([{"t": 1, "fade": 0.2, "bone": "body", "at": format!("{other}/tip")}]);
        pendulum(
            json!({"gravity": 0, "stiffness": 0.3}),
            json!({"name": name, "position": [0, 0, x], "aim": aim}),
        )
    };
    let scene = load(&json!({"actors": [actor("a", 0.0, "b"), actor("b", 1.5, "a")]}));
    // The body looks down by 45 degrees, which carries the rod back by as much.
    let aimed = DVec3::new(0.0, -FRAC_1_SQRT_2, -FRAC_1_SQRT_2);
    assert!(rod(&scene, 1.2).distance(aimed) > 0.3);
    assert_within(rod(&scene, 5.0), aimed, 1e-3);
}

#[test]
fn a_spring_on_a_sprung_bone_feels_its_swing_and_a_long_chain_of_them_stays_cheap() {
    let link = |index: usize| {
        let attach = json!({"name": format!("a{index}"), "attach": format!("a{}/tip", index - 1), "position": [0, -2.9, 0]});
        pendulum(json!({}), attach)
    };
    let first = pendulum(json!({}), with_fields(dash(0.5, 1.0, 1.0), json!({"name": "a0"})));
    let first = edit(first, &[("/path/0/pos/1", json!(99)), ("/path/1/pos/1", json!(99))]);
    let scene = load(&json!({"actors": Value::from_iter([first].into_iter().chain((1..40).map(link)))}));
    let rod_of = |index: usize, t: f64| {
        let bones = scene.pose(t).actors().nth(index).unwrap().bones();
        DVec3::from(bones[2].1) - DVec3::from(bones[1].1)
    };
    // The first rod's tip has hardly moved yet, so the second hangs nearly straight.
    assert!(
        rod_of(0, 0.6).x < -0.1 && rod_of(1, 0.6).x.abs() < 0.08,
        "{} and {}",
        rod_of(0, 0.6),
        rod_of(1, 0.6)
    );
    assert_within(rod_of(39, 600.0), DVec3::NEG_Y, 1e-6);
}

#[test]
fn a_jump_starts_the_springs_again_at_its_very_moment() {
    for jump in [1.0, 1.013] {
        let path = json!([{"pos": [0, 0, 0]}, {"t": jump, "pos": [3, 0, 0]}, {"t": jump, "pos": [3, 0, 9]}]);
        let scene = film_of(pendulum(json!({}), json!({"path": path})));
        assert!(rod(&scene, jump - 1e-4).x < -0.3);
        for t in [jump, jump + 0.01, jump + 0.3] {
            assert_within(rod(&scene, t), DVec3::NEG_Y, 1e-9);
        }
    }
}

#[test]
fn anim_fps_holds_each_swing_with_its_pose() {
    let actor = pendulum(json!({}), dash(0.5, 1.5, 3.0));
    let stepped = load(&json!({"camera": {"style": {"animFps": 4}}, "actors": [actor]}));
    assert_within(rod(&stepped, 0.95), rod(&film_of(actor), 0.75), 1e-9);
}

#[test]
fn an_export_has_the_swings() {
    let scene = json!({"duration": 2, "actors": [pendulum(json!({}), dash(0.5, 1.5, 3.0))]});
    let folder = Folder::with(&scene);
    folder.succeed("export scene.json -o film.glb");
    let exported = folder.open("film.glb").unwrap();
    for t in [0.71, 1.2, 1.8] {
        assert_within(rod(&exported, t), rod(&load(&scene), t), 1e-3);
    }
}

#[test]
fn sprites_swing_through_a_cycle_that_is_already_under_way() {
    let track = json!([{"pos": [0, 0, 0]}, {"t": 0.5, "pos": [0.5, 0, 0]}, {"t": 1, "pos": [0, 0, 0]}]);
    let skin = json!({"box": [0.2, 1, 0.2], "at": [0, 2.4, 0], "bone": "top"});
    let actor = pendulum(json!({}), json!({"animation": {"tracks": {"body": track}}}));
    let sprung = edit(actor, &[("/model/parts/1", skin)]);
    let first_sprite = |actor: &Value| {
        let folder = Folder::with(&json!({"actors": [actor]}));
        folder.succeed("sprites scene.json --directions 1 --frames 1 -o sheet.png");
        folder.read("sheet.png")
    };
    assert_ne!(first_sprite(&sprung), first_sprite(&edit(sprung.clone(), &[("/springs", json!(false))])));
}

#[test]
fn check_finds_the_same_faults_with_springs_as_without() {
    let path = json!([{"pos": [0, 0, 0]}, {"t": 0.3, "pos": [0, 0, 9]}, {"t": 0.6, "pos": [0, 0, 0]}]);
    let loose = ["thigh_l", "arm_r", "neck"].map(|bone| json!({"bone": bone, "stiffness": 0, "drag": 0}));
    let report = |springs: Value| {
        let actor =
            json!({"model": "builtin:humanoid", "animation": "idle", "path": path, "springs": springs});
        let scene =
            json!({"duration": 2, "actors": [actor], "props": [{"model": {"parts": [{"plane": 30}]}}]});
        let found = Folder::with(&scene).succeed("check scene.json --json").json();
        Value::from_iter(
            found["diagnostics"].as_array().unwrap().iter().map(|found| found["message"].clone()),
        )
    };
    assert_eq!(report(json!(loose)), report(json!(false)));
}

#[test]
fn each_mistake_has_its_place_and_cause() {
    for (springs, code, pointer, words) in [
        (json!([{"bone": "b9"}]), "unknown-bone", "/actors/0/springs/0/bone", "is not a bone of"),
        (json!([{"bone": "b1"}]), "bad-value", "/actors/0/springs/0/bone", "cannot swing"),
        (json!([{"bone": "b0", "drag": 2}]), "bad-value", "/actors/0/springs/0/drag", "from 0 to 1"),
        (json!(true), "bad-value", "/actors/0/springs", "has no springs of its own"),
        (json!("b0"), "wrong-type", "/actors/0/springs", r#"[{"bone": "tail"}]"#),
    ] {
        let found = diagnostics_of(try_load(
            &json!({"actors": [post(DVec3::Y, DVec3::X * 0.2, 1, json!({}), json!({"springs": springs}))]}),
        ));
        assert_eq!(codes_and_pointers(&found), [(code, Some(pointer))]);
        assert!(first_of(&found).message().contains(words), "{found}");
    }
}
