//! One half of a view, with x running outwards from the midline, so that the same code reads the left and the right.

use glam::{DVec2, IVec2};

use super::grid::{COLUMNS, Grid, PIXEL, ROWS, pixel_of, pixels};

/// How far from the middle of a limb its edge is looked for.
pub const LIMB_REACH: f64 = 0.1;
/// A groove is thinner than this share of what lies on each side of it.
const GROOVE: f64 = 0.8;

/// The stretch of depth that the body fills at a pixel.
#[derive(Clone, Copy)]
pub struct Span {
    pub thickness: f64,
    pub middle: f64,
}

impl Span {
    pub const EMPTY: Self = Self { thickness: 0.0, middle: 0.0 };
}

pub struct Half(Grid<Span>);

impl Half {
    pub fn new(span: impl Fn(IVec2) -> Span) -> Self {
        let mut grid = Grid::new(COLUMNS, Span::EMPTY);
        for pixel in pixels(IVec2::ZERO, IVec2::new(COLUMNS, ROWS) - 1) {
            *grid.at(pixel) = span(pixel);
        }
        Self(grid)
    }

    pub fn span(&self, pixel: IVec2) -> Span {
        self.0.get(pixel)
    }

    #[inline]
    pub fn thickness(&self, pixel: IVec2) -> f64 {
        self.0.get(pixel).thickness
    }

    pub fn thickness_at(&self, point: DVec2) -> f64 {
        self.thickness(pixel_of(point))
    }

    pub fn is_solid(&self, point: DVec2) -> bool {
        self.thickness_at(point) > 0.0
    }

    pub fn solid_pixels(&self) -> Vec<IVec2> {
        pixels(IVec2::ZERO, IVec2::new(COLUMNS, ROWS) - 1)
            .filter(|&pixel| self.thickness(pixel) > 0.0)
            .collect()
    }

    /// The thicknesses of a row, from the midline outwards.
    pub fn row(&self, y: i32) -> impl Iterator<Item = f64> {
        (0..COLUMNS).map(move |x| self.thickness(IVec2::new(x, y)))
    }

    /// The distance from the midline to the first gap in a row.
    pub fn width(&self, y: i32) -> f64 {
        self.row(y).take_while(|&thickness| thickness > 0.0).count() as f64 * PIXEL
    }

    /// The length of a row without its gaps.
    pub fn filled(&self, y: i32) -> f64 {
        self.row(y).filter(|&thickness| thickness > 0.0).count() as f64 * PIXEL
    }

    /// The distance from the midline to the end of all that is in a row.
    pub fn outline(&self, y: i32) -> f64 {
        let last = (0..COLUMNS).rfind(|&x| self.thickness(IVec2::new(x, y)) > 0.0);
        last.map_or(0.0, |x| f64::from(x + 1) * PIXEL)
    }

    /// The depth of the centre of the volume within some pixels of a point. `None` if there is none.
    pub fn depth(&self, point: DVec2, radius: i32) -> Option<f64> {
        let spans = pixels(pixel_of(point) - radius, pixel_of(point) + radius).map(|pixel| self.span(pixel));
        let sum: DVec2 = spans.map(|span| DVec2::new(span.middle, 1.0) * span.thickness).sum();
        (sum.y > 0.0).then(|| sum.x / sum.y)
    }

    /// The distance from a point in a limb to its edge, which is a gap or the groove where it touches something else.
    /// `None` if the point is not in the body, or if the midline or `LIMB_REACH` comes first.
    pub fn edge(&self, from: DVec2, direction: DVec2) -> Option<f64> {
        const STEP: f64 = PIXEL / 2.0;
        let mut ridge = self.thickness_at(from);
        if ridge == 0.0 {
            return None;
        }
        let (mut valley, mut valley_distance) = (ridge, 0.0);
        for distance in (1..=(LIMB_REACH / STEP).ceil() as i32).map(|step| f64::from(step) * STEP) {
            let point = from + direction * distance;
            let thickness = self.thickness_at(point);
            if point.x < 0.0 {
                return None;
            } else if thickness == 0.0 {
                return Some(distance - STEP / 2.0);
            } else if valley < GROOVE * thickness.min(ridge) {
                return Some(valley_distance);
            } else if thickness < valley {
                (valley, valley_distance) = (thickness, distance);
            } else if thickness > ridge {
                (ridge, valley) = (thickness, thickness);
            }
        }
        None
    }
}

/// The depth of the body's centre at a height on the midline, from the pixels within `radius` of it.
pub fn midline_depth(halves: &[Half; 2], y: f64, radius: i32) -> Option<f64> {
    let depths = halves.iter().filter_map(|half| half.depth(DVec2::new(0.0, y), radius));
    depths.reduce(f64::midpoint)
}
