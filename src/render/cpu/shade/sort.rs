//! Lists a strip's blocks by shader, and by how many triangles show in each.
//!
//! That is an extra pass over the ids, but every list can then have a loop of its own. Neither those loops nor the
//! sorting has many branches that a predictor could not guess. A block's least and greatest id say most of what is
//! needed: if they are equal it shows one triangle, and if not, it very often shows just those two.

use std::array;

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x4, i32x8};

use super::strip::Strip;
use crate::render::cpu::geometry::ShadingRecord;
use crate::render::cpu::raster::{Block, TILE_BLOCKS};
use crate::render::cpu::simd::{
    Ints, LANES, LaneVec, LookupTable, Mask, append_selected, distinct_values, inlined, ints, lane_numbers,
    transpose_quads,
};

/// What shows in a block. The background counts as a triangle.
#[derive(Clone, Copy, PartialEq)]
pub enum BlockKind {
    /// One triangle over a whole tile, which is listed by its first block. Only a direct strip has these.
    Tile,
    /// One triangle.
    Single,
    /// Two triangles of one shader.
    Pair,
    /// More than two triangles, or two with different shaders. All such blocks are in one list.
    Mixed,
}

const KINDS: [BlockKind; 4] = [BlockKind::Tile, BlockKind::Single, BlockKind::Pair, BlockKind::Mixed];
/// The index of the one list of mixed blocks. It is among those of the background's shader.
const MIXED_LIST: usize = BlockKind::Mixed as usize;
/// For a register of blocks, a bit for the first block of each tile.
const TILE_STARTS: u64 = 0x1111;

/// The least and the greatest id in each block of a strip. Both have spare places at their end.
#[derive(Clone, Copy)]
pub struct IdRanges<'a> {
    pub min: &'a [i32],
    pub max: &'a [i32],
}

#[derive(Default)]
pub struct BlockSorter {
    min_ids: Vec<i32>,
    max_ids: Vec<i32>,
    /// For each shader, a list of blocks for each of [`KINDS`].
    lists: Vec<LaneVec<i32>>,
    /// The indices of the lists that may not be empty.
    used_lists: Vec<usize>,
}

impl BlockSorter {
    #[inline(always)]
    pub fn sort<S: Simd>(&mut self, simd: S, shader_count: usize, records: &[ShadingRecord], strip: &Strip) {
        for list in self.used_lists.drain(..) {
            self.lists[list].clear();
        }
        self.lists.resize_with(self.lists.len().max(KINDS.len() * shader_count), LaneVec::default);
        let padded_len = self.min_ids.len().max(strip.blocks.len() + 2 * LANES);
        self.min_ids.resize(padded_len, 0);
        self.max_ids.resize(padded_len, 0);
        let mut outputs = self.min_ids.as_chunks_mut().0.iter_mut().zip(self.max_ids.as_chunks_mut().0);
        let (groups, rest) = strip.blocks.as_chunks();
        for (blocks, (min_ids, max_ids)) in groups.iter().zip(&mut outputs) {
            let (min, max) = id_ranges(simd, blocks.each_ref());
            min.store_array(min_ids);
            max.store_array(max_ids);
        }
        if let (Some(last), Some((min_ids, max_ids))) = (rest.last(), outputs.next()) {
            let (min, max) = id_ranges(simd, array::from_fn(|index| rest.get(index).unwrap_or(last)));
            min.store_array(min_ids);
            max.store_array(max_ids);
        }
        self.list_by_id_range(simd, records, strip);
        self.move_false_pairs(simd, strip.blocks);
    }

    /// Each list's shader, its kind, and its blocks.
    pub fn lists(&self) -> impl Iterator<Item = (usize, BlockKind, &[i32])> {
        self.used_lists
            .iter()
            .map(|&list| (list / KINDS.len(), KINDS[list % KINDS.len()], &self.lists[list][..]))
    }

