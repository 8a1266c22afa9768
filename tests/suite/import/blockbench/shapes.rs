//! Where groups, cubes, meshes and armatures put their vertices.

use std::f64::consts::FRAC_1_SQRT_2;

use super::*;

#[track_caller]
fn assert_extent(scene: &Scene, t: f64, [least, most]: [[f64; 3]; 2]) {
    let [min, max] = extent(&vertices(scene, t));
    assert_near(min, least);
    assert_near(max, most);
}

#[test]
fn a_cube_is_in_metres_and_turned_to_face_z() {
    for (fields, wanted) in [
        (json!({}), [[-1.0, 1.0, -0.25], [0.0, 1.5, 0.0]]),
        (json!({"inflate": 2}), [[-1.125, 0.875, -0.375], [0.125, 1.625, 0.125]]),
        (json!({"inflate": 2, "stretch": [1, 2, 1]}), [[-1.125, 0.5, -0.375], [0.125, 2.0, 0.125]]),
        // X first takes (16, 8, 4) to (16, -4, 8), and Z then takes that to (4, 16, 8).
        (json!({"origin": [0, 16, 0], "rotation": [90, 0, 90]}), [[-0.25, 1.0, -0.5], [0.0, 2.0, 0.0]]),
        (json!({"from": ["0", "16", null]}), [[-1.0, 1.0, -0.25], [0.0, 1.5, 0.0]]),
        (json!({"faces": {"up": {}, "down": {"texture": null}}}), [[-1.0, 1.5, -0.25], [0.0, 1.5, 0.0]]),
    ] {
        let mut project = project();
        project["elements"][0] = with_fields(project["elements"][0].take(), fields);
        let scene = open(&project);
        assert_eq!(codes(scene.diagnostics()), [""; 0]);
        assert_extent(&scene, 0.0, wanted);
    }
}

#[test]
fn a_group_turns_about_x_first_and_format_4_keeps_it_in_the_outliner() {
    let five = edit(project(), &[("/groups/0/rotation", json!([0, 90, 90]))]);
    let group = with_fields(five["groups"][0].clone(), json!({"children": ["c", "t"]}));
    let four = edit(
        project(),
        &[("/meta/format_version", json!("4.10")), ("/groups", Value::Null), ("/outliner/0", group)],
    );
    for project in [five, four] {
        let scene = open(&project);
        // Y takes +X to -Z, where Z leaves it.
        assert_near(bone(&scene, 0.0, "tip"), [0.0, 1.0, 1.0]);
        assert_extent(&scene, 0.0, [[0.0, 1.0, 0.0], [0.5, 1.25, 1.0]]);
    }
}

#[test]
fn a_java_block_is_centred_and_its_groups_move_nothing() {
    let plane = json!({"uuid": "c", "from": [0, 0, 8], "to": [16, 16, 8], "origin": [8, 8, 8], "rotation": [0, 45, 0]});
    for (rescale, reach) in [(false, FRAC_1_SQRT_2 / 2.0), (true, 0.5)] {
        let edits = [
            ("/meta/model_format", json!("java_block")),
            ("/groups/0/rotation", json!([90, 0, 0])),
            ("/elements", json!([with_fields(plane.clone(), json!({"rescale": rescale}))])),
        ];
        assert_extent(&open(&edit(project(), &edits)), 0.0, [[-reach, 0.0, -reach], [reach, 1.0, reach]]);
    }
}

fn quad(corners: [&str; 4]) -> Value {
    let vertices = json!({"a": [0, 0, 0], "b": [16, 0, 0], "c": [16, 8, 0], "d": [0, 8, 0]});
    json!({"name": "sail", "type": "mesh", "uuid": "abcdef-1", "vertices": vertices, "faces": {"f": {"vertices": corners}}})
}

#[test]
fn a_mesh_turns_about_z_first() {
    let mesh =
        with_fields(quad(["a", "b", "c", "d"]), json!({"origin": [0, 16, 0], "rotation": [90, 0, 90]}));
    // Z takes (16, 8, 0) to (-8, 16, 0), and X then takes that to (-8, 0, 16).
    assert_extent(
        &open(&edit(project(), &[("/elements/0", mesh)])),
        0.0,
        [[0.0, 1.0, -1.0], [0.5, 1.0, 0.0]],
    );
}

#[test]
fn a_quad_is_whole_in_whatever_order_its_corners_are_saved() {
    let draw = |corners| {
        let scene = face_on(json!({"model": "a.bbmodel"}));
        in_scene(&edit(project(), &[("/elements/0", quad(corners))]), &scene).draw(0.0)
    };
    let whole = draw(["a", "b", "c", "d"]);
    // An element without a texture has its marker's colour.
    assert_eq!([2, 29].map(|x| pixel(&whole, x, 24)), [[0xa2, 0xeb, 0xff]; 2]);
    for corners in [["a", "b", "d", "c"], ["a", "c", "b", "d"], ["d", "b", "c", "a"]] {
        assert!(draw(corners) == whole, "{corners:?}");
    }
}

