//! Sets up a register of triangles at a time: each one's outline, its light, and the planes of its attributes.

use fearless_simd::prelude::*;

use super::batch::Batch;
use super::lanes::{Floats, Ints, LANES, Quad, floats, gather, inlined, ints, lane_numbers, scatter};
use super::setup::{PIXEL, Setup};
use super::vertex::{Projected, project};
use crate::draw::{Surface, UV_NUDGE};

/// Appends a triangle and an outline for each of `sources`, none of which needs clipping.
#[inline(always)]
pub fn add<S: Simd>(simd: S, setup: &Setup, points: &[[Quad; 1]], sources: &[i32], out: &mut Batch) {
    let (wholes, rest) = sources.as_chunks::<LANES>();
    let mut last = [sources[0]; LANES];
    last[..rest.len()].copy_from_slice(rest);
    for index in 0..sources.len().div_ceil(LANES) {
        add_register(simd, setup, points, wholes.get(index).unwrap_or(&last), out);
        let count = LANES.min(sources.len() - index * LANES);
        out.triangles.keep(count);
        out.outlines.keep(count);
    }
}

#[inline(always)]
fn add_register<S: Simd>(
    simd: S,
    setup: &Setup,
    points: &[[Quad; 1]],
    sources: &[i32; LANES],
    out: &mut Batch,
) {
    let [[ax, ay, az, _], [bx, by, bz, _], [cx, cy, cz, _]] = gather(
        simd,
        #[inline(always)]
        |lane| {
            let [a, b, c] = setup.mesh.triangles[sources[lane] as u32 as usize];
            [points[a as usize][0], points[b as usize][0], points[c as usize][0]]
        },
    );
    let camera = [[ax, ay, az], [bx, by, bz], [cx, cy, cz]];
    let (a, b, c) = (
        project(simd, camera[0], setup.view),
        project(simd, camera[1], setup.view),
        project(simd, camera[2], setup.view),
    );
    let (to_b, to_c) = ([b.x - a.x, b.y - a.y], [c.x - a.x, c.y - a.y]);
    let area = cross(simd, to_b, to_c);
    let scale = floats(simd, PIXEL as f32) / area;
    let slopes =
        Slopes { to_b: [to_b[0] * scale, to_b[1] * scale], to_c: [to_c[0] * scale, to_c[1] * scale] };

    let first = out.triangles.len();
    outline(simd, setup, [a, b, c], area, first, bytemuck::cast_mut(out.outlines.room()));

    let (zero, triangles) =
        (floats(simd, 0.0), bytemuck::cast_mut::<_, [[Quad; 4]; LANES]>(out.triangles.room()));
    let surfaces: &[[f32; 10]] = bytemuck::cast_slice::<Surface, _>(&setup.mesh.surfaces);
    let quad = inlined(
        #[inline(always)]
        |words: &[f32; 10], at: usize| [words[at], words[at + 1], words[at + 2], words[at + 3]],
    );
    let (mut u, mut v) = ([zero; 3], [zero; 3]);
    let colour = if setup.texture.is_some() {
        let [[au, av, bu, bv], [cu, cv, ..], colour] = gather(
            simd,
            #[inline(always)]
            |lane| {
                let words = &surfaces[sources[lane] as u32 as usize];
                [quad(words, 0), quad(words, 4), quad(words, 6)]
            },
        );
        let (p, q, r) = (a.inverse_depth, b.inverse_depth, c.inverse_depth);
        u = slopes.plane((au + UV_NUDGE) * p, (bu + UV_NUDGE) * q, (cu + UV_NUDGE) * r);
        v = slopes.plane((av + UV_NUDGE) * p, (bv + UV_NUDGE) * q, (cv + UV_NUDGE) * r);
        colour
    } else {
        gather(
            simd,
            #[inline(always)]
            |lane| [quad(&surfaces[sources[lane] as u32 as usize], 6)],
        )[0]
    };
    let (depth, light) =
        (slopes.plane(a.inverse_depth, b.inverse_depth, c.inverse_depth), light(simd, setup, camera, area));
    scatter([a.x * (1.0 / PIXEL as f32), a.y * (1.0 / PIXEL as f32), depth[0], depth[1]], 0, triangles);
    scatter([depth[2], colour[0] * light, colour[1] * light, colour[2] * light], 1, triangles);
    if setup.texture.is_some() {
        scatter([u[0], u[1], u[2], v[0]], 2, triangles);
    }
    scatter([v[1], v[2], ints(simd, setup.shader as i32).bitcast(), zero], 3, triangles);
}

