//! Parses the command line, runs a command, and turns its result into an exit status.

mod check;
mod console;
mod convert;
mod interrupts;
mod join;
mod pose;
mod preview;
mod render;
mod sheets;
mod starter;
mod test;
mod values;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};
use rigreel::{Backend, Encoder, ErrorKind, Loader, Severity};

/// Poses skeletal rigs from JSON, draws them at a low resolution, and writes video.
#[derive(Parser)]
#[command(name = "rigreel", version, after_help = "Start with: rigreel new && rigreel render scene.json")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Render a scene to mp4, GIF, WebM, PNG or raw frames
    Render(render::Render),
    /// Put the parts of a split render together as one mp4, without encoding them again
    Join(join::Join),
    /// Report every problem in a scene and in its film, and what was loaded
    Check(check::Check),
    /// Print where everything is at one moment, as JSON
    Pose(pose::Pose),
    /// Play a scene in a window, and reload it whenever it is saved
    Preview(preview::Preview),
    /// Compare scenes' frames with stored ones
    Test(test::Test),
    /// Convert a model, motion or level from another tool to one editable scene
    Import(convert::Import),
    /// Write a scene, with its skins, motion and camera, as binary glTF
    Export(convert::Export),
    /// Draw one labelled picture of many moments
    Contact(sheets::Contact),
    /// Draw a sprite sheet of an actor, with JSON beside it
    Sprites(sheets::Sprites),
    /// Write a small scene to start from
    New(starter::New),
    /// Print the JSON Schema of a scene, for editors
    Schema,
    /// Print a script that completes commands in a shell
    Completions { shell: clap_complete::Shell },
}

/// The files of one scene.
#[derive(Args)]
struct Inputs {
    /// A scene file, a level, or the parts of a scene (model, skeleton, motion, camera, texture) in any order. A model may be glTF,
    /// GLB, FBX, OBJ or builtin:humanoid, and a motion BVH too
    #[arg(required = true, value_name = "INPUT")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    loading: Loading,
}

/// What every command that loads a scene takes.
#[derive(Args)]
struct Loading {
    /// Fail on a warning
    #[arg(long)]
    strict: bool,
    /// Which clip a bare model plays, counting from 0 [default: the first]
    #[arg(long, value_name = "NAME_OR_NUMBER")]
    clip: Option<String>,
    /// Refuse any file that a scene, model or level names outside this folder, links followed
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
}

impl Loading {
    fn loader(&self) -> Loader {
        self.clip.iter().fold(self.loader_without_clip(), Loader::clip)
    }

    fn loader_without_clip(&self) -> Loader {
        self.root.iter().fold(Loader::new().strict(self.strict), Loader::root)
    }
}

#[derive(Args)]
struct BackendOption {
    /// What draws the frames; the CPU's are the same on every machine
    #[arg(long, value_enum, ignore_case = true, default_value = "cpu")]
    backend: BackendName,
}

#[derive(Clone, Copy, ValueEnum)]
enum BackendName {
    Cpu,
    Gpu,
}

impl BackendOption {
    fn get(&self) -> Backend {
        match self.backend {
            BackendName::Cpu => Backend::Cpu,
            BackendName::Gpu => Backend::Gpu,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum EncoderName {
    Auto,
    Ffmpeg,
    Builtin,
}

impl From<EncoderName> for Encoder {
    fn from(name: EncoderName) -> Self {
        match name {
            EncoderName::Auto => Self::Auto,
            EncoderName::Ffmpeg => Self::Ffmpeg,
            EncoderName::Builtin => Self::Builtin,
        }
    }
}

/// Why a command did not succeed.
enum Failure {
    Usage(String),
    Failed(String),
    /// The command's own output has said it all.
    Reported,
}

impl From<rigreel::Error> for Failure {
    fn from(error: rigreel::Error) -> Self {
        let count = |severity, name| console::counted(error.diagnostics().count(severity), name);
        match error.kind() {
            ErrorKind::Usage => Self::Usage(error.to_string()),
            ErrorKind::Input if error.diagnostics().count(Severity::Error) == 0 => Self::Failed(format!(
                "stopped by {}, because of --strict",
                count(Severity::Warning, "warning")
            )),
            ErrorKind::Input => Self::Failed(format!("stopped by {}", count(Severity::Error, "error"))),
            _ => Self::Failed(error.to_string()),
        }
    }
}

pub fn run() -> ExitCode {
    interrupts::survive_size_limit();
    let result = match Cli::parse().command {
        Command::Render(command) => command.run(),
        Command::Join(command) => command.run(),
        Command::Check(command) => command.run(),
        Command::Pose(command) => command.run(),
        Command::Preview(command) => command.run(),
        Command::Test(command) => command.run(),
        Command::Import(command) => command.run(),
        Command::Export(command) => command.run(),
        Command::Contact(command) => command.run(),
        Command::Sprites(command) => command.run(),
        Command::New(command) => command.run(),
        Command::Schema => console::result(rigreel::schema()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "rigreel", &mut script);
            console::result(String::from_utf8_lossy(&script).trim_end())
        }
    };
    let (status, message) = match result {
        Ok(()) => (0, None),
        Err(Failure::Reported) => (1, None),
        Err(Failure::Failed(message)) => (1, Some(message)),
        Err(Failure::Usage(message)) => (2, Some(message)),
    };
    message.inspect(|message| console::error(message));
    ExitCode::from(status)
}
