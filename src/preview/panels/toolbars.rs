//! The three rows of buttons: for the view, for the playhead and for output.

use eframe::egui::{Button, ComboBox, Label, ProgressBar, RichText, TextEdit, Ui};

use crate::preview::actions::Action;
use crate::preview::app::{App, Status};
use crate::preview::transport::SPEEDS;
use crate::render::Backend;

pub fn show_view_tools(ui: &mut Ui, app: &mut App) {
    row(ui, app, |ui, app| {
        camera_buttons(ui, app);
        ui.separator();
        overlay_buttons(ui, app);
        ui.separator();
        let label = if app.edit_mode.editor.is_dirty() { "Edit *" } else { "Edit" };
        let edit = Button::new(label).selected(app.edit_mode.is_on);
        action_button(ui, app, edit, "Arrange actors, props and lights", Action::ToggleEditMode);
        ui.separator();
        backend_buttons(ui, &mut app.backend);
    });
}

pub fn show_transport_tools(ui: &mut Ui, app: &mut App) {
    row(ui, app, |ui, app| {
        let label = if app.transport.is_playing() { "Pause" } else { "Play" };
        let play = Button::new(label).min_size([52.0, 0.0].into());
        action_button(ui, app, play, "Play or pause", Action::PlayOrPause);
        action_button(ui, app, Button::new("Start"), "Go to the first frame", Action::Seek(0));
        action_button(ui, app, Button::new("-1"), "Step back a frame", Action::Step(-1));
        action_button(ui, app, Button::new("+1"), "Step on a frame", Action::Step(1));
        action_button(ui, app, Button::new("End"), "Go to the last frame", Action::Seek(i64::MAX));
        let looping = Button::new("Loop").selected(app.transport.is_looping);
        action_button(ui, app, looping, "Start again at the end", Action::ToggleLoop);
        speed_menu(ui, &mut app.transport.speed);
        if let Some(scene) = &app.scene {
            let t = app.transport.time(scene);
            let frame_number = app.transport.frame_number(scene);
            let readout = format!("{t:.2} s  frame {frame_number} of {}", scene.frame_count());
            ui.add(Label::new(RichText::new(readout).monospace()).extend());
        }
    });
}

pub fn show_output_tools(ui: &mut Ui, app: &mut App) {
    ui.add_space(2.0);
    ui.horizontal(|ui| {
        if let Some(progress) = app.render.progress() {
            ui.add(ProgressBar::new(progress).desired_width(240.0).show_percentage());
            action_button(ui, app, Button::new("Cancel"), "Stop, and write nothing", Action::Cancel);
        } else {
            ui.add_enabled_ui(app.scene.is_some(), |ui| render_tools(ui, app));
            status_line(ui, &app.status);
        }
    });
    ui.add_space(1.0);
}

/// A row that is disabled until a scene has loaded.
fn row(ui: &mut Ui, app: &mut App, contents: impl FnOnce(&mut Ui, &mut App)) {
    ui.add_space(2.0);
    ui.add_enabled_ui(app.scene.is_some(), |ui| ui.horizontal_wrapped(|ui| contents(ui, app)));
    ui.add_space(1.0);
}

/// A button that performs `action`. Its tip is followed by the action's key.
fn action_button(ui: &mut Ui, app: &mut App, button: Button, tip: &str, action: Action) {
    let tip = match action.shortcut() {
        Some(shortcut) => format!("{tip} ({})", ui.ctx().format_shortcut(&shortcut)),
        None => tip.to_owned(),
    };
    if ui.add(button).on_hover_text(tip).clicked() {
        app.perform(action, ui.ctx());
    }
}

fn camera_buttons(ui: &mut Ui, app: &mut App) {
    let free = Button::new("Free camera").selected(app.free_camera.is_some());
    let tip =
        "Drag to orbit, right-drag or Shift-drag to pan, scroll to zoom. Off, the scene's camera is used";
    action_button(ui, app, free, tip, Action::ToggleFreeCamera);
    action_button(
        ui,
        app,
        Button::new("Frame all"),
        "Move the free camera to see everything",
        Action::FrameAll,
    );
    action_button(
        ui,
        app,
        Button::new("Copy as key"),
        "Copy this view as a camera key",
        Action::CopyCameraKey,
    );
    if app.scene.as_ref().is_some_and(|scene| scene.world.fog.is_some()) {
        let fog = Button::new("Fog").selected(app.free_camera.is_none_or(|camera| camera.fog));
        action_button(ui, app, fog, "Whether the free camera sees the fog", Action::ToggleFog);
    }
}

fn overlay_buttons(ui: &mut Ui, app: &mut App) {
    let bones = Button::new("Bones").selected(app.overlays.shows_bones);
    action_button(ui, app, bones, "Show the bones and their names", Action::ToggleBones);
    let wireframe = Button::new("Wireframe").selected(app.overlays.shows_wireframe);
    action_button(ui, app, wireframe, "Show the triangles' edges", Action::ToggleWireframe);
    let paths = Button::new("Paths").selected(app.overlays.shows_paths);
    action_button(
        ui,
        app,
        paths,
        "Show the paths, and the camera's from the free camera",
        Action::TogglePaths,
    );
}

fn backend_buttons(ui: &mut Ui, selected: &mut Backend) {
    for (label, backend, tip) in
        [("CPU", Backend::Cpu, "Draw with the software rasteriser"), ("GPU", Backend::Gpu, "Draw with wgpu")]
    {
        if ui.add(Button::new(label).selected(*selected == backend)).on_hover_text(tip).clicked() {
            *selected = backend;
        }
    }
}

fn speed_menu(ui: &mut Ui, speed: &mut f64) {
    let label = ui.label("Speed");
    let menu =
        ComboBox::from_id_salt("speed").width(56.0).selected_text(format!("{speed}×")).show_ui(ui, |ui| {
            for choice in SPEEDS {
                ui.selectable_value(speed, choice, format!("{choice}×"));
            }
        });
    menu.response.labelled_by(label.id).on_hover_text("Slower (Down) or faster (Up)");
}

fn render_tools(ui: &mut Ui, app: &mut App) {
    let tip = "Save this view as a PNG beside the film, without overlays";
    action_button(ui, app, Button::new("Save still"), tip, Action::SaveStill);
    action_button(ui, app, Button::new("Render film"), "Render from the scene's camera", Action::RenderFilm);
    let label = ui.label("to");
    let path = ui.add(TextEdit::singleline(&mut app.render.film_path).desired_width(130.0));
    path.labelled_by(label.id).on_hover_text("An .mp4, .gif or .webm, or a .png with %04d in its name");
}

/// An error is shown whole. Anything else is cut to one line.
fn status_line(ui: &mut Ui, status: &Status) {
    let text = RichText::new(status.text.replace('\n', "; "));
    let label = if status.is_error {
        Label::new(text.color(ui.visuals().error_fg_color)).wrap()
    } else {
        Label::new(text.color(ui.visuals().text_color())).truncate()
    };
    ui.add(label);
}
