//! Gives a mesh of large faces, such as merged voxels, the vertices that it needs to bend without cracks.
//!
//! Whether an edge is split depends on the places of its ends alone, so the faces on its two sides agree.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap, HashSet};

use glam::{DVec3, Vec2};

use crate::base::aabb_tree::AabbTree;
use crate::base::diagnostic::Report;
use crate::base::math::Bounds;
use crate::compile::build::mesh::triangulate;
use crate::document::{Face, Mesh, Model};

/// A mesh with an edge over this share of its height cannot have been modelled to bend.
const COARSE: f64 = 0.25;
/// The share of the height to which edges are then halved.
const FINE: f64 = 0.05;
/// Edges are left longer where that would make many more triangles than this.
const TRIANGLES: f64 = 10_000.0;
/// A vertex is on an edge if it is within this share of the height from it.
const ON_EDGE: f64 = 1e-5;
/// The most cuts that are made, and the most boxes that are looked at for T-junctions: so many for any mesh, and so many
/// more for each of its triangles. Many long faces that overlap along one line would take the square of their number.
const MAX_CUTS: (usize, usize) = (30_000, 2);
const MAX_SEARCH_STEPS: (usize, usize) = (1_000_000, 1_000);

/// Splits the faces of `meshes` if they are coarse, unless that is too much work. `triangles` are theirs. New vertices
/// come after the others.
pub fn run(model: &mut Model, meshes: &[usize], triangles: &[[u32; 3]], report: &mut Report) {
    let edges = || {
        let ends = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        ends.map(|ends| ends.map(|vertex| model.vertices[vertex as usize]))
    };
    let Some(Bounds { min, max }) = Bounds::around(edges().flatten()) else { return };
    let height = max.y - min.y;
    if edges().all(|[a, b]| a.distance(b) <= COARSE * height) {
        return;
    }
    let extent: f64 = edges().map(|[a, b]| a.distance_squared(b)).sum();
    let allowed = |(base, each): (usize, usize)| base + each * triangles.len();
    let mut splitter = Splitter {
        junctions: AabbTree::new(ends_of_open_edges(edges), |&point| [point]),
        tolerance: ON_EDGE * height,
        longest: (FINE * height).max((extent / TRIANGLES).sqrt()),
        first_new: model.vertices.len() as u32,
        origins: Vec::new(),
        numbers: HashMap::new(),
        cuts_left: allowed(MAX_CUTS),
        steps_left: allowed(MAX_SEARCH_STEPS).into(),
    };
    let split: Option<Vec<_>> = meshes.iter().map(|&mesh| splitter.split_mesh(model, mesh, report)).collect();
    let Some(split) = split else { return model.vertices.truncate(splitter.first_new as usize) };
    for (&mesh, split) in meshes.iter().zip(split) {
        model.meshes[mesh] = split;
    }
    splitter.extend_colours_and_morphs(model);
}

fn key(point: DVec3) -> [u64; 3] {
    // Adding zero makes a negative zero positive.
    (point + 0.0).to_array().map(f64::to_bits)
}

/// An open edge has no face that runs back along it. Every T-junction is the end of one.
fn ends_of_open_edges<I: Iterator<Item = [DVec3; 2]>>(edges: impl Fn() -> I) -> Vec<DVec3> {
    let all: HashSet<_> = edges().map(|ends| ends.map(key)).collect();
    let open = edges().filter(|&[a, b]| !all.contains(&[key(b), key(a)]));
    let ends: BTreeMap<_, _> = open.flatten().map(|point| (key(point), point)).collect();
    ends.into_values().collect()
}

#[derive(Clone, Copy)]
struct Corner {
    vertex: u32,
    uv: Vec2,
}

/// A point on the edge that starts at one corner of a triangle.
struct Cut {
    corner: usize,
    position: DVec3,
}

struct Splitter {
    junctions: AabbTree<DVec3>,
    tolerance: f64,
    longest: f64,
    first_new: u32,
    /// For each new vertex, the ends of its edge, and how far along that it is.
    origins: Vec<([u32; 2], f64)>,
    /// The new vertices, by the lesser and the greater end of the edge that each split.
    numbers: HashMap<[u32; 2], u32>,
    cuts_left: usize,
    steps_left: Cell<usize>,
}

impl Splitter {
    /// `None` if the cuts or the steps run out.
    fn split_mesh(&mut self, model: &mut Model, mesh: usize, report: &mut Report) -> Option<Mesh> {
        let original = &model.meshes[mesh];
        let source = triangulate(model, original, false, report);
        let mut split =
            Mesh { corners: Vec::new(), corner_uvs: Vec::new(), faces: Vec::new(), ..original.clone() };
        for (vertices, surface) in source.triangles.iter().zip(&source.surfaces) {
            let whole = [0, 1, 2].map(|corner| Corner { vertex: vertices[corner], uv: surface.uvs[corner] });
            let joined = self.split(vec![whole], &mut model.vertices, Self::cut_at_junction)?;
            for triangle in self.split(joined, &mut model.vertices, Self::cut_longest_edge)? {
                let first = split.corners.len();
                split.corners.extend(triangle.map(|corner| corner.vertex));
                if !original.corner_uvs.is_empty() {
                    split.corner_uvs.extend(triangle.map(|corner| corner.uv));
                }
                let colour = original.faces[surface.face as usize].colour;
                split.faces.push(Face { corners: first..first + 3, colour });
            }
        }
        Some(split)
    }

