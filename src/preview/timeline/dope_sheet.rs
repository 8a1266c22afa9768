//! The rows of keys and bars, in which keys are clicked, box-selected and dragged.

use std::ops::Range;

use eframe::egui::scroll_area::ScrollSource;
use eframe::egui::{
    Align, Align2, Color32, FontId, Painter, PointerButton, Pos2, Rect, Response, Role, ScrollArea, Sense,
    Shape, Stroke, StrokeKind, Ui, UiBuilder, WidgetInfo, pos2, vec2,
};

use super::axis::{FONT, TimeAxis};
use super::key_drag::KeyDrag;
use super::rows::{Bar, KeyId, Row, Rows};
use crate::base::diagnostic::printable;
use crate::preview::app::App;
use crate::preview::commands::Action;
use crate::preview::editing::{Operation, OperationKind, Tool};
use crate::preview::panels::{inspector, menu_bar};
use crate::preview::selection::Selection;
use crate::scene::Scene;

// Lengths are in points.
pub const ROW_HEIGHT: f32 = 18.0;
const KEY_RADIUS: f32 = 5.0;
/// The pointer takes hold of a key within this distance.
const REACH: f32 = 7.0;
/// The keys of later cycles are marked only if a cycle is this wide.
const LEAST_CYCLE: f32 = 24.0;
pub const SELECTED_COLOUR: Color32 = Color32::WHITE;

pub fn show(ui: &mut Ui, app: &mut App, scene: &Scene, body: Rect, axis: &mut TimeAxis) {
    let mut ui = ui.new_child(UiBuilder::new().max_rect(body));
    let scroll_area = ScrollArea::vertical()
        .auto_shrink(false)
        .scroll_source(ScrollSource::MOUSE_WHEEL | ScrollSource::SCROLL_BAR);
    scroll_area.min_scrolled_height(0.0).show(&mut ui, |ui| {
        let height = (app.rows().rows.len() as f32 * ROW_HEIGHT).max(body.height());
        let (all, _) = ui.allocate_exact_size(vec2(body.width(), height), Sense::hover());
        let response = ui.interact(
            all.with_min_x(axis.across.min),
            ui.scope_id().with("keys"),
            Sense::CLICK | Sense::DRAG,
        );
        response.widget_info(|| WidgetInfo::labeled(Role::Grid, true, "Keys"));
        axis.navigate(ui, &response, scene.fps(), false);

        let rows = app.rows();
        let sheet = Sheet { rows: &rows, axis: *axis, all };
        if app.editing.operation.is_none() {
            sheet.follow_pointer(ui, app, scene, &response);
        }
        response.context_menu(|ui| show_menu(ui, app));
        let rows = app.rows();
        let sheet = Sheet { rows: &rows, axis: *axis, all };
        sheet.reveal_selection(ui, app);
        sheet.paint(ui, app, scene, body, &response);
    });
}

pub fn show_menu(ui: &mut Ui, app: &mut App) {
    ui.add_enabled_ui(!app.timeline.selected.is_empty(), |ui| {
        ui.menu_button("Ease", |ui| inspector::keys::ease_choices(ui, app, None));
    });
    let actions = [
        Action::Copy,
        Action::Paste { is_mirrored: false },
        Action::Duplicate,
        Action::Delete,
        Action::SelectAllKeys,
    ];
    for action in actions {
        let is_enabled = !app.timeline.selected.is_empty()
            || matches!(action, Action::Paste { .. } | Action::SelectAllKeys);
        ui.add_enabled_ui(is_enabled, |ui| menu_bar::menu_item(ui, app, action));
    }
}

struct Sheet<'a> {
    rows: &'a Rows,
    axis: TimeAxis,
    /// All the rows with their names, of which only some may be scrolled into view.
    all: Rect,
}

