//! The free camera's own look: at the screen's resolution, evenly lit, and without the film's effects.

use std::mem;

use eframe::egui::{Color32, ColorImage};
use glam::{Vec2, Vec3};

use super::ShownFrame;
use crate::base::ids::ObjectId;
use crate::base::math::Bounds;
use crate::base::picture::{Picture, Size};
use crate::draw::{DrawList, Lighting};

const GREY: [u8; 3] = [52, 55, 60];
pub const BACKGROUND: Color32 = Color32::from_rgb(GREY[0], GREY[1], GREY[2]);
/// More pixels than this would slow a drag, and are drawn coarser.
const MAX_PIXELS: f32 = 2.1e6;
/// The light comes from over the viewer's shoulder.
const HEADLIGHT: Vec3 = Vec3::new(-0.3, 0.5, 0.81);
const AMBIENT: f32 = 0.55;
/// An object whose top is under this height, in metres, is a floor.
const FLOOR_TOP: f64 = 0.05;
/// The grid lies under the picture. Floors and the background are drawn with an alpha of 255, and are shown with this
/// one, so that it shows through them.
const SEE_THROUGH: u8 = 175;
const SOLID: u8 = 254;

/// The size of the picture that fills the viewport.
pub fn size(shown: &ShownFrame, pixels_per_point: f32, longest_side: u32) -> Size {
    let pixels = shown.area.size() * pixels_per_point;
    let shrink = (pixels.x * pixels.y / MAX_PIXELS)
        .sqrt()
        .max(pixels.max_elem() / longest_side.min(4096) as f32)
        .max(1.0);
    let side = |pixels: f32| ((pixels / shrink).round() as u32).max(1);
    Size { width: side(pixels.x), height: side(pixels.y) }
}

/// Turns the film's draw list into this view's.
pub fn restyle(list: &mut DrawList, shown: &ShownFrame, size: Size) {
    let half_frame = shown.projection.rect.height() / 2.0 / shown.projection.camera.half_height() as f32;
    let pixels_per_point =
        Vec2::new(size.width as f32 / shown.area.width(), size.height as f32 / shown.area.height());
    list.view.resolution = size;
    list.view.focal = (pixels_per_point * half_frame).max(Vec2::splat(1e-3));
    list.view.vertex_snap = false;
    list.view.affine = false;
    list.lighting =
        Lighting { background: GREY, ambient: AMBIENT, sun: HEADLIGHT, fog: None, ..list.lighting };
    // Particles stay, since they are placed in this view too.
    let particles = mem::take(&mut list.particles);
    list.remove_effects();
    list.particles = particles;
    list.shadows.clear();
    list.draws
        .retain(|draw| draw.object.is_some_and(|object| !shown.scene.objects[object].scenery.is_backdrop));
    for draw in &mut list.draws {
        draw.material.shadowed = false;
        draw.material.alpha =
            if draw.object.is_some_and(|object| is_floor(shown, object)) { u8::MAX } else { SOLID };
    }
}

pub fn image_of(picture: &Picture) -> ColorImage {
    let see_through: [u8; 256] = std::array::from_fn(|value| (value * usize::from(SEE_THROUGH) / 255) as u8);
    let colour = |&[r, g, b, alpha]: &[u8; 4]| {
        if alpha == u8::MAX {
            let [r, g, b] = [r, g, b].map(|value| see_through[usize::from(value)]);
            Color32::from_rgba_premultiplied(r, g, b, SEE_THROUGH)
        } else {
            Color32::from_rgb(r, g, b)
        }
    };
    ColorImage::new(
        [picture.width() as usize, picture.height() as usize],
        picture.pixels().iter().map(colour).collect(),
    )
}

fn is_floor(shown: &ShownFrame, id: ObjectId) -> bool {
    let object = &shown.scene.objects[id];
    let top = |bounds: Bounds| bounds.transformed(shown.frame.model_to_world(id)).max.y;
    object.bones().is_empty() && object.body.rest_bounds.is_some_and(|bounds| top(bounds) < FLOOR_TOP)
}
