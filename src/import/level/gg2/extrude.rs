//! Gives a Gang Garrison 2 map its depth: solids that wear its art, with the rest of the art behind them.

use std::collections::HashMap;
use std::mem;

use glam::{DVec2, DVec3, Vec3};

use super::map::{CELL_SIDE, Entity, Map, Mask};
use crate::base::diagnostic::{Code, Finding, quoted};
use crate::base::math::Bounds;
use crate::base::names::NameIndex;
use crate::document::{Colour, Mesh, Texture};
use crate::draw::Wrap;
use crate::files;
use crate::import::level::builder::{Budget, LevelBuilder, SizedTexture};
use crate::import::level::flythrough::{self, View};
use crate::import::level::grid::Extrusion;
use crate::import::level::mesh_builder::{MeshBuilder, invisible_mesh, lit_only_if, solid, uv_from_top};
use crate::import::{ImportError, ImportResult};
use crate::scene::{Marker, Solidity};

const PIXELS_A_METRE: f64 = 20.0;
/// Solids reach this many metres each way from Z = 0, where the action is.
const HALF_DEPTH: f64 = 1.5;
/// The art behind the action is dimmed, so that the solids stand out.
const BACKDROP_TINT: Vec3 = Vec3::splat(0.8);
const PLAIN_SOLID: Vec3 = Vec3::new(0.62, 0.58, 0.52);
const PLAIN_BACKDROP: Vec3 = Vec3::new(0.3, 0.36, 0.44);
const FOV: f64 = 50.0;

/// The picture of the map's PNG.
struct Art {
    texture: Texture,
    /// In world pixels.
    size: DVec2,
    /// It can be seen through in places.
    has_holes: bool,
}

/// The fields of `meta` that entities can name as their `resource`.
struct Images {
    names: NameIndex,
    /// Those that have been named. `None` for one that is no image.
    taken: HashMap<usize, Option<SizedTexture>>,
}

/// `png` is the map's file, if it has a picture.
pub fn build(mut map: Map, png: Option<&[u8]>, builder: &mut LevelBuilder) -> ImportResult<()> {
    let image_scale = take_scale(&mut map.meta, builder)?.filter(|&scale| scale > 0.0).unwrap_or(CELL_SIDE);
    let art = png.map(|png| read_art(png, image_scale, builder)).transpose()?;
    let size = map_size(&map, art.as_ref());
    let mut extruder = Extruder { map, size, image_scale, builder };
    extruder.add_solids(art.as_ref())?;
    extruder.add_backdrop(art.as_ref())?;
    extruder.add_layers()?;
    extruder.add_entities()?;
    extruder.set_world(art.as_ref());
    extruder.note_unused();
    extruder.add_flythrough();
    Ok(())
}

fn take_scale(entity: &mut Entity, builder: &LevelBuilder) -> ImportResult<Option<f64>> {
    entity.take_number("scale").map_err(|cause| ImportError::bad_level(cause, &builder.place))
}

fn read_art(png: &[u8], image_scale: f64, builder: &mut LevelBuilder) -> ImportResult<Art> {
    builder.spend_on_image(png)?;
    let picture = files::decode_image(png, None, "the map's picture")
        .map_err(|finding| ImportError::new(finding, &builder.place))?;
    Ok(Art {
        // Encoding it again leaves out the level data.
        texture: builder.texture("art", picture.to_png()),
        size: DVec2::new(picture.width().into(), picture.height().into()) * image_scale,
        has_holes: picture.pixels().iter().any(|pixel| pixel[3] < 128),
    })
}

/// In world pixels: as large as its masks, or else its art. Without art, it leaves a margin past each entity too.
fn map_size(map: &Map, art: Option<&Art>) -> DVec2 {
    const MARGIN: f64 = 40.0;
    let mask_ends = map.masks.iter().map(Mask::bottom_right);
    let size = match art {
        Some(art) => mask_ends.reduce(DVec2::max).unwrap_or(art.size),
        None => {
            let entity_ends = map.entities.iter().map(|entity| entity.corners()[1] + MARGIN);
            mask_ends.chain(entity_ends).reduce(DVec2::max).unwrap_or_default()
        }
    };
    size.max(DVec2::splat(CELL_SIDE))
}

/// From world pixels to the level's space, in which the map's bottom edge is at Y = 0.
fn to_level(pixel: DVec2, map_size: DVec2, z: f64) -> DVec3 {
    (pixel.with_y(map_size.y - pixel.y) / PIXELS_A_METRE).extend(z)
}

/// From hexadecimal digits, such as `ff8000`.
fn parse_colour(hex: &str) -> Option<Colour> {
    let [_, r, g, b] = u32::from_str_radix(hex, 16).ok()?.to_be_bytes();
    Some(Vec3::new(r.into(), g.into(), b.into()) / 255.0)
}

