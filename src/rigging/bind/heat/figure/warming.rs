//! Finds the bone that warms each point of the islands that have bones inside them.

use glam::DVec3;
use rayon::prelude::*;

use super::super::sources::{HeatSource, OTHER_ISLAND_PENALTY, STRENGTH};
use super::super::surface::{Island, Surface};
use super::Figure;
use crate::base::ids::BoneId;
use crate::base::triangle_tree::TriangleTree;
use crate::rigging::BoneShape;

/// The shares of a bone's length at which it is tested for being inside an island. The first is within a short sleeve.
const PROBES: [f64; 4] = [0.15, 0.4, 0.6, 0.85];
/// A bone straight out in front of the surface counts as this many times as far as one straight under it. That keeps an
/// arm from taking the side of the trunk that it lies against.
const FRONT_PENALTY: f64 = 9.0;
/// A bone counts as this many times as far from skin that is plainly on another part of the body.
const PART_PENALTY: f64 = 3.0;
/// An arm's bones count as further off from skin that is over this many times the arm's radius away.
const ARM_REACH: f64 = 1.5;
/// Only this many of the nearest bones are tried for a line of sight.
const MAX_CANDIDATES: usize = 6;
/// No bone heats more strongly than one that is this share of the mesh's radius away. The skull is heated so.
const MIN_DISTANCE: f64 = 0.02;

/// A source for each of the surface's points, and for each island, whether it has bones.
pub fn find(surface: &Surface, islands: &[Island], figure: &Figure) -> (Vec<HeatSource>, Vec<bool>) {
    let tree = |island: &Island| TriangleTree::new(&surface.positions, island.triangles.clone());
    let trees: Vec<_> = islands.par_iter().map(tree).collect();
    let shapes_by_island = shapes_by_island(surface, &trees, &figure.shapes);
    let arm_reach = ARM_REACH * arm_radius(surface, &trees, figure);

    let mut sources = vec![HeatSource::default(); surface.positions.len()];
    for ((island, tree), own_shapes) in islands.iter().zip(&trees).zip(&shapes_by_island) {
        if own_shapes.is_empty() {
            continue;
        }
        let outward = if island.is_inside_out(&surface.positions) { -1.0 } else { 1.0 };
        let search = Search { surface, figure, penalties: penalties(figure, own_shapes), outward, arm_reach };
        let mut found = search.sources(island, Some(tree));
        if found.iter().all(|source| source.shapes.is_empty()) {
            found = search.sources(island, None);
        }
        for (&point, source) in island.points.iter().zip(found) {
            sources[point] = source;
        }
    }
    (sources, shapes_by_island.iter().map(|shapes| !shapes.is_empty()).collect())
}

/// The point at this share of the bone's length. The first segment of the hips and of the chest is along the spine.
fn along(shape: &BoneShape, share: f64) -> DVec3 {
    shape.head + shape.segments[0] * share
}

/// The bones that are inside each island. One that is inside none, as in a flat figure, goes to the nearest.
fn shapes_by_island(surface: &Surface, islands: &[TriangleTree], shapes: &[BoneShape]) -> Vec<Vec<usize>> {
    let enclosed = |island: &TriangleTree| {
        let is_inside =
            |&shape: &usize| PROBES.iter().any(|&share| island.surrounds(along(&shapes[shape], share)));
        Vec::from_iter((0..shapes.len()).filter(is_inside))
    };
    let mut by_island: Vec<_> = islands.par_iter().map(enclosed).collect();
    for (index, shape) in shapes.iter().enumerate() {
        if !by_island.iter().flatten().any(|&inside| inside == index)
            && let Some((island, _)) = nearest_island(surface, islands, along(shape, 0.5))
        {
            by_island[island].push(index);
        }
    }
    by_island
}

/// Its index, and the distance to its nearest point.
fn nearest_island(surface: &Surface, islands: &[TriangleTree], point: DVec3) -> Option<(usize, f64)> {
    let distance = |(index, island): (usize, &TriangleTree)| {
        Some((index, surface.positions[island.nearest_corner(point)?].distance(point)))
    };
    islands.iter().enumerate().filter_map(distance).min_by(|a, b| a.1.total_cmp(&b.1))
}

