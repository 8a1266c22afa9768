//! Gang Garrison 2 maps: a side view in world pixels, with Y running down.

mod extrude;
mod ggon;
mod json_map;
mod map;
mod png_map;

use std::path::Path;
use std::sync::Arc;

use flate2::read::ZlibDecoder;

use self::png_map::Chunk;
use super::builder::LevelBuilder;
use super::dialect::Value;
use super::{has_field, read_noting_unused};
use crate::base::diagnostic::Report;
use crate::import::{ImportError, ImportResult};
use crate::json::{JsonFile, encoding};

/// Whether it is a map as the game ships them: a PNG with level data, or only that data.
pub fn is_png_map(bytes: &[u8]) -> bool {
    trim_start(bytes).starts_with(png_map::ENTITIES) || png_map::find_chunk(bytes).is_some()
}

pub fn is_json_map(file: &Arc<JsonFile>) -> bool {
    let has = |name| has_field(file, name);
    has("mapInfo") || has("collisionMasks") || has("format") && has("entities")
}

pub fn read_png_map(bytes: &[u8], builder: &mut LevelBuilder) -> ImportResult<()> {
    let chunk = png_map::find_chunk(bytes);
    let data = match chunk {
        Some(Chunk::Compressed(data)) => builder.unpack(ZlibDecoder::new(data), "the map's level data")?,
        Some(Chunk::Plain(data)) => data.to_vec(),
        None => bytes.to_vec(),
    };
    let map = match trim_start(&data) {
        text if text.starts_with(png_map::ENTITIES) => png_map::read(text, builder)?,
        [b'{' | b'/', ..] => {
            let file = parse_json(builder.place.path(), data, builder.report).ok_or(ImportError::Reported)?;
            read_noting_unused(&file, builder, json_map::read)?
        }
        _ => {
            let message = "the map's level data does not start with `{ENTITIES}`";
            return Err(ImportError::bad_level(message, &builder.place));
        }
    };
    extrude::build(map, chunk.is_some().then_some(bytes), builder)
}

pub fn read_json_map(level: Value, builder: &mut LevelBuilder) -> ImportResult<()> {
    extrude::build(json_map::read(level, builder)?, None, builder)
}

/// Parses any JSON file. A map in the JSON form may be written as JavaScript is, and is let off the rules.
pub fn parse_json(path: &Path, bytes: Vec<u8>, report: &mut Report) -> Option<Arc<JsonFile>> {
    if looks_like_json_map(&bytes) && !is_valid_json(path, &bytes) {
        JsonFile::parse_loosely(path, bytes, report)
    } else {
        JsonFile::parse(path, bytes, report)
    }
}

fn looks_like_json_map(bytes: &[u8]) -> bool {
    const OPENING_BYTES: usize = 16384;
    let opening = encoding::decode(bytes[..bytes.len().min(OPENING_BYTES)].to_vec());
    opening.contains("mapInfo") || opening.contains("collisionMasks")
}

fn is_valid_json(path: &Path, bytes: &[u8]) -> bool {
    let mut report = Report::default();
    JsonFile::parse(path, bytes.to_vec(), &mut report).is_some() && !report.has_errors()
}

/// Without the byte order mark or the white space that a text editor may have put in front.
fn trim_start(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).trim_ascii_start()
}
