//! Cuts triangles into the pieces that lie in each cell of a square grid, as Recast does. A piece keeps its own bounds, so
//! that distances to walls are finer than the grid.

use glam::{DVec2, DVec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::terrain::Triangle;
use crate::base::ids::ObjectId;
use crate::base::math::Bounds;

/// A triangle has at most seven corners within a square.
type Polygon = SmallVec<[DVec3; 8]>;

/// The part of a triangle that is in one cell.
pub struct Piece {
    /// X and Z are measured from the centre of the first cell.
    pub bounds: Bounds,
    pub object: ObjectId,
    /// Its height at the cell's centre, if it is level enough to stand on.
    pub floor: Option<f64>,
    pub is_obstacle: bool,
}

pub type Pieces = SmallVec<[Piece; 2]>;

/// The pieces in each of `side` × `side` cells, in rows along X. The first cell's centre is at `origin`.
pub fn rasterise(triangles: &[Triangle], origin: DVec2, cell: f64, side: usize) -> Vec<Pieces> {
    let mut cells: Vec<Pieces> = (0..side * side).map(|_| Pieces::new()).collect();
    for triangle in triangles {
        let whole: Polygon =
            triangle.corners.iter().map(|&corner| corner - DVec3::new(origin.x, 0.0, origin.y)).collect();
        let first = whole[0];
        slice(whole, 2, cell, side, |row, strip| {
            slice(strip, 0, cell, side, |column, polygon| {
                let Some(bounds) = Bounds::around(polygon.iter().copied()) else { return };
                let centre = DVec2::new(column as f64, row as f64) * cell;
                let floor = triangle.gradient.map(|gradient| {
                    (first.y + gradient.dot(centre - first.xz())).max(bounds.min.y).min(bounds.max.y)
                });
                let piece =
                    Piece { bounds, object: triangle.object, floor, is_obstacle: triangle.is_obstacle };
                cells[row * side + column].push(piece);
            });
        });
    }
    cells
}

/// Gives `visit` the part of a convex polygon that is in each of `count` strips along an axis.
fn slice(polygon: Polygon, axis: usize, width: f64, count: usize, mut visit: impl FnMut(usize, Polygon)) {
    let least = polygon.iter().map(|corner| corner[axis]).fold(f64::INFINITY, f64::min);
    let first = (least / width + 0.5).floor();
    let mut rest = if first < 0.0 { split(&polygon, axis, -0.5 * width).1 } else { polygon };
    for index in first.max(0.0) as usize..count {
        if rest.is_empty() {
            return;
        }
        let (inside, beyond) = split(&rest, axis, (index as f64 + 0.5) * width);
        if !inside.is_empty() {
            visit(index, inside);
        }
        rest = beyond;
    }
}

/// The parts before and beyond a coordinate.
fn split(polygon: &[DVec3], axis: usize, at: f64) -> (Polygon, Polygon) {
    let (mut before, mut beyond) = (Polygon::new(), Polygon::new());
    let Some(mut previous) = polygon.last().copied() else { return (before, beyond) };
    for &corner in polygon {
        let (from, to) = (previous[axis] - at, corner[axis] - at);
        if (from <= 0.0) != (to <= 0.0) {
            let crossing = previous + (corner - previous) * (from / (from - to));
            before.push(crossing);
            beyond.push(crossing);
        }
        if to <= 0.0 {
            before.push(corner);
        } else {
            beyond.push(corner);
        }
        previous = corner;
    }
    (before, beyond)
}
