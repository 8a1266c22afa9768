//! Drops what cannot show, before it costs anything more.
//!
//! The tests are cheap and conservative: they may keep what covers no pixel, but never drop what covers one.

use std::array;
use std::ops::Range;

use fearless_simd::prelude::*;
use glam::{Affine3, Vec3};

use super::grid::{PIXEL, Scissor, doubled_areas};
use super::setup::DrawSetup;
use super::vertex::{OUTSIDE, gather_corners, project};
use crate::draw::{Mesh, View};
use crate::render::cpu::simd::{
    Floats, Ints, LANES, LookupTable, Mask, Pairs, Quad, append_selected, floats, inlined, ints,
    lane_numbers, pairs, words,
};

/// Triangles are culled this many at a time, so that the survivors' data is still in the nearest cache.
pub const CHUNK_TRIANGLES: usize = 512;
/// The bit that is set in a surviving triangle's index if it crosses the near plane or leaves the guard band.
pub const NEEDS_CLIPPING: i32 = i32::MIN;
/// The sign bits of the two halves of a word.
const BOTH_SIGNS: i32 = 0x8000_8000_u32 as i32;

/// Whether the whole posed mesh is beyond one side of a view with perspective, or short of its near plane.
pub fn is_out_of_view(mesh: &Mesh, matrices: &[Affine3], view: &View) -> bool {
    // Two pixels: snapping can move a vertex half a pixel into the picture, and the rest allows for rounding.
    let margin = 2.0 / view.focal;
    // Half the width and height of the view, at a depth of one.
    let slope = view.centre() / view.focal;
    // For the right, left, top, bottom and near sides: whether every box so far is beyond it.
    let mut all_beyond = [true; 5];
    for bone_box in &mesh.bone_bounds {
        let matrix = &matrices[bone_box.bone];
        let centre = matrix.transform_point3(bone_box.bounds.centre().as_vec3());
        let half_size = ((bone_box.bounds.max - bone_box.bounds.min) / 2.0).as_vec3();
        let rounding = 1e-5 * (centre.abs().max_element() + matrix.translation.abs().max_element());
        let extent = matrix.matrix3.abs() * half_size + Vec3::splat(rounding);
        let min = centre - extent;
        let max = centre + extent;

        let furthest = -min.z;
        let edge = slope * furthest + margin * (centre.z.abs() + extent.z);
        let beyond = [min.x > edge.x, max.x < -edge.x, min.y > edge.y, max.y < -edge.y, furthest < view.near];
        all_beyond = array::from_fn(|side| all_beyond[side] && beyond[side]);
        if all_beyond == [false; 5] {
            return false;
        }
    }
    true
}

/// Writes to `out` the indices of those of the mesh's triangles in `chunk` that may cover a pixel centre, and counts
/// them. `cells` are [`super::vertex::Vertices::cells`]. It does not branch on the outcome, which no predictor could
/// guess.
#[inline(always)]
pub fn list_survivors<S: Simd>(
    simd: S,
    setup: &DrawSetup,
    chunk: Range<usize>,
    cells: &[i32],
    out: &mut [i32],
) -> usize {
    let registers = &setup.mesh.corner_lanes[chunk.start / LANES..chunk.end.div_ceil(LANES)];
    let Scissor { first, end } = setup.scissor;
    let first = pairs(ints(simd, first.x | first.y << 16));
    let end = pairs(ints(simd, end.x | end.y << 16));
    let mut count = 0;
    // Only snapped vertices lie where their cells say, so only their facing and their area are known here.
    let is_unsnapped = Mask::splat(simd, !setup.view.vertex_snap);
    let is_double_sided = Mask::splat(simd, setup.is_double_sided);
    let cells = LookupTable::new(cells);
    for (at, corners) in (0..).step_by(LANES).zip(registers) {
        let corners = cells.check(simd, bytemuck::cast_slice(corners));
        let a = pairs(corners.look_up(simd, 0));
        let b = pairs(corners.look_up(simd, 1));
        let c = pairs(corners.look_up(simd, 2));
        let min = a.min(b).min(c);
        let max = a.max(b).max(c);
        // One less than the columns and the rows of centres that are in both the box and the scissor.
        let spare = max.min(end).saturating_sub(min.max(first) + 1);
        let box_has_centre = (words(spare) & BOTH_SIGNS).simd_eq(0);
        let edges = [b - a, c - b, a - c];
        let area = cross(edges[0], edges[1]);
        let is_front = if setup.mirrored { area.simd_gt(0) } else { area.simd_lt(0) };
        let is_facing = is_front | (is_double_sided & area.simd_ne(0));
        // An edge from one side of the guard band to the other is too long for its half of a word.
        let is_too_large = (words(max - min) & BOTH_SIGNS).simd_ne(0);
        let may_show =
            box_has_centre & ((is_facing & !misses_only_centre(edges, area)) | is_too_large | is_unsnapped);
        let needs_clipping = (words(min) << 16).simd_eq(OUTSIDE << 16);
        let index = lane_numbers(simd) + (chunk.start + at) as i32;
        // If even the greatest row is `OUTSIDE`, all three corners are short of the near plane.
        let is_beyond_near = (words(max) >> 16).simd_ne(OUTSIDE);
        let survives = ((may_show & !needs_clipping) | (needs_clipping & is_beyond_near))
            & index.simd_lt(chunk.end as i32);
        count += append_selected(
            needs_clipping.select(index | NEEDS_CLIPPING, index),
            survives,
            &mut out[count..],
        );
    }
    count
}

