//! Watches the film, and says what is wrong with it.
//!
//! Each check would rather miss a fault than cry wolf, so its thresholds are set where a person would notice.

mod blank;
mod excuses;
mod facing;
mod footwork;
mod inside;
mod keys;
mod notes;
mod shells;
mod sight;
mod stretch;
mod viewing;
mod walls;

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use notes::Note;
use viewing::Viewing;

use crate::base::diagnostic::{Diagnostics, Fault, Report, listed_in_full, nearest, quoted};
use crate::base::error::{Error, Result};
use crate::scene::Scene;

/// What watching a scene's film has found.
///
/// ```
/// let review = rigreel::Scene::load("scenes/walk.json")?.review();
/// assert_eq!(review.diagnostics().iter().len(), 0);
/// assert!(review.shots()[0].share(0) > 0.01);
/// # Ok::<(), rigreel::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Review {
    diagnostics: Diagnostics,
    shots: Vec<ShotSummary>,
}

/// The film from one cut to the next.
#[derive(Clone, Debug)]
pub struct ShotSummary {
    span: Range<f64>,
    /// For each actor.
    shares: Vec<f64>,
}

impl ShotSummary {
    /// In seconds.
    pub fn span(&self) -> Range<f64> {
        self.span.clone()
    }

    /// How much of the picture the actor of this number covers on average, from 0 to 1.
    pub fn share(&self, actor: usize) -> f64 {
        self.shares.get(actor).copied().unwrap_or(0.0)
    }
}

impl Scene {
    /// Draws a sample of the frames, and looks for faults such as an actor out of sight or feet that slide.
    pub fn review(&self) -> Review {
        self.review_until(&AtomicBool::new(false))
    }

    /// Once `stop` is set it returns soon, with a result that means nothing.
    pub(crate) fn review_until(&self, stop: &AtomicBool) -> Review {
        let viewing = Viewing::new(self, stop);
        let checks: [&dyn Fn() -> Vec<Note>; 8] = [
            &|| sight::check(&viewing),
            &|| blank::check(&viewing),
            &|| inside::check(&viewing),
            &|| walls::check(&viewing),
            &|| facing::check(&viewing),
            &|| footwork::check(&viewing),
            &|| keys::check(self),
            &|| stretch::check(&viewing),
        ];
        let mut report = Report::after(self.diagnostics().clone());
        for check in checks.into_iter().take_while(|_| !stop.load(Ordering::Relaxed)) {
            check().into_iter().for_each(|note| note.add_to(&mut report, self));
        }
        Review { diagnostics: report.finish(), shots: viewing.shots() }
    }
}

impl Review {
    /// Those from loading, and a note for each fault that the scene does not `allow`.
    pub fn diagnostics(&self) -> &Diagnostics {
        &self.diagnostics
    }

    /// In order. There is at least one.
    pub fn shots(&self) -> &[ShotSummary] {
        &self.shots
    }

    /// Makes the faults with this code errors. `all` stands for every fault's code.
    pub fn deny(mut self, code: &str) -> Result<Self> {
        let code = code.trim().to_ascii_lowercase().replace('_', "-");
        let codes: Vec<_> = Fault::CODES.iter().map(|&(code, _)| code).collect();
        if code != "all" && !codes.contains(&code.as_str()) {
            let advice = nearest(&code, codes.iter().copied()).map_or_else(
                || {
                    format!(
                        "give `all` or one of {}; to fail on warnings, use `--strict`",
                        listed_in_full(codes.iter().copied())
                    )
                },
                |meant| format!("did you mean {}?", quoted(meant)),
            );
            return Err(Error::usage(format!(
                "{} is not a code that can be denied; {advice}",
                quoted(&code)
            )));
        }
        self.diagnostics.make_errors(|own| own == code || code == "all" && codes.contains(&own));
        Ok(self)
    }
}
