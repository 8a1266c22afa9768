//! Changing a scene in the window, and saving it.

use eframe::egui::{Key, Modifiers, PointerButton, ViewportCommand, ViewportEvent, ViewportId, vec2};
use glam::DVec2;
use serde_json::json;

use super::window::{Window, card_scene, card_scene_with};
use crate::preview::app::App;
use crate::preview::viewport::free_camera;

impl Window {
    /// In edit mode, with the card selected.
    fn editing() -> Self {
        let mut window = Self::open(&card_scene());
        window.press(&[Key::F2]);
        let middle = window.rect_of("Picture").center();
        window.drag(PointerButton::Primary, middle, middle);
        assert_eq!(window.app().edit_mode.editor.selection.as_ref().unwrap().name, "hero");
        window
    }

    fn press_with_command(&mut self, key: Key) {
        self.harness.key_press_modifiers(Modifiers::COMMAND, key);
        self.harness.run_steps(2);
    }

    fn has_unsaved_edits(&self) -> bool {
        self.app().edit_mode.editor.is_dirty()
    }

    fn scene_on_disk(&self) -> String {
        String::from_utf8(self.read_file("scene.json")).unwrap()
    }

    /// Says whether the window agrees to close.
    fn ask_to_close(&mut self) -> bool {
        self.harness
            .input_mut()
            .viewports
            .entry(ViewportId::ROOT)
            .or_default()
            .events
            .push(ViewportEvent::Close);
        self.harness.step();
        let commands = &self.harness.output().viewport_output[&ViewportId::ROOT].commands;
        let agrees = !commands.contains(&ViewportCommand::CancelClose);
        self.harness.run_steps(3);
        agrees
    }
}

/// Where the card is at the start of the scene that is shown.
fn card_position(app: &App) -> [f64; 3] {
    app.scene.as_ref().unwrap().pose(0.0).actors().next().unwrap().position()
}

#[test]
fn edits_show_at_once_and_reach_the_disk_only_when_saved() {
    let mut window = Window::editing();
    window.press(&[Key::ArrowRight, Key::ArrowUp, Key::E]);
    window.wait_until(|app| card_position(app) == [0.5, 0.5, -0.5]);
    assert_eq!(window.frame_number(), 0);
    assert!(window.app().title().starts_with('*'));
    assert_eq!(window.scene_on_disk(), card_scene().to_string());

    window.press_with_command(Key::Z);
    window.wait_until(|app| card_position(app) == [0.5, 0.0, -0.5]);
    window.click("Lamp");
    window.wait_until(|app| app.scene.as_ref().unwrap().lights.len() == 1);

    window.press_with_command(Key::S);
    assert!(window.scene_on_disk().contains(r#""pos":[1.5,0,-0.5]"#));
    assert!(window.scene_on_disk().contains(r#""attach": "hero""#));
    assert!(!window.app().title().starts_with('*'));
    assert!(window.ask_to_close());
}

#[test]
fn dragging_the_selected_item_moves_it_and_not_the_camera() {
    let mut window = Window::editing();
    let from_above = free_camera::orbit(window.app().camera(window.scene()), DVec2::Y * 0.2);
    window.app_mut().free_camera = Some(from_above);
    window.harness.run_steps(2);

    let middle = window.rect_of("Picture").center();
    window.drag(PointerButton::Primary, middle, middle + vec2(100.0, 0.0));
    window.wait_until(|app| card_position(app)[0] > 0.5);
    assert_eq!(window.app().free_camera, Some(from_above));

    window.press_with_command(Key::Z);
    assert!(!window.has_unsaved_edits());
}

#[test]
fn closing_and_overwriting_both_ask_first() {
    let mut window = Window::editing();
    window.press(&[Key::ArrowRight]);
    assert!(!window.ask_to_close());
    window.click("Go back");
    assert!(window.has_unsaved_edits());

    let theirs = card_scene_with("", "duration", json!(3)).to_string();
    window.write_file("scene.json", &theirs);
    window.wait_until(|app| app.status.text.contains("has changed on disk"));
    assert!(!window.ask_to_close());
    window.click("Save and close");
    window.harness.run_steps(3);
    assert_eq!(window.scene_on_disk(), theirs);

    window.click("Overwrite it");
    assert!(window.scene_on_disk().contains("[0.5,0,0]"));
    assert!(!window.has_unsaved_edits());
}
