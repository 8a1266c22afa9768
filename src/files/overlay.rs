//! The disk, with files in memory laid over it. Such a file exists, and so do the folders on the way to it.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{self, Component, Path, PathBuf};
use std::sync::Arc;

use super::disk;
use crate::base::diagnostic::Finding;

#[derive(Clone, Default)]
pub struct Overlay {
    /// The files in memory, by the real path that each would have on the disk.
    files: BTreeMap<PathBuf, Arc<[u8]>>,
}

impl Overlay {
    pub fn insert(&mut self, path: &Path, bytes: Arc<[u8]>) {
        self.files.insert(assumed_real_path(path), bytes);
    }

    pub fn exists(&self, path: &Path) -> bool {
        path.exists() || self.real_path_in_memory(path).is_some()
    }

    pub fn is_file(&self, path: &Path) -> bool {
        path.is_file() || self.bytes_in_memory(path).is_some()
    }

    /// The absolute path with every link followed. `None` if nothing is there.
    pub fn real_path(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok().or_else(|| self.real_path_in_memory(path))
    }

    pub fn read(&self, path: &Path) -> Result<Vec<u8>, Finding> {
        match self.bytes_in_memory(path) {
            Some(bytes) => Ok(bytes.to_vec()),
            None => disk::read(path),
        }
    }

    /// The names in a folder, sorted.
    pub fn entries(&self, folder: &Path) -> Vec<String> {
        let mut names = disk::entries(folder);
        if let Some(folder) = self.real_path_in_memory(folder) {
            let steps = self.files.keys().filter_map(|file| file.strip_prefix(&folder).ok()?.iter().next());
            names.extend(steps.filter_map(OsStr::to_str).map(str::to_owned));
            names.sort();
            names.dedup();
        }
        names
    }

    pub fn bytes_in_memory(&self, path: &Path) -> Option<&Arc<[u8]>> {
        self.files.get(&self.real_path_in_memory(path)?)
    }

    /// `None` unless `path` leads to a file in memory, or to a folder on the way to one.
    fn real_path_in_memory(&self, path: &Path) -> Option<PathBuf> {
        if self.files.is_empty() {
            return None;
        }
        let real = assumed_real_path(path);
        self.files.keys().any(|file| file.starts_with(&real)).then_some(real)
    }
}

/// The real path that a file has, or would have if it and its folders were made.
fn assumed_real_path(path: &Path) -> PathBuf {
    if let Ok(real) = path.canonicalize() {
        return real;
    }
    let absolute = without_dots(path);
    let mut steps = absolute.components();
    let mut real = PathBuf::new();
    for step in steps.by_ref() {
        real.push(step);
        let Ok(followed) = real.canonicalize() else { break };
        real = followed;
    }
    real.extend(steps);
    real
}

/// The absolute path with no `.` or `..`, worked out from its text alone.
fn without_dots(path: &Path) -> PathBuf {
    let relative = Path::new(".").join(path);
    let mut plain = PathBuf::new();
    for step in path::absolute(&relative).unwrap_or(relative).components() {
        match step {
            Component::CurDir => {}
            // Where there is no working folder, as in a browser, the path is relative and may start with `..`.
            Component::ParentDir if plain.file_name().is_none() && !plain.has_root() => plain.push(step),
            Component::ParentDir => {
                plain.pop();
            }
            _ => plain.push(step),
        }
    }
    plain
}
