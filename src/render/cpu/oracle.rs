//! What every pixel must be, worked out one at a time, with no SIMD, bands, blocks or early rejection.

use glam::{Affine3, IVec2, Vec2, Vec3, Vec4};

use super::batch::{Batch, Outline, Plane, Triangle};
use super::lighting::{Fragment, Haze, Real};
use super::setup::{Corner, DEPTH_TIE, HALF_PIXEL, PIXEL, Setup, doubled_area, planes_through};
use super::shader::ROUNDER;
use super::{Job, Level, clip};
use crate::base::picture::{Filter, Picture};
use crate::draw::{Assets, DrawList, Lighting, Material, Texture, Wrap};

pub fn draw(assets: &Assets, list: &DrawList) -> Picture {
    let size = list.view.resolution;
    let mut picture = Picture::EMPTY;
    let colours = picture.reset(size);
    colours.fill(list.background());
    let mut depths = vec![0; size.area()];

    let job = Job::new(Level::baseline(), assets, list, None);
    for draw in 0..list.draws.len() {
        let setup = Setup::new(&job, draw);
        let batch = triangles(&setup);
        for outline in batch.outlines.iter() {
            let triangle = &batch.triangles[outline.triangle as usize];
            let (detail, look) = (batch.details.get(triangle.detail as usize), &list.draws[draw].look);
            let [a, b, c] = outline.corners;
            let first = (a.min(b).min(c) / PIXEL).max(IVec2::ZERO);
            let last = (a.max(b).max(c) / PIXEL).min(IVec2::new(size.width as i32, size.height as i32) - 1);
            for pixel in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec2::new(x, y))) {
                let index = (pixel.y * size.width as i32 + pixel.x) as usize;
                let spot = pixel.as_vec2() + 0.5 - triangle.origin;
                let depth = on(triangle.inverse_depth, spot).to_bits() as i32;
                if covers(outline.corners, pixel)
                    && depth >= depths[index] - DEPTH_TIE
                    && let Some(colour) = match detail {
                        None => shade(&setup, &list.lighting, triangle, spot),
                        Some(detail) => shade_in_detail(
                            &setup,
                            list,
                            look,
                            Fragment::at(triangle, detail, spot.x, spot.y),
                            colours[index],
                        ),
                    }
                {
                    colours[index] = colour;
                    depths[index] = depths[index].max(if look.opacity < 1.0 { 0 } else { depth });
                }
            }
        }
    }
    picture
}

pub fn triangles(setup: &Setup) -> Batch {
    let moved = |Affine3 { matrix3: m, translation }: Affine3, p: Vec3| {
        m.x_axis * p.x + m.y_axis * p.y + m.z_axis * p.z + translation
    };
    let vertices: Vec<Vec3> = (setup.mesh.skinned_vertices(setup.positions))
        .map(|(p, bones)| {
            bones.fold(Vec3::ZERO, |sum, (bone, weight)| sum + moved(setup.matrices[bone], p) * weight)
        })
        .collect();
    let mut triangles = Batch::default();
    for (source, corners) in setup.mesh.triangles.iter().enumerate() {
        let camera = corners.map(|corner| vertices[corner as usize]);
        match camera.map(|corner| Corner::at(corner, setup.view)) {
            [Some(a), Some(b), Some(c)] if !setup.shows(doubled_area([a.screen, b.screen, c.screen])) => {}
            [Some(a), Some(b), Some(c)] => add(setup, [a, b, c], source, &mut triangles),
            _ => clip::set_up(setup, camera, source, &mut triangles),
        }
    }
    triangles
}

fn add(setup: &Setup, [a, b, c]: [Corner; 3], source: usize, out: &mut Batch) {
    let (area, surface) = (doubled_area([a.screen, b.screen, c.screen]), &setup.mesh.surfaces[source]);
    let (plane, [p, q, r]) = (planes_through([a, b, c], area), setup.uvs(surface));
    let (p, q, r) = (p * a.inverse_depth, q * b.inverse_depth, r * c.inverse_depth);
    let mut triangle = Triangle {
        origin: a.screen.as_vec2() / PIXEL as f32,
        inverse_depth: plane(a.inverse_depth, b.inverse_depth, c.inverse_depth),
        uv: [plane(p.x, q.x, r.x), plane(p.y, q.y, r.y)],
        tint: setup.tint([a.camera, b.camera, c.camera], area > 0, surface),
        shader: 0,
        detail: out.details.len() as u32,
    };
    if setup.needs_details {
        let detail;
        (triangle.uv, detail) = setup.detail_within([a, b, c], source);
        out.details.push(detail);
    }
    let corners = if area > 0 { [a.screen, b.screen, c.screen] } else { [a.screen, c.screen, b.screen] };
    out.outlines.push(Outline { corners, triangle: out.triangles.len() as u32, mark: 0 });
    out.triangles.push(triangle);
}

