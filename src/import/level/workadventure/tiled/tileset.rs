//! Tiled's tilesets: one sheet of tiles, or a collection with an image for each.

use std::collections::HashMap;
use std::rc::Rc;

use glam::{DVec2, I64Vec2};

use super::images::ImageFile;
use super::reader::{Reader, class_of, pair};
use crate::import::ImportResult;
use crate::import::level::builder::Budget;
use crate::import::level::dialect::Value;
use crate::import::level::workadventure::local_files::{self, file_name};

/// These serve the editor, or repeat what the images say.
const HARMLESS_FIELDS: [&str; 17] = [
    "firstgid",
    "name",
    "class",
    "type",
    "version",
    "tiledversion",
    "tilecount",
    "columns",
    "imagewidth",
    "imageheight",
    "backgroundcolor",
    "grid",
    "terrains",
    "terraintypes",
    "wangsets",
    "transformations",
    "editorsettings",
];

const ALIGNMENTS: [(&str, DVec2); 10] = [
    ("unspecified", DVec2::new(0.0, 1.0)),
    ("topleft", DVec2::new(0.0, 0.0)),
    ("top", DVec2::new(0.5, 0.0)),
    ("topright", DVec2::new(1.0, 0.0)),
    ("left", DVec2::new(0.0, 0.5)),
    ("center", DVec2::new(0.5, 0.5)),
    ("right", DVec2::new(1.0, 0.5)),
    ("bottomleft", DVec2::new(0.0, 1.0)),
    ("bottom", DVec2::new(0.5, 1.0)),
    ("bottomright", DVec2::new(1.0, 1.0)),
];

/// Sizes are in the pixels of its images.
pub struct Tileset {
    /// The name of its file, if that is not there.
    pub missing_file: Option<String>,
    /// `None` for a collection.
    pub sheet: Option<ImageFile>,
    /// At least 1 each way.
    pub tile_size: I64Vec2,
    /// Around all the tiles of the sheet.
    pub margin: i64,
    /// Between one tile and the next.
    pub spacing: i64,
    /// How far right and down each tile is drawn.
    pub offset: DVec2,
    /// The point of a tile object that its `x` and `y` give, from 0 to 1.
    pub alignment: DVec2,
    /// Its tiles are scaled to the map's cells.
    pub fits_cells: bool,
    /// A tile that is scaled keeps its shape.
    pub keeps_aspect: bool,
    /// By their numbers in this tileset.
    pub tiles: HashMap<u32, TileDetails>,
}

/// What a tileset says about one tile.
pub struct TileDetails {
    pub collides: bool,
    pub is_start: bool,
    pub class: Option<String>,
    /// In a collection.
    pub image: Option<ImageFile>,
    /// The top left of the part of that image that it shows.
    pub corner: I64Vec2,
    /// The size of that part, or 0 for all of the image.
    pub size: I64Vec2,
    /// What the tileset says that the image's size is, or 0.
    pub image_size: I64Vec2,
}

impl Tileset {
    pub fn missing(file_name: &str) -> Self {
        Self {
            missing_file: Some(file_name.to_owned()),
            sheet: None,
            tile_size: I64Vec2::splat(32),
            margin: 0,
            spacing: 0,
            offset: DVec2::ZERO,
            alignment: ALIGNMENTS[0].1,
            fits_cells: false,
            keeps_aspect: false,
            tiles: HashMap::new(),
        }
    }

    /// A tile's size as the tileset states it, without a look at any image.
    pub fn stated_size(&self, number: u32) -> DVec2 {
        let mut sizes = self.tiles.get(&number).into_iter().flat_map(|tile| [tile.size, tile.image_size]);
        sizes.find(|size| size.min_element() > 0).unwrap_or(self.tile_size).as_dvec2()
    }

    /// The factors by which a tile of size `natural` is drawn, to fill a box of size `target`.
    pub fn scale(&self, natural: DVec2, target: DVec2) -> DVec2 {
        let scale = target / natural;
        if self.keeps_aspect { DVec2::splat(scale.min_element()) } else { scale }
    }
}

