//! The tiles of a Tiled layer, in each way that they are stored.

use flate2::read::{GzDecoder, ZlibDecoder};
use glam::{DVec2, I64Vec2};
use ruzstd::decoding::StreamingDecoder;

use super::reader::pair;
use crate::base::limits;
use crate::files;
use crate::import::ImportResult;
use crate::import::level::builder::{Budget, LevelBuilder};
use crate::import::level::dialect::Value;
use crate::json::Type;

/// A tile's id among all the tilesets, with how it is flipped in the top bits.
#[derive(Clone, Copy)]
pub struct Gid(u32);

impl Gid {
    const FLIPPED_ACROSS: u32 = 1 << 31;
    const FLIPPED_DOWN: u32 = 1 << 30;
    const TRANSPOSED: u32 = 1 << 29;
    const ID_BITS: u32 = (1 << 28) - 1;

    pub fn read(written: Value) -> ImportResult<Self> {
        written.json.text().parse().map(Self).or_else(|_| written.refuse("a tile's number"))
    }

    /// 0 is an empty cell.
    pub fn id(self) -> u32 {
        self.0 & Self::ID_BITS
    }

    pub fn is_transposed(self) -> bool {
        self.0 & Self::TRANSPOSED != 0
    }

    /// From a point of the tile in the map to that point in its tileset. Each is from 0 to 1.
    pub fn unflip(self, point: DVec2) -> DVec2 {
        let x = if self.0 & Self::FLIPPED_ACROSS == 0 { point.x } else { 1.0 - point.x };
        let y = if self.0 & Self::FLIPPED_DOWN == 0 { point.y } else { 1.0 - point.y };
        if self.is_transposed() { DVec2::new(y, x) } else { DVec2::new(x, y) }
    }
}

#[derive(Clone, Copy)]
pub struct Tile {
    /// Its column and row.
    pub cell: I64Vec2,
    pub gid: Gid,
}

/// The tiles that are not empty, moved by `shift` cells. A layer of an endless map has them in chunks, and any other
/// layer is one chunk itself.
pub fn read_all(layer: Value, shift: I64Vec2, builder: &mut LevelBuilder) -> ImportResult<Vec<Tile>> {
    layer.ignore_fields(&["encoding", "compression", "startx", "starty"]);
    let compression = layer.optional("compression");
    let mut chunks = layer.objects("chunks")?;
    if layer.get("data").is_some() {
        chunks.push(layer);
    }
    let mut tiles = Vec::new();
    for chunk in chunks {
        let data = chunk.required("data")?;
        let gids = read_gids(data, compression, builder)?;
        let width = chunk.count_or("width", 0)?;
        let height = chunk.count_or("height", 0)?;
        if gids.len() != width.saturating_mul(height) {
            return Err(
                data.error(format_args!("has {} tiles, but its layer is {width} by {height}", gids.len()))
            );
        }
        builder.spend(Budget::Bytes, size_of::<Tile>() * gids.iter().filter(|gid| gid.id() != 0).count())?;
        let origin = pair(chunk, ["x", "y"])?.as_i64vec2() + shift;
        for (index, gid) in gids.into_iter().enumerate().filter(|(_, gid)| gid.id() != 0) {
            let cell = origin + I64Vec2::new((index % width) as i64, (index / width) as i64);
            tiles.push(Tile { cell, gid });
        }
    }
    Ok(tiles)
}

/// `data` is a list of numbers, or base64 of their bytes with the `compression` that its layer gives.
fn read_gids(data: Value, compression: Option<Value>, builder: &mut LevelBuilder) -> ImportResult<Vec<Gid>> {
    if data.json.kind() == Type::Array {
        return data.json.items().map(|json| Gid::read(Value { json, ..data })).collect();
    }
    let packed = files::decode_base64(&data.text()?).or_else(|_| data.refuse("a list, or base64"))?;
    let bytes = match compression {
        Some(compression) => unpack(&packed, compression, data, builder)?,
        None => packed,
    };
    Ok(bytes.as_chunks().0.iter().map(|&gid| Gid(u32::from_le_bytes(gid))).collect())
}

/// `packed` is the bytes of `data`.
fn unpack(
    packed: &[u8],
    compression: Value,
    data: Value,
    builder: &mut LevelBuilder,
) -> ImportResult<Vec<u8>> {
    const WHAT: &str = "a layer's data";
    match compression.text()?.to_ascii_lowercase().as_str() {
        "zlib" => builder.unpack(ZlibDecoder::new(packed), WHAT),
        "gzip" => builder.unpack(GzDecoder::new(packed), WHAT),
        "zstd" => {
            let decoder = StreamingDecoder::new_with_max_window_size(packed, limits::LEVEL_BYTES as u64)
                .map_err(|cause| data.error(format_args!("cannot be unpacked: {cause}")))?;
            builder.unpack(decoder, WHAT)
        }
        _ => compression.refuse("`zlib`, `gzip`, `zstd` or none"),
    }
}
