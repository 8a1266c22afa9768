//! Chooses the one scale and pivot at which every sprite of a sheet fits its cell.
//!
//! Camera space here has its origin at the pivot, which is the point that the actor stands on.

use glam::{DAffine3, DVec2, DVec3};

use crate::base::diagnostic::decimal;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::math::Bounds;
use crate::base::picture::Size;

const DEFAULT_CELL: Size = Size { width: 64, height: 64 };
/// What reaches less than this far into a pixel does not cover its centre.
const OVERHANG: f64 = 0.45;

/// What the user has fixed.
#[derive(Clone, Copy, Debug, Default)]
pub struct FramingRequest {
    pub cell: Option<Size>,
    pub pixels_per_unit: Option<f64>,
    pub pivot: Option<[u32; 2]>,
}

#[derive(Clone, Copy)]
pub struct SpriteFraming {
    pub cell: Size,
    /// Finite, and above zero.
    pub pixels_per_unit: f64,
    /// The corner between pixels at which the pivot is drawn, from the cell's top left.
    pub pivot: [u32; 2],
    /// Nothing that is drawn is further than this from the pivot, in camera space.
    pub depth: f64,
}

impl FramingRequest {
    /// The cell is no smaller than this.
    pub fn least_cell(&self) -> Size {
        self.cell.unwrap_or(DEFAULT_CELL)
    }

    /// Fills in the rest, so that nothing within `bounds`, which are in camera space, is cropped. `outline` is in pixels.
    /// `None` if the bounds have neither width nor height.
    pub fn resolve(&self, bounds: Bounds, outline: u32) -> Result<Option<SpriteFraming>> {
        // One clear pixel is left, outside any outline.
        let Some(automatic) = SpriteFraming::fit(bounds, self.least_cell(), outline + 1) else {
            return Ok(None);
        };
        // To the left, the right, the top and the bottom.
        let lengths =
            [-bounds.min.x, bounds.max.x, bounds.max.y, -bounds.min.y].map(|length| length.max(0.0));
        let pixels_per_unit = match (self.pixels_per_unit, self.pivot) {
            (Some(scale), _) => scale,
            (None, None) => return Ok(Some(automatic)),
            (None, Some(pivot)) => {
                let rooms = rooms(self.least_cell(), pivot)
                    .map(|room| f64::from(room) - f64::from(outline) + OVERHANG / 2.0);
                let scales = rooms.iter().zip(lengths).map(|(room, length)| room.max(0.0) / length);
                // If that would leave a speck, the pivot is at fault, and the error says where it could go.
                Some(scales.fold(f64::MAX, f64::min))
                    .filter(|&scale| scale > automatic.pixels_per_unit / 8.0)
                    .unwrap_or(automatic.pixels_per_unit)
            }
        };
        let reach = lengths.map(|length| {
            ((length * pixels_per_unit - OVERHANG).ceil() as u32).min(limits::PICTURE_SIDE) + outline
        });
        let [left, right, above, below] = reach;
        let needed = match self.pivot {
            Some([x, y]) => Size { width: x + right, height: y + below },
            None => Size { width: 2 * left.max(right), height: above + below },
        };
        let grown = |least: u32, needed: u32| least.max((needed + 2).next_multiple_of(2));
        let cell = match self.cell {
            None if self.pixels_per_unit.is_some() => Size {
                width: grown(DEFAULT_CELL.width, needed.width),
                height: grown(DEFAULT_CELL.height, needed.height),
            },
            _ => self.least_cell(),
        };
        let lowest = cell.height.saturating_sub(below + u32::from(cell.height > needed.height));
        let pivot = self.pivot.unwrap_or([cell.width / 2, lowest]);
        if rooms(cell, pivot).into_iter().zip(reach).any(|(room, reach)| room < reach) {
            let half = left.max(right).max(4);
            return Err(Error::usage(format!(
                "at {} pixels a unit, the sprites would be cropped: they reach {left} pixels left of the pivot, {right} right, \
                 {above} above and {below} below; they fit `--cell {}x{} --pivot {half},{above}`",
                decimal(pixels_per_unit, 2),
                2 * half,
                (above + below).max(8)
            )));
        }
        Ok(Some(SpriteFraming { cell, pixels_per_unit, pivot, ..automatic }))
    }
}

/// The pixels from the pivot to the cell's left, right, top and bottom.
fn rooms(cell: Size, [x, y]: [u32; 2]) -> [u32; 4] {
    [x, cell.width.saturating_sub(x), y, cell.height.saturating_sub(y)]
}

impl SpriteFraming {
    /// The largest framing that leaves `margin` pixels clear around `bounds`, which are in camera space. The pivot is
    /// midway across the cell. `None` if the bounds have neither width nor height.
    fn fit(bounds: Bounds, cell: Size, margin: u32) -> Option<Self> {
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
        Some(Self {
            cell,
            pixels_per_unit,
            pivot: [column, row],
            depth: 1.5 * min.abs().max(max.abs()).length(),
        })
    }

    /// Moves the origin of camera space from the pivot to the middle of the cell, where a renderer has it.
    pub fn centring(&self) -> DAffine3 {
        let cell = self.cell;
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
