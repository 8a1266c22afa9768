//! The folder that a stranger's scene may not leave.

use std::io;
use std::path::{Path, PathBuf};

use super::overlay::Overlay;
use crate::base::diagnostic::{Code, Finding, quoted};

#[derive(Clone, Debug)]
pub struct Root {
    /// The folder's absolute path, with every link followed.
    real_path: PathBuf,
}

impl Root {
    pub fn new(folder: &Path) -> io::Result<Self> {
        let real_path = folder.canonicalize()?;
        if real_path.is_dir() { Ok(Self { real_path }) } else { Err(io::ErrorKind::NotADirectory.into()) }
    }

    /// Whether `path` exists, and is in the root once its links are followed.
    pub(super) fn holds(&self, path: &Path, files: &Overlay) -> bool {
        real_path(path, files).is_some_and(|real| real.starts_with(&self.real_path))
    }

    /// Whether `path` leads into the root or to a folder on the way there. Any other step is refused, even if a
    /// later one would come back, since that would tell what exists outside.
    pub(super) fn may_pass(&self, path: &Path, files: &Overlay) -> bool {
        match real_path(path, files) {
            Some(real) => real.starts_with(&self.real_path) || self.real_path.starts_with(&real),
            None => !path.is_symlink() && self.holds_folder_of(path, files),
        }
    }

    /// Whether some step of `path` is a link from inside the root to outside.
    pub(super) fn is_left_by_link(&self, path: &Path, files: &Overlay) -> bool {
        path.ancestors()
            .any(|step| step.is_symlink() && self.holds_folder_of(step, files) && !self.holds(step, files))
    }

    fn holds_folder_of(&self, path: &Path, files: &Overlay) -> bool {
        path.parent().is_some_and(|folder| self.holds(folder, files))
    }
}

/// The words are the same whether or not the file exists.
pub fn outside_root(name: &str) -> Finding {
    Finding::error(Code::OutsideRoot, format!("{} leads out of the root folder", quoted(name)))
        .help("with `--root`, every file must be inside that folder, and so must what a link points to")
}

/// An empty path is the working folder.
fn real_path(path: &Path, files: &Overlay) -> Option<PathBuf> {
    files.real_path(&Path::new(".").join(path))
}
