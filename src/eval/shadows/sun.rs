//! The sun's maps are cascades: each serves a slice of the view's depth, with texels of about a pixel there.
//!
//! A cascade's texels have one of a few fixed sizes, and lie on a grid that is fixed in the world. So when only the camera
//! moves, the edge of a shadow stays on the same texels, and does not crawl.

use std::ops::Range;

use glam::{DAffine3, DMat3, DVec2, DVec3, Vec2};

use super::{Placed, Setting, looking_from, turned};
use crate::base::math::Bounds;
use crate::base::picture::Size;
use crate::draw::{Draw, ShadowMap, View};

/// Each cascade's texels are this many times as wide as those of the one before.
const GROWTH: f64 = 2.0;
/// The width of a texel at the far end of its cascade, in pixels.
const FINEST: f64 = 1.0;
const MAX_CASCADES: usize = 10;
/// In metres. However far away the camera looks, shadows are sharp from this depth on.
const NEAREST_SHARP: f64 = 1.5;
/// In texels. A cascade that would be larger takes coarser ones.
const MAX_SIDE: f64 = 2048.0;
/// In texels, for the points that snapping moves out of a slice.
const MARGIN: f64 = 3.0;

struct Sun<'a> {
    setting: &'a Setting<'a>,
    /// Its +Z points at the sun.
    camera_to_sun: DMat3,
    /// Where the camera is along those axes, from the world's origin.
    camera: DVec3,
    /// Around all that is lit or casts shadows, along the world's axes, from the camera.
    everything: Bounds,
    casters: Vec<Caster<'a>>,
}

struct Caster<'a> {
    draw: &'a Draw,
    /// Along the sun's axes, from the camera.
    bounds: Bounds,
    /// From the camera.
    nearest_depth: f64,
    /// The depths, from the camera, at which its shadow can fall.
    shaded_depths: Range<f64>,
}

/// `direction` points at the sun, and `camera` is in world space.
pub fn cascades<'a>(setting: &'a Setting<'a>, direction: DVec3, camera: DVec3, focus: f64) -> Vec<ShadowMap> {
    let Some(everything) = setting.placed.iter().map(|placed| placed.bounds).reduce(Bounds::union) else {
        return Vec::new();
    };
    let world_to_sun = looking_from(direction);
    let depths = |placed: &Placed| {
        let bounds = turned(placed.bounds, setting.camera_to_world.transpose());
        -bounds.max.z..-bounds.min.z
    };
    let caster = |placed: &Placed<'a>| {
        // A shadow ends at the lowest thing that it could fall on.
        let drop =
            if direction.y > 0.0 { (placed.bounds.max.y - everything.min.y) / direction.y } else { f64::MAX };
        let shift =
            drop.min(everything.max.distance(everything.min)) * direction.dot(setting.camera_to_world.z_axis);
        let Range { start, end } = depths(placed);
        Caster {
            draw: placed.draw,
            bounds: turned(placed.bounds, world_to_sun),
            nearest_depth: start,
            shaded_depths: start + shift.min(0.0)..end + shift.max(0.0),
        }
    };
    let sun = Sun {
        setting,
        camera_to_sun: world_to_sun * setting.camera_to_world,
        camera: world_to_sun * camera,
        everything,
        casters: setting.casters(|_| direction.y > 0.0).map(caster).collect(),
    };
    let list = setting.list;
    let near = f64::from(list.view.near);
    let furthest = setting.placed.iter().map(|placed| depths(placed).end).fold(near, f64::max);
    let far = list.lighting.fog.map_or(furthest, |fog| furthest.min(fog.end.into()));
    let focal = f64::from(list.view.focal.y) * setting.detail;
    if !(focal.is_normal() && focus.is_finite()) {
        return Vec::new();
    }
    if list.view.far.is_some() {
        return Vec::from_iter(sun.cascade(near..far, FINEST / focal));
    }

    // How near to the camera a level reaches says nothing of how near its shadows are seen.
    let in_front = sun.casters.iter().map(|caster| caster.nearest_depth).filter(|&depth| depth > 0.0);
    let nearest = in_front.fold(focus / 2.0, f64::min).max((focus / 3.0).min(NEAREST_SHARP)).max(near);
    let mut texel = 1.0;
    while texel * focal / FINEST > GROWTH * nearest {
        texel /= GROWTH;
    }
    while texel * focal / FINEST <= nearest {
        texel *= GROWTH;
    }
    let mut maps = Vec::new();
    let mut start = near;
    for _ in 0..MAX_CASCADES {
        let end = far.min(texel * focal / FINEST);
        if end > start {
            maps.extend(sun.cascade(start..end, texel));
        }
        start = end;
        texel *= GROWTH;
    }
    maps
}

