//! Reads as much of a Tiled JSON map as WorkAdventure uses.

use std::collections::{BTreeSet, HashSet};

use flate2::read::{GzDecoder, ZlibDecoder};
use glam::{DVec2, I64Vec2};

use super::local_files::{self, MissingFiles, file_name};
use crate::base::picture::Picture;
use crate::files;
use crate::import::level::builder::{Budget, LevelBuilder};
use crate::import::level::dialect::{UsedFields, Value};
use crate::import::{ImportResult, has_ending};

#[derive(Default)]
pub struct TiledMap {
    /// From the bottom up, with groups flattened.
    pub layers: Vec<Layer>,
    /// In order of their first ids.
    tilesets: Vec<Tileset>,
    pub areas: Vec<Area>,
    /// The ids of the tiles that have the property `collides`.
    pub colliding_ids: HashSet<u32>,
    /// The ids of the tiles that have the property `start`.
    pub start_ids: HashSet<u32>,
    /// What the map has that is not used, in words.
    pub unused: BTreeSet<&'static str>,
    /// Whether `floorLayer` has been read. The game draws the players there.
    is_past_players: bool,
}

pub struct Layer {
    pub name: String,
    /// Only those that are not empty.
    pub tiles: Vec<Tile>,
    /// 0 if it is hidden.
    pub opacity: f64,
    /// It is drawn over the players.
    pub is_overhead: bool,
    pub is_start: bool,
    pub collides: bool,
}

#[derive(Clone, Copy)]
pub struct Tile {
    /// Its column and row.
    pub cell: I64Vec2,
    /// Its id among all the tilesets, with how it is flipped in the top bits.
    gid: u32,
}

impl Tile {
    const FLIPPED_ACROSS: u32 = 1 << 31;
    const FLIPPED_DOWN: u32 = 1 << 30;
    const TRANSPOSED: u32 = 1 << 29;
    const ID_BITS: u32 = (1 << 28) - 1;

    /// 0 is an empty cell.
    pub fn id(self) -> u32 {
        self.gid & Self::ID_BITS
    }

    /// From a point of the tile in the map to that point in its tileset. Each is from 0 to 1.
    pub fn unflip(self, point: DVec2) -> DVec2 {
        let x = if self.gid & Self::FLIPPED_ACROSS == 0 { point.x } else { 1.0 - point.x };
        let y = if self.gid & Self::FLIPPED_DOWN == 0 { point.y } else { 1.0 - point.y };
        if self.gid & Self::TRANSPOSED == 0 { DVec2::new(x, y) } else { DVec2::new(y, x) }
    }
}

/// Sizes are in the pixels of its image.
pub struct Tileset {
    pub first_id: u32,
    pub image: Option<Picture>,
    /// At least 1 each way.
    pub tile_size: I64Vec2,
    /// Around all the tiles.
    pub margin: i64,
    /// Between one tile and the next.
    pub spacing: i64,
}

/// A named object.
pub struct Area {
    pub name: String,
    pub kind: String,
    /// In the map's pixels.
    pub centre: DVec2,
}

impl TiledMap {
    pub fn read(map: Value, missing: &mut MissingFiles, builder: &mut LevelBuilder) -> ImportResult<Self> {
        if let Some(orientation) = map.get("orientation")
            && orientation.json.text() != "orthogonal"
        {
            return orientation.refuse("`orthogonal`, as WorkAdventure's maps are");
        }
        map.required("layers")?;
        let mut tiled = Self::default();
        tiled.read_layers(map, 1.0, builder)?;
        for entry in map.objects("tilesets")? {
            tiled.read_tileset_entry(entry, missing, builder)?;
        }
        tiled.tilesets.sort_by_key(|tileset| tileset.first_id);
        Ok(tiled)
    }

