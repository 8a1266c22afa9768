//! Loads the scene on a thread of its own, again whenever one of its files changes.
//!
//! It watches folders, not files: an editor that saves by renaming replaces the file, and a watch on the old one
//! would never fire again. This also sees a missing file appear.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use eframe::egui;
use notify::{RecursiveMode, Watcher};

use crate::base::error::Result;
use crate::compile::{Loader, Role, UnsavedEdits};
use crate::document::Kind;
use crate::scene::Scene;

/// One save is several events, so loading waits for this much quiet, but no longer than `LONGEST_WAIT`.
const QUIET: Duration = Duration::from_millis(15);
const LONGEST_WAIT: Duration = Duration::from_millis(250);

pub struct Loaded {
    pub paths: Vec<PathBuf>,
    pub scene: Result<Scene>,
    /// Why saves will go unnoticed, if they will.
    pub unwatched: Option<String>,
    /// Only the window's own edits have changed it.
    pub is_edit: bool,
}

enum Message {
    /// These paths changed. With none, anything may have.
    Changed(Vec<PathBuf>),
    Dropped(Vec<PathBuf>),
    Edited(UnsavedEdits),
    Stop,
}

pub struct Source {
    messages: Sender<Message>,
    results: Receiver<Loaded>,
}

impl Source {
    pub fn open(loader: Loader, paths: Vec<PathBuf>, context: egui::Context) -> Self {
        let ((messages, inbox), (outbox, results)) = (mpsc::channel(), mpsc::channel());
        let events = messages.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| match event {
            // Reading the files is an event too.
            Ok(event) if event.kind.is_access() => {}
            event => _ = events.send(Message::Changed(event.map_or(Vec::new(), |event| event.paths))),
        });
        let mut worker = Worker {
            loader,
            paths,
            watcher,
            inbox,
            folders: BTreeSet::new(),
            files: Vec::new(),
            is_edit: false,
        };
        std::thread::spawn(move || {
            loop {
                if !worker.paths.is_empty() {
                    _ = outbox.send(worker.load());
                    context.request_repaint();
                }
                if worker.wait_for_change().is_none() {
                    return;
                }
            }
        });
        Self { messages, results }
    }

    pub fn drop_files(&self, paths: Vec<PathBuf>) {
        _ = self.messages.send(Message::Dropped(paths));
    }

    /// Loads these in place of their files from now on.
    pub fn show_drafts(&self, drafts: UnsavedEdits) {
        _ = self.messages.send(Message::Edited(drafts));
    }

    pub fn reload(&self) {
        _ = self.messages.send(Message::Changed(Vec::new()));
    }

    /// The loads that have finished since the last call.
    pub fn results(&self) -> Vec<Loaded> {
        self.results.try_iter().collect()
    }
}

impl Drop for Source {
    fn drop(&mut self) {
        _ = self.messages.send(Message::Stop);
    }
}

struct Worker {
    loader: Loader,
    paths: Vec<PathBuf>,
    watcher: notify::Result<notify::RecommendedWatcher>,
    inbox: Receiver<Message>,
    folders: BTreeSet<PathBuf>,
    /// As `folded` gives them.
    files: Vec<PathBuf>,
    is_edit: bool,
}

/// A scene may name a file in the wrong letter case.
fn folded(path: &Path) -> PathBuf {
    path.to_string_lossy().to_lowercase().into()
}

/// The nearest folder above `file` that exists, and `file` by way of it, both as events will name them.
fn anchored(file: &Path) -> Option<(PathBuf, PathBuf)> {
    let file = std::path::absolute(file).ok()?;
    let folder = file.ancestors().skip(1).find(|folder| folder.is_dir())?;
    let real = folder.canonicalize().ok()?;
    Some((real.clone(), real.join(file.strip_prefix(folder).ok()?)))
}

