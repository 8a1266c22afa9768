//! The stretch of time that the timeline shows, and the ruler above it.

use eframe::egui::{
    Align2, Color32, FontId, Painter, PointerButton, Rangef, Rect, Response, Role, Sense, Shape, Stroke, Ui,
    WidgetInfo, pos2, vec2,
};

use crate::base::diagnostic::{Diagnostic, decimal};
use crate::preview::app::App;
use crate::preview::message;
use crate::preview::transport::film_length;
use crate::scene::Scene;

pub const FONT: FontId = FontId::proportional(11.0);
/// Labels on the ruler are at least this many points apart.
const LABEL_SPACING: f64 = 60.0;
/// Frames are marked once they are this many points apart.
const FRAME_SPACING: f64 = 5.0;
/// The film's start is this many points from the left edge, so that a key there shows whole.
const MARGIN: f64 = 10.0;
/// A short film leaves room to its right for the keys that will lengthen it.
const LEAST_SECONDS: f64 = 3.0;
/// The most points to a frame.
const WIDEST_FRAME: f64 = 80.0;
/// Scrolling by this many points zooms by a factor of e.
const SCROLL_PER_ZOOM: f64 = 300.0;

/// What the user has zoomed and scrolled to. It does not follow the film's length, which changes with its last key.
#[derive(Clone, Copy)]
pub struct TimeWindow {
    start: f64,
    seconds: f64,
}

impl TimeWindow {
    pub fn around_film(scene: &Scene) -> Self {
        Self { start: 0.0, seconds: (1.08 * film_length(scene)).max(LEAST_SECONDS) }
    }
}

/// A time window, laid across the window's points.
#[derive(Clone, Copy)]
pub struct TimeAxis {
    pub window: TimeWindow,
    pub across: Rangef,
}

impl TimeAxis {
    pub fn x(&self, t: f64) -> f32 {
        // Far outside the window, only the side matters.
        self.across.min
            + (MARGIN + (t - self.window.start) * self.points_per_second()).clamp(-1e5, 1e5) as f32
    }

    pub fn time(&self, x: f32) -> f64 {
        self.window.start + (f64::from(x - self.across.min) - MARGIN) / self.points_per_second()
    }

    pub fn points_per_second(&self) -> f64 {
        (f64::from(self.across.span()) - MARGIN).max(1.0) / self.window.seconds
    }

    /// Ctrl and the wheel zoom about the pointer, as the wheel alone does with `wheel_zooms`. Shift and the wheel, or a
    /// drag of the middle button, scrolls.
    pub fn navigate(&mut self, ui: &Ui, response: &Response, fps: f64, wheel_zooms: bool) {
        let mut shift =
            if response.dragged_by(PointerButton::Middle) { response.drag_delta().x } else { 0.0 };
        if let Some(pointer) = response.hover_pos() {
            let (scroll, pinch) = ui.input(|input| (input.smooth_scroll_delta, input.zoom_delta()));
            shift += scroll.x;
            let factor = f64::from(pinch)
                * if wheel_zooms { libm::exp(f64::from(scroll.y) / SCROLL_PER_ZOOM) } else { 1.0 };
            if factor != 1.0 {
                let under_pointer = self.time(pointer.x);
                let least = f64::from(self.across.span()) / WIDEST_FRAME / fps;
                self.window.seconds = (self.window.seconds / factor).max(least).min(2e6 / fps);
                self.window.start += under_pointer - self.time(pointer.x);
            }
        }
        self.window.start = (self.window.start - f64::from(shift) / self.points_per_second()).max(0.0);
    }

    /// Turns the page if `t` is out of view.
    pub fn reveal(&mut self, t: f64) {
        if !(self.window.start..self.window.start + self.window.seconds).contains(&t) {
            self.window.start = (t - 0.15 * self.window.seconds).max(0.0);
        }
    }

    /// The lines of the ruler's labels across `rect`, and a veil over what is past the end of the film.
    pub fn paint_background(&self, painter: &Painter, rect: Rect, scene: &Scene) {
        for t in self.ticks() {
            painter.vline(self.x(t), rect.y_range(), Stroke::new(1.0, Color32::from_white_alpha(10)));
        }
        let end = self.x(film_length(scene)).max(rect.left());
        painter.rect_filled(rect.with_min_x(end), 0.0, Color32::from_black_alpha(110));
    }