    /// Splits each triangle in two until `find_cut` finds nothing.
    fn split(
        &mut self,
        mut pending: Vec<[Corner; 3]>,
        vertices: &mut Vec<DVec3>,
        find_cut: fn(&Self, [DVec3; 3]) -> Option<Cut>,
    ) -> Option<Vec<[Corner; 3]>> {
        let mut done = Vec::new();
        while let Some(mut triangle) = pending.pop() {
            let Some(cut) = find_cut(self, triangle.map(|corner| vertices[corner.vertex as usize])) else {
                done.push(triangle);
                continue;
            };
            self.cuts_left = self.cuts_left.checked_sub(1)?;
            triangle.rotate_left(cut.corner);
            let [a, b, c] = triangle;
            let [from, to] = [a, b].map(|end| vertices[end.vertex as usize]);
            let share = from.distance(cut.position) / from.distance(to);
            let ends = [a.vertex.min(b.vertex), a.vertex.max(b.vertex)];
            let vertex = *self.numbers.entry(ends).or_insert_with(|| {
                self.origins.push(([a.vertex, b.vertex], share));
                vertices.push(cut.position);
                vertices.len() as u32 - 1
            });
            let middle = Corner { vertex, uv: a.uv.lerp(b.uv, share as f32) };
            pending.extend([[middle, b, c], [a, middle, c]]);
        }
        (self.steps_left.get() > 0).then_some(done)
    }

    /// At a vertex of another face that lies within one of the edges. A sliver is left whole, as it would never be done.
    fn cut_at_junction(&self, triangle: [DVec3; 3]) -> Option<Cut> {
        let [a, b, c] = triangle;
        let perimeter = a.distance(b) + b.distance(c) + c.distance(a);
        if (b - a).cross(c - a).length() <= 4.0 * self.tolerance * perimeter {
            return None;
        }
        (0..3).find_map(|corner| {
            let position = self.junction_on(triangle[corner], triangle[(corner + 1) % 3])?;
            Some(Cut { corner, position })
        })
    }

    /// The one that is nearest the middle, whichever end is given first.
    fn junction_on(&self, from: DVec3, to: DVec3) -> Option<DVec3> {
        let gap = |point: DVec3| {
            let share = (point - from).dot(to - from) / from.distance_squared(to);
            point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
        };
        let near = self.junctions.search(|bounds| {
            self.steps_left.update(|steps| steps.saturating_sub(1));
            self.steps_left.get() > 0 && gap(bounds.centre()) <= bounds.radius() + self.tolerance
        });
        let is_within = |&point: &DVec3| {
            gap(point) <= self.tolerance
                && point.distance(from).min(point.distance(to)) > 4.0 * self.tolerance
        };
        let middle = from.midpoint(to);
        let order = |a: &DVec3, b: &DVec3| {
            a.distance(middle).total_cmp(&b.distance(middle)).then(key(*a).cmp(&key(*b)))
        };
        near.copied().filter(is_within).min_by(order)
    }

    fn cut_longest_edge(&self, triangle: [DVec3; 3]) -> Option<Cut> {
        let ends = |corner: usize| [triangle[corner], triangle[(corner + 1) % 3]];
        let length = |corner: usize| ends(corner)[0].distance(ends(corner)[1]);
        let corner = (0..3).max_by(|&a, &b| length(a).total_cmp(&length(b)))?;
        let [from, to] = ends(corner);
        let position = from.midpoint(to);
        // Far from the origin, floats may be too coarse to have a middle.
        (length(corner) > self.longest.max(1e-9 * position.abs().max_element()))
            .then_some(Cut { corner, position })
    }

    fn extend_colours_and_morphs(&self, model: &mut Model) {
        if !model.vertex_colours.is_empty() {
            for &(ends, share) in &self.origins {
                let [from, to] = ends.map(|end| model.vertex_colours[end as usize]);
                model.vertex_colours.push(from.lerp(to, share as f32));
            }
        }
        for morph in &mut model.morphs {
            let mut offsets: HashMap<_, _> = morph.offsets.iter().copied().collect();
            for (&(ends, share), vertex) in self.origins.iter().zip(self.first_new..) {
                let [from, to] = ends.map(|end| offsets.get(&end).copied().unwrap_or_default());
                let offset = from.lerp(to, share);
                if offset != DVec3::ZERO {
                    offsets.insert(vertex, offset);
                    morph.offsets.push((vertex, offset));
                }
            }
        }
    }
}
