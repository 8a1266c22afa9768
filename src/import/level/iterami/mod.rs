//! iterami levels: characters that carry entities, and prefabs that make more of those.
//!
//! The format has changed without a version number. Every spelling of a field is taken, and the few rules that differ
//! go by whether the keys have underscores. Reading is in the level's own units; `props` turns those into metres.

mod axes;
mod character;
mod entity;
mod lighting;
mod plants;
mod prefabs;
mod props;
mod random;
mod shapes;

use std::collections::HashMap;
use std::sync::Arc;

use character::{Character, Route};
use entity::Entity;
use glam::DVec3;
use random::Random;

use super::builder::{Budget, LevelBuilder};
use super::dialect::Value;
use super::flythrough::{self, Faces};
use super::has_field;
use crate::base::diagnostic::{Code, Finding, quoted};
use crate::import::ImportResult;
use crate::json::{Json, JsonFile, Type};
use crate::scene::{Marker, Solidity};

const METRES_A_UNIT: f64 = 0.3;
const TICKS_A_SECOND: f64 = 40.0;
const FOV: f64 = 90.0;
const PLAYER: &str = "_me";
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

/// All that is read before any of it is turned into props.
struct World<'v, 's, 'a> {
    level: Value<'v>,
    builder: &'s mut LevelBuilder<'a>,
    /// The later dialect.
    has_underscores: bool,
    random: Random,
    characters: Vec<Character<'v>>,
    character_ids: HashMap<String, usize>,
    routes: HashMap<String, Route>,
    entities: Vec<Entity>,
    entity_ids: HashMap<String, usize>,
}

/// Where a tile or a repeated copy puts what it holds.
#[derive(Clone, Default)]
struct Scope {
    offset: DVec3,
    /// Goes before each id, to keep the copies apart.
    prefix: String,
    /// What carries a prefab that names nothing.
    character: Option<usize>,
    depth: usize,
}

/// Of the keys that have a separator, whether most have an underscore. Ids are keys too, so one proves nothing.
fn has_underscores(level: Json) -> bool {
    let (mut balance, mut pending) = (0_isize, vec![level]);
    while let Some(json) = pending.pop() {
        if json.kind() == Type::Object {
            balance += json
                .members()
                .map(|(key, _)| isize::from(key.raw().contains('_')) - isize::from(key.raw().contains('-')))
                .sum::<isize>();
        }
        pending.extend(json.items().filter(|item| matches!(item.kind(), Type::Array | Type::Object)));
    }
    balance > 0
}

pub fn is_level(file: &Arc<JsonFile>) -> bool {
    TELLTALES.into_iter().any(|name| has_field(file, name))
}

pub fn read(level: Value, builder: &mut LevelBuilder) -> ImportResult<()> {
    level.ignore_fields(&["title", "groups"]);
    let (characters, character_ids, routes, entities, entity_ids) = Default::default();
    let has_underscores = has_underscores(level.json);
    let mut world = World {
        level,
        builder,
        has_underscores,
        random: Random::default(),
        characters,
        character_ids,
        routes,
        entities,
        entity_ids,
    };
    world.add_character(Some(PLAYER.into()), None, &Scope::default())?;
    world.add_contents(level, &Scope::default())?;
    world.randomize()?;
    let (eye, view) = world.first_view()?;
    let start = world.characters[0].start() * METRES_A_UNIT;
    props::add_all(&mut world)?;

    let floor = Faces::of_props(builder, |prop| prop.finish.solid == Some(Solidity::Full)).floor_below(start);
    builder.add_marker(
        Marker::SPAWN,
        Marker::SPAWN,
        start.with_y(floor.unwrap_or(start.y)),
        libm::atan2(view.x, view.z).to_degrees(),
    )?;
    if builder.options.has_flythrough {
        let views = Faces::of_props(builder, |_| true).wander(eye * METRES_A_UNIT, view);
        flythrough::film(builder, FOV, views);
    }
    Ok(())
}

impl<'v> World<'v, '_, '_> {
    /// Of the level, or of one tile.
    fn add_contents(&mut self, owner: Value<'v>, scope: &Scope) -> ImportResult<()> {
        for (id, route) in owner.entries("paths")? {
            let route = Route::read(route, scope.offset)?;
            self.builder.spend(Budget::Vertices, route.len())?;
            self.routes.insert(format!("{}{}", scope.prefix, id.unwrap_or_default()), route);
        }
        for (id, character) in owner.entries("characters")? {
            self.add_character(id, Some(character), scope)?;
        }
        let carrier = scope.character.unwrap_or_else(|| self.base());
        self.add_entities(owner, carrier, scope.offset, scope)?;
        owner.objects("prefabs")?.into_iter().try_for_each(|prefab| {
            self.add_prefab(prefab.required("type")?, prefab.required("properties")?, scope)
        })
    }

