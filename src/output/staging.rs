//! Keeps output out of sight until it is whole.
//!
//! Files are written to a hidden folder beside their destination, then renamed. Dropping a [`AtomicFile`] removes
//! that folder, and any folders that were made for the output and are still empty.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::TempDir;

use crate::base::diagnostic::quoted;
use crate::base::error::{Error, Result};

pub struct AtomicFile {
    // Fields drop in order, and this has to go before the folders that hold it.
    hidden: TempDir,
    _made: MadeFolders,
    /// As the user wrote it, for messages.
    name: PathBuf,
    /// With any symbolic link followed, so that the link itself survives.
    destination: PathBuf,
}

/// Innermost first.
struct MadeFolders(Vec<PathBuf>);

impl Drop for MadeFolders {
    fn drop(&mut self) {
        self.0.iter().for_each(|folder| _ = fs::remove_dir(folder));
    }
}

fn cannot_write(name: &Path, cause: impl std::fmt::Display) -> Error {
    Error::failed(format!("cannot write {}: {cause}", quoted(&name.to_string_lossy())))
}

impl AtomicFile {
    pub fn new(name: &Path) -> Result<Self> {
        let destination = name.canonicalize().or_else(|_| std::path::absolute(name));
        let destination = destination.map_err(|cause| cannot_write(name, cause))?;
        if destination.exists() && !destination.is_file() {
            return Err(cannot_write(name, "it is a folder or a device, not a regular file"));
        }
        let folder = destination.parent().unwrap_or(&destination);
        let made = MadeFolders(
            folder.ancestors().take_while(|folder| !folder.exists()).map(Path::to_owned).collect(),
        );
        let hidden = fs::create_dir_all(folder)
            .and_then(|()| tempfile::Builder::new().prefix(".rigreel-").tempdir_in(folder))
            .map_err(|cause| {
                cannot_write(name, format!("its folder cannot be written to ({})", cause.kind()))
            })?;
        Ok(Self { hidden, _made: made, name: name.to_owned(), destination })
    }

    /// The error for a failure to write this output.
    pub fn failure(&self, cause: impl std::fmt::Display) -> Error {
        cannot_write(&self.name, cause)
    }

    /// Where to write the `index`th file for now. The name is ours, so no program can misread it.
    pub fn path(&self, index: u32) -> PathBuf {
        self.hidden.path().join(index.to_string())
    }

    pub fn create(&self) -> Result<fs::File> {
        fs::File::create(self.path(0)).map_err(|cause| self.failure(cause))
    }

    pub fn write(&self, index: u32, bytes: &[u8]) -> Result<()> {
        fs::write(self.path(index), bytes).map_err(|cause| self.failure(cause))
    }

    /// Gives the only file its name, and returns its size in bytes.
    pub fn publish(&self) -> Result<u64> {
        self.rename(0, &self.destination).map_err(|cause| self.failure(cause))
    }

    /// As `publish`, for one file of a sequence.
    pub fn publish_as(&self, index: u32, file_name: &OsStr) -> Result<u64> {
        let failure = |cause| cannot_write(&self.name.with_file_name(file_name), cause);
        self.rename(index, &self.destination.with_file_name(file_name)).map_err(failure)
    }

    fn rename(&self, index: u32, to: &Path) -> io::Result<u64> {
        let from = self.path(index);
        let bytes = fs::metadata(&from)?.len();
        if let Ok(old) = fs::metadata(to) {
            // Some file systems have no permissions to set, which is no reason to lose the film.
            _ = fs::set_permissions(&from, old.permissions());
        }
        fs::rename(from, to)?;
        Ok(bytes)
    }
}
