//! The arithmetic of the sun's shadows on the fast path. It is written once, for one pixel or for a register of them.
//!
//! It is the test of `shade::shadow`, with all that is the same for a whole frame worked out first.

use std::ops::Range;

use glam::{Vec2, Vec3};

use crate::draw::{DrawList, ShadowMap};
use crate::render::cpu::depth_maps::{DEPTH_ROUNDING, MapLayout};
use crate::render::cpu::geometry::Plane;
use crate::render::cpu::simd::Real;

/// One of the sun's maps, as a view with perspective sees it.
pub struct Cascade {
    pub layout: MapLayout,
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
    pub centre: [R; 2],
    pub depth: R,
}

impl Cascade {
    /// The sun's maps are the first in the list.
    pub fn all(list: &DrawList) -> Vec<Self> {
        let (middle, focal) = (list.view.centre(), list.view.focal);
        let cascade = |(map, layout): (&ShadowMap, MapLayout)| {
            let scale = Vec3::new(map.view.focal.x, -map.view.focal.x, 1.0);
            let ray = |axis: usize| {
                let row = map.camera_to_light.matrix3.row(axis) * scale[axis];
                let (across, down) = (row.x / focal.x, -row.y / focal.y);
                Plane { value: -row.z - middle.x * across - middle.y * down, across, down }
            };
            let origin = map.view.centre().extend(map.view.far? * (1.0 + DEPTH_ROUNDING));
            Some(Self {
                layout,
                size: 2.0 * map.view.centre(),
                depths: map.depths.clone(),
                rays: [0, 1, 2].map(ray),
                offsets: map.camera_to_light.translation * scale + origin,
                texel_bias: 1.0 / map.view.focal.x,
                pixel_bias: ShadowMap::PIXEL_BIAS / focal.y,
            })
        };
        list.shadow_maps.iter().zip(MapLayout::all(&list.shadow_maps)).map_while(cascade).collect()
    }

    /// The point's column, row and height in the map.
    #[inline(always)]
    pub fn locate<R: Real>(&self, point: &ReceivingPoint<R>) -> [R; 3] {
        [self.along(0, point), self.along(1, point), self.along(2, point)]
    }

    /// The value above which a point's texel hides it. See [`super::tag`] for `slant`.
    #[inline(always)]
    pub fn threshold<R: Real>(&self, height: R, depth: R, slant: R) -> R {
        (height + (depth * self.pixel_bias + self.texel_bias) * slant).clamp_to(f32::MAX)
    }

    #[inline(always)]
    fn along<R: Real>(&self, axis: usize, point: &ReceivingPoint<R>) -> R {
        let Plane { value, across, down } = self.rays[axis];
        ((point.centre[1] * down + value) + point.centre[0] * across) * point.depth + self.offsets[axis]
    }
}
