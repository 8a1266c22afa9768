//! The arguments that name a scene's files and say how to load them.

use std::path::{Path, PathBuf};

use clap::Args;
use rigreel::{Error, Loader, Scene, Severity};

use super::default_output::{OutputKind, named_after};
use super::{Failure, console};

/// An input that starts with this names a model that is part of the library, not a file.
pub const BUILTIN_PREFIX: &str = "builtin:";

/// The files of one scene.
#[derive(Args)]
pub struct Inputs {
    /// A scene file, a level, or the separate files of a scene (model, skeleton, motion, camera, texture) in any order. A
    /// model may be glTF, GLB, FBX, OBJ, VRM, Blockbench, VOX or builtin:humanoid, and a motion may also be BVH or VRMA
    #[arg(required = true, value_name = "INPUT")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub options: LoadOptions,
}

impl Inputs {
    /// Loads the scene, and prints all its diagnostics.
    pub fn load(&self) -> Result<Scene, Failure> {
        print_diagnostics(self.options.loader().load(&self.paths), Severity::Note)
    }

    /// The output that the user gave, or else the default for the first input.
    pub fn output_or_default(
        &self,
        given: Option<&Path>,
        kind: OutputKind,
        extension: &str,
    ) -> Result<PathBuf, Failure> {
        kind.choose(given, named_after(&self.paths[0], extension))
    }
}

/// What every command that loads a scene takes.
#[derive(Args)]
pub struct LoadOptions {
    /// Fail on a warning
    #[arg(long)]
    pub strict: bool,
    /// The clip that a model plays when it is given without a scene; numbers count from 0 [default: the first that moves]
    #[arg(long, value_name = "NAME_OR_NUMBER")]
    pub clip: Option<String>,
    /// Refuse any file outside this folder that a scene, model or level names, even through a link
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
}

impl LoadOptions {
    pub fn loader(&self) -> Loader {
        let mut loader = self.loader_without_clip();
        if let Some(clip) = &self.clip {
            loader = loader.clip(clip);
        }
        loader
    }

    pub fn loader_without_clip(&self) -> Loader {
        let mut loader = Loader::new().strict(self.strict);
        if let Some(root) = &self.root {
            loader = loader.root(root);
        }
        loader
    }
}

/// Prints a load's diagnostics of at least this severity, whether or not it succeeded, and passes its result on.
pub fn print_diagnostics(loaded: Result<Scene, Error>, at_least: Severity) -> Result<Scene, Failure> {
    let diagnostics = loaded.as_ref().map_or_else(Error::diagnostics, Scene::diagnostics);
    console::print_diagnostics(diagnostics, at_least);
    Ok(loaded?)
}
