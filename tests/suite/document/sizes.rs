//! The size of the output and the resolution that is drawn: names, `--scale`, and what overrides what.

use rigreel::{ErrorKind, Loader, Scene, Severity};
use serde_json::{Value, json};

use crate::support::*;

type Sides = (u32, u32);

const NAMED: [(&str, Sides, Sides); 5] = [
    ("720p", (1280, 720), (320, 180)),
    ("1080p", (1920, 1080), (480, 270)),
    ("4k", (3840, 2160), (480, 270)),
    ("vertical", (1080, 1920), (270, 480)),
    ("square", (1080, 1080), (270, 270)),
];

/// `base` with this size and resolution, either of which may be `null`.
fn sized(size: Value, resolution: Value) -> Value {
    edit(base(), &[("/camera/size", size), ("/camera/style/resolution", resolution)])
}

fn load_with(loader: &Loader, scene: &Value) -> Scene {
    loader.load_text(&scene.to_string(), "scene.json").unwrap()
}

fn sizes_of(scene: &Scene) -> [Sides; 2] {
    [scene.size(), scene.resolution()]
}

/// The size and the resolution that the loader gives a scene that has these.
fn sizes(loader: &Loader, size: Value, resolution: Value) -> [Sides; 2] {
    sizes_of(&load_with(loader, &sized(size, resolution)))
}

/// Two figures, with automatic shots and a subtitle.
fn talk(camera: Value) -> Value {
    let figure =
        |name: &str, x: f64| json!({"name": name, "model": "builtin:humanoid", "position": [x, 0, 0]});
    let script = json!([{"who": "a", "to": "b", "say": "Have you been waiting long?", "for": 1}]);
    json!({"actors": [figure("a", -0.9), figure("b", 0.9)], "script": script, "camera": camera})
}

#[test]
fn each_name_gives_its_size_and_resolution_in_any_letter_case() {
    for (name, size, resolution) in NAMED {
        for name in [name.to_owned(), name.to_uppercase()] {
            let written = load(&edited("/camera/size", json!(name)));
            let given = load_with(&Loader::new().named_size(&name), &base());
            for scene in [written, given] {
                assert_eq!(sizes_of(&scene), [size, resolution], "{name}");
                assert_eq!(codes(scene.diagnostics()), [""; 0], "{name}");
            }
        }
    }
}

#[test]
fn a_name_has_the_shots_subtitles_and_frames_of_its_numbers() {
    let numbers = load(&talk(json!({"size": [1080, 1920], "style": {"resolution": [270, 480]}})));
    let written = load(&talk(json!({"size": "vertical"})));
    let given = load_with(&Loader::new().named_size("vertical"), &talk(json!({"size": "720p"})));
    let wanted = numbers.draw(0.5);
    assert!(written.draw(0.5) == wanted && given.draw(0.5) == wanted);
    let wide = load(&talk(json!({"size": "720p"})));
    assert_ne!(wide.pose(0.5).camera_position(), written.pose(0.5).camera_position());
}

#[test]
fn a_size_in_pixels_keeps_about_240_rows_even_over_a_name() {
    let wanted = [(1920, 1080), (384, 216)];
    assert_eq!(sizes(&Loader::new(), json!([1920, 1080]), Value::Null), wanted);
    assert_eq!(sizes(&Loader::new().size(1920, 1080), json!("vertical"), Value::Null), wanted);
    assert_eq!(sizes(&Loader::new().named_size("4k").size(1920, 1080), Value::Null, Value::Null), wanted);
}

#[test]
fn a_resolution_that_is_given_holds_and_a_preset_gives_none() {
    let wanted = [(1920, 1080), (640, 360)];
    assert_eq!(sizes(&Loader::new(), json!("1080p"), json!([640, 360])), wanted);
    assert_eq!(sizes(&Loader::new().named_size("1080p"), json!([64, 48]), json!([640, 360])), wanted);
    assert_eq!(sizes(&Loader::new().resolution(640, 360), json!("1080p"), json!([32, 18])), wanted);

    let preset = edit(base(), &[("/camera/size", json!("1080p")), ("/camera/style/preset", json!("ps1"))]);
    assert_eq!(load(&preset).resolution(), (480, 270));
}

