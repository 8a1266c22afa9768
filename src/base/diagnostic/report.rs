//! Gathers diagnostics while a scene loads.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::Path;

use super::{
    Code, Diagnostic, Diagnostics, Fix, Location, Severity, UnmatchedBone, certain_name, printable, quoted,
};

/// Past this many with one code, problems are only counted: a mesh can hold millions of the same mistake.
const MAX_KEPT_PER_CODE: usize = 100;

/// What is wrong, before it is given a place.
#[derive(Clone, Debug)]
pub struct Finding {
    pub(super) severity: Severity,
    pub(super) code: Code,
    pub(super) message: String,
    pub(super) help: Option<String>,
    pub(super) suggestion: Option<String>,
    /// A part of what is written at its place, and what was certainly meant.
    slip: Option<Box<[String; 2]>>,
    /// Only a fault in the film has one.
    pub(super) occurrence: Option<Box<Occurrence>>,
}

/// When a fault shows in the film, and whose it is.
#[derive(Clone, Debug)]
pub(super) struct Occurrence {
    /// In seconds.
    pub span: Range<f64>,
    /// The name of the actor or prop.
    pub object: Option<String>,
}

impl Finding {
    fn new(severity: Severity, code: Code, message: impl Into<String>) -> Self {
        Self {
            severity,
            code,
            message: message.into(),
            help: None,
            suggestion: None,
            slip: None,
            occurrence: None,
        }
    }

    pub fn error(code: Code, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, message)
    }

    pub fn warning(code: Code, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, message)
    }

    pub fn note(code: Code, message: impl Into<String>) -> Self {
        Self::new(Severity::Note, code, message)
    }

    pub fn message(&self) -> &str {
        &self.message
    }

    /// Makes a warning of an error that need not stop the load after all. `consequence` says what happens instead.
    /// A file outside the root stays an error.
    pub fn into_warning(self, consequence: &str) -> Self {
        if self.is_outside_root() {
            return self;
        }
        Self { severity: Severity::Warning, message: format!("{}; {consequence}", self.message), ..self }
    }

    /// Whether a file was refused for being outside the root.
    pub fn is_outside_root(&self) -> bool {
        self.code == Code::OutsideRoot
    }

    /// Says when a fault shows in the film, in seconds, and which actor or prop has it.
    pub fn occurring(self, span: Range<f64>, object: Option<String>) -> Self {
        Self { occurrence: Some(Occurrence { span, object }.into()), ..self }
    }

    /// Another cause of the same kind of problem, without the help for the first.
    pub fn reworded(self, message: String) -> Self {
        Self::new(self.severity, self.code, message)
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Names what was probably meant. A suggestion replaces any more general help.
    pub fn suggest(self, name: Option<&str>) -> Self {
        let Some(name) = name else { return self };
        Self { suggestion: Some(name.to_owned()), ..self.help(format!("did you mean {}?", quoted(name))) }
    }

    /// Lets `check --fix` put `meant` in the place of `written`.
    pub fn fix(self, written: &str, meant: Option<&str>) -> Self {
        Self { slip: meant.map(|meant| [written, meant].map(str::to_owned).into()), ..self }
    }

    /// As `fix`, if the finding has a suggestion, and `written` can only be a slip for one of the `known` names.
    pub fn fix_if_certain<'a>(self, written: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        if self.suggestion.is_none() {
            return self;
        }
        self.fix(written, certain_name(written, known))
    }

    /// Suggests the nearest of the `known` names, and lets it be applied if it is certain.
    pub fn correct<'a, I: IntoIterator<Item = &'a str>>(self, written: &str, known: impl Fn() -> I) -> Self {
        self.suggest(super::nearest(written, known())).fix_if_certain(written, known())
    }
}

/// A place in the input. Working out its line is put off until a diagnostic is known to be kept.
pub trait Locate {
    fn locate(&self) -> Location;
}

/// The input as a whole.
impl Locate for () {
    fn locate(&self) -> Location {
        Location::default()
    }
}

impl<T: Locate> Locate for Option<T> {
    fn locate(&self) -> Location {
        self.as_ref().map(T::locate).unwrap_or_default()
    }
}

impl Locate for &Path {
    fn locate(&self) -> Location {
        Location { file: Some(self.to_path_buf()), ..Location::default() }
    }
}

impl Locate for Location {
    fn locate(&self) -> Location {
        self.clone()
    }
}

/// Collects findings. It drops those that it has had before, and only counts those past the limit for their code.
#[derive(Default)]
pub struct Report {
    diagnostics: Diagnostics,
    tallies: HashMap<(Code, Severity), Tally>,
    /// The place and message of each diagnostic. A shared file is checked against each actor that uses it, and must not
    /// say the same thing each time.
    seen: HashSet<String>,
}

/// The diagnostics that are kept with one code and severity.
#[derive(Default)]
struct Tally {
    count: usize,
    /// The index of the last in the list, which counts the repeats.
    last: usize,
}

