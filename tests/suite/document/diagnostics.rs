//! Each mistake gets one diagnostic, in the right place.

use rigreel::{Loader, Scene, Severity};
use serde_json::{Value, json};

use crate::support::*;

/// Puts `value` at `pointer`, and expects one diagnostic at or below it.
#[track_caller]
fn assert_diagnostic(severity: Severity, pointer: &str, value: Value, code: &str, words: &str) {
    let loaded = try_load(&edited(pointer, value));
    assert_eq!(loaded.is_err(), severity == Severity::Error, "{pointer}");
    let found = diagnostics_of(loaded);
    assert_eq!(codes(&found), [code], "{found}");
    let only = first_of(&found);
    assert_eq!(only.severity(), severity, "{found}");
    assert!(only.pointer().unwrap().starts_with(pointer), "{found}");
    assert!(format!("{} {}", only.message(), only.help().unwrap_or("")).contains(words), "{found}");
}

/// A model of one concave face.
fn star(corners: u32) -> Value {
    let corner = |i: u32| {
        let (y, x) = libm::sincos(f64::from(i) / f64::from(corners) * std::f64::consts::TAU);
        let radius = f64::from(1 + i % 2);
        json!([x * radius, y * radius, 0])
    };
    json!({"vertices": Value::from_iter((0..corners).map(corner)), "faces": [Value::from_iter(0..corners)]})
}

#[test]
#[rustfmt::skip]
fn each_error_has_its_code_place_and_words() {
    let error = |pointer, value, code, words| assert_diagnostic(Severity::Error, pointer, value, code, words);
    error("/format", json!(2), "newer-format", "format 2");
    error("/duration", json!(0), "bad-value", "`duration` must be above 0");
    error("/duration", json!(1e6), "limit", "1,000,000");
    error("/fps", json!("29,97"), "wrong-type", "decimal point");
    error("/actors", json!({}), "wrong-type", "a list");
    error("/world/sun", json!([0, 0, 0]), "bad-value", "direction");
    error("/world/fog", json!(["red", 9, 3]), "bad-value", "swap");
    error("/world/background", json!("blurple"), "bad-value", "blurple");
    error("/world/background", json!([0, -1, 0]), "bad-value", "0..1");
    error("/camera/fov", json!(180), "bad-value", "below 180");
    error("/camera/size", json!([0, 48]), "bad-value", "0 by 48");
    error("/camera/size", json!([64.5, 48]), "bad-value", "whole number");
    error("/camera/style/resolution", json!([8193, 1]), "limit", "8192");
    error("/camera/keys/0/look", json!("hero/tpi"), "unknown-look", "`hero/tip`");
    error("/actors/0/position", json!([0, 1]), "wrong-length", "has 2 values");
    error("/actors/0/position", json!([0, "NaN", 0]), "limit", "1e9");
    error("/actors/0/scale", json!(2e9), "limit", "1e9");
    error("/actors/0/model/faces/0", json!([1, 2, 3, 4]), "face-index", "from 0 to 3");
    error("/actors/0/model/faces/0", json!([0, 1]), "wrong-length", "3 or more");
    error("/actors/0/model/faces/0", json!([0, 1, 1.5]), "bad-value", "whole number");
    error("/actors/0/model/vertices", json!([0, 0, 0, 1, 1, 1]), "wrong-type", "flat list");
    error("/actors/0/model", json!("https://example.com/a.json"), "url", "only local files");
    error("/props", json!([{"model": star(10_002)}]), "limit", "concave");
    error("/actors/0/skeleton", json!("nowhere.json"), "missing-file", "nowhere.json");
    error("/actors/0/skeleton/bones/0/parent", json!("tip"), "bone-cycle", "`root`, `tip`");
    error("/actors/0/skeleton/bones/1/parent", json!("rot"), "unknown-parent", "`root`");
    error("/actors/0/skeleton/bones/1", json!({"name": "tip"}), "missing-field", "`head`");
    error("/actors/0/skeleton/bones", json!(vec![json!({}); 4097]), "limit", "4096");
    error("/actors/0/skeleton/weights/0", json!({"root": -1}), "bad-value", "0 or more");
    error("/actors/0/skeleton/weights/0", json!(["root", 1]), "wrong-type", "[[\"bone\"");
    error("/actors/0/animation/ease", json!("smoth"), "bad-value", "did you mean `smooth`");
    error("/actors/0/animation/tracks/root/1", json!({"rot": [0, 0, 0]}), "missing-field", "`t`");
    error("/actors/0/texture", json!("data:image/png;base64,AAAA"), "bad-texture", "not an image");
    error("/actors/0/texture", json!("data:image/png;base64,..."), "bad-texture", "dots");
    error("/actors/0/texture", json!(data_url(&png(1, &[[0; 4]])[..45])), "bad-texture", "cannot be read");
    error("/actors/0/texture", json!(data_url(&png(16385, &vec![[0; 4]; 16385]))), "limit", "16384");
}

