//! Lamps and shadows at a moment, in camera space.

use glam::{DAffine3, DVec3};

use crate::base::math::{Bounds, noise};
use crate::draw::{Lamp, Shadow};
use crate::scene::{Light, Target, Troupe};

/// A spot light is at full strength inside this share of its angle.
const HOT_SPOT: f64 = 0.6;

/// `None` if it gives no light. `seed` tells its flicker from the others'.
pub fn lamp(light: &Light, seed: u64, troupe: Troupe, t: f64, to_camera: DAffine3) -> Option<Lamp> {
    let waver = 0.5 + 0.3 * noise(9.0 * t, 1000 + seed) + 0.2 * noise(23.0 * t, 2000 + seed);
    let intensity = light.intensity.sample(t) * (1.0 - light.flicker * waver);
    if intensity <= 0.0
        || light.holder.and_then(Target::object).is_some_and(|holder| !troupe.is_visible(holder, t))
    {
        return None;
    }
    let frame = light.holder.map_or(DAffine3::IDENTITY, |holder| troupe.frame(holder, t));
    let position = frame.transform_point3(light.position.sample(t));
    let (direction, edge, sharpness) = light.spot.as_ref().map_or((DVec3::Z, -2.0, 1.0), |(look, angle)| {
        let ahead = light.holder.map_or(DVec3::NEG_Y, |_| frame.matrix3.z_axis);
        let target = look.sample_with(t, |&target| match target {
            Target::Point(point) => frame.transform_point3(point),
            _ => troupe.locate(target, t).unwrap_or(position + ahead),
        });
        let [edge, hot] = [1.0, HOT_SPOT].map(|share| libm::cos(share * angle.sample(t).to_radians() / 2.0));
        ((target - position).normalize_or(DVec3::NEG_Y), edge, 1.0 / (hot - edge).max(1e-6))
    });
    Some(Lamp {
        position: to_camera.transform_point3(position).as_vec3(),
        inverse_range: (1.0 / light.range.sample(t).max(1e-9)) as f32,
        direction: to_camera.transform_vector3(direction).as_vec3(),
        edge: edge as f32,
        colour: (light.colour.sample(t) * intensity).as_vec3(),
        sharpness: sharpness as f32,
    })
}

/// Under the middle of a posed body with these bounds. `radius` is in model space too.
pub fn shadow(bounds: Bounds, radius: f64, placement: DAffine3, to_camera: DAffine3) -> Option<Shadow> {
    let world = Bounds::around(bounds.corners().map(|corner| placement.transform_point3(corner)))?;
    let radius = radius * placement.matrix3.x_axis.length().midpoint(placement.matrix3.z_axis.length());
    let centre = to_camera.transform_point3(world.centre().with_y(world.min.y)).as_vec3();
    (radius > 1e-9).then_some(Shadow { centre, inverse_radius: (1.0 / radius) as f32 })
}
