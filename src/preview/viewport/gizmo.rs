//! The arrows, rings and boxes by which what is chosen is moved, turned and scaled. It keeps one size in the window.

use std::f64::consts::TAU;

use eframe::egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2};
use glam::DVec3;

use super::options::AXIS_COLOURS;
use super::pen::{Pen, distance_to_segment};
use super::projection::Projection;
use super::shown::{Pivot, ShownFrame};
use crate::preview::app::App;
use crate::preview::editing::{Axis, Subject, Tool, Transform};
use crate::preview::selection::Selection;

// Lengths are in points.
const ARM_LENGTH: f64 = 72.0;
const RING_RADIUS: f64 = 52.0;
const OUTER_RADIUS: f64 = 64.0;
const CENTRE_RADIUS: f32 = 9.0;
/// The pointer takes hold of a part within this distance.
const REACH: f32 = 7.0;
/// An arm that is shorter than this points at the eye, and could not be dragged.
const SHORTEST_ARM: f32 = 16.0;
const RING_SEGMENTS: u32 = 48;

/// A part of the gizmo.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grip {
    Axis(usize),
    /// The middle, or the outer ring. It works along no one axis.
    Free,
}

pub struct Gizmo {
    tool: Tool,
    pivot: Pivot,
    projection: Projection,
    centre: Pos2,
}

impl Gizmo {
    pub fn of(app: &App, shown: &ShownFrame) -> Option<Self> {
        let pivot = Pivot::in_frame(app, shown.scene, &shown.frame)?;
        Self::new(app.view.gizmo(&app.selection), pivot, shown.projection)
    }

    /// `None` if the pivot is behind the camera.
    pub fn new(tool: Tool, pivot: Pivot, projection: Projection) -> Option<Self> {
        Some(Self { tool, pivot, projection, centre: projection.to_window(pivot.position)? })
    }

    pub fn has_middle(&self) -> bool {
        self.tool != Tool::Turn
    }

    /// The part that is nearest to the pointer, if any is in reach, with its distance.
    pub fn grip_at(&self, pointer: Pos2) -> Option<(Grip, f32)> {
        if self.has_middle() && pointer.distance(self.centre) < CENTRE_RADIUS {
            return Some((Grip::Free, pointer.distance(self.centre)));
        }
        let distance = |grip| {
            let distances = self.segments(grip).into_iter().map(|ends| distance_to_segment(pointer, ends));
            (grip, distances.fold(f32::INFINITY, f32::min))
        };
        Self::grips()
            .map(distance)
            .filter(|&(_, distance)| distance < REACH)
            .min_by(|a, b| a.1.total_cmp(&b.1))
    }

    pub fn take_hold(&self, app: &App, grip: Grip, pointer: Pos2) -> Transform {
        let mut transform =
            Transform::new(self.tool, Subject::Selection, self.pivot, self.projection, Some(pointer));
        if let Grip::Axis(index) = grip {
            transform.axis = Some(Axis { index, is_local: self.tool != Tool::Move });
        }
        transform.is_along_ground = matches!(app.selection, Selection::Object(_));
        transform
    }

    /// While it is in use, only its axis shows, as a line through the pivot.
    pub fn paint(&self, painter: &Painter, app: &App, hovered: Option<Grip>) {
        if let Some(transform) = app.editing.operation.as_ref().and_then(|operation| operation.transform()) {
            return paint_in_use(painter, transform);
        }
        for grip in Self::grips() {
            let colour = match grip {
                _ if hovered == Some(grip) => Color32::from_rgb(255, 250, 170),
                Grip::Axis(axis) => AXIS_COLOURS[axis],
                Grip::Free => Color32::from_gray(215),
            };
            let width = if grip == Grip::Free { 1.3 } else { 2.5 };
            let segments = self.segments(grip);
            for stroke in
                [Stroke::new(width + 1.6, Color32::from_black_alpha(120)), Stroke::new(width, colour)]
            {
                painter.extend(segments.iter().map(|&ends| Shape::line_segment(ends, stroke)));
            }
            match (self.tool, segments.last()) {
                (Tool::Turn, _) => {}
                (_, None) if grip == Grip::Free => {
                    _ = painter.circle_stroke(self.centre, CENTRE_RADIUS, Stroke::new(1.5, colour))
                }
                (Tool::Move, Some(&[from, tip])) => {
                    let onward = (tip - from).normalized();
                    let corners = [
                        tip + onward * 5.0,
                        tip - onward * 9.0 + onward.rot90() * 5.5,
                        tip - onward * 9.0 - onward.rot90() * 5.5,
                    ];
                    painter.add(Shape::convex_polygon(corners.into(), colour, Stroke::NONE));
                }
                (Tool::Scale, Some(&[_, tip])) => {
                    _ = painter.rect_filled(Rect::from_center_size(tip, Vec2::splat(9.0)), 1.0, colour)
                }
                (_, None) => {}
            }
        }
    }

