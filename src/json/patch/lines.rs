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
        let start = element.json.span().start;
        self.insert(start, format!("{source}{}", self.separator_before(start)));
    }

    /// Puts into each element's place the one whose index `order` gives. A comment at the end of an element's line goes
    /// with it, if each that moves ends a line.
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
            self.replace(elements[place], self.source(elements[index]).to_owned());
        }
        for (to, from) in comments.unwrap_or_default() {
            self.splices.push((to, self.text[from].to_owned()));
        }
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
