//! A tree of boxes around triangles, for asking what lies between, around or near points.

use std::borrow::Cow;

use glam::DVec3;

use crate::math::Bounds;

const LEAF_TRIANGLES: usize = 4;

/// Its first child, if it has children, follows it.
struct Node {
    bounds: Bounds,
    /// Empty unless it is a leaf.
    triangles: std::ops::Range<usize>,
    /// The first node that is not inside this one.
    after: usize,
}

#[derive(Clone, Copy)]
pub struct Hit {
    /// The share of the line that comes before it.
    pub along: f64,
    pub is_front: bool,
}

pub struct TriangleTree<'a> {
    points: Cow<'a, [DVec3]>,
    triangles: Vec<[usize; 3]>,
    nodes: Vec<Node>,
}

impl<'a> TriangleTree<'a> {
    pub fn new(points: impl Into<Cow<'a, [DVec3]>>, triangles: Vec<[usize; 3]>) -> Self {
        let mut tree = Self { points: points.into(), triangles, nodes: Vec::new() };
        tree.split(0..tree.triangles.len());
        tree
    }

    fn split(&mut self, range: std::ops::Range<usize>) {
        let (own, index) = (&mut self.triangles[range.clone()], self.nodes.len());
        let Some(bounds) = Bounds::around(own.as_flattened().iter().map(|&corner| self.points[corner]))
        else {
            return;
        };
        let is_leaf = own.len() <= LEAF_TRIANGLES;
        self.nodes.push(Node { bounds, triangles: if is_leaf { range.clone() } else { 0..0 }, after: 0 });
        if !is_leaf {
            let (axis, half) = ((bounds.max - bounds.min).max_position(), own.len() / 2);
            let along =
                |corners: &[usize; 3]| corners.iter().map(|&corner| self.points[corner][axis]).sum::<f64>();
            own.select_nth_unstable_by(half, |a, b| along(a).total_cmp(&along(b)));
            self.split(range.start..range.start + half);
            self.split(range.start + half..range.end);
        }
        self.nodes[index].after = self.nodes.len();
    }

    /// The triangles of the leaves that `enters` accepts all the way down.
    fn search(&self, enters: impl Fn(Bounds) -> bool) -> impl Iterator<Item = &[usize; 3]> {
        let mut next = 0;
        let leaves = std::iter::from_fn(move || {
            let node = self.nodes.get(next)?;
            let is_entered = enters(node.bounds);
            next = if is_entered { next + 1 } else { node.after };
            Some(&self.triangles[if is_entered { node.triangles.clone() } else { 0..0 }])
        });
        leaves.flatten()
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
        self.search(is_crossed)
            .filter_map(move |corners| crossing(corners.map(|corner| self.points[corner]), start, way))
    }

    /// Whether most ways out from `point` meet a triangle, which holds inside an open sleeve too.
    pub fn surrounds(&self, point: DVec3) -> bool {
        let Some(root) = self.nodes.first().filter(|root| root.bounds.contains(point)) else {
            return false;
        };
        let diagonals = Bounds { min: DVec3::NEG_ONE, max: DVec3::ONE }.corners();
        let ways = diagonals.chain(DVec3::AXES).chain(DVec3::AXES.map(|axis| -axis));
        ways.filter(|&way| self.blocks(point, way * 2.1 * root.bounds.radius())).count() >= 10
    }

    pub fn nearest_corner(&self, point: DVec3) -> Option<usize> {
        let (mut nearest, mut least, mut ahead) =
            (None, f64::INFINITY, Vec::from_iter(self.nodes.first().map(|_| 0)));
        let gap = |node: usize| {
            point.distance_squared(point.clamp(self.nodes[node].bounds.min, self.nodes[node].bounds.max))
        };
        while let Some(node) = ahead.pop() {
            if gap(node) >= least {
                continue;
            }
            let triangles = &self.triangles[self.nodes[node].triangles.clone()];
            if triangles.is_empty() {
                // The nearer child is searched first, so that the other can be passed over.
                let (a, b) = (node + 1, self.nodes[node + 1].after);
                ahead.extend(if gap(a) < gap(b) { [b, a] } else { [a, b] });
            }
            for &corner in triangles.as_flattened() {
                if point.distance_squared(self.points[corner]) < least {
                    (nearest, least) = (Some(corner), point.distance_squared(self.points[corner]));
                }
            }
        }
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
