//! Chooses a frame's shadow maps: where each looks, how fine it is, and what it draws.

mod lamp;
mod sun;

use glam::{DAffine3, DMat3, DVec3, Vec3};

use crate::base::math::Bounds;
use crate::draw::{Assets, Casting, Draw, DrawList, View};

/// A larger picture has maps as fine as one of this many pixels does.
const MAX_PIXELS: f64 = 960.0 * 540.0;
/// Things may reach this far under the ground, in metres and as a share of its width, and be left unshaded by it there.
const SUNK_DEPTH: f64 = 0.35;
const SUNK_SHARE: f64 = 0.05;

/// A draw that is lit or casts shadows.
struct Placed<'a> {
    draw: &'a Draw,
    /// Along the world's axes, from the camera.
    bounds: Bounds,
    /// It is part of the ground, which shades nothing from above. Leaving it out saves most of the texels of most scenes.
    is_ground: bool,
}

/// What the maps are chosen from.
struct Setting<'a> {
    assets: &'a Assets,
    list: &'a DrawList,
    placed: Vec<Placed<'a>>,
    /// The rotation alone.
    camera_to_world: DMat3,
    /// From the picture's pixels to those that the maps are to suit.
    detail: f64,
}

/// `sun` points at the sun in world space, if it casts shadows. `focus` is the distance of what the camera looks at.
pub fn add_maps(
    list: &mut DrawList,
    assets: &Assets,
    sun: Option<DVec3>,
    world_to_camera: DAffine3,
    focus: f64,
) {
    let camera_to_world = world_to_camera.matrix3.transpose();
    let setting = Setting {
        assets,
        list,
        placed: place_draws(list, assets, camera_to_world),
        camera_to_world,
        detail: (MAX_PIXELS / list.view.resolution.area() as f64).sqrt().min(1.0),
    };
    let mut maps = Vec::new();
    if let Some(sun) = sun.and_then(DVec3::try_normalize) {
        maps = sun::cascades(&setting, sun, camera_to_world * -world_to_camera.translation, focus);
    }
    for (index, lamp) in list.lamps.iter().enumerate().filter(|(_, lamp)| lamp.casts_shadows) {
        maps.extend(lamp::maps(&setting, index, lamp));
    }
    list.shadow_maps = maps;
}

impl<'a> Setting<'a> {
    /// Those of a light. `is_above` says whether that is above a height, which is measured from the camera.
    fn casters(&self, is_above: impl Fn(f64) -> bool) -> impl Iterator<Item = &Placed<'a>> {
        let casts = move |placed: &&Placed| {
            placed.draw.casting != Casting::None && !(placed.is_ground && is_above(placed.bounds.max.y))
        };
        self.placed.iter().filter(casts)
    }

    /// The draw as a shadow map has it.
    fn caster(&self, draw: &Draw, casting: Casting) -> Draw {
        let mut caster = Draw { casting, ..draw.clone() };
        caster.texture.take_if(|texture| !self.assets.textures[*texture].has_holes);
        caster
    }

    /// What the view of every map starts from.
    fn plain_view(&self) -> View {
        View { vertex_snap: false, affine: false, ..self.list.view }
    }
}

fn place_draws<'a>(list: &'a DrawList, assets: &Assets, camera_to_world: DMat3) -> Vec<Placed<'a>> {
    let place = |draw: &'a Draw| {
        let bounds = bounds_of(draw, list, assets, camera_to_world)?;
        Some(Placed { draw, bounds, is_ground: false })
    };
    let draws = list.draws.iter().filter(|draw| draw.material.lit || draw.casting != Casting::None);
    let mut placed: Vec<_> = draws.filter_map(place).collect();

    let is_level = |draw: &Draw| {
        let matrix = camera_to_world * list.matrices[draw.matrices.start].matrix3.as_dmat3();
        let [x, y, z] = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|axis| axis.normalize_or_zero().y);
        assets.meshes[draw.mesh].is_flat_topped
            && draw.matrices.len() == 1
            && draw.morphed_start.is_none()
            && x.abs().max(z.abs()) < 1e-5
            && y > 0.0
    };
    let level = placed.iter().map(|placed| placed.bounds.max.y).fold(f64::INFINITY, f64::min);
    let lies_lowest =
        |placed: &Placed| placed.bounds.max.y < level + 1e-4 * (1.0 + level.abs()) && is_level(placed.draw);
    let ground =
        placed.iter().filter(|placed| lies_lowest(placed)).map(|placed| placed.bounds).reduce(Bounds::union);
    if let Some(size) = ground.map(|ground| ground.max - ground.min) {
        let lowest = level - SUNK_DEPTH.min(SUNK_SHARE * size.x.min(size.z));
        if placed.iter().all(|placed| placed.bounds.min.y >= lowest || lies_lowest(placed)) {
            for placed in &mut placed {
                placed.is_ground = lies_lowest(placed);
            }
        }
    }
    placed
}

/// Along the world's axes, from the camera. `None` for an empty mesh, or one too large for numbers.
fn bounds_of(draw: &Draw, list: &DrawList, assets: &Assets, camera_to_world: DMat3) -> Option<Bounds> {
    let mesh = &assets.meshes[draw.mesh];
    let mut morph_reach = Vec3::ZERO;
    if draw.morphed_start.is_some() {
        let morphed = mesh.positions_in(&list.morphed_positions, draw.morphed_start);
        for vertex in 0..mesh.vertex_count() {
            morph_reach = morph_reach.max((morphed.at(vertex) - mesh.rest_positions().at(vertex)).abs());
        }
    }
    let boxes = mesh.bone_bounds.iter().map(|bone| {
        let to_camera = list.matrices[draw.matrices.start + bone.bone];
        let centre = camera_to_world * to_camera.as_daffine3().transform_point3(bone.bounds.centre());
        let half_size = (bone.bounds.max - bone.bounds.min) / 2.0 + morph_reach.as_dvec3();
        let reach = (camera_to_world * to_camera.matrix3.as_dmat3()).abs() * half_size;
        Bounds { min: centre - reach, max: centre + reach }
    });
    boxes.reduce(Bounds::union).filter(|bounds| (bounds.max - bounds.min).is_finite())
}

fn turned(bounds: Bounds, rotation: DMat3) -> Bounds {
    bounds.transformed(DAffine3::from_mat3(rotation))
}

/// From the world's axes to those of a view whose +Z is `back`, a unit vector.
fn looking_from(back: DVec3) -> DMat3 {
    let right = DVec3::Y.cross(back).normalize_or(DVec3::X);
    DMat3::from_cols(right, back.cross(right), back).transpose()
}
