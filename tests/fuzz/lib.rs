//! What the targets share. Any panic, hang or huge allocation is a finding; an error is not.

use std::hint::black_box;
use std::sync::LazyLock;

use rigreel::{Loader, Severity};
use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());

/// Writes the files, and loads, poses and draws the first. It can reach no others.
pub fn exercise(files: &[(&str, &[u8])]) {
    for (name, bytes) in files {
        std::fs::write(FOLDER.path().join(name), bytes).unwrap();
    }
    let loader = Loader::new().root(FOLDER.path()).size(48, 32).resolution(48, 32);
    let scene = match loader.load([FOLDER.path().join(files[0].0)]) {
        Ok(scene) => scene,
        Err(error) => {
            black_box(error.to_string());
            return;
        }
    };
    black_box(scene.diagnostics().to_text(Severity::Note, true));
    for t in [0.0, 0.37 * scene.duration()] {
        for actor in scene.pose(t).actors() {
            black_box(actor.bones());
        }
        black_box(scene.draw(t));
    }
}
