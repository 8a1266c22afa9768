//! Edits a scene file or a Windage level as text, with undo. It needs no window.
//!
//! An edit looks at a loaded [`Scene`](crate::Scene) to see how things stand and where they are written, and then patches
//! the text through a [`Transaction`]. The scene must have been loaded from the text as it is before the edit.

mod address;
pub mod camera;
mod change;
pub mod clips;
mod entry;
mod euler;
mod fields;
mod format;
mod history;
mod item;
pub mod keys;
pub mod light;
pub mod models;
pub mod motion;
mod open_file;
pub mod placement;
pub mod pose;
mod scene;
pub mod skeleton;
#[cfg(test)]
mod tests;
mod transaction;
mod value;
mod windage;

use std::mem;
use std::path::{Path, PathBuf};

pub use self::address::Address;
pub use self::change::{Change, NewItem};
use self::history::{History, Step};
pub use self::item::Item;
use self::open_file::OpenFile;
pub use self::transaction::Transaction;
pub use self::value::NewValue;
use crate::base::error::{Error, Result};
use crate::compile::UnsavedEdits;

/// The files that are being edited, with one selection and one undo history for them all.
#[derive(Default)]
pub struct Editor {
    files: Vec<OpenFile>,
    history: History,
    /// The last thing done was an edit that made a step.
    has_fresh_step: bool,
    pub selection: Option<Item>,
}

impl Editor {
    /// Runs `edit` as one step. If it fails or changes nothing, there is no step.
    pub fn edit<T>(&mut self, edit: impl FnOnce(&mut Transaction) -> Result<T>) -> Result<T> {
        self.has_fresh_step = false;
        let mut transaction = Transaction::new(&mut self.files, self.selection.clone());
        let outcome = edit(&mut transaction);
        let (old_texts, selection) = transaction.finish();
        if outcome.is_err() {
            // An edit of several patches may fail after the first.
            for (file, text) in old_texts {
                self.files[file].text = text;
            }
        } else if !old_texts.is_empty() {
            let old_selection = mem::replace(&mut self.selection, selection);
            self.history.record(Step::back_to(&old_texts, &self.files, old_selection));
            self.has_fresh_step = true;
        }
        outcome
    }

    /// Whether the last thing done was an edit that changed a file.
    pub fn has_fresh_step(&self) -> bool {
        self.has_fresh_step
    }

    /// Undoes the edit that was just made, if it changed anything, as if it never had been. A drag does this before
    /// each edit but its first, and so is one step.
    pub fn take_back(&mut self) {
        if mem::take(&mut self.has_fresh_step) {
            self.history.take_back(&mut self.files, &mut self.selection);
        }
    }

    /// Opens a file that is not on the disk until it is saved.
    pub fn create(&mut self, path: PathBuf, text: String) {
        self.files.push(OpenFile::unsaved(path, text));
    }

    /// What can be added to this file. Nothing can, unless it is a scene file or a Windage level.
    pub fn new_items(&mut self, path: &Path) -> Vec<NewItem> {
        let Ok(index) = OpenFile::find_or_read(&mut self.files, path) else { return Vec::new() };
        self.files[index].read(format::new_items).unwrap_or_default()
    }

    /// Says whether there was anything to undo.
    pub fn undo(&mut self) -> bool {
        self.has_fresh_step = false;
        self.history.undo(&mut self.files, &mut self.selection)
    }

    /// Says whether there was anything to redo.
    pub fn redo(&mut self) -> bool {
        self.has_fresh_step = false;
        self.history.redo(&mut self.files, &mut self.selection)
    }

    /// Whether any file has edits that are not saved.
    pub fn is_dirty(&self) -> bool {
        self.files.iter().any(OpenFile::is_dirty)
    }

    pub fn unsaved_edits(&self) -> UnsavedEdits {
        self.unsaved_files().map(|file| (file.path.clone(), file.bytes().into())).collect()
    }

    /// The quoted paths of the edited files that another program has changed meanwhile.
    pub fn conflicts(&self) -> Vec<String> {
        self.unsaved_files().filter(|file| file.has_changed_on_disk()).map(OpenFile::quoted_path).collect()
    }

    /// Closes the files that have changed on disk and have no unsaved edits, and forgets their history.
    pub fn close_outdated_files(&mut self) {
        let is_outdated = |file: &OpenFile| !file.is_dirty() && file.has_changed_on_disk();
        while let Some(index) = self.files.iter().position(is_outdated) {
            self.close(index);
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
            if file.is_unsaved() {
                file.save()?;
            }
        }
        Ok(())
    }

    /// Writes one file under another name, and closes it without saving it under its own. `named_files` are those that
    /// it may name, and the copy names them from its own folder.
    pub fn save_as(&mut self, path: &Path, new_path: &Path, named_files: &[PathBuf]) -> Result<()> {
        let index = OpenFile::find_or_read(&mut self.files, path)?;
        let mut copy = self.files[index].clone();
        copy.patch(|patch| models::rename_from_folder(patch, path, new_path, named_files))?;
        copy.path = new_path.to_owned();
        copy.save()?;
        self.close(index);
        Ok(())
    }

    fn unsaved_files(&self) -> impl Iterator<Item = &OpenFile> {
        self.files.iter().filter(|file| file.is_unsaved())
    }

    fn close(&mut self, index: usize) {
        let path = self.files.remove(index).path;
        self.history.forget_file(index, &path);
        self.selection.take_if(|item| item.file == path);
        self.has_fresh_step = false;
    }
}
