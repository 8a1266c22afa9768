//! Reads a model: its vertices, its meshes' faces, and the UVs, colours and morph targets that go with them.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DAffine3, DVec2, DVec3, Vec2, Vec3};

use super::form::Shape::*;
use super::form::*;
use super::parts::PART;
use super::reader::Reader;
use super::{Asset, Face, Kind, Mesh, Model, Morph, Readable, Texture, parts};
use crate::base::diagnostic::{Code, Finding, counted, nearest, quoted};
use crate::draw::Wrap;
use crate::json::{Json, Type};
use crate::scene::{Billboard, Lines, MaterialOverride, Solidity};

const VERTICES: (&str, &str) = ("vertex", "vertices");

/// What a model's meshes have in common.
struct Shared {
    vertex_count: usize,
    uvs: Vec<Vec2>,
    uvs_from_top: bool,
    images: HashMap<String, Texture>,
}

const UV_ORIGINS: [(&str, bool); 2] = [("bottom", false), ("top", true)];
const WRAPS: [(&str, Wrap); 3] = [("clamp", Wrap::Clamp), ("repeat", Wrap::Repeat), ("mirror", Wrap::Mirror)];
const SHADINGS: [(&str, bool); 2] = [("flat", false), ("smooth", true)];
const WRAP: Shape = Words(|| words(&WRAPS));
const FLOOR: Shape = Words(|| vec!["floor"]);
const DRAWS: [(&str, Option<bool>); 3] = [("faces", None), ("lines", Some(false)), ("points", Some(true))];
const UPRIGHT: Shape = Words(|| vec!["upright"]);
const OFFSETS: Shape = Either(&[List(&Either(&[VECTOR, Null])), Table(&VECTOR)]);
pub(super) const BILLBOARD: Field = field(
    "billboard",
    Either(&[Flag, UPRIGHT]),
    "Its +Z faces the camera. `upright` turns it about Y alone.",
);

#[rustfmt::skip]
pub(super) const FINISH: [Field; 4] = [
    field("unlit", Flag, "It keeps its own colour, but for fog."),
    field("opacity", SHARE, "Default 1."),
    field("shading", Words(|| words(&SHADINGS)), "Default `flat`."),
    field("solid", Either(&[Flag, FLOOR]), "It can be stood on, and nobody should walk through it. `floor` is only the first."),
];

#[rustfmt::skip]
const SURFACE: [Field; 6] = [
    field("faces", List(&List(&Whole(0, u32::MAX))), "Each is three or more vertex numbers, from 0, counter-clockwise seen from outside."),
    field("faceUvs", List(&Either(&[List(&Numbers(2)), Null])), "For each face, one [u, v] for each corner."),
    field("faceColors", List(&Either(&[Colour, Null])), "One colour for each face."),
    field("color", Colour, "Used where there is no texture. Default light grey."),
    field("repeat", Either(&[Flag, Tuple(&[WRAP, WRAP])]), "Whether UVs outside 0..1 wrap; or one word for U and one for V."),
    field("doubleSided", Flag, "Whether the backs of faces are drawn."),
];

#[rustfmt::skip]
const OWN: [Field; 14] = [
    field("parts", List(&Form("part", &PART)), "Boxes, cylinders, spheres and planes, in place of vertices and faces or beside them."),
    field("vertices", List(&VECTOR), "Points in model space."),
    field("uvs", List(&Numbers(2)), "One [u, v] for each vertex."),
    field("uvOrigin", Words(|| words(&UV_ORIGINS)), "Whether UV (0, 0) is the image's bottom left or its top left. Default `bottom`."),
    field("name", Text, "The default name of its actor or prop."),
    field("vertexColors", List(&Either(&[Colour, Null])), "One colour for each vertex, blended across faces."),
    field("meshes", List(&Form("mesh", &MESH)), "More faces over the same vertices, each with a look of its own."),
    field("images", Table(&Text), "Names for textures, so that meshes can share a data URL."),
    field("morphs", Table(&OFFSETS), "For each morph's name, an offset for each vertex, or for a few by number."),
    field("morphWeights", Table(&Number), "Each morph's weight where no motion gives one."),
    field("draw", Words(|| words(&DRAWS)), "With `lines`, each two vertices are a line; with `points`, each is a square. Neither has faces."),
    field("thickness", NotNegative, "Of lines or points, which are never under a pixel. Default 0."),
    BILLBOARD,
    FORMAT,
];

