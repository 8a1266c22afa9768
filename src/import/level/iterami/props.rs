//! Turns iterami's entities into props, in metres.

use std::collections::{BTreeSet, HashMap};

use glam::{DAffine3, DVec3, Vec3};

use super::character::Character;
use super::entity::{Drift, Entity, Mode};
use super::lighting::{Lighting, stored};
use super::{METRES_A_UNIT, TICKS_A_SECOND, World};
use crate::base::diagnostic::{Code, Finding, listed, quoted};
use crate::base::math::{Transform, rotation_from_degrees};
use crate::document::{Face, Fog, Mesh, Model, Object, Path, Texture};
use crate::draw::Wrap;
use crate::files;
use crate::import::ImportResult;
use crate::import::level::builder::{Budget, LevelBuilder, folder_name};
use crate::import::level::dialect::Value;
use crate::import::level::mesh_builder::{from_top, solid};
use crate::scene::{Billboard, Lines, MaterialOverride, Scenery, Solidity};

/// The game draws a point `point-size` pixels wide at a distance of one unit, in a window about this many pixels tall.
const WINDOW_HEIGHT: f64 = 1000.0;

/// How a character holds its entities.
struct Carrier {
    /// The name of its own prop, if it needs one.
    name: Option<String>,
    /// To the level, if it has no prop; else to that prop.
    frame: DAffine3,
}

struct Textures<'v> {
    /// The level's own table of data URLs.
    written: HashMap<String, Value<'v>>,
    known: HashMap<String, Option<Texture>>,
}

impl Textures<'_> {
    fn folder(builder: &LevelBuilder) -> std::path::PathBuf {
        builder.options.textures.clone().unwrap_or_else(|| builder.folder().join("textures"))
    }

    fn get(&mut self, name: &str, builder: &mut LevelBuilder) -> ImportResult<Option<Texture>> {
        if !self.known.contains_key(name) {
            builder.spend_on_search()?;
            let bytes = match self.written.get(name) {
                Some(url) => Some(
                    files::decode_data_url(&url.text()?)
                        .map_err(|cause| url.error(format_args!("cannot be read: {cause}")))?,
                ),
                None => builder
                    .find(&[Self::folder(builder)], &[name.to_owned(), format!("{name}.png")])
                    .map(|path| builder.bytes(&path))
                    .transpose()?,
            };
            bytes.as_ref().map(|bytes| builder.measure(bytes)).transpose()?;
            self.known.insert(name.to_owned(), bytes.map(|bytes| builder.embedded(name, bytes)));
        }
        Ok(self.known[name].clone())
    }

    fn say_missing(&self, builder: &mut LevelBuilder) {
        let missing: BTreeSet<_> =
            self.known.iter().filter(|(_, found)| found.is_none()).map(|(name, _)| name.as_str()).collect();
        if !missing.is_empty() {
            let message = format!(
                "{} has no {}; plain white stands in",
                folder_name(&Self::folder(builder)),
                listed(missing)
            );
            builder.add_finding(
                Finding::warning(Code::MissingFile, message)
                    .help("save the game's images there, or give the set a `textures` folder"),
            );
        }
    }
}

