//! Loads the scene, and loads it again whenever one of its files is saved, edited or replaced.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};
use std::{mem, thread};

use eframe::egui::Context;

use super::file_watcher::FileWatcher;
use crate::base::error::Result;
use crate::compile::{InputKind, Loader, ReloadCache, UnsavedEdits};
use crate::document::Kind;
use crate::scene::Scene;

/// One save is several events, so loading waits for this much quiet, but no longer than `LONGEST_WAIT`.
const QUIET: Duration = Duration::from_millis(15);
const LONGEST_WAIT: Duration = Duration::from_millis(250);

/// What came of one load.
pub struct Loaded {
    /// The files that are open.
    pub paths: Vec<PathBuf>,
    pub scene: Result<Scene>,
    /// Why saves will go unnoticed, if they will.
    pub watch_error: Option<String>,
    /// An edit in the window asked for this load.
    pub is_for_edit: bool,
}

enum Message {
    /// These paths have changed on disk. With none, anything may have.
    Changed(Vec<PathBuf>),
    Dropped(Vec<PathBuf>),
    Edited(UnsavedEdits),
    Stop,
}

/// The window's end of the loading thread. Dropping it ends the thread.
pub struct ReloadWorker {
    messages: Sender<Message>,
    results: Receiver<Loaded>,
}

impl ReloadWorker {
    pub fn start(loader: Loader, paths: Vec<PathBuf>, context: Context) -> Self {
        let (messages, inbox) = mpsc::channel();
        let (outbox, results) = mpsc::channel();
        let events = messages.clone();
        let watcher = FileWatcher::new(move |paths| send(&events, Message::Changed(paths)));
        let reloader = Reloader {
            loader,
            cache: ReloadCache::default(),
            paths,
            watcher,
            inbox,
            has_new_edits: false,
            has_disk_changed: false,
        };
        thread::spawn(move || reloader.run(&outbox, &context));
        Self { messages, results }
    }

    pub fn open_dropped(&self, paths: Vec<PathBuf>) {
        send(&self.messages, Message::Dropped(paths));
    }

    /// Loads these in place of their files from now on.
    pub fn set_unsaved_edits(&self, edits: UnsavedEdits) {
        send(&self.messages, Message::Edited(edits));
    }

    pub fn reload_now(&self) {
        send(&self.messages, Message::Changed(Vec::new()));
    }

    /// The oldest load that has finished and has not been taken.
    pub fn poll(&self) -> Option<Loaded> {
        self.results.try_recv().ok()
    }
}

impl Drop for ReloadWorker {
    fn drop(&mut self) {
        send(&self.messages, Message::Stop);
    }
}

/// Sending fails only when the other end has gone, and then nobody wants the value.
fn send<T>(sender: &Sender<T>, value: T) {
    _ = sender.send(value);
}

/// The window has closed.
struct Stopped;

/// All that the loading thread keeps between loads.
struct Reloader {
    loader: Loader,
    cache: ReloadCache,
    paths: Vec<PathBuf>,
    watcher: FileWatcher,
    inbox: Receiver<Message>,
    /// The window has sent edits since the last load.
    has_new_edits: bool,
    /// A watched file or folder has changed since the last load.
    has_disk_changed: bool,
}

impl Reloader {
    fn run(mut self, outbox: &Sender<Loaded>, context: &Context) {
        loop {
            if !self.paths.is_empty() {
                send(outbox, self.load_and_watch());
                context.request_repaint();
            }
            if self.wait_for_change().is_err() {
                return;
            }
        }
    }

    /// Sets `sought` to the files that were looked for.
    fn load(&mut self, sought: &mut Vec<PathBuf>) -> Result<Scene> {
        self.loader.reload(&self.paths, &mut self.cache, sought)
    }

    fn load_and_watch(&mut self) -> Loaded {
        let mut sought = self.paths.clone();
        if mem::take(&mut self.has_disk_changed) {
            self.watcher.renew();
        }
        if self.watcher.is_empty() {
            // Most scenes have all their files in these folders, and so need no second load. A failure recurs below.
            _ = self.watcher.watch(&sought);
        }
        let mut scene = self.load(&mut sought);
        let mut has_new_folder = self.watcher.watch(&sought);
        // A save in a folder that was not yet watched would have been missed.
        if has_new_folder == Ok(true) {
            scene = self.load(&mut sought);
            has_new_folder = self.watcher.watch(&sought);
        }
        Loaded {
            paths: self.paths.clone(),
            scene,
            watch_error: has_new_folder.err(),
            is_for_edit: mem::take(&mut self.has_new_edits),
        }
    }

    /// Waits for a message that calls for a load, and then for the messages that follow close behind it.
    fn wait_for_change(&mut self) -> Result<(), Stopped> {
        loop {
            let message = self.inbox.recv().map_err(|_| Stopped)?;
            if self.handle(message)? {
                break;
            }
        }
        let first_change = Instant::now();
        // A drag has no quiet to wait for.
        while let Ok(message) =
            self.inbox.recv_timeout(if self.has_new_edits { Duration::ZERO } else { QUIET })
        {
            self.handle(message)?;
            if first_change.elapsed() > LONGEST_WAIT {
                break;
            }
        }
        Ok(())
    }

    /// Says whether the message calls for a load.
    fn handle(&mut self, message: Message) -> Result<bool, Stopped> {
        match message {
            Message::Changed(paths) => {
                let is_affected =
                    paths.is_empty() || paths.iter().any(|path| self.watcher.is_affected_by(path));
                self.has_disk_changed |= is_affected;
                Ok(is_affected)
            }
            Message::Dropped(paths) => {
                self.paths = paths_after_drop(&self.paths, paths);
                Ok(true)
            }
            Message::Edited(edits) => {
                self.loader = self.loader.clone().unsaved_edits(edits);
                self.has_new_edits = true;
                Ok(true)
            }
            Message::Stop => Err(Stopped),
        }
    }
}

/// A dropped model, skeleton, motion or image joins the separate files that are open, in place of any of its kind. A
/// camera can join a whole scene too. Anything else starts afresh.
fn paths_after_drop(open: &[PathBuf], dropped: Vec<PathBuf>) -> Vec<PathBuf> {
    const SCENE: Option<InputKind> = Some(InputKind::Document(Kind::Scene));
    const CAMERA: Option<InputKind> = Some(InputKind::Document(Kind::Camera));
    let open_kinds: Vec<_> = open.iter().map(|path| InputKind::of_file(path)).collect();
    let dropped_kinds: Vec<_> = dropped.iter().map(|path| InputKind::of_file(path)).collect();
    let are_all_cameras = dropped_kinds.iter().all(|&kind| kind == CAMERA);
    if dropped_kinds.contains(&SCENE) || (open_kinds.contains(&SCENE) && !are_all_cameras) {
        return dropped;
    }
    let mut paths = Vec::new();
    for (path, kind) in open.iter().zip(open_kinds) {
        if kind.is_some() && !dropped_kinds.contains(&kind) && !dropped.contains(path) {
            paths.push(path.clone());
        }
    }
    paths.extend(dropped);
    paths
}
