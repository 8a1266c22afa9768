//! `rigreel test`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use clap::Args;
use rigreel::{Comparison, Golden, Loader, Scene, Severity};
use serde_json::{Value, json};

use super::console::{self, counted, escaped_path};
use super::inputs::{LoadOptions, as_file_name, print_diagnostics, with_stdin};
use super::options::BackendOption;
use super::{Failure, json_report, signals, values};

#[derive(Args)]
pub struct TestCommand {
    /// The scene files, each of which is tested separately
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
    /// Print the result as JSON, whether or not the scenes pass
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    backend: BackendOption,
    #[command(flatten)]
    load_options: LoadOptions,
}

impl TestCommand {
    pub fn run(&self) -> Result<(), Failure> {
        self.refuse_shared_folders()?;
        if self.json {
            return self.run_as_json();
        }
        let mut failed = 0;
        let mut advice = "";
        for path in &self.scenes {
            match self.test(path) {
                Ok(true) => {}
                Ok(false) => {
                    failed += 1;
                    advice = "; if the new frames are right, store them with `--update`";
                }
                Err(Failure::Failed(message)) => {
                    failed += 1;
                    console::print_error(&format!("{}: {message}", escaped_path(path)));
                }
                Err(failure) => return Err(failure),
            }
        }
        if failed == 0 {
            return Ok(());
        }
        Err(Failure::Failed(format!("{failed} of {} failed{advice}", counted(self.scenes.len(), "scene"))))
    }

    fn run_as_json(&self) -> Result<(), Failure> {
        let mut entries = Vec::new();
        for path in &self.scenes {
            let mut entry =
                json!({"scene": path.to_string_lossy(), "ok": false, "diagnostics": [], "frames": []});
            match self.test_into(&mut entry, path) {
                Ok(()) => {}
                Err(Failure::Failed(message)) => entry["error"] = message.into(),
                Err(failure) => return Err(failure),
            }
            entries.push(entry);
        }
        let outcome =
            if entries.iter().all(|entry| entry["ok"] == true) { Ok(()) } else { Err(Failure::Silent) };
        json_report::finish(json!({"ok": true, "scenes": entries}), outcome)
    }

    /// As `test`, with the results added to the scene's entry in the JSON.
    fn test_into(&self, entry: &mut Value, path: &Path) -> Result<(), Failure> {
        let scene = json_report::add_diagnostics(entry, self.loader_for(path)?.load([path]))?;
        let folder = self.folder_for(path);
        signals::protect(&folder.join("frames.json"));
        entry["golden"] = folder.to_string_lossy().into();
        let golden = self.golden_for(&scene, &folder);
        let frames: Vec<_> = if self.update {
            golden.update()?.into_iter().map(|t| json!({"t": t, "ok": true, "stored": true})).collect()
        } else {
            golden.compare()?.iter().map(comparison_json).collect()
        };
        entry["ok"] = frames.iter().all(|frame| frame["ok"] == true).into();
        entry["frames"] = frames.into();
        Ok(())
    }

    fn loader_for(&self, scene: &Path) -> Result<Loader, Failure> {
        with_stdin(self.load_options.loader(), &[scene])
    }

    /// The folder that holds a scene's goldens.
    fn folder_for(&self, scene: &Path) -> PathBuf {
        let scene = as_file_name(scene);
        let parent = self.golden.clone().unwrap_or_else(|| scene.with_file_name("golden"));
        parent.join(scene.file_stem().unwrap_or_default())
    }

    fn refuse_shared_folders(&self) -> Result<(), Failure> {
        let mut scene_by_folder = HashMap::new();
        for scene in &self.scenes {
            let folder = self.folder_for(scene);
            if let Some(other) = scene_by_folder.insert(folder.clone(), scene)
                && other != scene
            {
                return Err(Failure::Usage(format!(
                    "`{}` and `{}` would both keep their goldens in `{}`",
                    escaped_path(other),
                    escaped_path(scene),
                    escaped_path(&folder)
                )));
            }
        }
        Ok(())
    }

    /// Compares or stores one scene's frames. Returns whether every frame passed.
    fn test(&self, path: &Path) -> Result<bool, Failure> {
        let name = escaped_path(path);
        let scene = print_diagnostics(self.loader_for(path)?.load([path]), Severity::Warning)?;
        let folder = self.folder_for(path);
        signals::protect(&folder.join("frames.json"));
        let golden = self.golden_for(&scene, &folder);
        if self.update {
            let stored = counted(golden.update()?.len(), "frame");
            console::print_result(format!("stored {name}: {stored} in {}", escaped_path(&folder)))?;
            return Ok(true);
        }

        let comparisons = golden.compare()?;
        if comparisons.iter().all(Comparison::passed) {
            console::print_result(format!("ok {name}: {}", describe_passed(&comparisons)))?;
            return Ok(true);
        }
        for comparison in comparisons.iter().filter(|comparison| !comparison.passed()) {
            console::print_result(format!("FAILED {name} {comparison}"))?;
        }
        Ok(false)
    }

    fn golden_for<'a>(&self, scene: &'a Scene, folder: &Path) -> Golden<'a> {
        let mut golden = Golden::new(scene, folder).backend(self.backend.get());
        if !self.at.is_empty() {
            golden = golden.at(self.at.iter().copied());
        }
        if let Some(count) = self.count {
            golden = golden.spread(count);
        }
        if let Some(levels) = self.tolerance {
            golden = golden.tolerance(levels);
        }
        if let Some(fraction) = self.max_changed {
            golden = golden.max_changed(fraction);
        }
        golden
    }
}

fn comparison_json(comparison: &Comparison) -> Value {
    json!({
        "t": comparison.time(),
        "ok": comparison.passed(),
        "changed": comparison.changed(),
        "message": comparison.failure(),
        "difference": comparison.difference().map(Path::to_string_lossy),
    })
}

fn describe_passed(comparisons: &[Comparison]) -> String {
    let frames = counted(comparisons.len(), "frame");
    let most_changed = comparisons.iter().map(Comparison::changed).fold(0.0, f64::max);
    if most_changed > 0.0 {
        format!("{frames}, with up to {:.3}% of the pixels changed", most_changed * 100.0)
    } else {
        frames
    }
}
