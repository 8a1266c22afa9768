//! A window for a test to drive, and a small scene to open in it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fs, thread};

use eframe::egui::{DroppedFile, Event, Key, Modifiers, PointerButton, Pos2, Rect, Role, Ui};
use egui_kittest::Harness;
use egui_kittest::kittest::{By, Queryable};
use glam::DVec3;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::base::picture::Picture;
use crate::compile::Loader;
use crate::preview::Preview;
use crate::preview::app::App;
use crate::preview::selection::Selection;
use crate::preview::viewport::gizmo::{Gizmo, Grip};
use crate::preview::viewport::{Pivot, Projection};
use crate::scene::Scene;

/// A wait longer than this is a hang.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// Two seconds of a card, `hero`, that bends at its bone `tip` and slides along X.
pub fn card_scene() -> Value {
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

/// `card_scene`, with one field set in the object at a JSON Pointer.
pub fn card_scene_with(pointer: &str, field: &str, value: Value) -> Value {
    let mut scene = card_scene();
    scene.pointer_mut(pointer).unwrap()[field] = value;
    scene
}

/// The built-in figure, `hero`, with no motion, seen from the front.
pub fn figure_scene() -> Value {
    json!({
        "camera": {"keys": [{"t": 0, "pos": [0, 1, 3], "look": [0, 1, 0]}]},
        "actors": [{"name": "hero", "model": "builtin:humanoid"}],
    })
}

#[derive(Debug)]
struct DroppedPath(PathBuf);

impl DroppedFile for DroppedPath {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        fs::read(&self.0).map_err(|cause| cause.to_string())
    }
}

pub struct Window {
    /// Each step is a tenth of a second.
    pub harness: Harness<'static, Option<App>>,
    pub folder: TempDir,
}

impl Window {
    /// Opens `scene` as `scene.json` in a new folder, paused at the start, and waits for its first load.
    pub fn open(scene: &Value) -> Self {
        Self::open_with(scene, |preview| preview.at(0.0))
    }

    /// The figure in the front view, opened as `--select` would with this bone.
    pub fn posing(bone: &str) -> Self {
        let mut window = Self::open_with(&figure_scene(), |preview| preview.select(format!("hero/{bone}")));
        window.type_keys("1");
        window
    }

