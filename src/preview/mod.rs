//! The preview window.

mod actions;
mod app;
mod editing;
mod launch;
mod panels;
#[cfg(feature = "sound")]
mod speaker;
#[cfg(test)]
mod tests;
mod transport;
mod viewport;
mod workers;

use std::path::{Path, PathBuf};

use crate::base::error::Result;
use crate::compile::Loader;
use crate::render::Backend;

/// A window that plays a scene, and loads it again whenever one of its files is saved.
#[derive(Clone, Debug)]
#[must_use]
pub struct Preview {
    loader: Loader,
    paths: Vec<PathBuf>,
    backend: Backend,
    paused_at: Option<f64>,
}

impl Preview {
    /// With no paths, the window waits for files to be dropped on it.
    pub fn new(loader: Loader, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let paths = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        Self { loader, paths, backend: Backend::Cpu, paused_at: None }
    }

    /// Chooses what draws the frames at first.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// Opens paused at this time, in seconds, instead of playing.
    pub fn at(self, t: f64) -> Self {
        Self { paused_at: Some(t), ..self }
    }

    /// Shows the window until it is closed. Call it from the main thread.
    ///
    /// While the window writes a file, it catches Ctrl-C and SIGTERM, so as to clear up before it closes.
    pub fn run(self) -> Result<()> {
        launch::run(self)
    }
}
