//! Measures a line: how long it lasts, what is heard, and the shapes that the mouth goes through.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use by_address::ByAddress;
use unicode_width::UnicodeWidthStr;

use super::recording::Recording;
use super::visemes::{self, MouthKey};
use crate::base::diagnostic::{Code, Finding, Report, decimal};
use crate::compile::load::cache::FileCache;
use crate::compile::load::sounds::Sounds;
use crate::document::{self, Sound};
use crate::import::rhubarb;
use crate::json::Located;
use crate::sound::{SoundFile, Utterance};

/// A line without a sound file lasts at least these seconds, and has this pause after its last syllable.
const MIN_SECONDS: f64 = 1.2;
const PAUSE: f64 = 0.4;
/// It also lasts long enough to be read at this many Latin letters a second. A Chinese character is as wide as two.
const COLUMNS_PER_SECOND: f64 = 17.0;
/// A line that `for` hurries is spoken within this share of its time.
const HURRIED_SHARE: f64 = 0.92;

/// A line that has been measured, and is not yet in the film.
pub struct Line {
    /// How long its beat lasts, which is `for` if the beat has that.
    pub seconds: f64,
    pub(super) voice: Voice,
    /// With the times at which its syllables are spoken.
    pub(super) utterance: Utterance,
    pub(super) mouth_keys: Vec<MouthKey>,
}

pub(super) enum Voice {
    Silent,
    /// With `is_hurried`, the utterance is faster than its text alone would make it.
    Babble {
        is_hurried: bool,
    },
    /// With `is_cut`, the line ends before the file does.
    File {
        name: Located<String>,
        is_cut: bool,
    },
}

pub struct Speech {
    sounds: Sounds,
    /// `None` stands for a failure that has been reported.
    recordings: HashMap<ByAddress<Arc<SoundFile>>, Option<Recording>>,
}

impl Default for Speech {
    fn default() -> Self {
        Self { sounds: Sounds::new(false), recordings: HashMap::new() }
    }
}

impl Speech {
    /// `beat` has `say`. A voice that cannot be read is reported, and the line then goes by its text.
    pub fn line(
        &mut self,
        beat: &document::Beat,
        speaker: &document::Object,
        cache: &mut FileCache,
        report: &mut Report,
    ) -> Line {
        let text = beat.say.as_ref().map_or("", |text| text.value.as_str());
        let length = beat.length.as_ref();
        let cues = beat.cues.as_ref().and_then(|name| {
            let (path, bytes) = cache.read_bytes(name, report)?;
            rhubarb::read(&path, bytes, report)
        });
        let mut line = match &beat.voice {
            Some(name) if is_babble(&name.value) => Line::of_text(text, length, true),
            Some(name) => match self.recording(name, cache, report) {
                Some(recording) => Line::of_recording(text, length, name, recording, report),
                None => Line::of_text(text, length, false),
            },
            None => Line::of_text(text, length, speaker.acting.scripted.speaking.babbles),
        };
        if let Some(cues) = cues {
            line.mouth_keys = visemes::of_cues(&cues);
            if length.is_none() && !matches!(line.voice, Voice::File { .. }) {
                line.seconds = cues.iter().map(|cue| cue.start).fold(line.seconds, f64::max);
            }
        }
        line
    }

    fn recording(
        &mut self,
        name: &Located<String>,
        cache: &mut FileCache,
        report: &mut Report,
    ) -> Option<&Recording> {
        let sound = self.sounds.open(name, cache, report)?;
        let recording = self.recordings.entry(ByAddress(sound)).or_insert_with_key(|sound| {
            let unreadable = |cause: io::Error| Finding::error(Code::BadSound, cause.to_string());
            Recording::new(sound).map_err(|cause| report.add(unreadable(cause), &name.place)).ok()
        });
        recording.as_ref()
    }
}

fn is_babble(voice: &str) -> bool {
    ["babble", Sound::BABBLE].iter().any(|word| word.eq_ignore_ascii_case(voice))
}

impl Line {
    /// `length` is the beat's `for`.
    fn of_text(text: &str, length: Option<&Located<f64>>, babbles: bool) -> Self {
        let mut utterance = Utterance::new(text);
        let reading = text.trim().width() as f64 / COLUMNS_PER_SECOND;
        let natural = (utterance.seconds().max(reading) + PAUSE).max(MIN_SECONDS);
        let seconds = length.map_or(natural, |length| length.value);
        let is_hurried = length.is_some() && utterance.seconds() > HURRIED_SHARE * seconds;
        if is_hurried {
            utterance = utterance.lasting(HURRIED_SHARE * seconds);
        }
        let is_heard = babbles && !utterance.syllables.is_empty();
        let voice = if is_heard { Voice::Babble { is_hurried } } else { Voice::Silent };
        Self { seconds, voice, mouth_keys: visemes::of_syllables(&utterance.syllables), utterance }
    }

    fn of_recording(
        text: &str,
        length: Option<&Located<f64>>,
        name: &Located<String>,
        recording: &Recording,
        report: &mut Report,
    ) -> Self {
        let mut utterance = Utterance::new(text);
        recording.align(&mut utterance.syllables);
        let cut = length.filter(|length| length.value < recording.seconds);
        if let Some(length) = cut {
            let message =
                format!("cuts off the line's voice, which lasts {} s", decimal(recording.seconds, 2));
            let help = "leave it out, and the line lasts as long as its voice";
            report.add_for_field(Finding::note(Code::LeftOut, message).help(help), &length.place);
        }
        Self {
            seconds: length.map_or(recording.seconds, |length| length.value),
            voice: Voice::File { name: name.clone(), is_cut: cut.is_some() },
            mouth_keys: recording.mouth_keys(&utterance.syllables),
            utterance,
        }
    }
}
