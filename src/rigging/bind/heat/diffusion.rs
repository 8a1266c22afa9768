//! Solves for the steady temperatures of a surface when one bone is at 1 and all others are at 0.
//!
//! The system is `(L + A·H) w = A·H·p`. `L` is the cotangent Laplacian, `A` holds the points' areas and `H` their rates,
//! and `p` is the bone's share of each point's source. It is solved only where the bone's heat can reach.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem::replace;

use super::sources::HeatSource;
use super::surface::{Edge, Surface};

/// Heat falls by a factor of e this many times before it is taken to be gone.
const MAX_DECAY: f64 = 9.0;
/// Over one long edge, heat falls by less than it would over many short ones: by a factor of e at most this many times.
const MAX_EDGE_DECAY: f64 = 2.0;
pub const MIN_WEIGHT: f64 = 0.01;
const MAX_ITERATIONS: usize = 2000;

/// Each point that the shape's bone weighs on, and the weight. `tolerance` is the residual that may be left, as a share of
/// the heat supplied.
pub fn weights(surface: &Surface, sources: &[HeatSource], shape: usize, tolerance: f64) -> Vec<(usize, f64)> {
    let region = reachable_points(surface, sources, shape);
    let coupling = |point: usize| sources[point].rate * surface.areas[point];
    let share = |point: usize| {
        let shapes = &sources[point].shapes;
        if shapes.contains(&shape) { 1.0 / shapes.len() as f64 } else { 0.0 }
    };

    // An edge that leaves the region stays on the diagonal, which holds its far end at zero.
    let diagonal = |&point: &usize| {
        coupling(point) + surface.edges[point].iter().map(|edge| edge.conductance).sum::<f64>()
    };
    let within_region = |edge: &Edge| Some(Edge { to: region.binary_search(&edge.to).ok()?, ..*edge });
    let row = |&point: &usize| surface.edges[point].iter().filter_map(within_region).collect();
    let matrix =
        Matrix { diagonal: region.iter().map(diagonal).collect(), edges: region.iter().map(row).collect() };

    // Starting from `p` leaves nothing to solve on an island that is all one bone's.
    let mut temperatures: Vec<_> = region.iter().map(|&point| share(point)).collect();
    let supply: Vec<_> =
        region.iter().zip(&temperatures).map(|(&point, share)| coupling(point) * share).collect();
    matrix.solve(&supply, &mut temperatures, tolerance);
    region.iter().copied().zip(temperatures).filter(|&(_, weight)| weight > MIN_WEIGHT).collect()
}

/// The points that the shape's heat can reach, in order, by Dijkstra's search outward from those that it warms.
fn reachable_points(surface: &Surface, sources: &[HeatSource], shape: usize) -> Vec<usize> {
    // The queue holds the bits of each point's decay, since those of positive floats sort as the floats do.
    let warmed = (0..sources.len()).filter(|&point| sources[point].shapes.contains(&shape));
    let mut queue: BinaryHeap<_> = warmed.map(|point| Reverse((0, point))).collect();
    let mut is_reached = vec![false; sources.len()];
    let mut region = Vec::new();
    while let Some(Reverse((decay_bits, point))) = queue.pop() {
        if replace(&mut is_reached[point], true) {
            continue;
        }
        region.push(point);
        for edge in surface.edges[point].iter().filter(|edge| !is_reached[edge.to]) {
            let length = surface.positions[point].distance(surface.positions[edge.to]);
            let decay =
                f64::from_bits(decay_bits) + (length * sources[edge.to].rate.sqrt()).min(MAX_EDGE_DECAY);
            if decay < MAX_DECAY {
                queue.push(Reverse((decay.to_bits(), edge.to)));
            }
        }
    }
    region.sort_unstable();
    region
}

/// A sparse, symmetric, positive definite matrix.
struct Matrix {
    diagonal: Vec<f64>,
    /// For each row, its other entries: the column, and the entry negated.
    edges: Vec<Vec<Edge>>,
}

impl Matrix {
    /// Preconditioned conjugate gradients. `solution` starts as the first guess.
    fn solve(&self, right_side: &[f64], solution: &mut [f64], tolerance: f64) {
        let mut residual: Vec<_> =
            right_side.iter().zip(self.multiply(solution)).map(|(wanted, got)| wanted - got).collect();
        let mut direction = self.precondition(&residual);
        let mut error = dot(&residual, &direction);
        let allowed_error = tolerance * tolerance * dot(right_side, &self.precondition(right_side));
        for _ in 0..MAX_ITERATIONS {
            if error <= allowed_error {
                break;
            }
            let product = self.multiply(&direction);
            let step = error / dot(&direction, &product);
            for (solution, direction) in solution.iter_mut().zip(&direction) {
                *solution += step * direction;
            }
            for (residual, product) in residual.iter_mut().zip(&product) {
                *residual -= step * product;
            }
            let preconditioned = self.precondition(&residual);
            let previous_error = replace(&mut error, dot(&residual, &preconditioned));
            for (direction, preconditioned) in direction.iter_mut().zip(preconditioned) {
                *direction = preconditioned + *direction * (error / previous_error);
            }
        }
    }

    fn multiply(&self, vector: &[f64]) -> Vec<f64> {
        let entry = |(row, edges): (usize, &Vec<Edge>)| {
            let inflow: f64 = edges.iter().map(|edge| edge.conductance * vector[edge.to]).sum();
            self.diagonal[row] * vector[row] - inflow
        };
        self.edges.iter().enumerate().map(entry).collect()
    }

    /// The Jacobi preconditioner.
    fn precondition(&self, vector: &[f64]) -> Vec<f64> {
        vector.iter().zip(&self.diagonal).map(|(entry, diagonal)| entry / diagonal).collect()
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
