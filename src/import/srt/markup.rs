//! The markup in a subtitle's text: HTML's tags and entities, WebVTT's tags, and the codes of SubStation Alpha and
//! MicroDVD. Colours, line breaks and places are followed, and the rest is removed.

use std::collections::HashSet;

use html_escape::decode_html_entities;

use super::Messages;
use crate::base::diagnostic::quoted;
use crate::draw::{CaptionColumn, CaptionRow, CaptionText, TextSpan};

/// Tags that may give a colour to the text within them.
const COLOUR_TAGS: [&str; 3] = ["font", "span", "c"];
/// Tags for type styles and for meaning, whose text is drawn as it is.
const PLAIN_TAGS: [&str; 13] =
    ["i", "b", "u", "s", "em", "strong", "v", "lang", "ruby", "rt", "rp", "p", "div"];
/// The classes that WebVTT gives a colour.
const COLOUR_CLASSES: [&str; 8] = ["white", "lime", "cyan", "red", "yellow", "magenta", "blue", "black"];

/// `lines` are slices of the file.
pub fn read(lines: &[&str], messages: &mut Messages) -> CaptionText {
    let mut reader = MarkupReader {
        caption: CaptionText::default(),
        colour: CaptionText::DEFAULT_COLOUR,
        outer_colours: Vec::new(),
        is_placed: false,
        closed_tags: lines.iter().flat_map(|line| line.split("</").skip(1)).map(leading_name).collect(),
        messages,
    };
    for line in lines {
        if !reader.is_at_line_start() {
            reader.add_text("\n");
        }
        reader.read_line(line);
    }
    reader.caption
}

struct MarkupReader<'a, 'm> {
    caption: CaptionText,
    colour: [u8; 3],
    /// The colour before each of the open [`COLOUR_TAGS`].
    outer_colours: Vec<[u8; 3]>,
    /// The first code for a place holds, as it does in players.
    is_placed: bool,
    /// The names of the subtitle's closing tags, in lower case.
    closed_tags: HashSet<String>,
    messages: &'a mut Messages<'m>,
}

/// The tag's name that `text` starts with, in lower case.
fn leading_name(text: &str) -> String {
    let is_in_name = |c: &char| c.is_ascii_alphanumeric() || "-_:".contains(*c);
    text.trim_start().chars().take_while(is_in_name).map(|c| c.to_ascii_lowercase()).collect()
}

impl MarkupReader<'_, '_> {
    fn read_line(&mut self, mut rest: &str) {
        while let Some(start) = rest.find(['<', '{', '\\']) {
            let (text, markup) = rest.split_at(start);
            self.add_text(&decode_html_entities(text));
            if let Some(length) = self.read_markup(markup) {
                rest = &markup[length..];
            } else {
                self.add_text(&markup[..1]);
                rest = &markup[1..];
            }
        }
        self.add_text(&decode_html_entities(rest));
    }

    fn is_at_line_start(&self) -> bool {
        self.caption.spans.last().is_none_or(|span| span.text.ends_with('\n'))
    }

    fn add_text(&mut self, text: &str) {
        let text = if self.is_at_line_start() { text.trim_start_matches([' ', '\t']) } else { text };
        match self.caption.spans.last_mut() {
            Some(span) if span.colour == self.colour => span.text += text,
            _ if text.is_empty() => {}
            _ => self.caption.spans.push(TextSpan { text: text.to_owned(), colour: self.colour }),
        }
    }

    /// Follows the markup at the start of `text`, and returns its length. `None` if that is only text.
    fn read_markup(&mut self, text: &str) -> Option<usize> {
        if let Some(inner) = enclosed(text, '<', '>') {
            return self.read_tag(inner).then_some(inner.len() + 2);
        }
        if let Some(inner) = enclosed(text, '{', '}') {
            return self.read_braces(inner).then_some(inner.len() + 2);
        }
        self.add_text(match text.get(..2)? {
            "\\N" => "\n",
            "\\h" => "\u{a0}",
            _ => return None,
        });
        Some(2)
    }

    /// Returns whether `inner`, which stands between angle brackets, is a tag.
    fn read_tag(&mut self, inner: &str) -> bool {
        let is_closing = inner.starts_with('/');
        let body = inner.strip_prefix('/').map_or(inner, str::trim_start).trim_end_matches(['/', ' ']);
        let (head, attributes) = body.split_once(char::is_whitespace).unwrap_or((body, ""));
        let (name, classes) = head.split_once('.').unwrap_or((head, ""));
        let name = name.to_ascii_lowercase();
        if name == "br" {
            self.add_text("\n");
        } else if COLOUR_TAGS.contains(&name.as_str()) {
            if is_closing {
                self.colour = self.outer_colours.pop().unwrap_or(CaptionText::DEFAULT_COLOUR);
            } else {
                self.open_colour_tag(classes, attributes);
            }
        } else if !PLAIN_TAGS.contains(&name.as_str()) && !is_timestamp(body) {
            // Words such as `<laughs>` and `<door slams>`, and addresses, are text.
            let is_name =
                head.starts_with(|c: char| c.is_ascii_alphabetic()) && leading_name(head).len() == head.len();
            let is_closed = inner.ends_with('/') || self.closed_tags.contains(&name);
            if !is_name || !(attributes.contains('=') || attributes.is_empty() && is_closed) {
                return false;
            }
            self.messages.note(&format!("the tag {} is not known, and is left out", quoted(&name)), inner);
        }
        true
    }

