//! Triangle set-up against values worked out on paper. The reference shares this code, so it cannot check it.

use fearless_simd::Level;
use glam::{Affine3, IVec2, Vec2, Vec3};

use super::grid::{PIXEL, ProjectedVertex, doubled_area};
use super::setup::DrawSetup;
use super::{Batch, Geometry, Plane, ShadingRecord};
use crate::anim::Influences;
use crate::base::ids::{MeshId, TextureId, ti_vec};
use crate::base::picture::{Filter, Picture, Size};
use crate::draw::{Assets, Draw, DrawList, Lighting, Mesh, MeshSource, Surface, Texture, View};
use crate::render::cpu::job::Job;
use crate::render::cpu::reference;
use crate::render::cpu::shade::Fragment;

/// A point (x, y, -depth) lands on pixel (64 + 32x / depth, 64 - 32y / depth).
const VIEW: View = View {
    resolution: Size { width: 128, height: 128 },
    focal: Vec2::splat(32.0),
    near: 0.5,
    vertex_snap: false,
    texture_filter: Filter::Nearest,
    affine: false,
    far: None,
};

/// At depths 1, 2 and 4, these land on (64, 64), (80, 64) and (64, 16), and run counter-clockwise. The normal is
/// (1, 0, -1) × (0, 6, -3) = (6, 3, 6), whose length is 9.
const SLOPE: [Vec3; 3] = [Vec3::new(0.0, 0.0, -1.0), Vec3::new(1.0, 0.0, -2.0), Vec3::new(0.0, 6.0, -4.0)];

/// One textured triangle, with UVs of (0, 0), (1, 0) and (0, 1) and a colour of (1, 0.5, 0). The ambient light is 0.25,
/// and the sun is behind the camera.
struct OneTriangle {
    assets: Assets,
    list: DrawList,
}

impl OneTriangle {
    fn new(corners: [Vec3; 3]) -> Self {
        let surface =
            Surface { uvs: [Vec2::ZERO, Vec2::X, Vec2::Y], colour: Vec3::new(1.0, 0.5, 0.0), face: 0 };
        let mesh = Mesh::new(MeshSource {
            vertices: corners.map(|corner| (corner, Influences::RIGID)).into(),
            triangles: vec![[0, 1, 2]],
            surfaces: vec![surface],
            ..MeshSource::default()
        });
        let texture = Texture::new(&Picture::from_rgba(1, 1, vec![255; 4]));
        let lighting = Lighting { background: [0; 3], ambient: 0.25, sun: Vec3::Z, up: Vec3::Y, fog: None };
        let mut list = DrawList::new(VIEW, lighting);
        list.matrices.push(Affine3::IDENTITY);
        list.draws.push(Draw { texture: Some(TextureId(0)), matrices: 0..1, ..Draw::default() });
        Self {
            assets: Assets { meshes: ti_vec![mesh], textures: ti_vec![texture], ..Assets::default() },
            list,
        }
    }

    /// As the SIMD stages set it up, and as the reference does.
    fn batches(&self) -> [Batch; 2] {
        let job = Job::new(Level::new(), &self.assets, &self.list, None);
        let mut batch = Batch::default();
        Geometry::default().set_up(&job, 0, &mut batch);
        [batch, reference::set_up(&DrawSetup::new(&job, 0))]
    }
}

/// The area of all the batch's triangles, in pixels.
fn area(batch: &Batch) -> i64 {
    let doubled: i64 = batch.triangles.iter().map(|triangle| doubled_area(triangle.corners)).sum();
    doubled / i64::from(2 * PIXEL * PIXEL)
}

/// The tolerance allows for `UV_NUDGE`.
#[track_caller]
fn assert_near(actual: Vec3, expected: [f32; 3]) {
    assert!(actual.abs_diff_eq(expected.into(), 1e-5), "{actual} is not {expected:?}");
}

#[track_caller]
fn assert_plane(Plane { value, across, down }: Plane, expected: [f32; 3]) {
    assert_near(Vec3::new(value, across, down), expected);
}

#[test]
fn a_vertex_is_rounded_to_a_subpixel_or_snapped_to_a_pixel() {
    // It lands on (64 + 3.2, 64 - 1.6) = (67.2, 62.4), which is (17203.2, 15974.4) in 256ths.
    let screen = |view: View| ProjectedVertex::new(Vec3::new(0.1, 0.05, -1.0), &view).unwrap().screen;
    assert_eq!(screen(VIEW), IVec2::new(17203, 15974));
    assert_eq!(screen(View { vertex_snap: true, ..VIEW }), IVec2::new(67, 62) * PIXEL);
}

#[test]
fn only_a_view_with_perspective_divides_by_depth() {
    let project = |view: View| {
        let vertex = ProjectedVertex::new(Vec3::new(1.0, 1.0, -4.0), &view).unwrap();
        (vertex.screen, vertex.inverse_depth)
    };
    // 32 / 4 = 8 pixels from the centre, and one over the depth is 0.25.
    assert_eq!(project(VIEW), (IVec2::new(72, 56) * PIXEL, 0.25));
    // 32 pixels from the centre, and 10 - 4 = 6 short of the far plane.
    assert_eq!(project(View { far: Some(10.0), ..VIEW }), (IVec2::new(96, 32) * PIXEL, 6.0));
}

