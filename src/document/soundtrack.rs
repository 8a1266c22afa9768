//! Reads subtitles and sounds.

use super::form::Shape::*;
use super::form::*;
use super::reader::Reader;
use super::{Row, Sound, Subtitle, Subtitles};
use crate::json::{Json, Type};

const ROWS: [(&str, Row); 5] = [
    ("bottom", Row::Bottom),
    ("top", Row::Top),
    ("middle", Row::Middle),
    ("center", Row::Middle),
    ("centre", Row::Middle),
];

#[rustfmt::skip]
pub(super) const SUBTITLE: [Field; 5] = [
    START,
    field("until", Number, "When it goes. Default by its length."),
    required("text", Text, "It wraps to the picture's width."),
    field("color", Colour, "Default white."),
    field("place", Words(|| words(&ROWS)), "Default `bottom`."),
];

pub(super) fn read_subtitles(reader: &mut Reader, json: Json) -> Subtitles {
    if json.kind() == Type::String {
        return reader.text(json).map_or(Subtitles::None, Subtitles::File);
    }
    Subtitles::List(reader.each(Some(json), |reader, json, _| {
        let [t, until, text, colour, row] = reader.fields(json, &SUBTITLE)?;
        let window = reader.window([t, until, None]);
        Some(Subtitle {
            t: window.start,
            until: Some(window.until).filter(|until| until.is_finite()),
            colour: colour.and_then(|json| reader.colour(json)),
            row: row.and_then(|json| reader.word(json, &ROWS)).unwrap_or_default(),
            text: reader.required(json, "text", text).and_then(|json| reader.text(json))?,
        })
    }))
}

/// One sound, or a list of them.
pub(super) fn read_audio(reader: &mut Reader, json: Json) -> Vec<Sound> {
    match json.kind() {
        Type::Array => reader.each(Some(json), |reader, json, _| read_sound(reader, json)),
        _ => read_sound(reader, json).into_iter().collect(),
    }
}

#[rustfmt::skip]
const SOUND_FIELDS: [Field; 8] = [
    required("file", Text, "A WAV, FLAC, Ogg Vorbis or MP3 file, or a data URL."),
    START,
    field("until", Number, "When it stops. Default at its end."),
    field("fade", NotNegative, "Seconds to fade in, and out. Default 0."),
    field("gain", NotNegative, "Default 1."),
    field("loop", Flag, "Default false."),
    field("pos", SPOT, "Where it comes from. It is quieter the further that is from the camera."),
    field("attach", Text, "An actor, a prop or `actor/bone` that carries it."),
];

pub(super) const SOUND: Shape = Either(&[Form("sound", &SOUND_FIELDS), Text]);

/// A file name alone plays once, from the start.
pub(super) fn read_sound(reader: &mut Reader, json: Json) -> Option<Sound> {
    let [file, t, until, fade, gain, looping, pos, attach] = match json.kind() {
        Type::String => [Some(json), None, None, None, None, None, None, None],
        _ => reader.fields(json, &SOUND_FIELDS)?,
    };
    Some(Sound {
        window: reader.window([t, until, fade]),
        gain: reader.not_negative(gain).unwrap_or(1.0),
        looping: reader.is_on(looping),
        pos: pos.and_then(|json| reader.spot(json)),
        attach: attach.and_then(|json| reader.text(json)),
        file: reader.required(json, "file", file).and_then(|json| reader.text(json))?,
    })
}
