//! A model's `parts`, and the vertices and faces that they make.

mod shapes;
mod sizes;

use std::collections::HashMap;
use std::sync::Arc;

use by_address::ByAddress;
use glam::{DMat3, DVec2, DVec3};

use self::shapes::{Geometry, sphere_bands};
use self::sizes::{BoxSize, CylinderSize, PlaneSize, SphereSize, Taper};
use super::field::*;
use super::material::{Flipbook, ModelFlipbook};
use super::skeleton::mirrored_name;
use super::{Face, Mesh, Model};
use crate::base::diagnostic::{Code, Finding};
use crate::base::limits;
use crate::base::math::{mirrored, rotation_from_degrees};
use crate::draw::BlendMode;
use crate::json::{Json, Located, writer};
use crate::scene::{MaterialOverride, Solidity};

record! {
    /// A part is a ready-made shape in a model. It has just one of `box`, `cylinder`, `sphere` and `plane`.
    pub struct Primitive as "part" {
        /// Makes the part a box of this size. One number makes a cube.
        "box" => cuboid: Option<BoxSize>,
        /// Makes the part a cylinder of this size, which stands along Y. One number is its radius, and half its height.
        "cylinder" => cylinder: Option<CylinderSize>,
        /// Makes the part a sphere of this radius, or an ellipsoid of this size.
        "sphere" => sphere: Option<SphereSize>,
        /// Makes the part a flat rectangle of this size, which faces up. One number makes a square.
        "plane" => plane: Option<PlaneSize>,
        /// Where the part's centre is, in model space.
        "at" => centre: DVec3 = DVec3::ZERO,
        /// The part's rotation around its centre, in degrees about X, Y and Z.
        "rotation" => rotation: DVec3 = DVec3::ZERO,
        /// The size of the part's top divided by that of its bottom. 0 makes a point.
        "taper" => taper: Taper = DVec2::ONE,
        /// The number of sides around a cylinder or a sphere.
        "sides" => sides: Whole<3, 64> = 8,
        /// The colour of the part's faces, which any texture multiplies. The default is the model's.
        "color" => colour: Option<Colour>,
        /// The rectangle of the texture that goes on each face, or around a round shape with its middle in front.
        "uv" => uv: UvRectangle = [0.0, 0.0, 1.0, 1.0],
        /// The bone that carries the whole part. The default is the nearest bones.
        "bone" => bone: Option<Located<String>>,
        /// A bone that carries the part, which then runs from the bone's head to its `tail` or its first child. That sets the
        /// part's height, or a plane's depth, and `at` is then an offset.
        "along" => along: Option<Located<String>>,
        /// Adds the part's twin across X, with left and right swapped in its `bone` and its `name`.
        "mirror" => has_twin: bool = false,
        /// The name by which `hide` and `only` refer to the part.
        "name" => name: Option<Name>,
        /// Shows one cell of the actor's or prop's `texture` at a time. The default is the model's.
        "flipbook" => flipbook: Option<ModelFlipbook>,
        material: Group<MaterialOverride>,
    }
}

const SHAPE_KEYS: [&str; 4] = ["box", "cylinder", "sphere", "plane"];

pub struct UvRectangle;

impl Value for UvRectangle {
    type Output = [f64; 4];

    fn shape() -> Shape {
        Shape::ANY_NUMBER.times(4).titled("[u0, v0, u1, v1]")
    }

    fn read(reader: &mut Reader, json: Json) -> Option<[f64; 4]> {
        reader.numbers(json, "`[u0, v0, u1, v1]`")
    }

    fn write(rectangle: &[f64; 4]) -> Option<String> {
        Some(writer::numbers(*rectangle))
    }
}

/// Gives the two ends of the bone of a name, in model space, if it has them.
pub type BoneEnds<'a> = dyn FnMut(&Located<String>) -> Option<[DVec3; 2]> + 'a;

/// A model's parts as they are written. A few bytes make thousands of faces, so those are counted before they are made.
pub struct Parts {
    primitives: Vec<Primitive>,
    /// Has the model's surface.
    template: Mesh,
    uvs_from_top: bool,
    pub triangle_count: usize,
}

