//! Changes values in JSON text, and leaves every other byte as it is.

mod lines;

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use glam::DVec3;

#[cfg(any(test, feature = "preview"))]
pub use self::lines::member_source;
use super::{Json, JsonFile, Type, same_word, writer};
use crate::base::diagnostic::{Report, decimal, quoted_path};
use crate::base::error::{Error, Result};

/// Numbers this close, as a share of their size, are the same but for the rounding of a few edits.
const SAME: f64 = 4e-6;

/// A value, and the one that is at the same place in the saved file.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub json: Json<'a>,
    saved: Option<Json<'a>>,
}

pub fn number_of(json: Json) -> Option<f64> {
    json.text().trim().parse().ok().filter(|number: &f64| number.is_finite())
}

fn is_same(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-9 + SAME * a.abs().min(1.0)
}

impl<'a> Node<'a> {
    pub fn field(self, name: &str) -> Option<Self> {
        Some(Self { json: self.json.field(name)?, saved: self.saved.and_then(|saved| saved.field(name)) })
    }

    /// The member of exactly this name, as one must look for a name that the user chose.
    pub fn member(self, name: &str) -> Option<Self> {
        let find = |owner: Json<'a>| {
            let members = (owner.kind() == Type::Object).then(|| owner.members())?;
            Some(members.filter(|(key, _)| key.text() == name).last()?.1)
        };
        Some(Self { json: find(self.json)?, saved: self.saved.and_then(find) })
    }

    /// The key itself, of the member of exactly this name.
    pub fn key(self, name: &str) -> Option<Self> {
        let (json, _) = self.members().find(|(key, _)| key.text() == name)?;
        Some(Self { json, saved: None })
    }

    /// The value at a JSON Pointer.
    pub fn at(self, pointer: &str) -> Option<Self> {
        pointer.split('/').skip(1).try_fold(self, |node, step| match node.json.kind() {
            Type::Array => node.items().get(step.parse::<usize>().ok()?).copied(),
            _ => node.member(&step.replace("~1", "/").replace("~0", "~")),
        })
    }

    /// Empty unless it is a list.
    pub fn items(self) -> Vec<Self> {
        if self.json.kind() != Type::Array {
            return Vec::new();
        }
        let mut saved = self.saved.into_iter().flat_map(Json::items);
        self.json.items().map(|json| Self { json, saved: saved.next() }).collect()
    }

    /// An object's keys and values.
    pub fn members(self) -> impl Iterator<Item = (Json<'a>, Self)> {
        self.json.members().map(move |(key, json)| {
            (key, Self { json, saved: self.saved.and_then(|saved| saved.field(&key.text())) })
        })
    }

    pub fn list(self, name: &str) -> Vec<Self> {
        self.field(name).map_or(Vec::new(), Self::items)
    }

    pub fn number(self) -> Option<f64> {
        number_of(self.json)
    }

    pub fn vector(self) -> Option<DVec3> {
        let numbers: Option<Vec<_>> = self.items().into_iter().map(Self::number).collect();
        Some(DVec3::from_array(numbers?.try_into().ok()?))
    }

    /// What the saved file has at the same place, if anything.
    pub fn saved_text(self) -> Option<String> {
        self.saved.map(|saved| saved.text().into())
    }

    fn was_saved_with(self, name: &str) -> bool {
        self.saved.is_some_and(|saved| saved.field(name).is_some())
    }
}

/// A number as an edit writes it.
pub fn number_source(number: f64) -> String {
    // Small numbers keep their digits, and radians add up true.
    decimal(number, if number.abs() < 10.0 { 7 } else { 6 })
}

pub fn vector_source(vector: DVec3) -> String {
    format!("[{}]", vector.to_array().map(number_source).join(", "))
}

/// Changes that do not overlap, all made against one reading of the text.
pub struct Patch<'a> {
    text: &'a str,
    pub root: Node<'a>,
    /// Each is some bytes of `text`, and what replaces them.
    splices: Vec<(Range<usize>, String)>,
    /// Where each container starts that has been added to.
    grown: HashSet<usize>,
}

/// The last few texts that were parsed. A run of patches reads the saved text each time, and many leave the text as it is.
#[derive(Clone, Default)]
pub struct ParseCache(Vec<(String, Arc<JsonFile>)>);

impl ParseCache {
    /// The saved text, the text before an edit, and the text as it is.
    const SIZE: usize = 3;

