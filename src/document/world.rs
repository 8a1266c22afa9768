//! A scene's background, sky, sun and fog.

use glam::DVec3;

use super::field::*;
use crate::base::diagnostic::{Code, Finding};
use crate::json::{Json, same_word, writer};

const IN_WORLD: &str = "`world`";

record! {
    /// The world is what surrounds the actors and props.
    #[derive(Default)]
    pub struct World as "world" {
        /// The colour behind everything. The default is `#07080c`.
        "background" => background: Option<Background>; hint IN_WORLD,
        /// The light on the faces that the sun does not reach. A value out of range is clamped, with a warning. The
        /// default is `0.55`.
        "ambient" => ambient: Option<Ambient>; hint IN_WORLD,
        /// A direction that points at the sun. The default is `[0.3, 1, 0.4]`.
        "sun" => sun: Option<SunDirection>; hint IN_WORLD,
        /// The strength of the sun, where 0 leaves only the ambient light. The default is `1`.
        "sunlight" => sunlight: Option<Share>,
        /// Whether the sun casts shadows. The default is `false`.
        "shadows" => shadows: Option<bool>; hint IN_WORLD,
        /// The fog's colour, and the depths at which it starts and is complete, in metres along the view axis. It
        /// thickens linearly between them.
        "fog" => fog: Option<Fog>; hint IN_WORLD,
        /// The three colours of a sky that is drawn behind everything.
        "sky" => sky: Option<Sky>; hint IN_WORLD,
    }
}

/// A colour, or `None` for `transparent`.
pub struct Background;

impl Value for Background {
    type Output = Option<Colour>;

    fn shape() -> Shape {
        Colour::shape().or(Shape::Words(vec!["transparent"]))
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Option<Colour>> {
        if same_word(&json.text(), "transparent") { Some(None) } else { Colour::read(reader, json).map(Some) }
    }

    fn write(colour: &Option<Colour>) -> Option<String> {
        colour.as_ref().map_or_else(|| Some(writer::text("transparent")), Colour::write)
    }
}

/// A share. One that is out of range is clamped, with a warning.
pub struct Ambient;

impl Value for Ambient {
    type Output = f64;

    fn shape() -> Shape {
        Share::shape()
    }

    fn read(reader: &mut Reader, json: Json) -> Option<f64> {
        let written = reader.number(json)?;
        let ambient = written.clamp(0.0, 1.0);
        if ambient != written {
            let message = format!("runs from 0 to 1, so {written} is read as {ambient}");
            reader.report.add_for_field(Finding::warning(Code::ColourRange, message), &json);
        }
        Some(ambient)
    }

    fn write(ambient: &f64) -> Option<String> {
        f64::write(ambient)
    }
}

/// It is given unit length.
pub struct SunDirection;

impl Value for SunDirection {
    type Output = DVec3;

    fn shape() -> Shape {
        Shape::NotZero(3).titled("[x, y, z]")
    }

    fn read(reader: &mut Reader, json: Json) -> Option<DVec3> {
        let direction = DVec3::read(reader, json)?.try_normalize();
        direction.or_else(|| reader.refuse(json, Code::BadValue, "a direction that points at the sun"))
    }

    fn write(direction: &DVec3) -> Option<String> {
        DVec3::write(direction)
    }

    fn visit(direction: &mut DVec3, visitor: &mut dyn Visit, _: Origin) {
        visitor.direction(direction);
    }
}

#[derive(Clone, Copy)]
pub struct Fog {
    pub colour: Colour,
    /// In metres along the view axis.
    pub start: f64,
    /// Not less than `start`.
    pub end: f64,
}

impl Value for Fog {
    type Output = Self;

    fn shape() -> Shape {
        Shape::Tuple(vec![Colour::shape(), f64::shape(), f64::shape()]).titled("[colour, start, end]")
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        let [colour, start, end] = reader.tuple(json, "`[colour, start, end]`")?;
        let colour = Colour::read(reader, colour);
        let start = reader.number(start);
        let end = reader.number(end);
        let fog = Self { colour: colour?, start: start?, end: end? };
        if fog.end < fog.start {
            let message = format!("ends at {}, which is nearer than its start at {}", fog.end, fog.start);
            reader
                .report
                .add_for_field(Finding::error(Code::BadValue, message).help("swap the two numbers"), &json);
            return None;
        }
        Some(fog)
    }

    fn write(fog: &Self) -> Option<String> {
        Some(writer::row([Colour::write(&fog.colour)?, writer::number(fog.start), writer::number(fog.end)]))
    }

    fn visit(fog: &mut Self, visitor: &mut dyn Visit, _: Origin) {
        visitor.length(&mut fog.start);
        visitor.length(&mut fog.end);
    }
}

/// The colours of the zenith, the horizon and the ground.
pub struct Sky;

impl Value for Sky {
    type Output = [Colour; 3];

    fn shape() -> Shape {
        Colour::shape().times(3).titled("[zenith, horizon, ground]")
    }

    fn read(reader: &mut Reader, json: Json) -> Option<[Colour; 3]> {
        let [zenith, horizon, ground] =
            reader.tuple(json, "`[zenith, horizon, ground]`")?.map(|json| Colour::read(reader, json));
        Some([zenith?, horizon?, ground?])
    }

    fn write(colours: &[Colour; 3]) -> Option<String> {
        Some(writer::row(colours.iter().filter_map(Colour::write)))
    }
}
