//! Draws a frame's shadow maps, through the same geometry and coverage as the picture, but with depths alone.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, Simd};
use glam::IVec2;

use super::geometry::{Batch, Geometry};
use super::job::Job;
use super::raster::depth::{NearestDepth, NearestWithHoles};
use super::raster::{BLOCK_SIDE, BlockList, Rasteriser, Target};
use super::simd::{Ints, LANES, dispatch};
use crate::draw::{Assets, Draw, DrawList, ShadowMap};

/// Four by four texels of a map, in the form of [`super::raster::Block::depths`].
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct DepthBlock(pub [i32; LANES]);

/// The texels of each of a list's shadow maps.
#[derive(Default)]
pub struct DepthMaps {
    /// Each map's, row by row.
    blocks: Vec<DepthBlock>,
    ranges: Vec<Range<usize>>,
}

/// The texels of one map.
#[derive(Clone, Copy)]
pub struct DepthMap<'a> {
    pub words: &'a [i32],
    pub size: IVec2,
    /// The number of blocks in one row.
    pub stride: i32,
}

impl DepthMaps {
    pub const NONE: &Self = &Self { blocks: Vec::new(), ranges: Vec::new() };

    /// Makes an empty map for each of these.
    pub fn reset(&mut self, maps: &[ShadowMap]) {
        self.ranges.clear();
        let mut end = 0;
        for map in maps {
            let size = map.view.resolution;
            let start = end;
            end += (size.width as usize).div_ceil(BLOCK_SIDE) * (size.height as usize).div_ceil(BLOCK_SIDE);
            self.ranges.push(start..end);
        }
        self.blocks.clear();
        self.blocks.resize(end, DepthBlock::zeroed());
    }

    /// `map` is the one at this index in the list.
    #[inline(always)]
    pub fn get(&self, index: usize, map: &ShadowMap) -> DepthMap<'_> {
        let (size, stride) = size_and_stride(map);
        DepthMap { words: bytemuck::cast_slice(&self.blocks[self.ranges[index].clone()]), size, stride }
    }

    /// The texels of all the maps.
    #[inline(always)]
    pub fn words(&self) -> &[i32] {
        bytemuck::cast_slice(&self.blocks)
    }

    pub fn first_word(&self, index: usize) -> usize {
        self.ranges[index].start * LANES
    }

    pub fn blocks_mut(&mut self, index: usize) -> &mut [DepthBlock] {
        &mut self.blocks[self.ranges[index].clone()]
    }

    /// The other arguments are scratch memory.
    pub fn draw(
        &mut self,
        level: Level,
        assets: &Assets,
        list: &DrawList,
        geometry: &mut Geometry,
        batch: &mut Batch,
        block_list: &mut BlockList,
    ) {
        self.reset(&list.shadow_maps);
        let mut indices = Vec::new();
        for (index, map) in list.shadow_maps.iter().enumerate() {
            let from_light = as_draw_list(assets, list, map);
            let job = Job::for_shadow_map(level, assets, &from_light);
            let (end, stride) = size_and_stride(map);
            for draw in 0..from_light.draws.len() {
                batch.clear();
                geometry.set_up(&job, draw, batch);
                indices.clear();
                indices.extend(batch.triangles_from(0));
                let shader = job.shader(draw);
                let target = Target { blocks: self.blocks_mut(index), stride, first: IVec2::ZERO, end };
                if shader.sampler.is_some() {
                    let op = NearestWithHoles { shader, varyings: &batch.varyings };
                    dispatch!(level, simd => Rasteriser::new(simd, op, batch, target).fill(&indices, block_list));
                } else {
                    dispatch!(level, simd => Rasteriser::new(simd, NearestDepth, batch, target).fill(&indices, block_list));
                }
            }
        }
    }
}

impl DepthMap<'_> {
    /// Where a texel is in `words`.
    pub fn index(&self, IVec2 { x, y }: IVec2) -> usize {
        (((y >> 2) * self.stride + (x >> 2)) << 4 | (y & 3) << 2 | x & 3) as usize
    }

    /// As `index`, for each lane.
    #[inline(always)]
    pub fn indices<S: Simd>(&self, x: Ints<S>, y: Ints<S>) -> Ints<S> {
        ((y >> 2) * self.stride + (x >> 2)) << 4 | (y & 3) << 2 | x & 3
    }
}

#[inline(always)]
fn size_and_stride(map: &ShadowMap) -> (IVec2, i32) {
    let size = map.view.resolution;
    (IVec2::new(size.width as i32, size.height as i32), size.width.div_ceil(BLOCK_SIDE as u32) as i32)
}

/// The map's casters, in a frame whose camera is the light.
pub fn as_draw_list(assets: &Assets, list: &DrawList, map: &ShadowMap) -> DrawList {
    let mut from_light = DrawList::new(map.view, list.lighting);
    let mut last_matrices = 0..0;
    for caster in &map.casters {
        // The submeshes of one object are neighbours, and mostly share their matrices.
        if caster.matrices != last_matrices {
            last_matrices = caster.matrices.clone();
            let matrices = list.matrices[caster.matrices.clone()].iter();
            from_light.matrices.extend(matrices.map(|&matrix| map.camera_to_light * matrix));
        }
        let morphed_start = caster.morphed_start.map(|start| {
            let new_start = from_light.morphed_positions.len();
            let positions = assets.meshes[caster.mesh].positions_in(&list.morphed_positions, Some(start));
            from_light.morphed_positions.extend(positions.0.into_iter().flatten());
            new_start
        });
        let end = from_light.matrices.len();
        from_light.draws.push(Draw {
            matrices: end - caster.matrices.len()..end,
            morphed_start,
            ..caster.clone()
        });
    }
    from_light
}
