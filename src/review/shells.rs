//! Groups triangles into connected shells, and finds which way each triangle is wound within its shell.

use std::collections::HashMap;

use glam::DVec3;

use crate::base::math::Bounds;

pub struct Shell {
    /// Its triangles: those that are wound one way, and the rest. In a closed shell, the first face outward.
    pub sides: [Vec<usize>; 2],
    /// `None` unless it is closed.
    pub volume: Option<f64>,
    pub bounds: Bounds,
}

#[derive(Clone, Copy)]
struct Link {
    other: usize,
    disagrees: bool,
    /// The two have vertices in the same places, but not the same vertices.
    is_seam: bool,
}

struct Edge {
    places: [usize; 2],
    vertices: [usize; 2],
    triangle: usize,
    is_reversed: bool,
}

pub fn find(points: &[DVec3], triangles: &[[usize; 3]]) -> Vec<Shell> {
    let (links, is_open) = link(points, triangles);
    let (mut shells, mut sides) = (Vec::new(), vec![None; triangles.len()]);
    let shell = |members: &[usize], sides: &[Option<bool>]| {
        let corners = members.iter().flat_map(|&triangle| triangles[triangle]);
        let bounds = Bounds::around(corners.map(|corner| points[corner]))?;
        let (first, second) = members.iter().partition(|&&triangle| sides[triangle] == Some(false));
        Some(Shell { sides: [first, second], volume: None, bounds })
    };
    let mut of_open_shells = Vec::new();
    for start in 0..triangles.len() {
        let members = flood(start, &links, &mut sides, |_| true);
        if members.iter().any(|&triangle| is_open[triangle]) {
            of_open_shells.extend(members);
        } else if let Some(mut shell) = shell(&members, &sides) {
            let cone = |&triangle: &usize| {
                let [a, b, c] = triangles[triangle].map(|corner| points[corner] - shell.bounds.centre());
                a.dot(b.cross(c)) / 6.0
            };
            let [with, against] = shell.sides.each_ref().map(|side| side.iter().map(cone).sum::<f64>());
            shell.sides.rotate_left(usize::from(with < against));
            let (volume, radius) = ((with - against).abs(), shell.bounds.radius());
            // Two faces back to back are closed, but have no inside.
            shells.extend(
                (volume > 1e-6 * radius * radius * radius).then_some(Shell { volume: Some(volume), ..shell }),
            );
        }
    }
    // A floor and a wall that merely touch may face as they like.
    of_open_shells.iter().for_each(|&triangle| sides[triangle] = None);
    for start in of_open_shells {
        let members = flood(start, &links, &mut sides, |link| !(link.is_seam && link.disagrees));
        shells.extend(shell(&members, &sides));
    }
    shells
}

/// Gives a side to each triangle that has none and can be reached from `start`, and lists those.
fn flood(
    start: usize,
    links: &[Vec<Link>],
    sides: &mut [Option<bool>],
    follows: impl Fn(&Link) -> bool,
) -> Vec<usize> {
    if sides[start].is_some() {
        return Vec::new();
    }
    sides[start] = Some(false);
    let (mut members, mut next) = (vec![start], 0);
    while let Some(&triangle) = members.get(next) {
        for link in links[triangle].iter().filter(|link| follows(link)) {
            if sides[link.other].is_none() {
                sides[link.other] = sides[triangle].map(|side| side != link.disagrees);
                members.push(link.other);
            }
        }
        next += 1;
    }
    members
}

/// Each triangle's neighbours, and whether it has an edge without just one.
fn link(points: &[DVec3], triangles: &[[usize; 3]]) -> (Vec<Vec<Link>>, Vec<bool>) {
    let mut known = HashMap::new();
    let place = |(index, point): (usize, &DVec3)| {
        *known.entry((point.as_vec3() + 0.0).to_array().map(f32::to_bits)).or_insert(index)
    };
    let places: Vec<_> = points.iter().enumerate().map(place).collect();
    let mut edges = Vec::with_capacity(3 * triangles.len());
    for (triangle, &[a, b, c]) in triangles.iter().enumerate() {
        let sides = [[a, b], [b, c], [c, a]];
        if sides.iter().all(|&[from, to]| places[from] != places[to]) {
            edges.extend(sides.map(|[from, to]| {
                let is_reversed = places[from] > places[to];
                let vertices = if is_reversed { [to, from] } else { [from, to] };
                Edge { places: vertices.map(|vertex| places[vertex]), vertices, triangle, is_reversed }
            }));
        }
    }
    edges.sort_unstable_by_key(|edge| (edge.places, edge.vertices, edge.triangle));

    let (mut links, mut is_open) = (vec![Vec::new(); triangles.len()], vec![false; triangles.len()]);
    let mut join = |a: &Edge, b: &Edge| {
        let (disagrees, is_seam) = (a.is_reversed == b.is_reversed, a.vertices != b.vertices);
        links[a.triangle].push(Link { other: b.triangle, disagrees, is_seam });
        links[b.triangle].push(Link { other: a.triangle, disagrees, is_seam });
    };
    for together in edges.chunk_by(|a, b| a.places == b.places) {
        let mut spare = Vec::new();
        for same in together.chunk_by(|a, b| a.vertices == b.vertices) {
            if let [a, b] = same { join(a, b) } else { spare.extend(same) }
        }
        match spare[..] {
            [a, b] => join(a, b),
            _ => spare.iter().for_each(|edge| is_open[edge.triangle] = true),
        }
    }
    (links, is_open)
}
