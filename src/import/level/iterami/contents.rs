//! Gathers an iterami level's characters, routes and entities, with its prefabs expanded.

use std::collections::HashMap;

use glam::DVec3;

use super::character::Character;
use super::entity::Entity;
use super::random::Random;
use super::route::Route;
use super::{PLAYER, Revision};
use crate::base::diagnostic::{Code, Finding, quoted};
use crate::base::names::caseless;
use crate::import::ImportResult;
use crate::import::level::builder::{Budget, LevelBuilder};
use crate::import::level::dialect::Value;

/// All that is read before any of it is turned into props.
pub struct Contents<'v> {
    pub level: Value<'v>,
    pub revision: Revision,
    /// The player comes first.
    pub characters: Table<Character<'v>>,
    pub routes: Table<Route>,
    pub entities: Table<Entity>,
}

impl<'v> Contents<'v> {
    pub fn read(level: Value<'v>, builder: &mut LevelBuilder) -> ImportResult<Self> {
        let contents = Self {
            level,
            revision: Revision::of(level.json),
            characters: Table::new(),
            routes: Table::new(),
            entities: Table::new(),
        };
        let mut expander = Expander { contents, random: Random::default(), builder };
        expander.add_character(Some(PLAYER.into()), None, &Scope::default())?;
        expander.add_contents(level, &Scope::default())?;
        expander.randomize()?;
        Ok(expander.contents)
    }

    pub fn player(&self) -> &Character<'v> {
        &self.characters.items[0]
    }
}

/// Things with ids, in the order in which they came.
pub struct Table<T> {
    pub items: Vec<T>,
    indices: HashMap<String, usize>,
    /// By each id in lower case. `None` where several ids are the same in that.
    caseless_indices: HashMap<String, Option<usize>>,
}

impl<T> Table<T> {
    fn new() -> Self {
        Self { items: Vec::new(), indices: HashMap::new(), caseless_indices: HashMap::new() }
    }

    /// Gives the item's index. A repeated id replaces the earlier item, as in the game.
    fn insert(&mut self, id: String, item: T) -> usize {
        let caseless_id = caseless(&id);
        let index = *self.indices.entry(id).or_insert(self.items.len());
        let only_index = self.caseless_indices.entry(caseless_id).or_insert(Some(index));
        if *only_index != Some(index) {
            *only_index = None;
        }
        match self.items.get_mut(index) {
            Some(earlier) => *earlier = item,
            None => self.items.push(item),
        }
        index
    }

    /// The index of the item with this id in the scope that has `prefix`, or else in the level. Failing those, it
    /// is the only one whose id differs just in letter case or in how accents are encoded.
    pub fn index_of(&self, id: &str, prefix: &str) -> Option<usize> {
        let ids = [&format!("{prefix}{id}"), id];
        let exact = ids.iter().find_map(|&id| self.indices.get(id).copied());
        exact.or_else(|| ids.iter().find_map(|id| *self.caseless_indices.get(&caseless(id))?))
    }

    pub fn find(&self, id: &str, prefix: &str) -> Option<&T> {
        Some(&self.items[self.index_of(id, prefix)?])
    }
}

/// Where a tile or a repeated copy puts what it holds.
#[derive(Default)]
pub struct Scope {
    pub offset: DVec3,
    /// Goes before each id, to keep the copies apart.
    pub prefix: String,
    /// The index of the character that carries a prefab that names none.
    pub character: Option<usize>,
    /// How many prefabs it is inside.
    pub depth: usize,
}

/// Fills in the contents. `prefabs`, `shapes` and `plants` have its methods for each type of prefab.
pub struct Expander<'v, 'b, 'a> {
    pub contents: Contents<'v>,
    pub random: Random,
    pub builder: &'b mut LevelBuilder<'a>,
}

