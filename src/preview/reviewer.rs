//! Watches the film for faults in the background, each time it is loaded.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use eframe::egui;

use crate::base::diagnostic::Diagnostic;
use crate::review::Review;
use crate::scene::Scene;

/// Of one scene. Dropping it stops the work.
#[derive(Default)]
pub struct Reviewer {
    stop: Arc<AtomicBool>,
    review: Arc<OnceLock<Review>>,
}

impl Reviewer {
    pub fn start(scene: Arc<Scene>, context: egui::Context) -> Self {
        let reviewer = Self::default();
        let (stop, review) = (Arc::clone(&reviewer.stop), Arc::clone(&reviewer.review));
        // On threads of its own, or the picture would queue behind it.
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads().div_ceil(2)).build();
        let work = move || {
            _ = review.set(scene.review_until(&stop));
            context.request_repaint();
        };
        match pool {
            Ok(pool) => pool.spawn(work),
            Err(_) => rayon::spawn(work),
        }
        reviewer
    }

    pub fn is_done(&self) -> bool {
        self.review.get().is_some()
    }

    /// Each has a span.
    pub fn faults(&self) -> impl Iterator<Item = &Diagnostic> {
        let all = self.review.get().into_iter().flat_map(|review| review.diagnostics().iter());
        all.filter(|diagnostic| diagnostic.span().is_some())
    }
}

impl Drop for Reviewer {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
    }
}
