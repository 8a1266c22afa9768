//! The one error type of the library.

use std::fmt;

use super::diagnostic::{Diagnostics, printable};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an operation failed, in broad terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The files are at fault. [`Error::diagnostics`] lists every problem.
    Input,
    /// The options make no sense, alone or together.
    Usage,
    /// The work could not be done: a full disk, say, or a failing encoder.
    Failed,
    /// The caller stopped the work.
    Cancelled,
}

/// A failure, with a message that is fit to show to the user.
#[derive(Clone)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    diagnostics: Diagnostics,
}

impl Error {
    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Everything that was found in the files, warnings too. Empty unless the kind is [`ErrorKind::Input`].
    pub fn diagnostics(&self) -> &Diagnostics {
        &self.diagnostics
    }

    fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        let message = message.to_string().lines().map(printable).collect::<Vec<_>>().join("\n");
        Self { kind, message, diagnostics: Diagnostics::default() }
    }

    pub(crate) fn input(diagnostics: Diagnostics) -> Self {
        Self { diagnostics, ..Self::new(ErrorKind::Input, "the scene could not be loaded") }
    }

    pub(crate) fn usage(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Usage, message)
    }

    pub(crate) fn failed(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Failed, message)
    }

    pub(crate) fn cancelled() -> Self {
        Self::cancelled_with("nothing was written")
    }

    pub(crate) fn cancelled_with(outcome: &str) -> Self {
        Self::new(ErrorKind::Cancelled, format!("stopped before the end; {outcome}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.diagnostics, self.message)
    }
}

/// The same as `Display`, because `main` and `unwrap` show errors with `Debug`.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
