//! Takes in each scene that the loading thread gives.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::app::App;
use super::message::Status;
use super::selection::Selection;
use super::timeline::Timeline;
use super::workers::{Loaded, ReviewWorker};
use crate::edit::Editor;

impl App {
    pub fn accept(&mut self, loaded: Loaded) {
        let is_another_scene = self.paths.first() != loaded.paths.first();
        if is_another_scene {
            self.start_afresh(loaded.paths);
        } else {
            self.paths = loaded.paths;
        }
        if !loaded.is_for_edit {
            // The gesture's addresses are those of the text as it was.
            self.abandon_gesture();
        }
        if self.editing.gesture.is_none() {
            self.editor.close_outdated_files();
        }
        match (loaded.scene, &mut self.editing.gesture) {
            (Ok(scene), gesture) => {
                if let Some(gesture) = gesture {
                    gesture.load_error = None;
                }
                self.scene = Some(Arc::new(scene));
                self.load_error = None;
                self.layers.forget_scene();
                if self.editing.gesture.is_none() {
                    self.start_review();
                }
                if !self.reload.is_behind() {
                    self.find_selection_again();
                }
                if !loaded.is_for_edit {
                    self.timeline.selected.clear();
                    self.status =
                        Status::info(if is_another_scene { "Loaded. F1 lists the keys" } else { "Reloaded" });
                }
                self.select_what_was_wanted();
            }
            (Err(error), Some(gesture)) => gesture.load_error = Some(error),
            (Err(error), None) => {
                self.load_error = Some(error);
                self.status = Status::error("The files do not load; the panel says why");
            }
        }
        if let Some(path) = self.editor.conflicts().first() {
            self.status = Status::error(format!(
                "{path} has changed on disk; this still shows your edits, and Save will ask which to keep"
            ));
        }
        if let Some(cause) = loaded.watch_error {
            self.status = Status::error(format!("Saves cannot be watched ({cause}); press F5 to reload"));
        }
    }

    /// Forgets all that belongs to the files that were open.
    pub fn start_afresh(&mut self, paths: Vec<PathBuf>) {
        let had_unsaved_files = !self.editor.unsaved_edits().is_empty();
        self.editor = Editor::default();
        if had_unsaved_files {
            self.send_edits();
        }
        self.editing.forget_scene();
        self.selection = Selection::Nothing;
        self.view.forget_scene();
        self.timeline = Timeline::default();
        self.outliner = Default::default();
        self.rename(paths);
    }

    /// The same scene is now in other files.
    pub fn rename(&mut self, paths: Vec<PathBuf>) {
        let stem = paths.first().and_then(|path| path.file_stem()).unwrap_or_default();
        self.render.film_path = format!("out/{}.mp4", stem.to_string_lossy());
        self.paths = paths;
    }

    pub fn start_review(&mut self) {
        if let Some(scene) = &self.scene {
            self.review = ReviewWorker::start(Arc::clone(scene), self.context.clone());
        }
    }

    /// Asks for the scene as the editor now has it.
    pub fn send_edits(&mut self) {
        self.reload.set_unsaved_edits(self.editor.unsaved_edits());
    }

    /// Waits for the scene to be as the editor has it, as it must be before an edit looks at it.
    pub fn catch_up(&mut self) {
        self.catch_up_within(Duration::from_secs(u32::MAX.into()));
    }

    pub fn catch_up_within(&mut self, longest: Duration) {
        let deadline = Instant::now() + longest;
        while let Some(loaded) = self.reload.wait(deadline) {
            self.accept(loaded);
        }
    }
}
