//! What each of edit mode's buttons and keys does.

use eframe::egui::{Context, Key, Modifiers};
use glam::DVec3;

use super::prompt::{self, AfterSaving};
use super::space::ParentSpace;
use crate::edit::Change;
use crate::preview::app::App;
use crate::scene::Scene;

/// Metres.
pub const MOVE_STEP: f64 = 0.5;
/// Degrees.
const TURN_STEP: f64 = 15.0;
const SCALE_RATIO: f64 = 1.25;
/// Metres.
const LAMP_RAISE_STEP: f64 = 0.1;
/// A third of a stop.
const BRIGHTNESS_RATIO: f64 = 1.259_921_049_894_873;
/// With Shift, a move or a turn is this share of the usual.
const FINE_SHARE: f64 = 0.2;

/// Each number is a direction: 1, -1, or 0 for an axis that a move is not along.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    /// Right, up and toward the viewer, along the nearest axes of the world.
    Move([i8; 3]),
    Turn(i8),
    Grow(i8),
    Duplicate,
    Delete,
    ToggleLamp,
    RaiseLamp(i8),
    Brighten(i8),
    Undo,
    Redo,
    Save,
}

/// Each key with its tool, and the label of its button if it has one. Those with more modifiers come first, since egui
/// lets a key match with Shift held.
pub const SHORTCUTS: &[(Modifiers, Key, Tool, Option<&str>)] = &[
    (Modifiers::COMMAND, Key::S, Tool::Save, Some("Save")),
    (Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::Z, Tool::Redo, None),
    (Modifiers::COMMAND, Key::Z, Tool::Undo, Some("Undo")),
    (Modifiers::COMMAND, Key::Y, Tool::Redo, Some("Redo")),
    (Modifiers::NONE, Key::ArrowLeft, Tool::Move([-1, 0, 0]), None),
    (Modifiers::NONE, Key::ArrowRight, Tool::Move([1, 0, 0]), None),
    (Modifiers::NONE, Key::ArrowUp, Tool::Move([0, 0, -1]), None),
    (Modifiers::NONE, Key::ArrowDown, Tool::Move([0, 0, 1]), None),
    (Modifiers::NONE, Key::Q, Tool::Move([0, -1, 0]), Some("Lower")),
    (Modifiers::NONE, Key::E, Tool::Move([0, 1, 0]), Some("Raise")),
    (Modifiers::NONE, Key::A, Tool::Turn(1), Some("Turn left")),
    (Modifiers::NONE, Key::D, Tool::Turn(-1), Some("Turn right")),
    (Modifiers::NONE, Key::Minus, Tool::Grow(-1), Some("Shrink")),
    (Modifiers::NONE, Key::Equals, Tool::Grow(1), Some("Grow")),
    (Modifiers::NONE, Key::Plus, Tool::Grow(1), None),
    (Modifiers::NONE, Key::B, Tool::Duplicate, Some("Duplicate")),
    (Modifiers::NONE, Key::Delete, Tool::Delete, Some("Delete")),
    (Modifiers::NONE, Key::L, Tool::ToggleLamp, Some("Lamp")),
    (Modifiers::NONE, Key::OpenBracket, Tool::RaiseLamp(-1), Some("Lamp down")),
    (Modifiers::NONE, Key::CloseBracket, Tool::RaiseLamp(1), Some("Lamp up")),
    (Modifiers::NONE, Key::Comma, Tool::Brighten(-1), Some("Dimmer")),
    (Modifiers::NONE, Key::Period, Tool::Brighten(1), Some("Brighter")),
];

impl Tool {
    pub fn needs_selection(self) -> bool {
        !matches!(self, Self::Undo | Self::Redo | Self::Save)
    }
}

/// While nothing is selected, the keys of the tools that need a selection are left for the window's own actions.
pub fn handle_keys(context: &Context, app: &mut App) {
    let has_selection = app.edit_mode.editor.selection.is_some();
    let is_typing = context.text_edit_focused();
    let share = if context.input(|input| input.modifiers.shift) { FINE_SHARE } else { 1.0 };
    for &(modifiers, key, tool, _) in SHORTCUTS {
        if (tool.needs_selection() && !has_selection) || (is_typing && tool != Tool::Save) {
            continue;
        }
        let presses = context.input_mut(|input| input.count_and_consume_key(modifiers, key));
        for _ in 0..presses {
            use_tool(context, app, tool, share);
        }
    }
}

/// A move or a turn is `share` of its usual step.
pub fn use_tool(context: &Context, app: &mut App, tool: Tool, share: f64) {
    let Some(scene) = app.scene.clone() else { return };
    let change = match tool {
        Tool::Save => return prompt::save_or_ask(context, app, AfterSaving::StayOpen),
        Tool::Undo => {
            let has_undone = app.edit_mode.editor.undo();
            return app.finish_edit(Ok(has_undone));
        }
        Tool::Redo => {
            let has_redone = app.edit_mode.editor.redo();
            return app.finish_edit(Ok(has_redone));
        }
        Tool::Move(direction) => Change::Move(move_offset(app, &scene, direction, share)),
        Tool::Turn(direction) => {
            Change::Turn { by: TURN_STEP * share * f64::from(direction), from: selected_heading(app, &scene) }
        }
        Tool::Grow(direction) => Change::Scale(directed_ratio(SCALE_RATIO, direction)),
        Tool::Duplicate => Change::Duplicate,
        Tool::Delete => Change::Delete,
        Tool::ToggleLamp => Change::ToggleLamp,
        Tool::RaiseLamp(direction) => Change::RaiseLamp(LAMP_RAISE_STEP * f64::from(direction)),
        Tool::Brighten(direction) => Change::Brighten(directed_ratio(BRIGHTNESS_RATIO, direction)),
    };
    let outcome = app.edit_mode.editor.apply(change);
    app.finish_edit(outcome);
}

/// What `Tool::Move` adds to the selected item's position.
fn move_offset(app: &App, scene: &Scene, [right, up, toward]: [i8; 3], share: f64) -> DVec3 {
    let frame = app.frame(scene);
    let view_right = app.camera_in(scene, &frame).world_to_camera().matrix3.transpose().x_axis;
    let right_axis = if view_right.x.abs() >= view_right.z.abs() {
        DVec3::X * view_right.x.signum()
    } else {
        DVec3::Z * view_right.z.signum()
    };
    let direction = right_axis * f64::from(right)
        + DVec3::Y * f64::from(up)
        + right_axis.cross(DVec3::Y) * f64::from(toward);
    let parent_space = ParentSpace::of(app.edit_mode.editor.selection.as_ref(), scene, &frame);
    parent_space.offset_from_world(direction * MOVE_STEP * share)
}

/// The selected object's rotation about Y without its keys, in degrees. 0 for a light.
fn selected_heading(app: &App, scene: &Scene) -> f64 {
    let object = app.edit_mode.editor.selection.as_ref().and_then(|item| item.object_in(scene));
    object.map_or(0.0, |object| scene.objects[object].transform.rotation.y)
}

fn directed_ratio(ratio: f64, direction: i8) -> f64 {
    if direction > 0 { ratio } else { 1.0 / ratio }
}
