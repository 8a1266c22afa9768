//! Edits a scene file or a Windage level as text, with undo. It needs no window.

mod change;
mod entry;
mod fields;
mod format;
mod history;
mod item;
mod open_file;
mod scene;
#[cfg(test)]
mod tests;
mod windage;

use std::mem;
use std::path::Path;

use glam::DVec3;

pub use self::change::{Change, NewItem};
use self::history::{History, Step};
pub use self::item::Item;
use self::open_file::OpenFile;
use crate::base::error::{Error, Result};
use crate::compile::UnsavedEdits;

/// The files that are being edited, with one selection and one undo history for them all.
#[derive(Default)]
pub struct Editor {
    files: Vec<OpenFile>,
    history: History,
    /// The last step is a drag that is still going on.
    is_dragging: bool,
    pub selection: Option<Item>,
}

impl Editor {
    /// Changes the selected item, and says whether its file is now any different.
    pub fn apply(&mut self, change: Change) -> Result<bool> {
        let item = self.selection.clone().ok_or_else(|| Error::failed("click something first"))?;
        self.record(&item.file, |file| change::apply(file, &item, change))
    }

    /// Moves the selected item, in one step however often the move is revised. `by` is from where the drag began.
    pub fn drag(&mut self, by: DVec3, is_first: bool) -> Result<()> {
        if self.is_dragging && !is_first {
            self.undo();
            self.history.forget_last_undone();
        }
        self.is_dragging = self.apply(Change::Move(by))?;
        Ok(())
    }

    /// What can be added to this file. Nothing can, unless it is a scene file or a Windage level.
    pub fn new_items(&mut self, path: &Path) -> Vec<NewItem> {
        let Ok(index) = self.open(path) else { return Vec::new() };
        self.files[index].read(format::new_items).unwrap_or_default()
    }

    /// Adds an item on the ground at a point in the file's own space, and selects it.
    pub fn add(&mut self, path: &Path, new_item: &NewItem, at: DVec3) -> Result<bool> {
        self.record(path, |file| change::add(file, new_item, at).map(Some))
    }

    /// Says whether there was anything to undo.
    pub fn undo(&mut self) -> bool {
        let has_undone = self.history.undo(&mut self.files, &mut self.selection);
        if has_undone {
            self.is_dragging = false;
        }
        has_undone
    }

    /// Says whether there was anything to redo.
    pub fn redo(&mut self) -> bool {
        let has_redone = self.history.redo(&mut self.files, &mut self.selection);
        if has_redone {
            self.is_dragging = false;
        }
        has_redone
    }

    /// Whether any file differs from what is saved.
    pub fn is_dirty(&self) -> bool {
        self.files.iter().any(OpenFile::is_dirty)
    }

    pub fn unsaved_edits(&self) -> UnsavedEdits {
        self.dirty_files().map(|file| (file.path.clone(), file.bytes().into())).collect()
    }

    /// The quoted paths of the edited files that another program has changed meanwhile.
    pub fn conflicts(&self) -> Vec<String> {
        self.dirty_files().filter(|file| file.has_changed_on_disk()).map(OpenFile::quoted_path).collect()
    }

    /// Closes the files that have changed on disk and have no unsaved edits, and forgets their history.
    pub fn close_outdated_files(&mut self) {
        let is_outdated = |file: &OpenFile| !file.is_dirty() && file.has_changed_on_disk();
        while let Some(index) = self.files.iter().position(is_outdated) {
            let path = self.files.remove(index).path;
            self.history.forget_file(index, &path);
            self.selection.take_if(|item| item.file == path);
            self.is_dragging = false;
        }
    }

    /// Saves every edited file, or none if there are conflicts.
    pub fn save(&mut self) -> Result<()> {
        let conflicts = self.conflicts();
        if !conflicts.is_empty() {
            let paths = conflicts.join(" and ");
            return Err(Error::failed(format!("{paths} changed on disk after it was opened")));
        }
        self.overwrite()
    }

    /// Saves every edited file, whatever another program has done to it.
    pub fn overwrite(&mut self) -> Result<()> {
        for file in &mut self.files {
            if file.is_dirty() {
                file.save()?;
            }
        }
        Ok(())
    }

    fn dirty_files(&self) -> impl Iterator<Item = &OpenFile> {
        self.files.iter().filter(|file| file.is_dirty())
    }

    /// The file's index in `files`. It is read if it is not yet open.
    fn open(&mut self, path: &Path) -> Result<usize> {
        if let Some(index) = self.files.iter().position(|file| file.path == path) {
            return Ok(index);
        }
        self.files.push(OpenFile::read_from(path)?);
        Ok(self.files.len() - 1)
    }

    /// Runs `edit`, which gives the next selection, as one step. If it fails or changes nothing, there is no step.
    fn record(
        &mut self,
        path: &Path,
        edit: impl FnOnce(&mut OpenFile) -> Result<Option<Item>>,
    ) -> Result<bool> {
        self.is_dragging = false;
        let index = self.open(path)?;
        let file = &mut self.files[index];
        let old_text = file.text.clone();
        let selection = match edit(file) {
            Ok(selection) => selection,
            Err(error) => {
                // An edit of several patches may fail after the first.
                file.text = old_text;
                return Err(error);
            }
        };
        if file.text == old_text {
            return Ok(false);
        }
        let old_selection = mem::replace(&mut self.selection, selection);
        self.history.record(Step::back_to(index, &old_text, &file.text, old_selection));
        Ok(true)
    }
}
