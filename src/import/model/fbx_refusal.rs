//! Takes the place of the FBX reader in WebAssembly, for which its C library cannot be built.

use super::Importer;
use super::graph::Graph;
use crate::base::diagnostic::{Code, Finding};
use crate::import::{ImportError, ImportResult};
use crate::json::Source;

pub fn read_text(source: &Source, importer: &mut Importer) -> ImportResult<Graph> {
    read(source.text.as_bytes(), importer)
}

pub fn read(_: &[u8], importer: &mut Importer) -> ImportResult<Graph> {
    let message = "FBX cannot be read in a browser";
    let help = "convert it to GLB with `rigreel export FILE.fbx --clips all`, or with Blender";
    Err(ImportError::new(Finding::error(Code::Unsupported, message).help(help), &importer.place))
}
