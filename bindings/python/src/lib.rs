//! The native part of the Python package. `python/rigreel` wraps it, and has the documentation.

mod arguments;
mod errors;
mod frames;
mod options;
mod picture;
mod scene;
mod worker;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("GUIDE", include_str!("../../../docs/guide.md"))?;
    module.add_function(wrap_pyfunction!(schema, module)?)?;
    module.add_class::<scene::Source>()?;
    module.add_class::<scene::Scene>()?;
    module.add_class::<frames::Frames>()?;
    module.add_class::<picture::Picture>()
}

#[pyfunction]
fn schema() -> String {
    rigreel::schema().to_string()
}
