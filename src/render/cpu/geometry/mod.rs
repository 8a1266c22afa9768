//! Takes one draw from its mesh to the triangles that are worth rasterising.
//!
//! Most triangles of a detailed mesh face away, or are too small to cover a pixel centre. So the stages run from the
//! cheapest to the dearest, and each drops what it can:
//!
//! 1. [`cull`] drops the whole draw if its bounds are out of view.
//! 2. [`vertex`] skins each vertex, and notes which pixel it falls in.
//! 3. [`cull`] drops triangles by those pixels alone.
//! 4. [`assemble`] sets up the rest, a register at a time. The few that need clipping go through [`clip`] instead.

mod assemble;
mod batch;
pub mod clip;
mod cull;
pub mod grid;
pub mod setup;
#[cfg(test)]
mod tests;
mod vertex;

pub use batch::{Batch, Plane, ScreenTriangle, ShadingRecord, Varyings};
use cull::{CHUNK_TRIANGLES, NEEDS_CLIPPING};
use glam::Vec3;
use grid::ProjectedVertex;
use setup::DrawSetup;
use vertex::Vertices;

use super::job::Job;
use super::simd::{LANES, dispatch, map3};

/// The geometry stages' scratch memory, which is kept from draw to draw.
#[derive(Default)]
pub struct Geometry {
    vertices: Vertices,
    /// The triangles that survived culling, as indices into the mesh's, in order. See [`NEEDS_CLIPPING`].
    survivors: Vec<i32>,
}

impl Geometry {
    /// Appends the triangles of one of the list's draws to `out`, in the mesh's order.
    pub fn set_up(&mut self, job: &Job, draw_index: usize, out: &mut Batch) {
        let draw = &job.list.draws[draw_index];
        let view = &job.list.view;
        let mesh = &job.assets.meshes[draw.mesh];
        let matrices = &job.list.matrices[draw.matrices.clone()];
        // The bounds do not hold for a morphed mesh, and the test assumes perspective.
        if draw.morphed_start.is_none() && view.far.is_none() && cull::is_out_of_view(mesh, matrices, view) {
            return;
        }
        let setup = &DrawSetup::new(job, draw_index);
        let Self { vertices, survivors } = self;
        survivors.resize(CHUNK_TRIANGLES + 2 * LANES, 0);
        dispatch!(job.level, simd => vertices.transform(simd, setup));
        let mut count = 0;
        for first in (0..mesh.triangles.len()).step_by(CHUNK_TRIANGLES) {
            let chunk = first..mesh.triangles.len().min(first + CHUNK_TRIANGLES);
            let is_last = chunk.end == mesh.triangles.len();
            let listed = &mut survivors[count..];
            let mut added = dispatch!(job.level, simd => cull::list_survivors(simd, setup, chunk, &vertices.cells, listed));
            if job.is_shadow_map {
                added = dispatch!(job.level, simd => cull::keep_covering(simd, setup, &vertices.positions, listed, added));
            }
            count += added;
            // What does not fill a register waits for the next chunk.
            let ready = if is_last { count } else { count / LANES * LANES };
            add_survivors(job, setup, vertices, &survivors[..ready], out);
            survivors.copy_within(ready..count, 0);
            count -= ready;
        }
    }
}

/// Clips the triangles that need it one by one, and assembles each run between them, so that their order is kept.
fn add_survivors(job: &Job, setup: &DrawSetup, vertices: &Vertices, mut survivors: &[i32], out: &mut Batch) {
    let corners_of =
        |mesh_triangle: usize| map3(setup.mesh.triangles[mesh_triangle], |vertex| vertices.position(vertex));
    let any_needs_clipping = survivors.iter().fold(0, |any, entry| any | entry) & NEEDS_CLIPPING != 0;
    while let Some(&entry) = survivors.first() {
        if entry & NEEDS_CLIPPING != 0 {
            let mesh_triangle = (entry & !NEEDS_CLIPPING) as usize;
            clip::add_triangle(setup, corners_of(mesh_triangle), mesh_triangle, out);
            survivors = &survivors[1..];
            continue;
        }
        let next_to_clip = if any_needs_clipping {
            survivors.iter().position(|entry| entry & NEEDS_CLIPPING != 0)
        } else {
            None
        };
        let (run, rest) = survivors.split_at(next_to_clip.unwrap_or(survivors.len()));
        let first = out.triangles.len();
        dispatch!(job.level, simd => assemble::add_triangles(simd, setup, &vertices.positions, run, out));
        if setup.needs_varyings || setup.id_kind.is_some() {
            // This is scalar code, but it gains from the wider levels' rounding instructions and registers.
            dispatch!(job.level, _ => for (index, &entry) in (first..).zip(run) {
                add_id_and_varyings(setup, corners_of(entry as usize), entry as usize, index, out);
            });
        }
        survivors = rest;
    }
}

/// Adds what `assemble` leaves out, because few draws need it, to the screen triangle at `index` in the batch.
/// `corners` are in camera space.
#[inline(always)]
fn add_id_and_varyings(
    setup: &DrawSetup,
    corners: [Vec3; 3],
    mesh_triangle: usize,
    index: usize,
    out: &mut Batch,
) {
    let triangle = &mut out.triangles[index];
    triangle.id = setup.pixel_id(triangle.record as usize, mesh_triangle);
    let is_drawn = triangle.corners[0] != triangle.corners[1];
    if setup.needs_varyings
        && is_drawn
        && let [Some(a), Some(b), Some(c)] = map3(
            corners,
            #[inline(always)]
            |corner| ProjectedVertex::new(corner, setup.view),
        )
    {
        let record = triangle.record as usize;
        out.add_lit_planes(record, setup.unclipped_lit_planes([a, b, c], mesh_triangle));
    }
}
