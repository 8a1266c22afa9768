//! The scalar reference: what every pixel must be, worked out one at a time, with no SIMD, bands, blocks, deferred
//! shading or early rejection.
//!
//! It shares clipping, the scalar set-up and the arithmetic of light, shadows and blending with the renderer. Those have tests against
//! values worked out on paper.

use fearless_simd::Level;
use glam::{Affine3, IVec2, Vec2, Vec3, Vec4};

use super::depth_maps::{DepthMaps, MapLayout};
use super::geometry::grid::{HALF_PIXEL, PIXEL, ProjectedVertex, Scissor, doubled_area};
use super::geometry::setup::{DrawSetup, nudged_uvs, planes_through};
use super::geometry::{Batch, Plane, ScreenTriangle, ShadingRecord, clip};
use super::job::Job;
use super::raster::depth::DEPTH_TIE;
use super::raster::particles::depth_bits;
use super::shade::blend::{blend_particle, place_in_particle};
use super::shade::shader::ROUNDER;
use super::shade::{FogParams, Fragment, PixelInputs};
use super::shadow_maps::as_draw_list;
use super::simd::Real;
use super::sun_shadow::cascade::ReceivingPoint;
use super::sun_shadow::tag;
use crate::base::picture::{Filter, Picture, Size};
use crate::draw::{Assets, BlendMode, DrawList, Particle, PostEffects, Texture, Wrap};

/// The frame, before any post effects.
pub fn draw(assets: &Assets, list: &DrawList) -> Picture {
    let size = list.view.resolution;
    let mut picture = Picture::EMPTY;
    let colours = picture.reset(size);
    colours.fill(list.background());
    // The bits of the nearest inverse depth at each pixel.
    let mut depths = vec![0; size.area()];

    let depth_maps = draw_shadow_maps(assets, list);
    let job = Job { depth_maps: &depth_maps, ..Job::new(Level::baseline(), assets, list, None) };
    let mut particles = list.particles.iter().enumerate().peekable();
    for (draw_index, draw) in list.draws.iter().enumerate() {
        while let Some((_, particle)) = particles.next_if(|&(index, _)| index < draw.particles_behind) {
            draw_particle(&job, particle, &depths, colours);
        }
        let setup = DrawSetup::new(&job, draw_index);
        let batch = set_up(&setup);
        for (pixel, triangle) in covered_pixels(&batch, size) {
            let record = triangle.record as usize;
            let index = (pixel.y * size.width as i32 + pixel.x) as usize;
            let depth = depth_at(&batch.records[record], pixel);
            if depth < depths[index] - DEPTH_TIE {
                continue;
            }
            let colour = if setup.needs_varyings {
                shade_lit(&job, &setup, &batch, record, pixel, colours[index])
            } else {
                let is_shadowed = is_in_sun_shadow(&job, &batch, triangle, pixel, depths[index].max(depth));
                shade_fast(&job, &setup, &batch.records[record], pixel, is_shadowed)
            };
            let Some(colour) = colour else { continue };
            let is_depth_only = draw.material.blend == BlendMode::DepthOnly;
            if !is_depth_only {
                colours[index] = colour;
            }
            if !draw.material.is_blended() || is_depth_only {
                depths[index] = depths[index].max(depth);
            }
        }
    }
    for (_, particle) in particles {
        draw_particle(&job, particle, &depths, colours);
    }
    picture
}

fn draw_shadow_maps(assets: &Assets, list: &DrawList) -> DepthMaps {
    let mut maps = DepthMaps::default();
    maps.lay_out(&list.shadow_maps);
    for (index, (map, layout)) in list.shadow_maps.iter().zip(MapLayout::all(&list.shadow_maps)).enumerate() {
        let from_light = as_draw_list(assets, list, map);
        let job = Job::for_shadow_map(Level::baseline(), assets, &from_light);
        for draw in 0..from_light.draws.len() {
            let setup = DrawSetup::new(&job, draw);
            let batch = set_up(&setup);
            for (pixel, triangle) in covered_pixels(&batch, map.view.resolution) {
                let record = triangle.record as usize;
                if setup.needs_varyings
                    && surface_texel(&job, &setup, fragment_at(&batch, record, pixel).uv().into()).w < 127.5
                {
                    continue;
                }
                let word = layout.index(pixel) - layout.index(IVec2::ZERO);
                let blocks = maps.target(index, Scissor::of(&map.view)).blocks;
                let nearest = &mut bytemuck::cast_slice_mut::<_, i32>(blocks)[word];
                *nearest = depth_at(&batch.records[record], pixel).max(*nearest);
            }
        }
    }
    maps
}

