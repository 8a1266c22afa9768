//! Reads `subtitles`, `titles`, `particles` and `audio`, once they are built. Lists when each plays.

use std::iter::repeat_n;
use std::sync::Arc;

use super::voices::SoundSource;
use crate::document::{self, Preset};
use crate::scene::{self, Schedule, Scheduled};
use crate::text::Captions;

/// A label has this many characters at most. The name of a sound may be a whole data URL.
const LABEL_CHARS: usize = 60;

/// `sources` must start with one for each entry of `audio`, as they do in a scene without errors.
pub fn run(
    document: &document::Scene,
    captions: &Captions,
    particles: &[scene::Emitter],
    sources: &[SoundSource],
) -> Schedule {
    let label = |text: &str| text.chars().take(LABEL_CHARS).collect();
    let listed = &document.subtitles.list;
    let places = repeat_n(None, captions.subtitles().len().saturating_sub(listed.len()))
        .chain(listed.iter().map(|subtitle| Some(subtitle.place.clone())));
    let mut schedule = Schedule::default();
    for ((span, caption), place) in captions.subtitles().iter().zip(places) {
        schedule.subtitles.push(Scheduled {
            label: label(&String::from_iter(caption.spans.iter().map(|span| span.text.as_str()))),
            span: span.clone(),
            sound: None,
            place,
        });
    }
    for (written, title) in document.titles.iter().zip(captions.titles()) {
        let words = written.text.as_ref().map_or("image", |text| &text.value);
        schedule.titles.push(Scheduled {
            label: label(words),
            span: title.span.clone(),
            sound: None,
            place: Some(written.place.clone()),
        });
    }
    for (written, emitter) in document.particles.iter().zip(particles) {
        let name = Preset::NAMES
            .iter()
            .find(|&&(_, preset)| Some(preset) == written.preset)
            .map_or("particles", |(name, _)| name);
        let births = emitter.emission.span();
        let span = if written.count.is_some() { emitter.span() } else { births.start.max(0.0)..births.end };
        schedule.particles.push(Scheduled {
            label: label(name),
            span,
            sound: None,
            place: Some(written.place.clone()),
        });
    }
    for (sound, source) in document.audio.iter().zip(sources) {
        schedule.sounds.push(Scheduled {
            label: label(sound.text.as_ref().unwrap_or(&sound.file.value)),
            span: sound.span.start..sound.span.until,
            sound: (!sound.looping).then(|| Arc::clone(&source.sound)),
            place: Some(sound.file.place.clone()),
        });
    }
    schedule
}