    fn open_colour_tag(&mut self, classes: &str, attributes: &str) {
        self.outer_colours.push(self.colour);
        let in_classes = classes.rsplit('.').find_map(|class| {
            if COLOUR_CLASSES.contains(&class) { Some(class) } else { class.strip_prefix("color") }
        });
        if let Some(written) = colour_attribute(attributes).or(in_classes) {
            let parsed = csscolorparser::parse(written).ok().map(|colour| colour.to_rgba8());
            self.set_colour(parsed.map(|[r, g, b, _]| [r, g, b]), written);
        }
    }

    fn set_colour(&mut self, colour: Option<[u8; 3]>, written: &str) {
        match colour {
            Some(colour) => self.colour = colour,
            None => {
                self.messages.note(&format!("{} is not a colour, and is left out", quoted(written)), written)
            }
        }
    }

    /// Returns whether `inner`, which stands between braces, is markup.
    fn read_braces(&mut self, inner: &str) -> bool {
        if let Some(codes) = inner.strip_prefix('\\') {
            for code in codes.split('\\') {
                self.read_override(code.trim());
            }
            return true;
        }
        match inner.split_once(':') {
            Some(("c" | "C", colour)) if colour.starts_with('$') => {
                self.set_colour(blue_first(colour), colour)
            }
            Some(("y" | "Y" | "f" | "F" | "s" | "S" | "o" | "P", value)) if !value.starts_with(' ') => {}
            _ => {
                return ["i", "b", "u", "s"]
                    .iter()
                    .any(|name| inner.trim_start_matches('/').eq_ignore_ascii_case(name));
            }
        }
        true
    }

    /// Follows one of SubStation Alpha's codes, such as `an8`.
    fn read_override(&mut self, code: &str) {
        let name_length = code.bytes().skip(1).take_while(u8::is_ascii_lowercase).count() + 1;
        let Some((name, value)) = code.split_at_checked(name_length) else { return };
        match (name, value.parse::<u8>()) {
            // The places are laid out as on a number pad.
            ("an", Ok(place @ 1..=9)) => self.place((place - 1) / 3, (place - 1) % 3),
            // The older numbering adds 4 for the top and 8 for the middle.
            ("a", Ok(place @ (1..=3 | 5..=7 | 9..=11))) => {
                self.place([0, 2, 1][usize::from(place / 4)], place % 4 - 1)
            }
            ("c" | "1c", _) if !value.is_empty() => self.set_colour(blue_first(value), value),
            ("c" | "1c" | "r", _) => self.colour = CaptionText::DEFAULT_COLOUR,
            ("i" | "b" | "u" | "s", _) => {}
            _ => self.messages.note(&format!("the code {} is not used", quoted(&format!("\\{name}"))), code),
        }
    }

    /// `row` counts from the bottom and `column` from the left. Both are under 3.
    fn place(&mut self, row: u8, column: u8) {
        if !self.is_placed {
            self.caption.row = [CaptionRow::Bottom, CaptionRow::Middle, CaptionRow::Top][usize::from(row)];
            self.caption.column =
                [CaptionColumn::Left, CaptionColumn::Centre, CaptionColumn::Right][usize::from(column)];
            self.is_placed = true;
        }
    }
}

/// What stands between `open` at the start of `text` and the next `close`, if no other `open` comes first.
fn enclosed(text: &str, open: char, close: char) -> Option<&str> {
    let rest = text.strip_prefix(open)?;
    let (inner, after) = rest.split_at(rest.find([open, close])?);
    after.starts_with(close).then_some(inner)
}

/// WebVTT times single words with tags such as `<00:01.500>`.
fn is_timestamp(tag: &str) -> bool {
    tag.contains(':') && tag.contains('.') && tag.chars().all(|c| c.is_ascii_digit() || ":.".contains(c))
}

/// The value in `color="red"`, `COLOR=red` or `style="color: red"`.
fn colour_attribute(attributes: &str) -> Option<&str> {
    const QUOTES: [char; 4] = ['"', '\'', '“', '”'];
    let lower_case = attributes.to_ascii_lowercase();
    lower_case.match_indices("color").find_map(|(start, name)| {
        if attributes[..start].ends_with(|c: char| c.is_ascii_alphabetic() || c == '-') {
            return None;
        }
        let value = attributes[start + name.len()..].trim_start().strip_prefix(['=', ':'])?.trim_start();
        let unquoted = value.trim_start_matches(QUOTES).split(QUOTES).next()?.trim_start();
        let is_function = unquoted.split(' ').next()?.contains('(');
        unquoted.split(|c| c == ';' || (c == ' ' && !is_function)).next()
    })
}

/// The colour in `&HBBGGRR&` or `$BBGGRR`.
fn blue_first(written: &str) -> Option<[u8; 3]> {
    let [r, g, b, _] =
        u32::from_str_radix(written.trim_matches(['&', 'H', 'h', '$']), 16).ok()?.to_le_bytes();
    Some([r, g, b])
}
