//! Expands iterami's prefabs. Those that repeat others are here; `shapes` and `plants` make the rest.

use glam::{DVec3, DVec4};

use super::entity::{Entity, colours};
use super::{POSITION, Scope, World};
use crate::base::diagnostic::{Code, Finding, quoted};
use crate::base::math::Bounds;
use crate::import::level::builder::Budget;
use crate::import::level::dialect::Value;
use crate::import::{ImportError, ImportResult};

/// Prefabs inside prefabs.
const DEEPEST: usize = 16;

/// One prefab on its way to being entities.
#[derive(Clone)]
pub struct Order<'v> {
    pub properties: Value<'v>,
    /// What each of its entities starts as.
    pub pattern: Entity,
    /// Goes before the name of each of its parts.
    pub prefix: String,
}

impl Order<'_> {
    /// A box from fields such as `x-min` and `x-max`, which reach this far each way by default.
    pub fn range(&self, default: f64) -> ImportResult<Bounds> {
        Ok(Bounds {
            min: self.properties.axes_or(&["*-min"], DVec3::splat(-default))?,
            max: self.properties.axes_or(&["*-max"], DVec3::splat(default))?,
        })
    }

    pub fn colour(&self, name: &str) -> ImportResult<Option<DVec4>> {
        Ok(self.properties.optional(name).map(colours).transpose()?.and_then(|all| all.first().copied()))
    }

    pub fn colour_or(&self, name: &str, default: [f64; 3]) -> ImportResult<DVec4> {
        Ok(self.colour(name)?.unwrap_or(DVec3::from_array(default).extend(1.0)))
    }

    /// A part of it, moved up by `rise`.
    pub fn part(&self, name: &str, rise: f64) -> Self {
        let pattern = Entity { offset: self.pattern.offset + DVec3::Y * rise, ..self.pattern.clone() };
        Self { properties: self.properties, pattern, prefix: format!("{}-{name}", self.prefix) }
    }
}

impl<'v> World<'v, '_, '_> {
    pub(super) fn add_prefab(
        &mut self,
        kind: Value<'v>,
        properties: Value<'v>,
        scope: &Scope,
    ) -> ImportResult<()> {
        // A repeat of nothing still takes time.
        self.builder
            .spend(Budget::Bytes, 300 + properties.object()?.json.raw().len() + scope.prefix.len())?;
        if scope.depth > DEEPEST {
            return Err(ImportError::new(
                Finding::error(Code::Limit, format!("prefabs are nested deeper than the limit of {DEEPEST}")),
                &kind.json,
            ));
        }
        let (name, named) = (kind.text()?, properties.optional_text("character")?);
        let character =
            named.as_ref().and_then(|id| Self::find(&self.character_ids, id, &scope.prefix).copied());
        if let Some(id) = named.filter(|_| character.is_none() && scope.character.is_none()) {
            self.warn(
                format!("there is no character {}, so this prefab goes on the level's base", quoted(&id)),
                properties,
            );
        }
        let mut pattern = Entity::new(
            character.or(scope.character).unwrap_or_else(|| self.base()),
            properties.place(),
            self.has_underscores,
        );
        if self.has_underscores {
            pattern = pattern.with(properties)?;
        }
        pattern.is_sky = properties.texts("groups")?.iter().any(|group| group == "skybox");
        pattern.offset = scope.offset + properties.axes_or(&POSITION, pattern.offset)?;
        let own = properties.optional_text("prefix")?.unwrap_or_else(|| {
            format!("{}{}", name.rsplit('_').next().unwrap_or_default(), self.entities.len())
        });
        let order = Order { properties, pattern, prefix: format!("{}{own}", scope.prefix) };
        match name.as_str() {
            "webgl_prefab_repeat" => self.repeat(&order, scope),
            "webgl_tiles" => self.tiles(&order, scope),
            "webgl_primitive_cuboid" => {
                self.cuboid(&order, properties.axes_or(&["size-*"], DVec3::ONE)?, &[], Some(properties))
            }
            "webgl_primitive_ellipsoid" => self.ellipsoid(&order),
            "webgl_primitive_frustum" => self.frustum(&order),
            "webgl_primitive_stars" => self.stars(&order),
            "webgl_primitive_terrain" => self.terrain(&order),
            "webgl_primitive_particle" => self.particles(&order),
            "prefabs_webgl_lines_path" => self.path_lines(&order, scope),
            "prefabs_webgl_humanoid" => self.stick_figure(&order),
            "prefabs_webgl_cuboid_tree" => self.cuboid_tree(&order),
            "prefabs_webgl_frustum_tree" => self.frustum_tree(&order),
            "prefabs_webgl_tree_2d" => self.flat_tree(&order),
            "prefabs_webgl_lines_tree" => self.bare_tree(&order),
            "prefabs_webgl_lines_shrub" => self.shrub(&order),
            _ => {
                properties.ignore();
                self.warn(
                    format!("the prefab type {} is not known, so this one is left out", quoted(&name)),
                    kind,
                );
                Ok(())
            }
        }
    }

