//! Turns the marks that solid draws have left into colours, so that each pixel is shaded just once.
//!
//! A strip of blocks is first sorted by shader and by how many triangles show in each. Every list then has a loop
//! of its own, with nothing in it that a predictor could not guess.

use fearless_simd::prelude::*;

use super::Job;
use super::batch::{Batch, Triangle};
use super::brush::replace;
use super::canvas::{Block, Rows, SIDE, Spots, TILE};
use super::lanes::{Ints, LANES, Mask, Wide, dispatch, distinct, inlined, ints};
use super::plain::{Painter, Patch, Plain, Planes, Room};
use super::shader::{Air, Shader, Way, fragment};

/// Whole rows of blocks.
pub struct Strip<'a> {
    pub blocks: &'a mut [Block],
    pub stride: usize,
    /// The picture's row at which it starts.
    pub top: usize,
}

/// A shader's lists, by how its triangles lie: one over a whole tile, one in a block, and two in a block.
const TILES: usize = 0;
const ONES: usize = 1;
const PAIRS: usize = 2;
const KINDS: usize = 3;
/// The background has no pairs, so that list of its is for all the blocks of more than two triangles.
const CROWDED: usize = PAIRS;

#[derive(Default)]
pub struct Sorter {
    /// `KINDS` for each shader. All are empty between strips.
    lists: Vec<Vec<Patch>>,
    /// The indices of those that are not.
    used: Vec<usize>,
    room: Room,
}

impl Sorter {
    /// With `rows`, whole tiles go straight to the picture.
    pub fn shade(&mut self, job: &Job, batch: &Batch, strip: Strip, mut rows: Option<&mut Rows>) {
        self.lists.resize_with(self.lists.len().max(KINDS * job.shaders.len()), Vec::new);
        dispatch!(job.level, simd => self.sort(simd, job, &batch.triangles, &strip, rows.as_deref_mut()));
        let (triangles, air) = (&batch.triangles[..], Air::new(job.list.lighting.fog));
        let painter = &mut Painter { blocks: strip.blocks, triangles, air, room: &mut self.room };
        for index in self.used.drain(..) {
            let (shader, patches) = (&job.shaders[index / KINDS], &self.lists[index][..]);
            match (shader.way, index % KINDS, rows.as_deref_mut()) {
                _ if index == CROWDED && job.is_all_quick => dispatch!(job.level, simd => {
                    painter.paint_crowded(patches, background(simd, job), |shader| job.shaders[shader].sampler.as_ref())
                }),
                _ if index == CROWDED => {
                    dispatch!(job.level, simd => crowded(simd, job, batch, patches, painter))
                }
                (Way::Background, TILES, Some(rows)) => {
                    for (tile, y) in patches.iter().flat_map(|tile| (0..SIDE).map(move |y| (tile, y))) {
                        *rows.line(tile.block, y) = [job.list.background(); LANES];
                    }
                }
                (_, TILES, Some(rows)) => {
                    dispatch!(job.level, simd => painter.paint_tiles(simd, patches, shader.sampler, rows))
                }
                (Way::Quick, ONES, _) => {
                    dispatch!(job.level, simd => painter.paint::<_, false>(simd, patches, shader.sampler))
                }
                (Way::Quick, ..) => {
                    dispatch!(job.level, simd => painter.paint::<_, true>(simd, patches, shader.sampler))
                }
                _ => dispatch!(job.level, simd => slowly(simd, job, batch, shader, patches, painter)),
            }
            self.lists[index].clear();
        }
    }

