//! A mask of square cells, extruded into merged solids. Columns run right and rows run down, seen from the front.

use glam::{DVec2, DVec3};

use super::builder::{Budget, LevelBuilder};
use super::mesh_builder::MeshBuilder;
use crate::import::ImportResult;

#[derive(Clone, Default)]
pub struct Grid {
    pub width: usize,
    /// Row by row.
    pub cells: Vec<bool>,
}

/// How a grid is laid in a model.
pub struct Extrusion<'a> {
    /// From a point of the grid, and whether it is at the front or the back.
    pub point: &'a dyn Fn(DVec2, bool) -> DVec3,
    pub uv: &'a dyn Fn(DVec2) -> DVec2,
    /// Whether it has a front and a back, or only sides.
    pub is_closed: bool,
}

impl Grid {
    pub fn height(&self) -> usize {
        self.cells.len() / self.width.max(1)
    }

    /// Nothing outside it is solid.
    pub fn is_solid(&self, column: isize, row: isize) -> bool {
        (0..self.width as isize).contains(&column)
            && row >= 0
            && self.cells.get(row as usize * self.width + column as usize) == Some(&true)
    }

    pub fn extrude(
        &self,
        how: &Extrusion,
        sketch: &mut MeshBuilder,
        builder: &mut LevelBuilder,
    ) -> ImportResult<()> {
        if how.is_closed {
            self.caps(how, sketch, builder)?;
        }
        // Each is the way to the open side, and the way along it that runs counter-clockwise around the solid.
        for (out, along) in [((0, 1), (1, 0)), ((1, 0), (0, -1)), ((0, -1), (-1, 0)), ((-1, 0), (0, 1))] {
            let is_edge = |x: isize, y: isize| self.is_solid(x, y) && !self.is_solid(x + out.0, y + out.1);
            let vector = |(x, y): (isize, isize)| DVec2::new(x as f64, y as f64);
            let cells =
                (0..self.height() as isize).flat_map(|y| (0..self.width as isize).map(move |x| (x, y)));
            for (x, y) in cells.filter(|&(x, y)| is_edge(x, y) && !is_edge(x - along.0, y - along.1)) {
                builder.spend(Budget::Vertices, 4)?;
                let length =
                    (0..).take_while(|step| is_edge(x + step * along.0, y + step * along.1)).count() as f64;
                let (out, along) = (vector(out), vector(along));
                let start = vector((x, y)) + 0.5 + (out - along) / 2.0;
                // A side wears the art of the cells along it, from their outer edge at the back to their inner one.
                let corner = |(is_end, is_front): (bool, bool)| {
                    let (at, inward) =
                        (start + along * length * f64::from(is_end), if is_end { -along } else { along });
                    (
                        (how.point)(at, is_front),
                        (how.uv)(at + inward * 0.02 - out * if is_front { 0.98 } else { 0.02 }),
                    )
                };
                sketch.face([(false, false), (true, false), (true, true), (false, true)].map(corner));
            }
        }
        Ok(())
    }

    /// Each rectangle is as wide as it can be, and then as tall.
    fn caps(
        &self,
        how: &Extrusion,
        sketch: &mut MeshBuilder,
        builder: &mut LevelBuilder,
    ) -> ImportResult<()> {
        let mut left = self.cells.clone();
        for index in 0..left.len() {
            let (x, y) = (index % self.width, index / self.width);
            let wide = left[index..][..self.width - x].iter().take_while(|&&cell| cell).count();
            if wide == 0 {
                continue;
            }
            builder.spend(Budget::Vertices, 8)?;
            let rows = left[y * self.width..].chunks_mut(self.width).map(|row| &mut row[x..x + wide]);
            let tall = rows.take_while(|row| !row.contains(&false)).map(|row| row.fill(false)).count();
            let corners = [(x, y + tall), (x + wide, y + tall), (x + wide, y), (x, y)]
                .map(|(x, y)| DVec2::new(x as f64, y as f64));
            sketch.face(corners.map(|at| ((how.point)(at, true), (how.uv)(at))));
            sketch.face(corners.into_iter().rev().map(|at| ((how.point)(at, false), (how.uv)(at))));
        }
        Ok(())
    }
}
