//! The strip to scrub on, with a ruler, a row of marks for each kind of key, and one for the faults in the film.

use eframe::egui::{self, Align2, Color32, FontId, Rect, Sense, Stroke, Ui, pos2};

use super::app::{Action, App};
use super::overlays::{BONE_COLOUR, CAMERA_COLOUR, PATH_COLOUR};
use super::transport::length;
use crate::anim::{Clip, Track};
use crate::scene::Scene;

const RULER_HEIGHT: f32 = 15.0;
const ROW_HEIGHT: f32 = 11.0;
const NAMES_WIDTH: f32 = 46.0;
/// IdBuffer on the ruler are at least this far apart.
const LABEL_SPACING: f64 = 56.0;

/// For each of `columns` equal stretches of the film, whether it holds a key.
pub struct Marks {
    length: f64,
    pub columns: Vec<bool>,
}

impl Marks {
    fn new(length: f64, columns: usize) -> Self {
        Self { length, columns: vec![false; columns] }
    }

    fn with(mut self, times: impl Iterator<Item = f64>) -> Self {
        for t in times.filter(|t| (0.0..=self.length + 1e-9).contains(t)) {
            let column = (t / self.length * (self.columns.len() - 1) as f64).round() as usize;
            self.columns[column] = true;
        }
        self
    }

    /// The keys of every track, or of one bone's, in each cycle.
    fn with_clip(self, clip: &Clip, bone: Option<usize>) -> Self {
        let tracks = clip.tracks.iter().filter(|track| bone.is_none_or(|bone| bone == track.bone));
        let mut times: Vec<_> = tracks.flat_map(Track::times).filter(|&t| t <= clip.duration).collect();
        times.sort_by(f64::total_cmp);
        times.dedup();
        // Cycles shorter than a column would only fill the same columns again.
        let cycle = clip.duration.max(self.length / self.columns.len() as f64);
        let cycles = if clip.looping && clip.duration > 0.0 { (self.length / cycle) as u32 + 1 } else { 1 };
        self.with((0..cycles).flat_map(|i| times.iter().map(move |t| t + cycle * f64::from(i))))
    }
}

/// The camera's keys, every path's, and those of the chosen bone or else of the first motion.
pub fn marks(scene: &Scene, chosen: Option<(usize, usize)>, columns: usize) -> [Marks; 3] {
    let empty = || Marks::new(length(scene), columns.max(2));
    let mover =
        chosen.map(|(object, _)| &scene.objects[object]).or(scene.objects.iter().find(|o| o.clip.is_some()));
    let clip = mover.and_then(|object| object.clip.as_deref());
    [
        empty().with(scene.camera.keys.iter().map(|key| key.0)),
        empty().with(
            scene
                .objects
                .iter()
                .filter(|own| own.stage.is_none())
                .flat_map(|object| object.key_times.iter().copied()),
        ),
        clip.map_or_else(empty, |clip| empty().with_clip(clip, chosen.map(|(_, bone)| bone))),
    ]
}

pub fn show(ui: &mut Ui, app: &mut App) {
    let (whole, _) = ui.allocate_exact_size(
        [ui.available_width(), RULER_HEIGHT + 4.0 * ROW_HEIGHT + 4.0].into(),
        Sense::hover(),
    );
    let Some(scene) = app.scene.clone() else { return };
    let strip =
        Rect::from_min_max(whole.min + egui::vec2(NAMES_WIDTH, 0.0), whole.max - egui::vec2(4.0, 3.0));
    let response = ui.interact(strip, ui.scope_id().with("timeline"), Sense::CLICK | Sense::DRAG);
    if let Some(pointer) = response.interact_pointer_pos() {
        let share = f64::from((pointer.x - strip.left()) / strip.width());
        app.perform(Action::Seek((share * f64::from(scene.frame_count())).round() as i64), ui.ctx());
    }
    let t = app.transport.time(&scene);
    response.widget_info(|| egui::WidgetInfo::slider(true, t, "Timeline"));

    let (painter, visuals, font) = (ui.painter(), ui.visuals(), FontId::proportional(10.0));
    let x_of = |t: f64| strip.left() + (t / length(&scene)) as f32 * strip.width();
    painter.rect_filled(strip.expand2([3.0, 0.0].into()), 3.0, visuals.extreme_bg_color);
    let step = ruler_step(length(&scene) * LABEL_SPACING / f64::from(strip.width().max(1.0)));
    for tick in
        (0..).map(|i| (f64::from(i) * step * 1e6).round() / 1e6).take_while(|&tick| tick <= length(&scene))
    {
        painter.vline(x_of(tick), strip.y_range(), visuals.widgets.noninteractive.bg_stroke);
        if x_of(tick) + 30.0 < strip.right() {
            let corner = pos2(x_of(tick) + 4.0, strip.top() + 1.0);
            painter.text(corner, Align2::LEFT_TOP, format!("{tick} s"), font.clone(), visuals.text_color());
        }
    }

    let rows = marks(&scene, app.overlays.chosen_in(&scene), strip.width() as usize);
    let styles = [("camera", CAMERA_COLOUR), ("paths", PATH_COLOUR), ("motion", BONE_COLOUR)];
    for ((row, marks), (name, colour)) in (0u8..).zip(rows).zip(styles) {
        let y = strip.top() + RULER_HEIGHT + (f32::from(row) + 0.5) * ROW_HEIGHT;
        painter.text(pos2(whole.left(), y), Align2::LEFT_CENTER, name, font.clone(), visuals.text_color());
        let marked: Vec<_> = (0u16..)
            .zip(marks.columns)
            .filter(|&(_, on)| on)
            .map(|(x, _)| strip.left() + f32::from(x))
            .collect();
        let is_crowded = marked.len() as f32 * 12.0 > strip.width();
        for x in marked {
            if is_crowded {
                painter.vline(x, y - 3.0..=y + 3.0, Stroke::new(1.0, colour.gamma_multiply(0.7)));
            } else {
                let diamond = vec![pos2(x, y - 4.0), pos2(x + 4.0, y), pos2(x, y + 4.0), pos2(x - 4.0, y)];
                painter.add(egui::Shape::convex_polygon(diamond, colour, Stroke::NONE));
            }
        }
    }
    let y = strip.top() + RULER_HEIGHT + 3.5 * ROW_HEIGHT;
    painter.text(pos2(whole.left(), y), Align2::LEFT_CENTER, "faults", font, visuals.text_color());
    for (number, fault) in app.reviewer.faults().enumerate() {
        let Some(span) = fault.span() else { continue };
        let bar = Rect::from_x_y_ranges(x_of(span.start) - 2.0..=x_of(span.end) + 2.0, y - 3.5..=y + 3.5);
        painter.rect_filled(bar, 2.0, visuals.error_fg_color.gamma_multiply(0.7));
        let mark = ui.interact(bar, ui.scope_id().with(("fault", number)), Sense::hover());
        mark.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::Mark, true, format!("{} mark", fault.code()))
        });
        mark.on_hover_text(fault.message());
    }
    painter.vline(x_of(t), strip.y_range(), Stroke::new(2.0, Color32::WHITE));
}

/// The first of 1, 2, 5, 10, 20 and so on, in any decade, that is at least `least`.
fn ruler_step(least: f64) -> f64 {
    let decade = libm::exp10(libm::log10(least).floor());
    [1.0, 2.0, 5.0].into_iter().map(|step| step * decade).find(|&step| step >= least).unwrap_or(10.0 * decade)
}
