//! The grid of a plan, and the numbers along its edges.

use glam::{DVec2, DVec3, IVec2};

use super::INK;
use super::map::Map;
use crate::sheet::canvas::{Canvas, Rgba, text_width};
use crate::sheet::ruler::ticks;

/// The room for numbers to the left of the map and above it, in pixels.
pub const MARGIN: [u32; 2] = [52, 34];
const LINE: Rgba = [40, 50, 70, 40];
const AXIS: Rgba = [40, 50, 70, 130];
/// Lines are a metre apart wherever that is at least this many pixels and at most the most.
const METRE_PIXELS: [f64; 2] = [39.0, 300.0];

/// The pixel and the number of each line across one axis of the map: 0 for X, and 1 for Z.
fn lines(map: &Map, axis: usize) -> Vec<(f64, String)> {
    let is_metre_grid = (METRE_PIXELS[0]..=METRE_PIXELS[1]).contains(&map.pixels_per_metre);
    let ticks = ticks(map.pixel(DVec3::ZERO)[axis], map.extent()[axis], map.pixels_per_metre);
    let numbered = ticks.filter_map(|tick| Some((tick.at, tick.label?)));
    numbered
        .filter(|(at, label)| *at < map.extent()[axis] && !(is_metre_grid && label.contains('.')))
        .collect()
}

pub fn draw_lines(canvas: &mut Canvas, map: &Map) {
    for axis in 0..2 {
        for (at, label) in lines(map, axis) {
            let mut ends = [DVec2::ZERO, map.extent()];
            [ends[0][axis], ends[1][axis]] = [at.floor(), at.floor() + 1.0];
            canvas.fill(ends[0], ends[1], if label == "0" { AXIS } else { LINE });
        }
    }
}

/// Draws round the map, which is at [`MARGIN`] on the sheet.
pub fn draw_numbers(sheet: &mut Canvas, map: &Map) {
    let [left, top] = MARGIN.map(|margin| margin as i32);
    for (at, label) in lines(map, 0) {
        sheet.draw_text(
            &label,
            IVec2::new(left + at as i32 - text_width(&label) / 2, top - 15),
            MARGIN[0],
            INK,
        );
    }
    for (at, label) in lines(map, 1) {
        sheet.draw_text(
            &label,
            IVec2::new(left - 5 - text_width(&label), top + at as i32 - 7),
            MARGIN[0],
            INK,
        );
    }
    let title = "X in metres, rising to the right";
    sheet.draw_text(
        title,
        IVec2::new(left + (map.size.width as i32 - text_width(title)) / 2, 2),
        map.size.width,
        INK,
    );
    sheet.draw_text("Z", IVec2::new(4, top + map.size.height as i32 / 2 - 20), MARGIN[0], INK);

    let corner = DVec2::new(left.into(), top.into()) - 0.5;
    let far = corner + map.extent() + 1.0;
    let corners = [corner, corner.with_x(far.x), far, corner.with_y(far.y), corner];
    for ends in corners.windows(2) {
        sheet.draw_line([ends[0], ends[1]], 0, INK);
    }
}
