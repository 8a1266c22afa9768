//! Edit mode: the window's side of `edit`.

mod picking;
pub mod pointer;
pub mod prompt;
mod space;
pub mod toolbar;
pub mod tools;

use self::pointer::Drag;
use self::prompt::Prompt;
use super::app::{App, Status};
use crate::base::error::Result;
use crate::edit::Editor;

#[derive(Default)]
pub struct EditMode {
    pub is_on: bool,
    /// It keeps its edits while the mode is off.
    pub editor: Editor,
    drag: Option<Drag>,
    /// The question that is being asked. Until it is answered, no key does anything.
    pub prompt: Option<Prompt>,
}

impl App {
    /// Shows what came of an edit, whose outcome says whether it changed anything.
    fn finish_edit(&mut self, outcome: Result<bool>) {
        match outcome {
            Ok(true) => self.show_edits(),
            Ok(false) => self.status = Status::info("That changes nothing"),
            Err(error) => self.status = Status::error(error.to_string()),
        }
    }

    /// Loads the scene again as the editor now has it.
    fn show_edits(&mut self) {
        let editor = &self.edit_mode.editor;
        self.reload.set_unsaved_edits(editor.unsaved_edits());
        self.status = Status::info(if editor.is_dirty() { "Not yet saved" } else { "The same as is saved" });
    }
}
