//! The picture, the free camera and the overlays.

use eframe::egui::{Event, Key, Modifiers, PointerButton, Shape, vec2};
use glam::DVec3;
use serde_json::{Value, json};

use super::window::{Window, card_scene, card_scene_with};
use crate::base::ids::{BoneId, ObjectId};
use crate::base::picture::Size;
use crate::compile::Loader;
use crate::eval::{CameraState, Evaluator};
use crate::preview::viewport::{BoneRef, surface_overlays};
use crate::scene::Scene;

fn load(scene: &Value) -> Scene {
    Loader::new().load_text(&scene.to_string(), "scene.json").unwrap()
}

/// How many times just this text was painted in the last pass.
fn times_painted(window: &Window, text: &str) -> usize {
    let shapes = window.harness.output().shapes.iter().map(|clipped| &clipped.shape);
    shapes.filter(|shape| matches!(shape, Shape::Text(painted) if painted.galley.text() == text)).count()
}

#[test]
fn the_picture_is_the_frame_that_would_be_rendered() {
    for style in [json!({}), json!({"nearest": false, "resolution": [20, 15]})] {
        let mut window = Window::open(&card_scene_with("/camera", "style", style));
        window.press(&[Key::ArrowRight; 7]);
        assert_eq!(*window.picture(), window.scene().draw(7.0 / 30.0));
    }
}

#[test]
fn the_free_camera_orbits_pans_and_zooms_and_its_key_gives_the_same_view() {
    let mut window = Window::open(&card_scene());
    let middle = window.rect_of("Picture").center();
    window.drag(PointerButton::Primary, middle, middle + vec2(-50.0, 30.0));
    let orbited = window.app().view.free_camera.unwrap();
    assert!(orbited.position.x > 0.0);
    assert!(orbited.position.y > 0.0);
    assert!((orbited.position.length() - 4.0).abs() < 1e-9);

    window.drag(PointerButton::Secondary, middle, middle + vec2(40.0, 0.0));
    let panned = window.app().view.free_camera.unwrap();
    assert!(panned.look.x < 0.0);
    assert!((panned.position - panned.look).abs_diff_eq(orbited.position, 1e-9));

    window.harness.event(Event::Zoom(2.0));
    window.harness.run_steps(2);
    let zoomed = window.app().view.free_camera.unwrap();
    assert!((zoomed.position.distance(panned.look) - 2.0).abs() < 1e-6);

    window.press(&[Key::Z]);
    window.press_with(Modifiers::SHIFT, Key::K);
    let key = window.app().status.text.split('`').nth(1).unwrap();
    let pasted = card_scene_with("/camera", "keys", json!([serde_json::from_str::<Value>(key).unwrap()]));
    let pasted = load(&pasted);
    // The key is rounded to a millimetre, which can move an edge across a pixel's centre.
    let CameraState { position, look, .. } = CameraState::at(&pasted, 0.0);
    assert!(position.abs_diff_eq(zoomed.position, 5e-4) && look.abs_diff_eq(zoomed.look, 5e-4));
    window.app_mut().view.free_camera = Some(CameraState { position, look, ..zoomed });
    window.harness.run_steps(2);
    assert_eq!(pasted.draw(0.0), *window.picture());

    window.click("Free camera");
    assert_eq!(*window.picture(), window.scene().draw(0.0));
}

#[test]
fn frame_all_finds_what_is_out_of_view() {
    let mut window =
        Window::open(&card_scene_with("/actors/0", "path", json!([{"t": 0, "pos": [90, 0, 0]}])));
    let lit_pixels = |window: &Window| window.picture().pixels().iter().filter(|pixel| pixel[0] > 0).count();
    assert_eq!(lit_pixels(&window), 0);
    window.type_keys("Z F");
    assert!((400..1600).contains(&lit_pixels(&window)), "{}", lit_pixels(&window));
}

#[test]
fn frame_all_lifts_fog_that_would_hide_everything() {
    let mut window = Window::open(&card_scene_with("/world", "fog", json!(["#000000", 0, 1])));
    for (item, shows_card) in [
        ("Film's Look", false),
        ("Frame All", true),
        ("Fog in", false),
        ("Fog in", true),
        ("Free or Scene", false),
    ] {
        window.click_menu("View", item);
        assert_eq!(window.picture().pixels()[24 * 64 + 32][0] > 0, shows_card, "{item}");
    }
}

