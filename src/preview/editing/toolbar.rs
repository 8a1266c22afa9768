//! The row of buttons that edit mode adds, with its menu of new items.

use std::path::Path;

use eframe::egui::{Button, KeyboardShortcut, Ui};
use glam::{DVec2, DVec3};

use super::tools::{self, MOVE_STEP, SHORTCUTS, Tool};
use crate::base::diagnostic::printable;
use crate::base::math::inverse;
use crate::edit::{Item, NewItem};
use crate::eval::CameraState;
use crate::preview::app::App;
use crate::preview::viewport::projection::picture_to_horizontal_plane;
use crate::scene::Scene;

pub fn show(ui: &mut Ui, app: &mut App) {
    ui.add_space(2.0);
    ui.horizontal_wrapped(|ui| {
        let has_selection = app.edit_mode.editor.selection.is_some();
        ui.menu_button("Add", |ui| show_add_menu(ui, app));
        for &(modifiers, key, tool, label) in SHORTCUTS {
            let Some(label) = label else { continue };
            let is_enabled = if tool == Tool::Save {
                app.edit_mode.editor.is_dirty()
            } else {
                has_selection || !tool.needs_selection()
            };
            let tip = ui.ctx().format_shortcut(&KeyboardShortcut::new(modifiers, key));
            if ui.add_enabled(is_enabled, Button::new(label)).on_hover_text(tip).clicked() {
                tools::use_tool(ui.ctx(), app, tool, 1.0);
            }
        }
    });
    ui.add_space(1.0);
}

/// Offers what can be added to the selected item's file, and to the file that is open if that is another.
fn show_add_menu(ui: &mut Ui, app: &mut App) {
    let Some(scene) = app.scene.clone() else { return };
    let selection = app.edit_mode.editor.selection.clone();
    let selected_file = selection.as_ref().map(|item| &item.file);
    let mut files: Vec<_> = selected_file.into_iter().chain(app.paths.first()).cloned().collect();
    files.dedup();

    let mut is_empty = true;
    for file in files {
        for new_item in app.edit_mode.editor.new_items(&file) {
            is_empty = false;
            if ui.button(label(&new_item)).on_hover_text(printable(&file.to_string_lossy())).clicked() {
                let position = new_position(&scene, app.camera(&scene), &file, selection.as_ref());
                let outcome = app.edit_mode.editor.add(&file, &new_item, position);
                app.finish_edit(outcome);
            }
        }
    }
    if is_empty {
        ui.weak("Only a scene or a Windage level can be added to; `rigreel import` makes a scene of this");
    }
}

fn label(new_item: &NewItem) -> String {
    match new_item {
        NewItem::Box => "Box".to_owned(),
        NewItem::Figure => "Figure".to_owned(),
        NewItem::Light => "Light".to_owned(),
        NewItem::Placement(mesh) => format!("Mesh {}", printable(mesh)),
    }
}

/// The ground in the middle of the view, to the nearest step, in the space of `file`. That is the space of a set if the
/// selected item is one of its props.
fn new_position(scene: &Scene, camera: CameraState, file: &Path, selection: Option<&Item>) -> DVec3 {
    let mut position = ground_in_view(camera);
    if let Some(item) = selection
        && item.file == file
        && let Some(object) = item.object_in(scene)
        && let Some(world_to_set) = scene.objects[object].set_to_world.and_then(inverse)
    {
        position = world_to_set.transform_point3(position);
    }
    (position / MOVE_STEP).round() * MOVE_STEP
}

/// Where the middle of the view meets Y = 0. If that is far off, it is the point under what the camera looks at.
fn ground_in_view(camera: CameraState) -> DVec3 {
    let farthest = 3.0 * camera.look.distance(camera.position);
    let point = match picture_to_horizontal_plane(camera, DVec2::ZERO, 0.0) {
        Some(ground) if ground.distance(camera.position) < farthest => ground,
        _ => camera.look,
    };
    point.with_y(0.0)
}
