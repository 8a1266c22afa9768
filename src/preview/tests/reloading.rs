//! Files that are saved by another program, or dropped on the window.

use std::fs;

use eframe::egui::Key;
use egui_kittest::kittest::Queryable;
use serde_json::json;

use super::window::{Window, card_scene, card_scene_with};
use crate::base::ids::{BoneId, ObjectId};
use crate::preview::viewport::BoneRef;

#[test]
fn a_save_keeps_the_time_the_view_and_the_selected_bone() {
    let mut window = Window::open(&card_scene());
    window.press(&[Key::End, Key::F]);
    window.select("root");
    window.press(&[Key::Z]);
    let camera = window.app().view.free_camera;

    let mut changed = card_scene_with("/world", "background", json!("red"));
    changed["actors"][0]["skeleton"]["bones"].as_array_mut().unwrap().reverse();
    window.write_file("scene.json.swp", changed);
    fs::rename(window.path("scene.json.swp"), window.path("scene.json")).unwrap();
    window.wait_until(|app| app.layers.picture.pixels()[0] == [255, 0, 0, 255]);

    assert_eq!(window.frame_number(), 59);
    assert_eq!(window.app().view.free_camera, camera);
    let root = BoneRef { object: ObjectId(0), bone: BoneId(0) };
    assert_eq!(window.app().selection.bone_in(window.scene()), Some(root));
}

#[test]
fn a_broken_save_shows_its_error_over_the_last_good_scene() {
    let mut window = Window::open(&card_scene_with("/actors/0/animation/tracks", "tpi", json!([])));
    let picture = window.picture().clone();
    window.write_file("scene.json", "{\"actors\": [");
    window.wait_until(|app| {
        app.load_error.as_ref().is_some_and(|error| error.to_string().contains("still open"))
    });
    for text in ["scene.json:1:13", "last good scene", "Unmatched bone names (1)"] {
        assert!(window.harness.query_by_label_contains(text).is_some(), "{text}");
    }
    assert_eq!(*window.picture(), picture);
    assert_eq!(window.app().title(), "scene.json (1 error) - rigreel");

    window.write_file("scene.json", card_scene());
    window.wait_until(|app| app.title() == "scene.json - rigreel");
    assert!(window.harness.query_by_label_contains("last good scene").is_none());
}

#[test]
fn a_file_that_the_scene_names_is_watched_even_before_it_exists() {
    let mut window = Window::open(&card_scene_with("", "camera", json!("shots/new/camera.json")));
    assert!(window.app().scene.is_none());
    for width in [30, 40] {
        window.write_file("shots/new/camera.json", json!({"size": [width, 20]}));
        window.wait_until(|app| app.layers.picture.width() == width);
    }
}

#[test]
fn a_folder_that_is_deleted_and_made_again_is_still_watched() {
    let mut window = Window::open(&card_scene_with("", "camera", json!("shots/camera.json")));
    for width in [30, 40, 50] {
        _ = fs::remove_dir_all(window.path("shots"));
        window.write_file("shots/camera.json", json!({"size": [width, 20]}));
        window.wait_until(|app| app.layers.picture.width() == width);
    }
}

#[test]
fn dropped_files_join_or_replace_those_that_are_open() {
    let mut window = Window::open(&card_scene());
    for field in ["model", "skeleton", "animation"] {
        window.write_file(&format!("{field}.json"), &card_scene()["actors"][0][field]);
    }
    window.write_file("slow.json", json!({"duration": 9, "tracks": {}}));
    window.write_file("camera.json", json!({"size": [30, 20]}));
    for (names, file_count, duration) in [
        (&["camera.json"][..], 2, 2.0),
        (&["animation.json", "model.json"], 2, 0.8),
        (&["skeleton.json"], 3, 0.8),
        (&["slow.json"], 3, 9.0),
        (&["scene.json"], 1, 2.0),
    ] {
        window.drop_files(names);
        assert_eq!(window.scene().files().len(), file_count, "{names:?}");
        assert_eq!(window.scene().duration(), duration, "{names:?}");
    }
}
