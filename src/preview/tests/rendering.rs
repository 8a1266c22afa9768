//! Saving a still and rendering the film from the window.

use eframe::egui::Key;
use serde_json::json;

use super::window::{Window, card_scene, card_scene_with};
use crate::film::Film;

fn set_film_path(window: &mut Window, name: &str) {
    window.app_mut().render.film_path = window.path(name).to_string_lossy().into_owned();
}

#[test]
fn the_buttons_save_the_view_as_a_still_and_the_film_whole() {
    let mut window = Window::open(&card_scene());
    set_film_path(&mut window, "out/take.gif");
    window.press(&[Key::ArrowRight, Key::F, Key::Z, Key::F12]);
    window.wait_until(|app| app.status.text.ends_with("take-t0.033.png"));
    assert!(window.read_file("out/take-t0.033.png") == window.picture().to_png());

    window.click("Render to");
    window.wait_until(|app| app.status.text.ends_with("take.gif"));
    Film::new(window.scene()).write(window.path("wanted.gif")).unwrap();
    assert!(window.read_file("out/take.gif") == window.read_file("wanted.gif"));

    set_film_path(&mut window, "take.avi");
    window.click("Render to");
    window.wait_until(|app| app.status.is_error && app.status.text.contains("must end in"));
}

#[test]
fn a_long_render_leaves_the_window_alive_and_can_be_cancelled_or_closed() {
    let mut window = Window::open(&card_scene_with("", "duration", json!(8_000)));
    set_film_path(&mut window, "out/long.gif");
    window.click("Render to");
    window.wait_until(|app| app.render.progress() > Some(0.0));
    window.press(&[Key::ArrowRight]);
    assert_eq!(window.frame_number(), 1);
    window.click("Cancel");
    window.wait_until(|app| app.status.text.starts_with("Cancelled"));
    assert!(!window.path("out").exists());

    window.click("Render to");
    window.wait_until(|app| app.render.progress() > Some(0.0));
    drop(window.harness);
    assert!(!window.folder.path().join("out").exists());
}
