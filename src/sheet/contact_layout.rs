//! The size of a contact sheet's cells, and where each one goes. All lengths are in pixels.
//!
//! Each frame has a *stack* of cells, one under another: a single cell for a film, and one for each view of an actor.
//! The stacks fill the sheet in rows.

use crate::base::limits;
use crate::base::picture::Size;
use crate::scene::Style;

/// The height of each line of the label above a cell.
pub const LINE_HEIGHT: u32 = 14;
/// The gap between cells, and around them all.
const GAP: u32 = 6;
/// Unless the user says otherwise, a cell is about this wide.
const USUAL_CELL_WIDTH: u32 = 320;
/// Unless the user says otherwise, the sheet is wider than this only where it would otherwise be very tall.
const USUAL_MAX_SHEET_WIDTH: u32 = 2000;
/// The width over the height that a film's sheet aims for.
const SHEET_ASPECT: f64 = 1.2;

#[derive(Clone, Copy)]
pub struct ContactLayout {
    /// The size of each picture, without its label.
    pub cell: Size,
    pub label_lines: u32,
    /// At least 1.
    stack_count: u32,
    cells_per_stack: u32,
    /// The stacks in each row: from 1 to `stack_count`.
    columns: u32,
}

impl ContactLayout {
    pub const MIN_CELL_WIDTH: u32 = 16;

    /// Cells in the shape of the film, on a sheet that is about square. `width` and `columns` are the user's choices.
    pub fn for_film(
        frame_count: u32,
        style: &Style,
        label_lines: u32,
        width: Option<u32>,
        columns: Option<u32>,
    ) -> Self {
        let drawn_width = style.resolution.width;
        let best_width = if drawn_width <= 3 * USUAL_CELL_WIDTH / 2 {
            // A whole multiple of the film's pixels is clearest.
            drawn_width * (USUAL_CELL_WIDTH / drawn_width).max(1)
        } else {
            6 * USUAL_CELL_WIDTH / 5
        };
        let cell = cell_size(width, best_width, style.size.aspect());
        let layout = Self { cell, label_lines, stack_count: frame_count, cells_per_stack: 1, columns: 1 };
        let best_columns = layout.columns_for_sheet_aspect();
        layout.with_columns(columns, best_columns).fitted(width, columns)
    }

    /// Square cells, with the stacks in one row if they fit. `width` and `columns` are the user's choices.
    pub fn for_views(frame_count: u32, view_count: u32, width: Option<u32>, columns: Option<u32>) -> Self {
        let cell = cell_size(width, 3 * USUAL_CELL_WIDTH / 4, 1.0);
        let layout =
            Self { cell, label_lines: 1, stack_count: frame_count, cells_per_stack: view_count, columns: 1 };
        layout.with_columns(columns, frame_count).fitted(width, columns)
    }

    /// The width and height of the whole sheet, which may be over the limit for a picture.
    pub fn sheet_size(&self) -> [u64; 2] {
        let length = |cells: u32, pitch: u32| u64::from(cells) * u64::from(pitch) + u64::from(GAP);
        let rows = self.stack_count.div_ceil(self.columns) * self.cells_per_stack;
        [length(self.columns, self.column_pitch()), length(rows, self.row_pitch())]
    }

    /// The top left of a cell's label. The picture is under its lines.
    pub fn label_position(&self, stack: u32, index_in_stack: u32) -> [u32; 2] {
        let column = stack % self.columns;
        let row = stack / self.columns * self.cells_per_stack + index_in_stack;
        [GAP + column * self.column_pitch(), GAP + row * self.row_pitch()]
    }

    /// Takes the `given` number of columns, or else as near to `best` as the sheet's width allows.
    fn with_columns(self, given: Option<u32>, best: u32) -> Self {
        let most = (USUAL_MAX_SHEET_WIDTH / self.column_pitch()).max(self.columns_for_sheet_aspect() / 2);
        let rows = self.stack_count.div_ceil(best.min(most).max(1));
        // The fewest columns that give these rows leave the last row fullest.
        let columns = given.unwrap_or(self.stack_count.div_ceil(rows));
        Self { columns: columns.min(self.stack_count), ..self }
    }

