//! Posing with the gizmo, the joints, the keyboard and the inspector.

use std::sync::Arc;

use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, Vec2, vec2};
use glam::DVec3;
use serde_json::json;

use super::window::{Window, figure_scene};
use crate::base::ids::ObjectId;
use crate::base::math::mirrored;
use crate::compile::Loader;
use crate::preview::selection::Selection;
use crate::preview::viewport::gizmo::Grip;

const TRACKS: &str = "/actors/0/animation/tracks";

fn bone(name: &str) -> Selection {
    Selection::Bone(ObjectId(0), name.to_owned())
}

#[test]
fn clicks_go_from_the_actor_to_a_joint_and_escape_goes_back() {
    let mut window = Window::open(&figure_scene());
    let elbow = window.place_of_joint("forearm_l");
    let on_thigh = window.place_of_joint("thigh_r").lerp(window.place_of_joint("shin_r"), 0.5);
    for (place, wanted) in
        [(elbow, Selection::Object(ObjectId(0))), (elbow, bone("forearm_l")), (on_thigh, bone("thigh_r"))]
    {
        window.click_at(place);
        assert_eq!(window.app().selection, wanted);
    }
    window.type_keys("Escape Escape");
    assert_eq!(window.app().selection, Selection::Nothing);
    assert!(!window.app().editor.is_dirty());
}

#[test]
fn select_names_an_actor_or_a_bone_and_says_what_it_cannot_find() {
    let scene = Loader::new().load_text(&figure_scene().to_string(), "scene.json").unwrap();
    for name in ["hero/hand_l", "Hero/LeftHand", "hand_l"] {
        assert_eq!(Selection::named(&scene, name).unwrap(), bone("hand_l"));
    }
    for (name, cause) in [("hero/hedd", "has no bone `hedd`"), ("her/hand_l", "no actor `her`")] {
        assert!(Selection::named(&scene, name).unwrap_err().to_string().contains(cause), "{name}");
    }
}

#[test]
fn r_an_axis_a_number_and_enter_set_a_key_at_the_playhead() {
    let mut window = Window::posing("arm_l");
    window.press_with(Modifiers::SHIFT, Key::ArrowRight);
    window.type_keys("R Z 9 9 Backspace 0 Period 5 Minus Minus Enter");
    assert_eq!(
        window.written(TRACKS),
        json!({"arm_l": [{"t": 0, "rot": [0, 0, 0]}, {"t": 0.3333, "rot": [0, 0, 90.5]}]})
    );

    // The arm's own X now points up.
    window.type_keys("R X X 2 0 Enter");
    let hand = window.joint("hand_l");
    window.press_with(Modifiers::COMMAND, Key::Z);
    window.type_keys("R Y 2 0 Enter");
    assert!(window.joint("hand_l").abs_diff_eq(hand, 0.005));

    let before = window.written("");
    window.type_keys("R X 4 5 Escape");
    assert_eq!(window.written(""), before);
    window.type_keys("S 2 Enter");
    assert_eq!(window.written(&format!("{TRACKS}/arm_l/1/scale")), json!([2, 2, 2]));
}

#[test]
fn g_follows_the_pointer_and_a_click_confirms_it_without_choosing_anything() {
    let mut window = Window::posing("hand_r");
    let start = window.place_of_joint("hand_r");
    let lifted = start + vec2(-20.0, -40.0);
    window.hover(start);
    window.type_keys("G");
    window.hover(lifted);
    window.click_at(lifted);
    assert!(window.place_of_joint("hand_r").distance(lifted) < 1.0);
    assert!(window.app().editing.operation.is_none());
    assert_eq!(window.app().selection, bone("hand_r"));
}

