//! Turns iterami's characters and entities into props, in metres and seconds.

use glam::{DAffine3, DVec3, Vec2};

use super::character::Character;
use super::contents::Contents;
use super::entity::{DrawMode, Drift, Entity};
use super::lighting::{Lighting, clamped};
use super::route::{Route, Travel};
use super::textures::Textures;
use super::{METRES_A_UNIT, TICKS_A_SECOND};
use crate::base::diagnostic::{Code, Finding, quoted};
use crate::base::math::{Transform, rotation_from_degrees};
use crate::document::{Colour, Face, Fog, Mesh, Model, Object, Path, Texture};
use crate::draw::Wrap;
use crate::import::ImportResult;
use crate::import::level::builder::{Budget, LevelBuilder};
use crate::import::level::dialect::Value;
use crate::import::level::mesh_builder::{lit_only_if, uv_from_top};
use crate::scene::{Billboard, Lines, MaterialOverride, Scenery, Solidity};

/// The game's window is about this many pixels tall, which gives a point's size in the world.
const WINDOW_HEIGHT: f64 = 1000.0;
const SCROLL_TEXELS_A_TICK: f64 = 0.1;

pub fn add_all(contents: Contents, builder: &mut LevelBuilder) -> ImportResult<()> {
    let Contents { level, revision, characters, entities, .. } = &contents;
    let shading = Shading {
        lighting: Lighting::read(*level, *revision, &mut builder.scene.world)?,
        fog: builder.scene.world.fog,
        is_relit: builder.options.is_relit,
    };
    let draw_range = level.optional_number("draw-range")?;
    let mut textures = Textures::new(*level, builder);

    let mut carries_movers = vec![false; characters.items.len()];
    for entity in entities.items.iter().filter(|entity| !entity.is_sky) {
        carries_movers[entity.character] |= entity.spin != DVec3::ZERO || entity.drift.is_some();
    }
    let mut holders = Vec::new();
    for (character, carries_movers) in characters.items.iter().zip(carries_movers) {
        holders.push(add_character(character, carries_movers, &contents, builder)?);
    }

    let sky = Holder { prop_name: None, transform: DAffine3::from_scale(DVec3::splat(METRES_A_UNIT)) };
    for entity in entities.items.iter().filter(|entity| entity.is_drawn || entity.collides) {
        let texture = match &entity.texture {
            Some(name) if entity.is_drawn => textures.get(name, builder)?,
            _ => None,
        };
        let holder = if entity.is_sky { &sky } else { &holders[entity.character] };
        let mut prop = prop(entity, holder, draw_range);
        if let Some((_, width)) = texture
            && entity.is_texture_animated
        {
            prop.material.scroll =
                Some(Vec2::X * (SCROLL_TEXELS_A_TICK * TICKS_A_SECOND / f64::from(width)) as f32);
        }
        let model =
            model(entity, holder, prop.position.offset, texture.map(|(texture, _)| texture), &shading);
        if entity.collides && !entity.is_sky && model.lines.is_none() {
            prop.material.solid = Some(Solidity::Full);
        }
        builder.add_prop(&entity.id, model, prop)?;
    }
    textures.warn_of_missing(builder);
    Ok(())
}

/// How a character holds its entities.
struct Holder {
    /// The prop that they are attached to, if the character needs one.
    prop_name: Option<String>,
    /// From the character's space, in units, to that prop's or else to the level's, in metres.
    transform: DAffine3,
}

/// A character becomes a prop without faces if it moves, or if it is turned and `carries_movers`.
fn add_character(
    character: &Character,
    carries_movers: bool,
    contents: &Contents,
    builder: &mut LevelBuilder,
) -> ImportResult<Holder> {
    let route = find_route(character, contents, builder)?;
    let Travel { path, loop_from } = Travel::of(character, route, contents.revision)?;
    builder.spend(Budget::Vertices, path.pos.len())?;
    let position = character.start() * METRES_A_UNIT;
    let degrees = character.start_rotation();
    let spin = character.degrees_a_second();
    let scale = character.scale * METRES_A_UNIT;
    let needs_prop = !path.pos.is_empty() || spin != DVec3::ZERO || carries_movers && degrees != DVec3::ZERO;
    if !needs_prop {
        let transform = Transform { translation: position, rotation: rotation_from_degrees(degrees), scale };
        return Ok(Holder { prop_name: None, transform: transform.matrix() });
    }
    let prop = Object {
        position: position.into(),
        rotation: Some(degrees),
        path,
        scenery: Scenery { spin, loop_from, ..Scenery::default() },
        place: character.written.map(Value::place),
        ..Object::default()
    };
    let prop_name = Some(builder.add_prop(&character.id, Model::default(), prop)?);
    Ok(Holder { prop_name, transform: DAffine3::from_scale(scale) })
}

