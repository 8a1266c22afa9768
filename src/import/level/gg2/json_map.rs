//! The JSON form that was proposed for Gang Garrison 2 maps. The game never took it up.

use glam::DVec2;

use super::{CELL, Entity, Map, Mask};
use crate::base::diagnostic::{Code, Finding, quoted};
use crate::files;
use crate::import::level::builder::{Budget, LevelBuilder};
use crate::import::level::dialect::Value;
use crate::import::level::grid::Grid;
use crate::import::{ImportError, ImportResult};

fn pair(value: Value, [first, second]: [&str; 2]) -> ImportResult<DVec2> {
    Ok(DVec2::new(value.required(first)?.number()?, value.required(second)?.number()?))
}

/// The proposal leaves the encoding open. It is taken as base64 of the cells, row by row, highest bit first.
fn read_mask(mask: Value, builder: &mut LevelBuilder) -> ImportResult<Option<Grid>> {
    let size = mask.required("size")?;
    let (width, height, data) = (
        size.required("width").and(size.count_or("width", 0))?,
        size.required("height").and(size.count_or("height", 0))?,
        mask.required("data")?,
    );
    let (count, bytes) = (width * height, files::decode_base64(&data.text()?));
    let Some(bytes) = bytes.ok().filter(|bytes| bytes.len() == count.div_ceil(8)) else {
        let message = format!("is not base64 of {width} by {height} bits, so this mask is left out");
        builder.report.add_about(
            Finding::warning(Code::LeftOut, message)
                .help("write its cells row by row, highest bit first, with 1 for solid"),
            &data.json,
        );
        return Ok(None);
    };
    builder.spend(Budget::Pixels, count)?;
    let cells = bytes.iter().flat_map(|byte| (0..8).rev().map(move |bit| byte >> bit & 1 == 1));
    Ok(Some(Grid { width, cells: cells.take(count).collect() }))
}

pub fn read(level: Value, builder: &mut LevelBuilder) -> ImportResult<Map> {
    if let Some(version) =
        level.get("format").filter(|version| version.number().is_ok_and(|version| version > 1.0))
    {
        let message = format!(
            "this is a Gang Garrison 2 map of `format` {}, and this rigreel reads format 1",
            version.json.text()
        );
        return Err(ImportError::new(Finding::error(Code::NewerFormat, message), &version.json));
    }
    level.get("mapInfo").inspect(|info| info.ignore_fields(&["name", "description"]));
    let (mut map, mut masks) = (Map::default(), Vec::new());
    for mask in level.objects("collisionMasks")? {
        masks.push((mask.required("name")?.text()?, read_mask(mask, builder)?, false));
    }
    for entity in level.objects("entities")? {
        builder.spend(Budget::Props, 1)?;
        let (kind, at) = (entity.required("type")?.text()?, pair(entity.required("position")?, ["x", "y"])?);
        let size = entity.get("size").map(|size| pair(size, ["width", "height"])).transpose()?;
        if kind != "wall" {
            let kind = match kind.as_str() {
                "fragBox" => "fragbox".to_owned(),
                "controlPoint" => format!("controlPoint{}", entity.count_or("pointNumber", 1)?),
                _ => kind,
            };
            map.entities.push(Entity { kind, at, size, scale: DVec2::ONE, ..Entity::default() });
        } else if let Some(name) = entity.get("collisionMask") {
            let wanted = name.text()?;
            let found = masks.iter_mut().find(|mask| mask.0 == wanted);
            let (_, grid, is_used) = found.ok_or_else(|| {
                name.error(format_args!("is {}, which is not in `collisionMasks`", quoted(&wanted)))
            })?;
            *is_used = true;
            builder.spend(Budget::Pixels, grid.as_ref().map_or(0, |grid| grid.cells.len()))?;
            map.masks.extend(grid.clone().map(|grid| Mask { origin: at, cell: DVec2::splat(CELL), grid }));
        } else {
            let cell =
                size.ok_or_else(|| entity.error("is a wall with neither a `size` nor a `collisionMask`"))?;
            map.masks.push(Mask {
                origin: at.min(at + cell),
                cell: cell.abs(),
                grid: Grid { width: 1, cells: vec![true] },
            });
        }
    }
    let walkmask =
        masks.into_iter().find(|(name, _, is_used)| name == "walkmask" && !is_used).and_then(|mask| mask.1);
    map.masks.extend(walkmask.map(|grid| Mask { origin: DVec2::ZERO, cell: DVec2::splat(CELL), grid }));
    Ok(map)
}
