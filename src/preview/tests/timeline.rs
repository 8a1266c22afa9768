//! The timeline's rows, and what is done to keys in them and in the curve view.

use eframe::egui::{
    Event, Key, Modifiers, MouseWheelSource, MouseWheelUnit, PointerButton, Pos2, TouchPhase, pos2, vec2,
};
use egui_kittest::kittest::Queryable;
use serde_json::{Value, json};

use super::window::{Window, card_scene_with, figure_scene};
use crate::compile::Loader;
use crate::preview::timeline::Rows;

const HEAD: &str = "/actors/0/animation/tracks/head";

impl Window {
    /// The figure, with keys of its head at 0, 0.5 and 1 s, and of its chest at 0 and 1 s.
    fn keyed() -> Self {
        let keys =
            |times: &[f64]| Value::from_iter(times.iter().map(|t| json!({"t": t, "rot": [0, 40.0 * t, 0]})));
        let mut scene = figure_scene();
        scene["actors"][0]["animation"] =
            json!({"loop": false, "tracks": {"chest": keys(&[0.0, 1.0]), "head": keys(&[0.0, 0.5, 1.0])}});
        Self::open(&scene)
    }

    fn place_in_row(&self, name: &str, t: f64) -> Pos2 {
        pos2(self.x_of_time(t), self.rect_of(&format!("{name} row")).center().y)
    }

    fn times_of(&self, list: &str) -> Vec<f64> {
        self.written(list).as_array().unwrap().iter().map(|key| key["t"].as_f64().unwrap()).collect()
    }
}

#[test]
fn there_are_rows_for_the_camera_beats_subtitles_sound_paths_clips_bones_and_lights() {
    let mut scene = figure_scene();
    let nod = json!({"tracks": {"head": [{"t": 0, "rot": [0, 0, 0]}, {"t": 0.5, "rot": [9, 0, 0]}]}});
    scene["actors"][0]["play"] = json!([{"t": 1, "clip": nod, "add": true, "speed": 0.5}]);
    scene["actors"][0]["voice"] = json!("babble");
    scene["script"] = json!([{"who": "hero", "say": "Hello there."}]);
    scene["props"] =
        json!([{"name": "crate", "model": {"parts": [{"box": 1}]}, "path": [{"t": 3, "pos": [3, 0, 0]}]}]);
    scene["lights"] = json!([{"keys": [{"t": 2, "intensity": 2}]}]);
    let scene = Loader::new().load_text(&scene.to_string(), "scene.json").unwrap();
    let rows = Rows::of(&scene, scene.actors().next(), None, 1.5);
    let named = || rows.rows.iter().filter(|row| !row.name.is_empty());
    assert_eq!(
        Vec::from_iter(named().map(|row| &row.name)),
        ["Camera", "Beats", "Subtitles", "Sound", "hero", "clips", "all bones", "head", "crate", "light 1"]
    );
    let times =
        |name| Vec::from_iter(rows.keys_of(named().find(|row| row.name == name).unwrap()).map(|(_, t)| t));
    assert_eq!([times("head"), times("crate"), times("light 1")], [vec![1.0, 2.0], vec![3.0], vec![2.0]]);
}

#[test]
fn a_key_is_dragged_by_whole_frames_past_another_in_one_step() {
    let mut window = Window::keyed();
    window.drag_through(&[0.5, 0.8, 1.0, 1.21].map(|t| window.place_in_row("head", t)));
    assert_eq!(window.times_of(HEAD), [0.0, 1.0, 1.2]);
    assert_eq!(window.written(&format!("{HEAD}/2/rot/1")), 20.0);
    assert_eq!(window.frame_number(), 0);

    window.type_keys("G Minus 3 Enter");
    assert_eq!(window.times_of(HEAD), [0.0, 1.0, 1.1]);
    window.press_with(Modifiers::COMMAND, Key::Z);
    window.press_with(Modifiers::COMMAND, Key::Z);
    assert!(!window.app().editor.is_dirty());
}