#[test]
fn the_working_view_is_sharp_and_evenly_lit_whatever_the_film_is() {
    let mut scene = card_scene_with("/world", "fog", json!(["#000000", 0, 1]));
    scene["world"]["ambient"] = json!(0);
    let mut window = Window::open(&scene);
    window.press(&[Key::C]);
    let (picture, area) = (window.picture(), window.rect_of("Picture"));
    assert_eq!(
        [picture.width(), picture.height()],
        [area.width(), area.height()].map(|side| side.round() as u32)
    );
    // The card's right edge is where the overlays take it to be.
    let edge = window.place_of(DVec3::X) - area.min;
    let brightness = |x: f32| picture.pixels()[edge.y as usize * picture.width() as usize + x as usize][0];
    assert!(brightness(edge.x - 2.0) > 120 && brightness(edge.x + 2.0) < 60);
}

#[test]
fn the_front_side_and_top_views_have_no_perspective_until_they_are_orbited() {
    let mut window = Window::open(&card_scene());
    for (key, direction) in [("1", DVec3::Z), ("1", DVec3::NEG_Z), ("3", DVec3::X), ("7", DVec3::Y)] {
        window.type_keys(key);
        assert_eq!(window.app().view.free_camera.unwrap().position, direction * 4.0);
        assert!(window.place_of(DVec3::ONE).distance(window.place_of(DVec3::ONE - direction)) < 1e-3);
    }
    let corner = window.rect_of("Picture").lerp_inside([0.1, 0.2]);
    window.drag(PointerButton::Primary, corner, corner + vec2(0.0, -40.0));
    assert_eq!(window.app().view.free_camera.unwrap().ortho, None);
}

#[test]
fn only_the_bone_under_the_pointer_is_labelled() {
    let mut window = Window::open(&card_scene());
    window.press(&[Key::B]);
    let labels = |window: &Window| ["root", "tip"].map(|name| times_painted(window, name));
    let [root, tip] = labels(&window);
    window.hover(window.place_of_joint("tip"));
    assert_eq!((root, labels(&window)), (0, [0, tip + 1]));
}

#[test]
fn onion_skins_a_trail_and_the_weights_are_of_what_is_chosen() {
    let mut window = Window::open(&card_scene());
    window.type_keys("O T H");
    assert!(!window.app().layers.has_onion_skins() && window.app().layers.trail.is_empty());
    window.select("tip");
    assert!(window.app().layers.has_onion_skins());
    assert_eq!(window.app().layers.trail.last(), Some(&(30, DVec3::X * 1.5)));
    assert_eq!(times_painted(&window, "tip: 0 to 1"), 1);
}

#[test]
fn the_heat_map_goes_from_blue_to_red_and_is_clear_off_the_object() {
    let scene = load(&card_scene());
    let tip = BoneRef { object: ObjectId(0), bone: BoneId(0) };
    let heat_map = surface_overlays::heat_map(&scene, Evaluator::new(&scene).draw_list(0.0), tip);
    // The card spans columns 19 to 45, and `tip` has its right edge.
    let [outside, left, right] = [5, 19, 44].map(|x| heat_map.pixels()[24 * 64 + x]);
    assert_eq!(outside, [0; 4]);
    assert!(left[2] > 190 && left[0] < 30, "{left:?}");
    assert!(right[0] == 255 && right[2] == 0, "{right:?}");
}

#[test]
fn the_wireframe_has_the_edges_and_the_diagonal_of_the_card() {
    let scene = load(&card_scene());
    let size = Size { width: 128, height: 96 };
    let wireframe = surface_overlays::wireframe(&scene.assets, Evaluator::new(&scene).draw_list(0.0), size);
    let wires: Vec<_> = (0..128).filter(|x| wireframe.pixels()[30 * 128 + x][3] > 0).collect();
    assert!(wires.starts_with(&[38]) && wires.ends_with(&[90]) && wires.contains(&81), "{wires:?}");
}
