//! The vertex stage: skins, projects and snaps a mesh's vertices, a SIMD register at a time.

use fearless_simd::prelude::*;
use glam::{Affine3, IVec2, Vec3};

use super::lanes::{floats, ints};
use super::setup::{Corner, GUARD_BAND, HALF_PIXEL, SUBPIXEL_BITS, Setup, grid};
use crate::draw::{MOST_LANES, View};

/// A vertex's place among the pixel centres, in one word. A triangle whose corners share a column or a row has
/// no pixel centre in its box, which is true of most triangles in a crowd, and of all that are off screen.
pub mod cell {
    /// How many of the picture's pixel centres lie to the left.
    pub const COLUMN: i32 = (1 << BITS) - 1;
    /// How many lie above.
    pub const ROW: i32 = COLUMN << ROW_SHIFT;
    pub const BITS: u32 = 14;
    pub const ROW_SHIFT: u32 = 16;
    /// Nearer than the near plane.
    pub const BEHIND: i32 = 1 << 15;
    /// Behind, or outside the guard band. Only the camera-space position is then meaningful.
    pub const NEEDS_CLIPPING: i32 = 1 << 31;
}

/// One mesh's vertices, an array for each field.
#[derive(Default)]
pub struct Vertices {
    camera: [Vec<f32>; 3],
    inverse_depths: Vec<f32>,
    /// In subpixels.
    screen: [Vec<i32>; 2],
    cells: Vec<i32>,
}

/// [`Vertices`] cut to one length, so that one bounds check serves for all the fields of a vertex.
#[derive(Clone, Copy)]
pub struct Projected<'a> {
    camera: [&'a [f32]; 3],
    inverse_depths: &'a [f32],
    screen: [&'a [i32]; 2],
    pub cells: &'a [i32],
}

impl Projected<'_> {
    #[inline(always)]
    pub fn screen(&self, vertex: u32) -> IVec2 {
        IVec2::new(self.screen[0][vertex as usize], self.screen[1][vertex as usize])
    }

    #[inline(always)]
    pub fn camera(&self, vertex: u32) -> Vec3 {
        let [x, y, z] = self.camera;
        Vec3::new(x[vertex as usize], y[vertex as usize], z[vertex as usize])
    }

    #[inline(always)]
    pub fn corner(&self, vertex: u32) -> Corner {
        let inverse_depth = self.inverse_depths[vertex as usize];
        Corner { camera: self.camera(vertex), screen: self.screen(vertex), inverse_depth }
    }
}

impl Vertices {
    #[inline(always)]
    pub fn projected(&self) -> Projected<'_> {
        let Self { camera: [x, y, z], inverse_depths, screen: [across, down], cells } = self;
        let all = ..cells.len();
        let (camera, screen) = ([&x[all], &y[all], &z[all]], [&across[all], &down[all]]);
        Projected { camera, inverse_depths: &inverse_depths[all], screen, cells }
    }

    #[inline(always)]
    pub fn transform<S: Simd>(&mut self, simd: S, setup: &Setup) {
        let Setup { mesh, view, .. } = *setup;
        let length = mesh.vertex_count() + MOST_LANES;
        if self.cells.len() < length {
            self.camera.iter_mut().chain([&mut self.inverse_depths]).for_each(|all| all.resize(length, 0.0));
            self.screen.iter_mut().chain([&mut self.cells]).for_each(|all| all.resize(length, 0));
        }
        // A group's last register runs on into the next group's vertices, which then overwrites them.
        for group in &mesh.groups {
            for start in group.vertices.clone().step_by(S::f32s::LEN) {
                let position = skin(simd, setup, &group.bones, start);
                self.project(simd, position, view, start);
            }
        }
    }

    #[inline(always)]
    fn project<S: Simd>(&mut self, simd: S, [x, y, z]: [S::f32s; 3], view: &View, start: usize) {
        let (centre, (steps, subpixels)) = (view.centre(), grid(view));
        let mut inverse_depth = floats(simd, 1.0) / -z;
        let mut shrink = inverse_depth;
        if let Some(far) = view.far {
            (inverse_depth, shrink) = (z + far, floats(simd, 1.0));
        }
        let across = x * shrink * view.focal.x + centre.x;
        let down = floats(simd, centre.y) - y * shrink * view.focal.y;
        let in_front = (-z).simd_ge(view.near);
        let usable = in_front & across.abs().simd_le(GUARD_BAND) & down.abs().simd_le(GUARD_BAND);

        let screen_x: S::i32s = ((across * steps + 0.5).floor() * subpixels).to_int();
        let screen_y: S::i32s = ((down * steps + 0.5).floor() * subpixels).to_int();
        let column =
            ((screen_x + (HALF_PIXEL - 1)) >> SUBPIXEL_BITS).max(0).min(view.resolution.width as i32);
        let row = ((screen_y + (HALF_PIXEL - 1)) >> SUBPIXEL_BITS).max(0).min(view.resolution.height as i32);
        let flags = in_front.select(ints(simd, 0), ints(simd, cell::BEHIND)) | cell::NEEDS_CLIPPING;

        let lanes = start..start + S::f32s::LEN;
        usable.select(column | (row << cell::ROW_SHIFT), flags).store_slice(&mut self.cells[lanes.clone()]);
        screen_x.store_slice(&mut self.screen[0][lanes.clone()]);
        screen_y.store_slice(&mut self.screen[1][lanes.clone()]);
        inverse_depth.store_slice(&mut self.inverse_depths[lanes.clone()]);
        x.store_slice(&mut self.camera[0][lanes.clone()]);
        y.store_slice(&mut self.camera[1][lanes.clone()]);
        z.store_slice(&mut self.camera[2][lanes]);
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, all: &[f32], start: usize) -> S::f32s {
    S::f32s::from_slice(simd, &all[start..start + S::f32s::LEN])
}

#[inline(always)]
fn skin<S: Simd>(simd: S, setup: &Setup, bones: &[u16], start: usize) -> [S::f32s; 3] {
    let Setup { mesh, matrices, .. } = *setup;
    let [x, y, z] = setup.positions.0;
    let (x, y, z) = (load(simd, x, start), load(simd, y, start), load(simd, z, start));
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