const FACES: [Field; 10] = joined(&SURFACE, &FINISH);
pub(super) const MODEL: [Field; 24] = joined(&OWN, &FACES);

impl Readable for Model {
    const KIND: Kind = Kind::Model;

    fn in_asset(asset: &Asset) -> Option<Arc<Self>> {
        Some(Arc::clone(&asset.model))
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        #[rustfmt::skip]
        let [parts, vertices, uvs, uv_origin, name, vertex_colours, meshes, images, morphs, morph_weights, draw, thickness, billboard, _,
            faces, face_uvs, face_colours, look @ ..] = reader.fields(json, &MODEL)?;
        let (name, look) = (reader.name(name), read_look(reader, &Mesh::default(), look));
        if let Some(are_points) = draw.and_then(|json| reader.word(json, &DRAWS)).flatten() {
            for unused in [parts, uvs, meshes, morphs, faces, face_uvs, face_colours].into_iter().flatten() {
                reader.report.add_about(
                    Finding::warning(Code::UnknownField, "is ignored on lines and points"),
                    &unused,
                );
            }
            let lists = [reader.required(json, "vertices", vertices), vertex_colours, thickness];
            return Some(Self {
                name,
                place: Some(json.place()),
                ..read_strokes(reader, are_points, lists, look)?
            });
        }
        let from_top = uv_origin.and_then(|json| reader.word(json, &UV_ORIGINS));
        let is_parts_alone = parts.is_some() && [vertices, faces, meshes].iter().all(Option::is_none);
        let vertices = if is_parts_alone {
            None
        } else {
            Some(reader.required(json, "vertices", vertices).and_then(|json| rows(reader, json, "x, y, z")))
        };
        let faces = if is_parts_alone || meshes.is_some() {
            faces
        } else {
            Some(reader.required(json, "faces", faces)?)
        };
        let faces = faces.map(|json| rows(reader, json, "0, 1, 2"));
        let vertices: Vec<_> = match vertices {
            Some(list) => list?.items().map(|json| reader.vector(json).unwrap_or_default()).collect(),
            None => Vec::new(),
        };

        let uvs = uvs.and_then(|json| rows(reader, json, "u, v"));
        let uvs = one_each(reader, uvs, vertices.len(), VERTICES);
        let uvs = uvs.map(|json| json.and_then(|json| read_uv(reader, json)).unwrap_or_default()).collect();
        let images = reader.table(images, r#"{"skin": "skin.png"}"#).into_iter();
        let images = images
            .filter_map(|(name, json)| Some((name.text().into(), Texture::Named(reader.text(json)?.into()))));
        let shared = Shared {
            vertex_count: vertices.len(),
            uvs,
            uvs_from_top: from_top == Some(true),
            images: images.collect(),
        };

        let mut meshes = reader.each(meshes, |reader, json, _| read_mesh(reader, json, &look, &shared));
        if let Some(faces) = faces {
            meshes.insert(0, read_faces(reader, look.clone(), faces?, [face_uvs, face_colours], &shared));
        }
        let colours = one_each(reader, vertex_colours, vertices.len(), VERTICES);
        let mut vertex_colours: Vec<_> =
            colours.map(|json| json.and_then(|json| reader.colour(json)).unwrap_or(Vec3::ONE)).collect();
        if !vertex_colours.is_empty() {
            vertex_colours.resize(vertices.len(), Vec3::ONE);
        }
        let morphs = read_morphs(reader, morphs, morph_weights, vertices.len());
        let mut model = Self {
            name,
            vertices,
            vertex_colours,
            meshes,
            morphs,
            billboard: read_billboard(reader, billboard),
            part_vertices: 0,
            strokes: None,
            place: Some(json.place()),
        };
        parts::add(reader, parts, &look, shared.uvs_from_top, &mut model);
        Some(model)
    }
}

fn read_strokes(
    reader: &mut Reader,
    are_points: bool,
    [vertices, colours, thickness]: [Option<Json>; 3],
    look: Mesh,
) -> Option<Model> {
    let list = rows(reader, vertices?, "x, y, z")?;
    let points: Vec<_> = list.items().map(|json| reader.vector(json).unwrap_or_default()).collect();
    if !are_points && points.len() % 2 == 1 {
        return reader.refuse(list, Code::WrongLength, "two vertices for each line");
    }
    let copies = if are_points { 2 } else { 1 };
    let colours = one_each(reader, colours, points.len(), VERTICES);
    let colours = colours.map(|json| json.and_then(|json| reader.colour(json)).unwrap_or(Vec3::ONE));
    let mut colours: Vec<_> = colours.flat_map(|colour| std::iter::repeat_n(colour, copies)).collect();
    if !colours.is_empty() {
        colours.resize(copies * points.len(), Vec3::ONE);
    }
    let ends = points.chunks(3 - copies).map(|own| [own[0], own[own.len() - 1]]).collect();
    let thickness = reader.not_negative(thickness).unwrap_or(0.0);
    Some(Lines { ends, are_points, thickness }.into_model(&colours, look))
}

/// A mesh without faces. What is left out comes from `model`.
fn read_look(
    reader: &mut Reader,
    model: &Mesh,
    [colour, repeat, double_sided, finish @ ..]: [Option<Json>; 7],
) -> Mesh {
    let wrap = |reader: &mut Reader, json: Json| {
        if json.kind() != Type::Array {
            return Some([if reader.flag(json)? { Wrap::Repeat } else { Wrap::Clamp }; 2]);
        }
        let [u, v] =
            reader.tuple(json, "one word for U and one for V")?.map(|json| reader.word(json, &WRAPS));
        Some([u?, v?])
    };
    Mesh {
        colour: colour.and_then(|json| reader.colour(json)).or(model.colour),
        wrap: repeat.and_then(|json| wrap(reader, json)).unwrap_or(model.wrap),
        double_sided: double_sided.and_then(|json| reader.flag(json)).unwrap_or(model.double_sided),
        finish: read_finish(reader, finish).or(model.finish),
        ..Mesh::default()
    }
}

pub(super) fn read_finish(
    reader: &mut Reader,
    [unlit, opacity, shading, solid]: [Option<Json>; 4],
) -> MaterialOverride {
    const SOLIDITIES: [(&str, Solidity); 3] =
        [("true", Solidity::Full), ("floor", Solidity::Floor), ("false", Solidity::None)];
    MaterialOverride {
        solid: solid.and_then(|json| reader.word(json, &SOLIDITIES)),
        unlit: unlit.and_then(|json| reader.flag(json)),
        opacity: reader.share(opacity).map(|opacity| opacity as f32),
        smooth: shading.and_then(|json| reader.word(json, &SHADINGS)),
    }
}

pub(super) fn read_billboard(reader: &mut Reader, json: Option<Json>) -> Option<Billboard> {
    reader.word(
        json?,
        &[("true", Billboard::Facing), ("upright", Billboard::Upright), ("false", Billboard::Off)],
    )
}

#[rustfmt::skip]
const MESH_OWN: [Field; 5] = [
    field("name", Text, "For `hide`. Several meshes may share one."),
    field("texture", Text, "One of `images`, a file name or a data URL."),
    field("alphaCutoff", NotNegative, "Its own texture's texels with less alpha are holes. Default 0.5."),
    field("bone", Text, "This bone carries it whole, whatever the weights."),
    field("inverseBinds", Table(&Numbers(12)), "For each bone that it was not bound to at rest, the matrix to that bone, column by column."),
];

const MESH: [Field; 15] = joined(&MESH_OWN, &FACES);

fn read_mesh(reader: &mut Reader, json: Json, model: &Mesh, shared: &Shared) -> Option<Mesh> {
    let [name, texture, cutoff, bone, inverse_binds, faces, face_uvs, face_colours, look @ ..] =
        reader.fields(json, &MESH)?;
    let inverse_binds =
        reader.table(inverse_binds, r#"{"bone": [12 numbers]}"#).into_iter().filter_map(|(bone, json)| {
            Some((
                reader.text(bone)?,
                DAffine3::from_cols_array(&reader.numbers(json, "12 numbers, column by column")?),
            ))
        });
    let mesh = Mesh {
        inverse_binds: inverse_binds.collect(),
        name: reader.name(name),
        texture: texture.and_then(|json| reader.text(json)).map(|name| {
            shared.images.get(&name.value).cloned().unwrap_or_else(|| Texture::Named(Arc::new(name)))
        }),
        alpha_cutoff: cutoff
            .and_then(|json| Some(reader.number_where(json, "0 or more", |a| a >= 0.0)? as f32)),
        bone: bone.and_then(|json| reader.text(json)),
        ..read_look(reader, model, look)
    };
    let faces = reader.required(json, "faces", faces).and_then(|json| rows(reader, json, "0, 1, 2"))?;
    Some(read_faces(reader, mesh, faces, [face_uvs, face_colours], shared))
}

