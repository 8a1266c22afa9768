//! A Gang Garrison 2 map as it ships: a text chunk in a PNG, with an entity list and a walkmask.

use std::collections::BTreeMap;

use glam::DVec2;

use super::ggon::{self, Ggon};
use super::{CELL, Entity, Map, Mask};
use crate::base::diagnostic::quoted;
use crate::base::limits;
use crate::import::level::builder::{Budget, LevelBuilder};
use crate::import::level::grid::Grid;
use crate::import::{ImportError, ImportResult};

const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
const KEYWORD: &[u8] = b"Gang Garrison 2 Level Data\0";
pub const ENTITIES: &[u8] = b"{ENTITIES}";

/// The level's chunk: whether it is compressed, and what follows its keyword, as far as the file goes.
pub fn chunk(png: &[u8]) -> Option<(bool, &[u8])> {
    let mut rest = png.strip_prefix(PNG_SIGNATURE)?;
    loop {
        let (length, after) = rest.split_first_chunk()?;
        let ((kind, body), length) = (after.split_first_chunk::<4>()?, u32::from_be_bytes(*length) as usize);
        match (kind, body[..length.min(body.len())].strip_prefix(KEYWORD)) {
            (b"zTXt", Some(data)) => return Some((true, data.get(1..).unwrap_or_default())),
            (b"tEXt", Some(data)) => return Some((false, data)),
            // The checksum follows.
            _ => rest = body.get(length.checked_add(4)?..)?,
        }
    }
}

pub fn read(data: &[u8], builder: &mut LevelBuilder) -> ImportResult<Map> {
    let place = builder.place.clone();
    let fault = |message: String| {
        ImportError::bad_level(format!("the map's level data is damaged: {message}"), &place)
    };
    // The list may hold raw images, and so any bytes at all.
    let rest = data.strip_prefix(ENTITIES).unwrap_or(data);
    let end = rest
        .windows(14)
        .rposition(|own| own == b"{END ENTITIES}")
        .ok_or_else(|| fault("it has no `{END ENTITIES}`".into()))?;
    let mut map = Map::default();
    for fields in
        entity_fields(rest[..end].trim_ascii()).map_err(|cause| fault(format!("in its entities, {cause}")))?
    {
        builder.spend(Budget::Props, 1)?;
        let mut entity = Entity { fields, ..Entity::default() };
        entity.kind = String::from_utf8_lossy(&entity.fields.remove("type").unwrap_or_default()).into_owned();
        if entity.kind == "meta" {
            map.meta = entity;
            continue;
        }
        let [x, y] = ["x", "y"].map(|name| entity.take_number(name).map_err(&fault));
        let [wide, tall] = ["xscale", "yscale"].map(|name| entity.take_number(name).map_err(&fault));
        let (x, y) =
            x?.zip(y?).ok_or_else(|| fault(format!("a {} has no `x` and `y`", quoted(&entity.kind))))?;
        map.entities.push(Entity {
            at: DVec2::new(x, y),
            scale: DVec2::new(wide?.unwrap_or(1.0), tall?.unwrap_or(1.0)),
            ..entity
        });
    }

    // A space is six empty cells, so only a line's ending is trimmed.
    let lines = rest[end..].split(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line));
    let mut lines = lines.skip_while(|&line| line != b"{WALKMASK}");
    if lines.next().is_none() {
        return Ok(map);
    }
    let mut side =
        || str::from_utf8(lines.next()?).ok()?.trim().parse::<u32>().ok().map(|side| side as usize);
    let (width, height) =
        side().zip(side()).ok_or_else(|| fault("the walkmask has no width and height".into()))?;
    builder.spend(Budget::Pixels, width * height)?;
    let (bits, needed) = (lines.next().unwrap_or_default(), (width * height).div_ceil(6));
    if bits.len() != needed {
        return Err(fault(format!(
            "a walkmask of {width} by {height} takes {needed} bytes, but it has {}",
            bits.len()
        )));
    } else if let Some(at) = bits.iter().position(|byte| !(32..96).contains(byte)) {
        return Err(fault(format!("byte {at} of the walkmask is {}, and not from 32 to 95", bits[at])));
    }
    let cells = bits.iter().flat_map(|byte| (0..6).rev().map(move |bit| (byte - 32) >> bit & 1 == 1));
    map.masks.push(Mask {
        origin: DVec2::ZERO,
        cell: DVec2::splat(CELL),
        grid: Grid { width, cells: cells.take(width * height).collect() },
    });
    Ok(map)
}

/// In any of the three syntaxes.
fn entity_fields(list: &[u8]) -> Result<Vec<BTreeMap<String, Vec<u8>>>, String> {
    if !matches!(list.first(), Some(b'[' | b'{')) {
        let lines = list.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty());
        let lines: Vec<_> = lines.take(3 * limits::LEVEL_PROPS + 3).collect();
        let entity = |lines: &[&[u8]]| {
            ["type", "x", "y"]
                .into_iter()
                .zip(lines)
                .map(|(name, line)| (name.into(), line.to_vec()))
                .collect()
        };
        return Ok(lines.chunks(3).map(entity).collect());
    }
    let entities = match ggon::parse(list)? {
        Ggon::List(entities) => entities,
        // Its keys are in the order of their spelling: 0, 1, 10, 2.
        Ggon::Map(members) => {
            let numbered = members.into_iter().filter(|(key, _)| key != "length").map(|(key, entity)| {
                Ok((
                    key.parse::<usize>().map_err(|_| format!("the key {} is not a number", quoted(&key)))?,
                    entity,
                ))
            });
            numbered.collect::<Result<BTreeMap<_, _>, String>>()?.into_values().collect()
        }
        Ggon::Text(_) => Vec::new(),
    };
    let fields = |(number, entity): (usize, Ggon)| {
        let Ggon::Map(members) = entity else {
            return Err(format!("number {number} is not a map in braces"));
        };
        let text = |value| if let Ggon::Text(bytes) = value { bytes } else { Vec::new() };
        Ok(members.into_iter().map(|(key, value)| (key, text(value))).collect())
    };
    entities.into_iter().enumerate().map(fields).collect()
}
