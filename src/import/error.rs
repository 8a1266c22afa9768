//! Why a file cannot be imported.

use crate::base::diagnostic::{Code, Finding, Locate, Location, Report};

/// Unlike a scene, a model or a level is given up at its first error: nobody mends one by hand.
pub enum ImportError {
    /// Boxed, to keep every result small.
    Unreported(Box<(Finding, Location)>),
    Reported,
}

pub type ImportResult<T> = Result<T, ImportError>;

impl ImportError {
    pub fn new(finding: Finding, place: &dyn Locate) -> Self {
        Self::Unreported((finding, place.locate()).into())
    }

    pub fn bad_model(message: impl Into<String>, place: &dyn Locate) -> Self {
        let help = "the file is damaged or cut short; download or export it again";
        Self::new(Finding::error(Code::BadModel, message).help(help), place)
    }

    pub fn bad_level(message: impl Into<String>, place: &dyn Locate) -> Self {
        Self::new(Finding::error(Code::BadLevel, message), place)
    }

    pub fn over_limit(message: impl Into<String>, place: &dyn Locate) -> Self {
        Self::new(Finding::error(Code::Limit, message), place)
    }

    pub fn report(self, report: &mut Report) {
        if let Self::Unreported(error) = self {
            let (finding, location) = *error;
            report.add(finding, &location);
        }
    }
}
