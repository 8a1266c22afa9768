//! Automatic weights by bone heat (Baran and Popović, "Automatic Rigging and Animation of 3D Characters", 2007).
//!
//! Each point of the surface is warmed by the nearest bone that it can see, and the heat spreads along the surface,
//! never across the gap between two limbs. A bone's weights are the temperatures when it alone is hot.

mod surface;
mod warmth;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec3;
use rayon::prelude::*;
use surface::Surface;
use warmth::{TIE, Warmth};

use super::{BoneShape, NearestBones};
use crate::anim::Influences;

/// A leaf is this much longer than the way to the middle of its surface.
const LEAF_LENGTH: f64 = 1.3;
/// Heat falls by a factor of e this many times before it is taken to be gone.
const REACH: f64 = 9.0;
const LEAST_WEIGHT: f64 = 0.01;
/// The imbalance that may be left, as a share of the heat supplied.
const PRECISION: f64 = 1e-3;
const MOST_ITERATIONS: usize = 2000;

/// One entry for each of `vertices`. `shapes` must not be empty.
pub fn bind(vertices: &[DVec3], triangles: &[[u32; 3]], shapes: &[BoneShape]) -> Vec<Influences> {
    let (surface, mut shapes) = (Surface::new(vertices, triangles), shapes.to_vec());
    aim_leaves(&surface, &mut shapes);
    let warmth = warmth::of(&surface, &shapes);
    let solved: Vec<_> =
        (0..shapes.len()).into_par_iter().map(|bone| temperatures(&surface, &warmth, bone)).collect();

    let mut pairs = vec![Vec::new(); surface.points.len()];
    for (shape, temperatures) in shapes.iter().zip(solved) {
        temperatures.into_iter().for_each(|(point, weight)| pairs[point].push((shape.bone, weight)));
    }
    let influences =
        |(pairs, &point)| Influences::new(pairs).unwrap_or_else(|| NearestBones(&shapes).bind(point));
    let influences: Vec<_> = pairs.iter_mut().zip(&surface.points).map(influences).collect();
    surface.welded.iter().map(|&point| influences[point]).collect()
}

/// Most files do not say where a head, a hand or a toe ends. It is taken to run through the middle of the surface that
/// is nearer to it than to any other bone.
fn aim_leaves(surface: &Surface, shapes: &mut [BoneShape]) {
    let mut sums = vec![(DVec3::ZERO, 0.0); shapes.len()];
    for (&point, &area) in surface.points.iter().zip(&surface.areas) {
        // A leaf starts where its parent ends, and wins that tie.
        let distance = |shape: &BoneShape| {
            if shape.is_leaf { point.distance(shape.head) / TIE } else { shape.way_from(point).length() }
        };
        if let Some((nearest, _)) = shapes.iter().map(distance).enumerate().min_by(|a, b| a.1.total_cmp(&b.1))
        {
            sums[nearest] = (sums[nearest].0 + point * area, sums[nearest].1 + area);
        }
    }
    for (shape, (sum, area)) in
        shapes.iter_mut().zip(sums).filter(|(shape, (_, area))| shape.is_leaf && *area > 0.0)
    {
        shape.ways = vec![(sum / area - shape.head) * LEAF_LENGTH];
    }
}

/// The points that a bone's heat can reach, by Dijkstra's search outward from those that it warms.
fn region(surface: &Surface, warmth: &[Warmth], bone: usize) -> Vec<usize> {
    // The bits of positive floats sort as the floats do.
    let warmed = (0..warmth.len()).filter(|&point| warmth[point].bones.contains(&bone));
    let mut ahead: BinaryHeap<_> = warmed.map(|point| Reverse((0, point))).collect();
    let (mut region, mut reached) = (Vec::new(), vec![false; warmth.len()]);
    while let Some(Reverse((bits, point))) = ahead.pop() {
        if std::mem::replace(&mut reached[point], true) {
            continue;
        }
        region.push(point);
        for &(next, _) in surface.links[point].iter().filter(|link| !reached[link.0]) {
            // Over one long edge, heat falls by less than it would over many short ones.
            let fall =
                (surface.points[point].distance(surface.points[next]) * warmth[next].rate.sqrt()).min(2.0);
            let total = f64::from_bits(bits) + fall;
            ahead.extend((total < REACH).then(|| Reverse((total.to_bits(), next))));
        }
    }
    region.sort_unstable();
    region
}

/// Each point that the bone weighs on, and the weight. The balance of heat is solved by conjugate gradients, with the
/// diagonal as the preconditioner.
fn temperatures(surface: &Surface, warmth: &[Warmth], bone: usize) -> Vec<(usize, f64)> {
    let region = region(surface, warmth, bone);
    let inside =
        |&(other, conductance): &(usize, f64)| Some((region.binary_search(&other).ok()?, conductance));
    let links: Vec<Vec<_>> =
        region.iter().map(|&point| surface.links[point].iter().filter_map(inside).collect()).collect();
    let grip = |point: usize| warmth[point].rate * surface.areas[point];
    let diagonal: Vec<_> = region
        .iter()
        .map(|&point| grip(point) + surface.links[point].iter().map(|link| link.1).sum::<f64>())
        .collect();
    let share = |bones: &[usize]| if bones.contains(&bone) { 1.0 / bones.len() as f64 } else { 0.0 };
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let scaled = |residual: &[f64]| {
        Vec::from_iter(residual.iter().zip(&diagonal).map(|(residual, diagonal)| residual / diagonal))
    };

    let flows = |heat: &[f64]| -> Vec<f64> {
        let out = |(i, links): (usize, &Vec<(usize, f64)>)| {
            diagonal[i] * heat[i] - links.iter().map(|&(j, conductance)| conductance * heat[j]).sum::<f64>()
        };
        links.iter().enumerate().map(out).collect()
    };

    // Starting from the warmed points leaves nothing to solve on a piece that is all one bone's.
    let mut weights: Vec<_> = region.iter().map(|&point| share(&warmth[point].bones)).collect();
    let supply: Vec<_> = region.iter().zip(&weights).map(|(&point, share)| grip(point) * share).collect();
    let mut residual: Vec<_> =
        supply.iter().zip(flows(&weights)).map(|(supply, flow)| supply - flow).collect();
    let mut direction = scaled(&residual);
    let mut error = dot(&residual, &direction);
    let enough = PRECISION * PRECISION * dot(&supply, &scaled(&supply));
    for _ in 0..MOST_ITERATIONS {
        if error <= enough {
            break;
        }
        let flows = flows(&direction);
        let step = error / dot(&direction, &flows);
        weights.iter_mut().zip(&direction).for_each(|(weight, direction)| *weight += step * direction);
        residual.iter_mut().zip(&flows).for_each(|(residual, flow)| *residual -= step * flow);
        let (next, before) = (scaled(&residual), error);
        error = dot(&residual, &next);
        direction
            .iter_mut()
            .zip(next)
            .for_each(|(direction, next)| *direction = next + *direction * (error / before));
    }
    region.iter().copied().zip(weights).filter(|&(_, weight)| weight > LEAST_WEIGHT).collect()
}
