//! Reads a scene, its world, and its actors and props.

use glam::DVec3;

use super::document::{Fog, Object, Part, PathKey, Placed, Scene, Texture, World};
use super::json::Json;
use super::reader::Reader;
use super::{Kind, Readable};
use crate::diagnostic::Finding;
use crate::limits;

impl Readable for Scene {
    const KIND: Kind = Kind::Scene;

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        let [actors, props, camera, world, duration, fps, _, _] = reader
            .fields(json, ["actors", "props", "camera", "world", "duration", "fps", "name", "format"])?;
        let fps_range = format!("from {} to {}", limits::FPS.start(), limits::FPS.end());
        Some(Self {
            world: world.and_then(|json| read_world(reader, json)).unwrap_or_default(),
            camera: reader.part(camera),
            actors: reader.each(actors, |reader, json, _| Object::read(reader, json)),
            props: reader.each(props, |reader, json, _| read_prop(reader, json)),
            duration: duration.and_then(|json| {
                Some(Placed {
                    value: reader.number_where(json, "above 0", |d| d > 0.0)?,
                    place: json.place(),
                })
            }),
            fps: fps.and_then(|json| reader.number_where(json, &fps_range, |fps| limits::FPS.contains(&fps))),
            place: Some(json.place()),
        })
    }
}

fn read_world(reader: &mut Reader, json: Json) -> Option<World> {
    let [background, ambient, sun, fog] = reader.fields(json, ["background", "ambient", "sun", "fog"])?;
    Some(World {
        background: background.and_then(|json| reader.colour(json)),
        ambient: ambient.and_then(|json| {
            let written = reader.number(json)?;
            let ambient = written.clamp(0.0, 1.0);
            if ambient != written {
                let message = format!("runs from 0 to 1, so {written} is read as {ambient}");
                reader.report.add_about(Finding::warning("colour-range", message), &json);
            }
            Some(ambient)
        }),
        sun: sun.and_then(|json| {
            let direction = reader.vector(json)?.try_normalize();
            direction.or_else(|| reader.refuse(json, "bad-value", "a direction that points at the sun"))
        }),
        fog: fog.and_then(|json| read_fog(reader, json)),
    })
}

pub(super) fn read_fog(reader: &mut Reader, json: Json) -> Option<Fog> {
    let [colour, start, end] = reader.tuple(json, "`[colour, start, end]`")?;
    let (colour, start, end) = (reader.colour(colour), reader.number(start), reader.number(end));
    let fog = Fog { colour: colour?, start: start?, end: end? };
    if fog.end < fog.start {
        let message = format!("ends at {}, which is nearer than its start at {}", fog.end, fog.start);
        reader.report.add_about(Finding::error("bad-value", message).help("swap the two numbers"), &json);
        return None;
    }
    Some(fog)
}

impl Readable for Object {
    const KIND: Kind = Kind::Actor;

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        let [name, model, texture, position, rotation, scale, path, skeleton, animation, _] = reader.fields(
            json,
            [
                "name",
                "model",
                "texture",
                "position",
                "rotation",
                "scale",
                "path",
                "skeleton",
                "animation",
                "format",
            ],
        )?;
        // A skeleton alone can still be posed, checked and looked at.
        let model = if skeleton.is_some() { model } else { reader.required(json, "model", model) };
        let object = read_object(reader, json, [name, model, texture, position, rotation, scale, path]);
        Some(Self { skeleton: reader.part(skeleton), animation: reader.part(animation), ..object })
    }
}

fn read_prop(reader: &mut Reader, json: Json) -> Option<Object> {
    let fields =
        reader.fields(json, ["name", "model", "texture", "position", "rotation", "scale", "path"])?;
    reader.required(json, "model", fields[1]);
    Some(read_object(reader, json, fields))
}

fn read_object(reader: &mut Reader, json: Json, fields: [Option<Json>; 7]) -> Object {
    let [name, model, texture, position, rotation, scale, path] = fields;
    Object {
        name: reader.name(name),
        model: reader.part(model),
        skeleton: Part::Absent,
        animation: Part::Absent,
        texture: texture
            .and_then(|json| reader.text(json))
            .filter(|t| !t.value.is_empty())
            .map(Texture::Named),
        position: position.and_then(|json| reader.vector(json)).unwrap_or(DVec3::ZERO),
        rotation: rotation.and_then(|json| reader.vector(json)).unwrap_or(DVec3::ZERO),
        scale: scale.and_then(|json| reader.scale(json)),
        path: reader.each(path, |reader, key, index| {
            let [t, pos, rot_y] = reader.fields(key, ["t", "pos", "rotY"])?;
            Some(PathKey {
                t: reader.time(key, t, index),
                pos: pos.and_then(|json| reader.vector(json)),
                rot_y: rot_y.and_then(|json| reader.number(json)),
            })
        }),
        place: Some(json.place()),
    }
}
