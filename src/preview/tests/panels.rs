//! The outliner, the list of problems, and the list of keys.

use eframe::egui::{Key, Shape};
use egui_kittest::kittest::Queryable;
use serde_json::json;

use super::window::{Window, card_scene, card_scene_with};
use crate::base::ids::ObjectId;
use crate::preview::commands;
use crate::preview::selection::Selection;

#[test]
fn unmatched_bones_and_then_other_problems_are_listed_on_the_right_with_no_backticks() {
    let mut scene = card_scene_with("/actors/0/animation/tracks", "tpi", json!([]));
    scene["camera"]["fvo"] = json!(1);
    let mut window = Window::open(&scene);
    window.select("tip");
    window.click("Mirror limb");
    let order =
        ["Unmatched bone names (1)", "did you mean tip?", "Other problems (1)", "fvo", "tip has no twin"];
    assert!(order.map(|text| window.harness.get_by_label_contains(text).rect().top()).is_sorted());
    assert!(window.rect_of(order[0]).left() > window.rect_of("Picture").right());
    let mut shapes = window.harness.output().shapes.iter().map(|clipped| &clipped.shape);
    assert!(
        !shapes.any(|shape| matches!(shape, Shape::Text(painted) if painted.galley.text().contains('`')))
    );
}

#[test]
fn the_list_says_so_when_no_bone_is_unmatched() {
    let window = Window::open(&card_scene());
    assert!(window.harness.query_by_label("Unmatched bone names (0)").is_some());
}

#[test]
fn the_outliner_has_the_bones_as_a_tree_and_chooses_one() {
    let mut window = Window::open(&card_scene());
    window.click("Bones (2)");
    assert!(window.rect_of("tip").top() > window.rect_of("root").top());
    window.click("tip");
    assert_eq!(window.app().selection, Selection::Bone(ObjectId(0), "tip".into()));
}

#[test]
fn the_outliner_hides_an_object_a_mesh_and_a_light_in_the_window_alone() {
    let parts = json!([{"box": 1, "name": "lid"}, {"box": 0.2, "name": "pin", "at": [1.5, 0, 0]}]);
    let mut scene = card_scene();
    scene["actors"] = json!([{"name": "chest", "model": {"parts": parts}}]);
    scene["lights"] = json!([{"pos": [0, 0, 1], "color": "red"}]);
    scene["world"]["ambient"] = json!(0.3);
    let mut window = Window::open(&scene);
    let whole = window.picture().clone();
    window.click("Meshes (2)");
    for name in ["chest", "lid", "light 1"] {
        window.click(&format!("Show {name}"));
        assert!(*window.picture() != whole, "{name}");
        window.click(&format!("Show {name}"));
        assert!(*window.picture() == whole, "{name}");
    }
    assert!(!window.app().editor.is_dirty());

    window.click("pin");
    window.click("In the film");
    assert_eq!(window.written("/actors/0/hide"), json!(["pin"]));
}

#[test]
fn one_overlay_lists_every_key() {
    let mut window = Window::open(&card_scene());
    window.press(&[Key::F1]);
    for command in commands::all().filter(|command| !command.keys.is_empty()) {
        assert!(window.harness.query_all_by_label(command.label).next().is_some(), "{}", command.label);
    }
    window.press(&[Key::Escape]);
    assert!(window.harness.query_by_label("Mouse in the timeline").is_none());
}

#[test]
fn no_mode_changes_the_size_of_the_viewport() {
    let mut window = Window::open(&card_scene());
    let rect = window.rect_of("Picture");
    window.select("tip");
    for keys in ["A", "V", "E", "G", "Escape M"] {
        window.type_keys(keys);
        assert_eq!(window.rect_of("Picture"), rect, "{keys}");
    }
}

#[test]
fn faults_are_marked_on_the_timeline_until_a_save_cures_them() {
    let keys = json!([{"pos": [0, 0, 4], "look": [0, 0, 0]}, {"t": 1, "look": [0, 0, 9], "cut": true}]);
    let mut window = Window::open(&card_scene_with("/camera", "keys", keys));
    window.wait_until(|app| app.review.is_done());
    let mark = window.rect_of("blank-frame mark");
    assert!((mark.left() - window.x_of_time(1.0)).abs() < 4.0);
    assert!((mark.right() - window.x_of_time(2.0)).abs() < 4.0);
    window.click("blank-frame");
    assert_eq!(window.frame_number(), 30);

    window.write_file("scene.json", card_scene());
    window.wait_until(|app| app.status.text == "Reloaded" && app.review.is_done());
    assert!(window.harness.query_by_label("blank-frame mark").is_none());
}
