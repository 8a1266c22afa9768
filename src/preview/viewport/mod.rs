//! The middle of the window: the picture, at a whole zoom and on whole pixels, with its overlays.

pub mod free_camera;
mod layers;
mod line_overlays;
mod overlays;
mod pen;
pub mod projection;
pub mod surface_overlays;

use eframe::egui::{Align2, Color32, FontId, Label, Rect, RichText, Role, Sense, Ui, Vec2, WidgetInfo, vec2};
use glam::{DAffine3, DVec3};

use self::layers::LayerInputs;
pub use self::layers::Layers;
pub use self::overlays::{BONE_COLOUR, BoneRef, CAMERA_COLOUR, Overlays, PATH_COLOUR, SelectedBone};
use super::app::{App, Status};
use super::editing;
use crate::base::picture::{Filter, Size};
use crate::eval::{CameraState, Frame};
use crate::render::Backend;
use crate::scene::{Scene, Style};

/// The colour around the picture.
const SURROUND_COLOUR: Color32 = Color32::from_gray(14);

/// What the viewport shows in one pass. Picking, the camera and every overlay ask the same frame.
pub struct ShownFrame<'a> {
    pub scene: &'a Scene,
    pub frame: Frame<'a>,
    /// Where the picture is in the window, in points.
    pub rect: Rect,
}

impl ShownFrame<'_> {
    /// Where one of the scene's lights is, in world space.
    pub fn light_position(&self, light: usize) -> DVec3 {
        let light = &self.scene.lights[light];
        let parent_to_world = self.frame.light_parent_to_world(light).unwrap_or(DAffine3::IDENTITY);
        parent_to_world.transform_point3(light.position.sample(self.frame.time()))
    }
}

pub fn show(ui: &mut Ui, app: &mut App) {
    let (area, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Picture"));
    ui.painter().rect_filled(area, 0.0, SURROUND_COLOUR);
    let Some(scene) = app.scene.clone() else {
        paint_placeholder(ui, area, app);
        return;
    };
    let size = picture_size(&scene.style, longest_texture_side(ui));
    let rect = picture_rect(size, area, ui.pixels_per_point());
    let shown = ShownFrame { scene: &scene, frame: app.frame(&scene), rect };

    let is_dragging_item = app.edit_mode.is_on && editing::pointer::follow(app, &shown, &response);
    if !is_dragging_item {
        free_camera::follow_pointer(ui, app, &shown, &response);
    }

    let camera = app.camera_in(&scene, &shown.frame);
    update_layers(ui, app, &shown, camera, size);
    let painter = ui.painter_at(rect);
    app.layers.paint(&painter, rect);
    line_overlays::paint(&painter, app, &shown, camera);
    if app.load_error.is_some() {
        show_load_error_banner(ui, area);
    }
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

/// If the GPU cannot draw the picture, the CPU does in the next pass.
fn update_layers(ui: &Ui, app: &mut App, shown: &ShownFrame, camera: CameraState, size: Size) {
    let wireframe_size = if app.overlays.shows_wireframe {
        let largest = Vec2::splat(longest_texture_side(ui) as f32);
        let on_screen = (shown.rect.size() * ui.pixels_per_point()).min(largest).round();
        Size::new(on_screen.x as u32, on_screen.y as u32)
    } else {
        None
    };
    let inputs = LayerInputs {
        t: shown.frame.time(),
        camera,
        backend: app.backend,
        heat_map_bone: app.overlays.selected_bone_in(shown.scene),
        wireframe_size,
    };
    if let Err(error) = app.layers.update(ui.ctx(), shown.scene, inputs, size) {
        app.backend = Backend::Cpu;
        app.status = Status::error(error.to_string());
        ui.ctx().request_repaint();
    }
}

/// What shows until a scene has loaded.
fn paint_placeholder(ui: &Ui, area: Rect, app: &App) {
    let text = if app.load_error.is_some() {
        "Waiting for a save that loads"
    } else {
        "Drop a scene here, or its parts"
    };
    let font = FontId::proportional(16.0);
    ui.painter().text(area.center(), Align2::CENTER_CENTER, text, font, ui.visuals().text_color());
}

fn show_load_error_banner(ui: &mut Ui, area: Rect) {
    let banner = Rect::from_min_size(area.min, vec2(area.width(), 22.0));
    ui.painter().rect_filled(banner, 0.0, Color32::from_rgb(130, 28, 28));
    let text = RichText::new("The files do not load as they are. This is the last good scene.");
    ui.put(banner, Label::new(text.color(Color32::WHITE)).truncate());
}
