//! The middle of the window: the picture, with its overlays and its gizmo.
//!
//! The film's view is shown at a whole zoom and on whole pixels. The working view fills the viewport, with the film's frame
//! marked on it.

pub mod free_camera;
pub mod gizmo;
mod grid;
pub mod handles;
mod layers;
mod line_overlays;
mod onion_skins;
mod options;
mod pen;
mod pointer;
mod projection;
mod shown;
pub mod surface_overlays;
mod working_view;

use std::time::Duration;

use eframe::egui::{
    Align2, Color32, FontId, Label, Rect, Response, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo, vec2,
};

pub use self::free_camera::AxisView;
use self::gizmo::Gizmo;
use self::handles::Handles;
pub use self::layers::Layers;
pub use self::options::{
    AXIS_COLOURS, BONE_COLOUR, BoneRef, CAMERA_COLOUR, LIGHT_COLOUR, Overlay, PATH_COLOUR, Part, ViewOptions,
};
pub use self::projection::Projection;
pub use self::shown::Pivot;
use self::shown::{ShownFrame, SoloPose};
use super::app::App;
use super::message::{self, Status};
use super::selection::Selection;
use crate::base::diagnostic::quoted;
use crate::base::picture::{Filter, Size};
use crate::eval::Frame;
use crate::render::Backend;
use crate::scene::{Scene, Style};

/// The colour around the film's picture.
const SURROUND_COLOUR: Color32 = Color32::from_gray(14);
const ERROR_COLOUR: Color32 = Color32::from_rgb(130, 28, 28);
const MODE_COLOUR: Color32 = Color32::from_rgb(28, 70, 110);
/// The working view leaves this share of the viewport outside the film's frame.
const FRAME_MARGIN: f32 = 0.04;