fn draw_particle(job: &Job, particle: &Particle, depths: &[i32], colours: &mut [[u8; 4]]) {
    let view = &job.list.view;
    let Some(screen) = particle.on_screen(view) else { return };
    let width = view.resolution.width as usize;
    for (index, pixel) in colours.iter_mut().enumerate() {
        let place = place_in_particle(&screen, [index % width, index / width].map(|at| at as f32 + 0.5));
        if place.iter().all(|at| (-0.5..0.5).contains(at)) && depths[index] <= depth_bits(view, screen.depth)
        {
            let texture = particle.texture.map(|texture| &job.assets.textures[texture]);
            let texel = sample(
                texture,
                [Wrap::Clamp; 2],
                view.texture_filter,
                Vec2::from(place) * screen.uv_scale + 0.5,
            );
            let [r, g, b, alpha] = *pixel;
            let (colour, code) =
                blend_particle(particle, screen.opacity, texel.into(), [r, g, b].map(f32::from));
            let [r, g, b] = colour.map(rounded);
            *pixel = [r, g, b, stacked_alpha(job.list, alpha, rounded(code))];
        }
    }
}

/// Each with its triangle, in the order of the triangles.
fn covered_pixels(batch: &Batch, size: Size) -> impl Iterator<Item = (IVec2, &ScreenTriangle)> {
    batch.triangles.iter().flat_map(move |triangle| {
        let pixels = pixels_around(triangle.corners, size).filter(|&pixel| covers(triangle.corners, pixel));
        pixels.map(move |pixel| (pixel, triangle))
    })
}

fn depth_at(record: &ShadingRecord, pixel: IVec2) -> i32 {
    evaluate(record.inverse_depth, pixel.as_vec2() + 0.5 - record.origin).to_bits() as i32
}

fn fragment_at(batch: &Batch, record: usize, pixel: IVec2) -> Fragment<f32> {
    let record = &batch.records[record];
    let centre = pixel.as_vec2() + 0.5 - record.origin;
    Fragment::new(record, &batch.varyings[record.varyings as usize], centre.x, centre.y)
}

fn stacked_alpha(list: &DrawList, under: u8, over: u8) -> u8 {
    if !list.post.is_transparent || under.max(over) >= PostEffects::MIN_SOLID_ALPHA {
        return under.max(over);
    }
    let (under, over) = (u32::from(under), u32::from(over));
    (under + over - ((under * over * 516 + (1 << 15)) >> 16)) as u8
}

