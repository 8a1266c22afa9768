//! An iterami level's light, which has one value for each entity, and its fog.

use glam::DVec3;

use super::METRES_A_UNIT;
use crate::document::{Colour, Fog, World};
use crate::import::ImportResult;
use crate::import::level::dialect::Value;

pub struct Lighting {
    ambient: DVec3,
    /// Black while it is off.
    directional: DVec3,
    toward: DVec3,
    has_underscores: bool,
}

pub fn stored(colour: DVec3) -> Colour {
    colour.clamp(DVec3::ZERO, DVec3::ONE).as_vec3()
}

/// From a list, or from one field for each channel.
fn colour(level: Value, [list, stem]: [&str; 2], default: f64) -> ImportResult<DVec3> {
    let [r, g, b] =
        ["red", "green", "blue"].map(|channel| level.number_or(&format!("{stem}-{channel}"), default));
    let Some(list) = level.optional(list) else { return Ok(DVec3::new(r?, g?, b?)) };
    list.numbers()?
        .first_chunk()
        .map_or_else(|| list.refuse("red, green and blue"), |&own| Ok(DVec3::from_array(own)))
}

impl Lighting {
    pub fn read(level: Value, has_underscores: bool, world: &mut World) -> ImportResult<Self> {
        let (clear, toward) = (
            stored(colour(level, ["clear-color", "clearcolor"], 0.0)?),
            level.vector_or("directional-vector", DVec3::Y)?,
        );
        let (is_foggy, density) =
            (level.flag_or("fog-state", false)?, level.number_or("fog-density", 0.0001)?);
        let (start, end) = match (level.number_or("fog-start", 0.0)?, level.number_or("fog-end", 0.0)?) {
            // The straight line that stays nearest to exp(-density × d²), and is half way where that is.
            (_, ..=0.0) if is_foggy && density > 1e-12 => (0.2 / density.sqrt(), 1.465 / density.sqrt()),
            (start, end) => (start.min(end), end),
        };
        world.fog = (end > 0.0).then_some(Fog {
            colour: clear,
            start: start * METRES_A_UNIT,
            end: end * METRES_A_UNIT,
        });
        world.background = Some(Some(clear));
        let is_on = level.flag_or("directional-state", !has_underscores)?;
        // Straight overhead, it would leave every side of an actor equally dull.
        world.sun = toward.try_normalize().filter(|&toward| is_on && toward != DVec3::Y);
        Ok(Self {
            ambient: colour(level, ["ambient-color", "ambient"], 1.0)?,
            directional: colour(level, ["directional-color", "directional"], 1.0)? * f64::from(is_on),
            toward,
            has_underscores,
        })
    }

    /// The game takes an entity's normal from its angles, and the earlier dialect bends that on its way to the shader.
    pub fn on(&self, degrees: DVec3) -> DVec3 {
        let [(sin_x, cos_x), (_, cos_y), (sin_z, cos_z)] =
            degrees.to_array().map(|angle| libm::sincos(angle.to_radians()));
        let normal = DVec3::new(-cos_y * sin_z, cos_x * cos_z, sin_x * cos_y);
        let share = match self.has_underscores {
            true => normal.dot(self.toward).max(0.0),
            false => DVec3::new(0.75 * normal.x, normal.y, -normal.z - 2.0)
                .dot(self.toward.normalize_or_zero())
                .max(-0.5),
        };
        self.ambient + self.directional * share
    }
}