#[test]
fn a_ring_turns_the_bone_in_one_step_and_builds_no_model_again() {
    let mut window = Window::posing("arm_l");
    let (centre, body) =
        (window.place_of_joint("arm_l"), Arc::clone(&window.scene().objects[ObjectId(0)].body));
    let on_ring = |degrees: f32| centre + Vec2::angled(-degrees.to_radians()) * 52.0;
    let camera = window.app().view.free_camera;
    window.drag_through(&[on_ring(45.0), on_ring(80.0), on_ring(135.0)]);
    assert_eq!(window.written(TRACKS), json!({"arm_l": [{"t": 0, "rot": [0, 0, 90]}]}));
    assert_eq!(window.app().view.free_camera, camera);
    assert!(Arc::ptr_eq(&body, &window.scene().objects[ObjectId(0)].body));

    window.press_with(Modifiers::COMMAND, Key::Z);
    assert!(!window.app().editor.is_dirty());
    window.press_with(Modifiers::COMMAND, Key::Y);
    assert_eq!(window.written(&format!("{TRACKS}/arm_l/0/rot")), json!([0, 0, 90]));
}

#[test]
fn a_ring_that_is_seen_from_its_edge_turns_its_near_side_with_the_pointer() {
    let mut window = Window::posing("head");
    let start = window.place_of_joint("head") + vec2(30.0, 0.0);
    window.drag(PointerButton::Primary, start, start + vec2(50.0, 0.0));
    assert_eq!(window.written(&format!("{TRACKS}/head/0/rot")), json!([0, 40, 0]));
}

#[test]
fn an_arrow_moves_a_joint_along_its_axis_alone() {
    let mut window = Window::posing("hips");
    window.click("Move");
    window.click("Pin the feet");
    let [hips, foot] = ["hips", "foot_l"].map(|name| window.joint(name));
    let tip = window.place_of_grip(Grip::Axis(0));
    window.drag(PointerButton::Primary, tip, tip + vec2(12.0, 30.0));
    let moved = window.joint("hips") - hips;
    assert!(moved.x > 0.02 && moved.with_x(0.0).length() < 1e-9, "{moved}");
    assert!(window.joint("foot_l").distance(foot) < 0.02);
}

#[test]
fn a_hand_that_is_dragged_takes_its_arm_along_and_a_right_click_cancels() {
    let mut window = Window::posing("hips");
    let (start, shoulder) = (window.place_of_joint("hand_l"), window.joint("arm_l"));
    let target = start + vec2(40.0, -60.0);
    window.drag(PointerButton::Primary, start, target);
    assert_eq!(window.app().selection, bone("hand_l"));
    assert!(window.place_of_joint("hand_l").distance(target) < 1.0);
    assert_eq!(window.joint("arm_l"), shoulder);
    assert_eq!(Vec::from_iter(window.written(TRACKS).as_object().unwrap().keys()), ["arm_l", "forearm_l"]);

    let posed = window.written("");
    let button = |pos: Pos2, button, pressed| Event::PointerButton {
        pos,
        button,
        pressed,
        modifiers: Modifiers::NONE,
    };
    window.harness.event(button(target, PointerButton::Primary, true));
    window.hover(start);
    assert_ne!(window.written(""), posed);
    window.harness.event(button(start, PointerButton::Secondary, true));
    window.harness.run_steps(2);
    assert_eq!(window.written(""), posed);
}

#[test]
fn a_pose_is_copied_pasted_mirrored_and_reset() {
    let mut window = Window::posing("arm_l");
    let at_rest = window.joint("hand_l");
    window.type_keys("R Z 7 0 Enter");
    let raised = window.joint("hand_l");
    let assert_hands = |window: &Window, left: DVec3, right: DVec3| {
        assert!(
            window.joint("hand_l").abs_diff_eq(left, 1e-3)
                && window.joint("hand_r").abs_diff_eq(mirrored(right), 1e-3)
        );
    };
    window.harness.event(Event::Copy);
    window.type_keys("ArrowRight M");
    assert_hands(&window, at_rest, raised);
    window.harness.event(Event::Paste("anything".into()));
    window.harness.run_steps(2);
    assert_hands(&window, raised, at_rest);
    window.click("Mirror limb");
    assert_hands(&window, raised, raised);
    window.press_with(Modifiers::ALT, Key::R);
    assert_hands(&window, at_rest, raised);
    window.click_menu("Edit", "Paste Pose Mirrored");
    assert_hands(&window, at_rest, raised);
    window.type_keys("Home");
    assert_hands(&window, raised, at_rest);
}

