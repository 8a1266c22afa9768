//! Expands iterami's prefabs. Those that repeat others are here; `shapes` and `plants` make the rest.

use glam::{DVec3, DVec4};

use super::contents::{Expander, Scope};
use super::entity::{DrawMode, Entity, is_in_skybox, read_colours};
use super::{POSITION, Revision};
use crate::base::diagnostic::quoted;
use crate::base::math::Bounds;
use crate::import::level::builder::Budget;
use crate::import::level::dialect::Value;
use crate::import::{ImportError, ImportResult};

/// The most prefabs that one may be inside.
const MAX_DEPTH: usize = 16;
/// A copy of nothing still takes time, and is charged as this many bytes.
const BYTES_A_COPY: usize = 300;

/// One prefab on its way to being entities.
#[derive(Clone)]
pub struct Prefab<'v> {
    pub properties: Value<'v>,
    /// What each of its entities starts as.
    pub template: Entity,
    /// The id of its one entity, or the start of the ids of several.
    pub id: String,
}

impl Prefab<'_> {
    /// A box from fields such as `x-min` and `x-max`, which reach `default` each way if they are left out.
    pub fn bounds(&self, default: f64) -> ImportResult<Bounds> {
        Ok(Bounds {
            min: self.properties.axes_or(&["*-min"], DVec3::splat(-default))?,
            max: self.properties.axes_or(&["*-max"], DVec3::splat(default))?,
        })
    }

    pub fn colour(&self, name: &str) -> ImportResult<Option<DVec4>> {
        let Some(list) = self.properties.optional(name) else { return Ok(None) };
        Ok(read_colours(list)?.first().copied())
    }

    pub fn colour_or(&self, name: &str, default: [f64; 3]) -> ImportResult<DVec4> {
        Ok(self.colour(name)?.unwrap_or(DVec3::from_array(default).extend(1.0)))
    }

    /// For one of its entities or groups of them, which is `rise` units higher.
    pub fn child(&self, name: &str, rise: f64) -> Self {
        let mut template = self.template.clone();
        template.offset += DVec3::Y * rise;
        Self { properties: self.properties, template, id: format!("{}-{name}", self.id) }
    }

    /// For its copy or its tile of this `number`. `outer` is the scope that the prefab is in.
    fn inner_scope(&self, number: usize, offset: DVec3, outer: &Scope) -> Scope {
        let prefix = format!("{}-{number}-", self.id);
        Scope { offset, prefix, character: Some(self.template.character), depth: outer.depth + 1 }
    }
}

impl<'v> Expander<'v, '_, '_> {
    /// `kind` is the prefab's `type`.
    pub fn add_prefab(&mut self, kind: Value<'v>, properties: Value<'v>, scope: &Scope) -> ImportResult<()> {
        self.builder.spend(
            Budget::Bytes,
            BYTES_A_COPY + properties.object()?.json.raw().len() + scope.prefix.len(),
        )?;
        if scope.depth > MAX_DEPTH {
            let message = format!("prefabs are nested deeper than the limit of {MAX_DEPTH}");
            return Err(ImportError::over_limit(message, &kind));
        }
        let kind_name = kind.text()?;
        let prefab = &self.read_prefab(&kind_name, properties, scope)?;
        match kind_name.to_ascii_lowercase().as_str() {
            "webgl_prefab_repeat" => self.add_copies(prefab, scope),
            "webgl_tiles" => self.add_tiles(prefab, scope),
            "webgl_primitive_cuboid" => self.add_cuboid(prefab),
            "webgl_primitive_ellipsoid" => self.add_ellipsoid(prefab),
            "webgl_primitive_frustum" => self.add_frustum(prefab),
            "webgl_primitive_stars" => self.add_stars(prefab),
            "webgl_primitive_terrain" => self.add_terrain(prefab),
            "webgl_primitive_particle" => self.add_particles(prefab),
            "prefabs_webgl_lines_path" => self.add_route_lines(prefab, scope),
            "prefabs_webgl_humanoid" => self.add_stick_figure(prefab),
            "prefabs_webgl_cuboid_tree" => self.add_cuboid_tree(prefab),
            "prefabs_webgl_frustum_tree" => self.add_frustum_tree(prefab),
            "prefabs_webgl_tree_2d" => self.add_flat_tree(prefab),
            "prefabs_webgl_lines_tree" => self.add_bare_tree(prefab),
            "prefabs_webgl_lines_shrub" => self.add_shrub(prefab),
            _ => {
                properties.ignore();
                let message =
                    format!("the prefab type {} is not known, so this one is left out", quoted(&kind_name));
                self.warn(message, kind);
                Ok(())
            }
        }
    }

