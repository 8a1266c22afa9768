//! The pixels of a view, and a few statistics that are taken over them.

use glam::{DVec2, IVec2};

/// The rows of pixels in a figure's height. Fingers are about one pixel wide.
pub const ROWS: i32 = 128;
/// The columns of pixels on each side of the midline.
pub const COLUMNS: i32 = 112;
/// The side of a pixel.
pub const PIXEL: f64 = 1.0 / ROWS as f64;

/// A value for each pixel of some columns. Row 0 is at the floor.
#[derive(Clone)]
pub struct Grid<T> {
    columns: i32,
    values: Vec<T>,
    /// The value of every pixel beyond the edges.
    outside: T,
}

impl<T: Copy> Grid<T> {
    pub fn new(columns: i32, outside: T) -> Self {
        Self { columns, values: vec![outside; (columns * ROWS) as usize], outside }
    }

    #[inline]
    pub fn get(&self, pixel: IVec2) -> T {
        if (0..self.columns).contains(&pixel.x) && (0..ROWS).contains(&pixel.y) {
            self.values[(pixel.y * self.columns + pixel.x) as usize]
        } else {
            self.outside
        }
    }

    /// The pixel must be inside the grid.
    #[inline]
    pub fn at(&mut self, pixel: IVec2) -> &mut T {
        &mut self.values[(pixel.y * self.columns + pixel.x) as usize]
    }
}

/// The pixels of a box, row by row. Both corners are in it.
pub fn pixels(low: IVec2, high: IVec2) -> impl Iterator<Item = IVec2> {
    (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec2::new(x, y)))
}

/// The row or column in which a coordinate lies. One that is far outside the grid is brought nearer.
pub fn index_of(coordinate: f64) -> i32 {
    (coordinate.clamp(-2.0, 2.0) / PIXEL).floor() as i32
}

/// The coordinate of the middle of a row or column.
pub fn middle_of(index: i32) -> f64 {
    (f64::from(index) + 0.5) * PIXEL
}

pub fn pixel_of(point: DVec2) -> IVec2 {
    IVec2::new(index_of(point.x), index_of(point.y))
}

pub fn centre_of(pixel: IVec2) -> DVec2 {
    DVec2::new(middle_of(pixel.x), middle_of(pixel.y))
}

/// The first of the items that have the highest score.
pub fn best<T>(items: impl IntoIterator<Item = T>, score: impl Fn(&T) -> f64) -> Option<T> {
    let scored = items.into_iter().map(|item| (score(&item), item));
    scored.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|best| best.1)
}

/// The line through two points `(x, y)`, at `x`. It is level beyond them.
pub fn ramp(x: f64, [(x0, y0), (x1, y1)]: [(f64, f64); 2]) -> f64 {
    y0 + (y1 - y0) * ((x - x0) / (x1 - x0)).clamp(0.0, 1.0)
}

/// The cost of being unusual: the square of the number of `spread`s by which a value misses the `usual` one.
pub fn oddness(value: f64, usual: f64, spread: f64) -> f64 {
    let miss = (value - usual) / spread;
    miss * miss
}
