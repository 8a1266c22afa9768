//! Why a command did not succeed, and the exit status for each cause.

use std::process::ExitCode;

use rigreel::{Diagnostics, Error, ErrorKind, Severity};

use super::console::{self, counted};

pub enum Failure {
    /// The command line is wrong.
    Usage(String),
    /// The input is wrong, or the work could not be done.
    Failed(String),
    /// There is nothing more to say: the command's output has the cause, or its reader has gone.
    Silent,
}

impl Failure {
    /// Prints any message, and returns the exit status.
    pub fn report(self) -> ExitCode {
        if let Self::Usage(message) | Self::Failed(message) = &self {
            console::print_error(message);
        }
        ExitCode::from(if matches!(self, Self::Usage(_)) { 2 } else { 1 })
    }
}

/// The diagnostics of an error in the input are only counted, so they must have been printed already.
impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error.kind() {
            ErrorKind::Usage => Self::Usage(error.to_string()),
            ErrorKind::Input => Self::Failed(stopped_by(error.diagnostics())),
            _ => Self::Failed(error.to_string()),
        }
    }
}

fn stopped_by(diagnostics: &Diagnostics) -> String {
    match diagnostics.count(Severity::Error) {
        0 => format!(
            "stopped by {}, because of --strict",
            counted(diagnostics.count(Severity::Warning), "warning")
        ),
        errors => format!("stopped by {}", counted(errors, "error")),
    }
}
