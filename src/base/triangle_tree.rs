//! Asks what of some triangles lies between, around or near points.

use std::borrow::Cow;

use glam::DVec3;

use super::aabb_tree::AabbTree;
use super::math::Bounds;

#[derive(Clone, Copy)]
pub struct Hit {
    /// The share of the line that comes before it.
    pub along: f64,
    pub is_front: bool,
}

pub struct TriangleTree<'a> {
    points: Cow<'a, [DVec3]>,
    triangles: AabbTree<[usize; 3]>,
}

impl<'a> TriangleTree<'a> {
    pub fn new(points: impl Into<Cow<'a, [DVec3]>>, triangles: Vec<[usize; 3]>) -> Self {
        let points = points.into();
        Self { triangles: AabbTree::new(triangles, |corners| corners.map(|corner| points[corner])), points }
    }

    /// Whether the line from `start` along `way` crosses a triangle, other than at its very ends.
    pub fn blocks(&self, start: DVec3, way: DVec3) -> bool {
        const MARGIN: f64 = 1e-4;
        self.hits(start, way).any(|hit| (MARGIN..1.0 - MARGIN).contains(&hit.along))
    }

    /// Where the line from `start` along `way` crosses triangles, in no order.
    pub fn hits(&self, start: DVec3, way: DVec3) -> impl Iterator<Item = Hit> {
        let inverse = way.map(|step| 1.0 / if step == 0.0 { 1e-100 } else { step });
        let is_crossed = move |bounds: Bounds| {
            let (a, b) = ((bounds.min - start) * inverse, (bounds.max - start) * inverse);
            a.min(b).max_element().max(0.0) <= a.max(b).min_element().min(1.0) + 1e-9
        };
        self.triangles
            .search(is_crossed)
            .filter_map(move |corners| crossing(corners.map(|corner| self.points[corner]), start, way))
    }

    /// Whether most ways out from `point` meet a triangle, which holds inside an open sleeve too.
    pub fn surrounds(&self, point: DVec3) -> bool {
        let Some(all) = self.triangles.bounds().filter(|all| all.contains(point)) else {
            return false;
        };
        let diagonals = Bounds { min: DVec3::NEG_ONE, max: DVec3::ONE }.corners();
        let ways = diagonals.chain(DVec3::AXES).chain(DVec3::AXES.map(|axis| -axis));
        ways.filter(|&way| self.blocks(point, way * 2.1 * all.radius())).count() >= 10
    }

    pub fn nearest_corner(&self, point: DVec3) -> Option<usize> {
        let (mut nearest, mut least) = (None, f64::INFINITY);
        self.triangles.close_in(point, |corners| {
            for &corner in corners {
                if point.distance_squared(self.points[corner]) < least {
                    (nearest, least) = (Some(corner), point.distance_squared(self.points[corner]));
                }
            }
            least
        });
        nearest
    }
}

/// Möller and Trumbore, "Fast, Minimum Storage Ray/Triangle Intersection", 1997.
fn crossing([a, b, c]: [DVec3; 3], start: DVec3, way: DVec3) -> Option<Hit> {
    let (first, second, from_a) = (b - a, c - a, start - a);
    let (across, up) = (way.cross(second), from_a.cross(first));
    let scale = 1.0 / first.dot(across);
    let (u, v, along) = (from_a.dot(across) * scale, way.dot(up) * scale, second.dot(up) * scale);
    (u >= -1e-9 && v >= -1e-9 && u + v <= 1.0 + 1e-9 && (0.0..=1.0).contains(&along))
        .then_some(Hit { along, is_front: scale > 0.0 })
}
