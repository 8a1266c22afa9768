//! Pixels as numpy arrays and PNG files.

use numpy::{PyArray1, PyArray3, PyArrayMethods};
use pyo3::prelude::*;

pub type Pixels<'py> = Bound<'py, PyArray3<u8>>;

/// The array takes over the bytes, with no copy.
pub fn array(py: Python, rgba: Vec<u8>, (width, height): (u32, u32)) -> PyResult<Pixels> {
    PyArray1::from_vec(py, rgba).reshape([height as usize, width as usize, 4])
}

#[pyclass(frozen, module = "rigreel._native")]
pub struct Picture(pub rigreel::Picture);

#[pymethods]
impl Picture {
    pub fn array<'py>(&self, py: Python<'py>) -> PyResult<Pixels<'py>> {
        array(py, self.0.rgba().to_vec(), (self.0.width(), self.0.height()))
    }

    fn png(&self, py: Python) -> Vec<u8> {
        py.detach(|| self.0.to_png())
    }
}