#[test]
fn an_armature_bends_its_meshes_by_their_weights() {
    let turn = key("rotation", 0.0, "linear", [0, 0, 90].map(Value::from));
    let edits = [
        (
            "/elements",
            json!([
                quad(["a", "b", "c", "d"]),
                {"name": "rig", "type": "armature", "uuid": "r"},
                {"name": "mast", "type": "armature_bone", "uuid": "m", "origin": [4, 0, 0], "vertex_weights": {"abcdef:c": 2}},
                {"name": "boom", "type": "armature_bone", "uuid": "b", "origin": [4, 0, 0],
                 "vertex_weights": {"b": 1, "abcdef:c": 2, "other0:d": 1}},
            ]),
        ),
        (
            "/outliner/0/children",
            json!([{"uuid": "r", "children": ["abcdef-1", {"uuid": "m", "children": [{"uuid": "b"}]}]}]),
        ),
        ("/animations/0/animators", json!({"b": {"type": "armature_bone", "keyframes": [turn]}})),
    ];
    let scene = open(&edit(animated(1.0, &[]), &edits));
    assert_near(bone(&scene, 0.0, "boom"), [-0.5, 1.0, 0.0]);
    // `b` goes to (8, 8), and `c` halfway from (16, 8) to (0, 8). The armature lies at its group's pivot.
    let mut found = vertices(&scene, 0.0);
    found.sort_by_key(|&[x, y, _]| [x, y].map(|metres| (metres * 16.0).round() as i32));
    let wanted = [[-0.5, 1.5, 0.0], [-0.5, 1.5, 0.0], [0.0, 1.0, 0.0], [0.0, 1.5, 0.0]];
    assert_eq!(found.len(), wanted.len());
    for (found, wanted) in found.into_iter().zip(wanted) {
        assert_near(found, wanted);
    }
}

#[test]
fn hidden_and_unexported_elements_are_left_out_with_a_note() {
    let stray = json!({"name": "stray", "uuid": "s", "from": [0, 0, 0], "to": [16, 16, 16]});
    for (pointer, words) in [
        ("/elements/0/visibility", "hidden in Blockbench, and are not drawn: `arm`"),
        ("/elements/0/export", "export turned off"),
        ("/groups/0/export", "export turned off"),
    ] {
        let scene = open(&edit(project(), &[("/elements/2", stray.clone()), (pointer, json!(false))]));
        assert_noted(&scene, words);
        assert_extent(&scene, 0.0, [[-1.0, 0.0, -1.0], [0.0, 1.0, 0.0]]);
    }
}

#[test]
fn an_element_that_cannot_be_drawn_is_reported() {
    for (kind, words) in
        [("spline", "the spline `rope`"), ("texture_mesh", "texture mesh"), ("camera", "plugin's type")]
    {
        let scene = open(&edit(project(), &[("/elements/2", json!({"name": "rope", "type": kind}))]));
        assert!(first_of(scene.diagnostics()).message().contains(words), "{}", scene.diagnostics());
    }
    let billboard = json!({"type": "billboard", "position": [16, 16, 0], "size": [16, 8], "offset": [8, 0]});
    let scene = open(&edit(project(), &[("/elements/0", billboard)]));
    assert_noted(&scene, "do not turn to the camera");
    assert_extent(&scene, 0.0, [[-1.0, 0.75, 0.0], [0.0, 1.25, 0.0]]);
}

#[test]
fn groups_side_by_side_get_one_root() {
    let scene = open(&edit(project(), &[("/outliner/1", json!({"name": "leg", "origin": [4, 0, 0]}))]));
    assert_near(bone(&scene, 0.0, "root"), [0.0; 3]);
    assert_near(bone(&scene, 0.0, "leg"), [-0.25, 0.0, 0.0]);
}

#[test]
fn a_hitbox_is_drawn_with_a_note() {
    assert_noted(&open(&edit(project(), &[("/groups/0/name", json!("hitbox"))])), "unless `hide` names it");
}

#[test]
fn a_minecraft_player_walks_with_its_arms_at_its_sides() {
    let parts = [
        ("Head", [0, 24, 0], [-4, 24, -4], [4, 32, 4]),
        ("Body", [0, 24, 0], [-4, 12, -2], [4, 24, 2]),
        ("RightArm", [5, 22, 0], [4, 12, -2], [8, 24, 2]),
        ("LeftArm", [-5, 22, 0], [-8, 12, -2], [-4, 24, 2]),
        ("RightLeg", [2, 12, 0], [0, 0, -2], [4, 12, 2]),
        ("LeftLeg", [-2, 12, 0], [-4, 0, -2], [0, 12, 2]),
    ];
    let player = json!({
        "elements": parts.map(|(name, _, from, to)| json!({"uuid": name, "from": from, "to": to})),
        "outliner": parts.map(|(name, origin, ..)| json!({"name": name, "origin": origin, "children": [name]})),
    });
    let scene = json!({"actors": [{"model": "a.bbmodel", "animation": "builtin:humanoid#walk"}]});
    let scene = in_scene(&with_fields(project(), player), &scene);
    // The middle of a cube's lower end. Bit 1 of a corner's number chooses the top.
    let lower_end = |part: usize, t: f64, axis: usize| {
        let vertices = vertices(&scene, t);
        [0, 1, 4, 5].map(|corner| vertices[8 * part + corner][axis]).iter().sum::<f64>() / 4.0
    };
    let stride = |t: f64| lower_end(5, t, 2) - lower_end(4, t, 2);
    assert!(stride(0.0) * stride(0.55) < -0.1, "{} and {}", stride(0.0), stride(0.55));
    for t in [0.0, 0.3, 0.55, 0.8] {
        let between_hands = lower_end(3, t, 0) - lower_end(2, t, 0);
        assert!((0.7..1.0).contains(&between_hands), "{between_hands} at {t} s");
    }
}
