//! A mask of square cells, extruded into merged solids. Columns run right and rows run down, seen from the front.
//!
//! A vertex on the edge of another face would open a crack once vertices are snapped, so each edge is split there.

use std::collections::BTreeSet;

use glam::{DVec2, DVec3, I64Vec2};

use super::builder::{Budget, LevelBuilder};
use super::mesh_builder::MeshBuilder;
use crate::import::ImportResult;

#[derive(Clone, Default)]
pub struct Grid {
    pub width: usize,
    /// Whether each cell is solid, row by row.
    pub cells: Vec<bool>,
}

/// How a grid is laid in a model. A point of the grid is in cells, from its top left.
pub struct Extrusion<'a> {
    /// From a point of the grid, and whether it is at the front or the back, to model space.
    pub position: &'a dyn Fn(DVec2, bool) -> DVec3,
    pub uv: &'a dyn Fn(DVec2) -> DVec2,
    /// Whether it has a front and a back, or only sides.
    pub has_caps: bool,
}

impl Grid {
    pub fn height(&self) -> usize {
        self.cells.len() / self.width.max(1)
    }

    /// Nothing outside the grid is solid.
    pub fn is_solid(&self, cell: I64Vec2) -> bool {
        (0..self.width as i64).contains(&cell.x)
            && cell.y >= 0
            && self.cells.get(cell.y as usize * self.width + cell.x as usize) == Some(&true)
    }

    pub fn extrude(
        &self,
        extrusion: &Extrusion,
        mesh: &mut MeshBuilder,
        builder: &mut LevelBuilder,
    ) -> ImportResult<()> {
        let rectangles = if extrusion.has_caps { self.rectangles(builder)? } else { Vec::new() };
        let junctions = Junctions::of(&rectangles);
        for corners in rectangles {
            extrusion.add_caps(corners, &junctions, mesh, builder)?;
        }
        for outward in [I64Vec2::Y, I64Vec2::X, I64Vec2::NEG_Y, I64Vec2::NEG_X] {
            for [start, end] in self.sides(outward) {
                let points = junctions.along(start, end);
                builder.spend(Budget::Vertices, 2 * points.len())?;
                extrusion.add_side(&points, outward.as_dvec2(), mesh);
            }
        }
        Ok(())
    }

    /// Covers the solid cells. Each rectangle is as wide as it can be, and then as tall.
    fn rectangles(&self, builder: &mut LevelBuilder) -> ImportResult<Vec<Rectangle>> {
        let mut rectangles = Vec::new();
        let mut uncovered = self.cells.clone();
        for index in 0..uncovered.len() {
            let x = index % self.width;
            let y = index / self.width;
            let width = uncovered[index..][..self.width - x].iter().take_while(|&&cell| cell).count();
            if width == 0 {
                continue;
            }
            builder.spend(Budget::Vertices, 8)?;
            let mut height = 0;
            for row in uncovered[y * self.width..].chunks_mut(self.width) {
                let run = &mut row[x..x + width];
                if run.contains(&false) {
                    break;
                }
                run.fill(false);
                height += 1;
            }
            let corners = [(x, y + height), (x + width, y + height), (x + width, y), (x, y)];
            rectangles.push(corners.map(|(x, y)| I64Vec2::new(x as i64, y as i64)));
        }
        Ok(rectangles)
    }

    /// The ends of each run of solid cells that are open toward `outward`, counter-clockwise around the solid.
    fn sides(&self, outward: I64Vec2) -> impl Iterator<Item = [I64Vec2; 2]> {
        let along = I64Vec2::new(outward.y, -outward.x);
        let is_open = move |cell: I64Vec2| self.is_solid(cell) && !self.is_solid(cell + outward);
        let width = self.width as i64;
        let cells = (0..self.cells.len() as i64).map(move |index| I64Vec2::new(index % width, index / width));
        cells.filter(move |&cell| is_open(cell) && !is_open(cell - along)).map(move |cell| {
            let length = (0_i64..).take_while(|&step| is_open(cell + along * step)).count() as i64;
            let start = cell + (outward - along + 1) / 2;
            [start, start + along * length]
        })
    }
}

/// The corners, counter-clockwise from the bottom left.
type Rectangle = [I64Vec2; 4];

