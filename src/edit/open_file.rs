//! A file that is being edited: its text now, and its text as it was saved.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use crate::base::diagnostic::quoted_path;
use crate::base::error::{Error, Result};
use crate::json::encoding::TextEncoding;
use crate::json::patch::{self, Node, ParseCache, Patch};
use crate::{files, output};

#[derive(Clone)]
pub struct OpenFile {
    pub path: PathBuf,
    /// With the file's own line endings and byte order mark.
    pub text: String,
    /// The text as it was last read or written.
    saved_text: String,
    encoding: TextEncoding,
    /// It has never been saved, and `saved_text` is what it began as.
    is_new: bool,
    parsed: RefCell<ParseCache>,
}

impl OpenFile {
    /// A file that is not on the disk.
    pub fn unsaved(path: PathBuf, text: String) -> Self {
        let (text, encoding) = TextEncoding::decode(text.into_bytes());
        Self { path, saved_text: text.clone(), text, encoding, is_new: true, parsed: RefCell::default() }
    }

    /// The file's index in `files`. It is read if it is not yet there.
    pub fn find_or_read(files: &mut Vec<Self>, path: &Path) -> Result<usize> {
        if let Some(index) = files.iter().position(|file| file.path == path) {
            return Ok(index);
        }
        files.push(Self::read_from(path)?);
        Ok(files.len() - 1)
    }

    /// Refuses a file that would not be saved as the same bytes.
    fn read_from(path: &Path) -> Result<Self> {
        let bytes = files::read(path).map_err(|finding| Error::failed(finding.message()))?;
        let (text, encoding) = TextEncoding::decode(bytes.clone());
        let file = Self {
            path: path.to_owned(),
            saved_text: text.clone(),
            text,
            encoding,
            is_new: false,
            parsed: RefCell::default(),
        };
        if file.bytes() != bytes {
            return Err(Error::failed(format!(
                "{} has bytes that are not text, which a save would lose; save it as UTF-8 first",
                file.quoted_path()
            )));
        }
        Ok(file)
    }

    pub fn quoted_path(&self) -> String {
        quoted_path(&self.path)
    }

    /// What a save would write.
    pub fn bytes(&self) -> Vec<u8> {
        self.encoding.encode(&self.text)
    }

    pub fn is_dirty(&self) -> bool {
        self.text != self.saved_text
    }

    /// Whether the disk lacks it as it now is.
    pub fn is_unsaved(&self) -> bool {
        self.is_new || self.is_dirty()
    }

    /// Whether another program has changed or removed the file, or has made one of a new file's name.
    pub fn has_changed_on_disk(&self) -> bool {
        if self.is_new {
            return self.path.exists();
        }
        files::read(&self.path).ok() != Some(self.encoding.encode(&self.saved_text))
    }

    /// Parses the text, and asks `question` of its root.
    pub fn read<T>(&self, question: impl FnOnce(Node) -> T) -> Result<T> {
        let (_, answer) =
            patch::apply(&self.path, &self.text, &self.saved_text, &mut self.parsed.borrow_mut(), |patch| {
                Ok(question(patch.root))
            })?;
        Ok(answer)
    }

    /// Parses the text, and makes the changes that `change` asks for. None is made if it fails.
    pub fn patch<T>(&mut self, change: impl FnOnce(&mut Patch) -> Result<T>) -> Result<T> {
        let (text, result) =
            patch::apply(&self.path, &self.text, &self.saved_text, self.parsed.get_mut(), change)?;
        if let Some(text) = text {
            self.text = text;
        }
        Ok(result)
    }

    pub fn save(&mut self) -> Result<()> {
        output::file::save(&self.path, &self.bytes())?;
        self.saved_text.clone_from(&self.text);
        self.is_new = false;
        Ok(())
    }
}