#[test]
fn keys_are_box_selected_scaled_copied_and_deleted() {
    let mut window = Window::keyed();
    window.drag(PointerButton::Primary, window.place_in_row("head", 1.3), window.place_in_row("chest", 0.3));
    assert!(window.harness.query_by_label("3 keys").is_some());
    window.type_keys("S 2 Enter");
    assert_eq!(
        [window.times_of(HEAD), window.times_of(&HEAD.replace("head", "chest"))],
        [vec![0.0, 1.0, 2.0], vec![0.0, 2.0]]
    );

    window.click_at(window.place_in_row("head", 1.0));
    window.harness.event(Event::Copy);
    window.click_at(window.place_in_row("head", 1.5));
    window.harness.event(Event::Paste("anything".into()));
    window.harness.run_steps(2);
    assert_eq!(window.written(&format!("{HEAD}/2")), json!({"t": 1.5, "rot": [0, 20.0, 0]}));

    window.click_at(window.place_in_row("all bones", 2.0));
    window.type_keys("Delete");
    assert_eq!(
        [window.times_of(HEAD), window.times_of(&HEAD.replace("head", "chest"))],
        [vec![0.0, 1.0, 1.5], vec![0.0]]
    );
    window.type_keys("Home ArrowUp ArrowUp ArrowDown");
    assert_eq!(window.frame_number(), 30);
}

#[test]
fn keys_in_two_files_move_in_one_step() {
    let mut window = Window::open(&card_scene_with("", "camera", json!("camera.json")));
    window.write_file("camera.json", json!({"keys": [{"t": 0, "pos": [0, 0, 4], "look": [0, 0, 0]}]}));
    window.wait_until(|app| app.scene.is_some());
    window.type_keys("A G 6 Enter");
    assert_eq!((window.times_of("/actors/0/path"), window.scene().camera.keys[0].0), (vec![0.2, 2.2], 0.2));
    window.press_with(Modifiers::COMMAND, Key::Z);
    assert!(!window.app().editor.is_dirty());
}

#[test]
fn a_subtitle_is_dragged_by_its_bar_and_reworded() {
    let mut window =
        Window::open(&card_scene_with("", "subtitles", json!([{"t": 0.5, "until": 1.5, "text": "Hello"}])));
    window.drag(
        PointerButton::Primary,
        window.place_in_row("Subtitles", 1.0),
        window.place_in_row("Subtitles", 1.3),
    );
    assert_eq!(window.written("/subtitles/0"), json!({"t": 0.8, "until": 1.8, "text": "Hello"}));

    window.enter("Lasts", "0.5");
    window.enter("Text", " \"you\"");
    assert_eq!(window.written("/subtitles/0"), json!({"t": 0.8, "until": 1.3, "text": "Hello \"you\""}));
}

#[test]
fn a_title_and_an_emitter_are_dragged_by_their_bars_and_have_fields() {
    let mut scene = card_scene_with("", "titles", json!([{"t": 0.5, "until": 1.5, "text": "Act one"}]));
    scene["particles"] = json!([{"preset": "fire", "t": 0.5, "until": 1.5}]);
    let mut window = Window::open(&scene);
    for (row, field) in [("Titles", "Fade"), ("Particles", "Scale")] {
        window.drag(PointerButton::Primary, window.place_in_row(row, 1.0), window.place_in_row(row, 1.3));
        window.enter(field, "0.25");
    }
    assert_eq!(window.written("/titles/0"), json!({"t": 0.8, "until": 1.8, "text": "Act one", "fade": 0.25}));
    assert_eq!(
        window.written("/particles/0"),
        json!({"preset": "fire", "t": 0.8, "until": 1.8, "scale": 0.25})
    );
}

#[test]
fn a_cue_has_fields() {
    let mut scene = figure_scene();
    scene["actors"][0]["play"] = json!([{"t": 0.5, "clip": "walk"}]);
    let mut window = Window::open(&scene);
    window.click_at(window.place_in_row("clips", 1.0));
    window.enter("Speed", "2");
    window.enter("Fade", "0.25");
    assert_eq!(
        window.written("/actors/0/play/0"),
        json!({"t": 0.5, "clip": "walk", "speed": 2, "fade": 0.25})
    );
}

