//! The curves of what is chosen. A key is dragged up or down to change its value, and a Bézier ease by its two handles.

use std::ops::Range;

use eframe::egui::{
    Align2, Color32, Painter, PointerButton, Pos2, Rect, Response, RichText, Role, Sense, Stroke, StrokeKind,
    Ui, UiBuilder, Vec2, WidgetInfo, pos2, vec2,
};
use glam::DVec3;

use super::axis::{FONT, TimeAxis, ruler_step};
use super::dope_sheet::{SELECTED_COLOUR, paint_key, show_menu};
use super::key_edits::ease_of;
use super::rows::{KeyId, Rows, TimedList};
use crate::anim::Ease;
use crate::base::diagnostic::{decimal, printable};
use crate::document::ease_source;
use crate::edit::NewValue;
use crate::edit::keys::{Channel, ChannelKey, KeyRef, KeyTimes, ListKind};
use crate::eval::CameraState;
use crate::preview::app::App;
use crate::preview::viewport::{AXIS_COLOURS, BONE_COLOUR};
use crate::scene::Scene;

/// The pointer takes hold of a key or a handle within this many points.
const REACH: f32 = 8.0;
/// A curve is sampled every this many points.
const SAMPLE_SPACING: f32 = 2.0;

/// A field of a key that has a curve.
#[derive(Clone, Copy, PartialEq)]
struct Field {
    name: &'static str,
    label: &'static str,
    is_vector: bool,
    /// The view is at least this tall, in the field's own units.
    least_span: f64,
}

const fn field(name: &'static str, label: &'static str, is_vector: bool, least_span: f64) -> Field {
    Field { name, label, is_vector, least_span }
}

const FIELDS: [Field; 9] = [
    field("rot", "rotation", true, 40.0),
    field("pos", "position", true, 0.2),
    field("rotY", "heading", false, 40.0),
    field("scale", "scale", true, 0.5),
    field("look", "look", true, 0.2),
    field("fov", "field of view", false, 10.0),
    field("roll", "roll", false, 10.0),
    field("intensity", "intensity", false, 0.5),
    field("range", "range", false, 1.0),
];

#[derive(Default)]
pub struct CurveView {
    field: Option<&'static str>,
    /// Of X, Y and Z.
    is_hidden: [bool; 3],
    drag: Option<Drag>,
}

struct Drag {
    /// The values that the view spanned when it began.
    values: Range<f64>,
    grip: Grip,
}

enum Grip {
    /// The keys that take the value, which are two at the seam of a loop, with that value as it was.
    Value { keys: Vec<KeyRef>, component: usize, start: DVec3 },
    /// One handle of a key's ease, in the span from that key to the next.
    Handle { key: KeyRef, handles: [f32; 4], which: usize, from: Pos2, to: Pos2 },
    /// A box that selects keys.
    Box,
}

