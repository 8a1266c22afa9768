//! Gives the figure a head that can talk and blink.

use std::mem;

use glam::DVec3;

use super::{FIGURE_WITH_FACE, read};
use crate::document::{Face, Mesh, Model, Skeleton, Weights};

/// The head, neck and collar. Each of its meshes names its bone.
const HEAD_JSON: &str = include_str!("../../../builtin/face.json");
/// The new head takes the place of each face that reaches above this height.
const COLLAR_HEIGHT: f64 = 1.5;

pub fn replace_head(figure: &mut Model, skeleton: &mut Skeleton) -> Option<()> {
    let mut head: Model = read(FIGURE_WITH_FACE, HEAD_JSON)?;
    let mut body = below_collar(figure.meshes.first()?, &figure.vertices);
    let weights = &mut skeleton.weights.as_mut()?.value;
    drop_unused_vertices(&mut body, &mut figure.vertices, weights);
    let first = u32::try_from(figure.vertices.len()).ok()?;
    for corner in head.meshes.iter_mut().flat_map(|mesh| &mut mesh.corners) {
        *corner += first;
    }
    for (vertex, _) in head.morphs.iter_mut().flat_map(|morph| &mut morph.offsets) {
        *vertex += first;
    }
    figure.meshes = [body].into_iter().chain(head.meshes).collect();
    figure.morphs = head.morphs;
    figure.vertices.extend(head.vertices);

    let head_bone = weights.names.iter().position(|name| name.value == "head")?;
    while weights.ends.len() < figure.vertices.len() {
        weights.pairs.push((head_bone, 1.0));
        weights.ends.push(weights.pairs.len());
    }
    Some(())
}

/// `pose --vertices` would still list those of the old head.
fn drop_unused_vertices(body: &mut Mesh, vertices: &mut Vec<DVec3>, weights: &mut Weights) {
    let mut used = body.corners.clone();
    used.sort_unstable();
    used.dedup();
    for corner in &mut body.corners {
        *corner = used.partition_point(|vertex| vertex < corner) as u32;
    }
    *vertices = used.iter().map(|&vertex| vertices[vertex as usize]).collect();
    let (pairs, ends) = (mem::take(&mut weights.pairs), mem::take(&mut weights.ends));
    for vertex in used.into_iter().map(|vertex| vertex as usize) {
        let start = vertex.checked_sub(1).map_or(0, |before| ends[before]);
        weights.pairs.extend(&pairs[start..ends[vertex]]);
        weights.ends.push(weights.pairs.len());
    }
}

fn below_collar(whole: &Mesh, vertices: &[DVec3]) -> Mesh {
    let mut body =
        Mesh { corners: Vec::new(), corner_uvs: Vec::new(), faces: Vec::new(), place: None, ..whole.clone() };
    for face in &whole.faces {
        let corners = &whole.corners[face.corners.clone()];
        if corners.iter().all(|&corner| vertices[corner as usize].y < COLLAR_HEIGHT) {
            let start = body.corners.len();
            body.corners.extend(corners);
            body.corner_uvs.extend(&whole.corner_uvs[face.corners.clone()]);
            body.faces.push(Face { corners: start..body.corners.len(), colour: face.colour });
        }
    }
    body
}
