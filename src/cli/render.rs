//! `rigreel render`.

#[cfg(unix)]
use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::ops::Range;
#[cfg(unix)]
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Args;
use indicatif::{DecimalBytes, ProgressBar, ProgressStyle};
use rigreel::{Film, Scene, Severity, Summary};

use super::console::{self, counted, dimensions, escaped_path};
use super::default_output::OutputKind;
use super::inputs::{Inputs, print_diagnostics};
use super::options::{BackendOption, EncoderName, SizeOptions};
use super::{Failure, signals, values};

const PROGRESS_STEPS: u64 = 1000;

#[derive(Args)]
pub struct RenderCommand {
    #[command(flatten)]
    inputs: Inputs,
    /// The .mp4, .gif, .webm or .png to write (with %04d for a sequence), or - for raw RGBA on standard output [default: out/NAME.mp4]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Render only one frame, at this time in seconds
    #[arg(long, value_name = "T", value_parser = values::seconds, allow_negative_numbers = true)]
    #[arg(conflicts_with_all = ["from", "to", "frames", "shard"])]
    at: Option<f64>,
    /// Start at this time, in seconds
    #[arg(long, value_name = "T", value_parser = values::seconds, conflicts_with = "frames")]
    from: Option<f64>,
    /// Stop before this time, in seconds
    #[arg(long, value_name = "T", value_parser = values::seconds, conflicts_with = "frames")]
    to: Option<f64>,
    /// Render frames A up to but not including B
    #[arg(long, value_name = "A..B", value_parser = values::frames)]
    frames: Option<Range<u32>>,
    /// Render the Ith of N equal shards, counting from 1, for `rigreel join` [default output: out/NAME.I-of-N.mp4]
    #[arg(long, value_name = "I/N", value_parser = values::shard)]
    shard: Option<(u32, u32)>,
    /// Keep an output that already exists; for a PNG sequence, render only the missing frames
    #[arg(long)]
    skip_existing: bool,
    /// Render quickly, at a small size and a lower quality
    #[arg(long)]
    draft: bool,
    /// Override the scene's frame rate
    #[arg(long, value_name = "N", value_parser = values::fps)]
    fps: Option<f64>,
    #[command(flatten)]
    size: SizeOptions,
    /// Override the resolution at which frames are drawn, before they are scaled to the size
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    resolution: Option<(u32, u32)>,
    #[command(flatten)]
    backend: BackendOption,
    /// The encoder for an mp4; auto uses the built-in one if the scale is a multiple of 4, and otherwise ffmpeg if it is installed
    #[arg(long, value_enum, ignore_case = true, default_value = "auto")]
    encoder: EncoderName,
    /// The quality of an mp4 or WebM, from 0 (best) to 51 [default: 20]
    #[arg(long, value_name = "N")]
    crf: Option<u8>,
    /// How many threads draw [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Print only warnings and errors, with no progress, notes or summary
    #[arg(short, long)]
    quiet: bool,
}

impl RenderCommand {
    pub fn run(&self) -> Result<(), Failure> {
        let started = Instant::now();
        let output = self.output_path()?;
        let is_raw = output == Path::new("-");
        if is_raw && io::stdout().is_terminal() {
            return Err(Failure::Usage("`-o -` writes raw frames; pipe them to a program or a file".into()));
        }
        let scene = self.load()?;

        let bar = if self.quiet { ProgressBar::hidden() } else { progress_bar() };
        let film =
            self.film(&scene).on_progress(|done| bar.set_position((done * PROGRESS_STEPS as f64) as u64));
        let written = if is_raw {
            film.write_raw(unbuffered_stdout())
        } else {
            film.cancel_on(signals::defer()).write(&output)
        };
        bar.finish_and_clear();
        let summary = written?;
        if !self.quiet {
            let name = if is_raw { "standard output".into() } else { escaped_path(&output) };
            print_summary(&summary, &name, started.elapsed());
        }
        Ok(())
    }

    fn output_path(&self) -> Result<PathBuf, Failure> {
        let extension = match self.shard {
            Some((index, count)) => format!("{index}-of-{count}.mp4"),
            None => "mp4".into(),
        };
        self.inputs.output_or_default(self.output.as_deref(), OutputKind::Mp4, &extension)
    }

    fn load(&self) -> Result<Scene, Failure> {
        let mut loader = self.size.apply(self.inputs.options.loader()).draft(self.draft);
        if let Some(fps) = self.fps {
            loader = loader.fps(fps);
        }
        if let Some((width, height)) = self.resolution {
            loader = loader.resolution(width, height);
        }
        let at_least = if self.quiet { Severity::Warning } else { Severity::Note };
        print_diagnostics(loader.load(&self.inputs.paths), at_least)
    }

    fn film<'a>(&self, scene: &'a Scene) -> Film<'a> {
        let mut film = Film::new(scene)
            .backend(self.backend.get())
            .encoder(self.encoder.into())
            .skip_existing(self.skip_existing);
        if let Some((index, count)) = self.shard {
            film = film.shard(index, count);
        }
        if let Some(crf) = self.crf {
            film = film.crf(crf);
        }
        if let Some(threads) = self.threads {
            film = film.threads(threads);
        }
        if let Some(t) = self.at {
            film.at(t)
        } else if let Some(frames) = &self.frames {
            film.frames(frames.clone())
        } else {
            film.seconds(self.from.unwrap_or(0.0)..self.to.unwrap_or(f64::INFINITY))
        }
    }
}

/// The bar draws itself only if standard error is a terminal.
fn progress_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("Rendering [{wide_bar}] {percent:>3}%, {eta} left");
    ProgressBar::new(PROGRESS_STEPS).with_style(style.expect("the template is valid").progress_chars("=> "))
}

fn print_summary(summary: &Summary, output_name: &str, elapsed: Duration) {
    for note in summary.notes() {
        console::print_note(note);
    }
    if summary.frames() == 0 {
        return;
    }
    console::print_status(&format!(
        "Wrote {output_name}: {}, {}, {}, {}, drawn by {} in {:.2} s",
        counted(summary.frames() as usize, "frame"),
        dimensions(summary.size()),
        DecimalBytes(summary.bytes()),
        summary.encoding(),
        summary.renderer(),
        elapsed.as_secs_f64()
    ));
}

/// `io::stdout` searches everything that it is given for line ends, which is slow for frames.
fn unbuffered_stdout() -> Box<dyn Write + Send> {
    #[cfg(unix)]
    if let Ok(descriptor) = io::stdout().as_fd().try_clone_to_owned() {
        return Box::new(File::from(descriptor));
    }
    Box::new(io::stdout())
}
