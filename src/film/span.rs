//! Which moments of a scene are rendered.

use std::ops::Range;

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::scene::Scene;
use crate::sound::sample_at;

#[derive(Clone, Debug)]
pub enum Span {
    Moment(f64),
    Seconds(Range<f64>),
    Frames(Range<u32>),
}

#[derive(Clone)]
pub struct Moments {
    /// The frames' numbers in the whole film. Never empty.
    pub frames: Range<u32>,
    /// For one part of a split film, the frames of all the parts together.
    pub whole: Option<Range<u32>>,
    fps: f64,
    /// The time of the only frame, if that is not on the grid of frames.
    exactly: Option<f64>,
}

impl Moments {
    /// Of the output's `index`th frame.
    pub fn time(&self, index: u32) -> f64 {
        self.exactly.unwrap_or(f64::from(self.frames.start + index) / self.fps)
    }

    /// The sound of neighbouring parts meets exactly.
    pub fn samples(&self) -> Range<i64> {
        let end = self.exactly.map_or(f64::from(self.frames.end) / self.fps, |t| t + 1.0 / self.fps);
        sample_at(self.time(0))..sample_at(end)
    }

    pub fn only(&self, frames: Range<u32>) -> Self {
        Self { frames, ..self.clone() }
    }

    pub fn shard(&self, index: u32, count: u32) -> Result<Self> {
        let length = self.frames.len() as u64;
        if !(1..=count).contains(&index) {
            return Err(Error::usage(format!(
                "there is no shard {index}/{count}: they count from 1 to the second number"
            )));
        }
        if u64::from(count) > length {
            return Err(Error::usage(format!(
                "{count} shards are more than there are frames, which is {length}"
            )));
        }
        let edge = |index: u32| self.frames.start + (length * u64::from(index) / u64::from(count)) as u32;
        Ok(Self { whole: Some(self.frames.clone()), ..self.only(edge(index - 1)..edge(index)) })
    }
}

impl Span {
    pub fn moments(&self, scene: &Scene, notes: &mut Vec<String>) -> Result<Moments> {
        let (fps, count) = (scene.fps(), scene.frame_count());
        // 0.1 s times 30 is a hair over 3, and must still mean frame 3.
        let first_from = |t: f64| (t * fps - 1e-6).ceil() as u32;
        let (frames, asked, overruns) = match *self {
            Self::Moment(t) if t.abs() <= limits::NUMBER => {
                let nearest = ((t * fps).round() as u32).min(u32::MAX - 1);
                return Ok(Moments { frames: nearest..nearest + 1, whole: None, fps, exactly: Some(t) });
            }
            Self::Moment(t) => {
                return Err(Error::usage(format!("the time must be within ±1e9 seconds, not {t}")));
            }
            Self::Seconds(Range { start, end }) => {
                let asked = if end.is_infinite() {
                    format!("from {start} s")
                } else {
                    format!("from {start} s to {end} s")
                };
                let frames = if start < end { first_from(start)..first_from(end) } else { 0..0 };
                (frames, asked, end.is_finite() && end > scene.duration())
            }
            Self::Frames(Range { start, end }) => {
                let asked =
                    if end == u32::MAX { format!("in {start}..") } else { format!("in {start}..{end}") };
                (start..end, asked, end != u32::MAX && end > count)
            }
        };
        let whole = format!("the film is {} s long, with frames 0..{count}", scene.duration());
        let frames = frames.start..frames.end.min(count);
        if frames.is_empty() {
            return Err(Error::usage(format!("there is no frame {asked}: {whole}")));
        }
        notes.extend(overruns.then(|| format!("{whole}, so the output stops there")));
        Ok(Moments { frames, whole: matches!(self, Self::Frames(_)).then_some(0..count), fps, exactly: None })
    }
}
