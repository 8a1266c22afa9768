//! Reads the keys that were pressed, in the order in which they were.

use eframe::egui::{Context, Event, Key, Modifiers};

use super::Action;
use crate::preview::app::App;

/// What had the keyboard at the end of the last pass. Escape and Enter take it from them before the keys are read here.
#[derive(Default)]
pub struct KeyboardHolders {
    pub widget: bool,
    /// A menu or a list.
    popup: bool,
}

impl KeyboardHolders {
    pub fn now(context: &Context) -> Self {
        Self { widget: context.egui_wants_keyboard_input(), popup: context.any_popup_open() }
    }
}

impl App {
    pub fn handle_keys(&mut self) {
        let is_in_widget = self.keyboard_holders.widget || self.context.egui_wants_keyboard_input();
        if self.editing.prompt.is_some() || self.keyboard_holders.popup {
            return;
        }
        let (events, held) = self.context.input(|input| (input.events.clone(), input.modifiers));
        for event in events {
            let (key, modifiers) = match event {
                Event::Key { key, modifiers, pressed: true, .. } => (key, modifiers),
                // The window system gives these two in place of their keys.
                Event::Copy => (Key::C, Modifiers::COMMAND),
                Event::Paste(_) => (Key::V, Modifiers { shift: held.shift, ..Modifiers::COMMAND }),
                _ => continue,
            };
            if self.editing.operation.is_some() {
                self.type_into_operation(key);
            } else if self.editing.gesture.is_some() {
                if key == Key::Escape {
                    self.cancel_gesture();
                }
            } else if let Some(action) = Action::of_key(modifiers, key)
                && (!is_in_widget || works_while_typing(action))
            {
                self.perform(action);
            }
        }
    }
}

/// A text field keeps every other key, and a button that was reached with Tab keeps Space and the arrows.
fn works_while_typing(action: Action) -> bool {
    matches!(
        action,
        Action::Save | Action::SaveAs | Action::Open | Action::RenderFilm | Action::ToggleShortcuts
    )
}
