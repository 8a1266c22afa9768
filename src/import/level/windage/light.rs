//! Windage's light is linear and unbounded, and is tone mapped. Ours is added up on stored colours, so each lamp gets
//! the strength that brightens a surface as much as the engine's would after that mapping.

use std::f64::consts::{PI, TAU};

use glam::DVec3;

use crate::base::math::{direction_from_degrees, srgb_from_linear};
use crate::document::{Colour, Light, LightKey, Target, World};
use crate::import::ImportResult;
use crate::import::level::dialect::Value;

/// How many times its own colour a surface can be lit to, by the sky and one lamp.
const BRIGHTEST: f64 = 1.35;
/// The two falloffs are matched at this share of the range.
const MATCHED_AT: f64 = 0.3;

/// Our light for this much of theirs. The default sky gives about 1.
fn displayed(light: f64) -> f64 {
    BRIGHTEST * libm::pow(light.max(0.0) / (1.0 + light.max(0.0)), 1.0 / 2.2)
}

/// A colour that is too bright keeps its hue.
fn stored(linear: DVec3) -> Colour {
    (linear / linear.max_element().max(1.0)).map(srgb_from_linear).as_vec3()
}

fn luminance(linear: DVec3) -> f64 {
    linear.dot(DVec3::new(0.2126, 0.7152, 0.0722)).max(0.0)
}

/// Gives the light that falls on level ground, in their units.
pub fn read_sky(level: Value, world: &mut World) -> ImportResult<f64> {
    let sky = level.get("sky").map(Value::object).transpose()?;
    let colour =
        |name, default: [f64; 3]| sky.map_or(Ok(default.into()), |sky| sky.vector_or(name, default.into()));
    let (zenith, horizon) = (colour("zenith", [0.28, 0.45, 0.85])?, colour("horizon", [0.62, 0.72, 0.88])?);
    let settings = level
        .get("settings")
        .filter(|own| sky.is_none() && own.get("sunPitch").and(own.get("sunYaw")).is_some());
    let number =
        |name, default: f64| sky.or(settings).map_or(Ok(default), |own| own.number_or(name, default));
    let toward = direction_from_degrees(number("sunYaw", 33.69)?, number("sunPitch", 44.15)?);
    let disc = TAU * (1.0 - libm::cos(number("sunAngularRadius", 0.05)?));
    let sun =
        luminance(colour("sunRadiance", [330.0, 310.0, 270.0])?) * disc / PI * f64::from(toward.y > 0.0);

    // A wall sees about half of the sky.
    let glow = luminance(zenith.midpoint(horizon));
    let ambient = displayed(0.4 * glow).min(0.75);
    world.sky = Some([zenith, horizon, colour("ground", [0.22, 0.21, 0.18])?].map(stored));
    world.sun = Some(toward);
    world.ambient = Some(ambient);
    world.sunlight = Some(((displayed(0.4 * glow + sun) - ambient) / (1.0 - ambient)).clamp(0.0, 1.0));
    Ok(0.4 * glow + sun * toward.y)
}

pub fn read_lamp(lamp: Value, daylight: f64) -> ImportResult<Light> {
    let (position, colour) =
        (lamp.vector_or("position", DVec3::ZERO)?, lamp.vector_or("color", DVec3::ONE)?.max(DVec3::ZERO));
    let (power, range) = (
        colour.max_element() * lamp.number_or("intensity", 1.0)?.max(0.0),
        lamp.number_or("range", 8.0)?.max(1e-3),
    );
    let window = 1.0 - libm::pow(MATCHED_AT, 4.0);
    let theirs = power * window * window / (PI * libm::pow(MATCHED_AT * range, 2.0));
    let matched = (displayed(daylight + theirs) - displayed(daylight)) / libm::pow(1.0 - MATCHED_AT, 2.0);
    // It nears the most that can be added and never passes it, so a brighter lamp is still brighter.
    let room = 1.3 * (BRIGHTEST - displayed(daylight));
    let intensity = room * libm::tanh(1.5 * matched / room);

    let direction = lamp.optional("direction").map(Value::vector).transpose()?.and_then(DVec3::try_normalize);
    let own = LightKey {
        pos: Some(position.into()),
        look: direction.map(|direction| Target::Point(position + direction)),
        angle: direction
            .map(|_| lamp.number_or("outerAngle", 35.0))
            .transpose()?
            .map(|half| (2.0 * half).clamp(0.1, 180.0)),
        colour: Some(stored(colour / colour.max_element().max(1e-9))),
        intensity: Some(intensity),
        range: Some(range),
        t: 0.0,
    };
    Ok(Light { is_spot: direction.is_some(), own, place: Some(lamp.place()), ..Light::default() })
}
