//! Checks on the name of an output.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::base::diagnostic::quoted;
use crate::base::error::{Error, Result};

pub fn check_ending(path: &Path, ending: &str) -> Result<()> {
    if path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending)) {
        return Ok(());
    }
    Err(Error::usage(format!("the output {} must end in `.{ending}`", quoted(&path.to_string_lossy()))))
}

/// Refuses to write over one of `inputs`, which are `what`.
pub fn spare<'a>(
    inputs: impl Iterator<Item = &'a Path>,
    what: &str,
    outputs: impl IntoIterator<Item = PathBuf>,
) -> Result<()> {
    let inputs: HashSet<_> = inputs.filter_map(|file| file.canonicalize().ok()).collect();
    match outputs
        .into_iter()
        .find(|output| output.canonicalize().is_ok_and(|output| inputs.contains(&output)))
    {
        Some(output) => Err(Error::failed(format!(
            "{} is one of {what}; choose another name for the output",
            quoted(&output.to_string_lossy())
        ))),
        None => Ok(()),
    }
}

/// Refuses to write over one of the files that a scene was read from.
pub fn spare_inputs<'a>(
    inputs: impl Iterator<Item = &'a Path>,
    outputs: impl IntoIterator<Item = PathBuf>,
) -> Result<()> {
    spare(inputs, "the scene's own files", outputs)
}
