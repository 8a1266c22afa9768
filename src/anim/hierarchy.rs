//! Walks a forest that is given as each node's parent, such as the bones of a skeleton.

use std::iter::successors;
use std::mem::replace;

use crate::base::ids::{TiSlice, ti_vec};

/// A typed id, or a bare index.
pub trait Node: Copy + Eq + From<usize> + Into<usize> {}

impl<K: Copy + Eq + From<usize> + Into<usize>> Node for K {}

/// The node itself, then its parent, and so on up to its root. It never ends if the node is in or under a cycle.
pub fn ancestors<K: Node>(parents: &TiSlice<K, Option<K>>, node: K) -> impl Iterator<Item = K> {
    successors(Some(node), |&node| parents[node])
}

/// A topological order: each node comes after its parent, and otherwise as it was listed.
pub fn parents_first<K: Node>(parents: &TiSlice<K, Option<K>>) -> Vec<K> {
    let mut order = Vec::with_capacity(parents.len());
    let mut visited = ti_vec![false; parents.len()];
    for node in parents.keys() {
        let start = order.len();
        climb_unvisited(parents, node, &mut visited, &mut order);
        order[start..].reverse();
    }
    order
}

/// Each ring of nodes that are above themselves, from child to parent.
pub fn find_cycles<K: Node>(parents: &TiSlice<K, Option<K>>) -> Vec<Vec<K>> {
    let mut visited = ti_vec![false; parents.len()];
    let mut cycles = Vec::new();
    for start in parents.keys() {
        let mut path = Vec::new();
        climb_unvisited(parents, start, &mut visited, &mut path);
        let stopped_at = path.last().and_then(|&last| parents[last]);
        if let Some(entry) = path.iter().position(|&node| Some(node) == stopped_at) {
            cycles.push(path.split_off(entry));
        }
    }
    cycles
}

/// Visits `start` and its ancestors, up to the first that was visited before, and adds them to `path`.
fn climb_unvisited<K: Node>(
    parents: &TiSlice<K, Option<K>>,
    start: K,
    visited: &mut TiSlice<K, bool>,
    path: &mut Vec<K>,
) {
    for node in ancestors(parents, start) {
        if replace(&mut visited[node], true) {
            break;
        }
        path.push(node);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parent_that_is_listed_late_moves_before_its_child() {
        let parents = ti_vec![Some(3), None, Some(0), Some(1), None];
        assert_eq!(parents_first::<usize>(&parents), [1, 3, 0, 2, 4]);
    }

    #[test]
    fn a_cycle_is_listed_without_the_bones_that_hang_from_it() {
        let parents = ti_vec![Some(1), Some(2), Some(1), None, Some(4), Some(3)];
        assert_eq!(find_cycles::<usize>(&parents), [vec![1, 2], vec![4]]);
    }
}
