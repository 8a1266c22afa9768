//! Reads `set` and `markers`, and the fields that only scenery has.

use super::Set;
use super::form::Shape::*;
use super::form::*;
use super::reader::Reader;
use crate::base::math::{Transform, rotation_from_degrees};
use crate::json::{Json, Type};
use crate::scene::{Marker, Scenery};

#[rustfmt::skip]
const FIELDS: [Field; 6] = [
    required("file", Text, "An iterami, Windage, Gang Garrison 2 or WorkAdventure level, or a scene of props."),
    field("position", VECTOR, "Of the level's origin, in metres."),
    field("rotation", VECTOR, "Degrees about X, Y and Z."),
    field("scale", SCALE, "One number, or three. Default 1."),
    field("meshes", Text, "The folder of its models. Default `meshes` beside it."),
    field("textures", Text, "The folder of its images. Default `textures` beside it."),
];

const SET: Shape = Either(&[Text, Form("set", &FIELDS)]);
pub(super) const SETS: Shape = Either(&[SET, List(&SET)]);

pub(super) fn read_sets(reader: &mut Reader, json: Option<Json>) -> Vec<Set> {
    match json {
        Some(one) if one.kind() != Type::Array => read_set(reader, one).into_iter().collect(),
        _ => reader.each(json, |reader, json, _| read_set(reader, json)),
    }
}

fn read_set(reader: &mut Reader, json: Json) -> Option<Set> {
    let [file, position, rotation, scale, meshes, textures] = match json.kind() {
        Type::String => [Some(json), None, None, None, None, None],
        _ => reader.fields(json, &FIELDS)?,
    };
    let [translation, angles] =
        [position, rotation].map(|json| json.and_then(|json| reader.vector(json)).unwrap_or_default());
    let scale = scale.and_then(|json| reader.scale(json)).unwrap_or(glam::DVec3::ONE);
    let [meshes, textures] = [meshes, textures].map(|json| reader.text(json?));
    Some(Set {
        file: reader.required(json, "file", file).and_then(|json| reader.text(json))?,
        stage: Transform { translation, rotation: rotation_from_degrees(angles), scale }.matrix(),
        meshes,
        textures,
    })
}

#[rustfmt::skip]
pub(super) const MARKER: [Field; 4] = [
    required("name", Text, "`@name` then stands for its position."),
    required("position", VECTOR, "Where it is."),
    field("kind", Text, "Any word. `@spawn` is the first of the kind `spawn`."),
    field("rotY", Number, "The way that an actor or prop faces when it is put there. Default 0."),
];

pub(super) fn read_marker(reader: &mut Reader, json: Json) -> Option<Marker> {
    let [name, position, kind, facing] = reader.fields(json, &MARKER)?;
    let name = reader.required(json, "name", name).and_then(|json| reader.text(json));
    Some(Marker {
        kind: reader.name(kind).unwrap_or_else(|| "marker".into()),
        facing: facing.and_then(|json| reader.number(json)).unwrap_or(0.0),
        position: reader
            .required(json, "position", position)
            .and_then(|json| reader.vector(json))
            .unwrap_or_default(),
        name: name?.value,
    })
}

#[rustfmt::skip]
pub(super) const SCENERY: [Field; 4] = [
    field("spin", VECTOR, "Degrees a second about X, Y and Z, without end."),
    field("loopFrom", Number, "After its last key, the path goes on from this time, without end."),
    field("drawRange", Positive, "It is not drawn when the camera is further than this from its origin."),
    field("backdrop", Flag, "It is centred on the camera and drawn behind everything, as a skybox is."),
];

pub(super) fn read_scenery(
    reader: &mut Reader,
    [spin, loop_from, range, backdrop]: [Option<Json>; 4],
) -> Scenery {
    Scenery {
        spin: spin.and_then(|json| reader.vector(json)).unwrap_or_default(),
        loop_from: loop_from.and_then(|json| reader.number(json)),
        draw_range: reader.positive(range),
        is_backdrop: reader.is_on(backdrop),
    }
}