#[test]
fn a_vertex_short_of_the_near_plane_or_outside_the_guard_band_needs_clipping() {
    let needs_clipping = |x: f32, z: f32| ProjectedVertex::new(Vec3::new(x, 0.0, z), &VIEW).is_none();
    assert_eq!([needs_clipping(0.0, -0.5), needs_clipping(0.0, -0.49)], [false, true]);
    // The band ends at 16384 = 64 + 32 × 510.
    assert_eq!([needs_clipping(510.0, -1.0), needs_clipping(511.0, -1.0)], [false, true]);
}

#[test]
fn a_triangle_is_made_clockwise_and_gets_planes_through_its_corners() {
    for batch in OneTriangle::new(SLOPE).batches() {
        let clockwise = [(64, 64), (64, 16), (80, 64)].map(|pixel| IVec2::from(pixel) * PIXEL);
        assert_eq!(batch.triangles[0].corners, clockwise);
        let ShadingRecord { origin, inverse_depth, uv: [u, v], .. } = batch.records[0];
        assert_eq!(origin, Vec2::splat(64.0));
        // From 1, it is 1/2 at 16 pixels across, and 1/4 at 48 pixels up.
        assert_plane(inverse_depth, [1.0, -0.5 / 16.0, 0.75 / 48.0]);
        // U over depth is 1/2 at the second corner, and V over depth is 1/4 at the third. Elsewhere they are 0.
        assert_plane(u, [0.0, 0.5 / 16.0, 0.0]);
        assert_plane(v, [0.0, 0.0, -0.25 / 48.0]);
    }
}

#[test]
fn a_face_takes_the_sun_by_its_cosine_and_never_less_than_the_ambient_light() {
    let mut triangle = OneTriangle::new(SLOPE);
    // The unit normal is (2/3, 1/3, 2/3), and the light is 0.25 + 0.75 × the cosine.
    for (sun, light) in [(Vec3::Z, 0.75), (Vec3::Y, 0.5), (Vec3::NEG_Z, 0.25)] {
        triangle.list.lighting.sun = sun;
        for batch in triangle.batches() {
            assert_near(batch.records[0].tint, [light, light / 2.0, 0.0]);
        }
    }
}

#[test]
fn a_clockwise_face_shows_only_if_it_is_mirrored_or_double_sided_and_is_lit_on_the_side_that_is_seen() {
    let [a, b, c] = SLOPE;
    let mut triangle = OneTriangle::new([a, c, b]);
    assert_eq!(triangle.batches().each_ref().map(area), [0; 2]);
    for (mirrored, double_sided) in [(true, false), (false, true)] {
        triangle.list.draws[0].mirrored = mirrored;
        triangle.assets.meshes[MeshId(0)].double_sided = double_sided;
        for batch in triangle.batches() {
            assert_eq!(area(&batch), 16 * 48 / 2);
            // The same side is seen as of `SLOPE` itself: 0.25 + 0.75 × 2/3.
            assert_near(batch.records[0].tint, [0.75, 0.375, 0.0]);
        }
    }
}

#[test]
fn a_floor_that_passes_under_the_camera_is_cut_at_the_near_plane() {
    let floor = [Vec3::new(-1.0, -1.0, -2.0), Vec3::new(0.0, -1.0, 2.0), Vec3::new(1.0, -1.0, -2.0)];
    for batch in OneTriangle::new(floor).batches() {
        // The far edge runs from (48, 80) to (80, 80). The near plane is 1.5 / 4 of the way to the corner behind, where
        // X is ±0.625, so the cut runs from (24, 128) to (104, 128). That is a trapezium with sides of 32 and 80.
        assert_eq!((batch.triangles.len(), batch.records.len()), (2, 1));
        assert_eq!(area(&batch), (32 + 80) / 2 * 48);
        // The floor is in row 64 + 32 / depth, so one over its depth is 0 at the centre and grows by 1/32 a row.
        assert_eq!(batch.records[0].origin, Vec2::splat(64.0));
        assert_plane(batch.records[0].inverse_depth, [0.0, 0.0, 1.0 / 32.0]);
    }
}

#[test]
fn varyings_follow_perspective_but_affine_uvs_do_not() {
    let mut triangle = OneTriangle::new(SLOPE);
    // Any material but the default takes the lit path.
    triangle.list.draws[0].material.shadowed = true;
    // Half way along the first edge on the screen, 8 pixels across, one over the depth is (1 + 1/2) / 2 = 3/4, and U
    // over depth is 1/4. So the point is a third of the way along the edge in space.
    for (affine, expected_u) in [(false, 1.0 / 3.0), (true, 0.5)] {
        triangle.list.view.affine = affine;
        for batch in triangle.batches() {
            let varyings = &batch.varyings[0];
            let (u, v) = Fragment::new(&batch.records[0], varyings, 8.0, 0.0).uv();
            assert_near(Vec3::new(u, v, 0.0), [expected_u, 0.0, 0.0]);

            let half_way = |plane: Plane| plane.value + 8.0 * plane.across;
            let vector = |planes: [Plane; 3]| Vec3::from(planes.map(half_way)) / half_way(varyings.inverse_w);
            assert_near(vector(varyings.position), [1.0 / 3.0, 0.0, -4.0 / 3.0]);
            assert_near(vector(varyings.normal).normalize(), [2.0 / 3.0, 1.0 / 3.0, 2.0 / 3.0]);
            assert_near(vector(varyings.colour), [1.0, 0.5, 0.0]);
        }
    }
}
