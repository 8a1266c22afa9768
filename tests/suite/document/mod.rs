//! Reading scene files: their fields, their mistakes and the frozen formats.

mod advice;
mod authoring;
mod clip_findings;
mod codes;
mod diagnostics;
mod dressing;
mod files;
mod frozen;
mod limits;
mod meshes;
mod mutation;
mod properties;
mod reading;
mod reference;
mod sizes;