/// The tilesets of a map or a template, each after the id of its first tile, in order of those.
#[derive(Default)]
pub struct Tilesets(pub Vec<(u32, Rc<Tileset>)>);

impl Tilesets {
    /// The tileset that a tile's id falls in, and the tile's number there.
    pub fn find(&self, id: u32) -> Option<(&Rc<Tileset>, u32)> {
        let (first_id, tileset) = self.0[..self.0.partition_point(|&(first_id, _)| first_id <= id)].last()?;
        Some((tileset, id - first_id))
    }

    pub fn details(&self, id: u32) -> Option<&TileDetails> {
        let (tileset, number) = self.find(id)?;
        tileset.tiles.get(&number)
    }
}

impl Reader<'_, '_> {
    /// Each entry is a tileset, or names the file of one.
    pub fn tilesets(&mut self, entries: Vec<Value>) -> ImportResult<Tilesets> {
        let mut tilesets = Vec::new();
        for entry in entries {
            self.builder.spend(Budget::Props, 1)?;
            let first_id = entry.count_or("firstgid", 1)? as u32;
            let tileset = match entry.optional_text("source")? {
                Some(url) => self.tileset_file(&url, entry)?,
                None => Rc::new(self.tileset(entry)?),
            };
            tilesets.push((first_id, tileset));
        }
        tilesets.sort_by_key(|&(first_id, _)| first_id);
        Ok(Tilesets(tilesets))
    }

    fn tileset_file(&mut self, url: &str, entry: Value) -> ImportResult<Rc<Tileset>> {
        let Some(path) = local_files::find(url, entry.place().path(), self.builder)? else {
            return Ok(Rc::new(Tileset::missing(file_name(url))));
        };
        if !self.tileset_files.contains_key(&path) {
            let tileset = self.read_file(&path, "tileset", Self::tileset)?;
            self.tileset_files.insert(path.clone(), Rc::new(tileset));
        }
        Ok(Rc::clone(&self.tileset_files[&path]))
    }

    fn tileset(&mut self, written: Value) -> ImportResult<Tileset> {
        written.ignore_fields(&HARMLESS_FIELDS);
        self.properties(written, [])?;
        let mut tiles = HashMap::new();
        for (id, tile) in written.entries("tiles")? {
            // Early versions of Tiled write a table, whose keys are the numbers.
            let key = id.and_then(|id| id.parse().ok()).unwrap_or(0);
            tiles.insert(tile.count_or("id", key)? as u32, self.tile_details(tile)?);
        }
        let pixels = |name, default| written.count_or(name, default).map(|count| count as i64);
        Ok(Tileset {
            missing_file: None,
            sheet: self.image_file(written)?,
            tile_size: I64Vec2::new(pixels("tilewidth", 32)?, pixels("tileheight", 32)?).max(I64Vec2::ONE),
            margin: pixels("margin", 0)?,
            spacing: pixels("spacing", 0)?,
            offset: written
                .optional("tileoffset")
                .map_or(Ok(DVec2::ZERO), |offset| pair(offset, ["x", "y"]))?,
            alignment: self.choice(written, "objectalignment", &ALIGNMENTS)?,
            fits_cells: self.choice(written, "tilerendersize", &[("tile", false), ("grid", true)])?,
            keeps_aspect: self.choice(
                written,
                "fillmode",
                &[("stretch", false), ("preserve-aspect-fit", true)],
            )?,
            tiles,
        })
    }

    fn tile_details(&mut self, tile: Value) -> ImportResult<TileDetails> {
        tile.ignore_fields(&["probability", "terrain"]);
        self.leave_out_field(tile, "animation", "the animation of tiles");
        self.leave_out_field(tile, "objectgroup", "the collision shapes of tiles");
        let [collides, is_start] = self.properties(tile, ["collides", "start"])?;
        let pixels = |names| pair(tile, names).map(|pair| pair.max(DVec2::ZERO).as_i64vec2());
        Ok(TileDetails {
            collides,
            is_start,
            class: class_of(tile)?,
            image: self.image_file(tile)?,
            corner: pixels(["x", "y"])?,
            size: pixels(["width", "height"])?,
            image_size: pixels(["imagewidth", "imageheight"])?,
        })
    }
}