    /// For the copy or the tile of this number.
    fn inner(order: &Order, scope: &Scope, number: usize, offset: DVec3) -> Scope {
        Scope {
            offset,
            prefix: format!("{}-{number}-", order.prefix),
            character: Some(order.pattern.character),
            depth: scope.depth + 1,
        }
    }

    fn repeat(&mut self, order: &Order<'v>, scope: &Scope) -> ImportResult<()> {
        let (own, range) = (order.properties, order.range(0.0)?);
        let (kind, properties, carrier) = (
            own.required("type")?,
            own.required("properties")?,
            own.optional("characters").filter(|own| own.is_object()),
        );
        for number in 0..own.count_or("count", 1)? {
            let mut inner =
                Self::inner(order, scope, number, order.pattern.offset + self.random.within(range));
            if let Some(carrier) = carrier {
                self.builder.spend(Budget::Bytes, carrier.json.raw().len())?;
                // The copy's own character answers to whatever name the prefab has for it.
                let id = properties.optional_text("character")?.or(carrier.optional_text("id")?);
                inner = Scope {
                    character: Some(self.add_character(id, Some(carrier), &inner)?),
                    offset: DVec3::ZERO,
                    ..inner
                };
            }
            self.add_prefab(kind, properties, &inner)?;
        }
        Ok(())
    }

    fn tiles(&mut self, order: &Order<'v>, scope: &Scope) -> ImportResult<()> {
        let (own, tiles) = (order.properties, order.properties.objects("tiles")?);
        let picks = if let Some(list) = own.optional("order") {
            let index = |item: Value| {
                Some(item.number()?)
                    .filter(|&index| index >= 0.0 && index < tiles.len() as f64)
                    .map_or_else(|| item.refuse("the number of a tile"), |index| Ok(index as usize))
            };
            list.items()?.into_iter().map(index).collect::<ImportResult<_>>()?
        } else if let Some(times) = own.optional("repeat").map(|_| own.count_or("repeat", 1)).transpose()? {
            self.builder.spend(Budget::Bytes, times.saturating_mul(300 * tiles.len()))?;
            let mut picks: Vec<_> = (0..times * tiles.len()).map(|pick| pick % tiles.len()).collect();
            (1..picks.len()).for_each(|pick| picks.swap(pick, self.random.whole(0, pick)));
            picks
        } else {
            let count = self.random.whole(own.count_or("tiles-min", 1)?, own.count_or("tiles-max", 5)?)
                * tiles.len().min(1);
            self.builder.spend(Budget::Bytes, count.saturating_mul(300))?;
            (0..count).map(|_| self.random.whole(0, tiles.len() - 1)).collect::<Vec<_>>()
        };
        // The fields of a tile that chance passes over are not gameplay.
        (0..tiles.len())
            .filter(|tile| tiles.len() > 1000 || !picks.contains(tile))
            .for_each(|tile| tiles[tile].ignore());
        let mut offset = order.pattern.offset;
        for (number, tile) in picks.into_iter().map(|pick| tiles[pick]).enumerate() {
            self.builder.spend(Budget::Bytes, 300 + tile.json.raw().len() + order.prefix.len())?;
            self.add_contents(tile, &Self::inner(order, scope, number, offset))?;
            offset += tile.axes_or(&["attach-*"], DVec3::ZERO)?;
        }
        Ok(())
    }
}
