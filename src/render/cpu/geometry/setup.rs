//! What the triangles of one draw share, and the parts of their set-up that are done one triangle at a time.
//!
//! This scalar code serves clipped triangles, draws on the lit path, and the reference. `assemble` repeats the common
//! case a register at a time, and must give the same bits.

use glam::{Affine3, Mat3, Vec2, Vec3};

use super::batch::{LitPlanes, Plane};
use super::grid::{PIXEL, ProjectedVertex, Scissor, doubled_area};
use crate::draw::{Casting, Lamp, Lighting, Material, Mesh, Positions, Surface, Texture, UV_NUDGE, View};
use crate::render::cpu::job::{IdKind, Job};
use crate::render::cpu::shade::{ShadePath, lamplight_at_corner};
use crate::render::cpu::simd::{Real, map3};

/// One draw, with its indices resolved.
pub struct DrawSetup<'a> {
    pub mesh: &'a Mesh,
    /// The mesh's vertices after morphing, in model space.
    pub positions: Positions<'a>,
    /// From model space to camera space, for each bone.
    pub matrices: &'a [Affine3],
    pub view: &'a View,
    pub scissor: Scissor,
    pub texture: Option<&'a Texture>,
    /// The draw's index in its list.
    pub draw: u32,
    /// An index into the job's shaders.
    pub shader: u32,
    pub id_kind: Option<IdKind>,
    pub needs_varyings: bool,
    /// For each vertex, in camera space. Empty unless the draw is shaded smooth.
    normals: Vec<Vec3>,
    pub lighting: &'a Lighting,
    pub mirrored: bool,
    pub is_double_sided: bool,
    /// [`Mesh::solid_faces`], if their backs would be drawn only to be hidden by their fronts. Otherwise it is empty.
    pub solid_faces: &'a [i32],
    /// The sun's strength, if the triangles' ids are to be tagged for its shadows.
    pub shadowing_sun: Option<f32>,
    /// It is in a shadow map, and has no holes.
    pub needs_only_depth: bool,
    material: &'a Material,
    /// The frame's lamps, if they are worked out at the corners.
    corner_lamps: Option<&'a [Lamp]>,
}

impl<'a> DrawSetup<'a> {
    pub fn new(job: &Job<'a>, draw_index: usize) -> Self {
        let Job { assets, list, id_kind, .. } = *job;
        let draw = &list.draws[draw_index];
        let texture = draw.texture.map(|texture| &assets.textures[texture]);
        let mesh = &assets.meshes[draw.mesh];
        let matrices = &list.matrices[draw.matrices.clone()];
        let is_shaded = job.is_shaded();
        let needs_surface = id_kind == Some(IdKind::Surface);
        let is_double_sided = mesh.double_sided || job.is_shadow_map && draw.casting == Casting::BothSides;
        let needs_only_depth = job.is_shadow_map && texture.is_none();
        // A lamp may be inside a solid, but the sun cannot be.
        let hides_own_back = needs_only_depth && list.view.far.is_some() && draw.morphed_start.is_none();
        Self {
            // An id buffer or a shadow map needs varyings only to find the holes in a texture.
            needs_varyings: needs_surface
                || job.shader(draw_index).path == ShadePath::Lit
                    && (is_shaded || texture.is_some_and(|texture| texture.has_holes)),
            normals: if draw.material.smooth && (is_shaded || needs_surface) {
                skinned_normals(mesh, matrices)
            } else {
                Vec::new()
            },
            mesh,
            positions: mesh.positions_in(&list.morphed_positions, draw.morphed_start),
            matrices,
            view: &list.view,
            scissor: job.scissor,
            texture,
            draw: draw_index as u32,
            shader: job.shader_of_draw[draw_index],
            id_kind,
            lighting: &list.lighting,
            mirrored: draw.mirrored,
            is_double_sided,
            solid_faces: if is_double_sided && hides_own_back { mesh.solid_faces() } else { &[] },
            shadowing_sun: (!job.cascades.is_empty() && job.shader(draw_index).has_face_tints())
                .then(|| list.lighting.sun.length()),
            needs_only_depth,
            material: &draw.material,
            corner_lamps: (assets.lights_vertices && is_shaded).then_some(&list.lamps),
        }
    }

