//! The window's behaviour, driven through egui_kittest with no display.

mod edit_mode;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use eframe::egui::{self, Event, Key, Modifiers, PointerButton, Pos2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;
use crate::base::picture::Size;
use crate::eval::Evaluator;
use crate::scene::Scene;

/// Two seconds of a strip that bends at `tip` and slides along X.
fn scene() -> Value {
    json!({
        "duration": 2,
        "world": {"background": "#000000"},
        "camera": {"size": [64, 48], "keys": [{"t": 0, "pos": [0, 0, 4], "look": [0, 0, 0]}, {"t": 1}]},
        "actors": [{
            "name": "hero",
            "model": {"vertices": [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], "faces": [[0, 1, 2, 3]]},
            "skeleton": {
                "bones": [{"name": "tip", "parent": "root", "head": [1, 0, 0]}, {"name": "root", "head": [0, 0, 0]}],
                "weights": [{"root": 1}, {"tip": 1}, {"tip": 1}, {"root": 1}],
            },
            "animation": {"tracks": {"tip": [{"t": 0, "rot": [0, 0, 0]}, {"t": 0.8, "rot": [0, 0, 40]}]}},
            "path": [{"t": 0, "pos": [0, 0, 0]}, {"t": 2, "pos": [1, 0, 0]}],
        }],
    })
}

fn with(pointer: &str, field: &str, value: Value) -> Value {
    let mut scene = scene();
    scene.pointer_mut(pointer).unwrap()[field] = value;
    scene
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|cause| cause.to_string())
    }
}

struct Window {
    harness: Harness<'static, Option<App>>,
    folder: TempDir,
}

impl Window {
    fn open(scene: &Value) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("scene.json"), scene.to_string()).unwrap();
        let options = Preview::new(Loader::new(), [folder.path().join("scene.json")]).at(0.0);
        let show = move |ui: &mut egui::Ui, app: &mut Option<App>| {
            app.get_or_insert_with(|| App::new(options.clone(), ui.ctx())).show(ui)
        };
        let harness = Harness::builder()
            .with_size([900.0, 600.0])
            .with_step_dt(0.1)
            .with_max_steps(50)
            .build_ui_state(show, None);
        let mut window = Self { harness, folder };
        window.wait_until(|app| app.diagnostics().is_some());
        window
    }

    fn app(&self) -> &App {
        self.harness.state().as_ref().unwrap()
    }

    fn scene(&self) -> &Scene {
        self.app().scene.as_ref().unwrap()
    }

    fn frame(&self) -> u32 {
        self.app().transport.frame(self.scene())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn save(&self, name: &str, contents: impl ToString) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents.to_string()).unwrap();
    }

    #[track_caller]
    fn wait_until(&mut self, done: impl Fn(&App) -> bool) {
        let started = Instant::now();
        while !done(self.app()) {
            assert!(started.elapsed() < Duration::from_secs(60), "stuck at: {}", self.app().status.text);
            std::thread::sleep(Duration::from_millis(2));
            self.harness.step();
        }
        self.harness.run_steps(2);
    }

    fn press(&mut self, keys: &[Key]) {
        keys.iter().for_each(|&key| self.harness.key_press(key));
        self.harness.run_steps(2);
    }

    fn click(&mut self, label: &str) {
        self.harness.get_by_label(label).click();
        self.harness.run_steps(2);
    }

    fn drag(&mut self, button: PointerButton, from: Pos2, to: Pos2) {
        let click = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE };
        for event in [Event::PointerMoved(from), click(from, true), Event::PointerMoved(to), click(to, false)]
        {
            self.harness.event(event);
        }
        self.harness.run_steps(2);
    }

    fn drop_files(&mut self, names: &[&str]) {
        let files = names.iter().map(|name| Arc::new(Dropped(self.path(name))) as _).collect();
        self.harness.input_mut().dropped_files = files;
        let last = self.path(names[names.len() - 1]);
        self.wait_until(|app| app.paths.last() == Some(&last));
    }

    fn top_of(&self, words: &str) -> f32 {
        self.harness.get_by_label_contains(words).rect().top()
    }

    fn render_to(&mut self, name: &str) {
        let path = self.path(name).to_string_lossy().into_owned();
        self.harness.state_mut().as_mut().unwrap().export.path = path;
    }
}

#[test]
fn the_picture_is_the_frame_that_would_be_rendered() {
    for style in [json!({}), json!({"nearest": false, "resolution": [20, 15]})] {
        let mut window = Window::open(&with("/camera", "style", style));
        window.press(&[Key::ArrowRight; 7]);
        assert_eq!(window.app().viewport.picture, window.scene().draw(7.0 / 30.0));
    }
}

