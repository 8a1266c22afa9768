//! `rigreel preview`.

use std::path::PathBuf;

use clap::Args;

use super::{BackendOption, Failure, Loading, values};

#[derive(Args)]
pub struct Preview {
    /// A scene file, or the parts of one in any order [default: wait for files to be dropped]
    #[arg(value_name = "INPUT")]
    paths: Vec<PathBuf>,
    /// Open paused at this time, in seconds
    #[arg(long, value_name = "T", value_parser = values::seconds)]
    at: Option<f64>,
    #[command(flatten)]
    backend: BackendOption,
    #[command(flatten)]
    loading: Loading,
}

impl Preview {
    #[cfg(feature = "preview")]
    pub fn run(&self) -> Result<(), Failure> {
        let loader = self.loading.loader();
        if !self.paths.is_empty() {
            let loaded = super::console::load(&loader, &self.paths, rigreel::Severity::Note);
            // A mistake in a file is what the window is for. A mistake in the command is not.
            let exists = |path: &PathBuf| path.is_file() || path.to_string_lossy().starts_with("builtin:");
            if self.loading.strict || !self.paths.iter().all(exists) {
                loaded?;
            }
        }
        let preview = rigreel::Preview::new(loader, &self.paths).backend(self.backend.get());
        Ok(self.at.into_iter().fold(preview, rigreel::Preview::at).run()?)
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