    fn read_prefab(
        &mut self,
        kind_name: &str,
        properties: Value<'v>,
        scope: &Scope,
    ) -> ImportResult<Prefab<'v>> {
        let revision = self.contents.revision;
        let mut template = Entity::new(self.character_of(properties, scope)?, properties.place(), revision);
        if revision == Revision::Later {
            template = template.with(properties)?;
        }
        template.is_sky = is_in_skybox(properties)?;
        template.offset = scope.offset + properties.axes_or(&POSITION, template.offset)?;
        let id = properties.optional_text("prefix")?.unwrap_or_else(|| {
            let last_word = kind_name.rsplit('_').next().unwrap_or_default();
            format!("{last_word}{}", self.entity_count())
        });
        Ok(Prefab { properties, template, id: format!("{}{id}", scope.prefix) })
    }

    /// The index of the character that carries a prefab.
    fn character_of(&mut self, properties: Value, scope: &Scope) -> ImportResult<usize> {
        if let Some(id) = properties.optional_text("character")? {
            if let Some(index) = self.contents.characters.index_of(&id, &scope.prefix) {
                return Ok(index);
            }
            if scope.character.is_none() {
                let message =
                    format!("there is no character {}, so this prefab goes on the level's base", quoted(&id));
                self.warn(message, properties);
            }
        }
        Ok(self.default_character(scope))
    }

    /// Adds the prefab as one entity. Each of the `points` has its colour.
    pub fn add_shape(
        &mut self,
        prefab: &Prefab,
        mode: DrawMode,
        points: impl IntoIterator<Item = (DVec3, DVec4)>,
    ) -> ImportResult<()> {
        // Each shape copies the lists that are written on its prefab, though it then replaces them.
        let Entity { vertices, colours, .. } = &prefab.template;
        self.builder.spend(Budget::Bytes, vertices.len() + colours.len())?;
        let mut entity = prefab.template.clone();
        entity.mode = mode;
        (entity.vertices, entity.colours) = points.into_iter().unzip();
        self.add_entity(Some(prefab.id.clone()), entity)
    }

    /// Refuses a count before the vertices are made. They are charged for once they are.
    pub fn check_vertex_count(&self, count: usize) -> ImportResult<()> {
        self.builder.check_within(Budget::Vertices, count)
    }

    /// Another prefab, at random places in a box.
    fn add_copies(&mut self, prefab: &Prefab<'v>, scope: &Scope) -> ImportResult<()> {
        let bounds = prefab.bounds(0.0)?;
        let copied_kind = prefab.properties.required("type")?;
        let copied_properties = prefab.properties.required("properties")?;
        let character = prefab.properties.get("characters").filter(|character| character.is_object());
        for number in 0..prefab.properties.count_or("count", 1)? {
            let mut inner =
                prefab.inner_scope(number, prefab.template.offset + self.random.point_in(bounds), scope);
            if let Some(character) = character {
                self.builder.spend(Budget::Bytes, character.json.raw().len())?;
                // Each copy has a character, which answers to whatever name the copied prefab has for it.
                let id = copied_properties.optional_text("character")?.or(character.optional_text("id")?);
                inner.character = Some(self.add_character(id, Some(character), &inner)?);
                inner.offset = DVec3::ZERO;
            }
            self.add_prefab(copied_kind, copied_properties, &inner)?;
        }
        Ok(())
    }

    /// Stretches of level, each laid where the one before ends.
    fn add_tiles(&mut self, prefab: &Prefab<'v>, scope: &Scope) -> ImportResult<()> {
        const MAX_SEARCHED: usize = 1000;
        let tiles = prefab.properties.objects("tiles")?;
        let order = self.choose_tiles(prefab.properties, tiles.len())?;
        // The fields of a tile that chance passes over are not gameplay.
        for (index, tile) in tiles.iter().enumerate() {
            if tiles.len() > MAX_SEARCHED || !order.contains(&index) {
                tile.ignore();
            }
        }
        let mut offset = prefab.template.offset;
        for (number, index) in order.into_iter().enumerate() {
            let tile = tiles[index];
            self.builder.spend(Budget::Bytes, BYTES_A_COPY + tile.json.raw().len() + prefab.id.len())?;
            self.add_contents(tile, &prefab.inner_scope(number, offset, scope))?;
            offset += tile.axes_or(&["attach-*"], DVec3::ZERO)?;
        }
        Ok(())
    }

    /// Indices below `tile_count`: as `order` lists them; or each `repeat` times, shuffled; or a few at random.
    fn choose_tiles(&mut self, properties: Value, tile_count: usize) -> ImportResult<Vec<usize>> {
        if let Some(list) = properties.optional("order") {
            let index = |item: Value| match item.number()? {
                index if (0.0..tile_count as f64).contains(&index) => Ok(index as usize),
                _ => item.refuse("the number of a tile"),
            };
            return list.items()?.into_iter().map(index).collect();
        }
        if let Some(repeat) = properties.optional("repeat") {
            let times = repeat.count()?;
            self.builder.spend(Budget::Bytes, times.saturating_mul(BYTES_A_COPY * tile_count))?;
            let mut order: Vec<_> = (0..times * tile_count).map(|number| number % tile_count).collect();
            for last in 1..order.len() {
                order.swap(last, self.random.integer(0, last));
            }
            return Ok(order);
        }
        let count =
            self.random.integer(properties.count_or("tiles-min", 1)?, properties.count_or("tiles-max", 5)?);
        if tile_count == 0 {
            return Ok(Vec::new());
        }
        self.builder.spend(Budget::Bytes, count.saturating_mul(BYTES_A_COPY))?;
        Ok((0..count).map(|_| self.random.integer(0, tile_count - 1)).collect())
    }
}
