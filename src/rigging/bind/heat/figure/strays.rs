//! Finds the patches that a bone warms by mistake, as where a hand touches a hip.

use super::super::sources::HeatSource;
use super::super::surface::{Island, Surface};
use super::Figure;

/// A patch is a stray if it has under this share of the area of its bone's largest patch on the island.
const STRAY: f64 = 0.2;

/// Takes the source from each point of a stray patch.
pub fn clear(surface: &Surface, islands: &[Island], figure: &Figure, sources: &mut [HeatSource]) {
    let mut is_seen = vec![false; sources.len()];
    for island in islands {
        let mut patches = Vec::new();
        let mut largest = vec![0.0; figure.shapes.len()];
        for &start in &island.points {
            if let Some(&shape) = sources[start].shapes.first()
                && !is_seen[start]
            {
                let points = patch_around(start, surface, sources, &mut is_seen);
                let area: f64 = points.iter().map(|&point| surface.areas[point]).sum();
                largest[shape] = area.max(largest[shape]);
                patches.push((shape, area, points));
            }
        }
        for (shape, area, points) in patches {
            if area < STRAY * largest[shape] {
                for point in points {
                    sources[point] = HeatSource::default();
                }
            }
        }
    }
}

/// The connected points that the same bone warms, by flood fill.
fn patch_around(start: usize, surface: &Surface, sources: &[HeatSource], is_seen: &mut [bool]) -> Vec<usize> {
    let mut points = vec![start];
    is_seen[start] = true;
    let mut next = 0;
    while let Some(&point) = points.get(next) {
        next += 1;
        for edge in &surface.edges[point] {
            if !is_seen[edge.to] && sources[edge.to].shapes == sources[start].shapes {
                is_seen[edge.to] = true;
                points.push(edge.to);
            }
        }
    }
    points
}
