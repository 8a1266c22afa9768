//! Saves a still or renders the film on another thread, so that the window stays alive.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::mpsc::{self, Receiver};

use eframe::egui;
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::base::error::Result;
use crate::eval::CameraState;
use crate::film::Film;
use crate::render::Backend;
use crate::scene::Scene;

pub enum Wanted {
    /// From the free camera, if that is in use.
    Still {
        t: f64,
        shot: Option<CameraState>,
    },
    Film,
}

#[derive(Default)]
struct Shared {
    cancelled: AtomicBool,
    /// In hundredths.
    progress: AtomicU32,
}

struct Running {
    shared: Arc<Shared>,
    outcome: Receiver<Result<String>>,
}

pub struct Export {
    /// The film's file, as it is typed. Stills go beside it.
    pub path: String,
    running: Option<Running>,
    /// While this is set, a signal ends the program as usual.
    idle: Arc<AtomicBool>,
    signalled: Arc<AtomicBool>,
}

impl Export {
    pub fn new() -> Self {
        Self { path: String::new(), running: None, idle: Arc::new(true.into()), signalled: Arc::default() }
    }

    pub fn catch_signals(&self) {
        for signal in [SIGINT, SIGTERM] {
            // Without a handler a signal still ends the program, so a failure to set one is not worth stopping for.
            _ = signal_hook::flag::register_conditional_default(signal, Arc::clone(&self.idle));
            _ = signal_hook::flag::register(signal, Arc::clone(&self.signalled));
        }
    }

    pub fn was_signalled(&self) -> bool {
        self.signalled.load(Ordering::Relaxed)
    }

    fn path_for(&self, wanted: &Wanted) -> PathBuf {
        let film = Path::new(self.path.trim());
        let Wanted::Still { t, .. } = wanted else { return film.to_owned() };
        // A `%d` that is left in the name would make the still a sequence.
        let stem = film.file_stem().unwrap_or_default().to_string_lossy().replace('%', "");
        film.with_file_name(format!("{stem}-t{t:.3}.png"))
    }

    /// Does nothing while another file is being written.
    pub fn start(&mut self, wanted: Wanted, scene: &Arc<Scene>, backend: Backend, context: &egui::Context) {
        if self.running.is_some() {
            return;
        }
        let (shared, (sender, outcome)) = (Arc::<Shared>::default(), mpsc::channel());
        self.idle.store(false, Ordering::Relaxed);
        self.running = Some(Running { shared: Arc::clone(&shared), outcome });
        let (path, scene, context) = (self.path_for(&wanted), Arc::clone(scene), context.clone());
        std::thread::spawn(move || {
            let film = Film::new(&scene).backend(backend).cancel_on(&shared.cancelled).on_progress(|share| {
                let hundredths = (share * 100.0) as u32;
                if shared.progress.swap(hundredths, Ordering::Relaxed) != hundredths {
                    context.request_repaint();
                }
            });
            let film = match wanted {
                Wanted::Still { t, shot } => film.at(t).shot(shot),
                Wanted::Film => film,
            };
            let words =
                |notes: &[String]| [&[format!("Wrote {}", path.display())], notes].concat().join("; ");
            _ = sender.send(film.write(&path).map(|summary| words(summary.notes())));
            context.request_repaint();
        });
    }

    /// From 0 to 1, while a file is being written.
    pub fn progress(&self) -> Option<f32> {
        self.running.as_ref().map(|running| running.shared.progress.load(Ordering::Relaxed) as f32 / 100.0)
    }

    pub fn cancel(&self) {
        self.running.iter().for_each(|running| running.shared.cancelled.store(true, Ordering::Relaxed));
    }

    /// What came of the work, once, when it has ended.
    pub fn outcome(&mut self) -> Option<Result<String>> {
        let outcome = match self.running.as_ref()?.outcome.try_recv() {
            Err(mpsc::TryRecvError::Empty) => return None,
            outcome => outcome.ok(),
        };
        self.running = None;
        self.idle.store(true, Ordering::Relaxed);
        outcome
    }
}

/// Closing the window waits for the work to clear up after itself.
impl Drop for Export {
    fn drop(&mut self) {
        self.cancel();
        self.running.iter().for_each(|running| _ = running.outcome.recv());
        self.idle.store(true, Ordering::Relaxed);
    }
}
