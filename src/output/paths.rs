//! Reads and checks the path of an output.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::base::diagnostic::quoted_path;
use crate::base::error::{Error, Result};

/// Refuses a path that does not have this extension, in either case.
pub fn check_extension(path: &Path, extension: &str) -> Result<()> {
    if path.extension().is_some_and(|given| given.eq_ignore_ascii_case(extension)) {
        return Ok(());
    }
    Err(Error::usage(format!("the output {} must end in `.{extension}`", quoted_path(path))))
}

/// Fails if an output is one of `inputs`, by any path. `description` names the inputs in the message.
pub fn refuse_to_overwrite<'a>(
    inputs: impl Iterator<Item = &'a Path>,
    description: &str,
    outputs: impl IntoIterator<Item = PathBuf>,
) -> Result<()> {
    let inputs: HashSet<_> = inputs.filter_map(|input| input.canonicalize().ok()).collect();
    for output in outputs {
        if output.canonicalize().is_ok_and(|canonical| inputs.contains(&canonical)) {
            return Err(Error::failed(format!(
                "{} is one of {description}; choose another name for the output",
                quoted_path(&output)
            )));
        }
    }
    Ok(())
}

/// Fails if an output is one of the files that a scene was read from.
pub fn refuse_to_overwrite_inputs<'a>(
    inputs: impl Iterator<Item = &'a Path>,
    outputs: impl IntoIterator<Item = PathBuf>,
) -> Result<()> {
    refuse_to_overwrite(inputs, "the scene's own files", outputs)
}

/// Whether a finished output is at `path`. rigreel leaves no file unfinished, but other programs reserve a name with an
/// empty one.
pub fn is_written(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0)
}

/// A file name that holds `%d` or, say, `%04d` in the place of a frame's number.
#[derive(Debug, PartialEq)]
pub struct SequencePattern {
    prefix: String,
    /// Shorter numbers are padded with zeros.
    min_digits: usize,
    suffix: String,
}

impl SequencePattern {
    /// `None` if the file's name has no place for a number.
    pub fn parse(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        name.match_indices('%').find_map(|(percent, _)| Self::parse_at(name, percent))
    }

    fn parse_at(name: &str, percent: usize) -> Option<Self> {
        let (width, suffix) = name[percent + 1..].split_once('d')?;
        let min_digits: u8 = if width.is_empty() { 1 } else { width.strip_prefix('0')?.parse().ok()? };
        Some(Self {
            prefix: name[..percent].to_owned(),
            min_digits: min_digits.into(),
            suffix: suffix.to_owned(),
        })
    }

    pub fn file_name(&self, frame: u32) -> String {
        let Self { prefix, min_digits, suffix } = self;
        format!("{prefix}{frame:0min_digits$}{suffix}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_printf_number_makes_a_sequence() {
        let seventh =
            |name: &str| SequencePattern::parse(Path::new(name)).map(|pattern| pattern.file_name(7));
        assert_eq!(seventh("out/f%04d.png").as_deref(), Some("f0007.png"));
        assert_eq!(seventh("100% red %d.png").as_deref(), Some("100% red 7.png"));
        assert_eq!(seventh("100% red.png"), None);
        assert_eq!(seventh("%04d/still.png"), None);
    }
}
