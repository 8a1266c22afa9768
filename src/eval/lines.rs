//! Turns lines and points to the camera, so that a renderer sees only faces.

use glam::{DAffine3, DVec2, DVec3, Vec3};

use crate::base::math::inverse;
use crate::draw::View;
use crate::scene::Lines;

/// Four corners for each, in model space.
pub fn corners(strokes: &Lines, model_to_camera: DAffine3, view: View) -> impl Iterator<Item = Vec3> {
    let to_model = inverse(model_to_camera).unwrap_or_default();
    let (near, thickness) =
        (-1.01 * f64::from(view.near), strokes.thickness * model_to_camera.matrix3.y_axis.length());
    let depth = move |point: DVec3| view.far.map_or(-point.z, |_| 1.0);
    // A hair over a pixel, so that it always holds a pixel's centre.
    let half = move |point: DVec3, wanted: f64| {
        (1.002 * depth(point) / view.focal.as_dvec2()).max(DVec2::splat(wanted)) / 2.0
    };
    let of_stroke = move |ends: &[DVec3; 2]| {
        let [a, b] = ends.map(|end| model_to_camera.transform_point3(end));
        if a.z > near && b.z > near {
            return [a; 4];
        } else if strokes.are_points {
            return [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
                .map(|corner| a + (half(a, thickness) * DVec2::from(corner)).extend(0.0));
        }
        let clipped = |own: DVec3, other: DVec3| {
            if own.z > near { own.lerp(other, (own.z - near) / (own.z - other.z)) } else { own }
        };
        let (a, b) = (clipped(a, b), clipped(b, a));
        // Widened along the picture's own rows or columns, it keeps one pixel in each even when it is snapped.
        let way = (b.truncate() / depth(b) - a.truncate() / depth(a)).normalize_or(DVec2::X).abs();
        let axis = if way.x > way.y { DVec2::Y } else { DVec2::X };
        let [wide_a, wide_b] =
            [a, b].map(|end| (half(end, thickness / way.max_element()) * axis).extend(0.0));
        [a - wide_a, a + wide_a, b + wide_b, b - wide_b]
    };
    strokes.ends.iter().flat_map(of_stroke).map(move |corner| to_model.transform_point3(corner).as_vec3())
}
