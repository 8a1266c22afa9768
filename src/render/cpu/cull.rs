//! Throws away what cannot show, before it costs anything more.

use glam::{Affine3, Vec3};

use super::vertex::cell;
use crate::draw::{Mesh, View};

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

/// Writes the indices of the triangles that may cover a pixel centre to the front of `kept`, and counts them.
/// There is no branch on the outcome, which no predictor could guess.
#[inline(always)]
pub fn keep_sampled(triangles: &[[u32; 3]], cells: &[i32], kept: &mut [u16]) -> usize {
    let mut count = 0;
    for (index, &[a, b, c]) in triangles.iter().enumerate() {
        let (a, b, c) = (cells[a as usize], cells[b as usize], cells[c as usize]);
        let differing = (a ^ b) | (a ^ c);
        let mut keep = (differing & cell::COLUMN != 0) & (differing & cell::ROW != 0);
        if (a | b | c) & cell::NEEDS_CLIPPING != 0 {
            keep = a & b & c & cell::BEHIND == 0;
        }
        kept[count] = index as u16;
        count += usize::from(keep);
    }
    count
}
