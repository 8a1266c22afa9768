//! Sets up the triangles that cross the near plane or leave the guard band. They are few, so this is scalar, in f64.
//!
//! Only the shape is clipped. The attribute planes come from the whole triangle in homogeneous coordinates
//! (Olano and Greer, "Triangle Scan Conversion using 2D Homogeneous Coordinates", 1997), so all the screen triangles
//! that it becomes share them, and a texture shows no seam.

use glam::{DVec3, DVec4, IVec2, Vec3};

use super::batch::{Batch, Plane, ScreenTriangle, ShadingRecord};
use super::grid::{GUARD_BAND, Grid, PIXEL, doubled_area, project_to_pixels};
use super::setup::{DrawSetup, nudged_uvs};
use crate::draw::View;
use crate::render::cpu::sun_shadow::tag;

/// Each of the five planes adds at most one corner to a convex polygon. The rest allows for rounding.
const MAX_CORNERS: usize = 16;

/// Appends what is visible of one of the mesh's triangles to `out`. `corners` are in camera space.
pub fn add_triangle(setup: &DrawSetup, corners: [Vec3; 3], mesh_triangle: usize, out: &mut Batch) {
    let homogeneous_corners = corners.map(|corner| homogeneous(corner, setup.view));
    let [a, b, c] = homogeneous_corners.map(DVec4::truncate);
    // These over the determinant are the inverse of the matrix of corners.
    let cofactors = [b.cross(c), c.cross(a), a.cross(b)];
    let determinant = a.dot(cofactors[0]);
    let clockwise = determinant > 0.0;
    if !determinant.is_normal() || !setup.is_facing(if clockwise { 1 } else { -1 }, mesh_triangle) {
        return;
    }
    let mut polygon = Polygon::new(homogeneous_corners);
    polygon.clip_to_view(setup.view);
    if polygon.is_off_screen(setup.view) {
        return;
    }

    let origin = setup.view.centre();
    let plane_over_w = |values: [f32; 3]| {
        let terms = cofactors.iter().zip(values).map(|(&cofactor, value)| cofactor * f64::from(value));
        let coefficients = terms.sum::<DVec3>() / determinant;
        let value = coefficients.dot(origin.as_dvec2().extend(1.0));
        Plane { value: value as f32, across: coefficients.x as f32, down: coefficients.y as f32 }
    };
    let surface = &setup.mesh.surfaces[mesh_triangle];
    let uvs = nudged_uvs(surface);
    let sunlight = setup.sunlight(corners, clockwise);
    let record = ShadingRecord {
        origin,
        inverse_depth: plane_over_w(corners.map(|corner| setup.view.far.map_or(1.0, |far| far + corner.z))),
        uv: [plane_over_w(uvs.map(|uv| uv.x)), plane_over_w(uvs.map(|uv| uv.y))],
        tint: setup.tint(sunlight, surface),
        shader: setup.shader,
        varyings: setup.shadowed_share(sunlight).to_bits(),
    };
    // Seen all but edge on, a triangle's depth can overflow, and processors disagree on the sign of NaN.
    let Plane { value, across, down } = record.inverse_depth;
    if !((value.abs() + across.abs() + down.abs()) * GUARD_BAND).is_finite() {
        return;
    }

    let record_index = out.records.len();
    let mut id = setup.pixel_id(record_index, mesh_triangle);
    out.records.push(record);
    if setup.needs_varyings {
        out.add_lit_planes(record_index, setup.lit_planes(corners, clockwise, mesh_triangle, plane_over_w));
    }
    if let Some(strength) = setup.shadowing_sun
        && sunlight > 0.0
    {
        id |= tag::of_triangle(sunlight, strength) as u32;
        if setup.view.vertex_snap {
            id |= tag::CLIPPED as u32;
            out.true_depths.resize(record_index, Plane::default());
            out.true_depths.push(true_inverse_depth(corners, setup.view));
        }
    }
    for last in 2..polygon.count {
        let [p, q, r] = [0, last - 1, last].map(|corner| polygon.on_screen(corner));
        let corners = if clockwise { [p, q, r] } else { [p, r, q] };
        if doubled_area(corners) > 0 {
            out.triangles.push(ScreenTriangle { corners, record: record_index as u32, id });
        }
    }
}

