//! FBX nodes: visibility, levels of detail, instances, and what is left out.

use rigreel::{Loader, Scene};
use serde_json::json;

use crate::support::text_fbx::*;
use crate::support::*;

const HIDDEN: (&str, &str) = ("Visibility", "0");
const AT_TEN: (&str, &str) = ("Lcl Translation", "10,0,0");

/// The X of the middle of each card that has any size.
fn cards_at(scene: &Scene, t: f64) -> Vec<f64> {
    let posed = vertices(scene, t);
    posed.chunks(4).filter(|card| card[0] != card[2]).map(|card| (card[0][0] + card[2][0]) / 2.0).collect()
}

#[test]
fn a_hidden_node_hides_those_below_it_that_inherit() {
    for (creator, of_parent, of_child, wanted) in [
        ("", &[HIDDEN][..], &[AT_TEN][..], &[][..]),
        ("", &[], &[AT_TEN, HIDDEN], &[0.0]),
        ("", &[HIDDEN], &[AT_TEN, ("Visibility Inheritance", "0")], &[10.0]),
        ("", &[("Show", "0")], &[AT_TEN], &[10.0]),
        ("Blender (stable FBX IO) - 4.4.0 - 5.12.4", &[HIDDEN], &[AT_TEN], &[10.0]),
    ] {
        let mut fbx = TextFbx::default();
        fbx.creator = creator;
        let parent = fbx.card("parent", SCENE_ROOT, of_parent);
        fbx.card("child", parent, of_child);
        let scene = fbx.load();
        assert_eq!(cards_at(&scene, 0.0), wanted, "{of_parent:?}, {of_child:?}");
        assert_noted(&scene, "are not drawn: `");
    }
}

#[test]
fn a_hidden_layer_hides_its_nodes_and_a_scene_may_hide_them_too() {
    let mut fbx = TextFbx::default();
    fbx.card("body", SCENE_ROOT, &[]);
    let collider = fbx.card("collider", SCENE_ROOT, &[AT_TEN]);
    let layer = fbx
        .add_unconnected(["CollectionExclusive", "physics", "DisplayLayer"], &properties70(&[("Show", "0")]));
    fbx.connect(collider, layer);
    assert_eq!(cards_at(&fbx.load(), 0.0), [0.0]);
    let folder = Folder::holding("a.fbx", fbx.text());
    assert_noted(
        &folder.load(&face_on(json!({"model": "a.fbx", "hide": ["collider"]}))).unwrap(),
        "`collider`",
    );
}

#[test]
fn keys_show_and_hide_a_node_and_those_below_it() {
    let mut fbx = TextFbx::default();
    let group = fbx.node("group", SCENE_ROOT, &[]);
    fbx.card("first", group, &[]);
    let second = fbx.card("second", group, &[AT_TEN, HIDDEN]);
    fbx.take("blink", Some([10.0, 14.0]));
    fbx.curve(group, VISIBILITY, STEP, &[(10.0, 1.0), (12.0, 0.0), (13.0, 1.0)], "");
    fbx.curve(second, VISIBILITY, STEP, &[(10.0, 0.0), (11.0, 1.0)], "");
    fbx.take("slide", Some([0.0, 1.0]));
    fbx.curve(group, MOVE_X, LINEAR, &[(0.0, 0.0), (1.0, 2.0)], "");

    let folder = Folder::holding("a.fbx", fbx.text());
    folder.succeed("import a.fbx -o a.json");
    for scene in [fbx.load(), folder.open("a.json").unwrap()] {
        for (t, wanted) in [(0.99, &[0.0][..]), (1.0, &[0.0, 10.0]), (2.0, &[]), (3.5, &[0.0, 10.0])] {
            assert_eq!(cards_at(&scene, t), wanted, "at {t}");
        }
    }
    assert_eq!(cards_at(&Loader::new().clip("slide").load_text(&fbx.text(), "a.fbx").unwrap(), 0.5), [1.0]);
}

#[test]
fn keys_that_never_hide_a_node_add_no_bone() {
    let mut fbx = TextFbx::default();
    let card = fbx.card("card", SCENE_ROOT, &[]);
    fbx.take("take", None);
    fbx.curve(card, VISIBILITY, STEP, &[(0.0, 1.0), (1.0, 1.0)], "");
    assert_eq!(first_actor(&fbx.load(), 0.0).bones(), [("card", [0.0; 3])]);
}

#[test]
fn only_the_most_detailed_level_that_is_on_is_drawn() {
    for (settings, wanted) in [(&[][..], 0.0), (&[("DisplayLevels|Level0", "2")], 10.0)] {
        let mut fbx = TextFbx::default();
        let group = fbx.node("tree", SCENE_ROOT, &[]);
        fbx.add(["NodeAttribute", "", "LodGroup"], &properties70(settings), group);
        fbx.card("near", group, &[HIDDEN]);
        fbx.card("far", group, &[AT_TEN]);
        assert_eq!(cards_at(&fbx.load(), 0.0), [wanted]);
    }
}

#[test]
fn nodes_that_share_a_mesh_each_draw_it() {
    let mut fbx = TextFbx::default();
    let nodes = [&[][..], &[AT_TEN], &[HIDDEN]].map(|properties| fbx.node("copy", SCENE_ROOT, properties));
    let square = fbx.square(nodes[0]);
    fbx.connect(square, nodes[1]);
    fbx.connect(square, nodes[2]);
    assert_eq!(cards_at(&fbx.load(), 0.0), [0.0, 10.0]);
}

#[test]
fn what_is_not_used_gets_a_note() {
    for (heading, body, is_on_mesh, words) in [
        (["NodeAttribute", "", "Light"], "", false, "lights are not used: `card`"),
        (["NodeAttribute", "", "Camera"], "", false, "cameras are not used: `card`"),
        (
            ["Deformer", "", "Skin"],
            "SkinningType: \"DualQuaternion\"",
            true,
            "not by dual quaternions: `card`",
        ),
        (["Deformer", "", "VertexCacheDeformer"], "", true, "vertex caches"),
    ] {
        let mut fbx = TextFbx::default();
        let node = fbx.node("card", SCENE_ROOT, &[]);
        let square = fbx.square(node);
        fbx.add(heading, body, if is_on_mesh { square } else { node });
        assert_noted(&fbx.load(), words);
    }
}