    /// The tiles of every layer.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> {
        self.layers.iter().flat_map(|layer| layer.tiles.iter().copied())
    }

    pub fn tileset_of(&self, tile: Tile) -> Option<&Tileset> {
        self.tilesets[..self.tilesets.partition_point(|tileset| tileset.first_id <= tile.id())].last()
    }

    pub fn has_images(&self) -> bool {
        self.tilesets.iter().any(|tileset| tileset.image.is_some())
    }

    /// `group_opacity` is 0 if the group is hidden.
    fn read_layers(
        &mut self,
        group: Value,
        group_opacity: f64,
        builder: &mut LevelBuilder,
    ) -> ImportResult<()> {
        for layer in group.objects("layers")? {
            builder.spend(Budget::Props, 1)?;
            let name = layer.optional_text("name")?.unwrap_or_default();
            let opacity = group_opacity
                * layer.number_or("opacity", 1.0)?.clamp(0.0, 1.0)
                * f64::from(layer.flag_or("visible", true)?);
            if layer.number_or("offsetx", 0.0)? != 0.0
                || layer.number_or("offsety", 0.0)? != 0.0
                || layer.get("tintcolor").is_some()
            {
                self.unused.insert("layers' offsets and tints");
            }
            match layer.optional_text("type")?.as_deref() {
                Some("group") => self.read_layers(layer, opacity, builder)?,
                Some("objectgroup") => {
                    self.is_past_players |= name == "floorLayer";
                    for object in layer.objects("objects")? {
                        self.read_object(object)?;
                    }
                }
                Some("imagelayer") => {
                    self.unused.insert("image layers");
                }
                _ => self.layers.push(Layer {
                    tiles: read_tiles(layer, builder)?,
                    is_start: name == "start" || has_property(layer, "startLayer")?,
                    collides: name.eq_ignore_ascii_case("collisions") || has_property(layer, "collides")?,
                    is_overhead: self.is_past_players,
                    opacity,
                    name,
                }),
            }
        }
        Ok(())
    }

    fn read_object(&mut self, object: Value) -> ImportResult<()> {
        if object.get("gid").or(object.get("text")).is_some() {
            self.unused.insert("objects that are pictures or text");
        }
        let kind =
            object.optional_text("class")?.or(object.optional_text("type")?).unwrap_or_else(|| "area".into());
        let number = |name| object.number_or(name, 0.0);
        let centre =
            DVec2::new(number("x")? + number("width")? / 2.0, number("y")? + number("height")? / 2.0);
        if let Some(name) = object.optional_text("name")? {
            self.areas.push(Area { name, kind, centre });
        }
        Ok(())
    }

    /// An entry of `tilesets` is a tileset, or names the file of one. Tiled's XML form is not read.
    fn read_tileset_entry(
        &mut self,
        entry: Value,
        missing: &mut MissingFiles,
        builder: &mut LevelBuilder,
    ) -> ImportResult<()> {
        let first_id = entry.count_or("firstgid", 1)? as u32;
        let Some(url) = entry.optional_text("source")? else {
            return self.read_tileset(entry, first_id, missing, builder);
        };
        if let Some(path) = local_files::find(&url, entry.place().path(), builder)?
            && !has_ending(&path, "tsx")
        {
            let file = local_files::read_json(&path, builder)?;
            return self.read_tileset(UsedFields::default().root(&file), first_id, missing, builder);
        }
        missing.tilesets.insert(file_name(&url).to_owned());
        self.tilesets.push(Tileset { first_id, image: None, tile_size: I64Vec2::ONE, margin: 0, spacing: 0 });
        Ok(())
    }

    fn read_tileset(
        &mut self,
        tileset: Value,
        first_id: u32,
        missing: &mut MissingFiles,
        builder: &mut LevelBuilder,
    ) -> ImportResult<()> {
        for tile in tileset.objects("tiles")? {
            let id = first_id.saturating_add(tile.count_or("id", 0)? as u32);
            if has_property(tile, "collides")? {
                self.colliding_ids.insert(id);
            }
            if has_property(tile, "start")? {
                self.start_ids.insert(id);
            }
            if tile.get("animation").is_some() {
                self.unused.insert("the animation of tiles");
            }
        }
        let url = tileset.optional_text("image")?.or(tileset.optional_text("name")?).unwrap_or_default();
        let bytes = local_files::read_or_empty(&url, tileset.place().path(), builder)?;
        let is_image = builder.spend_on_image(&bytes)?.is_some();
        let image = if is_image { files::decode_image(&bytes, None, "").ok() } else { None };
        if image.is_none() {
            missing.tilesets.insert(file_name(&url).to_owned());
        }
        let pixels = |name, default| tileset.count_or(name, default).map(|count| count as i64);
        self.tilesets.push(Tileset {
            first_id,
            image,
            tile_size: I64Vec2::new(pixels("tilewidth", 32)?, pixels("tileheight", 32)?).max(I64Vec2::ONE),
            margin: pixels("margin", 0)?,
            spacing: pixels("spacing", 0)?,
        });
        Ok(())
    }
}