/// The route that a character follows. The report says if that is not as the character asks.
fn find_route<'c>(
    character: &Character,
    contents: &'c Contents,
    builder: &mut LevelBuilder,
) -> ImportResult<Option<&'c Route>> {
    let (Some(name), Some(written)) = (&character.route, character.written) else { return Ok(None) };
    let id = quoted(&name.id);
    let Some(route) = contents.routes.find(&name.id, &name.prefix) else {
        let message = format!("there is no path {id}, so this character stays where it is");
        builder.report.add(Finding::warning(Code::LeftOut, message), &written);
        return Ok(None);
    };
    let count = route.waypoint_count();
    // Each character looks through the whole route, even one that never moves.
    builder.spend(Budget::Bytes, count)?;
    if count == 0 {
        let message = format!("the path {id} has no points, so this character follows none");
        builder.report.add(Finding::note(Code::LeftOut, message), &written);
    } else if written.count_or("path-point", 0)? >= count {
        let message = format!("is past the end of the path {id}, so this character heads for its last point");
        builder.report.add_for_field(Finding::note(Code::LeftOut, message), &written.get("path-point"));
    }
    Ok(Some(route))
}

/// Whether the entity's prop has its rotation. That of any other is in its vertices.
fn spins(entity: &Entity) -> bool {
    !entity.is_billboard && entity.spin != DVec3::ZERO
}

/// Without its model. `level_draw_range` is in units.
fn prop(entity: &Entity, holder: &Holder, level_draw_range: Option<f64>) -> Object {
    let position = holder.transform.transform_point3(entity.offset * entity.scale);
    let draw_range = match entity.draw_range.or(level_draw_range) {
        Some(range) if range > 0.0 && !entity.is_sky => Some(range * METRES_A_UNIT),
        _ => None,
    };
    Object {
        position: position.into(),
        rotation: spins(entity).then_some(entity.rotation),
        attach: holder.prop_name.clone().map(|name| entity.place.of(name).into()),
        billboard: entity.is_billboard.then_some(Billboard::Upright),
        path: entity.drift.map(|drift| drift_path(drift, position, holder)).unwrap_or_default(),
        scenery: Scenery {
            spin: entity.spin * TICKS_A_SECOND * f64::from(spins(entity)),
            loop_from: entity.drift.map(|drift| drift.first_wrap),
            draw_range,
            is_backdrop: entity.is_sky,
        },
        place: Some(entity.place.clone()),
        ..Object::default()
    }
}

/// Up to the first wrap, and then across the box once.
fn drift_path(Drift { velocity, first_wrap, period }: Drift, start: DVec3, holder: &Holder) -> Path {
    let at = |t: f64| (start + holder.transform.transform_vector3(velocity * t)).into();
    let pos = vec![
        (0.0, at(0.0)),
        (first_wrap, at(first_wrap)),
        (first_wrap, at(first_wrap - period)),
        (first_wrap + period, at(first_wrap)),
    ];
    Path { pos, ..Path::default() }
}

/// What is painted into the vertices' colours.
struct Shading {
    lighting: Lighting,
    fog: Option<Fog>,
    is_relit: bool,
}

impl Shading {
    /// Whether the scene's light falls on the entity, in place of the level's.
    fn is_lit_by_scene(&self, entity: &Entity) -> bool {
        self.is_relit && !entity.is_sky
    }

