//! The frozen scenes, which use every field, with a few values changed.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::Value;

use crate::support::frozen::*;
use crate::support::mutation::*;
use crate::support::*;

/// Most keep the value's type, since a scene with a value of the wrong type never reaches the renderer.
#[derive(Clone, Debug)]
enum Mutation {
    /// Takes a field out of its object, or an item out of its list.
    Delete(Index),
    /// Gives one of the scene's numbers this value.
    SetNumber(Index, f64),
    /// Replaces a value with another of its type from the same scene. This crosses names, times and whole objects.
    Copy {
        to: Index,
        from: Index,
    },
    Replace(Index, Value),
}

impl Mutation {
    fn apply(self, scene: &mut Value) {
        let mut all = pointers(scene);
        // The last pointer is the scene itself, which stays.
        all.pop();
        match self {
            Self::Delete(which) => {
                let (parent, key) = which.get(&all).rsplit_once('/').unwrap();
                match scene.pointer_mut(parent).unwrap() {
                    Value::Array(items) => drop(items.remove(key.parse().unwrap())),
                    object => drop(object.as_object_mut().unwrap().shift_remove(key)),
                }
            }
            Self::SetNumber(which, number) => {
                all.retain(|pointer| scene.pointer(pointer).unwrap().is_number());
                *scene.pointer_mut(which.get::<String>(&all)).unwrap() = number.into();
            }
            Self::Copy { to, from } => {
                let target = to.get(&all).clone();
                let type_at = |pointer: &str| std::mem::discriminant(scene.pointer(pointer).unwrap());
                all.retain(|pointer| type_at(pointer) == type_at(&target));
                let value = scene.pointer(from.get::<String>(&all)).unwrap().clone();
                *scene.pointer_mut(&target).unwrap() = value;
            }
            Self::Replace(which, value) => *scene.pointer_mut(which.get::<String>(&all)).unwrap() = value,
        }
    }
}

fn mutation() -> impl Strategy<Value = Mutation> {
    prop_oneof![
        1 => any::<Index>().prop_map(Mutation::Delete),
        4 => (any::<Index>(), select(&EDGE_CASE_NUMBERS[..]))
            .prop_map(|(which, number)| Mutation::SetNumber(which, number)),
        3 => any::<[Index; 2]>().prop_map(|[to, from]| Mutation::Copy { to, from }),
        1 => (any::<Index>(), edge_case_value()).prop_map(|(which, value)| Mutation::Replace(which, value)),
    ]
}

#[test]
fn a_mutated_scene_is_drawn_reviewed_and_exported_or_says_why_not() {
    const CASES: u32 = 300;
    let folder = Folder::empty();
    let loader = small_loader().root(repository("tests/formats"));
    let names = select([NO_DEFAULTS, &WITH_DEFAULTS[..1]].concat());
    let loaded_count = Cell::new(0);
    // Each step of shrinking runs a whole case.
    let config = ProptestConfig { max_shrink_iters: 40, ..seeded(CASES) };
    proptest!(config, |(name in names, mutations in prop::collection::vec(mutation(), 1..4))| {
        let mut json = frozen_json(name);
        for mutation in mutations {
            mutation.apply(&mut json);
        }
        let loaded = loader.load_text(&json.to_string(), frozen_path(name));
        if let Ok(scene) = &loaded {
            loaded_count.set(loaded_count.get() + 1);
            prop_assert!(!scene.review().shots().is_empty());
            scene.export(folder.path("film.glb")).unwrap();
            prop_assert!(folder.read("film.glb").starts_with(b"glTF"));
        }
        assert_usable_or_explained(loaded);
    });
    assert!(loaded_count.get() > CASES / 4, "only {} mutated scenes loaded", loaded_count.get());
}