#[test]
fn a_resolution_of_another_shape_than_a_name_gets_a_note_whose_advice_works() {
    let written = sized(json!([640, 480]), json!([320, 240]));
    let loader = Loader::new().strict(true).named_size("1080p");
    let scene = load_with(&loader, &written);
    assert_eq!(sizes_of(&scene), [(1920, 1080), (320, 240)]);
    let note = first_of(scene.diagnostics());
    assert_eq!((note.severity(), note.pointer()), (Severity::Note, Some("/camera/style/resolution")));
    assert!(note.message().ends_with("stretched to 6 by 4.5"), "{}", note.message());
    assert!(note.help().unwrap().contains("`--resolution 480x270`"));
    assert_eq!(codes(load_with(&loader.resolution(480, 270), &written).diagnostics()), [""; 0]);

    let given = load_with(&Loader::new().resolution(320, 240), &sized(json!("square"), json!([90, 90])));
    assert_eq!(codes_and_pointers(given.diagnostics()), [("bad-value", None)]);
    for quiet in [sized(json!("720p"), json!([427, 240])), sized(json!([1920, 1080]), json!([320, 240]))] {
        assert_eq!(codes(load(&quiet).diagnostics()), [""; 0]);
    }
}

#[test]
fn a_draft_draws_a_name_at_its_own_resolution() {
    let draft = Loader::new().draft(true);
    for (name, size, resolution) in NAMED {
        assert_eq!(sizes(&draft, json!(name), Value::Null), [resolution; 2], "{name}");
        assert_eq!(sizes(&draft.clone().named_size(name), Value::Null, Value::Null), [size, resolution]);
    }
    assert_eq!(sizes(&draft, json!("1080p"), json!([960, 540])), [(640, 360); 2]);
    assert_eq!(sizes(&draft.resolution(960, 540), json!("1080p"), Value::Null), [(960, 540); 2]);
}

#[test]
fn a_scale_multiplies_whatever_resolution_is_drawn() {
    let triple = Loader::new().scale(3);
    for (loader, size, resolution, (width, height)) in [
        (triple.clone(), Value::Null, Value::Null, (320, 240)),
        (triple.clone(), json!([1280, 720]), Value::Null, (427, 240)),
        (triple.clone(), json!("4k"), Value::Null, (480, 270)),
        (triple.clone(), json!("1080p"), json!([320, 240]), (320, 240)),
        (triple.clone().resolution(50, 70), json!("1080p"), json!([320, 240]), (50, 70)),
        (triple.draft(true), json!("square"), json!([960, 540]), (640, 360)),
    ] {
        let scene = load_with(&loader, &sized(size, resolution));
        assert_eq!(sizes_of(&scene), [(3 * width, 3 * height), (width, height)]);
        assert_eq!(codes(scene.diagnostics()), [""; 0]);
    }
}

#[test]
fn a_scale_is_refused_past_the_limit_at_zero_and_beside_a_size() {
    let text = base().to_string();
    let try_with = |loader: Loader| loader.load_text(&text, "scene.json");
    assert_eq!(try_with(Loader::new().scale(128)).unwrap().size(), (8192, 6144));
    for scale in [129, (1 << 28) + 1, u32::MAX] {
        let found = diagnostics_of(try_with(Loader::new().scale(scale)));
        assert_eq!(codes(&found), ["limit"]);
        assert_eq!(first_of(&found).help(), Some("give a scale of at most 128"));
    }
    let double = Loader::new().scale(2);
    for loader in [Loader::new().scale(0), double.clone().size(64, 48), double.named_size("4k")] {
        assert_eq!(try_with(loader).unwrap_err().kind(), ErrorKind::Usage);
    }
}

