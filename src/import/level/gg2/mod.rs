//! Gang Garrison 2 maps: a side view in world pixels, with Y running down.

mod extrude;
mod ggon;
mod json_map;
mod png_map;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use glam::DVec2;

use super::builder::LevelBuilder;
use super::dialect::Value;
use super::grid::Grid;
use super::{has_field, read_noting_unused};
use crate::base::diagnostic::{Report, quoted};
use crate::base::limits;
use crate::import::{ImportError, ImportResult};
use crate::json::JsonFile;

/// World pixels in a cell of the walkmask.
const CELL: f64 = 6.0;

#[derive(Default)]
struct Map {
    masks: Vec<Mask>,
    entities: Vec<Entity>,
    meta: Entity,
}

struct Mask {
    /// Of its top left.
    origin: DVec2,
    cell: DVec2,
    grid: Grid,
}

#[derive(Default)]
struct Entity {
    kind: String,
    at: DVec2,
    scale: DVec2,
    /// In place of its kind's own size and its scale.
    size: Option<DVec2>,
    /// Those that are not yet used.
    fields: BTreeMap<String, Vec<u8>>,
}

impl Entity {
    fn take_number(&mut self, name: &str) -> Result<Option<f64>, String> {
        let parse = |bytes: Vec<u8>| {
            let text = String::from_utf8_lossy(&bytes);
            let number = text.trim().parse().ok().filter(|number: &f64| number.abs() <= limits::NUMBER);
            number.ok_or_else(|| {
                format!("the `{name}` of a {} is {}, and not a number", quoted(&self.kind), quoted(&text))
            })
        };
        self.fields.remove(name).map(parse).transpose()
    }
}

pub fn is_png_map(bytes: &[u8]) -> bool {
    bare_data(bytes).starts_with(png_map::ENTITIES) || png_map::chunk(bytes).is_some()
}

/// Without what a text editor may have put in front.
fn bare_data(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).trim_ascii_start()
}

pub fn is_json_map(file: &Arc<JsonFile>) -> bool {
    let has = |name| has_field(file, name);
    has("mapInfo") || has("collisionMasks") || has("format") && has("entities")
}

/// Parses any JSON file. A map in the JSON form may be written as JavaScript is, and is let off the rules.
pub fn parse_json(path: &Path, bytes: Vec<u8>, report: &mut Report) -> Option<Arc<JsonFile>> {
    if is_written_loosely(path, &bytes) {
        JsonFile::parse_loosely(path, bytes, report)
    } else {
        JsonFile::parse(path, bytes, report)
    }
}

/// Whether it looks like the proposed form, and is not JSON.
fn is_written_loosely(path: &Path, bytes: &[u8]) -> bool {
    let start = crate::json::encoding::decode(bytes[..bytes.len().min(16384)].to_vec());
    let is_json = || {
        let report = &mut Report::default();
        JsonFile::parse(path, bytes.to_vec(), report).is_some() && !report.has_errors()
    };
    (start.contains("mapInfo") || start.contains("collisionMasks")) && !is_json()
}

pub fn read_png_map(bytes: &[u8], builder: &mut LevelBuilder) -> ImportResult<()> {
    let (data, art) = match png_map::chunk(bytes) {
        Some((true, packed)) => {
            (builder.unpack(flate2::read::ZlibDecoder::new(packed), "the map's level data")?, Some(bytes))
        }
        Some((false, data)) => (data.to_vec(), Some(bytes)),
        None => (bytes.to_vec(), None),
    };
    let map = if bare_data(&data).starts_with(png_map::ENTITIES) {
        png_map::read(bare_data(&data), builder)?
    } else if bare_data(&data).starts_with(b"{") || bare_data(&data).starts_with(b"/") {
        let file = parse_json(builder.place.path(), data, builder.report).ok_or(ImportError::Reported)?;
        read_noting_unused(&file, builder, json_map::read)?
    } else {
        return Err(ImportError::bad_level(
            "the map's level data does not start with `{ENTITIES}`",
            &builder.place,
        ));
    };
    extrude::build(map, art, builder)
}

pub fn read_json_map(level: Value, builder: &mut LevelBuilder) -> ImportResult<()> {
    extrude::build(json_map::read(level, builder)?, None, builder)
}
