//! Saves a still, or renders the film.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread;

use eframe::egui::Context;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::base::error::Result;
use crate::eval::CameraState;
use crate::film::Film;
use crate::output::{OutputKind, SequencePattern};
use crate::render::Backend;
use crate::scene::Scene;

#[derive(Clone, Copy)]
pub enum RenderRequest {
    Still {
        t: f64,
        /// The free camera, if that is in use.
        camera: Option<CameraState>,
    },
    Film,
}

/// What the window's thread and the rendering thread share.
#[derive(Default)]
struct JobState {
    is_cancelled: AtomicBool,
    percent_done: AtomicU32,
}

struct Job {
    state: Arc<JobState>,
    /// Gives one message for the status line, when the job has ended.
    outcome: Receiver<Result<String>>,
}

/// Writes one file at a time.
pub struct RenderWorker {
    /// The film's file, as it is typed. Stills go beside it.
    pub film_path: String,
    job: Option<Job>,
    /// While this is set, a signal ends the program at once, with status 1.
    is_idle: Arc<AtomicBool>,
    was_signalled: Arc<AtomicBool>,
}

impl RenderWorker {
    pub fn new() -> Self {
        Self {
            film_path: String::new(),
            job: None,
            is_idle: Arc::new(AtomicBool::new(true)),
            was_signalled: Arc::default(),
        }
    }

    /// From now on, Ctrl-C or SIGTERM during a job only sets `was_signalled`, so that the job can clear up.
    pub fn catch_signals(&self) {
        for signal in [SIGINT, SIGTERM] {
            // Without a handler a signal still ends the program, so a failure to set one is not worth stopping for.
            _ = flag::register_conditional_shutdown(signal, 1, Arc::clone(&self.is_idle));
            _ = flag::register(signal, Arc::clone(&self.was_signalled));
        }
    }

    pub fn was_signalled(&self) -> bool {
        self.was_signalled.load(Ordering::Relaxed)
    }

    /// Does nothing while another file is being written.
    pub fn start(&mut self, request: RenderRequest, scene: &Arc<Scene>, backend: Backend, context: &Context) {
        if self.job.is_some() {
            return;
        }
        let state = Arc::<JobState>::default();
        let (sender, outcome) = mpsc::channel();
        self.is_idle.store(false, Ordering::Relaxed);
        self.job = Some(Job { state: Arc::clone(&state), outcome });

        let path = self.path_for(request);
        let scene = Arc::clone(scene);
        let context = context.clone();
        thread::spawn(move || {
            let film = match request {
                RenderRequest::Still { t, camera } => Film::new(&scene).at(t).camera(camera),
                RenderRequest::Film => Film::new(&scene),
            };
            // Sending fails only if the window has gone, and then nobody wants the outcome.
            _ = sender.send(write(film.backend(backend), &path, &state, &context));
            context.request_repaint();
        });
    }

    /// From 0 to 1, while a file is being written.
    pub fn progress(&self) -> Option<f32> {
        let job = self.job.as_ref()?;
        Some(job.state.percent_done.load(Ordering::Relaxed) as f32 / 100.0)
    }

    pub fn cancel(&self) {
        if let Some(job) = &self.job {
            job.state.is_cancelled.store(true, Ordering::Relaxed);
        }
    }

    /// What came of the job, once, when it has ended.
    pub fn poll(&mut self) -> Option<Result<String>> {
        let outcome = match self.job.as_ref()?.outcome.try_recv() {
            Ok(outcome) => Some(outcome),
            Err(TryRecvError::Empty) => return None,
            // The rendering thread has panicked.
            Err(TryRecvError::Disconnected) => None,
        };
        self.job = None;
        self.is_idle.store(true, Ordering::Relaxed);
        outcome
    }

    fn path_for(&self, request: RenderRequest) -> PathBuf {
        let film_path = Path::new(self.film_path.trim());
        let RenderRequest::Still { t, .. } = request else { return film_path.to_owned() };
        let stem = film_path.file_stem().unwrap_or_default().to_string_lossy();
        let mut name = format!("{stem}-t{t:.3}.png");
        if SequencePattern::parse(Path::new(&name), true).is_some() {
            name = name.replace('%', "");
        }
        film_path.with_file_name(name)
    }
}

/// Closing the window waits for the job to clear up after itself.
impl Drop for RenderWorker {
    fn drop(&mut self) {
        self.cancel();
        if let Some(job) = &self.job {
            _ = job.outcome.recv();
        }
        self.is_idle.store(true, Ordering::Relaxed);
    }
}

/// Gives the message for the status line.
fn write<'a>(film: Film<'a>, path: &Path, state: &'a JobState, context: &'a Context) -> Result<String> {
    // The window chooses the names of stills, and fills in that of an mp4.
    for (extension, kind) in [("png", OutputKind::Png), ("mp4", OutputKind::Mp4)] {
        if path.extension().is_some_and(|given| given == extension) {
            kind.check_replaceable(path)?;
        }
    }
    let on_progress = |share: f64| {
        let percent = (share * 100.0) as u32;
        if state.percent_done.swap(percent, Ordering::Relaxed) != percent {
            context.request_repaint();
        }
    };
    let summary = film.cancel_on(&state.is_cancelled).on_progress(on_progress).write(path)?;
    let mut sentences = vec![format!("Wrote {}", path.display())];
    sentences.extend_from_slice(summary.notes());
    Ok(sentences.join("; "))
}
