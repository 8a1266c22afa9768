//! The inspector's kinds of line. A field gives its new value with its own id, which names the gesture that it makes.

use std::ops::RangeInclusive;

use eframe::egui::{
    Align2, Color32, DragValue, FontId, Id, Key, Label, RichText, Sense, Stroke, TextEdit, Ui, vec2,
};
use glam::DVec3;

use crate::base::diagnostic::printable;
use crate::preview::message;
use crate::preview::viewport::{AXIS_COLOURS, BONE_COLOUR};

/// In points.
const LABEL_WIDTH: f32 = 78.0;

/// How a number is dragged and shown.
#[derive(Clone)]
pub struct Unit {
    /// Its change for each point of a drag.
    pub speed: f64,
    pub decimals: usize,
    pub range: RangeInclusive<f64>,
}

pub const METRES: Unit = Unit { speed: 0.005, decimals: 3, range: -1e6..=1e6 };
pub const DEGREES: Unit = Unit { speed: 0.5, decimals: 1, range: -1e6..=1e6 };
pub const SECONDS: Unit = Unit { speed: 0.01, decimals: 3, range: 0.0..=1e5 };
pub const FACTOR: Unit = Unit { speed: 0.01, decimals: 2, range: -1e4..=1e4 };

impl Unit {
    pub fn within(self, range: RangeInclusive<f64>) -> Self {
        Self { range, ..self }
    }
}

pub fn heading(ui: &mut Ui, kind: &str, name: &str) {
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        ui.weak(kind);
        ui.add(Label::new(RichText::new(printable(name)).strong()).truncate());
    });
    ui.separator();
}

pub fn note(ui: &mut Ui, text: &str) {
    ui.add(Label::new(message::styled(ui, text, ui.visuals().weak_text_color())).wrap());
}

pub fn line<T>(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui) -> T) -> T {
    keyed_line(ui, label, None, contents)
}

/// `is_keyed` says whether there is a key at the playhead, and is `None` if there is none at any time.
fn keyed_line<T>(ui: &mut Ui, label: &str, is_keyed: Option<bool>, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let (rect, _) = ui.allocate_exact_size(vec2(LABEL_WIDTH, 18.0), Sense::hover());
        let font = FontId::proportional(12.5);
        ui.painter().text(rect.left_center(), Align2::LEFT_CENTER, label, font, ui.visuals().text_color());
        if let Some(is_keyed) = is_keyed {
            let fill = if is_keyed { BONE_COLOUR } else { Color32::TRANSPARENT };
            ui.painter().circle(
                rect.right_center() - vec2(6.0, 0.0),
                3.2,
                fill,
                Stroke::new(1.0, BONE_COLOUR),
            );
        }
        contents(ui)
    });
    row.inner
}

pub fn number(ui: &mut Ui, label: &str, value: f64, unit: Unit) -> Option<(Id, f64)> {
    line(ui, label, |ui| number_box(ui, label, value, &unit, 70.0, None))
}

pub fn vector(
    ui: &mut Ui,
    label: &str,
    value: DVec3,
    unit: Unit,
    is_keyed: Option<bool>,
) -> Option<(Id, DVec3)> {
    keyed_line(ui, label, is_keyed, |ui| {
        let width = ((ui.available_width() - 12.0) / 3.0).max(20.0);
        let mut changed = None;
        for (axis, name) in ["X", "Y", "Z"].into_iter().enumerate() {
            if let Some((id, number)) = number_box(
                ui,
                &format!("{label} {name}"),
                value[axis],
                &unit,
                width,
                Some(AXIS_COLOURS[axis]),
            ) {
                let mut vector = value;
                vector[axis] = number;
                changed = Some((id, vector));
            }
        }
        changed
    })
}

/// A value is given when it has been dragged or typed to something other than what the box shows.
pub fn number_box(
    ui: &mut Ui,
    name: &str,
    value: f64,
    unit: &Unit,
    width: f32,
    colour: Option<Color32>,
) -> Option<(Id, f64)> {
    let mut new = value;
    let field = DragValue::new(&mut new)
        .speed(unit.speed)
        .max_decimals(unit.decimals)
        .range(unit.range.clone())
        .clamp_existing_to_range(false)
        .update_while_editing(false)
        .clip_text(true);
    let response = ui.add_sized([width, 18.0], field).accessible_name(name);
    if let Some(colour) = colour {
        ui.painter().vline(response.rect.left() + 1.0, response.rect.y_range().shrink(2.0), (2.0, colour));
    }
    let is_different = (new - value).abs() > 0.51 * libm::exp10(-(unit.decimals as f64));
    (response.changed() && is_different).then_some((response.id, new))
}

/// The new text is given when the box is left, unless by Escape.
pub fn text(ui: &mut Ui, label: &str, value: &str) -> Option<(Id, String)> {
    let id = ui.scope_id().with((label, value));
    let mut typed = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_else(|| value.to_owned());
    let response =
        line(ui, label, |ui| ui.add(TextEdit::singleline(&mut typed).id(id)).accessible_name(label));
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed));
        return None;
    }
    let is_confirmed = response.lost_focus() && !ui.input(|input| input.key_pressed(Key::Escape));
    (is_confirmed && typed != value).then_some((id, typed))
}

/// The new state, if it was clicked.
pub fn switch(ui: &mut Ui, label: &str, mut is_on: bool, tip: &str) -> Option<bool> {
    ui.checkbox(&mut is_on, label).on_hover_text(tip).changed().then_some(is_on)
}
