//! A WorkAdventure collection that is given by itself: all its entities as a level, or one of them as a model.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DVec2, DVec3};

use super::local_files::MissingFiles;
use super::prefab::{self, Prefab};
use super::{TILE, add_plain_floor, finish};
use crate::base::diagnostic::{Code, Finding, listed, listed_in_full, nearest, quoted};
use crate::base::math::Bounds;
use crate::base::names::NameIndex;
use crate::document::{Model, Object};
use crate::import::level::builder::LevelBuilder;
use crate::import::level::dialect::Value;
use crate::import::{ImportError, ImportResult};
use crate::json::Located;

/// Lays out every entity in rows, with the variants of each side by side.
pub fn read_catalogue(collection: Value, builder: &mut LevelBuilder) -> ImportResult<()> {
    let mut prefabs = prefab::read_all(collection, builder)?;
    let mut first_indices = HashMap::new();
    for (index, prefab) in prefabs.iter().enumerate() {
        first_indices.entry(prefab.name.clone()).or_insert(index);
    }
    prefabs.sort_by_key(|prefab| first_indices[&prefab.name]);

    let longest_row = (3.0 * (prefabs.len() as f64).sqrt()).max(7.0);
    let mut missing = MissingFiles::default();
    let mut extent = Bounds::at(DVec3::ZERO);
    let mut left_edge = DVec3::ZERO;
    let mut row_depth = 0.0_f64;
    for prefab in &mut prefabs {
        let (model, _) = prefab.instantiate(DVec2::ZERO, &mut missing, builder)?;
        let size = prefab.size() / TILE;
        if left_edge.x > 0.0 && left_edge.x + size.x > longest_row {
            left_edge = DVec3::Z * (left_edge.z - row_depth - 1.0);
            row_depth = 0.0;
        }
        let position = left_edge + DVec3::X * size.x / 2.0;
        builder.add_prop(&prefab.name, model, Object { position: position.into(), ..Object::default() })?;
        extent = extent.union(Bounds::at(left_edge + DVec3::new(size.x, 0.0, -size.y)));
        left_edge.x = left_edge.x + size.x + 0.5;
        row_depth = row_depth.max(size.y);
    }
    builder.add_default_spawn(extent.centre().with_z(1.0), 0.0)?;
    add_plain_floor(extent, builder)?;
    finish(extent, &missing, builder);
    Ok(())
}

/// `wanted` is an entity's id; or its name, with a colour and a direction after colons if it has variants.
pub fn read_entity(
    collection: Value,
    wanted: &Located<String>,
    builder: &mut LevelBuilder,
) -> ImportResult<Arc<Model>> {
    let mut prefabs = prefab::read_all(collection, builder)?;
    let by_name = || prefabs.iter().position(|prefab| prefab.answers_to(&wanted.value));
    let ids: NameIndex = NameIndex::new(prefabs.iter().map(|prefab| prefab.id.as_str()));
    let Some(index) = ids.exact(&wanted.value).or_else(by_name).or_else(|| ids.find(&wanted.value).only())
    else {
        return Err(ImportError::new(unknown_entity(&wanted.value, &prefabs), &wanted.place));
    };
    let mut missing = MissingFiles::default();
    let (model, _) = prefabs[index].instantiate(DVec2::ZERO, &mut missing, builder)?;
    missing.warn(builder);
    Ok(model)
}

fn unknown_entity(wanted: &str, prefabs: &[Prefab]) -> Finding {
    let finding =
        Finding::error(Code::UnknownEntity, format!("the collection has no entity {}", quoted(wanted)));
    let name = wanted.split(':').next().unwrap_or_default();
    let variants: Vec<_> =
        prefabs.iter().filter(|prefab| prefab.answers_to(name)).map(Prefab::label).collect();
    if !variants.is_empty() {
        return finding
            .help(format!("its variants are {}", listed_in_full(variants.iter().map(String::as_str))));
    }
    let labels: Vec<_> = prefabs.iter().map(Prefab::label).collect();
    finding
        .help(format!("it has {}", listed(labels.iter().map(String::as_str))))
        .suggest(nearest(name, prefabs.iter().map(|prefab| prefab.name.as_str())))
}
