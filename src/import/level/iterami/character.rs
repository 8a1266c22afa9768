//! An iterami character: something that has a place in the level, may move, and carries entities.

use glam::DVec3;

use super::axes::{Axes, overlaid};
use super::contents::Scope;
use super::{PLAYER, POSITION, Revision, TICKS_A_SECOND};
use crate::import::ImportResult;
use crate::import::level::dialect::Value;

const ROTATION: [&str; 1] = ["rotate-*"];

/// Lengths are in the level's units, and angles in degrees.
pub struct Character<'v> {
    pub id: String,
    /// `None` for a player that the level does not describe.
    pub written: Option<Value<'v>>,
    /// It carries the prefabs that name no character.
    pub is_base: bool,
    position: DVec3,
    rotation: DVec3,
    pub scale: DVec3,
    /// For each tick.
    spin: DVec3,
    /// For each tick, without a route.
    pub velocity: DVec3,
    /// For each tick, along a route.
    pub speed: f64,
    /// How far behind it its camera is.
    pub camera_distance: f64,
    /// The game's `level`. Under 0 it is scenery, and at -2 a bare camera.
    pub rank: f64,
    pub locks: Locks,
    pub route: Option<RouteName>,
}

/// What some axes are held to, whatever else moves the character.
#[derive(Default)]
pub struct Locks {
    pub position: Axes,
    pub rotation: Axes,
}

pub struct RouteName {
    pub id: String,
    /// That of the scope that names it.
    pub prefix: String,
}

/// A character's fields, if it has any.
#[derive(Clone, Copy)]
struct Fields<'v>(Option<Value<'v>>);

impl<'v> Fields<'v> {
    fn get(self, name: &str) -> Option<Value<'v>> {
        self.0?.get(name)
    }

    fn axes_or(self, patterns: &[&str], default: DVec3) -> ImportResult<DVec3> {
        self.0.map_or(Ok(default), |written| written.axes_or(patterns, default))
    }

    fn number_or(self, name: &str, default: f64) -> ImportResult<f64> {
        self.0.map_or(Ok(default), |written| written.number_or(name, default))
    }

    fn flag(self, name: &str) -> ImportResult<bool> {
        self.0.map_or(Ok(false), |written| written.flag_or(name, false))
    }
}

impl<'v> Character<'v> {
    pub fn read(
        id: String,
        written: Option<Value<'v>>,
        level: Value,
        revision: Revision,
        scope: &Scope,
    ) -> ImportResult<Self> {
        let fields = Fields(written);
        let mut position = fields.axes_or(&POSITION, DVec3::ZERO)?;
        let mut rotation = fields.axes_or(&ROTATION, DVec3::ZERO)?;
        let mut velocity = fields.axes_or(&["change-translate-*", "change-position-*"], DVec3::ZERO)?;
        let spawn = fields.get("spawn");
        let starts_at_spawn = match revision {
            Revision::Earlier => id == PLAYER,
            Revision::Later => !spawn.is_some_and(Value::is_false) && !fields.flag("static")?,
        };
        if starts_at_spawn {
            (position, rotation) = read_spawn(fields, level, revision)?;
            velocity = DVec3::ZERO;
        }
        let locks = Locks::read([fields.get("lock"), level.get("lock")])?;
        let mut route = None;
        for owner in [written, spawn].into_iter().flatten() {
            if let Some(id) = owner.optional_text("path-id")? {
                route = Some(RouteName { id, prefix: scope.prefix.clone() });
            }
        }
        Ok(Self {
            is_base: fields.flag("base")? || fields.flag("static")?,
            position: position + scope.offset,
            spin: fields.axes_or(&["change-rotate-*"], DVec3::ZERO)?,
            speed: fields.number_or("speed", 1.0)?,
            scale: match revision {
                Revision::Earlier => DVec3::ONE,
                Revision::Later => fields.axes_or(&["scale-*"], DVec3::ONE)?,
            },
            camera_distance: fields.number_or("camera-zoom", 0.0)?,
            rank: fields.number_or("level", -2.0)?,
            id,
            written,
            rotation,
            velocity,
            locks,
            route,
        })
    }

    /// The number that a property's name stands for.
    pub fn property_mut(&mut self, property: &str) -> Option<&mut f64> {
        let property = property.to_ascii_lowercase().replace('_', "-");
        if property == "speed" {
            return Some(&mut self.speed);
        }
        let (stem, letter) = property.rsplit_once('-')?;
        let axis = ["x", "y", "z"].into_iter().position(|axis| axis == letter)?;
        Some(match stem {
            "translate" | "position" => &mut self.position[axis],
            "rotate" => &mut self.rotation[axis],
            "change-rotate" => &mut self.spin[axis],
            "change-translate" | "change-position" => &mut self.velocity[axis],
            _ => return None,
        })
    }

    /// Where it is at first. Scenery has its velocity for one tick only.
    pub fn start(&self) -> DVec3 {
        let ticks = f64::from(self.rank < 0.0 && self.route.is_none());
        overlaid(self.position + self.velocity * ticks, self.locks.position)
    }

    /// Its angles at first, as a prop's are measured.
    pub fn start_rotation(&self) -> DVec3 {
        with_our_yaw(overlaid(self.rotation, self.locks.rotation))
    }

    /// What those angles gain in each second.
    pub fn degrees_a_second(&self) -> DVec3 {
        let held = self.locks.rotation.map(|lock| lock.and(Some(0.0)));
        with_our_yaw(overlaid(self.spin, held)) * TICKS_A_SECOND
    }
}

/// A character's Y turns the other way from ours.
fn with_our_yaw(degrees: DVec3) -> DVec3 {
    degrees * DVec3::new(1.0, -1.0, 1.0)
}

/// The position and the rotation of a character that starts at the spawn point. Its `spawn` overrides the level's.
fn read_spawn(character: Fields, level: Value, revision: Revision) -> ImportResult<(DVec3, DVec3)> {
    let level_spawn = level.optional("spawn");
    // The earlier revision stands the player's middle over the spawn point.
    let lift = match (revision, level_spawn) {
        (Revision::Earlier, None) => character.number_or("collide-range-y", 3.0)? + 1.0,
        _ => 0.0,
    };
    let mut position =
        level.axes_or(&["spawn-translate-*", "spawn-position-*"], DVec3::ZERO)? + DVec3::Y * lift;
    let mut rotation = DVec3::Y * level.number_or("spawn-rotate-y", 0.0)?;
    for spawn in [level_spawn, character.get("spawn")].into_iter().flatten() {
        position = spawn.axes_or(&POSITION, position)?;
        rotation = spawn.axes_or(&ROTATION, rotation)?;
    }
    Ok((position, rotation))
}

impl Locks {
    /// A later `lock` overrides an earlier one, axis by axis.
    fn read(written: [Option<Value>; 2]) -> ImportResult<Self> {
        let over = |over: Axes, under: Axes| [0, 1, 2].map(|axis| over[axis].or(under[axis]));
        let mut locks = Self::default();
        for lock in written.into_iter().flatten() {
            locks.position = over(lock.axes(&POSITION)?, locks.position);
            locks.rotation = over(lock.axes(&ROTATION)?, locks.rotation);
        }
        Ok(locks)
    }
}