struct Extruder<'b, 'a> {
    map: Map,
    /// The map's, in world pixels.
    size: DVec2,
    /// World pixels in one pixel of the art or of a layer.
    image_scale: f64,
    builder: &'b mut LevelBuilder<'a>,
}

impl Extruder<'_, '_> {
    fn add_solids(&mut self, art: Option<&Art>) -> ImportResult<()> {
        let mut solids = MeshBuilder::new(Mesh {
            texture: art.map(|art| art.texture.clone()),
            colour: Some(PLAIN_SOLID),
            material: solid(Solidity::Full),
            ..Mesh::default()
        });
        let art_size = art.map_or(self.size, |art| art.size);
        for mask in &self.map.masks {
            let pixel = |cell: DVec2| mask.top_left + cell * mask.cell_size;
            let position = |cell, is_front| {
                to_level(pixel(cell), self.size, if is_front { HALF_DEPTH } else { -HALF_DEPTH })
            };
            let uv = |cell| uv_from_top(pixel(cell) / art_size);
            let extrusion = Extrusion { position: &position, uv: &uv, has_caps: true };
            mask.grid.extrude(&extrusion, &mut solids, self.builder)?;
        }
        self.builder.add_fixed_prop("walkmask", solids.model)
    }

    fn add_backdrop(&mut self, art: Option<&Art>) -> ImportResult<()> {
        let size = art.map_or(self.size, |art| art.size);
        let mut backdrop =
            MeshBuilder::new(Mesh { texture: art.map(|art| art.texture.clone()), ..Mesh::default() });
        backdrop.face_colour = Some(if art.is_some() { BACKDROP_TINT } else { PLAIN_BACKDROP });
        backdrop.add_card(to_level(size.with_x(0.0), self.size, -HALF_DEPTH), size / PIXELS_A_METRE, 1.0);
        self.builder.add_fixed_prop("art", backdrop.model)
    }

    /// Perspective gives the parallax: the first layer is the furthest.
    fn add_layers(&mut self) -> ImportResult<()> {
        const LAYER_COUNT: u8 = 7;
        for number in 0..LAYER_COUNT {
            let name = format!("bg_layer{number}");
            let Some(image) = self.take_image(&name)? else { continue };
            let size = image.size * self.image_scale;
            // One more copy on each side covers what perspective shows past the map's ends.
            let repeats = (self.size.x / size.x).ceil().min(1000.0) + 2.0;
            let corners = [DVec2::new(-size.x, 0.0), size * DVec2::new(repeats - 1.0, 1.0)];
            self.add_card(
                &name,
                image.texture,
                corners,
                -HALF_DEPTH - f64::from(LAYER_COUNT - number),
                repeats,
            )?;
        }
        if let Some(image) = self.take_image("bg_foreground")? {
            let corners = [DVec2::ZERO, image.size * self.image_scale];
            self.add_card("bg_foreground", image.texture, corners, HALF_DEPTH + 0.1, 1.0)?;
        }
        Ok(())
    }

    fn add_entities(&mut self) -> ImportResult<()> {
        let mut entities = mem::take(&mut self.map.entities);
        let names = NameIndex::new(self.map.meta.fields.keys().map(String::as_str));
        let mut images = Images { names, taken: HashMap::new() };
        for entity in &mut entities {
            self.add_marker(entity)?;
            self.add_wall(entity)?;
            self.add_sprite(entity, &mut images)?;
        }
        self.map.entities = entities;
        let middle = self.size / 2.0;
        let foot = middle.with_y(self.map.floor_below(middle).unwrap_or(middle.y));
        self.builder.add_default_spawn(to_level(foot, self.size, 0.0), 90.0)
    }

    /// At the middle of the entity's bottom edge, facing the middle of the map. A spawn point drops to the floor.
    fn add_marker(&mut self, entity: &Entity) -> ImportResult<()> {
        let [top_left, bottom_right] = entity.corners();
        let mut foot = DVec2::new(top_left.x.midpoint(bottom_right.x), bottom_right.y);
        if entity.is_spawn() {
            // The search may go through every row of every mask.
            self.builder.spend(Budget::Bytes, self.map.masks.iter().map(|mask| mask.grid.height()).sum())?;
            foot.y = self.map.floor_below(entity.position).unwrap_or(entity.position.y);
        }
        let kind = if entity.is_spawn() { Marker::SPAWN } else { &entity.kind };
        let facing = if foot.x < self.size.x / 2.0 { 90.0 } else { -90.0 };
        self.builder.add_marker(&entity.kind, kind, to_level(foot, self.size, 0.0), facing)
    }

