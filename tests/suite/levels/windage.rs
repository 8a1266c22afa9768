//! Windage levels.

use serde_json::{Value, json};

use crate::support::*;

const CUBE: &str = r#"{"parts": [{"box": 2, "at": [0, 1, 0]}]}"#;
/// Rises by 1 for each 10 along X.
const SLOPE: &str = "v -50 -5 50\nv 50 5 50\nv 50 5 -50\nv -50 -5 -50\nf 1 2 3 4\n";

fn level(placements: Value) -> Value {
    json!({"formatVersion": 1, "placements": placements})
}

#[test]
fn a_placement_is_turned_in_radians_and_a_missing_mesh_is_a_box() {
    let folder = Folder::holding("meshes/Wedge.obj", "v 1 0 0\nv 0 1 0\nv 0 0 0\nf 1 2 3\n");
    let placements = json!([{"mesh": "wedge", "position": [1, 2, 3], "yaw": std::f64::consts::FRAC_PI_2, "scale": 2}, {"mesh": "lost", "position": [0, 0, 0]}]);
    let scene = folder.load(&level(placements)).unwrap();
    let props: Vec<_> = scene.pose(0.0).props().map(|prop| prop.vertices()).collect();
    assert_near(props[0][0], [1.0, 2.0, 1.0]);
    assert_eq!(extent(&props[1]), [[-0.5, 0.0, -0.5], [0.5, 1.0, 0.5]]);
    assert_eq!(codes(scene.diagnostics()), ["missing-file"]);
    assert!(scene.diagnostics().to_string().contains("no mesh for `lost`"));

    folder.write("level.json", level(json!([{"mesh": "lost", "position": [0, 0, 0]}])).to_string());
    folder.write("kit/lost.json", CUBE);
    assert_eq!(
        codes(folder.load(&json!({"set": {"file": "level.json", "meshes": "kit"}})).unwrap().diagnostics()),
        [""; 0]
    );
}

#[test]
fn a_mesh_with_bones_is_placed_as_it_rests() {
    let folder = Folder::with(&edited("/actors/0/position", json!([3, 0, 0])));
    folder.succeed("export scene.json -o meshes/rigged.glb");
    let resting = folder.load(&json!({"props": [{"model": "meshes/rigged.glb"}]})).unwrap();
    let placed = folder.load(&level(json!([{"mesh": "rigged", "position": [0, 0, 0]}]))).unwrap();
    let [wanted, got] = [resting, placed].map(|scene| scene.pose(0.0).props().next().unwrap().vertices());
    assert_eq!(wanted.len(), got.len());
    assert!(wanted[0][0] > 1.9);
    for (wanted, got) in wanted.into_iter().zip(got) {
        assert_near(got, wanted);
    }
}

#[test]
fn the_three_anchors_on_a_slope() {
    let folder = Folder::holding("meshes/ground.obj", SLOPE);
    folder.write("meshes/cube.json", CUBE);
    let cube =
        |anchor: Value| json!({"mesh": "cube", "position": [20, 0.5, 0], "scale": 3, "anchor": anchor});
    let placements = json!([cube(json!("absolute")), cube(Value::Null), cube(json!("beddedFootprint")), {"mesh": "ground", "position": [0, 0, 0]}]);
    let markers = json!([{"kind": "spawn", "name": "start", "position": [10, 0, 0], "yaw": std::f64::consts::FRAC_PI_2, "values": {"pitch": 0}}]);
    let scene = folder.load(&edit(level(placements), &[("/markers", markers)])).unwrap();
    for (name, height) in [("cube", 0.5), ("cube-2", 2.5), ("cube-3", 2.2)] {
        assert_near(prop(&scene, 0.0, name), [20.0, height, 0.0]);
    }
    assert_near(marker(&scene, "start"), [10.0, 1.0, 0.0]);
    let eye = scene.pose(0.0).camera_position();
    let look = scene.pose(0.0).camera_look();
    assert!(look[0] < eye[0]);
    assert!((look[2] - eye[2]).abs() < 1e-9);
    assert!((eye[1] - 2.7).abs() < 1e-6);
}

