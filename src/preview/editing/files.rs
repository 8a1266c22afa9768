//! Opens scenes, saves them under other names, and adds models to them.

use std::path::{Path, PathBuf};

use super::prompt::Sequel;
use crate::base::diagnostic::quoted_path;
use crate::edit::{NewItem, models};
use crate::preview::app::App;
use crate::preview::message::Status;
use crate::preview::workers::DialogPurpose;

const NO_CHOICE: &str = if cfg!(target_os = "linux") {
    "No file was chosen. If no dialog opened, install `xdg-desktop-portal` or `zenity`"
} else {
    "No file was chosen"
};

impl App {
    pub fn ask_for_files(&mut self, purpose: DialogPurpose) {
        let near = self.paths.first().cloned().unwrap_or_default();
        self.dialog.ask(purpose, &near, &self.context);
    }

    /// `paths` is empty if the dialog was cancelled.
    pub fn use_chosen_files(&mut self, purpose: DialogPurpose, paths: Vec<PathBuf>) {
        self.finish_gesture();
        let Some(first) = paths.first() else {
            self.status = Status::info(NO_CHOICE);
            return;
        };
        match purpose {
            DialogPurpose::Open => self.leave_scene(Sequel::Open(paths)),
            DialogPurpose::SaveAs => self.save_as(first),
            DialogPurpose::AddModel { is_actor } => {
                for path in paths {
                    let Some(scene_path) = self.ensure_scene_file() else { return };
                    let model = NewItem::Model { file: models::file_name(&path, &scene_path), is_actor };
                    self.add_item(Some(scene_path), &model);
                }
            }
        }
    }

    pub fn open(&mut self, paths: Vec<PathBuf>) {
        self.start_afresh(paths.clone());
        self.scene = None;
        self.load_error = None;
        self.status = Status::default();
        self.reload.open(paths);
    }

    pub fn open_dropped_files(&mut self) {
        let dropped: Vec<_> = self
            .context
            .input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        if dropped.is_empty() {
            return;
        }
        if self.editor.is_dirty() {
            self.status = Status::error("Save or undo your edits before opening another file");
        } else {
            self.reload.open_dropped(dropped);
        }
    }

    /// Edits to the files that the scene names, such as a motion, stay unsaved: the old scene shares those files.
    fn save_as(&mut self, path: &Path) {
        // The dialog has asked before replacing only the name that it gave.
        let is_name_confirmed = path.extension().is_some();
        let path = if is_name_confirmed { path.to_owned() } else { path.with_extension("json") };
        let Some((old_path, scene)) = self.ensure_scene_file().zip(self.scene.clone()) else { return };
        let is_chosen = |file: &Path| models::file_name(file, &path) == models::file_name(&path, &path);
        if is_chosen(&old_path) {
            return self.save_or_ask(Sequel::Stay);
        }
        if scene.files().any(is_chosen) {
            self.status = Status::error(format!("{} is one of this scene's own files", quoted_path(&path)));
            return;
        }
        if !is_name_confirmed && path.exists() {
            self.status = Status::error(format!(
                "{} exists already; choose it by that name to replace it",
                quoted_path(&path)
            ));
            return;
        }
        if let Err(error) = self.editor.save_as(&old_path, &path, &scene.files) {
            self.status = Status::error(error.to_string());
            return;
        }
        let paths: Vec<_> =
            self.paths.iter().map(|open| if *open == old_path { &path } else { open }.clone()).collect();
        self.editing.forget_scene();
        self.timeline.selected.clear();
        self.rename(paths.clone());
        self.send_edits();
        self.reload.open(paths);
        self.catch_up();
        let rest = if self.editor.is_dirty() {
            ". The edits to the files that it names are not saved yet"
        } else {
            ""
        };
        self.status = Status::info(format!("Saved {}{rest}", quoted_path(&path)));
    }
}