pub fn add_all(world: &mut World) -> ImportResult<()> {
    let (level, entities) = (world.level, std::mem::take(&mut world.entities));
    let (lighting, range) = (
        Lighting::read(level, world.has_underscores, &mut world.builder.scene.world)?,
        level.optional_number("draw-range")?,
    );
    let mut textures = Textures {
        written: level.get("textures").map(Value::members).into_iter().flatten().collect(),
        known: HashMap::new(),
    };
    let mut has_moving_parts = vec![false; world.characters.len()];
    entities.iter().for_each(|own| {
        has_moving_parts[own.character] |= !own.is_sky && (own.spin != DVec3::ZERO || own.drift.is_some())
    });
    let carriers = (0..world.characters.len()).map(|index| carrier(world, index, has_moving_parts[index]));
    let carriers: Vec<_> = carriers.collect::<ImportResult<_>>()?;

    let builder = &mut *world.builder;
    for entity in entities.iter().filter(|entity| entity.is_drawn || entity.collides) {
        let is_white =
            |name: &&str| name.trim_end_matches(".png") == "default" && !textures.written.contains_key(*name);
        let name = entity.texture.as_deref().filter(|name| entity.is_drawn && !is_white(name));
        let texture = name.map(|name| textures.get(name, builder)).transpose()?.flatten();
        let sky = Carrier { name: None, frame: DAffine3::from_scale(DVec3::splat(METRES_A_UNIT)) };
        let Carrier { name: holder, frame } = if entity.is_sky { &sky } else { &carriers[entity.character] };

        let position = frame.transform_point3(entity.offset * entity.scale);
        let turn = DAffine3::from_quat(rotation_from_degrees(entity.rotation));
        let size = Transform::from_matrix(*frame).scale * entity.scale;
        // What does not turn by itself has all its turning in its vertices.
        let (to_model, rotation) = match (entity.is_billboard, entity.spin != DVec3::ZERO) {
            (true, _) => (
                DAffine3::from_scale(size)
                    * DAffine3::from_quat(rotation_from_degrees(entity.rotation.with_y(0.0))),
                None,
            ),
            (_, true) => (DAffine3::from_scale(size), Some(entity.rotation)),
            _ => (DAffine3::from_mat3(frame.matrix3) * turn * DAffine3::from_scale(entity.scale), None),
        };
        let is_lit = builder.options.is_relit && !entity.is_sky;
        let light = if is_lit { DVec3::ONE } else { lighting.on(entity.rotation) };
        let haze = builder.scene.world.fog.filter(|_| entity.is_sky);
        let model = model(entity, to_model, texture, is_lit, |vertex, point| {
            hazy(stored(entity.colour(vertex).truncate() * light), position + point, haze)
        });
        let prop = Object {
            position: position.into(),
            rotation,
            attach: holder.clone().map(|name| entity.place.of(name)),
            billboard: entity.is_billboard.then_some(Billboard::Upright),
            path: entity.drift.map(|drift| drifting(drift, position, *frame)).unwrap_or_default(),
            scenery: Scenery {
                spin: entity.spin * TICKS_A_SECOND * f64::from(rotation.is_some()),
                loop_from: entity.drift.map(|drift| drift.first),
                draw_range: entity
                    .range
                    .or(range)
                    .filter(|&range| range > 0.0 && !entity.is_sky)
                    .map(|range| range * METRES_A_UNIT),
                is_backdrop: entity.is_sky,
            },
            finish: if entity.collides && !entity.is_sky && model.strokes.is_none() {
                solid(Solidity::Full)
            } else {
                MaterialOverride::default()
            },
            place: Some(entity.place.clone()),
            ..Object::default()
        };
        builder.add_prop(&entity.id, model, prop)?;
    }
    textures.say_missing(builder);
    Ok(())
}

/// A character that moves is a prop without faces, which its entities are attached to.
fn carrier(world: &mut World, index: usize, has_moving_parts: bool) -> ImportResult<Carrier> {
    let character @ Character { route, written, .. } = &world.characters[index];
    let found = route.as_ref().map(|(id, prefix)| (id, World::find(&world.routes, id, prefix)));
    if let (Some((id, None)), Some(written)) = (found, written) {
        let message = format!("there is no path {}, so this character stays where it is", quoted(id));
        world.builder.report.add(Finding::warning(Code::LeftOut, message), &written.json);
    }
    let (path, loop_from) = character.travel(found.and_then(|(_, route)| route), !world.has_underscores)?;
    world.builder.spend(Budget::Vertices, path.pos.len())?;
    let ((angles, spin), position, scale) =
        (character.turning(), character.start() * METRES_A_UNIT, character.scale * METRES_A_UNIT);
    if path.pos.is_empty() && spin == DVec3::ZERO && !(has_moving_parts && angles != DVec3::ZERO) {
        return Ok(Carrier {
            name: None,
            frame: Transform { translation: position, rotation: rotation_from_degrees(angles), scale }
                .matrix(),
        });
    }
    let scenery = Scenery { spin, loop_from, ..Scenery::default() };
    let prop = Object {
        position: position.into(),
        rotation: Some(angles),
        path,
        scenery,
        place: written.map(Value::place),
        ..Object::default()
    };
    Ok(Carrier {
        name: Some(world.builder.add_prop(&character.id, Model::default(), prop)?),
        frame: DAffine3::from_scale(scale),
    })
}

