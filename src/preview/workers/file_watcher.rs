//! Notices when any of a scene's files is saved.
//!
//! It watches folders, not files: an editor that saves by renaming replaces the file, and a watch on the old one
//! would never fire again. This also sees a missing file appear.

use std::collections::BTreeSet;
use std::path::{self, Path, PathBuf};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

pub struct FileWatcher<W = RecommendedWatcher> {
    watcher: notify::Result<W>,
    /// Each has exactly one watch. On Windows and macOS, notify would never release a second.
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
}

impl<W: Watcher> FileWatcher<W> {
    pub fn is_empty(&self) -> bool {
        self.folders.is_empty()
    }

    /// Watches just these files, and the targets of any that are links. Says whether any of their folders is new.
    pub fn watch(&mut self, files: &[PathBuf]) -> Result<bool, String> {
        let mut wanted = BTreeSet::new();
        self.files.clear();
        let link_targets = files.iter().filter_map(|file| file.canonicalize().ok());
        for file in files.iter().cloned().chain(link_targets) {
            if let Some((folder, file)) = nearest_folder(&file) {
                wanted.insert(folder);
                self.files.push(lower_case(&file));
            }
        }

        let watcher = self.watcher.as_mut().map_err(|cause| cause.to_string())?;
        for folder in self.folders.extract_if(.., |folder| !wanted.contains(folder)) {
            // This fails for a folder that was deleted, which has no watch left to remove.
            _ = watcher.unwatch(&folder);
        }
        let mut outcome = Ok(false);
        for folder in &wanted - &self.folders {
            match watcher.watch(&folder, RecursiveMode::NonRecursive) {
                Ok(()) => {
                    self.folders.insert(folder);
                    outcome = outcome.and(Ok(true));
                }
                Err(cause) => outcome = Err(cause.to_string()),
            }
        }
        outcome
    }

    /// Replaces each watch, since a folder that was deleted and made again has lost its own. A save meanwhile goes
    /// unnoticed, so a load must follow.
    pub fn renew(&mut self) {
        let Ok(watcher) = &mut self.watcher else { return };
        self.folders.retain(|folder| {
            _ = watcher.unwatch(folder);
            watcher.watch(folder, RecursiveMode::NonRecursive).is_ok()
        });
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

#[cfg(test)]
mod tests {
    use std::fs;

    use notify::{Config, EventHandler, WatcherKind};

    use super::*;

    /// Keeps a handle for each call of `watch`, and releases only one for each `unwatch`.
    #[derive(Default)]
    struct Handles {
        open: Vec<PathBuf>,
        opened: usize,
    }

    impl Watcher for Handles {
        fn new<F: EventHandler>(_: F, _: Config) -> notify::Result<Self> {
            Ok(Self::default())
        }

        fn watch(&mut self, path: &Path, _: RecursiveMode) -> notify::Result<()> {
            self.open.push(path.to_owned());
            self.opened += 1;
            Ok(())
        }

        fn unwatch(&mut self, path: &Path) -> notify::Result<()> {
            let index =
                self.open.iter().position(|open| open == path).ok_or_else(notify::Error::watch_not_found)?;
            self.open.remove(index);
            Ok(())
        }

        fn kind() -> WatcherKind {
            WatcherKind::NullWatcher
        }
    }

    #[test]
    fn each_folder_has_one_handle_however_often_the_scene_loads() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("art")).unwrap();
        let files = ["scene.json", "walk.json", "art/skin.png"].map(|name| folder.path().join(name));
        let mut watcher =
            FileWatcher { watcher: Ok(Handles::default()), folders: BTreeSet::new(), files: Vec::new() };
        let counts = |watcher: &FileWatcher<Handles>| {
            let handles = watcher.watcher.as_ref().unwrap();
            (handles.open.len(), handles.opened)
        };

        assert_eq!(watcher.watch(&files), Ok(true));
        assert_eq!(watcher.watch(&files), Ok(false));
        assert_eq!(counts(&watcher), (2, 2));
        watcher.renew();
        assert_eq!(counts(&watcher), (2, 4));
        assert_eq!(watcher.watch(&files[..2]), Ok(false));
        assert_eq!(counts(&watcher), (1, 4));
    }
}
