//! The lines of OBJ and MTL files, which share one syntax.

use std::iter;

use crate::base::diagnostic::quoted;
use crate::import::model::parse_number;
use crate::import::{ImportError, ImportResult};
use crate::json::Source;

/// A line that says something. Both fields are slices of the file's text.
#[derive(Clone, Copy)]
pub struct Statement<'a> {
    pub keyword: &'a str,
    /// The rest of the line, with any comment.
    pub arguments: &'a str,
}

pub fn statements(text: &str) -> impl Iterator<Item = Statement<'_>> {
    lines(text).filter(|line| !line.is_empty() && !line.starts_with('#')).map(|line| {
        let (keyword, rest) = line.split_at(line.find(char::is_whitespace).unwrap_or(line.len()));
        Statement { keyword, arguments: rest.trim_start() }
    })
}

/// Trimmed. A backslash at the end of a line joins the next to it, unless the line is a comment.
fn lines(mut rest: &str) -> impl Iterator<Item = &str> {
    iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let is_comment = rest.trim_start_matches([' ', '\t']).starts_with('#');
        let mut breaks = rest.match_indices('\n').map(|(at, _)| at);
        let end = breaks.find(|&at| is_comment || !rest[..at].ends_with('\\'));
        let (line, after) = rest.split_at(end.map_or(rest.len(), |at| at + 1));
        rest = after;
        Some(line.trim())
    })
}

impl<'a> Statement<'a> {
    /// The arguments, up to any comment.
    pub fn words(self) -> impl Iterator<Item = &'a str> {
        let before_comment = self.arguments.split('#').next().unwrap_or(self.arguments);
        before_comment.split_whitespace().filter(|&word| word != "\\")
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
