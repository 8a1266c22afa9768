//! Chooses the one scale and pivot at which every sprite of a sheet fits its cell.
//!
//! Camera space here has its origin at the pivot, which is the point that the actor stands on.

use glam::{DAffine3, DVec2, DVec3};

use crate::base::math::Bounds;
use crate::base::picture::Size;

#[derive(Clone, Copy)]
pub struct SpriteFraming {
    /// Finite, and above zero.
    pub pixels_per_unit: f64,
    /// The corner between pixels at which the pivot is drawn, from the cell's top left.
    pub pivot: [u32; 2],
    /// Nothing that is drawn is further than this from the pivot, in camera space.
    pub depth: f64,
}

impl SpriteFraming {
    /// The largest framing that leaves `margin` pixels clear around `bounds`, which are in camera space. The pivot is
    /// midway across the cell. `None` if the bounds have neither width nor height.
    pub fn fit(bounds: Bounds, cell: Size, margin: u32) -> Option<Self> {
        let Bounds { min, max } = bounds;
        let negligible = 1e-9 * (max - min).length();
        let scale_to_fill = |pixels: u32, length: f64| {
            if length > negligible { f64::from(pixels - margin) / length } else { f64::INFINITY }
        };
        let column = cell.width / 2;
        let scale_at_row = |row: u32| {
            let sideways = scale_to_fill(column, max.x.max(-min.x));
            let above = scale_to_fill(row, max.y);
            let below = scale_to_fill(cell.height - row, -min.y);
            sideways.min(above).min(below)
        };
        // Of rows that do equally well, this takes the lowest.
        let row =
            (margin..=cell.height - margin).max_by(|&a, &b| scale_at_row(a).total_cmp(&scale_at_row(b)))?;
        let pixels_per_unit = scale_at_row(row);
        if !pixels_per_unit.is_normal() {
            return None;
        }
        Some(Self { pixels_per_unit, pivot: [column, row], depth: 1.5 * min.abs().max(max.abs()).length() })
    }

    /// Moves the origin of camera space from the pivot to the middle of the cell, where a renderer has it.
    pub fn centring(&self, cell: Size) -> DAffine3 {
        let pivot = self.pivot_pixel();
        let centre = DVec2::new(cell.width.into(), cell.height.into()) / 2.0;
        DAffine3::from_translation(
            DVec3::new(pivot.x - centre.x, centre.y - pivot.y, 0.0) / self.pixels_per_unit,
        )
    }

    /// From camera space to pixels from the cell's top left.
    pub fn project(&self, point: DVec3) -> DVec2 {
        self.pivot_pixel() + point.truncate() * DVec2::new(1.0, -1.0) * self.pixels_per_unit
    }

    fn pivot_pixel(&self) -> DVec2 {
        DVec2::from(self.pivot.map(f64::from))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CELL: Size = Size { width: 64, height: 64 };

    #[test]
    fn a_tall_body_reaches_the_top_and_bottom_margins() {
        let bounds = Bounds { min: DVec3::new(-0.25, 0.0, -0.25), max: DVec3::new(0.25, 2.0, 0.25) };
        let framing = SpriteFraming::fit(bounds, CELL, 1).unwrap();
        assert_eq!(framing.project(DVec3::ZERO), DVec2::new(32.0, 63.0));
        assert_eq!(framing.project(DVec3::Y * 2.0), DVec2::new(32.0, 1.0));
    }

    #[test]
    fn a_point_at_the_pivot_has_no_framing() {
        assert!(SpriteFraming::fit(Bounds::at(DVec3::ZERO), CELL, 1).is_none());
    }
}
