//! Windage levels: placements of named meshes, markers, lamps and a sky, in metres and radians.

mod light;
mod placements;

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3};

use super::builder::LevelBuilder;
use super::dialect::Value;
use super::flythrough::{self, Faces};
use super::has_field;
use super::mesh_builder::{MeshBuilder, barrier, cuts};
use crate::base::diagnostic::{Code, Finding};
use crate::base::math::{Bounds, direction_from_degrees};
use crate::document::{Kind, Mesh, Object};
use crate::import::{ImportError, ImportResult};
use crate::json::JsonFile;
use crate::scene::{Marker, Solidity};

const NEWEST_VERSION: f64 = 1.0;
const EYE_HEIGHT: f64 = 1.7;
const FOV: f64 = 60.0;
const GROUND_COLOURS: [Vec3; 2] = [Vec3::new(0.47, 0.46, 0.42), Vec3::new(0.45, 0.44, 0.4)];

#[derive(Clone, Copy, PartialEq)]
enum Anchor {
    Absolute,
    Ground,
    /// On the lowest ground under its footprint.
    Bedded,
}

impl Anchor {
    fn of(owner: Value) -> ImportResult<Self> {
        let Some(anchor) = owner.get("anchor") else { return Ok(Self::Ground) };
        match anchor.text()?.as_str() {
            "absolute" => Ok(Self::Absolute),
            "ground" => Ok(Self::Ground),
            "beddedFootprint" => Ok(Self::Bedded),
            _ => anchor.refuse("`absolute`, `ground` or `beddedFootprint`"),
        }
    }
}

/// The file holds no terrain, so the meshes that are called that stand for it. Elsewhere the ground is at 0.
struct Ground(Faces);

impl Ground {
    fn height(&self, at: DVec3) -> f64 {
        self.0.floor_below(at.with_y(5e4)).unwrap_or(0.0)
    }
}

/// A level may have a field that rigreel's documents have too, such as `camera`.
pub fn is_level(file: &Arc<JsonFile>) -> bool {
    let has = |name| has_field(file, name);
    let is_certain = has("formatVersion") && has("placements") && !has("actors") && !has("props");
    is_certain || (has("formatVersion") || has("placements")) && Kind::of(file).is_none()
}

pub fn read(level: Value, builder: &mut LevelBuilder) -> ImportResult<()> {
    let version = level.required("formatVersion")?;
    if version.number()? > NEWEST_VERSION {
        let message = format!(
            "this is a Windage level of `formatVersion` {}, and this rigreel reads up to {NEWEST_VERSION}",
            version.json.text()
        );
        return Err(ImportError::new(
            Finding::error(Code::NewerFormat, message).help("update rigreel"),
            &version.json,
        ));
    }
    level.ignore_fields(&["name"]);
    let daylight = light::read_sky(level, &mut builder.scene.world)?;
    let lamps = level.objects("lights")?.into_iter().map(|lamp| light::read_lamp(lamp, daylight));
    builder.scene.lights = Some(lamps.collect::<ImportResult<_>>()?);

    let placements = placements::read_all(level, builder)?;
    let terrain = placements.iter().filter(|own| own.is_terrain());
    let ground = Ground(Faces::of(terrain.map(|own| (&*own.model, flythrough::placement(&own.prop)))));
    let marked =
        level.objects("markers")?.into_iter().filter_map(|marker| marker.get("position")?.vector().ok());
    let extent = Bounds::around(placements.iter().map(|own| own.prop.position.offset).chain(marked));
    let extent = extent.unwrap_or(Bounds::at(DVec3::ZERO));
    let has_floor = placements.iter().any(|own| own.replaces_ground(extent));
    placements::add_all(placements, &ground, daylight, builder)?;

    let mut pitch = None;
    for marker in level.objects("markers")? {
        let (kind, mut position) = (marker.required("kind")?.text()?, marker.required("position")?.vector()?);
        position.y += if Anchor::of(marker)? == Anchor::Absolute { 0.0 } else { ground.height(position) };
        // At a yaw of 0 it looks down -Z.
        let facing = 180.0 + marker.number_or("yaw", 0.0)?.to_degrees();
        if kind == Marker::SPAWN && pitch.is_none() {
            pitch = Some(marker.get("values").map_or(Ok(0.0), |values| values.number_or("pitch", 0.0))?);
        }
        builder.add_marker(
            &marker.optional_text("name")?.unwrap_or_else(|| kind.clone()),
            &kind,
            position,
            facing,
        )?;
    }
    let outside = extent.centre().with_z(extent.max.z + 6.0);
    builder.spawn_at(outside.with_y(ground.height(outside)), 180.0)?;

    if let Some(spawn) = builder.spawn().filter(|_| builder.options.has_flythrough) {
        let (eye, view) = (
            spawn.position + DVec3::Y * EYE_HEIGHT,
            direction_from_degrees(spawn.facing, pitch.unwrap_or(-6.0)),
        );
        let views = Faces::of_props(builder, |_| true).wander(eye, view);
        flythrough::film(builder, FOV, views);
    }
    if has_floor { Ok(()) } else { add_ground(extent, builder) }
}

/// Small faces around the level, and large ones out to the horizon.
fn add_ground(extent: Bounds, builder: &mut LevelBuilder) -> ImportResult<()> {
    const MARGIN: f64 = 16.0;
    const HORIZON: f64 = 400.0;
    let (least, most) =
        (DVec2::new(extent.min.x, extent.min.z) - MARGIN, DVec2::new(extent.max.x, extent.max.z) + MARGIN);
    let [xs, zs] = [0, 1].map(|axis| {
        [vec![least[axis] - HORIZON], cuts(least[axis], most[axis]), vec![most[axis] + HORIZON]].concat()
    });
    let mut sketch = MeshBuilder::new(Mesh::default());
    sketch.floor(&xs, &zs, &GROUND_COLOURS);
    // It is drawn a little low, so as not to flicker through a mesh that lies on it.
    sketch.model.vertices.iter_mut().for_each(|vertex| vertex.y = -0.02);
    sketch.model.meshes.push(barrier(Solidity::Floor));
    sketch.floor(&[xs[0], xs[xs.len() - 1]], &[zs[0], zs[zs.len() - 1]], &[]);
    builder.add_prop("ground", sketch.model, Object::default()).map(drop)
}
