//! What a film should play to its end, for the check that it does.

use std::ops::Range;
use std::sync::Arc;

use crate::json::Place;
use crate::sound::SoundFile;

pub struct Passage {
    pub content: PassageContent,
    pub place: Option<Place>,
}

pub enum PassageContent {
    /// The seconds in which a subtitle is read. It may stay for longer.
    Subtitle(Range<f64>),
    /// A sound that plays once and whole. Its length is measured only when it is asked for.
    Sound { start: f64, file: Arc<SoundFile> },
}
