//! Takes one draw from its mesh to the triangles that are worth rasterising.

use fearless_simd::{Level, Simd, dispatch};

use super::setup::{Setup, Triangle, doubled_area};
use super::vertex::{Vertices, cell};
use super::{clip, cull};
use crate::draw::{Assets, DrawList};

/// Triangles are sifted this many at a time, so that the survivors' data is still in the nearest cache.
const BATCH: usize = 1024;

#[derive(Default)]
pub struct Geometry {
    vertices: Vertices,
}

impl Geometry {
    /// Appends the triangles of the list's `draw`th draw to `out`, in the mesh's order.
    pub fn set_up(
        &mut self,
        level: Level,
        assets: &Assets,
        list: &DrawList,
        draw: usize,
        out: &mut Vec<Triangle>,
    ) {
        let setup = Setup::new(assets, list, draw);
        if !cull::is_out_of_view(setup.mesh, setup.matrices, setup.view) {
            dispatch!(level, simd => self.run(simd, &setup, out));
        }
    }

    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, setup: &Setup, out: &mut Vec<Triangle>) {
        self.vertices.transform(simd, setup.mesh, setup.matrices, setup.view);
        let vertices = &self.vertices;
        let cell_of = |vertex: u32| vertices.cells[vertex as usize];
        let needs_clipping =
            |[a, b, c]: [u32; 3]| (cell_of(a) | cell_of(b) | cell_of(c)) & cell::NEEDS_CLIPPING != 0;
        let mut kept = [0; BATCH];
        for (triangles, surfaces) in setup.mesh.triangles.chunks(BATCH).zip(setup.mesh.surfaces.chunks(BATCH))
        {
            let sampled = cull::keep_sampled(triangles, &vertices.cells, &mut kept);
            let mut facing = 0;
            for i in 0..sampled {
                let [a, b, c] = triangles[usize::from(kept[i])];
                let clipped = needs_clipping([a, b, c]);
                let area = doubled_area([vertices.screen(a), vertices.screen(b), vertices.screen(c)]);
                kept[facing] = kept[i];
                facing += usize::from(clipped | setup.shows(area.signum()));
            }
            for &index in &kept[..facing] {
                let ([a, b, c], surface) = (triangles[usize::from(index)], &surfaces[usize::from(index)]);
                if needs_clipping([a, b, c]) {
                    clip::set_up(
                        setup,
                        [vertices.camera(a), vertices.camera(b), vertices.camera(c)],
                        surface,
                        out,
                    );
                } else {
                    out.extend(
                        setup.triangle([vertices.corner(a), vertices.corner(b), vertices.corner(c)], surface),
                    );
                }
            }
        }
    }
}
