//! Arranging actors, props and lights, with undo and saving.

use std::{fs, iter};

use glam::DVec3;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Fixture;
use crate::base::error::{Error, Result};
use crate::edit::light::LightEdit;
use crate::edit::{Change, Editor, Item, NewValue};
use crate::scene::{Light, Scene};

const SCENE: &str = r##"// A yard.
{
  "x-mine": {"kept": [1.0, 2.50]},
  "markers": [{"name": "gate", "position": [5, 0, 5], "rotY": 90}],
  "actors": [
    {
      "name": "héro", /* the lead */
      "model": "builtin:humanoid",
      "path": [{"pos": "@gate"}, {"t": 2, "pos": [1.0, 0, 2e0]},] // a stroll
    }
  ],
  "props": [
    {"model": {"parts": [{"box": 1}]}, "position": [ 1.50, 0, -3 ], "scale": 2}, // a crate
    {"name": "post", "model": {"parts": [{"box": 1}]}, "rotation": null}
  ]
}
"##;

const LEVEL: &str = r#"{
  "formatVersion" : 1,
  "custom" : "kept",
  "placements" : [
    {
      "light" : { "intensity" : 60, "position" : [ 0, 1.0, 0 ] },
      "mesh" : "brazier",
      "position" : [ -4.0, 0.25, -10 ],
      "scale" : 2.0,
      "tags" : [ "solid" ]
    }
  ]
}
"#;

const EAST: Change = Change::Move(DVec3::X);
const WEST: Change = Change::Move(DVec3::NEG_X);

fn turn(by: f64) -> Change {
    Change::Turn { by, from: 0.0 }
}

impl Editor {
    /// Changes the selected item, and says whether its file is now any different.
    fn apply(&mut self, change: Change) -> Result<bool> {
        let item = self.selection.clone().ok_or_else(|| Error::failed("nothing is selected"))?;
        self.edit(|transaction| transaction.apply(&item, change))?;
        Ok(self.has_fresh_step())
    }
}

impl Fixture {
    /// With the object of this index selected.
    fn new(contents: impl AsRef<[u8]>, object: usize) -> Self {
        let mut fixture = Self::of(contents);
        fixture.editor.selection = Some(Item::of_object(&fixture.scene(), object.into()).unwrap());
        fixture
    }

    /// With the first light selected.
    fn with_light(contents: &str) -> Self {
        let mut fixture = Self::new(contents, 0);
        fixture.editor.selection = Some(Item::of_light(&fixture.scene(), 0).unwrap());
        fixture
    }

    /// Gives the text afterwards. Each change must alter it.
    #[track_caller]
    fn apply(&mut self, changes: &[Change]) -> &str {
        for &change in changes {
            assert!(self.editor.apply(change).unwrap(), "{change:?}");
        }
        self.text()
    }

    /// In world space, to four decimal places.
    fn light_positions(&self) -> Vec<[f64; 3]> {
        let scene = self.scene();
        let frame = scene.frame(0.0);
        let position = |light: &Light| {
            let holder_to_world = frame.light_parent_to_world(light).unwrap_or_default();
            let position = holder_to_world.transform_point3(light.position.sample(0.0));
            position.to_array().map(|value| (value * 1e4).round() / 1e4)
        };
        scene.lights.iter().map(position).collect()
    }
}

