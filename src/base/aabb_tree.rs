//! A tree of axis-aligned boxes around items, for finding the few that are near a point or a line.

use std::iter;
use std::ops::Range;

use glam::DVec3;

use super::math::Bounds;

const MAX_LEAF_ITEMS: usize = 4;

pub struct AabbTree<T> {
    /// Ordered so that each node's items are together.
    items: Vec<T>,
    /// In depth-first order, so a node's first child follows it. Empty if there are no items.
    nodes: Vec<Node>,
}

/// A leaf, or the parent of two nodes.
struct Node {
    bounds: Bounds,
    /// Empty unless the node is a leaf.
    items: Range<usize>,
    /// The index of the first node that is not inside this one.
    subtree_end: usize,
}

impl<T> AabbTree<T> {
    /// An item's box is the box around its `points`.
    pub fn new<const N: usize>(items: Vec<T>, points: impl Fn(&T) -> [DVec3; N]) -> Self {
        let mut tree = Self { items, nodes: Vec::new() };
        tree.add_subtree(0..tree.items.len(), &points);
        tree
    }

    /// Splits the items at their median along the longest side of their box.
    fn add_subtree<const N: usize>(&mut self, range: Range<usize>, points: &impl Fn(&T) -> [DVec3; N]) {
        let items = &mut self.items[range.clone()];
        let Some(bounds) = Bounds::around(items.iter().flat_map(points)) else { return };
        let index = self.nodes.len();
        if items.len() <= MAX_LEAF_ITEMS {
            self.nodes.push(Node { bounds, items: range, subtree_end: index + 1 });
            return;
        }
        let axis = (bounds.max - bounds.min).max_position();
        let sort_key = |item: &T| points(item).iter().map(|point| point[axis]).sum::<f64>();
        let half = items.len() / 2;
        items.select_nth_unstable_by(half, |a, b| sort_key(a).total_cmp(&sort_key(b)));

        self.nodes.push(Node { bounds, items: 0..0, subtree_end: 0 });
        self.add_subtree(range.start..range.start + half, points);
        self.add_subtree(range.start + half..range.end, points);
        self.nodes[index].subtree_end = self.nodes.len();
    }

    /// The box around all the items. `None` if there are none.
    pub fn bounds(&self) -> Option<Bounds> {
        self.nodes.first().map(|root| root.bounds)
    }

    /// The items of each leaf whose box, and whose ancestors' boxes, `overlaps` accepts.
    pub fn search(&self, overlaps: impl Fn(Bounds) -> bool) -> impl Iterator<Item = &T> {
        let mut next = 0;
        let items_by_node = iter::from_fn(move || {
            let node = self.nodes.get(next)?;
            let is_entered = overlaps(node.bounds);
            next = if is_entered { next + 1 } else { node.subtree_end };
            Some(&self.items[if is_entered { node.items.clone() } else { 0..0 }])
        });
        items_by_node.flatten()
    }

    /// Calls `visit` with each item that may be the nearest to `point`. `visit` returns the least squared distance that
    /// it has found so far, and boxes that are no nearer are passed over.
    pub fn visit_nearest(&self, point: DVec3, mut visit: impl FnMut(&T) -> f64) {
        if self.nodes.is_empty() {
            return;
        }
        let distance_squared = |node: usize| {
            let Bounds { min, max } = self.nodes[node].bounds;
            point.distance_squared(point.clamp(min, max))
        };
        let mut least = f64::INFINITY;
        let mut stack = vec![0];
        while let Some(node) = stack.pop() {
            if distance_squared(node) >= least {
                continue;
            }
            let items = &self.items[self.nodes[node].items.clone()];
            if items.is_empty() {
                // The nearer child is searched first, so that the other can be passed over.
                let first = node + 1;
                let second = self.nodes[first].subtree_end;
                let is_first_nearer = distance_squared(first) < distance_squared(second);
                stack.extend(if is_first_nearer { [second, first] } else { [first, second] });
            }
            for item in items {
                least = visit(item);
            }
        }
    }
}
