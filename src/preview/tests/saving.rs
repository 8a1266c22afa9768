//! Saving, opening and making scenes, and the questions that guard edits.

use eframe::egui::{Key, Modifiers, ViewportCommand, ViewportEvent, ViewportId};
use serde_json::{Value, json};

use super::window::{Window, card_scene, card_scene_with};
use crate::preview::selection::Selection;
use crate::preview::workers::DialogPurpose;

impl Window {
    /// With the card moved by a metre, and not yet saved.
    fn edited() -> Self {
        let mut window = Self::open(&card_scene());
        window.click("hero");
        window.type_keys("G X 1 Enter");
        window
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

    /// Answers as a file dialog would.
    fn choose(&mut self, purpose: DialogPurpose, name: &str) {
        let path = self.path(name);
        self.app_mut().use_chosen_files(purpose, vec![path]);
        self.harness.run_steps(3);
    }
}

#[test]
fn edits_show_at_once_and_reach_the_disk_only_when_saved() {
    let mut window = Window::edited();
    assert_eq!(window.scene().pose(0.0).actors().next().unwrap().position(), [1.0, 0.0, 0.0]);
    assert!(window.app().title().starts_with('*'));
    assert_eq!(window.scene_on_disk(), card_scene().to_string());

    window.press_with(Modifiers::COMMAND, Key::S);
    assert_eq!(
        window.scene_on_disk(),
        card_scene().to_string().replace(r#"[{"t":0,"pos":[0,0,0]}"#, r#"[{"t":0,"pos":[1,0,0]}"#)
    );
    assert!(!window.app().title().starts_with('*'));
    assert!(window.ask_to_close());

    window.press_with(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.written(""), card_scene());
}

#[test]
fn closing_and_overwriting_both_ask_first() {
    let mut window = Window::edited();
    assert!(!window.ask_to_close());
    window.click("Go back");
    assert!(window.app().editor.is_dirty());

    let theirs = card_scene_with("", "duration", json!(3)).to_string();
    window.write_file("scene.json", &theirs);
    window.wait_until(|app| app.status.text.contains("has changed on disk"));
    assert!(!window.ask_to_close());
    window.click("Save and close");
    window.harness.run_steps(3);
    assert_eq!(window.scene_on_disk(), theirs);

    window.click("Overwrite it");
    assert!(window.scene_on_disk().contains("[1,0,0]},{"));
    assert!(!window.app().editor.is_dirty());
}

#[test]
fn opening_another_scene_asks_about_the_edits() {
    let mut window = Window::edited();
    window.write_file("other.json", card_scene_with("", "duration", json!(7)));
    window.choose(DialogPurpose::Open, "other.json");
    window.click("Save them first");
    window.wait_until(|app| app.scene.as_ref().is_some_and(|scene| scene.duration() == 7.0));
    assert!(window.scene_on_disk().contains("[1,0,0]},{"));
    assert_eq!(
        (window.app().title().as_str(), &window.app().selection),
        ("other.json - rigreel", &Selection::Nothing)
    );
}

#[test]
fn save_as_leaves_the_old_file_and_goes_on_in_the_new() {
    let mut window = Window::edited();
    window.write_file("taken.json", "theirs");
    window.choose(DialogPurpose::SaveAs, "taken");
    assert_eq!(window.read_file("taken.json"), b"theirs");
    window.choose(DialogPurpose::SaveAs, "take 2");
    assert_eq!(window.scene_on_disk(), card_scene().to_string());
    assert_eq!(window.app().title(), "take 2.json - rigreel");
    window.type_keys("G X 1 Enter");
    window.press_with(Modifiers::COMMAND, Key::S);
    let saved: Value = serde_json::from_slice(&window.read_file("take 2.json")).unwrap();
    assert_eq!(saved["actors"][0]["path"][0]["pos"], json!([2, 0, 0]));
}

#[test]
fn save_as_does_not_write_a_file_that_the_old_scene_shares() {
    let motion = card_scene()["actors"][0]["animation"].to_string();
    let mut window = Window::open(&card_scene_with("/actors/0", "animation", json!("bend.json")));
    window.write_file("bend.json", &motion);
    window.wait_until(|app| app.scene.is_some());
    window.select("tip");
    window.type_keys("R Z 5 Enter");
    window.choose(DialogPurpose::SaveAs, "take 2");
    assert_eq!(window.read_file("bend.json"), motion.as_bytes());
    assert_eq!(window.app().title(), "*take 2.json - rigreel");
}

#[test]
fn a_new_scene_takes_a_model_and_is_saved_under_a_name_that_is_free() {
    let mut window = Window::open(&card_scene());
    window.write_file("art/wedge.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    window.press_with(Modifiers::COMMAND, Key::N);
    window.choose(DialogPurpose::AddModel { is_actor: false }, "art/wedge.obj");
    window.write_file("art/bad.obj", "v 0 0 0\nf 1 2 3\n");
    window.choose(DialogPurpose::AddModel { is_actor: true }, "art/bad.obj");
    assert!(window.app().status.text.contains("would not load"));

    window.press_with(Modifiers::COMMAND, Key::S);
    let saved: Value = serde_json::from_slice(&window.read_file("scene-2.json")).unwrap();
    assert_eq!(saved, json!({"actors": [], "props": [{"name": "wedge", "model": "art/wedge.obj"}]}));
}

#[test]
fn separate_files_become_a_scene_at_the_first_edit() {
    let mut window = Window::open(&card_scene());
    for field in ["model", "skeleton", "animation"] {
        window.write_file(&format!("{field}.json"), &card_scene()["actors"][0][field]);
    }
    window.drop_files(&["model.json", "skeleton.json", "animation.json"]);
    let before = window.scene().draw(0.4);
    window.select("tip");
    window.type_keys("R Z 5 Enter");
    assert_eq!(window.app().title(), "*model-2.json - rigreel");
    window.press_with(Modifiers::COMMAND, Key::S);
    let motion: Value = serde_json::from_slice(&window.read_file("animation.json")).unwrap();
    assert_eq!(motion["tracks"]["tip"][0]["rot"], json!([0, 0, 5]));

    window.press_with(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.scene().draw(0.4), before);
}
