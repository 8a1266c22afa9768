//! The picture, and the overlays that are pictures too, as textures. They are drawn only when something has changed.

use eframe::egui::{
    Color32, ColorImage, Context, Painter, Pos2, Rect, TextureFilter, TextureHandle, TextureOptions, Vec2,
};

use super::overlays::BoneRef;
use super::surface_overlays;
use crate::base::error::Result;
use crate::base::picture::{Picture, Scaler, Size};
use crate::eval::{CameraState, Evaluator};
use crate::render::{Backend, PreparedAssets, Renderer};
use crate::scene::Scene;

/// Whole zooms are crisp, and a picture that is too large for the window is smoothed down.
const FILTERING: TextureOptions =
    TextureOptions { minification: TextureFilter::Linear, ..TextureOptions::NEAREST };

/// Everything that the layers depend on, besides the scene.
#[derive(Clone, Copy, PartialEq)]
pub struct LayerInputs {
    pub t: f64,
    pub camera: CameraState,
    pub backend: Backend,
    pub heat_map_bone: Option<BoneRef>,
    /// In the screen's pixels. `None` for no wireframe.
    pub wireframe_size: Option<Size>,
}

pub struct Layers {
    renderer: Option<(Backend, Renderer)>,
    /// What the textures were drawn from.
    inputs: Option<LayerInputs>,
    /// What is shown, without overlays.
    pub picture: Picture,
    /// From the bottom up: the picture, the heat map and the wireframe.
    textures: [Option<TextureHandle>; 3],
}

impl Layers {
    pub fn new() -> Self {
        Self { renderer: None, inputs: None, picture: Picture::EMPTY, textures: Default::default() }
    }

    /// Must be called when the scene is replaced.
    pub fn forget_scene(&mut self) {
        self.renderer = None;
        self.inputs = None;
    }

    /// `size` is what the picture and the heat map are scaled to.
    pub fn update(
        &mut self,
        context: &Context,
        scene: &Scene,
        inputs: LayerInputs,
        size: Size,
    ) -> Result<()> {
        if self.inputs == Some(inputs) {
            return Ok(());
        }
        let mut renderer = match self.renderer.take() {
            Some((backend, renderer)) if backend == inputs.backend => renderer,
            _ => PreparedAssets::new(inputs.backend, &scene.assets)?.renderer(true),
        };
        let mut evaluator = Evaluator::new(scene);
        let list = evaluator.draw_list_from(inputs.t, Some(inputs.camera));
        let mut scaler = Scaler::new(scene.style.resolution, size, scene.style.filter);
        self.picture.clone_from(scaler.scale(renderer.draw(list)?));
        self.renderer = Some((inputs.backend, renderer));
        self.inputs = Some(inputs);

        let heat_map = inputs.heat_map_bone.map(|bone| {
            let mut heat_map = surface_overlays::heat_map(scene, list, bone);
            image_of(scaler.scale(&mut heat_map))
        });
        let wireframe = inputs
            .wireframe_size
            .map(|size| image_of(&surface_overlays::wireframe(&scene.assets, list, size)));
        let images = [Some(image_of(&self.picture)), heat_map, wireframe];
        for (texture, image) in self.textures.iter_mut().zip(images) {
            set_texture(context, texture, image);
        }
        Ok(())
    }

    pub fn paint(&self, painter: &Painter, rect: Rect) {
        let whole_texture = Rect::from_min_size(Pos2::ZERO, Vec2::splat(1.0));
        for texture in self.textures.iter().flatten() {
            painter.image(texture.id(), rect, whole_texture, Color32::WHITE);
        }
    }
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
