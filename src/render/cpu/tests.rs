//! The tuned rasteriser against the oracle, and the oracle against the rules of coverage.

use glam::{Affine3, IVec2, Quat, Vec2, Vec3};
use proptest::prelude::{Rng, RngExt, any, proptest};
use proptest::test_runner::{Config, RngAlgorithm, RngSeed, TestRng};

use super::setup::Setup;
use super::*;
use crate::anim::Influences;
use crate::base::picture::{Filter, Size};
use crate::draw::{
    Draw, Fog, Lamp, Lighting, Material, Mesh, MeshParts, Morph, Shadow, Surface, Texture, View, Wrap,
};

/// Every SIMD level that this processor has.
fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![best, Level::baseline()];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    levels.extend(best.as_avx2().map(Level::Avx2));
    levels.dedup_by_key(|level| std::mem::discriminant(level));
    levels
}

fn assert_equals_oracle(assets: &Assets, list: &DrawList) -> Picture {
    let wanted = oracle::draw(assets, list);
    let mut picture = Picture::EMPTY;
    for level in levels() {
        for (whole_pixels, parallel) in [(usize::MAX, false), (1, false), (2000, true)] {
            Renderer { level, whole_pixels, ..Renderer::new(parallel) }.draw(assets, list, &mut picture);
            let wrong = picture.pixels().iter().zip(wanted.pixels()).position(|(a, b)| a != b);
            assert_eq!(wrong, None, "at {level:?} with whole_pixels {whole_pixels}");
        }
    }
    wanted
}

struct Dice(TestRng);

