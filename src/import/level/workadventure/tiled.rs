//! Reads the parts of a Tiled JSON map that WorkAdventure uses.

use std::collections::{BTreeSet, HashSet};

use glam::{DVec2, I64Vec2};

use super::{MissingFiles, file_name, find, open};
use crate::base::picture::Picture;
use crate::files;
use crate::import::level::builder::{Budget, LevelBuilder};
use crate::import::level::dialect::{UsedFields, Value};
use crate::import::{ImportResult, has_ending};

/// The top bits of a tile's number say how it is turned.
pub const FLIPPED_ACROSS: u32 = 1 << 31;
pub const FLIPPED_DOWN: u32 = 1 << 30;
pub const TRANSPOSED: u32 = 1 << 29;
pub const NUMBER: u32 = (1 << 28) - 1;

pub struct Layer {
    pub name: String,
    /// Those that are not empty.
    pub tiles: Vec<(I64Vec2, u32)>,
    pub opacity: f64,
    /// It comes after `floorLayer`, and so covers the players.
    pub is_overhead: bool,
    pub is_start: bool,
    pub collides: bool,
}

pub struct Tileset {
    pub first: u32,
    pub image: Option<Picture>,
    pub tile: I64Vec2,
    pub margin: i64,
    pub spacing: i64,
}

/// A named object, at its middle, in pixels.
pub struct Area {
    pub name: String,
    pub kind: String,
    pub centre: DVec2,
}

#[derive(Default)]
pub struct Tiled {
    pub layers: Vec<Layer>,
    /// In order of their first tiles.
    pub tilesets: Vec<Tileset>,
    pub areas: Vec<Area>,
    /// The numbers of the tiles with these properties.
    pub colliding: HashSet<u32>,
    pub starting: HashSet<u32>,
    /// What it has that is not used, in words.
    pub unused: BTreeSet<&'static str>,
    is_overhead: bool,
}

fn has_property(owner: Value, name: &str) -> ImportResult<bool> {
    let is_on = |own: &Value| {
        own.get("name").is_some_and(|own| own.json.text() == name) && own.optional("value").is_some()
    };
    Ok(owner.objects("properties")?.iter().any(is_on))
}

impl Tiled {
    pub fn read(map: Value, missing: &mut MissingFiles, builder: &mut LevelBuilder) -> ImportResult<Self> {
        if let Some(orientation) = map.get("orientation").filter(|own| own.json.text() != "orthogonal") {
            return orientation.refuse("`orthogonal`, as WorkAdventure's maps are");
        }
        let mut tiled = Self::default();
        map.required("layers")?;
        tiled.read_layers(map, 1.0, builder)?;
        for entry in map.objects("tilesets")? {
            let (first, here) = (entry.count_or("firstgid", 1)? as u32, entry.place().path().to_owned());
            let Some(source) = entry.optional_text("source")? else {
                tiled.read_tileset(entry, first, missing, builder)?;
                continue;
            };
            match find(&source, &here, builder)?.filter(|path| !has_ending(path, "tsx")) {
                Some(path) => tiled.read_tileset(
                    UsedFields::default().root(&open(&path, builder)?),
                    first,
                    missing,
                    builder,
                )?,
                None => {
                    missing.tilesets.insert(file_name(&source).to_owned());
                    tiled.tilesets.push(Tileset {
                        first,
                        image: None,
                        tile: I64Vec2::ONE,
                        margin: 0,
                        spacing: 0,
                    });
                }
            }
        }
        tiled.tilesets.sort_by_key(|own| own.first);
        Ok(tiled)
    }