/// The top-left rule, for a clockwise outline.
pub fn covers([a, b, c]: [IVec2; 3], pixel: IVec2) -> bool {
    [(a, b), (b, c), (c, a)].into_iter().all(|(from, to)| {
        let side = doubled_area([from, to, pixel * PIXEL + HALF_PIXEL]);
        let (is_left, is_top) = (to.y < from.y, to.y == from.y && to.x > from.x);
        side > 0 || (side == 0 && (is_left || is_top))
    })
}

fn on(plane: Plane, spot: Vec2) -> f32 {
    (plane.value + plane.down * spot.y) + plane.across * spot.x
}

fn limit(value: f32, most: f32) -> f32 {
    if value > 0.0 { value.min(most) } else { 0.0 }
}

fn shade(setup: &Setup, lighting: &Lighting, triangle: &Triangle, spot: Vec2) -> Option<[u8; 4]> {
    let depth = 1.0 / on(triangle.inverse_depth, spot);
    let uv = Vec2::from(triangle.uv.map(|plane| on(plane, spot))) * depth;
    let texel = setup.texture.map_or(Vec4::splat(255.0), |texture| sample(setup, texture, uv));
    let lit = texel.truncate() * triangle.tint;
    let (mut varying, mut offset) = (lit, Vec3::splat(ROUNDER));
    if let Some(fog) = lighting.fog {
        let colour = Vec3::from(fog.colour.map(f32::from));
        varying = (lit - colour) * limit((fog.end - depth) * fog.density, 1.0);
        offset += colour;
    }
    let [r, g, b] = (varying + offset - ROUNDER).to_array().map(|channel| channel as u8);
    (texel.w >= 127.5).then_some([r, g, b, 255])
}

impl Real for f32 {
    fn like(self, value: f32) -> Self {
        value
    }

    fn root(self) -> Self {
        self.sqrt()
    }

    fn limit(self, most: f32) -> Self {
        limit(self, most)
    }

    fn is_either_positive(self, _: Self) -> bool {
        false
    }
}

fn shade_in_detail(
    setup: &Setup,
    list: &DrawList,
    look: &Material,
    fragment: Fragment<f32>,
    [r, g, b, alpha]: [u8; 4],
) -> Option<[u8; 4]> {
    let texel =
        setup.texture.map_or(Vec4::splat(255.0), |texture| sample(setup, texture, fragment.uv().into()));
    let [r, g, b] = fragment
        .colour(list, look, &Haze::around(list, look), texel.truncate().into(), [r, g, b].map(f32::from))
        .map(|channel| (channel + ROUNDER - ROUNDER) as u8);
    (texel.w >= 127.5).then_some([
        r,
        g,
        b,
        if look.opacity < 1.0 { alpha.max(look.alpha) } else { look.alpha },
    ])
}

fn sample(setup: &Setup, texture: &Texture, uv: Vec2) -> Vec4 {
    let sides = IVec2::new(texture.width as i32, texture.height as i32);
    let wrapped = |axis: usize| match setup.mesh.wrap[axis] {
        Wrap::Clamp => uv[axis],
        Wrap::Repeat => uv[axis] - uv[axis].floor(),
        Wrap::Mirror => (uv[axis] - (uv[axis] * 0.5 + 0.5).floor() * 2.0).abs(),
    };
    let at = Vec2::new(wrapped(0), wrapped(1)) * sides.as_vec2();
    let at = Vec2::new(limit(at.x, sides.x as f32), limit(at.y, sides.y as f32));
    let texel =
        |at: IVec2| Vec4::from(texture.texels[(at.y * sides.x + at.x) as usize].to_le_bytes().map(f32::from));
    if setup.view.texture_filter == Filter::Nearest {
        return texel(at.as_ivec2().min(sides - 1));
    }
    let (upper_right, share) = ((at + 0.5).floor().as_ivec2(), (at + 0.5).fract());
    let corner = |left: i32, below: i32| {
        let at = upper_right - IVec2::new(left, below);
        let repeats = setup.mesh.wrap.map(|wrap| wrap == Wrap::Repeat).into();
        texel(IVec2::select(repeats, at.rem_euclid(sides), at.clamp(IVec2::ZERO, sides - 1)))
    };
    let mix = |a: Vec4, b: Vec4, share: f32| a + (b - a) * share;
    mix(mix(corner(1, 1), corner(0, 1), share.x), mix(corner(1, 0), corner(0, 0), share.x), share.y)
}
