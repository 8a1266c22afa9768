//! Ghosts of the chosen object a little before the playhead, in red, and a little after it, in green.

use eframe::egui::{Color32, ColorImage};

use crate::base::ids::ObjectId;
use crate::base::picture::{Picture, Size};
use crate::draw::{Assets, DrawList, Lighting, PostEffects};
use crate::render::cpu::Renderer;

/// Each ghost's seconds from the playhead, with its opacity. The nearer ones come last, and so lie on top.
const GHOSTS: [(f64, u8); 4] = [(-0.2, 60), (0.2, 60), (-0.1, 115), (0.1, 115)];
const EARLIER: [u8; 3] = [255, 95, 85];
const LATER: [u8; 3] = [95, 235, 125];
/// A larger picture has its ghosts drawn at half its size.
const MAX_PIXELS: usize = 300_000;

/// `list_at` gives the view's draw list at any time. Where the object itself is at `t`, the image is clear.
pub fn image(assets: &Assets, object: ObjectId, t: f64, list_at: impl Fn(f64) -> DrawList) -> ColorImage {
    let mut renderer = Renderer::new(true);
    let mut picture = Picture::EMPTY;
    let mut pixels = Vec::new();
    for (offset, opacity) in GHOSTS.into_iter().chain([(0.0, 0)]).filter(|&(offset, _)| t + offset >= -1e-9) {
        renderer.draw(assets, &alone(list_at(t + offset), object), &mut picture);
        pixels.resize(picture.pixels().len(), Color32::TRANSPARENT);
        let tint = if offset < 0.0 { EARLIER } else { LATER };
        for (pixel, &[r, g, b, alpha]) in pixels.iter_mut().zip(picture.pixels()) {
            if alpha != 0 {
                let shade = 128 + u16::from(r.max(g).max(b)) / 2;
                let [r, g, b] = tint.map(|value| (u16::from(value) * shade / 255) as u8);
                *pixel = Color32::from_rgba_unmultiplied(r, g, b, opacity);
            }
        }
    }
    ColorImage::new([picture.width() as usize, picture.height() as usize], pixels)
}

/// Just the object, on a clear background.
fn alone(mut list: DrawList, object: ObjectId) -> DrawList {
    let size = list.view.resolution;
    if size.area() > MAX_PIXELS {
        list.view =
            list.view.resized(Size { width: size.width.div_ceil(2), height: size.height.div_ceil(2) });
    }
    list.draws.retain(|draw| draw.object == Some(object));
    list.remove_effects();
    list.lighting = Lighting { fog: None, ..list.lighting };
    list.post = PostEffects { is_transparent: true, ..PostEffects::default() };
    list
}
