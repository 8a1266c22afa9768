//! Draws a frame's shadow maps, through the same geometry and coverage as the picture, but with depths alone.
//!
//! The scenery's large triangles go first. Indoors, those put most pixels in shadow, and then the rest need be drawn only
//! where the sun still gets in.

use super::depth_maps::DepthMaps;
use super::geometry::grid::{PIXEL, Scissor, doubled_area};
use super::geometry::{Batch, Geometry};
use super::job::Job;
use super::raster::depth::{NearestDepth, NearestWithHoles};
use super::raster::{BlockList, Rasteriser};
use super::simd::dispatch;
use crate::draw::{Assets, Casting, Draw, DrawList, ShadowMap};

/// A triangle is an occluder if this many of it would cover the map.
const OCCLUDERS_PER_MAP: i64 = 96;
/// The search for occluders ends once this many triangles are waiting, while they are still in the cache.
const MOST_POSTPONED: usize = 4096;

/// A frame's shadow maps, and the scratch memory for drawing them. Each frame goes through `begin` and `finish`.
///
/// Both take `scissors` for the first maps, which hold all the texels that are still to be read. Other maps are drawn whole.
pub struct MapRenderer {
    pub maps: DepthMaps,
    unfinished: Vec<UnfinishedMap>,
    /// The triangles of the draws that `begin` has set up.
    postponed: Batch,
    geometry: Geometry,
    batch: Batch,
    indices: Vec<u32>,
    block_list: Box<BlockList>,
}

struct UnfinishedMap {
    index: usize,
    from_light: DrawList,
    /// Indices into the triangles of [`MapRenderer::postponed`].
    triangles: Vec<u32>,
    /// Those that have not been set up.
    draws: Vec<usize>,
}

impl Default for MapRenderer {
    fn default() -> Self {
        Self {
            maps: DepthMaps::default(),
            unfinished: Vec::new(),
            postponed: Batch::default(),
            geometry: Geometry::default(),
            batch: Batch::default(),
            indices: Vec::new(),
            block_list: Box::new([0; _]),
        }
    }
}

impl MapRenderer {
    /// Clears the maps, and draws the occluders of those that have a scissor. It says whether there were any.
    pub fn begin(&mut self, frame: &Job, scissors: &[Scissor]) -> bool {
        let Self { maps, unfinished, postponed, geometry, indices: occluders, block_list, .. } = self;
        let Job { level, assets, list, .. } = *frame;
        maps.lay_out(&list.shadow_maps);
        postponed.clear();
        let mut has_occluders = false;
        for (index, map) in list.shadow_maps.iter().enumerate() {
            let Some(scissor) = scissor_of(frame, index, scissors) else { continue };
            maps.clear(index, scissor);
            let from_light = as_draw_list(assets, list, map);
            let job = Job { scissor, ..Job::for_shadow_map(level, assets, &from_light) };
            let first = postponed.triangles.len();
            let mut draws = Vec::new();
            for (number, draw) in from_light.draws.iter().enumerate() {
                let may_occlude =
                    index < scissors.len() && draw.casting == Casting::BothSides && draw.texture.is_none();
                let triangle_count = postponed.triangles.len() + assets.meshes[draw.mesh].triangles.len();
                if may_occlude && triangle_count <= MOST_POSTPONED {
                    geometry.set_up(&job, number, postponed);
                } else {
                    draws.push(number);
                }
            }
            let mut triangles = Vec::with_capacity(postponed.triangles.len() - first);
            let doubled_map_area = 2 * map.view.resolution.area() as i64 * i64::from(PIXEL * PIXEL);
            occluders.clear();
            for triangle in postponed.triangles_from(first) {
                let area = doubled_area(postponed.triangles[triangle as usize].corners);
                let is_occluder = area >= doubled_map_area / OCCLUDERS_PER_MAP;
                if is_occluder { &mut *occluders } else { &mut triangles }.push(triangle);
            }
            has_occluders |= !occluders.is_empty();
            fill_depths(&job, maps, index, postponed, occluders, block_list);
            unfinished.push(UnfinishedMap { index, from_light, triangles, draws });
        }
        has_occluders
    }

    /// Draws all that `begin` left.
    pub fn finish(&mut self, frame: &Job, scissors: &[Scissor]) {
        let Self { maps, unfinished, postponed, geometry, batch, indices, block_list } = self;
        for UnfinishedMap { index, from_light, triangles, draws } in unfinished.drain(..) {
            let Some(scissor) = scissor_of(frame, index, scissors) else { continue };
            let job = Job { scissor, ..Job::for_shadow_map(frame.level, frame.assets, &from_light) };
            fill_depths(&job, maps, index, postponed, &triangles, block_list);
            for draw in draws {
                batch.clear();
                geometry.set_up(&job, draw, batch);
                indices.clear();
                indices.extend(batch.triangles_from(0));
                let shader = job.shader(draw);
                if shader.sampler.is_none() {
                    fill_depths(&job, maps, index, batch, indices, block_list);
                    continue;
                }
                let op = NearestWithHoles { shader, varyings: &batch.varyings };
                let target = maps.target(index, scissor);
                dispatch!(job.level, simd => Rasteriser::new(simd, op, batch, target).fill(indices, block_list));
            }
        }
        self.summarise(frame, scissors);
    }

    /// Prepares what has been drawn of the cascades for [`DepthMaps::extremes`].
    pub fn summarise(&mut self, frame: &Job, scissors: &[Scissor]) {
        for index in 0..frame.cascades.len() {
            if let Some(scissor) = scissor_of(frame, index, scissors) {
                dispatch!(frame.level, simd => self.maps.summarise(simd, index, scissor));
            }
        }
    }
}

/// `None` if it is empty.
fn scissor_of(frame: &Job, map: usize, scissors: &[Scissor]) -> Option<Scissor> {
    let scissor = scissors.get(map).copied().unwrap_or(Scissor::of(&frame.list.shadow_maps[map].view));
    scissor.first.cmplt(scissor.end).all().then(|| scissor.out_to_blocks())
}

fn fill_depths(
    job: &Job,
    maps: &mut DepthMaps,
    map: usize,
    batch: &Batch,
    indices: &[u32],
    block_list: &mut BlockList,
) {
    let target = maps.target(map, job.scissor);
    dispatch!(job.level, simd => Rasteriser::new(simd, NearestDepth, batch, target).fill(indices, block_list));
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
