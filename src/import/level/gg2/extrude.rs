//! Gives a Gang Garrison 2 map its depth: solids that wear its art, with the rest of the art behind them.

use std::collections::HashMap;

use glam::{DVec2, DVec3, Vec3};

use super::{CELL, Entity, Map, Mask};
use crate::base::diagnostic::{Code, Finding, quoted};
use crate::base::math::Bounds;
use crate::document::{Colour, Mesh, Object, Texture};
use crate::draw::Wrap;
use crate::files;
use crate::import::level::builder::{Budget, LevelBuilder};
use crate::import::level::flythrough;
use crate::import::level::grid::Extrusion;
use crate::import::level::mesh_builder::{MeshBuilder, barrier, from_top, solid};
use crate::import::{ImportError, ImportResult};
use crate::scene::{Marker, MaterialOverride, Solidity};

const PIXELS_A_METRE: f64 = 20.0;
/// Solids reach this many metres each way from Z = 0, where the action is.
const HALF_DEPTH: f64 = 1.5;
/// The art behind the action is dimmed, so that the solids stand out.
const SHADE: Vec3 = Vec3::splat(0.8);
const PLAIN_SOLID: Vec3 = Vec3::new(0.62, 0.58, 0.52);
const PLAIN_BACKDROP: Vec3 = Vec3::new(0.3, 0.36, 0.44);
const FOV: f64 = 50.0;

/// A texture, and its size in its own pixels.
type Art = (Texture, DVec2);

struct Stage<'s, 'a> {
    builder: &'s mut LevelBuilder<'a>,
    /// Of the map, in world pixels. Its bottom edge is at Y = 0.
    size: DVec2,
}

/// An entity's box before it is scaled, and how far into that its `x` and `y` are.
fn base_box(kind: &str) -> (DVec2, DVec2) {
    let is_gate = kind.contains("teamgate") || kind.contains("intelgate");
    let (size, inset) = match kind {
        "spawnroom" | "killbox" | "pitfall" | "fragbox" | "CapturePoint" => ([42.0, 42.0], [0.0; 2]),
        _ if kind.starts_with("MoveBox") || kind.starts_with("foreground") => ([42.0, 42.0], [0.0; 2]),
        _ if is_gate && kind.ends_with('2') || kind.ends_with("horizontal") || kind == "dropdownPlatform" => {
            ([60.0, 6.0], [0.0; 2])
        }
        _ if is_gate || matches!(kind, "playerwall" | "bulletwall" | "leftdoor" | "rightdoor") => {
            ([6.0, 60.0], [0.0; 2])
        }
        "medCabinet" => ([32.0, 48.0], [0.0; 2]),
        "SetupGate" => ([32.0, 32.0], [0.0; 2]),
        "redintel" | "blueintel" => ([20.0, 22.0], [9.0, 12.0]),
        _ if kind.starts_with("controlPoint") || kind.ends_with("ControlPoint") => {
            ([24.0, 24.0], [12.0, 12.0])
        }
        "GeneratorRed" | "GeneratorBlue" => ([46.0, 42.0], [23.0, 21.0]),
        "NextAreaO" => ([64.0, 32.0], [32.0, 16.0]),
        _ => ([0.0; 2], [0.0; 2]),
    };
    (size.into(), inset.into())
}

impl Entity {
    /// Its top left and its bottom right.
    fn corners(&self) -> [DVec2; 2] {
        let (size, inset) = base_box(&self.kind);
        let start = self.at - inset * self.scale;
        let end = start + self.size.unwrap_or(size * self.scale);
        [start.min(end), start.max(end)]
    }

    fn is_spawn(&self) -> bool {
        self.kind.starts_with("redspawn") || self.kind.starts_with("bluespawn")
    }
}

impl Mask {
    fn end(&self) -> DVec2 {
        self.origin + self.cell * DVec2::new(self.grid.width as f64, self.grid.height() as f64)
    }

    /// The top of the first solid cell at or below the point.
    fn floor_below(&self, at: DVec2) -> Option<f64> {
        let cell = ((at - self.origin) / self.cell).floor();
        let row = (cell.y.max(0.0) as isize..self.grid.height() as isize)
            .find(|&row| self.grid.is_solid(cell.x as isize, row))?;
        Some(self.origin.y + self.cell.y * row as f64)
    }
}

fn colour(hex: &[u8]) -> Option<Colour> {
    let [_, r, g, b] = u32::from_str_radix(str::from_utf8(hex).ok()?, 16).ok()?.to_be_bytes();
    Some(Vec3::new(r.into(), g.into(), b.into()) / 255.0)
}

