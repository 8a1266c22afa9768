//! Sets up a register of triangles at a time: each one's corners on the screen, its light, and the planes of its depth
//! and UVs.
//!
//! Each lane is one triangle, so the data is transposed on the way in and on the way out. A triangle that turns out to
//! face away is not removed, which would take another shuffle. It shrinks to a point, and so covers nothing.

use fearless_simd::prelude::*;

use super::batch::Batch;
use super::grid::{PIXEL, doubled_areas};
use super::setup::DrawSetup;
use super::vertex::{ProjectedLanes, gather_corners, project};
use crate::draw::{Surface, UV_NUDGE};
use crate::render::cpu::simd::{
    Floats, Ints, LANES, Quad, Wide, floats, gather, inlined, ints, lane_numbers, prefetch, scatter,
};
use crate::render::cpu::sun_shadow::tag;

/// A [`Surface`] as words: three pairs of U and V, the colour, and the face.
type SurfaceWords = [f32; 10];
const SURFACE_COLOUR_WORD: usize = 6;

/// Appends a shading record and a screen triangle for each of `mesh_triangles`. There must be at least one, and none
/// may need clipping. `positions` are the mesh's vertices in camera space.
#[inline(always)]
pub fn add_triangles<S: Simd>(
    simd: S,
    setup: &DrawSetup,
    positions: &[[Quad; 1]],
    mesh_triangles: &[i32],
    out: &mut Batch,
) {
    let (full_registers, rest) = mesh_triangles.as_chunks::<LANES>();
    let mut padded_rest = [mesh_triangles[0]; LANES];
    padded_rest[..rest.len()].copy_from_slice(rest);
    for index in 0..mesh_triangles.len().div_ceil(LANES) {
        // A large mesh is not in the cache, and its survivors are too scattered for the processor to guess.
        for &next in full_registers.get(index + 1).into_iter().flatten() {
            prefetch(
                setup
                    .mesh
                    .surfaces
                    .as_ptr()
                    .wrapping_add(next as usize)
                    .cast::<f32>()
                    .wrapping_add(SURFACE_COLOUR_WORD)
                    .cast(),
            );
        }
        write_register(simd, setup, positions, full_registers.get(index).unwrap_or(&padded_rest), out);
        let count = LANES.min(mesh_triangles.len() - index * LANES);
        out.records.commit(count);
        out.triangles.commit(count);
    }
}

/// Writes a register of records and of screen triangles to the spare places of `out`.
#[inline(always)]
fn write_register<S: Simd>(
    simd: S,
    setup: &DrawSetup,
    positions: &[[Quad; 1]],
    mesh_triangles: &[i32; LANES],
    out: &mut Batch,
) {
    let camera = gather_corners(simd, setup, positions, mesh_triangles);
    let a = project(simd, camera[0], setup.view);
    let b = project(simd, camera[1], setup.view);
    let c = project(simd, camera[2], setup.view);
    let to_b = [b.x - a.x, b.y - a.y];
    let to_c = [c.x - a.x, c.y - a.y];
    let area = doubled_areas(simd, to_b, to_c);
    let solver = PlaneSolver::new(simd, to_b, to_c, area);

    let mut sunlight = floats(simd, 0.0);
    if !setup.needs_only_depth {
        sunlight = face_sunlight(simd, setup, camera, area);
    }
    let record = lane_numbers(simd) + out.records.len() as i32;
    let (mut id, mut shadowed_share) = (record, floats(simd, 0.0));
    if let Some(strength) = setup.shadowing_sun {
        id |= tag::of_triangles(sunlight, strength);
        shadowed_share = setup.shadowed_share(Wide(sunlight)).0;
    }
    write_screen_triangles(
        simd,
        setup,
        [a, b, c],
        area,
        [record, id],
        bytemuck::cast_mut(out.triangles.spare()),
    );

    let zero = floats(simd, 0.0);
    let records = bytemuck::cast_mut::<_, [[Quad; 4]; LANES]>(out.records.spare());
    let origin = [a.x * (1.0 / PIXEL as f32), a.y * (1.0 / PIXEL as f32)];
    let inverse_depth = solver.plane(a.inverse_depth, b.inverse_depth, c.inverse_depth);
    // The words of a `ShadingRecord`, in order.
    scatter([origin[0], origin[1], inverse_depth[0], inverse_depth[1]], 0, records);
    if setup.needs_only_depth {
        return scatter([inverse_depth[2], zero, zero, zero], 1, records);
    }
    let surfaces: &[SurfaceWords] = bytemuck::cast_slice::<Surface, _>(&setup.mesh.surfaces);
    let mut u = [zero; 3];
    let mut v = [zero; 3];
    let colour = if setup.texture.is_some() {
        let [[au, av, bu, bv], [cu, cv, ..], colour] = gather(
            simd,
            #[inline(always)]
            |lane| {
                let words = &surfaces[mesh_triangles[lane] as u32 as usize];
                [quad_at(words, 0), quad_at(words, 4), quad_at(words, SURFACE_COLOUR_WORD)]
            },
        );
        u = solver.plane(over_depth(au, a), over_depth(bu, b), over_depth(cu, c));
        v = solver.plane(over_depth(av, a), over_depth(bv, b), over_depth(cv, c));
        colour
    } else {
        gather(
            simd,
            #[inline(always)]
            |lane| [quad_at(&surfaces[mesh_triangles[lane] as u32 as usize], SURFACE_COLOUR_WORD)],
        )[0]
    };
    let light = sunlight * (1.0 - setup.lighting.ambient) + setup.lighting.ambient;
    scatter([inverse_depth[2], colour[0] * light, colour[1] * light, colour[2] * light], 1, records);
    if setup.texture.is_some() {
        scatter([u[0], u[1], u[2], v[0]], 2, records);
    }
    scatter([v[1], v[2], ints(simd, setup.shader as i32).bitcast(), shadowed_share], 3, records);
}

