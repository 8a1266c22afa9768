//! Reads and checks the path of an output.

use std::collections::HashSet;
use std::path::{self, Component, Path, PathBuf};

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
        if inputs.contains(&real_path(&output)) {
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

/// Where an output will be once its missing folders are made, with every link followed.
pub(super) fn real_path(path: &Path) -> PathBuf {
    // Only a `..` after a missing folder can lead to a file that `canonicalize` does not find.
    if !path.components().any(|step| step == Component::ParentDir) {
        return path.canonicalize().unwrap_or_else(|_| path.to_owned());
    }
    let mut real = PathBuf::new();
    for step in path::absolute(path).unwrap_or_default().components() {
        if step == Component::ParentDir {
            real.pop();
        } else {
            real.push(step);
            real = real.canonicalize().unwrap_or(real);
        }
    }
    real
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
    ///
    /// A `%d` that starts a word, as in `half%done`, is such a place only if the name has no other and is not a still's.
    /// After a digit, as in `50%done`, it is always a percentage.
    pub fn parse(path: &Path, is_still: bool) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        let patterns = || name.match_indices('%').filter_map(|(percent, _)| Self::parse_at(name, percent));
        let clear = patterns().find(|pattern| !pattern.starts_word());
        if clear.is_some() || is_still {
            return clear;
        }
        patterns().find(|pattern| !pattern.prefix.ends_with(|c: char| c.is_ascii_digit()))
    }

    /// Whether the `%d` could be read as a percent sign and the first letter of a word of three letters or more.
    pub fn starts_word(&self) -> bool {
        self.min_digits == 1 && self.suffix.chars().take_while(|c| c.is_alphabetic()).count() >= 2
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
            |name: &str| SequencePattern::parse(Path::new(name), false).map(|pattern| pattern.file_name(7));
        assert_eq!(seventh("out/f%04d.png").as_deref(), Some("f0007.png"));
        assert_eq!(seventh("100% red %d.png").as_deref(), Some("100% red 7.png"));
        assert_eq!(seventh("100% red.png"), None);
        assert_eq!(seventh("%04d/still.png"), None);
    }

    #[test]
    fn a_percent_sign_before_a_word_is_no_number_unless_it_has_to_be() {
        for (name, in_film, in_still) in [
            ("50%done.png", None, None),
            ("50%done-%d.png", Some("50%done-7.png"), Some("50%done-7.png")),
            ("half%done%03d.png", Some("half%done007.png"), Some("half%done007.png")),
            ("f%dleft.png", Some("f7left.png"), None),
            ("f%dx.png", Some("f7x.png"), Some("f7x.png")),
            ("2%dx.png", Some("27x.png"), Some("27x.png")),
            ("f%03dx.png", Some("f007x.png"), Some("f007x.png")),
            ("take2%d.png", Some("take27.png"), Some("take27.png")),
            ("my%20dog.png", None, None),
        ] {
            let seventh = |is_still| {
                SequencePattern::parse(Path::new(name), is_still).map(|pattern| pattern.file_name(7))
            };
            assert_eq!((seventh(false).as_deref(), seventh(true).as_deref()), (in_film, in_still), "{name}");
        }
    }
}
