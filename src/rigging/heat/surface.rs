//! A mesh as heat sees it: welded where seams split it, with the conductance of each edge.

use std::collections::HashMap;

use glam::DVec3;

use crate::base::math::Bounds;

/// Vertices closer than about this share of the model's size are one.
const WELD: f64 = 1e-5;
/// An obtuse corner gives a negative cotangent, which would let weights overshoot.
const LEAST_CONDUCTANCE: f64 = 0.01;
const MOST_CONDUCTANCE: f64 = 50.0;

pub struct Surface {
    pub points: Vec<DVec3>,
    /// For each of the model's vertices, its point.
    pub welded: Vec<usize>,
    pub triangles: Vec<[usize; 3]>,
    /// Each point's share of the triangles around it. Above zero.
    pub areas: Vec<f64>,
    /// For each point, its neighbours and the conductance to each.
    pub links: Vec<Vec<(usize, f64)>>,
    pub normals: Vec<DVec3>,
    /// Half the diagonal.
    pub size: f64,
}

impl Surface {
    pub fn new(vertices: &[DVec3], triangles: &[[u32; 3]]) -> Self {
        let size = Bounds::around(vertices.iter().copied()).map_or(0.0, |bounds| bounds.radius()).max(1e-9);
        let (mut points, mut known) = (Vec::new(), HashMap::new());
        let weld = |&vertex: &DVec3| {
            *known.entry((vertex / (WELD * size)).round().as_i64vec3()).or_insert_with(|| {
                points.push(vertex);
                points.len() - 1
            })
        };
        let welded: Vec<_> = vertices.iter().map(weld).collect();
        let doubled_area =
            |[a, b, c]: [usize; 3]| (points[b] - points[a]).cross(points[c] - points[a]).length();
        let triangles = triangles.iter().map(|corners| corners.map(|corner| welded[corner as usize]));
        let triangles: Vec<_> = triangles.filter(|&corners| doubled_area(corners) > 0.0).collect();

        let (mut areas, mut links) =
            (vec![1e-12 * size * size; points.len()], vec![Vec::new(); points.len()]);
        for &[a, b, c] in &triangles {
            let doubled = doubled_area([a, b, c]);
            for [apex, from, to] in [[a, b, c], [b, c, a], [c, a, b]] {
                let half_cotangent =
                    (points[from] - points[apex]).dot(points[to] - points[apex]) / doubled / 2.0;
                areas[apex] += doubled / 6.0;
                links[from].push((to, half_cotangent));
                links[to].push((from, half_cotangent));
            }
        }
        for own in &mut links {
            own.sort_by_key(|&(other, _)| other);
            let joined = |halves: &[(usize, f64)]| {
                (
                    halves[0].0,
                    halves.iter().map(|half| half.1).sum::<f64>().clamp(LEAST_CONDUCTANCE, MOST_CONDUCTANCE),
                )
            };
            *own = own.chunk_by(|a, b| a.0 == b.0).map(joined).collect();
        }
        let mut normals = vec![DVec3::ZERO; points.len()];
        for &[a, b, c] in &triangles {
            [a, b, c]
                .into_iter()
                .for_each(|corner| normals[corner] += (points[b] - points[a]).cross(points[c] - points[a]));
        }
        normals.iter_mut().for_each(|normal| *normal = normal.normalize_or_zero());
        Self { normals, points, welded, triangles, areas, links, size }
    }

    pub fn pieces(&self) -> Vec<Piece> {
        let (mut piece_of, mut pieces) = (vec![None; self.points.len()], Vec::new());
        for start in 0..self.points.len() {
            let (mut points, mut ahead) = (Vec::new(), vec![start]);
            while let Some(point) = ahead.pop() {
                if piece_of[point].is_none() {
                    piece_of[point] = Some(pieces.len());
                    points.push(point);
                    ahead.extend(self.links[point].iter().map(|&(other, _)| other));
                }
            }
            pieces.extend((!points.is_empty()).then_some(Piece { points, triangles: Vec::new() }));
        }
        for &corners in &self.triangles {
            piece_of[corners[0]].into_iter().for_each(|piece| pieces[piece].triangles.push(corners));
        }
        pieces
    }
}

/// A connected part of a surface.
pub struct Piece {
    pub points: Vec<usize>,
    pub triangles: Vec<[usize; 3]>,
}

impl Piece {
    /// Whether its volume is negative.
    pub fn is_inside_out(&self, points: &[DVec3]) -> bool {
        let centre = self.points.iter().map(|&point| points[point]).sum::<DVec3>() / self.points.len() as f64;
        let corners = self.triangles.iter().map(|corners| corners.map(|corner| points[corner] - centre));
        corners.map(|[a, b, c]| a.dot(b.cross(c))).sum::<f64>() < 0.0
    }
}
