//! The arguments that name a scene's files and say how to load them.

use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use clap::Args;
use rigreel::{Error, Loader, Scene, Severity};

use super::default_output::{OutputKind, named_after};
use super::{Failure, console};

/// An input that starts with this names a model that is part of the library, not a file.
pub const BUILTIN_PREFIX: &str = "builtin:";

/// The input that is read from standard input.
pub const STDIN: &str = "-";
/// The library refuses a file of this size, and says what the limit is.
const TOO_MANY_BYTES: u64 = (512 << 20) + 1;

/// The files of one scene.
#[derive(Args)]
pub struct Inputs {
    /// A scene file, a level, or the separate files of a scene (model, skeleton, motion, camera, texture) in any order. A
    /// model may be glTF, GLB, FBX, OBJ, VRM, Blockbench, VOX or builtin:humanoid, and a motion may also be BVH or VRMA. With -,
    /// a file is read from standard input
    #[arg(required = true, value_name = "INPUT")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub options: LoadOptions,
}

impl Inputs {
    /// Loads the scene, and prints all its diagnostics.
    pub fn load(&self) -> Result<Scene, Failure> {
        print_diagnostics(self.loader()?.load(&self.paths), Severity::Note)
    }

    /// It reads standard input if that is an input, and so must be called only once.
    pub fn loader(&self) -> Result<Loader, Failure> {
        with_stdin(self.options.loader(), &self.paths)
    }

    /// Loads the scene with all its actors' clips, and with no regard to `--clip`.
    pub fn load_all_clips(&self) -> Result<Scene, Failure> {
        let loader = with_stdin(self.options.loader_without_clip().all_clips(true), &self.paths)?;
        print_diagnostics(loader.load(&self.paths), Severity::Warning)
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

    fn loader_without_clip(&self) -> Loader {
        let mut loader = Loader::new().strict(self.strict);
        if let Some(root) = &self.root {
            loader = loader.root(root);
        }
        loader
    }
}

/// Gives the loader all of standard input, if one of `paths` stands for that. Files that it names are looked for from the
/// working folder.
pub fn with_stdin(loader: Loader, paths: &[impl AsRef<Path>]) -> Result<Loader, Failure> {
    if !paths.iter().any(|path| path.as_ref() == STDIN) {
        return Ok(loader);
    }
    Ok(loader.file(STDIN, read_stdin()?))
}

/// What outputs and goldens are named after.
pub fn as_file_name(input: &Path) -> &Path {
    if input == STDIN { Path::new("stdin") } else { input }
}

pub fn read_stdin() -> Result<Vec<u8>, Failure> {
    if io::stdin().is_terminal() {
        return Err(Failure::Usage("`-` reads a scene from standard input; pipe one to it".into()));
    }
    let mut bytes = Vec::new();
    let read = io::stdin().take(TOO_MANY_BYTES).read_to_end(&mut bytes);
    read.map_err(|cause| Failure::Failed(format!("cannot read standard input: {cause}")))?;
    Ok(bytes)
}

/// The clips of a `--clips`, as the library takes them: an empty list is all of them.
pub fn clip_names(given: &[String]) -> &[String] {
    if given == ["all"] { &[] } else { given }
}

/// Prints a load's diagnostics of at least this severity, whether or not it succeeded, and passes its result on.
pub fn print_diagnostics(loaded: Result<Scene, Error>, at_least: Severity) -> Result<Scene, Failure> {
    let diagnostics = loaded.as_ref().map_or_else(Error::diagnostics, Scene::diagnostics);
    console::print_diagnostics(diagnostics, at_least);
    Ok(loaded?)
}
