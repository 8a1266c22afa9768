//! Turns the library's errors into the package's exceptions.

use pyo3::prelude::*;
use rigreel::{Error, ErrorKind};

pyo3::import_exception!(rigreel._errors, RigreelError);
pyo3::import_exception!(rigreel._errors, SceneError);
pyo3::import_exception!(rigreel._errors, UsageError);

pub fn raised(error: Error) -> PyErr {
    let message = error.to_string();
    match error.kind() {
        ErrorKind::Input => SceneError::new_err((message, error.diagnostics().to_json())),
        ErrorKind::Usage => UsageError::new_err(message),
        _ => RigreelError::new_err(message),
    }
}

pub fn usage(message: String) -> PyErr {
    UsageError::new_err(message)
}
