//! The command line's names for the library's back ends and encoders.

use clap::{Args, ValueEnum};
use rigreel::{Backend, Encoder};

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
