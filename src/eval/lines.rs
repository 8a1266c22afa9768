//! Turns lines and points to the camera, so that a renderer sees only faces.

use glam::{DAffine3, DVec2, DVec3, Vec3};

use crate::base::math::inverse;
use crate::draw::View;
use crate::scene::Lines;

/// Four corners for each line or point, in model space.
pub fn corners(lines: &Lines, model_to_camera: DAffine3, view: View) -> impl Iterator<Item = Vec3> {
    let camera_to_model = inverse(model_to_camera).unwrap_or_default();
    let quads = QuadBuilder {
        view,
        near_z: -1.01 * f64::from(view.near),
        thickness: lines.thickness * model_to_camera.matrix3.y_axis.length(),
    };
    let quad = move |ends: &[DVec3; 2]| {
        let [a, b] = ends.map(|end| model_to_camera.transform_point3(end));
        if a.z > quads.near_z && b.z > quads.near_z {
            [a; 4]
        } else if lines.are_points {
            quads.point(a)
        } else {
            quads.line(quads.clip(a, b), quads.clip(b, a))
        }
    };
    lines.ends.iter().flat_map(quad).map(move |corner| camera_to_model.transform_point3(corner).as_vec3())
}

/// Everything here is in camera space.
#[derive(Clone, Copy)]
struct QuadBuilder {
    view: View,
    /// Just beyond the near plane.
    near_z: f64,
    thickness: f64,
}

impl QuadBuilder {
    /// What perspective divides by.
    fn depth(self, point: DVec3) -> f64 {
        if self.view.far.is_some() { 1.0 } else { -point.z }
    }

    /// Half of `width`, or of a hair over a pixel if that is more, so that the quad always holds a pixel's centre.
    fn half_size(self, point: DVec3, width: f64) -> DVec2 {
        (1.002 * self.depth(point) / self.view.focal.as_dvec2()).max(DVec2::splat(width)) / 2.0
    }

    /// `end`, moved toward `other` until it is beyond the near plane.
    fn clip(self, end: DVec3, other: DVec3) -> DVec3 {
        if end.z > self.near_z { end.lerp(other, (end.z - self.near_z) / (end.z - other.z)) } else { end }
    }

    fn point(self, centre: DVec3) -> [DVec3; 4] {
        [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
            .map(|corner| centre + (self.half_size(centre, self.thickness) * DVec2::from(corner)).extend(0.0))
    }

    /// Widened along the picture's rows or columns, a line keeps one pixel in each even when it is snapped.
    fn line(self, a: DVec3, b: DVec3) -> [DVec3; 4] {
        let slope =
            (b.truncate() / self.depth(b) - a.truncate() / self.depth(a)).normalize_or(DVec2::X).abs();
        let axis = if slope.x > slope.y { DVec2::Y } else { DVec2::X };
        let [across_a, across_b] =
            [a, b].map(|end| (self.half_size(end, self.thickness / slope.max_element()) * axis).extend(0.0));
        [a - across_a, a + across_a, b + across_b, b - across_b]
    }
}
