//! The picture, and the overlays that are pictures too, as textures. They are drawn only when something has changed.

use std::collections::HashSet;

use eframe::egui::{
    Color32, ColorImage, Context, Painter, Pos2, Rect, TextureFilter, TextureHandle, TextureOptions, Ui, Vec2,
};
use glam::DVec3;

use super::options::{BoneRef, Overlay, Part};
use super::shown::{ShownFrame, SoloPose};
use super::{longest_texture_side, onion_skins, picture_size, surface_overlays, working_view};
use crate::base::error::Result;
use crate::base::ids::ObjectId;
use crate::base::picture::{Picture, Scaler, Size};
use crate::draw::DrawList;
use crate::eval::CameraState;
use crate::preview::app::App;
use crate::render::{Backend, PreparedAssets, Renderer};

/// Whole zooms are crisp, and a picture that is too large for the window is smoothed down.
const FILTERING: TextureOptions =
    TextureOptions { minification: TextureFilter::Linear, ..TextureOptions::NEAREST };
/// A joint's trail reaches this many seconds each way from the playhead, and this many frames at most.
const TRAIL_SECONDS: f64 = 1.0;
const MAX_TRAIL_FRAMES: f64 = 120.0;

/// Everything that the layers depend on, besides the scene.
#[derive(Clone, PartialEq)]
struct LayerInputs {
    t: f64,
    camera: CameraState,
    backend: Backend,
    /// The viewport and the film's frame in it, for the working view.
    working_rects: Option<[Rect; 2]>,
    size: Size,
    solo: Option<SoloPose>,
    hidden: HashSet<Part>,
    heat_map_bone: Option<BoneRef>,
    ghosted: Option<ObjectId>,
    trailed: Option<BoneRef>,
    /// In the screen's pixels. `None` for no wireframe.
    wireframe_size: Option<Size>,
}

pub struct Layers {
    renderer: Option<(Backend, Renderer)>,
    /// What the textures were drawn from.
    inputs: Option<LayerInputs>,
    /// What is shown, without overlays.
    pub picture: Picture,
    /// From the bottom up: the picture, the heat map, the wireframe and the onion skins.
    textures: [Option<TextureHandle>; 4],
    /// The chosen joint at each frame near the playhead: the frames from there, and its place in world space.
    pub trail: Vec<(i32, DVec3)>,
}

impl Layers {
    pub fn new() -> Self {
        Self {
            renderer: None,
            inputs: None,
            picture: Picture::EMPTY,
            textures: Default::default(),
            trail: Vec::new(),
        }
    }

    /// Must be called when the scene is replaced.
    pub fn forget_scene(&mut self) {
        self.renderer = None;
        self.inputs = None;
    }

    pub fn paint(&self, painter: &Painter, rect: Rect) {
        let whole_texture = Rect::from_min_size(Pos2::ZERO, Vec2::splat(1.0));
        for texture in self.textures.iter().flatten() {
            painter.image(texture.id(), rect, whole_texture, Color32::WHITE);
        }
    }

    #[cfg(test)]
    pub fn has_onion_skins(&self) -> bool {
        self.textures[3].is_some()
    }
}

/// What the viewport draws at any time.
pub fn draw_list(ui: &Ui, app: &App, shown: &ShownFrame, t: f64) -> DrawList {
    let mut list = app.draw_list(shown.scene, t, shown.projection.camera);
    if app.view.is_working_view() {
        working_view::restyle(
            &mut list,
            shown,
            working_view::size(shown, ui.pixels_per_point(), longest_texture_side(ui)),
        );
    }
    list
}

/// The part of the window that those draws fill.
pub fn drawn_rect(app: &App, shown: &ShownFrame) -> Rect {
    if app.view.is_working_view() { shown.area } else { shown.projection.rect }
}

