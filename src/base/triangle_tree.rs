//! Finds the triangles of a mesh that lie between, around or near points. Queries are in the space of the mesh.

use std::borrow::Cow;

use glam::DVec3;

use super::aabb_tree::AabbTree;
use super::math::Bounds;

/// Rounding must not let a segment slip between two triangles that share an edge, or miss a flat box.
const TOLERANCE: f64 = 1e-9;

/// Where a segment crosses a triangle.
#[derive(Clone, Copy)]
pub struct Hit {
    /// The fraction of the segment that comes before the hit, from 0 to 1.
    pub fraction: f64,
    /// Whether the segment meets the side from which the corners run anticlockwise.
    pub is_front: bool,
}

pub struct TriangleTree<'a> {
    points: Cow<'a, [DVec3]>,
    /// Each triangle's corners, as indices of `points`.
    triangles: AabbTree<[usize; 3]>,
}

impl<'a> TriangleTree<'a> {
    pub fn new(points: impl Into<Cow<'a, [DVec3]>>, triangles: Vec<[usize; 3]>) -> Self {
        let points = points.into();
        Self { triangles: AabbTree::new(triangles, |corners| corners.map(|corner| points[corner])), points }
    }

    /// Whether the segment from `start` to `start + delta` crosses a triangle, other than at its very ends.
    pub fn blocks(&self, start: DVec3, delta: DVec3) -> bool {
        const END_MARGIN: f64 = 1e-4;
        self.hits(start, delta).any(|hit| (END_MARGIN..1.0 - END_MARGIN).contains(&hit.fraction))
    }

    /// Where the segment from `start` to `start + delta` crosses triangles, in no order.
    pub fn hits(&self, start: DVec3, delta: DVec3) -> impl Iterator<Item = Hit> {
        let reciprocal = delta.map(|step| 1.0 / if step == 0.0 { 1e-100 } else { step });
        let is_crossed = move |bounds: Bounds| {
            let at_min = (bounds.min - start) * reciprocal;
            let at_max = (bounds.max - start) * reciprocal;
            let entry = at_min.min(at_max).max_element().max(0.0);
            let exit = at_min.max(at_max).min_element().min(1.0);
            entry <= exit + TOLERANCE
        };
        self.triangles
            .search(is_crossed)
            .filter_map(move |corners| intersect(corners.map(|corner| self.points[corner]), start, delta))
    }

    /// The corners of each triangle whose box overlaps `bounds`, in no order.
    pub fn near(&self, bounds: Bounds) -> impl Iterator<Item = [DVec3; 3]> {
        let leaves = self.triangles.search(move |other| other.overlaps(bounds));
        let triangles = leaves.map(|corners| corners.map(|corner| self.points[corner]));
        triangles.filter(move |&corners| Bounds::around(corners).is_some_and(|other| other.overlaps(bounds)))
    }

    /// Whether most directions from `point` meet a triangle, which holds inside an open sleeve too.
    pub fn surrounds(&self, point: DVec3) -> bool {
        /// Out of 8 diagonals and 6 axes.
        const MIN_BLOCKED: usize = 10;
        let Some(bounds) = self.triangles.bounds() else { return false };
        if !bounds.contains(point) {
            return false;
        }
        let diagonals = Bounds { min: DVec3::NEG_ONE, max: DVec3::ONE }.corners();
        let directions = diagonals.chain(DVec3::AXES).chain(DVec3::AXES.map(|axis| -axis));
        // A little over the box's diagonal reaches outside it from anywhere within.
        let blocked = directions.filter(|&direction| self.blocks(point, direction * 2.1 * bounds.radius()));
        blocked.count() >= MIN_BLOCKED
    }

    /// The index of the triangles' nearest corner to `point`. `None` if there are no triangles.
    pub fn nearest_corner(&self, point: DVec3) -> Option<usize> {
        let mut nearest = None;
        let mut least = f64::INFINITY;
        self.triangles.visit_nearest(point, |corners| {
            for &corner in corners {
                let distance_squared = point.distance_squared(self.points[corner]);
                if distance_squared < least {
                    nearest = Some(corner);
                    least = distance_squared;
                }
            }
            least
        });
        nearest
    }
}

/// Möller and Trumbore, "Fast, Minimum Storage Ray/Triangle Intersection", 1997.
fn intersect([a, b, c]: [DVec3; 3], start: DVec3, delta: DVec3) -> Option<Hit> {
    let edge_b = b - a;
    let edge_c = c - a;
    let from_a = start - a;
    let p = delta.cross(edge_c);
    let q = from_a.cross(edge_b);
    // If the segment is parallel to the triangle this is infinite, and the tests below fail.
    let inverse_determinant = 1.0 / edge_b.dot(p);
    let u = from_a.dot(p) * inverse_determinant;
    let v = delta.dot(q) * inverse_determinant;
    let fraction = edge_c.dot(q) * inverse_determinant;
    let is_hit =
        u >= -TOLERANCE && v >= -TOLERANCE && u + v <= 1.0 + TOLERANCE && (0.0..=1.0).contains(&fraction);
    is_hit.then_some(Hit { fraction, is_front: inverse_determinant > 0.0 })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One triangle that faces +Z at each of z = 0, 1, ... 19.
    fn stack() -> TriangleTree<'static> {
        let corners = |z: u8| [DVec3::ZERO, DVec3::X, DVec3::Y].map(|corner| corner.with_z(z.into()));
        let points: Vec<_> = (0..20).flat_map(corners).collect();
        TriangleTree::new(points, (0..20).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect())
    }

    #[test]
    fn a_segment_hits_only_the_triangles_between_its_ends() {
        let tree = stack();
        let start = DVec3::new(0.25, 0.25, 10.5);
        let mut hits: Vec<_> =
            tree.hits(start, DVec3::Z * -2.0).map(|hit| (hit.fraction, hit.is_front)).collect();
        hits.sort_by(|a, b| a.0.total_cmp(&b.0));
        assert_eq!(hits, [(0.25, true), (0.75, true)]);
        assert_eq!(Vec::from_iter(tree.hits(start, DVec3::Z).map(|hit| hit.is_front)), [false]);
        assert!(tree.blocks(start, DVec3::Z));
        assert!(!tree.blocks(start, DVec3::Z * 0.5), "it ends on a triangle");
        assert!(!tree.blocks(start.with_z(10.0), DVec3::X), "it lies in a triangle's plane");
    }

    #[test]
    fn the_nearest_corner_is_found_in_any_leaf() {
        let tree = stack();
        for z in 0..20_u8 {
            assert_eq!(
                tree.nearest_corner(DVec3::new(2.0, 0.0, f64::from(z) + 0.4)),
                Some(3 * usize::from(z) + 1)
            );
        }
        assert_eq!(TriangleTree::new(Vec::new(), Vec::new()).nearest_corner(DVec3::ZERO), None);
    }
}
