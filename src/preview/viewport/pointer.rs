//! The pointer in the viewport. A click chooses. A drag works the gizmo, a handle or the chosen object, or else moves the view.

use eframe::egui::{CursorIcon, PointerButton, Pos2, Response, Ui};

use super::gizmo::{Gizmo, Grip};
use super::handles::{Handle, Handles};
use super::shown::{Pivot, ShownFrame};
use super::{free_camera, layers};
use crate::base::ids::ObjectId;
use crate::base::math::Bounds;
use crate::edit::keys::{KeyList, ListKind};
use crate::preview::app::App;
use crate::preview::editing::{Operation, OperationKind, Subject, Tool, Transform};
use crate::preview::message::Status;
use crate::preview::selection::Selection;
use crate::render::{IdBuffer, IdKind};

/// A dot wins over a line of the gizmo unless it is this many points further from the pointer.
const DOT_ADVANTAGE: f32 = 3.0;

pub enum Target<'a> {
    Grip(Grip),
    Handle(&'a Handle),
}

impl<'a> Target<'a> {
    pub fn grip(&self) -> Option<Grip> {
        if let &Self::Grip(grip) = self { Some(grip) } else { None }
    }

    pub fn handle(&self) -> Option<&'a Handle> {
        if let &Self::Handle(handle) = self { Some(handle) } else { None }
    }
}

pub fn target_at<'a>(handles: &'a Handles, gizmo: Option<&Gizmo>, pointer: Pos2) -> Option<Target<'a>> {
    match (handles.at(pointer), gizmo.and_then(|gizmo| gizmo.grip_at(pointer))) {
        // The middle of the gizmo lies on its subject's own dot. A key of a path that is there still comes first.
        (Some((handle, _)), Some((Grip::Free, _)))
            if gizmo.is_some_and(Gizmo::has_middle) && handle.point.is_none() =>
        {
            Some(Target::Grip(Grip::Free))
        }
        (Some((_, to_dot)), Some((grip, to_line))) if to_line + DOT_ADVANTAGE < to_dot => {
            Some(Target::Grip(grip))
        }
        (Some((handle, _)), _) => Some(Target::Handle(handle)),
        (None, grip) => Some(Target::Grip(grip?.0)),
    }
}

pub fn follow(ui: &Ui, app: &mut App, shown: &ShownFrame, response: &Response) {
    if response.clicked()
        && let Some(pointer) = response.interact_pointer_pos()
    {
        click(ui, app, shown, pointer);
    }
    if response.drag_started_by(PointerButton::Primary)
        && !ui.input(|input| input.modifiers.shift || input.modifiers.alt)
        && let Some(pressed_at) = ui.input(|input| input.pointer.press_origin())
        && take_hold(ui, app, shown, pressed_at)
    {
        ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        return;
    }
    free_camera::follow_pointer(ui, app, shown, response);
}

fn click(ui: &Ui, app: &mut App, shown: &ShownFrame, pointer: Pos2) {
    let handles = Handles::of(app, shown);
    app.status = Status::default();
    if let Some(handle) = handles.clicked_at(pointer) {
        if let Some(point) = &handle.point {
            app.transport.seek((point.t * shown.scene.fps()).round() as i64, shown.scene);
        }
        return app.select(handle.selection.clone());
    }
    if Gizmo::of(app, shown).is_some_and(|gizmo| gizmo.grip_at(pointer).is_some()) {
        return;
    }
    let selection = match object_at(ui, app, shown, pointer) {
        // A second click on an actor goes on to the part of it that was clicked.
        Some(actor) if app.selection.object_in(shown.scene) == Some(actor) => {
            handles.nearest_bone(shown, actor, pointer).unwrap_or(Selection::Object(actor))
        }
        Some(object) => Selection::Object(object),
        None => app.selection.owner(),
    };
    app.select(selection);
}

/// Says whether the drag is of something, and so must not move the view.
fn take_hold(ui: &Ui, app: &mut App, shown: &ShownFrame, pointer: Pos2) -> bool {
    let handles = Handles::of(app, shown);
    let gizmo = Gizmo::of(app, shown);
    let moving = |subject, position| {
        Transform::new(Tool::Move, subject, Pivot::of_point(position), shown.projection, Some(pointer))
    };
    let transform = match (target_at(&handles, gizmo.as_ref(), pointer), &gizmo) {
        (Some(Target::Grip(grip)), Some(gizmo)) => gizmo.take_hold(app, grip, pointer),
        (Some(Target::Handle(handle)), _) => {
            app.select(handle.selection.clone());
            match &handle.point {
                Some(point) => {
                    let Some(list) = KeyList::at(&point.list, point.kind) else { return false };
                    let subject = Subject::Point {
                        key: list.key(point.index),
                        field: point.field,
                        parent_to_world: point.parent_to_world,
                    };
                    let mut transform = moving(subject, handle.position);
                    transform.is_along_ground = point.kind == ListKind::Path;
                    transform
                }
                None => moving(Subject::PulledJoint, handle.position),
            }
        }
        // An actor is taken by its gizmo, since its body is where one drags to look around it.
        _ => match (&app.selection, Pivot::in_frame(app, shown.scene, &shown.frame)) {
            (&Selection::Object(id), Some(pivot))
                if is_dragged_by_body(shown, id) && object_at(ui, app, shown, pointer) == Some(id) =>
            {
                let mut transform = moving(Subject::Selection, pivot.position);
                transform.is_along_ground = true;
                transform
            }
            _ => return false,
        },
    };
    app.timeline.selected.clear();
    if app.begin_gesture(Operation::id()).is_some() {
        app.start_drag(OperationKind::Transform(transform.into()));
    } else {
        app.context.stop_dragging();
    }
    true
}

/// A floor or a wall fills the view, and a drag on it is meant to look around.
fn is_dragged_by_body(shown: &ShownFrame, id: ObjectId) -> bool {
    let object = &shown.scene.objects[id];
    let is_small = |bounds: Bounds| {
        let bounds = bounds.transformed(shown.frame.model_to_world(id));
        bounds.radius()
            < shown.projection.metres_per_point(bounds.centre()) * f64::from(shown.area.height()) / 2.0
    };
    object.bones().is_empty() && object.body.rest_bounds.is_some_and(is_small)
}

fn object_at(ui: &Ui, app: &App, shown: &ShownFrame, pointer: Pos2) -> Option<ObjectId> {
    let rect = layers::drawn_rect(app, shown);
    if !rect.contains(pointer) {
        return None;
    }
    let ids = IdBuffer::draw(
        &shown.scene.assets,
        &layers::draw_list(ui, app, shown, shown.frame.time()),
        IdKind::Draw,
    );
    let share = (pointer - rect.min) / rect.size();
    let pixel = |share: f32, side: u32| ((share * side as f32) as usize).min(side as usize - 1);
    let object = ids.object_at(pixel(share.x, ids.size().width), pixel(share.y, ids.size().height))?;
    Some(shown.scene.objects[object].copy_of.unwrap_or(object))
}
