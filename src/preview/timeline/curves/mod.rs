//! The curves of what is chosen. A key is dragged up or down to change its value, and a Bézier ease by its two handles.

mod painting;
mod pointer;

use std::ops::Range;

use eframe::egui::{
    Align2, Color32, Pos2, Rect, RichText, Role, Sense, Ui, UiBuilder, WidgetInfo, pos2, vec2,
};
use glam::DVec3;

use super::axis::{FONT, TimeAxis};
use super::dope_sheet::show_menu;
use super::key_edits::ease_of;
use super::rows::{KeyId, Rows, TimedList};
use crate::anim::Ease;
use crate::base::diagnostic::printable;
use crate::edit::keys::{Channel, ChannelKey, KeyRef, KeyTimes};
use crate::preview::app::App;
use crate::preview::viewport::AXIS_COLOURS;
use crate::scene::Scene;

/// The pointer takes hold of a key or a handle within this many points.
const REACH: f32 = 8.0;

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
}
