//! The primitives of a glTF mesh. Each becomes a shape, with its faces, its weights and its morph targets.

use glam::DVec3;

use super::accessors::{Accessors, ElementType, Elements, VEC2, VEC3, VEC4};
use super::attributes::{Attributes, has_faces};
use super::dialect::Value;
use super::draco::DracoPrimitive;
use super::material::{Material, colour_from_linear};
use super::morph_targets;
use super::vertex_alpha::{self, AlphaGroup};
use crate::base::diagnostic::{Code, Finding, quoted};
use crate::document::{Mesh, Morph};
use crate::import::ImportResult;
use crate::import::model::Importer;
use crate::import::model::graph::{Shape, Skin, SkinJoint};

/// A mesh as one node shows it.
pub struct MeshInstance<'a> {
    node: usize,
    pub name: String,
    pub primitives: Vec<Value<'a>>,
    pub joints: Option<&'a [SkinJoint]>,
    /// Without their offsets, which each primitive gives.
    pub morphs: Vec<Morph>,
}

impl<'a> MeshInstance<'a> {
    /// `None` if the node has no mesh.
    pub fn read(
        index: usize,
        node: Value,
        meshes: &[Value<'a>],
        skins: &'a [Vec<SkinJoint>],
        accessors: &Accessors,
    ) -> ImportResult<Option<Self>> {
        let Some(reference) = node.get("mesh") else { return Ok(None) };
        let mesh_index = reference.index_in(meshes)?;
        let mesh = meshes[mesh_index];
        let primitives = mesh.list("primitives")?;
        let name = node.name().or(mesh.name()).unwrap_or_else(|| format!("mesh{mesh_index}"));
        let joints = node.get("skin").map(|skin| skin.entry_in(skins)).transpose()?.map(Vec::as_slice);
        let morphs = morph_targets::read_defaults(node, mesh, &primitives, accessors)?;
        Ok(Some(Self { node: index, name, primitives, joints, morphs }))
    }
}

/// `None` if the primitive has no faces.
pub fn read(
    primitive: Value,
    instance: &MeshInstance,
    accessors: &Accessors,
    materials: &[Material],
    importer: &mut Importer,
) -> ImportResult<Option<Shape>> {
    let attributes = primitive.required("attributes")?;
    let Some(positions) = attributes.get("POSITION") else {
        importer
            .leave_out("these meshes have a primitive without positions, which is not drawn", &instance.name);
        return Ok(None);
    };
    if !has_faces(primitive)? {
        importer.warn_not_drawn(&instance.name);
        return Ok(None);
    }
    let draco = DracoPrimitive::read(primitive, positions, accessors, importer)?;
    let source = Attributes { accessors, written: attributes, draco };
    let positions = source.read("POSITION", &[VEC3], None, importer)?;
    let triangles = source.read_triangles(primitive, positions.count(), importer)?;
    let vertices = Vertices::new(positions.count(), &triangles, source);

    let material = match primitive.get("material") {
        Some(index) => index.entry_in(materials)?,
        None => &Material::default(),
    };
    let uv_attribute = format!("TEXCOORD_{}", material.uv_set);
    let uvs = vertices.morphed_attribute(primitive, &uv_attribute, &[VEC2], instance, importer)?;
    let colours = if material.is_toon {
        None
    } else {
        vertices.morphed_attribute(primitive, "COLOR_0", &[VEC3, VEC4], instance, importer)?
    };

    let mut template = Mesh { name: Some(instance.name.clone()), ..material.template.clone() };
    if template.texture.is_some() && uvs.is_none() {
        let name = quoted(&instance.name);
        let message = format!("{name} has a texture but no `{uv_attribute}`, so it is drawn without");
        importer.report.add(Finding::warning(Code::NoUvs, message), &attributes);
        template.texture = None;
    }
    let groups = vertex_alpha::group(triangles, colours.as_ref(), material, &instance.name, importer);
    let meshes =
        groups.iter().map(|group| vertices.mesh(template.clone(), group, material, uvs.as_ref())).collect();

    let morphs = vertices.read_morphs(primitive, &instance.morphs, importer)?;
    let skin = match instance.joints {
        Some(joints) => vertices.read_skin(joints, &instance.name, importer)?,
        None => None,
    };
    Ok(Some(Shape {
        node: Some(instance.node),
        carrier: None,
        vertices: vertices.used_of(&positions).map(DVec3::from_slice).collect(),
        colours: match colours {
            Some(colours) if !material.only_glows => {
                vertices.used_of(&colours).map(colour_from_linear).collect()
            }
            _ => Vec::new(),
        },
        meshes,
        skin,
        morphs,
    }))
}

/// The vertices of one primitive. Primitives often share one list, and each uses a few.
struct Vertices<'r, 'a> {
    attributes: Attributes<'r, 'a>,
    /// The file's index of each that is used, in order.
    used: Vec<usize>,
    /// For each of the file's, its index in `used`.
    new_indices: Vec<u32>,
}

impl<'r, 'a> Vertices<'r, 'a> {
    fn new(count: usize, triangles: &[[usize; 3]], attributes: Attributes<'r, 'a>) -> Self {
        let mut used = triangles.as_flattened().to_vec();
        used.sort_unstable();
        used.dedup();
        let mut new_indices = vec![0; count];
        for (new_index, &vertex) in (0..).zip(&used) {
            new_indices[vertex] = new_index;
        }
        Self { attributes, used, new_indices }
    }