#[test]
fn keys_and_buttons_step_through_the_frames() {
    let mut window = Window::open(&scene());
    for (keys, frame) in [
        (&[Key::ArrowRight, Key::ArrowRight][..], 2),
        (&[Key::End], 59),
        (&[Key::ArrowRight], 0),
        (&[Key::L, Key::ArrowLeft], 0),
    ] {
        window.press(keys);
        assert_eq!(window.frame(), frame, "{keys:?}");
    }
    window.harness.key_press_modifiers(Modifiers::SHIFT, Key::ArrowRight);
    window.click("-1");
    window.harness.get_by_label_contains("frame 9 of 60");
}

#[test]
fn it_plays_at_the_chosen_speed_and_loops_or_stops() {
    let mut window = Window::open(&scene());
    window.press(&[Key::ArrowUp]);
    window.click("Play");
    let start = window.frame();
    window.harness.run_steps(13);
    assert_eq!(window.frame(), (start + 13 * 6) % 60);
    window.click("Loop");
    window.harness.run_steps(11);
    assert_eq!((window.frame(), window.app().transport.is_playing()), (59, false));
}

#[test]
fn while_paused_it_asks_for_no_repaint() {
    let mut window = Window::open(&scene());
    window.press(&[Key::B, Key::W, Key::Space, Key::Space]);
    window.harness.run_steps(20);
    assert_eq!(window.harness.output().viewport_output[&egui::ViewportId::ROOT].repaint_delay, Duration::MAX);
}

#[test]
fn the_timeline_scrubs_and_marks_the_keys() {
    let mut window = Window::open(&scene());
    let strip = window.harness.get_by_label("Timeline").rect();
    window.drag(PointerButton::Primary, strip.left_center() + vec2(9.0, 0.0), strip.lerp_inside([0.75, 0.5]));
    assert_eq!(window.frame(), 45);

    let marked = |marks: timeline::Marks| {
        Vec::from_iter((0..).zip(marks.columns).filter(|mark| mark.1).map(|mark| mark.0))
    };
    assert_eq!(
        timeline::marks(window.scene(), None, 21).map(marked),
        [vec![0, 10], vec![0, 20], vec![0, 8, 16]]
    );
}

#[test]
fn the_free_camera_orbits_pans_and_zooms_and_its_key_gives_the_same_view() {
    let mut window = Window::open(&scene());
    let middle = window.harness.get_by_label("Picture").rect().center();
    let shot = |window: &Window| window.app().free_shot.unwrap();
    window.drag(PointerButton::Primary, middle, middle + vec2(-50.0, 30.0));
    let orbited = shot(&window);
    assert!(
        orbited.position.x > 0.0
            && orbited.position.y > 0.0
            && (orbited.position.length() - 4.0).abs() < 1e-9
    );

    window.drag(PointerButton::Secondary, middle, middle + vec2(40.0, 0.0));
    let panned = shot(&window);
    assert!(panned.look.x < 0.0 && (panned.position - panned.look).abs_diff_eq(orbited.position, 1e-9));

    window.harness.event(Event::Zoom(2.0));
    window.harness.run_steps(2);
    assert!((shot(&window).position.distance(panned.look) - 2.0).abs() < 1e-6);

    window.harness.key_down(Key::K);
    window.harness.step();
    let [egui::OutputCommand::CopyText(key)] = &window.harness.output().platform_output.commands[..] else {
        panic!("nothing was copied")
    };
    let pasted = with("/camera", "keys", json!([serde_json::from_str::<Value>(key).unwrap()]));
    assert_eq!(
        Loader::new().load_text(&pasted.to_string(), "a.json").unwrap().draw(0.0),
        window.app().viewport.picture
    );

    window.click("Free camera");
    assert_eq!(window.app().viewport.picture, window.scene().draw(0.0));
}

#[test]
fn frame_all_finds_what_is_out_of_view() {
    let mut window = Window::open(&with("/actors/0", "path", json!([{"t": 0, "pos": [90, 0, 0]}])));
    let lit =
        |window: &Window| window.app().viewport.picture.pixels().iter().filter(|pixel| pixel[0] > 0).count();
    assert_eq!(lit(&window), 0);
    window.click("Frame all");
    assert!((400..1600).contains(&lit(&window)), "{}", lit(&window));
}