/// Of whole numbers: exact in 64 bits, and then rounded once.
#[inline(always)]
fn cross<S: Simd>(simd: S, [ux, uy]: [Floats<S>; 2], [vx, vy]: [Floats<S>; 2]) -> Floats<S> {
    let (ux, uy, vx, vy) = (ux.widen(), uy.widen(), vx.widen(), vy.widen());
    simd.narrow_f64x8(ux.0 * vy.0 - uy.0 * vx.0, ux.1 * vy.1 - uy.1 * vx.1)
}

/// The sides from the first corner, over the doubled area.
struct Slopes<S: Simd> {
    to_b: [Floats<S>; 2],
    to_c: [Floats<S>; 2],
}

impl<S: Simd> Slopes<S> {
    /// The fields of a `Plane`.
    #[inline(always)]
    fn plane(&self, at_a: Floats<S>, at_b: Floats<S>, at_c: Floats<S>) -> [Floats<S>; 3] {
        let (Self { to_b, to_c }, b, c) = (self, at_b - at_a, at_c - at_a);
        [at_a, b * to_c[1] - c * to_b[1], c * to_b[0] - b * to_c[0]]
    }
}

/// As [`Setup::tint`].
#[inline(always)]
fn light<S: Simd>(simd: S, setup: &Setup, [a, b, c]: [[Floats<S>; 3]; 3], area: Floats<S>) -> Floats<S> {
    let (u, v) = ([b[0] - a[0], b[1] - a[1], b[2] - a[2]], [c[0] - a[0], c[1] - a[1], c[2] - a[2]]);
    let (x, y, z) = (u[1] * v[2] - v[1] * u[2], u[2] * v[0] - v[2] * u[0], u[0] * v[1] - v[0] * u[1]);
    let (sun, ambient) = (setup.lighting.sun, setup.lighting.ambient);
    let cosine = (x * sun.x + y * sun.y + z * sun.z) / (x * x + y * y + z * z).sqrt();
    let cosine = area.simd_gt(0.0).select(-cosine, cosine);
    cosine.simd_gt(0.0).select(cosine.min(1.0), floats(simd, 0.0)) * (1.0 - ambient) + ambient
}

/// Those that [`Setup::shows`] refuses shrink to a point. `first` is the index of the first lane's triangle.
#[inline(always)]
fn outline<S: Simd>(
    simd: S,
    setup: &Setup,
    [a, b, c]: [Projected<S>; 3],
    area: Floats<S>,
    first: usize,
    outlines: &mut [[Quad; 2]; LANES],
) {
    let (clockwise, anticlockwise) = (area.simd_gt(0.0), area.simd_lt(0.0));
    let shows = match (setup.mesh.double_sided, setup.mirrored) {
        (true, _) => clockwise | anticlockwise,
        (false, true) => clockwise,
        (false, false) => anticlockwise,
    };
    let word = inlined(
        #[inline(always)]
        |own: Floats<S>, other: Floats<S>| -> Floats<S> {
            shows.select(clockwise.select(own, other).to_int::<Ints<S>>(), ints(simd, 0)).bitcast()
        },
    );
    let index: Floats<S> = (lane_numbers(simd) + first as i32).bitcast();
    scatter([word(a.x, a.x), word(a.y, a.y), word(b.x, c.x), word(b.y, c.y)], 0, outlines);
    scatter([word(c.x, b.x), word(c.y, b.y), index, index], 1, outlines);
}
