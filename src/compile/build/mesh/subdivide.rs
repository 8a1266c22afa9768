//! Splits large triangles, to limit how far affine textures warp on them.
//!
//! Whether an edge is split depends on that edge alone, so two triangles that share one agree, and no cracks open.

use std::collections::HashMap;

use glam::DVec3;

use crate::anim::Influences;
use crate::document::Model;
use crate::draw::{MeshSource, Surface};

/// In metres. A vast model gets longer edges, to stay near this many triangles.
const LONGEST_EDGE: f64 = 1.01;
const TRIANGLES: f64 = 20_000.0;
/// A stretched model may have this many times as many.
const STRETCH_ALLOWED: f64 = 10.0;

/// In model space, for a model that is drawn at this scale. `at_rest` is its vertices with any bind pose undone.
pub fn longest_edge(model: &Model, at_rest: &[DVec3], scale: f64) -> f32 {
    let written = extent_squared(model, &model.vertices);
    // A mesh with no bind pose of its own is split at rest, where another mesh's bind pose may have stretched it.
    let stretched = extent_squared(model, at_rest) / STRETCH_ALLOWED;
    let extent = written.max(stretched);
    (LONGEST_EDGE / scale).max((3.0 * extent / TRIANGLES).sqrt()) as f32
}

/// A measure of the model's area: the squared distances from each face's first corner to its others.
fn extent_squared(model: &Model, vertices: &[DVec3]) -> f64 {
    let faces = model
        .meshes
        .iter()
        .flat_map(|mesh| mesh.faces.iter().map(|face| &mesh.corners[face.corners.clone()]));
    let of_face = |corners: &[u32]| {
        let first = vertices[corners[0] as usize];
        corners.iter().map(|&corner| vertices[corner as usize].distance_squared(first)).sum::<f64>()
    };
    faces.map(of_face).sum()
}

/// New vertices come after the others. A mesh with morphs is left whole.
pub fn split(source: &mut MeshSource, longest: f32) {
    if !source.morphs.is_empty() {
        return;
    }
    let mut pending: Vec<_> = source.triangles.drain(..).zip(source.surfaces.drain(..)).rev().collect();
    let mut middles = HashMap::new();
    while let Some((mut corners, mut surface)) = pending.pop() {
        let at = |corner: usize| source.vertices[corners[corner % 3] as usize].0;
        let (edge, length) = (0..3)
            .map(|edge| (edge, at(edge).distance(at(edge + 1))))
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap_or_default();
        let position = at(edge).midpoint(at(edge + 1));
        // Far from the origin, floats may be too coarse to have a middle.
        if length <= longest.max(1e-4 * position.abs().max_element()) {
            source.triangles.push(corners);
            source.surfaces.push(surface);
            continue;
        }
        corners.rotate_left(edge);
        surface.uvs.rotate_left(edge);
        let [a, b, c] = corners;
        let [p, q, r] = surface.uvs;
        let middle = *middles.entry((a.min(b), a.max(b))).or_insert_with(|| {
            let [a, b] = [a, b].map(|end| end as usize);
            let mut pairs = source.vertices[a].1.pairs().chain(source.vertices[b].1.pairs()).collect();
            source.vertices.push((position, Influences::new(&mut pairs).unwrap_or(Influences::RIGID)));
            if !source.colours.is_empty() {
                source.colours.push(source.colours[a].midpoint(source.colours[b]));
            }
            source.vertices.len() as u32 - 1
        });
        pending.push(([middle, b, c], Surface { uvs: [p.midpoint(q), q, r], ..surface }));
        pending.push(([a, middle, c], Surface { uvs: [p, p.midpoint(q), r], ..surface }));
    }
}
