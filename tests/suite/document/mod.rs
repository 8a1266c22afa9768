//! Reading scene files: their fields, their mistakes and the frozen formats.

mod authoring;
mod codes;
mod diagnostics;
mod files;
mod frozen;
mod meshes;
mod mutation;
mod properties;
mod reading;
mod reference;
