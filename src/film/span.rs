//! Which frames of a scene are rendered, and at what times.

use std::ops::Range;

use crate::base::diagnostic::decimal;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::scene::Scene;
use crate::sound::sample_at;

/// The stretch of a film that the caller asked for.
#[derive(Clone, Debug)]
pub enum Span {
    /// One time in seconds, which need not be that of a frame.
    Moment(f64),
    /// An infinite end stands for the end of the film.
    Seconds(Range<f64>),
    /// An end of `u32::MAX` stands for the end of the film.
    Frames(Range<u32>),
}

/// The frames that a span comes to in one scene.
#[derive(Clone)]
pub struct FrameTimes {
    /// The frames' numbers in the whole film. Never empty.
    pub frames: Range<u32>,
    /// The frames of all the shards together. `None` unless these frames are a shard.
    pub all_shards_frames: Option<Range<u32>>,
    fps: f64,
    /// The time of the only frame, if the span is a moment.
    exact_time: Option<f64>,
}

impl Span {
    /// The frames of `scene` that are in this span. Adds a note if the span goes past the film's end.
    pub fn frame_times(&self, scene: &Scene, notes: &mut Vec<String>) -> Result<FrameTimes> {
        let fps = scene.fps();
        let frame_count = scene.frame_count();
        let (wanted, overruns, all_shards_frames) = match self {
            Self::Moment(t) => return FrameTimes::at(*t, fps),
            Self::Seconds(seconds) => {
                (frames_within(seconds, fps), seconds.end.is_finite() && seconds.end > scene.duration(), None)
            }
            Self::Frames(frames) => {
                (frames.clone(), frames.end != u32::MAX && frames.end > frame_count, Some(0..frame_count))
            }
        };
        let duration = decimal(scene.duration(), 3);
        let film_length = format!("the film is {duration} s long, with frames 0..{frame_count}");
        let frames = wanted.start..wanted.end.min(frame_count);
        if frames.is_empty() {
            return Err(Error::usage(format!("there is no frame {}: {film_length}", self.in_words())));
        }
        if overruns {
            notes.push(format!("{film_length}, so the output stops there"));
        }
        Ok(FrameTimes { frames, all_shards_frames, fps, exact_time: None })
    }

    fn in_words(&self) -> String {
        match *self {
            Self::Moment(t) => format!("at {t} s"),
            Self::Seconds(Range { start, end }) if end.is_infinite() => format!("from {start} s"),
            Self::Seconds(Range { start, end }) => format!("from {start} s to {end} s"),
            Self::Frames(Range { start, end: u32::MAX }) => format!("in {start}.."),
            Self::Frames(Range { start, end }) => format!("in {start}..{end}"),
        }
    }
}

/// The frames whose times are in `seconds`, in a film without end.
fn frames_within(seconds: &Range<f64>, fps: f64) -> Range<u32> {
    if seconds.is_empty() {
        return 0..0;
    }
    // 0.1 s times 30 is a hair over 3, and must still mean frame 3.
    let first_frame_from = |t: f64| (t * fps - 1e-6).ceil() as u32;
    first_frame_from(seconds.start)..first_frame_from(seconds.end)
}

impl FrameTimes {
    /// One frame at exactly `t` seconds, with the number of the film's nearest frame.
    fn at(t: f64, fps: f64) -> Result<Self> {
        if !(-limits::NUMBER..=limits::NUMBER).contains(&t) {
            return Err(Error::usage(format!("the time must be within ±1e9 seconds, not {t}")));
        }
        let nearest = ((t * fps).round() as u32).min(u32::MAX - 1);
        Ok(Self { frames: nearest..nearest + 1, all_shards_frames: None, fps, exact_time: Some(t) })
    }

    /// The time of the output's `index`th frame, in seconds.
    pub fn time(&self, index: u32) -> f64 {
        self.exact_time.unwrap_or(f64::from(self.frames.start + index) / self.fps)
    }

    /// The film's samples of sound that go with these frames. Those of neighbouring shards meet exactly.
    pub fn samples(&self) -> Range<i64> {
        let end = match self.exact_time {
            Some(t) => t + 1.0 / self.fps,
            None => f64::from(self.frames.end) / self.fps,
        };
        sample_at(self.time(0))..sample_at(end)
    }

    /// Narrows to `frames`, which must be among these.
    pub fn with_frames(&self, frames: Range<u32>) -> Self {
        Self { frames, ..self.clone() }
    }

    /// Narrows to the `index`th of `count` equal shards, counted from 1.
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
        let end_of = |shard: u32| self.frames.start + (length * u64::from(shard) / u64::from(count)) as u32;
        Ok(Self {
            frames: end_of(index - 1)..end_of(index),
            all_shards_frames: Some(self.frames.clone()),
            ..*self
        })
    }
}
