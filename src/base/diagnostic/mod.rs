//! Problems found in the input, as data.

mod codes;
mod fix;
mod phrases;
mod report;
mod suggest;
mod terminal;

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

pub(crate) use codes::{Code, Fault};
pub(crate) use fix::{Fix, Word};
pub(crate) use phrases::{
    counted, decimal, listed, listed_in_full, printable, quoted, quoted_path, steers_terminal,
};
pub(crate) use report::{Finding, Locate, Report};
pub(crate) use suggest::{Speller, certain_name, certain_word, did_you_mean, lower_case_words, nearest};

/// Says how much a [`Diagnostic`] matters. Severities are ordered from the least serious to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// rigreel made a choice for you, or found something that looks wrong but may be intended.
    Note,
    /// The input probably has a mistake, but the scene loads unless loading is strict.
    Warning,
    /// The scene does not load, or its film has a fault that was denied.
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
    /// The JSON Pointer of the value within its file.
    pub pointer: Option<String>,
    /// The value's name as a person would say it, such as `vertices[5]`.
    pub field: Option<String>,
    /// The short string that is there, if there is one.
    pub word: Option<Word>,
}

/// A short stretch of one line of a file.
#[derive(Clone, Debug)]
pub(crate) struct Excerpt {
    /// The line's number, counted from 1.
    pub line: usize,
    /// Where the marked text starts in the whole line, in characters counted from 1.
    pub column: usize,
    pub text: String,
    /// The bytes of `text` that are underlined.
    pub marked: Range<usize>,
}

/// Describes one problem in a scene or in its film: what is wrong, where it is, and how to put it right.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    finding: Finding,
    location: Location,
    repeats: usize,
    fix: Option<Fix>,
}

impl Diagnostic {
    /// Returns how much the problem matters.
    pub fn severity(&self) -> Severity {
        self.finding.severity
    }

    /// Returns the name of the kind of problem, such as `unmatched-bone`. These names stay the same between releases.
    pub fn code(&self) -> &str {
        self.finding.code.name()
    }

    /// Returns a message that says what is wrong. The wording may change between releases.
    pub fn message(&self) -> &str {
        &self.finding.message
    }

    /// Returns advice on how to put the problem right, if there is any.
    pub fn help(&self) -> Option<&str> {
        self.finding.help.as_deref()
    }

    /// Returns the known name that was probably meant, if the problem is a name that is close to one.
    pub fn suggestion(&self) -> Option<&str> {
        self.finding.suggestion.as_deref()
    }

    /// Returns the path of the file that holds the problem, if it is in one file.
    pub fn file(&self) -> Option<&Path> {
        self.location.file.as_deref()
    }

    /// Returns the number of the problem's line, counted from 1, if it is known.
    pub fn line(&self) -> Option<usize> {
        self.location.excerpt.as_ref().map(|excerpt| excerpt.line)
    }

    /// Returns the problem's column, in characters counted from 1, if it is known.
    pub fn column(&self) -> Option<usize> {
        self.location.excerpt.as_ref().map(|excerpt| excerpt.column)
    }

    /// Returns the JSON Pointer (RFC 6901) of the value within its file, if the problem is in a JSON value.
    pub fn pointer(&self) -> Option<&str> {
        self.location.pointer.as_deref()
    }

    /// Returns the range of time in which a fault in the film shows, in seconds. Other problems have none.
    pub fn span(&self) -> Option<Range<f64>> {
        Some(self.finding.occurrence.as_ref()?.span.clone())
    }

    /// Returns the name of the actor or prop that has the problem, if it is a fault in the film that one of them has.
    pub fn actor(&self) -> Option<&str> {
        self.finding.occurrence.as_ref()?.object.as_deref()
    }

    /// Returns how many more problems with this code were counted but not listed, because there were so many.
    pub fn repeats(&self) -> usize {
        self.repeats
    }

    pub(crate) fn fix(&self) -> Option<&Fix> {
        self.fix.as_ref()
    }
}

/// Describes a track of a motion that moves nothing, because the actor has no bone of that name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnmatchedBone {
    pub(crate) actor: String,
    pub(crate) name: String,
    pub(crate) suggestion: Option<String>,
}

impl UnmatchedBone {
    /// Returns the name of the actor that plays the motion.
    pub fn actor(&self) -> &str {
        &self.actor
    }

    /// Returns the name of the track.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the name of the actor's bone that was probably meant, if one is close.
    pub fn suggestion(&self) -> Option<&str> {
        self.suggestion.as_deref()
    }
}

/// Holds every problem that loading or reviewing a scene has found.
///
/// Its `Display` prints them all as [`Diagnostics::to_text`] does, without colours.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    unmatched_bones: Vec<UnmatchedBone>,
}

impl Diagnostics {
    /// Iterates over the diagnostics, file by file, in the order of their lines.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Diagnostic> {
        self.list.iter()
    }

    /// Returns how many problems have this severity, including those that are only counted in [`Diagnostic::repeats`].
    pub fn count(&self, severity: Severity) -> usize {
        let matching = self.iter().filter(|diagnostic| diagnostic.severity() == severity);
        matching.map(|diagnostic| 1 + diagnostic.repeats).sum()
    }

    pub(crate) fn extend(&mut self, more: impl IntoIterator<Item = Diagnostic>) {
        self.list.extend(more);
    }

    /// Makes an error of each diagnostic whose code `is_denied`.
    pub(crate) fn make_errors(&mut self, is_denied: impl Fn(&str) -> bool) {
        for diagnostic in &mut self.list {
            if is_denied(diagnostic.code()) {
                diagnostic.finding.severity = Severity::Error;
            }
        }
    }

    /// Returns every track of every actor's motions that matches none of the actor's bones.
    pub fn unmatched_bones(&self) -> &[UnmatchedBone] {
        &self.unmatched_bones
    }

    /// Lays out the diagnostics of at least this severity for a terminal. The text has ANSI colours if `styled` is true.
    pub fn to_text(&self, at_least: Severity, styled: bool) -> String {
        terminal::lay_out(self.iter().filter(|diagnostic| diagnostic.severity() >= at_least), styled)
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_text(Severity::Note, false))
    }
}
