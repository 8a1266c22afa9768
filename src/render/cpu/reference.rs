//! The scalar reference: what every pixel must be, worked out one at a time, with no SIMD, bands, blocks, deferred
//! shading or early rejection.
//!
//! It shares clipping, the scalar set-up and the lit path's arithmetic with the renderer. Those have tests against
//! values worked out on paper.

use fearless_simd::Level;
use glam::{Affine3, IVec2, Vec2, Vec3, Vec4};

use super::geometry::grid::{HALF_PIXEL, PIXEL, ProjectedVertex, doubled_area};
use super::geometry::setup::{DrawSetup, nudged_uvs, planes_through};
use super::geometry::{Batch, Plane, ScreenTriangle, ShadingRecord, clip};
use super::job::Job;
use super::raster::depth::DEPTH_TIE;
use super::shade::shader::ROUNDER;
use super::shade::{FogParams, Fragment};
use super::simd::Real;
use crate::base::picture::{Filter, Picture, Size};
use crate::draw::{Assets, DrawList, Material, Wrap};

/// The frame, before any post effects.
pub fn draw(assets: &Assets, list: &DrawList) -> Picture {
    let size = list.view.resolution;
    let mut picture = Picture::EMPTY;
    let colours = picture.reset(size);
    colours.fill(list.background());
    // The bits of the nearest inverse depth at each pixel.
    let mut depths = vec![0; size.area()];

    let job = Job::new(Level::baseline(), assets, list, None);
    for (draw_index, draw) in list.draws.iter().enumerate() {
        let setup = DrawSetup::new(&job, draw_index);
        let batch = set_up(&setup);
        for triangle in batch.triangles.iter() {
            let record = &batch.records[triangle.record as usize];
            for pixel in pixels_around(triangle.corners, size) {
                let index = (pixel.y * size.width as i32 + pixel.x) as usize;
                let centre = pixel.as_vec2() + 0.5 - record.origin;
                let depth = evaluate(record.inverse_depth, centre).to_bits() as i32;
                if !covers(triangle.corners, pixel) || depth < depths[index] - DEPTH_TIE {
                    continue;
                }
                let colour = match batch.varyings.get(record.varyings as usize) {
                    None => shade_fast(&setup, record, centre),
                    Some(varyings) => {
                        let fragment = Fragment::new(record, varyings, centre.x, centre.y);
                        shade_lit(&setup, list, &draw.material, fragment, colours[index])
                    }
                };
                let Some(colour) = colour else { continue };
                colours[index] = colour;
                let is_blended = draw.material.opacity < 1.0;
                if !is_blended {
                    depths[index] = depths[index].max(depth);
                }
            }
        }
    }
    picture
}

/// The triangles of one draw. The batch has no record for the background.
pub fn set_up(setup: &DrawSetup) -> Batch {
    let transform = |Affine3 { matrix3: m, translation }: Affine3, p: Vec3| {
        m.x_axis * p.x + m.y_axis * p.y + m.z_axis * p.z + translation
    };
    let mut camera_positions = Vec::new();
    for (position, influences) in setup.mesh.skinned_vertices(setup.positions) {
        let mut sum = Vec3::ZERO;
        for (bone, weight) in influences {
            sum += transform(setup.matrices[bone], position) * weight;
        }
        camera_positions.push(sum);
    }
    let mut batch = Batch::default();
    for (mesh_triangle, vertices) in setup.mesh.triangles.iter().enumerate() {
        let corners = vertices.map(|vertex| camera_positions[vertex as usize]);
        match corners.map(|corner| ProjectedVertex::new(corner, setup.view)) {
            [Some(a), Some(b), Some(c)] => add_unclipped(setup, [a, b, c], mesh_triangle, &mut batch),
            _ => clip::add_triangle(setup, corners, mesh_triangle, &mut batch),
        }
    }
    batch
}

fn add_unclipped(setup: &DrawSetup, [a, b, c]: [ProjectedVertex; 3], mesh_triangle: usize, out: &mut Batch) {
    let area = doubled_area([a.screen, b.screen, c.screen]);
    if !setup.is_facing(area) {
        return;
    }
    let surface = &setup.mesh.surfaces[mesh_triangle];
    let plane = planes_through([a, b, c], area);
    let uvs = nudged_uvs(surface);
    let uv_plane = |axis: usize| {
        plane(uvs[0][axis] * a.inverse_depth, uvs[1][axis] * b.inverse_depth, uvs[2][axis] * c.inverse_depth)
    };
    let mut record = ShadingRecord {
        origin: a.screen.as_vec2() / PIXEL as f32,
        inverse_depth: plane(a.inverse_depth, b.inverse_depth, c.inverse_depth),
        uv: [uv_plane(0), uv_plane(1)],
        tint: setup.tint([a.camera, b.camera, c.camera], area > 0, surface),
        shader: 0,
        varyings: out.varyings.len() as u32,
    };
    if setup.needs_varyings {
        let (uv, varyings) = setup.unclipped_varyings([a, b, c], mesh_triangle);
        record.uv = uv;
        out.varyings.push(varyings);
    }
    let corners = if area > 0 { [a.screen, b.screen, c.screen] } else { [a.screen, c.screen, b.screen] };
    out.triangles.push(ScreenTriangle { corners, record: out.records.len() as u32, id: 0 });
    out.records.push(record);
}