    /// An attribute that must be there. It has an element for each of the file's vertices.
    fn read(&self, name: &str, types: &[ElementType], importer: &mut Importer) -> ImportResult<Elements> {
        self.attributes.read(name, types, Some(self.new_indices.len()), importer)
    }

    /// As `read`, for an attribute that may be left out.
    fn attribute(
        &self,
        name: &str,
        types: &[ElementType],
        importer: &mut Importer,
    ) -> ImportResult<Option<Elements>> {
        self.attributes.written.get(name).map(|_| self.read(name, types, importer)).transpose()
    }

    /// What a morph target adds to an attribute. Draco never holds these.
    fn offsets(
        &self,
        target: Value,
        name: &str,
        types: &[ElementType],
        importer: &mut Importer,
    ) -> ImportResult<Option<Elements>> {
        let Some(reference) = target.get(name) else { return Ok(None) };
        self.attributes.accessors.read(reference, types, Some(self.new_indices.len()), importer).map(Some)
    }

    /// As `attribute`, with the morph targets added at their resting weights. Only positions follow a weight that changes.
    fn morphed_attribute(
        &self,
        primitive: Value,
        name: &str,
        types: &[ElementType],
        instance: &MeshInstance,
        importer: &mut Importer,
    ) -> ImportResult<Option<Elements>> {
        let Some(mut elements) = self.attribute(name, types, importer)? else {
            return Ok(None);
        };
        for (target, morph) in primitive.list("targets")?.into_iter().zip(&instance.morphs) {
            if let Some(offsets) = self.offsets(target, name, types, importer)?
                && offsets.numbers.iter().any(|&offset| offset != 0.0)
            {
                elements.add(&offsets, morph.weight);
                importer.leave_out(
                    "these morphs change UVs or colours, which stay as they are at rest",
                    &morph.name,
                );
            }
        }
        Ok(Some(elements))
    }

    /// Gives the group's faces and opacity to `mesh`, which has none.
    fn mesh(&self, mut mesh: Mesh, group: &AlphaGroup, material: &Material, uvs: Option<&Elements>) -> Mesh {
        if group.alpha < 1.0 {
            mesh.material.opacity = Some(mesh.material.opacity.unwrap_or(1.0) * group.alpha);
        }
        let tint = if mesh.texture.is_some() { material.tint } else { None };
        for corners in &group.triangles {
            mesh.corners.extend(corners.map(|vertex| self.new_indices[vertex]));
            if let Some(uvs) = uvs {
                mesh.corner_uvs.extend(corners.map(|vertex| material.uv(uvs.at(vertex))));
            }
            mesh.close_face(tint);
        }
        mesh
    }

    fn used_of<'e>(&self, elements: &'e Elements) -> impl Iterator<Item = &'e [f64]> {
        self.used.iter().map(|&vertex| elements.at(vertex))
    }

    /// `defaults` has each target without its offsets.
    fn read_morphs(
        &self,
        primitive: Value,
        defaults: &[Morph],
        importer: &mut Importer,
    ) -> ImportResult<Vec<Morph>> {
        let mut morphs = Vec::new();
        for (target, mut morph) in primitive.list("targets")?.into_iter().zip(defaults.iter().cloned()) {
            if let Some(offsets) = self.offsets(target, "POSITION", &[VEC3], importer)? {
                let offsets = (0..).zip(self.used_of(&offsets).map(DVec3::from_slice));
                morph.offsets = offsets.filter(|&(_, offset)| offset != DVec3::ZERO).collect();
            }
            morphs.push(morph);
        }
        Ok(morphs)
    }

    /// `None` if the primitive has no weights.
    fn read_skin(
        &self,
        joints: &[SkinJoint],
        mesh_name: &str,
        importer: &mut Importer,
    ) -> ImportResult<Option<Skin>> {
        // Each set gives four joints and their weights to each vertex.
        let mut sets = Vec::new();
        while let Some(indices) = self.attribute(&format!("JOINTS_{}", sets.len()), &[VEC4], importer)? {
            let weights = self.read(&format!("WEIGHTS_{}", sets.len()), &[VEC4], importer)?;
            sets.push((indices, weights));
        }
        if !sets.iter().flat_map(|(_, weights)| &weights.numbers).any(|&weight| weight > 0.0) {
            return Ok(None);
        }
        let joint_count = joints.len();
        importer.spend(13 * joint_count)?;
        let mut skin = Skin { joints: joints.to_vec(), ..Skin::default() };
        for &vertex in &self.used {
            let start = skin.pairs.len();
            let pairs =
                sets.iter().flat_map(|(indices, weights)| indices.at(vertex).iter().zip(weights.at(vertex)));
            for (&joint, &weight) in pairs.filter(|&(_, &weight)| weight > 0.0) {
                if !(0.0..joint_count as f64).contains(&joint) {
                    return Err(self
                        .attributes
                        .written
                        .error(format_args!("names joint {joint}, but its skin has {joint_count}")));
                }
                skin.pairs.push((joint as usize, weight));
            }
            if skin.pairs.len() == start {
                importer.leave_out(
                    "these meshes have vertices without weights, which follow their first joint",
                    mesh_name,
                );
                let first_joint = sets[0].0.at(vertex)[0] as usize;
                if first_joint < joint_count {
                    skin.pairs.push((first_joint, 1.0));
                }
            }
            skin.ends.push(skin.pairs.len());
        }
        Ok(Some(skin))
    }
}
