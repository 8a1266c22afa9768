//! Automatic weights by bone heat (Baran and Popović, "Automatic Rigging and Animation of 3D Characters", 2007).
//!
//! Each point of the surface is warmed by the nearest bone that it can see, and the heat spreads along the surface,
//! never across the gap between two limbs. A bone's weights are the temperatures when it alone is hot.
//!
//! `surface` builds the mesh's Laplacian, `sources` finds the bones that warm each point, and `diffusion` solves for one
//! bone. In those, a *point* is an index into the welded surface, and a *shape* is an index into the bones' shapes.
//! `figure` finds better sources for a mesh that is known to be a humanoid.

mod diffusion;
mod figure;
mod sources;
mod surface;

pub use figure::bind_figure;
use glam::DVec3;
use rayon::prelude::*;
use sources::HeatSource;
use surface::Surface;

use super::{BoneShape, NearestBones};
use crate::anim::Influences;
use crate::base::ids::BoneId;

/// A bone that is up to this many times as far from a point as the nearest ties with it.
const TIE: f64 = 1.0001;
/// The solver's tolerance.
const TOLERANCE: f64 = 1e-3;
/// A leaf bone is this many times as long as the distance from its head to the centroid of its surface.
const LEAF_LENGTH: f64 = 1.3;

/// One entry for each of `vertices`. `shapes` must not be empty.
pub fn bind_by_heat(
    vertices: &[DVec3],
    triangles: &[[u32; 3]],
    shapes: &[BoneShape],
) -> Vec<Influences<BoneId>> {
    let surface = Surface::new(vertices, triangles);
    let mut shapes = shapes.to_vec();
    aim_leaves(&surface, &mut shapes);
    let sources = sources::find(&surface, &shapes);
    let mut by_point = weights_by_point(&surface, &sources, &shapes, TOLERANCE);
    let or_nearest =
        |(pairs, &position)| Influences::new(pairs).unwrap_or_else(|| NearestBones(&shapes).bind(position));
    let influences: Vec<_> = by_point.iter_mut().zip(&surface.positions).map(or_nearest).collect();
    surface.vertex_points.iter().map(|&point| influences[point]).collect()
}

/// Each point's bones, with their temperatures there.
fn weights_by_point(
    surface: &Surface,
    sources: &[HeatSource],
    shapes: &[BoneShape],
    tolerance: f64,
) -> Vec<Vec<(BoneId, f64)>> {
    let solve = |shape| diffusion::weights(surface, sources, shape, tolerance);
    let by_shape: Vec<_> = (0..shapes.len()).into_par_iter().map(solve).collect();

    let mut by_point = vec![Vec::new(); surface.positions.len()];
    for (shape, weights) in shapes.iter().zip(by_shape) {
        for (point, weight) in weights {
            by_point[point].push((shape.bone, weight));
        }
    }
    by_point
}

/// Most files do not say where a head, a hand or a toe ends. It is taken to run through the centroid of the surface that
/// is nearer to it than to any other bone.
fn aim_leaves(surface: &Surface, shapes: &mut [BoneShape]) {
    let mut moments = vec![DVec3::ZERO; shapes.len()];
    let mut areas = vec![0.0; shapes.len()];
    for (&position, &area) in surface.positions.iter().zip(&surface.areas) {
        if let Some(nearest) = nearest_shape(shapes, position) {
            moments[nearest] += position * area;
            areas[nearest] += area;
        }
    }
    for ((shape, moment), area) in shapes.iter_mut().zip(moments).zip(areas) {
        if shape.is_leaf && area > 0.0 {
            shape.segments = vec![(moment / area - shape.head) * LEAF_LENGTH];
        }
    }
}

/// A leaf counts as its head alone. That is where its parent ends, and the leaf wins the tie.
fn nearest_shape(shapes: &[BoneShape], position: DVec3) -> Option<usize> {
    let distance = |shape: &BoneShape| {
        if shape.is_leaf { position.distance(shape.head) / TIE } else { shape.offset_from(position).length() }
    };
    shapes.iter().map(distance).enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map(|(shape, _)| shape)
}
