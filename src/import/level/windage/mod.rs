//! Windage levels: placements of named meshes, markers, lamps and a sky, in metres and radians.

mod assets;
mod ground;
mod light;
mod placements;

use std::sync::Arc;

use glam::DVec3;

use self::ground::{Anchor, Ground};
use self::placements::Placement;
use super::builder::{Budget, LevelBuilder};
use super::dialect::Value;
use super::{flythrough, has_field};
use crate::base::diagnostic::{Code, Finding};
use crate::base::math::{Bounds, direction_from_degrees};
use crate::document::Kind;
use crate::import::{ImportError, ImportResult};
use crate::json::JsonFile;
use crate::scene::Marker;

const NEWEST_VERSION: f64 = 1.0;
/// In metres.
const EYE_HEIGHT: f64 = 1.7;
/// In degrees, for a level that has no spawn point.
const DEFAULT_PITCH: f64 = -6.0;
const FOV: f64 = 60.0;

/// A level may have a field that rigreel's documents have too, such as `camera`.
pub fn is_level(file: &Arc<JsonFile>) -> bool {
    let has = |name| has_field(file, name);
    let is_certain = has("formatVersion") && has("placements") && !has("actors") && !has("props");
    is_certain || (has("formatVersion") || has("placements")) && Kind::of(file).is_none()
}

pub fn read(level: Value, builder: &mut LevelBuilder) -> ImportResult<()> {
    check_version(level)?;
    level.ignore_fields(&["name"]);
    let daylight = light::read_sky(level, &mut builder.scene.world)?;
    let lamps = level.objects("lights")?;
    builder.check_within(Budget::Props, lamps.len())?;
    let lamps = lamps.into_iter().map(|lamp| light::read_lamp(lamp, daylight));
    builder.scene.lights = Some(lamps.collect::<ImportResult<_>>()?);

    let placements = placements::read_all(level, builder)?;
    let ground = Ground::new(placements.iter().filter_map(Placement::terrain));
    let markers = level.objects("markers")?;
    let extent = extent(&placements, &markers);
    let needs_plain_ground = !placements.iter().any(|placement| placement.replaces_ground(extent));
    placements::add_all(placements, &ground, daylight, builder)?;

    add_markers(&markers, &ground, builder)?;
    let outside = extent.centre().with_z(extent.max.z + 6.0);
    builder.add_default_spawn(outside.with_y(ground.height_at(outside)), 180.0)?;
    if let Some(index) = builder.scene.markers.iter().position(|marker| marker.kind == Marker::SPAWN) {
        let spawn = &builder.scene.markers[index];
        let pitch = markers.get(index).map_or(Ok(DEFAULT_PITCH), |&marker| first_pitch(marker))?;
        let eye = spawn.position + DVec3::Y * EYE_HEIGHT;
        let gaze = direction_from_degrees(spawn.facing, pitch);
        flythrough::add_from_player(eye, gaze, FOV, builder);
    }
    if needs_plain_ground {
        builder.add_fixed_prop("ground", ground::plain_model(extent))?;
    }
    Ok(())
}

fn check_version(level: Value) -> ImportResult<()> {
    let version = level.required("formatVersion")?;
    if version.number()? <= NEWEST_VERSION {
        return Ok(());
    }
    let message = format!(
        "this is a Windage level of `formatVersion` {}, and this rigreel reads up to {NEWEST_VERSION}",
        version.json.text()
    );
    Err(ImportError::new(Finding::error(Code::NewerFormat, message).help("update rigreel"), &version))
}

/// Around the origins of the placements and the markers, before their anchors are applied.
fn extent(placements: &[Placement], markers: &[Value]) -> Bounds {
    let marked = markers.iter().filter_map(|marker| marker.get("position")?.vector().ok());
    Bounds::around(placements.iter().map(Placement::origin).chain(marked)).unwrap_or(Bounds::at(DVec3::ZERO))
}

/// The pitch at which a player starts at this spawn point.
fn first_pitch(marker: Value) -> ImportResult<f64> {
    marker.get("values").map_or(Ok(0.0), |values| values.number_or("pitch", 0.0))
}

fn add_markers(markers: &[Value], ground: &Ground, builder: &mut LevelBuilder) -> ImportResult<()> {
    for &marker in markers {
        let kind = marker.required("kind")?.text()?;
        let mut position = marker.required("position")?.vector()?;
        position.y += if Anchor::of(marker)? == Anchor::Absolute { 0.0 } else { ground.height_at(position) };
        // At a yaw of 0 it looks down -Z.
        let facing = 180.0 + marker.number_or("yaw", 0.0)?.to_degrees();
        let name = marker.optional_text("name")?;
        builder.add_marker(name.as_ref().unwrap_or(&kind), &kind, position, facing)?;
    }
    Ok(())
}