impl Parts {
    pub fn read(reader: &mut Reader, list: Json, template: Mesh, uvs_from_top: bool) -> Option<Self> {
        let mut parts = Self { primitives: Vec::new(), template, uvs_from_top, triangle_count: 0 };
        for json in reader.list(list)? {
            let Some(primitive) = read_primitive(reader, json) else { continue };
            parts.triangle_count += primitive.triangle_count();
            if parts.triangle_count > limits::TRIANGLES {
                let finding =
                    Finding::error(Code::Limit, "takes the model over the limit of 20 million triangles");
                reader.report.add_for_field(finding.help("use fewer parts, or fewer `sides`"), &json);
                return None;
            }
            parts.primitives.push(primitive);
        }
        Some(parts)
    }

    pub fn has_any_along_bones(&self) -> bool {
        self.primitives.iter().any(|primitive| primitive.along.is_some())
    }

    /// Makes their vertices and faces, after those that the model has.
    pub fn append_to(&self, model: &mut Model, ends_of: &mut BoneEnds) {
        let written_vertices = model.vertices.len();
        let mut mesh_indices = HashMap::new();
        for primitive in &self.primitives {
            for part in primitive.build(&self.template, self.uvs_from_top, ends_of) {
                part.append_to(model, &mut mesh_indices);
            }
        }
        model.part_vertices = model.vertices.len() - written_vertices;
        if !model.vertex_colours.is_empty() {
            model.vertex_colours.resize(model.vertices.len(), Colour::ONE);
        }
    }
}