fn rounded(channel: f32) -> u8 {
    (channel + ROUNDER - ROUNDER) as u8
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
    if !setup.is_facing(area, mesh_triangle) {
        return;
    }
    let surface = &setup.mesh.surfaces[mesh_triangle];
    let plane = planes_through([a, b, c], area);
    let uvs = nudged_uvs(surface);
    let uv_plane = |axis: usize| {
        plane(uvs[0][axis] * a.inverse_depth, uvs[1][axis] * b.inverse_depth, uvs[2][axis] * c.inverse_depth)
    };
    let sunlight = setup.sunlight([a.camera, b.camera, c.camera], area > 0);
    let record = ShadingRecord {
        origin: a.screen.as_vec2() / PIXEL as f32,
        inverse_depth: plane(a.inverse_depth, b.inverse_depth, c.inverse_depth),
        uv: [uv_plane(0), uv_plane(1)],
        tint: setup.tint(sunlight, surface),
        shader: 0,
        varyings: setup.shadowed_share(sunlight).to_bits(),
    };
    let corners = if area > 0 { [a.screen, b.screen, c.screen] } else { [a.screen, c.screen, b.screen] };
    let id = setup.shadowing_sun.map_or(0, |strength| tag::of_triangle(sunlight, strength) as u32);
    out.triangles.push(ScreenTriangle { corners, record: out.records.len() as u32, id });
    out.records.push(record);
    if setup.needs_varyings {
        out.add_lit_planes(out.records.len() - 1, setup.unclipped_lit_planes([a, b, c], mesh_triangle));
    }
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
fn shade_fast(
    job: &Job,
    setup: &DrawSetup,
    record: &ShadingRecord,
    pixel: IVec2,
    is_shadowed: bool,
) -> Option<[u8; 4]> {
    let centre = pixel.as_vec2() + 0.5 - record.origin;
    let depth = 1.0 / evaluate(record.inverse_depth, centre);
    let texel = surface_texel(job, setup, Vec2::from(record.uv.map(|plane| evaluate(plane, centre))) * depth);
    let share = if is_shadowed { f32::from_bits(record.varyings) } else { 1.0 };
    let mut colour = texel.truncate() * (record.tint * share);
    let mut offset = Vec3::splat(ROUNDER);
    if let Some(fog) = setup.lighting.fog {
        let fog_colour = Vec3::from(fog.colour.map(f32::from));
        colour = (colour - fog_colour) * ((fog.end - depth) * fog.density).clamp_to(1.0);
        offset += fog_colour;
    }
    let [r, g, b] = (colour + offset - ROUNDER).to_array().map(rounded);
    (texel.w >= 127.5).then_some([r, g, b, 255])
}

/// `nearest` is what the depth buffer holds once the triangle has been drawn.
fn is_in_sun_shadow(job: &Job, batch: &Batch, triangle: &ScreenTriangle, pixel: IVec2, nearest: i32) -> bool {
    let Some(slant) = tag::slant(triangle.id as i32) else { return false };
    let centre = pixel.as_vec2() + 0.5;
    let inverse_depth = if triangle.id as i32 & tag::CLIPPED == 0 {
        f32::from_bits(nearest as u32)
    } else {
        evaluate(batch.true_depths[triangle.record as usize], centre)
    };
    let point = ReceivingPoint { centre: centre.into(), depth: 1.0 / inverse_depth };
    job.cascades.iter().filter(|cascade| cascade.depths.contains(&point.depth)).any(|cascade| {
        let [x, y, height] = cascade.locate(&point);
        let is_inside = (0.0..cascade.size.x).contains(&x) && (0.0..cascade.size.y).contains(&y);
        let texel = || job.depth_maps.words()[cascade.layout.index(Vec2::new(x, y).as_ivec2())];
        is_inside && f32::from_bits(texel() as u32) > cascade.threshold(height, point.depth, slant)
    })
}

/// The pixel of a draw that has varyings, over the pixel that is there already. `None` in a hole of the texture.
fn shade_lit(
    job: &Job,
    setup: &DrawSetup,
    batch: &Batch,
    index: usize,
    pixel: IVec2,
    [r, g, b, under_alpha]: [u8; 4],
) -> Option<[u8; 4]> {
    let material = &job.list.draws[setup.draw as usize].material;
    let record = &batch.records[index];
    let centre = pixel.as_vec2() + 0.5;
    let lamplight = batch.lamplight.get(record.varyings as usize);
    let inputs = PixelInputs {
        centre: centre.into(),
        depth_maps: job.depth_maps,
        lamplight: lamplight.map(|planes| planes.map(|plane| evaluate(plane, centre - record.origin))),
    };
    let fragment = fragment_at(batch, index, pixel);
    let texel = surface_texel(job, setup, fragment.uv().into());
    let fog = FogParams::for_material(job.list, material);
    let (colour, code) =
        fragment.colour(job.list, material, &fog, &inputs, texel.into(), [r, g, b].map(f32::from));
    let [r, g, b] = colour.map(rounded);
    let own_alpha = code.map_or(material.alpha, rounded);
    let alpha =
        if material.is_blended() { stacked_alpha(job.list, under_alpha, own_alpha) } else { own_alpha };
    (texel.w >= 127.5 || material.blend.uses_texture_alpha()).then_some([r, g, b, alpha])
}

fn surface_texel(job: &Job, setup: &DrawSetup, uv: Vec2) -> Vec4 {
    let wrap = job.list.draws[setup.draw as usize].material.wrap(setup.mesh.wrap);
    sample(setup.texture, wrap, setup.view.texture_filter, uv)
}

/// Red, green, blue and alpha in 0..=255. White if there is no texture.
fn sample(texture: Option<&Texture>, wrap: [Wrap; 2], filter: Filter, uv: Vec2) -> Vec4 {
    let Some(texture) = texture else { return Vec4::splat(255.0) };
    let size = IVec2::new(texture.width as i32, texture.height as i32);
    let wrapped = |axis: usize| match wrap[axis] {
        Wrap::Clamp => uv[axis],
        Wrap::Repeat => uv[axis] - uv[axis].floor(),
        Wrap::Mirror => (uv[axis] - (uv[axis] * 0.5 + 0.5).floor() * 2.0).abs(),
    };
    let at = Vec2::new(wrapped(0), wrapped(1)) * size.as_vec2();
    let at = Vec2::new(at.x.clamp_to(size.x as f32), at.y.clamp_to(size.y as f32));
    let texel =
        |at: IVec2| Vec4::from(texture.texels[(at.y * size.x + at.x) as usize].to_le_bytes().map(f32::from));
    if filter == Filter::Nearest {
        return texel(at.as_ivec2().min(size - 1));
    }
    let upper_right = (at + 0.5).floor().as_ivec2();
    let share = (at + 0.5).fract();
    let corner = |left: i32, below: i32| {
        let at = upper_right - IVec2::new(left, below);
        let repeats = wrap.map(|wrap| wrap == Wrap::Repeat).into();
        texel(IVec2::select(repeats, at.rem_euclid(size), at.clamp(IVec2::ZERO, size - 1)))
    };
    let lerp = |a: Vec4, b: Vec4, share: f32| a + (b - a) * share;
    lerp(lerp(corner(1, 1), corner(0, 1), share.x), lerp(corner(1, 0), corner(0, 0), share.x), share.y)
}
