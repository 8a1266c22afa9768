//! A narrow spot light has one map. Any other lamp has one for each side of a cube that is square to the world.

use glam::{DAffine3, DVec3, Vec2};

use super::{Setting, looking_from, turned};
use crate::base::math::Bounds;
use crate::base::picture::Size;
use crate::draw::{Casting, Lamp, ShadowMap, View};

/// A cone is narrow if the cosine of half its angle is above this.
const NARROW_COSINE: f32 = 0.55;
/// A map's side, as a multiple of the square root of the picture's area.
const SIDE: f64 = 1.4;
const LEAST_SIDE: f64 = 128.0;
/// In metres, and as a share of the lamp's range. What is nearer to it than both casts no shadow.
const NEAR: f64 = 0.02;
const NEAR_SHARE: f64 = 0.005;
const CUBE_SIDES: [DVec3; 6] = [DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y, DVec3::Z, DVec3::NEG_Z];

/// `index` is the lamp's in the list. A map that would be empty is left out.
pub fn maps(setting: &Setting, index: usize, lamp: &Lamp) -> Vec<ShadowMap> {
    let range = 1.0 / f64::from(lamp.inverse_range);
    if !reaches_view(&setting.list.view, lamp.position.as_dvec3(), range) {
        return Vec::new();
    }
    let position = setting.camera_to_world * lamp.position.as_dvec3();
    let mut in_range = Vec::new();
    for placed in setting.casters(|height| position.y > height) {
        let bounds = Bounds { min: placed.bounds.min - position, max: placed.bounds.max - position };
        if DVec3::ZERO.clamp(bounds.min, bounds.max).length() < range {
            in_range.push((placed.draw, bounds));
        }
    }

    let side =
        (SIDE * setting.detail * (setting.list.view.resolution.area() as f64).sqrt()).max(LEAST_SIDE).round();
    let axis = [setting.camera_to_world * lamp.direction.as_dvec3()];
    let (directions, slope) = if lamp.cone_cosine > NARROW_COSINE {
        let cosine = f64::from(lamp.cone_cosine);
        (&axis[..], ((1.0 - cosine * cosine).sqrt() / cosine).max(1e-3))
    } else {
        (&CUBE_SIDES[..], 1.0)
    };
    // Neighbours overlap by a texel, so that rounding leaves no gap.
    let slope = slope * side / (side - 2.0);
    let map_along = |&direction: &DVec3| {
        let world_to_light = looking_from(-direction);
        let is_in_view = |bounds: Bounds| {
            let Bounds { min, max } = turned(bounds, world_to_light);
            min.z < 0.0 && min.truncate().max(-max.truncate()).max_element() <= -min.z * slope
        };
        let casters = in_range.iter().filter(|&&(_, bounds)| is_in_view(bounds));
        let casters: Vec<_> = casters.map(|(draw, _)| setting.caster(draw, Casting::BothSides)).collect();
        let rotation = world_to_light * setting.camera_to_world;
        (!casters.is_empty()).then(|| ShadowMap {
            lamp: Some(index),
            camera_to_light: DAffine3::from_mat3_translation(rotation, world_to_light * -position)
                .as_affine3(),
            view: View {
                resolution: Size { width: side as u32, height: side as u32 },
                focal: Vec2::splat((side / 2.0 / slope) as f32),
                near: NEAR.min(NEAR_SHARE * range) as f32,
                far: None,
                ..setting.plain_view()
            },
            depths: 0.0..f32::MAX,
            casters,
        })
    };
    directions.iter().filter_map(map_along).collect()
}

/// Whether a sphere in camera space may be in view.
fn reaches_view(view: &View, centre: DVec3, radius: f64) -> bool {
    let half_size = (view.centre() / view.focal).as_dvec2();
    let seen = half_size * if view.far.is_some() { 1.0 } else { radius - centre.z };
    centre.z < radius && (centre.truncate().abs() - radius).cmplt(seen).all()
}
