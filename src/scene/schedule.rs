//! When each subtitle, title, emitter and sound plays, for the window's timeline.
#![cfg_attr(not(feature = "preview"), allow(dead_code, reason = "only the window reads it"))]

use std::ops::Range;
use std::sync::Arc;

use crate::json::Place;
use crate::sound::SoundFile;

#[derive(Default)]
pub struct Schedule {
    pub subtitles: Vec<Scheduled>,
    pub titles: Vec<Scheduled>,
    pub particles: Vec<Scheduled>,
    pub sounds: Vec<Scheduled>,
}

pub struct Scheduled {
    /// Its words, or the name of its file or preset.
    pub label: String,
    /// In seconds. The end may be infinite.
    pub span: Range<f64>,
    /// A sound that plays once, and so may end before the span does.
    pub sound: Option<Arc<SoundFile>>,
    /// Where the entry, or a field of it, is written. `None` for a subtitle from an SRT file.
    pub place: Option<Place>,
}
