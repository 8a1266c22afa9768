//! What the sidebar lists, and what the timeline marks.

use egui_kittest::kittest::Queryable;
use serde_json::json;

use super::window::{Window, card_scene, card_scene_with};
use crate::compile::Loader;
use crate::preview::panels::key_marks::KeyMarks;

#[test]
fn the_sidebar_lists_unmatched_bones_then_other_problems_then_the_bone_tree() {
    let mut scene = card_scene_with("/actors/0/animation/tracks", "tpi", json!([]));
    scene["camera"]["fvo"] = json!(1);
    let window = Window::open(&scene);
    let order = [
        "Unmatched bone names (1)",
        "did you mean tip?",
        "Other problems (1)",
        "`fvo`",
        "hero, 2 bones",
        "root",
    ];
    assert!(order.map(|text| window.harness.get_by_label_contains(text).rect().top()).is_sorted());

    let root = window.rect_of("root");
    let tip = window.rect_of("tip");
    assert!(tip.top() > root.top());
    assert!(tip.left() > root.left());
    assert!(root.left() > window.rect_of("Picture").right());
}

#[test]
fn the_sidebar_says_so_when_no_bone_is_unmatched() {
    let window = Window::open(&card_scene());
    assert!(window.harness.query_by_label("Unmatched bone names (0)").is_some());
}

#[test]
fn the_timeline_marks_the_keys_of_the_camera_the_paths_and_each_cycle_of_the_motion() {
    let scene = Loader::new().load_text(&card_scene().to_string(), "scene.json").unwrap();
    assert_eq!(KeyMarks::of_camera(&scene, 21).columns(), [0, 10]);
    assert_eq!(KeyMarks::of_paths(&scene, 21).columns(), [0, 20]);
    assert_eq!(KeyMarks::of_motion(&scene, None, 21).columns(), [0, 8, 16]);
}

#[test]
fn faults_are_marked_on_the_timeline_until_a_save_cures_them() {
    let keys = json!([{"pos": [0, 0, 4], "look": [0, 0, 0]}, {"t": 1, "look": [0, 0, 9], "cut": true}]);
    let mut window = Window::open(&card_scene_with("/camera", "keys", keys));
    window.wait_until(|app| app.review.is_done());
    let strip = window.rect_of("Timeline");
    let mark = window.rect_of("blank-frame mark");
    assert!((mark.left() - strip.center().x).abs() < 4.0);
    assert!((mark.right() - strip.right()).abs() < 4.0);
    window.click("blank-frame");
    assert_eq!(window.frame_number(), 30);

    window.write_file("scene.json", card_scene());
    window.wait_until(|app| app.status.text == "Reloaded" && app.review.is_done());
    assert!(window.harness.query_by_label("blank-frame mark").is_none());
}
