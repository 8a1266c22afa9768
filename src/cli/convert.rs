//! `rigreel import` and `rigreel export`.

use std::path::{Path, PathBuf};

use clap::Args;
use rigreel::{Scene, Severity};

use super::console::{self, counted, plain};
use super::{Failure, Inputs, Loading};

#[derive(Args)]
pub struct Import {
    /// A glTF, GLB, FBX, OBJ or BVH file, or a level
    file: PathBuf,
    /// The scene to write [default: out/NAME.json]
    #[arg(short, long, value_name = "SCENE.json")]
    output: Option<PathBuf>,
    #[command(flatten)]
    loading: Loading,
}

impl Import {
    pub fn run(&self) -> Result<(), Failure> {
        let output = self.output.clone().unwrap_or_else(|| default_output(&self.file, "json"));
        let scene = console::diagnosed(self.loading.loader().import(&self.file, &output), Severity::Note)?;
        let clips = scene.pose(0.0).actors().map(|actor| actor.clip_names().len()).sum();
        say_written(&output, &scene, &counted(clips, "clip"));
        Ok(())
    }
}

#[derive(Args)]
pub struct Export {
    #[command(flatten)]
    inputs: Inputs,
    /// The file to write [default: out/NAME.glb]
    #[arg(short, long, value_name = "OUT.glb")]
    output: Option<PathBuf>,
}

impl Export {
    pub fn run(&self) -> Result<(), Failure> {
        let output = self.output.clone().unwrap_or_else(|| default_output(&self.inputs.paths[0], "glb"));
        let scene = console::load(&self.inputs.loading.loader(), &self.inputs.paths, Severity::Note)?;
        scene.export(&output)?;
        say_written(&output, &scene, &format!("{:.2} s", scene.duration()));
        Ok(())
    }
}

/// `out/NAME.ending`, after the input.
pub fn default_output(input: &Path, ending: &str) -> PathBuf {
    let input = input.to_str().and_then(|name| name.strip_prefix("builtin:")).map_or(input, Path::new);
    Path::new("out").join(input.file_stem().unwrap_or_default()).with_added_extension(ending)
}

fn say_written(output: &Path, scene: &Scene, motion: &str) {
    let pose = scene.pose(0.0);
    let objects = || pose.actors().chain(pose.props());
    let triangles = counted(objects().map(|object| object.triangle_count()).sum(), "triangle");
    let bones = counted(objects().map(|object| object.bones().len()).sum(), "bone");
    console::say(&format!("Wrote {}: {triangles}, {bones}, {motion}\n", plain(&output.to_string_lossy())));
}
