//! A mesh as heat sees it: welded where seams split it, with a cotangent Laplacian and lumped areas.

use std::collections::HashMap;

use glam::DVec3;

use crate::base::math::Bounds;

/// Vertices closer than about this share of the mesh's radius are one point.
const WELD: f64 = 1e-5;
/// An obtuse corner gives a negative cotangent, which would let weights overshoot.
const MIN_CONDUCTANCE: f64 = 0.01;
/// A sliver gives a huge cotangent, which would slow the solver.
const MAX_CONDUCTANCE: f64 = 50.0;

pub struct Surface {
    /// Of each point, in model space.
    pub positions: Vec<DVec3>,
    /// Of each point, weighted by area. Unit length, or zero for a point without triangles.
    pub normals: Vec<DVec3>,
    /// Each point's lumped area: a third of each triangle around it. Above zero.
    pub areas: Vec<f64>,
    /// The edges that leave each point, in order of where they go.
    pub edges: Vec<Vec<Edge>>,
    /// For each of the mesh's vertices, the point that it was welded into.
    pub vertex_points: Vec<usize>,
    /// Half the diagonal of the mesh's box. Above zero.
    pub radius: f64,
    /// Those with an area.
    triangles: Vec<[usize; 3]>,
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub to: usize,
    /// Half the sum of the cotangents of the corners that face the edge.
    pub conductance: f64,
}

/// A connected component of a surface.
pub struct Island {
    pub points: Vec<usize>,
    pub triangles: Vec<[usize; 3]>,
}

impl Surface {
    pub fn new(vertices: &[DVec3], triangles: &[[u32; 3]]) -> Self {
        let radius = Bounds::around(vertices.iter().copied()).map_or(0.0, |bounds| bounds.radius()).max(1e-9);
        let (positions, vertex_points) = weld(vertices, WELD * radius);
        let triangles: Vec<_> = triangles
            .iter()
            .map(|corners| corners.map(|vertex| vertex_points[vertex as usize]))
            .filter(|&corners| area_normal(&positions, corners).length() > 0.0)
            .collect();

        let mut areas = vec![1e-12 * radius * radius; positions.len()];
        let mut normals = vec![DVec3::ZERO; positions.len()];
        for &corners in &triangles {
            let normal = area_normal(&positions, corners);
            for point in corners {
                areas[point] += normal.length() / 6.0;
                normals[point] += normal;
            }
        }
        for normal in &mut normals {
            *normal = normal.normalize_or_zero();
        }
        let edges = cotangent_edges(&positions, &triangles);
        Self { positions, normals, areas, edges, vertex_points, radius, triangles }
    }

    /// By flood fill. A point without triangles is an island too.
    pub fn islands(&self) -> Vec<Island> {
        let mut islands = Vec::new();
        let mut point_islands = vec![None; self.positions.len()];
        for start in 0..self.positions.len() {
            let mut points = Vec::new();
            let mut pending = vec![start];
            while let Some(point) = pending.pop() {
                if point_islands[point].is_none() {
                    point_islands[point] = Some(islands.len());
                    points.push(point);
                    pending.extend(self.edges[point].iter().map(|edge| edge.to));
                }
            }
            if !points.is_empty() {
                islands.push(Island { points, triangles: Vec::new() });
            }
        }
        for &corners in &self.triangles {
            if let Some(island) = point_islands[corners[0]] {
                islands[island].triangles.push(corners);
            }
        }
        islands
    }
}

impl Island {
    /// Whether its signed volume is negative, so that its normals point inward.
    pub fn is_inside_out(&self, positions: &[DVec3]) -> bool {
        let centre =
            self.points.iter().map(|&point| positions[point]).sum::<DVec3>() / self.points.len() as f64;
        let corners = self.triangles.iter().map(|corners| corners.map(|point| positions[point] - centre));
        corners.map(|[a, b, c]| a.dot(b.cross(c))).sum::<f64>() < 0.0
    }
}

/// Merges the vertices in each cell of a grid. Gives each point's position, and each vertex's point.
fn weld(vertices: &[DVec3], cell_size: f64) -> (Vec<DVec3>, Vec<usize>) {
    let mut positions = Vec::new();
    let mut cell_points = HashMap::new();
    let mut vertex_points = Vec::with_capacity(vertices.len());
    for &vertex in vertices {
        let cell = (vertex / cell_size).round().as_i64vec3();
        let point = *cell_points.entry(cell).or_insert(positions.len());
        if point == positions.len() {
            positions.push(vertex);
        }
        vertex_points.push(point);
    }
    (positions, vertex_points)
}

/// The triangle's normal, with a length of twice its area.
fn area_normal(positions: &[DVec3], [a, b, c]: [usize; 3]) -> DVec3 {
    (positions[b] - positions[a]).cross(positions[c] - positions[a])
}

fn cotangent_edges(positions: &[DVec3], triangles: &[[usize; 3]]) -> Vec<Vec<Edge>> {
    let mut edges = vec![Vec::new(); positions.len()];
    for &[a, b, c] in triangles {
        let double_area = area_normal(positions, [a, b, c]).length();
        for [apex, from, to] in [[a, b, c], [b, c, a], [c, a, b]] {
            let cotangent =
                (positions[from] - positions[apex]).dot(positions[to] - positions[apex]) / double_area;
            let conductance = cotangent / 2.0;
            edges[from].push(Edge { to, conductance });
            edges[to].push(Edge { to: from, conductance });
        }
    }
    // So far an edge is listed once for each triangle beside it.
    let merge = |copies: &[Edge]| {
        let conductance: f64 = copies.iter().map(|edge| edge.conductance).sum();
        Edge { to: copies[0].to, conductance: conductance.clamp(MIN_CONDUCTANCE, MAX_CONDUCTANCE) }
    };
    for point_edges in &mut edges {
        point_edges.sort_by_key(|edge| edge.to);
        *point_edges = point_edges.chunk_by(|a, b| a.to == b.to).map(merge).collect();
    }
    edges
}