#[test]
fn frame_all_lifts_fog_that_would_hide_everything() {
    let mut window = Window::open(&with("/world", "fog", json!(["#000000", 0, 1])));
    for (label, sees) in [("Frame all", true), ("Fog", false), ("Fog", true), ("Free camera", false)] {
        window.click(label);
        assert_eq!(window.app().viewport.picture.pixels()[24 * 64 + 32][0] > 0, sees, "{label}");
    }
}

#[test]
fn the_panel_lists_unmatched_bones_then_other_problems_then_the_bone_tree() {
    let mut scene = with("/actors/0/animation/tracks", "tpi", json!([]));
    scene["camera"]["fvo"] = json!(1);
    let window = Window::open(&scene);
    let order = [
        "Unmatched bone names (1)",
        "did you mean tip?",
        "Other problems (1)",
        "`fvo`",
        "hero, 2 bones",
        "root",
    ];
    assert!(order.map(|words| window.top_of(words)).is_sorted());
    let [root, tip] = ["root", "tip"].map(|bone| window.harness.get_by_label(bone).rect());
    assert!(tip.top() > root.top() && tip.left() > root.left());
    assert!(root.left() > window.harness.get_by_label("Picture").rect().right());
    Window::open(&self::scene()).harness.get_by_label("Unmatched bone names (0)");
}

#[test]
fn overlays_draw_names_paths_edges_and_weights() {
    let mut window = Window::open(&scene());
    let says = |window: &Window, words: &str| {
        let is_it = |shape: &&egui::epaint::ClippedShape| matches!(&shape.shape, egui::Shape::Text(text) if text.galley.text() == words);
        window.harness.output().shapes.iter().filter(is_it).count()
    };
    let (names, times) = (says(&window, "tip"), says(&window, "2 s"));
    ["Bones", "Paths", "tip"].iter().for_each(|label| window.click(label));
    window.harness.remove_cursor();
    window.harness.run_steps(2);
    assert_eq!(
        [says(&window, "tip"), says(&window, "2 s"), says(&window, "tip: 0 to 1")],
        [names + 1, times + 1, 1]
    );

    // The card spans columns 19 to 45, and `tip` has its right edge.
    let (scene, mut evaluator) = (window.scene(), Evaluator::new(window.scene()));
    let list = evaluator.draw_list(0.0);
    let heat = surface_overlays::heat_map(scene, list, 0, 0);
    let [outside, left, right] = [5, 19, 44].map(|x| heat.pixels()[24 * 64 + x]);
    assert!(outside == [0; 4] && left[2] > 190 && left[0] < 30 && right[0] == 255 && right[2] == 0);
    let wires = surface_overlays::wireframe(&scene.assets, list, Size { width: 128, height: 96 });
    let crossed: Vec<_> = (0..128).filter(|x| wires.pixels()[30 * 128 + x][3] > 0).collect();
    assert!(crossed.starts_with(&[38]) && crossed.ends_with(&[90]) && crossed.contains(&81), "{crossed:?}");
}

#[test]
fn a_save_keeps_the_time_the_view_and_the_chosen_bone() {
    let mut window = Window::open(&scene());
    window.press(&[Key::End, Key::F]);
    window.click("root");
    let shot = window.app().free_shot;
    let mut changed = with("/world", "background", json!("red"));
    changed["actors"][0]["skeleton"]["bones"].as_array_mut().unwrap().reverse();
    window.save("scene.json.swp", changed);
    std::fs::rename(window.path("scene.json.swp"), window.path("scene.json")).unwrap();
    window.wait_until(|app| app.viewport.picture.pixels()[0] == [255, 0, 0, 255]);
    assert_eq!((window.frame(), window.app().free_shot), (59, shot));
    assert_eq!(window.app().overlays.chosen_in(window.scene()), Some((0, 0)));
}

#[test]
fn a_broken_save_shows_its_error_over_the_last_good_scene() {
    let mut window = Window::open(&with("/actors/0/animation/tracks", "tpi", json!([])));
    let picture = window.app().viewport.picture.clone();
    window.save("scene.json", "{\"actors\": [");
    window
        .wait_until(|app| app.failure.as_ref().is_some_and(|error| error.to_string().contains("still open")));
    for words in ["scene.json:1:13", "last good scene", "Unmatched bone names (1)"] {
        window.harness.get_by_label_contains(words);
    }
    assert_eq!(
        (&window.app().viewport.picture, window.app().title().as_str()),
        (&picture, "scene.json (1 error) - rigreel")
    );
    window.save("scene.json", scene());
    window.wait_until(|app| app.title() == "scene.json - rigreel");
    assert!(window.harness.query_by_label_contains("last good scene").is_none());
}

