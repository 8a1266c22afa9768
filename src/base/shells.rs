//! Groups triangles into connected shells, and finds which way each triangle is wound within its shell.

use std::collections::HashMap;
use std::mem;

use glam::DVec3;

use crate::base::math::Bounds;

/// A closed shell has no inside unless its volume is over this share of its radius cubed. Two faces that are back to
/// back make such a shell.
const MIN_RELATIVE_VOLUME: f64 = 1e-6;

pub struct Shell {
    /// The triangles that face outward if the shell is closed, or else those that are wound as its first is.
    pub forward: Vec<usize>,
    /// The triangles that are wound the other way.
    pub reversed: Vec<usize>,
    /// Whether each edge joins exactly two triangles.
    pub is_closed: bool,
    pub bounds: Bounds,
}

/// The closed shells, and then the open ones. Closed shells without an inside are left out.
pub fn find(vertices: &[DVec3], triangles: &[[usize; 3]]) -> Vec<Shell> {
    let adjacency = Adjacency::new(vertices, triangles);
    let mut finder = ShellFinder { vertices, triangles, adjacency, is_reversed: vec![None; triangles.len()] };
    let mut shells = Vec::new();
    let mut in_open_shells = Vec::new();
    for start in 0..triangles.len() {
        let members = finder.flood(start, |_| true);
        if members.iter().any(|&triangle| finder.adjacency.is_on_boundary[triangle]) {
            in_open_shells.extend(members);
        } else if let Some(shell) = finder.closed_shell(&members) {
            shells.push(shell);
        }
    }

    // A floor and a wall that merely touch may face as they like, so open shells are split at such seams.
    for &triangle in &in_open_shells {
        finder.is_reversed[triangle] = None;
    }
    for start in in_open_shells {
        let members = finder.flood(start, |neighbour| !(neighbour.is_across_seam && neighbour.disagrees));
        if let Some(shell) = finder.open_shell(&members) {
            shells.push(shell);
        }
    }
    shells
}

struct ShellFinder<'a> {
    vertices: &'a [DVec3],
    triangles: &'a [[usize; 3]],
    adjacency: Adjacency,
    /// Whether each triangle is wound against the first of its shell. `None` until a flood reaches it.
    is_reversed: Vec<Option<bool>>,
}

impl ShellFinder<'_> {
    /// Lists the unreached triangles that are connected to `start`, and sets their winding.
    fn flood(&mut self, start: usize, spreads_to: impl Fn(&Neighbour) -> bool) -> Vec<usize> {
        if self.is_reversed[start].is_some() {
            return Vec::new();
        }
        self.is_reversed[start] = Some(false);
        let mut members = vec![start];
        let mut next = 0;
        while let Some(&triangle) = members.get(next) {
            let is_reversed = self.is_reversed[triangle] == Some(true);
            for neighbour in &self.adjacency.neighbours[triangle] {
                if spreads_to(neighbour) && self.is_reversed[neighbour.triangle].is_none() {
                    self.is_reversed[neighbour.triangle] = Some(is_reversed != neighbour.disagrees);
                    members.push(neighbour.triangle);
                }
            }
            next += 1;
        }
        members
    }

    /// `None` without members.
    fn open_shell(&self, members: &[usize]) -> Option<Shell> {
        let corners = members.iter().flat_map(|&triangle| self.triangles[triangle]);
        let bounds = Bounds::around(corners.map(|corner| self.vertices[corner]))?;
        let (forward, reversed) =
            members.iter().partition(|&&triangle| self.is_reversed[triangle] == Some(false));
        Some(Shell { forward, reversed, is_closed: false, bounds })
    }

    /// `None` without members, or without an inside.
    fn closed_shell(&self, members: &[usize]) -> Option<Shell> {
        let mut shell = Shell { is_closed: true, ..self.open_shell(members)? };
        let centre = shell.bounds.centre();
        let volume = self.signed_volume(&shell.forward, centre) - self.signed_volume(&shell.reversed, centre);
        if volume < 0.0 {
            mem::swap(&mut shell.forward, &mut shell.reversed);
        }
        let radius = shell.bounds.radius();
        (volume.abs() > MIN_RELATIVE_VOLUME * radius * radius * radius).then_some(shell)
    }

    /// The sum of the tetrahedra from `apex` to the triangles. One whose triangle faces the apex is negative.
    fn signed_volume(&self, triangles: &[usize], apex: DVec3) -> f64 {
        let tetrahedron = |&triangle: &usize| {
            let [a, b, c] = self.triangles[triangle].map(|corner| self.vertices[corner] - apex);
            a.dot(b.cross(c)) / 6.0
        };
        triangles.iter().map(tetrahedron).sum()
    }
}

/// Which triangles share an edge.
struct Adjacency {
    neighbours: Vec<Vec<Neighbour>>,
    /// Whether each triangle has an edge without exactly one neighbour.
    is_on_boundary: Vec<bool>,
}

#[derive(Clone, Copy)]
struct Neighbour {
    triangle: usize,
    /// The two triangles are wound opposite ways.
    disagrees: bool,
    /// The two have vertices in the same positions, but not the same vertices.
    is_across_seam: bool,
}