    /// Whether a triangle with this [`doubled_area`] survives back-face culling. Only the area's sign matters.
    #[inline(always)]
    pub fn is_facing(&self, area: i64, mesh_triangle: usize) -> bool {
        let shows_back = self.is_double_sided && self.solid_faces.get(mesh_triangle) != Some(&-1);
        (area != 0) & (((area > 0) == self.mirrored) | shows_back)
    }

    /// What a triangle writes to the pixels that it covers. `record` is the index of its shading record.
    pub fn pixel_id(&self, record: usize, mesh_triangle: usize) -> u32 {
        self.id_kind.map_or(record as u32, |kind| kind.id(self.draw, mesh_triangle as u32, record as u32))
    }

    /// The triangle's colour under the ambient light and the sun.
    #[inline(always)]
    pub fn tint(&self, sunlight: f32, surface: &Surface) -> Vec3 {
        surface.colour * (self.lighting.ambient + (1.0 - self.lighting.ambient) * sunlight)
    }

    /// The share of that colour that is left in the sun's shadow.
    #[inline(always)]
    pub fn shadowed_share<R: Real>(&self, sunlight: R) -> R {
        let direct = sunlight * (1.0 - self.lighting.ambient);
        sunlight.splat(1.0) - (direct / (direct + self.lighting.ambient)).clamp_to(1.0)
    }

    /// How squarely the side that is seen faces the sun, times the sun's strength. The corners are in camera space, and
    /// `clockwise` says how they run on the screen.
    #[inline(always)]
    pub fn sunlight(&self, [a, b, c]: [Vec3; 3], clockwise: bool) -> f32 {
        let normal = (b - a).cross(c - a);
        let cosine = normal.dot(self.lighting.sun) / normal.length();
        let cosine = if clockwise { -cosine } else { cosine };
        // The normal of a sliver can vanish, and the cosine is then NaN.
        if cosine > 0.0 { cosine.min(1.0) } else { 0.0 }
    }

    /// The planes of U and V, and the other varyings, of a triangle with these corners in camera space. `plane_over_w`
    /// takes a value at each corner, and gives the plane of that value over `w`.
    #[inline(always)]
    pub fn lit_planes(
        &self,
        corners: [Vec3; 3],
        clockwise: bool,
        mesh_triangle: usize,
        plane_over_w: impl Fn([f32; 3]) -> Plane,
    ) -> LitPlanes {
        let surface = &self.mesh.surfaces[mesh_triangle];
        let vertices = map3(self.mesh.triangles[mesh_triangle], |vertex| vertex as usize);
        let [a, b, c] = corners;
        let face_normal = (b - a).normalize_or_zero().cross((c - a).normalize_or_zero())
            * if clockwise { -1.0 } else { 1.0 };
        let normals = map3(vertices, |vertex| self.normals.get(vertex).copied().unwrap_or(face_normal));
        // Smooth normals are turned round if it is the back of the triangle that is seen.
        let side = if normals.iter().sum::<Vec3>().dot(face_normal) < 0.0 { -1.0 } else { 1.0 };
        let uvs = nudged_uvs(surface);
        let uv_offset = Vec2::from(self.material.uv_offset.map(Option::unwrap_or_default));
        let surface_colour = surface.colour * self.material.tint;
        let is_affine = self.view.affine && self.view.far.is_none();
        let [at_a, at_b, at_c] = map3(
            [0, 1, 2],
            #[inline(always)]
            |corner: usize| {
                let at = corners[corner];
                let normal = normals[corner] * side;
                let uv_scale = if is_affine { (-at.z).max(self.view.near) } else { 1.0 };
                let uv = (uvs[corner] + uv_offset) * uv_scale;
                let colour = surface_colour * self.mesh.colours.get(vertices[corner]).unwrap_or(&Vec3::ONE);
                // U and V, and then the fields of `Varyings` in order.
                [
                    uv.x, uv.y, 1.0, uv_scale, at.x, at.y, at.z, normal.x, normal.y, normal.z, colour.x,
                    colour.y, colour.z,
                ]
            },
        );
        let mut planes = [Plane::default(); 13];
        for (index, plane) in planes.iter_mut().enumerate() {
            *plane = plane_over_w([at_a[index], at_b[index], at_c[index]]);
        }
        let [u, v, rest @ ..] = planes;
        let mut lamplight = None;
        if let Some(lamps) = self.corner_lamps {
            let [a, b, c] =
                [0, 1, 2].map(|corner| lamplight_at_corner(lamps, corners[corner], normals[corner] * side));
            lamplight = Some([0, 1, 2].map(|channel| plane_over_w([a[channel], b[channel], c[channel]])));
        }
        LitPlanes { uv: [u, v], varyings: bytemuck::cast(rest), lamplight }
    }

