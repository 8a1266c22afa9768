//! The number fields and switches of whatever is chosen.

mod bone;
mod entry;
mod fields;
pub mod keys;
mod object;
mod others;

use eframe::egui::{ScrollArea, Ui};

use crate::preview::app::App;
use crate::preview::selection::Selection;

pub fn show(ui: &mut Ui, app: &mut App) {
    // Each selection has fields of its own, so that what was typed for one never goes to the next.
    ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        ui.push_id(app.selection.clone(), |ui| show_fields(ui, app));
    });
}

fn show_fields(ui: &mut Ui, app: &mut App) {
    let Some(scene) = app.scene.clone() else { return };
    // Its fields would be drawn from a scene that the operation is changing, but must not start an edit of their own.
    if app.editing.operation.is_some() {
        ui.disable();
        ui.set_opacity(1.0);
    }
    let object = app.selection.object_in(&scene);
    match (app.selection.clone(), object, app.selection.bone_in(&scene), app.selection.light_in(&scene)) {
        (_, _, Some(bone), _) if app.view.is_rigging => bone::show_at_rest(ui, app, &scene, bone),
        (_, _, Some(bone), _) => bone::show(ui, app, &scene, bone),
        (Selection::Mesh(_, name), Some(id), ..) => others::show_mesh(ui, app, &scene, id, &name),
        (Selection::Clip(_, name), Some(id), ..) => others::show_clip(ui, app, &scene, id, &name),
        (_, Some(id), ..) => object::show(ui, app, &scene, id),
        (.., Some(light)) => others::show_light(ui, app, &scene, light),
        (Selection::Camera, ..) => others::show_camera(ui, app, &scene),
        _ => others::show_scene(ui, app, &scene),
    }
    keys::show(ui, app, &scene);
    if let Some(actor) = app.selection.actor_in(&scene) {
        match app.selection {
            _ if app.view.is_rigging => object::show_skeleton(ui, app, &scene, actor),
            Selection::Object(_) | Selection::Bone(..) => bone::show_motion(ui, app, &scene, actor),
            _ => {}
        }
    }
}
