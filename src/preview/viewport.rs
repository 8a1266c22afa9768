//! The picture: draws it when something has changed, shows it with whole pixels, and moves the free camera.

use eframe::egui::{
    self, Align2, Color32, ColorImage, FontId, Rect, Sense, TextureHandle, TextureOptions, Ui, Vec2,
};
use glam::DVec2;

use super::app::App;
use super::{free_camera, overlays, picking, surface_overlays};
use crate::base::error::Result;
use crate::base::picture::{Filter, Picture, Scaler, Size};
use crate::eval::{CameraState, Evaluator};
use crate::render::{Backend, PreparedAssets, Renderer};
use crate::scene::{Scene, Style};

const BACKDROP: Color32 = Color32::from_gray(14);

/// Everything that the pictures depend on, besides the scene.
#[derive(Clone, Copy, PartialEq)]
struct Recipe {
    t: f64,
    shot: CameraState,
    backend: Backend,
    heat: Option<(usize, usize)>,
    /// In the screen's pixels.
    wireframe: Option<Size>,
}

pub struct Viewport {
    renderer: Option<(Backend, Renderer)>,
    drawn: Option<Recipe>,
    /// What is shown, without overlays.
    pub picture: Picture,
    /// The picture, the heat map and the wireframe.
    layers: [Option<TextureHandle>; 3],
}

/// The smallest picture that looks just like the output: the drawn one, if the output only repeats its pixels.
fn shown_size(style: &Style, longest_side: u32) -> Size {
    let (size, resolution) = (style.size, style.resolution);
    let factor = size.height / resolution.height;
    let repeats = size == Size { width: resolution.width * factor, height: resolution.height * factor };
    let size = if repeats && style.filter == Filter::Nearest { resolution } else { size };
    let shrink = size.width.max(size.height).div_ceil(longest_side);
    Size { width: (size.width / shrink).max(1), height: (size.height / shrink).max(1) }
}

/// The middle of `room`, at the largest whole zoom that fits and on whole pixels of the screen.
fn place(size: Size, room: Rect, pixels_per_point: f32) -> Rect {
    let (size, room) = (Vec2::new(size.width as f32, size.height as f32), room * pixels_per_point);
    let fit = (room.size() / size).min_elem().max(0.0);
    let shown = size * if fit >= 1.0 { fit.floor() } else { fit };
    Rect::from_min_size((room.center() - shown / 2.0).round(), shown) / pixels_per_point
}

fn image_of(picture: &Picture) -> ColorImage {
    ColorImage::from_rgba_unmultiplied([picture.width() as usize, picture.height() as usize], picture.rgba())
}

impl Viewport {
    pub fn new() -> Self {
        Self { renderer: None, drawn: None, picture: Picture::EMPTY, layers: Default::default() }
    }

    pub fn forget_scene(&mut self) {
        (self.renderer, self.drawn) = (None, None);
    }

    pub fn show(ui: &mut Ui, app: &mut App) {
        let (room, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "Picture"));
        ui.painter().rect_filled(room, 0.0, BACKDROP);
        let Some(scene) = app.scene.clone() else {
            let words = if app.failure.is_some() {
                "Waiting for a save that loads"
            } else {
                "Drop a scene here, or its parts"
            };
            ui.painter().text(
                room.center(),
                Align2::CENTER_CENTER,
                words,
                FontId::proportional(16.0),
                ui.visuals().text_color(),
            );
            return;
        };
        let longest_side = ui.input(|input| input.max_texture_side) as u32;
        let size = shown_size(&scene.style, longest_side);
        let rect = place(size, room, ui.pixels_per_point());
        if !(app.editing.is_on && picking::follow(app, &scene, &response, rect)) {
            steer(ui, &response, rect, app, &scene);
        }

