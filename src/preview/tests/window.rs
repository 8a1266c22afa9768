//! A window for a test to drive, and a small scene to open in it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fs, thread};

use eframe::egui::{DroppedFile, Event, Key, Modifiers, PointerButton, Pos2, Rect, Ui};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::base::picture::Picture;
use crate::compile::Loader;
use crate::preview::Preview;
use crate::preview::app::App;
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
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("scene.json");
        fs::write(&path, scene.to_string()).unwrap();
        let preview = Preview::new(Loader::new(), [path]).at(0.0);
        let show = move |ui: &mut Ui, app: &mut Option<App>| {
            app.get_or_insert_with(|| App::new(preview.clone(), ui.ctx())).show(ui)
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
            thread::sleep(Duration::from_millis(2));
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

    pub fn click(&mut self, label: &str) {
        self.harness.get_by_label(label).click();
        self.harness.run_steps(2);
    }

    pub fn drag(&mut self, button: PointerButton, from: Pos2, to: Pos2) {
        let button_event =
            |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE };
        self.harness.event(Event::PointerMoved(from));
        self.harness.event(button_event(from, true));
        self.harness.event(Event::PointerMoved(to));
        self.harness.event(button_event(to, false));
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