impl Report {
    /// A report that adds to `diagnostics`. What is added must have codes that they do not have.
    pub fn extending(diagnostics: Diagnostics) -> Self {
        Self { diagnostics, ..Self::default() }
    }

    pub fn add(&mut self, finding: Finding, place: &dyn Locate) {
        if !self.count_if_over_limit(&finding) {
            self.keep(finding, place.locate());
        }
    }

    /// As `add`, for a message that goes on from the name of the field at `place`: "must be a number".
    pub fn add_for_field(&mut self, mut finding: Finding, place: &dyn Locate) {
        if self.count_if_over_limit(&finding) {
            return;
        }
        let location = place.locate();
        let field = location.field.as_deref().map_or_else(|| "the value".to_owned(), quoted);
        finding.message = format!("{field} {}", finding.message);
        self.keep(finding, location);
    }

    /// Adds all that another report has.
    pub fn add_all(&mut self, other: &Self) {
        for Diagnostic { finding, location, repeats, .. } in &other.diagnostics.list {
            self.add(finding.clone(), location);
            let last = self.tallies[&(finding.code, finding.severity)].last;
            if *repeats > 0 {
                self.diagnostics.list[last].repeats += repeats;
            }
        }
        self.diagnostics.unmatched_bones.extend_from_slice(&other.diagnostics.unmatched_bones);
    }

    /// Adds no warning. That is added apart, once for all the actors that share the motion.
    pub fn add_unmatched_bone(&mut self, bone: UnmatchedBone) {
        self.diagnostics.unmatched_bones.push(bone);
    }

    /// For a pass that is run again, and finds them all again.
    pub fn forget_unmatched_bones(&mut self) {
        self.diagnostics.unmatched_bones.clear();
    }

    /// Whether an error has been added.
    pub fn has_errors(&self) -> bool {
        self.tallies.keys().any(|&(_, severity)| severity == Severity::Error)
    }

    /// Sorts the diagnostics by position within each file. The files stay in the order of their first diagnostics.
    pub fn finish(mut self) -> Diagnostics {
        // A misspelt field may hide the very thing that a name means, so names wait until it is fixed.
        let is_of_field = |diagnostic: &Diagnostic| diagnostic.finding.code == Code::UnknownField;
        if self.diagnostics.list.iter().any(|diagnostic| is_of_field(diagnostic) && diagnostic.fix.is_some())
        {
            for diagnostic in self.diagnostics.list.iter_mut().filter(|diagnostic| !is_of_field(diagnostic)) {
                diagnostic.fix = None;
            }
        }
        let mut file_ranks = HashMap::new();
        for diagnostic in &self.diagnostics.list {
            let rank = file_ranks.len();
            file_ranks.entry(diagnostic.location.file.clone()).or_insert(rank);
        }
        self.diagnostics.list.sort_by_key(|diagnostic| {
            (file_ranks[&diagnostic.location.file], diagnostic.line(), diagnostic.column())
        });
        self.diagnostics
    }

    /// Counts `finding` as a repeat if its code is at the limit, and returns whether it did.
    pub fn count_if_over_limit(&mut self, finding: &Finding) -> bool {
        let tally = self.tallies.entry((finding.code, finding.severity)).or_default();
        // Finding unmatched bones is a job of its own, so that list is never cut short.
        if tally.count < MAX_KEPT_PER_CODE || finding.code == Code::UnmatchedBone {
            return false;
        }
        self.diagnostics.list[tally.last].repeats += 1;
        true
    }

    fn keep(&mut self, mut finding: Finding, location: Location) {
        finding.message = printable(&finding.message);
        finding.help = finding.help.as_deref().map(printable);
        let position = location.excerpt.as_ref().map(|excerpt| (excerpt.line, excerpt.column));
        if !self.seen.insert(format!("{:?} {position:?} {}", location.file, finding.message)) {
            return;
        }
        let tally = self.tallies.entry((finding.code, finding.severity)).or_default();
        tally.count += 1;
        tally.last = self.diagnostics.list.len();
        let fix = finding.slip.as_deref().and_then(|[written, meant]| Fix::new(&location, written, meant));
        // Only a finding that may be added to another report still needs its word.
        let word = if fix.is_some() { location.word } else { None };
        self.diagnostics.list.push(Diagnostic {
            finding,
            location: Location { word, ..location },
            repeats: 0,
            fix,
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeated_finding_is_dropped_and_those_past_the_limit_are_counted() {
        let mut report = Report::default();
        for number in [0, 0].into_iter().chain(1..MAX_KEPT_PER_CODE + 5) {
            report.add_for_field(Finding::error(Code::BadValue, format!("is {number}")), &());
        }
        assert!(report.has_errors());
        let diagnostics = report.finish();
        assert_eq!(diagnostics.iter().len(), MAX_KEPT_PER_CODE);
        assert_eq!(diagnostics.list[1].message(), "the value is 1");
        assert_eq!(diagnostics.list[MAX_KEPT_PER_CODE - 1].repeats(), 5);
    }
}