impl Sheet<'_> {
    fn row_rect(&self, index: usize) -> Rect {
        Rect::from_min_size(
            self.all.min + vec2(0.0, index as f32 * ROW_HEIGHT),
            vec2(self.all.width(), ROW_HEIGHT),
        )
    }

    /// The rows that lie partly between two heights.
    fn rows_between(&self, top: f32, bottom: f32) -> Range<usize> {
        let index =
            |y: f32| (((y - self.all.top()) / ROW_HEIGHT).max(0.0) as usize).min(self.rows.rows.len());
        index(top)..(index(bottom) + 1).min(self.rows.rows.len())
    }

    /// The row under the pointer, and its keys there: all that are at the nearest one's time, or else the entry of a bar.
    fn keys_at(&self, pointer: Pos2) -> Option<(&Row, Vec<KeyId>)> {
        let row = &self.rows.rows[self.rows_between(pointer.y, pointer.y).next()?];
        let distance = |t: f64| (self.axis.x(t) - pointer.x).abs();
        let nearest =
            self.rows.keys_of(row).map(|(_, t)| t).min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        let keys = match nearest.filter(|&t| distance(t) < REACH) {
            Some(nearest) => self
                .rows
                .keys_of(row)
                .filter(|(_, t)| (t - nearest).abs() < 1e-3)
                .map(|(key, _)| key)
                .collect(),
            None => vec![self.bar_at(row, pointer.x)?.entry?],
        };
        Some((row, keys))
    }

    fn bar_at<'r>(&self, row: &'r Row, x: f32) -> Option<&'r Bar> {
        row.bars
            .iter()
            .rfind(|bar| (self.axis.x(bar.span.start) - 2.0..self.axis.x(bar.span.end) + 3.0).contains(&x))
    }

    fn follow_pointer(&self, ui: &Ui, app: &mut App, scene: &Scene, response: &Response) {
        let (modifiers, pressed_at) = ui.input(|input| (input.modifiers, input.pointer.press_origin()));
        let Some(pointer) = response.interact_pointer_pos() else {
            app.timeline.box_corner = None;
            return;
        };
        let seek = |app: &mut App, t: f64| app.transport.seek((t * scene.fps()).round() as i64, scene);
        if response.clicked() || response.secondary_clicked() {
            match self.keys_at(pointer) {
                Some((_, keys)) if response.double_clicked() => seek(app, self.rows.time(keys[0])),
                Some((_, keys)) if modifiers.shift && self.are_selected(app, &keys) => {
                    app.timeline.selected.remove(self.rows, &keys)
                }
                Some((_, keys)) if response.secondary_clicked() && self.are_selected(app, &keys) => {}
                Some((row, keys)) => self.select(app, row, keys, modifiers.shift),
                None if response.clicked() && !modifiers.shift => {
                    app.timeline.selected.clear();
                    seek(app, self.axis.time(pointer.x));
                }
                None => {}
            }
        }
        if response.drag_started_by(PointerButton::Primary)
            && let Some(pressed_at) = pressed_at
        {
            let Some((row, keys)) = self.keys_at(pressed_at) else {
                app.timeline.box_corner = Some(pressed_at - self.all.min.to_vec2());
                return;
            };
            if !self.are_selected(app, &keys) {
                self.select(app, row, keys, modifiers.shift);
            }
            let tool = if modifiers.alt { Tool::Scale } else { Tool::Move };
            if app.begin_gesture(Operation::id()).is_some()
                && let Ok(drag) = KeyDrag::of_selected(app, tool, Some(pressed_at))
            {
                app.start_drag(OperationKind::Keys(drag));
            }
        }
        if response.drag_stopped()
            && let Some(corner) = app.timeline.box_corner.take()
        {
            if !modifiers.shift {
                app.timeline.selected.clear();
            }
            app.timeline
                .selected
                .add(self.rows, self.keys_in(Rect::from_two_pos(corner + self.all.min.to_vec2(), pointer)));
        }
    }

    fn are_selected(&self, app: &App, keys: &[KeyId]) -> bool {
        keys.iter().all(|&key| app.timeline.selected.contains(self.rows, key))
    }

    /// A key of a bone or of the camera chooses that. An object's does not choose it, since that would move the rows.
    fn select(&self, app: &mut App, row: &Row, keys: Vec<KeyId>, is_added: bool) {
        if !is_added {
            app.timeline.selected.clear();
            if let Some(selection @ (Selection::Bone(..) | Selection::Camera)) = &row.selection {
                app.select_keeping_keys(selection.clone());
                app.timeline.revealed = Some(selection.clone());
            }
        }
        app.timeline.selected.add(self.rows, keys);
    }

    fn keys_in(&self, area: Rect) -> Vec<KeyId> {
        let mut keys = Vec::new();
        for index in self.rows_between(
            area.top() + ROW_HEIGHT / 2.0 - KEY_RADIUS,
            area.bottom() - ROW_HEIGHT / 2.0 + KEY_RADIUS,
        ) {
            let row = &self.rows.rows[index];
            let starts = row.bars.iter().filter_map(|bar| Some((bar.entry?, bar.span.start)));
            let inside = self
                .rows
                .keys_of(row)
                .chain(starts)
                .filter(|&(_, t)| area.x_range().expand(2.0).contains(self.axis.x(t)));
            keys.extend(inside.map(|(key, _)| key));
        }
        keys
    }

    fn reveal_selection(&self, ui: &Ui, app: &mut App) {
        if app.timeline.revealed.as_ref() != Some(&app.selection)
            && let Some(index) =
                self.rows.rows.iter().position(|row| row.selection.as_ref() == Some(&app.selection))
        {
            app.timeline.revealed = Some(app.selection.clone());
            ui.scroll_to_rect(self.row_rect(index), None::<Align>);
        }
    }

    fn paint(&self, ui: &Ui, app: &mut App, scene: &Scene, body: Rect, response: &Response) {
        let timed = body.with_min_x(self.axis.across.min);
        let painter = ui.painter_at(timed);
        painter.rect_filled(timed, 0.0, Color32::from_gray(30));
        self.axis.paint_background(&painter, timed, scene);
        for index in self.rows_between(body.top(), body.bottom()) {
            let (row, rect) = (&self.rows.rows[index], self.row_rect(index));
            if row.selection.as_ref() == Some(&app.selection) {
                ui.painter().rect_filled(rect, 0.0, ui.visuals().selection.bg_fill.gamma_multiply(0.35));
            }
            painter.hline(rect.x_range(), rect.bottom(), (1.0, Color32::from_white_alpha(6)));
            self.show_name(ui, app, row, index);
            self.paint_bars(&painter, app, row, rect);
            self.paint_later_cycles(&painter, row, rect);
            self.paint_keys(&painter, app, row, rect);
        }
        if let Some((corner, pointer)) = app.timeline.box_corner.zip(response.interact_pointer_pos()) {
            let area = Rect::from_two_pos(corner + self.all.min.to_vec2(), pointer);
            painter.rect(
                area,
                0.0,
                Color32::from_white_alpha(18),
                (1.0, Color32::from_white_alpha(140)),
                StrokeKind::Inside,
            );
        } else if let Some(pointer) = response.hover_pos()
            && let Some(index) = self.rows_between(pointer.y, pointer.y).next()
            && let Some(bar) = self.bar_at(&self.rows.rows[index], pointer.x)
            && !response.dragged()
        {
            response.clone().on_hover_text_at_pointer(printable(&bar.label));
        }
    }

    /// A click on it chooses what the row is of, and a double click selects all its keys.
    fn show_name(&self, ui: &Ui, app: &mut App, row: &Row, index: usize) {
        let rect = self.row_rect(index).with_max_x(self.axis.across.min - 4.0);
        let start = rect.left_center() + vec2(2.0 + 10.0 * f32::from(row.depth), 0.0);
        let colour =
            if row.depth == 0 { ui.visuals().strong_text_color() } else { ui.visuals().text_color() };
        ui.painter_at(rect).text(
            start,
            Align2::LEFT_CENTER,
            printable(&row.name),
            FontId::proportional(12.0),
            colour,
        );
        let response = ui.interact(rect, ui.scope_id().with(("row", index)), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(Role::RowHeader, true, format!("{} row", row.name)));
        if response.clicked()
            && let Some(selection) = &row.selection
        {
            app.select(selection.clone());
        }
        if response.double_clicked() || response.clicked() && row.selection.is_none() {
            app.timeline.selected.clear();
            app.timeline.selected.add(self.rows, self.rows.keys_of(row).map(|(key, _)| key));
        }
    }

    /// Whether a key is selected, and the time that it has, or that a drag has taken it to.
    fn state_of(&self, app: &App, key: KeyId, t: f64) -> (bool, f64) {
        match app.editing.operation.as_ref().map(|operation| &operation.kind) {
            Some(OperationKind::Keys(drag)) => {
                (drag.selected.contains(self.rows, key), drag.times.get(&key).copied().unwrap_or(t))
            }
            _ => (app.timeline.selected.contains(self.rows, key), t),
        }
    }

    fn paint_bars(&self, painter: &Painter, app: &App, row: &Row, rect: Rect) {
        for bar in &row.bars {
            let (is_selected, start) =
                bar.entry.map_or((false, bar.span.start), |key| self.state_of(app, key, bar.span.start));
            let left = self.axis.x(start);
            let right = self.axis.x(bar.span.end + start - bar.span.start).max(left + 3.0);
            let shape = Rect::from_x_y_ranges(left..=right - 1.0, rect.y_range().shrink(2.0));
            if !painter.clip_rect().intersects(shape) {
                continue;
            }
            let fill = row.colour.gamma_multiply(if bar.entry.is_some() { 0.42 } else { 0.2 });
            let edge = if is_selected { Stroke::new(1.5, SELECTED_COLOUR) } else { Stroke::NONE };
            painter.rect(shape, 3.0, fill, edge, StrokeKind::Inside);
            if shape.width() > 18.0 {
                let start = pos2(left.max(self.axis.across.min) + 8.0, rect.center().y);
                painter.with_clip_rect(shape).text(
                    start,
                    Align2::LEFT_CENTER,
                    printable(&bar.label),
                    FONT,
                    Color32::from_gray(225),
                );
            }
        }
    }

    /// A loop's keys come round again, and are marked there but cannot be taken hold of.
    fn paint_later_cycles(&self, painter: &Painter, row: &Row, rect: Rect) {
        let Some(list) = row.lists.first().map(|&list| &self.rows.lists[list]) else { return };
        let Some(period) = list.style.period else { return };
        let [first, last] = [self.axis.across.min, self.axis.across.max]
            .map(|x| (list.clock.list_time(self.axis.time(x)) / period) as i64);
        if (last - first) as f32 * LEAST_CYCLE > self.axis.across.span() {
            return;
        }
        let mut keys: Vec<_> = self.rows.keys_of(row).map(|(_, t)| t).collect();
        keys.sort_by(f64::total_cmp);
        keys.dedup_by_key(|t| self.axis.x(*t).round());
        for cycle in first.max(1)..=last {
            for &t in &keys {
                let again = list.clock.film_time(list.clock.list_time(t) + period * cycle as f64);
                let centre = pos2(self.axis.x(again), rect.center().y);
                painter.circle_filled(centre, 1.8, row.colour.gamma_multiply(0.45));
            }
        }
    }

    /// Keys that share a column are painted once, and as selected if any is.
    fn paint_keys(&self, painter: &Painter, app: &App, row: &Row, rect: Rect) {
        let mut columns = Vec::new();
        for (key, t) in self.rows.keys_of(row) {
            let (is_selected, t) = self.state_of(app, key, t);
            let x = self.axis.x(t);
            if self.axis.across.expand(KEY_RADIUS).contains(x) {
                columns.push((is_selected, x.round() as i32));
            }
        }
        columns.sort_unstable();
        columns.dedup();
        for (is_selected, x) in columns {
            paint_key(
                painter,
                pos2(x as f32, rect.center().y),
                if is_selected { SELECTED_COLOUR } else { row.colour },
                is_selected,
            );
        }
    }
}

pub fn paint_key(painter: &Painter, centre: Pos2, colour: Color32, is_large: bool) {
    let radius = KEY_RADIUS + f32::from(u8::from(is_large));
    let corners = [vec2(0.0, -radius), vec2(radius, 0.0), vec2(0.0, radius), vec2(-radius, 0.0)];
    painter.add(Shape::convex_polygon(
        corners.map(|corner| centre + corner).into(),
        colour,
        Stroke::new(1.0, Color32::from_gray(15)),
    ));
}
