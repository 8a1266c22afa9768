//! Adds and reorders the children of a list or an object, each on a line of its own where the file is laid out so.

use std::ops::Range;

use super::{Node, Patch};
use crate::json::writer;

const INDENT: &str = "  ";

impl Patch<'_> {
    /// Adds elements, or whole members, after the last. Call it once at most for a container.
    pub fn add_lines(&mut self, container: Node, sources: &[String]) {
        if sources.is_empty() {
            return;
        }
        if let Some(last) = Self::children(container).pop() {
            let separator = self.separator_before(last.start);
            return self.append(container, &sources.join(&separator));
        }
        let span = container.json.span();
        let inside = span.start + 1..span.end - 1;
        match self.line_start(span.start) {
            Some(outer) if self.text[inside.clone()].trim().is_empty() => {
                let inner = format!("{outer}{INDENT}");
                self.splices.push((inside, format!("{inner}{}{outer}", sources.join(&format!(",{inner}")))));
            }
            _ => self.append(container, &sources.join(", ")),
        }
    }

    /// Adds an element before this one, laid out as that is.
    pub fn insert_before(&mut self, element: Node, source: &str) {
        let start = self.with_comments_above(element).start;
        self.insert(start, format!("{source}{}", self.separator_before(start)));
    }

    /// Puts into each element's place the one whose index `order` gives. The comment lines above an element go with it, as
    /// does a comment at the end of its line, if each that moves ends a line.
    pub fn reorder(&mut self, elements: &[Node], order: &[usize]) {
        let moves: Vec<_> =
            order.iter().copied().enumerate().filter(|(place, index)| place != index).collect();
        let comments: Option<Vec<_>> = moves
            .iter()
            .map(|&(place, index)| {
                Some((self.end_of_line(elements[place])?, self.end_of_line(elements[index])?))
            })
            .collect();
        for (place, index) in moves {
            let [to, from] = [place, index].map(|index| self.with_comments_above(elements[index]));
            self.splices.push((to, self.text[from].to_owned()));
        }
        for (to, from) in comments.unwrap_or_default() {
            self.splices.push((to, self.text[from].to_owned()));
        }
    }

    /// The element's span, from the first of the `//` lines that stand straight above it.
    fn with_comments_above(&self, element: Node) -> Range<usize> {
        let mut span = element.json.span();
        while self.gap_before(span.start).contains(['\n', '\r']) {
            let before = self.text[..span.start].trim_end();
            let line = before.rsplit(['\n', '\r']).next().unwrap_or_default().trim_start();
            // The line may be the end of a block comment.
            if !line.starts_with("//") || line.contains("*/") {
                break;
            }
            span.start = before.len() - line.len();
        }
        span
    }

    /// What follows an element and its comma on their line. `None` unless that is a comment or nothing.
    fn end_of_line(&self, element: Node) -> Option<Range<usize>> {
        let end = element.json.span().end;
        let start = end + usize::from(self.text[end..].starts_with(','));
        let rest = self.rest_of_line(start);
        (rest.trim().is_empty() || rest.trim_start().starts_with("//")).then_some(start..start + rest.len())
    }

    /// A comma, and then a line break if the child at `start` begins a line.
    fn separator_before(&self, start: usize) -> String {
        let gap = self.gap_before(start);
        format!(",{}", if gap.contains(['\n', '\r']) { gap } else { " " })
    }

    /// The file's line break, and the indentation of the line that holds `at`. `None` in a file of one line.
    fn line_start(&self, at: usize) -> Option<String> {
        let line_break = ["\r\n", "\n", "\r"].into_iter().find(|end| self.text.trim_end().contains(end))?;
        let line = self.text[..at].rsplit(['\n', '\r']).next().unwrap_or_default();
        let indentation = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
        Some(format!("{line_break}{indentation}"))
    }
}

/// A member for [`Patch::add_lines`].
pub fn member_source(name: &str, value: &str) -> String {
    format!("{}: {value}", writer::text(name))
}
