//! The lines of OBJ and MTL files, which share one syntax.

use std::borrow::Cow;
use std::iter;

use crate::base::diagnostic::quoted;
use crate::import::model::parse_number;
use crate::import::{ImportError, ImportResult};
use crate::json::Source;

/// A line that says something, with the lines that continue it. Both fields are slices of the file's text.
#[derive(Clone, Copy)]
pub struct Statement<'a> {
    pub keyword: &'a str,
    /// The rest of the statement, with any comment.
    pub arguments: &'a str,
}

pub fn statements(text: &str) -> impl Iterator<Item = Statement<'_>> {
    lines(text).map(trim).filter(|line| !line.is_empty() && !line.starts_with('#')).map(|line| {
        let first_word = line.split(char::is_whitespace).next().unwrap_or(line);
        let (keyword, rest) = line.split_at(without_backslash(first_word).len());
        Statement { keyword, arguments: trim(rest) }
    })
}

/// A backslash at the end of a line joins the next to it, unless it is in a comment.
fn lines(mut rest: &str) -> impl Iterator<Item = &str> {
    iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let mut length = 0;
        for line in rest.split_inclusive('\n') {
            length += line.len();
            if !line.trim_end().ends_with('\\') || line.contains('#') {
                break;
            }
        }
        let (joined, after) = rest.split_at(length);
        rest = after;
        Some(joined)
    })
}

/// One line, without the spaces or the backslash at its end.
fn without_backslash(line: &str) -> &str {
    line.trim_end().trim_end_matches('\\')
}

/// Removes spaces and continuations from both ends.
fn trim(text: &str) -> &str {
    let mut rest = text.trim_end_matches(|c: char| c.is_whitespace() || c == '\\').trim_start();
    while rest.starts_with('\\')
        && let Some((line, after)) = rest.split_once('\n')
        && without_backslash(line).is_empty()
    {
        rest = after.trim_start();
    }
    rest
}

/// The words of a part of a statement. A continuation parts two words, as a space does.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| without_backslash(line).split_whitespace())
}

/// A name that may hold spaces, with a space in place of each continuation.
pub fn joined(name: &str) -> Cow<'_, str> {
    if name.contains('\n') { words(name).collect::<Vec<_>>().join(" ").into() } else { name.into() }
}

impl<'a> Statement<'a> {
    /// The arguments, up to any comment.
    pub fn words(self) -> impl Iterator<Item = &'a str> {
        words(self.arguments.split('#').next().unwrap_or(self.arguments))
    }

    /// The arguments, which must be at least `least` numbers.
    pub fn numbers(self, least: usize, source: &Source) -> ImportResult<Vec<f64>> {
        let numbers =
            self.words().map(|word| parse_number(source, word)).collect::<ImportResult<Vec<_>>>()?;
        if numbers.len() < least {
            let message =
                format!("{} needs {least} numbers, but has {}", quoted(self.keyword), numbers.len());
            return Err(ImportError::bad_model(message, &source.locate_word(self.keyword)));
        }
        Ok(numbers)
    }
}
