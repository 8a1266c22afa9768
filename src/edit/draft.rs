//! A file that is being edited, and the careful way back to disk.

use std::path::{Path, PathBuf};

use crate::base::diagnostic::quoted;
use crate::base::error::{Error, Result};
use crate::files;
use crate::json::encoding::Coding;
use crate::json::patch::{self, Patch};
use crate::output::AtomicFile;

pub struct Draft {
    pub path: PathBuf,
    /// With the file's own line endings and byte order mark.
    pub text: String,
    /// As it was last read or written.
    pub saved: String,
    coding: Coding,
}

impl Draft {
    pub fn open(path: &Path) -> Result<Self> {
        let bytes = files::read(path).map_err(|finding| Error::failed(finding.message()))?;
        let (text, coding) = Coding::decode(bytes.clone());
        let draft = Self { path: path.to_owned(), saved: text.clone(), text, coding };
        if draft.bytes() != bytes {
            return Err(Error::failed(format!(
                "{} has bytes that are not text, which a save would lose; save it as UTF-8 first",
                draft.name()
            )));
        }
        Ok(draft)
    }

    pub fn name(&self) -> String {
        quoted(&self.path.to_string_lossy())
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.coding.encode(&self.text)
    }

    pub fn is_dirty(&self) -> bool {
        self.text != self.saved
    }

    /// Whether something else has changed or removed the file.
    pub fn is_stale(&self) -> bool {
        files::read(&self.path).ok() != Some(self.coding.encode(&self.saved))
    }

    /// Nothing changes if `change` fails.
    pub fn patch<T>(&mut self, change: impl FnOnce(&mut Patch) -> Result<T>) -> Result<T> {
        let (text, result) = patch::apply(&self.path, &self.text, &self.saved, change)?;
        self.text = text;
        Ok(result)
    }

    /// The file is replaced whole or not at all.
    pub fn save(&mut self) -> Result<()> {
        let staging = AtomicFile::new(&self.path)?;
        if self.path.metadata().is_ok_and(|old| old.permissions().readonly()) {
            return Err(staging.failure("it is read-only"));
        }
        let mut file = staging.create()?;
        // Without the sync, a power cut could leave the new name on an empty file.
        std::io::Write::write_all(&mut file, &self.bytes())
            .and_then(|()| file.sync_all())
            .map_err(|cause| staging.failure(cause))?;
        drop(file);
        staging.publish()?;
        self.saved.clone_from(&self.text);
        Ok(())
    }
}
