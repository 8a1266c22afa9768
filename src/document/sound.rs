//! Sounds.

use super::field::*;
use super::speech::Pitch;
use crate::anim::FadeSpan;
use crate::base::diagnostic::{Code, Finding};

record! {
    /// A sound plays from its `t` until its file ends, or until its `until`. A file name alone stands for a sound that
    /// plays once, from the start of the film.
    pub struct Sound as "sound" {
        /// A WAV, FLAC, Ogg Vorbis, Ogg Opus or MP3 file, or a data URL of one. `builtin:babble` is a synthesised voice.
        "file" => file: FileName,
        /// The words whose syllables and punctuation `builtin:babble` follows.
        "text" => text: Option<String>,
        /// How high the babble is, where 2 is an octave above 1.
        "pitch" => pitch: Pitch = 1.0,
        /// The seconds in which the babble is spoken. The default follows from its `text`.
        "for" => length: Option<Seconds<Positive>>,
        span: Group<FadeSpan>,
        /// The factor by which the sound's samples are multiplied.
        "gain" => gain: NotNegative = 1.0,
        /// Whether the sound repeats.
        "loop" => looping: AlwaysWritten<bool> = false,
        /// Where the sound comes from, in metres. Past 3 m from the camera, it is half as loud at twice the distance.
        "pos" => pos: Option<PointOrMarker>,
        /// The actor, prop or `actor/bone` that carries the sound. `pos` is then relative to that holder.
        "attach" => attach: Option<Reference>,
    }
    check check_babble;
    holder attach;
}

impl Sound {
    /// The `file` that stands for a synthesised voice.
    pub const BABBLE: &str = "builtin:babble";

    pub fn is_babble(&self) -> bool {
        self.file.value.eq_ignore_ascii_case(Self::BABBLE)
    }
}

fn check_babble(sound: &mut Sound, reader: &mut Reader, members: &Members) {
    if !sound.is_babble() {
        for json in ["text", "pitch", "for"].into_iter().filter_map(|key| members.get(key)) {
            let message = format!("is ignored, because the sound is not `{}`", Sound::BABBLE);
            reader.report.add_for_field(Finding::warning(Code::UnknownField, message), &json);
        }
    } else if !members.has("text") {
        let help = r#"write it like {"file": "builtin:babble", "text": "Good morning!"}"#;
        let finding = Finding::error(Code::MissingField, "is babble, but has no `text`").help(help);
        reader.report.add_for_field(finding, &members.owner);
    }
}