#[test]
fn the_inspector_sets_keys_and_makes_a_cycle() {
    let mut window = Window::posing("thigh_l");
    window.enter("Rotation X", "-30");
    window.enter("Frame number", "15");
    window.enter("Rotation X", "20");
    window.enter("Length", "1");
    window.click("Loop");
    window.click("Alternate limb");
    let keys =
        json!([{"t": 0, "rot": [-30, 0, 0]}, {"t": 0.5, "rot": [20, 0, 0]}, {"t": 1, "rot": [-30, 0, 0]}]);
    assert_eq!(
        window.written(TRACKS),
        json!({"thigh_l": keys, "thigh_r": {"mirror": "thigh_l", "phase": 0.5}})
    );

    let field = window.rect_of("Rotation Y").center();
    window.drag_through(&[field, field + vec2(10.0, 0.0), field + vec2(40.0, 0.0)]);
    assert!(window.written(&format!("{TRACKS}/thigh_l/1/rot/1")).as_f64().unwrap() > 10.0);
    window.press_with(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.written(&format!("{TRACKS}/thigh_l")), keys);
}

#[test]
fn a_number_that_is_left_by_a_click_goes_to_the_bone_and_the_frame_that_it_was_typed_for() {
    for elsewhere in ["chest", "Timeline"] {
        let mut window = Window::posing("head");
        window.click("Rotation X");
        window.harness.event(Event::Text("45".into()));
        window.click_at(window.rect_of(elsewhere).center());
        assert_eq!(window.written(TRACKS), json!({"head": [{"t": 0, "rot": [45, 0, 0]}]}), "{elsewhere}");
    }
}

#[test]
fn a_save_by_another_program_ends_a_turn_that_is_under_way() {
    let mut window = Window::posing("head");
    window.type_keys("R");
    let mut theirs = figure_scene();
    theirs["actors"]
        .as_array_mut()
        .unwrap()
        .insert(0, json!({"name": "newcomer", "model": "builtin:humanoid"}));
    window.write_file("scene.json", &theirs);
    window.wait_until(|app| app.editing.operation.is_none());
    window.type_keys("9 Enter");
    assert_eq!(window.written(""), theirs);
}

#[test]
fn i_keys_a_bone_as_it_is_and_delete_takes_that_key_away() {
    let mut window = Window::posing("head");
    window.type_keys("I ArrowRight ArrowRight ArrowRight");
    window.press_with(Modifiers::SHIFT, Key::I);
    assert_eq!(
        window.written(TRACKS),
        json!({"head": [{"t": 0, "rot": [0, 0, 0]}, {"t": 0.1, "rot": [0, 0, 0]}]})
    );
    window.type_keys("Delete");
    assert_eq!(window.written(TRACKS), json!({"head": [{"t": 0, "rot": [0, 0, 0]}]}));
    window.click_menu("Animate", "New Additive Layer");
    window.type_keys("R Y 5 Enter");
    assert_eq!(window.written("/actors/0/play/0/clip/tracks/head/1/rot"), json!([0, 5, 0]));
}

#[test]
fn a_clip_plays_on_a_click_and_can_be_put_into_the_film() {
    let mut window = Window::open(&figure_scene());
    let at_rest = window.picture().clone();
    window.enter("Find", "wave");
    window.click("wave");
    window.wait_until(|app| app.layers.picture != at_rest);
    let first = window.picture().clone();
    window.harness.run_steps(3);
    assert!(*window.picture() != first);
    assert!(!window.app().editor.is_dirty());

    window.click("Use as the animation");
    assert_eq!(window.written("/actors/0/animation"), "wave");
    assert_eq!(window.app().selection, Selection::Object(ObjectId(0)));
}
