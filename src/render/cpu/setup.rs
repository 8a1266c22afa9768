//! Turns three projected corners into what the pixel stage needs: an outline and the planes of its attributes.

use glam::{Affine3, IVec2, Vec2, Vec3};

use super::lighting::Detail;
use crate::draw::{Assets, DrawList, Lighting, Mesh, Positions, Surface, Texture, UV_NUDGE, View};

pub const SUBPIXEL_BITS: u32 = 8;
pub const PIXEL: i32 = 1 << SUBPIXEL_BITS;
pub const HALF_PIXEL: i32 = PIXEL / 2;
/// Outlines stay within this many pixels of the picture's top left, so that edge arithmetic cannot overflow.
pub const GUARD_BAND: f32 = 16384.0;
/// Depths this many floats apart count as equal, so that rounding does not decide a tie.
pub const DEPTH_TIE: i32 = 16;

/// The grid that vertices move to: its steps in a pixel, and the subpixels in a step.
pub fn grid(view: &View) -> (f32, f32) {
    if view.vertex_snap { (1.0, PIXEL as f32) } else { (PIXEL as f32, 1.0) }
}

/// Positive if the corners run clockwise on the screen.
#[inline(always)]
pub fn doubled_area([a, b, c]: [IVec2; 3]) -> i64 {
    let (u, v) = (b.wrapping_sub(a).as_i64vec2(), c.wrapping_sub(a).as_i64vec2());
    (u.x * v.y).wrapping_sub(u.y * v.x)
}

/// A vertex beyond the near plane and inside the guard band.
#[derive(Clone, Copy)]
pub struct Corner {
    pub camera: Vec3,
    /// In subpixels, with Y running down.
    pub screen: IVec2,
    /// Without perspective, the distance before the far plane, which also falls with depth and is linear on the screen.
    pub inverse_depth: f32,
}

impl Corner {
    /// Where a point beyond the near plane lands, in pixels, before it moves to the grid.
    pub fn unrounded(camera: Vec3, view: &View) -> Vec2 {
        let (centre, inverse_depth) = (view.centre(), if view.far.is_some() { 1.0 } else { 1.0 / -camera.z });
        Vec2::new(
            camera.x * inverse_depth * view.focal.x + centre.x,
            centre.y - camera.y * inverse_depth * view.focal.y,
        )
    }
}

/// A quantity that is linear on the screen. At `d` pixels from the origin it is
/// `(value + down * d.y) + across * d.x`, in just that order.
#[derive(Clone, Copy, Debug, Default)]
pub struct Plane {
    pub value: f32,
    pub across: f32,
    pub down: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Triangle {
    /// In subpixels, clockwise, with an area above zero.
    pub outline: [IVec2; 3],
    /// In pixels.
    pub origin: Vec2,
    pub inverse_depth: Plane,
    /// U and V over depth. Unused without a texture.
    pub uv: [Plane; 2],
    /// The lit base colour, in 0..=1.
    pub tint: Vec3,
    /// Its index in the draw list.
    pub draw: u32,
    /// Its index in the mesh.
    pub source: u32,
    /// Its index among the batch's `details`, if its draw needs those.
    pub detail: u32,
}

/// Triangles that are ready for the pixel stage.
#[derive(Default)]
pub struct Batch {
    pub triangles: Vec<Triangle>,
    /// Kept apart so that plain draws do not pay for them.
    pub details: Vec<Detail>,
}

impl Batch {
    pub fn clear(&mut self) {
        self.triangles.clear();
        self.details.clear();
    }
}

impl Triangle {
    /// The first pixel whose centre can be covered, and one past the last.
    #[inline(always)]
    pub fn sample_box(&self) -> (IVec2, IVec2) {
        let [a, b, c] = self.outline;
        let centres_before = |at: IVec2| (at + (HALF_PIXEL - 1)) >> SUBPIXEL_BITS;
        (centres_before(a.min(b).min(c)), centres_before(a.max(b).max(c)))
    }
}

/// Whether the quick way of shading is enough: one colour and one normal for each triangle, under the sun alone.
pub fn is_plain(assets: &Assets, list: &DrawList, draw: usize) -> bool {
    let (draw, view) = (&list.draws[draw], &list.view);
    let is_flat = assets.meshes[draw.mesh].colours.is_empty() && draw.look == Default::default();
    is_flat && list.lamps.is_empty() && view.far.is_none() && !(view.affine && draw.texture.is_some())
}

/// Through each matrix's cofactors, which keeps them square to the surface under any scale.
fn skinned_normals(mesh: &Mesh, matrices: &[Affine3]) -> Vec<Vec3> {
    let turned = |normal: Vec3, (bone, weight): (usize, f32)| {
        let glam::Mat3 { x_axis: x, y_axis: y, z_axis: z } = matrices[bone].matrix3;
        (y.cross(z) * normal.x + z.cross(x) * normal.y + x.cross(y) * normal.z).normalize_or_zero() * weight
    };
    let vertices = mesh.skinned_vertices(mesh.unmorphed()).zip(&mesh.normals);
    vertices.map(|((_, pulls), &normal)| pulls.map(|pull| turned(normal, pull)).sum()).collect()
}

/// What all the triangles of one draw share.
pub struct Setup<'a> {
    pub mesh: &'a Mesh,
    pub positions: Positions<'a>,
    pub matrices: &'a [Affine3],
    pub view: &'a View,
    pub texture: Option<&'a Texture>,
    pub draw: u32,
    pub is_plain: bool,
    /// In camera space, for each vertex. Empty unless it is smooth.
    normals: Vec<Vec3>,
    lighting: &'a Lighting,
    mirrored: bool,
    double_sided: bool,
}