pub fn update(ui: &Ui, app: &mut App, shown: &ShownFrame) -> Result<()> {
    let scene = shown.scene;
    let inputs = inputs(ui, app, shown);
    if app.layers.inputs.as_ref() == Some(&inputs) {
        return Ok(());
    }
    let mut renderer = match app.layers.renderer.take() {
        Some((backend, renderer)) if backend == inputs.backend => renderer,
        _ => PreparedAssets::new(inputs.backend, &scene.assets)?.renderer(true),
    };
    let list = draw_list(ui, app, shown, inputs.t);
    let mut scaler = Scaler::new(list.view.resolution, inputs.size, scene.style.filter);
    app.layers.picture.clone_from(scaler.scale(renderer.draw(&list)?));
    app.layers.renderer = Some((inputs.backend, renderer));

    let picture = &app.layers.picture;
    let images = [
        Some(if inputs.working_rects.is_some() {
            working_view::image_of(picture)
        } else {
            image_of(picture)
        }),
        inputs
            .heat_map_bone
            .map(|bone| image_of(scaler.scale(&mut surface_overlays::heat_map(scene, &list, bone)))),
        inputs.wireframe_size.map(|size| image_of(&surface_overlays::wireframe(&scene.assets, &list, size))),
        inputs.ghosted.map(|object| {
            onion_skins::image(&scene.assets, object, inputs.t, |t| draw_list(ui, app, shown, t))
        }),
    ];
    for (texture, image) in app.layers.textures.iter_mut().zip(images) {
        set_texture(ui.ctx(), texture, image);
    }
    app.layers.trail = inputs.trailed.map_or(Vec::new(), |bone| trail(shown, bone));
    app.layers.inputs = Some(inputs);
    Ok(())
}

fn inputs(ui: &Ui, app: &App, shown: &ShownFrame) -> LayerInputs {
    let (scene, view) = (shown.scene, &app.view);
    let longest_side = longest_texture_side(ui);
    let on_screen =
        (drawn_rect(app, shown).size() * ui.pixels_per_point()).min(Vec2::splat(longest_side as f32)).round();
    let solo = SoloPose::of(app, scene);
    let bone = app.selection.bone_in(scene);
    let shows_motion = |overlay| view.shows(overlay) && solo.is_none();
    LayerInputs {
        t: shown.frame.time(),
        camera: shown.projection.camera,
        backend: app.backend,
        working_rects: view.is_working_view().then_some([shown.area, shown.projection.rect]),
        size: if view.is_working_view() {
            working_view::size(shown, ui.pixels_per_point(), longest_side)
        } else {
            picture_size(&scene.style, longest_side)
        },
        solo,
        hidden: view.hidden.clone(),
        heat_map_bone: if view.shows(Overlay::Weights) { bone } else { None },
        ghosted: if shows_motion(Overlay::OnionSkins) { app.selection.object_in(scene) } else { None },
        trailed: if shows_motion(Overlay::Trail) { bone } else { None },
        wireframe_size: if view.shows(Overlay::Wireframe) {
            Size::new(on_screen.x as u32, on_screen.y as u32)
        } else {
            None
        },
    }
}

fn trail(shown: &ShownFrame, BoneRef { object, bone }: BoneRef) -> Vec<(i32, DVec3)> {
    let (scene, now) = (shown.scene, shown.frame.time());
    let reach = (TRAIL_SECONDS * scene.fps()).clamp(1.0, MAX_TRAIL_FRAMES) as i32;
    let mut frame = scene.frame(now);
    let mut trail = Vec::new();
    for frames in -reach..=reach {
        let t = now + f64::from(frames) / scene.fps();
        if t > -1e-9 && t < now.max(scene.duration()) + 1e-9 {
            frame.set_time(t.max(0.0));
            trail.push((
                frames,
                frame.model_to_world(object).transform_point3(frame.pose(object).bones[bone].translation),
            ));
        }
    }
    trail
}

fn image_of(picture: &Picture) -> ColorImage {
    ColorImage::from_rgba_unmultiplied([picture.width() as usize, picture.height() as usize], picture.rgba())
}

fn set_texture(context: &Context, texture: &mut Option<TextureHandle>, image: Option<ColorImage>) {
    match (texture.as_mut(), image) {
        (Some(texture), Some(image)) => texture.set(image, FILTERING),
        (None, Some(image)) => *texture = Some(context.load_texture("layer", image, FILTERING)),
        (_, None) => *texture = None,
    }
}
