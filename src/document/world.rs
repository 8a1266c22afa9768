//! Reads a scene's background, sun and fog.

use super::form::Shape::*;
use super::form::*;
use super::reader::Reader;
use super::{Fog, World};
use crate::base::diagnostic::{Code, Finding};
use crate::json::Json;

pub(super) const FOG: Shape = Tuple(&[Colour, Number, Number]);
const TRANSPARENT: Shape = Words(|| vec!["transparent"]);
pub(super) const BACKGROUND: Shape = Either(&[Colour, TRANSPARENT]);

#[rustfmt::skip]
pub(super) const WORLD: [Field; 6] = [
    field("background", BACKGROUND, "A colour, or `transparent`. Default #07080c."),
    field("ambient", SHARE, "The light on faces that the sun does not reach. Default 0.55."),
    field("sun", VECTOR, "Points at the sun. Default [0.3, 1, 0.4]."),
    field("sunlight", SHARE, "The sun's strength; 0 leaves only `ambient`. Default 1."),
    field("fog", FOG, "[colour, start, end], in metres from the camera."),
    field("sky", Tuple(&[Colour, Colour, Colour]), "The colours of the zenith, the horizon and the ground."),
];

pub(super) fn read_world(reader: &mut Reader, json: Json) -> Option<World> {
    let [background, ambient, sun, sunlight, fog, sky] = reader.fields(json, &WORLD)?;
    Some(World {
        background: background.and_then(|json| reader.background(json)),
        sky: sky.and_then(|json| {
            let [zenith, horizon, ground] =
                reader.tuple(json, "`[zenith, horizon, ground]`")?.map(|json| reader.colour(json));
            Some([zenith?, horizon?, ground?])
        }),
        ambient: ambient.and_then(|json| {
            let written = reader.number(json)?;
            let ambient = written.clamp(0.0, 1.0);
            if ambient != written {
                let message = format!("runs from 0 to 1, so {written} is read as {ambient}");
                reader.report.add_about(Finding::warning(Code::ColourRange, message), &json);
            }
            Some(ambient)
        }),
        sun: sun.and_then(|json| {
            let direction = reader.vector(json)?.try_normalize();
            direction.or_else(|| reader.refuse(json, Code::BadValue, "a direction that points at the sun"))
        }),
        sunlight: reader.share(sunlight),
        fog: fog.and_then(|json| read_fog(reader, json)),
    })
}

pub(super) fn read_fog(reader: &mut Reader, json: Json) -> Option<Fog> {
    let [colour, start, end] = reader.tuple(json, "`[colour, start, end]`")?;
    let (colour, start, end) = (reader.colour(colour), reader.number(start), reader.number(end));
    let fog = Fog { colour: colour?, start: start?, end: end? };
    if fog.end < fog.start {
        let message = format!("ends at {}, which is nearer than its start at {}", fog.end, fog.start);
        reader.report.add_about(Finding::error(Code::BadValue, message).help("swap the two numbers"), &json);
        return None;
    }
    Some(fog)
}
