//! The renderer against the reference, and the reference against the rules of coverage.

use std::collections::BTreeMap;

use fearless_simd::Level;
use glam::{Affine3, DVec3, IVec2, IVec3, Quat, Vec2, Vec3};
use proptest::prelude::{Rng, RngExt, any, proptest};
use proptest::test_runner::{Config, RngAlgorithm, RngSeed, TestRng};

use super::geometry::grid::GUARD_BAND;
use super::geometry::setup::DrawSetup;
use super::job::Job;
use super::{Renderer, reference};
use crate::anim::Influences;
use crate::base::ids::ti_vec;
use crate::base::limits::TEXTURE_SIDE;
use crate::base::picture::{Filter, Picture, Size};
use crate::base::simd::available_levels;
use crate::compile::Loader;
use crate::draw::{
    Assets, BlendMode, Casting, Draw, DrawList, Fog, Lamp, Lighting, Material, Mesh, MeshSource, Morph,
    Particle, Shadow, ShadowMap, Surface, Texture, View, Wrap,
};
use crate::eval::Evaluator;

/// Draws the frame at every SIMD level: as one band, in the thinnest bands, and in parallel bands.
fn assert_equals_reference(assets: &Assets, list: &DrawList) -> Picture {
    let expected = reference::draw(assets, list);
    let mut picture = Picture::EMPTY;
    for level in available_levels() {
        for (one_band_pixels, parallel) in [(usize::MAX, false), (1, false), (2000, true)] {
            Renderer { level, one_band_pixels, ..Renderer::new(parallel) }.draw(assets, list, &mut picture);
            let wrong = picture.pixels().iter().zip(expected.pixels()).position(|(a, b)| a != b);
            assert_eq!(wrong, None, "at {level:?} with one_band_pixels {one_band_pixels}");
        }
    }
    expected
}

/// Makes the parts of a frame from a seed.
struct Random(TestRng);

