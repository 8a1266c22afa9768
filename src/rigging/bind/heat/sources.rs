//! Which bones warm each point of a surface, and how strongly.
//!
//! Models are often many loose islands, so each island is judged by itself:
//!
//! - Only an island's faces hide a bone from it, so armour sees the limb that it covers.
//! - A bone inside another island counts as further off, so a box of a head is not pulled by the arms beneath it.
//! - An island around no bone, such as an eye, goes with the island that it is nearest.

use glam::DVec3;
use rayon::prelude::*;

use super::TIE;
use super::surface::{Island, Surface};
use crate::base::triangle_tree::TriangleTree;
use crate::rigging::BoneShape;

/// How strongly a bone heats the surface, against the spreading. The paper's `c` of 1 is softer than artists paint.
pub const STRENGTH: f64 = 10.0;
/// The least that rate times area sums to over an island. A speck then stays nearly rigid, and takes far fewer
/// iterations to solve.
const MIN_ISLAND_COUPLING: f64 = 0.1;
/// A bone that is inside another island counts as this many times as far.
pub const OTHER_ISLAND_PENALTY: f64 = 4.0;
/// Only this many of the nearest bones are tried for a line of sight.
const MAX_CANDIDATES: usize = 8;
/// A point on a bone counts as this share of the mesh's radius away from it.
const MIN_DISTANCE: f64 = 1e-4;
/// The shares of a bone's segment at which it is tested for being inside an island.
const PROBES: [f64; 3] = [0.3, 0.5, 0.7];

/// What warms one point.
#[derive(Clone, Default)]
pub struct HeatSource {
    /// The nearest bones that the point sees, which share it evenly. Empty if it sees none.
    pub shapes: Vec<usize>,
    /// The paper's `H`: [`STRENGTH`] over the square of the distance to them.
    pub rate: f64,
}

/// One entry for each of the surface's points. Some point of each island is warmed.
pub fn find(surface: &Surface, shapes: &[BoneShape]) -> Vec<HeatSource> {
    let islands = surface.islands();
    let trees: Vec<_> = islands
        .iter()
        .map(|island| TriangleTree::new(&surface.positions, island.triangles.clone()))
        .collect();
    let enclosed: Vec<_> = trees.par_iter().map(|tree| enclosed_shapes(tree, shapes)).collect();
    let mut is_enclosed = vec![false; shapes.len()];
    for &shape in enclosed.iter().flatten() {
        is_enclosed[shape] = true;
    }

    let mut sources = vec![HeatSource::default(); surface.positions.len()];
    for ((island, tree), enclosed_here) in islands.iter().zip(&trees).zip(&enclosed) {
        let outward = if island.is_inside_out(&surface.positions) { -1.0 } else { 1.0 };
        let search =
            IslandSearch { surface, shapes, island, enclosed_here, is_enclosed: &is_enclosed, outward };
        let mut found = search.sources(Some(tree));
        if found.iter().all(|source| source.shapes.is_empty()) {
            found = search.sources(None);
        }
        for (&point, source) in island.points.iter().zip(found) {
            sources[point] = source;
        }
    }

    copy_to_boneless_islands(surface, &islands, &enclosed, &is_enclosed, &mut sources);
    warm_specks(surface, &islands, &mut sources);
    sources
}

/// Raises the rates of each island that has any to [`MIN_ISLAND_COUPLING`].
pub fn warm_specks(surface: &Surface, islands: &[Island], sources: &mut [HeatSource]) {
    for island in islands {
        let coupling: f64 =
            island.points.iter().map(|&point| sources[point].rate * surface.areas[point]).sum();
        if coupling > 0.0 {
            for &point in &island.points {
                sources[point].rate *= (MIN_ISLAND_COUPLING / coupling).max(1.0);
            }
        }
    }
}

