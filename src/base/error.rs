//! The one error type of the library.

use std::fmt;

use super::diagnostic::{Diagnostics, printable};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Says in broad terms why an operation failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input files have mistakes. [`Error::diagnostics`] lists every problem.
    Input,
    /// An option has a value that is not allowed, or some options do not go together.
    Usage,
    /// The work could not be done, for example because the disk is full or an encoder failed.
    Failed,
    /// The caller set the flag that cancels the work.
    Cancelled,
}

/// The error that every fallible operation of this library returns.
///
/// Its `Display` prints any diagnostics and then a message, and is fit to show to the user as it is.
#[derive(Clone)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    diagnostics: Diagnostics,
}

impl Error {
    /// Returns the broad cause of the failure.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Returns every problem that was found in the input files, including warnings and notes.
    ///
    /// There are none unless the kind is [`ErrorKind::Input`].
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

    /// `outcome` says what has become of the output.
    pub(crate) fn cancelled_with(outcome: &str) -> Self {
        Self::new(ErrorKind::Cancelled, format!("stopped before the end; {outcome}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.diagnostics, self.message)
    }
}

/// Prints the same as `Display`, because `main` and `unwrap` show errors with `Debug`.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
