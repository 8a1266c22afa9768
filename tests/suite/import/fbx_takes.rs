//! FBX takes: their ranges, their curves and their blend shapes.

use rigreel::Scene;
use serde_json::json;

use crate::support::text_fbx::*;
use crate::support::*;

/// A card with one curve in a take of this range.
fn animated(
    range: Option<[f64; 2]>,
    channel: Channel,
    flags: u32,
    keys: &[(f64, f64)],
    more: &str,
) -> TextFbx {
    let mut fbx = TextFbx::default();
    let card = fbx.card("card", SCENE_ROOT, &[]);
    fbx.take("take", range);
    fbx.curve(card, channel, flags, keys, more);
    fbx
}

/// Asserts the card's X at each time, to within 0.05% of its size.
#[track_caller]
fn assert_slides(scene: &Scene, wanted: &[(f64, f64)]) {
    for &(t, x) in wanted {
        let got = bone(scene, t, "card")[0];
        assert!((got - x).abs() < 1e-3, "at {t}: {got}, wanted {x}");
    }
}

#[test]
fn a_take_that_starts_late_or_before_zero_is_played_whole() {
    for start in [5.0, -1.0, -0.05] {
        let keys = [(start, 0.0), (start + 2.0, 8.0)];
        let scene = animated(Some([start, start + 2.0]), MOVE_X, LINEAR, &keys, "").load();
        assert_eq!(scene.duration(), 2.0);
        assert_slides(&scene, &[(0.0, 0.0), (0.5, 2.0), (1.5, 6.0)]);
    }
    let without_range = animated(None, MOVE_X, LINEAR, &[(-1.0, 0.0), (1.0, 8.0)], "").load();
    assert_slides(&without_range, &[(0.5, 2.0), (1.5, 6.0)]);
    let from_frame_one = animated(Some([0.04, 1.04]), MOVE_X, LINEAR, &[(0.04, 0.0), (1.04, 1.0)], "").load();
    assert_slides(&from_frame_one, &[(0.0, 0.0), (0.54, 0.5)]);
}

#[test]
fn a_late_take_scales_a_child_that_ignores_its_parents_scale() {
    let mut fbx = TextFbx::default();
    let parent = fbx.node("parent", SCENE_ROOT, &[]);
    fbx.card("card", parent, &[("Lcl Translation", "1,0,0"), ("InheritType", "2")]);
    fbx.take("take", Some([5.0, 7.0]));
    fbx.curve(parent, ["Lcl Scaling", "d|X"], LINEAR, &[(5.0, 1.0), (7.0, 5.0)], "");
    assert_slides(&fbx.load(), &[(0.0, 1.0), (1.0, 3.0)]);
}

#[test]
fn a_take_is_as_long_as_its_range() {
    let longer = animated(Some([0.0, 3.0]), MOVE_X, LINEAR, &[(0.0, 0.0), (1.0, 2.0)], "").load();
    assert_eq!(longer.duration(), 3.0);
    assert_slides(&longer, &[(2.5, 2.0)]);

    let shorter = animated(Some([1.0, 2.0]), MOVE_X, LINEAR, &[(0.0, 0.0), (4.0, 4.0)], "");
    assert_noted(&shorter.load(), "keys outside their range, which are not played: `take`");
    let folder = Folder::holding("a.fbx", shorter.text());
    folder.succeed("import a.fbx -o a.json");
    for scene in [shorter.load(), folder.open("a.json").unwrap()] {
        assert_eq!(scene.duration(), 1.0);
        assert_slides(&scene, &[(0.0, 1.0), (0.75, 1.75)]);
    }
}

#[test]
fn curves_go_on_before_and_after_their_keys() {
    for (side, mode, wanted) in [
        ("Post", 'R', [(0.25, 0.0), (2.25, 1.0), (3.0, 0.0), (3.99, 3.96)]),
        ("Post", 'M', [(0.25, 0.0), (2.25, 3.0), (3.0, 0.0), (3.25, 1.0)]),
        ("Post", 'A', [(0.25, 0.0), (2.25, 5.0), (3.0, 8.0), (3.25, 9.0)]),
        ("Pre", 'A', [(0.0, -4.0), (0.25, -3.0), (1.5, 2.0), (3.25, 4.0)]),
    ] {
        let fbx =
            animated(Some([0.0, 4.0]), MOVE_X, LINEAR, &[(1.0, 0.0), (2.0, 4.0)], &extrapolation(side, mode));
        assert_slides(&fbx.load(), &wanted);
    }
}

