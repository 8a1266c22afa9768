//! The menus, and beside them the switches for the gizmo and the view.

use eframe::egui::{Button, MenuBar, ScrollArea, Ui};

use crate::base::diagnostic::printable;
use crate::edit::NewItem;
use crate::preview::app::App;
use crate::preview::commands::{self, Action, MENUS};
use crate::preview::editing::Tool;
use crate::preview::viewport::{AxisView, Overlay};

/// Each group of switches, with their short names.
const SWITCHES: [&[(&str, Action)]; 3] = [
    &[
        ("Move", Action::UseGizmo(Tool::Move)),
        ("Turn", Action::UseGizmo(Tool::Turn)),
        ("Scale", Action::UseGizmo(Tool::Scale)),
        ("Skeleton", Action::ToggleRigging),
    ],
    &[
        ("Free camera", Action::ToggleFreeCamera),
        ("Front", Action::LookAlong(AxisView::Front)),
        ("Side", Action::LookAlong(AxisView::Side)),
        ("Top", Action::LookAlong(AxisView::Top)),
    ],
    &[
        ("Bones", Action::Toggle(Overlay::Bones)),
        ("Paths", Action::Toggle(Overlay::Paths)),
        ("Onion skins", Action::Toggle(Overlay::OnionSkins)),
        ("Trail", Action::Toggle(Overlay::Trail)),
        ("Weights", Action::Toggle(Overlay::Weights)),
    ],
];
/// A line is drawn in its menu above each of these.
const FIRST_OF_GROUP: [Action; 13] = [
    Action::AddModel { is_actor: true },
    Action::SaveStill,
    Action::Transform(Tool::Move),
    Action::Copy,
    Action::SelectAllKeys,
    Action::MirrorPose,
    Action::AddLayer,
    Action::SetCameraKey,
    Action::LookAlong(AxisView::Front),
    Action::Toggle(Overlay::Bones),
    Action::Toggle(Overlay::FilmLook),
    Action::ToggleLoop,
    Action::ToggleCurves,
];

pub fn show(ui: &mut Ui, app: &mut App) {
    MenuBar::new().ui(ui, |ui| {
        for (name, commands) in MENUS {
            ui.menu_button(name, |ui| {
                for command in commands {
                    if FIRST_OF_GROUP.contains(&command.action) {
                        ui.separator();
                    }
                    menu_item(ui, app, command.action);
                }
            });
            if name == "Edit" {
                ui.menu_button("Add", |ui| show_add_menu(ui, app));
            }
        }
        ui.add_space(16.0);
        ui.add_enabled_ui(app.scene.is_some(), |ui| {
            for group in SWITCHES {
                ui.separator();
                for &(label, action) in group {
                    action_button(ui, app, Button::new(label), action);
                }
            }
        });
    });
}

pub fn menu_item(ui: &mut Ui, app: &mut App, action: Action) {
    let keys = action.key_name(ui.ctx()).unwrap_or_default();
    let item = Button::new(label(action)).shortcut_text(keys).selected(app.is_on(action) == Some(true));
    if ui.add(item).clicked() {
        app.perform(action);
    }
}

/// A button that performs `action`, and is lit while that is on. Its tip gives the command's name and key.
pub fn action_button(ui: &mut Ui, app: &mut App, button: Button, action: Action) {
    let (name, keyed) = match action {
        Action::UseGizmo(_) => ("The gizmo to use", Action::NextGizmo),
        _ => (label(action), action),
    };
    let tip = keyed.key_name(ui.ctx()).map_or(name.to_owned(), |key| format!("{name} ({key})"));
    if ui.add(button.selected(app.is_on(action) == Some(true))).on_hover_text(tip).clicked() {
        app.perform(action);
    }
}

fn label(action: Action) -> &'static str {
    commands::all().find(|command| command.action == action).map_or("", |command| command.label)
}

fn show_add_menu(ui: &mut Ui, app: &mut App) {
    ScrollArea::vertical().max_height(500.0).show(ui, |ui| {
        for (file, item) in app.new_items() {
            let name = match &item {
                NewItem::Box => "Box".to_owned(),
                NewItem::Figure => "Figure".to_owned(),
                NewItem::Light => "Light".to_owned(),
                NewItem::Placement(name) | NewItem::Model { file: name, .. } => {
                    format!("Mesh {}", printable(name))
                }
            };
            let mut response = ui.button(name);
            if let Some(file) = &file {
                response = response.on_hover_text(format!("Into {}", printable(&file.to_string_lossy())));
            }
            if response.clicked() {
                app.add_item(file, &item);
            }
        }
    });
    ui.separator();
    for is_actor in [true, false] {
        menu_item(ui, app, Action::AddModel { is_actor });
    }
}