/// The ground's red along a line from under the origin out to X = 8.
fn ground_brightness(level: Value) -> Vec<u8> {
    let camera = json!({"ortho": 16, "size": [16, 16], "keys": [{"pos": [0, 50, 0], "look": [0, 0, 0]}]});
    let picture = Folder::holding("level.json", level.to_string())
        .load(&json!({"set": "level.json", "camera": camera}))
        .unwrap()
        .draw(0.0);
    (8..16).map(|x| pixel(&picture, x, 7)[0]).collect()
}

#[test]
fn a_brighter_lamp_is_brighter_but_never_blown_out() {
    let night = json!({"zenith": [0.01, 0.01, 0.01], "horizon": [0.01, 0.01, 0.01], "sunPitch": -10});
    for sky in [Value::Null, night] {
        let brightness = |intensity: f64| {
            ground_brightness(
                json!({"formatVersion": 1, "sky": sky, "lights": [{"position": [0, 1.8, 0], "intensity": intensity, "range": 14}]}),
            )
        };
        let levels = [0.0, 6.0, 60.0, 6e6].map(brightness);
        assert!(levels[..3].windows(2).all(|pair| pair[0][0] < pair[1][0]), "{levels:?}");
        assert!(levels[2][0] <= levels[3][0], "{levels:?}");
        assert!(levels[3][0] < 200, "{levels:?}");
        assert!(levels[3][0] > levels[3][2], "{levels:?}");
        assert!(levels[0][0] < 130, "{levels:?}");
    }
}

#[test]
fn a_carried_cone_turns_with_its_owner() {
    let lamp = json!({"position": [0, 1, 0], "direction": [0, -1, 2], "outerAngle": 15, "intensity": 200, "range": 20});
    let carrier = |yaw: f64| {
        level(json!([{"mesh": "box", "position": [0, 0, 0], "scale": 2, "yaw": yaw, "light": lamp}]))
    };
    let away = ground_brightness(carrier(0.0));
    let along = ground_brightness(carrier(std::f64::consts::FRAC_PI_2));
    assert!(along[4] > away[4] + 5, "{away:?} {along:?}");
    assert_eq!(along[1], away[1], "{away:?} {along:?}");
}

#[test]
fn a_carried_sound_loops_and_is_quieter_from_afar() {
    if !has_ffmpeg() {
        return;
    }
    let folder = Folder::holding(
        "sounds/hum.wav",
        std::fs::read(repository("scenes/windage/sounds/crackle.wav")).unwrap(),
    );
    folder.write(
        "level.json",
        level(json!([{"mesh": "box", "position": [0, 0, 0], "sound": {"name": "hum"}}])).to_string(),
    );
    let loudness = |distance: f64| {
        let camera = json!({"size": [32, 32], "keys": [{"pos": [0, 0, distance], "look": [0, 0, 0]}]});
        folder.write(
            "scene.json",
            json!({"set": "level.json", "duration": 3, "fps": 2, "camera": camera}).to_string(),
        );
        folder.succeed("render scene.json --from 2 -o film.mp4");
        let samples = ffmpeg("-v error -i film.mp4 -ac 1 -f f32le -", &folder).unwrap();
        samples.as_chunks().0.iter().map(|&sample| f32::from_le_bytes(sample).abs()).sum::<f32>()
    };
    let near = loudness(2.0);
    let far = loudness(12.0);
    assert!((3.5..4.5).contains(&(near / far)), "{near} {far}");
}

#[test]
fn tags_set_things_moving() {
    let scene = load(&level(
        json!([{"mesh": "box", "position": [0, 0, 0], "tags": ["lift"]}, {"mesh": "step", "position": [0, 0, 0], "tags": ["slider"]}]),
    ));
    assert_near(prop(&scene, 84.5, "box"), [0.0, 0.9, 0.0]);
    assert_near(prop(&scene, 3.5, "step"), [2.5, 0.0, 0.0]);
}

#[test]
fn a_newer_version_is_refused_by_name_before_anything_else() {
    let found = diagnostics_of(try_load(&json!({"formatVersion": 2, "placements": 7})));
    assert_eq!(codes(&found), ["newer-format"], "{found}");
    assert!(found.to_string().contains("`formatVersion` 2"), "{found}");
    for (broken, words) in [
        (json!({"placements": []}), "has no `formatVersion`"),
        (level(json!([{"mesh": "a"}])), "`placements[0]` has no `position`"),
    ] {
        assert!(diagnostics_of(try_load(&broken)).to_string().contains(words), "{words}");
    }
}
