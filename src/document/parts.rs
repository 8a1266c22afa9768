//! Reads a model's `parts`, and makes their vertices and faces.

use std::collections::HashMap;

use glam::{DVec2, DVec3, Vec3};

use super::form::Shape::*;
use super::form::*;
use super::model::{FINISH, read_finish};
use super::reader::Reader;
use super::rig::mirrored_name;
use super::solids::Solid;
use super::{Colour, Face, Mesh, Model};
use crate::base::diagnostic::{Code, Finding};
use crate::base::limits;
use crate::base::math::{mirrored, rotation_from_degrees};
use crate::json::{Json, Type};
use crate::rigging::other_side;

const DEFAULT_SIDES: u32 = 8;
const MOST_SIDES: u32 = 64;
const SIZE: Shape = Tuple(&[Positive, Positive, Positive]);
const PAIR: Shape = Tuple(&[Positive, Positive]);

#[rustfmt::skip]
const OWN: [Field; 13] = [
    field("box", Either(&[SIZE, Positive]), "[width, height, depth], or one side of a cube."),
    field("cylinder", Either(&[PAIR, SIZE]), "[radius, height] or [width, height, depth]. It stands along Y."),
    field("sphere", Either(&[Positive, SIZE]), "A radius, or [width, height, depth]."),
    field("plane", Either(&[PAIR, Positive]), "[width, depth], or one side of a square. It lies flat, facing up."),
    field("at", VECTOR, "Its centre, in model space. Default [0, 0, 0]."),
    field("rotation", VECTOR, "Degrees about X, Y and Z, around its centre."),
    field("taper", Either(&[NotNegative, Tuple(&[NotNegative, NotNegative])]), "The top's size over the bottom's, or [x, z]; 0 makes a point. Default 1."),
    field("sides", Whole(3, MOST_SIDES), "Around a cylinder or a sphere. Default 8."),
    field("color", Shape::Colour, "Any texture multiplies it. Default the model's."),
    field("uv", Numbers(4), "[u0, v0, u1, v1]: the part of the texture on each face, or wrapped around it. Default [0, 0, 1, 1]."),
    field("bone", Text, "The bone that carries it. Without one, its vertices follow the nearest bones."),
    field("mirror", Flag, "Adds its twin across X, with left and right swapped in `bone` and `name`."),
    field("name", Text, "For `hide`."),
];
pub const PART: [Field; 17] = joined(&OWN, &FINISH);

struct Primitive {
    /// In model space, with UVs in the texture.
    solid: Solid,
    colour: Option<Colour>,
    /// Without faces.
    mesh: Mesh,
}

impl Primitive {
    fn twin(&self) -> Self {
        let mut solid = self.solid.clone();
        solid.points.iter_mut().for_each(|point| *point = mirrored(*point));
        // The first corner stays first, so that a bent face splits the same way.
        solid.faces.iter_mut().for_each(|face| face[1..].reverse());
        let name = self.mesh.name.as_ref().map(|name| other_side(name).unwrap_or_else(|| name.clone()));
        let mesh = Mesh { name, bone: self.mesh.bone.as_ref().map(mirrored_name), ..self.mesh.clone() };
        Self { solid, colour: self.colour, mesh }
    }
}

/// Appends them to `model`. `look` is the model's own.
pub fn add(reader: &mut Reader, list: Option<Json>, look: &Mesh, uvs_from_top: bool, model: &mut Model) {
    let (written, mut meshes, mut triangles) = (model.vertices.len(), HashMap::new(), 0);
    for json in list.and_then(|list| reader.list(list)).into_iter().flatten() {
        for Primitive { solid, colour, mesh } in
            read_part(reader, json, look, uvs_from_top).into_iter().flatten()
        {
            triangles += solid.faces.iter().map(|face| face.len() - 2).sum::<usize>();
            if triangles > limits::TRIANGLES {
                let finding =
                    Finding::error(Code::Limit, "takes the model over the limit of 20 million triangles");
                return reader.report.add_about(finding, &json);
            }
            // Each mesh is a draw, so parts that are alike share one.
            let finish = (
                mesh.finish.unlit,
                mesh.finish.opacity.map(f32::to_bits),
                mesh.finish.smooth,
                mesh.finish.solid,
            );
            let key = (mesh.name.clone(), mesh.bone.as_ref().map(|bone| bone.value.clone()), finish);
            let index = *meshes.entry(key).or_insert_with(|| {
                model.meshes.push(mesh);
                model.meshes.len() - 1
            });
            let (mesh, first) = (&mut model.meshes[index], model.vertices.len() as u32);
            for face in solid.faces {
                mesh.faces
                    .push(Face { corners: mesh.corners.len()..mesh.corners.len() + face.len(), colour });
                mesh.corners.extend(face.iter().map(|corner| first + corner.point));
                mesh.corner_uvs.extend(face.iter().map(|corner| corner.uv.as_vec2()));
            }
            model.vertices.extend(solid.points);
        }
    }
    model.part_vertices = model.vertices.len() - written;
    if !model.vertex_colours.is_empty() {
        model.vertex_colours.resize(model.vertices.len(), Vec3::ONE);
    }
}

