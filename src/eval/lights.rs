//! Lamps and blob shadows at a moment, in camera space.

use glam::{DAffine3, DVec3};

use super::Frame;
use crate::base::math::{Bounds, noise};
use crate::draw::{Lamp, Shadow};
use crate::scene::{Light, Target};

/// A spot light is at full strength inside this share of its angle.
const HOT_SPOT: f64 = 0.6;

impl Frame<'_> {
    /// From the space that the light's points are in to world space. `None` if those are the same.
    pub fn light_parent_to_world(&self, light: &Light) -> Option<DAffine3> {
        self.carried_to_world(light.holder.as_ref()?)
    }
}

/// `None` if it gives no light. `seed` tells its flicker from the others'.
pub fn lamp(light: &Light, seed: u64, frame: &Frame, world_to_camera: DAffine3) -> Option<Lamp> {
    let t = frame.time();
    let flicker = 0.5 + 0.3 * noise(9.0 * t, 1000 + seed) + 0.2 * noise(23.0 * t, 2000 + seed);
    let holder = light.holder.as_ref().and_then(|holders| holders.at(t)?.object());
    let opacity = holder.map_or(1.0, |holder| frame.keyed_opacity(holder));
    let intensity = light.intensity.sample(t) * (1.0 - light.flicker * flicker) * opacity;
    if intensity <= 0.0 || holder.is_some_and(|holder| !frame.is_visible(holder)) {
        return None;
    }
    let parent_to_world = frame.light_parent_to_world(light).unwrap_or(DAffine3::IDENTITY);
    let position = parent_to_world.transform_point3(light.position.sample(t));
    let point_light = Lamp {
        position: world_to_camera.transform_point3(position).as_vec3(),
        inverse_range: (1.0 / light.range.sample(t).max(1e-9)) as f32,
        direction: world_to_camera.transform_vector3(DVec3::Z).as_vec3(),
        cone_cosine: -2.0,
        colour: (light.colour.sample(t).max(DVec3::ZERO) * intensity).as_vec3(),
        cone_sharpness: 1.0,
        casts_shadows: light.casts_shadows,
    };
    let Some(cone) = &light.cone else { return Some(point_light) };

    let ahead = parent_to_world.transform_vector3(light.ahead());
    let target = cone.look.sample_with(t, |&target| match target {
        Target::Point(point) => parent_to_world.transform_point3(point),
        _ => frame.locate(target).unwrap_or(position + ahead),
    });
    let direction = (target - position).normalize_or(DVec3::NEG_Y);
    // An ease may overshoot.
    let angle = cone.angle.sample(t).clamp(f64::MIN_POSITIVE, 180.0);
    let [edge, hot_spot] = [1.0, HOT_SPOT].map(|share| libm::cos(share * angle.to_radians() / 2.0));
    Some(Lamp {
        direction: world_to_camera.transform_vector3(direction).as_vec3(),
        cone_cosine: edge as f32,
        cone_sharpness: (1.0 / (hot_spot - edge).max(1e-6)) as f32,
        ..point_light
    })
}

/// The shadow under the middle of a posed body. `bounds` and `radius` are in model space.
pub fn shadow(
    bounds: Bounds,
    radius: f64,
    model_to_world: DAffine3,
    world_to_camera: DAffine3,
) -> Option<Shadow> {
    let in_world = Bounds::around(bounds.corners().map(|corner| model_to_world.transform_point3(corner)))?;
    let axes = model_to_world.matrix3;
    let radius = radius * axes.x_axis.length().midpoint(axes.z_axis.length());
    let centre = world_to_camera.transform_point3(in_world.centre().with_y(in_world.min.y)).as_vec3();
    (radius > 1e-9).then_some(Shadow { centre, inverse_radius: (1.0 / radius) as f32 })
}
