//! The folder that a stranger's scene may not leave.

use std::path::{Path, PathBuf};

use crate::base::diagnostic::{Code, Finding, quoted};

#[derive(Clone, Debug)]
pub struct Root {
    /// With every link followed.
    real: PathBuf,
}

impl Root {
    pub fn new(folder: &Path) -> std::io::Result<Self> {
        let real = folder.canonicalize()?;
        if real.is_dir() { Ok(Self { real }) } else { Err(std::io::ErrorKind::NotADirectory.into()) }
    }

    /// Whether `path` leads into the root or to a folder on the way there. Any other step is refused, even if a
    /// later one would come back, since that would tell what exists outside.
    pub fn may_pass(&self, path: &Path) -> bool {
        match real(path) {
            Some(real) => real.starts_with(&self.real) || self.real.starts_with(&real),
            None => !path.is_symlink() && path.parent().is_some_and(|folder| self.holds(folder)),
        }
    }

    pub fn holds(&self, path: &Path) -> bool {
        real(path).is_some_and(|real| real.starts_with(&self.real))
    }

    /// The same words whether or not the file exists.
    pub fn refusal(name: &str) -> Finding {
        Finding::error(Code::OutsideRoot, format!("{} leads out of the root folder", quoted(name)))
            .help("with `--root`, every file must be inside that folder, and so must what a link points to")
    }
}

fn real(path: &Path) -> Option<PathBuf> {
    Path::new(".").join(path).canonicalize().ok()
}
