//! Problems found in the input, as data.

mod codes;
mod report;
mod terminal;
mod words;

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

pub(crate) use codes::{Code, Fault};
pub(crate) use report::{Finding, Locate, Report};
pub(crate) use words::{Speller, counted, decimal, listed, listed_in_full, nearest, printable, quoted};

/// How much a [`Diagnostic`] matters. Ordered from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// A choice was made for you, or something looks wrong that may be meant.
    Note,
    /// Probably a mistake, but the scene loads unless loading is strict.
    Warning,
    /// The scene does not load.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// Where a problem is. Each field is as precise as the cause allows.
#[derive(Clone, Debug, Default)]
pub(crate) struct Location {
    pub file: Option<PathBuf>,
    pub excerpt: Option<Excerpt>,
    pub pointer: Option<String>,
    /// The value's name as a person would say it, such as `vertices[5]`.
    pub field: Option<String>,
}

/// A short stretch of one line of a file.
#[derive(Clone, Debug)]
pub(crate) struct Excerpt {
    /// Counted from 1.
    pub line: usize,
    /// Of the marked part, in characters from 1.
    pub column: usize,
    pub text: String,
    /// Bytes of `text`.
    pub marked: Range<usize>,
}

/// One problem, with its place and its cause.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    finding: Finding,
    location: Location,
    repeats: usize,
}

impl Diagnostic {
    /// How much it matters.
    pub fn severity(&self) -> Severity {
        self.finding.severity
    }

    /// A stable name for the kind of problem, such as `unmatched-bone`.
    pub fn code(&self) -> &str {
        self.finding.code.name()
    }

    /// What is wrong. The wording may change between releases.
    pub fn message(&self) -> &str {
        &self.finding.message
    }

    /// What to do about it.
    pub fn help(&self) -> Option<&str> {
        self.finding.help.as_deref()
    }

    /// The known name that was probably meant.
    pub fn suggestion(&self) -> Option<&str> {
        self.finding.suggestion.as_deref()
    }

    /// The file that holds the problem.
    pub fn file(&self) -> Option<&Path> {
        self.location.file.as_deref()
    }

    /// The line, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.location.excerpt.as_ref().map(|excerpt| excerpt.line)
    }

    /// The column, in characters counted from 1.
    pub fn column(&self) -> Option<usize> {
        self.location.excerpt.as_ref().map(|excerpt| excerpt.column)
    }

    /// The JSON Pointer (RFC 6901) of the value within its file.
    pub fn pointer(&self) -> Option<&str> {
        self.location.pointer.as_deref()
    }

    /// For a fault in the film, the stretch of time in which it shows, in seconds.
    pub fn span(&self) -> Option<Range<f64>> {
        Some(self.finding.sighting.as_ref()?.span.clone())
    }

    /// For a fault in the film, the name of the actor or prop that has it.
    pub fn actor(&self) -> Option<&str> {
        self.finding.sighting.as_ref()?.object.as_deref()
    }

    /// How many more problems with this code were counted but not kept.
    pub fn repeats(&self) -> usize {
        self.repeats
    }
}

/// A track of a motion that moves nothing, because the actor has no bone of that name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnmatchedBone {
    pub(crate) actor: String,
    pub(crate) name: String,
    pub(crate) suggestion: Option<String>,
}

impl UnmatchedBone {
    /// The actor that plays the motion.
    pub fn actor(&self) -> &str {
        &self.actor
    }

    /// The track's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The closest bone, if one is close.
    pub fn suggestion(&self) -> Option<&str> {
        self.suggestion.as_deref()
    }
}

/// Everything that loading found. `Display` gives the plain text of [`Diagnostics::to_text`].
#[derive(Clone, Debug, Default)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    unmatched_bones: Vec<UnmatchedBone>,
}

impl Diagnostics {
    /// The diagnostics, file by file, in the order of their lines.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Diagnostic> {
        self.list.iter()
    }

    /// How many problems have this severity, repeats included.
    pub fn count(&self, severity: Severity) -> usize {
        self.iter().filter(|d| d.severity() == severity).map(|d| 1 + d.repeats).sum()
    }

    pub(crate) fn make_errors(&mut self, is_denied: impl Fn(&str) -> bool) {
        let denied = self.list.iter_mut().filter(|diagnostic| is_denied(diagnostic.code()));
        denied.for_each(|diagnostic| diagnostic.finding.severity = Severity::Error);
    }

    /// Every unmatched track of every actor.
    pub fn unmatched_bones(&self) -> &[UnmatchedBone] {
        &self.unmatched_bones
    }

    /// The diagnostics of at least this severity, laid out for a terminal, with ANSI colours if `styled`.
    pub fn to_text(&self, at_least: Severity, styled: bool) -> String {
        terminal::lay_out(self.iter().filter(|d| d.severity() >= at_least), styled)
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_text(Severity::Note, false))
    }
}
