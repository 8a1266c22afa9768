//! Subtitles.

use super::acting::checked_until;
use super::field::*;
use crate::draw::CaptionRow;
use crate::json::{Json, Located, Type};

record! {
    /// A subtitle is text that shows over the picture for a while.
    pub struct Subtitle as "subtitle" {
        /// The time at which the subtitle appears, in seconds.
        "t" => t: Seconds = 0.0,
        /// The time at which the subtitle goes, in seconds. It must be after `t`. The default is `t` plus 1.5 s,
        /// plus 0.06 s for each character, or else the time at which the next subtitle appears, if that is sooner.
        "until" => until: Option<Seconds>,
        /// The subtitle's words, which wrap to the width of the picture.
        "text" => text: Located<String>,
        /// The colour of the text. The default is `white`.
        "color" => colour: Option<Colour>,
        /// How high in the picture the subtitle is.
        "place" => row: CaptionRow = CaptionRow::Bottom,
    }
    check check_until;
}

fn check_until(subtitle: &mut Subtitle, reader: &mut Reader, members: &Members) {
    subtitle.until = subtitle.until.and_then(|until| checked_until(subtitle.t, until, reader, members));
}

words!(CaptionRow => CaptionRow: [
    ("bottom", CaptionRow::Bottom),
    ("top", CaptionRow::Top),
    ("middle", CaptionRow::Middle),
    ("center", CaptionRow::Middle),
    ("centre", CaptionRow::Middle),
]);

#[derive(Default)]
pub enum Subtitles {
    #[default]
    None,
    List(Vec<Subtitle>),
    /// An SRT file.
    File(Located<String>),
}

impl Value for Subtitles {
    type Output = Self;

    fn shape() -> Shape {
        Subtitle::shape().list().or(FileName::shape())
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        match json.kind() {
            Type::String => FileName::read(reader, json).map(Self::File),
            _ => Some(Self::List(reader.items::<Subtitle>(json))),
        }
    }

    fn write(subtitles: &Self) -> Option<String> {
        match subtitles {
            Self::None => None,
            Self::List(list) => Vec::<Subtitle>::write(list),
            Self::File(name) => FileName::write(name),
        }
    }

    fn fallback() -> Option<Self> {
        Some(Self::None)
    }
}
