//! The commands of the binary.

mod command_line;
mod export_clips;
mod fix;
mod import_export;
mod measurements;
mod review;
#[cfg(unix)]
mod root;
mod scripting;