pub fn show(ui: &mut Ui, app: &mut App, scene: &Scene, body: Rect, axis: &mut TimeAxis) {
    let (names, area) = body.split_left_right_at_x(axis.across.min);
    let response = ui.interact(area, ui.scope_id().with("curves"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Curve view"));
    axis.navigate(ui, &response, scene.fps(), true);
    response.context_menu(|ui| show_menu(ui, app));
    let painter = ui.painter_at(area);
    painter.rect_filled(area, 0.0, Color32::from_gray(30));
    axis.paint_background(&painter, area, scene);

    let rows = app.rows();
    let row = rows.row_of(&app.selection);
    let list = row.and_then(|row| row.lists.first().copied());
    let mut channels = list.map_or(Vec::new(), |list| channels_of(&rows.lists[list], scene));
    let (Some(row), Some(list), false) = (row, list, channels.is_empty()) else {
        let text = "Click a bone, an object, a light or the camera that has keys";
        painter.text(area.center(), Align2::CENTER_CENTER, text, FONT, ui.visuals().text_color());
        return;
    };
    let view = &mut app.timeline.curves;
    let chosen =
        show_choices(&mut ui.new_child(UiBuilder::new().max_rect(names)), view, &row.name, &channels);
    let (field, channel) = channels.swap_remove(chosen);
    let components =
        if field.is_vector { (0..3).filter(|&axis| !view.is_hidden[axis]).collect() } else { vec![0] };
    let mut graph =
        Graph { rows: &rows, list, field, channel, components, axis: *axis, area, values: 0.0..1.0 };
    graph.values = view.drag.as_ref().map_or_else(|| graph.fitted_values(), |drag| drag.values.clone());
    if app.editing.operation.is_none() {
        graph.follow_pointer(ui, app, scene, &response);
    }
    graph.paint(&painter, app, scene, &response);
}

fn channels_of(list: &TimedList, scene: &Scene) -> Vec<(Field, Channel)> {
    let read = |field: Field| {
        Some((field, Channel::read(list.place.json()?, field.name, list.style, KeyTimes::in_scene(scene))?))
    };
    FIELDS.into_iter().filter_map(read).collect()
}

/// Gives the index of the channel that is chosen.
fn show_choices(ui: &mut Ui, view: &mut CurveView, name: &str, channels: &[(Field, Channel)]) -> usize {
    ui.set_clip_rect(ui.max_rect());
    ui.strong(printable(name));
    let chosen = channels.iter().position(|(field, _)| Some(field.name) == view.field).unwrap_or(0);
    for (index, (field, _)) in channels.iter().enumerate() {
        if ui.selectable_label(index == chosen, field.label).clicked() {
            view.field = Some(field.name);
        }
    }
    if channels[chosen].0.is_vector {
        ui.horizontal(|ui| {
            for (axis, name) in ["X", "Y", "Z"].into_iter().enumerate() {
                let mut is_shown = !view.is_hidden[axis];
                ui.checkbox(&mut is_shown, RichText::new(name).color(AXIS_COLOURS[axis]));
                view.is_hidden[axis] = !is_shown;
            }
        });
    }
    chosen
}

struct Graph<'a> {
    rows: &'a Rows,
    list: usize,
    field: Field,
    channel: Channel,
    /// Those that show.
    components: Vec<usize>,
    axis: TimeAxis,
    area: Rect,
    /// From the bottom of the area to its top.
    values: Range<f64>,
}

impl Graph<'_> {
    fn fitted_values(&self) -> Range<f64> {
        let values = || {
            self.channel
                .keys
                .iter()
                .flat_map(|key| self.components.iter().map(|&component| key.value[component]))
        };
        let (least, most) =
            (values().reduce(f64::min).unwrap_or(0.0), values().reduce(f64::max).unwrap_or(0.0));
        let half = 0.7 * (most - least).max(self.field.least_span);
        least.midpoint(most) - half..least.midpoint(most) + half
    }

    fn per_point(&self) -> f64 {
        (self.values.end - self.values.start) / f64::from(self.area.height().max(1.0))
    }

    fn y(&self, value: f64) -> f32 {
        self.area.bottom() - ((value - self.values.start) / self.per_point()).clamp(-1e5, 1e5) as f32
    }

    fn id(&self, key: &ChannelKey) -> KeyId {
        KeyId { list: self.list, index: key.index }
    }

    fn place(&self, key: &ChannelKey, component: usize) -> Pos2 {
        pos2(self.axis.x(self.rows.time(self.id(key))), self.y(key.value[component]))
    }

    fn points(&self) -> impl Iterator<Item = (&ChannelKey, usize)> {
        self.channel
            .keys
            .iter()
            .flat_map(|key| self.components.iter().map(move |&component| (key, component)))
    }

    fn point_at(&self, pointer: Pos2) -> Option<(&ChannelKey, usize)> {
        let distance =
            |&(key, component): &(&ChannelKey, usize)| self.place(key, component).distance(pointer);
        self.points()
            .filter(|point| distance(point) < REACH)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// The two handles of each selected key with a Bézier ease, on the curve that changes most after it, with their places.
    fn handles(&self, app: &App) -> Vec<(Grip, Pos2)> {
        let mut grips = Vec::new();
        for pair in self
            .channel
            .keys
            .windows(2)
            .filter(|pair| app.timeline.selected.contains(self.rows, self.id(&pair[0])))
        {
            let Ease::Bezier(handles) = ease_of(self.rows, self.id(&pair[0])) else { continue };
            let change = (pair[1].value - pair[0].value).abs();
            let Some(&component) = self.components.iter().max_by(|&&a, &&b| change[a].total_cmp(&change[b]))
            else {
                continue;
            };
            let (from, to) = (self.place(&pair[0], component), self.place(&pair[1], component));
            for which in [0, 2] {
                let place = from + (to - from) * vec2(handles[which], handles[which + 1]);
                grips.push((
                    Grip::Handle { key: self.rows.key_ref(self.id(&pair[0])), handles, which, from, to },
                    place,
                ));
            }
        }
        grips
    }

    fn follow_pointer(&self, ui: &Ui, app: &mut App, scene: &Scene, response: &Response) {
        let (is_added, pressed_at) = ui.input(|input| (input.modifiers.shift, input.pointer.press_origin()));
        let Some(pointer) = response.interact_pointer_pos() else {
            app.timeline.curves.drag = None;
            return;
        };
        let select = |app: &mut App, keys: Vec<KeyId>| {
            if !is_added {
                app.timeline.selected.clear();
            }
            app.timeline.selected.add(self.rows, keys);
        };
        if response.clicked() || response.secondary_clicked() {
            match self.point_at(pointer) {
                Some((key, _))
                    if response.secondary_clicked()
                        && app.timeline.selected.contains(self.rows, self.id(key)) => {}
                Some((key, _)) => select(app, vec![self.id(key)]),
                None if response.clicked() => {
                    select(app, Vec::new());
                    app.transport.seek((self.axis.time(pointer.x) * scene.fps()).round() as i64, scene);
                }
                None => {}
            }
        }
        if let Some(pressed_at) = pressed_at.filter(|_| response.drag_started_by(PointerButton::Primary)) {
            let handle = self.handles(app).into_iter().find(|(_, place)| place.distance(pressed_at) < REACH);
            let grip = match (handle, self.point_at(pressed_at)) {
                (Some((handle, _)), _) => handle,
                (None, Some((key, component))) => {
                    select(app, vec![self.id(key)]);
                    Grip::Value { keys: self.with_seam(key), component, start: key.value }
                }
                (None, None) => Grip::Box,
            };
            app.timeline.box_corner = Some(pressed_at);
            app.timeline.curves.drag = Some(Drag { values: self.values.clone(), grip });
        }
        let Some((drag, pressed_at)) = app.timeline.curves.drag.take().zip(app.timeline.box_corner) else {
            return;
        };
        if response.dragged() {
            if response.drag_started() || response.drag_delta() != Vec2::ZERO {
                self.apply(app, response, &drag.grip, pressed_at, pointer);
            }
            app.timeline.curves.drag = Some(drag);
        } else if let Grip::Box = drag.grip {
            let area = Rect::from_two_pos(pressed_at, pointer);
            let inside = self.points().filter(|&(key, component)| area.contains(self.place(key, component)));
            select(app, inside.map(|(key, _)| self.id(key)).collect());
        }
    }

    /// The key, and in a loop the one at the other end if that has its value.
    fn with_seam(&self, key: &ChannelKey) -> Vec<KeyRef> {
        let period = self.rows.lists[self.list].style.period;
        let is_other_end =
            |other: &ChannelKey| period.is_some_and(|period| ((other.t - key.t).abs() - period).abs() < 1e-3);
        let keys = self
            .channel
            .keys
            .iter()
            .filter(|other| other.index == key.index || is_other_end(other) && other.value == key.value);
        keys.map(|key| self.rows.key_ref(self.id(key))).collect()
    }

    fn apply(&self, app: &mut App, response: &Response, grip: &Grip, pressed_at: Pos2, pointer: Pos2) {
        match grip {
            Grip::Value { keys, component, start } => {
                let step = libm::exp10(libm::log10(self.per_point()).floor());
                let mut value = *start;
                value[*component] +=
                    (f64::from(pressed_at.y - pointer.y) * self.per_point() / step).round() * step;
                let new =
                    if self.field.is_vector { NewValue::Vector(value) } else { NewValue::Number(value.x) };
                app.revise(response.id, |transaction, _| {
                    keys.iter().try_for_each(|key| transaction.set(&key.address(), self.field.name, &new))
                });
            }
            &Grip::Handle { ref key, mut handles, which, from, to } => {
                let share = (pointer - from) / (to - from);
                let hundredths =
                    |share: f32| if share.is_finite() { (share * 100.0).round() / 100.0 } else { 0.0 };
                handles[which] = hundredths(share.x).clamp(0.0, 1.0);
                handles[which + 1] =
                    hundredths(share.y).clamp(-Ease::MAX_HANDLE as f32, Ease::MAX_HANDLE as f32);
                let ease = NewValue::Source(ease_source(Ease::Bezier(handles)));
                app.revise(response.id, |transaction, _| transaction.set(&key.address(), "ease", &ease));
            }
            Grip::Box => {}
        }
    }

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

    fn paint(&self, painter: &Painter, app: &App, scene: &Scene, response: &Response) {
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
