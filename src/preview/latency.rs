//! Prints how long each edit takes to show, if `RIGREEL_TIME_EDITS` is set. `benches/drag.py` reads it.

use std::env;
use std::time::Instant;

pub struct LatencyLog {
    is_on: bool,
    pass_began: Instant,
    /// The start of the pass that made the oldest edit that does not yet show.
    edit_began: Option<Instant>,
}

impl LatencyLog {
    pub fn from_environment() -> Self {
        Self {
            is_on: env::var_os("RIGREEL_TIME_EDITS").is_some(),
            pass_began: Instant::now(),
            edit_began: None,
        }
    }

    pub fn start_pass(&mut self) {
        self.pass_began = Instant::now();
    }

    pub fn note_edit(&mut self) {
        self.edit_began.get_or_insert(self.pass_began);
    }

    pub fn end_pass(&mut self, is_picture_behind: bool) {
        if !is_picture_behind
            && let Some(began) = self.edit_began.take()
            && self.is_on
        {
            eprintln!("edit shown after {:.2} ms", 1e3 * began.elapsed().as_secs_f64());
        }
    }
}