    pub fn id_ranges(&self) -> IdRanges<'_> {
        IdRanges { min: &self.min_ids, max: &self.max_ids }
    }

    /// Fills the lists, a register of blocks at a time. It takes any block for a pair if its least and greatest id
    /// differ but have one shader.
    #[inline(always)]
    fn list_by_id_range<S: Simd>(&mut self, simd: S, records: &[ShadingRecord], strip: &Strip) {
        const _: () = assert!(TILE_BLOCKS == 4 && LANES == 16);
        let count = strip.blocks.len();
        let record_words = LookupTable::new(bytemuck::cast_slice(records));
        let load = inlined(
            #[inline(always)]
            |ids: &[i32], at: usize| Ints::from_slice(simd, &ids[at..at + LANES]),
        );
        let shaders_of = inlined(
            #[inline(always)]
            |ids: Ints<S>| record_words.look_up(ids * ShadingRecord::WORDS + ShadingRecord::SHADER_WORD),
        );
        let mut row_end = strip.stride;
        self.used_lists.push(MIXED_LIST);
        for start in (0..count).step_by(LANES) {
            let blocks = lane_numbers(simd) + start as i32;
            let min = load(&self.min_ids, start);
            let max = load(&self.max_ids, start);
            // The integer masks below have a bit for each block.
            let present = blocks.simd_lt(count as i32).to_bitmask();
            let is_single = min.simd_eq(max);
            let singles = is_single.to_bitmask() & present;
            // Single blocks whose neighbour to the right, in the same row, shows the same one triangle.
            let mut like_next =
                min.simd_eq(load(&self.min_ids, start + 1)).to_bitmask() & singles & singles >> 1;
            while row_end <= start + LANES {
                like_next &= !(1 << (row_end - 1 - start));
                row_end += strip.stride;
            }
            let tiles =
                like_next & like_next >> 1 & like_next >> 2 & if strip.is_direct() { TILE_STARTS } else { 0 };
            let kinds = Mask::from_bitmask(simd, tiles).select(
                ints(simd, BlockKind::Tile as i32),
                is_single.select(ints(simd, BlockKind::Single as i32), ints(simd, BlockKind::Pair as i32)),
            );
            let shader = shaders_of(min);
            let other_shader = if singles == present { shader } else { shaders_of(max) };
            let lists = shader
                .simd_eq(other_shader)
                .select(shader * KINDS.len() as i32 + kinds, ints(simd, MIXED_LIST as i32));
            // The last three blocks of a tile are not listed.
            let listed = present & !(tiles * 0b1110);
            let mut next_list =
                distinct_values(Mask::from_bitmask(simd, listed).select(lists, ints(simd, -1)), listed);
            while let Some((index, lanes)) = next_list() {
                let list = &mut self.lists[index];
                if list.is_empty() && index != MIXED_LIST {
                    self.used_lists.push(index);
                }
                let added = append_selected(blocks, lanes, list.spare());
                list.commit(added);
            }
        }
    }

    /// Moves the supposed pairs that show a third triangle to the mixed list.
    #[inline(always)]
    fn move_false_pairs<S: Simd>(&mut self, simd: S, blocks: &[Block]) {
        for &index in self.used_lists.iter().filter(|&&index| KINDS[index % KINDS.len()] == BlockKind::Pair) {
            let [pairs, mixed] =
                self.lists.get_disjoint_mut([index, MIXED_LIST]).expect("their kinds differ");
            let listed = &mut pairs[..];
            let mut kept_count = 0;
            for start in (0..listed.len()).step_by(LANES) {
                let moved = mixed.spare();
                let mut moved_count = 0;
                for at in start..listed.len().min(start + LANES) {
                    let block = listed[at] as u32 as usize;
                    let ids = Ints::load_array_ref(simd, &blocks[block].ids);
                    let has_third =
                        (ids.simd_ne(self.min_ids[block]) & ids.simd_ne(self.max_ids[block])).any_true();
                    // To save a branch, the block is written to both lists, and only one of them grows.
                    listed[kept_count] = block as i32;
                    moved[moved_count % LANES] = block as i32;
                    kept_count += usize::from(!has_third);
                    moved_count += usize::from(has_third);
                }
                mixed.commit(moved_count);
            }
            pairs.clear();
            pairs.commit(kept_count);
        }
    }
}

/// The least and the greatest id in each of half a register of blocks, a block to a lane.
#[inline(always)]
fn id_ranges<S: Simd>(simd: S, blocks: [&Block; LANES / 2]) -> (i32x8<S>, i32x8<S>) {
    // First each block comes down to a quad, beside that of the block four further on.
    let mut least = [f32x8::splat(simd, 0.0); 4];
    let mut greatest = least;
    for index in 0..4 {
        let row = inlined(
            #[inline(always)]
            |y: usize| {
                let load = |block: &Block| block.ids.as_chunks().0[y];
                i32x4::load_array(simd, load(blocks[index]))
                    .combine(i32x4::load_array(simd, load(blocks[index + 4])))
            },
        );
        let (a, b, c, d) = (row(0), row(1), row(2), row(3));
        least[index] = a.min(b).min(c.min(d)).bitcast();
        greatest[index] = a.max(b).max(c.max(d)).bitcast();
    }
    let columns = inlined(
        #[inline(always)]
        |quads| -> [i32x8<S>; 4] {
            let [a, b, c, d] = transpose_quads(quads);
            [a.bitcast(), b.bitcast(), c.bitcast(), d.bitcast()]
        },
    );
    let ([a, b, c, d], [e, f, g, h]) = (columns(least), columns(greatest));
    (a.min(b).min(c.min(d)), e.max(f).max(g.max(h)))
}
