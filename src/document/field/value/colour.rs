//! Colours.

use glam::{DVec3, Vec3};

use super::Value;
use crate::base::diagnostic::{Code, Finding};
use crate::document::field::{Reader, Shape};
use crate::json::{Json, Type, writer};

/// Stored sRGB, each channel in 0..=1.
pub type Colour = Vec3;

const WANTED: &str = "`[r, g, b]` in 0..1 or a CSS colour such as \"#ff8800\"";

impl Value for Colour {
    type Output = Self;

    fn shape() -> Shape {
        Shape::Colour.titled("colour")
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        if json.kind() == Type::String { read_css(reader, json) } else { read_channels(reader, json) }
    }

    fn write(colour: &Self) -> Option<String> {
        Some(writer::numbers(colour.to_array()))
    }
}

fn read_css(reader: &mut Reader, json: Json) -> Option<Colour> {
    let Ok(css) = csscolorparser::parse(&json.text()) else {
        return reader.refuse(json, Code::BadValue, WANTED);
    };
    // Rounding to bytes keeps the parser's platform-dependent colour spaces out of the frames.
    let [r, g, b, alpha] = css.to_rgba8().map(f32::from);
    if alpha < 255.0 {
        let message = format!("is {}, but is drawn opaque: its alpha is ignored", json.describe());
        reader.report.add_for_field(Finding::warning(Code::ColourRange, message), &json);
    }
    Some(Vec3::new(r, g, b) / 255.0)
}

fn read_channels(reader: &mut Reader, json: Json) -> Option<Colour> {
    let channels = DVec3::from(reader.numbers(json, WANTED)?).as_vec3();
    let (colour, reading) = match (channels.min_element(), channels.max_element()) {
        (0.0.., ..=1.0) => return Some(channels),
        (0.0.., ..2.0) => (channels.min(Vec3::ONE), "is cut off at 1"),
        (0.0.., ..=255.0) => (channels / 255.0, "is read as 0..255"),
        _ => return reader.refuse(json, Code::BadValue, WANTED),
    };
    let message = format!("goes above 1, so it {reading}: {}", json.describe());
    let help = format!("colours run from 0 to 1: write [{:.3}, {:.3}, {:.3}]", colour.x, colour.y, colour.z);
    reader.report.add_for_field(Finding::warning(Code::ColourRange, message).help(help), &json);
    Some(colour)
}
