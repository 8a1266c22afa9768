//! Reads subtitles and sounds.

use super::document::{Row, Sound, Subtitle, Subtitles};
use super::json::{Json, Type};
use super::reader::Reader;

pub(super) fn read_subtitles(reader: &mut Reader, json: Json) -> Subtitles {
    if json.kind() == Type::String {
        return reader.text(json).map_or(Subtitles::None, Subtitles::File);
    }
    Subtitles::List(reader.each(Some(json), |reader, json, _| {
        let [t, until, text, colour, row] = reader.fields(json, ["t", "until", "text", "color", "place"])?;
        let window = reader.window([t, until, None]);
        let rows = [
            ("bottom", Row::Bottom),
            ("top", Row::Top),
            ("middle", Row::Middle),
            ("center", Row::Middle),
            ("centre", Row::Middle),
        ];
        Some(Subtitle {
            t: window.start,
            until: Some(window.until).filter(|until| until.is_finite()),
            colour: colour.and_then(|json| reader.colour(json)),
            row: row.and_then(|json| reader.word(json, &rows)).unwrap_or_default(),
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

/// A file name alone plays once, from the start.
pub(super) fn read_sound(reader: &mut Reader, json: Json) -> Option<Sound> {
    let [file, t, until, fade, gain, looping] = match json.kind() {
        Type::String => [Some(json), None, None, None, None, None],
        _ => reader.fields(json, ["file", "t", "until", "fade", "gain", "loop"])?,
    };
    Some(Sound {
        window: reader.window([t, until, fade]),
        gain: reader.not_negative(gain).unwrap_or(1.0),
        looping: reader.is_on(looping),
        file: reader.required(json, "file", file).and_then(|json| reader.text(json))?,
    })
}
