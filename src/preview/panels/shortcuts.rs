//! The overlay that lists every key, and what the mouse does.

use eframe::egui::{Align2, Grid, ScrollArea, Ui, Window};

use crate::preview::app::App;
use crate::preview::commands::MENUS;

const MOUSE: [(&str, &[(&str, &str)]); 3] = [
    (
        "Mouse in the picture",
        &[
            ("Click", "Choose it; again for a bone"),
            ("Drag a joint", "Pose its limb"),
            ("Drag elsewhere", "Orbit"),
            ("Right drag", "Pan"),
            ("Wheel", "Zoom"),
        ],
    ),
    (
        "Mouse in the timeline",
        &[
            ("Drag a key", "Move it; with Alt, scale"),
            ("Drag elsewhere", "Box-select; Shift adds"),
            ("Right click", "Ease, copy and delete"),
            ("Ctrl+wheel", "Zoom"),
            ("Shift+wheel", "Scroll"),
        ],
    ),
    (
        "After G, R or S",
        &[
            ("X, Y, Z", "An axis; twice for its own"),
            ("A number", "Metres, degrees or frames"),
            ("Ctrl", "Coarse steps; for keys, none"),
            ("Enter, Esc", "Confirm, or cancel"),
        ],
    ),
];
/// The indices of the menus in each column. The mouse has the last column.
const COLUMNS: [&[usize]; 3] = [&[0, 1, 6], &[2, 3, 5], &[4]];

pub fn show(app: &mut App) {
    let window = Window::new("Keys and mouse")
        .collapsible(false)
        .resizable(false)
        .anchor(Align2::CENTER_CENTER, [0.0, 0.0]);
    let largest = app.context.content_rect().size() * 0.92;
    window.open(&mut app.shows_shortcuts).default_size(largest).show(&app.context, |ui| {
        ScrollArea::both().max_width(largest.x).max_height(largest.y).show(ui, |ui| {
            ui.horizontal_top(|ui| {
                for (index, menus) in COLUMNS.into_iter().enumerate() {
                    column(ui, index, |ui| menus.iter().for_each(|&menu| show_menu_keys(ui, menu)));
                }
                column(ui, COLUMNS.len(), |ui| {
                    for (name, lines) in MOUSE {
                        show_section(
                            ui,
                            name,
                            lines.iter().map(|&(keys, meaning)| (keys.to_owned(), meaning)),
                        );
                    }
                });
            });
        });
    });
}

fn column(ui: &mut Ui, index: usize, contents: impl FnOnce(&mut Ui)) {
    ui.vertical(|ui| Grid::new(("keys", index)).spacing([10.0, 2.0]).show(ui, contents));
    ui.add_space(12.0);
}

fn show_menu_keys(ui: &mut Ui, menu: usize) {
    let (name, commands) = MENUS[menu];
    let context = ui.ctx().clone();
    let lines =
        commands.iter().filter_map(|command| Some((command.action.key_name(&context)?, command.label)));
    show_section(ui, name, lines);
}

fn show_section(ui: &mut Ui, name: &str, lines: impl Iterator<Item = (String, &'static str)>) {
    ui.label("");
    ui.strong(name);
    ui.end_row();
    for (keys, meaning) in lines {
        ui.colored_label(ui.visuals().hyperlink_color, keys);
        ui.label(meaning);
        ui.end_row();
    }
    ui.end_row();
}
