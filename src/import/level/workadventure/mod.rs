//! WorkAdventure maps, their entity collections and their Tiled maps: a view from above, at one tile a metre.

mod collection;
mod ground;
mod tiled;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use collection::Prefab;
use glam::{DVec2, DVec3, Vec3};

use super::builder::{Budget, LevelBuilder};
use super::dialect::{UsedFields, Value};
use super::mesh_builder::{MeshBuilder, cuts, solid};
use super::{flythrough, has_field};
use crate::base::diagnostic::{Code, Finding, counted, listed, listed_in_full, nearest, quoted};
use crate::base::math::Bounds;
use crate::document::{Mesh, Model, Object};
use crate::import::{ImportError, ImportResult};
use crate::json::{JsonFile, Located};
use crate::scene::{Marker, Solidity};

/// Pixels in a tile.
const TILE: f64 = 32.0;
const FLOOR_COLOURS: [Vec3; 2] = [Vec3::new(0.78, 0.75, 0.68), Vec3::new(0.75, 0.72, 0.65)];
const FOV: f64 = 50.0;

fn point(pixel: DVec2) -> DVec3 {
    DVec3::new(pixel.x, 0.0, pixel.y) / TILE
}

/// What could not be had, for the one warning that says so.
#[derive(Default)]
struct MissingFiles {
    collections: Vec<String>,
    images: BTreeSet<String>,
    tilesets: BTreeSet<String>,
    placeholders: usize,
}

impl MissingFiles {
    fn say(self, builder: &mut LevelBuilder) {
        let files = |names: Vec<&String>, one, many| {
            (!names.is_empty()).then(|| {
                format!(
                    "{} ({})",
                    counted(names.len(), one, many),
                    listed(names.into_iter().map(String::as_str))
                )
            })
        };
        let lacking = [
            files(self.collections.iter().collect(), "entity collection", "entity collections"),
            files(self.images.iter().collect(), "entity's image", "entities' images"),
            files(self.tilesets.iter().collect(), "tileset", "tilesets"),
        ];
        let lacking = Vec::from_iter(lacking.into_iter().flatten()).join("; ");
        let results = [
            (!lacking.is_empty()).then(|| format!("these are remote or missing: {lacking}")),
            (self.placeholders > 0).then(|| {
                format!("placeholders stand for {}", counted(self.placeholders, "entity", "entities"))
            }),
            (!self.tilesets.is_empty()).then(|| "plain colours stand for tiles".to_owned()),
        ];
        let message = Vec::from_iter(results.into_iter().flatten()).join("; ");
        let cause = if lacking.is_empty() { ", which no collection has" } else { "" };
        if !message.is_empty() {
            let help = "nothing is downloaded; save each file beside the one that names it, under the last part of its address";
            builder.add_finding(Finding::warning(Code::MissingFile, message + cause).help(help));
        }
    }
}

/// The last step of an address or a path.
fn file_name(address: &str) -> &str {
    address.split(['?', '#']).next().and_then(|path| path.rsplit('/').next()).unwrap_or(address)
}

/// A local file that `referrer` names; or for an address, a file of that name beside it.
fn find(address: &str, referrer: &Path, builder: &mut LevelBuilder) -> ImportResult<Option<PathBuf>> {
    // Looking for a file takes far longer than making a prop.
    builder.spend(Budget::Props, 5)?;
    let decoded = percent_encoding::percent_decode_str(address).decode_utf8_lossy();
    let local =
        [address, &decoded].into_iter().filter(|_| !address.contains("://") && !address.starts_with('/'));
    let names: Vec<_> = local.chain([file_name(&decoded)]).map(str::to_owned).collect();
    let folders: Vec<_> =
        [referrer.with_file_name("")].into_iter().chain(builder.options.textures.clone()).collect();
    Ok(builder.find(&folders, &names))
}

fn open(path: &Path, builder: &mut LevelBuilder) -> ImportResult<Arc<JsonFile>> {
    let bytes = builder.bytes(path)?;
    builder.spend(Budget::Bytes, bytes.len())?;
    JsonFile::parse(path, bytes, builder.report).ok_or(ImportError::Reported)
}

pub fn is_map(file: &Arc<JsonFile>) -> bool {
    has_field(file, "mapUrl") || has_field(file, "entityCollections")
}

pub fn is_collection(file: &Arc<JsonFile>) -> bool {
    has_field(file, "collectionName") || has_field(file, "collection")
}

pub fn is_tiled_map(file: &Arc<JsonFile>) -> bool {
    has_field(file, "layers") && has_field(file, "tilesets")
}