impl Dice {
    fn new(seed: [u8; 32]) -> Self {
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &seed))
    }

    fn below(&mut self, end: u32) -> u32 {
        self.0.random_range(0..end)
    }

    fn toss(&mut self) -> bool {
        self.below(2) == 0
    }

    fn vector(&mut self, reach: f32) -> Vec3 {
        Vec3::from([(); 3].map(|()| self.0.random_range(-reach..reach)))
    }

    fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }

    fn matrix(&mut self, reach: f32) -> Affine3 {
        let rotation = Quat::from_scaled_axis(self.vector(3.0));
        Affine3::from_scale_rotation_translation(self.vector(0.5) + 1.0, rotation, self.vector(reach))
    }

    fn texture(&mut self) -> Texture {
        let (width, height) = (1 + self.below(9), 1 + self.below(9));
        let mut rgba = vec![0; (4 * width * height) as usize];
        self.0.fill_bytes(&mut rgba);
        if self.toss() {
            rgba.iter_mut().skip(3).step_by(4).for_each(|alpha| *alpha = 255);
        }
        Texture::new(&Picture::from_rgba(width, height, rgba))
    }

    /// From specks to triangles that reach far outside the guard band, or overflow.
    fn mesh(&mut self, bones: u32) -> Mesh {
        let reach = self.one_of(&[0.05, 0.3, 0.3, 1.0, 1.0, 4.0, 300.0, 1e7, 1e30]);
        let wrap = [(); 2].map(|()| self.one_of(&[Wrap::Clamp, Wrap::Repeat, Wrap::Mirror]));
        let mut parts =
            MeshParts { double_sided: self.toss(), needs_normals: true, wrap, ..MeshParts::default() };
        // Some outgrow a window of vertices and a batch of triangles.
        let most = if reach < 0.5 { self.one_of(&[40, 40, 40, 1400]) } else { 40 };
        let count = 3 + self.below(most);
        for _ in 0..count {
            let mut pairs =
                (0..=self.below(4)).map(|i| (self.below(bones) as usize, f64::from(i + 1))).collect();
            parts.vertices.push((self.vector(reach), Influences::new(&mut pairs).unwrap()));
        }
        if self.toss() {
            parts.colours = (0..count).map(|_| self.vector(1.0).abs()).collect();
        }
        let offsets = (0..count).step_by(2).map(|vertex| (vertex, self.vector(5.0))).collect();
        parts.morphs.push(Morph { target: 0, offsets });
        for _ in 0..self.below(most) {
            parts.triangles.push([(); 3].map(|()| self.below(count)));
            let uvs = [(); 3].map(|()| self.vector(2.0).truncate());
            parts.surfaces.push(Surface { uvs, colour: self.vector(1.0).abs(), face: 0 });
        }
        Mesh::new(parts)
    }

    fn empty_list(&mut self) -> DrawList {
        // Whole blocks take a shorter way to the picture.
        let unit = self.one_of(&[1, 4]);
        let mut side = |most: u32| (1 + self.below(most)).next_multiple_of(unit);
        let resolution = Size { width: side(90), height: side(70) };
        let view = View {
            resolution,
            focal: Vec2::splat(self.one_of(&[20.0, 60.0, 900.0])),
            near: self.one_of(&[0.001, 0.05, 1.0]),
            vertex_snap: self.toss(),
            texture_filter: self.one_of(&[Filter::Nearest, Filter::Bilinear]),
            affine: false,
            far: None,
        };
        let fog = self.toss().then_some(Fog { colour: [200, 0, 255], end: 4.8, density: 0.3 });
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
fn room(dice: &mut Dice, cuts: i32) -> Mesh {
    let mut parts = MeshParts { double_sided: true, ..MeshParts::default() };
    let mut shared = std::collections::BTreeMap::new();
    let size = dice.one_of(&[4.0, 50.0, 5000.0]);
    for (axis, side) in (0..3).flat_map(|axis| [(axis, 0), (axis, cuts)]) {
        for (i, j) in (0..cuts).flat_map(|i| (0..cuts).map(move |j| (i, j))) {
            let [a, b, c, d] = [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)].map(|(i, j)| {
                let mut at = [side, i, j];
                at.rotate_right(axis);
                *shared.entry(at).or_insert_with(|| {
                    let on_box = glam::IVec3::from(at).as_vec3() / cuts as f32 * 2.0 - 1.0;
                    parts.vertices.push((on_box * size * (1.0 + dice.vector(0.1).x), Influences::RIGID));
                    parts.vertices.len() as u32 - 1
                })
            });
            parts.triangles.extend([[a, b, c], [a, c, d]]);
        }
    }
    parts.surfaces = vec![Surface { colour: Vec3::ONE, ..Surface::default() }; parts.triangles.len()];
    Mesh::new(parts)
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn tuned_equals_oracle(seed in any::<[u8; 32]>()) {
        let mut dice = Dice::new(seed);
        let (mut assets, mut list) = (Assets::default(), dice.empty_list());
        if dice.toss() {
            (list.view.affine, list.view.far) = (dice.toss(), (dice.below(3) == 0).then_some(20.0));
            let (position, colour) = (dice.vector(2.0), dice.vector(3.0).abs());
            let inverse_range = dice.one_of(&[0.1, 0.4]);
            list.lamps.extend(dice.toss().then_some(Lamp { position, inverse_range, direction: Vec3::NEG_Z, edge: 0.3, colour, sharpness: 4.0 }));
            list.shadows.push(Shadow { centre: dice.vector(2.0), inverse_radius: 0.4 });
        }
        for index in 0..4 {
            let [lit, smooth, shadowed, fogged, is_plain] = [(); 5].map(|()| dice.toss());
            let look = Material { lit, smooth, shadowed, fogged, opacity: dice.one_of(&[1.0, 0.4]), alpha: dice.one_of(&[255, 50, 130]) };
            let look = if is_plain { Material::default() } else { look };
            let (bones, start) = (1 + dice.below(4), list.matrices.len());
            assets.meshes.push(dice.mesh(bones));
            assets.textures.push(dice.texture());
            let placement = Affine3::from_translation(Vec3::NEG_Z * 2.0) * dice.matrix(2.0);
            list.matrices.extend((0..bones).map(|_| placement * dice.matrix(0.2)));
            let (texture, matrices) = (dice.toss().then_some(index), start..list.matrices.len());
            let morphed = assets.meshes[index].morph(&[dice.one_of(&[0.0, 0.0, 0.7])], &mut list.morphed);
            list.draws.push(Draw { object: None, look, mesh: index, texture, matrices, morphed, mirrored: dice.toss() });
        }
        list.draws.sort_by_key(|draw| draw.look.opacity < 1.0);
        assert_equals_oracle(&assets, &list);
    }

    #[test]
    fn a_closed_room_shows_no_crack_from_inside(seed in any::<[u8; 32]>()) {
        let mut dice = Dice::new(seed);
        let mut list = dice.empty_list();
        list.view.near = 0.05;
        let cuts = dice.one_of(&[1, 2, 7]);
        let assets = Assets { meshes: vec![room(&mut dice, cuts)], textures: Vec::new() };
        list.matrices.push(dice.matrix(0.5));
        list.draws.push(Draw { matrices: 0..1, ..Draw::default() });
        let picture = assert_equals_oracle(&assets, &list);
        assert!(!picture.pixels().contains(&[1, 2, 3, 255]));
    }

    #[test]
    fn a_fan_covers_each_pixel_just_once(seed in any::<[u8; 32]>()) {
        let mut dice = Dice::new(seed);
        let mut list = dice.empty_list();
        (list.view.focal, list.view.near) = (Vec2::ONE, 0.05);
        // Whole and half pixels put many pixel centres exactly on an edge.
        let hub = (dice.vector(20.0).truncate() * 2.0).round() / 2.0;
        let rim = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];
        let points = rim.map(|way| hub + IVec2::from(way).as_vec2() * 100.0).into_iter().chain([hub]);
        let mesh = Mesh::new(MeshParts {
            vertices: points.map(|point| (point.extend(-1.0), Influences::RIGID)).collect(),
            triangles: (0..8).map(|i| [8, i, (i + 1) % 8]).collect(),
            surfaces: vec![Surface { colour: Vec3::ONE, ..Surface::default() }; 8],
            ..MeshParts::default()
        });
        let assets = Assets { meshes: vec![mesh], textures: Vec::new() };
        list.matrices.push(Affine3::IDENTITY);
        list.draws.push(Draw { matrices: 0..1, ..Draw::default() });
        let (batch, size) = (oracle::triangles(&Setup::new(&Job::new(Level::baseline(), &assets, &list, None), 0)), list.view.resolution);
        for pixel in (0..size.area() as i32).map(|i| IVec2::new(i % size.width as i32, i / size.width as i32)) {
            assert_eq!(batch.outlines.iter().filter(|own| oracle::covers(own.corners, pixel)).count(), 1, "{pixel}");
        }
        assert_equals_oracle(&assets, &list);
    }
}

#[test]
fn the_shipped_scenes_equal_the_oracle() {
    for (name, width, height) in [("walk", 320, 240), ("walk", 8192, 30), ("tentacle", 641, 359)] {
        let path = format!("{}/scenes/{name}.json", env!("CARGO_MANIFEST_DIR"));
        let scene = crate::Loader::new().resolution(width, height).load([path]).unwrap();
        for t in [0.0, 1.7, 4.9] {
            assert_equals_oracle(&scene.assets, crate::eval::Evaluator::new(&scene).draw_list(t));
        }
    }
}