impl Random {
    fn new(seed: [u8; 32]) -> Self {
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &seed))
    }

    fn below(&mut self, end: u32) -> u32 {
        self.0.random_range(0..end)
    }

    fn flag(&mut self) -> bool {
        self.below(2) == 0
    }

    fn vector(&mut self, extent: f32) -> Vec3 {
        Vec3::from([(); 3].map(|()| self.0.random_range(-extent..extent)))
    }

    fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }

    fn matrix(&mut self, extent: f32) -> Affine3 {
        let rotation = Quat::from_scaled_axis(self.vector(3.0));
        Affine3::from_scale_rotation_translation(self.vector(0.5) + 1.0, rotation, self.vector(extent))
    }

    fn texture(&mut self) -> Texture {
        let width = 1 + self.below(9);
        let height = 1 + self.below(9);
        let mut rgba = vec![0; (4 * width * height) as usize];
        self.0.fill_bytes(&mut rgba);
        if self.flag() {
            for alpha in rgba.iter_mut().skip(3).step_by(4) {
                *alpha = 255;
            }
        }
        Texture::new(&Picture::from_rgba(width, height, rgba))
    }

    /// The default half of the time, since no other material takes the fast path.
    fn material(&mut self) -> Material {
        let [lit, smooth, shadowed, fogged, is_default] = [(); 5].map(|()| self.flag());
        let opacity = self.one_of(&[1.0, 0.4]);
        let alpha = self.one_of(&[255, 50, 130]);
        let blend = self.one_of(&[
            BlendMode::Normal,
            BlendMode::Normal,
            BlendMode::Alpha,
            BlendMode::Add,
            BlendMode::DepthOnly,
        ]);
        let tint = if self.flag() { Vec3::ONE } else { self.vector(1.0).abs() };
        let uv_offset = [(); 2].map(|()| self.flag().then(|| self.vector(2.0).x));
        if is_default {
            Material::default()
        } else {
            Material { lit, smooth, shadowed, fogged, opacity, blend, alpha, tint, uv_offset }
        }
    }

    /// From less than a pixel to more than the picture.
    fn particle(&mut self, assets: &Assets) -> Particle {
        let size = self.one_of(&[0.01, 0.3, 5.0]);
        Particle {
            centre: self.vector(1.5) + Vec3::NEG_Z,
            up: self.vector(1.0).truncate().normalize_or(Vec2::Y),
            size: self.vector(size).abs().truncate(),
            colour: self.vector(1.0).abs(),
            opacity: self.vector(1.0).x.abs(),
            is_additive: self.flag(),
            texture: assets.textures.keys().nth(self.below(6) as usize),
        }
    }

    /// It looks at the draws from any side, so that it shades them in patches.
    fn shadow_map(&mut self, list: &DrawList, lamp: Option<usize>) -> ShadowMap {
        let turn = Affine3::from_quat(Quat::from_scaled_axis(self.vector(3.0)));
        let resolution = Size { width: 1 + self.below(70), height: 1 + self.below(70) };
        let far = lamp.is_none().then_some(20.0);
        let focal = Vec2::splat(self.one_of(&[8.0, 30.0]));
        let mut casters = list.draws.clone();
        for caster in &mut casters {
            caster.casting = self.one_of(&[Casting::VisibleFaces, Casting::BothSides]);
        }
        ShadowMap {
            lamp,
            camera_to_light: Affine3::from_translation(Vec3::NEG_Z * 3.0)
                * turn
                * Affine3::from_translation(Vec3::Z * 2.0),
            view: View { resolution, focal, near: 0.05, far, vertex_snap: false, affine: false, ..list.view },
            depths: if lamp.is_some() {
                0.0..f32::MAX
            } else {
                self.one_of(&[0.0, 1.5])..self.one_of(&[2.0, 50.0])
            },
            casters,
        }
    }

    /// From tiny triangles to those that reach far outside the guard band, or overflow.
    fn mesh(&mut self, bone_count: u32) -> Mesh {
        let extent = self.one_of(&[0.05, 0.3, 0.3, 1.0, 1.0, 4.0, 300.0, 1e7, 1e30]);
        let wrap = [(); 2].map(|()| self.one_of(&[Wrap::Clamp, Wrap::Repeat, Wrap::Mirror]));
        let mut source =
            MeshSource { double_sided: self.flag(), needs_normals: true, wrap, ..MeshSource::default() };
        // Some outgrow a chunk of vertices and a chunk of triangles.
        let max = if extent < 0.5 { self.one_of(&[40, 40, 40, 1400]) } else { 40 };
        let count = 3 + self.below(max);
        for _ in 0..count {
            let mut pairs =
                (0..=self.below(4)).map(|i| (self.below(bone_count) as usize, f64::from(i + 1))).collect();
            source.vertices.push((self.vector(extent), Influences::new(&mut pairs).unwrap()));
        }
        if self.flag() {
            source.colours = (0..count).map(|_| self.vector(1.0).abs()).collect();
        }
        let offsets = (0..count).step_by(2).map(|vertex| (vertex, self.vector(5.0))).collect();
        source.morphs.push(Morph { target: 0, offsets });
        for _ in 0..self.below(max) {
            source.triangles.push([(); 3].map(|()| self.below(count)));
            let uvs = [(); 3].map(|()| self.vector(2.0).truncate());
            source.surfaces.push(Surface { uvs, colour: self.vector(1.0).abs(), face: 0 });
        }
        Mesh::new(source)
    }

    fn empty_list(&mut self) -> DrawList {
        // Whole blocks take a shorter way to the picture.
        let unit = self.one_of(&[1, 4]);
        let mut side = |max: u32| (1 + self.below(max)).next_multiple_of(unit);
        let resolution = Size { width: side(90), height: side(70) };
        let view = View {
            resolution,
            focal: Vec2::splat(self.one_of(&[20.0, 60.0, 900.0])),
            near: self.one_of(&[0.001, 0.05, 1.0]),
            vertex_snap: self.flag(),
            texture_filter: self.one_of(&[Filter::Nearest, Filter::Bilinear]),
            affine: false,
            far: None,
        };
        let fog = self.flag().then_some(Fog { colour: [200, 0, 255], end: 4.8, density: 0.3 });
        let lighting = Lighting {
            background: [1, 2, 3],
            ambient: 0.4,
            up: Vec3::Y,
            sun: self.vector(1.0).normalize(),
            fog,
        };
        DrawList::new(view, lighting)
    }
}

/// A closed, lumpy box around the origin, each side a grid of `cuts` by `cuts`.
fn closed_box(random: &mut Random, cuts: i32) -> Mesh {
    let mut source = MeshSource { double_sided: true, ..MeshSource::default() };
    let mut shared = BTreeMap::new();
    let size = random.one_of(&[4.0, 50.0, 5000.0]);
    for (axis, side) in (0..3).flat_map(|axis| [(axis, 0), (axis, cuts)]) {
        for (i, j) in (0..cuts).flat_map(|i| (0..cuts).map(move |j| (i, j))) {
            let [a, b, c, d] = [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)].map(|(i, j)| {
                let mut at = [side, i, j];
                at.rotate_right(axis);
                *shared.entry(at).or_insert_with(|| {
                    let on_box = IVec3::from(at).as_vec3() / cuts as f32 * 2.0 - 1.0;
                    source.vertices.push((on_box * size * (1.0 + random.vector(0.1).x), Influences::RIGID));
                    source.vertices.len() as u32 - 1
                })
            });
            source.triangles.extend([[a, b, c], [a, c, d]]);
        }
    }
    source.surfaces = vec![Surface { colour: Vec3::ONE, ..Surface::default() }; source.triangles.len()];
    Mesh::new(source)
}

