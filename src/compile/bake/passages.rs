//! Reads `subtitles` and `audio`, once both are built. Lists the subtitles, and the sounds that play once and whole.
//! Those that a beat made are left out, since the beat stands for them.

use std::iter::repeat_n;
use std::sync::Arc;

use super::voices::SoundSource;
use crate::compile::build::caption_text::end_of_reading;
use crate::document;
use crate::json::Place;
use crate::scene::{Passage, PassageContent};
use crate::text::Captions;

/// `sources` must start with one for each entry of `audio`, as they do in a scene without errors.
pub fn run(document: &document::Scene, captions: &Captions, sources: &[SoundSource]) -> Vec<Passage> {
    let listed = &document.subtitles.list;
    let file = document.subtitles.files.first().map(|name| name.place.clone());
    let places = repeat_n(file, captions.subtitles().len().saturating_sub(listed.len()))
        .chain(listed.iter().map(|subtitle| Some(subtitle.text.place.clone())));
    let mut passages = Vec::new();
    for ((span, text), place) in captions.subtitles().iter().zip(places) {
        let content = PassageContent::Subtitle(span.start..span.end.min(end_of_reading(span.start, text)));
        passages.push(Passage { content, place });
    }
    for (sound, source) in document.audio.iter().zip(sources) {
        if !sound.looping && sound.span.until.is_infinite() {
            let content = PassageContent::Sound { start: sound.span.start, file: Arc::clone(&source.sound) };
            passages.push(Passage { content, place: Some(sound.file.place.clone()) });
        }
    }
    passages.retain(|passage| !passage.place.as_ref().is_some_and(Place::is_generated));
    passages
}