/// The part, and then any twin.
fn read_part(reader: &mut Reader, json: Json, look: &Mesh, uvs_from_top: bool) -> Option<Vec<Primitive>> {
    let [
        cuboid,
        cylinder,
        sphere,
        plane,
        at,
        rotation,
        taper,
        sides,
        colour,
        uv,
        bone,
        mirror,
        name,
        finish @ ..,
    ] = reader.fields(json, &PART)?;
    let is_count = |sides: f64| sides.fract() == 0.0 && (3.0..=MOST_SIDES.into()).contains(&sides);
    let count = sides.and_then(|json| reader.number_where(json, "a whole number from 3 to 64", is_count));
    let narrowing =
        taper.and_then(|json| match lengths(reader, json, &[1, 2], "one number or `[x, z]`", true)?[..] {
            [x, z] => Some(DVec2::new(x, z)),
            ref both => Some(DVec2::splat(both[0])),
        });
    for unused in [sides.filter(|_| cuboid.or(plane).is_some()), taper.filter(|_| plane.is_some())]
        .into_iter()
        .flatten()
    {
        reader
            .report
            .add_about(Finding::warning(Code::UnknownField, "is ignored on a part of this shape"), &unused);
    }
    let shapes = [cuboid, cylinder, sphere, plane];
    let solid = read_solid(
        reader,
        json,
        shapes,
        count.map_or(DEFAULT_SIDES, |count| count as u32),
        narrowing.unwrap_or(DVec2::ONE),
    );

    let [at, angles] =
        [at, rotation].map(|json| json.and_then(|json| reader.vector(json)).unwrap_or_default());
    let [left, first, right, last] =
        uv.and_then(|json| reader.numbers(json, "`[u0, v0, u1, v1]`")).unwrap_or([0.0, 0.0, 1.0, 1.0]);
    let (bottom, top) = if uvs_from_top { (1.0 - last, 1.0 - first) } else { (first, last) };
    let mesh = Mesh {
        name: reader.name(name),
        bone: bone.and_then(|json| reader.text(json)),
        finish: read_finish(reader, finish).or(look.finish),
        ..look.clone()
    };
    let (colour, has_twin) = (colour.and_then(|json| reader.colour(json)), reader.is_on(mirror));

    let (mut solid, turn) = (solid?, rotation_from_degrees(angles));
    solid.points.iter_mut().for_each(|point| *point = at + turn * *point);
    for corner in solid.faces.iter_mut().flatten() {
        corner.uv = DVec2::new(left, bottom) + corner.uv * DVec2::new(right - left, top - bottom);
    }
    let part = Primitive { solid, colour, mesh };
    let twin = has_twin.then(|| part.twin());
    Some([part].into_iter().chain(twin).collect())
}

fn read_solid(
    reader: &mut Reader,
    part: Json,
    shapes: [Option<Json>; 4],
    sides: u32,
    taper: DVec2,
) -> Option<Solid> {
    let mut size = |json, counts, shape, short: fn(&[f64]) -> [f64; 3]| {
        let given = lengths(reader, json, counts, shape, false)?;
        Some(DVec3::from(given[..].try_into().unwrap_or_else(|_| short(&given))))
    };
    match shapes {
        [Some(json), None, None, None] => {
            Some(Solid::cuboid(size(json, &[1, 3], "`[width, height, depth]`", |side| [side[0]; 3])?, taper))
        }
        [None, Some(json), None, None] => {
            let shape = "`[radius, height]` or `[width, height, depth]`";
            Some(Solid::cylinder(
                size(json, &[2, 3], shape, |pair| [2.0 * pair[0], pair[1], 2.0 * pair[0]])?,
                sides,
                taper,
            ))
        }
        [None, None, Some(json), None] => {
            let shape = "a radius or `[width, height, depth]`";
            Some(Solid::sphere(size(json, &[1, 3], shape, |radius| [2.0 * radius[0]; 3])?, sides, taper))
        }
        [None, None, None, Some(json)] => {
            Some(Solid::plane(size(json, &[1, 2], "`[width, depth]`", |sides| {
                [sides[0], 0.0, sides[sides.len() - 1]]
            })?))
        }
        _ => {
            let code = if shapes.iter().all(Option::is_none) { Code::MissingField } else { Code::BadValue };
            let finding =
                Finding::error(code, "must have just one of `box`, `cylinder`, `sphere` and `plane`");
            reader
                .report
                .add_about(finding.help(r#"write it like {"box": [1, 2, 1], "at": [0, 1, 0]}"#), &part);
            None
        }
    }
}

/// A list with one of these `counts` of numbers. A lone number needs no brackets.
fn lengths(
    reader: &mut Reader,
    json: Json,
    counts: &[usize],
    shape: &str,
    may_be_zero: bool,
) -> Option<Vec<f64>> {
    let items: Vec<_> = match json.kind() {
        Type::Array => json.items().collect(),
        Type::Object => return reader.refuse(json, Code::WrongType, shape),
        _ => vec![json],
    };
    if !counts.contains(&items.len()) {
        return reader.refuse(json, Code::WrongLength, shape);
    }
    let read = |item| if may_be_zero { reader.not_negative(Some(item)) } else { reader.positive(Some(item)) };
    items.into_iter().map(read).collect()
}
