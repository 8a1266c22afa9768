//! The vertex stage: skins and projects a mesh's vertices, a register at a time.
//!
//! Of the projection, it keeps only the one word for each vertex that culling needs. `assemble` projects the corners
//! of the surviving triangles again, which is cheaper than storing and gathering screen positions for all.

use fearless_simd::prelude::*;
use glam::{Affine3, Vec3};

use super::grid::{GUARD_BAND, Grid, centres_before};
use super::setup::DrawSetup;
use crate::draw::View;
use crate::render::cpu::simd::{Floats, LANES, Mask, Quad, floats, gather, ints, scatter};

/// As a cell's column, it says that the vertex is short of the near plane or outside the guard band. As its row too, it
/// says that the vertex is short of the near plane. It is less than any real column or row.
pub const OUTSIDE: i32 = i16::MIN as i32;
/// Vertices are skinned this many at a time, so that they are still in the nearest cache to be projected.
const CHUNK_VERTICES: usize = 512;
/// The floats that each axis takes in [`Vertices::skinned`].
const AXIS_STRIDE: usize = CHUNK_VERTICES + LANES;

/// The transformed vertices of one draw. Each array has at least a register of spare places at its end.
#[derive(Default)]
pub struct Vertices {
    /// X, Y and Z in camera space, and a word that is not used.
    pub positions: Vec<[Quad; 1]>,
    /// The cell between pixel centres that each vertex is in: how many centres lie to its left, in the low half, and
    /// how many above it, in the high half. A triangle whose corners share a column or a row covers no centre.
    pub cells: Vec<i32>,
    /// One chunk of vertices in camera space: all the X, all the Y and all the Z.
    skinned: Vec<f32>,
}

impl Vertices {
    /// In camera space.
    pub fn position(&self, vertex: u32) -> Vec3 {
        Vec3::from_slice(&self.positions[vertex as usize][0])
    }

    #[inline(always)]
    pub fn transform<S: Simd>(&mut self, simd: S, setup: &DrawSetup) {
        let count = setup.mesh.vertex_count();
        let view = *setup.view;
        if self.cells.len() < count + LANES {
            self.positions.resize(count + LANES, [[0.0; 4]]);
            self.cells.resize(count + LANES, 0);
            self.skinned.resize(3 * AXIS_STRIDE, 0.0);
        }
        let skinned = &mut self.skinned[..3 * AXIS_STRIDE];
        let mut groups = &setup.mesh.groups[..];
        for first in (0..count).step_by(CHUNK_VERTICES) {
            let end = count.min(first + CHUNK_VERTICES);
            let mut next = first;
            // A group's last register runs on into the next group's vertices, which then overwrites them.
            while let Some(group) = groups.first()
                && next < end
            {
                let position = skin(simd, setup, &group.bones, next);
                for (axis, values) in position.iter().enumerate() {
                    // The remainder changes nothing, but it spares a bounds check.
                    values.store_slice(
                        &mut skinned[axis * AXIS_STRIDE + (next - first) % CHUNK_VERTICES..][..LANES],
                    );
                }
                next = end.min(next + LANES).min(group.vertices.end);
                groups = &groups[usize::from(next == group.vertices.end)..];
            }

            let outputs = self.positions[first..]
                .as_chunks_mut()
                .0
                .iter_mut()
                .zip(self.cells[first..].as_chunks_mut().0);
            for (at, (positions, cells)) in (0..end - first).step_by(LANES).zip(outputs) {
                let x = load(simd, skinned, at);
                let y = load(simd, skinned, AXIS_STRIDE + at);
                let z = load(simd, skinned, 2 * AXIS_STRIDE + at);
                let screen = project(simd, [x, y, z], &view);
                let cell =
                    (centres_before(screen.x.to_int()) & 0xffff) | (centres_before(screen.y.to_int()) << 16);
                let outside_cell = (-z).simd_ge(view.near).select(ints(simd, 0), ints(simd, OUTSIDE << 16))
                    | (OUTSIDE & 0xffff);
                screen.is_inside.select(cell, outside_cell).store_array(cells);
                scatter([x, y, z, z], 0, positions);
            }
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, values: &[f32], start: usize) -> Floats<S> {
    Floats::from_slice(simd, &values[start..start + LANES])
}

/// The positions in camera space of a register of vertices, from `start`, that these bones move.
#[inline(always)]
fn skin<S: Simd>(simd: S, setup: &DrawSetup, bones: &[u16], start: usize) -> [Floats<S>; 3] {
    let DrawSetup { mesh, matrices, .. } = *setup;
    let [x, y, z] = setup.positions.0;
    let x = load(simd, x, start);
    let y = load(simd, y, start);
    let z = load(simd, z, start);
    let mut sum = [floats(simd, 0.0); 3];
    for (&bone, weights) in bones.iter().zip(&mesh.weights) {
        let Affine3 { matrix3: m, translation } = &matrices[usize::from(bone)];
        let weight = load(simd, weights, start);
        for (axis, sum) in sum.iter_mut().enumerate() {
            *sum +=
                (x * m.x_axis[axis] + y * m.y_axis[axis] + z * m.z_axis[axis] + translation[axis]) * weight;
        }
    }
    sum
}

/// X, Y and Z of each corner of a register of the mesh's triangles. `positions` are [`Vertices::positions`].
#[inline(always)]
pub fn gather_corners<S: Simd>(
    simd: S,
    setup: &DrawSetup,
    positions: &[[Quad; 1]],
    mesh_triangles: &[i32; LANES],
) -> [[Floats<S>; 3]; 3] {
    let [[ax, ay, az, _], [bx, by, bz, _], [cx, cy, cz, _]] = gather(
        simd,
        #[inline(always)]
        |lane| {
            let [a, b, c] = setup.mesh.triangles[mesh_triangles[lane] as u32 as usize];
            [positions[a as usize][0], positions[b as usize][0], positions[c as usize][0]]
        },
    );
    [[ax, ay, az], [bx, by, bz], [cx, cy, cz]]
}

/// A register of vertices on the screen. The other fields mean nothing in a lane where `is_inside` is false.
#[derive(Clone, Copy)]
pub struct ProjectedLanes<S: Simd> {
    /// In whole subpixels, as `y` is.
    pub x: Floats<S>,
    pub y: Floats<S>,
    pub inverse_depth: Floats<S>,
    /// Whether the vertex is beyond the near plane and inside the guard band.
    is_inside: Mask<S>,
}

/// Gives the same bits as [`super::grid::ProjectedVertex::new`], for a register of points in camera space.
#[inline(always)]
pub fn project<S: Simd>(simd: S, [x, y, z]: [Floats<S>; 3], view: &View) -> ProjectedLanes<S> {
    let centre = view.centre();
    let grid = Grid::of(view);
    let mut inverse_depth = floats(simd, 1.0) / -z;
    let mut inverse_w = inverse_depth;
    if let Some(far) = view.far {
        inverse_depth = z + far;
        inverse_w = floats(simd, 1.0);
    }
    let pixel_x = x * inverse_w * view.focal.x + centre.x;
    let pixel_y = floats(simd, centre.y) - y * inverse_w * view.focal.y;
    ProjectedLanes {
        x: (pixel_x * grid.steps_per_pixel + 0.5).floor() * grid.subpixels_per_step,
        y: (pixel_y * grid.steps_per_pixel + 0.5).floor() * grid.subpixels_per_step,
        inverse_depth,
        is_inside: (-z).simd_ge(view.near)
            & pixel_x.abs().simd_le(GUARD_BAND)
            & pixel_y.abs().simd_le(GUARD_BAND),
    }
}
