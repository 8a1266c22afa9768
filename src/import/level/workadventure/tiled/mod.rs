//! Reads an orthogonal Tiled map, in JSON or XML, with its tilesets and templates.

mod images;
mod layer;
mod object;
mod reader;
mod tile;
mod tileset;
pub mod xml;

use std::collections::{BTreeSet, HashMap};

use glam::{DVec2, I64Vec2, Vec2Swizzles};

use self::images::Images;
pub use self::images::Sprite;
use self::layer::Inherited;
pub use self::layer::Layer;
pub use self::object::Area;
use self::reader::Reader;
pub use self::reader::open;
pub use self::tile::Tile;
use self::tileset::Tilesets;
use super::TILE;
use super::local_files::MissingFiles;
use crate::import::ImportResult;
use crate::import::level::builder::LevelBuilder;
use crate::import::level::dialect::Value;

/// These serve the editor, other orientations or parallax, or repeat what the layers say.
const HARMLESS_FIELDS: [&str; 18] = [
    "type",
    "class",
    "version",
    "tiledversion",
    "compressionlevel",
    "editorsettings",
    "nextlayerid",
    "nextobjectid",
    "width",
    "height",
    "infinite",
    "hexsidelength",
    "staggeraxis",
    "staggerindex",
    "skewx",
    "skewy",
    "parallaxoriginx",
    "parallaxoriginy",
];

const RENDER_ORDERS: [(&str, I64Vec2); 4] = [
    ("right-down", I64Vec2::new(1, 1)),
    ("right-up", I64Vec2::new(1, -1)),
    ("left-down", I64Vec2::new(-1, 1)),
    ("left-up", I64Vec2::new(-1, -1)),
];

#[derive(Default)]
pub struct TiledMap {
    /// In pixels, and at least 1 each way.
    pub cell_size: DVec2,
    /// The way that tiles are drawn along each row, and from row to row: 1 or -1.
    pub render_order: I64Vec2,
    /// The tile layers, from the bottom up, with groups flattened.
    pub layers: Vec<Layer>,
    pub areas: Vec<Area>,
    /// What the map has that is not used, in words.
    pub left_out: BTreeSet<String>,
    tilesets: Tilesets,
    images: Images,
    /// It gives no size for its cells, so each tile fills one.
    is_unsized: bool,
    /// Whether `floorLayer` has been read. The game draws the players there.
    is_past_players: bool,
}

impl TiledMap {
    pub fn read(
        written: Value,
        missing: &mut MissingFiles,
        builder: &mut LevelBuilder,
    ) -> ImportResult<Self> {
        if written.keyword("orientation")?.is_some_and(|orientation| orientation != "orthogonal") {
            return written.required("orientation")?.refuse("`orthogonal`, as WorkAdventure's maps are");
        }
        written.required("layers")?;
        written.ignore_fields(&HARMLESS_FIELDS);
        let mut reader = Reader {
            builder,
            missing,
            left_out: BTreeSet::new(),
            tileset_files: HashMap::new(),
            templates: HashMap::new(),
        };
        reader.properties(written, [])?;
        reader.leave_out_field(written, "backgroundcolor", "the background colour");
        let cell_width = written.optional_number("tilewidth")?;
        let cell_height = written.optional_number("tileheight")?.or(cell_width);
        let mut map = Self {
            cell_size: DVec2::new(cell_width.unwrap_or(TILE), cell_height.unwrap_or(TILE)).max(DVec2::ONE),
            is_unsized: cell_width.is_none(),
            render_order: reader.choice(written, "renderorder", &RENDER_ORDERS)?,
            tilesets: reader.tilesets(written.objects("tilesets")?)?,
            ..Self::default()
        };
        reader.add_layers(written, Inherited::NOTHING, &mut map)?;
        let shown = map.layers.iter().filter(|layer| layer.is_shown());
        let used_ids = shown.flat_map(|layer| &layer.tiles).map(|tile| tile.gid.id()).collect();
        map.images = reader.images(&map.tilesets, used_ids)?;
        map.left_out = reader.left_out;
        Ok(map)
    }

    /// The tiles of every layer.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> {
        self.layers.iter().flat_map(|layer| layer.tiles.iter().copied())
    }

    pub fn has_images(&self) -> bool {
        !self.images.is_empty()
    }

    /// Whether its tileset gives the tile the property `collides`.
    pub fn collides(&self, tile: Tile) -> bool {
        self.tilesets.details(tile.gid.id()).is_some_and(|details| details.collides)
    }

    /// Whether its tileset gives the tile the property `start`.
    pub fn is_start(&self, tile: Tile) -> bool {
        self.tilesets.details(tile.gid.id()).is_some_and(|details| details.is_start)
    }

    /// `None` if the tile has no image, or that is missing.
    pub fn sprite(&self, tile: Tile) -> Option<Sprite<'_>> {
        self.images.sprite(tile.gid.id(), &self.tilesets)
    }

    /// The top left and the size of what a tile covers, in cells. Tiled stands a tile on the bottom left of its cell.
    pub fn rectangle(&self, layer: &Layer, tile: Tile) -> (DVec2, DVec2) {
        let cell = tile.cell.as_dvec2() + layer.shift;
        let Some(sprite) = self.sprite(tile) else { return (cell, DVec2::ONE) };
        if self.is_unsized {
            return (cell, DVec2::ONE);
        }
        let natural = sprite.size.as_dvec2();
        let target = if sprite.tileset.fits_cells { self.cell_size } else { natural };
        let scale = sprite.tileset.scale(natural, target);
        let turned = |size: DVec2| if tile.gid.is_transposed() { size.yx() } else { size };
        let centre = turned(target) * DVec2::new(0.5, -0.5) + sprite.tileset.offset * scale;
        let size = turned(natural * scale);
        (cell + DVec2::Y + (centre - size / 2.0) / self.cell_size, size / self.cell_size)
    }
}
