//! The arithmetic of the sun's shadows on the fast path. It is written once, for one pixel or for a register of them.
//!
//! It is the test of [`super::shadow`], with all that is the same for a whole frame worked out first.

use std::ops::Range;

use glam::{Vec2, Vec3};

use super::shadow::DEPTH_ROUNDING;
use crate::draw::{DrawList, LEAST_SHADOW_COSINE, Lighting, ShadowMap};
use crate::render::cpu::geometry::Plane;
use crate::render::cpu::shadow_maps::{DepthMap, DepthMaps};
use crate::render::cpu::simd::Real;

/// One of the sun's maps, as a view with perspective sees it.
pub struct Cascade<'a> {
    pub map: DepthMap<'a>,
    /// Where the map starts in [`DepthMaps::words`].
    pub first_word: i32,
    pub size: Vec2,
    pub depths: Range<f32>,
    /// A point's column, row and height in the map are each `offsets` plus its depth times one of these, at its pixel.
    rays: [Plane; 3],
    offsets: Vec3,
    /// How far a point that faces the sun is raised: at the camera, and further for each unit of depth.
    texel_bias: f32,
    pixel_bias: f32,
}

/// What a pixel shows.
pub struct ReceivingPoint<R> {
    /// From the picture's top left.
    centre: [R; 2],
    pub depth: R,
    pub sunlight: R,
    /// One over the cosine of the angle to the sun.
    slant: R,
}

impl<R: Real> ReceivingPoint<R> {
    /// The first argument has the fields of a [`crate::render::cpu::geometry::Receiver`].
    #[inline(always)]
    pub fn new([value, across, down, sunlight]: [R; 4], centre: [R; 2], sun_strength: f32) -> Self {
        let depth = value.splat(1.0) / ((centre[1] * down + value) + centre[0] * across);
        let slant = (value.splat(sun_strength) / sunlight).clamp_to(1.0 / LEAST_SHADOW_COSINE);
        Self { centre, depth, sunlight, slant }
    }
}

impl<'a> Cascade<'a> {
    pub fn all(list: &DrawList, texels: &'a DepthMaps) -> Vec<Self> {
        let (middle, focal) = (list.view.centre(), list.view.focal);
        let cascade = |(index, map): (usize, &ShadowMap)| {
            let scale = Vec3::new(map.view.focal.x, -map.view.focal.x, 1.0);
            let ray = |axis: usize| {
                let row = map.camera_to_light.matrix3.row(axis) * scale[axis];
                let (across, down) = (row.x / focal.x, -row.y / focal.y);
                Plane { value: -row.z - middle.x * across - middle.y * down, across, down }
            };
            let origin = map.view.centre().extend(map.view.far? * (1.0 + DEPTH_ROUNDING));
            Some(Self {
                map: texels.get(index, map),
                first_word: texels.first_word(index) as i32,
                size: 2.0 * map.view.centre(),
                depths: map.depths.clone(),
                rays: [0, 1, 2].map(ray),
                offsets: map.camera_to_light.translation * scale + origin,
                texel_bias: 1.0 / map.view.focal.x,
                pixel_bias: ShadowMap::PIXEL_BIAS / focal.y,
            })
        };
        list.shadow_maps
            .iter()
            .enumerate()
            .filter(|(_, map)| map.lamp.is_none())
            .filter_map(cascade)
            .collect()
    }

    /// Where the point is in the map, and the value above which the texel there hides it.
    #[inline(always)]
    pub fn locate<R: Real>(&self, point: &ReceivingPoint<R>) -> ([R; 2], R) {
        let raise = (point.depth * self.pixel_bias + self.texel_bias) * point.slant;
        ([self.along(0, point), self.along(1, point)], (self.along(2, point) + raise).clamp_to(f32::MAX))
    }

    #[inline(always)]
    fn along<R: Real>(&self, axis: usize, point: &ReceivingPoint<R>) -> R {
        let Plane { value, across, down } = self.rays[axis];
        ((point.centre[1] * down + value) + point.centre[0] * across) * point.depth + self.offsets[axis]
    }
}

/// Takes the sunlight out of a pixel that was shaded as if there were no shadow.
pub struct Darkening {
    ambient: f32,
    fog_colour: Vec3,
    fog_end: f32,
    fog_density: f32,
}

impl Darkening {
    #[inline(always)]
    pub fn new(&Lighting { ambient, fog, .. }: &Lighting) -> Self {
        let (fog_colour, fog_end, fog_density) = fog
            .map_or((Vec3::ZERO, 0.0, 0.0), |fog| (fog.colour.map(f32::from).into(), fog.end, fog.density));
        Self { ambient, fog_colour, fog_end, fog_density }
    }

    /// Channels are in 0..=255, and are not rounded. Where `sunlight` is zero, they stay as they are.
    #[inline(always)]
    pub fn apply<R: Real>(&self, mut colour: [R; 3], sunlight: R, depth: R) -> [R; 3] {
        let direct = sunlight * (1.0 - self.ambient);
        let loss = (direct / (direct + self.ambient)).clamp_to(1.0);
        let fog = depth.splat(1.0) - ((depth.splat(self.fog_end) - depth) * self.fog_density).clamp_to(1.0);
        for (channel, value) in colour.iter_mut().enumerate() {
            *value = (*value - (*value - fog * self.fog_colour[channel]) * loss).clamp_to(255.0);
        }
        colour
    }
}
