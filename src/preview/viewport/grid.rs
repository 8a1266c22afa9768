//! The working view's grid, and the small axes that say which way the view faces.

use eframe::egui::{Align2, Color32, Painter, Rect, Stroke, vec2};
use glam::DVec3;

use super::options::AXIS_COLOURS;
use super::pen::{LABEL_FONT, Pen};
use super::projection::Projection;

/// The grid reaches this many cells each way from the middle of the view.
const REACH: i32 = 40;
/// A cell is the least power of ten that is at least this many points wide in the middle of the view.
const LEAST_CELL: f64 = 16.0;

/// It lies on the ground, or faces a view that is straight from the front or the side.
pub fn paint(painter: &Painter, projection: &Projection) {
    let look = projection.camera.look;
    let backward = projection.backward().abs();
    let normal = if projection.camera.ortho.is_some() && backward.max_element() > 0.999 {
        backward.max_position()
    } else {
        1
    };
    let mut middle = look;
    middle[normal] = 0.0;
    let cell = libm::exp10(libm::log10(LEAST_CELL * projection.metres_per_point(look)).ceil());
    if !cell.is_normal() {
        return;
    }
    let middle = (middle / cell).round();
    let pen = Pen::new(painter, *projection);
    for (along, across) in [((normal + 1) % 3, (normal + 2) % 3), ((normal + 2) % 3, (normal + 1) % 3)] {
        for step in -REACH..=REACH {
            let centre = middle + DVec3::AXES[across] * f64::from(step);
            let stroke = match centre[across] {
                0.0 => Stroke::new(2.0, AXIS_COLOURS[along]),
                cells if cells % 10.0 == 0.0 => Stroke::new(1.0, Color32::WHITE),
                _ => Stroke::new(1.0, Color32::from_gray(135)),
            };
            let half = DVec3::AXES[along] * f64::from(REACH);
            pen.plain_line((centre - half) * cell, (centre + half) * cell, stroke);
        }
    }
}

pub fn paint_axes(painter: &Painter, projection: &Projection, area: Rect) {
    const LENGTH: f32 = 20.0;
    let origin = area.right_bottom() - vec2(36.0, 36.0);
    for (axis, name) in ["X", "Y", "Z"].into_iter().enumerate() {
        let direction = projection.world_to_camera.matrix3.col(axis);
        let across = vec2(direction.x as f32, -direction.y as f32);
        if across.length() > 0.2 {
            painter.line_segment([origin, origin + across * LENGTH], Stroke::new(2.0, AXIS_COLOURS[axis]));
            let tip = origin + across * LENGTH + across.normalized() * 7.0;
            painter.text(tip, Align2::CENTER_CENTER, name, LABEL_FONT, AXIS_COLOURS[axis]);
        }
    }
}
