//! Notices when any of a scene's files is saved.
//!
//! It watches folders, not files: an editor that saves by renaming replaces the file, and a watch on the old one
//! would never fire again. This also sees a missing file appear.

use std::collections::BTreeSet;
use std::mem;
use std::path::{self, Path, PathBuf};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

pub struct FileWatcher {
    watcher: notify::Result<RecommendedWatcher>,
    folders: BTreeSet<PathBuf>,
    /// In lower case, and as events name them.
    files: Vec<PathBuf>,
}

impl FileWatcher {
    /// `on_event` is given the paths that have changed in a watched folder, or none if anything may have.
    pub fn new(on_event: impl Fn(Vec<PathBuf>) + Send + 'static) -> Self {
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| match event {
            // Reading the files is an event too.
            Ok(event) if event.kind.is_access() => {}
            Ok(event) => on_event(event.paths),
            Err(_) => on_event(Vec::new()),
        });
        Self { watcher, folders: BTreeSet::new(), files: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.folders.is_empty()
    }

    /// Watches just these files, and the targets of any that are links. Says whether any of their folders is new.
    pub fn watch(&mut self, files: &[PathBuf]) -> Result<bool, String> {
        let old_folders = mem::take(&mut self.folders);
        self.files.clear();
        let link_targets = files.iter().filter_map(|file| file.canonicalize().ok());
        for file in files.iter().cloned().chain(link_targets) {
            if let Some((folder, file)) = nearest_folder(&file) {
                self.folders.insert(folder);
                self.files.push(lower_case(&file));
            }
        }

        let watcher = self.watcher.as_mut().map_err(|cause| cause.to_string())?;
        for folder in old_folders.difference(&self.folders) {
            // This fails for a folder that was deleted, which has no watch left to remove.
            _ = watcher.unwatch(folder);
        }
        // Even an old folder is watched afresh, since one that was deleted and made again has lost its watch.
        for folder in &self.folders {
            watcher.watch(folder, RecursiveMode::NonRecursive).map_err(|cause| cause.to_string())?;
        }
        Ok(!self.folders.is_subset(&old_folders))
    }

    /// Whether an event's path is one of the watched files, or a folder above one.
    pub fn is_affected_by(&self, changed: &Path) -> bool {
        let changed = lower_case(changed);
        self.files.iter().any(|file| file.starts_with(&changed))
    }
}

/// A scene may name a file in the wrong letter case.
fn lower_case(path: &Path) -> PathBuf {
    path.to_string_lossy().to_lowercase().into()
}

/// The nearest folder above `file` that exists, and `file` by way of it, both as events will name them.
fn nearest_folder(file: &Path) -> Option<(PathBuf, PathBuf)> {
    let file = path::absolute(file).ok()?;
    let folder = file.ancestors().skip(1).find(|folder| folder.is_dir())?;
    let real_folder = folder.canonicalize().ok()?;
    let real_file = real_folder.join(file.strip_prefix(folder).ok()?);
    Some((real_folder, real_file))
}
