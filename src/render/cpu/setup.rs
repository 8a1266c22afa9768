//! What the triangles of one draw share, and the parts of their set-up that are done one triangle at a time.

use glam::{Affine3, IVec2, Mat3, Vec2, Vec3};

use super::batch::Plane;
use super::lighting::Detail;
use super::{Job, Label};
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
    pub inverse_depth: f32,
}

impl Corner {
    /// `None` if a triangle with this vertex needs clipping.
    #[inline(always)]
    pub fn at(camera: Vec3, view: &View) -> Option<Self> {
        let (at, (steps, subpixels)) = (Self::unrounded(camera, view), grid(view));
        let usable = -camera.z >= view.near && at.x.abs() <= GUARD_BAND && at.y.abs() <= GUARD_BAND;
        let screen = ((at * steps + 0.5).map(f32::floor) * subpixels).as_ivec2();
        usable.then_some(Self {
            camera,
            screen,
            inverse_depth: view.far.map_or(1.0 / -camera.z, |far| camera.z + far),
        })
    }

    /// Where a point beyond the near plane lands, in pixels, before it moves to the grid.
    #[inline(always)]
    pub fn unrounded(camera: Vec3, view: &View) -> Vec2 {
        let (centre, inverse_depth) = (view.centre(), if view.far.is_some() { 1.0 } else { 1.0 / -camera.z });
        Vec2::new(
            camera.x * inverse_depth * view.focal.x + centre.x,
            centre.y - camera.y * inverse_depth * view.focal.y,
        )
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
    let cofactors = |&Affine3 { matrix3: Mat3 { x_axis: x, y_axis: y, z_axis: z }, .. }| {
        [y.cross(z), z.cross(x), x.cross(y)]
    };
    let cofactors: Vec<_> = matrices.iter().map(cofactors).collect();
    let turned = |normal: Vec3, (bone, weight): (usize, f32)| {
        let [x, y, z] = cofactors[bone];
        (x * normal.x + y * normal.y + z * normal.z).normalize_or_zero() * weight
    };
    let vertices = mesh.skinned_vertices(mesh.unmorphed()).zip(&mesh.normals);
    vertices.map(|((_, pulls), &normal)| pulls.map(|pull| turned(normal, pull)).sum()).collect()
}

/// As `array::map`, which the compiler does not inline here.
#[inline(always)]
pub fn each<T, U>([a, b, c]: [T; 3], make: impl Fn(T) -> U) -> [U; 3] {
    [make(a), make(b), make(c)]
}

/// What all the triangles of one draw share.
pub struct Setup<'a> {
    pub mesh: &'a Mesh,
    pub positions: Positions<'a>,
    pub matrices: &'a [Affine3],
    pub view: &'a View,
    pub texture: Option<&'a Texture>,
    pub draw: u32,
    pub shader: u32,
    pub label: Option<Label>,
    pub needs_details: bool,
    /// In camera space, for each vertex. Empty unless it is smooth.
    normals: Vec<Vec3>,
    pub lighting: &'a Lighting,
    pub mirrored: bool,
}

impl<'a> Setup<'a> {
    pub fn new(job: &Job<'a>, index: usize) -> Self {
        let Job { assets, list, label, .. } = *job;
        let draw = &list.draws[index];
        let texture = draw.texture.map(|texture| &assets.textures[texture]);
        let (mesh, matrices) = (&assets.meshes[draw.mesh], &list.matrices[draw.matrices.clone()]);
        Self {
            // IdBuffer need them only to find the holes.
            needs_details: !is_plain(assets, list, index)
                && (label.is_none() || texture.is_some_and(|own| own.has_holes)),
            normals: if draw.look.smooth && label.is_none() {
                skinned_normals(mesh, matrices)
            } else {
                Vec::new()
            },
            mesh,
            positions: assets.meshes[draw.mesh].positions_in(&list.morphed, draw.morphed),
            matrices,
            view: &list.view,
            texture,
            draw: index as u32,
            shader: job.shader_of_draw[index],
            label,
            lighting: &list.lighting,
            mirrored: draw.mirrored,
        }
    }