    /// The lines that make a part, in the window. Of a ring, they are only the half that is nearer to the eye.
    pub fn segments(&self, grip: Grip) -> Vec<[Pos2; 2]> {
        let toward_viewer = self.projection.toward_viewer(self.pivot.position);
        match (self.tool, grip) {
            (Tool::Turn, Grip::Axis(axis)) => {
                self.ring(self.pivot.axes.col(axis), RING_RADIUS, toward_viewer)
            }
            (Tool::Turn, Grip::Free) => self.ring(toward_viewer, OUTER_RADIUS, toward_viewer),
            (_, Grip::Free) => Vec::new(),
            (_, Grip::Axis(axis)) => {
                let direction =
                    if self.tool == Tool::Move { DVec3::AXES[axis] } else { self.pivot.axes.col(axis) };
                let tip =
                    self.place(direction * ARM_LENGTH).filter(|tip| tip.distance(self.centre) > SHORTEST_ARM);
                Vec::from_iter(
                    tip.map(|tip| [self.centre + (tip - self.centre).normalized() * CENTRE_RADIUS, tip]),
                )
            }
        }
    }

    fn grips() -> impl Iterator<Item = Grip> {
        [Grip::Free, Grip::Axis(0), Grip::Axis(1), Grip::Axis(2)].into_iter()
    }

    fn ring(&self, axis: DVec3, radius: f64, toward_viewer: DVec3) -> Vec<[Pos2; 2]> {
        let (first, second) = axis.any_orthonormal_pair();
        let spoke = |step: u32| {
            let (sine, cosine) = libm::sincos(TAU * f64::from(step) / f64::from(RING_SEGMENTS));
            first * cosine + second * sine
        };
        let near_half = (0..RING_SEGMENTS).filter(|&step| spoke(step).dot(toward_viewer) > -0.2);
        near_half
            .filter_map(|step| {
                Some([self.place(spoke(step) * radius)?, self.place(spoke(step + 1) * radius)?])
            })
            .collect()
    }

    /// `offset` is from the pivot, along the world's axes and in points.
    fn place(&self, offset: DVec3) -> Option<Pos2> {
        self.projection
            .to_window(self.pivot.position + offset * self.projection.metres_per_point(self.pivot.position))
    }
}

fn paint_in_use(painter: &Painter, transform: &Transform) {
    let pen = Pen::new(painter, transform.projection);
    let pivot = transform.pivot.position;
    if let Some((direction, axis)) = transform.direction().zip(transform.axis) {
        let reach = direction * 2000.0 * transform.projection.metres_per_point(pivot);
        pen.plain_line(pivot - reach, pivot + reach, Stroke::new(1.3, AXIS_COLOURS[axis.index]));
    }
    let Some(centre) = transform.projection.to_window(transform.moved_pivot()) else { return };
    let stroke = Stroke::new(1.3, Color32::WHITE);
    painter.circle_stroke(centre, CENTRE_RADIUS, stroke);
    if transform.tool != Tool::Move
        && let Some(pointer) = painter.ctx().pointer_latest_pos()
    {
        painter.extend(Shape::dashed_line(&[centre, pointer], stroke, 4.0, 4.0));
    }
}
