//! Times each stage on one thread: `cargo bench`. `RIGREEL_BENCH_SCENE` names a scene to use in place of the walk.

use std::path::PathBuf;

use divan::Bencher;
use divan::counter::ItemsCount;
use rigreel::{Encoder, Film, Loader, Scene};

/// Each timed film has this many frames. Divan's "items a second" are frames a second.
const FRAMES: u32 = 60;

fn main() {
    divan::main();
}

fn path() -> PathBuf {
    let walk = || concat!(env!("CARGO_MANIFEST_DIR"), "/scenes/walk.json").into();
    std::env::var_os("RIGREEL_BENCH_SCENE").map_or_else(walk, PathBuf::from)
}

fn scene(size: (u32, u32), resolution: (u32, u32)) -> Scene {
    Loader::new().size(size.0, size.1).resolution(resolution.0, resolution.1).load([path()]).unwrap()
}

fn film(scene: &Scene) -> Film<'_> {
    Film::new(scene).frames(0..FRAMES).threads(1)
}

fn time_raw_frames(bencher: Bencher, scene: &Scene) {
    let frames = ItemsCount::new(FRAMES.min(scene.frame_count()));
    bencher.counter(frames).bench_local(|| film(scene).write_raw(std::io::sink()).unwrap());
}

#[divan::bench]
fn a_load() -> Scene {
    Scene::load(path()).unwrap()
}

/// Curves and forward kinematics.
#[divan::bench]
fn b_pose(bencher: Bencher) {
    let scene = a_load();
    bencher.bench_local(|| {
        scene.pose(divan::black_box(0.7)).actors().map(|actor| actor.bones().len()).sum::<usize>()
    });
}

/// With so few pixels, what is left is posing, skinning and culling.
#[divan::bench]
fn c_vertices(bencher: Bencher) {
    time_raw_frames(bencher, &scene((4, 3), (4, 3)));
}

#[divan::bench(args = [240, 1080], sample_count = 10)]
fn d_draw(bencher: Bencher, rows: u32) {
    let size = (rows * 4 / 3, rows);
    time_raw_frames(bencher, &scene(size, size));
}

#[divan::bench(sample_count = 10)]
fn e_draw_and_scale(bencher: Bencher) {
    time_raw_frames(bencher, &scene((640, 480), (320, 240)));
}

/// `auto.mp4` goes through ffmpeg if that is installed.
#[divan::bench(args = ["%d.png", "a.gif", "builtin.mp4", "auto.mp4"], sample_count = 3)]
fn f_draw_and_encode(bencher: Bencher, name: &str) {
    let scene = scene((640, 480), (320, 240));
    let folder = tempfile::tempdir().unwrap();
    let encoder = if name == "builtin.mp4" { Encoder::Builtin } else { Encoder::Auto };
    let frames = ItemsCount::new(FRAMES.min(scene.frame_count()));
    bencher
        .counter(frames)
        .bench_local(|| film(&scene).encoder(encoder).write(folder.path().join(name)).unwrap());
}
