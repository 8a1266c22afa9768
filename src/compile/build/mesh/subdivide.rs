//! Splits large triangles, to limit how far affine textures warp on them.
//!
//! Whether an edge is split depends on that edge alone, so two triangles that share one agree, and no cracks open.

use std::collections::{HashMap, HashSet};

use glam::{DVec3, Vec3};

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
        let Some((edge, position)) =
            edge_to_split(corners.map(|corner| source.vertices[corner as usize].0), longest)
        else {
            source.triangles.push(corners);
            source.surfaces.push(surface);
            continue;
        };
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

/// About how many triangles [`split`] leaves of a model that is drawn at this scale, with each face taken as a fan.
/// It makes none of them, and stops counting once it has passed `most`.
pub fn count_after_split(model: &Model, scale: f64, most: usize) -> usize {
    if model.lines.is_some() {
        return model.triangle_count();
    }
    let longest = longest_edge(model, &model.vertices, scale);
    let morphed: HashSet<_> =
        model.morphs.iter().flat_map(|morph| &morph.offsets).map(|&(vertex, _)| vertex).collect();
    let mut known = HashMap::new();
    let mut count = 0;
    for mesh in &model.meshes {
        let is_whole = mesh.corners.iter().any(|vertex| morphed.contains(vertex));
        for face in &mesh.faces {
            let corners = &mesh.corners[face.corners.clone()];
            for pair in corners[1..].windows(2) {
                let triangle =
                    [corners[0], pair[0], pair[1]].map(|vertex| model.vertices[vertex as usize].as_vec3());
                count += if is_whole { 1 } else { pieces(triangle, longest, &mut known) };
            }
            if count > most {
                return count;
            }
        }
    }
    count
}

/// `known` has the answers so far, by each triangle's rounded edge lengths. Halving gives the same few shapes again and
/// again, so a face that makes thousands of triangles takes some dozens of steps.
fn pieces(mut triangle: [Vec3; 3], longest: f32, known: &mut HashMap<[u32; 3], usize>) -> usize {
    const ROUNDED_BITS: u32 = 10;
    let Some((edge, middle)) = edge_to_split(triangle, longest) else { return 1 };
    triangle.rotate_left(edge);
    let [a, b, c] = triangle;
    let shape = [a.distance(b), b.distance(c), c.distance(a)].map(|length| length.to_bits() >> ROUNDED_BITS);
    if let Some(&count) = known.get(&shape) {
        return count;
    }
    let count = pieces([middle, b, c], longest, known) + pieces([a, middle, c], longest, known);
    known.insert(shape, count);
    count
}

/// The longest edge, by the corner that it starts from, and its middle. `None` if it is short enough.
fn edge_to_split(triangle: [Vec3; 3], longest: f32) -> Option<(usize, Vec3)> {
    let at = |corner: usize| triangle[corner % 3];
    let (edge, length) =
        (0..3).map(|edge| (edge, at(edge).distance(at(edge + 1)))).max_by(|a, b| a.1.total_cmp(&b.1))?;
    let middle = at(edge).midpoint(at(edge + 1));
    // Far from the origin, floats may be too coarse to have a middle.
    if length <= longest.max(1e-4 * middle.abs().max_element()) { None } else { Some((edge, middle)) }
}
