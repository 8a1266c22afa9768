//! `rigreel import` and `rigreel export`.

use std::path::{Path, PathBuf};

use clap::Args;
use rigreel::{Scene, Severity};

use super::console::{self, counted, escaped_path};
use super::default_output::{OutputKind, named_after};
use super::earlier_import::keeping_old_scene;
use super::inputs::{Inputs, LoadOptions, print_diagnostics};
use super::{Failure, signals};

#[derive(Args)]
pub struct ImportCommand {
    /// A glTF, GLB, FBX, OBJ or BVH file, or a level
    file: PathBuf,
    /// The scene to write [default: out/NAME.json]
    #[arg(short, long, value_name = "SCENE.json")]
    output: Option<PathBuf>,
    #[command(flatten)]
    load_options: LoadOptions,
}

impl ImportCommand {
    pub fn run(&self) -> Result<(), Failure> {
        let output = OutputKind::Import.choose(self.output.as_deref(), named_after(&self.file, "json"))?;
        signals::protect(&output);
        let import =
            || print_diagnostics(self.load_options.loader().import(&self.file, &output), Severity::Note);
        let scene = if self.output.is_some() { import()? } else { keeping_old_scene(&output, import)? };
        let clips = scene.pose(0.0).actors().map(|actor| actor.clip_names().len()).sum();
        print_written(&output, &scene, &counted(clips, "clip"));
        Ok(())
    }
}

#[derive(Args)]
pub struct ExportCommand {
    #[command(flatten)]
    inputs: Inputs,
    /// The file to write [default: out/NAME.glb]
    #[arg(short, long, value_name = "OUT.glb")]
    output: Option<PathBuf>,
}

impl ExportCommand {
    pub fn run(&self) -> Result<(), Failure> {
        let output = self.inputs.output_or_default(self.output.as_deref(), OutputKind::Export, "glb")?;
        let scene = self.inputs.load()?;
        signals::protect(&output);
        scene.export(&output)?;
        print_written(&output, &scene, &format!("{:.2} s", scene.duration()));
        Ok(())
    }
}

/// `motion` says how much animation the file holds.
fn print_written(output: &Path, scene: &Scene, motion: &str) {
    let pose = scene.pose(0.0);
    let objects = || pose.actors().chain(pose.props());
    let triangles = counted(objects().map(|object| object.triangle_count()).sum(), "triangle");
    let bones = counted(objects().map(|object| object.bones().len()).sum(), "bone");
    console::print_status(&format!("Wrote {}: {triangles}, {bones}, {motion}", escaped_path(output)));
}