#[test]
#[rustfmt::skip]
fn each_warning_and_note_has_its_code_place_and_words() {
    let warning = |pointer, value, code, words| assert_diagnostic(Severity::Warning, pointer, value, code, words);
    warning("/camera/fvo", json!(40), "unknown-field", "`fov`");
    warning("/camera/keys/0/target", json!("hero"), "unknown-field", "`look`");
    warning("/actors/0/model/texture", json!("a.png"), "unknown-field", "belongs in an entry of `actors`");
    warning("/actors/0/model/color", json!([255, 128, 0]), "colour-range", "[1.000, 0.502, 0.000]");
    warning("/actors/0/model/color", json!("#ff000080"), "colour-range", "alpha");
    warning("/world/ambient", json!(55), "colour-range", "read as 1");
    warning("/actors/0/model/faceColors", json!(["red", "blue"]), "wrong-count", "2 entries for 1 face");
    warning("/actors/0/model/faceUvs", json!([[[0, 0]]]), "wrong-count", "1 entry for 4 corners");
    warning("/actors/0/skeleton/weights", json!([{"root": 1}]), "wrong-count", "bound automatically");
    warning("/actors/0/skeleton/weights/0", json!({"tpi": 1}), "unknown-bone", "`tip`");
    warning("/actors/0/animation/tracks/tpi", json!([]), "unmatched-bone", "`tip`");
    warning("/actors/0/animation/tracks/Root", json!([]), "unmatched-bone", "the track `root` has it");
    warning("/camera/keys/0", json!({"pos": [1, 1, 1], "look": [1, 1, 1]}), "no-direction", "own position");
    assert_diagnostic(Severity::Note, "/actors/0/animation/tracks/rig:T.I.P", json!([]), "loose-bone", "`tip`");
    assert_diagnostic(Severity::Note, "/camera/style/background", json!("red"), "overridden", "`world`");
}

#[test]
fn mistakes_that_take_two_edits() {
    let bones =
        Value::from_iter(["root", "tip", "c", "d", "e"].map(|name| json!({"name": name, "head": [0, 0, 0]})));
    let five = ("/actors/0/skeleton/weights/0", json!({"root": 1, "tip": 1, "c": 1, "d": 1, "e": 1}));
    let with_bones = ("/actors/0/skeleton/bones", bones);
    for (edits, code) in [
        ([with_bones.clone(), five], "too-many-weights"),
        ([with_bones, ("/actors/0/skeleton/bones/4/name", json!("c"))], "repeated-bone"),
        (
            [
                ("/actors/0/model/uvs", json!(null)),
                ("/actors/0/texture", json!(data_url(&png(1, &[[9; 4]])))),
            ],
            "no-uvs",
        ),
    ] {
        assert_eq!(codes(&diagnostics_of(try_load(&edit(base(), &edits)))), [code]);
    }
}

#[test]
fn a_shared_model_counts_toward_the_triangle_limit_at_each_use() {
    let folder = Folder::with(&json!({"props": vec![json!({"model": "fan.json"}); 2001]}));
    folder.write("fan.json", json!({"vertices": [[0, 0, 0]], "faces": [vec![0; 10_002]]}).to_string());
    let found = diagnostics_of(Scene::load(folder.path("scene.json")));
    assert_eq!(codes_and_pointers(&found), [("limit", Some("/props/2000"))]);
}

#[test]
fn every_error_comes_at_once_in_the_order_of_the_file() {
    let scene = edit(
        base(),
        &[
            ("/actors/0/skeleton/bones/1/parent", json!("rot")),
            ("/actors/0/model/faces/0/0", json!(9)),
            ("/actors/0/animation/tracks/tail", json!([])),
            ("/camera/keys/0/look", json!("nobody")),
        ],
    );
    let found = diagnostics_of(try_load(&scene));
    assert_eq!(codes(&found), ["unknown-look", "face-index", "unknown-parent", "unmatched-bone"]);
    assert_eq!(found.unmatched_bones().len(), 1);
}