/// Reads one part, with the rules about which fields go together.
fn read_primitive(reader: &mut Reader, json: Json) -> Option<Primitive> {
    let mut members = reader.members(json, Primitive::form())?;
    let mut ignored = Vec::new();
    if members.has("plane") {
        ignored = vec!["sides", "taper"];
    } else if members.has("box") {
        ignored = vec!["sides"];
    }
    let shape_count = SHAPE_KEYS.iter().filter(|key| members.has(key)).count();
    if shape_count != 1 {
        let code = if shape_count == 0 { Code::MissingField } else { Code::BadValue };
        let finding = Finding::error(code, "must have just one of `box`, `cylinder`, `sphere` and `plane`");
        reader
            .report
            .add_for_field(finding.help(r#"write it like {"box": [1, 2, 1], "at": [0, 1, 0]}"#), &json);
        for key in SHAPE_KEYS {
            members.remove(key);
        }
    }
    let primitive = reader.record(&members);
    for json in ignored.iter().filter_map(|key| members.get(key)) {
        reader
            .report
            .add_for_field(Finding::warning(Code::UnknownField, "is ignored on a part of this shape"), &json);
    }
    primitive
}

impl Primitive {
    /// With any twin. A part that tapers to a point or a ridge has fewer.
    fn triangle_count(&self) -> usize {
        let count = if self.cuboid.is_some() {
            12
        } else if self.cylinder.is_some() {
            4 * (self.sides - 1)
        } else if self.sphere.is_some() {
            2 * self.sides * (sphere_bands(self.sides) - 1)
        } else {
            2
        };
        count as usize * if self.has_twin { 2 } else { 1 }
    }

    /// The part and then any twin, or nothing if it has no shape.
    fn build(&self, template: &Mesh, uvs_from_top: bool, ends_of: &mut BoneEnds) -> Vec<BuiltPart> {
        let Some(mut geometry) = self.centred_geometry() else { return Vec::new() };
        let rotation = rotation_from_degrees(self.rotation);
        let ends = self.along.as_ref().and_then(ends_of);
        for point in &mut geometry.points {
            *point = self.centre + ends.map_or(rotation * *point, |ends| self.between(ends, *point));
        }
        let [left, v0, right, v1] = self.uv;
        let (bottom, top) = if uvs_from_top { (1.0 - v1, 1.0 - v0) } else { (v0, v1) };
        for corner in geometry.faces.iter_mut().flatten() {
            corner.uv = DVec2::new(left, bottom) + corner.uv * DVec2::new(right - left, top - bottom);
        }
        let mesh = Mesh {
            name: self.name.clone(),
            bone: self.bone.as_ref().or(self.along.as_ref()).cloned(),
            flipbook: self.flipbook.as_ref().or(template.flipbook.as_ref()).cloned(),
            material: self.material.or(template.material),
            ..template.clone()
        };
        let mut parts = vec![BuiltPart { geometry, colour: self.colour, mesh }];
        if self.has_twin {
            parts.push(parts[0].twin());
        }
        parts
    }

    /// Where a point of the centred shape goes, if that runs between two others. Its width stays as near to X as it can.
    fn between(&self, [start, end]: [DVec3; 2], point: DVec3) -> DVec3 {
        let upright = match (self.plane, self.cuboid.or(self.cylinder).or(self.sphere)) {
            (Some(size), _) => DVec3::new(point.x, point.z / size.z * start.distance(end), 0.0),
            (_, size) => point.with_y(point.y / size.map_or(1.0, |size| size.y) * start.distance(end)),
        };
        let up = (end - start).normalize();
        let right = DVec3::X.reject_from_normalized(up).try_normalize().unwrap_or(up.cross(DVec3::Z));
        start.midpoint(end)
            + DMat3::from_cols(right, up, right.cross(up)) * (rotation_from_degrees(self.rotation) * upright)
    }

    fn centred_geometry(&self) -> Option<Geometry> {
        if let Some(size) = self.cuboid {
            Some(Geometry::cuboid(size, self.taper))
        } else if let Some(size) = self.cylinder {
            Some(Geometry::cylinder(size, self.sides, self.taper))
        } else if let Some(size) = self.sphere {
            Some(Geometry::sphere(size, self.sides, self.taper))
        } else {
            self.plane.map(Geometry::plane)
        }
    }
}

struct BuiltPart {
    /// In model space, with UVs in the texture.
    geometry: Geometry,
    colour: Option<Colour>,
    /// Without faces.
    mesh: Mesh,
}

/// What parts must have in common to share a mesh. Each mesh is a draw, so those that can do.
#[derive(PartialEq, Eq, Hash)]
struct MeshKey {
    name: Option<String>,
    bone: Option<String>,
    unlit: Option<bool>,
    opacity_bits: Option<u32>,
    smooth: Option<bool>,
    solid: Option<Solidity>,
    blend: Option<BlendMode>,
    scroll_bits: Option<[u32; 2]>,
    casts_shadow: Option<bool>,
    flipbook: Option<ByAddress<Arc<Flipbook>>>,
}

impl MeshKey {
    fn of(mesh: &Mesh) -> Self {
        let MaterialOverride { unlit, opacity, smooth, solid, blend, scroll, casts_shadow } = mesh.material;
        let bone = mesh.bone.as_ref().map(|bone| bone.value.clone());
        let (opacity_bits, flipbook) = (opacity.map(f32::to_bits), mesh.flipbook.clone().map(ByAddress));
        let scroll_bits = scroll.map(|scroll| scroll.to_array().map(f32::to_bits));
        Self {
            name: mesh.name.clone(),
            bone,
            unlit,
            opacity_bits,
            smooth,
            solid,
            blend,
            scroll_bits,
            casts_shadow,
            flipbook,
        }
    }
}

impl BuiltPart {
    fn twin(&self) -> Self {
        let mut geometry = self.geometry.clone();
        for point in &mut geometry.points {
            *point = mirrored(*point);
        }
        // The first corner stays first, so that a bent face splits the same way.
        for face in &mut geometry.faces {
            face[1..].reverse();
        }
        let name = self.mesh.name.as_deref().map(mirrored_name);
        let bone = self.mesh.bone.as_ref().map(|bone| bone.place.of(mirrored_name(&bone.value)));
        Self { geometry, colour: self.colour, mesh: Mesh { name, bone, ..self.mesh.clone() } }
    }

    fn append_to(self, model: &mut Model, mesh_indices: &mut HashMap<MeshKey, usize>) {
        let index = *mesh_indices.entry(MeshKey::of(&self.mesh)).or_insert(model.meshes.len());
        if index == model.meshes.len() {
            model.meshes.push(self.mesh);
        }
        let mesh = &mut model.meshes[index];
        let first_vertex = model.vertices.len() as u32;
        for face in self.geometry.faces {
            mesh.faces.push(Face {
                corners: mesh.corners.len()..mesh.corners.len() + face.len(),
                colour: self.colour,
            });
            mesh.corners.extend(face.iter().map(|corner| first_vertex + corner.point));
            mesh.corner_uvs.extend(face.iter().map(|corner| corner.uv.as_vec2()));
        }
        model.vertices.extend(self.geometry.points);
    }
}
