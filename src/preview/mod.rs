//! The window, in which a scene is played and animated.

mod app;
mod commands;
mod editing;
mod input_queue;
mod latency;
mod launch;
mod loading;
mod message;
mod panels;
mod selection;
#[cfg(feature = "sound")]
mod speaker;
#[cfg(test)]
mod tests;
mod timeline;
mod transport;
mod viewport;
mod workers;

use std::path::{Path, PathBuf};

use self::selection::Selection;
use crate::base::error::Result;
use crate::compile::Loader;
use crate::render::Backend;

/// A window that plays and edits a scene, and loads it again whenever one of its files is saved.
#[derive(Clone, Debug)]
#[must_use]
pub struct Preview {
    loader: Loader,
    paths: Vec<PathBuf>,
    backend: Backend,
    paused_at: Option<f64>,
    selected: Option<String>,
}

impl Preview {
    /// With no paths, the window waits for files to be dropped on it.
    pub fn new(loader: Loader, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let paths = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        Self { loader, paths, backend: Backend::Cpu, paused_at: None, selected: None }
    }

    /// Chooses what draws the frames at first.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// Opens paused at this time, in seconds, instead of playing.
    pub fn at(self, t: f64) -> Self {
        Self { paused_at: Some(t), ..self }
    }

    /// Opens paused, with `ACTOR` or `ACTOR/BONE` chosen and ready to pose. [`Preview::run`] fails if there is no such thing.
    pub fn select(self, name: impl Into<String>) -> Self {
        Self { selected: Some(name.into()), ..self }
    }

    /// Shows the window until it is closed. Call it from the main thread.
    ///
    /// While the window writes a file, it catches Ctrl-C and SIGTERM, so as to clear up before it closes.
    pub fn run(self) -> Result<()> {
        // A scene that does not load is left for the window to explain.
        if let Some(name) = &self.selected
            && let Ok(scene) = self.loader.load(&self.paths)
        {
            Selection::named(&scene, name)?;
        }
        launch::run(self)
    }
}
