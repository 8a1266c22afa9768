//! Keeps output out of sight until it is whole.

use std::fmt::Display;
use std::fs::{self, File};
use std::path::{self, Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{io, process};

use tempfile::TempDir;

use crate::base::diagnostic::quoted_path;
use crate::base::error::{Error, Result};

/// The name of a file that is kept aside starts with at most this much of the name that it should have had.
const MAX_KEPT_STEM_BYTES: usize = 100;
/// A failure to publish many files gives the reason for this many.
const MAX_REPORTED_FILES: usize = 3;

/// An output that is written in a hidden folder beside its destination, and then renamed.
///
/// The folder holds numbered files. Number 0 is the output itself, and a sequence has a number for each frame. Dropping
/// this removes the hidden folder, and any folders that were made for the output and are still empty.
///
/// A finished file that cannot take its name is kept under another, which the error gives.
pub struct AtomicFile {
    // Fields drop in order, and this folder has to go before the folders that hold it.
    hidden_folder: TempDir,
    _new_folders: NewFolders,
    /// The path as the user wrote it, for messages.
    given_path: PathBuf,
    /// The path with any symbolic link followed, so that the link itself survives.
    destination: PathBuf,
    /// Whether a finished file could not be moved out of the hidden folder, which must then stay.
    holds_finished_file: AtomicBool,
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
        Ok(Self {
            hidden_folder,
            _new_folders: new_folders,
            given_path: path.to_owned(),
            destination,
            holds_finished_file: AtomicBool::new(false),
        })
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
        self.publish_to(0, &self.destination, &self.given_path)
    }

    /// Moves the `index`th file to the destination's folder, and returns its size in bytes.
    pub fn publish_as(&self, index: u32, file_name: &str) -> Result<u64> {
        self.publish_to(
            index,
            &self.destination.with_file_name(file_name),
            &self.given_path.with_file_name(file_name),
        )
    }

    /// As `publish_as` for each index and name. One failure does not lose the files after it.
    pub fn publish_all(&self, files: impl IntoIterator<Item = (u32, String)>) -> Result<u64> {
        let mut bytes = 0;
        let mut failures = Vec::new();
        for (index, file_name) in files {
            match self.publish_as(index, &file_name) {
                Ok(size) => bytes += size,
                Err(error) => failures.push(error.to_string()),
            }
        }
        if failures.is_empty() {
            return Ok(bytes);
        }
        let unreported = failures.len().saturating_sub(MAX_REPORTED_FILES);
        if unreported > 0 {
            failures.truncate(MAX_REPORTED_FILES);
            failures.push(format!("and {unreported} more, kept in the same way"));
        }
        Err(Error::failed(failures.join("\n")))
    }

    /// Keeps the finished output under another name than its own, and returns its path.
    pub fn keep_aside(&self) -> PathBuf {
        self.keep(&self.hidden_path(), &self.destination)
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

    /// `name` is what a message calls `destination`.
    fn publish_to(&self, index: u32, destination: &Path, name: &Path) -> Result<u64> {
        let finished = self.numbered_path(index);
        let bytes = fs::metadata(&finished).map_err(|cause| cannot_write(name, cause))?.len();
        if let Err(cause) = replace(&finished, destination) {
            let kept = self.keep(&finished, destination);
            return Err(cannot_write(
                name,
                format!("{cause}; the finished file is kept as `{}`", kept.display()),
            ));
        }
        Ok(bytes)
    }

    /// Moves `finished` beside `destination` if it can, and returns where the file then is.
    fn keep(&self, finished: &Path, destination: &Path) -> PathBuf {
        let folder = destination.parent().unwrap_or(destination);
        move_to_unused_name(finished, folder, destination).unwrap_or_else(|_| {
            self.holds_finished_file.store(true, Ordering::Relaxed);
            move_to_unused_name(finished, self.hidden_folder.path(), destination)
                .unwrap_or_else(|_| finished.to_owned())
        })
    }
}

impl Drop for AtomicFile {
    fn drop(&mut self) {
        self.hidden_folder.disable_cleanup(*self.holds_finished_file.get_mut());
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
    // By this prefix the command knows that it must not yet exit on a signal.
    tempfile::Builder::new().prefix(&format!(".rigreel-{}-", process::id())).tempdir_in(parent)
}

/// Renames `from` to `to`, keeping the permissions of any file that was there.
fn replace(from: &Path, to: &Path) -> io::Result<()> {
    if let Ok(old) = fs::metadata(to)
        && old.is_file()
    {
        // Some file systems have no permissions to set, which is no reason to lose the film.
        _ = fs::set_permissions(from, old.permissions());
    }
    fs::rename(from, to)
}

/// Moves `from` into `folder`, with a name such as `film.kept-x7Qa.mp4` if `wanted` is `film.mp4`.
fn move_to_unused_name(from: &Path, folder: &Path, wanted: &Path) -> io::Result<PathBuf> {
    let stem = wanted.file_stem().unwrap_or_default().to_string_lossy();
    let prefix = format!("{}.kept-", &stem[..stem.floor_char_boundary(MAX_KEPT_STEM_BYTES)]);
    let suffix = format!(".{}", wanted.extension().unwrap_or_default().display());
    let reserved =
        tempfile::Builder::new().prefix(&prefix).suffix(&suffix).rand_bytes(4).tempfile_in(folder)?;
    let mut path = reserved.into_temp_path();
    fs::rename(from, &path)?;
    path.disable_cleanup(true);
    Ok(path.to_path_buf())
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

    #[test]
    fn every_file_that_cannot_take_its_name_is_kept_and_the_others_are_published() {
        let folder = tempfile::tempdir().unwrap();
        let output = AtomicFile::new(&folder.path().join("%d.png")).unwrap();
        for index in 0..6 {
            output.write(index, &[index as u8]).unwrap();
        }
        for index in 0..5 {
            fs::create_dir(folder.path().join(format!("{index}.png"))).unwrap();
        }
        let error = output.publish_all((0..6).map(|index| (index, format!("{index}.png")))).unwrap_err();
        drop(output);
        assert!(error.to_string().ends_with("and 2 more, kept in the same way"), "{error}");
        let entries = folder.path().read_dir().unwrap();
        let mut kept: Vec<_> = entries.filter_map(|entry| fs::read(entry.unwrap().path()).ok()).collect();
        kept.sort();
        assert_eq!(kept.concat(), [0, 1, 2, 3, 4, 5]);
    }
}
