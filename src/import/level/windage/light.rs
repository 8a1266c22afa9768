//! Windage's light is linear and unbounded, and is tone mapped. Ours is added up on sRGB colours, so each lamp gets
//! the strength that brightens a surface as much as the engine's would after that mapping.

use std::f64::consts::{PI, TAU};

use glam::DVec3;

use crate::base::math::{direction_from_degrees, srgb_from_linear};
use crate::document::{Colour, Light, LightValues, Target, World};
use crate::import::ImportResult;
use crate::import::level::dialect::Value;

/// How many times its colour a surface can be lit to, by the sky and one lamp.
const BRIGHTEST: f64 = 1.35;
/// The engine's falloff and ours are matched at this share of a lamp's range.
const MATCHED_AT: f64 = 0.3;

/// Sets the sky, the sun and the ambient light. Gives the daylight: what falls on level ground, in the engine's units.
pub fn read_sky(level: Value, world: &mut World) -> ImportResult<f64> {
    let sky = level.get("sky").map(Value::object).transpose()?;
    let colour =
        |name, default: [f64; 3]| sky.map_or(Ok(default.into()), |sky| sky.vector_or(name, default.into()));
    let zenith = colour("zenith", [0.28, 0.45, 0.85])?;
    let horizon = colour("horizon", [0.62, 0.72, 0.88])?;

    // Without a sky, the level's settings may say where the sun is.
    let sun_fields = match (sky, level.get("settings")) {
        (None, Some(settings)) if settings.get("sunPitch").and(settings.get("sunYaw")).is_some() => {
            Some(settings)
        }
        _ => sky,
    };
    let number =
        |name, default: f64| sun_fields.map_or(Ok(default), |fields| fields.number_or(name, default));
    let to_sun = direction_from_degrees(number("sunYaw", 33.69)?, number("sunPitch", 44.15)?);
    let solid_angle = TAU * (1.0 - libm::cos(number("sunAngularRadius", 0.05)?));
    let radiance = luminance(colour("sunRadiance", [330.0, 310.0, 270.0])?);
    let sunlight = radiance * solid_angle / PI * f64::from(to_sun.y > 0.0);

    // A wall sees about half of the sky.
    let skylight = 0.4 * luminance(zenith.midpoint(horizon));
    let ambient = tone_mapped(skylight).min(0.75);
    world.sky = Some([zenith, horizon, colour("ground", [0.22, 0.21, 0.18])?].map(to_srgb));
    world.sun = Some(to_sun);
    world.ambient = Some(ambient);
    world.sunlight = Some(((tone_mapped(skylight + sunlight) - ambient) / (1.0 - ambient)).clamp(0.0, 1.0));
    Ok(skylight + sunlight * to_sun.y)
}

/// `daylight` is what [`read_sky`] gave.
pub fn read_lamp(lamp: Value, daylight: f64) -> ImportResult<Light> {
    let position = lamp.vector_or("position", DVec3::ZERO)?;
    let colour = lamp.vector_or("color", DVec3::ONE)?.max(DVec3::ZERO);
    let power = colour.max_element() * lamp.number_or("intensity", 1.0)?.max(0.0);
    let range = lamp.number_or("range", 8.0)?.max(1e-3);
    let mut initial = LightValues {
        pos: Some(position.into()),
        colour: Some(to_srgb(colour / colour.max_element().max(1e-9))),
        intensity: Some(matching_intensity(power, range, daylight)),
        range: Some(range),
        ..LightValues::default()
    };
    if let Some(direction) = lamp.vector_or("direction", DVec3::ZERO)?.try_normalize() {
        initial.look = Some(Target::Point(position + direction));
        initial.angle = Some((2.0 * lamp.number_or("outerAngle", 35.0)?).clamp(0.1, 180.0));
    }
    Ok(Light { initial, place: Some(lamp.place()), ..Light::default() })
}

/// Our intensity for a lamp of this power in the engine.
fn matching_intensity(power: f64, range: f64, daylight: f64) -> f64 {
    let range_fade = 1.0 - libm::pow(MATCHED_AT, 4.0);
    let in_engine = power * range_fade * range_fade / (PI * libm::pow(MATCHED_AT * range, 2.0));
    let matched =
        (tone_mapped(daylight + in_engine) - tone_mapped(daylight)) / libm::pow(1.0 - MATCHED_AT, 2.0);
    // It nears the most that can be added and never passes it, so a brighter lamp is still brighter.
    let most = 1.3 * (BRIGHTEST - tone_mapped(daylight));
    most * libm::tanh(1.5 * matched / most)
}

/// Our light for this much of the engine's. The default sky gives about 1.
fn tone_mapped(light: f64) -> f64 {
    BRIGHTEST * libm::pow(light.max(0.0) / (1.0 + light.max(0.0)), 1.0 / 2.2)
}

/// A colour that is too bright keeps its hue.
fn to_srgb(linear: DVec3) -> Colour {
    (linear / linear.max_element().max(1.0)).map(srgb_from_linear).as_vec3()
}

fn luminance(linear: DVec3) -> f64 {
    linear.dot(DVec3::new(0.2126, 0.7152, 0.0722)).max(0.0)
}
