//! The JSON form that was proposed for Gang Garrison 2 maps. The game never took it up.

use glam::DVec2;

use super::map::{Entity, Map, Mask};
use crate::base::diagnostic::{Code, Finding, quoted};
use crate::base::names::NameIndex;
use crate::files;
use crate::import::level::builder::{Budget, LevelBuilder};
use crate::import::level::dialect::Value;
use crate::import::level::grid::Grid;
use crate::import::{ImportError, ImportResult};

/// An entry of `collisionMasks`.
struct NamedMask {
    name: String,
    /// `None` if its data cannot be read.
    grid: Option<Grid>,
    /// Some wall names it.
    is_used: bool,
}

pub fn read(level: Value, builder: &mut LevelBuilder) -> ImportResult<Map> {
    check_version(level)?;
    if let Some(info) = level.get("mapInfo") {
        info.ignore_fields(&["name", "description"]);
    }
    let mut masks = Vec::new();
    for mask in level.objects("collisionMasks")? {
        builder.spend(Budget::Props, 1)?;
        let name = mask.required("name")?.text()?;
        masks.push(NamedMask { name, grid: read_grid(mask, builder)?, is_used: false });
    }
    let names = NameIndex::new(masks.iter().map(|mask| mask.name.as_str()));

    let mut map = Map::default();
    for entity in level.objects("entities")? {
        builder.spend(Budget::Props, 1)?;
        let kind = entity.required("type")?.text()?;
        let position = read_pair(entity.required("position")?, ["x", "y"])?;
        let size = entity.get("size").map(|size| read_pair(size, ["width", "height"])).transpose()?;
        if !kind.eq_ignore_ascii_case("wall") {
            let kind = kind_in_game(kind, entity)?;
            map.entities.push(Entity { kind, position, size, scale: DVec2::ONE, ..Entity::default() });
        } else if let Some(name) = entity.get("collisionMask") {
            if let Some(grid) = use_mask(name, &names, &mut masks)? {
                builder.spend(Budget::Pixels, grid.cells.len())?;
                map.masks.push(Mask::walkmask(position, grid.clone()));
            }
        } else {
            let size =
                size.ok_or_else(|| entity.error("is a wall with neither a `size` nor a `collisionMask`"))?;
            let grid = Grid { width: 1, cells: vec![true] };
            map.masks.push(Mask { top_left: position.min(position + size), cell_size: size.abs(), grid });
        }
    }
    // The mask of this name covers the map, unless a wall has placed it.
    let walkmask = names.find("walkmask").only().map(|index| masks.swap_remove(index));
    if let Some(NamedMask { grid: Some(grid), is_used: false, .. }) = walkmask {
        map.masks.push(Mask::walkmask(DVec2::ZERO, grid));
    }
    Ok(map)
}

fn check_version(level: Value) -> ImportResult<()> {
    if let Some(version) = level.get("format")
        && version.number().is_ok_and(|version| version > 1.0)
    {
        let message = format!(
            "this is a Gang Garrison 2 map of `format` {}, and this rigreel reads format 1",
            version.json.text()
        );
        return Err(ImportError::new(Finding::error(Code::NewerFormat, message), &version));
    }
    Ok(())
}

/// The JSON form spells two kinds of entity otherwise than the game does.
fn kind_in_game(kind: String, entity: Value) -> ImportResult<String> {
    Ok(match kind.to_ascii_lowercase().as_str() {
        "fragbox" => "fragbox".to_owned(),
        "controlpoint" => format!("controlPoint{}", entity.count_or("pointNumber", 1)?),
        _ => kind,
    })
}

/// The grid of the mask that `name` names.
fn use_mask<'a>(
    name: Value,
    names: &NameIndex,
    masks: &'a mut [NamedMask],
) -> ImportResult<Option<&'a Grid>> {
    let wanted = name.text()?;
    let Some(index) = names.find(&wanted).only() else {
        return Err(match names.ambiguity(&wanted, "masks") {
            Some(message) => ImportError::bad_level(message, &name),
            None => name.error(format_args!("is {}, which is not in `collisionMasks`", quoted(&wanted))),
        });
    };
    let mask = &mut masks[index];
    mask.is_used = true;
    Ok(mask.grid.as_ref())
}

/// The proposal leaves the encoding open. It is taken as base64 of the cells, row by row, highest bit first.
fn read_grid(mask: Value, builder: &mut LevelBuilder) -> ImportResult<Option<Grid>> {
    let size = mask.required("size")?;
    let width = read_side(size, "width")?;
    let height = read_side(size, "height")?;
    let data = mask.required("data")?;
    let count = width * height;
    let bytes = match files::decode_base64(&data.text()?) {
        Ok(bytes) if bytes.len() == count.div_ceil(8) => bytes,
        _ => {
            let message = format!("is not base64 of {width} by {height} bits, so this mask is left out");
            let help = "write its cells row by row, highest bit first, with 1 for solid";
            builder.report.add_for_field(Finding::warning(Code::LeftOut, message).help(help), &data);
            return Ok(None);
        }
    };
    builder.spend(Budget::Pixels, count)?;
    let cells = bytes.iter().flat_map(|byte| (0..8).rev().map(move |bit| byte >> bit & 1 == 1));
    Ok(Some(Grid { width, cells: cells.take(count).collect() }))
}

/// The field must be there, though `false` stands for 0.
fn read_side(size: Value, name: &str) -> ImportResult<usize> {
    size.required(name)?;
    size.count_or(name, 0)
}

fn read_pair(pair: Value, [first, second]: [&str; 2]) -> ImportResult<DVec2> {
    Ok(DVec2::new(pair.required(first)?.number()?, pair.required(second)?.number()?))
}
