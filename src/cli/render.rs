//! `rigreel render`.

use std::io::{self, IsTerminal, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::Args;
use indicatif::{DecimalBytes, ProgressBar, ProgressStyle};
use rigreel::{Film, Scene, Severity, Summary};

use super::{BackendOption, EncoderName, Failure, Inputs, console, interrupts, values};

const PROGRESS_STEPS: u64 = 1000;

#[derive(Args)]
pub struct Render {
    #[command(flatten)]
    inputs: Inputs,
    /// An .mp4, .gif, .webm or .png (with %04d for a sequence), or - for raw RGBA [default: out/NAME.mp4]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Render only this moment, in seconds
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
    /// Render the Ith of N equal parts, counting from 1, for `rigreel join` [default output: out/NAME.I-of-N.mp4]
    #[arg(long, value_name = "I/N", value_parser = values::shard)]
    shard: Option<(u32, u32)>,
    /// Leave an output that is already there; of a PNG sequence, render only the missing frames
    #[arg(long)]
    skip_existing: bool,
    /// The quickest look: small, and encoded in haste
    #[arg(long)]
    draft: bool,
    /// Override the scene's frames a second
    #[arg(long, value_name = "N", value_parser = values::fps)]
    fps: Option<f64>,
    /// Override the size of the output
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    size: Option<(u32, u32)>,
    /// Override the resolution that is drawn
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    resolution: Option<(u32, u32)>,
    #[command(flatten)]
    backend: BackendOption,
    /// What makes an mp4; auto takes ffmpeg if it is installed with libx264
    #[arg(long, value_enum, ignore_case = true, default_value = "auto")]
    encoder: EncoderName,
    /// Quality of an mp4 or WebM, from 0 (best) to 51 [default: 20]
    #[arg(long, value_name = "N")]
    crf: Option<u8>,
    /// How many threads draw [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// No progress, notes or summary; warnings and errors still show
    #[arg(short, long)]
    quiet: bool,
}

impl Render {
    pub fn run(&self) -> Result<(), Failure> {
        let started = Instant::now();
        let ending = self.shard.map_or("mp4".into(), |(index, count)| format!("{index}-of-{count}.mp4"));
        let output = self
            .output
            .clone()
            .unwrap_or_else(|| super::convert::default_output(&self.inputs.paths[0], &ending));
        let is_raw = output == Path::new("-");
        if is_raw && io::stdout().is_terminal() {
            return Err(Failure::Usage("`-o -` writes raw frames; pipe them to a program or a file".into()));
        }
        let scene = self.load()?;

        let bar = if self.quiet { ProgressBar::hidden() } else { progress_bar() };
        let film =
            self.film(&scene).on_progress(|share| bar.set_position((share * PROGRESS_STEPS as f64) as u64));
        let written = if is_raw {
            film.write_raw(unbuffered_stdout())
        } else {
            let interrupted = interrupts::catch();
            film.cancel_on(&interrupted).write(&output)
        };
        bar.finish_and_clear();
        let summary = written?;
        if !self.quiet {
            let name = if is_raw { "standard output".into() } else { output.to_string_lossy() };
            summarise(&summary, &console::plain(&name), started.elapsed().as_secs_f64());
        }
        Ok(())
    }

    fn load(&self) -> Result<Scene, Failure> {
        let mut loader = self.inputs.loading.loader().draft(self.draft);
        if let Some(fps) = self.fps {
            loader = loader.fps(fps);
        }
        if let Some((width, height)) = self.size {
            loader = loader.size(width, height);
        }
        if let Some((width, height)) = self.resolution {
            loader = loader.resolution(width, height);
        }
        console::load(
            &loader,
            &self.inputs.paths,
            if self.quiet { Severity::Warning } else { Severity::Note },
        )
    }

    fn film<'a>(&self, scene: &'a Scene) -> Film<'a> {
        let film = Film::new(scene)
            .backend(self.backend.get())
            .encoder(self.encoder.into())
            .skip_existing(self.skip_existing);
        let film = self.shard.into_iter().fold(film, |film, (index, count)| film.shard(index, count));
        let film = self.crf.into_iter().fold(film, Film::crf);
        let film = self.threads.into_iter().fold(film, Film::threads);
        match (self.at, self.frames.clone()) {
            (Some(t), _) => film.at(t),
            (_, Some(frames)) => film.frames(frames),
            _ => film.seconds(self.from.unwrap_or(0.0)..self.to.unwrap_or(f64::INFINITY)),
        }
    }
}

/// Draws itself only if standard error is a terminal.
fn progress_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("Rendering [{wide_bar}] {percent:>3}%, {eta} left");
    ProgressBar::new(PROGRESS_STEPS).with_style(style.expect("the template is valid").progress_chars("=> "))
}

fn summarise(summary: &Summary, name: &str, seconds: f64) {
    summary.notes().iter().for_each(|note| console::note(note));
    if summary.frames() == 0 {
        return;
    }
    let (frames, (width, height)) = (console::counted(summary.frames() as usize, "frame"), summary.size());
    let (bytes, encoding, renderer) = (DecimalBytes(summary.bytes()), summary.encoding(), summary.renderer());
    console::say(&format!(
        "Wrote {name}: {frames}, {width}x{height}, {bytes}, {encoding}, drawn by {renderer} in {seconds:.2} s\n"
    ));
}

/// `io::stdout` searches everything that it is given for line ends.
fn unbuffered_stdout() -> Box<dyn Write + Send> {
    #[cfg(unix)]
    if let Ok(descriptor) = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned() {
        return Box::new(std::fs::File::from(descriptor));
    }
    Box::new(io::stdout())
}
