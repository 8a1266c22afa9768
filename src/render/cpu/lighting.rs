//! The general way to colour a pixel: lamps, shadows, smooth normals, vertex colours and affine textures.
//!
//! It is written once, for one pixel or for a register of them, and draws that need none of it skip it altogether.

use std::ops::{Add, Div, Mul, Sub};

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::batch::{Plane, Triangle};
use crate::draw::{DrawList, Fog, Material};

/// How much of the light a shadow takes at its centre.
const SHADOW_DEPTH: f32 = 0.65;
/// A squared distance, in ranges, at which a lamp gives nothing however it is rounded.
const BEYOND: f32 = 1.001;

/// A float, or one for each lane.
pub trait Real:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f32, Output = Self>
    + Mul<f32, Output = Self>
{
    fn like(self, value: f32) -> Self;
    fn root(self) -> Self;
    /// Into `0..=most`, with NaN as 0.
    fn limit(self, most: f32) -> Self;
    /// Whether one or the other is above zero in every lane. It only saves work, so it may always say no.
    fn is_either_positive(self, other: Self) -> bool;
}

/// Fog, or none. It is no `Option`, because the compiler works out fog before it asks whether there is any, and the
/// stray bytes of a `None` can be subnormal floats, which are very slow to multiply.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Haze {
    pub is_on: bool,
    pub colour: [f32; 3],
    pub end: f32,
    pub density: f32,
}

impl Haze {
    pub fn new(fog: Option<Fog>) -> Self {
        fog.map_or_else(Self::default, |Fog { colour, end, density }| Self {
            is_on: true,
            colour: colour.map(f32::from),
            end,
            density,
        })
    }

    pub fn around(list: &DrawList, look: &Material) -> Self {
        Self::new(list.lighting.fog.filter(|_| look.fogged))
    }
}

/// What the general way needs of a triangle. Each plane is of its value over `w`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Detail {
    pub one: Plane,
    /// What the triangle's UVs were multiplied by: depth if textures are affine, which cancels the perspective.
    pub uv_scale: Plane,
    pub position: [Plane; 3],
    /// Of the side that is seen.
    pub normal: [Plane; 3],
    pub colour: [Plane; 3],
}

/// Each of a triangle's planes at some pixels: U, V, and then those of its [`Detail`], in order.
#[derive(Clone, Copy)]
pub struct Fragment<R>(pub [R; 13]);

#[inline(always)]
fn dot<R: Real>([a, b, c]: [R; 3], [x, y, z]: [R; 3]) -> R {
    a * x + b * y + c * z
}

#[inline(always)]
fn along<R: Real>([x, y, z]: [R; 3], unit: Vec3) -> R {
    x * unit.x + y * unit.y + z * unit.z
}

#[inline(always)]
fn from<R: Real>([x, y, z]: [R; 3], origin: Vec3) -> [R; 3] {
    [x + -origin.x, y + -origin.y, z + -origin.z]
}

impl<R: Real> Fragment<R> {
    const POSITION: usize = 4;
    const NORMAL: usize = 7;
    const COLOUR: usize = 10;

    /// `x` and `y` are measured from the triangle's origin.
    #[inline(always)]
    pub fn at(triangle: &Triangle, detail: &Detail, x: R, y: R) -> Self {
        let mut values = [x; 13];
        let (uv, rest) = values.split_at_mut(2);
        for (values, planes) in [(uv, &triangle.uv[..]), (rest, bytemuck::cast_ref::<_, [Plane; 11]>(detail))]
        {
            for (value, plane) in values.iter_mut().zip(planes) {
                *value = (y * plane.down + plane.value) + x * plane.across;
            }
        }
        Self(values)
    }

    #[inline(always)]
    fn vector(&self, first: usize, w: R) -> [R; 3] {
        [self.0[first] * w, self.0[first + 1] * w, self.0[first + 2] * w]
    }

    #[inline(always)]
    pub fn uv(&self) -> (R, R) {
        let [u, v, _, uv_scale, ..] = self.0;
        let scale = u.like(1.0) / uv_scale;
        (u * scale, v * scale)
    }

    /// From the texel, and what is in the picture already, to the pixel. Channels are in 0..=255.
    #[inline(always)]
    pub fn colour(
        &self,
        list: &DrawList,
        look: &Material,
        fog: &Haze,
        texel: [R; 3],
        under: [R; 3],
    ) -> [R; 3] {
        let one = self.0[2].like(1.0);
        let w = one / self.0[2];
        let (position, base) = (self.vector(Self::POSITION, w), self.vector(Self::COLOUR, w));
        let light = if look.lit { self.light(list, position, w) } else { [one; 3] };
        let shade = if look.shadowed { shade(list, position) } else { one };
        let mut colour = texel;
        for channel in 0..3 {
            let mut value = (texel[channel] * base[channel] * light[channel] * shade).limit(255.0);
            if fog.is_on {
                let own = fog.colour[channel];
                value = (value + -own) * ((position[2] + fog.end) * fog.density).limit(1.0) + own;
            }
            colour[channel] = if look.opacity < 1.0 {
                under[channel] + (value - under[channel]) * look.opacity
            } else {
                value
            };
        }
        colour
    }

    #[inline(always)]
    fn light(&self, list: &DrawList, position: [R; 3], w: R) -> [R; 3] {
        let (one, lighting, normal) = (w.like(1.0), &list.lighting, self.vector(Self::NORMAL, w));
        let unit = one / dot(normal, normal).root();
        let mut light = [(along(normal, lighting.sun) * unit).limit(1.0) * (1.0 - lighting.ambient)
            + lighting.ambient; 3];
        for lamp in &list.lamps {
            let ray = from(position, lamp.position);
            let (squared, away) = (dot(ray, ray), dot(normal, ray));
            if away.is_either_positive(squared * (lamp.inverse_range * lamp.inverse_range) + -BEYOND) {
                continue;
            }
            let distance = squared.root();
            let (nearness, inverse) = ((one - distance * lamp.inverse_range).limit(1.0), one / distance);
            let cone = ((along(ray, lamp.direction) * inverse + -lamp.edge) * lamp.sharpness).limit(1.0);
            let strength = (away * unit * inverse * -1.0).limit(1.0) * nearness * nearness * cone;
            light = [
                light[0] + strength * lamp.colour.x,
                light[1] + strength * lamp.colour.y,
                light[2] + strength * lamp.colour.z,
            ];
        }
        light
    }
}

/// The share of the light that the shadows leave. Each ends a little above its centre, and four radii below.
#[inline(always)]
fn shade<R: Real>(list: &DrawList, position: [R; 3]) -> R {
    let one = position[0].like(1.0);
    let mut left = one;
    for shadow in &list.shadows {
        let (offset, scale) = (from(position, shadow.centre), shadow.inverse_radius);
        let height = along(offset, list.lighting.up) * scale;
        let inside = (one - dot(offset, offset) * (scale * scale) + height * height).limit(1.0);
        let near = (height * -4.0 + 2.0).limit(1.0) * (height * 0.25 + 1.0).limit(1.0);
        left = left * (one - inside * inside * (inside * -2.0 + 3.0) * near * SHADOW_DEPTH);
    }
    left
}
