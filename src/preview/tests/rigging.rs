//! Editing a skeleton.

use eframe::egui::{Key, Modifiers, PointerButton};
use glam::DVec3;
use serde_json::json;

use super::window::{Window, card_scene};
use crate::base::ids::ObjectId;
use crate::preview::selection::Selection;

#[test]
fn a_head_is_dragged_at_rest_and_a_bone_is_added_and_deleted_with_its_keys() {
    let mut window = Window::open(&card_scene());
    window.type_keys("1 End");
    window.click("hero");
    window.type_keys("E");
    let tip = window.joint("tip");
    window.drag(
        PointerButton::Primary,
        window.place_of(tip),
        window.place_of(tip + DVec3::new(-0.25, 0.5, 0.0)),
    );
    assert_eq!(window.written("/actors/0/skeleton/bones/0/head"), json!([0.75, 0.5, 0]));
    assert_eq!(window.written("/actors/0/animation"), card_scene()["actors"][0]["animation"]);

    window.enter("New bone's name", "flag");
    window.press_with(Modifiers::SHIFT, Key::A);
    assert_eq!(window.app().selection, Selection::Bone(ObjectId(0), "flag".into()));
    assert_eq!(
        window.written("/actors/0/skeleton/bones/2"),
        json!({"name": "flag", "parent": "tip", "head": [1.5, 1, 0]})
    );

    window.select("tip");
    window.type_keys("Delete");
    assert_eq!(window.written("/actors/0/skeleton/bones/1/parent"), "root");
    assert!(window.scene().diagnostics().unmatched_bones().is_empty());
}

#[test]
fn a_skeleton_is_fitted_and_a_joint_of_it_is_corrected_by_dragging() {
    let mut window = Window::posing("hips");
    window.click_menu("Rig", "Fit a Skeleton Automatically");
    assert_eq!(window.written("/actors/0/skeleton"), "auto");
    let target = window.joint("shin_l") + DVec3::Y * 0.08;
    window.drag(PointerButton::Primary, window.place_of_joint("shin_l"), window.place_of(target));
    assert!(window.joint("shin_l").abs_diff_eq(target, 0.002));
    assert!(window.written("/actors/0/skeleton/joints/shin_l").is_array());
}
