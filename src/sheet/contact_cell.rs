//! Draws the cells of a contact sheet, and words their labels.

use image::RgbaImage;
use image::imageops::{self, FilterType};

use super::actor_views::{ActorViews, VIEWPOINTS, Viewpoint};
use super::beat_frames;
use super::bone_overlay::{Projection, draw_bones};
use super::canvas::Canvas;
use crate::base::diagnostic::decimal;
use crate::base::picture::{Filter, Picture, Scaler, Size};
use crate::eval::{CameraState, Evaluator};
use crate::render;
use crate::scene::Scene;

/// A frame of the film that is on the sheet.
#[derive(Clone, Copy)]
pub struct ShownFrame {
    pub t: f64,
    /// That of the nearest frame.
    pub number: u32,
    /// Whether it is marked as the first frame after a cut.
    pub follows_cut: bool,
}

pub struct ContactCell {
    pub picture: Picture,
    /// Its lines.
    pub label: Vec<String>,
}

impl ContactCell {
    /// The frame as the film's camera sees it.
    pub fn of_film(scene: &Scene, size: Size, shown: ShownFrame, with_bones: bool) -> Self {
        let t = shown.t;
        let frame = scene.frame(t);
        let camera = CameraState::in_frame(scene, &frame);
        let mut evaluator = Evaluator::new(scene);
        let list = evaluator.draw_list_from(t, Some(camera));
        let mut canvas = Canvas::from(resized(render::draw_once(&scene.assets, list), size));
        canvas.flatten_on_chequerboard();
        if with_bones {
            let projection =
                Projection { world_to_camera: camera.world_to_camera(), view: list.view.resized(size) };
            for actor in scene.actors().filter(|&actor| frame.is_visible(actor)) {
                draw_bones(&mut canvas, scene, &frame, actor, projection);
            }
        }
        let cut = if shown.follows_cut { "   cut" } else { "" };
        let mut label = vec![format!("{} s   frame {}{cut}", decimal(t, 2), shown.number)];
        if !scene.beats.is_empty() {
            label.push(beat_frames::label(scene, t));
        }
        Self { picture: canvas.into_picture(), label }
    }

    /// One actor in the frame, from each of [`VIEWPOINTS`].
    pub fn of_views(scene: &Scene, views: &ActorViews, shown: ShownFrame, with_bones: bool) -> Vec<Self> {
        let t = shown.t;
        let frame = scene.frame(t);
        let cell = |viewpoint: &Viewpoint| {
            let (mut canvas, projection) = views.draw(viewpoint, &frame);
            if with_bones {
                draw_bones(&mut canvas, scene, &frame, views.actor(), projection);
            }
            Self {
                picture: canvas.into_picture(),
                label: vec![format!("{} s   {}", decimal(t, 2), viewpoint.name)],
            }
        };
        VIEWPOINTS.iter().map(cell).collect()
    }
}

/// Enlarging keeps pixels sharp. Shrinking averages them, so that thin things do not vanish.
fn resized(mut picture: Picture, size: Size) -> Picture {
    let drawn = picture.size();
    if drawn.width <= size.width {
        return Scaler::new(drawn, size, Filter::Nearest).scale(&mut picture).take();
    }
    let image = RgbaImage::from_raw(drawn.width, drawn.height, picture.take_pixels()).unwrap_or_default();
    let shrunk = imageops::resize(&image, size.width, size.height, FilterType::Triangle);
    Picture::from_rgba(size.width, size.height, shrunk.into_raw())
}
