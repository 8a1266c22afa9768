//! Draws a mesh into a map of where it begins and ends in depth, and finds the line about which that is symmetric.

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use super::grid::{COLUMNS, Grid, PIXEL, ROWS, best, index_of, pixels};
use super::half::{Half, Span};

/// Anything thinner is a sheet, such as a cape, a wing or a lock of hair, and no part of the body.
const THIN: f64 = 0.008;
/// The most by which a sheet's depth changes from one pixel to the next.
const SHEET_SLOPE: f64 = 0.015;
/// The pixels of a row in which a sheet must be seen alone before it is followed behind the body.
const SHEET_RUN: u32 = 3;
/// The thickness that is given to a figure that is mostly a sheet: a cut-out, or a scan of only its front.
const CUT_OUT_THICKNESS: f64 = 0.05;
/// How many columns from the centre of the surface the midline is looked for.
const MIDLINE_RANGE: i32 = 32;
/// Thickness beyond this does not count towards symmetry, so that the limbs matter beside the trunk.
const LIMB_THICKNESS: f64 = 0.1;
/// Fixed twins set the midline if they are further than this many columns from the line of symmetry.
const MIDLINE_DISAGREEMENT: i32 = 5;

const LAST: IVec2 = IVec2::new(2 * COLUMNS - 1, ROWS - 1);

/// The least and greatest depths at a pixel.
#[derive(Clone, Copy)]
struct Depths {
    low: f64,
    high: f64,
}

impl Depths {
    const NONE: Self = Self { low: f64::INFINITY, high: f64::NEG_INFINITY };

    fn is_solid(self) -> bool {
        self.high - self.low >= THIN
    }

    fn is_sheet(self) -> bool {
        self.high >= self.low && !self.is_solid()
    }
}

pub struct Midline {
    /// The first column on its positive side.
    column: i32,
    /// The share of the volume that has a mirror image, from 0 to 1.
    pub symmetry: f64,
}

impl Midline {
    pub fn x(&self) -> f64 {
        f64::from(self.column - COLUMNS) * PIXEL
    }
}

pub struct DepthMap(Grid<Span>);

impl DepthMap {
    /// The triangles are in view space.
    pub fn draw(triangles: impl Iterator<Item = [DVec3; 3]> + Clone) -> Self {
        let mut outer = Grid::new(2 * COLUMNS, Depths::NONE);
        // The surfaces next within the outer ones.
        let mut inner = outer.clone();
        for triangle in triangles.clone() {
            rasterise(triangle, |pixel, z| {
                let depths = outer.at(pixel);
                *depths = Depths { low: depths.low.min(z), high: depths.high.max(z) };
            });
        }
        for triangle in triangles {
            rasterise(triangle, |pixel, z| {
                let (outer, inner) = (outer.get(pixel), inner.at(pixel));
                if z > outer.low + THIN {
                    inner.low = inner.low.min(z);
                }
                if z < outer.high - THIN {
                    inner.high = inner.high.max(z);
                }
            });
        }
        Self(spans(&without_sheets(&outer, &inner)))
    }

    /// `between_twins` is the x that lies midway between the joints that are fixed on both sides.
    pub fn midline(&self, between_twins: Option<f64>) -> Midline {
        let thickness = |pixel| self.0.get(pixel).thickness.min(LIMB_THICKNESS);
        let solid: Vec<_> = pixels(IVec2::ZERO, LAST).filter(|&pixel| thickness(pixel) > 0.0).collect();
        let total: f64 = solid.iter().map(|&pixel| thickness(pixel)).sum();
        let at = |column: i32| {
            let shared =
                |&pixel: &IVec2| thickness(pixel).min(thickness(pixel.with_x(2 * column - 1 - pixel.x)));
            Midline { column, symmetry: solid.iter().map(shared).sum::<f64>() / total.max(THIN) }
        };
        let candidates = (0..=MIDLINE_RANGE).flat_map(|offset| [COLUMNS + offset, COLUMNS - offset - 1]);
        let found = best(candidates.map(at), |midline| midline.symmetry).expect("the range is not empty");
        match between_twins.map(|x| COLUMNS + index_of(x + PIXEL / 2.0)) {
            Some(column) if (column - found.column).abs() > MIDLINE_DISAGREEMENT => at(column),
            _ => found,
        }
    }

