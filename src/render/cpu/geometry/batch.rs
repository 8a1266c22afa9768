//! Triangles that are ready for the pixel stages.
//!
//! A triangle is stored in parts, so that each stage loads only what it reads: a [`ScreenTriangle`] for coverage, a
//! [`ShadingRecord`] for depth and colour, and [`Varyings`] only if its draw takes the lit path. Kernels move these as
//! arrays of words, so the order of their fields matters.

use std::mem::offset_of;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, Vec2, Vec3};

use super::grid::{HALF_PIXEL, SUBPIXEL_BITS};
use crate::render::cpu::simd::LaneVec;

/// A quantity that is linear on the screen. At `d` pixels from its record's origin it is
/// `(value + down * d.y) + across * d.x`, in just that order.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Plane {
    pub value: f32,
    pub across: f32,
    pub down: f32,
}

/// What gives a triangle's pixels their depth and colour. It is one cache line, of four quads.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct ShadingRecord {
    /// The point of the screen, in pixels, that the planes are measured from.
    pub origin: Vec2,
    /// One over depth. In an orthographic view it is the distance to the far plane, which also falls with depth.
    pub inverse_depth: Plane,
    /// The triangle's colour under the ambient light and the sun, in 0..=1.
    pub tint: Vec3,
    /// U and V over depth, or as [`Varyings::uv_scale`] says if there are varyings. Unused without a texture.
    pub uv: [Plane; 2],
    /// An index into the job's shaders.
    pub shader: u32,
    /// An index into [`Batch::varyings`], if the draw needs those. Otherwise it is the bits of a float: the share of `tint`
    /// that the sun's shadow leaves.
    pub varyings: u32,
}

impl ShadingRecord {
    pub const WORDS: i32 = (size_of::<Self>() / 4) as i32;
    pub const SHADER_WORD: i32 = (offset_of!(Self, shader) / 4) as i32;
}

/// What the lit path interpolates across a triangle, apart from UVs. Each plane is of a value over `w`, which is the
/// depth, or 1 in an orthographic view.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Varyings {
    pub inverse_w: Plane,
    /// What each corner's UVs were multiplied by: 1, or its depth if textures are affine, which cancels the `w`.
    pub uv_scale: Plane,
    /// In camera space.
    pub position: [Plane; 3],
    /// In camera space, out of the side that is seen. It need not be a unit vector.
    pub normal: [Plane; 3],
    /// The colour before any light, in 0..=1.
    pub colour: [Plane; 3],
}

/// What a triangle on the lit path has beside its record.
pub struct LitPlanes {
    pub uv: [Plane; 2],
    pub varyings: Varyings,
    /// The lamps' light in each channel, over `w`, if it is worked out at the corners.
    pub lamplight: Option<[Plane; 3]>,
}

/// Where a triangle is on the screen. A clipped triangle may become several of these, which share one record.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct ScreenTriangle {
    /// In subpixels, clockwise, with an area above zero; or all at one point, if it was culled late.
    pub corners: [IVec2; 3],
    /// An index into [`Batch::records`].
    pub record: u32,
    /// What it writes to the pixels that it covers: `record`, with any [`crate::render::cpu::sun_shadow::tag`], unless
    /// the frame is an id buffer.
    pub id: u32,
}

impl ScreenTriangle {
    /// The first pixel whose centre can be covered, and one past the last. They may be outside the picture.
    #[inline(always)]
    pub fn pixel_bounds(&self) -> (IVec2, IVec2) {
        let [a, b, c] = self.corners;
        let centres_before = |at: IVec2| (at + (HALF_PIXEL - 1)) >> SUBPIXEL_BITS;
        (centres_before(a.min(b).min(c)), centres_before(a.max(b).max(c)))
    }
}

/// The triangles of one frame.
#[derive(Default)]
pub struct Batch {
    /// The first stands for the background, so that a pixel's id is zero where nothing is drawn.
    pub records: LaneVec<ShadingRecord>,
    /// In the order in which they are drawn.
    pub triangles: LaneVec<ScreenTriangle>,
    pub varyings: Vec<Varyings>,
    /// One for each of `varyings`, or empty.
    pub lamplight: Vec<[Plane; 3]>,
    /// At the index of each record that is tagged as clipped: one over its depth, from the picture's top left, as if no
    /// corner were snapped. A triangle that reaches behind the camera magnifies that snapping, and its shadows would swim.
    pub true_depths: Vec<Plane>,
}

impl Batch {
    /// Leaves only the background's record.
    pub fn clear(&mut self) {
        self.records.clear();
        self.records.push(ShadingRecord::default());
        self.triangles.clear();
        self.varyings.clear();
        self.lamplight.clear();
        self.true_depths.clear();
    }

    /// Puts the record at this index on the lit path.
    #[inline(always)]
    pub fn add_lit_planes(&mut self, record: usize, planes: LitPlanes) {
        self.records[record].uv = planes.uv;
        self.records[record].varyings = self.varyings.len() as u32;
        self.varyings.push(planes.varyings);
        if let Some(lamplight) = planes.lamplight {
            self.lamplight.push(lamplight);
        }
    }

    /// The indices of the screen triangles from `first` on.
    pub fn triangles_from(&self, first: usize) -> Range<u32> {
        first as u32..self.triangles.len() as u32
    }
}
