//! `rigreel expand`.

use rigreel::Scene;

use crate::support::*;

const SCENE: &str = r#"// A remark.
{"actors": [{"name": "a", "model": "builtin:humanoid", "sit": "chair", "voice": "babble", "library": "bob.json"},
            {"name": "b", "model": "builtin:humanoid", "position": [2, 0, 1], "clips": {"look": "bob.json"}, "play": [{"clip": "look", "add": true, "t": "hi.end"}]}],
 "props": [{"name": "chair", "model": "builtin:chair"}, {"model": "idle/floor.json"},
           {"name": "bob.json", "model": "builtin:cup", "position": [2, 0, 2]}],
 "camera": "camera.json",
 "subtitles": "words.srt",
 "script": [{"who": "a", "say": "Hello.", "to": "b", "name": "hi"}, {"who": "b", "take": "bob.json"}, {"give": "bob.json", "to": "a"}]}"#;

fn folder() -> Folder {
    let folder = Folder::empty();
    folder.write("film/scene.json", SCENE);
    folder.write("film/idle/floor.json", r#"{"parts": [{"plane": 9, "color": "green"}]}"#);
    folder.write("film/bob.json", r#"{"tracks": {"head": [{"rot": [0, 0, 0]}, {"t": 1, "rot": [9, 0, 0]}, {"t": 2, "rot": [0, 0, 0]}]}}"#);
    folder.write("film/words.srt", "1\n00:00:03,000 --> 00:00:04,000\nLater\n");
    folder.write(
        "film/camera.json",
        r#"{"keys": [{"frame": "a"}, {"t": "hi.end + 0.2", "cut": true, "pos": [0, 2, 6], "look": "b"}]}"#,
    );
    folder
}

#[test]
fn the_plain_scene_gives_the_same_frames_from_any_folder_and_keeps_its_remarks() {
    let folder = folder();
    let scripted = Scene::load(folder.path("film/scene.json")).unwrap();
    for output in ["film/plain.json", "new/deeper/plain.json"] {
        folder.succeed(&format!("expand film/scene.json -o {output}"));
        let text = std::fs::read_to_string(folder.path(output)).unwrap();
        assert!(text.starts_with("// A remark."));
        for gone in [r#""script""#, r#""frame""#, r#""sit":"#, r#""library""#, "hi.end"] {
            assert!(!text.contains(gone), "{gone}");
        }
        let plain = Scene::load(folder.path(output)).unwrap();
        assert_eq!((plain.duration(), plain.diagnostics().to_string()), (scripted.duration(), String::new()));
        for t in (0..12).map(|step| scripted.duration() * f64::from(step) / 12.0) {
            assert!(plain.draw(t) == scripted.draw(t), "{output} at {t} s");
        }
    }
}

#[test]
fn a_scene_is_not_written_over_itself_and_a_model_is_not_expanded() {
    let folder = folder();
    folder.run("expand film/scene.json -o film/scene.json").expect(1, "own files");
    folder.run("expand film/idle/floor.json -o plain.json").expect(2, "takes a scene file");
    assert_eq!(std::fs::read_to_string(folder.path("film/scene.json")).unwrap(), SCENE);
}
