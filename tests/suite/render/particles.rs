//! Particles, against worked values.

use rigreel::{Film, Picture, Scene};
use serde_json::{Value, json};

use crate::support::*;

/// An orthographic view of 64 by 64 pixels that spans -1 to 1, and an emitter.
fn with_emitter(emitter: Value) -> Value {
    json!({
        "duration": 4000,
        "world": {"background": "#000", "ambient": 1},
        "camera": {"size": [64, 64], "ortho": 2, "style": {"resolution": [64, 64]}, "keys": [{"pos": [0, 0, 4], "look": [0, 0, 0]}]},
        "particles": [emitter],
    })
}

/// The middle of what is drawn, in metres, and how many pixels that is.
fn blot(picture: &Picture) -> ([f64; 2], usize) {
    let pixels = (0..64).flat_map(|y| (0..64).map(move |x| (x, y)));
    let drawn: Vec<_> = pixels.filter(|&(x, y)| pixel(picture, x, y) != [0; 3]).collect();
    let mean = |sum: u32| (f64::from(sum) / drawn.len() as f64 + 0.5) / 32.0 - 1.0;
    ([mean(drawn.iter().map(|at| at.0).sum()), -mean(drawn.iter().map(|at| at.1).sum())], drawn.len())
}

#[track_caller]
fn assert_at(scene: &Scene, t: f64, wanted: [f64; 2]) {
    let (middle, _) = blot(&scene.draw(t));
    assert!((0..2).all(|axis| (middle[axis] - wanted[axis]).abs() < 0.02), "{middle:?} at {t}");
}

#[test]
fn a_particle_flies_on_a_parabola_from_its_birth_to_its_death() {
    let emitter = json!({"t": 1, "count": 1, "life": 1.5, "pos": [-0.5, 0, 0], "velocity": [0.8, 2, 0], "gravity": 4, "size": 0.2});
    let scene = load(&with_emitter(emitter));
    assert_at(&scene, 1.0, [-0.5, 0.0]);
    assert_at(&scene, 1.5, [-0.1, 0.5]);
    assert_at(&scene, 2.25, [0.5, -0.625]);
    assert_eq!([0.99, 2.51].map(|t| blot(&scene.draw(t)).1), [0, 0]);
}

#[test]
fn colour_opacity_and_size_are_spread_over_a_life() {
    let emitter = json!({"count": 1, "life": 2, "velocity": [0, 0, 0], "size": [0.5, 1.5], "color": ["#f00", "#00f"], "opacity": [1, 0.6]});
    let picture = load(&with_emitter(emitter)).draw(1.0);
    assert_eq!(pixel(&picture, 32, 32), [102, 0, 102]);
    // A disc with a radius of 16 pixels.
    assert!((780..880).contains(&blot(&picture).1));
}

#[test]
fn particles_stay_behind_when_their_emitter_moves() {
    let emitter =
        json!({"t": 0.5, "count": 1, "life": 3, "attach": "cart", "velocity": [0, 0, 0], "size": 0.2});
    let path = json!([{"pos": [-1, 0, 0]}, {"t": 2, "pos": [1, 0, 0]}]);
    let cart = json!([{"name": "cart", "model": {"parts": [{"box": 0.01, "color": "black"}]}, "path": path}]);
    assert_at(&load(&edit(with_emitter(emitter), &[("/props", cart)])), 1.8, [-0.5, 0.0]);
}

#[test]
fn a_frame_an_hour_in_is_the_same_alone_as_after_the_frames_before_it() {
    let walker =
        json!([{"name": "hero", "model": "builtin:humanoid", "animation": "wave", "position": [0, -1, 0]}]);
    let scene = load(&edit(
        with_emitter(json!({"preset": "magic", "attach": "hero/hand_r"})),
        &[("/actors", walker)],
    ));
    let mut frames = Vec::new();
    Film::new(&scene).frames(108_000..108_020).threads(1).write_raw(&mut frames).unwrap();
    for (frame, index) in frames.chunks(64 * 64 * 4).zip(108_000..) {
        assert!(frame == scene.draw(f64::from(index) / 30.0).rgba(), "{index}");
    }
}

#[test]
fn the_seed_chooses_the_particles_of_each_preset() {
    for preset in ["fire", "smoke", "sparks", "dust", "rain", "snow", "magic"] {
        let [first, again, other] =
            [1, 1, 2].map(|seed| load(&with_emitter(json!({"preset": preset, "seed": seed}))).draw(0.0));
        assert!(first == again && first != other, "{preset}");
    }
}

#[test]
fn the_limit_counts_the_particles_that_are_alive_at_once() {
    let bursts = |second_t: f64| {
        let emitters = json!([{"count": 150_000}, {"t": second_t, "count": 150_000}]);
        try_load(&edit(with_emitter(json!({})), &[("/particles", emitters)]))
    };
    assert!(bursts(1.5).is_ok());
    assert_eq!(codes_and_pointers(&diagnostics_of(bursts(0.5))), [("limit", Some("/particles/1"))]);
    assert_eq!(codes(&diagnostics_of(try_load(&with_emitter(json!({"rate": 1e9, "life": 1e6}))))), ["limit"]);
}

#[test]
fn a_burst_shows_where_its_holder_vanishes_and_a_stream_stops_there() {
    let path = json!([{"pos": [0, 0, 0]}, {"t": 4, "pos": [0.5, 0, 0], "visible": false}]);
    let ghost =
        json!([{"name": "ghost", "model": {"parts": [{"box": 0.01, "color": "black"}]}, "path": path}]);
    let scene = |emitter: Value| {
        let emitter = with_fields(emitter, json!({"velocity": [0, 0, 0], "size": 0.2}));
        load(&edit(with_emitter(emitter), &[("/props", ghost.clone())]))
    };
    for field in ["pos", "attach"] {
        assert_at(&scene(json!({"t": 4, "count": 3, field: "ghost"})), 4.5, [0.5, 0.0]);
    }
    assert_eq!(blot(&scene(json!({"attach": "ghost"})).draw(5.1)).1, 0);
}

#[test]
fn a_flame_on_the_far_half_of_a_pond_is_drawn_over_it() {
    let edits = [
        ("/camera/keys/0/pos", json!([0, 3, 4])),
        ("/props", json!([{"model": {"parts": [{"plane": 8, "color": "blue"}]}, "opacity": 0.9}])),
    ];
    let emitter = json!({"count": 1, "pos": [0, 0.3, -1], "size": 1, "color": "red"});
    assert_eq!(pixel(&load(&edit(with_emitter(emitter), &edits)).draw(0.0), 32, 3), [255, 0, 0]);
}

#[test]
fn coverage_adds_up_over_a_transparent_background() {
    let emitter = json!({"count": 3, "size": 1, "color": "#808080", "opacity": 0.5});
    let picture =
        load(&edit(with_emitter(emitter), &[("/world/background", json!("transparent"))])).draw(0.0);
    let [grey, _, _, alpha] = picture.rgba()[4 * (32 * 64 + 32)..][..4].try_into().unwrap();
    assert!(grey.abs_diff(128) <= 2 && alpha.abs_diff(223) <= 2, "{grey} {alpha}");
}

#[test]
fn a_scenes_own_particles_lengthen_it_and_those_of_its_set_do_not() {
    let folder = Folder::holding("set.json", json!({"particles": [{"t": 50, "count": 1}]}).to_string());
    let scene = folder.load(&json!({"set": "set.json", "particles": [{"t": 2, "count": 1}]})).unwrap();
    assert_eq!(scene.duration(), 3.0);
}
