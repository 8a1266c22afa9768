//! Colours the pixels of plain draws, which are most of most frames.
//!
//! One such pixel is a chain of over a hundred cycles, from the division to the store, and a processor cannot look
//! far enough ahead to overlap many. So a few blocks at a time go through three short loops in turn.

use fearless_simd::prelude::*;

use super::batch::Triangle;
use super::canvas::{SIDE, Spots};
use super::lanes::{Floats, Ints, LANES, Quad, distinct, floats, gather, inlined, ints, lane_numbers};
use super::sample::{Sampler, channels};
use super::shader::Air;
use super::sort::Extremes;
use super::strip::Strip;

const AT_A_TIME: usize = 32;

/// What a plain pixel needs of its triangle: the first fourteen words.
pub struct Planes<S: Simd>([Floats<S>; 14]);

/// Pixels of plain draws, before their texels are known.
#[derive(Clone, Copy)]
pub struct Plain<S: Simd> {
    inverse_depth: Floats<S>,
    pub depth: Floats<S>,
    pub uv: [Floats<S>; 2],
    pub tint: [Floats<S>; 3],
}

impl<S: Simd> Planes<S> {
    #[inline(always)]
    fn of_one(simd: S, triangle: &Triangle) -> Self {
        let mut all = [floats(simd, 0.0); 14];
        for (lanes, &word) in all.iter_mut().zip(bytemuck::cast_ref::<_, [f32; 16]>(triangle)) {
            *lanes = floats(simd, word);
        }
        Self(all)
    }

    #[inline(always)]
    pub fn of_block<const IS_PAIR: bool>(
        simd: S,
        triangles: &[Triangle],
        extremes: Extremes,
        strip: &Strip,
        block: usize,
    ) -> Self {
        let mut all = Self::of_one(simd, &triangles[extremes.least[block] as u32 as usize]);
        if IS_PAIR {
            let second = extremes.most[block];
            let is_second = Ints::load_array_ref(simd, &strip.blocks[block].marks).simd_eq(second);
            for (lanes, other) in
                all.0.iter_mut().zip(Self::of_one(simd, &triangles[second as u32 as usize]).0)
            {
                *lanes = is_second.select(other, *lanes);
            }
        }
        all
    }

    /// Also gives each lane's shader.
    #[inline(always)]
    pub fn of_each(simd: S, triangles: &[Triangle], marks: &[i32; LANES]) -> (Self, Ints<S>) {
        let [[x, y, z0, z1], [z2, r, g, b], [u0, u1, u2, v0], [v1, v2, shader, _]] = gather(
            simd,
            #[inline(always)]
            |lane| bytemuck::cast::<_, [Quad; 4]>(triangles[marks[lane] as u32 as usize]),
        );
        (Self([x, y, z0, z1, z2, r, g, b, u0, u1, u2, v0, v1, v2]), shader.bitcast())
    }

    #[inline(always)]
    pub fn at(&self, centre: [f32; 2]) -> Plain<S> {
        let [origin_x, origin_y, z0, z1, z2, r, g, b, u0, u1, u2, v0, v1, v2] = self.0;
        let spots = Spots::around(r.simd, centre);
        let (x, y) = (spots.x - origin_x, spots.y - origin_y);
        let on = inlined(
            #[inline(always)]
            |value: Floats<S>, across: Floats<S>, down: Floats<S>| (y * down + value) + x * across,
        );
        let inverse_depth = on(z0, z1, z2);
        let depth = floats(x.simd, 1.0) / inverse_depth;
        Plain { inverse_depth, depth, uv: [on(u0, u1, u2) * depth, on(v0, v1, v2) * depth], tint: [r, g, b] }
    }
}

/// A block between the loops.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
struct Pending {
    depth: [f32; LANES],
    /// The texels' indices then take the place of U.
    uv: [[f32; LANES]; 2],
    /// Only for a block of many triangles.
    tint: [[f32; LANES]; 3],
    shaders: [i32; LANES],
}

#[derive(Default)]
pub struct Room(Box<[Pending; AT_A_TIME]>);

