//! The buttons above the timeline, for the playhead and for the view of the keys.

use eframe::egui::{Button, ComboBox, DragValue, Label, RichText, Ui};

use crate::preview::app::App;
use crate::preview::commands::Action;
use crate::preview::panels::menu_bar::action_button;
use crate::preview::transport::SPEEDS;

pub fn show(ui: &mut Ui, app: &mut App) {
    ui.add_space(3.0);
    ui.add_enabled_ui(app.scene.is_some(), |ui| {
        ui.horizontal(|ui| {
            let label = if app.transport.is_playing() { "Pause" } else { "Play" };
            action_button(ui, app, Button::new(label).min_size([52.0, 0.0].into()), Action::PlayOrPause);
            action_button(ui, app, Button::new("Start"), Action::Seek(0));
            action_button(ui, app, Button::new("< Key"), Action::SeekKey(-1));
            action_button(ui, app, Button::new("Key >"), Action::SeekKey(1));
            action_button(ui, app, Button::new("End"), Action::SeekEnd);
            action_button(ui, app, Button::new("Repeat"), Action::ToggleLoop);
            speed_menu(ui, &mut app.transport.speed);
            ui.separator();
            action_button(ui, app, Button::new("Set key"), Action::SetKey);
            action_button(ui, app, Button::new("Curves"), Action::ToggleCurves);
            action_button(ui, app, Button::new("Fit"), Action::FitTimeline);
            ui.separator();
            frame_field(ui, app);
        });
    });
}

fn speed_menu(ui: &mut Ui, speed: &mut f64) {
    let menu =
        ComboBox::from_id_salt("speed").width(48.0).selected_text(format!("{speed}×")).show_ui(ui, |ui| {
            for choice in SPEEDS {
                ui.selectable_value(speed, choice, format!("{choice}×"));
            }
        });
    menu.response.accessible_name("Playback speed").on_hover_text("The speed of playback");
}

fn frame_field(ui: &mut Ui, app: &mut App) {
    let Some(scene) = app.scene.clone() else { return };
    let mut frame_number = app.transport.frame_number(&scene);
    ui.label("Frame");
    let field = DragValue::new(&mut frame_number).speed(0.2).update_while_editing(false);
    if ui.add(field).accessible_name("Frame number").changed() {
        app.transport.seek(frame_number.into(), &scene);
    }
    let readout = format!("of {}   {:.2} s", scene.frame_count(), app.transport.time(&scene));
    ui.add(Label::new(RichText::new(readout).monospace()).extend());
}
