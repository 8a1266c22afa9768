//! An iterami level's light, which has one value for each entity, and its fog.

use glam::DVec3;

use super::{METRES_A_UNIT, Revision};
use crate::document::{Colour, Fog, World};
use crate::import::ImportResult;
use crate::import::level::dialect::Value;

pub struct Lighting {
    ambient: DVec3,
    /// Black while it is off.
    directional: DVec3,
    /// Toward the directional light, and of any length.
    to_light: DVec3,
    revision: Revision,
}

impl Lighting {
    /// Also sets the `world`'s fog, background and sun.
    pub fn read(level: Value, revision: Revision, world: &mut World) -> ImportResult<Self> {
        let background = clamped(read_colour(level, "clear-color", "clearcolor", 0.0)?);
        let to_light = level.vector_or("directional-vector", DVec3::Y)?;
        world.background = Some(Some(background));
        world.fog = read_fog(level, background)?;
        let is_on = level.flag_or("directional-state", revision == Revision::Earlier)?;
        // Straight overhead, it would leave every side of an actor equally dull.
        world.sun = to_light.try_normalize().filter(|&direction| is_on && direction != DVec3::Y);
        Ok(Self {
            ambient: read_colour(level, "ambient-color", "ambient", 1.0)?,
            directional: read_colour(level, "directional-color", "directional", 1.0)? * f64::from(is_on),
            to_light,
            revision,
        })
    }

    /// The light on an entity that is turned by these `degrees`. The game takes an entity's normal from its angles, and
    /// the earlier revision bends that on its way to the shader.
    pub fn on_entity(&self, degrees: DVec3) -> DVec3 {
        let [(sin_x, cos_x), (_, cos_y), (sin_z, cos_z)] =
            degrees.to_array().map(|angle| libm::sincos(angle.to_radians()));
        let normal = DVec3::new(-cos_y * sin_z, cos_x * cos_z, sin_x * cos_y);
        let share = match self.revision {
            Revision::Earlier => {
                let bent = DVec3::new(0.75 * normal.x, normal.y, -normal.z - 2.0);
                bent.dot(self.to_light.normalize_or_zero()).max(-0.5)
            }
            Revision::Later => normal.dot(self.to_light).max(0.0),
        };
        self.ambient + self.directional * share
    }
}

pub fn clamped(colour: DVec3) -> Colour {
    colour.clamp(DVec3::ZERO, DVec3::ONE).as_vec3()
}

/// In metres.
fn read_fog(level: Value, colour: Colour) -> ImportResult<Option<Fog>> {
    let is_exponential = level.flag_or("fog-state", false)?;
    let density = level.number_or("fog-density", 0.0001)?;
    let start = level.number_or("fog-start", 0.0)?;
    let end = level.number_or("fog-end", 0.0)?;
    let fog = |start: f64, end: f64| Fog { colour, start: start * METRES_A_UNIT, end: end * METRES_A_UNIT };
    Ok(if end > 0.0 {
        Some(fog(start.min(end), end))
    } else if is_exponential && density > 1e-12 {
        // The straight line that stays nearest to exp(-density × d²), and is half way where that is.
        Some(fog(0.2 / density.sqrt(), 1.465 / density.sqrt()))
    } else {
        None
    })
}

/// From the list called `list_name`, or else from a field such as `{stem}-red` for each channel.
fn read_colour(level: Value, list_name: &str, stem: &str, default: f64) -> ImportResult<DVec3> {
    // These are read first, so that they are not named as unused beside a list.
    let [r, g, b] =
        ["red", "green", "blue"].map(|channel| level.number_or(&format!("{stem}-{channel}"), default));
    let Some(list) = level.optional(list_name) else { return Ok(DVec3::new(r?, g?, b?)) };
    match list.numbers()?[..] {
        [r, g, b, ..] => Ok(DVec3::new(r, g, b)),
        _ => list.refuse("red, green and blue"),
    }
}