    /// As [`Self::lit_planes`], for a triangle that needs no clipping and has an area.
    #[inline(always)]
    pub fn unclipped_lit_planes(&self, corners: [ProjectedVertex; 3], mesh_triangle: usize) -> LitPlanes {
        let area = doubled_area(map3(corners, |corner| corner.screen));
        let plane = planes_through(corners, area);
        let inverse_w =
            map3(corners, |corner| if self.view.far.is_some() { 1.0 } else { corner.inverse_depth });
        self.lit_planes(
            map3(corners, |corner| corner.camera),
            area > 0,
            mesh_triangle,
            #[inline(always)]
            |[at_a, at_b, at_c]| plane(at_a * inverse_w[0], at_b * inverse_w[1], at_c * inverse_w[2]),
        )
    }
}

/// See [`UV_NUDGE`].
#[inline(always)]
pub fn nudged_uvs(surface: &Surface) -> [Vec2; 3] {
    let [a, b, c] = surface.uvs;
    [a + UV_NUDGE, b + UV_NUDGE, c + UV_NUDGE]
}

/// Gives a function from a value at each corner to the plane through them. The plane's origin is the first corner.
#[inline(always)]
pub fn planes_through([a, b, c]: [ProjectedVertex; 3], doubled_area: i64) -> impl Fn(f32, f32, f32) -> Plane {
    let scale = PIXEL as f32 / doubled_area as f32;
    let to_b = (b.screen - a.screen).as_vec2() * scale;
    let to_c = (c.screen - a.screen).as_vec2() * scale;
    move |at_a, at_b, at_c| Plane {
        value: at_a,
        across: (at_b - at_a) * to_c.y - (at_c - at_a) * to_b.y,
        down: (at_c - at_a) * to_b.x - (at_b - at_a) * to_c.x,
    }
}

/// Each vertex's normal in camera space. Normals go through each matrix's cofactors, which keeps them perpendicular to
/// the surface under any scale.
fn skinned_normals(mesh: &Mesh, matrices: &[Affine3]) -> Vec<Vec3> {
    let cofactors_of = |&Affine3 { matrix3: Mat3 { x_axis: x, y_axis: y, z_axis: z }, .. }| {
        [y.cross(z), z.cross(x), x.cross(y)]
    };
    let cofactors: Vec<_> = matrices.iter().map(cofactors_of).collect();
    let weighted = |normal: Vec3, (bone, weight): (usize, f32)| {
        let [x, y, z] = cofactors[bone];
        (x * normal.x + y * normal.y + z * normal.z).normalize_or_zero() * weight
    };
    let vertices = mesh.skinned_vertices(mesh.rest_positions()).zip(&mesh.normals);
    vertices
        .map(|((_, influences), &normal)| influences.map(|influence| weighted(normal, influence)).sum())
        .collect()
}
