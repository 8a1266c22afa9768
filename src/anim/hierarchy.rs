//! Walks a forest that is given as each node's parent, such as the bones of a skeleton.

use std::iter::successors;
use std::mem::replace;

/// The node itself, then its parent, and so on up to its root. It never ends if the node is in or under a cycle.
pub fn ancestors(parents: &[Option<usize>], node: usize) -> impl Iterator<Item = usize> {
    successors(Some(node), |&node| parents[node])
}

/// A topological order: each node comes after its parent, and otherwise as it was listed.
pub fn parents_first(parents: &[Option<usize>]) -> Vec<usize> {
    let mut order = Vec::with_capacity(parents.len());
    let mut visited = vec![false; parents.len()];
    for node in 0..parents.len() {
        let start = order.len();
        climb_unvisited(parents, node, &mut visited, &mut order);
        order[start..].reverse();
    }
    order
}

/// Each ring of nodes that are above themselves, from child to parent.
pub fn find_cycles(parents: &[Option<usize>]) -> Vec<Vec<usize>> {
    let mut visited = vec![false; parents.len()];
    let mut cycles = Vec::new();
    for start in 0..parents.len() {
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
fn climb_unvisited(parents: &[Option<usize>], start: usize, visited: &mut [bool], path: &mut Vec<usize>) {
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
        assert_eq!(parents_first(&[Some(3), None, Some(0), Some(1), None]), [1, 3, 0, 2, 4]);
    }

    #[test]
    fn a_cycle_is_listed_without_the_bones_that_hang_from_it() {
        let parents = [Some(1), Some(2), Some(1), None, Some(4), Some(3)];
        assert_eq!(find_cycles(&parents), [vec![1, 2], vec![4]]);
    }
}
