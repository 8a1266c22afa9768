//! Options that several commands share, and the command line's names for the library's back ends and encoders.

use clap::{Args, ValueEnum};
use rigreel::{Backend, Encoder, Loader};

use super::values;

#[derive(Args)]
pub struct SizeOption {
    /// Override the size of the film's output, whose shape decides how shots are framed
    #[arg(long, value_name = "WxH", value_parser = values::size)]
    size: Option<(u32, u32)>,
}

impl SizeOption {
    pub fn apply(&self, loader: Loader) -> Loader {
        match self.size {
            Some((width, height)) => loader.size(width, height),
            None => loader,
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
