//! What the targets share. Any panic, hang or huge allocation is a finding; an error is not.

use std::sync::LazyLock;

use rigreel::{Loader, Severity};
use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());

/// Writes the files, and loads, poses and draws the first. It can reach no others.
pub fn exercise(files: &[(&str, &[u8])]) {
    files.iter().for_each(|(name, bytes)| std::fs::write(FOLDER.path().join(name), bytes).unwrap());
    let loader = Loader::new().root(FOLDER.path()).size(48, 32).resolution(48, 32);
    match loader.load([FOLDER.path().join(files[0].0)]) {
        Err(error) => drop(error.to_string()),
        Ok(scene) => {
            drop(scene.diagnostics().to_text(Severity::Note, true));
            for t in [0.0, 0.37 * scene.duration()] {
                scene.pose(t).actors().for_each(|actor| drop(actor.bones()));
                scene.draw(t);
            }
        }
    }
}