    /// A repeated id replaces the earlier character.
    fn add_character(
        &mut self,
        id: Option<String>,
        written: Option<Value<'v>>,
        scope: &Scope,
    ) -> ImportResult<usize> {
        self.builder.spend(Budget::Props, 1)?;
        let id = format!(
            "{}{}",
            scope.prefix,
            id.unwrap_or_else(|| format!("character{}", self.characters.len()))
        );
        let character = Character::read(id.clone(), written, self.level, self.has_underscores, scope)?;
        let index = *self.character_ids.entry(id).or_insert(self.characters.len());
        self.characters.splice(index..self.characters.len().min(index + 1), [character]);
        written.map(|written| self.add_entities(written, index, DVec3::ZERO, scope)).transpose()?;
        Ok(index)
    }

    fn add_entities(
        &mut self,
        owner: Value,
        character: usize,
        offset: DVec3,
        scope: &Scope,
    ) -> ImportResult<()> {
        for (id, written) in owner.entries("entities")? {
            let mut entity = Entity::new(character, written.place(), self.has_underscores).with(written)?;
            written.required("vertices")?;
            entity.offset += offset;
            self.add_entity(id.map(|id| format!("{}{id}", scope.prefix)), entity)?;
        }
        Ok(())
    }

    /// A repeated id replaces the earlier entity.
    fn add_entity(&mut self, id: Option<String>, mut entity: Entity) -> ImportResult<()> {
        self.builder.spend(Budget::Vertices, entity.vertices.len() + 1)?;
        if entity.colours.is_empty() {
            entity.colours.push(self.random.colour());
        }
        entity.id = id.unwrap_or_else(|| format!("entity{}", self.entities.len()));
        let index = *self.entity_ids.entry(entity.id.clone()).or_insert(self.entities.len());
        self.entities.splice(index..self.entities.len().min(index + 1), [entity]);
        // They are charged for as they become props, but that would be late for a runaway prefab.
        if self.entities.len() > crate::base::limits::LEVEL_PROPS {
            self.builder.spend(Budget::Props, self.entities.len())
        } else {
            Ok(())
        }
    }

    /// What carries a prefab that names no character: the one that is marked so, or else the player.
    fn base(&self) -> usize {
        self.characters.iter().take(1000).position(|own| own.is_base).unwrap_or(0)
    }

    /// An id of the scope's own, or else of the level's.
    fn find<'t, T>(table: &'t HashMap<String, T>, id: &str, prefix: &str) -> Option<&'t T> {
        table.get(&format!("{prefix}{id}")).or_else(|| table.get(id))
    }

    fn warn(&mut self, message: String, value: Value) {
        self.builder.report.add(Finding::warning(Code::LeftOut, message), &value.json);
    }

    /// The game applies this to characters alone.
    fn randomize(&mut self) -> ImportResult<()> {
        for entry in self.level.objects("randomized")? {
            let (property, range) = (
                entry.required("property")?.text()?,
                [entry.required("min")?.number()?, entry.required("max")?.number()?],
            );
            let (ids, draw) = (entry.texts("ids")?, self.random.between(range[0], range[1]));
            if !entry.flag_or("character", false)? {
                let finding =
                    Finding::note(Code::LeftOut, "this is for entities, and has no effect, as in the game");
                self.builder
                    .report
                    .add(finding.help("only `\"character\": true` is randomized"), &entry.json);
                continue;
            }
            for id in ids {
                let target =
                    self.character_ids.get(&id).and_then(|&index| self.characters[index].number(&property));
                match target {
                    Some(number) => *number += draw,
                    None => self.warn(
                        format!(
                            "there is no {} of a character {} to randomize",
                            quoted(&property),
                            quoted(&id)
                        ),
                        entry,
                    ),
                }
            }
        }
        Ok(())
    }

    /// The player's eye, and the way that it looks.
    fn first_view(&self) -> ImportResult<(DVec3, DVec3)> {
        let (player, spawn) = (&self.characters[0], self.level.optional("spawn"));
        let angles = self.level.axes_or(&["spawn-rotate-*"], DVec3::ZERO)?;
        let angles =
            spawn.map_or(Ok(angles), |spawn| spawn.axes_or(&["camera-rotate-*", "rotate-*"], angles))?;
        let view =
            crate::base::math::direction_from_degrees(angles.y, angles.x) * DVec3::new(1.0, -1.0, -1.0);
        Ok((player.start() - view * player.zoom, view))
    }
}
