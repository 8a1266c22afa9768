//! Finds the top of a prop from its mesh: the largest surface that looks up and is not covered.
//!
//! The prop is seen from straight above, on a grid that turns with it. The top is the band of heights that has the most
//! level cells, so the slats of a bench and the curve of a cushion each count as one surface.

use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec2, DVec3, Vec3Swizzles};

use crate::base::ids::ObjectId;
use crate::base::math::Bounds;
use crate::draw::Assets;
use crate::eval::Frame;
use crate::scene::Objects;

/// The cells along each side of the grid.
const CELLS: usize = 64;
/// A face is level if the Y of its normal is over this, which is a slope of 30°.
const LEVEL: f64 = 0.866;
/// The heights of one surface differ by at most this share of the prop's size, and by at most `MAX_BAND` metres.
const BAND: f64 = 0.04;
const MAX_BAND: f64 = 0.06;
/// The middle may lie in a gap, such as that between two slats, if the top is within this many metres, or two cells.
const MAX_GAP: f64 = 0.05;
/// The metres between points, unless that would make over `MAX_POINTS`.
const SPACING: f64 = 0.03;
const MAX_POINTS: f64 = 2000.0;

/// In world space.
pub struct Top {
    pub middle: DVec3,
    /// A grid over the surface. There is at least one point.
    pub points: Vec<DVec3>,
}

/// `None` if the object has no faces. If none of them is level, the top is its highest point.
pub fn top(objects: &Objects, assets: &Arc<Assets>, id: ObjectId, frame: &Frame) -> Option<Top> {
    let model_to_world = frame.model_to_world(id);
    let across = model_to_world.matrix3.x_axis.with_y(0.0).normalize_or(DVec3::X);
    let axes = DMat3::from_cols(across, DVec3::Y, across.cross(DVec3::Y));
    let grid_to_world = DAffine3::from_mat3_translation(axes, model_to_world.translation);
    let model_to_grid = grid_to_world.inverse() * model_to_world;

    let mut faces = Vec::new();
    for (vertices, triangles) in objects[id].body.surfaces(assets, &frame.pose(id)) {
        let place = |corner: usize| model_to_grid.transform_point3(vertices[corner]);
        faces.extend(triangles.into_iter().map(|corners| corners.map(place)));
    }
    let highest = *faces.as_flattened().iter().max_by(|a, b| a.y.total_cmp(&b.y))?;
    let mut grid = Grid::new(Bounds::around(faces.as_flattened().iter().copied())?);
    for &face in &faces {
        grid.add(face);
    }
    grid.keep_largest_surface();

    let middle = grid.middle().unwrap_or(highest);
    let mut points = grid.points();
    if points.is_empty() {
        points.push(middle);
    }
    Some(Top {
        middle: grid_to_world.transform_point3(middle),
        points: points.into_iter().map(|point| grid_to_world.transform_point3(point)).collect(),
    })
}

/// The highest face over the centre of a cell.
#[derive(Clone, Copy)]
struct Cell {
    height: f64,
    is_top: bool,
}

struct Grid {
    bounds: Bounds,
    /// In X and Z.
    cell_size: DVec2,
    /// Row by row, each along X.
    cells: Vec<Cell>,
}

impl Grid {
    fn new(bounds: Bounds) -> Self {
        let cell_size = (bounds.max - bounds.min).xz() / CELLS as f64;
        Self {
            bounds,
            cell_size,
            cells: vec![Cell { height: f64::NEG_INFINITY, is_top: false }; CELLS * CELLS],
        }
    }

    /// The column and the row that a point is in.
    fn locate(&self, point: DVec2) -> [usize; 2] {
        ((point - self.bounds.min.xz()) / self.cell_size).to_array().map(|at| (at as usize).min(CELLS - 1))
    }

    fn centre(&self, column: usize, row: usize) -> DVec2 {
        self.bounds.min.xz() + (DVec2::new(column as f64, row as f64) + 0.5) * self.cell_size
    }