#[test]
fn over_the_viewport_a_typed_move_is_of_the_bone_and_not_of_its_keys() {
    let mut window = Window::keyed();
    window.click_at(window.place_in_row("head", 0.5));
    window.hover(window.rect_of("Picture").center());
    window.type_keys("G Y 1 Enter");
    assert_eq!(window.times_of(HEAD), [0.0, 0.5, 1.0]);
    assert_eq!(window.written(&format!("{HEAD}/0/pos")), json!([0, 1, 0]));
}

#[test]
fn a_key_is_deleted_from_a_later_cycle_of_a_loop_that_keeps_pace_with_a_path() {
    let mut scene = figure_scene();
    let keys = Value::from_iter([0.0, 0.5, 1.0].map(|t| json!({"t": t, "rot": [0, 0, 0]})));
    let travel = json!([{"t": 0, "pos": [0, 0, 0]}, {"t": 1, "pos": [0, 0, 1]}]);
    let clip = json!({"ease": "linear", "tracks": {"hips": travel, "head": keys}});
    scene["actors"][0]["play"] = json!([{"clip": clip, "speed": "auto"}]);
    scene["actors"][0]["path"] = json!([{"pos": [0, 0, 0]}, {"t": 2, "pos": [0, 0, 2]}]);
    let mut window = Window::open(&scene);
    window.select("head");
    window.click_at(window.place_in_row("head", 1.5));
    window.type_keys("Delete");
    assert_eq!(window.times_of("/actors/0/play/0/clip/tracks/head"), [0.0, 1.0]);
}

#[test]
fn keys_are_given_an_ease() {
    let mut window = Window::keyed();
    window.click_at(window.place_in_row("head", 0.5));
    for (choice, wanted) in
        [("bounce", json!("bounce")), ("default", json!(null)), ("Bézier", json!([0.42, 0, 0.58, 1]))]
    {
        window.click("Ease");
        window.click(choice);
        assert_eq!(window.written(&format!("{HEAD}/1/ease")), wanted);
    }
    window.enter("y2", "1.5");
    assert_eq!(window.written(&format!("{HEAD}/1/ease")), json!([0.42, 0, 0.58, 1.5]));
}

#[test]
fn the_curve_view_changes_a_value_and_the_handles_of_an_ease() {
    let mut window = Window::keyed();
    window.click("head row");
    window.type_keys("V");
    // The values run from 0 to 40, over five sevenths of the height.
    let area = window.rect_of("Curve view");
    let place = |window: &Window, t, value: f32| {
        pos2(window.x_of_time(t), area.center().y - (value - 20.0) / 56.0 * area.height())
    };
    window.drag(PointerButton::Primary, place(&window, 0.5, 20.0), place(&window, 0.6, 30.0));
    assert_eq!(window.written(&format!("{HEAD}/1")), json!({"t": 0.5, "rot": [0, 30, 0]}));

    window.click("Ease");
    window.click("Bézier");
    window.drag(PointerButton::Primary, place(&window, 0.71, 30.0), place(&window, 0.6, 20.0));
    assert_eq!(window.written(&format!("{HEAD}/1/ease")), json!([0.2, -1, 0.58, 1]));
}

#[test]
fn it_zooms_about_the_pointer_and_scrolls_and_fits_again() {
    let mut window = Window::keyed();
    let start = [0.0, 1.0].map(|t| window.x_of_time(t));
    window.hover(window.place_in_row("head", 1.0));
    window.harness.event(Event::Zoom(2.0));
    window.harness.run_steps(2);
    assert!((window.x_of_time(1.0) - start[1]).abs() < 0.1);
    assert!((window.x_of_time(0.5) - start[0]).abs() < 0.1);

    let (unit, source) = (MouseWheelUnit::Point, MouseWheelSource::Unknown);
    window.harness.event(Event::MouseWheel {
        unit,
        delta: vec2(-5.0, 0.0),
        phase: TouchPhase::Move,
        source,
        modifiers: Modifiers::NONE,
    });
    window.harness.run_steps(9);
    assert!((window.x_of_time(1.0) - start[1] + 5.0).abs() < 0.1);
    window.click("Fit");
    assert_eq!([0.0, 1.0].map(|t| window.x_of_time(t)), start);
}
