//! `rigreel preview`.

use std::path::PathBuf;
#[cfg(feature = "preview")]
use std::sync::atomic::Ordering;

use clap::Args;
#[cfg(feature = "preview")]
use rigreel::{Preview, Severity};

use super::inputs::LoadOptions;
#[cfg(feature = "preview")]
use super::inputs::{BUILTIN_PREFIX, STDIN, print_diagnostics};
use super::options::BackendOption;
#[cfg(feature = "preview")]
use super::signals;
use super::{Failure, values};

#[derive(Args)]
pub struct PreviewCommand {
    /// A scene file, or the separate files of a scene in any order [default: wait for files to be dropped]
    #[arg(value_name = "INPUT")]
    paths: Vec<PathBuf>,
    /// Open paused at this time, in seconds
    #[arg(long, value_name = "T", value_parser = values::seconds)]
    at: Option<f64>,
    /// Open paused, with this actor or bone selected and ready to pose
    #[arg(long, value_name = "ACTOR/BONE", requires = "paths")]
    select: Option<String>,
    #[command(flatten)]
    backend: BackendOption,
    #[command(flatten)]
    load_options: LoadOptions,
}

impl PreviewCommand {
    #[cfg(feature = "preview")]
    pub fn run(&self) -> Result<(), Failure> {
        if self.paths.iter().any(|path| path == STDIN) {
            return Err(Failure::Usage("the window watches and saves files, so it cannot take `-`".into()));
        }
        let loader = self.load_options.loader();
        if !self.paths.is_empty() {
            let loaded = print_diagnostics(loader.load(&self.paths), Severity::Note);
            // A mistake in a file is what the window is for. A mistake in the command is not.
            let exists =
                |path: &PathBuf| path.is_file() || path.to_string_lossy().starts_with(BUILTIN_PREFIX);
            if self.load_options.strict || !self.paths.iter().all(exists) {
                loaded?;
            }
        }
        let mut preview = Preview::new(loader, &self.paths).backend(self.backend.get());
        if let Some(t) = self.at {
            preview = preview.at(t);
        }
        if let Some(name) = &self.select {
            preview = preview.select(name);
        }
        let is_interrupted = signals::defer_to_window();
        preview.run()?;
        if is_interrupted.load(Ordering::Relaxed) {
            return Err(Failure::Failed(signals::STOPPED.into()));
        }
        Ok(())
    }

    #[cfg(not(feature = "preview"))]
    pub fn run(&self) -> Result<(), Failure> {
        Err(Failure::Failed(
            "this rigreel was built without the window; build it with `--features preview`, \
             or look at one frame with `rigreel render --at T -o still.png`"
                .into(),
        ))
    }
}
