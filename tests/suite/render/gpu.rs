//! The wgpu renderer against the CPU's frames.

use serde_json::json;

use crate::support::*;

#[cfg(not(feature = "gpu"))]
#[test]
fn a_lean_build_explains_what_it_was_built_without() {
    let folder = Folder::with(&edited("/duration", json!(1)));
    folder
        .run("render scene.json --backend gpu")
        .expect(1, "built without the GPU renderer")
        .expect(1, "--backend cpu");
    folder.run("preview scene.json").expect(1, "built without the window");
    assert_eq!(folder.list(""), ["scene.json"]);
}

#[cfg(feature = "gpu")]
mod with_wgpu {
    use rigreel::{Backend, Error, Film, Scene};
    use serde_json::Value;

    use super::*;
    use crate::render::goldens::assert_all_match;

    fn raw(film: Film) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        film.write_raw(&mut bytes).map(|_| bytes)
    }

    /// Whether there is a graphics adapter. If not, the test is marked as skipped.
    fn has_adapter() -> bool {
        match raw(Film::new(&load(&base())).at(0.0).backend(Backend::Gpu)) {
            Ok(_) => true,
            Err(error) => {
                assert!(error.to_string().contains("no graphics adapter"), "{error}");
                skip("there is no graphics adapter");
                false
            }
        }
    }

    /// Frame by frame, which also shows that they come in order.
    #[track_caller]
    fn assert_like_the_cpu(scene: &Scene, threads: usize) {
        let gpu = raw(Film::new(scene).backend(Backend::Gpu).threads(threads)).unwrap();
        let cpu = raw(Film::new(scene)).unwrap();
        let frame = (4 * scene.size().0 * scene.size().1) as usize;
        assert_eq!(gpu.len(), cpu.len());
        for (index, (gpu, cpu)) in gpu.chunks(frame).zip(cpu.chunks(frame)).enumerate() {
            let differs = |(a, b): &(&[u8], &[u8])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 2);
            let wrong = gpu.chunks(4).zip(cpu.chunks(4)).filter(differs).count();
            assert!(wrong * 200 <= frame / 4, "{wrong} pixels of frame {index}");
        }
    }

    #[test]
    fn every_golden_frame_is_drawn_within_the_tolerance() {
        if has_adapter() {
            assert_all_match(Backend::Gpu);
        }
    }

    #[test]
    fn frames_come_back_in_order_at_any_width() {
        let edits = [
            ("/duration", json!(2)),
            ("/camera/size", json!([67, 45])),
            ("/actors/0/animation/tracks/root/1/rot", json!([0, 0, 170])),
        ];
        if has_adapter() {
            for threads in [1, 3] {
                assert_like_the_cpu(&load(&edit(base(), &edits)), threads);
            }
        }
    }

    #[test]
    fn two_rigs_of_4096_bones_are_skinned() {
        let bones = (0..4096_u32).map(|i| json!({"name": i, "parent": i.checked_sub(1), "head": [0, 0, 0]}));
        let tracks: Value =
            (0..4096).map(|i| (i.to_string(), json!([{"t": 0, "rot": [0, 0, 0.01]}]))).collect();
        let weights =
            json!([{"0": 1}, {"511": 1, "512": 1}, {"4095": 1}, {"1": 1, "1000": 1, "2000": 1, "3000": 1}]);
        let actor = |x: f64| {
            let skeleton = json!({"bones": Value::from_iter(bones.clone()), "weights": weights});
            json!({"model": card(), "skeleton": skeleton, "animation": {"tracks": tracks}, "position": [x, 0, 0]})
        };
        if has_adapter() {
            assert_like_the_cpu(
                &load(&edit(
                    base(),
                    &[("/actors", json!([actor(-1.1), actor(1.1)])), ("/duration", json!(0.03))],
                )),
                1,
            );
        }
    }

    #[test]
    fn the_widest_texture_is_drawn_or_the_limit_is_named() {
        let texels: Vec<_> = (0..16384).map(|x| [(x / 2048 * 32) as u8, 99, 0, 255]).collect();
        let scene = load(&edited("/actors/0/texture", json!(data_url(&png(16384, &texels)))));
        if has_adapter() {
            match raw(Film::new(&scene).at(0.0).backend(Backend::Gpu)) {
                Ok(_) => assert_like_the_cpu(&scene, 1),
                Err(error) => {
                    assert!(error.to_string().contains("16384 pixels a side, and the limit"), "{error}")
                }
            }
        }
    }

    #[test]
    fn nothing_to_draw_gives_the_background() {
        if has_adapter() {
            assert_like_the_cpu(&load(&json!({"world": {"background": "#123456"}, "duration": 0.1})), 1);
            assert_like_the_cpu(&load(&edited("/actors/0/model/faces", json!([]))), 1);
        }
    }

    #[test]
    fn with_no_adapter_it_says_what_to_install_and_that_the_cpu_works() {
        let folder = Folder::with(&base());
        let run =
            folder.command("render scene.json --backend gpu").env("WGPU_BACKEND", "noop").output().unwrap();
        Run::from(run).expect(1, "no graphics adapter was found; install").expect(1, "`--backend cpu` works");
        assert_eq!(folder.list(""), ["scene.json"]);
    }
}