#[test]
fn long_and_short_cubic_spans_keep_their_shape() {
    for seconds in [20.0, 0.04] {
        let scene = animated(Some([0.0, seconds]), MOVE_X, CUBIC, &[(0.0, 0.0), (seconds, 64.0)], "").load();
        assert_slides(&scene, &[(0.25 * seconds, 10.0), (0.125 * seconds, 2.75)]);
    }
}

#[test]
fn two_keys_can_make_many_turns() {
    let scene = animated(Some([0.0, 10.0]), TURN_Z, LINEAR, &[(0.0, 0.0), (10.0, 7200.0)], "").load();
    assert_near(vertices(&scene, 1.125)[0], [1.0, -1.0, 0.0]);
}

#[test]
fn the_default_take_is_the_first_that_moves() {
    let mut fbx = TextFbx::default();
    let card = fbx.card("card", SCENE_ROOT, &[]);
    for (name, x) in [("Take 001", 0.0), ("slide", 2.0)] {
        fbx.take(name, Some([0.0, 2.0]));
        fbx.curve(card, MOVE_X, LINEAR, &[(0.0, 0.0), (2.0, x)], "");
    }
    assert_slides(&fbx.load(), &[(1.0, 1.0)]);
    let folder = Folder::holding("a.fbx", fbx.text());
    assert_slides(
        &folder.load(&face_on(json!({"model": "a.fbx", "animation": "a.fbx"}))).unwrap(),
        &[(1.0, 1.0)],
    );
    assert_slides(&folder.load(&face_on(json!({"model": "a.fbx", "animation": 0}))).unwrap(), &[(1.0, 0.0)]);
}

/// A card whose first vertex has a shape for each of `offsets`. Its channel runs from 0 to 100% in one second.
fn with_blend_shapes(creator: &'static str, full_weights: &[f64], offsets: &[[f64; 3]]) -> Scene {
    let mut fbx = TextFbx::default();
    fbx.creator = creator;
    let node = fbx.node("card", SCENE_ROOT, &[]);
    let square = fbx.square(node);
    let deformer = fbx.add(["Deformer", "", "BlendShape"], "", square);
    let channel =
        fbx.add(["Deformer", "", "BlendShapeChannel"], &array("FullWeights", full_weights), deformer);
    for offset in offsets {
        fbx.add(
            ["Geometry", "blink", "Shape"],
            &(array("Indexes", [0]) + &array("Vertices", offset)),
            channel,
        );
    }
    fbx.take("take", Some([0.0, 1.0]));
    fbx.curve(channel, DEFORM, LINEAR, &[(0.0, 0.0), (1.0, 100.0)], "");
    fbx.load()
}

#[test]
fn a_blend_shape_is_whole_at_its_full_weight() {
    let scene = with_blend_shapes("", &[50.0], &[[0.0, 0.0, 4.0]]);
    assert_near(vertices(&scene, 0.25)[0], [-1.0, -1.0, 2.0]);
    assert_eq!(first_actor(&scene, 0.0).morph_names(), ["blink"]);
}

#[test]
fn blender_gives_each_vertex_of_a_blend_shape_a_weight() {
    let scene = with_blend_shapes("Blender (stable FBX IO) - 4.4.0 - 5.12.4", &[50.0], &[[0.0, 0.0, 4.0]]);
    assert_near(vertices(&scene, 0.25)[0], [-1.0, -1.0, 0.5]);
}

#[test]
fn a_blend_channel_passes_through_its_in_between_shapes() {
    let scene = with_blend_shapes("", &[25.0, 100.0], &[[0.0, 3.0, 0.0], [0.0, 0.0, 6.0]]);
    assert_eq!(first_actor(&scene, 0.0).morph_names(), ["blink", "blink@25"]);
    for (t, wanted) in [(0.125, [-1.0, 0.5, 0.0]), (0.25, [-1.0, 2.0, 0.0]), (0.75, [-1.0, 0.0, 4.0])] {
        assert_near(vertices(&scene, t)[0], wanted);
    }
}
