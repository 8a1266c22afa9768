//! Triangles that are ready for the pixel stages.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, Vec2, Vec3};

use super::lanes::LANES;
use super::lighting::Detail;
use super::setup::{HALF_PIXEL, SUBPIXEL_BITS};

/// A quantity that is linear on the screen. At `d` pixels from the origin it is
/// `(value + down * d.y) + across * d.x`, in just that order.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Plane {
    pub value: f32,
    pub across: f32,
    pub down: f32,
}

/// What colours a pixel: one cache line of four quads, which `assemble` writes and `shade` reads in this order.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Triangle {
    /// In pixels.
    pub origin: Vec2,
    /// Without perspective, the distance before the far plane, which also falls with depth.
    pub inverse_depth: Plane,
    /// The lit base colour, in 0..=1.
    pub tint: Vec3,
    /// U and V over depth. Unused without a texture.
    pub uv: [Plane; 2],
    /// An index into the job's shaders.
    pub shader: u32,
    /// An index into the batch's `details`, if its draw needs those.
    pub detail: u32,
}

impl Triangle {
    pub const WORDS: i32 = (size_of::<Self>() / 4) as i32;
    pub const SHADER_WORD: i32 = (std::mem::offset_of!(Self, shader) / 4) as i32;
}

/// Where a triangle is. One that was clipped has several.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Outline {
    /// In subpixels, clockwise, with an area above zero; or else all at one point.
    pub corners: [IVec2; 3],
    /// An index into the batch's triangles.
    pub triangle: u32,
    /// What it leaves on the canvas: that index, or else a label.
    pub mark: u32,
}

impl Outline {
    /// The first pixel whose centre can be covered, and one past the last.
    #[inline(always)]
    pub fn sample_box(&self) -> (IVec2, IVec2) {
        let [a, b, c] = self.corners;
        let centres_before = |at: IVec2| (at + (HALF_PIXEL - 1)) >> SUBPIXEL_BITS;
        (centres_before(a.min(b).min(c)), centres_before(a.max(b).max(c)))
    }
}

/// A list that takes a whole register of items, and keeps as many as are wanted. It never clears its memory.
#[derive(Default)]
pub struct Pile<T> {
    items: Vec<T>,
    count: usize,
}

impl<T: Pod> Pile<T> {
    /// The places after the last item.
    #[inline(always)]
    pub fn room(&mut self) -> &mut [T; LANES] {
        if self.items.len() < self.count + LANES {
            self.grow();
        }
        self.items[self.count..].first_chunk_mut().expect("it has just grown")
    }

    #[cold]
    fn grow(&mut self) {
        self.items.resize(self.count + 16 * LANES, T::zeroed());
    }

    /// Counts the first of those places in.
    #[inline(always)]
    pub fn keep(&mut self, count: usize) {
        self.count += count;
    }

    pub fn push(&mut self, item: T) {
        self.room()[0] = item;
        self.keep(1);
    }

    pub fn clear(&mut self) {
        self.count = 0;
    }
}

impl<T> std::ops::Deref for Pile<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items[..self.count]
    }
}

impl<T> std::ops::DerefMut for Pile<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..self.count]
    }
}

#[derive(Default)]
pub struct Batch {
    /// The first stands for the background.
    pub triangles: Pile<Triangle>,
    /// In the order in which they are drawn.
    pub outlines: Pile<Outline>,
    /// Kept apart so that plain draws do not pay for them.
    pub details: Vec<Detail>,
}

impl Batch {
    pub fn clear(&mut self) {
        self.triangles.clear();
        self.triangles.push(Triangle::default());
        self.outlines.clear();
        self.details.clear();
    }

    pub fn outlines_from(&self, first: usize) -> Range<u32> {
        first as u32..self.outlines.len() as u32
    }
}
