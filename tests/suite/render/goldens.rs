//! The project's own golden frames, and `rigreel test` itself.
//!
//! To accept a change, look at the `.diff.png` files, then run
//! `cargo run -- test --update scenes/*.json scenes/*/scene.json tests/scenes/*.json`.

use std::path::Path;

use rigreel::{Backend, Golden, Scene};
use serde_json::{Value, json};

use crate::support::*;

pub fn assert_all_match(backend: Backend) {
    let mut failures = Vec::new();
    for path in [examples(), scenes_in("tests/scenes")].concat() {
        let scene = Scene::load(&path).unwrap();
        // A copy, so that a run on the other back end cannot remove this one's pictures of a failure.
        let stored = path.with_file_name("golden").join(path.file_stem().unwrap());
        let copy = Path::new(env!("CARGO_TARGET_TMPDIR"))
            .join(format!("golden-{backend:?}"))
            .join(path.file_stem().unwrap());
        _ = std::fs::remove_dir_all(&copy);
        std::fs::create_dir_all(&copy).unwrap();
        for file in std::fs::read_dir(stored).unwrap() {
            let file = file.unwrap();
            std::fs::copy(file.path(), copy.join(file.file_name())).unwrap();
        }
        for frame in Golden::new(&scene, copy).backend(backend).compare().unwrap() {
            if !frame.passed() {
                failures.push(format!("{} {frame}", path.display()));
            }
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn every_golden_frame_is_drawn_exactly() {
    assert_all_match(Backend::Cpu);
}

fn stdout(run: Run) -> String {
    String::from_utf8(run.stdout).unwrap()
}

fn with_prop(colour: &str) -> Value {
    let prop = json!({"name": "sign", "model": edit(card(), &[("/color", json!(colour))]), "position": [2, 0, -1], "scale": 0.3});
    edited("/props", json!([prop]))
}

#[test]
fn update_stores_a_spread_beside_the_scene_and_a_plain_run_passes() {
    let folder = Folder::with(&base());
    assert!(stdout(folder.run("test scene.json").expect(1, "--update")).contains("t0.png` is missing"));
    assert_eq!(folder.list(""), ["scene.json"]);
    folder.succeed("test scene.json --update");
    assert_eq!(
        folder.list("golden/scene"),
        ["frames.json", "t0.133.png", "t0.233.png", "t0.367.png", "t0.467.png", "t0.png"]
    );
    assert_eq!(stdout(folder.succeed("test scene.json")), "ok scene.json: 5 frames\n");
}

#[test]
fn a_change_is_named_measured_and_pictured_until_it_is_undone() {
    let folder = Folder::with(&with_prop("#808080"));
    folder.succeed("test scene.json --update --at 0.25");
    folder.write("scene.json", with_prop("#808083").to_string());
    let output = stdout(folder.run("test scene.json").expect(1, "1 of 1 scene failed"));
    let wanted = "FAILED scene.json at t=0.25: 1.4% of the pixels changed (42, by up to 2 of 255), on the prop `sign` (100%)\n";
    assert!(output.starts_with(wanted), "{output}");
    assert!(output.contains("t0.25.diff.png"), "{output}");

    let panels = image::load_from_memory(&folder.read("golden/scene/t0.25.diff.png")).unwrap().into_rgb8();
    assert_eq!(panels.dimensions(), (3 * 64 + 8, 48));
    assert_eq!(
        [0, 1, 2].map(|panel| panels[(52 + 68 * panel, 24)].0),
        [[91, 91, 91], [255, 0, 96], [91, 91, 93]]
    );

    for (options, status) in
        [("--tolerance 1", 1), ("--max-changed 1.3", 1), ("--tolerance 2", 0), ("--max-changed 1.4%", 0)]
    {
        folder.run(&format!("test scene.json {options}")).expect(status, "");
    }
    assert_eq!(folder.list("golden/scene"), ["frames.json", "t0.25.png"]);
}

#[test]
fn chosen_times_are_remembered_and_only_old_goldens_are_removed() {
    let folder = Folder::with(&base());
    folder.write("stored/scene/t9.png", "not ours");
    folder.succeed("test scene.json --golden stored --update");
    folder.succeed("test scene.json --golden stored --update --at 2,0.1 --at 0");
    folder.succeed("test scene.json --golden stored --update");
    assert_eq!(folder.list("stored/scene"), ["frames.json", "t0.1.png", "t0.png", "t2.png", "t9.png"]);
    assert!(stdout(folder.succeed("test scene.json --golden stored")).contains("3 frames"));
}

#[test]
fn a_lost_or_damaged_golden_fails_and_so_does_another_size_or_length() {
    let folder = Folder::with(&base());
    let check = |damage: &dyn Fn(), words: &str| {
        folder.write("scene.json", base().to_string());
        folder.succeed("test scene.json --update --count 2");
        damage();
        let run = folder.run("test scene.json --max-changed 100").expect(1, "failed");
        let output = run.stderr.clone() + &stdout(run);
        assert!(output.contains(words), "{output}");
    };
    check(&|| std::fs::remove_file(folder.path("golden/scene/t0.467.png")).unwrap(), "missing");
    check(&|| folder.write("golden/scene/t0.png", "version https://git-lfs"), "not an image");
    check(&|| folder.write("golden/scene/frames.json", "<<<<<<<"), "damaged");
    check(&|| folder.write("golden/scene/frames.json", r#"{"format": 2}"#), "format 2");
    check(
        &|| folder.write("scene.json", edited("/camera/size", json!([32, 24])).to_string()),
        "from 64x48 to 32x24",
    );
    check(
        &|| folder.write("scene.json", edited("/duration", json!(1)).to_string()),
        "t0.967.png` is missing",
    );
}

#[test]
fn a_broken_scene_does_not_stop_the_others() {
    let folder = Folder::with(&base());
    folder.write("broken.json", "{");
    let run = folder.run("test broken.json scene.json --update").expect(1, "1 of 2 scenes failed");
    assert!(stdout(run).starts_with("stored scene.json"));
    folder.run("test scene.json other/scene.json --golden all").expect(2, "would both keep");
}

#[test]
fn a_list_with_an_impossible_spread_is_refused_before_anything_is_drawn() {
    let folder = Folder::with(&edited("/duration", json!(30_000)));
    for (spread, words) in [
        ("4000000000", "a `spread` of 4000000000, but lists only 1 frame"),
        ("1e30", "damaged"),
        ("0", "damaged"),
    ] {
        folder.write(
            "golden/scene/frames.json",
            format!(r#"{{"format": 1, "times": [0], "spread": {spread}}}"#),
        );
        folder.run("test scene.json").expect(1, words);
        folder.run("test scene.json --update").expect(1, words);
        assert_eq!(folder.list("golden/scene"), ["frames.json"]);
    }
    folder.succeed("test scene.json --update --count 2");
}