/// Whether a layer or a tile has a property of this name that is not `false`.
fn has_property(owner: Value, wanted: &str) -> ImportResult<bool> {
    let is_on = |property: &Value| {
        property.get("name").is_some_and(|name| name.json.text() == wanted)
            && property.optional("value").is_some()
    };
    Ok(owner.objects("properties")?.iter().any(is_on))
}

/// A layer of an endless map has its tiles in chunks. Any other layer is one chunk itself.
fn read_tiles(layer: Value, builder: &mut LevelBuilder) -> ImportResult<Vec<Tile>> {
    let compression = layer.optional_text("compression")?;
    let mut chunks = layer.objects("chunks")?;
    if layer.get("data").is_some() {
        chunks.push(layer);
    }
    let mut tiles = Vec::new();
    for chunk in chunks {
        let data = chunk.required("data")?;
        let gids = read_gids(data, layer, compression.as_deref(), builder)?;
        let width = chunk.count_or("width", 0)?;
        let height = chunk.count_or("height", 0)?;
        if gids.len() != width * height {
            return Err(
                data.error(format_args!("has {} tiles, but its layer is {width} by {height}", gids.len()))
            );
        }
        builder.spend(Budget::Bytes, 24 * gids.iter().filter(|&&gid| gid != 0).count())?;
        let origin = I64Vec2::new(chunk.number_or("x", 0.0)? as i64, chunk.number_or("y", 0.0)? as i64);
        for (index, gid) in gids.into_iter().enumerate().filter(|&(_, gid)| gid & Tile::ID_BITS != 0) {
            tiles.push(Tile {
                cell: origin + I64Vec2::new((index % width) as i64, (index / width) as i64),
                gid,
            });
        }
    }
    Ok(tiles)
}

/// `data` is a list of numbers, or base64 of their bytes with the `compression` that its `layer` gives.
fn read_gids(
    data: Value,
    layer: Value,
    compression: Option<&str>,
    builder: &mut LevelBuilder,
) -> ImportResult<Vec<u32>> {
    if let Ok(items) = data.items() {
        let gid = |item: Value| item.json.raw().parse().or_else(|_| item.refuse("a tile's number"));
        return items.into_iter().map(gid).collect();
    }
    let packed = files::decode_base64(&data.text()?).or_else(|_| data.refuse("a list, or base64"))?;
    let bytes = match compression {
        None => packed,
        Some("zlib") => builder.unpack(ZlibDecoder::new(&packed[..]), "a layer's data")?,
        Some("gzip") => builder.unpack(GzDecoder::new(&packed[..]), "a layer's data")?,
        Some(_) => return layer.required("compression")?.refuse("`zlib`, `gzip` or none"),
    };
    Ok(bytes.as_chunks().0.iter().map(|&gid| u32::from_le_bytes(gid)).collect())
}
