//! Parses the command line, runs a command, and turns its result into an exit status.
//!
//! The doc comments on commands and on their fields are the help texts.

mod check;
mod console;
mod convert;
mod default_output;
mod earlier_import;
mod failure;
mod inputs;
mod join;
mod json_report;
mod new;
mod options;
mod pose;
mod preview;
mod render;
mod scene_summary;
mod sheets;
mod signals;
mod test;
mod values;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use failure::Failure;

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
    Render(render::RenderCommand),
    /// Join the shards of a split render into one mp4, without encoding the frames again
    Join(join::JoinCommand),
    /// Report every problem in a scene and in its film, and sum up what was loaded
    Check(check::CheckCommand),
    /// Print where everything is, as JSON, with a line for each moment
    Pose(pose::PoseCommand),
    /// Play a scene in a window, and reload it whenever it is saved
    Preview(preview::PreviewCommand),
    /// Compare scenes' frames with stored golden frames
    Test(test::TestCommand),
    /// Convert a model, motion or level from another tool to one editable scene
    Import(convert::ImportCommand),
    /// Write a scene again with ordinary keys in place of its script, shots and named times
    Expand(convert::ExpandCommand),
    /// Write a scene with its skins, motion and camera, or one actor with its clips, as binary glTF
    Export(convert::ExportCommand),
    /// Give a humanoid model bones and skin weights, and write it as binary glTF or as a scene
    Rig(convert::RigCommand),
    /// Draw a contact sheet: many moments of the film in one labelled picture
    Contact(sheets::ContactCommand),
    /// Draw a sprite sheet of an actor, with a JSON atlas beside it
    Sprites(sheets::SpritesCommand),
    /// Write a small scene to start from
    New(new::NewCommand),
    /// Print the JSON Schema of a scene, for editors
    Schema,
    /// Print a script that completes commands in a shell
    Completions { shell: Shell },
}

pub fn run() -> ExitCode {
    signals::catch_interrupts();
    signals::survive_file_size_limit();
    match Cli::parse_from(wild::args_os()).command.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}

impl Command {
    fn run(self) -> Result<(), Failure> {
        match self {
            Self::Render(command) => command.run(),
            Self::Join(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::Pose(command) => command.run(),
            Self::Preview(command) => command.run(),
            Self::Test(command) => command.run(),
            Self::Import(command) => command.run(),
            Self::Expand(command) => command.run(),
            Self::Export(command) => command.run(),
            Self::Rig(command) => command.run(),
            Self::Contact(command) => command.run(),
            Self::Sprites(command) => command.run(),
            Self::New(command) => command.run(),
            Self::Schema => console::print_result(rigreel::schema()),
            Self::Completions { shell } => print_completions(shell),
        }
    }
}

fn print_completions(shell: Shell) -> Result<(), Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "rigreel", &mut script);
    console::print_result(String::from_utf8_lossy(&script).trim_end())
}
