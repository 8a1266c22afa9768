//! WorkAdventure maps, their entity collections and their Tiled maps: a view from above, at one tile a metre.

mod collection;
mod floor_image;
mod ground;
mod local_files;
mod map;
mod prefab;
mod tiled;

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3};

pub use self::collection::{read_catalogue, read_entity};
use self::local_files::MissingFiles;
pub use self::map::read_map;
use super::builder::LevelBuilder;
use super::dialect::Value;
use super::flythrough::{self, View};
use super::mesh_builder::{MeshBuilder, floor_cuts, solid};
use super::{has_field, read_noting_unused};
use crate::base::math::Bounds;
use crate::document::Mesh;
use crate::import::ImportResult;
use crate::json::{JsonFile, Source};
use crate::scene::Solidity;

/// The side of a tile, in pixels.
const TILE: f64 = 32.0;
/// In metres: too high to climb, and low enough to see over.
const WALL_HEIGHT: f64 = 1.5;
const FOV: f64 = 50.0;

pub fn is_map(file: &Arc<JsonFile>) -> bool {
    has_field(file, "mapUrl") || has_field(file, "entityCollections")
}

pub fn is_collection(file: &Arc<JsonFile>) -> bool {
    has_field(file, "collectionName") || has_field(file, "collection")
}

pub fn is_tiled_map(file: &Arc<JsonFile>) -> bool {
    has_field(file, "layers") && has_field(file, "tilesets")
}

/// Whether text that starts so is a Tiled map, tileset or template in XML.
pub fn is_tiled_xml(opening: &str) -> bool {
    opening.starts_with('<') && ["<map", "<tileset", "<template"].into_iter().any(|tag| opening.contains(tag))
}

pub fn read_tiled_xml(bytes: &[u8], builder: &mut LevelBuilder) -> ImportResult<()> {
    let file = tiled::xml::parse(Source::new(builder.place.path(), bytes.to_vec()), "map")?;
    read_noting_unused(&file, builder, read_tiled_map)
}

pub fn read_tiled_map(map: Value, builder: &mut LevelBuilder) -> ImportResult<()> {
    let mut missing = MissingFiles::default();
    let extent = ground::build(map, &mut missing, builder)?;
    builder.add_default_spawn(extent.centre(), 0.0)?;
    finish(extent, &missing, builder);
    Ok(())
}

/// From the map's pixels to the floor, in the level's space.
fn to_level(pixel: DVec2) -> DVec3 {
    DVec3::new(pixel.x, 0.0, pixel.y) / TILE
}

/// For a level without a Tiled map.
fn add_plain_floor(extent: Bounds, builder: &mut LevelBuilder) -> ImportResult<()> {
    const COLOURS: [Vec3; 2] = [Vec3::new(0.78, 0.75, 0.68), Vec3::new(0.75, 0.72, 0.65)];
    const MARGIN: f64 = 3.0;
    let min = extent.min - MARGIN;
    let max = extent.max + MARGIN;
    let mut floor = MeshBuilder::new(Mesh { material: solid(Solidity::Floor), ..Mesh::default() });
    floor.add_floor(&floor_cuts(min.x, max.x), &floor_cuts(min.z, max.z), &COLOURS);
    builder.add_fixed_prop("floor", floor.model)
}

/// Warns of what is missing, and adds the light and the camera.
fn finish(extent: Bounds, missing: &MissingFiles, builder: &mut LevelBuilder) {
    missing.warn(builder);
    let world = &mut builder.scene.world;
    world.background = Some(Some(Vec3::new(0.1, 0.12, 0.17)));
    world.ambient = Some(0.6);
    world.sun = Some(DVec3::new(0.2, 1.0, 0.5));
    add_flythrough(extent, builder);
}

/// From the spawn point, over the middlemost entity, and up to a view of it all.
fn add_flythrough(extent: Bounds, builder: &mut LevelBuilder) {
    let start = builder.spawn().map_or(DVec3::ZERO, |spawn| spawn.position);
    let middle = extent.centre();
    let mut positions: Vec<_> = builder.scene.props.iter().map(|prop| prop.position.offset).collect();
    // The floor and the walls are at the origin.
    positions.retain(|&position| position != DVec3::ZERO);
    positions.sort_by(|a, b| a.x.total_cmp(&b.x));
    let middle_entity = positions.get(positions.len() / 2).copied().unwrap_or(middle);

    let whole_map_distance = 1.8 * extent.radius() + 3.0;
    let view = |point: DVec3, distance: f64| View {
        eye: point + DVec3::new(0.0, 0.7, 0.75) * distance,
        target: point + DVec3::Y * 0.5,
    };
    let views = [
        view(start, whole_map_distance.min(9.0)),
        view(middle_entity, whole_map_distance.min(14.0)),
        view(middle, whole_map_distance),
    ];
    flythrough::add(views, FOV, builder);
}
