//! Where each cell of a sprite sheet goes. All lengths are in pixels.
//!
//! One clip from one direction is a *strip*, whose frames run to the right. Strips go down the sheet, and on into
//! further columns if one column would be over the limit for a picture.

use crate::base::limits;
use crate::base::picture::Size;

pub struct SpriteLayout {
    pub cell: Size,
    /// The gap between cells. There is none around them.
    pub padding: u32,
    /// The cells in the longest strip. At least 1.
    pub strip_length: u32,
    /// At least 1.
    pub strip_count: u32,
}

impl SpriteLayout {
    /// The width and height of the whole sheet, which may be over the limit for a picture.
    pub fn sheet_size(&self) -> [u64; 2] {
        let length = |cells: u64, side: u32| cells * u64::from(side + self.padding) - u64::from(self.padding);
        let rows = self.rows();
        let cells_across = u64::from(self.strip_count.div_ceil(rows)) * u64::from(self.strip_length);
        [length(cells_across, self.cell.width), length(rows.into(), self.cell.height)]
    }

    /// The top left of a cell.
    pub fn cell_position(&self, strip: u32, frame: u32) -> [u32; 2] {
        let rows = self.rows();
        let cells_to_the_left = strip / rows * self.strip_length + frame;
        [
            cells_to_the_left * (self.cell.width + self.padding),
            strip % rows * (self.cell.height + self.padding),
        ]
    }

    /// The strips are shared evenly among as few columns as will hold them.
    fn rows(&self) -> u32 {
        let max_rows = ((limits::PICTURE_SIDE + self.padding) / (self.cell.height + self.padding)).max(1);
        let columns = self.strip_count.div_ceil(max_rows);
        self.strip_count.div_ceil(columns)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strips_that_are_too_tall_together_are_shared_among_columns() {
        let height = limits::PICTURE_SIDE / 4;
        let layout =
            SpriteLayout { cell: Size { width: 10, height }, padding: 2, strip_length: 5, strip_count: 4 };
        assert_eq!(layout.sheet_size(), [10 * 12 - 2, u64::from(2 * height + 2)]);
        assert_eq!(layout.cell_position(1, 4), [4 * 12, height + 2]);
        assert_eq!(layout.cell_position(2, 0), [5 * 12, 0]);
    }
}
