//! A WorkAdventure map: entities from collections and named areas, laid over a Tiled map.

use std::collections::HashMap;

use glam::{DVec2, DVec3};

use super::local_files::{self, MissingFiles, file_name};
use super::prefab::{self, Prefab};
use super::{add_plain_floor, finish, ground, tiled, to_level};
use crate::base::diagnostic::{Code, Finding, quoted};
use crate::base::math::Bounds;
use crate::base::names::NameIndex;
use crate::document::Object;
use crate::import::ImportResult;
use crate::import::level::builder::LevelBuilder;
use crate::import::level::dialect::{UsedFields, Value};
use crate::import::level::read_noting_unused;
use crate::scene::Marker;

/// Where the map editor keeps the entities that its users upload. The map does not name it.
const UPLOADS: &str = "assets/entities/entities.json";

/// An area whose marker is added after the spawn points that the game would try first.
struct Area {
    name: String,
    kind: &'static str,
    centre: DVec3,
}

pub fn read_map(map: Value, builder: &mut LevelBuilder) -> ImportResult<()> {
    map.ignore_fields(&["version", "metadata", "lastCommandId"]);
    let mut missing = MissingFiles::default();
    let prefabs = read_collections(map, &mut missing, builder)?;
    let areas = read_areas(map, builder)?;
    let floor = add_tiled_map(map, &mut missing, builder)?;
    let entity_positions = add_entities(map, prefabs, &mut missing, builder)?;

    let marked = areas
        .iter()
        .map(|area| area.centre)
        .chain(builder.scene.markers.iter().map(|marker| marker.position));
    let extent = floor
        .or(Bounds::around(entity_positions.into_iter().chain(marked)))
        .unwrap_or(Bounds::at(DVec3::ZERO));
    builder.add_default_spawn(extent.centre(), 0.0)?;
    for area in areas {
        builder.add_marker(&area.name, area.kind, area.centre, 0.0)?;
    }
    if floor.is_none() {
        add_plain_floor(extent, builder)?;
    }
    finish(extent, &missing, builder);
    Ok(())
}

/// The prefabs of every collection that can be found, by id.
fn read_collections(
    map: Value,
    missing: &mut MissingFiles,
    builder: &mut LevelBuilder,
) -> ImportResult<HashMap<String, Prefab>> {
    let map_path = builder.place.path().to_owned();
    let has_uploads = builder.is_file(&map_path.with_file_name(UPLOADS));
    let mut prefabs = HashMap::new();
    let mut add_collection = |url: &str| -> ImportResult<()> {
        let Some(path) = local_files::find(url, &map_path, builder)? else {
            missing.collections.push(file_name(url).to_owned());
            return Ok(());
        };
        let file = local_files::read_json(&path, builder)?;
        for prefab in prefab::read_all(UsedFields::default().root(&file), builder)? {
            prefabs.insert(prefab.id.clone(), prefab);
        }
        Ok(())
    };
    for collection in map.objects("entityCollections")? {
        collection.ignore_fields(&["type"]);
        add_collection(&collection.required("url")?.text()?)?;
    }
    if has_uploads {
        add_collection(UPLOADS)?;
    }
    Ok(prefabs)
}

/// Adds a marker for each area that is a default start, and gives the other areas.
fn read_areas(map: Value, builder: &mut LevelBuilder) -> ImportResult<Vec<Area>> {
    /// An id that is this long was made by the editor, and would be of no use as a name.
    const GENERATED_ID_LENGTH: usize = 20;
    let mut others = Vec::new();
    for (id, area) in map.entries("areas")? {
        area.ignore_fields(&["visible"]);
        let number = |name| area.required(name)?.number();
        let centre = to_level(DVec2::new(
            number("x")? + number("width")? / 2.0,
            number("y")? + number("height")? / 2.0,
        ));
        let start = start_property(area)?;
        let name = area
            .optional_text("name")?
            .or(id.filter(|id| id.len() < GENERATED_ID_LENGTH))
            .unwrap_or_else(|| if start.is_some() { "start" } else { "area" }.into());
        match start {
            Some(start) if start.flag_or("isDefault", false)? => {
                builder.add_marker(&name, Marker::SPAWN, centre, 0.0)?
            }
            Some(_) => others.push(Area { name, kind: Marker::SPAWN, centre }),
            None => others.push(Area { name, kind: "area", centre }),
        }
    }
    Ok(others)
}

/// The property that makes an area a place to start, if it has one.
fn start_property(area: Value<'_>) -> ImportResult<Option<Value<'_>>> {
    let properties = area.objects("properties")?;
    for property in &properties {
        property.ignore_fields(&["id"]);
    }
    let is_start = |property: &Value| matches!(property.keyword("type"), Ok(Some(kind)) if kind == "start");
    Ok(properties.into_iter().find(is_start))
}

/// Gives the floor's extent, or `None` if there is no Tiled map.
fn add_tiled_map(
    map: Value,
    missing: &mut MissingFiles,
    builder: &mut LevelBuilder,
) -> ImportResult<Option<Bounds>> {
    let Some(url) = map.optional_text("mapUrl")? else { return Ok(None) };
    let Some(path) = local_files::find(&url, map.place().path(), builder)? else {
        let name = quoted(file_name(&url));
        let message = format!(
            "the Tiled map {name} is remote or missing, so the floor is plain and there are no walls"
        );
        let help = "nothing is downloaded; save it beside this file";
        builder.add_finding(Finding::note(Code::LeftOut, message).help(help));
        return Ok(None);
    };
    let file = tiled::open(&path, "map", builder)?;
    read_noting_unused(&file, builder, |map, builder| ground::build(map, missing, builder)).map(Some)
}

/// Gives their positions.
fn add_entities(
    map: Value,
    mut prefabs: HashMap<String, Prefab>,
    missing: &mut MissingFiles,
    builder: &mut LevelBuilder,
) -> ImportResult<Vec<DVec3>> {
    let mut known_ids: Vec<_> = prefabs.keys().map(String::as_str).collect();
    known_ids.sort_unstable();
    let known_ids: NameIndex = NameIndex::new(known_ids);
    let mut positions = Vec::new();
    // The X of each entity so far, by its Z in millimetres.
    let mut rows: HashMap<i64, Vec<f64>> = HashMap::new();
    for (_, entity) in map.entries("entities")? {
        let reference = entity.required("prefabRef")?;
        reference.ignore_fields(&["collectionName"]);
        let written_id = reference.required("id")?.text()?;
        let id =
            known_ids.find(&written_id).only().map_or(written_id, |index| known_ids.name(index).to_owned());
        let top_left = DVec2::new(entity.required("x")?.number()?, entity.required("y")?.number()?);
        let prefab = prefabs.entry(id).or_insert_with_key(|id| Prefab::unknown(id));
        let (model, mut position) = prefab.instantiate(top_left, missing, builder)?;

        // Of the sprites on one line, a later one is drawn over an earlier one that it overlaps.
        let row = rows.entry((position.z * 1e3) as i64).or_default();
        let overlaps = row.iter().rev().take(16).filter(|&x| (x - position.x).abs() < 1.0).count();
        position.z += 0.002 * overlaps as f64;
        row.push(position.x);

        let name = entity.optional_text("name")?;
        let prop = Object { position: position.into(), place: Some(entity.place()), ..Object::default() };
        builder.add_prop(name.as_ref().unwrap_or(&prefab.name), model, prop)?;
        positions.push(position);
    }
    Ok(positions)
}
