//! The entities of a WorkAdventure collection, as upright sprites.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3};

use super::ground::WALL_HEIGHT;
use super::{MissingFiles, TILE, file_name, find, point};
use crate::base::math::Bounds;
use crate::document::{Mesh, Model, Texture};
use crate::import::ImportResult;
use crate::import::level::builder::{Budget, LevelBuilder};
use crate::import::level::dialect::Value;
use crate::import::level::grid::{Extrusion, Grid};
use crate::import::level::mesh_builder::{MeshBuilder, barrier};
use crate::scene::{MaterialOverride, Solidity};

#[derive(Default)]
pub struct Prefab {
    pub id: String,
    pub name: String,
    /// A label, and not a tint.
    colour: String,
    direction: String,
    /// Its address, and the file that gives that.
    image: Option<(String, PathBuf)>,
    /// Once it has been looked for: the image, and its size in pixels.
    art: Option<Option<(Texture, DVec2)>>,
    depth_offset: f64,
    grid: Grid,
    /// By how far into a tile the entity's corner is.
    models: HashMap<[u64; 2], Arc<Model>>,
}

pub fn read(collection: Value, builder: &mut LevelBuilder) -> ImportResult<Vec<Prefab>> {
    collection.ignore_fields(&["tags"]);
    let title = collection.required("collectionName")?.text()?;
    let has_ids = collection.optional_text("version")?.is_some_and(|version| !version.starts_with('0'));
    let read = |entry: Value| {
        builder.spend(Budget::Props, 1)?;
        entry.ignore_fields(&["tags", "id"]);
        let name = entry.required("name")?.text()?;
        let (colour, direction) = (
            entry.optional_text("color")?.unwrap_or_default(),
            entry.optional_text("direction")?.unwrap_or_else(|| "Down".into()),
        );
        let rows = entry
            .optional("collisionGrid")
            .map_or(Ok(Vec::new()), Value::items)?
            .into_iter()
            .map(Value::numbers)
            .collect::<ImportResult<Vec<_>>>()?;
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        builder.spend(Budget::Pixels, width * rows.len())?;
        let cells = rows
            .iter()
            .flat_map(|row| (0..width).map(|column| row.get(column).is_some_and(|&cell| cell != 0.0)))
            .collect();
        Ok(Prefab {
            id: if has_ids {
                entry.required("id")?.text()?
            } else {
                format!("{title}:{name}:{colour}:{direction}")
            },
            image: Some((entry.required("imagePath")?.text()?, entry.place().path().to_owned())),
            depth_offset: entry.number_or("depthOffset", 0.0)?,
            grid: Grid { width, cells },
            name,
            colour,
            direction,
            ..Prefab::default()
        })
    };
    collection.required("collection")?.items()?.into_iter().map(read).collect()
}

impl Prefab {
    /// For an id that no collection has. Most still say `collection:name:colour:direction`.
    pub fn unknown(id: &str) -> Self {
        let (name, colour) = match id.rsplitn(4, ':').collect::<Vec<_>>()[..] {
            [_, colour, name, _] => (name, colour),
            _ => ("entity", ""),
        };
        Self { id: id.to_owned(), name: name.to_owned(), colour: colour.to_owned(), ..Self::default() }
    }

    pub fn label(&self) -> String {
        format!("{}:{}:{}", self.name, self.colour, self.direction)
    }

    /// Whether it has this name, and any colour or direction that follows after colons.
    pub fn fits(&self, wanted: &str) -> bool {
        let mut words = wanted.split(':').map(str::trim);
        words.next().is_some_and(|name| name.eq_ignore_ascii_case(&self.name))
            && words.all(|word| {
                word.eq_ignore_ascii_case(&self.colour) || word.eq_ignore_ascii_case(&self.direction)
            })
    }

