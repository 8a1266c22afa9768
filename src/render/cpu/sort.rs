//! Sorts a strip's blocks by shader, and by how many triangles show in each.
//!
//! Every list can then have a loop of its own. Neither those loops nor the sorting has much in it that a predictor
//! could not guess.

use fearless_simd::i32x8;
use fearless_simd::prelude::*;

use super::batch::{Pile, Triangle};
use super::canvas::{Block, TILE};
use super::lanes::{Ints, LANES, Mask, append, distinct, inlined, ints, lane_numbers};
use super::memory::Table;
use super::strip::Strip;

/// How the triangles of one shader lie.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// One over a whole tile, which is listed by its first block.
    Tiles,
    Ones,
    Pairs,
    /// More than two in a block, or two with different shaders. All are listed with the background.
    Crowded,
}

const KINDS: [Kind; 4] = [Kind::Tiles, Kind::Ones, Kind::Pairs, Kind::Crowded];
/// A lane for the first block of each tile.
const TILE_STARTS: u64 = 0x1111;

/// The least and the greatest mark of each block, and some spare places.
#[derive(Clone, Copy)]
pub struct Extremes<'a> {
    pub least: &'a [i32],
    pub most: &'a [i32],
}

#[derive(Default)]
pub struct Sorter {
    least: Vec<i32>,
    most: Vec<i32>,
    /// Of blocks, for each shader and kind.
    lists: Vec<Pile<i32>>,
    /// The indices of those that may have any.
    used: Vec<usize>,
}

impl Sorter {
    #[inline(always)]
    pub fn sort<S: Simd>(&mut self, simd: S, shaders: usize, triangles: &[Triangle], strip: &Strip) {
        self.used.drain(..).for_each(|list| self.lists[list].clear());
        self.lists.resize_with(self.lists.len().max(KINDS.len() * shaders), Pile::default);
        let room = self.least.len().max(strip.blocks.len() + 2 * LANES);
        self.least.resize(room, 0);
        self.most.resize(room, 0);
        let places = self.least.as_chunks_mut().0.iter_mut().zip(self.most.as_chunks_mut().0);
        for (blocks, (least, most)) in strip.blocks.chunks(LANES).zip(places) {
            let extremes = extremes(simd, blocks);
            extremes.0.store_array(least);
            extremes.1.store_array(most);
        }
        self.list(simd, triangles, strip);
        self.weed_pairs(simd, strip.blocks);
    }

    /// Each list's shader, its kind, and its blocks.
    pub fn lists(&self) -> impl Iterator<Item = (usize, Kind, &[i32])> {
        self.used.iter().map(|&list| (list / KINDS.len(), KINDS[list % KINDS.len()], &self.lists[list][..]))
    }

