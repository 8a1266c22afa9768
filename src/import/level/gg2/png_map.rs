//! A Gang Garrison 2 map as the game ships it: a text chunk in a PNG, with a list of entities and a walkmask.

use std::collections::BTreeMap;

use glam::DVec2;

use super::ggon::{self, Ggon};
use super::map::{Entity, Map, Mask};
use crate::base::diagnostic::quoted;
use crate::base::limits;
use crate::import::level::builder::{Budget, LevelBuilder};
use crate::import::level::grid::Grid;
use crate::import::{ImportError, ImportResult};
use crate::json::Place;

const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
const KEYWORD: &[u8] = b"Gang Garrison 2 Level Data\0";
/// The level data starts with this.
pub const ENTITIES: &[u8] = b"{ENTITIES}";
const END_OF_ENTITIES: &[u8] = b"{END ENTITIES}";

/// An entity as it is written: each field's name and bytes.
type Fields = BTreeMap<String, Vec<u8>>;

/// The level data in a PNG, as far as the file goes.
#[derive(Clone, Copy)]
pub enum Chunk<'a> {
    Plain(&'a [u8]),
    /// With zlib.
    Compressed(&'a [u8]),
}

pub fn find_chunk(png: &[u8]) -> Option<Chunk<'_>> {
    const CHECKSUM_BYTES: usize = 4;
    let mut rest = png.strip_prefix(PNG_SIGNATURE)?;
    loop {
        let (length, after_length) = rest.split_first_chunk()?;
        let (kind, body) = after_length.split_first_chunk::<4>()?;
        let length = u32::from_be_bytes(*length) as usize;
        match (kind, body[..length.min(body.len())].strip_prefix(KEYWORD)) {
            // The first byte names the method of compression, of which there is only one.
            (b"zTXt", Some(data)) => return Some(Chunk::Compressed(data.get(1..).unwrap_or_default())),
            (b"tEXt", Some(data)) => return Some(Chunk::Plain(data)),
            _ => rest = body.get(length.checked_add(CHECKSUM_BYTES)?..)?,
        }
    }
}

pub fn read(data: &[u8], builder: &mut LevelBuilder) -> ImportResult<Map> {
    let data = data.strip_prefix(ENTITIES).unwrap_or(data);
    // The list may hold raw images, and so any bytes at all.
    let Some(end) = data.windows(END_OF_ENTITIES.len()).rposition(|bytes| bytes == END_OF_ENTITIES) else {
        return Err(damaged("it has no `{END ENTITIES}`", &builder.place));
    };
    let entities = parse_entities(data[..end].trim_ascii())
        .map_err(|cause| damaged(&format!("in its entities, {cause}"), &builder.place))?;
    let mut map = Map::default();
    for fields in entities {
        builder.spend(Budget::Props, 1)?;
        let mut entity = Entity { fields, ..Entity::default() };
        entity.kind = entity.take_text("type").unwrap_or_default();
        if entity.keyword() == "meta" {
            map.meta = entity;
        } else {
            take_placement(&mut entity).map_err(|cause| damaged(&cause, &builder.place))?;
            map.entities.push(entity);
        }
    }
    if let Some(grid) = read_walkmask(&data[end..], builder)? {
        map.masks.push(Mask::walkmask(DVec2::ZERO, grid));
    }
    Ok(map)
}

fn damaged(cause: &str, place: &Place) -> ImportError {
    ImportError::bad_level(format!("the map's level data is damaged: {cause}"), place)
}

/// Sets the entity's position and scale from its fields.
fn take_placement(entity: &mut Entity) -> Result<(), String> {
    let (Some(x), Some(y)) = (entity.take_number("x")?, entity.take_number("y")?) else {
        return Err(format!("a {} has no `x` and `y`", quoted(&entity.kind)));
    };
    entity.position = DVec2::new(x, y);
    entity.scale.x = entity.take_number("xscale")?.unwrap_or(1.0);
    entity.scale.y = entity.take_number("yscale")?.unwrap_or(1.0);
    Ok(())
}

/// After a heading come the width, the height and the cells, each on a line. Six cells are a byte, with 32 added.
fn read_walkmask(data: &[u8], builder: &mut LevelBuilder) -> ImportResult<Option<Grid>> {
    // A space is six empty cells, so only a line's ending is trimmed.
    let mut lines = data.split(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line));
    if !lines.any(|line| line == b"{WALKMASK}") {
        return Ok(None);
    }
    let mut next_side = || Some(str::from_utf8(lines.next()?).ok()?.trim().parse::<u32>().ok()? as usize);
    let (Some(width), Some(height)) = (next_side(), next_side()) else {
        return Err(damaged("the walkmask has no width and height", &builder.place));
    };
    builder.spend(Budget::Pixels, width.saturating_mul(height))?;
    let bytes = lines.next().unwrap_or_default();
    let needed = (width * height).div_ceil(6);
    if bytes.len() != needed {
        let cause =
            format!("a walkmask of {width} by {height} takes {needed} bytes, but it has {}", bytes.len());
        return Err(damaged(&cause, &builder.place));
    }
    if let Some(at) = bytes.iter().position(|byte| !(32..96).contains(byte)) {
        let cause = format!("byte {at} of the walkmask is {}, and not from 32 to 95", bytes[at]);
        return Err(damaged(&cause, &builder.place));
    }
    let cells = bytes.iter().flat_map(|byte| (0..6).rev().map(move |bit| (byte - 32) >> bit & 1 == 1));
    Ok(Some(Grid { width, cells: cells.take(width * height).collect() }))
}

/// The list is a GGON list, a GGON map whose keys are numbers, or plain lines. The error is a message.
fn parse_entities(list: &[u8]) -> Result<Vec<Fields>, String> {
    if !matches!(list.first(), Some(b'[' | b'{')) {
        return Ok(parse_entity_lines(list));
    }
    let entities = match ggon::parse(list)? {
        Ggon::List(entities) => entities,
        Ggon::Map(members) => in_order_of_keys(members)?,
        Ggon::Text(_) => Vec::new(),
    };
    let fields = |(number, entity): (usize, Ggon)| match entity {
        Ggon::Map(members) => Ok(members.into_iter().map(|(key, value)| (key, value.into_bytes())).collect()),
        _ => Err(format!("number {number} is not a map in braces")),
    };
    entities.into_iter().enumerate().map(fields).collect()
}

/// Each entity is three lines. One more than the limit is kept, so that the limit is seen to be passed.
fn parse_entity_lines(list: &[u8]) -> Vec<Fields> {
    const NAMES: [&str; 3] = ["type", "x", "y"];
    let lines = list.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
    let lines: Vec<_> = lines.take(NAMES.len() * (limits::LEVEL_PROPS + 1)).collect();
    let fields =
        |lines: &[&[u8]]| NAMES.iter().zip(lines).map(|(&name, line)| (name.into(), line.to_vec())).collect();
    lines.chunks(NAMES.len()).map(fields).collect()
}

/// The keys are written in the order of their spelling: 0, 1, 10, 2.
fn in_order_of_keys(members: Vec<(String, Ggon)>) -> Result<Vec<Ggon>, String> {
    let mut numbered = BTreeMap::new();
    for (key, value) in members.into_iter().filter(|(key, _)| key != "length") {
        let number: usize = key.parse().map_err(|_| format!("the key {} is not a number", quoted(&key)))?;
        numbered.insert(number, value);
    }
    Ok(numbered.into_values().collect())
}
