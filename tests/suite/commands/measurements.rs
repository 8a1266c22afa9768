//! The sizes and clip lengths that `check` gives.

use serde_json::{Value, json};

use crate::support::*;

fn brick() -> Value {
    let slide =
        json!({"ease": "linear", "tracks": {"root": [{"pos": [0, 0, 0]}, {"t": 2, "pos": [3, 0, 4]}]}});
    let bones =
        json!([{"name": "root", "head": [0, 0, 0]}, {"name": "top", "parent": "root", "head": [0, 1, 0]}]);
    json!({
        "model": {"parts": [{"box": [2, 1, 4]}]}, "skeleton": {"bones": bones}, "animation": "tip",
        "clips": {"tip": {"duration": 0.5, "tracks": {"root": [{"rot": [0, 0, 45]}]}}, "slide": slide, "filed": "nod.json", "lost": "lost.json"},
        "height": 2, "position": [10, 0, 0], "rotation": [0, 90, 0],
    })
}

#[test]
fn bounds_are_at_rest_and_as_placed_and_clips_have_their_length_and_travel() {
    let folder =
        Folder::with(&json!({"actors": [brick(), brick()], "props": [{"model": {"parts": [{"box": 1}]}}]}));
    folder.write("nod.json", r#"{"duration": 3, "tracks": {"top": [{"rot": [9, 0, 0]}]}}"#);
    let report = folder.succeed("check scene.json --json --strict --no-watch").json();
    assert_eq!(report["diagnostics"], json!([]), "a clip that is not played is not checked");
    for actor in report["summary"]["actors"].as_array().unwrap() {
        assert_eq!(actor["bounds"], json!({"min": [6.0, 0.0, -2.0], "max": [14.0, 2.0, 2.0]}));
        assert_eq!(actor["clips"], json!(["tip", "slide", "filed", "lost"]));
        let details = json!([{"name": "tip", "duration": 0.5, "travel": 0.0}, {"name": "slide", "duration": 2.0, "travel": 10.0}, {"name": "filed", "duration": 3.0, "travel": 0.0}]);
        assert_eq!(actor["clipDetails"], details);
    }
    assert_eq!(report["summary"]["props"][0]["bounds"]["max"], json!([0.5, 0.5, 0.5]));
    assert_eq!(report["summary"]["files"], json!(["scene.json"]));

    let text = String::from_utf8(folder.succeed("check scene.json --no-watch").stdout).unwrap();
    assert!(text.contains("bounds: [6, 0, -2] to [14, 2, 2], 8 x 2 x 4 m"), "{text}");
    assert!(text.contains("clip lengths: tip 0.5 s, slide 2 s over 10 m, filed 3 s"), "{text}");
}

#[test]
fn a_plain_load_measures_the_clips_that_play() {
    let scene = load(&json!({"actors": [brick()]}));
    assert_eq!(first_actor(&scene, 0.0).clip_details(), [("tip", 0.5, 0.0)]);
}
