//! The three rows of buttons.

use eframe::egui::{self, Button, KeyboardShortcut, RichText, Ui};

use super::app::{Action, App, KEYS};
use super::transport::SPEEDS;
use crate::render::Backend;

/// A button that performs `action`. Its tip names its key.
fn button(ui: &mut Ui, app: &mut App, button: Button, tip: &str, action: Action) {
    let key = KEYS
        .iter()
        .find(|key| key.2 == action)
        .map(|&(modifiers, key, _)| KeyboardShortcut::new(modifiers, key));
    let key = key.map_or(String::new(), |key| format!(" ({})", ui.ctx().format_shortcut(&key)));
    if ui.add(button).on_hover_text(format!("{tip}{key}")).clicked() {
        app.perform(action, ui.ctx());
    }
}

fn row(ui: &mut Ui, app: &mut App, contents: impl FnOnce(&mut Ui, &mut App)) {
    ui.add_space(2.0);
    ui.add_enabled_ui(app.scene.is_some(), |ui| ui.horizontal_wrapped(|ui| contents(ui, app)));
    ui.add_space(1.0);
}

pub fn view_tools(ui: &mut Ui, app: &mut App) {
    row(ui, app, |ui, app| {
        let free = Button::new("Free camera").selected(app.free_shot.is_some());
        let tip =
            "Drag to orbit, right-drag or Shift-drag to pan, scroll to zoom. Off, the scene's camera is used";
        button(ui, app, free, tip, Action::ToggleCamera);
        button(ui, app, Button::new("Frame all"), "Move the free camera to see everything", Action::FrameAll);
        button(ui, app, Button::new("Copy as key"), "Copy this view as a camera key", Action::CopyKey);
        if app.scene.as_ref().is_some_and(|scene| scene.world.fog.is_some()) {
            let fog = Button::new("Fog").selected(app.free_shot.is_none_or(|shot| shot.fog));
            button(ui, app, fog, "Whether the free camera sees the fog", Action::ToggleFog);
        }
        ui.separator();
        for (label, on, tip, action) in [
            ("Bones", app.overlays.bones, "Show the bones and their names", Action::ToggleBones),
            ("Wireframe", app.overlays.wireframe, "Show the triangles' edges", Action::ToggleWireframe),
            (
                "Paths",
                app.overlays.paths,
                "Show the paths, and the camera's from the free camera",
                Action::TogglePaths,
            ),
        ] {
            button(ui, app, Button::new(label).selected(on), tip, action);
        }
        ui.separator();
        let edit = Button::new(if app.editing.editor.is_dirty() { "Edit *" } else { "Edit" })
            .selected(app.editing.is_on);
        button(ui, app, edit, "Arrange actors, props and lights", Action::ToggleEditing);
        ui.separator();
        for (label, backend, tip) in [
            ("CPU", Backend::Cpu, "Draw with the software rasteriser"),
            ("GPU", Backend::Gpu, "Draw with wgpu"),
        ] {
            if ui.add(Button::new(label).selected(app.backend == backend)).on_hover_text(tip).clicked() {
                app.backend = backend;
            }
        }
    });
}

pub fn transport_tools(ui: &mut Ui, app: &mut App) {
    row(ui, app, |ui, app| {
        let play = Button::new(if app.transport.is_playing() { "Pause" } else { "Play" })
            .min_size([52.0, 0.0].into());
        button(ui, app, play, "Play or pause", Action::PlayOrPause);
        button(ui, app, Button::new("Start"), "Go to the first frame", Action::Seek(0));
        button(ui, app, Button::new("-1"), "Step back a frame", Action::Step(-1));
        button(ui, app, Button::new("+1"), "Step on a frame", Action::Step(1));
        button(ui, app, Button::new("End"), "Go to the last frame", Action::Seek(i64::MAX));
        let looping = Button::new("Loop").selected(app.transport.looping);
        button(ui, app, looping, "Start again at the end", Action::ToggleLoop);
        let speed = &mut app.transport.speed;
        let label = ui.label("Speed");
        let choices = egui::ComboBox::from_id_salt("speed").width(56.0).selected_text(format!("{speed}×"));
        let choices = choices
            .show_ui(ui, |ui| SPEEDS.map(|choice| ui.selectable_value(speed, choice, format!("{choice}×"))));
        choices.response.labelled_by(label.id).on_hover_text("Slower (Down) or faster (Up)");
        if let Some(scene) = &app.scene {
            let (t, frame) = (app.transport.time(scene), app.transport.frame(scene));
            let readout =
                RichText::new(format!("{t:.2} s  frame {frame} of {}", scene.frame_count())).monospace();
            ui.add(egui::Label::new(readout).extend());
        }
    });
}

pub fn output_tools(ui: &mut Ui, app: &mut App) {
    ui.add_space(2.0);
    ui.horizontal(|ui| {
        if let Some(progress) = app.export.progress() {
            ui.add(egui::ProgressBar::new(progress).desired_width(240.0).show_percentage());
            return button(ui, app, Button::new("Cancel"), "Stop, and write nothing", Action::Cancel);
        }
        ui.add_enabled_ui(app.scene.is_some(), |ui| {
            let tip = "Save this view as a PNG beside the film, without overlays";
            button(ui, app, Button::new("Save still"), tip, Action::SaveStill);
            button(ui, app, Button::new("Render film"), "Render from the scene's camera", Action::RenderFilm);
            let label = ui.label("to");
            let path = ui.add(egui::TextEdit::singleline(&mut app.export.path).desired_width(130.0));
            path.labelled_by(label.id)
                .on_hover_text("An .mp4, .gif or .webm, or a .png with %04d in its name");
        });
        let colour = if app.status.is_bad { ui.visuals().error_fg_color } else { ui.visuals().text_color() };
        let status = egui::Label::new(RichText::new(app.status.text.replace('\n', "; ")).color(colour));
        ui.add(if app.status.is_bad { status.wrap() } else { status.truncate() });
    });
    ui.add_space(1.0);
}