pub fn build(mut map: Map, png: Option<&[u8]>, builder: &mut LevelBuilder) -> ImportResult<()> {
    let scale = map
        .meta
        .take_number("scale")
        .map_err(|cause| ImportError::bad_level(cause, &builder.place))?
        .filter(|&scale| scale > 0.0)
        .unwrap_or(CELL);
    let (art, has_holes) = png.map(|png| picture(png, builder)).transpose()?.unzip();
    let ends = map
        .masks
        .iter()
        .map(Mask::end)
        .chain(map.entities.iter().map(|own| own.corners()[1] + 40.0).filter(|_| art.is_none()));
    let size = ends
        .reduce(DVec2::max)
        .or(art.as_ref().map(|art| art.1 * scale))
        .unwrap_or_default()
        .max(DVec2::splat(CELL));
    let mut stage = Stage { builder, size };

    let mut solids = MeshBuilder::new(Mesh {
        texture: art.clone().map(|art| art.0),
        colour: Some(PLAIN_SOLID),
        finish: solid(Solidity::Full),
        ..Mesh::default()
    });
    let art_size = art.as_ref().map_or(size, |art| art.1 * scale);
    for mask in &map.masks {
        let pixel = |cell: DVec2| mask.origin + cell * mask.cell;
        let point =
            |cell, is_front| point(pixel(cell), size, if is_front { HALF_DEPTH } else { -HALF_DEPTH });
        let how = Extrusion { point: &point, uv: &|cell| from_top(pixel(cell) / art_size), is_closed: true };
        mask.grid.extrude(&how, &mut solids, stage.builder)?;
    }
    stage.builder.add_prop("walkmask", solids.model, Object::default())?;
    let mut backdrop = MeshBuilder::new(Mesh { texture: art.clone().map(|art| art.0), ..Mesh::default() });
    backdrop.colour = Some(if art.is_some() { SHADE } else { PLAIN_BACKDROP });
    backdrop.card(point(art_size.with_x(0.0), size, -HALF_DEPTH), art_size / PIXELS_A_METRE, 1.0);
    stage.builder.add_prop("art", backdrop.model, Object::default())?;

    stage.layers(&mut map.meta, scale)?;
    stage.entities(&mut map)?;
    let world = &mut builder.scene.world;
    // One is behind the art and the other around the map, but in depth there is no telling the two apart.
    let [behind, around] =
        ["background", "void"].map(|name| map.meta.fields.remove(name).and_then(|hex| colour(&hex)));
    world.background = Some(Some(if has_holes == Some(true) { behind } else { around }.unwrap_or_default()));
    (world.ambient, world.sun) = (Some(0.6), Some(DVec3::new(0.25, 0.6, 0.9)));
    builder.note_unused(
        &map.entities.into_iter().chain([map.meta]).flat_map(|entity| entity.fields.into_keys()).collect(),
    );
    fly_through(size, builder)
}

fn point(pixel: DVec2, map_size: DVec2, z: f64) -> DVec3 {
    (pixel.with_y(map_size.y - pixel.y) / PIXELS_A_METRE).extend(z)
}

/// The PNG's own picture, without the level data; and whether it can be seen through.
fn picture(png: &[u8], builder: &mut LevelBuilder) -> ImportResult<(Art, bool)> {
    builder.measure(png)?;
    let picture = files::decode_image(png, None, "the map's picture")
        .map_err(|finding| ImportError::new(finding, &builder.place))?;
    let size = DVec2::new(picture.width().into(), picture.height().into());
    Ok((
        (builder.embedded("art", picture.to_png()), size),
        picture.pixels().iter().any(|pixel| pixel[3] < 128),
    ))
}

impl Stage<'_, '_> {
    /// One of the images in `meta`, which is used up.
    fn image(&mut self, meta: &mut Entity, name: &str) -> ImportResult<Option<Art>> {
        let Some(bytes) = meta.fields.remove(name).filter(|bytes| !bytes.is_empty()) else { return Ok(None) };
        let size = self.builder.measure(&bytes)?;
        if size.is_none() {
            self.builder.add_finding(Finding::warning(
                Code::LeftOut,
                format!("the map's {} is not an image, and is left out", quoted(name)),
            ));
        }
        Ok(size.map(|(width, height)| {
            (self.builder.embedded(name, bytes), DVec2::new(width.into(), height.into()))
        }))
    }

    fn add_card(
        &mut self,
        name: &str,
        texture: Texture,
        [start, end]: [DVec2; 2],
        z: f64,
        repeats: f64,
    ) -> ImportResult<()> {
        let finish =
            MaterialOverride { unlit: Some(!self.builder.options.is_relit), ..MaterialOverride::default() };
        let mut card = MeshBuilder::new(Mesh {
            texture: Some(texture),
            wrap: [Wrap::Repeat, Wrap::Clamp],
            finish,
            ..Mesh::default()
        });
        card.card(point(start.with_y(end.y), self.size, z), (end - start) / PIXELS_A_METRE, repeats);
        self.builder.add_prop(name, card.model, Object::default()).map(drop)
    }