impl<'a> Setup<'a> {
    pub fn new(assets: &'a Assets, list: &'a DrawList, index: usize) -> Self {
        let draw = &list.draws[index];
        let texture = draw.texture.map(|texture| &assets.textures[texture]);
        let (mesh, matrices) = (&assets.meshes[draw.mesh], &list.matrices[draw.matrices.clone()]);
        Self {
            is_plain: is_plain(assets, list, index),
            normals: if draw.look.smooth { skinned_normals(mesh, matrices) } else { Vec::new() },
            mesh,
            positions: assets.meshes[draw.mesh].positions_in(&list.morphed, draw.morphed),
            matrices,
            view: &list.view,
            texture,
            draw: index as u32,
            lighting: &list.lighting,
            mirrored: draw.mirrored,
            double_sided: assets.meshes[draw.mesh].double_sided,
        }
    }

    /// Whether a triangle with this `doubled_area` is drawn. Only its sign matters.
    #[inline(always)]
    pub fn shows(&self, area: i64) -> bool {
        (area != 0) & (((area > 0) == self.mirrored) | self.double_sided)
    }

    #[inline(always)]
    pub fn uvs(&self, surface: &Surface) -> [Vec2; 3] {
        let [a, b, c] = surface.uvs;
        [a + UV_NUDGE, b + UV_NUDGE, c + UV_NUDGE]
    }

    /// The planes of U and V, and the rest. `plane` takes a value at each corner, and divides each by its `w`.
    pub fn detail(
        &self,
        camera: [Vec3; 3],
        clockwise: bool,
        source: usize,
        plane: impl Fn([f32; 3]) -> Plane,
    ) -> ([Plane; 2], Detail) {
        let (surface, corners) =
            (&self.mesh.surfaces[source], self.mesh.triangles[source].map(|vertex| vertex as usize));
        let planes = |values: [Vec3; 3]| [0, 1, 2].map(|axis| plane(values.map(|value| value[axis])));
        let [a, b, c] = camera;
        let flat = (b - a).normalize_or_zero().cross((c - a).normalize_or_zero())
            * if clockwise { -1.0 } else { 1.0 };
        let normals = corners.map(|vertex| self.normals.get(vertex).copied().unwrap_or(flat));
        let side = if normals.iter().sum::<Vec3>().dot(flat) < 0.0 { -1.0 } else { 1.0 };
        let scales = camera.map(|at| {
            if self.view.affine && self.view.far.is_none() { (-at.z).max(self.view.near) } else { 1.0 }
        });
        let (uvs, own) =
            (self.uvs(surface), |vertex: usize| self.mesh.colours.get(vertex).unwrap_or(&Vec3::ONE));
        let detail = Detail {
            one: plane([1.0; 3]),
            uv_scale: plane(scales),
            position: planes(camera),
            normal: planes(normals.map(|normal| normal * side)),
            colour: planes(corners.map(|vertex| surface.colour * own(vertex))),
        };
        ([0, 1].map(|axis| plane([0, 1, 2].map(|corner| uvs[corner][axis] * scales[corner]))), detail)
    }