    fn get(&mut self, path: &Path, text: &str) -> Option<Arc<JsonFile>> {
        let entry = match self.0.iter().position(|(known, _)| known == text) {
            Some(index) => self.0.remove(index),
            None => (text.to_owned(), parse(path, text)?),
        };
        self.0.truncate(Self::SIZE - 1);
        self.0.insert(0, entry);
        Some(Arc::clone(&self.0[0].1))
    }
}

/// Parsing drops a byte order mark and carriage returns, which would move every offset.
fn parse(path: &Path, text: &str) -> Option<Arc<JsonFile>> {
    let unmarked = text.trim_start_matches('\u{feff}');
    let plain =
        " ".repeat(text.len() - unmarked.len()) + &unmarked.replace("\r\n", " \n").replace('\r', "\n");
    let report = &mut Report::default();
    let file = JsonFile::parse(path, plain.into(), report);
    if report.has_errors() { None } else { file }
}

/// `text` with the changes that `change` makes, if it makes any, and what `change` returned. `saved` is the text on disk.
pub fn apply<T>(
    path: &Path,
    text: &str,
    saved: &str,
    cache: &mut ParseCache,
    change: impl FnOnce(&mut Patch) -> Result<T>,
) -> Result<(Option<String>, T)> {
    let now = cache.get(path, text).ok_or_else(|| {
        Error::failed(format!("{} is not JSON as it stands; mend it first", quoted_path(path)))
    })?;
    let saved = cache.get(path, saved);
    let root = Node { json: now.root(), saved: saved.as_ref().map(JsonFile::root) };
    let mut patch = Patch { text, root, splices: Vec::new(), grown: HashSet::new() };
    let result = change(&mut patch)?;
    let mut splices = patch.splices;
    if splices.is_empty() {
        return Ok((None, result));
    }
    splices.sort_by_key(|(range, _)| range.start);
    let mut changed = String::new();
    let mut done = 0;
    for (range, new) in splices {
        changed.extend([&text[done.min(range.start)..range.start], &new]);
        done = done.max(range.end);
    }
    Ok((Some(changed + &text[done..]), result))
}