    /// For an entity that is in a player's way.
    fn add_wall(&mut self, entity: &Entity) -> ImportResult<()> {
        let solidity = match entity.keyword().as_str() {
            "dropdownplatform" => Solidity::Floor,
            kind if kind.starts_with("playerwall") => Solidity::Full,
            _ => return Ok(()),
        };
        let [top_left, bottom_right] = entity.corners();
        let back = Bounds::at(to_level(top_left, self.size, -HALF_DEPTH));
        let front = Bounds::at(to_level(bottom_right, self.size, HALF_DEPTH));
        let mut wall = MeshBuilder::new(invisible_mesh(solidity));
        wall.add_box(back.union(front));
        self.builder.add_fixed_prop(&entity.kind, wall.model)
    }

    /// For an entity whose `resource` names one of the map's images.
    fn add_sprite(&mut self, entity: &mut Entity, images: &mut Images) -> ImportResult<()> {
        let Some(name) = entity.take_text("resource") else { return Ok(()) };
        let index = images.names.find(&name).only();
        if let Some(index) = index
            && !images.taken.contains_key(&index)
        {
            images.taken.insert(index, self.take_image(images.names.name(index))?);
        }
        let Some(image) = index.and_then(|index| images.taken[&index].clone()) else {
            // The field was of no use after all, and is named among those.
            entity.fields.insert("resource".into(), Vec::new());
            return Ok(());
        };
        let scale = take_scale(entity, self.builder)?.unwrap_or(1.0);
        let [top_left, mut bottom_right] = entity.corners();
        if entity.keyword() != "foreground_scale" {
            bottom_right = top_left + image.size * scale;
        }
        self.add_card(&entity.kind, image.texture, [top_left, bottom_right], HALF_DEPTH + 0.05, 1.0)
    }

    /// Uses up one of the images in `meta`.
    fn take_image(&mut self, name: &str) -> ImportResult<Option<SizedTexture>> {
        let bytes = self.map.meta.take_bytes(name).unwrap_or_default();
        if bytes.is_empty() {
            return Ok(None);
        }
        let image = self.builder.sized_texture(name, bytes)?;
        if image.is_none() {
            let message = format!("the map's {} is not an image, and is left out", quoted(name));
            self.builder.add_finding(Finding::warning(Code::LeftOut, message));
        }
        Ok(image)
    }

    /// The corners are in world pixels, and `z` is in metres.
    fn add_card(
        &mut self,
        name: &str,
        texture: Texture,
        [top_left, bottom_right]: [DVec2; 2],
        z: f64,
        repeats: f64,
    ) -> ImportResult<()> {
        let mut card = MeshBuilder::new(Mesh {
            texture: Some(texture),
            wrap: [Wrap::Repeat, Wrap::Clamp],
            material: lit_only_if(self.builder.options.is_relit),
            ..Mesh::default()
        });
        let bottom_left = to_level(top_left.with_y(bottom_right.y), self.size, z);
        card.add_card(bottom_left, (bottom_right - top_left) / PIXELS_A_METRE, repeats);
        self.builder.add_fixed_prop(name, card.model)
    }

    fn set_world(&mut self, art: Option<&Art>) {
        // One colour is behind the art and the other around the map, but in depth there is no telling the two apart.
        let behind = self.map.meta.take_text("background");
        let around = self.map.meta.take_text("void");
        let background = if art.is_some_and(|art| art.has_holes) { behind } else { around };
        let world = &mut self.builder.scene.world;
        world.background = Some(Some(background.and_then(|hex| parse_colour(&hex)).unwrap_or_default()));
        world.ambient = Some(0.6);
        world.sun = Some(DVec3::new(0.25, 0.6, 0.9));
    }

    fn note_unused(&mut self) {
        let entities = self.map.entities.iter().chain([&self.map.meta]);
        self.builder.note_unused(&entities.flat_map(|entity| entity.fields.keys().cloned()).collect());
    }

    /// From close on the spawn point, toward the middle, and out to the whole map.
    fn add_flythrough(&mut self) {
        let start = self.builder.spawn().map_or(DVec3::ZERO, |spawn| spawn.position) + DVec3::Y;
        let middle = to_level(self.size / 2.0, self.size, 0.0);
        let whole_map_distance =
            (middle.x * 0.75).max(middle.y) / libm::tan(FOV.to_radians() / 2.0) * 1.05 + HALF_DEPTH;
        let view = |target: DVec3, distance: f64| View {
            eye: target + DVec3::new(0.0, 0.15, 1.0) * distance,
            target,
        };
        let views = [
            view(start, whole_map_distance.min(11.0)),
            view(start.lerp(middle, 0.4), whole_map_distance.min(24.0)),
            view(middle, whole_map_distance),
        ];
        flythrough::add(views, FOV, self.builder);
    }
}
