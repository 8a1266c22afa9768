//! The solids that are made from a grid stay closed when their vertices are snapped.

use serde_json::json;

use crate::support::*;

const SIDE: usize = 24;

/// A Gang Garrison 2 map that is solid but for scattered cells in its top half, which cut all of it into strips.
fn ragged_wall() -> String {
    let is_solid = |cell: usize| cell / SIDE >= SIDE / 2 || !(cell * 7).is_multiple_of(11);
    let byte =
        |first: usize| (first..first + 6).fold(0, |bits, cell| bits << 1 | u8::from(is_solid(cell))) + 32;
    let mask = String::from_iter((0..SIDE * SIDE).step_by(6).map(byte).map(char::from));
    format!("{{ENTITIES}}\n[]\n{{END ENTITIES}}\n{{WALKMASK}}\n{SIDE}\n{SIDE}\n{mask}\n{{END WALKMASK}}")
}

#[test]
fn no_crack_shows_in_a_wall_of_many_rectangles() {
    let folder = Folder::holding("wall.txt", ragged_wall());
    // The camera sees only the solid half, and rolls so that no edge keeps to a row or a column.
    let key = |t: f64, roll: f64| json!({"t": t, "pos": [3.6, 1.8, 9], "look": [3.6, 1.8, 0], "roll": roll});
    let camera = json!({"ortho": 2.4, "size": [64, 64], "style": {"vertexSnap": true}, "keys": [key(0.0, 0.0), key(1.0, 80.0)]});
    let scene = folder.load(&json!({"set": "wall.txt", "camera": camera, "world": {"ambient": 1}})).unwrap();
    for t in (0..20).map(|frame| f64::from(frame) / 20.0) {
        let picture = scene.draw(t);
        let cracks = picture.rgba().chunks(4).filter(|pixel| pixel[..3] != [158, 148, 133]).count();
        assert_eq!(cracks, 0, "at {t}");
    }
}

#[test]
fn each_edge_of_a_solid_is_shared_by_a_face_that_runs_the_other_way() {
    let folder = Folder::holding("wall.txt", ragged_wall());
    folder.succeed("import wall.txt -o wall.json");
    let scene: serde_json::Value = serde_json::from_slice(&folder.read("wall.json")).unwrap();
    let model = &scene["models"]["walkmask"];
    let mut forward = Vec::new();
    let mut backward = Vec::new();
    for face in model["meshes"][0]["faces"].as_array().unwrap() {
        let corners = face.as_array().unwrap();
        let point = |corner: usize| {
            model["vertices"][corners[corner % corners.len()].as_u64().unwrap() as usize].to_string()
        };
        for corner in 0..corners.len() {
            forward.push((point(corner), point(corner + 1)));
            backward.push((point(corner + 1), point(corner)));
        }
    }
    forward.sort();
    backward.sort();
    assert!(forward.len() > 1000 && forward == backward);
}
