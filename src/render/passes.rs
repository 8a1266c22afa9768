//! Pictures of a frame's depths, objects or normals, in place of its colours.

use std::ops::Range;

use glam::Vec3;

use super::cpu::{IdKind, Renderer, SurfacePoint};
use crate::base::ids::ObjectId;
use crate::base::picture::Picture;
use crate::draw::{Assets, BlendMode, DrawList};

/// Selects a picture that says what each pixel shows, in place of its colour. Each is opaque, and is black where there is
/// nothing but the background or the sky.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pass {
    /// A grey that goes evenly from white to black with the distance along the camera's axis.
    Depth,
    /// One flat colour for each actor and prop, which [`PosedObject::id_colour`](crate::PosedObject::id_colour) gives.
    Id,
    /// The direction of the surface, with red to the picture's right, green up and blue toward the camera.
    Normal,
}

const BLACK: [u8; 4] = [0, 0, 0, 255];
/// A surface that is less opaque than this is seen through.
const LEAST_OPACITY: f32 = 0.5;

/// One thread's buffers.
pub struct PassRenderer {
    pass: Pass,
    /// The depths that are white and black.
    depths: Range<f32>,
    renderer: Renderer,
    picture: Picture,
}

impl PassRenderer {
    pub fn new(pass: Pass, depths: Range<f64>, parallel: bool) -> Self {
        let depths = depths.start as f32..depths.end as f32;
        let kind = if pass == Pass::Id { IdKind::Draw } else { IdKind::Surface };
        Self { pass, depths, renderer: Renderer::for_ids(kind, parallel), picture: Picture::EMPTY }
    }

    pub fn draw(&mut self, assets: &Assets, list: &DrawList) -> &mut Picture {
        let Self { pass, depths, renderer, picture } = self;
        let list = solids_of(list);
        renderer.draw(assets, &list, picture);
        let width = picture.width() as usize;
        for (index, pixel) in picture.reset(list.view.resolution).iter_mut().enumerate() {
            let id = u32::from_le_bytes(*pixel) as usize;
            let surface = || renderer.surface_at(id, [index % width, index / width]);
            *pixel = match pass {
                _ if id == 0 => BLACK,
                Pass::Id => list.draws[id - 1].object.map_or(BLACK, |object| opaque(id_colour(object))),
                Pass::Depth => {
                    opaque([byte((depths.end - surface().depth) / (depths.end - depths.start)); 3])
                }
                Pass::Normal => opaque(normal_colour(surface().normal)),
            };
        }
        picture
    }
}

/// No two objects have the same, none has black, and neighbours' are far apart.
pub fn id_colour(object: ObjectId) -> [u8; 3] {
    let [_, red, green, blue] = (usize::from(object) as u32 + 1).wrapping_mul(0x9e_3779).to_be_bytes();
    [red, green, blue]
}

/// The depth of each pixel that shows an actor or a prop.
pub fn depths(assets: &Assets, list: &DrawList) -> Vec<f32> {
    surfaces(assets, list).into_iter().flatten().map(|surface| surface.depth).collect()
}

/// A normal map with the alpha of `colours`, which is the list's picture. An outline faces the viewer.
pub fn normal_map(assets: &Assets, list: &DrawList, colours: &Picture) -> Picture {
    let pixel = |(surface, &[.., alpha]): (Option<SurfacePoint>, &[u8; 4])| {
        let [red, green, blue] =
            normal_colour(surface.filter(|_| alpha > 0).map_or(Vec3::Z, |surface| surface.normal));
        [red, green, blue, alpha]
    };
    let bytes = surfaces(assets, list).into_iter().zip(colours.pixels()).flat_map(pixel);
    Picture::from_rgba(colours.width(), colours.height(), bytes.collect())
}

/// Row by row.
fn surfaces(assets: &Assets, list: &DrawList) -> Vec<Option<SurfacePoint>> {
    let mut renderer = Renderer::for_ids(IdKind::Surface, false);
    let mut ids = Picture::EMPTY;
    renderer.draw(assets, &solids_of(list), &mut ids);
    let width = ids.width() as usize;
    let surface = |(index, &pixel): (usize, &[u8; 4])| {
        let id = u32::from_le_bytes(pixel) as usize;
        (id != 0).then(|| renderer.surface_at(id, [index % width, index / width]))
    };
    ids.pixels().iter().enumerate().map(surface).collect()
}

/// The list with only the draws that count as hiding what is behind them, all made opaque.
fn solids_of(list: &DrawList) -> DrawList {
    let mut solids = list.clone();
    solids.draws.retain(|draw| {
        let material = &draw.material;
        draw.object.is_some()
            && material.opacity >= LEAST_OPACITY
            && matches!(material.blend, BlendMode::Normal | BlendMode::Alpha)
    });
    for draw in &mut solids.draws {
        (draw.material.opacity, draw.material.blend) = (1.0, BlendMode::Normal);
    }
    solids
}

fn normal_colour(normal: Vec3) -> [u8; 3] {
    (normal * 0.5 + 0.5).to_array().map(byte)
}

fn byte(share: f32) -> u8 {
    (share * 255.0 + 0.5) as u8
}

fn opaque([red, green, blue]: [u8; 3]) -> [u8; 4] {
    [red, green, blue, 255]
}
