//! Finds where a macroblock's cells were in the frame before.
//!
//! Vectors are whole cells, so that every cell stays flat, and they never point outside the frame. The search compares
//! what was drawn, and not what was decoded, so that cells which have only moved match exactly.

use fearless_simd::Simd;

use super::band::{Cell, Cells, Row, SIDE, Samples, absolute_difference, load_cells, load_samples};

/// The longest vertical vector, in cells. A frame can be coded only this far behind the one that it is predicted from.
pub const MAX_VERTICAL: usize = 2 * SIDE;
const MAX_HORIZONTAL: usize = 64;
/// How many cells the search may walk from where it starts.
const MAX_STEPS: usize = 3;
/// What a vector costs for each part in which it differs from the predicted one, as a sum of absolute differences.
const PART_COST: u32 = 12;

/// In cells.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vector {
    pub x: i16,
    pub y: i16,
}

impl Vector {
    pub const ZERO: Self = Self { x: 0, y: 0 };

    /// In how many of their two parts the vectors differ.
    #[inline(always)]
    pub fn parts_unlike(self, other: Self) -> u32 {
        u32::from(self.x != other.x) + u32::from(self.y != other.y)
    }
}

/// The vectors of the macroblocks to the left, above, and above on the right. One that is intra or absent has none.
#[derive(Clone, Copy)]
pub struct Neighbours(pub [Option<Vector>; 3]);

impl Neighbours {
    /// Section 8.4.1.3.
    #[inline(always)]
    pub fn predicted(self) -> Vector {
        let [a, b, c] = self.0;
        let has_one = u8::from(a.is_some()) + u8::from(b.is_some()) + u8::from(c.is_some()) == 1;
        let (a, b, c) = (a.unwrap_or_default(), b.unwrap_or_default(), c.unwrap_or_default());
        let part = |a: i16, b: i16, c: i16| if has_one { a + b + c } else { a.min(b).max(a.max(b).min(c)) };
        Vector { x: part(a.x, b.x, c.x), y: part(a.y, b.y, c.y) }
    }

    /// Whether a skipped macroblock stays where it is, and does not take the predicted vector (section 8.4.1.1). It also
    /// does at the left and the top of the frame.
    #[inline(always)]
    pub fn hold_skip_still(self) -> bool {
        let [left, above, _] = self.0;
        (left == Some(Vector::ZERO)) | (above == Some(Vector::ZERO))
    }
}

/// The rows of the frame before that one band can be predicted from.
pub struct Window<'a> {
    pub rows: &'a [&'a Row],
    /// The index in `rows` of the band's own first row.
    pub top: usize,
    /// The band's [`super::band::Band::ages`] in that frame.
    pub ages: &'a [u8],
}

/// The search for one macroblock's vector.
pub struct Search<'a, S> {
    simd: S,
    window: &'a Window<'a>,
    cells: &'a Cells,
    x: usize,
    /// The least and the greatest vector that can be used.
    min: Vector,
    max: Vector,
}

#[derive(Clone, Copy)]
pub struct Match {
    pub vector: Vector,
    pub cost: u32,
}

impl<'a, S: Simd> Search<'a, S> {
    /// For the macroblock that starts at cell `x`.
    #[inline(always)]
    pub fn new(simd: S, window: &'a Window<'a>, cells: &'a Cells, x: usize) -> Self {
        let right = window.rows[0].source.len() - SIDE - x;
        let min = Vector { x: -(x.min(MAX_HORIZONTAL) as i16), y: -(window.top as i16) };
        let max =
            Vector { x: right.min(MAX_HORIZONTAL) as i16, y: (window.rows.len() - SIDE - window.top) as i16 };
        Self { simd, window, cells, x, min, max }
    }

    /// The usable vector that is nearest to `vector`, with its sum of absolute differences in Y, Cb and Cr.
    #[inline(always)]
    pub fn compare(&self, vector: Vector) -> Match {
        let vector = self.clamped(vector, 0);
        let (rows, x) = self.locate(vector);
        Match { vector, cost: self.difference(&load_cells(rows, x)) }
    }

    #[inline(always)]
    pub fn prediction(&self, vector: Vector) -> Samples {
        let (rows, x) = self.locate(vector);
        load_samples(rows, x)
    }

    /// Walks downhill from the better of two compared vectors.
    #[inline(always)]
    pub fn best(&self, starts: [Match; 2], predicted: Vector) -> Vector {
        let with_code = |Match { vector, cost }| Match {
            vector,
            cost: cost + PART_COST * vector.parts_unlike(predicted),
        };
        let (first, second) = (with_code(starts[0]), with_code(starts[1]));
        let mut best = if second.cost < first.cost { second } else { first };
        // A frame that is one macroblock wide or tall leaves no room to look around.
        if self.min.x == self.max.x || self.min.y == self.max.y {
            return best.vector;
        }
        for _ in 0..MAX_STEPS {
            if best.cost <= PART_COST {
                break;
            }
            let nearby = self.best_around(self.clamped(best.vector, 1), predicted);
            if nearby.cost >= best.cost {
                break;
            }
            best = nearby;
        }
        best.vector
    }

    /// The best of `centre` and the eight vectors around it.
    #[inline(always)]
    fn best_around(&self, centre: Vector, predicted: Vector) -> Match {
        let corner = Vector { x: centre.x - 1, y: centre.y - 1 };
        let (rows, x) = self.locate::<{ SIDE + 2 }>(corner);
        let mut area: [&[Cell; SIDE + 2]; SIDE + 2] = [&[[0; 4]; _]; _];
        for (cells, row) in area.iter_mut().zip(rows) {
            *cells = row.source[x..].first_chunk().expect("the vector has been clamped");
        }
        // The cost is above the place, so that one comparison keeps both.
        let mut least = u32::MAX;
        for down in 0..3 {
            for across in 0..3 {
                let mut cells = Cells::default();
                for (y, cells) in cells.iter_mut().enumerate() {
                    cells.copy_from_slice(&area[down + y][across..across + SIDE]);
                }
                let vector = Vector { x: corner.x + across as i16, y: corner.y + down as i16 };
                let cost = self.difference(&cells) + PART_COST * vector.parts_unlike(predicted);
                least = least.min(cost << 4 | (down << 2 | across) as u32);
            }
        }
        let vector = Vector { x: corner.x + (least & 3) as i16, y: corner.y + (least >> 2 & 3) as i16 };
        Match { vector, cost: least >> 4 }
    }

    #[inline(always)]
    fn clamped(&self, Vector { x, y }: Vector, margin: i16) -> Vector {
        let Self { min, max, .. } = self;
        Vector { x: x.max(min.x + margin).min(max.x - margin), y: y.max(min.y + margin).min(max.y - margin) }
    }

    /// The rows from the one that `vector` points to, and its column.
    #[inline(always)]
    fn locate<const ROWS: usize>(&self, vector: Vector) -> (&'a [&'a Row; ROWS], usize) {
        let rows = &self.window.rows[self.window.top.wrapping_add_signed(vector.y.into())..];
        (
            rows.first_chunk().expect("the vector has been clamped"),
            self.x.wrapping_add_signed(vector.x.into()),
        )
    }

    #[inline(always)]
    fn difference(&self, other: &Cells) -> u32 {
        absolute_difference(self.simd, bytemuck::cast_slice(self.cells), bytemuck::cast_slice(other))
    }
}
