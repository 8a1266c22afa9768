//! The commands of the binary.

mod command_line;
mod import_export;
mod measurements;
mod review;
#[cfg(unix)]
mod root;