/// The skybox keeps its distance from the eye, so its fog can be painted on.
fn hazy(colour: Vec3, point: DVec3, fog: Option<Fog>) -> Vec3 {
    fog.map_or(colour, |fog| {
        colour.lerp(
            fog.colour,
            ((point.length() - fog.start) / (fog.end - fog.start).max(1e-9)).clamp(0.0, 1.0) as f32,
        )
    })
}

fn drifting(Drift { velocity, first, period }: Drift, start: DVec3, frame: DAffine3) -> Path {
    let at = |t: f64| (start + frame.transform_vector3(velocity * t)).into();
    Path {
        pos: vec![
            (0.0, at(0.0)),
            (first, at(first)),
            (first, at(first - period)),
            (first + period, at(first)),
        ],
        ..Path::default()
    }
}

/// `colour` is given a vertex's number and its place in the model.
fn model(
    entity: &Entity,
    to_model: DAffine3,
    texture: Option<Texture>,
    is_lit: bool,
    colour: impl Fn(usize, DVec3) -> Vec3,
) -> Model {
    let vertices: Vec<_> = entity.vertices.iter().map(|&vertex| to_model.transform_point3(vertex)).collect();
    let colours: Vec<_> = vertices.iter().enumerate().map(|(vertex, &point)| colour(vertex, point)).collect();
    let alpha =
        (0..vertices.len()).map(|vertex| entity.colour(vertex).w).sum::<f64>() / vertices.len().max(1) as f64;
    let opacity = (entity.alpha * alpha * f64::from(entity.is_drawn)).clamp(0.0, 1.0) as f32;
    let finish = MaterialOverride {
        unlit: Some(!is_lit),
        opacity: Some(opacity).filter(|&opacity| opacity < 1.0),
        ..MaterialOverride::default()
    };
    let mut mesh = Mesh { finish, ..Mesh::default() };

    let lines = entity.mode.lines(vertices.len());
    if !lines.is_empty() {
        let are_points = entity.mode == Mode::Points;
        let thickness =
            f64::from(are_points) * entity.point_size.max(0.0) * 2.0 / WINDOW_HEIGHT * METRES_A_UNIT;
        let colours: Vec<_> = lines.as_flattened().iter().map(|&vertex| colours[vertex]).collect();
        return Lines {
            ends: lines.iter().map(|ends| ends.map(|end| vertices[end])).collect(),
            are_points,
            thickness,
        }
        .into_model(&colours, mesh);
    }
    let single = colours.first().copied().filter(|first| colours.iter().all(|colour| colour == first));
    for corners in entity.mode.triangles(vertices.len()) {
        mesh.faces.push(Face { corners: mesh.corners.len()..mesh.corners.len() + 3, colour: single });
        mesh.corners.extend(corners.map(|corner| corner as u32));
        mesh.corner_uvs.extend(
            corners
                .into_iter()
                .filter(|_| texture.is_some())
                .map(|corner| from_top(entity.uv(corner)).as_vec2()),
        );
    }
    let mesh =
        Mesh { wrap: [if texture.is_some() { Wrap::Repeat } else { Wrap::Clamp }; 2], texture, ..mesh };
    Model {
        vertices,
        vertex_colours: if single.is_some() { Vec::new() } else { colours },
        meshes: vec![mesh],
        ..Model::default()
    }
}