/// Moves to the front of `survivors` those that face the right way and, if they are tiny, touch a centre, and counts them.
/// Without snapping, [`list_survivors`] can tell neither, and a shadow map has many such triangles. `survivors` has a
/// register of spare places after the first `count`, and `positions` are the mesh's vertices in camera space.
#[inline(always)]
pub fn keep_covering<S: Simd>(
    simd: S,
    setup: &DrawSetup,
    positions: &[[Quad; 1]],
    survivors: &mut [i32],
    count: usize,
) -> usize {
    let mut kept = 0;
    for start in (0..count).step_by(LANES) {
        let is_present = lane_numbers(simd).simd_lt((count - start) as i32);
        let entries = is_present.select(Ints::from_slice(simd, &survivors[start..][..LANES]), ints(simd, 0));
        let mesh_triangles = entries & !NEEDS_CLIPPING;
        let camera = gather_corners(simd, setup, positions, &mesh_triangles.to_array());
        let (a, b, c) = (
            project(simd, camera[0], setup.view),
            project(simd, camera[1], setup.view),
            project(simd, camera[2], setup.view),
        );
        let (x, y) = ([a.x, b.x, c.x], [a.y, b.y, c.y]);
        let area = doubled_areas(simd, [b.x - a.x, b.y - a.y], [c.x - a.x, c.y - a.y]);
        let is_front = if setup.mirrored { area.simd_gt(0.0) } else { area.simd_lt(0.0) };
        let mut shows_back = Mask::splat(simd, setup.is_double_sided);
        if !setup.solid_faces.is_empty() {
            shows_back = LookupTable::new(setup.solid_faces).look_up(mesh_triangles).simd_eq(0);
        }
        let is_facing = is_front | shows_back;
        let survives = is_present & ((is_facing & !misses_all_centres(x, y, area)) | entries.simd_lt(0));
        kept += append_selected(entries, survives, &mut survivors[kept..]);
    }
    kept
}

/// Whether a triangle is tiny, and has no pixel centre inside it or on an edge. Its corners are in whole subpixels.
#[inline(always)]
fn misses_all_centres<S: Simd>(x: [Floats<S>; 3], y: [Floats<S>; 3], area: Floats<S>) -> Mask<S> {
    /// A tiny triangle's box has at most this many centres across and down. Its edge values are exact as floats.
    const SIDE: usize = 3;
    const STEP: f32 = PIXEL as f32;
    let simd = area.simd;
    let first_centre = inlined(
        #[inline(always)]
        |[a, b, c]: [Floats<S>; 3]| ((a.min(b).min(c) * (1.0 / STEP) - 0.5).ceil() + 0.5) * STEP,
    );
    let (left, top) = (first_centre(x), first_centre(y));
    let reach = (x[0].max(x[1]).max(x[2]) - left).max(y[0].max(y[1]).max(y[2]) - top);
    let sign = area.simd_lt(0.0).select(floats(simd, -1.0), floats(simd, 1.0));
    let mut edges = [[area; 3]; 3];
    for (from, to) in [(0, 1), (1, 2), (2, 0)] {
        let (across, down) = ((y[from] - y[to]) * sign, (x[to] - x[from]) * sign);
        edges[from] = [across * (left - x[from]) + down * (top - y[from]), across * STEP, down * STEP];
    }
    let mut innermost = floats(simd, -1.0);
    for _ in 0..SIDE {
        let mut values = [edges[0][0], edges[1][0], edges[2][0]];
        for _ in 0..SIDE {
            innermost = innermost.max(values[0].min(values[1]).min(values[2]));
            for (value, [_, across, _]) in values.iter_mut().zip(edges) {
                *value += across;
            }
        }
        for [start, _, down] in &mut edges {
            *start += *down;
        }
    }
    reach.simd_lt(SIDE as f32 * STEP) & innermost.simd_lt(0.0)
}

/// Whether a triangle with corners on whole pixels has the least area, half a pixel, and covers no centre.
///
/// By Pick's theorem such a triangle meets just one pixel centre, in the middle of the edge that runs an odd way both
/// across and down. By the top-left rule it covers that centre only if that is a left edge.
#[inline(always)]
fn misses_only_centre<S: Simd>(edges: [Pairs<S>; 3], doubled_area: Ints<S>) -> Mask<S> {
    const BOTH_ODD: i32 = 0x1_0001;
    let mut odd_edge = words(edges[2]);
    for edge in [words(edges[0]), words(edges[1])] {
        odd_edge = (edge & BOTH_ODD).simd_eq(BOTH_ODD).select(edge, odd_edge);
    }
    // An edge is on the right if it runs down in a clockwise triangle, or up in the other kind. A word's sign is its Y's.
    doubled_area.abs().simd_eq(1) & (odd_edge ^ doubled_area).simd_ge(0)
}

/// `u.x * v.y - u.y * v.x`.
#[inline(always)]
fn cross<S: Simd>(u: Pairs<S>, v: Pairs<S>) -> Ints<S> {
    let v = words(v).cast_unsigned();
    let turned = pairs(((v >> 16) | (v << 16)).cast_signed()) * pairs(ints(u.simd, -1 << 16 | 1));
    u.simd.pairwise_dot_product_i16x32(u, turned)
}
