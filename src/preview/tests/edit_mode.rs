//! Changing a scene in the window, and saving it.

use super::*;

impl Window {
    /// In edit mode, with the strip chosen.
    fn editing() -> Self {
        let mut window = Self::open(&scene());
        window.press(&[Key::F2]);
        let middle = window.harness.get_by_label("Picture").rect().center();
        window.drag(PointerButton::Primary, middle, middle);
        assert_eq!(window.app().editing.editor.chosen.as_ref().unwrap().name, "hero");
        window
    }

    fn wait_for_hero_at(&mut self, wanted: [f64; 3]) {
        self.wait_until(|app| {
            app.scene.as_ref().unwrap().pose(0.0).actors().next().unwrap().position() == wanted
        });
    }

    fn command(&mut self, key: Key) {
        self.harness.key_press_modifiers(Modifiers::COMMAND, key);
        self.harness.run_steps(2);
    }

    fn on_disk(&self) -> String {
        std::fs::read_to_string(self.path("scene.json")).unwrap()
    }

    /// Whether it agrees.
    fn ask_to_close(&mut self) -> bool {
        let root = egui::ViewportId::ROOT;
        self.harness.input_mut().viewports.entry(root).or_default().events.push(egui::ViewportEvent::Close);
        self.harness.step();
        let agrees = !self.harness.output().viewport_output[&root]
            .commands
            .contains(&egui::ViewportCommand::CancelClose);
        self.harness.run_steps(3);
        agrees
    }
}

#[test]
fn edits_show_at_once_and_reach_the_disk_only_when_saved() {
    let mut window = Window::editing();
    window.press(&[Key::ArrowRight, Key::ArrowUp, Key::E]);
    window.wait_for_hero_at([0.5, 0.5, -0.5]);
    assert!(
        window.frame() == 0
            && window.app().title().starts_with('*')
            && window.on_disk().eq(&scene().to_string())
    );
    window.command(Key::Z);
    window.wait_for_hero_at([0.5, 0.0, -0.5]);
    window.click("Lamp");
    window.wait_until(|app| app.scene.as_ref().unwrap().lights.len() == 1);
    window.command(Key::S);
    assert!(
        window.on_disk().contains(r#""pos":[1.5,0,-0.5]"#)
            && window.on_disk().contains(r#""attach": "hero""#)
    );
    assert!(!window.app().title().starts_with('*') && window.ask_to_close());
}

#[test]
fn dragging_what_is_chosen_moves_it_and_not_the_camera() {
    let mut window = Window::editing();
    window.harness.state_mut().as_mut().unwrap().free_shot =
        Some(free_camera::orbit(window.app().shot(window.scene()), glam::DVec2::Y * 0.2));
    window.harness.run_steps(2);
    let (middle, shot) = (window.harness.get_by_label("Picture").rect().center(), window.app().free_shot);
    window.drag(PointerButton::Primary, middle, middle + vec2(100.0, 0.0));
    window
        .wait_until(|app| app.scene.as_ref().unwrap().pose(0.0).actors().next().unwrap().position()[0] > 0.5);
    assert_eq!(window.app().free_shot, shot);
    window.command(Key::Z);
    assert!(!window.app().editing.editor.is_dirty());
}

#[test]
fn closing_and_overwriting_both_ask_first() {
    let mut window = Window::editing();
    window.press(&[Key::ArrowRight]);
    assert!(!window.ask_to_close());
    window.click("Go back");
    assert!(window.app().editing.editor.is_dirty());

    let theirs = with("", "duration", json!(3)).to_string();
    window.save("scene.json", &theirs);
    window.wait_until(|app| app.status.text.contains("has changed on disk"));
    assert!(!window.ask_to_close());
    window.click("Save and close");
    window.harness.run_steps(3);
    assert_eq!(window.on_disk(), theirs);
    window.click("Overwrite it");
    assert!(window.on_disk().contains("[0.5,0,0]") && !window.app().editing.editor.is_dirty());
}
