//! `rigreel join`.

use std::path::PathBuf;

use clap::Args;
use indicatif::DecimalBytes;

use super::console::{self, counted, plain};
use super::{EncoderName, Failure, interrupts};

#[derive(Args)]
pub struct Join {
    /// The mp4 files from `render --shard` or `render --frames`, in any order
    #[arg(required = true, value_name = "PART")]
    parts: Vec<PathBuf>,
    /// The whole film
    #[arg(short, long, value_name = "OUT.mp4", default_value = "out/joined.mp4")]
    output: PathBuf,
    /// What encodes the sound; auto takes ffmpeg if it is installed
    #[arg(long, value_enum, ignore_case = true, default_value = "auto")]
    encoder: EncoderName,
    /// No summary
    #[arg(short, long)]
    quiet: bool,
}

impl Join {
    pub fn run(&self) -> Result<(), Failure> {
        let interrupted = interrupts::catch();
        let join = rigreel::Join::new(&self.parts).encoder(self.encoder.into()).cancel_on(&interrupted);
        let summary = join.write(&self.output)?;
        if !self.quiet {
            let (name, (width, height)) = (plain(&self.output.to_string_lossy()), summary.size());
            let (frames, parts) =
                (counted(summary.frames() as usize, "frame"), counted(self.parts.len(), "part"));
            let (bytes, encoding) = (DecimalBytes(summary.bytes()), summary.encoding());
            console::say(&format!(
                "Wrote {name}: {frames} from {parts}, {width}x{height}, {bytes}, {encoding}\n"
            ));
        }
        Ok(())
    }
}
