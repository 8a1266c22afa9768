//! Paints lines, dots and labels over the picture, at points in world space.

use std::mem;

use eframe::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, Vec2, vec2};
use glam::{DAffine3, DVec3};

use super::projection::camera_to_picture;
use crate::base::diagnostic::printable;
use crate::eval::CameraState;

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
    /// Where the picture is in the window.
    rect: Rect,
    pub camera: CameraState,
    world_to_camera: DAffine3,
    /// Where there are labels already.
    labels: Vec<Rect>,
}

impl<'a> Pen<'a> {
    pub fn new(painter: &'a Painter, rect: Rect, camera: CameraState) -> Self {
        Self { painter, rect, camera, world_to_camera: camera.world_to_camera(), labels: Vec::new() }
    }

    /// The line is clipped to the near plane, and has a dark edge so that it shows on any colour.
    pub fn line(&self, from: DVec3, to: DVec3, colour: Color32) {
        let mut nearer = self.world_to_camera.transform_point3(to);
        let mut farther = self.world_to_camera.transform_point3(from);
        if farther.z > nearer.z {
            mem::swap(&mut nearer, &mut farther);
        }
        let near_z = -self.camera.near;
        let is_visible = farther.z < near_z && nearer.is_finite() && farther.is_finite();
        if !is_visible {
            return;
        }
        if nearer.z > near_z {
            nearer = farther.lerp(nearer, (near_z - farther.z) / (nearer.z - farther.z));
        }
        let ends = [self.camera_to_window(nearer), self.camera_to_window(farther)];
        self.painter.line_segment(ends, Stroke::new(3.5, Color32::from_black_alpha(150)));
        self.painter.line_segment(ends, Stroke::new(1.5, colour));
    }

    pub fn dot(&self, point: DVec3, colour: Color32) {
        if let Some(centre) = self.world_to_window(point) {
            self.painter.circle(centre, 3.0, colour, Stroke::new(1.0, Color32::BLACK));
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

    fn camera_to_window(&self, point: DVec3) -> Pos2 {
        let offset = camera_to_picture(self.camera, point) * f64::from(self.rect.height()) / 2.0;
        self.rect.center() + vec2(offset.x as f32, -offset.y as f32)
    }

    /// `None` if the point is not in the picture.
    fn world_to_window(&self, point: DVec3) -> Option<Pos2> {
        let in_camera = self.world_to_camera.transform_point3(point);
        let in_window = self.camera_to_window(in_camera);
        (-in_camera.z >= self.camera.near && self.rect.contains(in_window)).then_some(in_window)
    }
}
