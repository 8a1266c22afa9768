//! The text between two line breaks. Its directions are worked out as a whole, before it is wrapped.

use std::ops::Range;

use unicode_bidi::ParagraphBidiInfo;

pub struct Paragraph<'a> {
    bidi: ParagraphBidiInfo<'a>,
}

/// One line of a paragraph.
pub struct Line<'a> {
    paragraph: &'a Paragraph<'a>,
    /// In the paragraph.
    pub bytes: Range<usize>,
}

/// A stretch of a line that has one direction.
pub struct Run {
    /// In the line.
    pub bytes: Range<usize>,
    pub is_right_to_left: bool,
}

impl<'a> Paragraph<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { bidi: ParagraphBidiInfo::new(text, None) }
    }

    pub fn text(&self) -> &'a str {
        self.bidi.text
    }

    /// The line leaves out the spaces at the end of `bytes`.
    pub fn line(&self, bytes: Range<usize>) -> Line<'_> {
        let start = bytes.start;
        Line { paragraph: self, bytes: start..start + self.text()[bytes].trim_end().len() }
    }
}

impl Line<'_> {
    pub fn text(&self) -> &str {
        &self.paragraph.text()[self.bytes.clone()]
    }

    /// From left to right.
    pub fn runs(&self) -> Vec<Run> {
        if self.bytes.is_empty() {
            return Vec::new();
        }
        // `visual_runs` copies every level that it is given, so it is given only the line's.
        let whole = &self.paragraph.bidi;
        let line = ParagraphBidiInfo {
            text: self.text(),
            original_classes: whole.original_classes[self.bytes.clone()].to_vec(),
            levels: whole.levels[self.bytes.clone()].to_vec(),
            paragraph_level: whole.paragraph_level,
            is_pure_ltr: whole.is_pure_ltr,
        };
        let (levels, runs) = line.visual_runs(0..self.bytes.len());
        runs.into_iter().map(|bytes| Run { is_right_to_left: levels[bytes.start].is_rtl(), bytes }).collect()
    }
}
