//! `EXT_mesh_gpu_instancing`: a node's mesh, repeated in many places.

use std::mem;
use std::ops::Range;

use glam::{DAffine3, DQuat, DVec3};

use super::accessors::{Accessors, Elements, VEC3, VEC4};
use super::dialect::Value;
use crate::base::math::Transform;
use crate::document::{Face, Mesh};
use crate::import::ImportResult;
use crate::import::model::Importer;
use crate::import::model::graph::{Shape, normalize_or_identity};

/// The copies of one node's mesh.
pub struct Instances {
    /// Which of the graph's shapes are the mesh's.
    pub shapes: Range<usize>,
    /// From the mesh's space to the node's, for each copy.
    pub placements: Vec<DAffine3>,
}

/// `None` if the node has its mesh just once.
pub fn read_placements(
    node: Value,
    accessors: &Accessors,
    importer: &mut Importer,
) -> ImportResult<Option<Vec<DAffine3>>> {
    let Some(attributes) =
        node.extension("EXT_mesh_gpu_instancing").and_then(|extension| extension.get("attributes"))
    else {
        return Ok(None);
    };
    let mut count = None;
    let mut lists = [None, None, None];
    for (list, (name, element_type)) in
        lists.iter_mut().zip([("TRANSLATION", VEC3), ("ROTATION", VEC4), ("SCALE", VEC3)])
    {
        if let Some(reference) = attributes.get(name) {
            let elements = accessors.read(reference, &[element_type], count, importer)?;
            count = Some(elements.count());
            *list = Some(elements);
        }
    }
    if attributes.get("_COLOR_0").is_some() {
        importer.leave_out("these attributes of instances are not used", "_COLOR_0");
    }
    let Some(count) = count else { return Ok(None) };
    importer.spend(12 * count)?;
    let [translations, rotations, scales] = lists;
    let placement = |index: usize| {
        let vector = |list: &Elements| DVec3::from_slice(list.at(index));
        let rotation = |list: &Elements| normalize_or_identity(DQuat::from_slice(list.at(index)));
        Transform {
            translation: translations.as_ref().map_or(DVec3::ZERO, vector),
            rotation: rotations.as_ref().map_or(DQuat::IDENTITY, rotation),
            scale: scales.as_ref().map_or(DVec3::ONE, vector),
        }
        .matrix()
    };
    Ok(Some((0..count).map(placement).collect()))
}

/// Puts the copies into the shapes, once all of them together are known to be within the limits.
pub fn repeat_all(all: &[Instances], shapes: &mut [Shape], importer: &mut Importer) -> ImportResult<()> {
    let total = |size_of: fn(&Shape) -> usize| {
        let of_instances = |instances: &Instances| {
            let size: usize = shapes[instances.shapes.clone()].iter().map(size_of).sum();
            size.saturating_mul(instances.placements.len())
        };
        all.iter().map(of_instances).fold(0, usize::saturating_add)
    };
    importer.admit_triangles(total(|shape| shape.meshes.iter().map(|mesh| mesh.faces.len()).sum()))?;
    importer.spend(total(number_count))?;
    for instances in all {
        for shape in &mut shapes[instances.shapes.clone()] {
            repeat(shape, &instances.placements);
        }
    }
    Ok(())
}

/// What one copy is charged. A vertex also gets weights and a place at rest.
fn number_count(shape: &Shape) -> usize {
    let of_meshes: usize =
        shape.meshes.iter().map(|mesh| 1 + 2 * mesh.corners.len() + 2 * mesh.corner_uvs.len()).sum();
    let of_morphs: usize = shape.morphs.iter().map(|morph| 1 + 4 * morph.offsets.len()).sum();
    8 * shape.vertices.len() + 3 * shape.colours.len() + of_meshes + of_morphs
}

fn repeat(shape: &mut Shape, placements: &[DAffine3]) {
    let vertices = mem::take(&mut shape.vertices);
    // Each copy's placement, and its first vertex.
    let copies =
        || placements.iter().enumerate().map(|(copy, placement)| (placement, (copy * vertices.len()) as u32));
    for placement in placements {
        shape.vertices.extend(vertices.iter().map(|&vertex| placement.transform_point3(vertex)));
    }
    shape.colours = shape.colours.repeat(placements.len());
    for morph in &mut shape.morphs {
        let offsets = mem::take(&mut morph.offsets);
        for (placement, first) in copies() {
            morph.offsets.extend(
                offsets.iter().map(|&(vertex, offset)| (first + vertex, placement.transform_vector3(offset))),
            );
        }
    }
    for mesh in &mut shape.meshes {
        let plain = mem::take(mesh);
        let mut mirrored = plain.clone();
        mirrored.reverse_winding();
        *mesh = Mesh { corners: Vec::new(), corner_uvs: Vec::new(), faces: Vec::new(), ..plain.clone() };
        for (placement, first) in copies() {
            append(mesh, if placement.matrix3.determinant() < 0.0 { &mirrored } else { &plain }, first);
        }
    }
}

fn append(mesh: &mut Mesh, copy: &Mesh, first_vertex: u32) {
    let first_corner = mesh.corners.len();
    let moved = |face: &Face| Face {
        corners: first_corner + face.corners.start..first_corner + face.corners.end,
        colour: face.colour,
    };
    mesh.faces.extend(copy.faces.iter().map(moved));
    mesh.corners.extend(copy.corners.iter().map(|corner| first_vertex + corner));
    mesh.corner_uvs.extend(&copy.corner_uvs);
}
