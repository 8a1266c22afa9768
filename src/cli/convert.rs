//! `rigreel import`, `rigreel expand`, `rigreel export` and `rigreel rig`.

use std::path::{Path, PathBuf};

use clap::Args;
use rigreel::{Loader, RigOptions, Scene, Severity};

use super::console::{self, counted, escaped_path};
use super::default_output::{OutputKind, named_after};
use super::earlier_import::keeping_old_scene;
use super::inputs::{Inputs, LoadOptions, clip_names, print_diagnostics, with_stdin};
use super::{Failure, signals};

#[derive(Args)]
pub struct ImportCommand {
    /// A glTF, GLB, FBX, OBJ, VRM, Blockbench, VOX or BVH file, or a level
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
        let loader = with_stdin(self.load_options.loader(), &[&self.file])?;
        let import = || print_diagnostics(loader.import(&self.file, &output), Severity::Note);
        let scene = if self.output.is_some() { import()? } else { keeping_old_scene(&output, import)? };
        let clips = scene.pose(0.0).actors().map(|actor| actor.clip_names().len()).sum();
        print_written(&output, &scene, &counted(clips, "clip"));
        Ok(())
    }
}

#[derive(Args)]
pub struct ExpandCommand {
    /// The scene file
    scene: PathBuf,
    /// The scene to write [default: out/NAME.plain.json]
    #[arg(short, long, value_name = "PLAIN.json")]
    output: Option<PathBuf>,
    #[command(flatten)]
    load_options: LoadOptions,
}

impl ExpandCommand {
    pub fn run(&self) -> Result<(), Failure> {
        let output = self.output.clone().unwrap_or_else(|| named_after(&self.scene, "plain.json"));
        signals::protect(&output);
        let loader = with_stdin(self.load_options.loader(), &[&self.scene])?;
        let expand = || print_diagnostics(loader.expand(&self.scene, &output), Severity::Note);
        let scene = if self.output.is_some() { expand()? } else { keeping_old_scene(&output, expand)? };
        print_written(&output, &scene, &format!("{:.2} s", scene.duration()));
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
    /// Write one actor for a game engine, with these clips, or `all`, as named animations; a * stands for any text
    #[arg(long, value_name = "A,B,...", value_delimiter = ',', conflicts_with = "clip")]
    clips: Vec<String>,
    /// The actor whose clips to write [default: the first actor]
    #[arg(long, value_name = "NAME", requires = "clips")]
    actor: Option<String>,
}

impl ExportCommand {
    pub fn run(&self) -> Result<(), Failure> {
        let output = self.inputs.output_or_default(self.output.as_deref(), OutputKind::Export, "glb")?;
        if !self.clips.is_empty() {
            let scene = self.inputs.load_all_clips()?;
            signals::protect(&output);
            let names = scene.export_clips(&output, self.actor.as_deref(), clip_names(&self.clips))?;
            console::print_status(&format!(
                "Wrote {}: one actor, {}",
                escaped_path(&output),
                counted(names.len(), "clip")
            ));
            return Ok(());
        }
        let scene = self.inputs.load()?;
        signals::protect(&output);
        scene.export(&output)?;
        console::print_left_out("a GLB file", &scene.left_out_of_export());
        print_written(&output, &scene, &format!("{:.2} s", scene.duration()));
        Ok(())
    }
}

#[derive(Args)]
pub struct RigCommand {
    /// The model: a humanoid that stands with Y up, in any format that a scene takes
    model: PathBuf,
    /// The file to write, which ends in .glb or .json [default: out/NAME.glb]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Scale the model to this height, and stand it on y = 0
    #[arg(long, value_name = "METRES")]
    height: Option<f64>,
    /// Leave out the meshes of this name; may be repeated
    #[arg(long, value_name = "MESH")]
    hide: Vec<String>,
    /// Fix a joint by hand, in the model's own space, as in forearm_l=0.45,1.4,0; may be repeated
    #[arg(long, value_name = "BONE=X,Y,Z", value_parser = joint)]
    joint: Vec<(String, [f64; 3])>,
    /// Fail on a warning
    #[arg(long)]
    strict: bool,
    /// Refuse any file outside this folder that the model names, even through a link
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
}

impl RigCommand {
    pub fn run(&self) -> Result<(), Failure> {
        let output = OutputKind::Export.choose(self.output.as_deref(), named_after(&self.model, "glb"))?;
        let mut loader = with_stdin(Loader::new().strict(self.strict), &[&self.model])?;
        if let Some(root) = &self.root {
            loader = loader.root(root);
        }
        signals::protect(&output);
        let scene = print_diagnostics(loader.rig(&self.model, &output, &self.options()), Severity::Note)?;
        print_written(&output, &scene, "at rest");
        Ok(())
    }

    fn options(&self) -> RigOptions {
        let mut options = RigOptions::new();
        if let Some(height) = self.height {
            options = options.height(height);
        }
        for mesh in &self.hide {
            options = options.hide(mesh);
        }
        for (bone, point) in &self.joint {
            options = options.joint(bone, *point);
        }
        options
    }
}

fn joint(text: &str) -> Result<(String, [f64; 3]), &'static str> {
    const EXPECTED: &str = "expected a bone and a point, such as forearm_l=0.45,1.4,0";
    let (bone, point) = text.split_once('=').ok_or(EXPECTED)?;
    let numbers: Option<Vec<_>> = point.split(',').map(|number| number.trim().parse::<f64>().ok()).collect();
    let point = numbers.and_then(|numbers| numbers.try_into().ok()).ok_or(EXPECTED)?;
    Ok((bone.trim().to_owned(), point))
}

/// `motion` says how much animation the file holds.
fn print_written(output: &Path, scene: &Scene, motion: &str) {
    let pose = scene.pose(0.0);
    let objects = || pose.actors().chain(pose.props());
    let triangles = counted(objects().map(|object| object.triangle_count()).sum(), "triangle");
    let bones = counted(objects().map(|object| object.bones().len()).sum(), "bone");
    console::print_status(&format!("Wrote {}: {triangles}, {bones}, {motion}", escaped_path(output)));
}
