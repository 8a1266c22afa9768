//! Options that several commands share, and the command line's names for the library's back ends and encoders.

use std::ops::Range;

use clap::{Args, ValueEnum};
use rigreel::{Backend, Encoder, Film, Loader};

use super::values::{self, SizeArgument};

#[derive(Args)]
pub struct SizeOptions {
    /// Override the size of the film's output, whose shape decides how shots are framed: a width and a height, or 720p,
    /// 1080p, 4k, vertical or square
    #[arg(long, value_name = "WxH", value_parser = values::output_size)]
    size: Option<SizeArgument>,
    /// Make the size of the film's output N times the resolution at which it is drawn
    #[arg(long, value_name = "N", conflicts_with = "size")]
    scale: Option<u32>,
}

impl SizeOptions {
    pub fn apply(&self, loader: Loader) -> Loader {
        match (&self.size, self.scale) {
            (Some(SizeArgument::Pixels(width, height)), _) => loader.size(*width, *height),
            (Some(SizeArgument::Name(name)), _) => loader.named_size(name),
            (None, Some(scale)) => loader.scale(scale),
            (None, None) => loader,
        }
    }
}

/// Which frames of the film are wanted.
#[derive(Args)]
pub struct SpanOptions {
    /// Start at this time, in seconds
    #[arg(long, value_name = "T", value_parser = values::seconds, conflicts_with = "frames")]
    from: Option<f64>,
    /// Stop before this time, in seconds
    #[arg(long, value_name = "T", value_parser = values::seconds, conflicts_with = "frames")]
    to: Option<f64>,
    /// Take frames A up to but not including B
    #[arg(long, value_name = "A..B", value_parser = values::frames)]
    frames: Option<Range<u32>>,
}

impl SpanOptions {
    pub fn is_given(&self) -> bool {
        self.from.is_some() || self.to.is_some() || self.frames.is_some()
    }

    pub fn apply<'a>(&self, film: Film<'a>) -> Film<'a> {
        match &self.frames {
            Some(frames) => film.frames(frames.clone()),
            None => film.seconds(self.from.unwrap_or(0.0)..self.to.unwrap_or(f64::INFINITY)),
        }
    }
}

#[derive(Args)]
pub struct BackendOption {
    /// The renderer that draws the frames; cpu draws the same pixels on every machine
    #[arg(long, value_enum, ignore_case = true, default_value = "cpu")]
    backend: BackendName,
}

#[derive(Clone, Copy, ValueEnum)]
enum BackendName {
    Cpu,
    Gpu,
}

impl BackendOption {
    pub fn get(&self) -> Backend {
        match self.backend {
            BackendName::Cpu => Backend::Cpu,
            BackendName::Gpu => Backend::Gpu,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum EncoderName {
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
