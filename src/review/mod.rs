//! Draws a sample of a film's frames, and says what is wrong with the film.
//!
//! Each check is one file or folder, named for the code that it reports, and one line of [`CHECKS`]. Checks that follow the same
//! data share a folder and a line. A check would rather miss a fault than report a false one, so its thresholds are
//! set where a person would notice.

mod actors_collide;
mod blank_frame;
mod camera_inside;
mod crosses_line;
mod cut_off;
mod face_hidden;
mod finding;
mod floors;
mod footwork;
mod frustum;
mod heads;
mod inside_out;
mod jump_cut;
mod keys;
mod neck_twist;
mod never_seen;
mod out_of_reach;
mod people;
mod phrases;
mod pose_pop;
mod posture;
mod remedies;
mod rig_key;
mod samples;
mod script_advice;
mod seeing_advice;
mod skin_stretch;
mod statistics;
mod through_wall;
mod why_unseen;

use std::ops::Range;
use std::sync::atomic::AtomicBool;

use self::finding::FaultFinding;
use self::samples::SampledFilm;
use crate::base::diagnostic::{Diagnostics, Fault, Report, listed_in_full, nearest, quoted};
use crate::base::error::{Error, Result};
use crate::scene::Scene;

type Check = fn(&SampledFilm) -> Vec<FaultFinding>;

/// Findings are sorted by their places, and this order breaks the ties.
const CHECKS: &[Check] = &[
    never_seen::check,
    blank_frame::check,
    camera_inside::check,
    through_wall::check,
    inside_out::check,
    footwork::check,
    keys::check,
    skin_stretch::check,
    out_of_reach::check,
    actors_collide::check,
    neck_twist::check,
    pose_pop::check,
    cut_off::check,
    face_hidden::check,
    crosses_line::check,
    jump_cut::check,
];

impl Scene {
    /// Draws a sample of the frames, and looks for faults such as an actor out of sight or feet that slide.
    pub fn review(&self) -> Review {
        self.review_until(&AtomicBool::new(false))
    }

    /// Once `stop` is set, this returns soon with a result that means nothing.
    pub(crate) fn review_until(&self, stop: &AtomicBool) -> Review {
        let film = SampledFilm::new(self, stop);
        let mut report = Report::extending(self.diagnostics().clone());
        for check in CHECKS {
            if film.is_stopped() {
                break;
            }
            for mut finding in check(&film) {
                script_advice::apply(self, &mut finding);
                finding.add_unless_allowed(&mut report, self);
            }
        }
        Review { diagnostics: report.finish(), shots: film.shot_summaries() }
    }
}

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

impl Review {
    /// The diagnostics from loading, and a note for each fault that the scene does not `allow`.
    pub fn diagnostics(&self) -> &Diagnostics {
        &self.diagnostics
    }

    /// The film's shots, in order. There is at least one.
    pub fn shots(&self) -> &[ShotSummary] {
        &self.shots
    }

    /// Makes the faults with this code errors. `all` stands for every fault's code.
    pub fn deny(mut self, code: &str) -> Result<Self> {
        let code = code.trim().to_ascii_lowercase().replace('_', "-");
        if code == "all" {
            self.diagnostics.make_errors(is_fault_code);
        } else if is_fault_code(&code) {
            self.diagnostics.make_errors(|other| other == code);
        } else {
            return Err(cannot_deny(&code));
        }
        Ok(self)
    }
}

fn fault_codes() -> impl Iterator<Item = &'static str> + Clone {
    Fault::CODES.iter().map(|&(code, _)| code)
}

fn is_fault_code(code: &str) -> bool {
    fault_codes().any(|known| known == code)
}

fn cannot_deny(code: &str) -> Error {
    let advice = match nearest(code, fault_codes()) {
        Some(meant) => format!("did you mean {}?", quoted(meant)),
        None => format!(
            "give `all` or one of {}; to fail on warnings, use `--strict`",
            listed_in_full(fault_codes())
        ),
    };
    Error::usage(format!("{} is not a code that can be denied; {advice}", quoted(code)))
}

/// The film from one cut to the next.
#[derive(Clone, Debug)]
pub struct ShotSummary {
    span: Range<f64>,
    /// Each actor's mean share of the picture.
    shares: Vec<f64>,
}

impl ShotSummary {
    /// The shot's start and end, in seconds.
    pub fn span(&self) -> Range<f64> {
        self.span.clone()
    }

    /// How much of the picture the actor of this number covers on average, from 0 to 1.
    pub fn share(&self, actor: usize) -> f64 {
        self.shares.get(actor).copied().unwrap_or(0.0)
    }
}
