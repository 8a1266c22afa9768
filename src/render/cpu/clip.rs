//! Triangles that cross the near plane or leave the guard band.
//!
//! Only the outline is clipped. The attribute planes come from the whole triangle in homogeneous coordinates
//! (Olano and Greer, "Triangle Scan Conversion using 2D Homogeneous Coordinates", 1997), so the pieces share
//! them and a texture shows no seam.

use glam::{DVec3, DVec4, IVec2, Vec3};

use super::batch::{Batch, Outline, Plane, Triangle};
use super::setup::{Corner, GUARD_BAND, PIXEL, Setup, doubled_area, grid};
use crate::draw::View;

/// Each of the five planes adds at most one corner to a convex outline. The rest is room for rounding.
const MOST_CORNERS: usize = 16;

/// Pixel position times w; w, which is the depth or else 1; and the depth.
fn homogeneous(camera: Vec3, view: &View) -> DVec4 {
    let depth = f64::from(-camera.z);
    let w = if view.far.is_some() { 1.0 } else { depth };
    if -camera.z >= view.near {
        let (steps, _) = grid(view);
        let on_grid = (Corner::unrounded(camera, view) * steps + 0.5).map(f32::floor) / steps;
        return (on_grid.as_dvec2() * w).extend(w).extend(depth);
    }
    let offset = camera.with_y(-camera.y).truncate().as_dvec2() * view.focal.as_dvec2();
    (offset + view.centre().as_dvec2() * w).extend(w).extend(depth)
}

#[derive(Clone, Copy)]
struct Polygon {
    corners: [DVec4; MOST_CORNERS],
    count: usize,
}

impl Polygon {
    const EMPTY: Self = Self { corners: [DVec4::ZERO; MOST_CORNERS], count: 0 };

    fn push(&mut self, corner: DVec4) {
        if let Some(slot) = self.corners.get_mut(self.count) {
            *slot = corner;
            self.count += 1;
        }
    }

    /// Keeps the part where `distance` is not negative (Sutherland and Hodgman).
    fn cut(&mut self, distance: impl Fn(DVec4) -> f64) {
        if self.corners[..self.count].iter().all(|&corner| distance(corner) >= 0.0) {
            return;
        }
        let mut kept = Self::EMPTY;
        for i in 0..self.count {
            let (a, b) = (self.corners[i], self.corners[(i + 1) % self.count]);
            let a_inside = distance(a) >= 0.0;
            if a_inside {
                kept.push(a);
            }
            if a_inside != (distance(b) >= 0.0) {
                // Always from the inside, so that the two triangles on an edge get the same point.
                let (inside, outside) = if a_inside { (a, b) } else { (b, a) };
                let share = distance(inside) / (distance(inside) - distance(outside));
                kept.push(inside + (outside - inside) * share);
            }
        }
        *self = kept;
    }
}

/// Appends the visible pieces of the mesh's `source`th triangle, which has these corners, to `out`.
pub fn set_up(setup: &Setup, camera: [Vec3; 3], source: usize, out: &mut Batch) {
    let corners = camera.map(|corner| homogeneous(corner, setup.view));
    let [a, b, c] = corners.map(DVec4::truncate);
    let cofactors = [b.cross(c), c.cross(a), a.cross(b)];
    let determinant = a.dot(cofactors[0]);
    let sign = if determinant > 0.0 { 1 } else { -1 };
    if !determinant.is_normal() || !setup.shows(sign) {
        return;
    }

    let mut polygon = Polygon::EMPTY;
    corners.into_iter().for_each(|corner| polygon.push(corner));
    let (near, band) = (f64::from(setup.view.near), f64::from(GUARD_BAND));
    polygon.cut(|p| p.w - near);
    for side in [DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y] {
        polygon.cut(|p| band * p.z - side.dot(p.truncate()));
    }
    let on_screen = |corner: usize| -> IVec2 {
        let at = polygon.corners[corner].truncate().truncate() / polygon.corners[corner].z;
        let limit = IVec2::splat(GUARD_BAND as i32 * PIXEL);
        (at * f64::from(PIXEL) + 0.5).floor().as_ivec2().clamp(-limit, limit)
    };

    let (origin, size) = (setup.view.centre(), (2.0 * setup.view.centre()).as_ivec2() * PIXEL);
    let (least, most) = (0..polygon.count)
        .map(on_screen)
        .fold((IVec2::MAX, IVec2::MIN), |(least, most), at| (least.min(at), most.max(at)));
    if most.min_element() <= 0 || least.cmpge(size).any() {
        return;
    }
    let plane = |values: [f32; 3]| {
        let terms = cofactors.iter().zip(values).map(|(&cofactor, value)| cofactor * f64::from(value));
        let slope = terms.sum::<DVec3>() / determinant;
        let value = slope.dot(origin.as_dvec2().extend(1.0));
        Plane { value: value as f32, across: slope.x as f32, down: slope.y as f32 }
    };
    let surface = &setup.mesh.surfaces[source];
    let uvs = setup.uvs(surface);
    let mut whole = Triangle {
        origin,
        inverse_depth: plane(camera.map(|corner| setup.view.far.map_or(1.0, |far| far + corner.z))),
        uv: [plane(uvs.map(|uv| uv.x)), plane(uvs.map(|uv| uv.y))],
        tint: setup.tint(camera, sign > 0, surface),
        shader: setup.shader,
        detail: out.details.len() as u32,
    };
    if setup.needs_details {
        let detail;
        (whole.uv, detail) = setup.detail(camera, sign > 0, source, plane);
        out.details.push(detail);
    }
    // Seen all but edge on, a triangle's depth can overflow, and processors disagree on the sign of NaN.
    let Plane { value, across, down } = whole.inverse_depth;
    if !((value.abs() + across.abs() + down.abs()) * GUARD_BAND).is_finite() {
        return;
    }
    let (triangle, mark) = (out.triangles.len() as u32, setup.mark(out.triangles.len(), source));
    out.triangles.push(whole);
    for last in 2..polygon.count {
        let [p, q, r] = [0, last - 1, last].map(on_screen);
        let piece = if sign > 0 { [p, q, r] } else { [p, r, q] };
        if doubled_area(piece) > 0 {
            out.outlines.push(Outline { corners: piece, triangle, mark });
        }
    }
}