    fn ticks(&self) -> impl Iterator<Item = f64> {
        let step = ruler_step(LABEL_SPACING / self.points_per_second());
        let first = (self.window.start / step).floor();
        let end = self.time(self.across.max);
        (0..).map(move |index| (first + f64::from(index)) * step).take_while(move |&t| t <= end)
    }
}

/// A drag on it scrubs. Its lower edge has a bar for each fault in the film.
pub fn show_ruler(ui: &Ui, app: &mut App, scene: &Scene, rect: Rect, axis: &mut TimeAxis) {
    let response = ui.interact(rect, ui.scope_id().with("ruler"), Sense::CLICK | Sense::DRAG);
    axis.navigate(ui, &response, scene.fps(), true);
    if response.is_pointer_button_down_on() && app.keyboard_holders.widget {
        ui.ctx().request_repaint();
    }
    if let Some(pointer) = response.interact_pointer_pos()
        && !response.dragged_by(PointerButton::Middle)
        // A number that is being typed is for the frame that shows now.
        && !app.keyboard_holders.widget
    {
        app.transport.seek(
            (axis.time(pointer.x.clamp(rect.left(), rect.right() - 1.0)) * scene.fps()).round() as i64,
            scene,
        );
    }
    response.widget_info(|| WidgetInfo::slider(true, app.transport.time(scene), "Timeline"));

    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 0.0, Color32::from_gray(40));
    axis.paint_background(&painter, rect, scene);
    if axis.points_per_second() / scene.fps() >= FRAME_SPACING {
        let [first, last] = [rect.left(), rect.right()].map(|x| (axis.time(x) * scene.fps()).max(0.0) as u32);
        for frame_number in first..=last {
            painter.vline(
                axis.x(scene.time_of(frame_number)),
                rect.bottom() - 3.0..=rect.bottom(),
                (1.0, Color32::GRAY),
            );
        }
    }
    for t in axis.ticks() {
        painter.vline(axis.x(t), rect.y_range(), (1.0, Color32::from_gray(110)));
        let corner = pos2(axis.x(t) + 4.0, rect.top() + 1.0);
        painter.text(
            corner,
            Align2::LEFT_TOP,
            format!("{} s", decimal(t, 3)),
            FONT,
            ui.visuals().text_color(),
        );
    }
    show_faults(ui, &painter, rect, axis, app.review.faults());
}

/// Each gives its message when the pointer is over it.
fn show_faults<'a>(
    ui: &Ui,
    painter: &Painter,
    ruler: Rect,
    axis: &TimeAxis,
    faults: impl Iterator<Item = &'a Diagnostic>,
) {
    for (index, fault) in faults.enumerate() {
        let Some(span) = fault.span() else { continue };
        let bar = Rect::from_x_y_ranges(
            axis.x(span.start) - 2.0..=axis.x(span.end) + 2.0,
            ruler.bottom() - 5.0..=ruler.bottom(),
        );
        painter.rect_filled(bar, 2.0, ui.visuals().error_fg_color.gamma_multiply(0.7));
        let response =
            ui.interact(bar.intersect(ruler), ui.scope_id().with(("fault", index)), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(Role::Mark, true, format!("{} mark", fault.code())));
        response
            .on_hover_ui(|ui| _ = ui.label(message::styled(ui, fault.message(), ui.visuals().text_color())));
    }
}

pub fn paint_playhead(painter: &Painter, rect: Rect, x: f32) {
    const COLOUR: Color32 = Color32::from_rgb(110, 170, 255);
    painter.vline(x, rect.y_range(), Stroke::new(1.5, COLOUR));
    let tip = pos2(x, rect.top() + 9.0);
    painter.add(Shape::convex_polygon(
        vec![tip + vec2(-6.0, -9.0), tip + vec2(6.0, -9.0), tip],
        COLOUR,
        Stroke::NONE,
    ));
}

/// The first of 1, 2, 5, 10, 20 and so on, in any decade, that is at least `least`.
pub fn ruler_step(least: f64) -> f64 {
    let decade = libm::exp10(libm::log10(least).floor());
    [1.0, 2.0, 5.0].into_iter().map(|step| step * decade).find(|&step| step >= least).unwrap_or(10.0 * decade)
}
