//! Reads the keyword arguments that the Python layer passes on as a dict.

use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::usage;

/// `None` if it is left out, or is Python's `None`. `wanted` says what it may be.
pub fn optional<'py, T: FromPyObjectOwned<'py>>(
    arguments: &Bound<'py, PyDict>,
    name: &str,
    wanted: &str,
) -> PyResult<Option<T>> {
    let Some(value) = arguments.get_item(name)?.filter(|value| !value.is_none()) else { return Ok(None) };
    value.extract().map(Some).map_err(|_| usage(format!("`{name}` must be {wanted}, not {value:?}")))
}

pub fn flag(arguments: &Bound<PyDict>, name: &str) -> PyResult<bool> {
    arguments.get_item(name)?.map_or(Ok(false), |value| value.is_truthy())
}

pub fn count(arguments: &Bound<PyDict>, name: &str) -> PyResult<Option<u32>> {
    optional(arguments, name, "a whole number above 0")
}

pub fn seconds(arguments: &Bound<PyDict>, name: &str) -> PyResult<Option<f64>> {
    optional(arguments, name, "a number of seconds")
}
