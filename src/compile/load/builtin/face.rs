//! Gives the figure a head that can talk and blink.

use glam::DVec3;

use super::{FIGURE_WITH_FACE, read};
use crate::document::{Face, Mesh, Model, Skeleton};

/// The head, neck and collar. Each of its meshes names its bone.
const HEAD_JSON: &str = include_str!("../../../builtin/face.json");
/// The new head takes the place of each face that reaches above this height.
const COLLAR_HEIGHT: f64 = 1.5;

pub fn replace_head(figure: &mut Model, skeleton: &mut Skeleton) -> Option<()> {
    let mut head: Model = read(FIGURE_WITH_FACE, HEAD_JSON)?;
    let first = u32::try_from(figure.vertices.len()).ok()?;
    for corner in head.meshes.iter_mut().flat_map(|mesh| &mut mesh.corners) {
        *corner += first;
    }
    for (vertex, _) in head.morphs.iter_mut().flat_map(|morph| &mut morph.offsets) {
        *vertex += first;
    }
    let body = below_collar(figure.meshes.first()?, &figure.vertices);
    figure.meshes = [body].into_iter().chain(head.meshes).collect();
    figure.morphs = head.morphs;
    figure.vertices.extend(head.vertices);

    let weights = &mut skeleton.weights.as_mut()?.value;
    let head_bone = weights.names.iter().position(|name| name.value == "head")?;
    while weights.ends.len() < figure.vertices.len() {
        weights.pairs.push((head_bone, 1.0));
        weights.ends.push(weights.pairs.len());
    }
    Some(())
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
