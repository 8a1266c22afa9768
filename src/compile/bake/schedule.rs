//! Reads `subtitles` and `audio`, once both are built. Lists when each plays.

use std::iter::repeat_n;
use std::sync::Arc;

use super::voices::Emitter;
use crate::document;
use crate::scene::{Schedule, Scheduled};
use crate::text::Captions;

/// A label has this many characters at most. The name of a sound may be a whole data URL.
const LABEL_CHARS: usize = 60;

/// `emitters` must start with one for each entry of `audio`, as they do in a scene without errors.
pub fn run(document: &document::Scene, captions: &Captions, emitters: &[Emitter]) -> Schedule {
    let label = |text: &str| text.chars().take(LABEL_CHARS).collect();
    let listed = &document.subtitles.list;
    let places = repeat_n(None, captions.subtitles().len().saturating_sub(listed.len()))
        .chain(listed.iter().map(|subtitle| Some(subtitle.text.place.clone())));
    let mut schedule = Schedule::default();
    for ((span, caption), place) in captions.subtitles().iter().zip(places) {
        schedule.subtitles.push(Scheduled {
            label: label(&String::from_iter(caption.spans.iter().map(|span| span.text.as_str()))),
            span: span.clone(),
            sound: None,
            place,
        });
    }
    for (sound, emitter) in document.audio.iter().zip(emitters) {
        schedule.sounds.push(Scheduled {
            label: label(sound.text.as_ref().unwrap_or(&sound.file.value)),
            span: sound.span.start..sound.span.until,
            sound: (!sound.looping).then(|| Arc::clone(&emitter.sound)),
            place: Some(sound.file.place.clone()),
        });
    }
    schedule
}