    /// If the sheet is over the limit for a picture, changes the columns and then the cells, unless the user chose them.
    /// It stays as it is if nothing fits.
    fn fitted(self, given_width: Option<u32>, given_columns: Option<u32>) -> Self {
        if self.fits() {
            return self;
        }
        let longest = self.cell.width.max(self.cell.height);
        let shortest = if given_width.is_some() { longest } else { Self::MIN_CELL_WIDTH };
        let with_longest_side = |side: u32| {
            let scaled =
                |length: u32| (f64::from(length) * f64::from(side) / f64::from(longest)).round() as u32;
            let cell = Size {
                width: scaled(self.cell.width).max(Self::MIN_CELL_WIDTH),
                height: scaled(self.cell.height).max(1),
            };
            let layout = Self { cell, ..self };
            if given_columns.is_some() { layout } else { layout.with_columns_to_fit() }
        };
        (shortest..=longest).rev().map(with_longest_side).find(Self::fits).unwrap_or(self)
    }

    /// Takes the columns that make the sheet about square, or as many more as keep its height within the limit.
    fn with_columns_to_fit(self) -> Self {
        let length = limits::PICTURE_SIDE - GAP;
        let most_rows = (length / self.row_pitch() / self.cells_per_stack).max(1);
        let most = length / self.column_pitch();
        let columns = self.columns_for_sheet_aspect().min(most).max(self.stack_count.div_ceil(most_rows));
        Self { columns: columns.min(self.stack_count), ..self }
    }

    fn fits(&self) -> bool {
        self.sheet_size().iter().all(|&side| side <= limits::PICTURE_SIDE.into())
    }

    fn columns_for_sheet_aspect(&self) -> u32 {
        let cell_count = f64::from(self.stack_count) * f64::from(self.cells_per_stack);
        let squared =
            cell_count * SHEET_ASPECT * f64::from(self.row_pitch()) / f64::from(self.column_pitch());
        squared.sqrt().ceil() as u32
    }

    fn column_pitch(&self) -> u32 {
        self.cell.width + GAP
    }

    fn row_pitch(&self) -> u32 {
        self.cell.height + self.label_lines * LINE_HEIGHT + GAP
    }
}

/// A cell of the `given` width, or else of `best_width` unless that would make it very tall.
fn cell_size(given: Option<u32>, best_width: u32, aspect: f64) -> Size {
    let max_width = (f64::from(2 * USUAL_CELL_WIDTH) * aspect) as u32;
    let width = given.unwrap_or(best_width.min(max_width).max(ContactLayout::MIN_CELL_WIDTH));
    Size { width, height: ((f64::from(width) / aspect).round() as u32).max(1) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn one_column(stack_count: u32, [width, height]: [u32; 2]) -> ContactLayout {
        ContactLayout {
            cell: Size { width, height },
            label_lines: 1,
            stack_count,
            cells_per_stack: 1,
            columns: 1,
        }
    }

    #[test]
    fn a_sheet_takes_more_columns_before_its_cells_shrink() {
        let layout = one_column(312, [320, 240]).fitted(None, None);
        assert_eq!((layout.cell.width, layout.sheet_size()), (320, [18 * 326 + 6, 18 * 260 + 6]));
    }

    #[test]
    fn any_count_and_shape_fits() {
        for count in [1, 2, 300, 401, 5000, 80_000] {
            for cell in [[320, 240], [384, 1], [360, 640], [16, 131_072]] {
                assert!(one_column(count, cell).fitted(None, None).fits(), "{count} of {cell:?}");
            }
        }
        assert!(ContactLayout::for_views(400, 3, None, None).fits());
    }

    #[test]
    fn what_the_user_chose_is_kept() {
        let narrow = one_column(100, [320, 240]).fitted(None, Some(1));
        assert_eq!((narrow.columns, narrow.cell), (1, Size { width: 81, height: 61 }));
        assert!(!one_column(1000, [320, 240]).fitted(Some(320), None).fits());
    }
}
