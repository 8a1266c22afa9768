//! Reads the keys that were pressed, in the order in which they were.

use eframe::egui::{Event, Key, Modifiers};

use super::Action;
use crate::preview::app::App;

impl App {
    pub fn handle_keys(&mut self) {
        // Escape and Enter take the focus from a field before this sees them.
        let had_focus = self.editing.had_focus;
        let is_in_widget = had_focus || self.context.egui_wants_keyboard_input();
        if self.editing.prompt.is_some() || self.editing.had_popup {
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
