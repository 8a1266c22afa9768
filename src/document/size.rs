//! The size of a picture, in pixels or by a name.

use super::field::*;
use crate::base::diagnostic::{Code, Finding, listed, nearest};
use crate::base::limits;
use crate::base::picture::Size;
use crate::json::{Json, Type, same_word, writer};

/// Each size is 4 or 8 times its resolution, since video is quickest to encode at a multiple of 4.
const NAMED_SIZES: [NamedSize; 5] = [
    NamedSize::new("720p", 1280, 720, 4),
    NamedSize::new("1080p", 1920, 1080, 4),
    NamedSize::new("4k", 3840, 2160, 8),
    NamedSize::new("vertical", 1080, 1920, 4),
    NamedSize::new("square", 1080, 1080, 4),
];

/// Other words for the named sizes, which `nearest` would miss or mistake.
const SYNONYMS: &[(&[&str], &str)] = &[
    (&["hd", "fullHd", "fhd", "landscape", "horizontal", "wide", "widescreen", "16:9"], "1080p"),
    (&["uhd", "ultraHd", "2160", "2160p"], "4k"),
    (&["portrait", "tall", "phone", "9:16"], "vertical"),
    (&["1:1"], "square"),
];

/// A common size of video.
#[derive(Clone, Copy)]
pub struct NamedSize {
    pub name: &'static str,
    pub size: Size,
    /// What it is drawn at, unless a resolution is given.
    pub resolution: Size,
}

impl NamedSize {
    const fn new(name: &'static str, width: u32, height: u32, scale: u32) -> Self {
        let resolution = Size { width: width / scale, height: height / scale };
        Self { name, size: Size { width, height }, resolution }
    }

    pub fn find(written: &str) -> Option<Self> {
        NAMED_SIZES.into_iter().find(|named| same_word(written, named.name))
    }

    pub fn names() -> [&'static str; NAMED_SIZES.len()] {
        NAMED_SIZES.map(|named| named.name)
    }

    /// The name that an unknown one was probably meant to be.
    pub fn meant(written: &str) -> Option<&'static str> {
        let row = SYNONYMS.iter().find(|(theirs, _)| theirs.iter().any(|word| same_word(written, word)));
        row.map(|&(_, ours)| ours).or_else(|| nearest(written, Self::names()))
    }
}

/// The size of a film's output.
#[derive(Clone, Copy)]
pub enum OutputSize {
    Pixels(Size),
    Named(NamedSize),
}

impl Value for OutputSize {
    type Output = Self;

    fn shape() -> Shape {
        Size::shape().or(Shape::Words(NamedSize::names().into()))
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        if json.kind() == Type::Array {
            return Size::read(reader, json).map(Self::Pixels);
        }
        let written = json.text();
        if let Some(named) = NamedSize::find(&written) {
            return Some(Self::Named(named));
        }
        let code = if json.kind() == Type::String { Code::BadValue } else { Code::WrongType };
        let names = listed(NamedSize::names());
        let message = format!("must be `[width, height]` or one of {names}, but is {}", json.describe());
        let finding = Finding::error(code, message);
        let finding = match size_in_text(&written) {
            Some(size) => finding.help(advice_to_write(size)),
            None => finding.suggest(NamedSize::meant(&written)),
        };
        reader.report.add_for_field(finding, &json);
        None
    }

    fn write(size: &Self) -> Option<String> {
        match size {
            Self::Pixels(size) => Size::write(size),
            Self::Named(named) => Some(writer::text(named.name)),
        }
    }
}

impl Value for Size {
    type Output = Self;

    fn shape() -> Shape {
        Shape::Whole(1..=limits::PICTURE_SIDE).times(2).titled("[width, height]")
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        if json.kind() == Type::String
            && let Some(size) = size_in_text(&json.text())
        {
            let message = format!("must be `[width, height]`, but is {}", json.describe());
            let finding = Finding::error(Code::WrongType, message).help(advice_to_write(size));
            reader.report.add_for_field(finding, &json);
            return None;
        }
        let [width, height] = reader.numbers(json, "`[width, height]`")?;
        if width.fract() == 0.0
            && height.fract() == 0.0
            && let Some(size) = Self::new(width as u32, height as u32)
        {
            return Some(size);
        }
        let limit = limits::PICTURE_SIDE;
        let code = if width.max(height) > f64::from(limit) { Code::Limit } else { Code::BadValue };
        let message = format!(
            "is {width} by {height}, but each side must be a whole number from 1 to the limit of {limit}"
        );
        reader.report.add_for_field(Finding::error(code, message), &json);
        None
    }

    fn write(size: &Self) -> Option<String> {
        Some(writer::numbers([size.width, size.height]))
    }
}

/// A size as the command line takes it: `640x480`, or a name.
fn size_in_text(text: &str) -> Option<Size> {
    if let Some(named) = NamedSize::find(text) {
        return Some(named.size);
    }
    let (width, height) = text.split_once(['x', 'X', '×'])?;
    Size::new(width.trim().parse().ok()?, height.trim().parse().ok()?)
}

fn advice_to_write(Size { width, height }: Size) -> String {
    format!("write it as `[{width}, {height}]`")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_written_as_a_name() {
        let named = OutputSize::Named(NamedSize::find("4K").unwrap());
        assert_eq!(OutputSize::write(&named).unwrap(), r#""4k""#);
    }
}
