//! Subtitles.

use glam::Vec2;

use super::acting::checked_until;
use super::field::*;
use super::time::FilmTime;
use crate::draw::CaptionRow;
use crate::json::{Json, Located, Type, same_word, writer};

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
        /// How high in the picture the subtitle is, or where its middle is, from `[0, 0]` at the top left to `[1, 1]`.
        "place" => at: CaptionPlace = CaptionPlace::Row(CaptionRow::Bottom),
        /// Multiplies the size of the font.
        "size" => size: Single<TextSize> = 1.0,
        /// The colour of the line around the letters, or `null` for none. The default is black, or white around dark text.
        "edge" => edge: Option<WrittenEdge>,
        place: Here,
    }
    check check_subtitle;
}

fn check_subtitle(subtitle: &mut Subtitle, reader: &mut Reader, members: &Members) {
    subtitle.until = subtitle.until.and_then(|until| checked_until(subtitle.t, until, reader, members));
    read_null_edge(&mut subtitle.edge, members);
}

#[derive(Clone, Copy)]
pub enum CaptionPlace {
    Row(CaptionRow),
    /// Shares of the picture, from its top left.
    Point(Vec2),
}

impl Value for CaptionPlace {
    type Output = Self;

    fn shape() -> Shape {
        CaptionRow::shape().or(Share::shape().times(2).titled("[x, y]"))
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        if json.kind() != Type::Array {
            return CaptionRow::read(reader, json).map(Self::Row);
        }
        let [x, y] = reader.tuple(json, "`[x, y]`")?.map(|json| Single::<Share>::read(reader, json));
        Some(Self::Point(Vec2::new(x?, y?)))
    }

    fn write(place: &Self) -> Option<String> {
        match place {
            Self::Row(row) => CaptionRow::write(row),
            Self::Point(point) => Vec2::write(point),
        }
    }
}

/// The colour of the line around letters, or `None` for no line.
#[derive(Clone, Copy)]
pub struct WrittenEdge(pub Option<Colour>);

impl Value for WrittenEdge {
    type Output = Self;

    fn shape() -> Shape {
        Nullable::<Colour>::shape()
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        Nullable::<Colour>::read(reader, json).map(Self)
    }

    fn write(Self(colour): &Self) -> Option<String> {
        Nullable::<Colour>::write(colour)
    }
}

/// For any other field, `null` is the same as leaving it out.
pub fn read_null_edge(edge: &mut Option<WrittenEdge>, members: &Members) {
    let is_null_edge =
        |(key, value): (Json, Json)| same_word(&key.text(), "edge") && value.kind() == Type::Null;
    if edge.is_none() && members.owner.members().any(is_null_edge) {
        *edge = Some(WrittenEdge(None));
    }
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