#[test]
fn a_file_that_the_scene_names_is_watched_even_before_it_exists() {
    let mut window = Window::open(&with("", "camera", json!("shots/new/camera.json")));
    assert!(window.app().scene.is_none());
    for width in [30, 40] {
        window.save("shots/new/camera.json", json!({"size": [width, 20]}));
        window.wait_until(|app| app.viewport.picture.width() == width);
    }
}

#[test]
fn dropped_parts_join_or_replace_those_that_are_open() {
    let mut window = Window::open(&scene());
    for part in ["model", "skeleton", "animation"] {
        window.save(&format!("{part}.json"), &scene()["actors"][0][part]);
    }
    window.save("slow.json", json!({"duration": 9, "tracks": {}}));
    window.save("camera.json", json!({"size": [30, 20]}));
    for (names, files, duration) in [
        (&["camera.json"][..], 2, 2.0),
        (&["animation.json", "model.json"], 2, 0.8),
        (&["skeleton.json"], 3, 0.8),
        (&["slow.json"], 3, 9.0),
        (&["scene.json"], 1, 2.0),
    ] {
        window.drop_files(names);
        assert_eq!((window.scene().files().len(), window.scene().duration()), (files, duration), "{names:?}");
    }
}

#[test]
fn the_buttons_save_the_view_as_a_still_and_the_film_whole() {
    let mut window = Window::open(&scene());
    window.render_to("out/take.gif");
    window.press(&[Key::ArrowRight, Key::F]);
    window.click("Save still");
    window.wait_until(|app| app.status.text.ends_with("take-t0.033.png"));
    assert!(
        std::fs::read(window.path("out/take-t0.033.png")).unwrap() == window.app().viewport.picture.to_png()
    );

    window.click("Render film");
    window.wait_until(|app| app.status.text.ends_with("take.gif"));
    crate::Film::new(window.scene()).write(window.path("wanted.gif")).unwrap();
    assert!(
        std::fs::read(window.path("out/take.gif")).unwrap()
            == std::fs::read(window.path("wanted.gif")).unwrap()
    );

    window.render_to("take.avi");
    window.click("Render film");
    window.wait_until(|app| app.status.is_bad && app.status.text.contains("must end in"));
}

#[test]
fn a_long_render_leaves_the_window_alive_and_can_be_cancelled_or_closed() {
    let mut window = Window::open(&with("", "duration", json!(30_000)));
    window.render_to("out/long.gif");
    window.click("Render film");
    window.wait_until(|app| app.export.progress() > Some(0.0));
    window.press(&[Key::ArrowRight]);
    assert_eq!(window.frame(), 1);
    window.click("Cancel");
    window.wait_until(|app| app.status.text.starts_with("Cancelled"));
    assert!(!window.path("out").exists());

    window.click("Render film");
    window.wait_until(|app| app.export.progress() > Some(0.0));
    let Window { harness, folder } = window;
    drop(harness);
    assert!(!folder.path().join("out").exists());
}

#[test]
fn a_panic_before_the_window_opens_becomes_a_message() {
    let said =
        catch_early_panic(&Arc::default(), || panic!("Library libxkbcommon-x11.so could not be loaded."));
    assert_eq!(said, Err::<(), _>("Library libxkbcommon-x11.so could not be loaded.".to_owned()));
    assert_eq!(
        without_source_path("winit error: os error at /a/mod.rs:765: Failed to open: x"),
        "Failed to open: x"
    );
}

#[test]
fn faults_are_marked_on_the_timeline_until_a_save_cures_them() {
    let keys = json!([{"pos": [0, 0, 4], "look": [0, 0, 0]}, {"t": 1, "look": [0, 0, 9], "cut": true}]);
    let mut window = Window::open(&with("/camera", "keys", keys));
    window.wait_until(|app| app.reviewer.is_done());
    let [strip, mark] =
        ["Timeline", "blank-frame mark"].map(|label| window.harness.get_by_label(label).rect());
    assert!((mark.left() - strip.center().x).abs() < 4.0 && (mark.right() - strip.right()).abs() < 4.0);
    window.click("blank-frame");
    assert_eq!(window.frame(), 30);

    window.save("scene.json", scene());
    window.wait_until(|app| app.status.text == "Reloaded" && app.reviewer.is_done());
    assert!(window.harness.query_by_label("blank-frame mark").is_none());
}
