//! Titles: text or images over the picture, which can fade, be typed out or roll.

use super::Texture;
use super::acting::checked_until;
use super::field::*;
use super::subtitles::{CaptionPlace, WrittenEdge, read_null_edge};
use super::time::FilmTime;
use crate::base::diagnostic::{Code, Finding};
use crate::draw::CaptionRow;
use crate::json::Located;

record! {
    /// A title shows `text` or an `image` over the picture for a while.
    pub struct Title as "title" {
        /// The title's words, which wrap to the width of the picture.
        "text" => text: Option<Located<String>>,
        /// An image to show in place of text, with one of its pixels to each drawn pixel. It shrinks to fit the picture.
        "image" => image: Option<Texture>,
        /// The time at which the title appears, in seconds.
        "t" => t: FilmTime = 0.0,
        /// The time by which the title has gone, in seconds. It must be after `t`. The default leaves time to read it.
        "until" => until: Option<FilmTime>,
        /// The seconds that the title takes to fade in, and to fade out.
        "fade" => fade: Seconds<NotNegative> = 0.0,
        /// Multiplies the size of the font or of the image. The default is `2` for text that does not roll, and otherwise `1`.
        "size" => size: Option<Single<TextSize>>,
        /// The colour of the text, or one that multiplies the image. The default is `white`.
        "color" => colour: Option<Colour>,
        /// The colour of the line around the letters, or `null` for none. The default is black, or white around dark text.
        "edge" => edge: Option<WrittenEdge>,
        /// How high in the picture the title is, or where its middle is, from `[0, 0]` at the top left to `[1, 1]`.
        "place" => at: CaptionPlace = CaptionPlace::Row(CaptionRow::Middle),
        /// Types the text out, at this many characters a second.
        "typed" => typed: Option<Positive>,
        /// Rolls the title up through the picture between `t` and `until`, as credits do. It may then be taller than the picture.
        "roll" => rolls: bool = false,
        place: Here,
    }
    check check_title;
}

fn check_title(title: &mut Title, reader: &mut Reader, members: &Members) {
    title.until = title.until.and_then(|until| checked_until(title.t, until, reader, members));
    read_null_edge(&mut title.edge, members);
    if let Some(json) = members.get("typed").filter(|_| title.rolls) {
        title.typed = None;
        reader
            .report
            .add_for_field(Finding::warning(Code::Overridden, "is not used on a title that rolls"), &json);
    }
    match (members.has("text"), members.has("image")) {
        (true, false) => {}
        (false, true) => {
            for json in ["edge", "typed"].into_iter().filter_map(|key| members.get(key)) {
                reader
                    .report
                    .add_for_field(Finding::warning(Code::UnknownField, "is ignored on an image"), &json);
            }
        }
        (has_both, _) => {
            let code = if has_both { Code::BadValue } else { Code::MissingField };
            reader.report.add_for_field(
                Finding::error(code, "must have just one of `text` and `image`"),
                &members.owner,
            );
        }
    }
}
