//! The kinds of entity in a WorkAdventure collection, as upright sprites.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3};

use super::local_files::{self, MissingFiles, file_name};
use super::{TILE, WALL_HEIGHT, to_level};
use crate::base::math::Bounds;
use crate::base::names::caseless;
use crate::document::{Mesh, Model};
use crate::import::ImportResult;
use crate::import::level::builder::{Budget, LevelBuilder, SizedTexture};
use crate::import::level::dialect::Value;
use crate::import::level::grid::{Extrusion, Grid};
use crate::import::level::mesh_builder::{MeshBuilder, invisible_mesh, lit_only_if};
use crate::scene::Solidity;

#[derive(Default)]
pub struct Prefab {
    pub id: String,
    /// Its variants in colour and direction share this.
    pub name: String,
    /// A label, and not a tint.
    colour: String,
    direction: String,
    /// The image's URL and the file that gives that, until the image has been looked for.
    unread_image: Option<(String, PathBuf)>,
    image: Option<SizedTexture>,
    /// From the image's bottom edge to the line at which players pass from behind it to in front of it, in pixels.
    depth_offset: f64,
    /// The tiles that are in a player's way.
    collision: Grid,
    /// By the bits of how far into a tile the entity's top left is.
    models: HashMap<[u64; 2], Arc<Model>>,
}

pub fn read_all(collection: Value, builder: &mut LevelBuilder) -> ImportResult<Vec<Prefab>> {
    collection.ignore_fields(&["tags"]);
    let title = collection.required("collectionName")?.text()?;
    let has_ids = collection.optional_text("version")?.is_some_and(|version| !version.starts_with('0'));
    let mut prefabs = Vec::new();
    for entry in collection.required("collection")?.items()? {
        builder.spend(Budget::Props, 1)?;
        entry.ignore_fields(&["tags", "id"]);
        let mut prefab = Prefab {
            name: entry.required("name")?.text()?,
            colour: entry.optional_text("color")?.unwrap_or_default(),
            direction: entry.optional_text("direction")?.unwrap_or_else(|| "Down".into()),
            collision: read_collision(entry, builder)?,
            ..Prefab::default()
        };
        prefab.id =
            if has_ids { entry.required("id")?.text()? } else { format!("{title}:{}", prefab.label()) };
        builder.spend(Budget::Bytes, prefab.id.len())?;
        prefab.unread_image = Some((entry.required("imagePath")?.text()?, entry.place().path().to_owned()));
        prefab.depth_offset = entry.number_or("depthOffset", 0.0)?;
        prefabs.push(prefab);
    }
    Ok(prefabs)
}

/// A short row is open at its end.
fn read_collision(entry: Value, builder: &mut LevelBuilder) -> ImportResult<Grid> {
    let rows =
        entry.list("collisionGrid")?.into_iter().map(Value::numbers).collect::<ImportResult<Vec<_>>>()?;
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    builder.spend(Budget::Pixels, width * rows.len())?;
    let mut cells = Vec::new();
    for row in rows {
        cells.extend((0..width).map(|column| row.get(column).is_some_and(|&cell| cell != 0.0)));
    }
    Ok(Grid { width, cells })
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
    pub fn answers_to(&self, wanted: &str) -> bool {
        let mut words = wanted.split(':').map(|word| caseless(word.trim()));
        words.next().is_some_and(|name| name == caseless(&self.name))
            && words.all(|word| word == caseless(&self.colour) || word == caseless(&self.direction))
    }

    /// In pixels: that of its image, once it has been instantiated; or else that of its collision tiles.
    pub fn size(&self) -> DVec2 {
        let tiles = DVec2::new(self.collision.width as f64, self.collision.height() as f64).max(DVec2::ONE);
        self.image.as_ref().map_or(tiles * TILE, |image| image.size)
    }

    /// From its top left to its model's origin, in pixels.
    fn origin(&self) -> DVec2 {
        let size = self.size();
        DVec2::new(size.x / 2.0, size.y + self.depth_offset)
    }

    /// The model and the position of an entity whose image has its top left at this pixel of the map.
    pub fn instantiate(
        &mut self,
        top_left: DVec2,
        missing: &mut MissingFiles,
        builder: &mut LevelBuilder,
    ) -> ImportResult<(Arc<Model>, DVec3)> {
        if let Some((url, referrer)) = self.unread_image.take() {
            let bytes = local_files::read_or_empty(&url, &referrer, builder)?;
            self.image = builder.sized_texture(&url, bytes)?;
            if self.image.is_none() {
                missing.images.insert(file_name(&url).to_owned());
            }
        }
        if self.image.is_none() {
            missing.placeholder_count += 1;
        }
        // Collisions go by whole tiles, wherever in one the image starts.
        let inset = if self.collision.cells.is_empty() {
            DVec2::ZERO
        } else {
            top_left.rem_euclid(DVec2::splat(TILE))
        };
        let key = inset.to_array().map(f64::to_bits);
        if !self.models.contains_key(&key) {
            self.models.insert(key, self.model(inset, builder)?.into());
        }
        Ok((Arc::clone(&self.models[&key]), to_level(top_left + self.origin())))
    }

    /// `inset` is how far into a tile its top left is, in pixels.
    fn model(&self, inset: DVec2, builder: &mut LevelBuilder) -> ImportResult<Model> {
        let mut mesh = match &self.image {
            Some(image) => sprite(image, builder.options.is_relit),
            None => self.placeholder(),
        };
        if self.collision.cells.contains(&true) {
            builder.spend(Budget::Pixels, self.collision.cells.len())?;
            mesh.start_mesh(invisible_mesh(Solidity::Full));
            let origin = self.origin();
            let position = |cell: DVec2, is_top| {
                to_level(cell * TILE - inset - origin).with_y(if is_top { WALL_HEIGHT } else { 0.0 })
            };
            let extrusion = Extrusion { position: &position, uv: &|_| DVec2::ZERO, has_caps: false };
            self.collision.extrude(&extrusion, &mut mesh, builder)?;
        }
        Ok(Model { name: Some(self.name.clone()), ..mesh.model })
    }

    /// A box of its colour, on the ground that it covers.
    fn placeholder(&self) -> MeshBuilder {
        /// In pixels.
        const GAP: f64 = 3.0;
        let [r, g, b, _] =
            csscolorparser::parse(&self.colour).map_or([160; 4], |css| css.to_rgba8()).map(f32::from);
        let mut mesh = MeshBuilder::new(Mesh { colour: Some(Vec3::new(r, g, b) / 255.0), ..Mesh::default() });
        // Heights differ a little by name, so that a lamp on a desk does not share its top.
        let height = 0.6 + 0.03 * f64::from(self.name.bytes().fold(0, u8::wrapping_add) % 11);
        let origin = self.origin();
        mesh.add_box(Bounds {
            min: to_level(-origin + GAP),
            max: to_level(self.size() - origin - GAP).with_y(height),
        });
        mesh
    }
}

/// An upright card whose bottom edge has its middle at the origin.
fn sprite(image: &SizedTexture, is_lit: bool) -> MeshBuilder {
    let texture = Some(image.texture.clone());
    let mut mesh = MeshBuilder::new(Mesh {
        texture,
        double_sided: true,
        material: lit_only_if(is_lit),
        ..Mesh::default()
    });
    mesh.add_card(DVec3::X * -image.size.x / 2.0 / TILE, image.size / TILE, 1.0);
    mesh
}
