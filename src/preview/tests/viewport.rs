//! The picture, the free camera and the overlays.

use eframe::egui::{Event, Key, OutputCommand, PointerButton, Shape, vec2};
use serde_json::{Value, json};

use super::window::{Window, card_scene, card_scene_with};
use crate::base::ids::{BoneId, ObjectId};
use crate::base::picture::Size;
use crate::compile::Loader;
use crate::eval::Evaluator;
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
    let orbited = window.app().free_camera.unwrap();
    assert!(orbited.position.x > 0.0);
    assert!(orbited.position.y > 0.0);
    assert!((orbited.position.length() - 4.0).abs() < 1e-9);

    window.drag(PointerButton::Secondary, middle, middle + vec2(40.0, 0.0));
    let panned = window.app().free_camera.unwrap();
    assert!(panned.look.x < 0.0);
    assert!((panned.position - panned.look).abs_diff_eq(orbited.position, 1e-9));

    window.harness.event(Event::Zoom(2.0));
    window.harness.run_steps(2);
    let zoomed = window.app().free_camera.unwrap();
    assert!((zoomed.position.distance(panned.look) - 2.0).abs() < 1e-6);

    window.harness.key_down(Key::K);
    window.harness.step();
    let [OutputCommand::CopyText(key)] = &window.harness.output().platform_output.commands[..] else {
        panic!("nothing was copied")
    };
    let pasted = card_scene_with("/camera", "keys", json!([serde_json::from_str::<Value>(key).unwrap()]));
    assert_eq!(load(&pasted).draw(0.0), *window.picture());

    window.click("Free camera");
    assert_eq!(*window.picture(), window.scene().draw(0.0));
}

#[test]
fn frame_all_finds_what_is_out_of_view() {
    let mut window =
        Window::open(&card_scene_with("/actors/0", "path", json!([{"t": 0, "pos": [90, 0, 0]}])));
    let lit_pixels = |window: &Window| window.picture().pixels().iter().filter(|pixel| pixel[0] > 0).count();
    assert_eq!(lit_pixels(&window), 0);
    window.click("Frame all");
    assert!((400..1600).contains(&lit_pixels(&window)), "{}", lit_pixels(&window));
}

#[test]
fn frame_all_lifts_fog_that_would_hide_everything() {
    let mut window = Window::open(&card_scene_with("/world", "fog", json!(["#000000", 0, 1])));
    for (button, shows_card) in [("Frame all", true), ("Fog", false), ("Fog", true), ("Free camera", false)] {
        window.click(button);
        assert_eq!(window.picture().pixels()[24 * 64 + 32][0] > 0, shows_card, "{button}");
    }
}

#[test]
fn overlays_label_the_bones_the_keys_of_a_path_and_the_heat_map() {
    let mut window = Window::open(&card_scene());
    let in_sidebar = times_painted(&window, "tip");
    let on_ruler = times_painted(&window, "2 s");
    for label in ["Bones", "Paths", "tip"] {
        window.click(label);
    }
    window.harness.remove_cursor();
    window.harness.run_steps(2);
    assert_eq!(times_painted(&window, "tip"), in_sidebar + 1);
    assert_eq!(times_painted(&window, "2 s"), on_ruler + 1);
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
