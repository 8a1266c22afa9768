//! Runs a job through the encoders that can write to the disk or to memory. Each gives the summary's words for its encoding.

use super::pipeline::RenderJob;
use crate::base::error::Result;
use crate::output::{CellSink, ColourHistogram, Destination, FilmSpec, GifSink};
use crate::sound::Pcm;

const DEFAULT_CRF: u8 = 20;
const DRAFT_CRF: u8 = 26;
/// Counting a GIF's colours takes about this fraction of its time.
const HISTOGRAM_FRACTION: f64 = 0.25;

impl<'a> RenderJob<'a> {
    /// Draws the film twice: once to count its colours, and once to write it with their palette.
    pub fn write_gif(&self, spec: FilmSpec, destination: Destination) -> Result<String> {
        let mut histogram = ColourHistogram::new(spec);
        RenderJob { progress: 0.0..HISTOGRAM_FRACTION, ..*self }.run(&mut histogram)?;
        let mut sink = GifSink::start(spec, histogram, destination)?;
        RenderJob { progress: HISTOGRAM_FRACTION..1.0, ..*self }.run(&mut sink)?;
        Ok("GIF".into())
    }

    /// `spec` must [suit](CellSink::suits) the encoder.
    pub fn write_cells(&self, spec: FilmSpec, destination: Destination) -> Result<String> {
        self.run(&mut CellSink::start(
            spec,
            self.times.frames.start,
            self.crf(),
            self.sound(),
            destination,
        )?)?;
        Ok("built-in H.264 for enlarged pixels".into())
    }

    pub fn crf(&self) -> u8 {
        self.film.crf.unwrap_or(if self.film.scene.style.is_draft { DRAFT_CRF } else { DEFAULT_CRF })
    }

    /// The sound that goes with the job's frames. `None` in a silent film.
    pub fn sound(&self) -> Option<Pcm<'a>> {
        let scene = self.film.scene;
        scene.has_sound().then(|| scene.soundtrack.pcm(self.times.samples()))
    }
}
