//! Looks for faults in the film, each time that the scene is loaded.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use eframe::egui::Context;
use rayon::ThreadPoolBuilder;

use crate::base::diagnostic::Diagnostic;
use crate::review::Review;
use crate::scene::Scene;

/// The review of one scene. Dropping it stops the work.
#[derive(Default)]
pub struct ReviewWorker {
    stop: Arc<AtomicBool>,
    review: Arc<OnceLock<Review>>,
}

impl ReviewWorker {
    pub fn start(scene: Arc<Scene>, context: Context) -> Self {
        let worker = Self::default();
        let stop = Arc::clone(&worker.stop);
        let review = Arc::clone(&worker.review);
        let work = move || {
            review.get_or_init(|| scene.review_until(&stop));
            context.request_repaint();
        };
        // The review has threads of its own, or the picture would queue behind it.
        match ThreadPoolBuilder::new().num_threads(rayon::current_num_threads().div_ceil(2)).build() {
            Ok(pool) => pool.spawn(work),
            Err(_) => rayon::spawn(work),
        }
        worker
    }

    pub fn is_done(&self) -> bool {
        self.review.get().is_some()
    }

    /// The diagnostics that have a span of the film. There are none until the review is done.
    pub fn faults(&self) -> impl Iterator<Item = &Diagnostic> {
        let diagnostics = self.review.get().into_iter().flat_map(|review| review.diagnostics().iter());
        diagnostics.filter(|diagnostic| diagnostic.span().is_some())
    }
}

impl Drop for ReviewWorker {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
    }
}
