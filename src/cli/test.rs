//! `rigreel test`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use clap::Args;
use rigreel::{Golden, Severity};

use super::console::{self, counted, plain};
use super::{BackendOption, Failure, Loading, values};

#[derive(Args)]
pub struct Test {
    /// Scene files, each tested on its own
    #[arg(required = true, value_name = "SCENE")]
    scenes: Vec<PathBuf>,
    /// Store the frames as the new goldens
    #[arg(long)]
    update: bool,
    /// Keep each scene's goldens in DIR/NAME/ [default: golden/ beside the scene]
    #[arg(long, value_name = "DIR")]
    golden: Option<PathBuf>,
    /// Take the frames at these times, in seconds [default: those last stored]
    #[arg(long, value_name = "T,...", value_delimiter = ',', value_parser = values::seconds, allow_negative_numbers = true)]
    at: Vec<f64>,
    /// Take this many frames, evenly spread [default: those last stored, or 5]
    #[arg(long, value_name = "N", conflicts_with = "at")]
    count: Option<u32>,
    /// A pixel has changed if a channel is off by more than this, out of 255 [default: 0, or 2 on the GPU]
    #[arg(long, value_name = "LEVELS")]
    tolerance: Option<u8>,
    /// A frame passes with up to this percentage of its pixels changed [default: 0, or 1 on the GPU]
    #[arg(long, value_name = "PERCENT", value_parser = values::percentage)]
    max_changed: Option<f64>,
    #[command(flatten)]
    backend: BackendOption,
    #[command(flatten)]
    loading: Loading,
}

impl Test {
    pub fn run(&self) -> Result<(), Failure> {
        self.refuse_shared_folders()?;
        let (mut differing, mut broken) = (0, 0);
        for path in &self.scenes {
            let name = plain(&path.to_string_lossy());
            match self.test(path, &name) {
                Ok(passed) => differing += usize::from(!passed),
                Err(Failure::Failed(message)) => {
                    console::error(&format!("{name}: {message}"));
                    broken += 1;
                }
                Err(failure) => return Err(failure),
            }
        }
        if differing + broken == 0 {
            return Ok(());
        }
        let advice =
            if differing > 0 { "; if the new frames are right, store them with `--update`" } else { "" };
        Err(Failure::Failed(format!(
            "{} of {} failed{advice}",
            differing + broken,
            counted(self.scenes.len(), "scene")
        )))
    }

    fn folder_for(&self, scene: &Path) -> PathBuf {
        let root = self.golden.clone().unwrap_or_else(|| scene.with_file_name("golden"));
        root.join(scene.file_stem().unwrap_or_default())
    }

    fn refuse_shared_folders(&self) -> Result<(), Failure> {
        let mut owners = HashMap::new();
        for scene in &self.scenes {
            if let Some(other) = owners.insert(self.folder_for(scene), scene).filter(|other| *other != scene)
            {
                let [a, b, folder] =
                    [other, scene, &self.folder_for(scene)].map(|path| plain(&path.to_string_lossy()));
                return Err(Failure::Usage(format!(
                    "`{a}` and `{b}` would both keep their goldens in `{folder}`"
                )));
            }
        }
        Ok(())
    }

    /// Whether every frame passed.
    fn test(&self, path: &Path, name: &str) -> Result<bool, Failure> {
        let (scene, folder) =
            (console::load(&self.loading.loader(), &[path], Severity::Warning)?, self.folder_for(path));
        let mut golden = Golden::new(&scene, &folder).backend(self.backend.get());
        if !self.at.is_empty() {
            golden = golden.at(self.at.iter().copied());
        }
        golden = self.count.into_iter().fold(golden, Golden::spread);
        golden = self.tolerance.into_iter().fold(golden, Golden::tolerance);
        golden = self.max_changed.into_iter().fold(golden, Golden::max_changed);
        if self.update {
            let frames = counted(golden.update()?.len(), "frame");
            return console::result(format!(
                "stored {name}: {frames} in {}",
                plain(&folder.to_string_lossy())
            ))
            .map(|()| true);
        }

        let frames = golden.compare()?;
        let failed: Vec<_> = frames.iter().filter(|frame| !frame.passed()).collect();
        for frame in &failed {
            console::result(format!("FAILED {name} {frame}"))?;
        }
        if failed.is_empty() {
            let most = frames.iter().map(|frame| frame.changed()).fold(0.0, f64::max);
            let within = if most > 0.0 {
                format!(", with up to {:.3}% of the pixels changed", most * 100.0)
            } else {
                String::new()
            };
            console::result(format!("ok {name}: {}{within}", counted(frames.len(), "frame")))?;
        }
        Ok(failed.is_empty())
    }
}
