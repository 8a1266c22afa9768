//! Paints lines, dots and labels over the picture, at points in world space.

use std::mem;

use eframe::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, Vec2, vec2};
use glam::DVec3;

use super::projection::Projection;
use crate::base::diagnostic::printable;

pub const LABEL_FONT: FontId = FontId::proportional(11.0);
/// More labels than this could not be read.
const MAX_LABELS: usize = 200;
/// Where a label may go, from the best place to the worst: its anchor, and that anchor's offset from the point.
const LABEL_PLACES: [(Align2, Vec2); 4] = [
    (Align2::LEFT_CENTER, vec2(7.0, 0.0)),
    (Align2::RIGHT_CENTER, vec2(-7.0, 0.0)),
    (Align2::LEFT_TOP, vec2(5.0, 5.0)),
    (Align2::RIGHT_TOP, vec2(-5.0, 5.0)),
];

pub struct Pen<'a> {
    painter: &'a Painter,
    projection: Projection,
    /// Where there are labels already.
    labels: Vec<Rect>,
}

impl<'a> Pen<'a> {
    pub fn new(painter: &'a Painter, projection: Projection) -> Self {
        Self { painter, projection, labels: Vec::new() }
    }

    /// It has a dark edge, so that it shows on any colour.
    pub fn line(&self, from: DVec3, to: DVec3, colour: Color32) {
        self.polyline(vec![from, to], colour);
    }

    pub fn polyline(&self, mut points: Vec<DVec3>, colour: Color32) {
        points.dedup();
        for stroke in [Stroke::new(3.2, Color32::from_black_alpha(130)), Stroke::new(1.5, colour)] {
            for pair in points.windows(2) {
                self.plain_line(pair[0], pair[1], stroke);
            }
        }
    }

    /// The line is clipped to the near plane, unless the view has no perspective.
    pub fn plain_line(&self, from: DVec3, to: DVec3, stroke: Stroke) {
        let Projection { camera, world_to_camera, .. } = self.projection;
        let mut nearer = world_to_camera.transform_point3(to);
        let mut farther = world_to_camera.transform_point3(from);
        if farther.z > nearer.z {
            mem::swap(&mut nearer, &mut farther);
        }
        let near_z = if camera.ortho.is_some() { f64::INFINITY } else { -camera.near };
        let is_visible = farther.z < near_z && nearer.is_finite() && farther.is_finite();
        if !is_visible {
            return;
        }
        if nearer.z > near_z {
            nearer = farther.lerp(nearer, (near_z - farther.z) / (nearer.z - farther.z));
        }
        self.painter.line_segment([nearer, farther].map(|end| self.projection.camera_to_window(end)), stroke);
    }

    pub fn dot(&self, point: DVec3, radius: f32, colour: Color32) {
        if let Some(centre) = self.world_to_window(point) {
            self.painter.circle(centre, radius, colour, Stroke::new(1.0, Color32::BLACK));
        }
    }

    /// The label goes beside the point, or else below it, or else nowhere: never over another label.
    pub fn label(&mut self, point: DVec3, text: &str, colour: Color32) {
        if self.labels.len() >= MAX_LABELS {
            return;
        }
        let Some(point) = self.world_to_window(point) else { return };
        let galley = self.painter.layout_no_wrap(printable(text), LABEL_FONT, colour);
        let places = LABEL_PLACES.map(|(anchor, offset)| anchor.anchor_size(point + offset, galley.size()));
        let is_free = |place: &Rect| !self.labels.iter().any(|label| label.intersects(*place));
        if let Some(place) = places.into_iter().find(is_free) {
            self.painter.rect_filled(place.expand2(vec2(2.0, 0.0)), 2.0, Color32::from_black_alpha(170));
            self.painter.galley(place.min, galley, colour);
            self.labels.push(place);
        }
    }

    /// `None` if the point is not in the viewport.
    fn world_to_window(&self, point: DVec3) -> Option<Pos2> {
        self.projection.to_window(point).filter(|&place| self.painter.clip_rect().contains(place))
    }
}

pub fn distance_to_segment(point: Pos2, [from, to]: [Pos2; 2]) -> f32 {
    let share = (point - from).dot(to - from) / from.distance_sq(to).max(1e-6);
    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}
