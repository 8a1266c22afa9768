//! Tests points against a light's shadow maps. It is written once, for one point or for a register of them.

use super::lit::{dot, dot_uniform};
use crate::draw::{DrawList, LEAST_SHADOW_COSINE, ShadowMap};
use crate::render::cpu::depth_maps::{DEPTH_ROUNDING, DepthMaps};
use crate::render::cpu::simd::Real;

/// 1 where the sun reaches a point of camera space, and 0 where it does not. `cosine` is between the surface's normal and
/// the way to the sun, and `bias` is 1 or [`ShadowMap::SMOOTH_BIAS`].
#[inline(always)]
pub fn sun_visibility<R: Real>(
    list: &DrawList,
    texels: &DepthMaps,
    position: [R; 3],
    cosine: R,
    bias: f32,
) -> R {
    let one = cosine.splat(1.0);
    let mut visible = one;
    for (index, map) in list.shadow_maps.iter().enumerate() {
        let Some(far) = map.view.far else { break };
        let too_near = position[2] + map.depths.start;
        let too_far = position[2] * -1.0 + -map.depths.end;
        if too_near.is_either_positive(too_far) {
            continue;
        }
        let [x, y, z] = in_light_space(map, position);
        let (focal, centre) = (map.view.focal.x, map.view.centre());
        let at = [x * focal + centre.x, y * -focal + centre.y];
        let Some(nearest) = texels.look_up(index, at, [too_near, too_far]) else { continue };
        let slant = (one / cosine).clamp_to(1.0 / LEAST_SHADOW_COSINE) * bias;
        let raised = z + (pixel_bias(list, position) + 1.0 / focal) * slant + far * (1.0 + DEPTH_ROUNDING);
        visible = visible * (one - nearest.exceeds(raised.clamp_to(f32::MAX)));
    }
    visible
}

/// The same for the lamp at this index in the list. `normal` is a unit vector, and `distance` is from the lamp.
#[inline(always)]
pub fn lamp_visibility<R: Real>(
    list: &DrawList,
    texels: &DepthMaps,
    lamp: usize,
    [position, normal]: [[R; 3]; 2],
    distance: R,
    bias: f32,
) -> R {
    let one = distance.splat(1.0);
    let mut visible = one;
    let Some(first) = list.shadow_maps.iter().position(|map| map.lamp == Some(lamp)) else { return one };
    // Along the normal, and not toward the lamp, which would take the foot of a thin wall to its other side.
    let raise = (pixel_bias(list, position) + distance * (1.0 / list.shadow_maps[first].view.focal.x)) * bias;
    let raised =
        [position[0] + normal[0] * raise, position[1] + normal[1] * raise, position[2] + normal[2] * raise];
    for (index, map) in list.shadow_maps.iter().enumerate().skip(first) {
        if map.lamp != Some(lamp) {
            break;
        }
        let [x, y, z] = in_light_space(map, raised);
        if z.is_positive() {
            continue;
        }
        let scale = one.splat(-map.view.focal.x) / z;
        let at = [x * scale + map.view.centre().x, y * scale * -1.0 + map.view.centre().y];
        let Some(nearest) = texels.look_up(index, at, [z, z]) else { continue };
        visible = visible * (one - (nearest * z * -1.0).exceeds(one));
    }
    visible
}

#[inline(always)]
fn in_light_space<R: Real>(ShadowMap { camera_to_light, .. }: &ShadowMap, position: [R; 3]) -> [R; 3] {
    [
        dot_uniform(position, camera_to_light.matrix3.row(0)) + camera_to_light.translation.x,
        dot_uniform(position, camera_to_light.matrix3.row(1)) + camera_to_light.translation.y,
        dot_uniform(position, camera_to_light.matrix3.row(2)) + camera_to_light.translation.z,
    ]
}

/// The length of [`ShadowMap::PIXEL_BIAS`] at a point.
#[inline(always)]
fn pixel_bias<R: Real>(list: &DrawList, [_, _, z]: [R; 3]) -> R {
    let depth = if list.view.far.is_some() { z.splat(1.0) } else { z * -1.0 };
    depth * (ShadowMap::PIXEL_BIAS / list.view.focal.y)
}

/// A triangle that reaches behind the camera magnifies the snapping of its far corners, so its points may slide many pixels
/// from where they belong, and its shadows would swim. This slides such a point back along its surface, to the pixel's
/// `centre`, which is measured from the picture's top left.
#[inline(always)]
pub fn unsnapped<R: Real>(list: &DrawList, position: [R; 3], normal: [R; 3], centre: [R; 2]) -> [R; 3] {
    let view = &list.view;
    if !view.vertex_snap || view.far.is_some() {
        return position;
    }
    let ray = view_ray(list, centre);
    let depth = position[2] * -1.0;
    let slip = [(position[0] - ray[0] * depth) * view.focal.x, (position[1] - ray[1] * depth) * view.focal.y];
    let has_slipped = (slip[0] * slip[0] + slip[1] * slip[1])
        .exceeds(depth * depth * (ShadowMap::PIXEL_BIAS * ShadowMap::PIXEL_BIAS));
    // Near the horizon, the ray may all but miss the surface.
    let true_depth = depth * (dot(normal, position) / (dot(normal, ray) * depth)).clamp_to(4.0);
    let mut moved = position;
    for (moved, ray) in moved.iter_mut().zip(ray) {
        *moved = *moved + (ray * true_depth - *moved) * has_slipped;
    }
    moved
}

/// The point at a depth of one that a view with perspective shows at `centre`.
#[inline(always)]
fn view_ray<R: Real>(list: &DrawList, [x, y]: [R; 2]) -> [R; 3] {
    let (middle, focal) = (list.view.centre(), list.view.focal);
    [(x + -middle.x) * (1.0 / focal.x), (y + -middle.y) * (-1.0 / focal.y), x.splat(-1.0)]
}
