//! iterami levels: characters that carry entities, and prefabs that make more of those.
//!
//! The format has changed without a version number. Every spelling of a field is taken, and the few rules that differ
//! go by the [`Revision`]. Reading is in the level's units and ticks; `props` turns those into metres and seconds.

mod axes;
mod character;
mod contents;
mod entity;
mod lighting;
mod plants;
mod prefabs;
mod props;
mod random;
mod route;
mod shapes;
mod textures;

use std::sync::Arc;

use glam::DVec3;

use self::contents::Contents;
use super::builder::LevelBuilder;
use super::dialect::Value;
use super::faces::PropFaces;
use super::{flythrough, has_field};
use crate::base::math::direction_from_degrees;
use crate::import::ImportResult;
use crate::json::{Json, JsonFile, Type};
use crate::scene::{Marker, Solidity};

const METRES_A_UNIT: f64 = 0.3;
const TICKS_A_SECOND: f64 = 40.0;
const FOV: f64 = 90.0;
/// The id of the character that the game adds for the player.
const PLAYER: &str = "_me";
/// The two spellings of a position's fields.
const POSITION: [&str; 2] = ["translate-*", "position-*"];

/// Top-level fields that no other format has.
const TELLTALES: [&str; 17] = [
    "characters",
    "prefabs",
    "paths",
    "spawn",
    "spawn-translate-x",
    "spawn-translate-y",
    "spawn-translate-z",
    "ambient-red",
    "ambient-color",
    "clearcolor-blue",
    "clear-color",
    "directional-state",
    "fog-state",
    "fog-end",
    "gravity-max",
    "draw-range",
    "camera-zoom-max",
];

/// Which rules of the game a level was written for.
#[derive(Clone, Copy, PartialEq)]
enum Revision {
    /// Its keys have hyphens.
    Earlier,
    /// Its keys have underscores.
    Later,
}

impl Revision {
    /// Goes by most of the keys. Ids are keys too, so one proves nothing.
    fn of(level: Json) -> Self {
        let mut underscore_lead = 0_isize;
        let mut pending = vec![level];
        while let Some(json) = pending.pop() {
            if json.kind() == Type::Object {
                for (key, _) in json.members() {
                    underscore_lead +=
                        isize::from(key.raw().contains('_')) - isize::from(key.raw().contains('-'));
                }
            }
            pending.extend(json.items().filter(|item| item.is_container()));
        }
        if underscore_lead > 0 { Self::Later } else { Self::Earlier }
    }
}

pub fn is_level(file: &Arc<JsonFile>) -> bool {
    TELLTALES.into_iter().any(|name| has_field(file, name))
}

pub fn read(level: Value, builder: &mut LevelBuilder) -> ImportResult<()> {
    level.ignore_fields(&["title", "groups"]);
    let contents = Contents::read(level, builder)?;
    let gaze = first_gaze(level)?;
    let start = contents.player().start();
    let eye = start - gaze * contents.player().camera_distance;
    props::add_all(contents, builder)?;
    add_spawn(start * METRES_A_UNIT, gaze, builder)?;
    flythrough::add_from_player(eye * METRES_A_UNIT, gaze, FOV, builder);
    Ok(())
}

/// The way that the player looks at the start, of unit length.
fn first_gaze(level: Value) -> ImportResult<DVec3> {
    let mut degrees = level.axes_or(&["spawn-rotate-*"], DVec3::ZERO)?;
    if let Some(spawn) = level.optional("spawn") {
        degrees = spawn.axes_or(&["camera-rotate-*", "rotate-*"], degrees)?;
    }
    Ok(direction_from_degrees(degrees.y, degrees.x) * DVec3::new(1.0, -1.0, -1.0))
}

/// On the floor that the player would fall to from `start`, which is in metres.
fn add_spawn(start: DVec3, gaze: DVec3, builder: &mut LevelBuilder) -> ImportResult<()> {
    let solids = builder.scene.props.iter().filter(|prop| prop.material.solid == Some(Solidity::Full));
    let floor = PropFaces::of_props(solids).floor_below(start).unwrap_or(start.y);
    builder.add_marker(
        Marker::SPAWN,
        Marker::SPAWN,
        start.with_y(floor),
        libm::atan2(gaze.x, gaze.z).to_degrees(),
    )
}
