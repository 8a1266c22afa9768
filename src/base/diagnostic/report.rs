//! Gathers diagnostics while a scene loads.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::Path;

use super::{Code, Diagnostic, Diagnostics, Location, Severity, UnmatchedBone, printable, quoted};

/// Past this many with one code, problems are only counted: a mesh can hold millions of the same mistake.
const KEPT_OF_EACH_CODE: usize = 100;

/// What is wrong, before it is given a place.
#[derive(Clone, Debug)]
pub struct Finding {
    pub(super) severity: Severity,
    pub(super) code: Code,
    pub(super) message: String,
    pub(super) help: Option<String>,
    pub(super) suggestion: Option<String>,
    pub(super) sighting: Option<Box<Sighting>>,
}

/// When a fault shows in the film, and whose it is.
#[derive(Clone, Debug)]
pub(super) struct Sighting {
    pub span: Range<f64>,
    pub object: Option<String>,
}

impl Finding {
    fn new(severity: Severity, code: Code, message: impl Into<String>) -> Self {
        Self { severity, code, message: message.into(), help: None, suggestion: None, sighting: None }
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

    /// For a fault that need not stop the load after all. `result` says what happens instead.
    /// A refusal is no such fault.
    pub fn softened(self, result: &str) -> Self {
        if self.is_refusal() {
            return self;
        }
        Self { severity: Severity::Warning, message: format!("{}; {result}", self.message), ..self }
    }

    pub fn is_refusal(&self) -> bool {
        self.code == Code::OutsideRoot
    }

    pub fn sighted(self, span: Range<f64>, object: Option<String>) -> Self {
        Self { sighting: Some(Sighting { span, object }.into()), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Names what was probably meant. A suggestion replaces any more general help.
    pub fn suggest(self, name: Option<&str>) -> Self {
        let Some(name) = name else { return self };
        Self { suggestion: Some(name.to_owned()), ..self.help(format!("did you mean {}?", quoted(name))) }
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

#[derive(Default)]
pub struct Report {
    found: Diagnostics,
    /// For each code and severity, how many are kept and the index of the last.
    kept: HashMap<(Code, Severity), (usize, usize)>,
    /// A shared file is checked against each actor that uses it, and must not say the same thing each time.
    said: HashSet<String>,
}

impl Report {
    /// To go on with codes that `found` does not have.
    pub fn after(found: Diagnostics) -> Self {
        Self { found, ..Self::default() }
    }

    pub fn add(&mut self, finding: Finding, place: &dyn Locate) {
        self.keep(finding, place, false);
    }

    /// As `add`, for a message that goes on from the field's name: "must be a number".
    pub fn add_about(&mut self, finding: Finding, place: &dyn Locate) {
        self.keep(finding, place, true);
    }

    /// The warning that goes with it is added apart, once for all the actors that share the motion.
    pub fn list_unmatched(&mut self, bone: UnmatchedBone) {
        self.found.unmatched_bones.push(bone);
    }

    fn keep(&mut self, mut finding: Finding, place: &dyn Locate, names_field: bool) {
        let (kept, last) = self.kept.entry((finding.code, finding.severity)).or_default();
        // Finding unmatched bones is a job of its own, so that list is never cut short.
        if *kept >= KEPT_OF_EACH_CODE && finding.code != Code::UnmatchedBone {
            self.found.list[*last].repeats += 1;
            return;
        }
        let location = place.locate();
        if names_field {
            let field = location.field.as_deref().map_or_else(|| "the value".to_owned(), quoted);
            finding.message = format!("{field} {}", finding.message);
        }
        finding.message = printable(&finding.message);
        finding.help = finding.help.as_deref().map(printable);
        let position = location.excerpt.as_ref().map(|excerpt| (excerpt.line, excerpt.column));
        if self.said.insert(format!("{:?} {position:?} {}", location.file, finding.message)) {
            (*kept, *last) = (*kept + 1, self.found.list.len());
            self.found.list.push(Diagnostic { finding, location, repeats: 0 });
        }
    }

    pub fn has_errors(&self) -> bool {
        self.kept.keys().any(|&(_, severity)| severity == Severity::Error)
    }

    pub fn finish(mut self) -> Diagnostics {
        let mut files = HashMap::new();
        for diagnostic in &self.found.list {
            let rank = files.len();
            files.entry(diagnostic.location.file.clone()).or_insert(rank);
        }
        self.found.list.sort_by_key(|d| (files[&d.location.file], d.line(), d.column()));
        self.found
    }
}