/// The furthest that the skin is from the middle of any bone of an arm.
fn arm_radius(surface: &Surface, islands: &[TriangleTree], figure: &Figure) -> f64 {
    let in_arms = (0..figure.shapes.len()).filter(|&shape| figure.arm_of(shape).is_some());
    let skin =
        in_arms.filter_map(|shape| nearest_island(surface, islands, along(&figure.shapes[shape], 0.5)));
    skin.map(|(_, distance)| distance).fold(MIN_DISTANCE * surface.radius, f64::max)
}

/// The shapes that may warm an island, each with how many times as far it counts. A glove is warmed by its hand, and at
/// the cuff by the forearm, but never by the thigh that it hangs beside.
fn penalties(figure: &Figure, own_shapes: &[usize]) -> Vec<(usize, f64)> {
    let penalty = |shape: usize| {
        if own_shapes.contains(&shape) {
            return Some((shape, 1.0));
        }
        own_shapes
            .iter()
            .any(|&own| figure.share_a_joint(own, shape))
            .then_some((shape, OTHER_ISLAND_PENALTY))
    };
    (0..figure.shapes.len()).filter_map(penalty).collect()
}

/// Finds the nearest bone that each point of one island can see.
struct Search<'a> {
    surface: &'a Surface,
    figure: &'a Figure<'a>,
    penalties: Vec<(usize, f64)>,
    /// 1 if the island's normals point outward, or else -1.
    outward: f64,
    /// In model space.
    arm_reach: f64,
}

impl Search<'_> {
    /// One entry for each of the island's points. Without `occluders`, every bone is in sight.
    fn sources(&self, island: &Island, occluders: Option<&TriangleTree>) -> Vec<HeatSource> {
        island.points.par_iter().with_min_len(256).map(|&point| self.source(point, occluders)).collect()
    }

    fn source(&self, point: usize, occluders: Option<&TriangleTree>) -> HeatSource {
        let position = self.surface.positions[point];
        let normal = self.surface.normals[point] * self.outward;
        let candidate = |&(shape, island_penalty): &(usize, f64)| {
            let offset = self.figure.shapes[shape].offset_from(position);
            let penalty = facing_penalty(offset, normal) * self.body_part_penalty(shape, position, offset);
            (offset.length() * island_penalty * penalty, shape, offset)
        };
        let mut candidates: Vec<_> = self.penalties.iter().map(candidate).collect();
        candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
        let is_in_sight = |offset: DVec3| occluders.is_none_or(|tree| !tree.blocks(position, offset));
        let nearest = candidates.into_iter().take(MAX_CANDIDATES).find(|&(_, _, offset)| is_in_sight(offset));
        let Some((_, shape, offset)) = nearest else { return HeatSource::default() };
        let least = MIN_DISTANCE * self.surface.radius;
        let distance = if self.figure.is_skull(shape, position) { least } else { offset.length().max(least) };
        HeatSource { shapes: vec![shape], rate: STRENGTH / (distance * distance) }
    }

    /// Keeps the limbs from taking a stout trunk, and the neck from taking a big head.
    fn body_part_penalty(&self, shape: usize, position: DVec3, offset: DVec3) -> f64 {
        let Figure { skeleton, head, legs, .. } = self.figure;
        let bone = BoneId(shape);
        let is_above = |joint: BoneId| position.y > skeleton.head(joint).y;
        if self.figure.arm_of(shape).is_some() {
            (offset.length_squared() / (self.arm_reach * self.arm_reach)).clamp(1.0, PART_PENALTY)
        } else if legs.contains(&bone) && is_above(bone) || bone != *head && is_above(*head) {
            PART_PENALTY
        } else {
            1.0
        }
    }
}

/// 1 for a bone straight under the surface, 2 for one beside it, and [`FRONT_PENALTY`] for one straight in front.
fn facing_penalty(offset: DVec3, normal: DVec3) -> f64 {
    let cosine = offset.normalize_or_zero().dot(normal);
    2.0 + cosine * if cosine > 0.0 { FRONT_PENALTY - 2.0 } else { 1.0 }
}
