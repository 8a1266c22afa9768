//! Takes one draw from its mesh to the triangles that are worth rasterising.

use super::batch::Batch;
use super::cull::{self, BATCH, TO_CLIP};
use super::lanes::{LANES, dispatch};
use super::setup::{Corner, Setup, each};
use super::vertex::Vertices;
use super::{Job, assemble, clip};

#[derive(Default)]
pub struct Geometry {
    vertices: Vertices,
    /// Indices into the mesh's triangles, in order.
    kept: Vec<i32>,
}

impl Geometry {
    /// Appends the triangles of the list's `draw`th draw to `out`, in the mesh's order.
    pub fn set_up(&mut self, job: &Job, draw: usize, out: &mut Batch) {
        let (own, view) = (&job.list.draws[draw], &job.list.view);
        let (mesh, matrices) = (&job.assets.meshes[own.mesh], &job.list.matrices[own.matrices.clone()]);
        // The test knows nothing of morphs, or of views without perspective.
        if own.morphed.is_none() && view.far.is_none() && cull::is_out_of_view(mesh, matrices, view) {
            return;
        }
        let (setup, Self { vertices, kept }) = (&Setup::new(job, draw), self);
        kept.resize(BATCH + 2 * LANES, 0);
        dispatch!(job.level, simd => vertices.transform(simd, setup));
        let mut count = 0;
        for first in (0..mesh.triangles.len()).step_by(BATCH) {
            let batch = first..mesh.triangles.len().min(first + BATCH);
            let is_last = batch.end == mesh.triangles.len();
            count += dispatch!(job.level, simd => cull::keep(simd, setup, batch, &vertices.cells, &mut kept[count..]));
            // What does not fill a register waits for the next batch.
            let ready = if is_last { count } else { count / LANES * LANES };
            add(job, setup, vertices, &kept[..ready], out);
            kept.copy_within(ready..count, 0);
            count -= ready;
        }
    }
}

fn add(job: &Job, setup: &Setup, vertices: &Vertices, mut kept: &[i32], out: &mut Batch) {
    let points = |source: usize| each(setup.mesh.triangles[source], |vertex| vertices.point(vertex));
    let has_any_to_clip = kept.iter().fold(0, |all, entry| all | entry) & TO_CLIP != 0;
    while let Some(&entry) = kept.first() {
        if entry & TO_CLIP != 0 {
            let source = (entry & !TO_CLIP) as usize;
            clip::set_up(setup, points(source), source, out);
            kept = &kept[1..];
            continue;
        }
        let length = has_any_to_clip.then(|| kept.iter().position(|entry| entry & TO_CLIP != 0)).flatten();
        let (run, rest) = kept.split_at(length.unwrap_or(kept.len()));
        let first_outline = out.outlines.len();
        dispatch!(job.level, simd => assemble::add(simd, setup, &vertices.points, run, out));
        if setup.needs_details || setup.label.is_some() {
            // For the instructions that round, and for the wider registers.
            dispatch!(job.level, _ => for (outline, &source) in (first_outline..).zip(run) {
                finish(setup, points(source as usize), source as usize, outline, out);
            });
        }
        kept = rest;
    }
}

/// Adds what few draws need to the triangle of the batch's `outline`th outline.
#[inline(always)]
fn finish(setup: &Setup, points: [glam::Vec3; 3], source: usize, outline: usize, out: &mut Batch) {
    let outline = &mut out.outlines[outline];
    outline.mark = setup.mark(outline.triangle as usize, source);
    let is_drawn = outline.corners[0] != outline.corners[1];
    if setup.needs_details
        && is_drawn
        && let [Some(a), Some(b), Some(c)] = each(
            points,
            #[inline(always)]
            |at| Corner::at(at, setup.view),
        )
    {
        let (triangle, (uv, detail)) =
            (&mut out.triangles[outline.triangle as usize], setup.detail_within([a, b, c], source));
        (triangle.uv, triangle.detail) = (uv, out.details.len() as u32);
        out.details.push(detail);
    }
}
