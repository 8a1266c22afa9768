//! Undo and redo. A step keeps only the text that differs, so a deep history of a large level is small.

use std::collections::VecDeque;
use std::mem;
use std::ops::Range;
use std::path::Path;

use super::item::Item;
use super::open_file::OpenFile;

const UNDO_DEPTH: usize = 500;

/// What takes the files, and the selection, to the state before or after an edit.
pub struct Step {
    splices: Vec<Splice>,
    selection: Option<Item>,
}

struct Splice {
    /// An index into the editor's open files.
    file: usize,
    /// The bytes of the file's text that `text` replaces.
    range: Range<usize>,
    text: String,
}

impl Step {
    /// The step back to `old_texts`, each of which comes with the index of its file.
    pub fn back_to(old_texts: &[(usize, String)], files: &[OpenFile], old_selection: Option<Item>) -> Self {
        let splices =
            old_texts.iter().map(|(file, old_text)| Splice::back_to(*file, old_text, &files[*file].text));
        Self { splices: splices.collect(), selection: old_selection }
    }

    /// Takes the step, and gives its opposite.
    fn apply(self, files: &mut [OpenFile], selection: &mut Option<Item>) -> Self {
        Self {
            splices: self.splices.into_iter().map(|splice| splice.apply(files)).collect(),
            selection: mem::replace(selection, self.selection),
        }
    }
}

impl Splice {
    fn back_to(file: usize, old_text: &str, new_text: &str) -> Self {
        let start = common_bytes(old_text.chars(), new_text.chars());
        let tail = common_bytes(old_text[start..].chars().rev(), new_text[start..].chars().rev());
        Self {
            file,
            range: start..new_text.len() - tail,
            text: old_text[start..old_text.len() - tail].to_owned(),
        }
    }

    /// Gives its opposite.
    fn apply(self, files: &mut [OpenFile]) -> Self {
        let text = &mut files[self.file].text;
        let opposite = Self {
            file: self.file,
            range: self.range.start..self.range.start + self.text.len(),
            text: text[self.range.clone()].to_owned(),
        };
        text.replace_range(self.range, &self.text);
        opposite
    }
}

/// The length in UTF-8 of the characters that both start with.
fn common_bytes(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
}

/// In each list, the step to take next is the last.
#[derive(Default)]
pub struct History {
    undo_steps: VecDeque<Step>,
    redo_steps: Vec<Step>,
    /// What could be redone until the last step was recorded.
    displaced_steps: Vec<Step>,
}

impl History {
    /// `step` undoes the edit that has just been made.
    pub fn record(&mut self, step: Step) {
        self.undo_steps.push_back(step);
        if self.undo_steps.len() > UNDO_DEPTH {
            self.undo_steps.pop_front();
        }
        self.displaced_steps = mem::take(&mut self.redo_steps);
    }

    /// Says whether there was anything to undo.
    pub fn undo(&mut self, files: &mut [OpenFile], selection: &mut Option<Item>) -> bool {
        let Some(step) = self.undo_steps.pop_back() else { return false };
        self.redo_steps.push(step.apply(files, selection));
        true
    }

    /// Says whether there was anything to redo.
    pub fn redo(&mut self, files: &mut [OpenFile], selection: &mut Option<Item>) -> bool {
        let Some(step) = self.redo_steps.pop() else { return false };
        self.undo_steps.push_back(step.apply(files, selection));
        true
    }

    /// Undoes the step that was just recorded, as if it never had been.
    pub fn take_back(&mut self, files: &mut [OpenFile], selection: &mut Option<Item>) {
        self.undo(files, selection);
        self.redo_steps = mem::take(&mut self.displaced_steps);
    }

    /// Drops all that refers to a file that has been taken out of the open files, where it was at `index`.
    pub fn forget_file(&mut self, index: usize, path: &Path) {
        for step in self.undo_steps.iter_mut().chain(&mut self.redo_steps) {
            step.splices.retain(|splice| splice.file != index);
            for splice in step.splices.iter_mut().filter(|splice| splice.file > index) {
                splice.file -= 1;
            }
            step.selection.take_if(|item| item.file == path);
        }
        self.undo_steps.retain(|step| !step.splices.is_empty());
        self.redo_steps.retain(|step| !step.splices.is_empty());
    }
}
