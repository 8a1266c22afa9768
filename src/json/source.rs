//! A text file, and the lines and columns of its bytes.

use std::iter;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::encoding;
use crate::base::diagnostic::{Excerpt, Location, printable};

/// A file's name and text.
pub struct Source {
    pub path: PathBuf,
    /// With plain line endings, and no byte order mark.
    pub text: String,
    /// The byte at which each line starts, worked out for the first diagnostic.
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(path: &Path, bytes: Vec<u8>) -> Self {
        Self { path: path.to_owned(), text: encoding::decode(bytes), line_starts: OnceLock::new() }
    }

    /// `word` is a slice of the text.
    pub fn locate_word(&self, word: &str) -> Location {
        let start = word.as_ptr().addr().saturating_sub(self.text.as_ptr().addr()).min(self.text.len());
        self.locate(start..start + word.len())
    }

    /// `span` is in bytes of the text. The excerpt shows its first line.
    pub fn locate(&self, span: Range<usize>) -> Location {
        // The most bytes that are shown before the span, of it, and after it.
        const BEFORE: usize = 36;
        const MARKED: usize = 48;
        const AFTER: usize = 20;
        let text = &self.text;
        let starts = self
            .line_starts
            .get_or_init(|| iter::once(0).chain(text.match_indices('\n').map(|(i, _)| i + 1)).collect());
        let start = text.floor_char_boundary(span.start);
        let line = starts.partition_point(|&line_start| line_start <= start);
        let line_start = starts[line - 1];
        let line_end = starts.get(line).map_or(text.len(), |next| next - 1);
        let end = text.ceil_char_boundary(span.end.clamp(start, line_end).min(start + MARKED));
        let first = text.floor_char_boundary(start.saturating_sub(BEFORE).max(line_start));
        let last = text.ceil_char_boundary((end + AFTER).min(line_end));

        let show = |range: Range<usize>| printable(&text[range].replace('\t', " "));
        let ellipsis = |hidden: Range<usize>| if text[hidden].trim().is_empty() { "" } else { "..." };
        let before = format!("{}{}", ellipsis(line_start..first), show(first..start).trim_start());
        let marked = show(start..end);
        let excerpt = Excerpt {
            line,
            column: text[line_start..start].chars().count() + 1,
            marked: before.len()..before.len() + marked.len(),
            text: format!("{before}{marked}{}{}", show(end..last), ellipsis(last..line_end)),
        };
        Location { file: Some(self.path.clone()), excerpt: Some(excerpt), ..Location::default() }
    }
}