fn read_faces(
    reader: &mut Reader,
    mut mesh: Mesh,
    faces: Json,
    [uvs, colours]: [Option<Json>; 2],
    shared: &Shared,
) -> Mesh {
    mesh.place = Some(faces.place());
    let count = faces.items().count();
    let mut face_uvs = one_each(reader, uvs, count, ("face", "faces")).peekable();
    let mut face_colours = one_each(reader, colours, count, ("face", "faces"));
    let has_uvs = !shared.uvs.is_empty() || face_uvs.peek().is_some();
    for face in faces.items() {
        let colour = face_colours.next().flatten().and_then(|json| reader.colour(json));
        let own_uvs = face_uvs.next().flatten();
        let start = mesh.corners.len();
        if read_corners(reader, face, shared.vertex_count, &mut mesh.corners).is_none() {
            mesh.corners.truncate(start);
            continue;
        }
        let corners = start..mesh.corners.len();
        if has_uvs {
            let mut own_uvs = one_each(reader, own_uvs, corners.len(), ("corner", "corners"));
            for &vertex in &mesh.corners[corners.clone()] {
                let own = own_uvs.next().flatten().and_then(|json| read_uv(reader, json));
                let uv = own.or(shared.uvs.get(vertex as usize).copied()).unwrap_or_default();
                mesh.corner_uvs.push(if shared.uvs_from_top { uv.with_y(1.0 - uv.y) } else { uv });
            }
        }
        mesh.faces.push(Face { corners, colour });
    }
    mesh
}

