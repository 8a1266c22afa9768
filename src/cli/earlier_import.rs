//! Keeps the scene that `import` is about to replace, since nothing shows whether the user has edited it.

use std::fs;
use std::path::{Path, PathBuf};

use super::Failure;
use super::console::{self, escaped_path};

/// Runs `import`, which replaces `scene`. If the old scene differs from the new, it stays as `NAME.old-N.json`.
pub fn keeping_old_scene<T>(scene: &Path, import: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    if !scene.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
        return import();
    }
    // The copy comes first, so that the old scene is on the disk at every moment.
    let copy = unused_name(scene);
    if let Err(cause) = fs::copy(scene, &copy) {
        _ = fs::remove_file(&copy);
        let message = format!("cannot keep a copy of `{}`: {cause}", escaped_path(scene));
        return Err(Failure::Failed(message));
    }
    let outcome = import();
    if matches!((fs::read(scene), fs::read(&copy)), (Ok(new), Ok(old)) if new == old) {
        _ = fs::remove_file(&copy);
    } else {
        console::print_note(&format!("the earlier scene differs, and is kept as `{}`", escaped_path(&copy)));
    }
    outcome
}

fn unused_name(scene: &Path) -> PathBuf {
    let mut number = 1;
    loop {
        let path = scene.with_extension(format!("old-{number}.json"));
        if path.symlink_metadata().is_err() {
            return path;
        }
        number += 1;
    }
}