impl Worker {
    fn load(&mut self) -> Loaded {
        let mut sought = self.paths.clone();
        if self.folders.is_empty() {
            _ = self.watch(&sought);
        }
        let mut scene = self.loader.load_noting_files(&self.paths, &mut sought);
        let mut watched = self.watch(&sought);
        // A save in a folder that was not yet watched would have been missed.
        if watched == Ok(true) {
            scene = self.loader.load_noting_files(&self.paths, &mut sought);
            watched = self.watch(&sought);
        }
        Loaded {
            paths: self.paths.clone(),
            scene,
            unwatched: watched.err(),
            is_edit: std::mem::take(&mut self.is_edit),
        }
    }

    /// Watches just these files, and the targets of any that are links. Says whether a folder is new.
    fn watch(&mut self, files: &[PathBuf]) -> Result<bool, String> {
        let targets = files.iter().filter_map(|file| file.canonicalize().ok());
        let (folders, files): (BTreeSet<_>, Vec<_>) =
            files.iter().cloned().chain(targets).filter_map(|f| anchored(&f)).unzip();
        self.files = files.iter().map(|file| folded(file)).collect();
        let old = std::mem::replace(&mut self.folders, folders);
        let watcher = self.watcher.as_mut().map_err(|cause| cause.to_string())?;
        old.difference(&self.folders).for_each(|folder| _ = watcher.unwatch(folder));
        // All of them, since a folder that was deleted and made again has lost its watch.
        for folder in &self.folders {
            watcher.watch(folder, RecursiveMode::NonRecursive).map_err(|cause| cause.to_string())?;
        }
        Ok(!self.folders.is_subset(&old))
    }

    /// `None` once the window has closed.
    fn wait_for_change(&mut self) -> Option<()> {
        let mut changed: Option<Instant> = None;
        loop {
            let message = match changed {
                None => self.inbox.recv().ok()?,
                // A drag has no quiet to wait for.
                Some(first) => {
                    match self.inbox.recv_timeout(if self.is_edit { Duration::ZERO } else { QUIET }) {
                        Ok(message) => {
                            if first.elapsed() > LONGEST_WAIT {
                                return self.matters(message).map(drop);
                            }
                            message
                        }
                        Err(_) => return Some(()),
                    }
                }
            };
            if self.matters(message)? {
                changed.get_or_insert_with(Instant::now);
            }
        }
    }

    fn matters(&mut self, message: Message) -> Option<bool> {
        match message {
            Message::Changed(paths) => {
                let touches = |path: PathBuf| self.files.iter().any(|file| file.starts_with(&path));
                Some(paths.is_empty() || paths.iter().map(|path| folded(path)).any(touches))
            }
            Message::Dropped(paths) => {
                self.paths = merged(&self.paths, paths);
                Some(true)
            }
            Message::Edited(drafts) => {
                (self.loader, self.is_edit) = (self.loader.clone().drafts(drafts), true);
                Some(true)
            }
            Message::Stop => None,
        }
    }
}

/// A dropped part joins the parts that are open, in place of any of its kind. Anything else starts afresh,
/// but for a camera, which a whole scene can take too.
fn merged(open: &[PathBuf], dropped: Vec<PathBuf>) -> Vec<PathBuf> {
    const SCENE: Option<Role> = Some(Role::Part(Kind::Scene));
    let roles: Vec<_> = dropped.iter().map(|path| Role::of_file(path)).collect();
    let open: Vec<_> = open.iter().map(|path| (path, Role::of_file(path))).collect();
    let only_cameras = roles.iter().all(|&role| role == Some(Role::Part(Kind::Camera)));
    let joins = !roles.contains(&SCENE) && (only_cameras || open.iter().all(|&(_, role)| role != SCENE));
    let kept = open
        .into_iter()
        .filter(|(path, role)| joins && role.is_some() && !roles.contains(role) && !dropped.contains(path));
    kept.map(|(path, _)| path.clone()).chain(dropped.iter().cloned()).collect()
}
