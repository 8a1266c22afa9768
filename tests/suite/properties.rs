//! What must hold for any input. The rasteriser's own properties are beside its oracle.

use proptest::prelude::*;
use proptest::sample::Index;
use rigreel::{Loader, Scene};
use serde_json::{Value, json};

use crate::support::*;

fn textured() -> Value {
    let skin = data_url(&png(2, &[[255, 0, 0, 255], [0, 9, 0, 0], [1, 2, 3, 255], [7; 4]]));
    let path = json!([{"t": 0, "pos": [0, 0, 0], "rotY": 5}, {"t": 1, "pos": [1, 0, 0]}]);
    let track = json!([{"t": 0.5, "pos": [0, 1, 0], "scale": 2}]);
    edit(
        base(),
        &[
            ("/actors/0/texture", json!(skin)),
            ("/actors/0/path", path),
            ("/actors/0/scale", json!([1, 1, 1])),
            ("/actors/0/animation/tracks/tip", track),
            ("/camera/near", json!(0.1)),
        ],
    )
}

/// Either the scene can be used, or the error says why not.
pub fn exercise(loaded: Result<Scene, rigreel::Error>) {
    match loaded {
        Ok(scene) => {
            assert_eq!(scene.draw(0.3).rgba().len(), 4 * 32 * 24);
            scene.pose(0.3).actors().for_each(|actor| drop((actor.bones(), actor.vertices())));
        }
        Err(error) => assert!(error.to_string().contains("error["), "{error}"),
    }
}

pub fn loader() -> Loader {
    Loader::new().size(32, 24).resolution(32, 24)
}

pub fn pointers(value: &Value, at: String, all: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(i, item)| pointers(item, format!("{at}/{i}"), all))
        }
        Value::Object(fields) => {
            fields.iter().for_each(|(key, item)| pointers(item, format!("{at}/{key}"), all))
        }
        _ => {}
    }
    all.push(at);
}

pub fn awkward_value() -> impl Strategy<Value = Value> + Clone {
    let numbers = [0.0, -1.0, 0.5, 3.0, 179.9999999, 1e-9, 1e-300, 1e9, -1e9, 1e300].map(Value::from);
    let others =
        json!([null, true, "", "tip", "hero", "a/b", "é", [], {}, [[]], [0, 0, 0], [1e9, -1e9, 1e9], [null]]);
    prop::sample::select([&numbers[..], others.as_array().unwrap()].concat())
}

#[test]
fn a_file_cut_short_anywhere_is_an_error() {
    let text = textured().to_string();
    for length in 0..text.len() {
        assert!(
            loader().load_text(&text[..length], "scene.json").unwrap_err().to_string().contains("scene.json")
        );
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn mutated_bytes_never_panic(edits in prop::collection::vec((any::<Index>(), any::<u8>(), 0..3), 1..4)) {
        let mut bytes = textured().to_string().into_bytes();
        for (index, byte, kind) in edits {
            let at = index.index(bytes.len());
            match kind {
                0 => bytes[at] = byte,
                1 => bytes.insert(at, b"{}[],:\"\\/*-.e09\n"[usize::from(byte) % 16]),
                _ => _ = bytes.remove(at),
            }
        }
        exercise(loader().load_text(&String::from_utf8_lossy(&bytes), "scene.json"));
    }

    #[test]
    fn mutated_values_never_panic(edits in prop::collection::vec((any::<Index>(), awkward_value()), 1..4)) {
        let mut scene = textured();
        for (index, value) in edits {
            let mut all = Vec::new();
            pointers(&scene, String::new(), &mut all);
            *scene.pointer_mut(index.get::<String>(&all)).unwrap() = value;
        }
        exercise(loader().load_text(&scene.to_string(), "scene.json"));
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_rest_pose_is_the_identity(
        heads in prop::collection::vec((prop::array::uniform3(-3.0..3.0f64), any::<Option<Index>>()), 1..12),
        vertices in prop::collection::vec((prop::array::uniform3(-3.0..3.0f64), any::<[Index; 5]>(), 0..6usize), 1..30),
    ) {
        // Parents come after their children in the list.
        let bones = heads.iter().enumerate().rev().map(|(i, (head, parent))| {
            json!({"name": i, "head": head, "parent": parent.filter(|_| i > 0).map(|parent| parent.index(i))})
        });
        let weights = vertices.iter().map(|(_, bones, count)| {
            Value::from_iter(bones[..*count].iter().zip(1..).map(|(bone, weight)| json!([bone.index(heads.len()), weight])))
        });
        let scene = load(&json!({"actors": [{
            "model": {"vertices": Value::from_iter(vertices.iter().map(|vertex| json!(vertex.0))), "faces": []},
            "skeleton": {"bones": Value::from_iter(bones), "weights": Value::from_iter(weights)},
        }]}));
        let actor = scene.pose(1.0).actors().next().unwrap();
        actor.vertices().into_iter().zip(&vertices).for_each(|(got, wanted)| assert_near(got, wanted.0));
        actor.bones().into_iter().rev().zip(&heads).for_each(|(got, wanted)| assert_near(got.1, wanted.0));
    }
}
