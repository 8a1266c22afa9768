//! Throws away what cannot show, before it costs anything more.

use std::ops::Range;

use fearless_simd::prelude::*;
use glam::{Affine3, Vec3};

use super::lanes::{Ints, LANES, Mask, append, ints, lane_numbers};
use super::memory::Table;
use super::setup::Setup;
use super::vertex::NOWHERE;
use crate::draw::{Mesh, View};

/// Triangles are sifted this many at a time, so that the survivors' data is still in the nearest cache.
pub const BATCH: usize = 512;

/// Whether the whole posed mesh is beyond one side of the view.
pub fn is_out_of_view(mesh: &Mesh, matrices: &[Affine3], view: &View) -> bool {
    // Snapping can move a vertex half a pixel into the picture. The rest is room for rounding.
    let margin = 2.0 / view.focal;
    let slope = view.centre() / view.focal;
    let mut beyond = [true; 5];
    for part in &mesh.bone_bounds {
        let matrix = &matrices[part.bone];
        let centre = matrix.transform_point3(part.bounds.centre().as_vec3());
        let half = ((part.bounds.max - part.bounds.min) / 2.0).as_vec3();
        let rounding = 1e-5 * (centre.abs().max_element() + matrix.translation.abs().max_element());
        let reach = matrix.matrix3.abs() * half + Vec3::splat(rounding);
        let (least, most) = (centre - reach, centre + reach);

        let depth = -least.z;
        let edge = slope * depth + margin * (centre.z.abs() + reach.z);
        let sides =
            [least.x > edge.x, most.x < -edge.x, least.y > edge.y, most.y < -edge.y, depth < view.near];
        beyond = std::array::from_fn(|side| beyond[side] && sides[side]);
        if beyond == [false; 5] {
            return false;
        }
    }
    true
}

/// Marks an index in a list of kept triangles.
pub const TO_CLIP: i32 = i32::MIN;

/// Appends the indices of the triangles that may cover a pixel centre to `kept`, and counts them. It does not
/// branch on the outcome, which no predictor could guess.
#[inline(always)]
pub fn keep<S: Simd>(simd: S, setup: &Setup, batch: Range<usize>, cells: &[i32], kept: &mut [i32]) -> usize {
    let (cells, lanes) =
        (Table::new(cells), &setup.mesh.corner_lanes[batch.start / LANES..batch.end.div_ceil(LANES)]);
    let (size, mut count) = (setup.view.resolution, 0);
    // Only snapped vertices lie where their cells say, so only their facing and their area are known here.
    let (is_unknown, is_either) = (!setup.view.vertex_snap, setup.mesh.double_sided);
    let (is_unknown, is_either) = (Mask::splat(simd, is_unknown), Mask::splat(simd, is_either));
    for (at, corners) in (0..).step_by(LANES).zip(lanes) {
        let (mut x, mut y) = ([ints(simd, 0); 3], [ints(simd, 0); 3]);
        for corner in 0..3 {
            let cell = cells.look_up_stored(simd, bytemuck::cast_ref(&corners[corner]));
            (x[corner], y[corner]) = ((cell << 16) >> 16, cell >> 16);
        }
        let (left, right) = (x[0].min(x[1]).min(x[2]), x[0].max(x[1]).max(x[2]));
        let (top, bottom) = (y[0].min(y[1]).min(y[2]), y[0].max(y[1]).max(y[2]));
        let is_sampled = left.max(0).simd_lt(right.min(size.width as i32))
            & top.max(0).simd_lt(bottom.min(size.height as i32));
        let area = (x[1] - x[0]) * (y[2] - y[0]) - (y[1] - y[0]) * (x[2] - x[0]);
        let faces = if setup.mirrored { area.simd_gt(0) } else { area.simd_lt(0) };
        let shows =
            is_sampled & (((faces | (is_either & area.simd_ne(0))) & !misses(x, y, area)) | is_unknown);
        let (to_clip, index) = (left.simd_eq(NOWHERE), lane_numbers(simd) + (batch.start + at) as i32);
        let is_kept =
            ((shows & !to_clip) | (to_clip & bottom.simd_ne(NOWHERE))) & index.simd_lt(batch.end as i32);
        count += append(to_clip.select(index | TO_CLIP, index), is_kept, &mut kept[count..]);
    }
    count
}

/// For corners on whole pixels. The smallest such triangle meets just one pixel centre, in the middle of the edge that
/// runs an odd way both across and down (by Pick's theorem), and covers it only if that is a left edge.
#[inline(always)]
fn misses<S: Simd>(x: [Ints<S>; 3], y: [Ints<S>; 3], doubled_area: Ints<S>) -> Mask<S> {
    let mut fall = y[0] - y[2];
    for from in 0..2 {
        let (across, down) = (x[from + 1] - x[from], y[from + 1] - y[from]);
        fall = (across & down & 1).simd_eq(1).select(down, fall);
    }
    doubled_area.abs().simd_eq(1) & (fall ^ doubled_area).simd_ge(0)
}
