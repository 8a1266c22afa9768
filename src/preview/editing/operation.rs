//! A move, a turn or a scaling that is under way, of what is chosen or of keys.
//!
//! One that a drag starts ends when the button is released. One that a key starts follows the pointer, takes an axis and a
//! number as in Blender, and ends with Enter or a click.

use eframe::egui::{Area, Id, Key, Order, PointerButton, Pos2, Sense};

use super::transform::{Tool, Transform};
use crate::preview::app::App;
use crate::preview::message::Status;
use crate::preview::selection::Selection;
use crate::preview::timeline::{KeyDrag, SelectedKeys};

pub struct Operation {
    pub kind: OperationKind,
    /// The number that has been typed so far, which replaces the pointer. `None` for a drag.
    typed: Option<String>,
}

pub enum OperationKind {
    Transform(Box<Transform>),
    Keys(KeyDrag),
}

/// What steers an operation in one pass.
#[derive(Clone, Copy)]
pub struct Steering {
    pub pointer: Option<Pos2>,
    pub number: Option<f64>,
    pub is_ctrl_held: bool,
}

impl Operation {
    /// That of the gesture which each operation has.
    pub fn id() -> Id {
        Id::unique("operation")
    }

    pub fn transform(&self) -> Option<&Transform> {
        if let OperationKind::Transform(transform) = &self.kind { Some(transform) } else { None }
    }

    /// A lone sign or point is a number that is not yet finished.
    fn number(&self) -> Option<f64> {
        let typed = self.typed.as_ref().filter(|typed| typed.contains(|c: char| c.is_ascii_digit()))?;
        typed.parse().ok()
    }
}

impl App {
    /// The gesture of [`Operation::id`] must have begun.
    pub fn start_drag(&mut self, kind: OperationKind) {
        self.editing.operation = Some(Operation { kind, typed: None });
        self.steer_operation();
    }

    /// It is of the keys that are selected, if this tool suits them and the pointer is not over the viewport.
    pub fn start_typed_operation(&mut self, tool: Tool) {
        if self.begin_gesture(Operation::id()).is_none() {
            return;
        }
        let pointer = self.context.pointer_latest_pos();
        let is_for_viewport =
            self.selection != Selection::Nothing && pointer.is_some_and(|at| self.view.area.contains(at));
        let kind = if !self.timeline.selected.is_empty() && tool != Tool::Turn && !is_for_viewport {
            KeyDrag::of_selected(self, tool, pointer).map(OperationKind::Keys)
        } else {
            Transform::of_selection(self, tool, pointer)
                .map(|transform| OperationKind::Transform(transform.into()))
        };
        match kind {
            Ok(kind) => {
                self.editing.operation = Some(Operation { kind, typed: Some(String::new()) });
                self.steer_operation();
            }
            Err(error) => {
                self.finish_gesture();
                self.status = Status::error(error.to_string());
            }
        }
    }

    pub fn type_into_operation(&mut self, key: Key) {
        let Some(operation) = &mut self.editing.operation else { return };
        let digit = key.name().parse::<u8>().ok();
        match (key, &mut operation.kind, &mut operation.typed) {
            (Key::Escape, ..) => self.cancel_operation(),
            (Key::Enter, ..) => self.confirm_operation(),
            (Key::X, OperationKind::Transform(transform), _) => transform.choose_axis(0),
            (Key::Y, OperationKind::Transform(transform), _) => transform.choose_axis(1),
            (Key::Z, OperationKind::Transform(transform), _) => transform.choose_axis(2),
            (Key::Minus, _, Some(typed)) => {
                *typed = typed.strip_prefix('-').map_or_else(|| format!("-{typed}"), str::to_owned);
            }
            (Key::Period | Key::Comma, _, Some(typed)) if !typed.contains('.') => typed.push('.'),
            (Key::Backspace, _, Some(typed)) => _ = typed.pop(),
            // No scene takes a longer number.
            (_, _, Some(typed)) if typed.len() < 9 => {
                typed.extend(digit.map(|digit| char::from(b'0' + digit)))
            }
            _ => {}
        }
    }

    /// Follows the pointer, and ends the operation if a button says to.
    pub fn follow_operation(&mut self) {
        let Some(operation) = &self.editing.operation else { return };
        let (is_confirmed, is_cancelled) = if operation.typed.is_some() {
            self.catch_clicks()
        } else {
            self.context.input(|input| (!input.pointer.primary_down(), input.pointer.secondary_pressed()))
        };
        if is_cancelled {
            self.cancel_operation();
        } else if is_confirmed {
            self.confirm_operation();
        } else {
            self.steer_operation();
        }
    }

    /// Covers the window, so that the click which ends the operation does nothing else. Gives the left and right clicks.
    fn catch_clicks(&self) -> (bool, bool) {
        let size = self.context.content_rect().size();
        let cover = Area::new(Id::unique("operation's cover")).order(Order::Foreground).fixed_pos(Pos2::ZERO);
        let response =
            cover.show(&self.context, |ui| ui.allocate_response(size, Sense::CLICK | Sense::DRAG)).inner;
        let is_used = |button| response.clicked_by(button) || response.drag_stopped_by(button);
        (is_used(PointerButton::Primary), is_used(PointerButton::Secondary))
    }

    fn confirm_operation(&mut self) {
        self.steer_operation();
        if !self.status.is_error {
            self.status = Status::default();
        }
        let old_keys = self.keys_before_operation();
        if !self.finish_gesture()
            && let Some(keys) = old_keys
        {
            self.timeline.selected = keys;
        }
    }

    fn cancel_operation(&mut self) {
        if let Some(keys) = self.keys_before_operation() {
            self.timeline.selected = keys;
        }
        self.cancel_gesture();
    }

    fn keys_before_operation(&self) -> Option<SelectedKeys> {
        match &self.editing.operation.as_ref()?.kind {
            OperationKind::Keys(drag) => Some(drag.selected.clone()),
            OperationKind::Transform(_) => None,
        }
    }

    fn steer_operation(&mut self) {
        let Some(mut operation) = self.editing.operation.take() else { return };
        let steering = Steering {
            pointer: self.context.pointer_latest_pos(),
            number: operation.number(),
            is_ctrl_held: self.context.input(|input| input.modifiers.command),
        };
        let summary = match &mut operation.kind {
            OperationKind::Transform(transform) => transform.steer(self, steering),
            OperationKind::Keys(drag) => drag.steer(self, steering),
        };
        if !self.status.is_error {
            let help = match (&operation.typed, &operation.kind) {
                (None, _) => "Esc cancels",
                (_, OperationKind::Keys(_)) => "Type a number. Enter or a click confirms, and Esc cancels",
                _ => "Type X, Y or Z, and a number. Enter or a click confirms, and Esc cancels",
            };
            self.status = Status::info(format!("{summary}.  {help}"));
        }
        // Another scene may have been opened meanwhile.
        if self.editing.gesture.is_some() {
            self.editing.operation = Some(operation);
        }
    }
}
