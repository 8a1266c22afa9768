//! Editing, with no window.

use proptest::prelude::*;
use tempfile::TempDir;

use super::*;
use crate::compile::Loader;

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

struct Desk {
    editor: Editor,
    path: PathBuf,
    _folder: TempDir,
}

impl Desk {
    /// With this object chosen.
    fn new(contents: impl AsRef<[u8]>, object: usize) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut desk =
            Self { editor: Editor::default(), path: folder.path().join("file.json"), _folder: folder };
        std::fs::write(&desk.path, contents).unwrap();
        desk.editor.chosen = Some(Item::of_object(&desk.scene(), object).unwrap());
        desk
    }

    fn scene(&self) -> Scene {
        Loader::new()
            .drafts(self.editor.unsaved())
            .load([&self.path])
            .unwrap_or_else(|error| panic!("{error}\n{}", self.text()))
    }

    fn text(&self) -> &str {
        self.editor.drafts.first().map_or("", |draft| &draft.text)
    }

    #[track_caller]
    fn apply(&mut self, changes: &[Change]) -> &str {
        changes.iter().for_each(|&change| assert!(self.editor.apply(change).unwrap(), "{change:?}"));
        self.text()
    }

    fn lamps(&self) -> Vec<[f64; 3]> {
        let scene = self.scene();
        let place = |light: &crate::scene::Light| {
            light
                .holder
                .map(|holder| scene.troupe().frame(holder, 0.0))
                .unwrap_or_default()
                .transform_point3(light.position.sample(0.0))
        };
        scene
            .lights
            .iter()
            .map(|light| place(light).to_array().map(|value| (value * 1e4).round() / 1e4))
            .collect()
    }
}

const EAST: Change = Change::Move(DVec3::X);
const WEST: Change = Change::Move(DVec3::NEG_X);

fn turn(by: f64) -> Change {
    Change::Turn { by, from: 0.0 }
}