pub fn read_map(map: Value, builder: &mut LevelBuilder) -> ImportResult<()> {
    map.ignore_fields(&["version", "metadata", "lastCommandId"]);
    let (mut missing, here) = (MissingFiles::default(), builder.place.path().to_owned());
    let mut prefabs = HashMap::new();
    let uploads =
        Some("assets/entities/entities.json").filter(|name| builder.is_file(&here.with_file_name(name)));
    let addresses = map.objects("entityCollections")?.into_iter().map(|own| {
        own.ignore_fields(&["type"]);
        own.required("url")?.text()
    });
    for address in addresses.chain(uploads.map(|name| Ok(name.to_owned()))) {
        let address = address?;
        match find(&address, &here, builder)? {
            Some(path) => {
                let own = collection::read(UsedFields::default().root(&open(&path, builder)?), builder)?;
                prefabs.extend(own.into_iter().map(|prefab| (prefab.id.clone(), prefab)));
            }
            None => missing.collections.push(file_name(&address).to_owned()),
        }
    }

    let mut later = Vec::new();
    for (id, area) in map.entries("areas")? {
        area.ignore_fields(&["visible"]);
        let [x, y, width, height] = ["x", "y", "width", "height"].map(|name| area.required(name)?.number());
        let centre = point(DVec2::new(x? + width? / 2.0, y? + height? / 2.0));
        let properties = area.objects("properties")?;
        properties.iter().for_each(|own| own.ignore_fields(&["id"]));
        let start = properties
            .into_iter()
            .find(|own| own.optional_text("type").is_ok_and(|kind| kind.as_deref() == Some("start")));
        let name = area
            .optional_text("name")?
            .or(id.filter(|id| id.len() < 20))
            .unwrap_or_else(|| if start.is_some() { "start" } else { "area" }.into());
        match start.map(|start| start.flag_or("isDefault", false)).transpose()? {
            Some(true) => builder.add_marker(&name, Marker::SPAWN, centre, 0.0)?,
            is_default => {
                later.push((name, if is_default.is_some() { Marker::SPAWN } else { "area" }, centre))
            }
        }
    }

    let address = map.optional_text("mapUrl")?;
    let tiled = address.as_ref().map(|address| find(address, &here, builder)).transpose()?.flatten();
    let floor = tiled
        .map(|path| ground::build(UsedFields::default().root(&open(&path, builder)?), &mut missing, builder))
        .transpose()?;
    if let Some(address) = address.filter(|_| floor.is_none()) {
        let message = format!(
            "the Tiled map {} is remote or missing, so the floor is plain and there are no walls",
            quoted(file_name(&address))
        );
        builder.add_finding(
            Finding::note(Code::LeftOut, message).help("nothing is downloaded; save it beside this file"),
        );
    }
    let entities = place_entities(map, prefabs, &mut missing, builder)?;
    let marked =
        later.iter().map(|own| own.2).chain(builder.scene.markers.iter().map(|marker| marker.position));
    let extent =
        floor.or(Bounds::around(entities.into_iter().chain(marked))).unwrap_or(Bounds::at(DVec3::ZERO));
    builder.spawn_at(extent.centre(), 0.0)?;
    later.into_iter().try_for_each(|(name, kind, centre)| builder.add_marker(&name, kind, centre, 0.0))?;
    finish(extent, floor.is_none(), missing, builder)
}

/// Gives their positions.
fn place_entities(
    map: Value,
    mut prefabs: HashMap<String, Prefab>,
    missing: &mut MissingFiles,
    builder: &mut LevelBuilder,
) -> ImportResult<Vec<DVec3>> {
    let (mut positions, mut rows) = (Vec::new(), HashMap::new());
    for (_, entity) in map.entries("entities")? {
        let reference = entity.required("prefabRef")?;
        reference.ignore_fields(&["collectionName"]);
        let (id, corner) = (
            reference.required("id")?.text()?,
            DVec2::new(entity.required("x")?.number()?, entity.required("y")?.number()?),
        );
        let prefab = prefabs.entry(id).or_insert_with_key(|id| Prefab::unknown(id));
        let (model, mut position) = prefab.stand(corner, missing, builder)?;
        // Of the sprites on one line, a later one is drawn over an earlier one that it overlaps.
        let row: &mut Vec<f64> = rows.entry((position.z * 1e3) as i64).or_default();
        position.z +=
            0.002 * row.iter().rev().take(16).filter(|&x| (x - position.x).abs() < 1.0).count() as f64;
        row.push(position.x);
        let prop = Object { position: position.into(), place: Some(entity.place()), ..Object::default() };
        builder.add_prop(
            &entity.optional_text("name")?.unwrap_or_else(|| prefab.name.clone()),
            model,
            prop,
        )?;
        positions.push(position);
    }
    Ok(positions)
}

pub fn read_tiled_map(map: Value, builder: &mut LevelBuilder) -> ImportResult<()> {
    map.ignore();
    let mut missing = MissingFiles::default();
    let extent = ground::build(map, &mut missing, builder)?;
    builder.spawn_at(extent.centre(), 0.0)?;
    finish(extent, false, missing, builder)
}

