//! Moving, pasting and deleting keys.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::{FIRST, Fixture};
use crate::edit::NewValue;
use crate::edit::keys::{self, CopiedKey, KeyList, KeyTimes, ListKind, ListName};
use crate::scene::Scene;

const BOX: &str = r#""model": {"parts": [{"box": 1}]}"#;

fn with_path(keys: &str) -> String {
    format!(r#"{{"props": [{{{BOX}, "path": [{keys}]}}]}}"#)
}

fn list(scene: &Scene, fields: &[&str], kind: ListKind) -> KeyList {
    let owner = scene.objects[FIRST].provenance.place.clone().unwrap();
    KeyList::at(&fields.iter().fold(owner, |place, name| place.field(name).unwrap()), kind).unwrap()
}

impl Fixture {
    /// Gives the indices that the keys then have.
    fn retime(&mut self, fields: &[&str], kind: ListKind, moves: &[(usize, f64)]) -> Vec<usize> {
        self.edit(|transaction, scene| {
            let list = list(scene, fields, kind);
            let moves: Vec<_> = moves.iter().map(|&(index, t)| (list.key(index), t)).collect();
            Ok(keys::retime(transaction, &moves, KeyTimes::in_scene(scene))?
                .into_iter()
                .map(|key| key.index)
                .collect())
        })
    }

    fn delete(&mut self, fields: &[&str], kind: ListKind, indices: &[usize]) {
        self.edit(|transaction, scene| {
            let list = list(scene, fields, kind);
            keys::delete(transaction, &Vec::from_iter(indices.iter().map(|&index| list.key(index))))
        });
    }
}

#[test]
fn a_key_that_passes_another_changes_places_with_it_and_comments_stay() {
    let mut fixture = Fixture::of(with_path(
        "\n{\"pos\": [1.0, 0, 0]}, // first\n{\"t\": 1, \"pos\": [2, 0, 0]} /* last */",
    ));
    assert_eq!(fixture.retime(&["path"], ListKind::Path, &[(0, 2.0)]), [1]);
    assert_eq!(
        fixture.text(),
        with_path("\n{\"t\": 1, \"pos\": [2, 0, 0]}, // first\n{\"pos\": [1.0, 0, 0], \"t\": 2} /* last */")
    );
}

#[test]
fn a_comment_on_the_line_of_a_key_goes_with_it() {
    let mut fixture = Fixture::of(with_path("\n{\"t\": 0}, // contact\n{\"t\": 1}\n"));
    fixture.retime(&["path"], ListKind::Path, &[(0, 2.0)]);
    assert_eq!(fixture.text(), with_path("\n{\"t\": 1},\n{\"t\": 2} // contact\n"));
}

#[test]
fn the_comments_above_a_key_go_with_it() {
    let mut fixture =
        Fixture::of(with_path("\n  // down\n  // low\n  {\"t\": 0},\n  /*\n  // */\n  {\"t\": 1}\n"));
    fixture.retime(&["path"], ListKind::Path, &[(0, 2.0)]);
    assert_eq!(
        fixture.text(),
        with_path("\n  {\"t\": 1},\n  /*\n  // */\n  // down\n  // low\n  {\"t\": 2}\n")
    );
}

#[test]
fn a_key_is_pasted_into_the_cycle_that_plays_and_into_a_track_that_has_gone() {
    let motion = json!({"duration": 1, "tracks": {"chest": [{"t": 3, "rot": [0, 0, 0]}]}});
    let mut fixture = Fixture::of(
        json!({"actors": [{"name": "a", "model": "builtin:humanoid", "animation": motion}]}).to_string(),
    );
    let copy = |delay| CopiedKey {
        list: ListName::Bone("a".into(), "head".into()),
        source: r#"{"t": 9}"#.into(),
        delay,
    };
    fixture.edit(|transaction, scene| keys::paste(transaction, scene, 1.5, &[0.0, 0.5, 0.7].map(copy)));
    assert_eq!(fixture.value("/actors/0/animation/tracks/head"), json!([{"t": 0.2}, {"t": 0.5}, {"t": 1}]));
    // The motion was cut short of its last key on purpose.
    assert_eq!(fixture.value("/actors/0/animation/duration"), 1);
}

#[test]
fn a_key_replaces_only_the_values_that_it_has_of_one_that_it_lands_on() {
    let keys =
        r#"{"t": 0, "pos": [0, 0, 0]}, {"t": 1, "pos": [1, 0, 0], "rotY": 9}, {"t": 2, "pos": [2, 0, 0]}"#;
    let mut fixture = Fixture::of(with_path(keys));
    fixture.retime(&["path"], ListKind::Path, &[(2, 1.0)]);
    assert_eq!(
        fixture.value("/props/0/path"),
        json!([{"t": 0, "pos": [0, 0, 0]}, {"t": 1, "rotY": 9}, {"t": 1, "pos": [2, 0, 0]}])
    );
    assert_eq!(fixture.retime(&["path"], ListKind::Path, &[(2, 0.0)]), [0]);
    assert_eq!(fixture.value("/props/0/path"), json!([{"t": 0, "pos": [2, 0, 0]}, {"t": 1, "rotY": 9}]));
}

#[test]
fn a_time_from_a_beat_stays_so_and_an_entry_keeps_its_length_and_its_place() {
    let play = json!([{"t": "pause.end", "until": 3, "clip": "wave", "add": true}, {"t": 2, "clip": "idle", "add": true}]);
    let actor = json!({"name": "hero", "model": "builtin:humanoid", "play": play});
    let mut fixture =
        Fixture::of(json!({"actors": [actor], "script": [{"name": "pause", "wait": 1}]}).to_string());
    assert_eq!(fixture.retime(&["play"], ListKind::Entries, &[(0, 2.5)]), [0]);
    assert_eq!(
        fixture.value("/actors/0/play/0"),
        json!({"t": "pause.end + 1.5", "until": 4.5, "clip": "wave", "add": true})
    );
}

#[test]
fn a_motion_is_as_long_as_its_keys_have_been_scaled_to_and_keeps_a_track_that_is_mirrored() {
    let keys = json!([{"t": 0, "rot": [0, 0, 0]}, {"t": 1, "rot": [9, 0, 0]}]);
    let tracks = json!({"head": keys, "thigh_l": keys, "thigh_r": {"mirror": "thigh_l"}});
    let mut fixture = Fixture::of(
        json!({"actors": [{"model": "builtin:humanoid", "animation": {"duration": 1, "tracks": tracks}}]})
            .to_string(),
    );
    let [head, thigh] = ["head", "thigh_l"].map(|name| ["animation", "tracks", name]);
    for (track, t, duration) in [(head, 2.0, 2.0), (head, 0.5, 1.0), (thigh, 0.5, 0.5)] {
        fixture.retime(&track, ListKind::Track, &[(1, t)]);
        assert_eq!(fixture.scene().duration(), duration);
    }
    fixture.delete(&head, ListKind::Track, &[0, 1]);
    fixture.delete(&thigh, ListKind::Track, &[0, 1]);
    assert_eq!(
        fixture.value("/actors/0/animation/tracks"),
        json!({"thigh_l": [], "thigh_r": {"mirror": "thigh_l"}})
    );
    fixture.scene();
}

#[test]
fn keys_are_pasted_in_order_and_given_an_ease() {
    let mut fixture = Fixture::of(with_path(r#"{"pos": [1, 0, 0]}, {"t": 2, "pos": [2, 0, 0]}"#));
    fixture.edit(|transaction, scene| {
        let copy = CopiedKey {
            list: ListName::Path("prop1".into()),
            source: r#"{"pos": [1, 0, 0]}"#.into(),
            delay: 0.5,
        };
        let pasted = keys::paste(transaction, scene, 0.5, &[copy])?;
        keys::set_all(transaction, &pasted, "ease", &NewValue::Text("step".into()))
    });
    assert_eq!(
        fixture.text(),
        with_path(
            r#"{"pos": [1, 0, 0]}, {"pos": [1, 0, 0], "t": 1, "ease": "step"}, {"t": 2, "pos": [2, 0, 0]}"#
        )
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    /// Key `i` is at `i` seconds, with an X of `i`.
    #[test]
    fn any_keys_can_be_moved_and_then_deleted_in_any_layout(
        chosen in prop::collection::btree_set(0..8_usize, 1..8),
        shift in 0..6_usize,
        separator in prop::sample::select(vec![",", ", ", ",\n  ", ", // why\r\n", ",\n// why\n", " /* why */ ,"]),
    ) {
        let keys: Vec<_> = (0..8).map(|i| json!({"t": i, "pos": [i, 0, 0]}).to_string()).collect();
        let text = with_path(&keys.join(separator));
        let mut fixture = Fixture::of(&text);
        let moves: Vec<_> = chosen.iter().map(|&i| (i, (i + shift) as f64)).collect();
        let written = |fixture: &Fixture| {
            let scene = fixture.scene();
            let path = scene.objects[FIRST].provenance.field(&["path"]).unwrap();
            let keys = path.json().unwrap().items().map(|key| serde_json::from_str::<Value>(key.raw()).unwrap());
            Vec::from_iter(keys.map(|key| (key["t"].as_u64().unwrap() as usize, key["pos"][0].as_u64().unwrap() as usize)))
        };
        let is_left = |i: &usize| !chosen.contains(i) && !chosen.iter().any(|moved| moved + shift == *i);
        let left: Vec<_> = (0..8).filter(is_left).map(|i| (i, i)).collect();
        let mut wanted: Vec<_> = chosen.iter().map(|&i| (i + shift, i)).chain(left.clone()).collect();
        wanted.sort_unstable();

        let arrived = fixture.retime(&["path"], ListKind::Path, &moves);
        prop_assert_eq!(written(&fixture), wanted);
        if !left.is_empty() {
            fixture.delete(&["path"], ListKind::Path, &arrived);
            prop_assert_eq!(written(&fixture), left);
        }
        prop_assert_eq!(fixture.text().matches("why").count(), text.matches("why").count());
        while fixture.editor.undo() {}
        prop_assert_eq!(fixture.text(), text);
    }
}