/// Four draws of random meshes, materials and textures, under random light, with shadows and particles.
fn random_frame(random: &mut Random) -> (Assets, DrawList) {
    let mut assets = Assets { lights_vertices: random.flag(), ..Assets::default() };
    let mut list = random.empty_list();
    list.post.is_transparent = random.flag();
    if random.flag() {
        list.view.affine = random.flag();
        list.view.far = (random.below(3) == 0).then_some(20.0);
        let position = random.vector(2.0);
        let colour = random.vector(3.0).abs();
        let inverse_range = random.one_of(&[0.1, 0.4]);
        if random.flag() {
            list.lamps.push(Lamp {
                position,
                inverse_range,
                direction: Vec3::NEG_Z,
                cone_cosine: 0.3,
                colour,
                cone_sharpness: 4.0,
                casts_shadows: random.flag(),
            });
        }
        list.shadows.push(Shadow { centre: random.vector(2.0), inverse_radius: 0.4 });
    }
    for _ in 0..4 {
        let material = random.material();
        let bone_count = 1 + random.below(4);
        let mesh = assets.meshes.push_and_get_key(random.mesh(bone_count));
        let texture = assets.textures.push_and_get_key(random.texture());
        let model_to_camera = Affine3::from_translation(Vec3::NEG_Z * 2.0) * random.matrix(2.0);
        let first_matrix = list.matrices.len();
        list.matrices.extend((0..bone_count).map(|_| model_to_camera * random.matrix(0.2)));
        list.draws.push(Draw {
            object: None,
            material,
            mesh,
            texture: random.flag().then_some(texture),
            matrices: first_matrix..list.matrices.len(),
            morphed_start: assets.meshes[mesh]
                .morph(&[random.one_of(&[0.0, 0.0, 0.7])], &mut list.morphed_positions),
            mirrored: random.flag(),
            ..Draw::default()
        });
    }
    list.draws.sort_by_key(|draw| draw.material.is_blended());
    let lamp = list.lamps.iter().position(|lamp| lamp.casts_shadows);
    for lamp in [None, lamp] {
        for _ in 0..random.one_of(&[0, 0, 1, 2]) {
            list.shadow_maps.push(random.shadow_map(&list, lamp));
        }
    }
    list.particles = (0..random.one_of(&[0, 20])).map(|_| random.particle(&assets)).collect();
    let mut behind = 0;
    for draw in list.draws.iter_mut().filter(|draw| draw.material.is_blended()) {
        behind = list.particles.len().min(behind + random.below(10) as usize);
        draw.particles_behind = behind;
    }
    (assets, list)
}

/// Eight triangles around `hub`, at a depth of one, that reach beyond any picture here if `focal` is one.
fn fan(hub: Vec2) -> Mesh {
    let directions = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];
    let rim = directions.map(|direction| hub + IVec2::from(direction).as_vec2() * 100.0);
    Mesh::new(MeshSource {
        vertices: rim.into_iter().chain([hub]).map(|point| (point.extend(-1.0), Influences::RIGID)).collect(),
        triangles: (0..8).map(|i| [8, i, (i + 1) % 8]).collect(),
        surfaces: vec![Surface { colour: Vec3::ONE, ..Surface::default() }; 8],
        ..MeshSource::default()
    })
}

/// Adds a draw of a rigid mesh to an empty list, and gives the assets that it needs.
fn add_only_draw(list: &mut DrawList, mesh: Mesh, model_to_camera: Affine3) -> Assets {
    list.matrices.push(model_to_camera);
    list.draws.push(Draw { matrices: 0..1, ..Draw::default() });
    Assets { meshes: ti_vec![mesh], ..Assets::default() }
}