impl Pending {
    #[inline(always)]
    fn keep<S: Simd>(&mut self, depth: Floats<S>, [u, v]: [Floats<S>; 2]) {
        depth.store_array(&mut self.depth);
        u.store_array(&mut self.uv[0]);
        v.store_array(&mut self.uv[1]);
    }

    /// Once its texels have been located.
    #[inline(always)]
    fn colour<S: Simd>(&mut self, air: &Air, sampler: &Option<Sampler>, tint: [Floats<S>; 3]) -> Ints<S> {
        let simd = tint[0].simd;
        let texels = match sampler {
            Some(sampler) => sampler.texels.look_up_stored(simd, self.words()),
            None => ints(simd, -1),
        };
        air.colour(channels(texels), tint, Floats::load_array_ref(simd, &self.depth))
    }

    #[inline(always)]
    fn uv<S: Simd>(&self, simd: S) -> (Floats<S>, Floats<S>) {
        (Floats::load_array_ref(simd, &self.uv[0]), Floats::load_array_ref(simd, &self.uv[1]))
    }

    #[inline(always)]
    fn words(&mut self) -> &mut [i32; LANES] {
        bytemuck::cast_mut(&mut self.uv[0])
    }
}

/// Each way of painting takes the indices of some blocks of the strip.
pub struct Painter<'a, 'b> {
    pub strip: Strip<'b>,
    pub extremes: Extremes<'a>,
    pub triangles: &'a [Triangle],
    pub air: Air,
    pub room: &'a mut Room,
}

impl Painter<'_, '_> {
    /// For blocks with one shader.
    #[inline(always)]
    pub fn paint<S: Simd, const IS_PAIR: bool>(&mut self, simd: S, blocks: &[i32], sampler: Option<Sampler>) {
        let (mut strip, extremes) = (self.strip.borrow(), self.extremes);
        let (triangles, air, room) = (self.triangles, self.air, &mut *self.room.0);
        for blocks in blocks.chunks(AT_A_TIME) {
            let (mut clear, mut count) = ([0; AT_A_TIME], 0);
            for block in blocks.iter().map(|&block| block as u32 as usize) {
                let plain = Planes::of_block::<IS_PAIR>(simd, triangles, extremes, &strip, block)
                    .at(strip.centre(block));
                if let Some(fog) = air.hiding(plain.inverse_depth) {
                    strip.put(block, fog);
                } else {
                    room[count % AT_A_TIME].keep(plain.depth, plain.uv);
                    clear[count % AT_A_TIME] = block;
                    count += 1;
                }
            }
            let room = &mut room[..count];
            if let Some(sampler) = sampler {
                sampler.locate_all(
                    room,
                    #[inline(always)]
                    |pending| pending.uv(simd),
                    Pending::words,
                );
            }
            for (pending, &block) in room.iter_mut().zip(&clear) {
                let [.., r, g, b, _, _, _, _, _, _] =
                    Planes::of_block::<IS_PAIR>(simd, triangles, extremes, &strip, block).0;
                strip.put(block, pending.colour(&air, &sampler, [r, g, b]));
            }
        }
    }

    #[inline(always)]
    pub fn fill_tiles<S: Simd>(&mut self, tiles: &[i32], colour: Ints<S>) {
        for &block in tiles {
            for row in 0..SIDE {
                self.strip.put_line(block as usize, row, colour);
            }
        }
    }

