//! Screen space: fixed-point positions, from the picture's top left with Y running down.
//!
//! Corners are rounded to a grid once, and all that decides coverage after that is exact. So two triangles that share
//! an edge leave no crack, and cover no pixel twice.

use fearless_simd::prelude::*;
use glam::{IVec2, Vec2, Vec3};

use crate::draw::View;
use crate::render::cpu::raster::BLOCK_SIDE;
use crate::render::cpu::simd::{Floats, Ints};

pub const SUBPIXEL_BITS: u32 = 8;
/// One pixel, in subpixels.
pub const PIXEL: i32 = 1 << SUBPIXEL_BITS;
pub const HALF_PIXEL: i32 = PIXEL / 2;
/// Corners stay within this many pixels of the picture's top left, so that edge arithmetic cannot overflow. A triangle
/// that leaves the picture but not this band needs no clipping.
pub const GUARD_BAND: f32 = 16384.0;

/// The grid that vertices are rounded to: whole pixels if the view snaps them, and otherwise subpixels.
#[derive(Clone, Copy)]
pub struct Grid {
    pub steps_per_pixel: f32,
    pub subpixels_per_step: f32,
}

impl Grid {
    #[inline]
    pub fn of(view: &View) -> Self {
        if view.vertex_snap {
            Self { steps_per_pixel: 1.0, subpixels_per_step: PIXEL as f32 }
        } else {
            Self { steps_per_pixel: PIXEL as f32, subpixels_per_step: 1.0 }
        }
    }
}

/// The pixels that are to be drawn.
#[derive(Clone, Copy)]
pub struct Scissor {
    pub first: IVec2,
    /// One past the last, across and down.
    pub end: IVec2,
}

impl Scissor {
    pub fn of(View { resolution, .. }: &View) -> Self {
        Self { first: IVec2::ZERO, end: IVec2::new(resolution.width as i32, resolution.height as i32) }
    }

    /// The rasteriser needs one that starts at a block's corner.
    pub fn out_to_blocks(self) -> Self {
        Self { first: self.first & -(BLOCK_SIDE as i32), ..self }
    }
}

/// Twice a triangle's area. Positive if its corners run clockwise on the screen.
#[inline(always)]
pub fn doubled_area([a, b, c]: [IVec2; 3]) -> i64 {
    let u = b.wrapping_sub(a).as_i64vec2();
    let v = c.wrapping_sub(a).as_i64vec2();
    (u.x * v.y).wrapping_sub(u.y * v.x)
}

/// As [`doubled_area`], from two sides in whole subpixels. It is exact in 64 bits, and then rounded once.
#[inline(always)]
pub fn doubled_areas<S: Simd>(simd: S, [ux, uy]: [Floats<S>; 2], [vx, vy]: [Floats<S>; 2]) -> Floats<S> {
    let (ux_low, ux_high) = ux.widen();
    let (uy_low, uy_high) = uy.widen();
    let (vx_low, vx_high) = vx.widen();
    let (vy_low, vy_high) = vy.widen();
    simd.narrow_f64x8(ux_low * vy_low - uy_low * vx_low, ux_high * vy_high - uy_high * vx_high)
}

/// How many pixel centres lie before a coordinate, which is the index of the first pixel whose centre does not.
#[inline(always)]
pub fn centres_before<S: Simd>(subpixels: Ints<S>) -> Ints<S> {
    (subpixels + (HALF_PIXEL - 1)) >> SUBPIXEL_BITS
}

/// A vertex that is beyond the near plane and inside the guard band.
#[derive(Clone, Copy)]
pub struct ProjectedVertex {
    /// The position in camera space.
    pub camera: Vec3,
    /// The position on the screen, in subpixels.
    pub screen: IVec2,
    /// As [`super::ShadingRecord::inverse_depth`].
    pub inverse_depth: f32,
}

impl ProjectedVertex {
    /// `None` if a triangle with this vertex needs clipping.
    #[inline(always)]
    pub fn new(camera: Vec3, view: &View) -> Option<Self> {
        let pixels = project_to_pixels(camera, view);
        let grid = Grid::of(view);
        let is_inside =
            -camera.z >= view.near && pixels.x.abs() <= GUARD_BAND && pixels.y.abs() <= GUARD_BAND;
        let screen =
            ((pixels * grid.steps_per_pixel + 0.5).map(f32::floor) * grid.subpixels_per_step).as_ivec2();
        is_inside.then_some(Self {
            camera,
            screen,
            inverse_depth: view.far.map_or(1.0 / -camera.z, |far| camera.z + far),
        })
    }
}

/// Where a point of camera space lands, in pixels, before it is rounded. It must be beyond the near plane.
#[inline(always)]
pub fn project_to_pixels(camera: Vec3, view: &View) -> Vec2 {
    let centre = view.centre();
    let inverse_w = if view.far.is_some() { 1.0 } else { 1.0 / -camera.z };
    Vec2::new(camera.x * inverse_w * view.focal.x + centre.x, centre.y - camera.y * inverse_w * view.focal.y)
}