/// See [`Batch::true_depths`].
fn true_inverse_depth(corners: [Vec3; 3], view: &View) -> Plane {
    let [a, b, c] = corners.map(|corner| corner.as_dvec3());
    let normal = (b - a).cross(c - a);
    let normal = normal / normal.dot(a);
    let slope = normal.with_y(-normal.y).truncate() / view.focal.as_dvec2();
    let value = -normal.z - slope.dot(view.centre().as_dvec2());
    Plane { value: value as f32, across: slope.x as f32, down: slope.y as f32 }
}

/// A point of camera space as (X × w, Y × w, w, depth), where X and Y are in pixels, and w is the depth, or 1 in an
/// orthographic view. A point beyond the near plane is rounded to the grid, as it is in unclipped neighbours.
fn homogeneous(camera: Vec3, view: &View) -> DVec4 {
    let depth = f64::from(-camera.z);
    let w = if view.far.is_some() { 1.0 } else { depth };
    if -camera.z >= view.near {
        let steps = Grid::of(view).steps_per_pixel;
        let on_grid = (project_to_pixels(camera, view) * steps + 0.5).map(f32::floor) / steps;
        return (on_grid.as_dvec2() * w).extend(w).extend(depth);
    }
    let offset = camera.with_y(-camera.y).truncate().as_dvec2() * view.focal.as_dvec2();
    (offset + view.centre().as_dvec2() * w).extend(w).extend(depth)
}

/// A convex polygon, with corners as [`homogeneous`] gives them.
#[derive(Clone, Copy)]
struct Polygon {
    corners: [DVec4; MAX_CORNERS],
    count: usize,
}

impl Polygon {
    const EMPTY: Self = Self { corners: [DVec4::ZERO; MAX_CORNERS], count: 0 };

    #[inline]
    fn new(corners: [DVec4; 3]) -> Self {
        let mut polygon = Self::EMPTY;
        for corner in corners {
            polygon.push(corner);
        }
        polygon
    }

    fn push(&mut self, corner: DVec4) {
        if let Some(slot) = self.corners.get_mut(self.count) {
            *slot = corner;
            self.count += 1;
        }
    }

    /// Keeps what is beyond the near plane and inside the guard band.
    #[inline]
    fn clip_to_view(&mut self, view: &View) {
        let near = f64::from(view.near);
        let guard_band = f64::from(GUARD_BAND);
        self.clip(|corner| corner.w - near);
        for side in [DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y] {
            self.clip(|corner| guard_band * corner.z - side.dot(corner.truncate()));
        }
    }

    /// Keeps the side of a plane where `distance` is not negative (Sutherland and Hodgman, 1974).
    fn clip(&mut self, distance: impl Fn(DVec4) -> f64) {
        if self.corners[..self.count].iter().all(|&corner| distance(corner) >= 0.0) {
            return;
        }
        let mut kept = Self::EMPTY;
        for i in 0..self.count {
            let a = self.corners[i];
            let b = self.corners[(i + 1) % self.count];
            let is_a_inside = distance(a) >= 0.0;
            if is_a_inside {
                kept.push(a);
            }
            if is_a_inside != (distance(b) >= 0.0) {
                // Always from the inside, so that the two triangles on an edge get the same point.
                let (inside, outside) = if is_a_inside { (a, b) } else { (b, a) };
                let share = distance(inside) / (distance(inside) - distance(outside));
                kept.push(inside + (outside - inside) * share);
            }
        }
        *self = kept;
    }

    /// A corner of the clipped polygon, in subpixels.
    #[inline]
    fn on_screen(&self, corner: usize) -> IVec2 {
        let pixels = self.corners[corner].truncate().truncate() / self.corners[corner].z;
        let limit = IVec2::splat(GUARD_BAND as i32 * PIXEL);
        (pixels * f64::from(PIXEL) + 0.5).floor().as_ivec2().clamp(-limit, limit)
    }

    /// Whether the clipped polygon is empty, or wholly beyond one side of the picture.
    #[inline]
    fn is_off_screen(&self, view: &View) -> bool {
        let size = (2.0 * view.centre()).as_ivec2() * PIXEL;
        let (min, max) = (0..self.count)
            .map(|corner| self.on_screen(corner))
            .fold((IVec2::MAX, IVec2::MIN), |(min, max), at| (min.min(at), max.max(at)));
        max.min_element() <= 0 || min.cmpge(size).any()
    }
}