pub fn show(ui: &mut Ui, app: &mut App) {
    let (area, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Picture"));
    app.view.area = area;
    ui.painter().rect_filled(area, 0.0, SURROUND_COLOUR);
    let Some(scene) = app.scene.clone() else {
        paint_placeholder(ui, area, app);
        return;
    };
    if app.editing.operation.is_none() {
        with_shown_frame(ui, app, &scene, area, |app, shown| pointer::follow(ui, app, shown, &response));
    }
    // The pointer may have changed the view, the selection or the scene itself.
    if let Some(scene) = app.scene.clone() {
        with_shown_frame(ui, app, &scene, area, |app, shown| paint(ui, app, shown, &response));
        if let Selection::Clip(..) = app.selection {
            app.context.request_repaint_after(Duration::from_secs_f64((0.5 / scene.fps()).min(0.1)));
        }
    }
    show_banners(ui, app, area);
}

fn with_shown_frame(
    ui: &Ui,
    app: &mut App,
    scene: &Scene,
    area: Rect,
    work: impl FnOnce(&mut App, &ShownFrame),
) {
    let rect = if app.view.is_working_view() {
        frame_rect(scene.style.size, area)
    } else {
        picture_rect(picture_size(&scene.style, longest_texture_side(ui)), area, ui.pixels_per_point())
    };
    app.view.picture_rect = rect;
    let projection = Projection::new(app.camera(scene), rect);
    let t = app.transport.time(scene);
    SoloPose::lend(SoloPose::of(app, scene), scene, |solo| {
        work(
            app,
            &ShownFrame {
                scene,
                frame: Frame::with_solo_in_place(&scene.objects, t, solo),
                projection,
                area,
            },
        );
    });
}

fn paint(ui: &Ui, app: &mut App, shown: &ShownFrame, response: &Response) {
    // If the GPU cannot draw the picture, the CPU does in the next pass.
    if let Err(error) = layers::update(ui, app, shown) {
        app.backend = Backend::Cpu;
        app.status = Status::error(error.to_string());
        ui.ctx().request_repaint();
    }
    let painter = ui.painter_at(shown.area);
    if app.view.is_working_view() {
        painter.rect_filled(shown.area, 0.0, working_view::BACKGROUND);
        grid::paint(&painter, &shown.projection);
        app.layers.paint(&painter, shown.area);
        let edge = Stroke::new(1.0, Color32::from_white_alpha(45));
        painter.rect_stroke(shown.projection.rect, 0.0, edge, StrokeKind::Outside);
    } else {
        app.layers.paint(&painter, shown.projection.rect);
    }
    let handles = Handles::of(app, shown);
    let gizmo = Gizmo::of(app, shown);
    let is_idle = app.editing.operation.is_none() && !response.dragged();
    let hovered = response
        .hover_pos()
        .filter(|_| is_idle)
        .and_then(|at| pointer::target_at(&handles, gizmo.as_ref(), at));
    line_overlays::paint(&painter, app, shown);
    if let Some(gizmo) = &gizmo {
        gizmo.paint(&painter, app, hovered.as_ref().and_then(pointer::Target::grip));
    }
    handles.paint(&painter, app, shown, hovered.as_ref().and_then(pointer::Target::handle));
    grid::paint_axes(&painter, &shown.projection, shown.area);
}

fn longest_texture_side(ui: &Ui) -> u32 {
    ui.input(|input| input.max_texture_side) as u32
}

/// The smallest picture that looks just like the output: the drawn one, if the output only repeats its pixels. It is
/// shrunk by a whole factor if a side would be longer than `longest_side`.
fn picture_size(style: &Style, longest_side: u32) -> Size {
    let resolution = style.resolution;
    let factor = style.size.height / resolution.height;
    let is_whole_multiple =
        style.size == Size { width: resolution.width * factor, height: resolution.height * factor };
    let size = if is_whole_multiple && style.filter == Filter::Nearest { resolution } else { style.size };
    let shrink = size.width.max(size.height).div_ceil(longest_side);
    Size { width: (size.width / shrink).max(1), height: (size.height / shrink).max(1) }
}

/// The middle of `area`, at the largest whole zoom that fits and on whole pixels of the screen.
fn picture_rect(size: Size, area: Rect, pixels_per_point: f32) -> Rect {
    let size = vec2(size.width as f32, size.height as f32);
    let area_in_pixels = area * pixels_per_point;
    let fit = (area_in_pixels.size() / size).min_elem().max(0.0);
    let zoomed = size * if fit >= 1.0 { fit.floor() } else { fit };
    Rect::from_min_size((area_in_pixels.center() - zoomed / 2.0).round(), zoomed) / pixels_per_point
}

/// What the film would show of the working view.
fn frame_rect(size: Size, area: Rect) -> Rect {
    let size = vec2(size.width as f32, size.height as f32);
    Rect::from_center_size(
        area.center(),
        size * (area.size() / size).min_elem().max(0.0) * (1.0 - FRAME_MARGIN),
    )
}

/// What shows until a scene has loaded.
fn paint_placeholder(ui: &Ui, area: Rect, app: &App) {
    let text = if app.load_error.is_some() {
        "Waiting for a save that loads"
    } else if app.paths.is_empty() {
        "Drop a scene or a model here, or use the File and Add menus"
    } else {
        "Loading..."
    };
    let font = FontId::proportional(16.0);
    ui.painter().text(area.center(), Align2::CENTER_CENTER, text, font, ui.visuals().text_color());
}

/// They lie over the picture, and so do not shrink it.
fn show_banners(ui: &mut Ui, app: &App, area: Rect) {
    let (text, colour) = match &app.selection {
        _ if app.load_error.is_some() => {
            ("The files do not load as they are. This is the last good scene.".to_owned(), ERROR_COLOUR)
        }
        Selection::Clip(_, name) => {
            (format!("Browsing the clip {}. Esc goes back to the film.", quoted(name)), MODE_COLOUR)
        }
        _ if app.view.is_rigging => {
            ("Editing the skeleton at rest: drag its joints. E goes back to posing.".to_owned(), MODE_COLOUR)
        }
        _ => return,
    };
    let banner = Rect::from_min_size(area.min, vec2(area.width(), 22.0));
    ui.painter().rect_filled(banner, 0.0, colour);
    ui.place(banner, Label::new(message::styled(ui, &text, Color32::WHITE)).truncate().selectable(false));
}