    #[inline(always)]
    fn sort<S: Simd>(
        &mut self,
        simd: S,
        job: &Job,
        triangles: &[Triangle],
        strip: &Strip,
        mut rows: Option<&mut Rows>,
    ) {
        let Self { lists, used, .. } = self;
        let mut add = inlined(
            #[inline(always)]
            |list: usize, patch: Patch| {
                if lists[list].is_empty() {
                    used.push(list);
                }
                lists[list].push(patch);
            },
        );
        let shader_of = |mark: u32| triangles[mark as usize].shader as usize;
        for (row, blocks) in strip.blocks.chunks(strip.stride).enumerate() {
            let (mut centre, mut block) =
                ([0.5, (strip.top + row * SIDE) as f32 + 0.5], (row * strip.stride) as u32);
            for (index, tile) in blocks.chunks(TILE).enumerate() {
                if let (Some(rows), Some(tile)) = (&mut rows, tile.first_chunk::<TILE>()) {
                    let (first, start) = (tile[0].marks[0] as u32, row * SIDE * rows.width + index * LANES);
                    let mut others = ints(simd, 0);
                    for block in tile {
                        others |= Ints::load_array_ref(simd, &block.marks) ^ first as i32;
                    }
                    let is_whole = (index + 1) * LANES <= rows.width
                        && (row + 1) * SIDE * rows.width <= rows.pixels.len();
                    if others.simd_eq(0).all_true()
                        && is_whole
                        && matches!(job.shaders[shader_of(first)].way, Way::Background | Way::Quick)
                    {
                        rows.done[block as usize] = true;
                        add(
                            KINDS * shader_of(first) + TILES,
                            Patch { centre, block: start as u32, first, ..Patch::default() },
                        );
                        (centre[0], block) = (centre[0] + LANES as f32, block + TILE as u32);
                        continue;
                    }
                    rows.prefetch(start as u32);
                }
                for Block { marks, .. } in tile {
                    let all = Ints::load_array_ref(simd, marks);
                    let second_lanes = all.simd_ne(marks[0]).to_bitmask() as u16;
                    let (first, second) =
                        (marks[0] as u32, marks[second_lanes.trailing_zeros() as usize % LANES] as u32);
                    let patch = Patch { centre, block, first, second, second_lanes, lanes: u16::MAX };
                    let is_crowded = all.simd_ne(second as i32).to_bitmask() as u16 & second_lanes != 0;
                    let (list, other) = (KINDS * shader_of(first) + ONES, KINDS * shader_of(second) + ONES);
                    if std::hint::select_unpredictable(is_crowded, list, other) == list {
                        add(
                            std::hint::select_unpredictable(
                                is_crowded,
                                CROWDED,
                                list + usize::from(second_lanes != 0),
                            ),
                            patch,
                        );
                    } else {
                        add(list, Patch { second: first, lanes: !second_lanes, ..patch });
                        add(other, Patch { first: second, lanes: second_lanes, ..patch });
                    }
                    (centre[0], block) = (centre[0] + SIDE as f32, block + 1);
                }
            }
        }
    }
}

/// For the ways of shading whose own work is enough to keep the processor busy.
#[inline(always)]
fn slowly<S: Simd>(
    simd: S,
    job: &Job,
    batch: &Batch,
    shader: &Shader,
    patches: &[Patch],
    painter: &mut Painter,
) {
    for patch in patches {
        let (marks, lanes) =
            (&mut painter.blocks[patch.block as usize].marks, Mask::from_bitmask(simd, patch.lanes.into()));
        let colour = match shader.way {
            Way::Background => background(simd, job),
            Way::Detailed => in_detail(job, batch, shader, marks, lanes, Spots::around(simd, patch.centre)),
            Way::Quick | Way::Bilinear => plainly(
                shader,
                &Planes::of_patch::<true>(simd, &batch.triangles, patch).at(patch.centre),
                &painter.air,
            ),
        };
        replace(marks, lanes, colour);
    }
}

#[inline(always)]
fn background<S: Simd>(simd: S, job: &Job) -> Ints<S> {
    ints(simd, i32::from_le_bytes(job.list.background()))
}

#[inline(always)]
fn plainly<S: Simd>(shader: &Shader, plain: &Plain<S>, air: &Air) -> Ints<S> {
    air.colour(shader.texel(plain.uv[0], plain.uv[1]), plain.tint, plain.depth)
}

#[inline(always)]
fn crowded<S: Simd>(simd: S, job: &Job, batch: &Batch, patches: &[Patch], painter: &mut Painter) {
    for patch in patches {
        let (block, spots) = (&mut painter.blocks[patch.block as usize], Spots::around(simd, patch.centre));
        let (marks, (planes, shaders)) = (block.marks, Planes::of_each(simd, &batch.triangles, &block.marks));
        let (plain, mut next) = (planes.at(patch.centre), distinct(shaders, u16::MAX.into()));
        while let Some((shader, lanes)) = next() {
            let shader = &job.shaders[shader];
            let colour = match shader.way {
                Way::Background => background(simd, job),
                Way::Detailed => in_detail(job, batch, shader, &marks, lanes, spots),
                Way::Quick | Way::Bilinear => plainly(shader, &plain, &painter.air),
            };
            replace(&mut block.marks, lanes, colour);
        }
    }
}

/// Each triangle's values are merged first, so that the lamps are worked out once.
#[inline(always)]
fn in_detail<S: Simd>(
    job: &Job,
    batch: &Batch,
    shader: &Shader,
    marks: &[i32; LANES],
    lanes: Mask<S>,
    spots: Spots<S>,
) -> Ints<S> {
    let marks = Ints::load_array_ref(spots.x.simd, marks);
    let at = inlined(
        #[inline(always)]
        |mark: usize| fragment(spots.within(&batch.triangles[mark]), &batch.triangles[mark], &batch.details),
    );
    let mut next = distinct(marks, lanes.to_bitmask());
    let Some((first, _)) = next() else { return marks };
    let mut merged = at(first);
    while let Some((mark, own)) = next() {
        for (merged, other) in merged.0.iter_mut().zip(at(mark).0) {
            *merged = Wide(own.select(other.0, merged.0));
        }
    }
    let (Wide(u), Wide(v)): (Wide<S>, _) = merged.uv();
    shader.in_detail(job.list, &merged, shader.texel(u, v), marks)
}
