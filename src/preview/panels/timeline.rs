//! The strip to scrub on, with a ruler, a row of marks for each kind of key, and a row for the faults in the film.

use eframe::egui::{Align2, Color32, FontId, Rect, Role, Sense, Shape, Stroke, Ui, WidgetInfo, pos2, vec2};

use super::key_marks::KeyMarks;
use crate::base::diagnostic::Diagnostic;
use crate::preview::actions::Action;
use crate::preview::app::App;
use crate::preview::transport::film_length;
use crate::preview::viewport::{BONE_COLOUR, CAMERA_COLOUR, PATH_COLOUR};

// Lengths are in points.
const RULER_HEIGHT: f32 = 15.0;
const ROW_HEIGHT: f32 = 11.0;
const ROW_NAME_WIDTH: f32 = 46.0;
/// Labels on the ruler are at least this far apart.
const LABEL_SPACING: f64 = 56.0;
/// A row whose keys have less than this each shows them as thin lines.
const DIAMOND_SPACING: f32 = 12.0;
const FONT: FontId = FontId::proportional(10.0);

pub fn show(ui: &mut Ui, app: &mut App) {
    let size = vec2(ui.available_width(), RULER_HEIGHT + 4.0 * ROW_HEIGHT + 4.0);
    let (area, _) = ui.allocate_exact_size(size, Sense::hover());
    let Some(scene) = app.scene.clone() else { return };
    let strip = Rect::from_min_max(area.min + vec2(ROW_NAME_WIDTH, 0.0), area.max - vec2(4.0, 3.0));

    let response = ui.interact(strip, ui.scope_id().with("timeline"), Sense::CLICK | Sense::DRAG);
    if let Some(pointer) = response.interact_pointer_pos() {
        let share = f64::from((pointer.x - strip.left()) / strip.width());
        app.perform(Action::Seek((share * f64::from(scene.frame_count())).round() as i64), ui.ctx());
    }
    let t = app.transport.time(&scene);
    response.widget_info(|| WidgetInfo::slider(true, t, "Timeline"));

    let timeline = Timeline { ui, names_left: area.left(), strip, film_length: film_length(&scene) };
    let columns = strip.width() as usize;
    let selected_bone = app.overlays.selected_bone_in(&scene);
    timeline.paint_ruler();
    timeline.paint_keys(0, "camera", &KeyMarks::of_camera(&scene, columns), CAMERA_COLOUR);
    timeline.paint_keys(1, "paths", &KeyMarks::of_paths(&scene, columns), PATH_COLOUR);
    timeline.paint_keys(2, "motion", &KeyMarks::of_motion(&scene, selected_bone, columns), BONE_COLOUR);
    timeline.show_faults(3, app.review.faults());
    timeline.paint_playhead(t);
}

struct Timeline<'a> {
    ui: &'a Ui,
    /// The X at which the rows' names start.
    names_left: f32,
    /// The ruler and the rows, from the start of the film to its end.
    strip: Rect,
    /// In seconds.
    film_length: f64,
}

impl Timeline<'_> {
    fn x_of(&self, t: f64) -> f32 {
        self.strip.left() + (t / self.film_length) as f32 * self.strip.width()
    }

    /// The Y of the middle of a row.
    fn y_of(&self, row: u8) -> f32 {
        self.strip.top() + RULER_HEIGHT + (f32::from(row) + 0.5) * ROW_HEIGHT
    }

    fn paint_ruler(&self) {
        let painter = self.ui.painter();
        let visuals = self.ui.visuals();
        painter.rect_filled(self.strip.expand2(vec2(3.0, 0.0)), 3.0, visuals.extreme_bg_color);

        let step = ruler_step(self.film_length * LABEL_SPACING / f64::from(self.strip.width().max(1.0)));
        // Rounded, so that three tenths are written 0.3.
        let ticks = (0..).map(|index| (f64::from(index) * step * 1e6).round() / 1e6);
        for t in ticks.take_while(|&t| t <= self.film_length) {
            let x = self.x_of(t);
            painter.vline(x, self.strip.y_range(), visuals.widgets.noninteractive.bg_stroke);
            if x + 30.0 < self.strip.right() {
                let corner = pos2(x + 4.0, self.strip.top() + 1.0);
                painter.text(corner, Align2::LEFT_TOP, format!("{t} s"), FONT, visuals.text_color());
            }
        }
    }

    fn paint_row_name(&self, row: u8, name: &str) {
        let start = pos2(self.names_left, self.y_of(row));
        self.ui.painter().text(start, Align2::LEFT_CENTER, name, FONT, self.ui.visuals().text_color());
    }

    /// `marks` has a column for each point of the strip's width.
    fn paint_keys(&self, row: u8, name: &str, marks: &KeyMarks, colour: Color32) {
        self.paint_row_name(row, name);
        let painter = self.ui.painter();
        let y = self.y_of(row);
        let columns = marks.columns();
        let is_crowded = columns.len() as f32 * DIAMOND_SPACING > self.strip.width();
        for column in columns {
            let x = self.strip.left() + column as f32;
            if is_crowded {
                painter.vline(x, y - 3.0..=y + 3.0, Stroke::new(1.0, colour.gamma_multiply(0.7)));
            } else {
                let diamond = vec![pos2(x, y - 4.0), pos2(x + 4.0, y), pos2(x, y + 4.0), pos2(x - 4.0, y)];
                painter.add(Shape::convex_polygon(diamond, colour, Stroke::NONE));
            }
        }
    }

    /// A bar for each fault, which gives its message when the pointer is over it.
    fn show_faults<'d>(&self, row: u8, faults: impl Iterator<Item = &'d Diagnostic>) {
        self.paint_row_name(row, "faults");
        let ui = self.ui;
        let y = self.y_of(row);
        for (index, fault) in faults.enumerate() {
            let Some(span) = fault.span() else { continue };
            let across = self.x_of(span.start) - 2.0..=self.x_of(span.end) + 2.0;
            let bar = Rect::from_x_y_ranges(across, y - 3.5..=y + 3.5);
            ui.painter().rect_filled(bar, 2.0, ui.visuals().error_fg_color.gamma_multiply(0.7));
            let response = ui.interact(bar, ui.scope_id().with(("fault", index)), Sense::hover());
            response.widget_info(|| WidgetInfo::labeled(Role::Mark, true, format!("{} mark", fault.code())));
            response.on_hover_text(fault.message());
        }
    }

    fn paint_playhead(&self, t: f64) {
        self.ui.painter().vline(self.x_of(t), self.strip.y_range(), Stroke::new(2.0, Color32::WHITE));
    }
}

/// The first of 1, 2, 5, 10, 20 and so on, in any decade, that is at least `least`.
fn ruler_step(least: f64) -> f64 {
    let decade = libm::exp10(libm::log10(least).floor());
    [1.0, 2.0, 5.0].into_iter().map(|step| step * decade).find(|&step| step >= least).unwrap_or(10.0 * decade)
}