/// Every entity in rows, with the variants of each side by side.
pub fn read_catalogue(collection: Value, builder: &mut LevelBuilder) -> ImportResult<()> {
    let (mut prefabs, mut missing) = (collection::read(collection, builder)?, MissingFiles::default());
    let mut order = HashMap::new();
    prefabs
        .iter()
        .enumerate()
        .for_each(|(index, prefab)| _ = order.entry(prefab.name.clone()).or_insert(index));
    prefabs.sort_by_key(|prefab| order[&prefab.name]);
    let widest = (3.0 * (prefabs.len() as f64).sqrt()).max(7.0);
    let (mut at, mut deepest, mut extent) = (DVec3::ZERO, 0.0_f64, Bounds::at(DVec3::ZERO));
    for prefab in &mut prefabs {
        let model = prefab.stand(DVec2::ZERO, &mut missing, builder)?.0;
        let size = prefab.size() / TILE;
        if at.x > 0.0 && at.x + size.x > widest {
            (at, deepest) = (DVec3::Z * (at.z - deepest - 1.0), 0.0);
        }
        builder.add_prop(
            &prefab.name,
            model,
            Object { position: (at + DVec3::X * size.x / 2.0).into(), ..Object::default() },
        )?;
        extent = extent.union(Bounds::at(at + DVec3::new(size.x, 0.0, -size.y)));
        (at.x, deepest) = (at.x + size.x + 0.5, deepest.max(size.y));
    }
    builder.spawn_at(extent.centre().with_z(1.0), 0.0)?;
    finish(extent, true, missing, builder)
}

/// `wanted` is an entity's id; or its name, with a colour and a direction after colons if it has variants.
pub fn read_entity(
    collection: Value,
    wanted: &Located<String>,
    builder: &mut LevelBuilder,
) -> ImportResult<Arc<Model>> {
    let (mut prefabs, mut missing) = (collection::read(collection, builder)?, MissingFiles::default());
    let Some(index) = prefabs
        .iter()
        .position(|own| own.id == wanted.value)
        .or_else(|| prefabs.iter().position(|own| own.fits(&wanted.value)))
    else {
        let labels: Vec<_> = prefabs.iter().map(Prefab::label).collect();
        let name = wanted.value.split(':').next().unwrap_or_default();
        let variants: Vec<_> = prefabs
            .iter()
            .zip(&labels)
            .filter(|(own, _)| own.fits(name))
            .map(|(_, label)| label.as_str())
            .collect();
        let finding = Finding::error(
            Code::UnknownEntity,
            format!("the collection has no entity {}", quoted(&wanted.value)),
        );
        let finding = match variants[..] {
            [] => finding
                .help(format!("it has {}", listed(labels.iter().map(String::as_str))))
                .suggest(nearest(name, prefabs.iter().map(|own| &*own.name))),
            _ => finding.help(format!("its variants are {}", listed_in_full(variants))),
        };
        return Err(ImportError::new(finding, &wanted.place));
    };
    let (model, _) = prefabs[index].stand(DVec2::ZERO, &mut missing, builder)?;
    missing.say(builder);
    Ok(model)
}

/// Adds any plain floor, the light, and a flight from the spawn point up to a view of it all.
fn finish(
    extent: Bounds,
    needs_floor: bool,
    missing: MissingFiles,
    builder: &mut LevelBuilder,
) -> ImportResult<()> {
    if needs_floor {
        let (mut floor, least, most) = (
            MeshBuilder::new(Mesh { finish: solid(Solidity::Floor), ..Mesh::default() }),
            extent.min - 3.0,
            extent.max + 3.0,
        );
        floor.floor(&cuts(least.x, most.x), &cuts(least.z, most.z), &FLOOR_COLOURS);
        builder.add_prop("floor", floor.model, Object::default())?;
    }
    missing.say(builder);
    let world = &mut builder.scene.world;
    (world.background, world.ambient, world.sun) =
        (Some(Some(Vec3::new(0.1, 0.12, 0.17))), Some(0.6), Some(DVec3::new(0.2, 1.0, 0.5)));
    let (start, middle) = (builder.spawn().map_or(DVec3::ZERO, |spawn| spawn.position), extent.centre());
    let view = |at: DVec3, away: f64| [at + DVec3::new(0.0, 0.7, 0.75) * away, at + DVec3::Y * 0.5];
    let whole = 1.8 * extent.radius() + 3.0;
    let mut places: Vec<_> =
        builder.scene.props.iter().map(|prop| prop.position.offset).filter(|&at| at != DVec3::ZERO).collect();
    places.sort_by(|a, b| a.x.total_cmp(&b.x));
    let busiest = places.get(places.len() / 2).copied().unwrap_or(middle);
    flythrough::film(
        builder,
        FOV,
        [view(start, whole.min(9.0)), view(busiest, whole.min(14.0)), view(middle, whole)],
    );
    Ok(())
}