    pub fn extremes(&self) -> Extremes<'_> {
        Extremes { least: &self.least, most: &self.most }
    }

    /// Takes any block whose extremes differ, but have one shader, for a pair.
    #[inline(always)]
    fn list<S: Simd>(&mut self, simd: S, triangles: &[Triangle], strip: &Strip) {
        const _: () = assert!(TILE == 4 && LANES == 16);
        let (count, words) = (strip.blocks.len(), Table::new(bytemuck::cast_slice(triangles)));
        let load = inlined(
            #[inline(always)]
            |all: &[i32], at: usize| Ints::from_slice(simd, &all[at..at + LANES]),
        );
        let shaders = inlined(
            #[inline(always)]
            |marks: Ints<S>| words.look_up(marks * Triangle::WORDS + Triangle::SHADER_WORD),
        );
        let mut row_end = strip.stride;
        self.used.push(Kind::Crowded as usize);
        for start in (0..count).step_by(LANES) {
            let (blocks, least, most) =
                (lane_numbers(simd) + start as i32, load(&self.least, start), load(&self.most, start));
            let (present, is_one) = (blocks.simd_lt(count as i32).to_bitmask(), least.simd_eq(most));
            let ones = is_one.to_bitmask() & present;
            let mut runs_on = least.simd_eq(load(&self.least, start + 1)).to_bitmask() & ones & ones >> 1;
            while row_end <= start + LANES {
                runs_on &= !(1 << (row_end - 1 - start));
                row_end += strip.stride;
            }
            let tiles =
                runs_on & runs_on >> 1 & runs_on >> 2 & if strip.is_direct() { TILE_STARTS } else { 0 };
            let kind = inlined(
                #[inline(always)]
                |kind: Kind| ints(simd, kind as i32),
            );
            let kinds = Mask::from_bitmask(simd, tiles)
                .select(kind(Kind::Tiles), is_one.select(kind(Kind::Ones), kind(Kind::Pairs)));
            let shader = shaders(least);
            let lists = shader
                .simd_eq(shaders(most))
                .select(shader * KINDS.len() as i32 + kinds, kind(Kind::Crowded));
            let left = present & !(tiles * 0b1110);
            let mut next = distinct(Mask::from_bitmask(simd, left).select(lists, ints(simd, -1)), left);
            while let Some((index, lanes)) = next() {
                let list = &mut self.lists[index];
                if list.is_empty() && index != Kind::Crowded as usize {
                    self.used.push(index);
                }
                let added = append(blocks, lanes, list.room());
                list.keep(added);
            }
        }
    }

    /// Moves the pairs that have a third triangle to the crowded blocks.
    #[inline(always)]
    fn weed_pairs<S: Simd>(&mut self, simd: S, blocks: &[Block]) {
        for &index in self.used.iter().filter(|&&index| KINDS[index % KINDS.len()] == Kind::Pairs) {
            let [pairs, crowded] =
                self.lists.get_disjoint_mut([index, Kind::Crowded as usize]).expect("their kinds differ");
            let (listed, mut kept) = (&mut pairs[..], 0);
            for start in (0..listed.len()).step_by(LANES) {
                let (moved, mut count) = (crowded.room(), 0);
                for at in start..listed.len().min(start + LANES) {
                    let block = listed[at] as u32 as usize;
                    let marks = Ints::load_array_ref(simd, &blocks[block].marks);
                    let has_third =
                        (marks.simd_ne(self.least[block]) & marks.simd_ne(self.most[block])).any_true();
                    (listed[kept], moved[count % LANES]) = (block as i32, block as i32);
                    (kept, count) = (kept + usize::from(!has_third), count + usize::from(has_third));
                }
                crowded.keep(count);
            }
            pairs.clear();
            pairs.keep(kept);
        }
    }
}

/// The least and the greatest mark of each of up to a register of blocks.
#[inline(always)]
fn extremes<S: Simd>(simd: S, blocks: &[Block]) -> (Ints<S>, Ints<S>) {
    type Both<S> = (Ints<S>, Ints<S>);
    let two = inlined(
        #[inline(always)]
        |first: usize| {
            let half = inlined(
                #[inline(always)]
                |block: usize, half: usize| {
                    i32x8::from_slice(simd, &blocks[block.min(blocks.len() - 1)].marks[8 * half..][..8])
                },
            );
            let (a, b) = (
                simd.combine_i32x8(half(first, 0), half(first + 1, 0)),
                simd.combine_i32x8(half(first, 1), half(first + 1, 1)),
            );
            (a.min(b), a.max(b))
        },
    );
    // Each halves the lanes that a block has.
    let merge = inlined(
        #[inline(always)]
        |a: Both<S>, b: Both<S>| {
            let (least, most) = (a.0.deinterleave(b.0), a.1.deinterleave(b.1));
            (least.0.min(least.1), most.0.max(most.1))
        },
    );
    merge(
        merge(merge(two(0), two(2)), merge(two(4), two(6))),
        merge(merge(two(8), two(10)), merge(two(12), two(14))),
    )
}