#[test]
fn a_diagnostic_reads_like_rustcs() {
    let text = "{\n  \"actors\": [],\n  \"camera\": {\"fvo\": 40}, \"fps\": 0\n}";
    let wanted = r#"warning[unknown-field]: unknown field `fvo` is ignored
 --> a.json:3:14
3 | "camera": {"fvo": 40}, "fps": 0
  |            ^^^^^
  = help: did you mean `fov`?

error[bad-value]: `fps` must be from 0.01 to 1000, but is `0`
 --> a.json:3:33
3 | "camera": {"fvo": 40}, "fps": 0
  |                               ^

"#;
    assert_eq!(diagnostics_of(Loader::new().load_text(text, "a.json")).to_string(), wanted);
}

#[test]
fn repeats_are_counted_but_every_unmatched_bone_is_named() {
    let tracks: Value = (0..300).map(|i| (i.to_string(), json!([]))).collect();
    let edits =
        [("/actors/0/model/vertices", json!(vec![[0, 0]; 5000])), ("/actors/0/animation/tracks", tracks)];
    let found = diagnostics_of(Loader::new().load_text(&edit(base(), &edits).to_string(), "one-line.json"));
    let text = found.to_string();
    assert_eq!((found.count(Severity::Error), text.matches("[wrong-length]").count()), (5000, 3));
    assert!(text.contains("and 4997 more"));
    assert!(text.lines().all(|line| line.len() < 160));
    assert!((0..300).all(|i| text.contains(&format!("the track `{i}`"))));
}

#[test]
fn names_cannot_put_control_codes_on_the_terminal() {
    let scene = edit(
        base(),
        &[
            ("/actors/0/name", json!("\u{1b}[2J\u{9b}")),
            ("/actors/0/animation/tracks/\u{7}\u{9b}", json!([])),
        ],
    );
    let run = Folder::with(&scene).succeed("check scene.json");
    let output = run.stderr + &String::from_utf8(run.stdout).unwrap();
    assert!(output.contains("\\u{1b}[2J"), "{output}");
    assert!(!output.contains(|c: char| c.is_control() && c != '\n'), "{output}");
}

#[test]
fn duration_on_a_subtitle_or_a_play_entry_points_to_the_field_that_ends_it() {
    let subtitle = json!([{"text": "Hi", "duration": 2}]);
    let entry = json!([{"clip": {}, "duration": 2}]);
    for (pointer, list, alternatives) in
        [("/subtitles", subtitle, &[r#""until": 2"#][..]), ("/actors/0/play", entry, &["`until`", "`t`"])]
    {
        let diagnostics = diagnostics_of(try_load(&edited(pointer, list)));
        assert_eq!(codes(&diagnostics), ["unknown-field"]);
        let help = first_of(&diagnostics).help().unwrap();
        assert!(alternatives.iter().any(|field| help.contains(field)), "{pointer}: {help}");
        // A list of all the object's fields would name those too.
        assert!(!help.contains("belongs in"), "{pointer}: {help}");
        assert!(!help.contains("the fields here"), "{pointer}: {help}");
    }
}

/// The help for what a beat has under this key.
fn help_for_beat(beat: Value, key: &str) -> String {
    let scene = json!({"actors": [{"name": "ada", "model": "builtin:humanoid"}],
                       "markers": [{"name": "exit", "position": [1, 0, 1]}], "script": [beat]});
    let found = diagnostics_of(try_load(&scene));
    let pointer = format!("/script/0/{key}");
    let diagnostic = found.iter().find(|diagnostic| diagnostic.pointer() == Some(pointer.as_str()));
    diagnostic.unwrap_or_else(|| panic!("{key}: {found}")).help().unwrap().to_owned()
}

#[test]
fn other_words_for_a_beats_fields_lead_to_ours() {
    let rows = [
        (["duration", "length"], json!(2), "for"),
        (["actor", "character"], json!("ada"), "who"),
        (["walk", "goto"], json!("ada"), "go"),
        (["move to", "walkTo"], json!([1, 0, 1]), "go"),
        (["text", "line"], json!("Hello."), "say"),
    ];
    for (theirs, value, ours) in rows {
        for key in theirs {
            assert_eq!(help_for_beat(json!({key: value}), key), format!("did you mean `{ours}`?"));
        }
    }
    for key in ["action", "target"] {
        assert!(help_for_beat(json!({"action": "go", "target": "ada"}), key).contains(r#"{"go": "door"}"#));
    }
    assert_eq!(help_for_beat(json!({"say": "Hello.", "target": "ada"}), "target"), "did you mean `to`?");
}

#[test]
fn a_markers_name_without_its_sign_is_given_one() {
    assert_eq!(help_for_beat(json!({"go": "exit"}), "go"), "did you mean `@exit`?");
    assert_eq!(
        help_for_beat(json!({"look": "Exit + [0, 1, 0]"}), "look"),
        "did you mean `@exit + [0, 1, 0]`?"
    );
}
