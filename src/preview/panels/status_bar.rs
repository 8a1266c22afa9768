//! The bottom line: the last thing that happened, and the film's file.

use eframe::egui::{Align, Button, Label, Layout, ProgressBar, TextEdit, Ui};

use super::menu_bar::action_button;
use crate::preview::app::App;
use crate::preview::commands::Action;
use crate::preview::message;

pub fn show(ui: &mut Ui, app: &mut App) {
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        if let Some(progress) = app.render.progress() {
            action_button(ui, app, Button::new("Cancel"), Action::Cancel);
            ui.add(ProgressBar::new(progress).desired_width(200.0).show_percentage());
        } else {
            ui.add_enabled_ui(app.scene.is_some(), |ui| {
                let path = ui.add(TextEdit::singleline(&mut app.render.film_path).desired_width(130.0));
                path.accessible_name("The film's file")
                    .on_hover_text("An .mp4, .gif or .webm, or a .png with %04d in its name");
                action_button(ui, app, Button::new("Render to"), Action::RenderFilm);
            });
        }
        // A message that is cut short shows whole when the pointer is over it.
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let colour =
                if app.status.is_error { ui.visuals().error_fg_color } else { ui.visuals().text_color() };
            ui.add(Label::new(message::styled(ui, &app.status.text, colour)).truncate());
        });
    });
}
