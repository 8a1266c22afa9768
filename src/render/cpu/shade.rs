//! Turns the marks that solid draws have left into colours, so that each pixel is shaded just once.

use fearless_simd::prelude::*;

use super::Job;
use super::batch::Batch;
use super::canvas::{Spots, TILE};
use super::lanes::{Ints, LANES, Mask, Wide, dispatch, distinct, floats, inlined, ints};
use super::lighting::Fragment;
use super::plain::{Painter, Plain, Planes, Room};
use super::shader::{Air, Shader, Way, fragment};
use super::sort::{Kind, Sorter};
use super::strip::Strip;

pub fn shade(job: &Job, batch: &Batch, strip: Strip, sorter: &mut Sorter, room: &mut Room) {
    let (triangles, air) = (&batch.triangles[..], Air::new(job.list.lighting.fog));
    dispatch!(job.level, simd => sorter.sort(simd, job.shaders.len(), triangles, &strip));
    let painter = &mut Painter { strip, extremes: sorter.extremes(), triangles, air, room };
    for (shader, kind, blocks) in sorter.lists() {
        let shader = &job.shaders[shader];
        match (shader.way, kind) {
            (_, Kind::Crowded) if job.is_all_quick => dispatch!(job.level, simd => {
                painter.paint_crowded(blocks, background(simd, job), |shader| job.shaders[shader].sampler.as_ref())
            }),
            (_, Kind::Crowded) => dispatch!(job.level, simd => crowded(simd, job, batch, blocks, painter)),
            (Way::Background, Kind::Tiles) => {
                dispatch!(job.level, simd => painter.fill_tiles(blocks, background(simd, job)))
            }
            (Way::Quick, Kind::Tiles) => {
                dispatch!(job.level, simd => painter.paint_tiles(simd, blocks, shader.sampler))
            }
            (Way::Quick, Kind::Ones) => {
                dispatch!(job.level, simd => painter.paint::<_, false>(simd, blocks, shader.sampler))
            }
            (Way::Quick, Kind::Pairs) => {
                dispatch!(job.level, simd => painter.paint::<_, true>(simd, blocks, shader.sampler))
            }
            (Way::Background, _) => dispatch!(job.level, simd => for &block in blocks {
                painter.strip.put(block as usize, background(simd, job));
            }),
            (Way::Bilinear, _) => dispatch!(job.level, simd => bilinear(simd, shader, kind, blocks, painter)),
            (Way::Detailed, _) => {
                dispatch!(job.level, simd => detailed(simd, job, batch, shader, kind, blocks, painter))
            }
        }
    }
}

/// The blocks of a list, with each tile as its four.
fn each_block(kind: Kind, listed: &[i32]) -> impl Iterator<Item = usize> {
    let run = if kind == Kind::Tiles { TILE } else { 1 };
    listed.iter().flat_map(move |&first| first as usize..first as usize + run)
}

/// Its own work is enough to keep the processor busy.
#[inline(always)]
fn bilinear<S: Simd>(simd: S, shader: &Shader, kind: Kind, listed: &[i32], painter: &mut Painter) {
    for block in each_block(kind, listed) {
        let planes =
            Planes::of_block::<true>(simd, painter.triangles, painter.extremes, &painter.strip, block);
        painter.strip.put(block, plainly(shader, &planes.at(painter.strip.centre(block)), &painter.air));
    }
}

/// In three loops, for the reason that `plain` gives.
#[inline(always)]
fn detailed<S: Simd>(
    simd: S,
    job: &Job,
    batch: &Batch,
    shader: &Shader,
    kind: Kind,
    listed: &[i32],
    painter: &mut Painter,
) {
    const AT_A_TIME: usize = 16;
    let (mut strip, extremes) = (painter.strip.borrow(), painter.extremes);
    let fragment_of = inlined(
        #[inline(always)]
        |strip: &Strip, block: usize| {
            let spots = Spots::around(simd, strip.centre(block));
            let mut merged = fragment_at(batch, extremes.least[block] as usize, spots);
            if kind == Kind::Pairs {
                let (second, marks) =
                    (extremes.most[block], Ints::load_array_ref(simd, &strip.blocks[block].marks));
                merge(&mut merged, marks.simd_eq(second), fragment_at(batch, second as usize, spots));
            }
            merged
        },
    );
    let (mut all, mut blocks, mut texels) =
        (each_block(kind, listed), [0; AT_A_TIME], [[floats(simd, 255.0); 4]; AT_A_TIME]);
    loop {
        let count = blocks.iter_mut().zip(&mut all).map(|(place, block)| *place = block).count();
        if shader.sampler.is_some() {
            for (&block, [u, v, ..]) in blocks[..count].iter().zip(&mut texels) {
                (Wide(*u), Wide(*v)) = fragment_of(&strip, block).uv();
            }
            for texel in &mut texels[..count] {
                *texel = shader.texel(texel[0], texel[1]);
            }
        }
        for (&block, &texel) in blocks[..count].iter().zip(&texels) {
            strip.put(block, shader.in_detail(job.list, &fragment_of(&strip, block), texel, ints(simd, 0)));
        }
        if count < AT_A_TIME {
            return;
        }
    }
}

#[inline(always)]
fn fragment_at<S: Simd>(batch: &Batch, mark: usize, spots: Spots<S>) -> Fragment<Wide<S>> {
    fragment(spots.within(&batch.triangles[mark]), &batch.triangles[mark], &batch.details)
}

#[inline(always)]
fn merge<S: Simd>(merged: &mut Fragment<Wide<S>>, lanes: Mask<S>, other: Fragment<Wide<S>>) {
    for (merged, other) in merged.0.iter_mut().zip(other.0) {
        *merged = Wide(lanes.select(other.0, merged.0));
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
fn crowded<S: Simd>(simd: S, job: &Job, batch: &Batch, blocks: &[i32], painter: &mut Painter) {
    for block in blocks.iter().map(|&block| block as usize) {
        let (centre, marks) = (painter.strip.centre(block), &painter.strip.blocks[block].marks);
        let (spots, (planes, shaders)) =
            (Spots::around(simd, centre), Planes::of_each(simd, &batch.triangles, marks));
        let (plain, mut next) = (planes.at(centre), distinct(shaders, u16::MAX.into()));
        let mut colours = ints(simd, 0);
        while let Some((shader, lanes)) = next() {
            let shader = &job.shaders[shader];
            let own = match shader.way {
                Way::Background => background(simd, job),
                Way::Detailed => in_detail(job, batch, shader, marks, lanes, spots),
                Way::Quick | Way::Bilinear => plainly(shader, &plain, &painter.air),
            };
            colours = lanes.select(own, colours);
        }
        painter.strip.put(block, colours);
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
    let mut next = distinct(marks, lanes.to_bitmask());
    let Some((first, _)) = next() else { return marks };
    let mut merged = fragment_at(batch, first, spots);
    while let Some((mark, own)) = next() {
        merge(&mut merged, own, fragment_at(batch, mark, spots));
    }
    let (Wide(u), Wide(v)): (Wide<S>, _) = merged.uv();
    shader.in_detail(job.list, &merged, shader.texel(u, v), marks)
}
