//! Reading scene files: their fields, their mistakes and the frozen formats.

mod authoring;
mod diagnostics;
mod files;
mod frozen;
mod meshes;
mod properties;
mod reading;
