//! Loads the scene, and loads it again whenever one of its files is saved, edited or replaced.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};
use std::{mem, thread};

use eframe::egui::Context;

use super::file_watcher::FileWatcher;
use crate::base::content_hash::Fingerprint;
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
    /// The window itself asked for this load, or caused it by saving.
    pub is_for_edit: bool,
    /// How many of the window's requests it answers.
    requests: u64,
}

enum Message {
    /// These paths have changed on disk. With none, anything may have.
    Changed(Vec<PathBuf>),
    Dropped(Vec<PathBuf>),
    Request(Request),
    Stop,
}

/// A change that the window may have to wait for.
enum Request {
    Open(Vec<PathBuf>),
    Edit(UnsavedEdits),
    BindAllClips(bool),
}

/// The window's end of the loading thread. Dropping it ends the thread.
pub struct ReloadWorker {
    messages: Sender<Message>,
    results: Receiver<Loaded>,
    /// How many requests have been sent, and how many have been answered by a load that was taken.
    requested: u64,
    answered: u64,
    /// A load that answers fewer requests than this is of files that are no longer open.
    opened: u64,
    binds_all_clips: bool,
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
            requests: 0,
            last_fingerprint: None,
        };
        thread::spawn(move || reloader.run(&outbox, &context));
        Self { messages, results, requested: 0, answered: 0, opened: 0, binds_all_clips: false }
    }

    pub fn open_dropped(&self, paths: Vec<PathBuf>) {
        send(&self.messages, Message::Dropped(paths));
    }

    pub fn open(&mut self, paths: Vec<PathBuf>) {
        self.request(Request::Open(paths));
        self.opened = self.requested;
    }

    /// Loads these in place of their files from now on.
    pub fn set_unsaved_edits(&mut self, edits: UnsavedEdits) {
        self.request(Request::Edit(edits));
    }

    /// Whether loads bind the clips that are not played too. That is slower, so it is on only while one is browsed.
    pub fn bind_all_clips(&mut self, is_on: bool) {
        if mem::replace(&mut self.binds_all_clips, is_on) != is_on {
            self.request(Request::BindAllClips(is_on));
        }
    }

    pub fn reload_now(&self) {
        send(&self.messages, Message::Changed(Vec::new()));
    }

    /// The oldest load that has finished and has not been taken.
    pub fn poll(&mut self) -> Option<Loaded> {
        let loaded = self.results.try_iter().find(|loaded| loaded.requests >= self.opened)?;
        self.answered = loaded.requests;
        Some(loaded)
    }

    /// As `poll`, but waits until the deadline. `None` at once if every request has been answered.
    pub fn wait(&mut self, deadline: Instant) -> Option<Loaded> {
        while self.is_behind() {
            let loaded =
                self.results.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok()?;
            if loaded.requests >= self.opened {
                self.answered = loaded.requests;
                return Some(loaded);
            }
        }
        None
    }

    pub fn is_behind(&self) -> bool {
        self.answered < self.requested
    }

    fn request(&mut self, request: Request) {
        self.requested += 1;
        send(&self.messages, Message::Request(request));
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
    requests: u64,
    /// That of the last load, if it succeeded.
    last_fingerprint: Option<Fingerprint>,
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
        // A save of the window's own edits gives the scene that it shows already.
        let fingerprint = scene.as_ref().ok().map(|scene| scene.fingerprint);
        let is_unchanged =
            mem::replace(&mut self.last_fingerprint, fingerprint) == fingerprint && fingerprint.is_some();
        Loaded {
            requests: self.requests,
            paths: self.paths.clone(),
            scene,
            watch_error: has_new_folder.err(),
            is_for_edit: mem::take(&mut self.has_new_edits) || is_unchanged,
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
            Message::Request(request) => {
                let loader = mem::take(&mut self.loader);
                self.loader = match request {
                    Request::Open(paths) => {
                        self.paths = paths;
                        loader.without_clip()
                    }
                    Request::Edit(edits) => loader.unsaved_edits(edits),
                    Request::BindAllClips(is_on) => loader.measure_clips(is_on),
                };
                self.requests += 1;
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