impl<'v> Expander<'v, '_, '_> {
    /// `owner` is the level, or one tile.
    pub fn add_contents(&mut self, owner: Value<'v>, scope: &Scope) -> ImportResult<()> {
        for (id, written) in owner.entries("paths")? {
            let route = Route::read(written, scope.offset)?;
            let id = format!("{}{}", scope.prefix, id.unwrap_or_default());
            self.builder.spend(Budget::Vertices, route.waypoint_count())?;
            self.builder.spend(Budget::Bytes, id.len())?;
            self.contents.routes.insert(id, route);
        }
        for (id, written) in owner.entries("characters")? {
            self.add_character(id, Some(written), scope)?;
        }
        self.add_entities(owner, self.default_character(scope), scope.offset, scope)?;
        for prefab in owner.objects("prefabs")? {
            self.add_prefab(prefab.required("type")?, prefab.required("properties")?, scope)?;
        }
        Ok(())
    }

    /// Gives its index. Only the player may be without anything `written`.
    pub fn add_character(
        &mut self,
        id: Option<String>,
        written: Option<Value<'v>>,
        scope: &Scope,
    ) -> ImportResult<usize> {
        self.builder.spend(Budget::Props, 1)?;
        let Contents { level, revision, characters, .. } = &mut self.contents;
        let id = id.unwrap_or_else(|| format!("character{}", characters.items.len()));
        let id = format!("{}{id}", scope.prefix);
        let character = Character::read(id.clone(), written, *level, *revision, scope)?;
        self.builder.spend(Budget::Bytes, id.len())?;
        let index = characters.insert(id, character);
        if let Some(written) = written {
            self.add_entities(written, index, DVec3::ZERO, scope)?;
        }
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
            let mut entity = Entity::new(character, written.place(), self.contents.revision).with(written)?;
            written.required("vertices")?;
            entity.offset += offset;
            self.add_entity(id.map(|id| format!("{}{id}", scope.prefix)), entity)?;
        }
        Ok(())
    }

    pub fn add_entity(&mut self, id: Option<String>, mut entity: Entity) -> ImportResult<()> {
        self.builder.spend(Budget::Vertices, entity.vertices.len() + 1)?;
        if entity.colours.is_empty() {
            entity.colours.push(self.random.colour());
        }
        entity.id = id.unwrap_or_else(|| format!("entity{}", self.entity_count()));
        self.builder.spend(Budget::Bytes, entity.other_bytes())?;
        let count = self.entity_count();
        let index = self.contents.entities.insert(entity.id.clone(), entity);
        if index < count {
            let Entity { id, place, .. } = &self.contents.entities.items[index];
            let message =
                format!("this replaces an earlier entity with the id {}, as in the game", quoted(id));
            self.builder.report.add(Finding::note(Code::LeftOut, message), place);
        }
        // They are charged for as they become props, but that would be late for a runaway prefab.
        self.builder.check_within(Budget::Props, self.entity_count())
    }

    pub fn entity_count(&self) -> usize {
        self.contents.entities.items.len()
    }

    /// What carries whatever names no character: the scope's, the one that is marked as the base, or the player.
    pub fn default_character(&self, scope: &Scope) -> usize {
        // The search is made for each prefab, so it is kept short.
        const MAX_SEARCHED: usize = 1000;
        let mut characters = self.contents.characters.items.iter().take(MAX_SEARCHED);
        scope.character.or_else(|| characters.position(|character| character.is_base)).unwrap_or(0)
    }

    pub fn warn(&mut self, message: String, place: Value) {
        self.builder.report.add(Finding::warning(Code::LeftOut, message), &place);
    }

    /// Applies the level's `randomized`. The game does that for characters alone.
    fn randomize(&mut self) -> ImportResult<()> {
        for entry in self.contents.level.objects("randomized")? {
            let property = entry.required("property")?.text()?;
            let change =
                self.random.between(entry.required("min")?.number()?, entry.required("max")?.number()?);
            let ids = entry.texts("ids")?;
            if !entry.flag_or("character", false)? {
                let finding =
                    Finding::note(Code::LeftOut, "this is for entities, and has no effect, as in the game");
                self.builder.report.add(finding.help("only `\"character\": true` is randomized"), &entry);
                continue;
            }
            for id in ids {
                let characters = &mut self.contents.characters;
                if let Some(index) = characters.index_of(&id, "")
                    && let Some(number) = characters.items[index].property_mut(&property)
                {
                    *number += change;
                } else {
                    let message = format!(
                        "there is no {} of a character {} to randomize",
                        quoted(&property),
                        quoted(&id)
                    );
                    self.warn(message, entry);
                }
            }
        }
        Ok(())
    }
}