        let on_screen = (rect.size() * ui.pixels_per_point()).min(Vec2::splat(longest_side as f32)).round();
        let recipe = Recipe {
            t: app.transport.time(&scene),
            shot: app.shot(&scene),
            backend: app.backend,
            heat: app.overlays.chosen_in(&scene),
            wireframe: Size::new(on_screen.x as u32, on_screen.y as u32).filter(|_| app.overlays.wireframe),
        };
        if let Err(error) = app.viewport.draw(ui.ctx(), &scene, recipe, size) {
            app.backend = Backend::Cpu;
            app.say(error.to_string(), true);
            ui.ctx().request_repaint();
        }
        let painter = ui.painter_at(rect);
        for layer in app.viewport.layers.iter().flatten() {
            painter.image(
                layer.id(),
                rect,
                Rect::from_min_size(egui::Pos2::ZERO, Vec2::splat(1.0)),
                Color32::WHITE,
            );
        }
        overlays::paint(&painter, rect, app, &scene);
        if app.failure.is_some() {
            let banner = Rect::from_min_size(room.min, [room.width(), 22.0].into());
            ui.painter().rect_filled(banner, 0.0, Color32::from_rgb(130, 28, 28));
            let words = "The files do not load as they are. This is the last good scene.";
            ui.put(banner, egui::Label::new(egui::RichText::new(words).color(Color32::WHITE)).truncate());
        }
    }

    fn draw(&mut self, context: &egui::Context, scene: &Scene, recipe: Recipe, size: Size) -> Result<()> {
        if self.drawn == Some(recipe) {
            return Ok(());
        }
        let mut renderer = match self.renderer.take() {
            Some((backend, renderer)) if backend == recipe.backend => renderer,
            _ => PreparedAssets::new(recipe.backend, &scene.assets)?.renderer(true),
        };
        let mut evaluator = Evaluator::new(scene);
        let list = evaluator.draw_list_from(recipe.t, Some(recipe.shot));
        let mut scaler = Scaler::new(scene.style.resolution, size, scene.style.filter);
        self.picture.clone_from(scaler.scale(renderer.draw(list)?));
        (self.renderer, self.drawn) = (Some((recipe.backend, renderer)), Some(recipe));

        let heat = recipe.heat.map(|(draw, bone)| surface_overlays::heat_map(scene, list, draw, bone));
        let pictures = [
            Some(image_of(&self.picture)),
            heat.map(|mut heat| image_of(scaler.scale(&mut heat))),
            recipe.wireframe.map(|size| image_of(&surface_overlays::wireframe(&scene.assets, list, size))),
        ];
        // Whole zooms are crisp; a picture too large for the window is smoothed down.
        let filtering =
            TextureOptions { minification: egui::TextureFilter::Linear, ..TextureOptions::NEAREST };
        for (layer, image) in self.layers.iter_mut().zip(pictures) {
            match (layer.as_mut(), image) {
                (Some(texture), Some(image)) => texture.set(image, filtering),
                (_, image) => *layer = image.map(|image| context.load_texture("layer", image, filtering)),
            }
        }
        Ok(())
    }
}

/// Any drag or scroll takes over from the scene's camera, starting from its view.
fn steer(ui: &Ui, response: &egui::Response, picture: Rect, app: &mut App, scene: &Scene) {
    let drag = response.drag_delta() / picture.height().max(1.0);
    let drag = DVec2::new(drag.x.into(), drag.y.into());
    let (shift, zoom) = ui.input(|input| {
        (
            input.modifiers.shift,
            libm::exp(f64::from(input.smooth_scroll_delta.y) / 300.0) * f64::from(input.zoom_delta()),
        )
    });
    if drag != DVec2::ZERO {
        let orbits = response.dragged_by(egui::PointerButton::Primary) && !shift;
        app.free_shot =
            Some(if orbits { free_camera::orbit } else { free_camera::pan }(app.shot(scene), drag));
    }
    if response.hovered() && zoom != 1.0 {
        app.free_shot = Some(free_camera::zoom(app.shot(scene), zoom));
    }
}