fn enclosed_shapes(island: &TriangleTree, shapes: &[BoneShape]) -> Vec<usize> {
    let is_inside = |shape: &BoneShape| {
        let mut probes =
            shape.segments.iter().flat_map(|&segment| PROBES.map(|share| shape.head + segment * share));
        probes.any(|probe| island.surrounds(probe))
    };
    (0..shapes.len()).filter(|&shape| is_inside(&shapes[shape])).collect()
}

/// Finds the nearest bones that the points of one island can see.
struct IslandSearch<'a> {
    surface: &'a Surface,
    shapes: &'a [BoneShape],
    island: &'a Island,
    /// The shapes that are inside this island.
    enclosed_here: &'a [usize],
    /// For each shape, whether it is inside any island.
    is_enclosed: &'a [bool],
    /// 1 if the island's normals point outward, or else -1.
    outward: f64,
}

/// One bone, from one point.
struct Candidate {
    shape: usize,
    /// From the point to the nearest point of the bone.
    offset: DVec3,
    /// The length of that, with its penalties.
    distance: f64,
}

impl IslandSearch<'_> {
    /// One entry for each of the island's points. Without `occluders`, every bone is in sight.
    fn sources(&self, occluders: Option<&TriangleTree>) -> Vec<HeatSource> {
        self.island.points.par_iter().with_min_len(256).map(|&point| self.source(point, occluders)).collect()
    }

    fn source(&self, point: usize, occluders: Option<&TriangleTree>) -> HeatSource {
        let position = self.surface.positions[point];
        let mut candidates: Vec<_> =
            (0..self.shapes.len()).map(|shape| self.candidate(point, shape)).collect();
        candidates.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        let mut visible = candidates
            .iter()
            .take(MAX_CANDIDATES)
            .filter(|candidate| occluders.is_none_or(|tree| !tree.blocks(position, candidate.offset)));

        let Some(nearest) = visible.next() else { return HeatSource::default() };
        let tied = visible.take_while(|candidate| candidate.distance <= TIE * nearest.distance);
        let shapes = [nearest].into_iter().chain(tied).map(|candidate| candidate.shape).collect();
        let distance = nearest.distance.max(MIN_DISTANCE * self.surface.radius);
        HeatSource { shapes, rate: STRENGTH / (distance * distance) }
    }

    fn candidate(&self, point: usize, shape: usize) -> Candidate {
        let offset = self.shapes[shape].offset_from(self.surface.positions[point]);
        // From 1 for a bone straight under the surface, to 3 for one out in front of it.
        let facing_penalty = 2.0 + self.outward * offset.normalize_or_zero().dot(self.surface.normals[point]);
        let is_elsewhere =
            self.is_enclosed[shape] && !self.enclosed_here.is_empty() && !self.enclosed_here.contains(&shape);
        let island_penalty = if is_elsewhere { OTHER_ISLAND_PENALTY } else { 1.0 };
        Candidate { shape, offset, distance: offset.length() * facing_penalty * island_penalty }
    }
}

/// Gives each point of an island that encloses no bone the source of the nearest point of an island that does.
///
/// A point keeps a bone that is inside no island, such as that of a flat cape, since the bone can only be meant for it.
fn copy_to_boneless_islands(
    surface: &Surface,
    islands: &[Island],
    enclosed: &[Vec<usize>],
    is_enclosed: &[bool],
    sources: &mut [HeatSource],
) {
    let mut warm_triangles = Vec::new();
    let mut boneless = Vec::new();
    for (island, shapes) in islands.iter().zip(enclosed) {
        if shapes.is_empty() {
            boneless.push(island);
        } else {
            warm_triangles
                .extend(island.triangles.iter().filter(|corners| !sources[corners[0]].shapes.is_empty()));
        }
    }
    let hosts = TriangleTree::new(&surface.positions, warm_triangles);
    for &point in boneless.iter().flat_map(|island| &island.points) {
        if sources[point].shapes.iter().all(|&shape| is_enclosed[shape])
            && let Some(host) = hosts.nearest_corner(surface.positions[point])
            && !sources[host].shapes.is_empty()
        {
            sources[point] = sources[host].clone();
        }
    }
}