    /// Winding is ignored, since whatever is seen from above looks up.
    fn add(&mut self, [a, b, c]: [DVec3; 3]) {
        let normal = (b - a).cross(c - a);
        let area = (b - a).xz().perp_dot((c - a).xz());
        if area == 0.0 {
            return;
        }
        let is_top = normal.y.abs() > LEVEL * normal.length();
        let [first_column, first_row] = self.locate(a.min(b).min(c).xz());
        let [last_column, last_row] = self.locate(a.max(b).max(c).xz());
        for row in first_row..=last_row {
            for column in first_column..=last_column {
                let centre = self.centre(column, row);
                let [to_a, to_b, to_c] = [a, b, c].map(|corner| corner.xz() - centre);
                let weights =
                    DVec3::new(to_b.perp_dot(to_c), to_c.perp_dot(to_a), to_a.perp_dot(to_b)) / area;
                let height = a.y + weights.y * (b.y - a.y) + weights.z * (c.y - a.y);
                let cell = &mut self.cells[row * CELLS + column];
                // Rounding must not let a centre slip between two faces.
                if weights.min_element() >= -1e-9 && height > cell.height {
                    *cell = Cell { height, is_top };
                }
            }
        }
    }

    /// Of two that are as large, the higher is kept.
    fn keep_largest_surface(&mut self) {
        let band = (BAND * (self.bounds.max - self.bounds.min).max_element()).min(MAX_BAND);
        let mut heights: Vec<_> = self.top_cells().map(|cell| cell.y).collect();
        heights.sort_by(f64::total_cmp);
        let count_from = |&first: &usize| heights[first..].partition_point(|&y| y <= heights[first] + band);
        let Some(first) = (0..heights.len()).max_by_key(count_from) else { return };
        let kept = heights[first]..=heights[first] + band;
        for cell in &mut self.cells {
            cell.is_top &= kept.contains(&cell.height);
        }
    }

    fn top_cells(&self) -> impl Iterator<Item = DVec3> {
        self.cells.iter().enumerate().filter(|(_, cell)| cell.is_top).map(|(index, cell)| {
            let centre = self.centre(index % CELLS, index / CELLS);
            DVec3::new(centre.x, cell.height, centre.y)
        })
    }

    /// The centre of the top's area, or if the top is not there, as with a desk round a corner, its nearest cell.
    fn middle(&self) -> Option<DVec3> {
        let centre = self.top_cells().sum::<DVec3>() / self.top_cells().count() as f64;
        let distance = |cell: &DVec3| (*cell - centre).xz().length();
        let nearest = self.top_cells().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        let two_cells = 2.0 * self.cell_size.max_element();
        if distance(&nearest) > MAX_GAP.max(two_cells) {
            return Some(nearest);
        }
        // The nearest cell may be in a groove.
        let around = self.top_cells().filter(|cell| distance(cell) <= distance(&nearest) + two_cells);
        Some(centre.with_y(around.map(|cell| cell.y).fold(nearest.y, f64::max)))
    }

    fn points(&self) -> Vec<DVec3> {
        let Some(bounds) = Bounds::around(self.top_cells()) else { return Vec::new() };
        let size = (bounds.max - bounds.min).xz() + self.cell_size;
        let spacing =
            SPACING.max((size.element_product() / MAX_POINTS).sqrt()).max(size.max_element() / MAX_POINTS);
        let counts = (size / spacing).round().max(DVec2::ONE);
        let mut points = Vec::new();
        for z in 0..counts.y as usize {
            for x in 0..counts.x as usize {
                let share = (DVec2::new(x as f64, z as f64) + 0.5) / counts;
                let point = bounds.centre().xz() + (share - 0.5) * size;
                let [column, row] = self.locate(point);
                let cell = self.cells[row * CELLS + column];
                if cell.is_top {
                    points.push(DVec3::new(point.x, cell.height, point.y));
                }
            }
        }
        points
    }
}
