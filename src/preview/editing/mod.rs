//! The window's side of `edit`.
//!
//! Every edit patches the text, and the scene is then loaded from that. A *gesture* is a run of edits that each replace the
//! one before, such as those of a drag. They all look at the scene as it was when the gesture began, and make one undo step.

mod clipboard;
mod files;
mod items;
mod new_scene;
mod operation;
mod posing;
pub mod prompt;
mod rigging;
mod space;
mod target;
mod transform;

use std::sync::Arc;
use std::time::Duration;

use eframe::egui::Id;

use self::clipboard::Clipboard;
pub use self::operation::{Operation, OperationKind, Steering};
use self::prompt::Prompt;
pub use self::transform::{Axis, Subject, Tool, Transform};
use super::app::App;
use super::message::Status;
use super::selection::Selection;
use super::workers::ReviewWorker;
use crate::base::diagnostic::Severity;
use crate::base::error::{Error, Result};
use crate::edit::Transaction;
use crate::scene::Scene;

/// A drag waits this long for its load, so that the same pass can show it. A slower load shows when it is done.
const LONGEST_WAIT: Duration = Duration::from_millis(20);

#[derive(Default)]
pub struct Editing {
    pub gesture: Option<Gesture>,
    /// The move, turn or scaling that is under way. It has the gesture.
    pub operation: Option<Operation>,
    /// The question that is being asked. Until it is answered, no key does anything.
    pub prompt: Option<Prompt>,
    clipboard: Clipboard,
    /// A change to an object moves all of its path, and sets no key.
    pub moves_whole_path: bool,
    /// The feet stay where they are when the hips move.
    pub pins_feet: bool,
    pub new_bone_name: String,
}

pub struct Gesture {
    /// The widget that makes it.
    id: Id,
    scene: Arc<Scene>,
    t: f64,
    has_edited: bool,
    /// Why the text as the gesture has it does not load.
    pub load_error: Option<Error>,
}

/// The scene that an edit starts from, and the time of the playhead.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    pub scene: &'a Scene,
    pub t: f64,
}

impl Editing {
    pub fn forget_scene(&mut self) {
        self.gesture = None;
        self.operation = None;
    }
}

impl App {
    /// Makes an edit that is one undo step, and waits for it to load. `None` if it was refused.
    pub fn edit<T>(&mut self, edit: impl FnOnce(&mut Transaction, Moment) -> Result<T>) -> Option<T> {
        self.finish_gesture();
        let outcome = self.revise(Id::unique("command"), edit);
        let is_kept = self.finish_gesture();
        outcome.filter(|_| is_kept)
    }

    /// Makes an edit in place of the last that the same widget made. The gesture ends when no button is down.
    pub fn revise<T>(
        &mut self,
        id: Id,
        edit: impl FnOnce(&mut Transaction, Moment) -> Result<T>,
    ) -> Option<T> {
        self.begin_gesture(id)?;
        let gesture = self.editing.gesture.as_mut()?;
        if gesture.has_edited {
            self.editor.take_back();
        }
        gesture.has_edited = true;
        let moment = Moment { scene: &gesture.scene, t: gesture.t };
        let outcome = self.editor.edit(|transaction| edit(transaction, moment));
        self.status = match &outcome {
            Err(error) => Status::error(error.to_string()),
            Ok(_) if self.editor.has_fresh_step() => Status::default(),
            Ok(_) => Status::info("That changes nothing"),
        };
        self.latency.note_edit();
        self.send_edits();
        self.catch_up_within(LONGEST_WAIT);
        outcome.ok()
    }

    /// Does nothing if this widget has the gesture already. `None` if nothing can be edited now.
    pub fn begin_gesture(&mut self, id: Id) -> Option<()> {
        if self.editing.gesture.as_ref().is_some_and(|gesture| gesture.id == id) {
            return Some(());
        }
        self.finish_gesture();
        // Another program's save may have gone unnoticed, and the scene must be that of the text which is to be patched.
        if !self.editor.is_dirty() && !self.paths.is_empty() {
            self.send_edits();
        }
        self.catch_up();
        if self.load_error.is_some() {
            self.status = Status::error("The files do not load; mend them or undo before you edit");
            return None;
        }
        let scene = self.scene.clone()?;
        let is_unwritten_actor = self
            .selection
            .actor_in(&scene)
            .is_some_and(|actor| scene.objects[actor].provenance.place.is_none());
        if is_unwritten_actor || self.selection == Selection::Camera {
            self.ensure_scene_file()?;
        }
        let scene = self.scene.clone()?;
        self.transport.pause();
        // The review would take a core from the drag, and be out of date when it was done.
        self.review = ReviewWorker::default();
        let t = self.transport.time(&scene);
        self.editing.gesture = Some(Gesture { id, scene, t, has_edited: false, load_error: None });
        Some(())
    }

    /// Keeps the gesture's edit, unless the scene does not load with it. Says whether it was kept.
    pub fn finish_gesture(&mut self) -> bool {
        self.editing.operation = None;
        if self.editing.gesture.is_none() {
            return true;
        }
        self.catch_up();
        let Some(error) = self.editing.gesture.as_mut().and_then(|gesture| gesture.load_error.take()) else {
            self.editing.gesture = None;
            self.start_review();
            self.warn_past_the_end();
            return true;
        };
        self.cancel_gesture();
        let first = error.diagnostics().iter().find(|diagnostic| diagnostic.severity() == Severity::Error);
        let cause = first
            .or(error.diagnostics().iter().next())
            .map_or(error.to_string(), |first| first.message().into());
        self.status = Status::error(format!("That was not done, because the scene would not load: {cause}"));
        false
    }

    pub fn cancel_gesture(&mut self) {
        self.catch_up();
        self.abandon_gesture();
        self.catch_up();
        self.status = Status::default();
    }

    /// Takes the gesture's edit back, and does not wait for the load.
    pub fn abandon_gesture(&mut self) {
        let Some(gesture) = self.editing.gesture.take() else { return };
        self.editing.operation = None;
        self.context.stop_dragging();
        if gesture.has_edited {
            self.editor.take_back();
        }
        self.send_edits();
    }

    /// A field's gesture ends with the drag that makes it, or at once if the value was typed.
    pub fn finish_idle_gesture(&mut self) {
        let is_held = self.context.input(|input| input.pointer.primary_down());
        if self.editing.gesture.is_some() && self.editing.operation.is_none() && !is_held {
            self.finish_gesture();
            self.context.request_repaint();
        }
    }

    pub fn undo(&mut self) {
        let is_done = self.editor.undo();
        self.show_history_step(is_done, "There is nothing to undo");
    }

    pub fn redo(&mut self) {
        let is_done = self.editor.redo();
        self.show_history_step(is_done, "There is nothing to redo");
    }

    fn show_history_step(&mut self, is_done: bool, refusal: &str) {
        self.status = Status::info(if is_done { "" } else { refusal });
        if !is_done {
            return;
        }
        self.timeline.selected.clear();
        if self.editor.selection.is_none() && self.selection != Selection::Camera {
            self.selection = Selection::Nothing;
        }
        self.send_edits();
        self.catch_up();
    }

    fn warn_past_the_end(&mut self) {
        if let Some(scene) = &self.scene
            && self.editor.has_fresh_step()
            && scene.provenance.has("duration")
            && self.transport.frame_number(scene) > scene.frame_count()
        {
            self.status =
                Status::info("This is past the end of the film; deselect everything to change its duration");
        }
    }
}