    /// The base colour, lit on the side that is seen.
    #[inline(always)]
    pub fn tint(&self, [a, b, c]: [Vec3; 3], clockwise: bool, surface: &Surface) -> Vec3 {
        let normal = (b - a).cross(c - a);
        let cosine = normal.dot(self.lighting.sun) / normal.length();
        let cosine = if clockwise { -cosine } else { cosine };
        // The normal of a sliver can vanish, and the cosine is then NaN.
        let sunlight = if cosine > 0.0 { cosine.min(1.0) } else { 0.0 };
        surface.colour * (self.lighting.ambient + (1.0 - self.lighting.ambient) * sunlight)
    }

    /// For corners that `shows` accepts. Unless the draw is plain, `add_detail` must follow.
    #[inline(always)]
    pub fn add(&self, [a, b, c]: [Corner; 3], source: usize, surface: &Surface, out: &mut Batch) {
        let area = doubled_area([a.screen, b.screen, c.screen]);
        let plane = planes_through([a, b, c], area);
        let mut uv = [Plane::default(); 2];
        if self.texture.is_some() {
            let [p, q, r] = self.uvs(surface);
            let (p, q, r) = (p * a.inverse_depth, q * b.inverse_depth, r * c.inverse_depth);
            uv = [plane(p.x, q.x, r.x), plane(p.y, q.y, r.y)];
        }
        out.triangles.push(Triangle {
            outline: if area > 0 { [a.screen, b.screen, c.screen] } else { [a.screen, c.screen, b.screen] },
            origin: a.screen.as_vec2() / PIXEL as f32,
            inverse_depth: plane(a.inverse_depth, b.inverse_depth, c.inverse_depth),
            uv,
            tint: self.tint([a.camera, b.camera, c.camera], area > 0, surface),
            draw: self.draw,
            source: source as u32,
            detail: 0,
        });
    }

    /// Completes the triangle that was just added. It is apart from `add` so that plain draws keep their registers.
    pub fn add_detail(&self, corners: [Corner; 3], out: &mut Batch) {
        let Some(triangle) = out.triangles.last_mut() else { return };
        let area = doubled_area(corners.map(|corner| corner.screen));
        let plane = planes_through(corners, area);
        let [x, y, z] =
            corners.map(|corner| if self.view.far.is_some() { 1.0 } else { corner.inverse_depth });
        let (camera, source) = (corners.map(|corner| corner.camera), triangle.source as usize);
        let (uv, detail) = self.detail(camera, area > 0, source, |[p, q, r]| plane(p * x, q * y, r * z));
        (triangle.uv, triangle.detail) = (uv, out.details.len() as u32);
        out.details.push(detail);
    }
}

/// From a value at each corner to the plane through them.
#[inline(always)]
fn planes_through([a, b, c]: [Corner; 3], doubled_area: i64) -> impl Fn(f32, f32, f32) -> Plane {
    let scale = PIXEL as f32 / doubled_area as f32;
    let (to_b, to_c) = ((b.screen - a.screen).as_vec2() * scale, (c.screen - a.screen).as_vec2() * scale);
    move |at_a, at_b, at_c| Plane {
        value: at_a,
        across: (at_b - at_a) * to_c.y - (at_c - at_a) * to_b.y,
        down: (at_c - at_a) * to_b.x - (at_b - at_a) * to_c.x,
    }
}