#[test]
fn a_near_miss_is_told_the_name_in_a_scene_and_on_the_command_line() {
    let folder = Folder::with(&base());
    for (written, meant) in [
        ("1080", "1080p"),
        ("720", "720p"),
        ("HD", "1080p"),
        ("2160p", "4k"),
        ("portrait", "vertical"),
        ("9:16", "vertical"),
        ("sqaure", "square"),
    ] {
        let found = diagnostics_of(try_load(&edited("/camera/size", json!(written))));
        assert_eq!(codes_and_pointers(&found), [("bad-value", Some("/camera/size"))]);
        assert_eq!(first_of(&found).suggestion(), Some(meant), "{written}");
        folder.run(&format!("check scene.json --size {written}")).expect(2, &format!("mean `{meant}`"));
    }
    folder.run("check scene.json --size 480p").expect(2, "`720p`, `1080p`, `4k`, `vertical`, `square`");
    folder.run("check scene.json --size 640x").expect(2, "640x480");
}

#[test]
fn a_size_of_the_wrong_form_or_in_the_wrong_place_is_told_how_to_write_it() {
    for (pointer, value, help) in [
        ("/camera/size", json!(1080), "did you mean `1080p`?"),
        ("/camera/size", json!("1920x1080"), "write it as `[1920, 1080]`"),
        ("/camera/style/resolution", json!("720p"), "write it as `[1280, 720]`"),
        ("/size", json!("1080p"), "it belongs inside `camera`"),
    ] {
        let found = diagnostics_of(try_load(&edited(pointer, value)));
        assert_eq!(first_of(&found).help(), Some(help), "{pointer}");
    }
}

#[test]
fn each_command_with_a_size_takes_a_name_or_a_scale() {
    let folder = Folder::with(&base());
    for (option, (width, height)) in [("--size 720P", (1280, 720)), ("--scale 3", (192, 144))] {
        let report = folder.succeed(&format!("check scene.json --json --no-watch {option}")).json();
        assert_eq!(report["summary"]["size"], json!([width, height]));
        let raw = folder.succeed(&format!("render scene.json --at 0 -o - {option}")).stdout;
        assert_eq!(raw.len(), 4 * width * height);
    }
    let sheet = |options: &str| {
        folder.succeed(&format!("contact scene.json --count 1 --width 100 -o sheet.png {options}"));
        folder.read("sheet.png")
    };
    assert!(sheet("--size vertical") != sheet("--scale 2"));
    for command in ["render", "check", "contact"] {
        folder.run(&format!("{command} scene.json --size 4k --scale 2")).expect(2, "cannot be used with");
        let help = String::from_utf8(folder.succeed(&format!("{command} --help")).stdout).unwrap();
        assert!(NAMED.iter().all(|(name, ..)| help.contains(name)), "{command}");
    }
}

#[test]
fn a_name_holds_in_a_camera_file_and_with_the_camera_of_a_set() {
    let folder = Folder::holding("camera.json", r#"{"size": "square"}"#);
    let apart = folder.load(&edited("/camera", json!("camera.json"))).unwrap();
    let in_set = load(&json!({"set": repository("scenes/windage/level.json"), "camera": {"size": "square"}}));
    assert_eq!([apart, in_set].map(|scene| sizes_of(&scene)), [[(1080, 1080), (270, 270)]; 2]);
}

#[test]
fn expand_keeps_a_name_even_if_a_file_has_it_too() {
    let props = json!({"props": [{"model": "square", "position": [0, 0, -3]}]});
    let folder = Folder::with(&with_fields(talk(json!({"size": "square"})), props));
    folder.write("square", card().to_string());
    folder.succeed("expand scene.json -o other/plain.json");
    let written: Value = serde_json::from_slice(&folder.read("other/plain.json")).unwrap();
    assert_eq!(written["camera"]["size"], "square");
    let [scripted, plain] = ["scene.json", "other/plain.json"].map(|name| folder.open(name).unwrap());
    assert!(plain.draw(0.5) == scripted.draw(0.5));
}

#[test]
fn an_export_has_the_shape_of_a_name() {
    let folder = Folder::with(&edited("/camera/size", json!("vertical")));
    folder.succeed("export scene.json -o film.glb");
    assert!(String::from_utf8_lossy(&folder.read("film.glb")).contains(r#""aspectRatio":0.5625"#));
}