    /// In pixels, once it has been stood somewhere.
    pub fn size(&self) -> DVec2 {
        let tiles = DVec2::new(self.grid.width as f64, self.grid.height() as f64).max(DVec2::ONE);
        self.art.as_ref().and_then(Option::as_ref).map_or(tiles * TILE, |art| art.1)
    }

    fn load_art(
        &self,
        missing: &mut MissingFiles,
        builder: &mut LevelBuilder,
    ) -> ImportResult<Option<(Texture, DVec2)>> {
        let Some((address, referrer)) = &self.image else { return Ok(None) };
        let bytes = find(address, referrer, builder)?
            .map(|path| builder.bytes(&path))
            .transpose()?
            .unwrap_or_default();
        let size = builder.measure(&bytes)?.map(|(width, height)| DVec2::new(width.into(), height.into()));
        missing.images.extend(size.is_none().then(|| file_name(address).to_owned()));
        Ok(size.map(|size| (builder.embedded(address, bytes), size)))
    }

    /// With its image's top left at `corner`. Its origin is the middle of the line at which players pass from behind
    /// it to in front of it, and that is where it stands.
    pub fn stand(
        &mut self,
        corner: DVec2,
        missing: &mut MissingFiles,
        builder: &mut LevelBuilder,
    ) -> ImportResult<(Arc<Model>, DVec3)> {
        if self.art.is_none() {
            self.art = Some(self.load_art(missing, builder)?);
        }
        let (size, texture) = (self.size(), self.art.clone().flatten().map(|art| art.0));
        missing.placeholders += usize::from(texture.is_none());
        let origin = DVec2::new(size.x / 2.0, size.y + self.depth_offset);
        // Collisions go by whole tiles, wherever in one the image starts.
        let inset =
            if self.grid.cells.is_empty() { DVec2::ZERO } else { corner.rem_euclid(DVec2::splat(TILE)) };
        let key = inset.to_array().map(f64::to_bits);
        if !self.models.contains_key(&key) {
            let mut sketch = self.body(texture, size, origin, builder.options.is_relit);
            if self.grid.cells.contains(&true) {
                builder.spend(Budget::Pixels, self.grid.cells.len())?;
                sketch.model.meshes.push(barrier(Solidity::Full));
                let point = |cell: DVec2, is_top| {
                    point(cell * TILE - inset - origin).with_y(if is_top { WALL_HEIGHT } else { 0.0 })
                };
                self.grid.extrude(
                    &Extrusion { point: &point, uv: &|_| DVec2::ZERO, is_closed: false },
                    &mut sketch,
                    builder,
                )?;
            }
            self.models.insert(key, Model { name: Some(self.name.clone()), ..sketch.model }.into());
        }
        Ok((Arc::clone(&self.models[&key]), point(corner + origin)))
    }

    /// Without an image, it is a block of its colour on the ground that it covers.
    fn body(&self, texture: Option<Texture>, size: DVec2, origin: DVec2, is_lit: bool) -> MeshBuilder {
        if texture.is_some() {
            let finish = MaterialOverride { unlit: Some(!is_lit), ..MaterialOverride::default() };
            let mut sprite =
                MeshBuilder::new(Mesh { texture, double_sided: true, finish, ..Mesh::default() });
            sprite.card(DVec3::X * -size.x / 2.0 / TILE, size / TILE, 1.0);
            return sprite;
        }
        let [r, g, b, _] =
            csscolorparser::parse(&self.colour).map_or([160; 4], |css| css.to_rgba8()).map(f32::from);
        let mut block =
            MeshBuilder::new(Mesh { colour: Some(Vec3::new(r, g, b) / 255.0), ..Mesh::default() });
        // Heights differ a little by name, so that a lamp on a desk does not share its top.
        let height = 0.6 + 0.03 * f64::from(self.name.bytes().fold(0, u8::wrapping_add) % 11);
        block.cuboid(Bounds { min: point(-origin + 3.0), max: point(size - origin - 3.0).with_y(height) });
        block
    }
}
