//! Colours the pixels of plain draws, which are most of most frames.
//!
//! One such pixel is a chain of over a hundred cycles, from the division to the store, and a processor cannot look
//! far enough ahead to overlap many. So a few blocks at a time go through three short loops in turn.

use fearless_simd::prelude::*;

use super::batch::Triangle;
use super::brush::replace;
use super::canvas::{Block, Rows, SIDE, Spots};
use super::lanes::{Floats, Ints, LANES, Mask, Quad, distinct, floats, gather, inlined, ints, lane_numbers};
use super::sample::{Sampler, channels};
use super::shader::Air;

const AT_A_TIME: usize = 32;

/// Some lanes of a block.
#[derive(Clone, Copy, Default)]
pub struct Patch {
    /// The first pixel's centre.
    pub centre: [f32; 2],
    /// Its index in the strip; or for a whole tile, that of its first pixel.
    pub block: u32,
    /// Two triangles, and the lanes of the second, if the block has no more.
    pub first: u32,
    pub second: u32,
    pub second_lanes: u16,
    pub lanes: u16,
}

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
    pub fn of_patch<const IS_PAIR: bool>(simd: S, triangles: &[Triangle], patch: &Patch) -> Self {
        let mut all = Self::of_one(simd, &triangles[patch.first as usize]);
        if IS_PAIR {
            let is_second = Mask::from_bitmask(simd, patch.second_lanes.into());
            for (lanes, other) in
                all.0.iter_mut().zip(Self::of_one(simd, &triangles[patch.second as usize]).0)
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

pub struct Painter<'a> {
    pub blocks: &'a mut [Block],
    pub triangles: &'a [Triangle],
    pub air: Air,
    pub room: &'a mut Room,
}

impl Painter<'_> {
    /// For patches with one shader.
    #[inline(always)]
    pub fn paint<S: Simd, const IS_PAIR: bool>(
        &mut self,
        simd: S,
        patches: &[Patch],
        sampler: Option<Sampler>,
    ) {
        let (blocks, triangles, air, room) = (&mut *self.blocks, self.triangles, self.air, &mut *self.room.0);

        for patches in patches.chunks(AT_A_TIME) {
            let (mut clear, mut count) = ([&patches[0]; AT_A_TIME], 0);
            for patch in patches {
                let plain = Planes::of_patch::<IS_PAIR>(simd, triangles, patch).at(patch.centre);
                if let Some(fog) = air.hiding(plain.inverse_depth) {
                    replace(
                        &mut blocks[patch.block as usize].marks,
                        Mask::from_bitmask(simd, patch.lanes.into()),
                        fog,
                    );
                } else {
                    room[count % AT_A_TIME].keep(plain.depth, plain.uv);
                    clear[count % AT_A_TIME] = patch;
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
            for (pending, patch) in room.iter_mut().zip(clear) {
                let [.., r, g, b, _, _, _, _, _, _] = Planes::of_patch::<IS_PAIR>(simd, triangles, patch).0;
                let colour = pending.colour(&air, &sampler, [r, g, b]);
                replace(
                    &mut blocks[patch.block as usize].marks,
                    Mask::from_bitmask(simd, patch.lanes.into()),
                    colour,
                );
            }
        }
    }

    /// For tiles of one triangle and one shader. They are worked in rows, which need no rearranging.
    #[inline(always)]
    pub fn paint_tiles<S: Simd>(
        &mut self,
        simd: S,
        tiles: &[Patch],
        sampler: Option<Sampler>,
        rows: &mut Rows,
    ) {
        let (triangles, air, room) = (self.triangles, self.air, self.room.0.as_chunks_mut::<SIDE>().0);
        let columns: Floats<S> = lane_numbers(simd).to_float();
        for tiles in tiles.chunks(room.len()) {
            let (mut clear, mut count) = ([&tiles[0]; AT_A_TIME / SIDE], 0);
            for tile in tiles {
                rows.prefetch(tile.block);
                let Triangle { origin, inverse_depth, uv: [u, v], .. } = &triangles[tile.first as usize];
                let (x, y) = (columns + (tile.centre[0] - origin.x), floats(simd, tile.centre[1] - origin.y));
                let on = inlined(
                    #[inline(always)]
                    |plane, row: usize| Spots { x, y: y + row as f32 }.on(plane),
                );
                let inverse_depths =
                    [on(inverse_depth, 0), on(inverse_depth, 1), on(inverse_depth, 2), on(inverse_depth, 3)];
                // Along a column it only rises or only falls.
                if let (Some(fog), Some(_)) = (air.hiding(inverse_depths[0]), air.hiding(inverse_depths[3])) {
                    for row in 0..SIDE {
                        *rows.line(tile.block, row) = fog.to_array().map(i32::to_le_bytes);
                    }
                    continue;
                }
                for (row, pending) in room[count].iter_mut().enumerate() {
                    let depth = floats(simd, 1.0) / inverse_depths[row];
                    pending.keep(depth, [on(u, row) * depth, on(v, row) * depth]);
                }
                clear[count] = tile;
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
            for (lines, tile) in room.iter_mut().zip(clear) {
                let tint = triangles[tile.first as usize].tint;
                for (row, pending) in lines.iter_mut().enumerate() {
                    let colour = pending.colour(
                        &air,
                        &sampler,
                        [floats(simd, tint.x), floats(simd, tint.y), floats(simd, tint.z)],
                    );
                    *rows.line(tile.block, row) = colour.to_array().map(i32::to_le_bytes);
                }
            }
        }
    }

    /// For whole blocks of many triangles. `sampler_of` is given a shader, and that of the background is 0.
    #[inline(always)]
    pub fn paint_crowded<'s, S: Simd>(
        &mut self,
        patches: &[Patch],
        background: Ints<S>,
        sampler_of: impl Fn(usize) -> Option<&'s Sampler<'s>>,
    ) {
        let (simd, air, room) = (background.simd, self.air, &mut *self.room.0);
        for patches in patches.chunks(AT_A_TIME / 2) {
            for (patch, pending) in patches.iter().zip(&mut *room) {
                let (planes, shaders) =
                    Planes::of_each(simd, self.triangles, &self.blocks[patch.block as usize].marks);
                let plain = planes.at(patch.centre);
                pending.keep(plain.depth, plain.uv);
                shaders.store_array(&mut pending.shaders);
                for (tint, kept) in plain.tint.iter().zip(&mut pending.tint) {
                    tint.store_array(kept);
                }
            }
            for pending in &mut room[..patches.len()] {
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
            for (patch, pending) in patches.iter().zip(&mut *room) {
                let texels = channels(Ints::load_array_ref(simd, pending.words()));
                let (load, [r, g, b]) = (Floats::load_array_ref, &pending.tint);
                let colour = air.colour(
                    texels,
                    [load(simd, r), load(simd, g), load(simd, b)],
                    load(simd, &pending.depth),
                );
                let is_background = Ints::load_array_ref(simd, &pending.shaders).simd_eq(0);
                is_background
                    .select(background, colour)
                    .store_array(&mut self.blocks[patch.block as usize].marks);
            }
        }
    }
}
