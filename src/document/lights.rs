//! Reads point and spot lights.

use super::form::Shape::*;
use super::form::*;
use super::reader::Reader;
use super::{Light, LightKey};
use crate::base::diagnostic::{Code, Finding};
use crate::base::limits;
use crate::json::Json;

pub(super) fn read_lights(reader: &mut Reader, list: Option<Json>) -> Vec<Light> {
    let lights = reader.each(list, |reader, json, _| read_light(reader, json));
    if let Some(list) = list.filter(|_| lights.len() > limits::LIGHTS) {
        let message = format!("has {} lights, over the limit of {}", lights.len(), limits::LIGHTS);
        reader.report.add_about(Finding::error(Code::Limit, message), &list);
    }
    lights
}

#[rustfmt::skip]
const VALUES: [Field; 6] = [
    field("pos", SPOT, "Where it is."),
    field("look", TARGET, "What a spot light points at. Default down, or its holder's +Z."),
    field("color", Colour, "Default white."),
    field("intensity", NotNegative, "Default 1."),
    field("range", Positive, "The distance at which it has faded out. Default 10."),
    field("angle", Between(0.0, 180.0), "A spot light's whole cone, in degrees. Default 45."),
];

#[rustfmt::skip]
const OWN: [Field; 5] = [
    field("type", Words(|| words(&TYPES)), "Default `spot` if it has `look` or `angle`."),
    field("attach", Text, "An actor, a prop or `actor/bone` that carries it."),
    field("flicker", SHARE, "How much of it comes and goes."),
    field("keys", List(&Form("lightKey", &KEY)), "Changes over time."),
    LABEL,
];

const TYPES: [(&str, bool); 2] = [("point", false), ("spot", true)];
const KEY: [Field; 8] = joined(&[KEY_TIME, KEY_EASE], &VALUES);
pub(super) const LIGHT: [Field; 11] = joined(&OWN, &VALUES);

fn read_light(reader: &mut Reader, json: Json) -> Option<Light> {
    let [kind, attach, flicker, keys, _, values @ ..] = reader.fields(json, &LIGHT)?;
    let mut light = Light {
        attach: attach.and_then(|json| reader.text(json)),
        flicker: reader.share(flicker).unwrap_or(0.0),
        own: read_values(reader, 0.0, values),
        place: Some(json.place()),
        ..Light::default()
    };
    light.keys = reader.each(keys, |reader, key, index| {
        let [t, ease, values @ ..] = reader.fields(key, &KEY)?;
        let t = reader.time(key, t, index);
        light.eases.extend(reader.ease(ease).map(|ease| (t, ease)));
        Some(read_values(reader, t, values))
    });
    let is_aimed =
        [&light.own].into_iter().chain(&light.keys).any(|key| key.look.is_some() || key.angle.is_some());
    light.is_spot = kind.and_then(|json| reader.word(json, &TYPES)).unwrap_or(is_aimed);
    Some(light)
}

fn read_values(
    reader: &mut Reader,
    t: f64,
    [pos, look, colour, intensity, range, angle]: [Option<Json>; 6],
) -> LightKey {
    LightKey {
        t,
        pos: pos.and_then(|json| reader.spot(json)),
        look: look.and_then(|json| reader.look(json)),
        colour: colour.and_then(|json| reader.colour(json)),
        intensity: reader.not_negative(intensity),
        range: reader.positive(range),
        angle: angle.and_then(|json| {
            reader
                .number_where(json, "above 0 and at most 180 degrees", |angle| angle > 0.0 && angle <= 180.0)
        }),
    }
}
