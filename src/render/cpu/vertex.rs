//! The vertex stage: skins, projects and snaps a mesh's vertices.

use fearless_simd::prelude::*;
use glam::{Affine3, Vec3};

use super::lanes::{Floats, Ints, LANES, Mask, Quad, floats, ints, scatter};
use super::setup::{GUARD_BAND, HALF_PIXEL, SUBPIXEL_BITS, Setup, grid};
use crate::draw::View;

/// In a cell's column: the vertex is behind, or outside the guard band. In its row too: it is behind.
pub const NOWHERE: i32 = i16::MIN as i32;
/// Vertices are skinned this many at a time, so that they are still in the nearest cache to be projected.
const WINDOW: usize = 512;

/// One mesh's vertices, and some spare places.
#[derive(Default)]
pub struct Vertices {
    /// X, Y and Z in camera space.
    pub points: Vec<[Quad; 1]>,
    /// How many pixel centres lie to the left, in the low half, and how many above. A triangle whose corners share
    /// a column or a row has none in its box, which is true of most triangles in a crowd.
    pub cells: Vec<i32>,
    window: Vec<f32>,
}

/// Points on the screen. They mean nothing where `is_usable` is false.
#[derive(Clone, Copy)]
pub struct Projected<S: Simd> {
    /// In whole subpixels.
    pub x: Floats<S>,
    pub y: Floats<S>,
    pub inverse_depth: Floats<S>,
    is_usable: Mask<S>,
}

#[inline(always)]
pub fn project<S: Simd>(simd: S, [x, y, z]: [Floats<S>; 3], view: &View) -> Projected<S> {
    let (centre, (steps, subpixels)) = (view.centre(), grid(view));
    let mut inverse_depth = floats(simd, 1.0) / -z;
    let mut shrink = inverse_depth;
    if let Some(far) = view.far {
        (inverse_depth, shrink) = (z + far, floats(simd, 1.0));
    }
    let across = x * shrink * view.focal.x + centre.x;
    let down = floats(simd, centre.y) - y * shrink * view.focal.y;
    Projected {
        x: (across * steps + 0.5).floor() * subpixels,
        y: (down * steps + 0.5).floor() * subpixels,
        inverse_depth,
        is_usable: (-z).simd_ge(view.near)
            & across.abs().simd_le(GUARD_BAND)
            & down.abs().simd_le(GUARD_BAND),
    }
}

#[inline(always)]
pub fn centres_before<S: Simd>(subpixels: Ints<S>) -> Ints<S> {
    (subpixels + (HALF_PIXEL - 1)) >> SUBPIXEL_BITS
}

impl Vertices {
    pub fn point(&self, vertex: u32) -> Vec3 {
        Vec3::from_slice(&self.points[vertex as usize][0])
    }

    #[inline(always)]
    pub fn transform<S: Simd>(&mut self, simd: S, setup: &Setup) {
        const STRIDE: usize = WINDOW + LANES;
        let (count, view) = (setup.mesh.vertex_count(), *setup.view);
        if self.cells.len() < count + LANES {
            self.points.resize(count + LANES, [[0.0; 4]]);
            self.cells.resize(count + LANES, 0);
            self.window.resize(3 * STRIDE, 0.0);
        }
        let (window, mut groups) = (&mut self.window[..3 * STRIDE], &setup.mesh.groups[..]);
        for first in (0..count).step_by(WINDOW) {
            let (end, mut next) = (count.min(first + WINDOW), first);
            // A group's last register runs on into the next group's vertices, which then overwrites them.
            while let Some(group) = groups.first().filter(|_| next < end) {
                let skinned = skin(simd, setup, &group.bones, next);
                for (axis, values) in skinned.iter().enumerate() {
                    values.store_slice(&mut window[axis * STRIDE + (next - first) % WINDOW..][..LANES]);
                }
                next = end.min(next + LANES).min(group.vertices.end);
                groups = &groups[usize::from(next == group.vertices.end)..];
            }
            let places =
                self.points[first..].as_chunks_mut().0.iter_mut().zip(self.cells[first..].as_chunks_mut().0);
            for (at, (points, cells)) in (0..end - first).step_by(LANES).zip(places) {
                let (x, y, z) = (
                    load(simd, window, at),
                    load(simd, window, STRIDE + at),
                    load(simd, window, 2 * STRIDE + at),
                );
                let on = project(simd, [x, y, z], &view);
                let cell = (centres_before(on.x.to_int()) & 0xffff) | (centres_before(on.y.to_int()) << 16);
                let lost = (-z).simd_ge(view.near).select(ints(simd, 0), ints(simd, NOWHERE << 16))
                    | (NOWHERE & 0xffff);
                on.is_usable.select(cell, lost).store_array(cells);
                scatter([x, y, z, z], 0, points);
            }
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, all: &[f32], start: usize) -> Floats<S> {
    Floats::from_slice(simd, &all[start..start + LANES])
}

#[inline(always)]
fn skin<S: Simd>(simd: S, setup: &Setup, bones: &[u16], start: usize) -> [Floats<S>; 3] {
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
