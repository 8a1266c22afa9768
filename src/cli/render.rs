//! `rigreel render`.

#[cfg(unix)]
use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::ops::Range;
#[cfg(unix)]
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::{Args, ValueEnum};
use indicatif::{DecimalBytes, ProgressBar, ProgressStyle};
use rigreel::{Error, Film, Loader, Pass, Scene, Severity, Summary};
use serde_json::{Value, json};

use super::console::{self, counted, dimensions, escaped_path};
use super::default_output::OutputKind;
use super::inputs::{Inputs, print_diagnostics};
use super::options::{BackendOption, EncoderName, SizeOptions, SpanOptions};
use super::{Failure, json_report, signals, values};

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
    #[command(flatten)]
    span: SpanOptions,
    /// Render the Ith of N equal shards, counting from 1, for `rigreel join` [default output: out/NAME.I-of-N.mp4]
    #[arg(long, value_name = "I/N", value_parser = values::shard)]
    shard: Option<(u32, u32)>,
    /// Keep an output that already exists; for a PNG sequence, render only the missing frames
    #[arg(long)]
    skip_existing: bool,
    /// Draw each pixel's depth, its object's id or its normal, in place of its colour
    #[arg(long, value_enum, ignore_case = true)]
    pass: Option<PassName>,
    /// The distances, in metres, that the depth pass draws as white and as black [default: chosen from the whole film]
    #[arg(long, value_name = "NEAR,FAR", value_parser = values::depths, requires = "pass")]
    depth_range: Option<Range<f64>>,
    /// Print the result as JSON, whether or not the render succeeds
    #[arg(long)]
    json: bool,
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

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum PassName {
    Depth,
    Id,
    Normal,
}

impl RenderCommand {
    pub fn run(&self) -> Result<(), Failure> {
        if self.json {
            let mut report = json_report::start();
            let outcome = self.render_into(&mut report);
            return json_report::finish(report, outcome);
        }
        let started = Instant::now();
        let output = self.output_path()?;
        let is_raw = output == Path::new("-");
        if is_raw && io::stdout().is_terminal() {
            return Err(Failure::Usage("`-o -` writes raw frames; pipe them to a program or a file".into()));
        }
        let at_least = if self.quiet { Severity::Warning } else { Severity::Note };
        let scene = print_diagnostics(self.loader()?.load(&self.inputs.paths), at_least)?;
        let summary = self.write(self.film(&scene), &output)?;
        if !self.quiet {
            let name = if is_raw { "standard output".into() } else { escaped_path(&output) };
            print_summary(&summary, &name, started.elapsed());
        }
        Ok(())
    }

    /// Renders, and adds what would be printed to the JSON.
    fn render_into(&self, report: &mut Value) -> Result<(), Failure> {
        let started = Instant::now();
        let output = self.output_path()?;
        if output == Path::new("-") {
            return Err(Failure::Usage("`--json` and `-o -` would both write to standard output".into()));
        }
        let scene = json_report::add_diagnostics(report, self.loader()?.load(&self.inputs.paths))?;
        let mut film = self.film(&scene);
        if let Some(depths) = film.depths() {
            report["depthRange"] = json!([depths.start, depths.end]);
            film = film.depth_range(depths);
        }
        let summary = self.write(film, &output)?;
        report["output"] = output.to_string_lossy().into();
        report["frames"] = summary.frames().into();
        report["fps"] = scene.fps().into();
        report["size"] = json!(summary.size());
        report["bytes"] = summary.bytes().into();
        report["encoding"] = summary.encoding().into();
        report["renderer"] = summary.renderer().into();
        report["notes"] = summary.notes().into();
        report["seconds"] = (started.elapsed().as_millis() as f64 / 1000.0).into();
        if self.pass == Some(PassName::Id) {
            let pose = scene.pose(0.0);
            let objects = pose.actors().chain(pose.props());
            report["ids"] =
                objects.map(|object| json!({"name": object.name(), "color": object.id_colour()})).collect();
        }
        Ok(())
    }

    fn write(&self, film: Film, output: &Path) -> Result<Summary, Error> {
        let bar = if self.quiet || self.json { ProgressBar::hidden() } else { progress_bar() };
        let film = film.on_progress(|done| bar.set_position((done * PROGRESS_STEPS as f64) as u64));
        let written = if output == Path::new("-") {
            film.write_raw(unbuffered_stdout())
        } else {
            film.cancel_on(signals::defer()).write(output)
        };
        bar.finish_and_clear();
        written
    }

    fn output_path(&self) -> Result<PathBuf, Failure> {
        let extension = match self.shard {
            Some((index, count)) => format!("{index}-of-{count}.mp4"),
            None => "mp4".into(),
        };
        self.inputs.output_or_default(self.output.as_deref(), OutputKind::Mp4, &extension)
    }

    fn loader(&self) -> Result<Loader, Failure> {
        let mut loader = self.size.apply(self.inputs.loader()?).draft(self.draft);
        if let Some(fps) = self.fps {
            loader = loader.fps(fps);
        }
        if let Some((width, height)) = self.resolution {
            loader = loader.resolution(width, height);
        }
        Ok(loader)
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
        if let Some(pass) = self.pass {
            film = film.pass(match pass {
                PassName::Depth => Pass::Depth,
                PassName::Id => Pass::Id,
                PassName::Normal => Pass::Normal,
            });
        }
        if let Some(depths) = &self.depth_range {
            film = film.depth_range(depths.clone());
        }
        if let Some(t) = self.at { film.at(t) } else { self.span.apply(film) }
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
