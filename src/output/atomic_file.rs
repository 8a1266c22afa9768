//! Keeps output out of sight until it is whole.

use std::ffi::OsStr;
use std::fmt::Display;
use std::fs::{self, File};
use std::io;
use std::path::{self, Path, PathBuf};

use tempfile::TempDir;

use crate::base::diagnostic::quoted_path;
use crate::base::error::{Error, Result};

/// An output that is written in a hidden folder beside its destination, and then renamed.
///
/// The folder holds numbered files. Number 0 is the output itself, and a sequence has a number for each frame. Dropping
/// this removes the hidden folder, and any folders that were made for the output and are still empty.
pub struct AtomicFile {
    // Fields drop in order, and this folder has to go before the folders that hold it.
    hidden_folder: TempDir,
    _new_folders: NewFolders,
    /// The path as the user wrote it, for messages.
    given_path: PathBuf,
    /// The path with any symbolic link followed, so that the link itself survives.
    destination: PathBuf,
}

impl AtomicFile {
    /// Makes the hidden folder, and any missing folders above it.
    pub fn new(path: &Path) -> Result<Self> {
        let destination = path.canonicalize().or_else(|_| path::absolute(path));
        let destination = destination.map_err(|cause| cannot_write(path, cause))?;
        if destination.exists() && !destination.is_file() {
            return Err(cannot_write(path, "it is a folder or a device, not a regular file"));
        }
        let folder = destination.parent().unwrap_or(&destination);
        let new_folders = NewFolders::needed_for(folder);
        let hidden_folder = make_hidden_folder(folder).map_err(|cause| {
            cannot_write(path, format!("its folder cannot be written to ({})", cause.kind()))
        })?;
        Ok(Self { hidden_folder, _new_folders: new_folders, given_path: path.to_owned(), destination })
    }

    /// The error for a failure to write this output.
    pub fn failure(&self, cause: impl Display) -> Error {
        cannot_write(&self.given_path, cause)
    }

    /// Opens the output for writing.
    pub fn create(&self) -> Result<File> {
        File::create(self.hidden_path()).map_err(|cause| self.failure(cause))
    }

    /// Writes the whole of the `index`th file.
    pub fn write(&self, index: u32, bytes: &[u8]) -> Result<()> {
        fs::write(self.numbered_path(index), bytes).map_err(|cause| self.failure(cause))
    }

    /// Moves the output to its destination, and returns its size in bytes.
    pub fn publish(&self) -> Result<u64> {
        replace(&self.hidden_path(), &self.destination).map_err(|cause| self.failure(cause))
    }

    /// Moves the `index`th file to the destination's folder, and returns its size in bytes.
    pub fn publish_as(&self, index: u32, file_name: &OsStr) -> Result<u64> {
        replace(&self.numbered_path(index), &self.destination.with_file_name(file_name))
            .map_err(|cause| cannot_write(&self.given_path.with_file_name(file_name), cause))
    }

    /// Where the output is until it is published. The user's name is not in it, so no program can misread it.
    pub(super) fn hidden_path(&self) -> PathBuf {
        self.numbered_path(0)
    }

    /// Where to keep a file that is needed only while the output is made. `name` must not be a number.
    pub(super) fn scratch_path(&self, name: &str) -> PathBuf {
        self.hidden_folder.path().join(name)
    }

    fn numbered_path(&self, index: u32) -> PathBuf {
        self.hidden_folder.path().join(index.to_string())
    }
}

/// The folders that are made for an output, innermost first. Dropping this removes those that are empty.
struct NewFolders(Vec<PathBuf>);

impl NewFolders {
    fn needed_for(folder: &Path) -> Self {
        Self(folder.ancestors().take_while(|ancestor| !ancestor.exists()).map(Path::to_owned).collect())
    }
}

impl Drop for NewFolders {
    fn drop(&mut self) {
        for folder in &self.0 {
            _ = fs::remove_dir(folder);
        }
    }
}

fn make_hidden_folder(parent: &Path) -> io::Result<TempDir> {
    fs::create_dir_all(parent)?;
    tempfile::Builder::new().prefix(".rigreel-").tempdir_in(parent)
}

/// Renames `from` to `to`, keeping the permissions of any file that was there. Returns its size in bytes.
fn replace(from: &Path, to: &Path) -> io::Result<u64> {
    let bytes = fs::metadata(from)?.len();
    if let Ok(old) = fs::metadata(to) {
        // Some file systems have no permissions to set, which is no reason to lose the film.
        _ = fs::set_permissions(from, old.permissions());
    }
    fs::rename(from, to)?;
    Ok(bytes)
}

fn cannot_write(path: &Path, cause: impl Display) -> Error {
    Error::failed(format!("cannot write {}: {cause}", quoted_path(path)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_output_that_is_never_published_leaves_nothing_behind() {
        let folder = tempfile::tempdir().unwrap();
        let output = AtomicFile::new(&folder.path().join("a/b/film.mp4")).unwrap();
        output.write(0, b"half").unwrap();
        drop(output);
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }

    #[test]
    fn the_old_file_stays_until_the_new_one_is_published() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("film.mp4");
        fs::write(&path, "old").unwrap();
        let output = AtomicFile::new(&path).unwrap();
        output.write(0, b"newer").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(output.publish().unwrap(), 5);
        assert_eq!(fs::read(&path).unwrap(), b"newer");
    }
}
