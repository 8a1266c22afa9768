//! `rigreel join`.

use std::path::PathBuf;

use clap::Args;
use indicatif::DecimalBytes;
use rigreel::Join;

use super::console::{self, counted, dimensions, escaped_path};
use super::default_output::OutputKind;
use super::options::EncoderName;
use super::{Failure, signals};

#[derive(Args)]
pub struct JoinCommand {
    /// The mp4 files from `render --shard` or `render --frames`, in any order
    #[arg(required = true, value_name = "PART")]
    parts: Vec<PathBuf>,
    /// The mp4 to write [default: out/joined.mp4]
    #[arg(short, long, value_name = "OUT.mp4")]
    output: Option<PathBuf>,
    /// The encoder for the sound; auto uses ffmpeg if it is installed
    #[arg(long, value_enum, ignore_case = true, default_value = "auto")]
    encoder: EncoderName,
    /// Print no summary
    #[arg(short, long)]
    quiet: bool,
}

impl JoinCommand {
    pub fn run(&self) -> Result<(), Failure> {
        let output = OutputKind::Mp4.choose(self.output.as_deref(), "out/joined.mp4".into())?;
        let join = Join::new(&self.parts).encoder(self.encoder.into()).cancel_on(signals::defer());
        let summary = join.write(&output)?;
        if !self.quiet {
            console::print_status(&format!(
                "Wrote {}: {} from {}, {}, {}, {}",
                escaped_path(&output),
                counted(summary.frames() as usize, "frame"),
                counted(self.parts.len(), "part"),
                dimensions(summary.size()),
                DecimalBytes(summary.bytes()),
                summary.encoding()
            ));
        }
        Ok(())
    }
}