impl<'a> Patch<'a> {
    /// The node's text, just as it is written.
    pub fn source(&self, node: Node) -> &'a str {
        &self.text[node.json.span()]
    }

    pub fn replace(&mut self, node: Node, source: String) {
        self.splices.push((node.json.span(), source));
    }

    /// A value that comes back to what is saved gets its old spelling back.
    pub fn number(&mut self, node: Node, value: f64) {
        let source = match node.saved {
            Some(saved) if number_of(saved).is_some_and(|number| is_same(number, value)) => {
                saved.raw().to_owned()
            }
            _ if number_of(node.json) == Some(value) => node.json.raw().to_owned(),
            _ => number_source(value),
        };
        self.replace(node, source);
    }

    pub fn vector(&mut self, node: Node, value: DVec3) {
        for (item, value) in node.items().into_iter().zip(value.to_array()) {
            self.number(item, value);
        }
    }

    /// A field that comes back to its default goes again, unless the saved file has it.
    fn set(
        &mut self,
        owner: Node,
        name: &str,
        is_default: bool,
        source: String,
        change: impl FnOnce(&mut Self, Node),
    ) {
        match owner.field(name) {
            Some(node) if is_default && !owner.was_saved_with(name) => self.remove(owner, node),
            Some(node) => change(self, node),
            None if is_default => {}
            None => self.add_field(owner, name, &source),
        }
    }

    pub fn set_number(&mut self, owner: Node, name: &str, value: f64, default: f64) {
        self.set(owner, name, is_same(value, default), number_source(value), |patch, node| {
            patch.number(node, value)
        });
    }

    pub fn set_vector(&mut self, owner: Node, name: &str, value: DVec3, default: DVec3) {
        let is_default = (0..3).all(|axis| is_same(value[axis], default[axis]));
        self.set(owner, name, is_default, vector_source(value), |patch, node| patch.vector(node, value));
    }

    pub fn set_text(&mut self, owner: Node, name: &str, text: &str) {
        self.set(owner, name, false, writer::text(text), |patch, node| {
            patch.replace(node, writer::text(text))
        });
    }

    /// Keeps to the file's spacing around a colon. A field that is there as `null` is filled in.
    pub fn add_field(&mut self, owner: Node, name: &str, source: &str) {
        if let Some((_, null)) = owner.json.members().filter(|(key, _)| same_word(&key.text(), name)).last() {
            return self.splices.push((null.span(), source.to_owned()));
        }
        let colon =
            owner.json.members().last().map(|(key, value)| &self.text[key.span().end..value.span().start]);
        let colon = colon.filter(|colon| colon.trim_matches(' ') == ":").unwrap_or(": ");
        self.append(owner, &format!("{}{colon}{source}", writer::text(name)));
    }

    /// Adds `sources` to a list, which is made if it is missing. Gives the index of the first.
    pub fn add_items(&mut self, owner: Node, name: &str, sources: &[String]) -> usize {
        match owner.field(name) {
            _ if sources.is_empty() => {}
            Some(list) => self.append(list, &sources.join(", ")),
            None => self.add_field(owner, name, &format!("[{}]", sources.join(", "))),
        }
        owner.list(name).len()
    }

    /// Each element, or each member from its name to the end of its value.
    fn children(container: Node) -> Vec<Range<usize>> {
        match container.json.kind() {
            Type::Object => {
                container.json.members().map(|(key, value)| key.span().start..value.span().end).collect()
            }
            _ => container.json.items().map(Json::span).collect(),
        }
    }

    /// The comma that follows a value, past any comments.
    fn comma_after(&self, end: usize) -> Option<usize> {
        let mut rest = &self.text[end..];
        loop {
            rest = rest.trim_start();
            rest = match (rest.strip_prefix("//"), rest.strip_prefix("/*")) {
                (Some(comment), _) => comment.split_once(['\n', '\r'])?.1,
                (_, Some(comment)) => comment.split_once("*/")?.1,
                _ => return rest.starts_with(',').then_some(self.text.len() - rest.len()),
            };
        }
    }

    fn rest_of_line(&self, from: usize) -> &'a str {
        self.text[from..].split(['\n', '\r']).next().unwrap_or_default()
    }

    /// The white space before a place, from the last line break in it.
    fn gap_before(&self, at: usize) -> &'a str {
        let gap = &self.text[self.text[..at].trim_end().len()..at];
        let start = match gap.rfind('\n') {
            Some(feed) if gap[..feed].ends_with('\r') => feed - 1,
            _ => gap.rfind(['\n', '\r']).unwrap_or(0),
        };
        &gap[start..]
    }

    /// Adds a child. It is laid out as the last one is, and goes after any comment on that one's line.
    fn append(&mut self, container: Node, source: &str) {
        let is_first = self.grown.insert(container.json.span().start);
        let Some(last) = Self::children(container).pop() else {
            let separator = if is_first { "" } else { ", " };
            return self.insert(container.json.span().start + 1, format!("{separator}{source}"));
        };
        let gap = self.gap_before(last.start);
        let starts_line = gap.contains(['\n', '\r']);
        let trailing_comma = self.comma_after(last.end);
        let mut at = trailing_comma.map_or(last.end, |comma| comma + 1);
        if trailing_comma.is_none() && is_first {
            self.insert(at, ",".to_owned());
        }
        let rest_of_line = self.rest_of_line(at);
        if starts_line && rest_of_line.trim_start().starts_with("//") {
            at += rest_of_line.len();
        }
        let before = if starts_line { gap } else { " " };
        let after = if trailing_comma.is_some() { "," } else { "" };
        // The comma after a child that this patch has added goes after any comment too.
        let comma = if trailing_comma.is_none() && !is_first { "," } else { "" };
        self.insert(at, format!("{comma}{before}{source}{after}"));
    }

    /// Takes out an element, or the member with this value. Comments beside it stay.
    pub fn remove(&mut self, container: Node, child: Node) {
        let children = Self::children(container);
        let Some(index) = children.iter().position(|span| span.end == child.json.span().end) else { return };
        let Range { mut start, mut end } = children[index];
        let comma_before = index.checked_sub(1).and_then(|previous| self.comma_after(children[previous].end));
        match (comma_before, self.comma_after(end)) {
            (_, Some(comma)) if self.text[end..comma].trim().is_empty() => end = comma + 1,
            (_, Some(comma)) | (Some(comma), None) => self.delete(comma..comma + 1),
            (None, None) => {}
        }

        let gap = self.gap_before(start);
        let rest_of_line = self.rest_of_line(end);
        // Joining two lines could put code inside a comment.
        let is_after_comment =
            self.text[comma_before.unwrap_or(container.json.span().start)..start].contains("//");
        if rest_of_line.trim().is_empty() || !is_after_comment && !rest_of_line.trim_start().starts_with('/')
        {
            start -= gap.len();
        }
        if gap.is_empty() {
            end += rest_of_line.len() - rest_of_line.trim_start().len();
        }
        self.delete(start..end);
    }

    fn insert(&mut self, at: usize, source: String) {
        self.splices.push((at..at, source));
    }

    fn delete(&mut self, range: Range<usize>) {
        self.splices.push((range, String::new()));
    }
}