#[inline(always)]
fn quad_at(words: &SurfaceWords, first: usize) -> Quad {
    [words[first], words[first + 1], words[first + 2], words[first + 3]]
}

/// A corner's U or V, nudged and divided by its depth, which makes it linear on the screen.
#[inline(always)]
fn over_depth<S: Simd>(coordinate: Floats<S>, corner: ProjectedLanes<S>) -> Floats<S> {
    (coordinate + UV_NUDGE) * corner.inverse_depth
}

/// As [`super::setup::planes_through`]. It holds the two sides from the first corner, over the doubled area.
struct PlaneSolver<S: Simd> {
    to_b: [Floats<S>; 2],
    to_c: [Floats<S>; 2],
}

impl<S: Simd> PlaneSolver<S> {
    #[inline(always)]
    fn new(simd: S, to_b: [Floats<S>; 2], to_c: [Floats<S>; 2], doubled_area: Floats<S>) -> Self {
        let scale = floats(simd, PIXEL as f32) / doubled_area;
        Self { to_b: [to_b[0] * scale, to_b[1] * scale], to_c: [to_c[0] * scale, to_c[1] * scale] }
    }

    /// The fields of the [`super::Plane`] through a value at each corner.
    #[inline(always)]
    fn plane(&self, at_a: Floats<S>, at_b: Floats<S>, at_c: Floats<S>) -> [Floats<S>; 3] {
        let Self { to_b, to_c } = self;
        let rise_b = at_b - at_a;
        let rise_c = at_c - at_a;
        [at_a, rise_b * to_c[1] - rise_c * to_b[1], rise_c * to_b[0] - rise_b * to_c[0]]
    }
}

/// As [`DrawSetup::sunlight`]. The corners are in camera space.
#[inline(always)]
fn face_sunlight<S: Simd>(
    simd: S,
    setup: &DrawSetup,
    [a, b, c]: [[Floats<S>; 3]; 3],
    area: Floats<S>,
) -> Floats<S> {
    let u = [b[0] - a[0], b[1] - a[1], b[2] - a[2]];
    let v = [c[0] - a[0], c[1] - a[1], c[2] - a[2]];
    // The face's normal.
    let x = u[1] * v[2] - v[1] * u[2];
    let y = u[2] * v[0] - v[2] * u[0];
    let z = u[0] * v[1] - v[0] * u[1];
    let sun = setup.lighting.sun;
    let cosine = (x * sun.x + y * sun.y + z * sun.z) / (x * x + y * y + z * z).sqrt();
    let cosine = area.simd_gt(0.0).select(-cosine, cosine);
    cosine.simd_gt(0.0).select(cosine.min(1.0), floats(simd, 0.0))
}

/// Writes the words of a register of [`super::ScreenTriangle`]s, each made clockwise. Those that
/// [`DrawSetup::is_facing`] would refuse shrink to a point.
#[inline(always)]
fn write_screen_triangles<S: Simd>(
    simd: S,
    setup: &DrawSetup,
    [a, b, c]: [ProjectedLanes<S>; 3],
    area: Floats<S>,
    [record, id]: [Ints<S>; 2],
    out: &mut [[Quad; 2]; LANES],
) {
    let clockwise = area.simd_gt(0.0);
    let anticlockwise = area.simd_lt(0.0);
    let is_facing = if setup.is_double_sided {
        clockwise | anticlockwise
    } else if setup.mirrored {
        clockwise
    } else {
        anticlockwise
    };
    let word = inlined(
        #[inline(always)]
        |if_clockwise: Floats<S>, otherwise: Floats<S>| -> Floats<S> {
            is_facing
                .select(clockwise.select(if_clockwise, otherwise).to_int::<Ints<S>>(), ints(simd, 0))
                .bitcast()
        },
    );
    scatter([word(a.x, a.x), word(a.y, a.y), word(b.x, c.x), word(b.y, c.y)], 0, out);
    scatter([word(c.x, b.x), word(c.y, b.y), record.bitcast(), id.bitcast()], 1, out);
}
