//! Paints the curves, their keys and their handles.

use eframe::egui::{Align2, Color32, Painter, Rect, Response, Stroke, StrokeKind, pos2, vec2};
use glam::DVec3;

use super::{Drag, Graph, Grip, REACH};
use crate::base::diagnostic::decimal;
use crate::edit::keys::ListKind;
use crate::eval::CameraState;
use crate::preview::app::App;
use crate::preview::timeline::axis::{FONT, ruler_step};
use crate::preview::timeline::dope_sheet::{SELECTED_COLOUR, paint_key};
use crate::preview::viewport::{AXIS_COLOURS, BONE_COLOUR};
use crate::scene::Scene;

/// A curve is sampled every this many points.
const SAMPLE_SPACING: f32 = 2.0;

impl Graph<'_> {
    /// A camera key may repeat the one before, or cut, so the camera's curves are taken from the scene.
    fn sample(&self, scene: &Scene, t: f64) -> DVec3 {
        let list = &self.rows.lists[self.list];
        if list.list.kind != ListKind::Camera {
            let t = list.clock.list_time(t);
            return self.channel.curve.sample(list.style.period.map_or(t, |period| t % period));
        }
        let camera = || CameraState::in_frame(scene, &scene.frame(t).with_planting(false).without_springs());
        match self.field.name {
            "pos" => camera().position,
            "look" => camera().look,
            "fov" => DVec3::splat(scene.camera.fov_at(t)),
            _ => DVec3::splat(scene.camera.roll.sample(t)),
        }
    }

    pub(super) fn paint(&self, painter: &Painter, app: &App, scene: &Scene, response: &Response) {
        let step = ruler_step(30.0 * self.per_point());
        for line in (self.values.start / step).ceil() as i64..=(self.values.end / step).floor() as i64 {
            let y = self.y(line as f64 * step);
            painter.hline(
                self.area.x_range(),
                y,
                (1.0, Color32::from_white_alpha(if line == 0 { 40 } else { 10 })),
            );
            painter.text(
                pos2(self.area.right() - 4.0, y),
                Align2::RIGHT_BOTTOM,
                decimal(line as f64 * step, 4),
                FONT,
                Color32::GRAY,
            );
        }
        let colour =
            |component: usize| if self.field.is_vector { AXIS_COLOURS[component] } else { BONE_COLOUR };
        let columns = (0..=(self.area.width() / SAMPLE_SPACING) as u32)
            .map(|step| self.area.left() + step as f32 * SAMPLE_SPACING);
        let samples: Vec<_> = columns.map(|x| (x, self.sample(scene, self.axis.time(x).max(0.0)))).collect();
        for &component in &self.components {
            painter.line(
                samples.iter().map(|&(x, value)| pos2(x, self.y(value[component]))).collect(),
                Stroke::new(1.5, colour(component)),
            );
        }
        for (grip, place) in self.handles(app) {
            if let Grip::Handle { which, from, to, .. } = grip {
                painter.line_segment([if which == 0 { from } else { to }, place], (1.0, Color32::LIGHT_GRAY));
                painter.circle(place, 4.0, Color32::from_gray(30), (1.5, Color32::WHITE));
            }
        }
        for (key, component) in self
            .points()
            .filter(|&(key, component)| self.area.expand(REACH).contains(self.place(key, component)))
        {
            let is_selected = app.timeline.selected.contains(self.rows, self.id(key));
            paint_key(
                painter,
                self.place(key, component),
                if is_selected { SELECTED_COLOUR } else { colour(component) },
                is_selected,
            );
        }
        match (&app.timeline.curves.drag, app.timeline.box_corner.zip(response.interact_pointer_pos())) {
            (Some(Drag { grip: Grip::Box, .. }), Some((corner, pointer))) => {
                let edge = (1.0, Color32::from_white_alpha(140));
                painter.rect(
                    Rect::from_two_pos(corner, pointer),
                    0.0,
                    Color32::from_white_alpha(18),
                    edge,
                    StrokeKind::Inside,
                );
            }
            _ => {
                if let Some((key, component)) =
                    response.hover_pos().and_then(|pointer| self.point_at(pointer))
                {
                    let place = self.place(key, component) + vec2(9.0, -4.0);
                    painter.text(
                        place,
                        Align2::LEFT_BOTTOM,
                        decimal(key.value[component], 3),
                        FONT,
                        Color32::WHITE,
                    );
                }
            }
        }
    }
}