impl Sun<'_> {
    /// `None` if nothing can shade the points at these depths. `texel` is in metres.
    fn cascade(&self, depths: Range<f64>, mut texel: f64) -> Option<ShadowMap> {
        let reach = MARGIN * texel;
        let slice = self.slice(&depths, reach)?;
        let up_to_the_sun = Bounds { max: slice.max.with_z(f64::INFINITY), ..slice };
        let shades_slice = |caster: &&Caster| {
            caster.shaded_depths.start - reach < depths.end
                && caster.shaded_depths.end + reach > depths.start
                && caster.bounds.overlaps(up_to_the_sun)
        };
        let casters: Vec<_> = self.casters.iter().filter(shades_slice).collect();
        let all = casters.iter().map(|caster| caster.bounds).reduce(Bounds::union)?;
        let min = (all.min.max(slice.min) + self.camera).truncate();
        let max = (all.max.min(slice.max) + self.camera).truncate();
        while (max - min).max_element() / texel > MAX_SIDE - 2.0 {
            texel *= GROWTH;
        }
        let first = (min / texel).floor();
        let size = ((max / texel).ceil() - first).clamp(DVec2::ONE, DVec2::splat(MAX_SIDE));
        let middle = (first + size / 2.0) * texel;
        // The margin keeps every caster between the near and far planes, however its depth is rounded.
        let margin = texel + 1e-4 * (all.max.z.abs() + all.min.z.abs());
        let translation = (self.camera.truncate() - middle).extend(-all.max.z - 2.0 * margin);
        Some(ShadowMap {
            lamp: None,
            camera_to_light: DAffine3::from_mat3_translation(self.camera_to_sun, translation).as_affine3(),
            view: View {
                resolution: Size { width: size.x as u32, height: size.y as u32 },
                focal: Vec2::splat((1.0 / texel) as f32),
                near: margin as f32,
                far: Some((all.max.z - all.min.z + 3.0 * margin) as f32),
                ..self.setting.plain_view()
            },
            depths: depths.start as f32..depths.end as f32,
            casters: casters
                .iter()
                .map(|caster| self.setting.caster(caster.draw, caster.draw.casting))
                .collect(),
        })
    }

    /// A box around the things that the camera sees between two depths, along the sun's axes.
    fn slice(&self, depths: &Range<f64>, margin: f64) -> Option<Bounds> {
        let view = &self.setting.list.view;
        let half_size = (view.centre() / view.focal).as_dvec2();
        let corners_at = |depth: f64| {
            let corner = (half_size * if view.far.is_some() { 1.0 } else { depth }).extend(-depth);
            Bounds { min: corner * DVec3::new(-1.0, -1.0, 1.0), max: corner }.corners()
        };
        let around_corners = |rotation: DMat3| {
            let corners = corners_at(depths.start).chain(corners_at(depths.end));
            Bounds::around(corners.map(|corner| rotation * corner))
        };
        let padded = |bounds: Bounds| Bounds { min: bounds.min - margin, max: bounds.max + margin };
        let camera_to_world = self.setting.camera_to_world;
        let occupied = common(padded(around_corners(camera_to_world)?), padded(self.everything))?;
        let occupied = turned(occupied, self.camera_to_sun * camera_to_world.transpose());
        common(padded(around_corners(self.camera_to_sun)?), occupied)
    }
}

fn common(a: Bounds, b: Bounds) -> Option<Bounds> {
    a.overlaps(b).then(|| Bounds { min: a.min.max(b.min), max: a.max.min(b.max) })
}