fn read_morphs(reader: &mut Reader, morphs: Option<Json>, weights: Option<Json>, count: usize) -> Vec<Morph> {
    let table = reader.table(morphs, r#"{"smile": [[x, y, z], ...]}"#);
    let morph = |(name, json): (Json, Json)| {
        let mut offsets = Vec::new();
        if json.kind() == Type::Object {
            for (vertex, offset) in reader.named(json) {
                offsets.extend(read_vertex(reader, vertex, count).zip(reader.vector(offset)));
            }
        } else {
            let json = rows(reader, json, "x, y, z");
            for (vertex, offset) in (0..count as u32).zip(one_each(reader, json, count, VERTICES)) {
                offsets.extend(offset.and_then(|json| Some((vertex, reader.vector(json)?))));
            }
        }
        offsets.retain(|&(_, offset)| offset != DVec3::ZERO);
        Morph { name: name.text().into(), weight: 0.0, offsets }
    };
    let mut morphs: Vec<_> = table.into_iter().map(morph).collect();
    for (name, weight) in reader.table(weights, r#"{"smile": 0.5}"#) {
        let (wanted, weight) = (name.text(), reader.number(weight).unwrap_or(0.0));
        match morphs.iter_mut().find(|morph| morph.name == wanted) {
            Some(morph) => morph.weight = weight,
            None => {
                let finding = Finding::warning(
                    Code::UnknownMorph,
                    format!("the model has no morph {}", quoted(&wanted)),
                );
                reader
                    .report
                    .add(finding.suggest(nearest(&wanted, morphs.iter().map(|morph| &*morph.name))), &name);
            }
        }
    }
    morphs
}

/// A list of lists. A flat list of numbers, as GPU code has, gets one error instead of one for each number.
fn rows<'a>(reader: &mut Reader, json: Json<'a>, example: &str) -> Option<Json<'a>> {
    if reader.list(json)?.next().is_some_and(|first| first.kind() == Type::Number) {
        let finding =
            Finding::error(Code::WrongType, "must be a list of lists, but is a flat list of numbers");
        reader.report.add_about(finding.help(format!("group them: [[{example}], ...]")), &json);
        return None;
    }
    Some(json)
}