    /// `vertices` are in model space, and `origin` is where the entity's prop is.
    fn colours(&self, entity: &Entity, vertices: &[DVec3], origin: DVec3) -> Vec<Colour> {
        let light =
            if self.is_lit_by_scene(entity) { DVec3::ONE } else { self.lighting.on_entity(entity.rotation) };
        let colour = |(index, &vertex): (usize, &DVec3)| {
            let lit = clamped(entity.colour(index).truncate() * light);
            match self.fog {
                // The skybox keeps its distance from the eye, so its fog can be painted on.
                Some(fog) if entity.is_sky => {
                    lit.lerp(fog.colour, fog_share(fog, (origin + vertex).length()))
                }
                _ => lit,
            }
        };
        vertices.iter().enumerate().map(colour).collect()
    }
}

fn fog_share(fog: Fog, distance: f64) -> f32 {
    ((distance - fog.start) / (fog.end - fog.start).max(1e-9)).clamp(0.0, 1.0) as f32
}

/// `origin` is where the entity's prop is.
fn model(
    entity: &Entity,
    holder: &Holder,
    origin: DVec3,
    texture: Option<Texture>,
    shading: &Shading,
) -> Model {
    let entity_to_model = entity_to_model(entity, holder);
    let vertices: Vec<_> =
        entity.vertices.iter().map(|&vertex| entity_to_model.transform_point3(vertex)).collect();
    let colours = shading.colours(entity, &vertices, origin);
    let mean_alpha =
        (0..vertices.len()).map(|vertex| entity.colour(vertex).w).sum::<f64>() / vertices.len().max(1) as f64;
    let opacity = (entity.alpha * mean_alpha * f64::from(entity.is_drawn)).clamp(0.0, 1.0) as f32;
    let material = MaterialOverride {
        opacity: (opacity < 1.0).then_some(opacity),
        ..lit_only_if(shading.is_lit_by_scene(entity))
    };
    let mesh = Mesh { material, ..Mesh::default() };

    let lines = entity.mode.lines(vertices.len());
    if lines.is_empty() {
        return triangle_model(entity, vertices, colours, Mesh { texture, ..mesh });
    }
    let are_points = entity.mode == DrawMode::Points;
    let thickness = f64::from(are_points) * entity.point_size.max(0.0) * 2.0 / WINDOW_HEIGHT * METRES_A_UNIT;
    let ends = lines.iter().map(|ends| ends.map(|end| vertices[end])).collect();
    let end_colours: Vec<_> = lines.as_flattened().iter().map(|&end| colours[end]).collect();
    Lines { ends, are_points, thickness }.into_model(&end_colours, mesh)
}

/// From the entity's vertices, in units, to its prop's model space, in metres.
fn entity_to_model(entity: &Entity, holder: &Holder) -> DAffine3 {
    let rotation = |degrees| DAffine3::from_quat(rotation_from_degrees(degrees));
    let scale = DAffine3::from_scale(Transform::from_matrix(holder.transform).scale * entity.scale);
    if entity.is_billboard {
        scale * rotation(entity.rotation.with_y(0.0))
    } else if spins(entity) {
        scale
    } else {
        DAffine3::from_mat3(holder.transform.matrix3)
            * rotation(entity.rotation)
            * DAffine3::from_scale(entity.scale)
    }
}

/// `mesh` has a material and no faces.
fn triangle_model(entity: &Entity, vertices: Vec<DVec3>, colours: Vec<Colour>, mut mesh: Mesh) -> Model {
    let only_colour = colours.first().copied().filter(|first| colours.iter().all(|colour| colour == first));
    let is_textured = mesh.texture.is_some();
    mesh.wrap = [if is_textured { Wrap::Repeat } else { Wrap::Clamp }; 2];
    for corners in entity.mode.triangles(vertices.len()) {
        mesh.faces.push(Face { corners: mesh.corners.len()..mesh.corners.len() + 3, colour: only_colour });
        mesh.corners.extend(corners.map(|corner| corner as u32));
        if is_textured {
            mesh.corner_uvs.extend(corners.map(|corner| uv_from_top(entity.uv(corner)).as_vec2()));
        }
    }
    let vertex_colours = if only_colour.is_some() { Vec::new() } else { colours };
    Model { vertices, vertex_colours, meshes: vec![mesh], ..Model::default() }
}
