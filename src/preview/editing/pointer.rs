//! The pointer in edit mode: a click selects an item, and a drag moves the selected item along the ground.

use eframe::egui::{PointerButton, Pos2, Rect, Response};
use glam::DVec3;

use super::picking::{Picked, pick};
use super::space::ParentSpace;
use crate::base::diagnostic::quoted;
use crate::edit::Item;
use crate::eval::CameraState;
use crate::preview::app::{App, Status};
use crate::preview::viewport::ShownFrame;
use crate::preview::viewport::projection::{
    picture_to_horizontal_plane, window_to_picture, world_to_picture,
};

/// A drag goes in steps of this many metres.
const GRID: f64 = 0.05;

#[derive(Clone, Copy)]
pub struct Drag {
    /// Where the button was pressed, in the window.
    start_pointer: Pos2,
    /// Where the item's origin was then, in world space.
    start_origin: DVec3,
    parent_space: ParentSpace,
    /// How far the item has been moved, in world space. `None` before the first move.
    offset: Option<DVec3>,
}

impl Drag {
    /// `None` unless the pointer is over the item.
    fn start(item: &Item, shown: &ShownFrame, camera: CameraState, pointer: Pos2) -> Option<Self> {
        let Picked::Item(picked) = pick(shown, camera, pointer) else { return None };
        if !picked.is_same_entry(item) {
            return None;
        }
        let start_origin = match item.object_in(shown.scene) {
            Some(object) => shown.frame.object_to_world(object).translation,
            None => shown.light_position(item.light_in(shown.scene)?),
        };
        let parent_space = ParentSpace::of(Some(item), shown.scene, &shown.frame);
        Some(Self { start_pointer: pointer, start_origin, parent_space, offset: None })
    }

    /// How far the pointer takes the item, in world space. `None` while that would be off the ground.
    fn offset_for(&self, pointer: Pos2, camera: CameraState, picture: Rect) -> Option<DVec3> {
        // It is the item's origin that follows the pointer, so it makes no difference where the item was grabbed.
        let from = world_to_picture(camera, self.start_origin)?;
        let to = from + window_to_picture(pointer - self.start_pointer, picture);
        let origin = picture_to_horizontal_plane(camera, to, self.start_origin.y)?;
        Some(((origin - self.start_origin) / GRID).round() * GRID)
    }
}

/// Says whether the pointer is busy with an item, and so must not move the camera.
pub fn follow(app: &mut App, shown: &ShownFrame, response: &Response) -> bool {
    let pointer = response.interact_pointer_pos();
    if response.clicked()
        && let Some(pointer) = pointer
    {
        select(app, shown, pointer);
    }
    if response.drag_started_by(PointerButton::Primary)
        && let Some(pressed_at) = response.ctx.input(|input| input.pointer.press_origin())
        && let Some(item) = &app.edit_mode.editor.selection
    {
        let camera = app.camera_in(shown.scene, &shown.frame);
        app.edit_mode.drag = Drag::start(item, shown, camera, pressed_at);
        // A camera that follows the item would chase it.
        app.free_camera = Some(camera);
    }

    let Some(drag) = app.edit_mode.drag else { return false };
    match pointer {
        Some(pointer) if response.dragged() => continue_drag(app, shown, drag, pointer),
        _ => app.edit_mode.drag = None,
    }
    true
}

fn select(app: &mut App, shown: &ShownFrame, pointer: Pos2) {
    let picked = pick(shown, app.camera_in(shown.scene, &shown.frame), pointer);
    app.status = Status::info(match &picked {
        Picked::Nothing => String::new(),
        Picked::Item(item) => format!("Drag {}, or move it with the arrows", quoted(&item.name)),
        &Picked::Uneditable(object) => {
            let name = quoted(&shown.scene.objects[object].name);
            format!("{name} is not written in a scene or a Windage level, so it cannot be edited")
        }
    });
    app.edit_mode.editor.selection = match picked {
        Picked::Item(item) => Some(item),
        Picked::Nothing | Picked::Uneditable(_) => None,
    };
}

fn continue_drag(app: &mut App, shown: &ShownFrame, drag: Drag, pointer: Pos2) {
    let camera = app.camera_in(shown.scene, &shown.frame);
    let Some(offset) = drag.offset_for(pointer, camera, shown.rect) else { return };
    if drag.offset == Some(offset) {
        return;
    }
    app.edit_mode.drag = Some(Drag { offset: Some(offset), ..drag });
    let is_first = drag.offset.is_none();
    match app.edit_mode.editor.drag(drag.parent_space.offset_from_world(offset), is_first) {
        Ok(()) => app.show_edits(),
        Err(error) => app.status = Status::error(error.to_string()),
    }
}