#[test]
fn only_the_values_that_change_are_rewritten() {
    assert_eq!(
        Desk::new(SCENE, 1).apply(&[EAST, Change::Scale(1.25)]),
        SCENE.replace("1.50, 0", "2.5, 0").replace(r#""scale": 2}"#, r#""scale": 2.5}"#)
    );
    assert_eq!(
        Desk::new(SCENE, 0).apply(&[EAST]),
        SCENE.replace("@gate", "@gate + [1, 0, 0]").replace("[1.0, 0, 2e0]", "[2, 0, 2e0]")
    );
    assert_eq!(Desk::new(SCENE, 2).apply(&[turn(15.0)]), SCENE.replace("null", "[0, 15, 0]"));
    assert_eq!(
        Desk::new(SCENE, 0).apply(&[Change::Scale(2.0)]),
        SCENE.replace(",] // a stroll", ",], // a stroll\n      \"scale\": 2")
    );
    assert_eq!(
        Desk::new(LEVEL, 0).apply(&[turn(90.0)]),
        LEVEL.replace("\"solid\" ]", "\"solid\" ],\n      \"yaw\" : 1.5707963")
    );
}

#[test]
fn an_edit_and_its_opposite_leave_nothing_to_save() {
    for (contents, object) in [(SCENE, 0), (SCENE, 1), (SCENE, 2), (LEVEL, 0)] {
        let mut desk = Desk::new(contents, object);
        assert_eq!(desk.apply(&[EAST, Change::Scale(1.25), WEST, Change::Scale(0.8)]), contents);
        assert!(!desk.editor.is_dirty() && desk.editor.undo() && desk.editor.is_dirty());
    }
    assert_eq!(Desk::new(LEVEL, 0).apply(&[turn(15.0); 24]), LEVEL);
    assert_eq!(Desk::new(LEVEL, 0).apply(&[Change::Duplicate, Change::Delete]), LEVEL);
    assert_eq!(Desk::new(SCENE, 2).apply(&[Change::ToggleLamp; 2]), SCENE);
}

#[test]
fn an_edit_that_changes_nothing_records_nothing() {
    let mut desk = Desk::new(LEVEL, 0);
    desk.apply(&[Change::Scale(1000.0)]);
    assert!(desk.text().contains(r#""scale" : 100,"#));
    for change in [Change::Move(DVec3::ZERO), Change::Scale(2.0), turn(0.0)] {
        assert!(!desk.editor.apply(change).unwrap());
    }
    assert!(desk.editor.undo() && !desk.editor.undo());
    assert!(!desk.editor.apply(Change::Scale(1.0)).unwrap() && desk.editor.redo());
    let mut bare = Desk::new(SCENE, 1);
    assert!(
        bare.editor.apply(Change::Brighten(2.0)).unwrap_err().to_string().contains("has no lamp")
            && !bare.editor.undo()
    );
}

#[test]
fn undo_goes_64_deep_and_dirty_means_unlike_the_saved_file() {
    let mut desk = Desk::new(LEVEL, 0);
    desk.apply(&[EAST; 70]);
    desk.editor.save(false).unwrap();
    assert!(!desk.editor.is_dirty());
    assert_eq!(std::iter::repeat_with(|| desk.editor.undo()).take_while(|&undid| undid).count(), 64);
    assert!(desk.editor.is_dirty() && desk.text().contains("[ 2, 0.25"));
    assert_eq!(std::iter::repeat_with(|| desk.editor.redo()).take_while(|&redid| redid).count(), 64);
    assert!(!desk.editor.is_dirty());
    desk.editor.undo();
    desk.apply(&[WEST]);
    assert!(!desk.editor.redo());
}

#[test]
fn a_drag_is_one_step() {
    let mut desk = Desk::new(LEVEL, 0);
    (0..5).for_each(|step| desk.editor.drag(DVec3::X * f64::from(step), step == 0).unwrap());
    assert!(
        desk.text().contains("[ 0, 0.25")
            && desk.editor.undo()
            && !desk.editor.is_dirty()
            && !desk.editor.undo()
    );
}

#[test]
fn a_lamp_travels_with_its_owner() {
    let mut level = Desk::new(LEVEL, 0);
    level.apply(&[EAST, Change::RaiseLamp(0.5), Change::Brighten(2.0), Change::Duplicate]);
    assert_eq!(level.lamps(), [[-3.0, 2.75, -10.0], [-2.5, 2.75, -9.5]]);
    assert_eq!(level.text().matches(r#""intensity" : 120, "position" : [ 0, 1.25, 0 ]"#).count(), 2);

    let mut scene = Desk::new(SCENE, 1);
    scene.apply(&[Change::ToggleLamp, Change::RaiseLamp(0.5), Change::Duplicate, EAST]);
    assert_eq!(scene.lamps(), [[1.5, 2.5, -3.0], [3.0, 2.5, -2.5]]);
    assert_eq!(
        scene.editor.chosen.as_ref().map(|item| (&*item.name, item.object_in(&scene.scene()))),
        Some(("prop1-2", Some(3)))
    );
    scene.apply(&[Change::Delete]);
    assert_eq!((scene.lamps().len(), &scene.editor.chosen), (1, &None));
    scene.editor.chosen = Item::of_light(&scene.scene(), 0);
    scene.apply(&[Change::Move(DVec3::Z), Change::Scale(2.0)]);
    assert!(scene.lamps() == [[1.5, 2.5, -1.0]] && scene.text().contains(r#""range": 16"#));
}

#[test]
fn adding_brings_all_that_the_first_of_that_mesh_has() {
    let (mut level, mut scene) = (Desk::new(LEVEL, 0), Desk::new(SCENE, 0));
    for desk in [&mut level, &mut scene] {
        for novelty in desk.editor.novelties(&desk.path) {
            assert!(desk.editor.add(&desk.path, &novelty, DVec3::new(7.0, 0.0, 8.0)).unwrap());
        }
    }
    assert_eq!(level.lamps(), [[7.0, 2.0, 8.0], [-4.0, 2.25, -10.0], [7.0, 2.25, 8.0]]);
    assert_eq!(
        Vec::from_iter(scene.scene().objects.iter().map(|own| &own.name)),
        ["héro", "figure", "prop1", "post", "box"]
    );
}

#[test]
fn deleting_keeps_the_comments_beside_it() {
    let line = r#"{"model": {"parts": [{"box": 1}]}, "position": [ 1.50, 0, -3 ], "scale": 2},"#;
    assert_eq!(Desk::new(SCENE, 1).apply(&[Change::Delete]), SCENE.replace(line, ""));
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
    let wanted = Desk::new(SCENE, 0).apply(&changes).to_owned();
    for encode in encodings {
        let mut desk = Desk::new(encode(SCENE), 0);
        desk.apply(&changes);
        desk.editor.save(false).unwrap();
        assert!(std::fs::read(&desk.path).unwrap() == encode(&wanted), "{:?}", desk.text());
        assert_eq!(desk.path.with_file_name("").read_dir().unwrap().count(), 1);
    }
}

#[test]
fn a_file_that_changed_on_disk_is_not_overwritten_unasked() {
    let (mut desk, theirs) = (Desk::new(LEVEL, 0), LEVEL.replace("kept", "theirs"));
    desk.apply(&[EAST]);
    std::fs::write(&desk.path, &theirs).unwrap();
    desk.editor.follow_disk();
    assert!(desk.editor.save(false).unwrap_err().to_string().contains("changed on disk"));
    assert!(desk.editor.is_dirty() && std::fs::read_to_string(&desk.path).unwrap() == theirs);
    desk.editor.save(true).unwrap();
    assert_eq!(std::fs::read_to_string(&desk.path).unwrap(), desk.text());

    // With nothing unsaved, the editor takes the new file, and its history no longer applies.
    std::fs::write(&desk.path, &theirs).unwrap();
    desk.editor.follow_disk();
    assert!(!desk.editor.undo() && desk.editor.chosen.is_none());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_edits_leave_a_scene_that_loads_and_can_all_be_undone(is_level: bool, picks in prop::collection::vec((0..9_usize, 0..8_usize), 1..12)) {
        let contents = if is_level { LEVEL.to_owned() } else { SCENE.replace(r#""builtin:humanoid""#, r#"{"parts": [{"box": 1}]}"#) };
        let changes = [EAST, turn(15.0), Change::Scale(0.8), Change::Duplicate, Change::Delete, Change::ToggleLamp, Change::RaiseLamp(0.1), Change::Brighten(1.26)];
        let mut desk = Desk::new(&contents, 0);
        for (which, change) in picks {
            let scene = desk.scene();
            let objects = (0..scene.objects.len()).filter_map(|object| Item::of_object(&scene, object));
            let items: Vec<_> = objects.chain((0..scene.lights.len()).filter_map(|light| Item::of_light(&scene, light))).collect();
            desk.editor.chosen = items.get(which % items.len().max(1)).cloned();
            _ = desk.editor.apply(changes[change]);
        }
        desk.scene();
        prop_assert!(desk.text().contains("kept"));
        while desk.editor.undo() {}
        prop_assert_eq!(desk.text(), contents);
    }
}
