//! The plan: the set from above, with a grid, the actors' routes and the shots' cameras, beside a list of what they are.
//!
//! `action` follows the film, and `map` frames it. `set`, `grid` and `marks` draw the map, in that order, and `labels`
//! finds room on it for their words. +X is to the right and +Z is down.

mod action;
mod grid;
mod labels;
mod legend;
mod map;
mod marks;
mod set;

use std::ops::Range;

use self::action::Action;
use self::labels::Labels;
use self::map::Map;
use super::canvas::{Canvas, Rgba};
use crate::base::error::Result;
use crate::base::picture::Picture;
use crate::scene::Scene;

/// The longer side of the map, in pixels, unless the user gives its width.
const USUAL_SIDE: u32 = 880;
const PAPER: Rgba = [250, 250, 247, 255];
const INK: Rgba = [30, 32, 38, 255];
const CAMERA_INK: Rgba = [150, 95, 0, 255];

/// Shows these frames of the film. `width` is the map's, in pixels.
pub fn draw(scene: &Scene, frames: Range<u32>, width: Option<u32>) -> Result<Picture> {
    let action = Action::new(scene, frames);
    let map = Map::around(scene, &action, width);
    let legend = legend::lines(scene, &action, &map);
    let [left, top] = grid::MARGIN;
    let legend_left = left + map.size.width + legend::GAP;
    let height = (top + map.size.height + legend::GAP).max(legend::height(&legend));
    let size = [legend_left + legend::WIDTH, height].map(u64::from);
    let mut sheet = Canvas::new(size, PAPER, "give a smaller width")?;

    let mut canvas = set::draw_from_above(scene, &action, &map);
    grid::draw_lines(&mut canvas, &map);
    set::draw_walls(&mut canvas, scene, &action, &map);
    let mut labels = Labels::new(map.size);
    marks::draw(&mut canvas, &mut labels, scene, &action, &map);
    set::name_markers(&mut labels, scene, &map);
    set::name_props(&mut labels, scene, &action, &map);
    labels.draw(&mut canvas);

    sheet.paste(&canvas.into_picture(), grid::MARGIN);
    grid::draw_numbers(&mut sheet, &map);
    legend::draw(&mut sheet, &legend, legend_left);
    Ok(sheet.into_picture())
}