#[test]
fn only_the_values_that_change_are_rewritten() {
    assert_eq!(
        Fixture::new(SCENE, 1).apply(&[EAST, Change::Scale(1.25)]),
        SCENE.replace("1.50, 0", "2.5, 0").replace(r#""scale": 2}"#, r#""scale": 2.5}"#)
    );
    assert_eq!(
        Fixture::new(SCENE, 0).apply(&[EAST]),
        SCENE.replace("@gate", "@gate + [1, 0, 0]").replace("[1.0, 0, 2e0]", "[2, 0, 2e0]")
    );
    assert_eq!(Fixture::new(SCENE, 2).apply(&[turn(15.0)]), SCENE.replace("null", "[0, 15, 0]"));
    assert_eq!(
        Fixture::new(SCENE, 0).apply(&[Change::Scale(2.0)]),
        SCENE.replace(",] // a stroll", ",], // a stroll\n      \"scale\": 2")
    );
    assert_eq!(
        Fixture::new(LEVEL, 0).apply(&[turn(90.0)]),
        LEVEL.replace("\"solid\" ]", "\"solid\" ],\n      \"yaw\" : 1.5707963")
    );
}

#[test]
fn a_light_is_edited_in_the_fields_of_its_own_format() {
    let changes = [turn(90.0), EAST, Change::Scale(2.0)];
    let scene =
        |light| format!(r#"{{"props": [{{"model": {{"parts": [{{"box": 1}}]}}}}], "lights": [{light}]}}"#);
    assert_eq!(
        Fixture::with_light(&scene(r#"{"pos": [1, 2, 3], "look": [1, 1, 5]}"#)).apply(&changes),
        scene(r#"{"pos": [2, 2, 3], "look": [4, 1, 3], "range": 20}"#)
    );

    let level = |light| LEVEL.replace(r#""custom" : "kept""#, &format!(r#""lights": [{light}]"#));
    assert_eq!(
        Fixture::with_light(&level(r#"{"position": [1, 2, 3], "direction": [1, -1, 2]}"#)).apply(&changes),
        level(r#"{"position": [2, 2, 3], "direction": [2, -1, -1], "range": 16}"#)
    );
}

#[test]
fn an_edit_and_its_opposite_leave_nothing_to_save() {
    for (contents, object) in [(SCENE, 0), (SCENE, 1), (SCENE, 2), (LEVEL, 0)] {
        let mut fixture = Fixture::new(contents, object);
        assert_eq!(fixture.apply(&[EAST, Change::Scale(1.25), WEST, Change::Scale(0.8)]), contents);
        assert!(!fixture.editor.is_dirty());
        assert!(fixture.editor.undo());
        assert!(fixture.editor.is_dirty());
    }
    assert_eq!(Fixture::new(LEVEL, 0).apply(&[turn(15.0); 24]), LEVEL);
    assert_eq!(Fixture::new(LEVEL, 0).apply(&[Change::Duplicate, Change::Delete]), LEVEL);
    assert_eq!(Fixture::new(SCENE, 2).apply(&[Change::ToggleLamp; 2]), SCENE);
}

#[test]
fn an_edit_that_changes_nothing_records_nothing() {
    let mut level = Fixture::new(LEVEL, 0);
    assert!(level.apply(&[Change::Scale(1000.0)]).contains(r#""scale" : 100,"#));
    for change in [Change::Move(DVec3::ZERO), Change::Scale(2.0), turn(0.0)] {
        assert!(!level.editor.apply(change).unwrap());
    }
    assert!(level.editor.undo());
    assert!(!level.editor.undo());
    assert!(!level.editor.apply(Change::Scale(1.0)).unwrap());
    assert!(level.editor.redo());
}

#[test]
fn an_edit_that_fails_records_nothing() {
    let mut scene = Fixture::new(SCENE, 1);
    let item = scene.editor.selection.clone().unwrap();
    let outcome: Result<()> = scene.editor.edit(|transaction| {
        transaction.apply(&item, EAST)?;
        Err(Error::failed("the second part fails"))
    });
    assert!(outcome.is_err());
    assert_eq!(scene.text(), SCENE);
    assert!(!scene.editor.undo());
}

#[test]
fn undo_goes_500_deep_and_dirty_means_unlike_the_saved_file() {
    let mut level = Fixture::new(LEVEL, 0);
    level.apply(&[EAST; 506]);
    level.editor.save().unwrap();
    assert!(!level.editor.is_dirty());

    assert_eq!(iter::repeat_with(|| level.editor.undo()).take_while(|&has_undone| has_undone).count(), 500);
    assert!(level.editor.is_dirty());
    assert!(level.text().contains("[ 2, 0.25"));
    assert_eq!(iter::repeat_with(|| level.editor.redo()).take_while(|&has_redone| has_redone).count(), 500);
    assert!(!level.editor.is_dirty());

    level.editor.undo();
    level.apply(&[WEST]);
    assert!(!level.editor.redo());
}

#[test]
fn a_drag_is_one_step() {
    let mut level = Fixture::new(LEVEL, 0);
    for metres in 0..5 {
        level.editor.take_back();
        level.editor.apply(Change::Move(DVec3::X * f64::from(metres))).unwrap();
    }
    assert!(level.text().contains("[ 0, 0.25"));
    assert!(level.editor.undo());
    assert!(!level.editor.is_dirty());
    assert!(!level.editor.undo());
}

#[test]
fn an_edit_that_is_taken_back_leaves_what_could_be_redone() {
    let mut level = Fixture::new(LEVEL, 0);
    let moved = level.apply(&[EAST]).to_owned();
    level.editor.undo();
    level.apply(&[WEST]);
    level.editor.take_back();
    assert!(level.editor.redo());
    assert_eq!(level.text(), moved);
}

#[test]
fn a_lamp_travels_with_its_placement() {
    let mut level = Fixture::new(LEVEL, 0);
    level.edit(|transaction, scene| {
        let lamp = LightEdit::new(scene, 0, 0.0);
        lamp.move_by(transaction, DVec3::Y * 0.25)?;
        lamp.set(transaction, "intensity", NewValue::Number(2.0 * lamp.intensity()))
    });
    level.apply(&[EAST, Change::Duplicate]);
    assert_eq!(level.light_positions(), [[-3.0, 2.75, -10.0], [-2.5, 2.75, -9.5]]);
    assert_eq!(level.text().matches(r#""intensity" : 120, "position" : [ 0, 1.25, 0 ]"#).count(), 2);
}

#[test]
fn a_lamp_travels_with_its_prop() {
    let mut scene = Fixture::new(SCENE, 1);
    scene.apply(&[Change::ToggleLamp, Change::Duplicate, EAST]);
    assert_eq!(scene.light_positions(), [[1.5, 2.0, -3.0], [3.0, 2.0, -2.5]]);
    let copy = scene.editor.selection.as_ref().unwrap();
    assert_eq!(copy.name, "prop1-2");
    assert_eq!(copy.object_in(&scene.scene()), Some(3.into()));

    scene.apply(&[Change::Delete]);
    assert_eq!(scene.light_positions().len(), 1);
    assert_eq!(scene.editor.selection, None);

    scene.editor.selection = Item::of_light(&scene.scene(), 0);
    scene.apply(&[Change::Move(DVec3::Z), Change::Scale(2.0)]);
    assert_eq!(scene.light_positions(), [[1.5, 2.0, -1.0]]);
    assert!(scene.text().contains(r#""range": 16"#));
}

#[test]
fn adding_brings_all_that_the_first_of_that_mesh_has() {
    let mut level = Fixture::new(LEVEL, 0);
    let mut scene = Fixture::new(SCENE, 0);
    for Fixture { editor, path, .. } in [&mut level, &mut scene] {
        for new_item in editor.new_items(path) {
            editor.edit(|transaction| transaction.add(path, &new_item, DVec3::new(7.0, 0.0, 8.0))).unwrap();
        }
    }
    assert_eq!(level.light_positions(), [[7.0, 2.0, 8.0], [-4.0, 2.25, -10.0], [7.0, 2.25, 8.0]]);
    assert_eq!(
        Vec::from_iter(scene.scene().objects.iter().map(|object| &object.name)),
        ["héro", "figure", "prop1", "post", "box"]
    );
}

#[test]
fn deleting_keeps_the_comments_beside_it() {
    let line = r#"{"model": {"parts": [{"box": 1}]}, "position": [ 1.50, 0, -3 ], "scale": 2},"#;
    assert_eq!(Fixture::new(SCENE, 1).apply(&[Change::Delete]), SCENE.replace(line, ""));
}

#[test]
fn a_save_keeps_the_encoding_and_the_line_endings() {
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{feff}{text}").replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| text.replace('\n', "\r").chars().map(|c| c as u8).collect(),
        |text| format!("Here it is:\n```json\n{text}```\n").into(),
    ];
    let changes = [Change::Scale(2.0), Change::Duplicate];
    let wanted = Fixture::new(SCENE, 0).apply(&changes).to_owned();
    for encode in encodings {
        let mut scene = Fixture::new(encode(SCENE), 0);
        scene.apply(&changes);
        scene.editor.save().unwrap();
        assert!(fs::read(&scene.path).unwrap() == encode(&wanted), "{:?}", scene.text());
        assert_eq!(scene.path.with_file_name("").read_dir().unwrap().count(), 1);
    }
}

#[test]
fn a_file_that_changed_on_disk_is_not_overwritten_unasked() {
    let mut level = Fixture::new(LEVEL, 0);
    let theirs = LEVEL.replace("kept", "theirs");
    level.apply(&[EAST]);
    fs::write(&level.path, &theirs).unwrap();
    level.editor.close_outdated_files();
    assert!(level.editor.save().unwrap_err().to_string().contains("changed on disk"));
    assert!(level.editor.is_dirty());
    assert_eq!(fs::read_to_string(&level.path).unwrap(), theirs);
    level.editor.overwrite().unwrap();
    assert_eq!(fs::read_to_string(&level.path).unwrap(), level.text());

    // With nothing unsaved, the editor takes the new file, and its history no longer applies.
    fs::write(&level.path, &theirs).unwrap();
    level.editor.close_outdated_files();
    assert!(!level.editor.undo());
    assert_eq!(level.editor.selection, None);
}

fn all_items(scene: &Scene) -> Vec<Item> {
    let objects = scene.objects.keys().filter_map(|object| Item::of_object(scene, object));
    let lights = (0..scene.lights.len()).filter_map(|light| Item::of_light(scene, light));
    objects.chain(lights).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn any_edits_leave_a_scene_that_loads_and_can_all_be_undone(
        is_level: bool,
        picks in prop::collection::vec((0..9_usize, 0..6_usize), 1..12),
    ) {
        let contents = if is_level {
            LEVEL.to_owned()
        } else {
            SCENE.replace(r#""builtin:humanoid""#, r#"{"parts": [{"box": 1}]}"#)
        };
        let changes = [
            EAST,
            turn(15.0),
            Change::Scale(0.8),
            Change::Duplicate,
            Change::Delete,
            Change::ToggleLamp,
        ];
        let mut fixture = Fixture::new(&contents, 0);
        for (item, change) in picks {
            let items = all_items(&fixture.scene());
            fixture.editor.selection = items.get(item % items.len().max(1)).cloned();
            // Some changes do not suit some items, and are refused.
            _ = fixture.editor.apply(changes[change]);
        }
        fixture.scene();
        prop_assert!(fixture.text().contains("kept"));
        while fixture.editor.undo() {}
        prop_assert_eq!(fixture.text(), contents);
    }
}