/// Every pixel of the picture that a triangle's bounds touch.
fn pixels_around([a, b, c]: [IVec2; 3], size: Size) -> impl Iterator<Item = IVec2> {
    let first = (a.min(b).min(c) / PIXEL).max(IVec2::ZERO);
    let last = (a.max(b).max(c) / PIXEL).min(IVec2::new(size.width as i32, size.height as i32) - 1);
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
}

/// Whether a clockwise triangle covers a pixel's centre, by the top-left rule.
pub fn covers([a, b, c]: [IVec2; 3], pixel: IVec2) -> bool {
    [(a, b), (b, c), (c, a)].into_iter().all(|(from, to)| {
        let side = doubled_area([from, to, pixel * PIXEL + HALF_PIXEL]);
        let is_left = to.y < from.y;
        let is_top = to.y == from.y && to.x > from.x;
        side > 0 || (side == 0 && (is_left || is_top))
    })
}

/// `centre` is a pixel's, measured from the origin of the plane's record.
fn evaluate(plane: Plane, centre: Vec2) -> f32 {
    (plane.value + plane.down * centre.y) + plane.across * centre.x
}

/// The pixel of a draw that has no varyings. `None` in a hole of the texture.
fn shade_fast(setup: &DrawSetup, record: &ShadingRecord, centre: Vec2) -> Option<[u8; 4]> {
    let depth = 1.0 / evaluate(record.inverse_depth, centre);
    let texel = sample(setup, Vec2::from(record.uv.map(|plane| evaluate(plane, centre))) * depth);
    let mut colour = texel.truncate() * record.tint;
    let mut offset = Vec3::splat(ROUNDER);
    if let Some(fog) = setup.lighting.fog {
        let fog_colour = Vec3::from(fog.colour.map(f32::from));
        colour = (colour - fog_colour) * ((fog.end - depth) * fog.density).clamp_to(1.0);
        offset += fog_colour;
    }
    let [r, g, b] = (colour + offset - ROUNDER).to_array().map(|channel| channel as u8);
    (texel.w >= 127.5).then_some([r, g, b, 255])
}

/// The pixel of a draw that has varyings, over the pixel that is there already. `None` in a hole of the texture.
fn shade_lit(
    setup: &DrawSetup,
    list: &DrawList,
    material: &Material,
    fragment: Fragment<f32>,
    [r, g, b, under_alpha]: [u8; 4],
) -> Option<[u8; 4]> {
    let texel = sample(setup, fragment.uv().into());
    let fog = FogParams::for_material(list, material);
    let [r, g, b] = fragment
        .colour(list, material, &fog, texel.truncate().into(), [r, g, b].map(f32::from))
        .map(|channel| (channel + ROUNDER - ROUNDER) as u8);
    let alpha = if material.opacity < 1.0 { under_alpha.max(material.alpha) } else { material.alpha };
    (texel.w >= 127.5).then_some([r, g, b, alpha])
}

/// Red, green, blue and alpha in 0..=255. White if the draw has no texture.
fn sample(setup: &DrawSetup, uv: Vec2) -> Vec4 {
    let Some(texture) = setup.texture else { return Vec4::splat(255.0) };
    let size = IVec2::new(texture.width as i32, texture.height as i32);
    let wrapped = |axis: usize| match setup.mesh.wrap[axis] {
        Wrap::Clamp => uv[axis],
        Wrap::Repeat => uv[axis] - uv[axis].floor(),
        Wrap::Mirror => (uv[axis] - (uv[axis] * 0.5 + 0.5).floor() * 2.0).abs(),
    };
    let at = Vec2::new(wrapped(0), wrapped(1)) * size.as_vec2();
    let at = Vec2::new(at.x.clamp_to(size.x as f32), at.y.clamp_to(size.y as f32));
    let texel =
        |at: IVec2| Vec4::from(texture.texels[(at.y * size.x + at.x) as usize].to_le_bytes().map(f32::from));
    if setup.view.texture_filter == Filter::Nearest {
        return texel(at.as_ivec2().min(size - 1));
    }
    let upper_right = (at + 0.5).floor().as_ivec2();
    let share = (at + 0.5).fract();
    let corner = |left: i32, below: i32| {
        let at = upper_right - IVec2::new(left, below);
        let repeats = setup.mesh.wrap.map(|wrap| wrap == Wrap::Repeat).into();
        texel(IVec2::select(repeats, at.rem_euclid(size), at.clamp(IVec2::ZERO, size - 1)))
    };
    let lerp = |a: Vec4, b: Vec4, share: f32| a + (b - a) * share;
    lerp(lerp(corner(1, 1), corner(0, 1), share.x), lerp(corner(1, 0), corner(0, 0), share.x), share.y)
}

impl Real for f32 {
    fn splat(self, value: f32) -> Self {
        value
    }

    fn sqrt(self) -> Self {
        f32::sqrt(self)
    }

    fn clamp_to(self, max: f32) -> Self {
        if self > 0.0 { self.min(max) } else { 0.0 }
    }

    /// Never skips a lamp, so that the renderer's skipping is checked.
    fn is_either_positive(self, _: Self) -> bool {
        false
    }
}