    /// For tiles of one shader. They are worked in rows, which need no rearranging.
    #[inline(always)]
    pub fn paint_tiles<S: Simd>(&mut self, simd: S, tiles: &[i32], sampler: Option<Sampler>) {
        let (mut strip, extremes) = (self.strip.borrow(), self.extremes);
        let (triangles, air, room) = (self.triangles, self.air, self.room.0.as_chunks_mut::<SIDE>().0);
        let columns: Floats<S> = lane_numbers(simd).to_float();
        for tiles in tiles.chunks(room.len()) {
            let (mut clear, mut count) = ([0; AT_A_TIME / SIDE], 0);
            for block in tiles.iter().map(|&block| block as u32 as usize) {
                let centre = strip.centre(block);
                let Triangle { origin, inverse_depth, uv: [u, v], .. } =
                    &triangles[extremes.least[block] as u32 as usize];
                let (x, y) = (columns + (centre[0] - origin.x), floats(simd, centre[1] - origin.y));
                let on = inlined(
                    #[inline(always)]
                    |plane, row: usize| Spots { x, y: y + row as f32 }.on(plane),
                );
                let inverse_depths =
                    [on(inverse_depth, 0), on(inverse_depth, 1), on(inverse_depth, 2), on(inverse_depth, 3)];
                // Along a column it only rises or only falls.
                if let (Some(fog), Some(_)) = (air.hiding(inverse_depths[0]), air.hiding(inverse_depths[3])) {
                    for row in 0..SIDE {
                        strip.put_line(block, row, fog);
                    }
                    continue;
                }
                for (row, pending) in room[count].iter_mut().enumerate() {
                    let depth = floats(simd, 1.0) / inverse_depths[row];
                    pending.keep(depth, [on(u, row) * depth, on(v, row) * depth]);
                }
                clear[count] = block;
                count += 1;
            }
            let room = &mut room[..count];
            if let Some(sampler) = sampler {
                sampler.locate_all(
                    room.as_flattened_mut(),
                    #[inline(always)]
                    |pending| pending.uv(simd),
                    Pending::words,
                );
            }
            for (lines, &block) in room.iter_mut().zip(&clear) {
                let tint = triangles[extremes.least[block] as u32 as usize].tint;
                let tint = [floats(simd, tint.x), floats(simd, tint.y), floats(simd, tint.z)];
                for (row, pending) in lines.iter_mut().enumerate() {
                    strip.put_line(block, row, pending.colour(&air, &sampler, tint));
                }
            }
        }
    }

    /// For blocks of many triangles. `sampler_of` is given a shader, and that of the background is 0.
    #[inline(always)]
    pub fn paint_crowded<'s, S: Simd>(
        &mut self,
        blocks: &[i32],
        background: Ints<S>,
        sampler_of: impl Fn(usize) -> Option<&'s Sampler<'s>>,
    ) {
        let mut strip = self.strip.borrow();
        let (simd, air, room) = (background.simd, self.air, &mut *self.room.0);
        for blocks in blocks.chunks(AT_A_TIME / 2) {
            for (&block, pending) in blocks.iter().zip(&mut *room) {
                let (planes, shaders) =
                    Planes::of_each(simd, self.triangles, &strip.blocks[block as usize].marks);
                let plain = planes.at(strip.centre(block as usize));
                pending.keep(plain.depth, plain.uv);
                shaders.store_array(&mut pending.shaders);
                for (tint, kept) in plain.tint.iter().zip(&mut pending.tint) {
                    tint.store_array(kept);
                }
            }
            for pending in &mut room[..blocks.len()] {
                let ((u, v), shaders) = (pending.uv(simd), Ints::load_array_ref(simd, &pending.shaders));
                let (mut next, mut texels) =
                    (distinct(shaders, shaders.simd_ne(0).to_bitmask()), ints(simd, -1));
                while let Some((shader, lanes)) = next() {
                    if let Some(sampler) = sampler_of(shader) {
                        texels = lanes.select(sampler.nearest(u, v), texels);
                    }
                }
                texels.store_array(pending.words());
            }
            for (&block, pending) in blocks.iter().zip(&mut *room) {
                let texels = channels(Ints::load_array_ref(simd, pending.words()));
                let (load, [r, g, b]) = (Floats::load_array_ref, &pending.tint);
                let colour = air.colour(
                    texels,
                    [load(simd, r), load(simd, g), load(simd, b)],
                    load(simd, &pending.depth),
                );
                let is_background = Ints::load_array_ref(simd, &pending.shaders).simd_eq(0);
                strip.put(block as usize, is_background.select(background, colour));
            }
        }
    }
}
