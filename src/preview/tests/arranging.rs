//! Placing objects and lights, and keying paths and the camera.

use eframe::egui::{Key, Modifiers, PointerButton, vec2};
use glam::DVec3;
use serde_json::json;

use super::window::{Window, card_scene, card_scene_with, figure_scene};
use crate::base::ids::ObjectId;
use crate::eval::CameraState;
use crate::preview::selection::Selection;
use crate::preview::viewport::gizmo::Grip;

#[test]
fn a_box_is_added_moved_turned_scaled_lit_duplicated_and_deleted() {
    let mut window = Window::open(&card_scene());
    window.type_keys("7");
    window.click_menu("Add", "Box");
    assert_eq!(window.app().selection, Selection::Object(ObjectId(1)));
    let on_its_top = window.place_of(DVec3::new(-0.4, 1.0, -0.4));
    let metre = window.place_of(DVec3::X) - window.place_of(DVec3::ZERO);
    window.drag(PointerButton::Primary, on_its_top, on_its_top - metre);
    window.type_keys("R Y 3 0 Enter Q Q");
    let (centre, tip) = (window.place_of(DVec3::NEG_X), window.place_of_grip(Grip::Axis(0)));
    window.drag(PointerButton::Primary, tip, centre + (tip - centre) * 2.0);
    let prop = window.written("/props/0");
    assert_eq!(
        [&prop["position"], &prop["rotation"], &prop["scale"]],
        [&json!([-1, 0, 0]), &json!([0, 30, 0]), &json!([2, 1, 1])]
    );

    window.click_menu("Edit", "Add or Remove Lamp");
    window.press_with(Modifiers::SHIFT, Key::D);
    assert_eq!((window.scene().lights.len(), &window.app().selection), (2, &Selection::Object(ObjectId(2))));
    window.type_keys("Delete");
    assert_eq!((window.scene().objects.len(), &window.app().selection), (2, &Selection::Nothing));
    window.press_with(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.app().selection, Selection::Object(ObjectId(2)));
}

#[test]
fn an_edit_that_would_break_the_scene_is_refused_with_the_cause() {
    let mut window = Window::open(&card_scene_with("/camera/keys/0", "look", json!("hero")));
    window.click("hero");
    window.type_keys("Delete");
    assert!(
        window.app().status.is_error && window.app().status.text.contains("`hero`"),
        "{}",
        window.app().status.text
    );
    assert!(!window.app().editor.is_dirty() && window.app().load_error.is_none());
    assert_eq!(window.app().selection, Selection::Object(ObjectId(0)));
}

#[test]
fn a_key_of_a_path_is_dragged_along_the_ground_and_a_click_goes_to_its_time() {
    let mut window = Window::open(&card_scene());
    window.type_keys("7 P");
    let key = window.place_of(DVec3::X);
    window.drag(PointerButton::Primary, key, window.place_of(DVec3::new(1.5, 0.0, -1.0)));
    assert_eq!(
        window.written("/actors/0/path"),
        json!([{"t": 0, "pos": [0, 0, 0]}, {"t": 2, "pos": [1.5, 0, -1]}])
    );
    window.click_at(window.place_of(DVec3::new(1.5, 0.0, -1.0)));
    assert_eq!(window.frame_number(), 60);

    window.click("Change the whole path");
    window.enter("Position Y", "3");
    assert_eq!(
        window.written("/actors/0/path"),
        json!([{"t": 0, "pos": [0, 3, 0]}, {"t": 2, "pos": [1.5, 3, -1]}])
    );
}

#[test]
fn a_walk_is_made_to_keep_pace_with_its_path_and_to_plant_its_feet() {
    let mut scene = figure_scene();
    scene["actors"][0]["animation"] = json!("walk");
    let mut window = Window::open(&scene);
    window.click("hero");
    window.type_keys("I");
    window.enter("Frame number", "60");
    window.type_keys("G Z 2 Enter");
    for switch in ["Face along the path", "Keep pace with the path", "Plant the feet"] {
        window.click(switch);
    }
    let path = json!([{"t": 0, "pos": [0, 0, 0], "rotY": "auto"}, {"t": 2, "pos": [0, 0, 2]}]);
    let play = json!([{"t": 0, "speed": "auto", "clip": "walk"}]);
    assert_eq!(
        window.written("/actors/0"),
        json!({"name": "hero", "model": "builtin:humanoid", "path": path, "play": play, "plant": true})
    );
}

#[test]
fn k_sets_a_camera_key_that_gives_the_free_view() {
    let mut window = Window::open(&card_scene());
    let middle = window.rect_of("Picture").center();
    window.drag(PointerButton::Primary, middle, middle + vec2(-80.0, 30.0));
    let view = window.app().view.free_camera.unwrap();
    window.press_with(Modifiers::SHIFT, Key::ArrowRight);
    window.type_keys("K");
    let keyed = CameraState::at(window.scene(), 1.0 / 3.0);
    assert!(keyed.position.abs_diff_eq(view.position, 1e-3) && keyed.look == view.look);
    assert_eq!(CameraState::at(window.scene(), 1.0).position, DVec3::Z * 4.0);
}

#[test]
fn a_key_of_the_camera_is_dragged_in_the_free_view_and_set_in_the_inspector() {
    let mut window = Window::open(&card_scene_with("/camera/keys/1", "pos", json!([1, 0, 1.5])));
    window.type_keys("7");
    window.click("Camera");
    window.drag(
        PointerButton::Primary,
        window.place_of(DVec3::new(1.0, 0.0, 1.5)),
        window.place_of(DVec3::new(-1.0, 0.0, 1.0)),
    );
    window.enter("Field of view", "30");
    let keys = json!([{"t": 0, "pos": [0, 0, 4], "look": [0, 0, 0], "fov": 30}, {"t": 1, "pos": [-1, 0, 1]}]);
    assert_eq!(window.written("/camera/keys"), keys);
}

#[test]
fn a_light_is_chosen_by_its_dot_moved_and_changed() {
    let mut window = Window::open(&card_scene_with("", "lights", json!([{"pos": [1, 1.5, 0]}])));
    window.type_keys("1");
    window.click_at(window.place_of(DVec3::new(1.0, 1.5, 0.0)));
    window.type_keys("G Z 2 Enter S 3 Enter");
    window.enter("Intensity", "4");
    assert_eq!(window.written("/lights/0"), json!({"pos": [1, 1.5, 2], "range": 30, "intensity": 4}));
}

#[test]
fn a_click_on_a_copy_in_an_array_moves_the_whole_array() {
    let posts = json!([{"model": {"parts": [{"box": 0.3}]}, "position": [-1, 1.4, 0],
        "array": {"count": [3, 1, 1], "step": [1, 0, 0]}}]);
    let mut window = Window::open(&card_scene_with("", "props", posts));
    window.type_keys("1");
    window.click_at(window.place_of(DVec3::new(1.0, 1.4, 0.0)));
    window.type_keys("G Z 2 Enter");
    assert_eq!(window.written("/props/0/position"), json!([-1, 1.4, 2]));
}

#[test]
fn with_nothing_chosen_the_inspector_has_the_length_of_the_film() {
    let mut window = Window::open(&card_scene());
    window.enter("Duration", "5");
    assert_eq!(window.scene().duration(), 5.0);
    window.click("End at the last key");
    assert_eq!((window.scene().duration(), window.written("/duration")), (2.0, json!(null)));
}