    /// Perspective gives the parallax: the first layer is the furthest.
    fn layers(&mut self, meta: &mut Entity, scale: f64) -> ImportResult<()> {
        for number in 0..7_u8 {
            let name = format!("bg_layer{number}");
            let Some((texture, size)) = self.image(meta, &name)? else { continue };
            let (size, z) = (size * scale, -HALF_DEPTH - f64::from(7 - number));
            let repeats = (self.size.x / size.x).ceil().min(1000.0) + 2.0;
            self.add_card(
                &name,
                texture,
                [DVec2::new(-size.x, 0.0), size * DVec2::new(repeats - 1.0, 1.0)],
                z,
                repeats,
            )?;
        }
        let front = self.image(meta, "bg_foreground")?;
        front.map_or(Ok(()), |(texture, size)| {
            self.add_card("bg_foreground", texture, [DVec2::ZERO, size * scale], HALF_DEPTH + 0.1, 1.0)
        })
    }

    fn entities(&mut self, map: &mut Map) -> ImportResult<()> {
        let mut images = HashMap::new();
        for entity in &mut map.entities {
            let [start, end] = entity.corners();
            let mut foot = DVec2::new(start.x.midpoint(end.x), end.y);
            if entity.is_spawn() {
                self.builder.spend(Budget::Bytes, map.masks.iter().map(|mask| mask.grid.height()).sum())?;
                foot.y = map
                    .masks
                    .iter()
                    .filter_map(|mask| mask.floor_below(entity.at))
                    .reduce(f64::min)
                    .unwrap_or(entity.at.y);
            }
            let (kind, facing) = (
                if entity.is_spawn() { Marker::SPAWN } else { &entity.kind },
                if foot.x < self.size.x / 2.0 { 90.0 } else { -90.0 },
            );
            self.builder.add_marker(&entity.kind, kind, point(foot, self.size, 0.0), facing)?;

            if entity.kind.starts_with("playerwall") || entity.kind == "dropdownPlatform" {
                let mut wall = MeshBuilder::new(barrier(if entity.kind == "dropdownPlatform" {
                    Solidity::Floor
                } else {
                    Solidity::Full
                }));
                wall.cuboid(
                    Bounds::at(point(start, self.size, -HALF_DEPTH))
                        .union(Bounds::at(point(end, self.size, HALF_DEPTH))),
                );
                self.builder.add_prop(&entity.kind, wall.model, Object::default())?;
            }
            let Some(resource) =
                entity.fields.remove("resource").map(|name| String::from_utf8_lossy(&name).into_owned())
            else {
                continue;
            };
            if !images.contains_key(&resource) {
                images.insert(resource.clone(), self.image(&mut map.meta, &resource)?);
            }
            let Some((texture, size)) = images[&resource].clone() else {
                entity.fields.insert("resource".into(), Vec::new());
                continue;
            };
            let zoom = entity
                .take_number("scale")
                .map_err(|cause| ImportError::bad_level(cause, &self.builder.place))?
                .unwrap_or(1.0);
            let end = if entity.kind == "foreground_scale" { end } else { start + size * zoom };
            self.add_card(&entity.kind, texture, [start, end], HALF_DEPTH + 0.05, 1.0)?;
        }
        let middle = self.size / 2.0;
        let floor = map.masks.iter().filter_map(|mask| mask.floor_below(middle)).reduce(f64::min);
        self.builder.spawn_at(point(middle.with_y(floor.unwrap_or(middle.y)), self.size, 0.0), 90.0)
    }
}

/// From close on the spawn point, toward the middle, and out to the whole map.
fn fly_through(size: DVec2, builder: &mut LevelBuilder) -> ImportResult<()> {
    let (start, middle) = (
        builder.spawn().map_or(DVec3::ZERO, |spawn| spawn.position) + DVec3::Y,
        point(size / 2.0, size, 0.0),
    );
    let whole = (middle.x * 0.75).max(middle.y) / libm::tan(FOV.to_radians() / 2.0) * 1.05 + HALF_DEPTH;
    let view = |at: DVec3, away: f64| [at + DVec3::new(0.0, 0.15, 1.0) * away, at];
    flythrough::film(
        builder,
        FOV,
        [view(start, whole.min(11.0)), view(start.lerp(middle, 0.4), whole.min(24.0)), view(middle, whole)],
    );
    Ok(())
}