    /// `opacity` is the group's, and 0 if that is hidden.
    fn read_layers(&mut self, group: Value, opacity: f64, builder: &mut LevelBuilder) -> ImportResult<()> {
        for layer in group.objects("layers")? {
            builder.spend(Budget::Props, 1)?;
            let name = layer.optional_text("name")?.unwrap_or_default();
            let opacity = opacity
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
                    self.is_overhead |= name == "floorLayer";
                    layer.objects("objects")?.into_iter().try_for_each(|object| self.read_object(object))?;
                }
                Some("imagelayer") => _ = self.unused.insert("image layers"),
                _ => self.layers.push(Layer {
                    tiles: read_tiles(layer, builder)?,
                    is_start: name == "start" || has_property(layer, "startLayer")?,
                    collides: name.eq_ignore_ascii_case("collisions") || has_property(layer, "collides")?,
                    is_overhead: self.is_overhead,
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
        let [x, y, width, height] = ["x", "y", "width", "height"].map(|name| object.number_or(name, 0.0));
        let kind =
            object.optional_text("class")?.or(object.optional_text("type")?).unwrap_or_else(|| "area".into());
        let centre = DVec2::new(x? + width? / 2.0, y? + height? / 2.0);
        self.areas.extend(object.optional_text("name")?.map(|name| Area { name, kind, centre }));
        Ok(())
    }

    fn read_tileset(
        &mut self,
        set: Value,
        first: u32,
        missing: &mut MissingFiles,
        builder: &mut LevelBuilder,
    ) -> ImportResult<()> {
        for tile in set.objects("tiles")? {
            let number = first.saturating_add(tile.count_or("id", 0)? as u32);
            self.colliding.extend(has_property(tile, "collides")?.then_some(number));
            self.starting.extend(has_property(tile, "start")?.then_some(number));
            self.unused.extend(tile.get("animation").map(|_| "the animation of tiles"));
        }
        let address = set.optional_text("image")?.or(set.optional_text("name")?).unwrap_or_default();
        let bytes = find(&address, set.place().path(), builder)?
            .map(|path| builder.bytes(&path))
            .transpose()?
            .unwrap_or_default();
        let image = builder.measure(&bytes)?.and_then(|_| files::decode_image(&bytes, None, "").ok());
        missing.tilesets.extend(image.is_none().then(|| file_name(&address).to_owned()));
        let [width, height, margin, spacing] =
            [("tilewidth", 32), ("tileheight", 32), ("margin", 0), ("spacing", 0)]
                .map(|(name, default)| set.count_or(name, default).map(|count| count as i64));
        self.tilesets.push(Tileset {
            first,
            image,
            tile: I64Vec2::new(width?, height?).max(I64Vec2::ONE),
            margin: margin?,
            spacing: spacing?,
        });
        Ok(())
    }
}

/// An endless map has them in chunks.
fn read_tiles(layer: Value, builder: &mut LevelBuilder) -> ImportResult<Vec<(I64Vec2, u32)>> {
    let (mut tiles, compression) = (Vec::new(), layer.optional_text("compression")?);
    for block in layer.objects("chunks")?.into_iter().chain(layer.get("data").map(|_| layer)) {
        let data = block.required("data")?;
        let numbers: Vec<u32> = if let Ok(items) = data.items() {
            let number = |item: Value| item.json.raw().parse().or_else(|_| item.refuse("a tile's number"));
            items.into_iter().map(number).collect::<ImportResult<_>>()?
        } else {
            let packed = files::decode_base64(&data.text()?).or_else(|_| data.refuse("a list, or base64"))?;
            let bytes = match compression.as_deref() {
                None => packed,
                Some("zlib") => {
                    builder.unpack(flate2::read::ZlibDecoder::new(&packed[..]), "a layer's data")?
                }
                Some("gzip") => {
                    builder.unpack(flate2::read::GzDecoder::new(&packed[..]), "a layer's data")?
                }
                Some(_) => return layer.required("compression")?.refuse("`zlib`, `gzip` or none"),
            };
            bytes.as_chunks().0.iter().map(|&own| u32::from_le_bytes(own)).collect()
        };
        let (width, height) = (block.count_or("width", 0)?, block.count_or("height", 0)?);
        if numbers.len() != width * height {
            return Err(
                data.error(format_args!("has {} tiles, but its layer is {width} by {height}", numbers.len()))
            );
        }
        builder.spend(Budget::Bytes, 24 * numbers.iter().filter(|&&number| number != 0).count())?;
        let origin = I64Vec2::new(block.number_or("x", 0.0)? as i64, block.number_or("y", 0.0)? as i64);
        let placed = numbers.into_iter().enumerate().filter(|&(_, number)| number & NUMBER != 0);
        tiles.extend(placed.map(|(index, number)| {
            (origin + I64Vec2::new((index % width) as i64, (index / width) as i64), number)
        }));
    }
    Ok(tiles)
}
