//! Throws away what cannot show, before it costs anything more.

use glam::{Affine3, Vec3};

use super::setup::{Setup, doubled_area};
use super::vertex::{Projected, cell};
use crate::draw::{Mesh, View};

/// Triangles are sifted this many at a time, so that the survivors' data is still in the nearest cache.
pub const BATCH: usize = 1024;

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
pub const TO_CLIP: u16 = 1 << 15;

/// Writes the indices of the triangles that may cover a pixel centre to the front of `kept`, and counts them.
/// Neither this nor `keep_facing` branches on the outcome, which no predictor could guess.
/// `MAY_CLIP` must be true if any vertex needs clipping.
#[inline(never)]
pub fn keep_sampled<const MAY_CLIP: bool>(
    triangles: &[[u32; 3]],
    cells: &[i32],
    kept: &mut [u16; BATCH],
) -> usize {
    let mut count = 0;
    for (index, &[a, b, c]) in triangles.iter().enumerate() {
        let (a, b, c) = (cells[a as usize], cells[b as usize], cells[c as usize]);
        kept[count % BATCH] = index as u16;
        if MAY_CLIP && (a | b | c) & cell::NEEDS_CLIPPING != 0 {
            std::hint::cold_path();
            kept[count % BATCH] |= TO_CLIP;
            count += usize::from(a & b & c & cell::BEHIND == 0);
            continue;
        }
        // Each field that differs carries into the spare bit above it.
        let differing = ((a ^ b) | (a ^ c)) + (cell::COLUMN | cell::ROW);
        const CARRIES: i32 = (1 | 1 << cell::ROW_SHIFT) << cell::BITS;
        count += usize::from(differing & CARRIES == CARRIES);
    }
    count
}

/// Moves the triangles that face the camera, or need clipping, to the front of `kept`, and counts them.
#[inline(always)]
pub fn keep_facing(triangles: &[[u32; 3]], vertices: Projected, setup: &Setup, kept: &mut [u16]) -> usize {
    let mut count = 0;
    for i in 0..kept.len() {
        let entry = kept[i];
        let [a, b, c] = triangles[usize::from(entry & !TO_CLIP)];
        let area = doubled_area([vertices.screen(a), vertices.screen(b), vertices.screen(c)]);
        kept[count] = entry;
        count += usize::from((entry & TO_CLIP != 0) | setup.shows(area));
    }
    count
}