    /// Whether a triangle with this `doubled_area` is drawn. Only its sign matters.
    #[inline(always)]
    pub fn shows(&self, area: i64) -> bool {
        (area != 0) & (((area > 0) == self.mirrored) | self.mesh.double_sided)
    }

    #[inline(always)]
    pub fn uvs(&self, surface: &Surface) -> [Vec2; 3] {
        let [a, b, c] = surface.uvs;
        [a + UV_NUDGE, b + UV_NUDGE, c + UV_NUDGE]
    }

    /// The planes of U and V, and the rest. `plane` takes a value at each corner, and divides each by its `w`.
    #[inline(always)]
    pub fn detail(
        &self,
        camera: [Vec3; 3],
        clockwise: bool,
        source: usize,
        plane: impl Fn([f32; 3]) -> Plane,
    ) -> ([Plane; 2], Detail) {
        let (surface, corners) =
            (&self.mesh.surfaces[source], each(self.mesh.triangles[source], |vertex| vertex as usize));
        let [a, b, c] = camera;
        let flat = (b - a).normalize_or_zero().cross((c - a).normalize_or_zero())
            * if clockwise { -1.0 } else { 1.0 };
        let normals = each(corners, |vertex| self.normals.get(vertex).copied().unwrap_or(flat));
        let side = if normals.iter().sum::<Vec3>().dot(flat) < 0.0 { -1.0 } else { 1.0 };
        let (uvs, is_affine) = (self.uvs(surface), self.view.affine && self.view.far.is_none());
        // In the order of a `Fragment`.
        let [a, b, c] = each(
            [0, 1, 2],
            #[inline(always)]
            |corner: usize| {
                let (at, normal) = (camera[corner], normals[corner] * side);
                let scale = if is_affine { (-at.z).max(self.view.near) } else { 1.0 };
                let (uv, colour) = (
                    uvs[corner] * scale,
                    surface.colour * self.mesh.colours.get(corners[corner]).unwrap_or(&Vec3::ONE),
                );
                [
                    uv.x, uv.y, 1.0, scale, at.x, at.y, at.z, normal.x, normal.y, normal.z, colour.x,
                    colour.y, colour.z,
                ]
            },
        );
        let mut planes = [Plane::default(); 13];
        for (index, own) in planes.iter_mut().enumerate() {
            *own = plane([a[index], b[index], c[index]]);
        }
        let [u, v, rest @ ..] = planes;
        ([u, v], bytemuck::cast(rest))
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

    /// The planes of U and V, and the rest, for corners that `shows` accepts.
    #[inline(always)]
    pub fn detail_within(&self, corners: [Corner; 3], source: usize) -> ([Plane; 2], Detail) {
        let area = doubled_area(each(corners, |corner| corner.screen));
        let plane = planes_through(corners, area);
        let [x, y, z] =
            each(corners, |corner| if self.view.far.is_some() { 1.0 } else { corner.inverse_depth });
        self.detail(
            each(corners, |corner| corner.camera),
            area > 0,
            source,
            #[inline(always)]
            |[p, q, r]| plane(p * x, q * y, r * z),
        )
    }

    /// What the mesh's `source`th triangle, which is the batch's `index`th, leaves on the canvas.
    pub fn mark(&self, index: usize, source: usize) -> u32 {
        self.label.map_or(index as u32, |label| label.of(self.draw, source as u32))
    }
}

/// From a value at each corner to the plane through them.
#[inline(always)]
pub fn planes_through([a, b, c]: [Corner; 3], doubled_area: i64) -> impl Fn(f32, f32, f32) -> Plane {
    let scale = PIXEL as f32 / doubled_area as f32;
    let (to_b, to_c) = ((b.screen - a.screen).as_vec2() * scale, (c.screen - a.screen).as_vec2() * scale);
    move |at_a, at_b, at_c| Plane {
        value: at_a,
        across: (at_b - at_a) * to_c.y - (at_c - at_a) * to_b.y,
        down: (at_c - at_a) * to_b.x - (at_b - at_a) * to_c.x,
    }
}
