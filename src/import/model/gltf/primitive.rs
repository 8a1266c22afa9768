//! One primitive of a mesh: its faces, its weights and its morph targets.

use glam::{DAffine3, DVec3};

use super::data::{Data, Numbers};
use super::dialect::Value;
use super::material::{Material, colour_from_linear};
use crate::base::diagnostic::{Code, Finding, quoted};
use crate::document::{Mesh, Morph};
use crate::import::ImportResult;
use crate::import::model::Importer;
use crate::import::model::merge::{Shape, Skin};

/// A mesh as one node shows it.
pub struct Instance<'a> {
    pub node: usize,
    pub name: String,
    pub joints: Option<&'a [(usize, DAffine3)]>,
    /// Each morph target's name and resting weight.
    pub morphs: Vec<(String, f64)>,
}

/// `None` if it has no faces.
pub fn read(
    json: Value,
    instance: &Instance,
    data: &Data,
    materials: &[Material],
    importer: &mut Importer,
) -> ImportResult<Option<Shape>> {
    let attributes = json.required("attributes")?;
    let Some(positions) = attributes.get("POSITION") else { return Ok(None) };
    let positions = data.read(positions, &["VEC3"], None, importer)?;
    let Some(mut triangles) = triangles(json, positions.count(), data, importer)? else {
        importer.warn_not_drawn(&instance.name);
        return Ok(None);
    };
    // Primitives often share one list of vertices, and each uses a few.
    let mut used = triangles.as_flattened().to_vec();
    used.sort_unstable();
    used.dedup();
    let mut renumbered = vec![0; positions.count()];
    used.iter().zip(0..).for_each(|(&vertex, number)| renumbered[vertex] = number);
    let attribute = |owner: Value, name: &str, types: &[&str], importer: &mut Importer| {
        owner
            .get(name)
            .map(|reference| data.read(reference, types, Some(positions.count()), importer))
            .transpose()
    };

    let default = Material::default();
    let material =
        json.get("material").map_or(Ok(&default), |index| Ok(&materials[index.index_in(materials)?]))?;
    let uvs = attribute(attributes, &format!("TEXCOORD_{}", material.uv_set), &["VEC2"], importer)?;
    let colours = attribute(attributes, "COLOR_0", &["VEC3", "VEC4"], importer)?;
    let alpha = |vertex: usize| {
        colours.as_ref().and_then(|colours| colours.at(vertex).get(3).copied()).unwrap_or(1.0)
    };
    triangles.retain(|corners| corners.iter().any(|&vertex| alpha(vertex) >= material.least_alpha));

    let mut mesh = Mesh { name: Some(instance.name.clone()), ..material.look.clone() };
    if mesh.texture.is_some() && uvs.is_none() {
        let message = format!(
            "{} has a texture but no `TEXCOORD_{}`, so it is drawn without",
            quoted(&instance.name),
            material.uv_set
        );
        importer.report.add(Finding::warning(Code::NoUvs, message), &attributes.json);
        mesh.texture = None;
    }
    let tint = material.tint.filter(|_| mesh.texture.is_some());
    for corners in triangles {
        mesh.corners.extend(corners.map(|vertex| renumbered[vertex]));
        mesh.corner_uvs.extend(uvs.iter().flat_map(|uvs| corners.map(|vertex| material.uv(uvs.at(vertex)))));
        mesh.close_face(tint);
    }

    let vector = |numbers: &Numbers, vertex: usize| DVec3::from_slice(numbers.at(vertex));
    let mut morphs = Vec::new();
    for (target, (name, weight)) in json.list("targets")?.into_iter().zip(instance.morphs.iter().cloned()) {
        let offsets = attribute(target, "POSITION", &["VEC3"], importer)?;
        let offsets =
            offsets.iter().flat_map(|offsets| (0..).zip(used.iter().map(|&vertex| vector(offsets, vertex))));
        morphs.push(Morph {
            name,
            weight,
            offsets: offsets.filter(|&(_, offset)| offset != DVec3::ZERO).collect(),
        });
    }

    let mut sets = Vec::new();
    while instance.joints.is_some()
        && let Some(joints) = attribute(attributes, &format!("JOINTS_{}", sets.len()), &["VEC4"], importer)?
    {
        let weights = attributes.required(&format!("WEIGHTS_{}", sets.len()))?;
        sets.push([joints, data.read(weights, &["VEC4"], Some(positions.count()), importer)?]);
    }
    let joints = instance.joints.filter(|_| !sets.is_empty());
    importer.spend(joints.map_or(0, |joints| 13 * joints.len()))?;
    Ok(Some(Shape {
        node: Some(instance.node),
        vertices: used.iter().map(|&vertex| vector(&positions, vertex)).collect(),
        colours: colours
            .iter()
            .flat_map(|colours| used.iter().map(|&vertex| colour_from_linear(colours.at(vertex))))
            .collect(),
        meshes: vec![mesh],
        skin: joints.map(|joints| skin(joints, &sets, &used, attributes)).transpose()?,
        morphs,
    }))
}

/// `None` for points and lines.
fn triangles(
    json: Value,
    vertices: usize,
    data: &Data,
    importer: &mut Importer,
) -> ImportResult<Option<Vec<[usize; 3]>>> {
    let indices: Vec<usize> = match json.get("indices") {
        None => (0..vertices).collect(),
        Some(reference) => {
            let indices = data.read(reference, &["SCALAR"], None, importer)?.values;
            if let Some(wrong) = indices.iter().find(|index| !(0.0..vertices as f64).contains(index)) {
                return Err(reference.error(format_args!("names vertex {wrong}, but there are {vertices}")));
            }
            indices.into_iter().map(|index| index as usize).collect()
        }
    };
    let runs = indices.windows(3);
    let triangles: Vec<_> = match json.count_or("mode", 4)? {
        0..=3 => return Ok(None),
        4 if indices.len().is_multiple_of(3) => indices.as_chunks().0.to_vec(),
        4 => {
            return Err(
                json.error(format_args!("has {} corners, which do not make whole triangles", indices.len()))
            );
        }
        5 => runs.enumerate().map(|(i, run)| [run[0], run[1 + i % 2], run[2 - i % 2]]).collect(),
        6 => runs.map(|run| [run[1], run[2], indices[0]]).collect(),
        _ => return json.required("mode")?.refuse("from 0 to 6"),
    };
    importer.spend(3 * triangles.len())?;
    Ok(Some(triangles))
}

/// `sets` holds the `JOINTS_n` and `WEIGHTS_n` of all the vertices, of which `used` are wanted.
fn skin(
    joints: &[(usize, DAffine3)],
    sets: &[[Numbers; 2]],
    used: &[usize],
    attributes: Value,
) -> ImportResult<Skin> {
    let mut skin = Skin { joints: joints.to_vec(), ..Skin::default() };
    for &vertex in used {
        let pairs =
            sets.iter().flat_map(|[joints, weights]| joints.at(vertex).iter().zip(weights.at(vertex)));
        for (&joint, &weight) in pairs.filter(|&(_, &weight)| weight > 0.0) {
            if !(0.0..joints.len() as f64).contains(&joint) {
                return Err(
                    attributes.error(format_args!("names joint {joint}, but its skin has {}", joints.len()))
                );
            }
            skin.pairs.push((joint as usize, weight));
        }
        skin.ends.push(skin.pairs.len());
    }
    Ok(skin)
}
