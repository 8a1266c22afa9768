//! A tree of boxes around things, for finding the few that are near a point or a line.

use std::ops::Range;

use glam::DVec3;

use super::math::Bounds;

const LEAF_ITEMS: usize = 4;

/// Its first child, if it has children, follows it.
struct Node {
    bounds: Bounds,
    /// Empty unless it is a leaf.
    items: Range<usize>,
    /// The first node that is not inside this one.
    after: usize,
}

pub struct AabbTree<T> {
    items: Vec<T>,
    nodes: Vec<Node>,
}

impl<T> AabbTree<T> {
    /// `points` gives some whose box is the item's.
    pub fn new<const N: usize>(items: Vec<T>, points: impl Fn(&T) -> [DVec3; N]) -> Self {
        let mut tree = Self { items, nodes: Vec::new() };
        tree.split(0..tree.items.len(), &points);
        tree
    }

    fn split<const N: usize>(&mut self, range: Range<usize>, points: &impl Fn(&T) -> [DVec3; N]) {
        let (own, index) = (&mut self.items[range.clone()], self.nodes.len());
        let Some(bounds) = Bounds::around(own.iter().flat_map(points)) else { return };
        let is_leaf = own.len() <= LEAF_ITEMS;
        self.nodes.push(Node { bounds, items: if is_leaf { range.clone() } else { 0..0 }, after: 0 });
        if !is_leaf {
            let (axis, half) = ((bounds.max - bounds.min).max_position(), own.len() / 2);
            let along = |item: &T| points(item).iter().map(|point| point[axis]).sum::<f64>();
            own.select_nth_unstable_by(half, |a, b| along(a).total_cmp(&along(b)));
            self.split(range.start..range.start + half, points);
            self.split(range.start + half..range.end, points);
        }
        self.nodes[index].after = self.nodes.len();
    }

    /// Around everything.
    pub fn bounds(&self) -> Option<Bounds> {
        self.nodes.first().map(|root| root.bounds)
    }

    /// The items of the leaves that `enters` accepts all the way down.
    pub fn search(&self, enters: impl Fn(Bounds) -> bool) -> impl Iterator<Item = &T> {
        let mut next = 0;
        let leaves = std::iter::from_fn(move || {
            let node = self.nodes.get(next)?;
            let is_entered = enters(node.bounds);
            next = if is_entered { next + 1 } else { node.after };
            Some(&self.items[if is_entered { node.items.clone() } else { 0..0 }])
        });
        leaves.flatten()
    }

    /// Shows `visit` the items that may be nearest to `point`. It gives the least squared distance so far.
    pub fn close_in(&self, point: DVec3, mut visit: impl FnMut(&T) -> f64) {
        let (mut least, mut ahead) = (f64::INFINITY, Vec::from_iter(self.nodes.first().map(|_| 0)));
        let gap = |node: usize| {
            point.distance_squared(point.clamp(self.nodes[node].bounds.min, self.nodes[node].bounds.max))
        };
        while let Some(node) = ahead.pop() {
            if gap(node) >= least {
                continue;
            }
            let items = &self.items[self.nodes[node].items.clone()];
            if items.is_empty() {
                // The nearer child is searched first, so that the other can be passed over.
                let (a, b) = (node + 1, self.nodes[node + 1].after);
                ahead.extend(if gap(a) < gap(b) { [b, a] } else { [a, b] });
            }
            items.iter().for_each(|item| least = visit(item));
        }
    }
}
