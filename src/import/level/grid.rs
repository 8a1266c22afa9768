//! A mask of square cells, extruded into merged solids. Columns run right and rows run down, seen from the front.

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
        if extrusion.has_caps {
            self.add_caps(extrusion, mesh, builder)?;
        }
        for outward in [I64Vec2::Y, I64Vec2::X, I64Vec2::NEG_Y, I64Vec2::NEG_X] {
            self.add_sides(outward, extrusion, mesh, builder)?;
        }
        Ok(())
    }

    /// Covers the solid cells with rectangles. Each is as wide as it can be, and then as tall.
    fn add_caps(
        &self,
        extrusion: &Extrusion,
        mesh: &mut MeshBuilder,
        builder: &mut LevelBuilder,
    ) -> ImportResult<()> {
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
            let corners = [(x, y + height), (x + width, y + height), (x + width, y), (x, y)]
                .map(|(x, y)| DVec2::new(x as f64, y as f64));
            let corner = |point, is_front| ((extrusion.position)(point, is_front), (extrusion.uv)(point));
            mesh.add_face(corners.map(|point| corner(point, true)));
            mesh.add_face(corners.into_iter().rev().map(|point| corner(point, false)));
        }
        Ok(())
    }

    /// One face for each run of solid cells that are open toward `outward`.
    fn add_sides(
        &self,
        outward: I64Vec2,
        extrusion: &Extrusion,
        mesh: &mut MeshBuilder,
        builder: &mut LevelBuilder,
    ) -> ImportResult<()> {
        // This runs counter-clockwise around the solid.
        let along = I64Vec2::new(outward.y, -outward.x);
        let is_open = |cell: I64Vec2| self.is_solid(cell) && !self.is_solid(cell + outward);
        for y in 0..self.height() as i64 {
            for x in 0..self.width as i64 {
                let cell = I64Vec2::new(x, y);
                if is_open(cell) && !is_open(cell - along) {
                    builder.spend(Budget::Vertices, 4)?;
                    let length = (0_i64..).take_while(|&step| is_open(cell + along * step)).count();
                    mesh.add_face(extrusion.side(
                        cell.as_dvec2(),
                        outward.as_dvec2(),
                        along.as_dvec2(),
                        length as f64,
                    ));
                }
            }
        }
        Ok(())
    }
}

impl Extrusion<'_> {
    /// The corners of the side that starts at `cell` and is `length` cells long. It wears the texture of those cells,
    /// from their outer edge at the back to their inner one at the front.
    fn side(&self, cell: DVec2, outward: DVec2, along: DVec2, length: f64) -> [(DVec3, DVec2); 4] {
        let start = cell + 0.5 + (outward - along) / 2.0;
        [(false, false), (true, false), (true, true), (false, true)].map(|(is_end, is_front)| {
            let point = start + along * length * f64::from(is_end);
            let inward = if is_end { -along } else { along };
            let depth = if is_front { 0.98 } else { 0.02 };
            ((self.position)(point, is_front), (self.uv)(point + inward * 0.02 - outward * depth))
        })
    }
}