/// The entries, `None` for a `null`, of an optional list that should have one for each of `count` things.
fn one_each<'a>(
    reader: &mut Reader,
    json: Option<Json<'a>>,
    count: usize,
    (one, many): (&str, &str),
) -> impl Iterator<Item = Option<Json<'a>>> + use<'a> {
    let items = json.and_then(|json| reader.list(json));
    let length = items.clone().map_or(0, Iterator::count);
    if let Some(json) = json.filter(|_| length != count && length != 0) {
        let message =
            format!("has {} for {}", counted(length, "entry", "entries"), counted(count, one, many));
        let result = if length > count { "the extra ones are ignored" } else { "the rest get the default" };
        let finding =
            Finding::warning(Code::WrongCount, message).help(format!("give one for each {one}; {result}"));
        reader.report.add_about(finding, &json);
    }
    items.into_iter().flatten().map(|item| Some(item).filter(|item| item.kind() != Type::Null))
}

fn read_uv(reader: &mut Reader, json: Json) -> Option<Vec2> {
    reader.numbers(json, "`[u, v]`").map(|uv| DVec2::from(uv).as_vec2())
}

/// Appends the face's vertex indices to `corners`. `None` if any is bad.
fn read_corners(reader: &mut Reader, face: Json, vertex_count: usize, corners: &mut Vec<u32>) -> Option<()> {
    let (mut count, mut whole) = (0, true);
    for json in reader.list(face)? {
        count += 1;
        match read_vertex(reader, json, vertex_count) {
            Some(vertex) => corners.push(vertex),
            None => whole = false,
        }
    }
    if count < 3 {
        let message = format!("has {}, but a face needs 3 or more", counted(count, "corner", "corners"));
        reader.report.add_about(Finding::error(Code::WrongLength, message), &face);
        return None;
    }
    whole.then_some(())
}

#[inline]
fn read_vertex(reader: &mut Reader, json: Json, vertex_count: usize) -> Option<u32> {
    let index = reader.number_where(json, "a whole number", |index| index == f64::from(index as i32))?;
    if index >= 0.0 && index < vertex_count as f64 {
        return Some(index as u32);
    }
    let vertices = counted(vertex_count, "vertex", "vertices");
    let mut finding = Finding::error(Code::FaceIndex, format!("is {index}, but the model has {vertices}"));
    if let Some(last) = vertex_count.checked_sub(1) {
        finding = finding.help(format!("vertices are numbered from 0 to {last}"));
    }
    reader.report.add_about(finding, &json);
    None
}