    /// The half on the midline's positive side, and then the other, mirrored.
    pub fn halves(&self, midline: &Midline) -> [Half; 2] {
        [
            Half::new(|pixel| self.0.get(pixel.with_x(midline.column + pixel.x))),
            Half::new(|pixel| self.0.get(pixel.with_x(midline.column - 1 - pixel.x))),
        ]
    }
}

/// Gives the triangle's depth at the centre of each pixel that it covers, whichever way it faces.
fn rasterise(triangle: [DVec3; 3], mut visit: impl FnMut(IVec2, f64)) {
    /// Keeps a pixel whose centre is on a shared edge from falling between two triangles.
    const SLACK: f64 = 1e-9;
    let [a, b, c] = triangle.map(|corner| corner.xy() / PIXEL + DVec2::new(f64::from(COLUMNS), 0.0) - 0.5);
    let area = (b - a).perp_dot(c - a);
    if area.abs() < SLACK {
        return;
    }
    let low = a.min(b).min(c).ceil().as_ivec2().max(IVec2::ZERO);
    let high = a.max(b).max(c).floor().as_ivec2().min(LAST);
    for pixel in pixels(low, high) {
        let [a, b, c] = [a, b, c].map(|corner| corner - pixel.as_dvec2());
        let weights = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) / area;
        if weights.min_element() >= -SLACK {
            visit(pixel, weights.dot(DVec3::from(triangle.map(|corner| corner.z))));
        }
    }
}

/// Follows each sheet along its rows to where it passes behind or before the body, and takes it off there. A cape would
/// otherwise draw the joints towards it.
fn without_sheets(outer: &Grid<Depths>, inner: &Grid<Depths>) -> Grid<Depths> {
    let mut body = outer.clone();
    for (y, is_reversed) in (0..ROWS).flat_map(|y| [(y, false), (y, true)]) {
        let (mut run, mut z) = (0, 0.0);
        for x in 0..=LAST.x {
            let pixel = IVec2::new(if is_reversed { LAST.x - x } else { x }, y);
            let (outer, inner) = (outer.get(pixel), inner.get(pixel));
            let continues = |surface: f64| run >= SHEET_RUN && (surface - z).abs() < SHEET_SLOPE;
            if outer.is_sheet() {
                (run, z) = (run + 1, outer.low);
            } else if continues(outer.low) && inner.low < body.get(pixel).high - THIN {
                (z, body.at(pixel).low) = (outer.low, inner.low);
            } else if continues(outer.high) && inner.high > body.get(pixel).low + THIN {
                (z, body.at(pixel).high) = (outer.high, inner.high);
            } else {
                run = 0;
            }
        }
    }
    body
}

/// Leaves out the sheets. A sheet with solid all round it is seen through a hole in the mesh, and is filled.
fn spans(depths: &Grid<Depths>) -> Grid<Span> {
    let count =
        |is: fn(Depths) -> bool| pixels(IVec2::ZERO, LAST).filter(|&pixel| is(depths.get(pixel))).count();
    let is_cut_out = count(Depths::is_sheet) > 2 * count(Depths::is_solid);
    let ends_in_solid = |mut pixel: IVec2, step: IVec2| {
        while depths.get(pixel).is_sheet() {
            pixel += step;
        }
        depths.get(pixel).is_solid()
    };
    let mut spans = Grid::new(2 * COLUMNS, Span::EMPTY);
    for pixel in pixels(IVec2::ZERO, LAST) {
        let here = depths.get(pixel);
        let span = Span { thickness: here.high - here.low, middle: here.low.midpoint(here.high) };
        *spans.at(pixel) = if is_cut_out && span.thickness >= 0.0 {
            Span { thickness: span.thickness.max(CUT_OUT_THICKNESS), ..span }
        } else if here.is_solid() {
            span
        } else if [IVec2::NEG_Y, IVec2::Y, IVec2::NEG_X, IVec2::X]
            .iter()
            .all(|&step| ends_in_solid(pixel, step))
        {
            spans.get(pixel - IVec2::X)
        } else {
            Span::EMPTY
        };
    }
    spans
}