    fn open_with(scene: &Value, options: impl FnOnce(Preview) -> Preview) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("scene.json");
        fs::write(&path, scene.to_string()).unwrap();
        let preview = options(Preview::new(Loader::new(), [path]));
        let show = move |ui: &mut Ui, app: &mut Option<App>| {
            app.get_or_insert_with(|| App::new(preview.clone(), ui.ctx())).show(ui)
        };
        let harness = Harness::builder()
            .with_size([1280.0, 880.0])
            .with_step_dt(0.1)
            .with_max_steps(50)
            .build_ui_state(show, None);
        let mut window = Self { harness, folder };
        window.wait_until(|app| app.diagnostics().is_some());
        window
    }

    pub fn app(&self) -> &App {
        self.harness.state().as_ref().unwrap()
    }

    pub fn app_mut(&mut self) -> &mut App {
        self.harness.state_mut().as_mut().unwrap()
    }

    pub fn scene(&self) -> &Scene {
        self.app().scene.as_ref().unwrap()
    }

    pub fn frame_number(&self) -> u32 {
        self.app().transport.frame_number(self.scene())
    }

    /// What is shown, without overlays.
    pub fn picture(&self) -> &Picture {
        &self.app().layers.picture
    }

    /// Where the widget with this label is.
    pub fn rect_of(&self, label: &str) -> Rect {
        self.harness.get_by_label(label).rect()
    }

    /// The value at a JSON Pointer in the scene that shows, saved or not.
    pub fn written(&self, pointer: &str) -> Value {
        let text = self.scene().provenance.place.as_ref().unwrap().json().unwrap().raw();
        serde_json::from_str::<Value>(text).unwrap().pointer(pointer).cloned().unwrap_or_default()
    }

    /// Where a joint of the first actor shows, in world space.
    pub fn joint(&self, name: &str) -> DVec3 {
        let bone = Selection::named(self.scene(), name).unwrap().bone_in(self.scene()).unwrap();
        self.app().with_frame(self.scene(), |frame| frame.bone_heads(bone.object)[bone.bone])
    }

    /// Where a point of the world is in the window.
    pub fn place_of(&self, point: DVec3) -> Pos2 {
        self.projection().to_window(point).unwrap()
    }

    pub fn place_of_joint(&self, name: &str) -> Pos2 {
        self.place_of(self.joint(name))
    }

    /// The far end of an arm of the gizmo.
    pub fn place_of_grip(&self, grip: Grip) -> Pos2 {
        let app = self.app();
        let pivot = Pivot::of_selection(app, self.scene()).unwrap();
        Gizmo::new(app.view.gizmo(&app.selection), pivot, self.projection()).unwrap().segments(grip)[0][1]
    }

    pub fn x_of_time(&self, t: f64) -> f32 {
        self.app().timeline.axis.unwrap().x(t)
    }

    fn projection(&self) -> Projection {
        Projection::new(self.app().camera(self.scene()), self.app().view.picture_rect)
    }

    /// The path of a file in the window's folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Writes a file in the window's folder, as another program would.
    pub fn write_file(&self, name: &str, contents: impl ToString) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents.to_string()).unwrap();
    }

    pub fn read_file(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn wait_until(&mut self, is_done: impl Fn(&App) -> bool) {
        let started = Instant::now();
        while !is_done(self.app()) {
            assert!(started.elapsed() < LONGEST_WAIT, "stuck at: {}", self.app().status.text);
            thread::sleep(Duration::from_millis(8));
            self.harness.step();
        }
        self.harness.run_steps(2);
    }

    pub fn press(&mut self, keys: &[Key]) {
        for &key in keys {
            self.harness.key_press(key);
        }
        self.harness.run_steps(2);
    }

    pub fn press_with(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.harness.run_steps(2);
    }

    /// Presses the keys of these names, which have spaces between them.
    pub fn type_keys(&mut self, names: &str) {
        self.press(&Vec::from_iter(names.split(' ').map(|name| Key::from_name(name).unwrap())));
    }

    /// Types into a field. A number replaces the one that is there.
    #[track_caller]
    pub fn enter(&mut self, label: &str, text: &str) {
        // A tool's button may have the same label.
        self.harness.get(By::new().label(label).predicate(|node| node.role() != Role::Button)).click();
        self.harness.run_steps(2);
        self.harness.event(Event::Text(text.into()));
        self.type_keys("Enter");
    }

    /// Chooses an actor or a bone, as `--select` names it.
    pub fn select(&mut self, name: &str) {
        let selection = Selection::named(self.scene(), name).unwrap();
        self.app_mut().select(selection);
        self.harness.run_steps(2);
    }

    #[track_caller]
    pub fn click_menu(&mut self, menu: &str, item: &str) {
        self.click(menu);
        self.harness.get_by_label_contains(item).click();
        self.harness.run_steps(2);
    }

    pub fn hover(&mut self, place: Pos2) {
        self.harness.event(Event::PointerMoved(place));
        self.harness.run_steps(2);
        self.app_mut().catch_up();
    }

    /// It waits afterwards, so that two are not taken for a double click.
    pub fn click_at(&mut self, place: Pos2) {
        self.drag(PointerButton::Primary, place, place);
        self.harness.run_steps(4);
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.harness.get_by_label(label).click();
        self.harness.run_steps(2);
    }

    pub fn drag(&mut self, button: PointerButton, from: Pos2, to: Pos2) {
        self.drag_with(button, &[from, to]);
    }

    pub fn drag_through(&mut self, places: &[Pos2]) {
        self.drag_with(PointerButton::Primary, places);
    }

    fn drag_with(&mut self, button: PointerButton, places: &[Pos2]) {
        let button_event =
            |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE };
        self.harness.event(Event::PointerMoved(places[0]));
        self.harness.event(button_event(places[0], true));
        for &place in &places[1..] {
            self.harness.event(Event::PointerMoved(place));
        }
        self.harness.event(button_event(places[places.len() - 1], false));
        self.harness.run_steps(2);
    }

    /// Drops files of the window's folder on it, and waits until they are open.
    pub fn drop_files(&mut self, names: &[&str]) {
        let files = names.iter().map(|name| Arc::new(DroppedPath(self.path(name))) as _).collect();
        self.harness.input_mut().dropped_files = files;
        let last = self.path(names[names.len() - 1]);
        self.wait_until(|app| app.paths.last() == Some(&last));
    }
}