fn config() -> Config {
    Config { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn random_frames_equal_the_reference(seed in any::<[u8; 32]>()) {
        let (assets, list) = random_frame(&mut Random::new(seed));
        assert_equals_reference(&assets, &list);
    }

    #[test]
    fn a_closed_box_shows_no_crack_from_inside(seed in any::<[u8; 32]>()) {
        let mut random = Random::new(seed);
        let mut list = random.empty_list();
        list.view.near = 0.05;
        let cuts = random.one_of(&[1, 2, 7]);
        let assets = add_only_draw(&mut list, closed_box(&mut random, cuts), random.matrix(0.5));
        let picture = assert_equals_reference(&assets, &list);
        assert!(!picture.pixels().contains(&list.background()));
    }

    #[test]
    fn a_fan_covers_each_pixel_just_once(seed in any::<[u8; 32]>()) {
        let mut random = Random::new(seed);
        let mut list = random.empty_list();
        list.view.focal = Vec2::ONE;
        list.view.near = 0.05;
        // Whole and half pixels put many pixel centres exactly on an edge.
        let hub = (random.vector(20.0).truncate() * 2.0).round() / 2.0;
        let assets = add_only_draw(&mut list, fan(hub), Affine3::IDENTITY);
        let job = Job::new(Level::baseline(), &assets, &list, None);
        let batch = reference::set_up(&DrawSetup::new(&job, 0));
        for y in 0..list.view.resolution.height as i32 {
            for x in 0..list.view.resolution.width as i32 {
                let pixel = IVec2::new(x, y);
                let covering = batch.triangles.iter().filter(|triangle| reference::covers(triangle.corners, pixel));
                assert_eq!(covering.count(), 1, "{pixel}");
            }
        }
        assert_equals_reference(&assets, &list);
    }
}

#[test]
fn the_shipped_scenes_equal_the_reference() {
    for (name, width, height) in [("walk", 320, 240), ("walk", 8192, 30), ("tentacle", 641, 359)] {
        let path = format!("{}/scenes/{name}.json", env!("CARGO_MANIFEST_DIR"));
        let scene = Loader::new().resolution(width, height).load([path]).unwrap();
        for t in [0.0, 1.7, 4.9] {
            assert_equals_reference(&scene.assets, Evaluator::new(&scene).draw_list(t));
        }
    }
}

/// The corridor is drawn occluders first. With a lower sun, light gets in at its end.
#[test]
fn the_shipped_scenes_equal_the_reference_with_sun_shadows() {
    for (name, sun) in
        [("walk", [-0.35, 0.6, 0.75]), ("walk", [0.05, 0.12, 1.0]), ("tentacle", [0.6, 0.6, 0.5])]
    {
        let path = format!("{}/scenes/{name}.json", env!("CARGO_MANIFEST_DIR"));
        let mut scene = Loader::new().resolution(318, 238).load([path]).unwrap();
        (scene.world.has_sun_shadows, scene.world.sun) = (true, DVec3::from(sun).normalize());
        for t in [0.0, 1.7, 4.9] {
            let mut evaluator = Evaluator::new(&scene);
            let list = evaluator.draw_list(t);
            assert!(list.has_sun_shadows());
            assert_equals_reference(&scene.assets, list);
        }
    }
}

#[test]
fn a_snapped_triangle_as_wide_as_the_guard_band_still_faces_the_right_way() {
    let mut list = Random::new([0; 32]).empty_list();
    list.view = View { focal: Vec2::ONE, near: 0.05, vertex_snap: true, ..list.view };
    let centre = list.view.centre();
    let on_screen = [Vec2::new(-1.0, 1.0), Vec2::ONE, Vec2::new(0.0, -1.0)].map(|corner| corner * GUARD_BAND);
    let vertices = on_screen.map(|at| (Vec3::new(at.x - centre.x, centre.y - at.y, -1.0), Influences::RIGID));
    let shown = [[0, 1, 2], [0, 2, 1]].map(|triangle| {
        let mesh = Mesh::new(MeshSource {
            vertices: vertices.into(),
            triangles: vec![triangle],
            surfaces: vec![Surface { colour: Vec3::ONE, ..Surface::default() }],
            ..MeshSource::default()
        });
        let mut list = DrawList::new(list.view, list.lighting);
        let assets = add_only_draw(&mut list, mesh, Affine3::IDENTITY);
        assert_equals_reference(&assets, &list).pixels()[0] != list.background()
    });
    assert_eq!(shown, [true, false]);
}

#[test]
fn the_widest_texture_equals_the_reference_at_huge_uvs() {
    let random = &mut Random::new([1; 32]);
    let mut rgba = vec![255; 4 * TEXTURE_SIDE as usize];
    for texel in rgba.chunks_mut(4) {
        random.0.fill_bytes(&mut texel[..3]);
    }
    for wrap in [Wrap::Repeat, Wrap::Mirror, Wrap::Clamp] {
        for (extent, size) in [3.0, 4e7, f32::MAX]
            .into_iter()
            .flat_map(|extent| [(extent, [TEXTURE_SIDE, 1]), (extent, [1, TEXTURE_SIDE])])
        {
            let mut list = random.empty_list();
            list.view = View { focal: Vec2::ONE, near: 0.05, texture_filter: Filter::Nearest, ..list.view };
            let mut mesh = fan(Vec2::ZERO);
            mesh.wrap = [wrap; 2];
            mesh.double_sided = true;
            for surface in &mut mesh.surfaces {
                surface.uvs = [(); 3].map(|()| random.vector(1.0).truncate() * extent);
            }
            let mut assets = add_only_draw(&mut list, mesh, Affine3::IDENTITY);
            let texture = Texture::new(&Picture::from_rgba(size[0], size[1], rgba.clone()));
            list.draws[0].texture = Some(assets.textures.push_and_get_key(texture));
            assert_equals_reference(&assets, &list);
        }
    }
}
