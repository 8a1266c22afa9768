//! What must hold for any input. The rasteriser's own properties are beside its scalar reference.

use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};

use crate::support::mutation::*;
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

#[test]
fn a_file_cut_short_anywhere_is_an_error() {
    let text = textured().to_string();
    for length in 0..text.len() {
        let error = small_loader().load_text(&text[..length], "scene.json").unwrap_err();
        assert!(error.to_string().contains("scene.json"), "at {length}: {error}");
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
                _ => {
                    bytes.remove(at);
                }
            }
        }
        assert_usable_or_explained(small_loader().load_text(&String::from_utf8_lossy(&bytes), "scene.json"));
    }

    #[test]
    fn mutated_values_never_panic(edits in prop::collection::vec((any::<Index>(), edge_case_value()), 1..4)) {
        let mut scene = textured();
        for (index, value) in edits {
            replace_value(&mut scene, index, value);
        }
        assert_usable_or_explained(small_loader().load_text(&scene.to_string(), "scene.json"));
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
            let parent = if i > 0 { parent.map(|parent| parent.index(i)) } else { None };
            json!({"name": i, "head": head, "parent": parent})
        });
        let weights = vertices.iter().map(|(_, bones, count)| {
            Value::from_iter(bones[..*count].iter().zip(1..).map(|(bone, weight)| json!([bone.index(heads.len()), weight])))
        });
        let scene = load(&json!({"actors": [{
            "model": {"vertices": Value::from_iter(vertices.iter().map(|vertex| json!(vertex.0))), "faces": []},
            "skeleton": {"bones": Value::from_iter(bones), "weights": Value::from_iter(weights)},
        }]}));
        let actor = first_actor(&scene, 1.0);
        for (got, wanted) in actor.vertices().into_iter().zip(&vertices) {
            assert_near(got, wanted.0);
        }
        for (got, wanted) in actor.bones().into_iter().rev().zip(&heads) {
            assert_near(got.1, wanted.0);
        }
    }
}
