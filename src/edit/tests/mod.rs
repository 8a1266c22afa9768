//! Editing, with no window.

mod camera_and_paths;
mod items;
mod keys;
mod posing;
mod rigging;

use std::fs;
use std::path::PathBuf;

use glam::DVec3;
use serde_json::Value;
use tempfile::TempDir;

use super::{Editor, Transaction};
use crate::base::error::Result;
use crate::base::ids::{BoneId, ObjectId};
use crate::compile::Loader;
use crate::scene::Scene;

const FIRST: ObjectId = ObjectId(0);

/// An editor, and one file for it in a folder of its own.
struct Fixture {
    editor: Editor,
    path: PathBuf,
    _folder: TempDir,
}

impl Fixture {
    fn of(contents: impl AsRef<[u8]>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file.json");
        fs::write(&path, contents).unwrap();
        Self { editor: Editor::default(), path, _folder: folder }
    }

    #[track_caller]
    fn scene(&self) -> Scene {
        let loader = Loader::new().unsaved_edits(self.editor.unsaved_edits());
        loader.load([&self.path]).unwrap_or_else(|error| panic!("{error}\n{}", self.text()))
    }

    fn text(&self) -> &str {
        self.editor.files.iter().find(|file| file.path == self.path).map_or("", |file| &file.text)
    }

    /// The value at a JSON Pointer, in a file that has no comments.
    fn value(&self, pointer: &str) -> Value {
        serde_json::from_str::<Value>(self.text()).unwrap().pointer(pointer).cloned().unwrap_or_default()
    }

    fn try_edit<T>(&mut self, edit: impl FnOnce(&mut Transaction, &Scene) -> Result<T>) -> Result<T> {
        let scene = self.scene();
        self.editor.edit(|transaction| edit(transaction, &scene))
    }

    #[track_caller]
    fn edit<T>(&mut self, edit: impl FnOnce(&mut Transaction, &Scene) -> Result<T>) -> T {
        self.try_edit(edit).unwrap()
    }

    /// Where a joint of the first actor is, in world space.
    fn joint(&self, name: &str, t: f64) -> DVec3 {
        let scene = self.scene();
        scene.frame(t).bone_heads(FIRST)[bone(&scene, name)]
    }
}

#[track_caller]
fn bone(scene: &Scene, name: &str) -> BoneId {
    scene.objects[FIRST].bones().position(|bone| bone.name == name).unwrap()
}

#[track_caller]
fn assert_near(actual: DVec3, wanted: impl Into<DVec3>) {
    let wanted = wanted.into();
    assert!(actual.abs_diff_eq(wanted, 1e-3), "{actual} is not {wanted}");
}