/// One side of one triangle. Its ends are in the order of `welded`.
struct HalfEdge {
    /// For each end, the first vertex that has its position.
    welded: [usize; 2],
    vertices: [usize; 2],
    triangle: usize,
    /// The triangle runs from the second end to the first.
    is_backward: bool,
}

impl Adjacency {
    fn new(vertices: &[DVec3], triangles: &[[usize; 3]]) -> Self {
        let mut edges = half_edges(vertices, triangles);
        edges.sort_unstable_by_key(|edge| (edge.welded, edge.vertices, edge.triangle));
        let mut adjacency = Self {
            neighbours: vec![Vec::new(); triangles.len()],
            is_on_boundary: vec![false; triangles.len()],
        };
        for coincident in edges.chunk_by(|a, b| a.welded == b.welded) {
            adjacency.pair_up(coincident);
        }
        adjacency
    }

    /// Pairs the half-edges that have the same vertices, and then any two that are left.
    fn pair_up(&mut self, coincident: &[HalfEdge]) {
        let mut unpaired: Vec<&HalfEdge> = Vec::new();
        for identical in coincident.chunk_by(|a, b| a.vertices == b.vertices) {
            match identical {
                [a, b] => self.join(a, b),
                _ => unpaired.extend(identical),
            }
        }
        if let [a, b] = unpaired[..] {
            self.join(a, b);
        } else {
            for edge in unpaired {
                self.is_on_boundary[edge.triangle] = true;
            }
        }
    }

    fn join(&mut self, a: &HalfEdge, b: &HalfEdge) {
        // Triangles that are wound alike run along their shared edge in opposite directions.
        let disagrees = a.is_backward == b.is_backward;
        let is_across_seam = a.vertices != b.vertices;
        self.neighbours[a.triangle].push(Neighbour { triangle: b.triangle, disagrees, is_across_seam });
        self.neighbours[b.triangle].push(Neighbour { triangle: a.triangle, disagrees, is_across_seam });
    }
}

/// A triangle with two corners in one position has none.
fn half_edges(vertices: &[DVec3], triangles: &[[usize; 3]]) -> Vec<HalfEdge> {
    let welded = weld(vertices);
    let mut edges = Vec::with_capacity(3 * triangles.len());
    for (triangle, &[a, b, c]) in triangles.iter().enumerate() {
        let sides = [[a, b], [b, c], [c, a]];
        if sides.iter().any(|&[from, to]| welded[from] == welded[to]) {
            continue;
        }
        for [from, to] in sides {
            let is_backward = welded[from] > welded[to];
            let ends = if is_backward { [to, from] } else { [from, to] };
            edges.push(HalfEdge {
                welded: ends.map(|end| welded[end]),
                vertices: ends,
                triangle,
                is_backward,
            });
        }
    }
    edges
}

/// For each vertex, the first that has the same position in single precision.
fn weld(vertices: &[DVec3]) -> Vec<usize> {
    let mut first_at = HashMap::new();
    let mut welded = Vec::with_capacity(vertices.len());
    for (index, vertex) in vertices.iter().enumerate() {
        // Adding zero turns -0 into 0.
        let bits = (vertex.as_vec3() + 0.0).to_array().map(f32::to_bits);
        welded.push(*first_at.entry(bits).or_insert(index));
    }
    welded
}

#[cfg(test)]
mod tests {
    use super::*;

    const CORNERS: [DVec3; 4] = [DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z];
    /// Facing outward.
    const TETRAHEDRON: [[usize; 3]; 4] = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];

    /// Whether each shell is closed, how many of its triangles are forward, and how many are reversed.
    fn summary(vertices: &[DVec3], triangles: &[[usize; 3]]) -> Vec<(bool, usize, usize)> {
        let shells = find(vertices, triangles);
        shells.iter().map(|shell| (shell.is_closed, shell.forward.len(), shell.reversed.len())).collect()
    }

    #[test]
    fn the_reversed_triangles_of_a_closed_shell_are_those_that_face_inward() {
        for reversed in 0..=4 {
            let mut triangles = TETRAHEDRON;
            for triangle in &mut triangles[..reversed] {
                triangle.reverse();
            }
            assert_eq!(summary(&CORNERS, &triangles), [(true, 4 - reversed, reversed)]);
        }
    }

    #[test]
    fn triangles_are_joined_by_the_positions_of_their_corners() {
        let vertices: Vec<_> = TETRAHEDRON.as_flattened().iter().map(|&corner| CORNERS[corner]).collect();
        assert_eq!(summary(&vertices, &[[0, 1, 2], [3, 4, 5], [6, 7, 8], [9, 10, 11]]), [(true, 4, 0)]);
    }

    #[test]
    fn open_faces_may_disagree_only_across_a_seam() {
        let vertices = [CORNERS, CORNERS].concat();
        assert_eq!(summary(&vertices, &[[0, 1, 2], [0, 1, 3]]), [(false, 1, 1)]);
        assert_eq!(summary(&vertices, &[[0, 1, 2], [4, 5, 7]]), [(false, 1, 0), (false, 1, 0)]);
    }

    #[test]
    fn two_faces_back_to_back_are_no_shell() {
        assert!(find(&CORNERS, &[[0, 1, 2], [2, 1, 0]]).is_empty());
    }
}
