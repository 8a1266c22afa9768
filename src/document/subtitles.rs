//! Subtitles.

use super::acting::checked_until;
use super::field::*;
use super::time::FilmTime;
use crate::draw::CaptionRow;
use crate::json::{Json, Located, Type, writer};

record! {
    /// A subtitle is text that shows over the picture for a while.
    pub struct Subtitle as "subtitle" {
        /// The time at which the subtitle appears, in seconds.
        "t" => t: FilmTime = 0.0,
        /// The time at which the subtitle goes, in seconds. It must be after `t`. The default is `t` plus 1.5 s,
        /// plus 0.06 s for each character, or else the time at which the next subtitle appears, if that is sooner.
        "until" => until: Option<FilmTime>,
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
pub struct Subtitles {
    /// SRT files.
    pub files: Vec<Located<String>>,
    pub list: Vec<Subtitle>,
}

impl Subtitles {
    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.list.is_empty()
    }
}

impl Value for Subtitles {
    type Output = Self;

    fn shape() -> Shape {
        Subtitle::shape()
            .or(Shape::Pattern(r"\.[sS][rR][tT]$").titled("file name"))
            .list()
            .or(FileName::shape())
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        if json.kind() == Type::String {
            return Some(Self { files: vec![FileName::read(reader, json)?], list: Vec::new() });
        }
        let mut subtitles = Self::default();
        for item in reader.list(json)? {
            // Any other text is more likely to be the words of a subtitle.
            if item.kind() == Type::String && item.text().to_ascii_lowercase().ends_with(".srt") {
                subtitles.files.extend(FileName::read(reader, item));
            } else {
                subtitles.list.extend(Subtitle::read(reader, item));
            }
        }
        Some(subtitles)
    }

    fn write(Self { files, list }: &Self) -> Option<String> {
        match (&files[..], &list[..]) {
            ([file], []) => FileName::write(file),
            _ => writer::list(
                files.iter().filter_map(FileName::write).chain(list.iter().filter_map(Subtitle::write)),
            ),
        }
    }

    fn fallback() -> Option<Self> {
        Some(Self::default())
    }

    fn visit(subtitles: &mut Self, visitor: &mut dyn Visit, origin: Origin) {
        Vec::<Subtitle>::visit(&mut subtitles.list, visitor, origin);
    }
}