/// The points at which some rectangle has a corner. The ends of the sides are among them.
struct Junctions {
    /// Each as Y and then X.
    by_row: BTreeSet<(i64, i64)>,
    /// Each as X and then Y.
    by_column: BTreeSet<(i64, i64)>,
}

impl Junctions {
    fn of(rectangles: &[Rectangle]) -> Self {
        let points = rectangles.as_flattened();
        Self {
            by_row: points.iter().map(|point| (point.y, point.x)).collect(),
            by_column: points.iter().map(|point| (point.x, point.y)).collect(),
        }
    }

    /// `start`, the junctions on the way, and `end`. The two differ, and are in one row or one column.
    fn along(&self, start: I64Vec2, end: I64Vec2) -> Vec<I64Vec2> {
        let min = start.min(end);
        let max = start.max(end);
        let mut points = vec![min];
        if min.y == max.y {
            let between = self.by_row.range((min.y, min.x + 1)..(max.y, max.x));
            points.extend(between.map(|&(y, x)| I64Vec2::new(x, y)));
        } else {
            let between = self.by_column.range((min.x, min.y + 1)..(max.x, max.y));
            points.extend(between.map(|&(x, y)| I64Vec2::new(x, y)));
        }
        points.push(max);
        if start != min {
            points.reverse();
        }
        points
    }
}

impl Extrusion<'_> {
    /// The front and the back of one rectangle.
    fn add_caps(
        &self,
        corners: Rectangle,
        junctions: &Junctions,
        mesh: &mut MeshBuilder,
        builder: &mut LevelBuilder,
    ) -> ImportResult<()> {
        let mut outline = Vec::new();
        for (from, to) in [(3, 0), (0, 1), (1, 2), (2, 3)] {
            outline.pop();
            outline.append(&mut junctions.along(corners[from], corners[to]));
        }
        outline.pop();
        builder.spend(Budget::Vertices, 2 * (outline.len() - corners.len()))?;
        let cap = |is_front| -> Vec<_> {
            let points = outline.iter().map(|point| point.as_dvec2());
            points.map(|point| ((self.position)(point, is_front), (self.uv)(point))).collect()
        };
        let triangles = triangulate(&outline);
        mesh.add_triangles(&cap(true), triangles.iter().copied());
        mesh.add_triangles(&cap(false), triangles.iter().map(|&[a, b, c]| [c, b, a]));
        Ok(())
    }

    /// The side that runs through the `points`. It wears the texture of its cells, from their outer edge at the back to
    /// their inner one at the front.
    fn add_side(&self, points: &[I64Vec2], outward: DVec2, mesh: &mut MeshBuilder) {
        /// In cells. It keeps the texels of other cells off the side.
        const INSET: f64 = 0.02;
        let start = points[0].as_dvec2();
        let (along, length) = (points[points.len() - 1].as_dvec2() - start).normalize_and_length();
        let mut corners = Vec::new();
        for point in points.iter().map(|point| point.as_dvec2()) {
            let inset = along * INSET * (1.0 - 2.0 * point.distance(start) / length);
            for (is_front, depth) in [(false, INSET), (true, 1.0 - INSET)] {
                corners.push(((self.position)(point, is_front), (self.uv)(point + inset - outward * depth)));
            }
        }
        let firsts = (0..corners.len() - 2).step_by(2);
        mesh.add_triangles(&corners, firsts.flat_map(|at| [[at, at + 2, at + 3], [at, at + 3, at + 1]]));
    }
}

/// Triangles over a rectangle's `outline`, which starts at its top left. Each joins the two halves of the outline, which
/// meet again at the bottom right, so none is flat.
fn triangulate(outline: &[I64Vec2]) -> Vec<[usize; 3]> {
    let progress = |index: usize| (outline[index] - outline[0]).element_sum();
    let mut near = 1;
    let mut other = outline.len() - 1;
    let mut triangles = vec![[near, other, 0]];
    while other - near > 2 {
        if progress(near + 1) <= progress(other - 1) {
            triangles.push([near, near + 1, other]);
            near += 1;
        } else {
            triangles.push([near, other - 1, other]);
            other -= 1;
        }
    }
    triangles.push([near, near + 1, other]);
    triangles
}
