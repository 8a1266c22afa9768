//! Takes one draw from its mesh to the triangles that are worth rasterising.

use fearless_simd::{Simd, dispatch};

use super::Job;
use super::clip;
use super::cull::{self, BATCH, TO_CLIP};
use super::setup::{Batch, Setup};
use super::vertex::{Projected, Vertices, cell};
use crate::draw::Surface;

#[derive(Default)]
pub struct Geometry {
    vertices: Vertices,
    surfaces: Vec<Surface>,
}

impl Geometry {
    /// Appends the triangles of the list's `draw`th draw to `out`, in the mesh's order.
    pub fn set_up(&mut self, job: &Job, draw: usize, out: &mut Batch) {
        let setup = Setup::new(job.assets, job.list, draw);
        // The test knows nothing of morphs, or of views without perspective.
        if job.list.draws[draw].morphed.is_some()
            || setup.view.far.is_some()
            || !cull::is_out_of_view(setup.mesh, setup.matrices, setup.view)
        {
            dispatch!(job.level, simd => self.run(simd, &setup, out));
        }
    }

    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, setup: &Setup, out: &mut Batch) {
        self.vertices.transform(simd, setup);
        let vertices = self.vertices.projected();
        let flags = vertices.cells[..setup.mesh.vertex_count()].iter().fold(0, |all, cell| all | cell);
        let keep_sampled = if flags & cell::NEEDS_CLIPPING == 0 {
            cull::keep_sampled::<false>
        } else {
            cull::keep_sampled::<true>
        };
        let mut kept = [0; BATCH];
        for (batch, triangles) in setup.mesh.triangles.chunks(BATCH).enumerate() {
            let sampled = keep_sampled(triangles, vertices.cells, &mut kept);
            let facing = cull::keep_facing(triangles, vertices, setup, &mut kept[..sampled]);
            // Fetched in a loop of their own, so that the cache misses overlap.
            self.surfaces.clear();
            self.surfaces.extend(
                kept[..facing]
                    .iter()
                    .map(|entry| setup.mesh.surfaces[batch * BATCH + usize::from(entry & !TO_CLIP)]),
            );
            for (&entry, surface) in kept.iter().zip(&self.surfaces) {
                let index = usize::from(entry & !TO_CLIP);
                let ([a, b, c], source) = (triangles[index], batch * BATCH + index);
                if entry & TO_CLIP != 0 {
                    clip::set_up(
                        setup,
                        [vertices.camera(a), vertices.camera(b), vertices.camera(c)],
                        source,
                        out,
                    );
                } else {
                    setup.add(
                        [vertices.corner(a), vertices.corner(b), vertices.corner(c)],
                        source,
                        surface,
                        out,
                    );
                    if !setup.is_plain {
                        std::hint::cold_path();
                        add_detail(setup, &vertices, &triangles[index], out);
                    }
                }
            }
        }
    }
}

#[inline(never)]
fn add_detail(setup: &Setup, vertices: &Projected, triangle: &[u32; 3], out: &mut Batch) {
    setup.add_detail(triangle.map(|vertex| vertices.corner(vertex)), out);
}
